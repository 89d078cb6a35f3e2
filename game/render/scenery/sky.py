"""This module computes and draws the cloudless sky, as tables indexed by elevation and by bearing from the sun.

The lowest step of elevation is the haze colour. A knot is a bearing at which colours are computed exactly: see
`sun/bearings.py`.
"""

import math
from functools import partial

import numpy as np

from ...core.arrays import Floats, Ints, clip
from ...core.colour import LUMINANCE, luminance, to_linear
from ...core.memory import level_cache
from ...optics.daylight import gradation, indicatrix
from ...optics.environment import Environment
from ...optics.light_colours import SKY_STOPS_DEG, light_colours_at
from ...world.haze_table import HazeTable
from ..pixels import decode, encode
from .rays import Rays
from .sun.bearings import (
    KNOT_COSINES,
    MIN_HORIZONTAL,
    NO_BEARINGS,
    BearingBins,
    BearingTable,
    bins_of_components,
    horizontal_sun_axes,
)

PLAIN_SKY = to_linear((164, 194, 228))  # This is the standard light's sky, a few degrees above the horizon.

_STEPS = 1024  # The sine of the elevation is divided into this many steps.
_SINES = ((np.arange(_STEPS) + 0.5) / _STEPS).astype(np.float32)
# The remaining constants were chosen by eye. The first maps elevations in degrees to the standard light's sky colour.
_STANDARD_SKY = {0: (196, 214, 232), 4: (164, 196, 234), 13: (112, 166, 226), 35: (72, 128, 208), 90: (48, 98, 184)}
# Tone mapping is linear up to the knee, and logarithmic above it. The knees and the shoulder are fractions of white.
_KNEE = 0.53
_SHOULDER = 0.1
_CHANNEL_KNEE = 0.85  # A single channel is compressed above this.
_DESATURATION_POWER = 3


class Sky:
    """Holds the colour tables of the sky for one sun elevation and one amount of haze overhead."""

    def __init__(self, table: HazeTable, sun_deg: float | None, overhead_haze: float) -> None:
        self.lighting = _cached_lighting(table, sun_deg)
        transmittance = np.exp(-overhead_haze / _SINES)
        haze = self.lighting.haze_colours
        transmittance[0] = 0
        self._light: Floats = haze + (self.lighting.clear_light - haze) * transmittance
        self.pixels = BearingTable(encode(self._light).__getitem__, sun_deg is not None)

    def at_knot(self, knot: int, sines: Floats) -> Floats:
        """Return the sky's (3, count) linear light for each sine of the elevation, at one bearing from the sun.

        `knot` numbers one of the tabulated bearings.
        """
        return self._light[:, self.lighting.column_of(knot)].take(_elevation_steps(sines), axis=1)


class SkyLighting:
    """Holds the sky's colours for one sun elevation, with no haze overhead. None selects the standard light.

    Instances are cached, so the colour tables of the ground and the clouds use an instance as their cache key.
    """

    def __init__(self, table: HazeTable, sun_deg: float | None) -> None:
        self.table = table
        self.varies_with_bearing = sun_deg is not None
        self.light_colours = light_colours_at(sun_deg)
        self.clear_light: Floats  # This is linear light, with shape (3, knots, steps).
        if sun_deg is None:
            standard = _gradient(tuple(_STANDARD_SKY), to_linear(np.array(list(_STANDARD_SKY.values()))))
            self.clear_light = table.quantise(standard.T).T[:, None]
            self.haze_colours = table.haze_colour[:, None, None]
            return
        brightness = (self.light_colours.exposure * gradation(_SINES)).astype(np.float32)
        sun_rad = math.radians(sun_deg)
        sky, glow = (
            (_gradient(SKY_STOPS_DEG, stops / (stops @ LUMINANCE)[:, None]) * brightness)[:, None]
            for stops in (self.light_colours.sky, self.light_colours.glow)
        )
        horizontal = np.maximum(np.sqrt(1 - _SINES**2), MIN_HORIZONTAL) * math.cos(sun_rad)
        gain = indicatrix(KNOT_COSINES[:, None] * horizontal + _SINES * math.sin(sun_rad)) - 1
        self.clear_light = _tone_map(sky + gain * glow, self.light_colours.glare)
        self.haze_colours = self.clear_light[..., :1]

    def column_of(self, knot: int) -> int:
        """Return the colour tables' column for `knot`, which numbers one of the tabulated bearings from the sun.

        Light that does not vary with the bearing has one column.
        """
        return knot if self.varies_with_bearing else 0

    def haze(self, knot: int) -> Floats:
        """Return the (3, 1) haze colour at `knot`, which numbers one of the tabulated bearings from the sun."""
        return self.haze_colours[:, self.column_of(knot)]

    def apply_haze(self, colours: Floats, rows: Floats, airlight: Floats) -> Floats:
        """Return the (3, rows, colours) linear light of (colours, 3) colours seen through each haze row.

        `airlight` is the (3, rows) or (3, 1) colour of infinitely deep haze.
        """
        kept = self.table.transmittance(rows).astype(np.float32)
        if self.table.files:
            through = self.table.hazed_colours(colours, rows).transpose(2, 0, 1)
            return through + ((1 - kept) * (airlight - self.table.haze_colour[:, None]))[..., None]
        return np.ascontiguousarray(colours.T, np.float32)[:, None] * kept[:, None] + ((1 - kept) * airlight)[..., None]

    def at_knot(self, knot: int, sine: float) -> Floats:
        """Return the clear sky's (3,) linear light at one sine of the elevation and one bearing from the sun.

        `knot` numbers one of the tabulated bearings.
        """
        return self.clear_light[:, self.column_of(knot), int(sine * _STEPS)]


