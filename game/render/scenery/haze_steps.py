"""This module quantises haze for the scenery: a ray's slant range picks a step, and each step has a haze row."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...core.arrays import Ints
from ...optics.environment import Environment
from ...optics.haze import HazeMode, haze_layer_share, haze_rows_at, row_length_m
from ...world.haze_table import LAST_HAZE_ROW
from ...world.weather import Weather

_EARTH_RADIUS_M = 6_371_000 * 7 / 6  # The factor allows for standard atmospheric refraction.
_SMOOTH_STEPS = 8  # Smooth mode has this many steps in a row. Each changes a colour by about one part in 255.


class HazeSteps(NamedTuple):
    """Maps slant range to haze rows for one horizontal plane, such as the ground or the cloud layer."""

    step_m: float
    rows: tuple[float, ...]  # This is the haze row at each step. A tuple is hashable, so it can be a cache key.
    last: int  # This is the index of the last step.
    # A ray with less slope than this toward the plane reaches the last haze row or the horizon first.
    min_visible_slope: float
    # A colour table is built for these rows. They are the same from any height, so a climb does not rebuild the table.
    table_rows: tuple[float, ...]
    # This is each step's index in `table_rows`. None means that the index is the step itself.
    table_indices: Ints | None
    ragged: bool = False  # If this is True, the edges between steps move by up to half a step. See `haze_edges.py`.

    def to_table_indices(self, steps: Ints) -> Ints:
        """Convert ranges, in whole steps of `step_m`, to indices into `table_rows`, the haze rows of a colour table."""
        return steps if self.table_indices is None else self.table_indices.take(steps, mode="wrap")


def haze_steps(environment: Environment, height_m: float) -> HazeSteps:
    """Return the mapping from slant range to haze row for the horizontal plane at a height, as the camera sees it."""
    return _haze_steps(environment.weather, environment.haze_mode, environment.camera.position_m.item(2), height_m)


@lru_cache(maxsize=4)
def _haze_steps(weather: Weather, mode: HazeMode, eye_m: float, height_m: float) -> HazeSteps:
    per_row = _SMOOTH_STEPS if mode == "smooth" else 1
    last = LAST_HAZE_ROW * per_row
    step_m = float(row_length_m(weather)) / per_row  # A numpy scalar would turn the float32 rays into float64.
    share = haze_layer_share(weather, eye_m, np.array(height_m))
    middles = (np.arange(last + 1) + 0.5) / per_row
    rows = haze_rows_at(middles, np.round(share, 2) if per_row > 1 else share, mode)
    ragged = mode == "rows" and height_m == 0
    fully_hazed_m = (last + 0.5 if ragged else last) * step_m
    fully_hazed_slope = abs(eye_m - height_m) / fully_hazed_m if rows.item(-1) == LAST_HAZE_ROW else 0.0
    # The horizon dips below the horizontal, so an aircraft at the eye's own height is seen against the sky.
    min_visible_slope = max(fully_hazed_slope, math.sqrt(2 * max(eye_m - height_m, 0) / _EARTH_RADIUS_M))
    step_rows = tuple(rows.tolist())
    # These rows seldom change with height, so the table can use them directly.
    if fully_hazed_slope or mode != "smooth":
        return HazeSteps(step_m, step_rows, last, min_visible_slope, step_rows, None, ragged)
    table_rows = tuple(haze_rows_at(middles, 1.0, mode).tolist())
    return HazeSteps(step_m, step_rows, last, min_visible_slope, table_rows, (rows * per_row).astype(np.int32))
