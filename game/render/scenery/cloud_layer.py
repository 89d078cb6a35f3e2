"""The broken cloud layer, from above or below."""

import math
from functools import cache, lru_cache

import numpy as np
import pygame

from ...core.arrays import Floats, Ints
from ...core.colour import to_linear, to_srgb
from ...optics.vista import Vista
from ...world.clouds import SIZE, TEXEL_M, cloud_map, cloud_origin
from ...world.haze_table import HazeTable
from ...world.noise import doubled
from ..pixels import blend_onto, pack
from .haze_steps import haze_steps
from .rays import Hits, Rays
from .sky import clear_sky, murk
from .texture import Texture, mips

# A texel is 2 bits that pick a spread, 6 of thickness, and 4 of how squarely the cloud there faces the light.
_THICKNESS_BITS, _RELIEF_BITS, _TEXEL_BITS = 6, 4, 12
_SHADES = 80  # from lit to dark, about a byte apart
_RISE_RATIO, _COVER_STEPS = 1.1, 200  # what the table is made for is rounded to these, so it is seldom made again
# All that follows is ours, chosen by eye.
_SPREADS = np.array([0, 14, 30, 50])  # of thickness, either way, within one texel of each mip level
_DETAIL_M = 3 * TEXEL_M  # the texture is blended up, so its finest detail is wider than a texel
_RELIEF_REACH, _RELIEF_DEVIATION = 3, 48  # the texels across which a slope is taken, and its spread in a byte
_FRINGE_DEPTH = 0.55  # cloud any thinner has no dark core
_CORE_FROM_BELOW, _LIT_FROM_BELOW = 1.3, 0.8  # the shade of a core, and what facing the light takes off it
_FRINGE_FROM_ABOVE, _CORE_FROM_ABOVE = 0.4, 0.6  # the shadow that a fringe casts, and what a core adds
_SHADOW_GAIN, _SHADOW_FROM = 1.6, 0.15  # so that the tops are pure white
_LIT, _SHADOW, _BASE = to_linear(np.array([(255, 254, 250), (178, 192, 216), (176, 186, 206)]))


def draw_clouds(surface: pygame.Surface, rays: Rays, tall: int, vista: Vista) -> None:
    """With one ray for each pair of pixels across, and `tall` rows."""
    base_m, origin = vista.weather.cloud_base_m, cloud_origin(vista.scenery.seed)
    if base_m is None or vista.weather.cloud_cover == 0:
        return
    overhead = base_m > rays.eye_m[2]
    haze = haze_steps(vista, base_m)
    texture = _texture()
    rise_steps = (
        _RISE_RATIO ** round(math.log((base_m - rays.eye_m[2]) / haze.step_m, _RISE_RATIO)) if overhead else 0.0
    )
    cover, sky_murk = round(vista.weather.cloud_cover * _COVER_STEPS) / _COVER_STEPS, round(murk(vista), 2) * overhead
    table = _table(vista.haze_table, haze.rows, cover, rise_steps, sky_murk)
    for rows, columns in rays.facing(1 if overhead else -1, haze.hidden_below):
        hits = Hits(rays.part((rows, columns)), base_m)
        entries = hits.steps(haze.step_m, haze.last)
        entries <<= _TEXEL_BITS
        entries += texture.sample(hits.tiled(TEXEL_M, SIZE, origin), hits.detail(_DETAIL_M, texture.coarsest))
        if not haze.hidden_below:  # otherwise the last row has already cleared the rays that miss
            entries *= hits.toward > 0  # entry 0 is clear
        pixels = table.take(entries, mode="wrap").view(np.uint32)
        blend_onto(surface, pixels.repeat(tall, axis=0) if tall > 1 else pixels, (2 * columns.start, tall * rows.start))


@cache
def _texture() -> Texture:
    """Every level is blended up to four times its size, so that far cloud is soft and not made of bricks."""
    coarse = cloud_map().coarse
    slope = np.subtract(coarse, np.roll(coarse, _RELIEF_REACH, (0, 1)), dtype=np.float32)
    relief = np.clip(128 + slope * (_RELIEF_DEVIATION / slope.std()), 0, 255).astype(np.uint8)
    texture = Texture((SIZE, SIZE), len(mips(coarse)), np.uint16)
    for number, (texels, thickness, light) in enumerate(zip(texture.levels, mips(coarse), mips(relief), strict=True)):
        texels[:] = doubled(doubled(thickness))
        texels >>= 8 - _THICKNESS_BITS
        texels <<= _RELIEF_BITS
        texels |= doubled(doubled(light) >> 8 - _RELIEF_BITS)
        texels |= min(number, len(_SPREADS) - 1) << _RELIEF_BITS + _THICKNESS_BITS
    return texture


@lru_cache(maxsize=1)
def _table(table: HazeTable, rows: tuple[float, ...], cover: float, rise_steps: float, sky_murk: float) -> Ints:
    """Pairs of pixels with alpha, for a layer this many haze steps overhead, or at 0 for one below the eye."""
    clouds, thickness, overhead = cloud_map(), np.arange(2, 256, 4)[:, None], rise_steps > 0
    light = np.linspace(0, 1, 1 << _RELIEF_BITS)
    core = 1 - np.exp(-np.maximum(clouds.depth(thickness, cover) - _FRINGE_DEPTH, 0))
    if overhead:
        shade = core * (_CORE_FROM_BELOW - _LIT_FROM_BELOW * light)
    else:
        shade = (_FRINGE_FROM_ABOVE + _CORE_FROM_ABOVE * core) * (1 - light) * _SHADOW_GAIN - _SHADOW_FROM
    colours = _LIT + np.linspace(0, 1, _SHADES)[:, None] * ((_BASE if overhead else _SHADOW) - _LIT)
    airlight = clear_sky(table, sky_murk, rise_steps / (np.arange(len(rows)) + 0.5)).T[:, None]
    kept = table.keep(np.array(rows))[:, None, None]
    hazed = to_srgb(table.through(colours, np.array(rows)) + (1 - kept) * (airlight - table.haze_colour))
    srgb, solidity = _thinned(hazed, to_srgb(airlight), kept) if overhead else (hazed, kept > 0)
    # A far texel stands for a spread of thicknesses, so its opacity is their mean.
    spread = (thickness + np.multiply.outer(_SPREADS, np.linspace(-1, 1, 9))[:, None]).clip(0, 255)
    opacity = clouds.opacity(spread, cover).mean(axis=2, keepdims=True)
    alpha = (solidity[..., None] * opacity * 255 + 0.5).astype(np.uint32)
    shaded = pack(srgb.transpose(2, 0, 1)).take(np.rint(shade.clip(0, 1) * (_SHADES - 1)).astype(np.intp), axis=1)
    pixels = (alpha << 24 | shaded[:, None]).ravel()
    pixels[0] = 0
    return np.asarray(pixels.repeat(2).view(np.uint64))


def _thinned(hazed: Ints, sky: Ints, kept: Floats) -> tuple[Ints, Floats]:
    """Bytes and an alpha for each step that SDL mixes with the sky into the hazed colours.

    With the least alpha that will do, the sky's gradient and the sun's glow run on through far cloud.
    """
    step = hazed - sky.astype(np.float64)
    needed = np.where(step > 0, step / np.maximum(255 - sky, 1), -step / np.maximum(sky, 1))
    alpha = np.maximum(needed.max(axis=(1, 2), keepdims=True), kept) * (kept > 0)
    return np.rint(sky + step / np.maximum(alpha, 1e-3)).clip(0, 255).astype(np.uint8), alpha
