"""This module colours the beach and the sea. The sea is paler near the shore, and has three scales of waves."""

import numpy as np

from ....core.arrays import Ints
from ....core.memory import level_cache
from ....world.motion.traffic import attitude
from ....world.noise import upsample_2x
from ..rays import PlaneHits
from ..texture import Texture
from .palette import FIRST_WATER, palette_index

# All these constants were chosen by eye.
# The beach has one texel of each of these shades, from the land to the water.
_SAND = np.array([palette_index("sand", shade) for shade in (3, 4, 4, 3, 2)], np.uint8)
BEACH_TEXELS = len(_SAND)
_FRACTION_BITS = 3  # Depth and waves are added in fixed point, with this many bits for the fraction of a shade.
# Each pair gives a distance from the beach in texels, and the palette index there.
_DEPTH_STOPS = (
    (0, palette_index("surf", 3)),
    (2, palette_index("shoal", 7)),
    (17, palette_index("shallows", 7)),
    (52, palette_index("lake", 7)),
    (136, palette_index("sea", 7)),
    (280, palette_index("sea", 4)),
)
_BY_DEPTH = np.interp(np.arange(_DEPTH_STOPS[-1][0] + 1) - BEACH_TEXELS, *np.transpose(_DEPTH_STOPS))
_CALM_SHADES = ((_BY_DEPTH + 0.5) * 2**_FRACTION_BITS).astype(np.int16)
# One texture is applied three times, for ripples, swell and wind. No size is a multiple of another and the headings
# differ, so the sum never repeats. Each triple gives a texel's size across the crests in metres, how many times longer
# it is along them, and a heading in radians.
_WAVE_LAYERS = [
    (texel_m, attitude(heading_rad)[:2] / np.array([[texel_m * elongation], [texel_m]]))
    for texel_m, elongation, heading_rad in ((0.11, 2.2, 1.9), (2.3, 2.6, 1.45), (61.0, 1.7, 0.5))
]
_SIZE = 1024
_OCTAVES = 4
_OCTAVE_AMPLITUDE = 12


def sea_colours(seaward: Ints, waves: Ints) -> Ints:
    """Return the sea's palette index for rays that hit `seaward` texels from land. `waves` is from `wave_shades`."""
    shades = _CALM_SHADES.take(seaward, mode="clip")
    shades += waves
    shades >>= _FRACTION_BITS
    return np.asarray(shades.clip(FIRST_WATER, 255, out=shades).astype(np.uint8))


def add_beach(colours: Ints, seaward: Ints) -> None:
    """Replace the palette indices of the rays that hit the beach, in place. Both arrays must be contiguous."""
    (beach,) = (seaward.view(np.uint32) < BEACH_TEXELS).ravel().nonzero()
    colours.put(beach, _SAND.take(seaward.take(beach)))


def wave_shades(hits: PlaneHits) -> Ints:
    """Return how much the waves lighten or darken the sea where each ray meets it, in eighths of a palette shade."""
    shades = np.zeros(hits.rays.shape, np.int8)
    texture = _wave_texture()
    for texel_m, texels_per_m in _WAVE_LAYERS:
        if (tiles := hits.tiles_resolving(texel_m * 2**texture.coarsest)) is not None:
            near = hits.subset(tiles)
            coords = near.texel_coords(texels_per_m, tuple((texels_per_m @ hits.rays.eye_m % _SIZE).tolist()))
            shades[tiles] += texture.sample(coords, near.mip_level(texel_m, texture.coarsest))
    return shades


@level_cache(maxsize=1)
def _wave_texture() -> Texture:
    """Return a texture of signed wave noise, in eighths of a palette shade.

    Each mip level drops the finest octave before that could flicker, and the last level is flat.
    """
    rng = np.random.default_rng(5)
    texture = Texture((_SIZE, _SIZE), _OCTAVES + 2, np.int8)
    octaves: Ints = np.full((_SIZE >> texture.coarsest,) * 2, 128, np.uint8)
    for level in texture.levels[-2::-1]:
        if level is not texture.levels[0]:
            octaves += rng.integers(-_OCTAVE_AMPLITUDE, _OCTAVE_AMPLITUDE + 2, octaves.shape, np.int8).view(np.uint8)
        octaves = upsample_2x(octaves)
        level[:] = (octaves - 128).view(np.int8)
        level -= round(level[::4, ::4].mean())
    return texture
