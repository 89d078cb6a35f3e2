"""This module defines the ground's palette of 256 colours (32 materials in 8 shades), and builds paletted mipmaps.

A palette index is one byte and all 32 materials are in use, so a new material must replace one. Water must come last.
"""

from functools import cache

import numpy as np

from ....core.arrays import Floats, Ints
from ....core.colour import nearest_palette_index, to_linear, to_srgb
from ...pixels import pack
from ..texture import Texture, downsample, mip_chain

SHADES = 8
_STRIP_ROWS = 64  # A strip of a texture fits in the CPU cache, and the whole texture does not.
_MATERIALS = {
    "pasture": (92, 124, 62),
    "meadow": (116, 140, 70),
    "crop": (74, 112, 56),
    "barley": (150, 152, 84),
    "wheat": (186, 164, 96),
    "stubble": (164, 146, 100),
    "plough": (124, 100, 72),
    "rape": (184, 176, 72),
    "wood": (44, 76, 46),
    "hedge": (62, 92, 52),
    # The patchwork of fields averages to these colours in the coarser mip levels.
    "blend-1": (106, 124, 68),
    "blend-2": (120, 128, 74),
    "blend-3": (134, 132, 78),
    "blend-4": (86, 106, 60),
    "blend-5": (104, 112, 66),
    "blend-6": (146, 138, 82),
    "blend-7": (118, 116, 72),
    "verge": (104, 134, 72),
    "roof": (158, 110, 92),
    "town": (138, 136, 122),
    "road": (168, 166, 156),
    "concrete": (186, 184, 176),
    "asphalt": (84, 86, 90),
    "worn": (118, 120, 118),
    "marking": (232, 232, 226),
    "sand": (208, 194, 152),
    "marsh": (70, 104, 88),
    # The rest are water. Their shades form one continuous gradient from each material to the next.
    "sea": (34, 76, 120),
    "lake": (50, 98, 136),
    "shallows": (58, 120, 148),
    "shoal": (84, 150, 160),
    "surf": (190, 216, 218),
}
_BASE_COLOURS = to_linear(np.array(list(_MATERIALS.values())))
COLOURS: Floats = np.minimum(_BASE_COLOURS[:, None] * (1.06 ** (np.arange(SHADES) - 4))[:, None], 1).reshape(-1, 3)
_FIRST_INDEX = {material: number * SHADES for number, material in enumerate(_MATERIALS)}
FIRST_WATER = _FIRST_INDEX["sea"]
for _middle in range(FIRST_WATER + 4, len(COLOURS) - SHADES, SHADES):
    COLOURS[_middle : _middle + SHADES + 1] = np.geomspace(COLOURS[_middle], COLOURS[_middle + SHADES], SHADES + 1)
_PACKED = pack(to_srgb(COLOURS.T))


def palette_index(material: str, shade: int = 4) -> int:
    """Return the palette index of a material in a shade from 0 (darkest) to 7. Shade 4 is its listed colour."""
    return _FIRST_INDEX[material] + shade


def blank_texture(shape: tuple[int, int]) -> Texture:
    """Return an empty texture of palette indices. Paint its finest level, then call `build_mipmaps`."""
    return Texture(shape, shape[0].bit_length(), np.uint8)


def build_mipmaps(texture: Texture) -> None:
    """Fill the coarser mip levels from the finest, by averaging the colours and taking the nearest palette entries."""
    indices = texture.levels[0]
    quarters = []
    for top in range(0, len(indices), _STRIP_ROWS):
        half = downsample(_PACKED.take(indices[top : top + _STRIP_ROWS], mode="wrap"))
        texture.levels[1][top // 2 :][: len(half)] = _quantise(half)
        quarters.append(downsample(half))
    for level, pixels in zip(texture.levels[2:], mip_chain(np.concatenate(quarters)), strict=True):
        level[:] = _quantise(pixels)


@cache
def _nearest_index_cache() -> Ints:
    """Return the cache of the nearest palette index to each colour of 6 bits a channel. -1 means not yet computed."""
    return np.full(1 << 18, -1, np.int16)


def _quantise(pixels: Ints) -> Ints:
    """Return the nearest palette index to each packed pixel."""
    keys = pixels >> 6 & 0x3F000 | pixels >> 4 & 0xFC0 | pixels >> 2 & 0x3F
    matches = _nearest_index_cache()
    new = np.array(list(set(keys[matches.take(keys) < 0].tolist())), np.intp)
    matches[new] = nearest_palette_index(to_linear((new[:, None] >> np.array([12, 6, 0]) & 63) * 4 + 2), COLOURS)
    return matches.take(keys)
