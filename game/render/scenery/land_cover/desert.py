"""This module paints desert in three zones: dunes (0), a plain with dry river beds and salt pans (1), and rock (2).

docs/science/scenery.md gives the source of each reflectance. The shapes were chosen by eye.
"""

from functools import cache

import numpy as np

from ....core.arrays import Floats, Ints
from .corner_tiles import NoiseBand, TileFields, WildLand, hillshade, texels_from_zero, wave_phase
from .palette import GroundPalette, Ramp

_DUNE = Ramp.around((0.433, 0.272, 0.164), 1.8, 26)
_PLAIN = Ramp.around((0.347, 0.208, 0.120), 1.5, 24)
_GRAVEL = Ramp.around((0.240, 0.196, 0.151), 1.5, 12)
_ROCK = Ramp((0.060, 0.034, 0.026), (0.380, 0.215, 0.125), 32)
_SILT = Ramp.around((0.426, 0.306, 0.203), 1.4, 16)
_PAN = Ramp((0.56, 0.43, 0.29), (0.80, 0.76, 0.68), 18)


@cache
def _palette() -> GroundPalette:
    dust = (150, 128, 104)
    recoloured = {
        "verge": (176, 150, 120),
        "hedge": (84, 68, 56),
        "marsh": dust,
        "roof": dust,
        "road": (126, 120, 114),
        "worn": (92, 90, 88),
        "sand": (214, 192, 156),
    }
    return GroundPalette.from_ramps((_DUNE, _PLAIN, _GRAVEL, _ROCK, _SILT, _PAN), recoloured, has_lakes=False)


def _paint_tile(fields: TileFields, _: np.random.Generator) -> Ints:
    shade = _palette().shade
    region, drainage, ridges, warp, basins = fields.noise
    mottle = fields.mottle
    zone = fields.zone + 0.24 * region
    grit = 0.07 * mottle + 0.05 * fields.speckle
    # Valleys lie where the drainage field is 0, and sharp ridges where the ridge field is 0.
    valley = np.abs(drainage)
    slope = hillshade(1.3 * np.sqrt(valley + 0.05) - 0.5 * np.abs(ridges))

    tile = shade(_PLAIN, 0.55 * (1.1 - zone) + 0.1 * warp + 1.8 * slope + grit + 0.1)
    rocky = zone - 1.42 + 0.25 * np.minimum(valley - 0.5, 0.3) + 0.015 * mottle
    relief = np.clip(4 * rocky, 0, 1)
    rock = shade(_ROCK, 0.8 - 0.75 * relief + (1 + 3.6 * relief) * slope + 0.07 * np.sin(9 * valley) + grit)
    np.copyto(tile, rock, where=rocky > 0)

    # A tributary narrows as it climbs away from the main bed.
    width = (2.6 - 0.8 * fields.zone + 1.1 * warp + 0.8 * region).clip(-1, 5)
    from_bank = np.minimum(texels_from_zero(drainage) - width, texels_from_zero(basins) - 1.5 + 1.3 * valley)
    from_bank += 0.35 * mottle
    np.copyto(tile, shade(_GRAVEL, 3 * grit - 0.5), where=(from_bank < 1.3) & (fields.speckle > 1.1) & (valley < 0.9))
    np.copyto(tile, shade(_SILT, 0.6 - 0.55 * fields.zone - 0.15 * from_bank + 2 * grit), where=from_bank < 0)

    depth = basins - 1.15 - 3 * np.abs(fields.zone - 0.95) ** 2 + 0.025 * mottle
    np.copyto(tile, shade(_SILT, 0.8 + 4 * depth + grit), where=depth > -0.25)
    np.copyto(tile, shade(_PAN, 3.2 * np.minimum(depth, 0.5) - 1 + 0.15 * ridges + grit), where=depth > 0)

    if zone.min() < 0.87:
        sand = (0.8 - zone) * 4
        lightness, crest = _dunes(warp, drainage, ridges)
        dunes = shade(_DUNE, lightness * sand.clip(0.35, 1) - 0.06 * region + 0.4 * grit)
        np.copyto(tile, dunes, where=sand + crest > 0.75)
    return tile


def _dunes(warp: Floats, bends: Floats, ripples: Floats) -> tuple[Floats, Floats]:
    """Return the lightness of transverse dunes, and their height from 0 to 1.

    Each has a long slope that faces the light, and a short and steep slip face.
    """
    phase = wave_phase(11, 6) + 0.55 * warp + 0.5 * bends + 0.06 * ripples
    phase -= np.floor(phase)
    height = np.minimum(phase / 0.72, (1 - phase) / 0.28)
    lightness = np.where(phase < 0.72, 0.55 * height + 0.05, -0.15 - 0.75 * height)
    return lightness * (0.9 + 0.2 * ripples), height


DESERT = WildLand(
    _palette,
    (NoiseBand(2.5, 0.2), NoiseBand(1.0, -0.35), NoiseBand(7, 0.1), NoiseBand(4, -1.2), NoiseBand(2.2, -0.3, 0.5)),
    _paint_tile,
)
