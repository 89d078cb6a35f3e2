"""This module breaks up the edges between the ground's haze rows, which would otherwise be rings round the eye.

A smooth noise texture, the mist, shifts the range by under half a row before it is rounded down. It is fixed to the
ground, so an edge wanders like a bank of mist and does not crawl.

The shift must stay smooth. On dark ground one row changes the colour a great deal, so a shift that followed the fields
or the waves would cut off specks that look like aircraft.
"""

from functools import cache, lru_cache

import numpy as np

from ...core.arrays import Floats, Ints, clip
from ...world.noise import fractal_noise, upsample_2x
from .haze_steps import HazeSteps
from .rays import PlaneHits, Rays
from .tiles import Sampling

_MIST_SHIFT = 0.36  # This is the largest shift in rows. A larger one shortens the search range by over 5%.
_FIRST_EDGE = 0.99 - _MIST_SHIFT  # No shift moves ground out of the first row if it is nearer than this many rows.
_MIST_TEXEL_M = 32.0
_MIST_TEXELS = 512
_MIST_DETAIL_M = 128.0  # The mist fades where a block covers more ground than this.
_MIST_DEVIATION = 40  # This is the standard deviation of the mist texture's bytes.
_MIST_DEVIATION_M = 320.0  # One standard deviation moves an edge this far.
_SPAN = 4  # The mist is sampled at knots that are this many rays apart.
_KNOTS = Sampling(0, _SPAN, extra=1)
# Shifts are multiples of this part of a row. Interpolation is then exact in float32, and so the same in every crop.
_SHIFT_STEP = 2.0**-8


def ragged_steps(hits: PlaneHits, haze: HazeSteps) -> Ints:
    """Return each ray's range to the ground in whole haze rows, with noise that makes the rows' edges ragged."""
    steps = np.zeros(hits.rays.shape, np.int16)
    if (tiles := hits.tiles_beyond(_FIRST_EDGE * haze.step_m)) is not None:
        far = hits.subset(tiles)
        rows = far.ranges(haze.step_m)
        rows.clip(0.5, haze.last + 0.5, out=rows)
        rows += _mist_shifts(far.rays, haze.step_m)
        steps[tiles] = rows
    return steps


def _mist_shifts(rays: Rays, row_m: float) -> Floats:
    """Return the noise to add to each ray's range, in haze rows. It is sampled coarsely and interpolated bilinearly."""
    knots = np.rint(_sample_mist(PlaneHits(rays.resampled(_KNOTS, _KNOTS), 0.0, 0.0), row_m))
    count, rows, columns = rays.shape
    pairs = np.array([knots[..., :-1], knots[..., 1:]]).reshape(2, -1)
    lines = pairs.T.dot(_interpolation_weights(_SPAN).T * _SHIFT_STEP).reshape(count, -1, columns)
    return np.asarray(_interpolation_weights(rows) @ lines)


@cache
def _interpolation_weights(rays: int) -> Floats:
    """Return the (rays, samples) matrix that interpolates linearly from coarse samples to every ray along a line."""
    distances = np.subtract.outer(np.arange(rays) + 0.5, _KNOTS.positions(rays)) / _SPAN
    return np.asarray(np.maximum(1 - np.abs(distances), 0), np.float32)


def _sample_mist(hits: PlaneHits, row_m: float) -> Floats:
    """Return how far noise moves a haze row's edge where each ray meets the ground, in `_SHIFT_STEP`s of a row.

    The noise fades where those points are so far apart that it would flicker.
    """
    coords = hits.tiled_texels(_MIST_TEXEL_M, _MIST_TEXELS, (0, 0))
    coords &= _MIST_TEXELS - 1
    east, index = coords
    index *= _MIST_TEXELS
    index += east
    shifts: Floats = _mist_table(row_m).take(_mist_texture().take(index, mode="wrap"), mode="wrap")
    shifts /= clip(hits.footprint(_MIST_DETAIL_M), 1, np.inf)
    return shifts


@lru_cache(maxsize=2)
def _mist_table(row_m: float) -> Floats:
    """Return how far each byte value of the noise texture moves a haze row's edge, in `_SHIFT_STEP`s of a row.

    A sine folds large shifts back within the limit, so that the edges of short rows wander too.
    """
    deviations = (np.arange(256) - 127.5) / _MIST_DEVIATION
    angles_rad = deviations * max(_MIST_DEVIATION_M / (_MIST_SHIFT * row_m), 0.5)
    return np.asarray(_MIST_SHIFT / _SHIFT_STEP * np.sin(angles_rad), np.float32)


@cache
def _mist_texture() -> Ints:
    """Return a repeating square of smooth noise in bytes, indexed [north, east]."""
    noise = fractal_noise(np.random.default_rng(6), _MIST_TEXELS // 4, 5, -0.3)
    coarse = (129.5 + _MIST_DEVIATION * noise).clip(0, 255).astype(np.uint8)  # Each doubling rounds down a little.
    return upsample_2x(upsample_2x(coarse))
