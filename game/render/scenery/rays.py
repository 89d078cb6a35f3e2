"""This module casts one ray for each block of pixels, and intersects the rays with horizontal planes."""

import math
from collections.abc import Iterator
from operator import truediv
from typing import NamedTuple

import numpy as np

from ...core.arrays import Bools, Floats, Ints, clip
from ...optics.camera import Camera
from ...optics.screen import Screen

GridRegion = tuple[slice, slice]  # This selects the rows and columns of a rectangle in a grid of rays.
Point = tuple[float, float, float]  # The parts are east, north and up.

_STRIP_ROWS = 128  # Strips of this height follow a tilted horizon closely.
_STRIP_RAYS = 90_000  # A strip of this many rays fits in the CPU cache.
_MIN_SLOPE = 1e-4  # This lower limit on a ray's slope keeps the horizon at a finite distance.
MIN_PLANE_DISTANCE_M = 0.5  # The eye is treated as being at least this far from a plane.
# This is added to texel coordinates to make them positive, so that truncation rounds them down.
TEXEL_BIAS = 1 << 14
MAX_TEXEL_COORD = 1 << 30  # This limit leaves room in 32 bits for later additions.


class RayGrid(NamedTuple):
    """Holds the centre of each block as tangents right and up from the view axis. It is independent of the camera."""

    x: Floats
    y: Floats
    length: Floats
    steps: tuple[float, float]  # These are the tangents between neighbouring rays, across and down.
    max_length: float

    @classmethod
    def from_screen(cls, screen: Screen, columns_px: range, rows_px: range) -> "RayGrid":
        """Return the grid for the blocks that start at these columns and rows of pixels."""
        focal_px = screen.focal_px

        def tangents(starts_px: range, screen_px: int) -> Floats:
            middles_px = np.arange(starts_px.start, starts_px.stop, starts_px.step) + (starts_px.step - screen_px) / 2
            return (middles_px / focal_px).astype(np.float32)

        x = tangents(columns_px, screen.width_px)
        y = -tangents(rows_px, screen.height_px)[:, None]
        length = np.sqrt((1 + x * x) + y * y)
        return cls(x, y, length, (columns_px.step / focal_px, rows_px.step / focal_px), float(length.max()))


