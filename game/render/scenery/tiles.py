"""This module cuts the scenery of all panes into equal tiles, and stacks them so that one array holds them all.

A numpy call has a large fixed cost, so each layer of the scenery is computed once for all the tiles that it touches.
Lengths here are counted in blocks, which are the squares of pixels that share one colour of scenery. Tiles of different
screens then differ only in their corners and focal lengths.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from ...core.arrays import Bools, Floats, Ints
from ...optics.screen import Screen
from ..pixels import blend_onto

Selection = slice | Ints  # This selects some tiles of a stack.
_Array = TypeVar("_Array", bound=NDArray[Any])

# A tile's left edge and its width are multiples of this many rays, so that every crop has the same coarser lattices.
_ALIGNMENT = 4
# Square tiles follow a tilted horizon. With level wings a row of rays shares its depth, so long rows are quicker.
_BANKED_SIDE = 16
_LEVEL_ROWS = 8
_MIN_RUN_DENSITY = 0.8  # Drawing a run of tiles is quicker than copying out this fraction of them.


class Area(NamedTuple):
    """Describes a rectangle of a screen in blocks (squares of `side_px` pixels), counted from its top left corner."""

    screen: Screen
    side_px: int
    rows: range
    columns: range
    ray_width: int = 1  # A ray stands for this many blocks of a row. In a bank it must be 1.


class TileShape(NamedTuple):
    """Gives the rows and columns of rays in each tile of a stack."""

    rows: int
    columns: int
    banked: bool

    @classmethod
    def fitting(cls, areas: Sequence[Area], banked: bool) -> "TileShape":
        """Return the shape of tile that covers these areas with little waste."""
        if banked:
            return cls(_BANKED_SIDE, _BANKED_SIDE, banked)
        group = _ALIGNMENT * max(area.ray_width for area in areas)
        return cls(_LEVEL_ROWS, _ALIGNMENT * max(len(_aligned(area.columns, group, group)) for area in areas), banked)

    def cover(self, area: Area) -> Area:
        """Return the tiles that cover an area. The ranges of the result give the first block of each tile."""
        width = self.columns * area.ray_width
        # In a bank, rounding depends on a tile's corner, so every crop must use the same tiles.
        columns = _aligned(area.columns, width if self.banked else _ALIGNMENT * area.ray_width, width)
        return Area(area.screen, area.side_px, _aligned(area.rows, self.rows, self.rows), columns, area.ray_width)


def _aligned(blocks: range, alignment: int, step: int) -> range:
    """Return every `step`th block, starting from the multiple of `alignment` at or before the first."""
    return range(blocks.start - blocks.start % alignment, blocks.stop, step)


class Sampling(NamedTuple):
    """Describes evenly spaced points along one side of a tile, in units of its rays."""

    first: float
    step: int
    extra: int = 0  # This many points lie beyond the tile, so that values can be interpolated up to its edge.

    def positions(self, rays: int) -> Floats:
        return self.first + self.step * np.arange(rays // self.step + self.extra, dtype=float)


class Lattice:
    """Holds one pattern of rays, repeated in every tile of a stack. It is independent of the camera's direction."""

    def __init__(self, stack: "TileStack", down: Sampling, across: Sampling) -> None:
        self.down = down
        self.across = across
        right = across.positions(stack.shape.columns)
        up = -down.positions(stack.shape.rows)[:, None]
        self.shape = len(up), len(right)
        left, focal, top = stack.corners.T[..., None, None]
        x = (left + stack.ray_widths[:, None, None] * right).astype(np.float32)
        y = top + up
        if stack.shape.banked:
            # This (3, rays) array is right, forward and up from a tile's corner.
            self.offsets = np.array(np.broadcast_arrays(right, 0, up)).reshape(3, -1)
        else:
            self.x = _shared(x)  # The shape is (tiles or 1, 1, columns).
            self.focal_and_y = np.concatenate(np.broadcast_arrays(focal, y), axis=2)  # The shape is (tiles, rows, 2).
        squares = (stack.focal * stack.focal + x * x) + np.square(y, dtype=np.float32)
        self.length: Floats = np.sqrt(squares, out=squares)


def _shared(values: Floats) -> Floats:
    """Return only the first tile's values if all tiles have the same. Arithmetic with them is then quicker."""
    return values[:1] if (values == values[0]).all() else values


