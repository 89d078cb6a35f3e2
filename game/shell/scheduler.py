"""This module decides how much of each frame goes to background work. No other code has a time budget.

The game has no threads. A page, a mode, the prediction queue and the renderer each offer a worker: a function that does
one slice of work and returns False if it had nothing to do. The loop collects the workers afresh for every frame, so
work stops when its page or mode is closed.
"""

import time
from collections.abc import Callable, Sequence

from .clock import FRAME_S

Worker = Callable[[], bool]
Clock = Callable[[], float]

_MAX_SLICE_S = 0.003  # A slice of work should take no longer than this.
_MIN_SPARE_S = _MAX_SLICE_S / 2  # Work gets this long even after a late frame, so that a slow machine gets answers too.
_AWAITED_S = FRAME_S  # Work that the player is waiting for gets this long, even though that lowers the frame rate.


class Scheduler:
    """Runs workers round-robin until a deadline. Tests pass in their own clock, so that a run repeats exactly."""

    def __init__(self, clock: Clock = time.perf_counter) -> None:
        self.clock = clock

    def run_awaited(self, workers: Sequence[Worker]) -> bool:
        """Run work that the player is waiting for, such as loading a file. Return True if any work was done."""
        return self._run(workers, self.clock() + _AWAITED_S)

    def run_in_spare_time(self, workers: Sequence[Worker], frame_end_s: float, awaited: bool) -> bool:
        """Run work until the frame is due to end, and at least briefly. Return True if any work was done."""
        earliest_end_s = self.clock() + (_AWAITED_S if awaited else _MIN_SPARE_S)
        return self._run(workers, max(frame_end_s - _MAX_SLICE_S, earliest_end_s))

    def run_if_idle(self, worker: Worker, frame_end_s: float) -> None:
        """Run optional work, such as filling a cache, only while a whole slice still fits in the frame."""
        while self.clock() + _MAX_SLICE_S < frame_end_s and worker():
            pass

    def _run(self, workers: Sequence[Worker], deadline_s: float) -> bool:
        """Give each worker one slice in turn. The first round runs whatever the time."""
        worked = False
        while workers := [worker for worker in workers if worker()]:
            worked = True
            if self.clock() >= deadline_s:
                break
        return worked
