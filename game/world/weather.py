"""The weather at one instant, from a level's forecast."""

from dataclasses import dataclass

import numpy as np

from ..core.units import FOOT_M, range_text
from .level import UNLIMITED_M, Forecast

LAYER_REFRESH_S = 4.0
_CLEAR_DAY_LAYER_M = 2000 * FOOT_M


@dataclass(frozen=True)
class Weather:
    visibility_m: float = UNLIMITED_M
    cloud_base_m: float | None = None
    cloud_cover: float = 0.0
    haze_height_m: float = 0.0  # 0 means that the haze has no top


def haze_height_m(visibility_m: float, cloud_base_m: float | None) -> float:
    if cloud_base_m is None:
        return 0.0
    return _CLEAR_DAY_LAYER_M if visibility_m >= UNLIMITED_M else cloud_base_m


def visibility_text(visibility_m: float) -> str:
    return "unlimited" if visibility_m >= UNLIMITED_M else range_text(visibility_m).replace(".0 ", " ")


def forecast_at(forecast: Forecast, time_s: float) -> tuple[float, float | None, float]:
    """Visibility, cloud base and cover. Each moves steadily between the times at which the level gives it."""

    def value(key: str) -> float:
        given = [(each.at, getattr(each, key)) for each in forecast.change if getattr(each, key) is not None]
        if not given:
            return float(getattr(forecast, key))
        times_s, values = zip((0.0, getattr(forecast, key)), *given, strict=True)
        return float(np.interp(time_s, times_s, values))

    if forecast.cloud_base is None:
        return value("visibility"), None, 0.0
    return value("visibility"), value("cloud_base"), value("cloud_cover")
