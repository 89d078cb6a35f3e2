"""Coarsens the scenery when the machine cannot hold its frame rate, and restores it when it can."""

import statistics
from dataclasses import replace

import numpy as np

from ..optics.sightlines import Sightlines
from ..render.renderer import Quality

FRAME_S = 1 / 60
COARSEST = 3
_SAMPLE_S = 1.0
_ROOM_TO_RECOVER = 0.6  # of a frame
_FIRST_WAIT_S = 4.0


class Governor:
    def __init__(self) -> None:
        self.coarseness = 0
        self._costs_s: list[float] = []
        self._sampled_s = self._calm_s = 0.0
        self._wait_s = _FIRST_WAIT_S
        self._since_recovery_s = float("inf")

    def record(self, cost_s: float) -> None:
        """Takes the time that one frame's work took."""
        self._costs_s.append(cost_s)
        self._sampled_s += max(cost_s, FRAME_S)
        if self._sampled_s >= _SAMPLE_S and len(self._costs_s) >= 5:  # a median, so that one stall changes nothing
            self._judge(statistics.median(self._costs_s), self._sampled_s)
            self._costs_s = []
            self._sampled_s = 0.0

    def _judge(self, cost_s: float, sampled_s: float) -> None:
        self._since_recovery_s += sampled_s
        self._calm_s = self._calm_s + sampled_s if cost_s < _ROOM_TO_RECOVER * FRAME_S else 0.0
        if cost_s > FRAME_S and self.coarseness < COARSEST:
            # A recovery that failed at once would flicker if repeated, so the next one waits much longer.
            self._wait_s = self._wait_s * 8 if self._since_recovery_s < _FIRST_WAIT_S else _FIRST_WAIT_S
            self.coarseness += 1
        elif self._calm_s >= self._wait_s and self.coarseness:
            self.coarseness -= 1
            self._calm_s = self._since_recovery_s = 0.0


_STILL_AFTER_S = 0.25  # longer than the gaps in a drag, so that the detail does not flicker


class Stillness:
    def __init__(self) -> None:
        self._last: Sightlines | None = None
        self._scenery_s = self._everything_s = 0.0

    @property
    def scenery_rests(self) -> bool:
        return self._scenery_s > _STILL_AFTER_S

    def wait(self, elapsed_s: float) -> None:
        self._scenery_s += elapsed_s
        self._everything_s += elapsed_s

    def note(self, lines: Sightlines) -> bool:
        """True if anything has moved since the last."""
        last = self._last
        self._last = lines
        if last is None or last.environment.cache_key != lines.environment.cache_key:
            self._scenery_s = self._everything_s = 0.0
            return True
        before = last.scene.traffic
        now = lines.scene.traffic
        parts = (before.position_m, now.position_m), (before.axes, now.axes), (before.present, now.present)
        if before.fleet is now.fleet and all(np.array_equal(*pair) for pair in parts):
            return False
        self._everything_s = 0.0
        return True

    def quality(self, usual: Quality, coarseness: int) -> Quality:
        """What stands still is worked out once, so even a slow machine can have it in full."""
        coarseness = coarseness * (not self.scenery_rests)
        hurried = self._everything_s <= _STILL_AFTER_S
        same = (coarseness, hurried) == (usual.coarseness, usual.draft)
        return usual if same else replace(usual, coarseness=coarseness, draft=hurried)
