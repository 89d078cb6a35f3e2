"""Work that pauses every few milliseconds, so that the game can do it between frames."""

from collections.abc import Generator
from typing import TypeVar

Result = TypeVar("Result")
Job = Generator[None, None, Result]


def finish(job: Job[Result]) -> Result:
    while True:
        try:
            next(job)
        except StopIteration as done:
            result: Result = done.value
            return result
