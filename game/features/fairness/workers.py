"""This module runs tasks on a pool of worker processes, which end when the command is interrupted or killed."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from typing import Any, TypeVar

from ...core.errors import InputError
from ...core.units import UnitSystem, current_unit_system, set_unit_system

Task = TypeVar("Task")
Result = TypeVar("Result")
MAX_WORKERS = 61  # Windows cannot wait on more processes than this.

# Each worker receives this function once, so that its caches last from task to task.
_work: Callable[[Any], Any]


def available_cores() -> int:
    """Return the number of processor cores that this process may use, up to `MAX_WORKERS`."""
    return min(len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1, MAX_WORKERS)


def parallel_map(work: Callable[[Task], Result], tasks: Sequence[Task], workers: int) -> Generator[Result, None, None]:
    """Yield `work(task)` for each task in order, using a pool of processes if `workers` is more than 1.

    Closing the generator ends the workers at once. `work`, the tasks and the results must all be picklable.
    """
    if workers == 1:
        yield from map(work, tasks)
        return
    existing_children = set(multiprocessing.active_children())
    with ProcessPoolExecutor(
        min(workers, len(tasks)), initializer=_init_worker, initargs=(work, current_unit_system())
    ) as pool:
        try:
            # Ctrl+C reaches every process. Workers inherit the ignored signal, so it cannot interrupt their start-up.
            previous_handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
            try:
                futures = [pool.submit(_run_task, task) for task in tasks[:workers]]
            finally:
                signal.signal(signal.SIGINT, previous_handler)
            futures += [pool.submit(_run_task, task) for task in tasks[workers:]]
            for future in futures:
                yield future.result()
        except BaseException as error:
            for child in set(multiprocessing.active_children()) - existing_children:
                child.terminate()
            if isinstance(error, BrokenExecutor):
                raise InputError("a worker was stopped, perhaps for want of memory. Try fewer, with --jobs.") from None
            raise


def _init_worker(work: Callable[[Any], Any], units: UnitSystem) -> None:
    """Set up a new worker process."""
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # On Windows, a worker does not inherit this.
    set_unit_system(units)  # The error message of a failing model uses these units.
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """Wait for the parent process to end, and then exit.

    Otherwise a killed command would leave its workers for ever.
    """
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run_task(task: object) -> Any:
    return _work(task)
