"""This module carries out a fairness plan, as many small tasks that are independent of one another."""

from collections.abc import Callable
from contextlib import closing
from functools import partial
from typing import NamedTuple

from ...core.errors import InputError
from ...core.jobs import Job
from ...visibility.ranges import Ranges
from ...visibility.target import BackgroundKind
from ...visibility.viewer import player, real_pilot
from .exploits import TrickGains, measure_ranges, measure_tricks
from .plan import FairnessPlan, PlayerSetup
from .result import FairnessResult
from .workers import parallel_map


class _Task(NamedTuple):
    """Describes one measurement: the ranges on one player's display, or the gains from cheating if `tricks` is True."""

    setup: PlayerSetup
    model: int | None  # This is an index into the plan's models, or None for a real pilot.
    tricks: bool = False


class FairnessRun:
    """Runs the measurements of a plan, and reports its progress from 0 to 1 in `share_done`."""

    def __init__(self, plan: FairnessPlan) -> None:
        self._plan = plan
        self.share_done = 0.0

    def job(self, workers: int, on_fault: Callable[[InputError], None]) -> Job[list[FairnessResult]]:
        """Measure everything as a job, and return a result for each model. Closing the job ends its workers.

        If a model fails, its error is passed to `on_fault` and the model is left out.
        """
        plan = self._plan
        tasks = self._tasks()
        real: dict[BackgroundKind, Ranges] = {}
        results = {number: FairnessResult(plan, model, real) for number, model in enumerate(plan.models)}
        with closing(parallel_map(partial(_measure, plan), tasks, workers)) as measurements:
            for done, (task, measured) in enumerate(zip(tasks, measurements, strict=True), 1):
                if isinstance(measured, InputError):
                    if task.model is None:
                        raise measured
                    if results.pop(task.model, None):
                        on_fault(measured)
                elif task.model is None and isinstance(measured, Ranges):
                    real[task.setup.background] = measured
                elif task.model in results:
                    if isinstance(measured, TrickGains):
                        results[task.model].tricks[task.setup] = measured
                    else:
                        results[task.model].ranges[task.setup] = measured
                self.share_done = done / len(tasks)
                yield
        return list(results.values())

    def _tasks(self) -> list[_Task]:
        """Return the tasks, ordered by display so that models reuse cached scenery and progress is even."""
        plan = self._plan
        models = range(len(plan.models))
        tasks = [_Task(setup, None) for setup in {setup.background: setup for setup in plan.setups}.values()]
        for first in plan.setups_in(plan.views[0]):
            tasks += [_Task(first, model, tricks=True) for model in models]
            tasks += [
                _Task(setup, model) for setup in plan.setups if setup.display == first.display for model in models
            ]
        return tasks


def _measure(plan: FairnessPlan, task: _Task) -> Ranges | TrickGains | InputError:
    """Carry out one task. An InputError is returned and not raised, so that the other models can continue."""
    target = plan.targets[task.setup.background]
    screen = task.setup.screen
    try:
        if task.model is None:
            return measure_ranges(target, real_pilot())
        model = plan.models[task.model]
        return measure_tricks(target, model, screen) if task.tricks else measure_ranges(target, player(model, screen))
    except InputError as error:
        return error
