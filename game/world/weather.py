"""This module gives the weather at one instant from a level's forecast, and names the times of day."""

from dataclasses import dataclass

import numpy as np

from ..core.units import FOOT_M, range_text
from .level import MIN_SUN_ELEVATION_DEG, UNLIMITED_VISIBILITY_M, Forecast, Sun

LAYER_REFRESH_S = 4.0  # The height of the haze layer is updated at this interval.
_CLEAR_DAY_LAYER_M = 2000 * FOOT_M


@dataclass(frozen=True)
class Weather:
    """Holds the visibility, cloud layer, haze layer and contrail altitude at one instant."""

    visibility_m: float = UNLIMITED_VISIBILITY_M
    cloud_base_m: float | None = None
    cloud_cover: float = 0.0
    haze_height_m: float = 0.0  # A height of 0 means that the haze has no top.
    contrails_above_m: float | None = None  # This is above sea level. With None there are no contrails.


def haze_height_m(visibility_m: float, cloud_base_m: float | None) -> float:
    """Return the height of the haze layer's top, or 0 (no top) if there is no cloud layer."""
    if cloud_base_m is None:
        return 0.0
    return _CLEAR_DAY_LAYER_M if visibility_m >= UNLIMITED_VISIBILITY_M else cloud_base_m


def visibility_text(visibility_m: float) -> str:
    """Format a visibility for display, such as "20 nm" or "unlimited"."""
    return "unlimited" if visibility_m >= UNLIMITED_VISIBILITY_M else range_text(visibility_m).replace(".0 ", " ")


def forecast_at(forecast: Forecast, time_s: float) -> tuple[float, float | None, float]:
    """Return the visibility in metres, the cloud base in metres (None for no layer) and the cloud cover.

    Each is interpolated linearly between the times at which the forecast gives it.
    """

    def interpolate(key: str) -> float:
        if not forecast.change:
            return float(getattr(forecast, key))
        keyframes = [(each.at, getattr(each, key)) for each in forecast.change if getattr(each, key) is not None]
        times_s, values = zip((0.0, getattr(forecast, key)), *keyframes, strict=True)
        return float(np.interp(time_s, times_s, values))

    if forecast.cloud_base is None:
        return interpolate("visibility"), None, 0.0
    return interpolate("visibility"), interpolate("cloud_base"), interpolate("cloud_cover")


# The keys are elevations of the sun in degrees.
_TIMES_OF_DAY = {
    70: "noon",
    42: "afternoon",
    20: "late afternoon",
    8: "golden hour",
    2: "sunset",
    -1: "afterglow",
    -3: "dusk",
    MIN_SUN_ELEVATION_DEG: "last light",
}


def time_of_day_name(sun: Sun) -> str:
    """Return the name of the time of day whose sun elevation is nearest, such as "dusk"."""
    return _TIMES_OF_DAY[min(_TIMES_OF_DAY, key=lambda elevation: abs(elevation - sun.elevation))]


def expand_time_of_day(text: str) -> str:
    """Replace the name of a time of day in a typed sun position with its elevation in degrees.

    >>> expand_time_of_day("Golden-Hour, 20"), expand_time_of_day("dusk"), expand_time_of_day("5,90")
    ('8, 20', '-3', '5,90')
    """
    first, comma, rest = text.partition(",")
    typed = " ".join(first.lower().replace("-", " ").split())
    for elevation, name in _TIMES_OF_DAY.items():
        if name == typed:
            return f"{elevation}{comma}{rest}"
    return text


def time_of_day_choices(level_sun: Sun) -> list[tuple[str, Sun]]:
    """Return the name and sun of each time of day, from noon to last light, at the bearing of `level_sun`.

    `level_sun` itself replaces the choice that is nearest to it in elevation.

    >>> [(name, sun.elevation) for name, sun in time_of_day_choices(Sun(250, 35))[:3]]
    [('noon', 70), ('afternoon', 35), ('late afternoon', 20)]
    """
    return [
        (name, level_sun if name == time_of_day_name(level_sun) else Sun(level_sun.bearing, elevation))
        for elevation, name in _TIMES_OF_DAY.items()
    ]
