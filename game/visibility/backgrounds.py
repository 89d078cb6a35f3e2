"""The cloud, land or sea behind a specimen, at many places, drawn by the game's own scenery."""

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
from .target import Background, Target

PLACES = 13
LOOK_DOWN_DEG = 20.0
CLEARANCE_M = 5000 * FOOT_M  # of the aircraft, over what is behind it; the eye is higher, by more the farther it is
BEYOND_M = CLEARANCE_M / math.sin(math.radians(LOOK_DOWN_DEG))  # from the aircraft to what is behind it
LOOKING_DOWN = attitude(0.0, -math.radians(LOOK_DOWN_DEG))

_CLOUD_TOP_M = 1500.0
_FAR_COAST = Length(1e6)
_SPOTS_M = np.random.default_rng(0).random((PLACES, 2)) * SIZE * TEXEL_M


def scenery_behind(specimen: Target, drawn: DrawList, range_m: float, box: Box, block_px: int) -> Ints:
    """(PLACES, rows, columns): a part of the screen of `drawn`. At every range, the same spots lie behind it."""
    cloudy = specimen.background == "cloud"
    vista = drawn.environment
    slant_m = range_m + BEYOND_M
    visibility_m = specimen.weather.visibility_m
    if vista.haze_mode == "rows":  # smoothed as the aircraft's are, through the middle of each step
        visibility_m /= max(1 - row_length_m(specimen.weather) / 2 / slant_m, 1e-3)
    vista = replace(
        vista,
        weather=Weather(visibility_m, _CLOUD_TOP_M, 1.0) if cloudy else Weather(visibility_m),
        scenery=Scenery(
            vista.scenery.seed, _FAR_COAST if specimen.background == "sea" else None, sun=vista.scenery.sun
        ),
        haze_mode="off" if vista.haze_mode == "off" else "smooth",
    )
    quality = Quality(coarseness=block_px - BlockLayout.covering(box, drawn.screen).side_px)
    empty = drawn.select(np.zeros(0, np.intp))
    easel = RenderTarget()
    tiles = []
    for east_m, north_m in _SPOTS_M.tolist():
        eye_m = np.array([east_m, north_m, _CLOUD_TOP_M * cloudy]) - slant_m * LOOKING_DOWN[1]
        view = replace(empty, environment=replace(vista, camera=Camera(eye_m, vista.camera.axes)))
        tiles.append(pixels_of(specimen.renderer.draw([(view, pygame.Rect(box))], quality, easel)[0]) & 0xFFFFFF)
    return np.array(tiles)


_LOOK_UP_DEG = 3.0  # at the sky, unless the angle from the sun needs another


class Sunlight(NamedTuple):
    elevation_deg: float
    off_deg: float = 90.0  # from the line of sight

    def look_deg(self, background: Background) -> float:
        """The elevation of the line of sight."""
        if background != "sky":
            return -LOOK_DOWN_DEG
        sun_deg, off_deg = self
        return max(min(max(_LOOK_UP_DEG, sun_deg - off_deg), sun_deg + off_deg, 180 - sun_deg - off_deg), 0)

    def possible(self, background: Background) -> "Sunlight":
        """As near to the angle asked for as an eye that has this background before it can come."""
        sun_deg = self.elevation_deg
        look_deg = self.look_deg(background)
        off_deg = min(max(self.off_deg, abs(sun_deg - look_deg)), 180 - abs(sun_deg + look_deg))
        return Sunlight(sun_deg, round(off_deg, 6))

    def sun(self, background: Background) -> Sun:
        """On the left of an eye that looks north."""
        sun_rad, off_rad, look_rad = map(math.radians, (*self, self.look_deg(background)))
        level = math.cos(off_rad) - math.sin(sun_rad) * math.sin(look_rad)
        cosine = level / max(math.cos(sun_rad) * math.cos(look_rad), 1e-12)
        return Sun(-math.degrees(math.acos(min(max(cosine, -1), 1))), self.elevation_deg)
