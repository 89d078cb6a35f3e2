"""This module defines jobs: generators that yield every few milliseconds, so that they can run between frames.

A command runs a job to its end with `finish`. In the game, `shell/scheduler.py` decides how many slices each job gets.
"""

from collections.abc import Generator, Iterator
from typing import TypeVar

Result = TypeVar("Result")
Job = Generator[None, None, Result]


def finish(job: Job[Result]) -> Result:
    """Run a job to its end, and return its result."""
    while True:
        try:
            next(job)
        except StopIteration as done:
            result: Result = done.value
            return result


def step(job: Iterator[None]) -> bool:
    """Run a job up to its next `yield`. Return True if the job has ended.

    >>> job = iter([None])
    >>> step(job), step(job)
    (False, True)
    """
    try:
        next(job)
    except StopIteration:
        return True
    return False


class BackgroundJob:
    """Holds a job that a page or a mode runs between frames. It is idle without a job, or once that has ended.

    >>> job = BackgroundJob(iter([None]))
    >>> job.work(), job.running, job.work(), job.running, job.work()
    (True, True, True, False, False)
    """

    def __init__(self, job: Iterator[None] | None = None) -> None:
        self._job = job

    @property
    def running(self) -> bool:
        return self._job is not None

    def work(self) -> bool:
        """Run one slice of the job. Return False if there was nothing to run."""
        if self._job is None:
            return False
        if step(self._job):
            self._job = None
        return True
