"""Which row of the haze table a thing takes, after Flight Simulator's scheme."""

from typing import Literal

import numpy as np

from ..core.arrays import Floats
from ..world.haze_table import LAST_ROW, ROWS
from ..world.weather import Weather

HazeMode = Literal["rows", "smooth", "off"]
FLAT_WATER_CAP_M = 5000.0  # a big lake's centre can be far away while its shore is under you


def row_length_m(weather: Weather) -> float:
    return weather.visibility_m // ROWS + 1


def layer_share(weather: Weather, eye_m: float, target_m: Floats) -> Floats:
    """The share of each sight line that lies inside the haze layer, from the heights of its ends."""
    top_m = weather.haze_height_m
    if top_m == 0:
        return np.ones(np.shape(target_m))
    lower_m, higher_m = np.minimum(target_m, eye_m), np.maximum(target_m, eye_m)
    across = np.maximum(top_m - lower_m, 0) / np.maximum(higher_m - lower_m, 1e-9)
    return np.where(higher_m <= top_m, 1.0, across)


def rows_at(lengths: Floats, share: Floats | float, mode: HazeMode) -> Floats:
    """The row for a distance given in row lengths. Whole numbers, except in smooth mode."""
    if mode == "off":
        return np.zeros(np.shape(lengths))
    capped = np.minimum(lengths, LAST_ROW)
    # The nudge keeps an exact product, such as 9 × 1/3, from rounding down.
    return capped * share if mode == "smooth" else np.floor(np.floor(capped) * share + 1e-9)
