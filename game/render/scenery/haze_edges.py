"""This module breaks up the edges between the ground's haze rows, which would otherwise be rings round the eye.

A smooth noise texture, the mist, shifts the range by under half a row before it is rounded down. It is fixed to the
ground, so an edge wanders like a bank of mist and does not crawl.

The shift must stay smooth. On dark ground one row changes the colour a great deal, so a shift that followed the fields
or the waves would cut off specks that look like aircraft.
"""

import math
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats, Ints, clip
from ...world.noise import fractal_noise, upsample_2x
from .haze_steps import HazeSteps
from .rays import PlaneHits, Rays

_FRACTION_BITS = 11  # The 16 rows then fill a signed 16-bit integer.
_ROW = 1 << _FRACTION_BITS  # Ranges and shifts are counted in this many parts of a row.
_MIST_SHIFT = 0.36  # This is the largest shift in rows. A larger one shortens the search range by over 5%.
_MIST_TEXEL_M = 32.0
_MIST_TEXELS = 512
_MIST_DETAIL_M = 128.0  # The mist fades where a block covers more ground than this.
_MIST_DEVIATION = 40  # This is the standard deviation of the mist texture's bytes.
_MIST_DEVIATION_M = 320.0  # That many steps of a byte move an edge this far.
_SPAN = 4  # The mist is sampled at knots that are this many rays apart. Four 16-bit values fill one 64-bit integer.
# The rays between two knots take these eighths of the second knot's value, and the rest from the first.
_EIGHTHS = np.array([1, 3, 5, 7], np.int16)
_PACKED_EIGHTHS = _EIGHTHS.view(np.uint64)
_PACKED_REST = (8 - _EIGHTHS).view(np.uint64)


class Mist(NamedTuple):
    """Holds the smooth shifts of a grid of rays, for bilinear interpolation.

    Both arrays have the shape (rows of knots, 1, columns of rays), so only the interpolation downward remains.
    """

    shifts: Ints
    rises: Ints  # This is an eighth of the change from each row of knots to the next.
    first_row: int  # The grid starts this many rays below the first row of knots.

    @classmethod
    def from_rays(cls, rays: Rays, row_m: float) -> "Mist":
        x, first_column = _knots(rays.x.item(0), len(rays.x), rays.steps[0])
        down, first_row = _knots(-rays.y.item(0), len(rays.y), rays.steps[1])
        eighths = _sample_mist(rays._replace(x=x, y=-down[:, None]).intersect_plane(0.0), row_m)
        eighths += _ROW / 16 + 0.5  # Packed values must be positive, so half a row is added here and removed below.
        knots = eighths.astype(np.uint64).ravel()
        # Multiplying by four packed weights gives the values of four rays at once.
        packed = knots * _PACKED_REST
        knots *= _PACKED_EIGHTHS
        packed[:-1] += knots[1:]
        shifts = packed.view(np.int16).reshape(len(down), 1, -1)
        shifts -= _ROW // 2
        rises = shifts[1:] - shifts[:-1]
        rises >>= 3
        return cls(shifts[..., first_column:], rises[..., first_column:], first_row)

    def shifts_in(self, rows: slice, columns: slice) -> Ints:
        """Return the shift of each ray in a rectangle of the grid. Each slice must give its start and its stop."""
        top, skipped = divmod(self.first_row + rows.start, _SPAN)
        knots = slice(top, (self.first_row + rows.stop - 1) // _SPAN + 1)
        between: Ints = self.rises[knots, :, columns] * _EIGHTHS[:, None]
        between += self.shifts[knots, :, columns]
        return between.reshape(-1, between.shape[2])[skipped : skipped + rows.stop - rows.start]


def ragged_steps(hits: PlaneHits, mist_shifts: Ints, haze: HazeSteps) -> Ints:
    """Return the haze step of each hit on the ground as 16-bit integers."""
    depth = hits.relative_depth * (hits.plane_distance_m * _ROW / haze.step_m)
    parts = np.multiply(depth, hits.rays.length, out=depth if hits.rays.banked else None)
    steps: Ints = parts.clip(_ROW / 2, (haze.last + 0.5) * _ROW, out=parts).astype(np.int16)
    steps += mist_shifts
    steps >>= _FRACTION_BITS
    return steps


@lru_cache(maxsize=64)
def _knots(first: float, count: int, step: float) -> tuple[Floats, int]:
    """Return the tangents of the knots around a line of rays, and how many rays the first knot is before them.

    The rays start at the tangent `first`. Knots are counted from the view axis, so every crop has the same knots.
    """
    knot, skipped = divmod(math.floor(first / step + 0.01), _SPAN)
    numbers = np.arange(knot, knot + (skipped + count - 1) // _SPAN + 2)
    return (numbers * (_SPAN * step)).astype(np.float32), skipped


def _sample_mist(hits: PlaneHits, row_m: float) -> Floats:
    """Return an eighth of the shift at each hit. It fades where the hits are so far apart that it would flicker."""
    coords = hits.tiled_texels(_MIST_TEXEL_M, _MIST_TEXELS, (0, 0))
    coords &= _MIST_TEXELS - 1
    east, index = coords
    index *= _MIST_TEXELS
    index += east
    shifts: Floats = _mist_table(row_m).take(_mist_texture().take(index, mode="wrap"), mode="wrap")
    shifts *= clip(hits.slope * abs(hits.slope) / hits.min_footprint(_MIST_DETAIL_M), 0, 1)
    return shifts


@lru_cache(maxsize=2)
def _mist_table(row_m: float) -> Floats:
    """Return an eighth of each mist byte's shift. A sine folds large shifts back, so short rows wander too."""
    deviations = (np.arange(256) - 127.5) / _MIST_DEVIATION
    angles_rad = deviations * max(_MIST_DEVIATION_M / (_MIST_SHIFT * row_m), 0.5)
    return np.asarray(_MIST_SHIFT * _ROW / 8 * np.sin(angles_rad), np.float32)


@cache
def _mist_texture() -> Ints:
    """Return a repeating square of smooth noise in bytes, indexed [north, east]."""
    noise = fractal_noise(np.random.default_rng(6), _MIST_TEXELS // 4, 5, -0.3)
    coarse = (129.5 + _MIST_DEVIATION * noise).clip(0, 255).astype(np.uint8)  # Each doubling rounds down a little.
    return upsample_2x(upsample_2x(coarse))
