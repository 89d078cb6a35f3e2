"""Carries out a plan, as many small tasks that depend on nothing but it."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import closing
from functools import partial
from typing import Any, NamedTuple, TypeVar

from ...core.errors import InputError
from ...core.jobs import Job
from ...core.units import UnitSystem, current_unit_system, set_unit_system
from ...visibility.ranges import Ranges
from ...visibility.target import Background
from ...visibility.viewer import player, real_pilot
from .exploits import Tricks, ranges_of, tricks_of
from .plan import Plan, PlayerSetup
from .result import FairnessResult

Task = TypeVar("Task")
Result = TypeVar("Result")
MOST_WORKERS = 61  # Windows can wait on no more

_work: Callable[[Any], Any]  # in a worker; it is sent once, so that what it caches lasts from task to task


def cores() -> int:
    return min(len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1, MOST_WORKERS)


def in_order(work: Callable[[Task], Result], tasks: Sequence[Task], workers: int) -> Generator[Result, None, None]:
    """Each task's result. Closing it ends the workers at once. All that it is given must survive pickling."""
    if workers == 1:
        yield from map(work, tasks)
        return
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(
        min(workers, len(tasks)), initializer=_start, initargs=(work, current_unit_system())
    ) as pool:
        try:
            # Ctrl+C reaches every process. Workers inherit this deafness, so it cannot catch one that is starting.
            usual = signal.signal(signal.SIGINT, signal.SIG_IGN)
            try:
                futures = [pool.submit(_do, task) for task in tasks[:workers]]
            finally:
                signal.signal(signal.SIGINT, usual)
            futures += [pool.submit(_do, task) for task in tasks[workers:]]
            for future in futures:
                yield future.result()
        except BaseException as error:
            for child in set(multiprocessing.active_children()) - others:
                child.terminate()
            if isinstance(error, BrokenExecutor):
                raise InputError("a worker was stopped, perhaps for want of memory. Try fewer, with --jobs.") from None
            raise


def _start(work: Callable[[Any], Any], units: UnitSystem) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows does not hand it down
    set_unit_system(units)  # for a failing model's message
    threading.Thread(target=_end_with_the_parent, daemon=True).start()


def _end_with_the_parent() -> None:
    """Or a command that is killed would leave its workers waiting for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _do(task: object) -> Any:
    return _work(task)


class _Task(NamedTuple):
    seat: PlayerSetup
    model: int | None  # its place in the plan, or None for a real pilot
    tricks: bool = False


class Measuring:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self.share_done = 0.0

    def job(self, workers: int, on_fault: Callable[[InputError], None]) -> Job[list[FairnessResult]]:
        """A model that fails is left out, after `on_fault` has heard why. Closing the job ends its workers."""
        plan = self._plan
        tasks = self._tasks()
        real: dict[Background, Ranges] = {}
        outcomes = {number: FairnessResult(plan, model, real) for number, model in enumerate(plan.models)}
        with closing(in_order(partial(_measure, plan), tasks, workers)) as results:
            for done, (task, found) in enumerate(zip(tasks, results, strict=True), 1):
                if isinstance(found, InputError):
                    if task.model is None:
                        raise found
                    if outcomes.pop(task.model, None):
                        on_fault(found)
                elif task.model is None and isinstance(found, Ranges):
                    real[task.seat.background] = found
                elif task.model in outcomes:
                    if isinstance(found, Tricks):
                        outcomes[task.model].tricks[task.seat] = found
                    else:
                        outcomes[task.model].ranges[task.seat] = found
                self.share_done = done / len(tasks)
                yield
        return list(outcomes.values())

    def _tasks(self) -> list[_Task]:
        """Display by display, which keeps the scenery that models share, and the pace of the progress even."""
        plan = self._plan
        models = range(len(self._plan.models))
        tasks = [_Task(seat, None) for seat in {seat.background: seat for seat in plan.seats}.values()]
        for first in plan.seats_in(plan.views[0]):
            tasks += [_Task(first, model, tricks=True) for model in models]
            tasks += [_Task(seat, model) for seat in plan.seats if seat.display == first.display for model in models]
        return tasks


def _measure(plan: Plan, task: _Task) -> Ranges | Tricks | InputError:
    specimen = plan.specimens[task.seat.background]
    screen = task.seat.screen
    try:
        if task.model is None:
            return ranges_of(specimen, real_pilot())
        model = plan.models[task.model]
        return tricks_of(specimen, model, screen) if task.tricks else ranges_of(specimen, player(model, screen))
    except InputError as error:
        return error
