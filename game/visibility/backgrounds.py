"""This module draws the cloud, land or sea behind a target, and positions the sun for a target.

Scenery varies, so a target is drawn over several fixed, randomly chosen points on the map. These are called places.
"""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pygame

from ..core.arrays import Ints, clamp
from ..core.units import FOOT_M, NM_M
from ..models.built_in import NONE
from ..optics.camera import Camera
from ..optics.haze import row_length_m
from ..optics.screen import Box, Screen
from ..render.aircraft.air import AerialPerspective
from ..render.draw_list import DrawList
from ..render.pixels import decode, pixels_of
from ..render.renderer import Quality, RenderTarget
from ..render.scenery.backdrop import FINE_BLOCK_PX, BlockLayout
from ..render.scenery.land_cover.terrain import SIZE, TEXEL_M
from ..world.level import DEFAULT_SURFACE, OPEN_SEA_COAST, Scenery, Sun
from ..world.motion.traffic import attitude
from ..world.weather import Weather
from .target import BackgroundKind, Ground, Target, ground_of
from .viewer import screen_with_focal_length

PLACES = 13  # Ranges over scenery are measured over this many points on the map, because the scenery varies.
_LOOK_DOWN_DEG = 20.0
CLEARANCE_M = 5000 * FOOT_M  # The aircraft is this high over its background. The eye is higher, by more at long range.
# The background is this far behind the aircraft.
BACKGROUND_DISTANCE_M = CLEARANCE_M / math.sin(math.radians(_LOOK_DOWN_DEG))
_LOOKING_DOWN_AXES = attitude(0.0, -math.radians(_LOOK_DOWN_DEG))

_LOOK_UP_DEG = 3.0  # The eye looks this far up at the sky, unless the angle from the sun needs another elevation.
_CLOUD_TOP_M = 1500.0
_SAMPLE_PX = 16  # `_typical_place` compares the scenery's mean colour over a square with this side.
_PLACES_M = np.random.default_rng(0).random((PLACES, 2)) * SIZE * TEXEL_M


def scenery_of(ground: Ground, sun: Sun, seed: int = Scenery().seed) -> Scenery:
    """Return scenery that is one kind of land throughout, or open sea."""
    if ground == "sea":
        return Scenery(seed, OPEN_SEA_COAST, sun=sun)
    return Scenery(seed, sun=sun, surface=ground)


def looking_down_at(target: Target) -> Target:
    """Return the target as seen by an eye that looks down at scenery.

    The aircraft is tilted with the sight line, so that a side view is still a side view.
    """
    axes = target.axes @ target.eye_axes.T @ _LOOKING_DOWN_AXES
    trails = tuple(
        replace(each, points_m=each.points_m @ target.eye_axes.T @ _LOOKING_DOWN_AXES) for each in target.trails
    )
    return replace(target, axes=axes, eye_axes=_LOOKING_DOWN_AXES, layer_share=1.0, trails=trails)


def background_scenery(target: Target, drawn: DrawList) -> Scenery:
    """Return the target's kind of ground as a `Scenery`, with the draw list's sun and seed."""
    own = drawn.environment.scenery
    return scenery_of(ground_of(target.background) or DEFAULT_SURFACE, own.sun, own.seed)


def scenery_behind(
    target: Target, drawn: DrawList, range_m: float, box: Box, block_px: int, places: slice = slice(None)
) -> Ints:
    """Return the scenery behind the target in a box of the screen, as packed pixels shaped (places, rows, columns).

    `places` selects among the `PLACES` points on the map, which lie behind the target at every range. The scenery is
    shaded in blocks of side `block_px`.
    """
    cloudy = target.background == "cloud"
    environment = drawn.environment
    slant_m = range_m + BACKGROUND_DISTANCE_M
    visibility_m = target.weather.visibility_m
    # The steps of the haze are smoothed as they are for the aircraft, by a line through the middle of each step.
    # Otherwise a range would depend on where the steps happen to fall at this one height.
    if environment.haze_mode == "rows":
        visibility_m /= max(1 - row_length_m(target.weather) / 2 / slant_m, 1e-3)
    environment = replace(
        environment,
        weather=Weather(visibility_m, _CLOUD_TOP_M, 1.0) if cloudy else Weather(visibility_m),
        scenery=background_scenery(target, drawn),
        haze_mode="off" if environment.haze_mode == "off" else "smooth",
    )
    quality = Quality(coarseness=block_px - BlockLayout.covering(box, drawn.screen).side_px)
    empty = drawn.select(np.zeros(0, np.intp))
    render_target = RenderTarget()
    tiles = []
    for east_m, north_m in _PLACES_M[places].tolist():
        eye_m = np.array([east_m, north_m, _CLOUD_TOP_M * cloudy]) - slant_m * _LOOKING_DOWN_AXES[1]
        view = replace(empty, environment=replace(environment, camera=Camera(eye_m, environment.camera.axes)))
        tiles.append(pixels_of(target.renderer.draw([(view, pygame.Rect(box))], quality, render_target)[0]) & 0xFFFFFF)
    return np.array(tiles)


