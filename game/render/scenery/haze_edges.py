"""This module breaks up the edges between the ground's haze rows, which would otherwise be rings round the eye.

Two shifts are added to the range before it is rounded down to a row. A smooth noise texture makes an edge wander like
a bank of mist, and a shift for each palette index makes it follow the fields and the waves. Both are fixed to the
ground, and together they stay under half a row.

On dark ground, one row changes the colour far more than the waves do. An edge that broke into many small patches would
then hide aircraft, so most of the shift is the smooth one.
"""

from functools import cache, lru_cache

import numpy as np

from ...core.arrays import Ints
from ...core.colour import LUMINANCE
from ...world.noise import fractal_noise, upsample_2x
from .haze_steps import HazeSteps
from .land_cover.palette import FIRST_WATER, GroundPalette, palette_index
from .rays import PlaneHits

_FRACTION_BITS = 8
_ROW = 1 << _FRACTION_BITS  # Ranges and shifts are counted in this many parts of a row.
# These are the largest shifts in rows. Larger ones shorten the search range by over 5%.
_MIST_SHIFT = 0.36
_LAND_SHIFT = 0.1
_WAVE_SHIFT = 0.02
_LAND_LUMINANCE_SPREAD = 0.09  # A difference in luminance of this much gives three quarters of the largest shift.
_MIST_TEXEL_M = 16.0
_MIST_TEXELS = 1024
_MIST_DETAIL_M = 128.0  # The mist has no feature smaller than this.
_MIST_DEVIATION = 40  # This is the standard deviation of the mist texture's bytes.
_MIST_DEVIATION_M = 320.0  # That many steps of a byte move an edge this far.


def colour_shifts(palette: GroundPalette, sample: Ints) -> bytes:
    """Return the shift for each palette index, as signed bytes. `sample` holds typical indices of the land.

    Land that is lighter than usual takes the next row sooner. Forest is all dark, so it shifts little.
    """
    luminance = palette.colours @ LUMINANCE
    shifts = _LAND_SHIFT * np.tanh((luminance - luminance.take(sample).mean()) / _LAND_LUMINANCE_SPREAD)
    shades = np.arange(FIRST_WATER, len(shifts)) - palette_index("sea")
    shifts[FIRST_WATER:] = _WAVE_SHIFT * np.sin(shades / 2)
    return np.asarray(np.rint(shifts * _ROW), np.int8).tobytes()


def ragged_steps(hits: PlaneHits, colours: Ints, shifts: bytes, haze: HazeSteps) -> Ints:
    """Return the haze step of each hit on the ground. `shifts` is the result of `colour_shifts`."""
    rays = hits.rays
    shift = rays.upsample(_mist_shifts(hits.crop(rays.sparse_slices), haze.step_m)) + _look_up(colours, shifts)
    parts = rays.length * (hits.relative_depth * (hits.plane_distance_m * _ROW / haze.step_m))
    steps = parts.clip(_ROW / 2, (haze.last + 0.5) * _ROW, out=parts).astype(np.int16)
    steps += shift.astype(np.int16)  # Converting first is quicker than adding bytes.
    steps >>= _FRACTION_BITS
    return steps.astype(np.int32)


def _mist_shifts(sparse: PlaneHits, row_m: float) -> Ints:
    """Return the smooth shift for each sparse ray. It fades where the rays are so far apart that it would flicker."""
    coords = sparse.tiled_texels(_MIST_TEXEL_M, _MIST_TEXELS, (0, 0))
    coords &= _MIST_TEXELS - 1
    east, index = coords
    index *= _MIST_TEXELS
    index += east
    halvings = sparse.mip_level(_MIST_DETAIL_M / (1 + sparse.rays.banked), _FRACTION_BITS - 1).astype(np.int8)
    return np.asarray(_look_up(_mist_texture().take(index, mode="wrap"), _mist_table(row_m)) >> halvings)


def _look_up(indices: Ints, table: bytes) -> Ints:
    """Return the signed byte of a table for each byte of `indices`. This is several times quicker than `take`."""
    return np.frombuffer(indices.tobytes().translate(table), np.int8).reshape(indices.shape)


@lru_cache(maxsize=2)
def _mist_table(row_m: float) -> bytes:
    """Return the shift for each byte of the mist texture. A sine folds large shifts back, so short rows wander too."""
    deviations = (np.arange(256) - 127.5) / _MIST_DEVIATION
    angles_rad = deviations * max(_MIST_DEVIATION_M / (_MIST_SHIFT * row_m), 0.5)
    return np.rint(_MIST_SHIFT * _ROW * np.sin(angles_rad)).astype(np.int8).tobytes()


@cache
def _mist_texture() -> Ints:
    """Return a repeating square of smooth noise in bytes, indexed [north, east]."""
    noise = fractal_noise(np.random.default_rng(6), _MIST_TEXELS // 8, 5, -0.3)
    coarse = (129.5 + _MIST_DEVIATION * noise).clip(0, 255).astype(np.uint8)  # Each doubling rounds down a little.
    return upsample_2x(upsample_2x(upsample_2x(coarse)))
