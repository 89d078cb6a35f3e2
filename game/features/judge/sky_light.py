"""This module infers the light from a plain sky's colour, by looking it up in Tally's skies of every hour.

A colour fits several positions of the sun, so the result is a list.
"""

import math
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats
from ...core.colour import to_srgb
from ...core.jobs import Job
from ...optics.environment import Environment
from ...render.scenery.sky import clear_sky
from ...visibility.target import EYE
from ...world.level import Scenery, Sun
from ...world.motion.traffic import attitude
from ...world.weather import Weather
from .regions import colour_distance

_SUN_ELEVATIONS_DEG = (-6, -5, -4, -3, -2, -1, 0, 2, 4, 6, 8, 11, 15, 20, 28, 42, 70)
_BEARINGS_DEG = (3, 8, *range(15, 181, 11))  # These are from the sun.
_VIEW_ELEVATIONS_DEG = (0, 2, 4, 7, 11, 16, 22, 29, 37, 47, 60)
_VIEWS_DEG = list(product(_BEARINGS_DEG, _VIEW_ELEVATIONS_DEG))
_LIGHTS_TRIED = 13
# A sky fits if its colour is within this multiple of the best one's distance. So a colour that is unlike any of
# Tally's, such as another sim's or an overcast, leaves more lights open.
_FIT_RATIO = 1.8
_MIN_FIT_BYTES = 2.5  # A sky that is this near in colour always fits.


class Light(NamedTuple):
    """Describes the sun and the direction of view, for an eye that faces north."""

    sun: Sun
    look_up_deg: float

    @property
    def eye_axes(self) -> Floats:
        return attitude(0.0, math.radians(self.look_up_deg))


def fitting_lights(sky: Floats, visibility_m: float) -> Job[list[Light]]:
    """Return some sun positions and view directions that give the sky about this linear RGB colour, best first."""
    colours = []
    for elevation_deg in _SUN_ELEVATIONS_DEG:
        yield
        colours.append(_sky_colours(elevation_deg, visibility_m))
    distances = colour_distance(np.hstack(colours), to_srgb(sky)[:, None].astype(np.float32))
    count = max(int((distances <= max(_FIT_RATIO * distances.min(), _MIN_FIT_BYTES)).sum()), _LIGHTS_TRIED)
    chosen = distances.argsort(kind="stable")[np.linspace(0, count - 1, _LIGHTS_TRIED).astype(int)]
    lights = [Light(Sun(bearing, sun), up) for sun in _SUN_ELEVATIONS_DEG for bearing, up in _VIEWS_DEG]
    return [lights[index] for index in chosen]


@lru_cache(maxsize=8 * len(_SUN_ELEVATIONS_DEG))
def _sky_colours(sun_elevation_deg: float, visibility_m: float) -> Floats:
    """Return the sky's sRGB bytes, shaped (3, views), at each bearing from the sun and elevation in `_VIEWS_DEG`."""
    environment = Environment(EYE, Weather(visibility_m), Scenery(sun=Sun(0, sun_elevation_deg)))
    directions = np.array([attitude(*map(math.radians, view_deg))[1] for view_deg in _VIEWS_DEG])
    return to_srgb(clear_sky(environment, directions)).astype(np.float32)