def draw_on_scenery(target: Target, drawn: DrawList, range_m: float, side_px: int) -> Ints:
    """Draw an aircraft over typical scenery, and return a square of packed pixels centred on the aircraft.

    `drawn` must be projected from `looking_down_at(target)`.
    """
    # The scenery is drawn for a screen of the square's own size, since the square may not fit on the real screen.
    screen = screen_with_focal_length(drawn.screen.focal_px, math.ceil(side_px / 2))
    square = replace(drawn, screen=replace(screen, height_px=screen.width_px))
    place = _typical_place(target)
    box = square.screen.middle_box(side_px)
    pixels = np.ascontiguousarray(
        scenery_behind(target, square, range_m, box, FINE_BLOCK_PX, slice(place, place + 1))[0]
    )
    airlight = AerialPerspective.from_sky(drawn).airlight[:, 0]
    target.renderer.draw_aircraft(pixels, drawn.screen.middle_box(side_px)[:2], drawn, airlight)
    return pixels


def _typical_place(target: Target) -> int:
    """Return which of the `PLACES` points on the map has the colour nearest their median, which avoids a lake.

    The choice does not depend on the caller's range or screen, so that a series of pictures shows the same ground.
    """
    screen = Screen()
    drawn = target.project(NONE, screen, np.array([NM_M])).draw_list
    tiles = scenery_behind(target, drawn, NM_M, screen.middle_box(_SAMPLE_PX), FINE_BLOCK_PX)
    colours = decode(tiles.ravel()).reshape(3, PLACES, -1).mean(axis=2)
    return int(np.abs(colours - np.median(colours, axis=1, keepdims=True)).sum(axis=0).argmin())


class Sunlight(NamedTuple):
    """Holds the sun's position as the user gives it: by its elevation, and by its angle from the line of sight."""

    elevation_deg: float
    off_deg: float = 90.0  # This is the angle between the sun and the line of sight.

    def look_deg(self, background: BackgroundKind) -> float:
        """Return the elevation of the line of sight: down at scenery, or up at the sky at `off_deg` from the sun."""
        if background != "sky":
            return -_LOOK_DOWN_DEG
        sun_deg, off_deg = self
        return max(min(max(_LOOK_UP_DEG, sun_deg - off_deg), sun_deg + off_deg, 180 - sun_deg - off_deg), 0)

    def nearest_possible(self, background: BackgroundKind) -> "Sunlight":
        """Return this sun with `off_deg` clamped to the angles that are possible when looking at this background."""
        sun_deg = self.elevation_deg
        look_deg = self.look_deg(background)
        off_deg = clamp(self.off_deg, abs(sun_deg - look_deg), 180 - abs(sun_deg + look_deg))
        return Sunlight(sun_deg, round(off_deg, 6))

    def sun(self, background: BackgroundKind) -> Sun:
        """Return the sun's bearing and elevation, with the sun on the left of an eye that looks north."""
        sun_rad, off_rad, look_rad = map(math.radians, (*self, self.look_deg(background)))
        horizontal = math.cos(off_rad) - math.sin(sun_rad) * math.sin(look_rad)
        cosine = horizontal / max(math.cos(sun_rad) * math.cos(look_rad), 1e-12)
        return Sun(-math.degrees(math.acos(clamp(cosine, -1, 1))), self.elevation_deg)