class Rays(NamedTuple):
    """Holds a grid of rays from a camera.

    Each ray is forward + x·right + y·up. It is not normalised, so its length grows away from the view axis.
    A ray's slope is its vertical component.
    """

    eye_m: Point
    axes: Floats  # The rows are the camera's right, forward and up vectors.
    axes_z: tuple[float, float, float]  # These are the vertical components of the three axes.
    x: Floats  # The shape is (columns,).
    y: Floats  # The shape is (rows, 1).
    length: Floats  # The shape is (rows, columns).
    spacing: float  # This is the tangent between neighbouring rays, measured perpendicular to the horizon.
    max_length: float  # This is the longest length in the whole grid, even after cropping.
    steps: tuple[float, float]  # These are the tangents between neighbouring rays, across and down.

    @classmethod
    def from_camera(cls, camera: Camera, grid: RayGrid) -> "Rays":
        right, _, up = axes_z = tuple(camera.axes[:, 2].tolist())
        bank_rad = math.atan2(right, abs(up))
        spacing = math.hypot(grid.steps[0] * math.sin(bank_rad), grid.steps[1] * math.cos(bank_rad))
        return cls(
            tuple(camera.position_m.tolist()),
            camera.axes,
            axes_z,
            grid.x,
            grid.y,
            grid.length,
            spacing,
            grid.max_length,
            grid.steps,
        )

    @property
    def banked(self) -> bool:
        return self.axes_z[0] != 0

    def crop(self, region: GridRegion) -> "Rays":
        return Rays(*self[:3], self.x[region[1]], self.y[region[0]], self.length[region], *self[6:])

    @property
    def sparse_slices(self) -> GridRegion:
        """Return the slices that select every second column, and in a bank every second row too."""
        return slice(None, None, 1 + self.banked), slice(None, None, 2)

    def sparse(self) -> "Rays":
        """Return the subsampled rays that `sparse_slices` selects, which are enough for smooth effects."""
        rays = self.crop(self.sparse_slices)
        return Rays(*self[:3], rays.x.copy(), rays.y, rays.length.copy(), *self[6:])

    def upsample(self, sparse: Ints) -> Ints:
        """Expand one byte for each sparse ray to one byte for every ray, by repeating the values."""
        pairs = sparse.view(np.uint8).astype(np.uint16)
        rows, columns = self.length.shape
        pairs *= 0x101
        return (pairs.repeat(2, axis=0) if self.banked else pairs).view(sparse.dtype)[:rows, :columns]

    def component_along(self, right: float, forward: float, up: float) -> Floats:
        """Return each ray's dot product with a vector in camera axes. If `right` is 0, the shape is (rows, 1)."""
        by_row: Floats = forward + up * self.y
        return by_row + right * self.x if right else by_row

    def vertical_component(self, factor: float) -> Floats:
        """Return each ray's vertical component times a factor. With level wings, the shape is (rows, 1)."""
        return self.component_along(*(factor * each for each in self.axes_z))

    def intersect_plane(self, height_m: float, min_slope: float = 0.0) -> "PlaneHits":
        """Intersect the rays with the horizontal plane at a height.

        Rays whose slope toward the plane is less than `min_slope` will not be drawn, so their depth is capped.
        """
        rise_m = height_m - self.eye_m[2]
        slope = self.vertical_component(1 if rise_m > 0 else -1)
        capped = clip(slope, max(0.9 * min_slope, _MIN_SLOPE), np.inf)
        return PlaneHits(self, max(abs(rise_m), MIN_PLANE_DISTANCE_M), slope, np.reciprocal(capped, out=capped))

    def regions_facing(self, sign: int, min_slope: float = 0.0) -> Iterator[GridRegion]:
        """Yield rectangles that together hold every ray that points up (sign 1) or down (-1) by `min_slope` or more."""
        right, forward, up = (sign * each for each in self.axes_z)
        x = self.x
        y = self.y[:, 0]
        rows = _where_positive(forward - min_slope + max(right * x.item(0), right * x.item(-1)), up, y)
        step = min(_STRIP_ROWS if right else len(y), _STRIP_RAYS // len(x)) + 2 & -2
        for top in range(rows.start, rows.stop, step):
            bottom = min(top + step, rows.stop)
            columns = _where_positive(forward - min_slope + max(up * y.item(top), up * y.item(bottom - 1)), right, x)
            if columns.start < columns.stop:
                yield slice(top, bottom), columns

    def region_around(self, corners: Floats) -> GridRegion | None:
        """Return a rectangle of rays that bounds a convex shape, or None if the shape is out of view.

        `corners` holds the (count, 3) directions from the eye to the shape's corners.
        """
        right, forward, up = (self.axes @ corners.T).tolist()
        if min(forward) <= 0:
            return (slice(0, len(self.y)), slice(0, len(self.x))) if max(forward) > 0 else None
        rows = _slice_spanning(self.y, list(map(truediv, up, forward)))
        columns = rows and _slice_spanning(self.x, list(map(truediv, right, forward)))
        return (rows, columns) if rows and columns else None


class PlaneHits(NamedTuple):
    """Holds the intersections of rays with a horizontal plane. A ray that misses is treated as grazing the plane."""

    rays: Rays
    plane_distance_m: float
    slope: Floats  # This is positive toward the plane. The shape is (rows, columns), or (rows, 1) with level wings.
    relative_depth: Floats  # This is the depth along the view axis, divided by `plane_distance_m`.

    def crop(self, region: GridRegion) -> "PlaneHits":
        slope_index = region if self.rays.banked else region[0]
        return PlaneHits(
            self.rays.crop(region), self.plane_distance_m, self.slope[slope_index], self.relative_depth[slope_index]
        )

    def texel_coords(self, texels_per_m: Floats, eye_texels: tuple[float, float]) -> Ints:
        """Return the (2, rows, columns) integer texture coordinates of the hits, plus TEXEL_BIAS.

        `texels_per_m` is the (2, 3) matrix from world metres to u and v. `eye_texels` is the eye's own u and v.
        """
        rays = self.rays
        terms = np.array(
            [
                *(rays.axes @ texels_per_m.T * self.plane_distance_m).tolist(),
                [each + TEXEL_BIAS for each in eye_texels],
            ],
            np.float32,
        )
        right, forward, up, start = terms[:, :, None, None]
        by_row = forward + up * rays.y
        if rays.banked:
            coords = by_row + right * rays.x
            coords *= self.relative_depth
            coords += start
        else:  # A whole row has the same depth, which saves a pass over the array.
            coords = right * rays.x * self.relative_depth
            coords += by_row * self.relative_depth + start
        # Ordinary screens cannot overflow, so they skip the clipping.
        max_range_m = rays.max_length * self.plane_distance_m / _MIN_SLOPE
        if max_range_m * math.hypot(*texels_per_m[0].tolist()) > MAX_TEXEL_COORD / 2:
            coords.clip(-MAX_TEXEL_COORD, MAX_TEXEL_COORD, out=coords)
        return np.asarray(coords, np.int32)

    def world_texels(self, texel_m: float, origin: float) -> Ints:
        """Return `texel_coords` east and north, where the world's origin is at texel `origin` on both axes."""
        east_m, north_m, _ = self.rays.eye_m
        return self.texel_coords(_EAST_AND_NORTH / texel_m, (origin + east_m / texel_m, origin + north_m / texel_m))

    def tiled_texels(self, texel_m: float, size: int, origin: tuple[float, float]) -> Ints:
        """Return `texel_coords` east and north in a repeating texture, where the world's origin is at `origin`."""
        east, north = (origin[axis] + self.rays.eye_m[axis] / texel_m for axis in (0, 1))
        return self.texel_coords(_EAST_AND_NORTH / texel_m, ((east - TEXEL_BIAS) % size, (north - TEXEL_BIAS) % size))

    def min_footprint(self, texel_m: float) -> float:
        """Return the size of a block in texels where the plane is nearest, with a safety factor."""
        return 1.6 * self.plane_distance_m * self.rays.spacing / texel_m

    def mip_level(self, texel_m: float, coarsest: int, max_anisotropy: float | None = None) -> Ints:
        """Return the mip level for each ray whose texels are no smaller than a block, so that no detail flickers.

        `max_anisotropy` limits the extra blur that a grazing view causes.
        """
        size = self.relative_depth * self.min_footprint(texel_m)
        size *= self.relative_depth if max_anisotropy is None else clip(self.relative_depth, 1, max_anisotropy)
        level: Ints = size.clip(1, 2**coarsest, out=size).view(np.int32)
        level >>= 23  # The exponent of a float32 is its base-2 logarithm, rounded down.
        level -= 127
        return level

    def range_steps(self, step_m: float, last: int) -> Ints:
        """Return each hit's slant range in whole steps of `step_m`, capped at `last`."""
        depth = self.relative_depth * (self.plane_distance_m / step_m)
        steps = self.rays.length * depth
        if self.rays.banked or depth.max() * self.rays.max_length > last:
            steps.clip(0, last, out=steps)
        return steps.astype(np.int32)


_EAST_AND_NORTH = np.eye(2, 3)


def bounding_region(mask: Bools) -> GridRegion | None:
    """Return the smallest rectangle of whole pairs of rays that holds every True in a mask, or None if it has none.

    A mask with a single column applies to every column.
    """
    rows = np.flatnonzero(mask.any(axis=1))
    if not len(rows):
        return None
    down = _even_slice(rows.item(0), rows.item(-1) + 1, len(mask))
    if mask.shape[1] == 1:
        return down, slice(0, None)
    columns = np.flatnonzero(mask[down].any(axis=0))
    return down, _even_slice(columns.item(0), columns.item(-1) + 1, mask.shape[1])


def _even_slice(start: int, stop: int, count: int) -> slice:
    """Return a slice widened to even bounds, so that every crop of a grid has the same sparse rays."""
    return slice(start & -2, min(stop + 1 & -2, count))


def _where_positive(base: float, slope: float, evenly_spaced: Floats) -> slice:
    """Return the slice of the values for which base + slope·value is not negative, plus a spare value for safety."""
    count = len(evenly_spaced)
    first = base + slope * evenly_spaced.item(0)
    last = base + slope * evenly_spaced.item(-1)
    if (first >= -1e-6) == (last >= -1e-6):
        return slice(0, count if first >= -1e-6 else 0)
    crossing = int(min(max(first / (first - last), 0), 1) * (count - 1))
    return _even_slice(0, crossing + 2, count) if first > last else _even_slice(crossing, count, count)


def _slice_spanning(evenly_spaced: Floats, values: list[float]) -> slice | None:
    """Return the slice of `evenly_spaced` that spans the range of `values`, or None if they do not overlap."""
    above = _where_positive(-min(values), 1, evenly_spaced)
    below = _where_positive(max(values), -1, evenly_spaced)
    start = max(above.start, below.start)
    stop = min(above.stop, below.stop)
    return slice(start, stop) if start < stop else None
