"""This module provides lookup tables for colours that depend on the horizontal angle (the bearing) from the sun.

The view is divided into cells of several blocks, and each cell's bearing is quantised to a bin. Bins are even steps in
the sine of half the bearing, so that the colour near the sun, which changes fastest, is sampled most densely.
Colours are computed exactly at a few bearings, called knots, and interpolated across the spans between the knots.
"""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ....core.arrays import Floats, Ints
from ....optics.camera import Camera
from ....optics.screen import Screen
from ....world.level import Sun
from ..rays import GridRegion, Rays

CELL_BLOCKS = 4  # A cell is this many blocks wide.
_TALL_CELL_BLOCKS = 16
_SPANS = 16
_SPAN_BINS = 24
_BINS = _SPANS * _SPAN_BINS
_MAX_ENTRIES = 1 << 18  # This limit on the entries of one span bounds the memory of a large table.
KNOT_COSINES = (1 - 2 * np.linspace(0, 1, _SPANS + 1) ** 2).astype(np.float32)  # These are cosines of the bearing.
# A vertical ray has no bearing. A unit ray with a shorter horizontal component than this tends to a bearing of 90°.
MIN_HORIZONTAL = 0.5
_FRACTION_BITS = 7  # A byte with this many fractional bits fills an int16.
_PADDING = 16  # These spare entries follow each sub-table, or the sub-tables would compete for the same cache lines.


def cell_height_blocks(camera: Camera, screen: Screen) -> int:
    """Return the height of a cell in blocks.

    With level wings and little pitch, the bearing hardly changes down a column, so cells can be tall.
    """
    right, forward, _ = camera.axes[:, 2].tolist()
    across, down = (side_px / 2 / screen.focal_px for side_px in screen.size_px)
    steep = math.asin(min(abs(forward), 1)) + math.atan(down) > math.acos(MIN_HORIZONTAL)
    leaning = abs(forward) * across > CELL_BLOCKS / _TALL_CELL_BLOCKS / 2
    return CELL_BLOCKS if right or steep or leaning else _TALL_CELL_BLOCKS


@lru_cache(maxsize=2)
def horizontal_sun_axes(sun: Sun) -> Floats:
    """Return two horizontal unit vectors as a (2, 3) array: toward the sun's bearing, and perpendicular to it."""
    east, north, _ = Sun(sun.bearing, 0).direction.tolist()
    return np.array([[east, north, 0], [north, -east, 0]])


def bins_of_rays(rays: Rays, sun: Sun) -> Ints:
    """Return the bin of each ray's bearing from the sun."""
    toward, across = (rays.component_along(*each) for each in (horizontal_sun_axes(sun) @ rays.axes.T).tolist())
    return bins_of_components(toward, across, rays.length)


def bins_of_components(toward: Floats, across: Floats, length: Floats | float) -> Ints:
    """Return the bearing bins of rays, from their lengths and their components along `horizontal_sun_axes`."""
    horizontal = toward * toward + across * across
    np.sqrt(horizontal, out=horizontal)
    np.maximum(horizontal, MIN_HORIZONTAL * length, out=horizontal)
    np.divide(toward, horizontal, out=horizontal)
    horizontal *= -((_BINS - 1) ** 2) / 2
    horizontal += (_BINS - 1) ** 2 / 2 + 0.25  # The 0.25 stops rounding errors from making the value negative.
    return np.sqrt(horizontal, out=horizontal).astype(np.intp)


class BearingTable:
    """Holds a colour lookup table that has a sub-table for each bearing from the sun.

    Neighbouring sub-tables differ by about one part in 255. Only those in view are built, so a new hour costs little.
    """

    def __init__(self, at_knot: Callable[[int], Ints], varies: bool) -> None:
        """Take a function that returns the sub-table at a knot, as pixels that are packed singly or in pairs.

        If `varies` is False, all bearings share one sub-table.
        """
        self.varies = varies
        self._at_knot = at_knot
        self._knots = dict[int, Ints]()
        self._starts = np.full((_SPANS, _SPAN_BINS), -1, np.int32)
        self.entries = at_knot(0) if not varies else np.empty(0, np.uint32)

    def starts(self, bins: Ints) -> Ints:
        """Return where each bin's sub-table starts in `entries`. This may replace `entries`, so read that afterward."""
        while (starts := self._starts.take(bins, mode="wrap")).min() < 0:
            self._build_span(bins.item(starts.argmin()) // _SPAN_BINS)
        return starts

    def _build_span(self, span: int) -> None:
        """Append the sub-tables of one span to `entries`, by interpolating between the knots at its ends."""
        size = len(self._knot(span))
        dtype = self._knot(span).dtype
        max_sub_tables = min(_SPAN_BINS, _MAX_ENTRIES // size)
        stride = size + _PADDING
        start, end = (self._knot(span + each).view(np.uint8).astype(np.int16) for each in (0, 1))
        rise = end - start
        sub_tables = min(max(int(np.abs(rise).max()), 1), max_sub_tables)
        self._starts[span] = len(self.entries) + np.arange(_SPAN_BINS) * sub_tables // _SPAN_BINS * stride
        mixed = np.arange(sub_tables, dtype=np.int16)[:, None] * ((rise << _FRACTION_BITS) // sub_tables)
        mixed += (start << _FRACTION_BITS) + (1 << _FRACTION_BITS - 1)
        mixed >>= _FRACTION_BITS
        padded = np.empty((sub_tables, stride), dtype)
        padded[:, :size].view(np.uint8)[:] = mixed
        self.entries = np.concatenate([self.entries, padded.ravel()])

    def _knot(self, knot: int) -> Ints:
        if knot not in self._knots:
            self._knots[knot] = self._at_knot(knot)
        return self._knots[knot]


class BearingBins(NamedTuple):
    """Holds the bearing bin of each cell of a view, and maps a grid of rays onto those cells."""

    bins: Ints
    down: int = 1  # A cell has this many rows of rays.
    across: int = 1  # A cell has this many columns of rays.
    first_row: int = 0  # The grid starts this many rays from the corner of the first cell.
    first_column: int = 0

    def crop(self, region: GridRegion) -> "BearingBins":
        return BearingBins(*self[:3], self.first_row + region[0].start, self.first_column + region[1].start)

    def add_offsets(self, entries: Ints, table: BearingTable) -> None:
        """Add the start of each ray's sub-table to that ray's index in `entries`, in place."""
        if table.varies:
            entries += self.map_to_rays(table.starts, entries.shape)

    def map_to_rays(self, by_bin: Callable[[Ints], Ints], shape: tuple[int, ...]) -> Ints:
        """Apply `by_bin` to the cells' bins, and repeat the results to give a value for each ray of this shape."""
        rows, columns = shape
        down = self.down
        across = self.across
        top, above = divmod(self.first_row, down)
        left, before = divmod(self.first_column, across)
        values = by_bin(self.bins[top : top - (-(above + rows) // down), left : left - (-(before + columns) // across)])
        if across > 1:
            values = values.repeat(across, axis=1)[:, before : before + columns]
        return values.repeat(down, axis=0)[above : above + rows]


NO_BEARINGS = BearingBins(np.zeros((0, 0), np.intp))  # Use this with tables that do not vary with the bearing.
