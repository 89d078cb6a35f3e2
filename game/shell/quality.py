"""This module chooses how much detail to draw: less on a slow machine, but all of it in a still picture."""

import statistics
from dataclasses import replace

import numpy as np

from ..optics.sightlines import Sightlines
from ..render.renderer import Quality
from .clock import FRAME_S

MAX_COARSENESS = 3
_SAMPLE_S = 1.0  # The governor decides once in this time.
_RECOVERY_LOAD = 0.6  # Detail is restored only while frames take less than this share of their time.
_MIN_RECOVERY_WAIT_S = 4.0
_STILL_AFTER_S = 0.25  # This is longer than the gaps in a drag, so that the detail does not flicker.


class QualityGovernor:
    """Coarsens the scenery when the machine cannot hold its frame rate, and restores it when it can."""

    def __init__(self) -> None:
        self.coarseness = 0
        self._costs_s: list[float] = []
        self._sampled_s = 0.0
        self._fast_for_s = 0.0
        self._wait_s = _MIN_RECOVERY_WAIT_S
        self._since_recovery_s = float("inf")

    def record(self, cost_s: float) -> None:
        """Record how long one frame took to draw."""
        self._costs_s.append(cost_s)
        self._sampled_s += max(cost_s, FRAME_S)
        # The median is used so that a single stall changes nothing.
        if self._sampled_s >= _SAMPLE_S and len(self._costs_s) >= 5:
            self._adjust(statistics.median(self._costs_s), self._sampled_s)
            self._costs_s = []
            self._sampled_s = 0.0

    def _adjust(self, cost_s: float, sampled_s: float) -> None:
        self._since_recovery_s += sampled_s
        self._fast_for_s = self._fast_for_s + sampled_s if cost_s < _RECOVERY_LOAD * FRAME_S else 0.0
        if cost_s > FRAME_S and self.coarseness < MAX_COARSENESS:
            # If restoring detail slowed the frames again at once, the next try waits much longer, to avoid flicker.
            self._wait_s = self._wait_s * 8 if self._since_recovery_s < _MIN_RECOVERY_WAIT_S else _MIN_RECOVERY_WAIT_S
            self.coarseness += 1
        elif self._fast_for_s >= self._wait_s and self.coarseness:
            self.coarseness -= 1
            self._fast_for_s = self._since_recovery_s = 0.0


class StillnessTimer:
    """Times how long the scenery, and the whole picture, have gone without changing."""

    def __init__(self) -> None:
        self._last: Sightlines | None = None
        self._scenery_s = 0.0
        self._everything_s = 0.0

    @property
    def scenery_is_still(self) -> bool:
        return self._scenery_s > _STILL_AFTER_S

    def advance(self, elapsed_s: float) -> None:
        self._scenery_s += elapsed_s
        self._everything_s += elapsed_s

    def observe(self, sightlines: Sightlines) -> bool:
        """Compare a frame with the one before, and restart the timers of whatever moved. Return True if any did."""
        last = self._last
        self._last = sightlines
        if last is None or last.environment.cache_key != sightlines.environment.cache_key:
            self._scenery_s = self._everything_s = 0.0
            return True
        before = last.scene.traffic
        now = sightlines.scene.traffic
        parts = (before.position_m, now.position_m), (before.axes, now.axes), (before.present, now.present)
        same_seat = last.camera.head_m == sightlines.camera.head_m  # A lean moves the cockpit, but not the scenery.
        if same_seat and before.fleet is now.fleet and all(np.array_equal(*pair) for pair in parts):
            return False
        self._everything_s = 0.0
        return True

    def quality(self, current: Quality, coarseness: int) -> Quality:
        """Return the quality to draw with, or `current` itself if it is unchanged. Still parts get full detail."""
        if self.scenery_is_still:
            coarseness = 0
        draft = self._everything_s <= _STILL_AFTER_S
        if (coarseness, draft) == (current.coarseness, current.draft):
            return current
        return replace(current, coarseness=coarseness, draft=draft)
