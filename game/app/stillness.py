"""How long the picture has stood still, and so what it is worth drawing."""

from dataclasses import replace

import numpy as np

from ..optics.sightlines import Sightlines
from ..render.renderer import Quality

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
        last, self._last = self._last, lines
        if last is None or last.vista.key != lines.vista.key:
            self._scenery_s = self._everything_s = 0.0
            return True
        before, now = last.scene.traffic, lines.scene.traffic
        parts = (before.position_m, now.position_m), (before.axes, now.axes), (before.present, now.present)
        if before.fleet is now.fleet and all(np.array_equal(*pair) for pair in parts):
            return False
        self._everything_s = 0.0
        return True

    def quality(self, usual: Quality, coarseness: int) -> Quality:
        """What stands still is worked out once, so even a slow machine can have it in full."""
        coarseness, hurried = coarseness * (not self.scenery_rests), self._everything_s <= _STILL_AFTER_S
        same = (coarseness, hurried) == (usual.coarseness, usual.hurried)
        return usual if same else replace(usual, coarseness=coarseness, hurried=hurried)