_cached_lighting = level_cache(maxsize=3)(SkyLighting)
_cached_sky = level_cache(maxsize=3)(Sky)


def sky_for(environment: Environment) -> Sky:
    """Return the cached sky tables for an environment."""
    return _cached_sky(environment.haze_table, environment.lighting_sun_deg, environment.overhead_haze)


def sky_pixels(rays: Rays, bearings: BearingBins, environment: Environment) -> Ints:
    """Return the sky's packed pixel for each ray. The haze colour continues below the horizon."""
    steps = (clip(rays.vertical_component(_STEPS - 0.01), 0, np.inf) / rays.length).astype(np.int32)
    return sky_for(environment).pixels.along_rays(steps, bearings, rays)


def horizon_pixels(rays: Rays, bearings: BearingBins, environment: Environment) -> Ints:
    """Return the haze colour as packed pixels that broadcast to the rays. The light must vary with the bearing."""
    return bearings.map_to_rays(partial(sky_for(environment).pixels.at_bins, 0), rays)


def clear_sky(environment: Environment, directions: Floats) -> Floats:
    """Return the (3, count) linear light of the drawn sky along (count, 3) unit vectors.

    A direction below the horizon gets the haze colour.
    """
    if not len(directions):
        return np.zeros((3, 0), np.float32)
    table = sky_for(environment).pixels
    bins = NO_BEARINGS.bins
    if table.varies:
        toward, across = horizontal_sun_axes(environment.scenery.sun) @ directions.T
        bins = bins_of_components(toward, across, 1.0)
    return decode(table.at_bins(_elevation_steps(directions[:, 2]), bins))


def _elevation_steps(sines: Floats) -> Ints:
    return clip(sines * _STEPS, 0, _STEPS - 1).astype(np.intp)


def _gradient(stops_deg: tuple[int, ...], colours: Floats) -> Floats:
    """Return a (3, steps) gradient over the elevation, interpolated between a colour at each stop."""
    return np.array([np.interp(_SINES, np.sin(np.radians(stops_deg)), channel) for channel in colours.T], np.float32)


def _tone_map(light: Floats, highlight_colour: Floats) -> Floats:
    """Tone-map (3, bearings, elevations) linear light to below white.

    Compressed colours shift toward `highlight_colour`.
    """
    real_luminance = luminance(light)
    above_knee = np.maximum(real_luminance - _KNEE, 0)
    shown_luminance = np.minimum(real_luminance, _KNEE) + _SHOULDER * np.log1p(above_knee / _SHOULDER)
    hue = light / real_luminance
    highlight_hue = (highlight_colour / luminance(highlight_colour))[:, None, None]
    hue += (highlight_hue - hue) * (1 - shown_luminance / real_luminance) ** _DESATURATION_POWER
    excess = np.maximum(hue * shown_luminance - _CHANNEL_KNEE, 0)
    lost = excess * excess / (excess + (1 - _CHANNEL_KNEE))
    fitted = hue * shown_luminance - lost
    # A deep blue saturates its channel well below the knee, so red and green make up the lost luminance.
    fitted[:2] += lost[2] * (LUMINANCE[2] / (1 - LUMINANCE[2]))
    return np.asarray(fitted)
