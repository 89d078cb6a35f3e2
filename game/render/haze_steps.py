"""Haze for scenery: a pixel's slant range picks a step, and a table gives each colour at each step."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from ..vision.haze import layer_share, row_length_m, rows_at
from ..vision.sightings import Sightlines
from ..world.haze_table import LAST_ROW

_SMOOTH_STEPS = 8  # to a row; each moves a colour by about a byte


class HazeSteps(NamedTuple):
    step_m: float
    rows: tuple[float, ...]  # the haze row at each step; hashable, so that tables can be cached by it

    @classmethod
    def to_height(cls, lines: Sightlines, height_m: float) -> "HazeSteps":
        weather = lines.scene.weather
        per_row = _SMOOTH_STEPS if lines.haze_mode == "smooth" else 1
        share = layer_share(weather, lines.camera.position_m[2], np.array(height_m))
        lengths: Floats = np.arange(LAST_ROW * per_row + 1) / per_row
        rows = rows_at(lengths, np.round(share, 2) if per_row > 1 else share, lines.haze_mode)
        return cls(row_length_m(weather) / per_row, tuple(rows.tolist()))

    @property
    def last(self) -> int:
        return len(self.rows) - 1
