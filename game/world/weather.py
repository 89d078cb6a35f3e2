"""This module gives the weather at one instant from a level's forecast, and names the times of day."""

from dataclasses import dataclass

import numpy as np

from ..core.units import FOOT_M, range_text
from .level import UNLIMITED_M, Forecast

LAYER_REFRESH_S = 4.0  # The height of the haze layer is updated at this interval.
_CLEAR_DAY_LAYER_M = 2000 * FOOT_M


@dataclass(frozen=True)
class Weather:
    """Holds the visibility, cloud layer and haze layer at one instant."""

    visibility_m: float = UNLIMITED_M
    cloud_base_m: float | None = None
    cloud_cover: float = 0.0
    haze_height_m: float = 0.0  # A height of 0 means that the haze has no top.


def haze_height_m(visibility_m: float, cloud_base_m: float | None) -> float:
    """Return the height of the haze layer's top, or 0 (no top) if there is no cloud layer."""
    if cloud_base_m is None:
        return 0.0
    return _CLEAR_DAY_LAYER_M if visibility_m >= UNLIMITED_M else cloud_base_m


def visibility_text(visibility_m: float) -> str:
    """Format a visibility for display, such as "20 nm" or "unlimited"."""
    return "unlimited" if visibility_m >= UNLIMITED_M else range_text(visibility_m).replace(".0 ", " ")


def forecast_at(forecast: Forecast, time_s: float) -> tuple[float, float | None, float]:
    """Return the visibility in metres, the cloud base in metres (None for no layer) and the cloud cover.

    Each is interpolated linearly between the times at which the forecast gives it.
    """

    def interpolate(key: str) -> float:
        keyframes = [(each.at, getattr(each, key)) for each in forecast.change if getattr(each, key) is not None]
        if not keyframes:
            return float(getattr(forecast, key))
        times_s, values = zip((0.0, getattr(forecast, key)), *keyframes, strict=True)
        return float(np.interp(time_s, times_s, values))

    if forecast.cloud_base is None:
        return interpolate("visibility"), None, 0.0
    return interpolate("visibility"), interpolate("cloud_base"), interpolate("cloud_cover")
