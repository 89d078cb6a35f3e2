"""This module bundles the camera, weather and scenery, and computes the sunlight and glare that they give."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..core.arrays import Bools, Floats, clamp, clip
from ..core.units import NM_M
from ..world.clouds import cloud_transmittance
from ..world.haze_table import BUILT_IN_TABLE, KOSCHMIEDER, HazeTable
from ..world.level import UNLIMITED_VISIBILITY_M, Scenery
from ..world.weather import Weather
from . import daylight
from .camera import Camera
from .haze import HazeMode, haze_layer_share, haze_rows_at, row_length_m
from .light_colours import DAY_COLOURS, LightColours, light_colours_at

_PAST_ANY_CLOUD_M = 1e7
_OVERHEAD_HAZE_STEPS = 50  # The overhead haze is rounded to this many steps for each factor of e.
# The remaining constants were chosen by eye.
_OVERHEAD_HAZE_M = 1500.0  # The haze appears to be this deep from below.
_HAZE_THINNING_M = 600  # The overhead haze thins out over a climb of this height.
_MIN_HAZE_FRACTION = 0.15  # This fraction of the overhead haze remains above the layer.
_CLEAR_DAY_HAZE = _OVERHEAD_HAZE_M / (20 * NM_M)  # The published figures for sunlight already include this much haze.
# Cloud that keeps less contrast than this through haze is barely visible, so it must not hide the whole sun.
_OPAQUE_CLOUD_CONTRAST = 0.3


@dataclass(frozen=True, eq=False)
class Environment:
    """Holds the camera, weather and scenery: everything that is needed to draw the background."""

    camera: Camera
    weather: Weather
    scenery: Scenery
    haze_table: HazeTable = BUILT_IN_TABLE
    haze_mode: HazeMode = "rows"
    sunlit: bool = True  # False selects the standard light: a plain sky with no glare, whatever the time of day.

    @cached_property
    def cache_key(self) -> Hashable:
        """Return a cache key that is equal for two environments that look the same."""
        pose = self.camera.position_m.tobytes(), self.camera.axes.tobytes()
        return pose, self.weather, self.scenery, self.haze_table, self.haze_mode, self.sunlit

    @cached_property
    def lighting_sun_deg(self) -> float | None:
        """Return the sun elevation that sets the colours, or None in the standard light or a level's own palette."""
        return self.scenery.sun.elevation if self.sunlit and not self.haze_table.files else None

    @cached_property
    def light_colours(self) -> LightColours:
        return DAY_COLOURS if self.lighting_sun_deg is None else light_colours_at(self.lighting_sun_deg)

    @cached_property
    def overhead_haze(self) -> float:
        """Return the depth of the haze overhead, divided by the visibility.

        The result is rounded, so that the sky's colour table is seldom rebuilt.
        """
        if self.haze_mode == "off":
            return _OVERHEAD_HAZE_M / UNLIMITED_VISIBILITY_M
        overhead_m = _OVERHEAD_HAZE_M
        if top_m := self.weather.haze_height_m:  # The haze thins as the eye climbs through the top of the layer.
            overhead_m *= clamp((top_m - self.camera.position_m[2]) / _HAZE_THINNING_M + 0.5, _MIN_HAZE_FRACTION, 1)
        return math.exp(
            round(math.log(overhead_m / self.weather.visibility_m) * _OVERHEAD_HAZE_STEPS) / _OVERHEAD_HAZE_STEPS
        )

    @cached_property
    def unclouded_lux(self) -> float:
        """Return the illuminance of the sun after haze has dimmed it, ignoring cloud."""
        sun_deg = self.scenery.sun.elevation
        optical_depth = KOSCHMIEDER * max(self.overhead_haze - _CLEAR_DAY_HAZE, 0) * daylight.air_mass(sun_deg)
        return daylight.sun_lux(sun_deg) * math.exp(-optical_depth) * self.sunlit

    @cached_property
    def sun_lux(self) -> float:
        """Return the illuminance of the sun at the eye, after haze and cloud have dimmed it."""
        return self.unclouded_lux and self.unclouded_lux * self.sunlight_fraction(self.camera.position_m[None]).item()

    def sunlight_fraction(self, positions_m: Floats) -> Floats:
        """Return the fraction of the sunlight that passes the cloud to reach each of (count, 3) positions."""
        weather = self.weather
        if weather.cloud_base_m is None:
            return np.ones(len(positions_m))
        sunward = self.scenery.sun.direction.copy()
        sunward[2] = max(sunward[2], 1e-3)
        clear = cloud_transmittance(
            weather, self.scenery.seed, self.camera.position_m + _PAST_ANY_CLOUD_M * sunward, positions_m
        )
        if (clear == 1).all():
            return clear
        lengths = np.maximum(weather.cloud_base_m - positions_m[:, 2], 0) / sunward[2] / row_length_m(weather)
        share = haze_layer_share(weather, weather.cloud_base_m, positions_m[:, 2])
        kept = self.haze_table.transmittance(
            haze_rows_at(lengths, share, "off" if self.haze_mode == "off" else "smooth")
        )
        return np.asarray(1 - (1 - clear) * np.minimum(kept / _OPAQUE_CLOUD_CONTRAST, 1))

    def misses_cloud(self, directions: Floats) -> Bools:
        """Return whether a ray from the eye along each of (count, 3) unit vectors misses the cloud."""
        eye_m = self.camera.position_m
        return cloud_transmittance(self.weather, self.scenery.seed, eye_m, eye_m + _PAST_ANY_CLOUD_M * directions) > 0.5

    def sky_and_veil_cd_m2(self, directions: Floats, min_sun_angle_deg: Floats | float = 0.0) -> tuple[Floats, Floats]:
        """Return the luminance of the real sky, and of the veiling glare, along each of (count, 3) unit vectors.

        The glare is computed as if the sun were at least `min_sun_angle_deg` away.
        """
        sun = self.scenery.sun
        cosines = clip(np.einsum("ij,j->i", directions, sun.direction), -1, 1)
        veil = daylight.veil_cd_m2(self.sun_lux, np.maximum(np.degrees(np.arccos(cosines)), min_sun_angle_deg))
        return daylight.sky_cd_m2(sun.elevation, directions[:, 2], cosines), veil

    def contrast_through_glare(self, directions: Floats, min_sun_angle_deg: Floats | float = 0.0) -> Floats:
        """Return the fraction of a target's contrast that veiling glare leaves, along (count, 3) unit vectors."""
        sky, veil = self.sky_and_veil_cd_m2(directions, min_sun_angle_deg)
        return sky / (sky + veil)
