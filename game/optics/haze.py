"""This module computes the haze row for a distance, following Flight Simulator's scheme (see docs/science/haze.md)."""

from typing import Literal

import numpy as np

from ..core.arrays import Floats, clip
from ..world.haze_table import HAZE_ROWS, LAST_HAZE_ROW
from ..world.weather import Weather

HazeMode = Literal["rows", "smooth", "off"]
# Haze on untextured water is capped at this range, because a big lake's centre can be far away when its shore is near.
FLAT_WATER_CAP_M = 5000.0


def row_length_m(weather: Weather) -> float:
    """Return the distance that each haze row spans."""
    return weather.visibility_m // HAZE_ROWS + 1


def haze_layer_share(weather: Weather, eye_m: Floats | float, target_m: Floats) -> Floats:
    """Return the fraction of each sightline that lies inside the haze layer, from the heights of its two ends."""
    top_m = weather.haze_height_m
    if top_m == 0:
        return np.ones(np.shape(target_m))
    # The small constants put a level sightline wholly inside the layer if it is at or below the top.
    lower_m = np.minimum(target_m, eye_m)
    return np.asarray(clip((top_m + 1e-9 - lower_m) / np.maximum(np.abs(target_m - eye_m), 1e-10), 0, 1))


def haze_rows_at(lengths: Floats, share: Floats | float, mode: HazeMode) -> Floats:
    """Return the haze row for distances measured in row lengths, where `share` of each lies inside the haze layer.

    `lengths` are the distances divided by `row_length_m`. The rows are whole numbers, except in smooth mode.
    """
    if mode == "off":
        return np.zeros(np.shape(lengths))
    capped = np.minimum(lengths, LAST_HAZE_ROW)
    # The small addition stops an exact product, such as 9 × 1/3, from rounding down.
    return capped * share if mode == "smooth" else np.floor(np.floor(capped) * share + 1e-9)
