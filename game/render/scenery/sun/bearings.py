"""This module provides lookup tables for colours that depend on the horizontal angle (the bearing) from the sun.

The view is divided into cells of several blocks, and each cell's bearing is quantised to a bin. Bins are even steps in
the sine of half the bearing, so that the colour near the sun, which changes fastest, is sampled most densely.
Colours are computed exactly at a few bearings, called knots, and interpolated across the spans between the knots.
"""

from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from ....core.arrays import Floats, Ints, clamp
from ....core.memory import mapped_zeros
from ....optics.environment import Environment
from ....world.level import Sun
from ..rays import Rays
from ..tiles import Sampling, blend_onto_tiles, take_tiles

# These give the rows and columns of rays in a cell. With level wings, a ray may be two blocks wide.
_BANKED_CELL = 4, 4
_PITCHED_CELL = 4, 2
_LEVEL_CELL = 8, 2  # With little pitch too, the bearing hardly changes down a column.
_MAX_LEVEL_SINE = 0.2
_SPANS = 16
_SPAN_BINS = 24
_BINS = _SPANS * _SPAN_BINS
_MAX_SMALL_STRIDE = 5000  # The tables for haze in rows are smaller than this, and those for smooth haze are larger.
_ALPHA_OF_NEXT_KNOT = np.rint(np.arange(_BINS) % _SPAN_BINS * (255 / _SPAN_BINS)).astype(np.uint32) << 24
KNOT_COSINES = (1 - 2 * np.linspace(0, 1, _SPANS + 1) ** 2).astype(np.float32)  # These are cosines of the bearing.
# A vertical ray has no bearing. A unit ray with a shorter horizontal component than this tends to a bearing of 90°.
MIN_HORIZONTAL = 0.5
_FRACTION_BITS = 7  # A byte with this many fractional bits fills an int16.
_PADDING = 16  # These spare entries follow each sub-table, or the sub-tables would compete for the same cache lines.


@lru_cache(maxsize=2)
def horizontal_sun_axes(sun: Sun) -> Floats:
    """Return two horizontal unit vectors as a (2, 3) array: toward the sun's bearing, and perpendicular to it."""
    east, north, _ = Sun(sun.bearing, 0).direction.tolist()
    return np.array([[east, north, 0], [north, -east, 0]])


def bins_of_components(toward: Floats, across: Floats, length: Floats | float) -> Ints:
    """Return each ray's quantised bearing from the sun, from its length and its parts along `horizontal_sun_axes`."""
    horizontal = toward * toward + across * across
    np.sqrt(horizontal, out=horizontal)
    np.maximum(horizontal, MIN_HORIZONTAL * length, out=horizontal)
    np.divide(toward, horizontal, out=horizontal)
    horizontal *= -((_BINS - 1) ** 2) / 2
    horizontal += (_BINS - 1) ** 2 / 2 + 0.25  # The 0.25 stops rounding errors from making the value negative.
    return np.sqrt(horizontal, out=horizontal).astype(np.intp)


