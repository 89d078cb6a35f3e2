"""This module paints forest: lakes and bogs in zone 0, logged stands in zone 1, and broadleaved hills in zone 2.

docs/science/scenery.md gives the source of each reflectance. The shapes were chosen by eye.
Haze soon greys dark ground, so every zone mixes conifers with brighter stands, whose pattern shows through it.
"""

from functools import cache

import numpy as np
import pygame

from ....core.arrays import Ints
from .corner_tiles import NoiseBand, TileFields, WildLand, hillshade, texels_from_zero
from .countryside import TILE_TEXELS
from .palette import GroundPalette, Ramp, palette_index

_CONIFER = Ramp.around((0.029, 0.051, 0.016), 2.0, 24)
_MIXED = Ramp.around((0.040, 0.061, 0.016), 1.7, 16)  # This is the mean of the conifers and the broadleaved trees.
_BROADLEAF = Ramp.around((0.050, 0.070, 0.015), 2.0, 24)
_REGROWTH = Ramp.around((0.058, 0.087, 0.018), 1.45, 14)
_CLEARING = Ramp.around((0.089, 0.099, 0.014), 1.5, 14)
_BOG = Ramp.around((0.075, 0.083, 0.034), 1.8, 12)
_CUT = Ramp.around((0.146, 0.102, 0.061), 1.6, 10)
_SHORE = Ramp((0.026, 0.048, 0.022), (0.016, 0.046, 0.085), 14)  # Coarse mip levels blend trees and water to these.
_CUT_BLOCKS = 16  # A tile has at most this many blocks that were felled.


@cache
def _palette() -> GroundPalette:
    ramps = _CONIFER, _MIXED, _BROADLEAF, _REGROWTH, _CLEARING, _BOG, _CUT, _SHORE
    recoloured = {"verge": (88, 106, 52), "marsh": (44, 70, 76), "sand": (158, 148, 124)}
    return GroundPalette.from_ramps(ramps, recoloured, has_lakes=True)


def _paint_tile(fields: TileFields, rng: np.random.Generator) -> Ints:
    shade = _palette().shade
    basins, streams, stands, hills, tracks = fields.noise
    mottle = fields.mottle
    slope = hillshade(hills) * (1.2 + 1.3 * fields.zone)
    crowns = 0.22 * fields.speckle + 0.17 * mottle + slope

    broadleaved = stands + 0.3 * fields.zone - 0.45 + 0.45 * mottle
    tile = shade(_CONIFER, crowns + 0.07 * stands)
    np.copyto(tile, shade(_MIXED, 1.2 * crowns), where=broadleaved > -0.15)
    np.copyto(tile, shade(_BROADLEAF, crowns + 0.25), where=broadleaved > 0.15)
    np.copyto(tile, shade(_REGROWTH, 1.6 * crowns + 0.4), where=broadleaved > 0.7)

    ages = _cut_blocks(fields, rng)
    ground = 0.14 * mottle + 0.08 * fields.speckle + slope
    np.copyto(tile, shade(_CUT, ground - 0.15), where=ages == 1)
    np.copyto(tile, shade(_BOG, ground + 0.4), where=ages == 2)
    np.copyto(tile, shade(_CLEARING, ground - 0.3), where=ages == 3)
    np.copyto(tile, shade(_REGROWTH, crowns), where=ages == 4)
    np.copyto(tile, shade(_CLEARING, ground + 0.3), where=stands + 0.4 * hills + 0.15 * mottle > 2.1)
    np.copyto(tile, shade(_CUT, ground + 0.2), where=(texels_from_zero(tracks) < 0.45) & (fields.zone > 0.6))

    depth = basins - 1.35 - 0.55 * fields.zone + 0.02 * mottle
    from_stream = texels_from_zero(streams - 0.8)
    boggy = (depth + 0.2 * stands + 0.06 * mottle > -0.12) | (from_stream < 2.2 + 1.6 * stands + mottle)
    np.copyto(tile, shade(_BOG, ground - slope + 0.1), where=boggy)
    tile[(from_stream < 0.9) | (depth > 0)] = palette_index("marsh", 2)
    water = palette_index("sea", 1) + 0.9 - 6 * depth.clip(0, 0.3)
    np.copyto(tile, water.astype(np.uint8), where=depth > 0.07)
    return tile


def _cut_blocks(fields: TileFields, rng: np.random.Generator) -> Ints:
    """Return the age of the felled block at each texel, from 1 (bare) to 4 (young trees), or 0 in uncut forest."""
    ages = np.zeros((TILE_TEXELS, TILE_TEXELS), np.uint8)
    surface = pygame.image.frombuffer(ages.data, ages.shape[::-1], "P")
    grid_rad = rng.uniform(0, np.pi)
    outline = np.array([-1 - 1j, -1j, 1 - 1j, 1 + 1j, 1j, -1 + 1j])
    for east, north in rng.integers(18, TILE_TEXELS - 18, (_CUT_BLOCKS, 2)).tolist():
        if rng.random() > 1.3 * abs(fields.zone[north, east] - 1) + 0.15:
            corners = outline.real * rng.uniform(6, 16) + 1j * outline.imag * rng.uniform(4, 10)
            corners += rng.normal(0, 1.8, 2 * len(outline)).view(complex)
            corners = corners * np.exp(1j * (grid_rad + rng.normal(0, 0.25))) + complex(east, north)
            pygame.draw.polygon(surface, int(rng.integers(1, 5)), corners.view(float).reshape(-1, 2).tolist())
    return ages


FOREST = WildLand(
    _palette,
    (
        NoiseBand(2.2, -0.1, 0.45),
        NoiseBand(0.9, -0.6),
        NoiseBand(6, 0.5, 0.7),
        NoiseBand(3.5, -0.7),
        NoiseBand(0.9, -1.2),
    ),
    _paint_tile,
)
