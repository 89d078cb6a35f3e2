"""This module draws wide pieces of trail as Gaussian blobs on a coarse grid, by pyramid splatting.

Each blob is added to the level of a pyramid at which it is a few nodes wide, so that its cost does not grow with its
size. The levels are then enlarged and summed. Nodes are counted from the screen's corner, so any crop meets the same.
"""

import math
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
import pygame

from ...core.arrays import Floats, Ints, clamp, clip
from ...core.colour import SRGB_TO_LINEAR, to_srgb
from ...optics.screen import Box
from .layer import COVER, SUM_ROWS, blend_over, rgba_nearer_than, saturate
from .pieces import REACH_WIDTHS, WIDTH_ROW

_CELL_PX = 4  # The finest level has a node at every fourth pixel.
_SIGMA_WIDTHS = 1 / math.sqrt(2 * math.pi)  # With this standard deviation, a trail's peak is its opacity.
# The next three variances are in squared cells.
_MIN_VARIANCE = 0.2  # A blob has at least this variance on its own level.
_SPLINE_VARIANCE = 1 / 3  # Enlarging a level with a cubic B-spline adds this.
_BILINEAR_SAVING = 1 / 6  # The last enlargement, to pixels, is bilinear, and adds this much less than a spline.
# A blob is added to these nodes along each axis, counted from the node before its centre.
_TAPS = np.arange(-2, 4)[:, None, None]
_MIN_COVER = 1e-3  # Less than this cannot change a byte.
_BAND_CELLS = 12  # The grid is blended in bands of this height, so that little of the sky round a trail is touched.
_CHANNEL_SHIFTS = np.array([[16], [8], [0]], np.uint32)
_GAMMA = 2.2