class BearingTable:
    """Holds a colour lookup table that has a sub-table for each bearing from the sun.

    Sub-tables are computed exactly at a few bearings (knots), and only for the bearings in view, so a new hour costs
    little. A small table is interpolated between those as it is built, and its neighbouring sub-tables differ by about
    one part in 255. A large table would take too much memory that way, so it holds only its knots, and each pixel is
    interpolated as it is looked up.
    """

    def __init__(self, at_knot: Callable[[int], Ints], varies: bool) -> None:
        """Start an empty table. `at_knot(n)` returns the packed pixels for the nth exactly computed bearing (knot).

        If `varies` is False, all bearings share one sub-table.
        """
        self.varies = varies
        self._at_knot = at_knot
        self._knots = dict[int, Ints]()
        self._starts = np.full((_SPANS, _SPAN_BINS), -1, np.int32)
        self._entries = at_knot(0) if not varies else np.empty(0, np.uint32)
        self._stride = 0  # The sub-tables start this many entries apart.
        self._sub_tables = 0

    def at_bins(self, indices: Ints | int, bins: Ints) -> Ints:
        """Return the packed pixel for each index and quantised bearing from the sun (bin).

        This does not interpolate, so use `along_rays` for a large table, which stores only a few bearings.
        """
        if self.varies:
            indices = indices + self._starts_of(bins)
        return self._entries.take(indices, mode="wrap")

    def along_rays(self, indices: Ints, bearings: "BearingBins", rays: Rays, out: Ints | None = None) -> Ints:
        """Return the packed pixel at each ray's index and bearing. This overwrites `indices`."""
        if self.varies:
            indices = indices.astype(np.int32, copy=False)  # The starts do not fit in 16 bits.
            indices += bearings.map_to_rays(self._starts_of, rays)
        pixels = self._entries.take(indices, out=out, mode="wrap")
        if self._stride > _MAX_SMALL_STRIDE:
            at_next_knot = self._entries[self._stride :].take(indices, mode="wrap")
            at_next_knot |= bearings.map_to_rays(_ALPHA_OF_NEXT_KNOT.take, rays)
            blend_onto_tiles(pixels, slice(None), at_next_knot)
        return pixels

    def _starts_of(self, bins: Ints) -> Ints:
        """Return where each quantised bearing's sub-table starts in `_entries`, building any that are missing.

        This may replace `_entries`, so read that afterward.
        """
        while (starts := self._starts.take(bins, mode="wrap")).min() < 0:
            self._build_span(bins.item(starts.argmin()) // _SPAN_BINS)
        return starts

    def _build_span(self, span: int) -> None:
        """Fill in the sub-tables between the exactly computed bearings numbered `span` and `span + 1`."""
        for knot in {span, span + 1} - self._knots.keys():
            self._add_knot(knot)
        if self._stride > _MAX_SMALL_STRIDE:
            self._starts[span] = span * self._stride
            return
        start, end = (self._knots[span + each].view(np.uint8).astype(np.int16) for each in (0, 1))
        rise = end - start
        count = clamp(int(np.abs(rise).max()), 1, _SPAN_BINS)
        mixed = np.arange(count, dtype=np.int16)[:, None] * ((rise << _FRACTION_BITS) // count)
        mixed += (start << _FRACTION_BITS) + (1 << _FRACTION_BITS - 1)
        mixed >>= _FRACTION_BITS
        first = self._sub_tables
        self._entries.reshape(-1, self._stride)[first : first + count, :-_PADDING].view(np.uint8)[:] = mixed
        self._starts[span] = (first + np.arange(_SPAN_BINS) * count // _SPAN_BINS) * self._stride
        self._sub_tables += count

    def _add_knot(self, knot: int) -> None:
        pixels = self._at_knot(knot)
        if not self._stride:
            self._stride = len(pixels) + _PADDING
            sub_tables = _SPANS + 1 if self._stride > _MAX_SMALL_STRIDE else _BINS
            self._entries = mapped_zeros((sub_tables * self._stride,), np.uint32)
        if self._stride > _MAX_SMALL_STRIDE:
            stored = self._entries[knot * self._stride :][: len(pixels)]
            stored[:] = pixels
            pixels = stored
        self._knots[knot] = pixels


class BearingBins(NamedTuple):
    """Holds the quantised bearing from the sun (the bin) of each cell of a coarse grid over the screen's tiles."""

    bins: Ints  # The shape is (tiles, rows, columns).
    cell_rows: int
    cell_columns: int

    @classmethod
    def from_rays(cls, rays: Rays, environment: Environment) -> "BearingBins":
        """Quantise the bearings of all tiles' rays. Return NO_BEARINGS if the light is the same at every bearing."""
        if environment.lighting_sun_deg is None:
            return NO_BEARINGS
        pitched = abs(rays.axes.item(1, 2)) > _MAX_LEVEL_SINE
        rows, columns = _BANKED_CELL if rays.banked else _PITCHED_CELL if pitched else _LEVEL_CELL
        cells = rays.resampled(Sampling(rows / 2, rows, rays.banked), Sampling(columns / 2, columns, 1))
        toward, across = cells.components_along(horizontal_sun_axes(environment.scenery.sun))
        return cls(bins_of_components(toward, across, cells.length), rows, columns)

    def map_to_rays(self, by_bin: Callable[[Ints], Ints], rays: Rays) -> Ints:
        """Apply `by_bin` to the quantised bearings, and return the results in an array that broadcasts to the rays."""
        lattice = rays.lattice
        rows, columns = lattice.shape
        values = by_bin(take_tiles(self.bins, rays.tiles))
        if lattice.across.step < self.cell_columns:
            values = values.take(_cell_numbers(columns, self.cell_columns // lattice.across.step), axis=2, mode="wrap")
        if values.shape[1] == 1:
            return values
        return values.take(_cell_numbers(rows, self.cell_rows // lattice.down.step), axis=1, mode="wrap")


@cache
def _cell_numbers(rays: int, rays_per_cell: int) -> Ints:
    return np.arange(rays) // rays_per_cell


NO_BEARINGS = BearingBins(np.zeros((0, 0, 0), np.intp), 0, 0)  # Use this with tables that do not vary with the bearing.