class TileStack:
    """Holds the positions and the pixels of the tiles that cover some areas, with one pixel for each ray."""

    def __init__(self, shape: TileShape, covers: tuple[Area, ...]) -> None:
        """Lay out the tiles of each of `covers`, which are the results of `shape.cover`, one after another."""
        self.shape = shape
        self.covers = covers
        parts = [_corners(cover) for cover in covers]
        counts = [len(part) for part in parts]
        self._first_tiles = dict(zip(covers, accumulate([0, *counts[:-1]]), strict=True))
        self.corners = np.concatenate(parts)  # This (tiles, 3) array is right, forward and up from the eye.
        self.ray_widths = np.repeat([cover.ray_width for cover in covers], counts)
        focal = _shared(self.corners[:, 1, None, None].astype(np.float32))
        self.focal: Floats | np.float32 = focal if len(focal) > 1 else focal[0, 0, 0]
        self.max_focal = float(focal.max())
        # The bounds of a tile include the extra rays beyond it.
        self.half_sizes = np.zeros_like(self.corners)
        self.half_sizes[:, 0] = (shape.columns + 1) / 2 * self.ray_widths
        self.half_sizes[:, 2] = (shape.rows + 1) / 2
        centres = self.corners + self.half_sizes * (1, 0, -1)
        # This (tiles, 4) array holds the tangents of the left and bottom edges, and minus those of the right and top.
        edges = np.hstack([centres - self.half_sizes, -centres - self.half_sizes])
        self.extents = edges[:, [0, 2, 3, 5]] / self.corners[:, 1:2]
        lengths = np.sqrt(np.square(centres).sum(axis=1))
        self.directions = centres / lengths[:, None]
        radii = np.hypot(self.half_sizes[:, 0], self.half_sizes[:, 2])
        # No ray of a tile is farther than this from the tile's direction.
        self.radii_rad = np.where(radii < lengths, np.arcsin(np.minimum(radii / lengths, 1)), np.pi)
        farthest = np.sqrt(np.square(np.abs(centres) + self.half_sizes).sum(axis=1))
        self.secants = farthest / self.corners[:, 1]  # These bound each tile's angle from its screen's axis.
        self.max_secant = float(self.secants.max())
        self.pixels = np.empty((len(self.corners), shape.rows, shape.columns), np.uint32)
        self._lattices: dict[tuple[Sampling, Sampling], Lattice] = {}

    def lattice(self, down: Sampling, across: Sampling) -> Lattice:
        if (lattice := self._lattices.get((down, across))) is None:
            lattice = self._lattices[down, across] = Lattice(self, down, across)
        return lattice

    def strips(self, cover: Area, max_rows: int) -> Iterator[tuple[int, Ints]]:
        """Yield the pixels of one tiled area as horizontal strips of a picture, each with the number of its first row.

        `cover` must be one of the areas that this stack was built from.
        """
        rows, columns, _ = self.shape
        first = self._first_tiles[cover]
        tiles = whole_rows(self.pixels[first : first + len(cover.rows) * len(cover.columns)])
        tiles = tiles.reshape(len(cover.rows), len(cover.columns), rows).swapaxes(1, 2)
        for start in range(0, len(tiles), max_rows // rows):
            strip = np.ascontiguousarray(tiles[start : start + max_rows // rows])
            yield cover.rows[start], strip.view(np.uint32).reshape(-1, len(cover.columns) * columns)


def _corners(cover: Area) -> Floats:
    """Return the (tiles, 3) top left corner of each tile, in blocks right, forward and up from the eye."""
    screen, side_px, rows, columns, _ = cover
    corners = np.empty((len(rows), len(columns), 3))
    corners[..., 0] = np.arange(columns.start, columns.stop, columns.step) - screen.width_px / 2 / side_px
    corners[..., 1] = screen.focal_px / side_px
    corners[..., 2] = screen.height_px / 2 / side_px - np.arange(rows.start, rows.stop, rows.step)[:, None]
    return corners.reshape(-1, 3)


def whole_rows(array: NDArray[Any]) -> NDArray[np.void]:
    """Return a view in which each row is one element. numpy copies short rows several times faster that way."""
    return array.view(_bytes_type(array.shape[-1] * array.itemsize))[..., 0]


@cache
def _bytes_type(size: int) -> np.dtype[np.void]:
    return np.dtype((np.void, size))


def select(wanted: Bools, allow_extra: bool = False) -> Selection | None:
    """Return the tiles that are True in a (tiles,) mask, or None if there are none.

    If `allow_extra` is True, a few gaps may be included, because a run of tiles is a slice and needs no copy.
    """
    (numbers,) = wanted.nonzero()
    if not len(numbers):
        return None
    first = numbers.item(0)
    stop = numbers.item(-1) + 1
    min_count = (stop - first) * (_MIN_RUN_DENSITY if allow_extra else 1)
    return slice(first, stop) if len(numbers) >= min_count else numbers


def select_within(outer: Selection, inner: Selection) -> Selection:
    """Return the selection that has the effect of selecting `outer`, and then `inner` from the result."""
    if not isinstance(outer, slice):
        return outer[inner]
    if isinstance(inner, slice):
        return slice(outer.start + inner.start, min(outer.start + inner.stop, outer.stop))
    return np.asarray(outer.start + inner)


def any_by_tile(mask: Bools | Ints) -> Bools:
    """Return whether each tile of a (tiles, rows, columns) mask holds any True."""
    return np.asarray(mask.reshape(len(mask), -1).any(axis=1))


def select_any(mask: Bools | Ints) -> Selection | None:
    """Return the tiles that hold any True in a (tiles, rows, columns) mask, or None if there are none."""
    return select(any_by_tile(mask))


def bounding_columns(mask: Bools) -> slice:
    """Return the columns that hold every True in a (tiles, rows, columns) mask, which must hold some.

    Tiles as narrow as those of a bank are not worth trimming, so they keep all their columns.
    """
    if mask.shape[2] <= _BANKED_SIDE:
        return slice(None)
    (columns,) = np.nonzero(mask.any(axis=(0, 1)))
    return slice(columns.item(0), columns.item(-1) + 1)


def take_tiles(array: _Array, tiles: Selection) -> _Array:
    """Return some tiles of an array whose first axis counts tiles. The result may be a view or a copy."""
    part: _Array = array[tiles] if isinstance(tiles, slice) else array.take(tiles, axis=0)  # type: ignore[assignment]
    return part


def copy_to_tiles(array: Ints, tiles: Selection, values: Ints, where: Bools) -> None:
    """Copy values into some tiles of an array, wherever a mask of the values' shape is True."""
    part = take_tiles(array, tiles)
    np.copyto(part, values, where=where)
    array[tiles] = part


def blend_onto_tiles(pixels: Ints, tiles: Selection, layer: Ints) -> None:
    """Alpha-blend a layer of packed pixels onto some tiles."""
    part = take_tiles(pixels, tiles)
    blend_onto(part.reshape(len(part), -1), layer.reshape(len(part), -1))
    pixels[tiles] = part