class _Grid(NamedTuple):
    """Describes a rectangle of grid points (nodes) on one level of the image pyramid on which wide trails are drawn."""

    first_column: int
    first_row: int
    columns: int
    rows: int

    def coarser(self) -> "_Grid":
        """Return the rectangle of the next level, at twice the spacing, from which this one is interpolated."""
        return _Grid(self.first_column // 2 - 1, self.first_row // 2 - 1, self.columns // 2 + 4, self.rows // 2 + 4)


class WideLayer:
    """Holds the accumulated colour and coverage of wide trails on a coarse grid, within one box of the screen."""

    def __init__(self, strokes_px: Floats, light: Floats, box: Box) -> None:
        """Splat pieces of trail onto the grid as Gaussian blobs. `strokes_px` is as in `Pieces`.

        `light` is each piece's (5, pieces) total over its pixels of RGB × coverage, coverage, and coverage / range.
        """
        self._box = box
        left, top, width, height = box
        centre = (strokes_px[:2] - 0.5) / _CELL_PX
        width_cells = strokes_px[WIDTH_ROW] / _CELL_PX
        reach = REACH_WIDTHS * width_cells + 4
        lowest = (centre - reach).min(axis=1).tolist()
        highest = (centre + reach).max(axis=1).tolist()
        columns = _nodes_within(lowest[0], highest[0], left, width)
        rows = _nodes_within(lowest[1], highest[1], top, height)
        self._grid = _Grid(columns.start, rows.start, len(columns), len(rows))
        variance = (width_cells * _SIGMA_WIDTHS) ** 2 + _BILINEAR_SAVING
        self._sums = _splat(centre, variance, light / _CELL_PX**2, self._grid).reshape(SUM_ROWS, -1)
        saturate(self._sums)

    def draw(self, pixels: Ints) -> None:
        """Blend the trails onto the box's pixels.

        Each node is blended in linear light. It then becomes the premultiplied sRGB colour that gives the same result,
        and SDL enlarges and blends those, which is several times faster.
        """
        left, top, width, height = self._box
        first_column, first_row, columns, rows = self._grid
        covered = (self._sums[COVER] > _MIN_COVER).reshape(rows, columns)
        (node,) = covered.ravel().nonzero()
        if not len(node):
            return
        left_px = first_column * _CELL_PX - left
        top_px = first_row * _CELL_PX - top
        row = node // columns
        x_px = np.minimum(np.maximum((node - row * columns) * _CELL_PX + left_px, 0), width - 1)
        y_px = np.minimum(np.maximum(row * _CELL_PX + top_px, 0), height - 1)
        overlay = np.zeros(rows * columns, np.uint32)
        overlay[node] = _premultiplied(pixels.take(y_px * pixels.shape[1] + x_px), self._sums.take(node, axis=1))
        source = pygame.image.frombuffer(overlay.data, (columns, rows), "BGRA")
        canvas = pygame.image.frombuffer(pixels.data, (pixels.shape[1], height), "BGRA")
        for band_top in range(0, rows - 1, _BAND_CELLS):
            band = covered[band_top : band_top + _BAND_CELLS + 1]
            if len(used := band.any(axis=0).nonzero()[0]):
                first = max(int(used[0]) - 1, 0)
                count = min(int(used[-1]) + 2, columns) - first
                size_px = (count - 1) * _CELL_PX, (len(band) - 1) * _CELL_PX
                enlarged = pygame.transform.smoothscale(source.subsurface(first, band_top, count, len(band)), size_px)
                at_px = left_px + first * _CELL_PX, top_px + band_top * _CELL_PX
                canvas.blit(enlarged, at_px, special_flags=pygame.BLEND_PREMULTIPLIED)

    def nearer_than(self, range_m: Floats | float, x_px: Ints, y_px: Ints) -> Floats:
        """Return the (4, count) premultiplied RGBA of the trails nearer than a range, at pixels of the box."""
        first_column, first_row, columns, rows = self._grid
        column = (x_px + (self._box[0] + _CELL_PX // 2 - first_column * _CELL_PX)) // _CELL_PX
        row = (y_px + (self._box[1] + _CELL_PX // 2 - first_row * _CELL_PX)) // _CELL_PX
        inside = (column >= 0) & (column < columns) & (row >= 0) & (row < rows)
        return rgba_nearer_than(range_m, self._sums, row * columns + column, inside)


def _nodes_within(lowest: float, highest: float, start_px: int, size_px: int) -> range:
    """Return the indices of the grid points along one axis that span `lowest` to `highest`, in grid units.

    The range is clipped to those that the pixels from `start_px` to `start_px + size_px` need, but has at least two.
    """
    box_last = (start_px + size_px - 1) // _CELL_PX + 1
    first = clamp(math.floor(lowest), start_px // _CELL_PX, box_last - 1)
    return range(first, clamp(math.ceil(highest), first + 1, box_last) + 1)


def _splat(centre: Floats, variance: Floats, light: Floats, finest: _Grid) -> Floats:
    """Add up Gaussian blobs on the grid `finest`, by pyramid splatting, and return the (5, rows, columns) totals.

    The (2, blobs) `centre` and the `variance` are in grid units, and `light` holds the five values that each blob adds.
    The levels of the pyramid lie end to end in one array, so one pass fills all.
    """
    # Each level has four times the variance of the one before, and frexp gives the logarithm to base 2.
    level = np.maximum(np.frexp(variance / (_MIN_VARIANCE + _SPLINE_VARIANCE))[1] - 1, 0) >> 1
    grids = [finest]
    for _ in range(level.max()):
        grids.append(grids[-1].coarser())
    starts = [0, *accumulate(SUM_ROWS * grid.columns * grid.rows for grid in grids)]
    by_blob = np.array([(*grid, start) for grid, start in zip(grids, starts, strict=False)]).T.take(level, axis=1)
    _, _, columns, rows, start = by_blob
    scale = np.ldexp(np.float32(1), -level)
    centre = centre * scale
    scale *= scale
    whole = np.floor(centre)
    spread = np.maximum(variance * scale - _SPLINE_VARIANCE, _MIN_VARIANCE)
    weights = np.exp(np.square(_TAPS.astype(np.float32) + (whole - centre)) / (-2 * spread))
    nodes = _TAPS + (whole.astype(np.intp) - by_blob[:2])
    inside = np.minimum(np.maximum(nodes, 0), by_blob[2:4] - 1)
    weights *= (inside == nodes) / weights.sum(axis=0)
    node = inside[:, None, 1] * columns + inside[:, 0]
    shares = weights[:, None, 1] * weights[:, 0]
    pyramid = np.zeros(starts[-1], np.float32)
    in_pyramid = node + (start + rows * columns * np.arange(SUM_ROWS)[:, None])[:, None, None]
    np.add.at(pyramid, in_pyramid.ravel(), (shares * (light * scale)[:, None, None]).ravel())

    levels = [
        pyramid[start:stop].reshape(SUM_ROWS, grid.rows, grid.columns)
        for grid, (start, stop) in zip(grids, pairwise(starts), strict=True)
    ]
    for grid, fine, coarse in reversed(list(zip(grids, levels, levels[1:], strict=False))):
        wider = _double_rows(np.ascontiguousarray(coarse.swapaxes(1, 2)), grid.first_column % 2, grid.columns)
        fine += _double_rows(np.ascontiguousarray(wider.swapaxes(1, 2)), grid.first_row % 2, grid.rows)
    return levels[0]


def _double_rows(nodes: Floats, skipped: int, count: int) -> Floats:
    """Return `count` rows at half the spacing of (5, rows, columns) nodes, by cubic B-spline subdivision.

    The first lies on the second row of `nodes` if `skipped` is 0, and half a row further on if it is 1.
    """
    doubled = np.empty((SUM_ROWS, count, nodes.shape[2]), np.float32)
    between = nodes[:, :-1] + nodes[:, 1:]
    on_rows = doubled[:, skipped::2]
    off_rows = doubled[:, 1 - skipped :: 2]
    np.multiply(between[:, 1 : 1 + off_rows.shape[1]], 0.5, out=off_rows)
    weighted = between[:, :-1] + between[:, 1:]
    weighted += 4 * nodes[:, 1:-1]
    np.multiply(weighted[:, skipped : skipped + on_rows.shape[1]], 0.125, out=on_rows)
    return doubled


def _premultiplied(background: Ints, sums: Floats) -> Ints:
    """Return packed, premultiplied sRGB pixels that change packed background pixels as a blend in linear light does."""
    before = background >> _CHANNEL_SHIFTS & 0xFF
    light = SRGB_TO_LINEAR.take(before)
    blend_over(light, sums)
    after = to_srgb(light).astype(np.float32)
    before = before.astype(np.float32)
    # The share of the background that is kept is the slope of the blend, so that nearby pixels come out right too.
    ratio = (after + 1) / (before + 1)
    kept = np.minimum((1 - sums[COVER]) * np.maximum(ratio[1], 0.05) ** (1 - _GAMMA), ratio.min(axis=0))
    alpha = np.ceil(255 * (1 - np.minimum(kept, 1)))
    red, green, blue = clip(after - before * (1 - alpha / 255) + 0.5, 0, 255).astype(np.uint32)
    alpha = np.minimum(alpha + (ratio[1] < 1), 255)  # SDL rounds down as it enlarges and blends, which would lose ink.
    return np.asarray(alpha.astype(np.uint32) << 24 | red << 16 | green << 8 | blue)
