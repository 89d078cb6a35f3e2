"""This module draws the cloud, land or sea behind a target at many places, and positions the sun for a target."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pygame

from ..core.arrays import Ints
from ..core.units import FOOT_M, Length
from ..optics.camera import Camera
from ..optics.haze import row_length_m
from ..optics.screen import Box
from ..render.draw_list import DrawList
from ..render.pixels import pixels_of
from ..render.renderer import Quality, RenderTarget
from ..render.scenery.backdrop import BlockLayout
from ..render.scenery.land_cover.terrain import SIZE, TEXEL_M
from ..world.level import Scenery, Sun
from ..world.motion.traffic import attitude
from ..world.weather import Weather
from .target import BackgroundKind, Target

PLACES = 13  # Ranges over scenery are measured at this many places.
LOOK_DOWN_DEG = 20.0
CLEARANCE_M = 5000 * FOOT_M  # The aircraft is this high over its background. The eye is higher, by more at long range.
BACKGROUND_DISTANCE_M = CLEARANCE_M / math.sin(
    math.radians(LOOK_DOWN_DEG)
)  # The background is this far behind the aircraft.
LOOKING_DOWN = attitude(0.0, -math.radians(LOOK_DOWN_DEG))

_LOOK_UP_DEG = 3.0  # The eye looks this far up at the sky, unless the angle from the sun needs another elevation.
_CLOUD_TOP_M = 1500.0
_FAR_COAST = Length(1e6)
_PLACES_M = np.random.default_rng(0).random((PLACES, 2)) * SIZE * TEXEL_M


def scenery_behind(target: Target, drawn: DrawList, range_m: float, box: Box, block_px: int) -> Ints:
    """Return the scenery in a box of the draw list's screen, as packed pixels shaped (places, rows, columns).

    The same points on the ground lie behind the target at every range.
    """
    cloudy = target.background == "cloud"
    environment = drawn.environment
    slant_m = range_m + BACKGROUND_DISTANCE_M
    visibility_m = target.weather.visibility_m
    if environment.haze_mode == "rows":  # The rows are smoothed as the aircraft's are, through the middle of each step.
        visibility_m /= max(1 - row_length_m(target.weather) / 2 / slant_m, 1e-3)
    environment = replace(
        environment,
        weather=Weather(visibility_m, _CLOUD_TOP_M, 1.0) if cloudy else Weather(visibility_m),
        scenery=Scenery(
            environment.scenery.seed, _FAR_COAST if target.background == "sea" else None, sun=environment.scenery.sun
        ),
        haze_mode="off" if environment.haze_mode == "off" else "smooth",
    )
    quality = Quality(coarseness=block_px - BlockLayout.covering(box, drawn.screen).side_px)
    empty = drawn.select(np.zeros(0, np.intp))
    render_target = RenderTarget()
    tiles = []
    for east_m, north_m in _PLACES_M.tolist():
        eye_m = np.array([east_m, north_m, _CLOUD_TOP_M * cloudy]) - slant_m * LOOKING_DOWN[1]
        view = replace(empty, environment=replace(environment, camera=Camera(eye_m, environment.camera.axes)))
        tiles.append(pixels_of(target.renderer.draw([(view, pygame.Rect(box))], quality, render_target)[0]) & 0xFFFFFF)
    return np.array(tiles)


class Sunlight(NamedTuple):
    """Holds the sun's position as the user gives it: by its elevation, and by its angle from the line of sight."""

    elevation_deg: float
    off_deg: float = 90.0  # This is the angle between the sun and the line of sight.

    def look_deg(self, background: BackgroundKind) -> float:
        """Return the elevation of the line of sight."""
        if background != "sky":
            return -LOOK_DOWN_DEG
        sun_deg, off_deg = self
        return max(min(max(_LOOK_UP_DEG, sun_deg - off_deg), sun_deg + off_deg, 180 - sun_deg - off_deg), 0)

    def nearest_possible(self, background: BackgroundKind) -> "Sunlight":
        """Return the position with the nearest angle from the sun that is possible against this background."""
        sun_deg = self.elevation_deg
        look_deg = self.look_deg(background)
        off_deg = min(max(self.off_deg, abs(sun_deg - look_deg)), 180 - abs(sun_deg + look_deg))
        return Sunlight(sun_deg, round(off_deg, 6))

    def sun(self, background: BackgroundKind) -> Sun:
        """Return the sun's bearing and elevation, with the sun on the left of an eye that looks north."""
        sun_rad, off_rad, look_rad = map(math.radians, (*self, self.look_deg(background)))
        horizontal = math.cos(off_rad) - math.sin(sun_rad) * math.sin(look_rad)
        cosine = horizontal / max(math.cos(sun_rad) * math.cos(look_rad), 1e-12)
        return Sun(-math.degrees(math.acos(min(max(cosine, -1), 1))), self.elevation_deg)
