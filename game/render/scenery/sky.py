"""The sky's gradient and the sun."""

import math
from functools import cache, lru_cache

import numpy as np
import pygame

from ...core.arrays import Bools, Floats, Ints
from ...core.colour import to_linear
from ...optics.vista import Vista
from ...world.haze_table import HazeTable
from ...world.level import UNLIMITED_M
from ..pixels import blend_onto, decode, encode
from .rays import Rays

PLAIN_SKY = to_linear((164, 194, 228))  # as it is a few degrees above the horizon

_STEPS = 1024  # of the sine of the elevation
_GLOW_STEPS = 512
_GLOW_MARGIN = 1.01  # on the square that is searched for it
_MURK_STEPS = 50  # for each factor of e
# All that follows is ours, chosen by eye. First, the clean sky at some elevations, in degrees.
_GRADIENT = {0: (196, 214, 232), 4: (164, 196, 234), 13: (112, 166, 226), 35: (72, 128, 208), 90: (48, 98, 184)}
_MURK_M = 1500.0  # how deep the haze looks from below
_HAZE_TOP_M, _LEAST_MURK = 600, 0.15  # the climb over which it thins, and the share that is left above
_GLOW_DEG, _DISC_DEG, _DISC_EDGE_DEG = 13.0, 0.55, 0.25
_WIDE_GLOW, _CORE_GLOW, _CORE_DEG = 0.4, 0.75, 1.4  # opacities at the sun, and where the second has fallen to 1/e
_SUN_COLOUR = 0xFFFCEE


def draw_sky(pairs: Ints, rays: Rays, tall: int, vista: Vista, down_to: float) -> None:
    """Into pixels taken two at a time, with one ray for `tall` pairs. It runs on, as haze, down to the ground."""
    table = _gradient(vista.haze_table, murk(vista))
    for cells in rays.facing(1, -down_to - rays.spacing):  # a pair that the ground's edge splits needs sky too
        part = rays.part(cells)
        colours = table.take((part.rising(_STEPS) / part.length).astype(np.int32), mode="clip")
        pairs.reshape(-1, tall, pairs.shape[1])[cells[0], :, cells[1]] = colours[:, None]


def clear_sky(table: HazeTable, murk: float, sines: Floats) -> Floats:
    """(3, count) linear light, as drawn at these sines of the elevation. Below the horizon it is the haze colour."""
    return _gradient_light(table, murk).take((sines * _STEPS).astype(np.intp), axis=1, mode="clip")


def in_glow(vista: Vista, ways: Floats) -> Bools:
    """Which of (count, 3) unit vectors point into the sky round the sun."""
    return np.asarray((ways @ vista.scenery.sun.way > math.cos(math.radians(_GLOW_DEG))) & (ways[:, 2] > 0))


def murk(vista: Vista) -> float:
    """How much haze lies overhead, in visibilities. Rounded, so that its table is seldom made again."""
    weather = vista.weather
    if vista.haze_mode == "off":
        return _MURK_M / UNLIMITED_M
    overhead_m = _MURK_M
    if weather.haze_height_m:  # it thins out on the climb through the layer's top
        overhead_m *= min(max((weather.haze_height_m - vista.camera.position_m[2]) / _HAZE_TOP_M + 0.5, _LEAST_MURK), 1)
    return math.exp(round(math.log(overhead_m / weather.visibility_m) * _MURK_STEPS) / _MURK_STEPS)


@lru_cache(maxsize=4)
def _gradient(table: HazeTable, murk: float) -> Ints:
    sines = (np.arange(_STEPS) + 0.5) / _STEPS
    stops = to_linear(np.array(list(_GRADIENT.values())))
    clean = np.stack([np.interp(sines, np.sin(np.radians(list(_GRADIENT))), channel) for channel in stops.T], axis=1)
    colours: Floats = table.haze_colour + (table.paint(clean) - table.haze_colour) * np.exp(-murk / sines)[:, None]
    colours[0] = table.haze_colour
    return encode(colours.T).repeat(2).view(np.uint64)


@lru_cache(maxsize=4)
def _gradient_light(table: HazeTable, murk: float) -> Floats:
    return decode(_gradient(table, murk).view(np.uint32)[::2])


def draw_sun(surface: pygame.Surface, rays: Rays, vista: Vista) -> None:
    sunward = vista.scenery.sun.way
    if not (cells := rays.around(_glow_corners(tuple(sunward.tolist())))):
        return
    cosine = rays.part(cells).along(*(rays.axes @ sunward).tolist()) / rays.length[cells]
    chord = np.sqrt(np.abs(2 - 2 * cosine))  # close to the angle from the sun, in radians
    steps = (chord * (_GLOW_STEPS / math.radians(_GLOW_DEG))).astype(np.intp)
    blend_onto(surface, _glow().take(steps, mode="clip"), (cells[1].start, cells[0].start))


@lru_cache(maxsize=1)
def _glow_corners(sunward: tuple[float, ...]) -> Floats:
    sideways = np.linalg.svd([sunward])[2][1:] * math.tan(math.radians(_GLOW_DEG * _GLOW_MARGIN))
    return np.asarray(sunward + np.array([(1, 1), (1, -1), (-1, 1), (-1, -1)]) @ sideways)


@cache
def _glow() -> Ints:
    angle_deg = np.linspace(0, _GLOW_DEG, _GLOW_STEPS)
    halo = (1 - angle_deg / _GLOW_DEG) ** 2 * (_WIDE_GLOW + _CORE_GLOW * np.exp(-angle_deg / _CORE_DEG))
    disc = ((_DISC_DEG - angle_deg) / _DISC_EDGE_DEG + 1).clip(0, 1)
    return np.asarray((np.maximum(halo, disc).clip(0, 1) * 255).astype(np.uint32) << 24 | _SUN_COLOUR)
