"""Haze for scenery: a pixel's slant range picks a step, and a table gives each colour at each step."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...optics.haze import HazeMode, layer_share, row_length_m, rows_at
from ...optics.vista import Vista
from ...world.haze_table import LAST_ROW
from ...world.weather import Weather

_SMOOTH_STEPS = 8  # to a row; each moves a colour by about a byte


class HazeSteps(NamedTuple):
    step_m: float
    rows: tuple[float, ...]  # the haze row at each step; hashable, so that tables can be cached by it
    last: int
    hidden_below: float  # a ray that heads for the plane by less than this reaches it in the last row


def haze_steps(vista: Vista, height_m: float) -> HazeSteps:
    """For the level plane at one height."""
    return _haze_steps(vista.weather, vista.haze_mode, vista.camera.position_m.item(2), height_m)


@lru_cache(maxsize=4)
def _haze_steps(weather: Weather, mode: HazeMode, eye_m: float, height_m: float) -> HazeSteps:
    per_row = _SMOOTH_STEPS if mode == "smooth" else 1
    last, step_m = LAST_ROW * per_row, row_length_m(weather) / per_row
    share = layer_share(weather, eye_m, np.array(height_m))
    middles = (np.arange(last + 1) + 0.5) / per_row
    rows = rows_at(middles, np.round(share, 2) if per_row > 1 else share, mode).tolist()
    return HazeSteps(step_m, tuple(rows), last, abs(eye_m - height_m) / (last * step_m) * (rows[-1] == LAST_ROW))
