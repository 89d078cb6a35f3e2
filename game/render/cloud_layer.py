"""The broken cloud layer, from above or below."""

from functools import lru_cache

import numpy as np
import pygame

from ..arrays import Ints
from ..vision.sightings import Sightlines
from ..world.clouds import SIZE, TEXEL_M, cloud_map
from ..world.colour import to_linear
from ..world.haze_table import HazeTable
from ..world.noise import doubled
from .haze_steps import HazeSteps
from .pixels import blend_onto, encode
from .rays import EAST, NORTH, Hits, Rays
from .texture import Texture, mips

# A texel is 7 bits of thickness, then 5 of how squarely the cloud there faces the light.
_RELIEF_BITS, _TEXEL_BITS = 5, 12
_LIT, _SHADOW, _BASE = to_linear(np.array([(255, 254, 250), (178, 192, 216), (176, 186, 206)]))


def draw_clouds(surface: pygame.Surface, rays: Rays, lines: Sightlines) -> None:
    """With one ray for each pair of pixels: cloud is soft, so it can afford that."""
    scene = lines.scene
    base_m, seed = scene.weather.cloud_base_m, scene.scenery.seed
    if base_m is None or scene.weather.cloud_cover == 0:
        return
    overhead = bool(base_m > lines.camera.position_m[2])
    haze = HazeSteps.to_height(lines, base_m)
    texture = _texture(seed)
    table = _table(scene.haze_table, haze.rows, seed, round(scene.weather.cloud_cover * 200) / 200, overhead)
    for rows, columns in rays.facing(1 if overhead else -1):
        hits = Hits(rays[rows, columns], base_m)
        east, north = (hits.tiled(axis, TEXEL_M, SIZE) for axis in (EAST, NORTH))
        entries = hits.steps(haze.step_m, haze.last)
        entries <<= _TEXEL_BITS
        entries += texture.sample(east, north, hits.detail(TEXEL_M, texture.coarsest))
        if rays.banked:
            entries *= hits.toward > 0  # entry 0 is clear
        blend_onto(surface, table.take(entries, mode="wrap").view(np.uint32), (2 * columns.start, rows.start))


@lru_cache(maxsize=1)
def _texture(seed: int) -> Texture:
    clouds = cloud_map(seed)
    slope = clouds.field - np.roll(clouds.field, (3, 3), (0, 1))
    relief = doubled(doubled(np.clip(128 + slope * (48 / slope.std()), 0, 255).astype(np.uint8)))
    return Texture(
        (thickness >> 1).astype(np.uint16) << _RELIEF_BITS | light >> 8 - _RELIEF_BITS
        for thickness, light in zip(mips(clouds.thickness), mips(relief), strict=True)
    )


@lru_cache(maxsize=2)
def _table(table: HazeTable, rows: tuple[float, ...], seed: int, cover: float, overhead: bool) -> Ints:
    """Pairs of pixels with alpha. Like an aircraft, cloud fades toward whatever lies behind it."""
    clouds, thickness = cloud_map(seed), np.arange(0, 256, 2)[:, None]
    light = np.linspace(0, 1, 1 << _RELIEF_BITS)
    core = 1 - np.exp(-np.maximum(clouds.depth(thickness, cover) - 0.6, 0) / 1.6)
    shade = core * (1.25 - 0.7 * light) if overhead else (0.35 + 0.65 * core) * (1 - light) * 1.5 - 0.15
    colours = _LIT + shade.clip(0, 1).reshape(-1, 1) * ((_BASE if overhead else _SHADOW) - _LIT)
    alpha = (table.keep(np.array(rows))[:, None, None] * clouds.opacity(thickness, cover) * 255 + 0.5).astype(np.uint32)
    pixels = (alpha << 24 | encode(table.paint(colours).T).reshape(len(thickness), -1)).ravel().astype(np.uint64)
    pixels[0] = 0
    return np.asarray(pixels << 32 | pixels)
