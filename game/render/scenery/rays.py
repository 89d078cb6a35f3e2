"""This module casts one ray for each block of pixels, and intersects the rays with horizontal planes."""

import math
from dataclasses import dataclass
from operator import truediv

import numpy as np

from ...core.arrays import Bools, Floats, Ints
from ...optics.camera import Camera
from ...world.noise import mean_bytes
from .tiles import Lattice, Sampling, Selection, TileStack, select, select_within, take_tiles, whole_rows

Point = tuple[float, float, float]  # The parts are east, north and up.

_MIN_SLOPE = 1e-4  # This lower limit on a ray's slope keeps the horizon at a finite distance.
MIN_PLANE_DISTANCE_M = 0.5  # The eye is treated as being at least this far from a plane.
# This is added to texel coordinates to make them positive, so that truncation rounds them down.
TEXEL_BIAS = 1 << 14
MAX_TEXEL_COORD = 1 << 30  # This limit leaves room in 32 bits for later additions.
_FOOTPRINT_SAFETY = 1.6  # A block is treated as covering this many times its true width of a texture.
_EVERY_RAY = Sampling(0.5, 1)
_EVERY_SECOND_RAY = Sampling(0.5, 2)
_PAIRS = Sampling(1, 2, extra=1)
_ALL = slice(None)
_EAST_AND_NORTH = np.eye(2, 3)


def is_banked(camera: Camera) -> bool:
    """Return whether the horizon is tilted on the screen. Inverted flight with level wings is not banked."""
    return bool(camera.axes.item(0, 2) != 0)


@dataclass(slots=True)
class Rays:
    """Holds the rays from a camera through some tiles of the screen. Their arrays are shaped (tiles, rows, columns).

    Each ray is x·right + focal·forward + y·up, so it is not normalised. The unit is the block: the square of pixels
    that shares one colour of scenery. A ray's slope is its vertical component divided by the focal length.
    """

    eye_m: Point
    axes: Floats  # The rows are the camera's right, forward and up vectors.
    stack: TileStack
    lattice: Lattice
    spacing: float  # Neighbouring rays are this many blocks apart, measured perpendicular to the horizon.
    tiles: Selection
    corners: Floats  # This holds the selected rows of `TileStack.corners`.
    focal: Floats | np.float32  # This is one focal length, or has one for each selected tile.
    stack_slopes: Floats  # This (2, tiles) array bounds the downward and the upward slopes in each tile of the stack.
    _length: Floats | None = None

    @classmethod
    def from_camera(cls, camera: Camera, stack: TileStack) -> "Rays":
        """Return a ray for every low-resolution pixel of all the screen tiles in `stack`."""
        lattice = stack.lattice(_EVERY_RAY, _EVERY_RAY)
        tiles = slice(0, len(stack.corners))
        right, forward, up = camera.axes[:, 2].tolist()
        # Tiles differ in width only with level wings, and then the slope does not change along a row.
        width, _, height = (2 * stack.half_sizes[0]).tolist()
        at_corner = stack.corners.dot((right, forward, up))
        downward = max(-right * width, 0) + max(up * height, 0) - at_corner
        upward = max(right * width, 0) + max(-up * height, 0) + at_corner
        slopes = np.array([downward, upward]) / stack.corners[:, 1]
        eye_m = tuple(camera.position_m.tolist())
        return cls(eye_m, camera.axes, stack, lattice, 1, tiles, stack.corners, stack.focal, slopes)

    @property
    def banked(self) -> bool:
        return self.stack.shape.banked

    @property
    def shape(self) -> tuple[int, int, int]:
        return len(self.corners), *self.lattice.shape

    @property
    def length(self) -> Floats:
        """Return the length of each unnormalised ray, in the scenery's low-resolution pixels (blocks)."""
        if self._length is None:
            self._length = take_tiles(self.lattice.length, self.tiles)
        return self._length

    def subset(self, tiles: Selection) -> "Rays":
        """Return the rays of some of these tiles."""
        if isinstance(tiles, slice) and tiles == slice(0, len(self.corners)):
            return self
        in_stack = select_within(self.tiles, tiles)
        corners = take_tiles(self.corners, tiles)
        focal = take_tiles(self.focal, tiles) if isinstance(self.focal, np.ndarray) else self.focal
        return Rays(
            self.eye_m, self.axes, self.stack, self.lattice, self.spacing, in_stack, corners, focal, self.stack_slopes
        )

    def resampled(self, down: Sampling, across: Sampling, spacing: float = 1) -> "Rays":
        """Return another pattern of rays through the same tiles. `spacing` sets how much textures are blurred."""
        lattice = self.stack.lattice(down, across)
        return Rays(
            self.eye_m, self.axes, self.stack, lattice, spacing, self.tiles, self.corners, self.focal, self.stack_slopes
        )

    def sparse(self) -> "Rays":
        """Return every second ray of a row, and every second row if the horizon is tilted, for smooth effects."""
        return self.resampled(_EVERY_SECOND_RAY if self.banked else _EVERY_RAY, _EVERY_SECOND_RAY)

    def downsample(self, values: Ints) -> Ints:
        """Take an array with one byte for every ray, and return the bytes of the subset of rays that `sparse` keeps."""
        left = values.view("<u2").astype(np.uint8)
        return whole_rows(left)[:, ::2, None].copy().view(np.uint8) if self.banked else left

    def upsample(self, sparse: Ints) -> Ints:
        """Expand one byte for each sparse ray to one byte for every ray, by repeating the values."""
        pairs = sparse.view(np.uint8).astype(np.uint16)
        pairs *= 0x101
        return (pairs.repeat(2, axis=1) if self.banked else pairs).view(sparse.dtype)

    def pairs(self) -> "Rays":
        """Return one ray for every two in a row, which is enough for sky and cloud. In a bank, one stands for 2×2.

        Each tile gets an extra column, and in a bank an extra row, so that `expand_pairs` can interpolate to its edge.
        A tilted horizon may run in any direction, so the wider spacing limits the detail and more rows would add none.
        """
        return self.resampled(_PAIRS, _PAIRS, 2) if self.banked else self.resampled(_EVERY_RAY, _PAIRS)

    def expand_pairs(self, pixels: Ints, smooth: bool) -> Ints:
        """Enlarge the pixels of the `pairs` rays to one for every ray. Interpolate if `smooth`, or else repeat."""
        count, rows, columns = pixels.shape
        flat = pixels.ravel()
        wide = np.empty((count, rows, 2 * columns), np.uint32)
        wide.ravel()[::2] = flat
        wide.ravel()[1:-1:2] = mean_bytes(flat[:-1], flat[1:]) if smooth else flat[:-1]
        shape = self.stack.shape
        expanded = np.empty((count, shape.rows, shape.columns), np.uint32)
        target = whole_rows(expanded)
        if not self.banked:
            target[:] = whole_rows(wide[..., :-2])
            return expanded
        target[:, ::2] = whole_rows(wide[:, :-1, :-2])
        if smooth:
            lines = wide.reshape(-1, 2 * columns)
            lines[:-1] = mean_bytes(lines[:-1], lines[1:])
        target[:, 1::2] = whole_rows(wide[:, :-1, :-2])
        return expanded

    def components_along(self, vectors: Floats) -> Floats:
        """Return the dot product of each of (count, 3) world vectors with each ray, shaped (count, *shape)."""
        in_camera = vectors.dot(self.axes.T)
        if self.banked:
            return self._banked_components(in_camera).reshape(-1, *self.shape)
        by_row, by_column = self.separate_components(in_camera)
        return by_row + by_column

    def _banked_components(self, in_camera: Floats) -> Floats:
        """Return the rays' dot products with vectors in camera axes, as a term for the tile plus one within it."""
        by_tile = in_camera.dot(self.corners.T).astype(np.float32)
        in_tile = in_camera.dot(self.lattice.offsets).astype(np.float32)
        components: Floats = by_tile[..., None] + in_tile[..., None, :]
        return components

    def separate_components(self, in_camera: Floats, columns: slice = _ALL) -> tuple[Floats, Floats]:
        """Return the rays' dot products with (count, 3) vectors in camera axes, as terms by row and by column.

        The horizon must be level.
        """
        x = self.lattice.x[..., columns]
        right = in_camera[:, 0, None, None, None].astype(np.float32)
        by_row = self._components_by_row(in_camera[:, 1:]).reshape(len(in_camera), len(self.corners), -1, 1)
        return by_row, right * (take_tiles(x, self.tiles) if len(x) > 1 else x)

    def _components_by_row(self, forward_and_up: Floats) -> Floats:
        rows = take_tiles(self.lattice.focal_and_y, self.tiles).reshape(-1, 2)
        components: Floats = forward_and_up.dot(rows.T).astype(np.float32)
        return components

    def vertical_component(self, factor: float) -> Floats:
        """Return each ray's vertical component times a factor. With level wings, the shape is (tiles, rows, 1)."""
        if self.banked:
            return self._banked_components(factor * self.axes[:, 2]).reshape(self.shape)
        return self._components_by_row(factor * self.axes[1:, 2]).reshape(len(self.corners), -1, 1)

    def max_slopes(self, upward: bool) -> Floats:
        """Return an upper bound on the upward or downward slopes in each tile."""
        slopes: Floats = self.stack_slopes[int(upward)]
        return take_tiles(slopes, self.tiles)

    def may_point_near(self, direction: Floats, angle_rad: float) -> bool:
        """Return False if a quick, conservative test shows that no ray lies within an angle of a unit vector."""
        return bool(self.axes[1].dot(direction) > math.cos(math.acos(1 / self.stack.max_secant) + angle_rad))

    def region_around(self, corners: Floats) -> tuple[Selection, slice] | None:
        """Return the tiles and columns that may show a convex shape, given the (count, 3) directions to its corners."""
        right, forward, up = self.axes.dot(corners.T).tolist()
        if min(forward) <= 0:
            return (slice(0, len(self.corners)), _ALL) if max(forward) > 0 else None
        across = list(map(truediv, right, forward))
        upward = list(map(truediv, up, forward))
        limits = max(across), max(upward), -min(across), -min(upward)
        tiles = select(np.logical_and.reduce(take_tiles(self.stack.extents, self.tiles) < limits, axis=1))
        if tiles is None:
            return None
        if self.banked or len(self.lattice.x) > 1 or isinstance(self.focal, np.ndarray):
            return tiles, _ALL
        first, last = self.lattice.x[0, 0].searchsorted((min(across) * self.focal, max(across) * self.focal)).tolist()
        return tiles, slice(max(first - 1, 0), last + 1)

    def tile_cones(self) -> tuple[Floats, Floats]:
        """Return a cone round each tile's rays: its (tiles, 3) unit axis in the world, and its radius in radians."""
        stack = self.stack
        return take_tiles(stack.directions, self.tiles) @ self.axes, take_tiles(stack.radii_rad, self.tiles)


@dataclass(slots=True)
class PlaneHits:
    """Holds the intersections of rays with a horizontal plane. A ray that misses is treated as grazing the plane.

    Nothing is computed until it is needed, so a layer pays only for the tiles and the pattern of rays that it uses.
    """

    rays: Rays
    height_m: float
    min_slope: float  # Rays with less slope than this toward the plane will not be drawn, so their depth is capped.
    _reach: Floats | None = None
    _sparse: "PlaneHits | None" = None

    @property
    def plane_distance_m(self) -> float:
        return max(abs(self.height_m - self.rays.eye_m[2]), MIN_PLANE_DISTANCE_M)

    @property
    def overhead(self) -> bool:
        return self.height_m > self.rays.eye_m[2]

    @property
    def reach(self) -> Floats:
        """Return the reciprocal of each ray's component toward the plane, shaped (tiles, rows, 1) with level wings.

        A ray times this, times `plane_distance_m`, is the offset from the eye to the hit.
        """
        if self._reach is None:
            toward = self.rays.vertical_component(1 if self.overhead else -1)
            toward.clip(max(0.9 * self.min_slope, _MIN_SLOPE) * self.rays.focal, np.inf, out=toward)
            self._reach = np.reciprocal(toward, out=toward)
        return self._reach

    @property
    def sparse(self) -> "PlaneHits":
        """Return the intersections of every second ray in the same tiles, as chosen by `Rays.sparse`."""
        if self._sparse is None:
            self._sparse = PlaneHits(self.rays.sparse(), self.height_m, self.min_slope)
        return self._sparse

    def subset(self, tiles: Selection) -> "PlaneHits":
        """Return the intersections of the rays in some of these tiles."""
        if (rays := self.rays.subset(tiles)) is self.rays:
            return self
        # With level wings the reach has only one value for each row, so it is worth computing once for all subsets.
        reach = None if rays.banked and self._reach is None else take_tiles(self.reach, tiles)
        return PlaneHits(rays, self.height_m, self.min_slope, reach)

    def visible(self) -> Bools:
        """Return True for each ray whose slope toward the plane is more than `min_slope`."""
        return self.reach < 1 / (max(self.min_slope, 2 * _MIN_SLOPE) * self.rays.focal)

    def texel_coords(self, texels_per_m: Floats, eye_texels: tuple[float, float], columns: slice = _ALL) -> Ints:
        """Return the integer texture coordinates at which each ray meets the plane, offset by TEXEL_BIAS.

        The shape is (2, tiles, rows, columns), with u first and v second.
        `texels_per_m` is the (2, 3) matrix from world metres to u and v. `eye_texels` is the eye's own u and v.
        With level wings, `columns` limits the result to some columns.
        """
        rays = self.rays
        vectors = texels_per_m * self.plane_distance_m
        start = np.array([each + TEXEL_BIAS for each in eye_texels], np.float32).reshape(2, 1, 1, 1)
        if rays.banked:
            coords = rays.components_along(vectors)
            coords *= self.reach
            coords += start
        else:  # A whole row has the same depth, which saves a pass over the array.
            by_row, by_column = rays.separate_components(vectors.dot(rays.axes.T), columns)
            coords = by_column * self.reach
            coords += by_row * self.reach + start
        # Ordinary screens cannot overflow, so they skip the clipping.
        if rays.stack.max_secant / _MIN_SLOPE * math.hypot(*vectors[0].tolist()) > MAX_TEXEL_COORD / 2:
            coords.clip(-MAX_TEXEL_COORD, MAX_TEXEL_COORD, out=coords)
        return coords.astype(np.int32)

    def world_texels(self, texel_m: float, origin: float) -> Ints:
        """Return (2, ...) texture coordinates east and north. The world's origin is at texel `origin` on both axes."""
        east_m, north_m, _ = self.rays.eye_m
        return self.texel_coords(_EAST_AND_NORTH / texel_m, (origin + east_m / texel_m, origin + north_m / texel_m))

    def tiled_texels(self, texel_m: float, size: int, origin: tuple[float, float]) -> Ints:
        """Return (2, ...) coordinates east and north in a repeating texture. The world's origin is at `origin`."""
        east, north = (origin[axis] + self.rays.eye_m[axis] / texel_m for axis in (0, 1))
        return self.texel_coords(_EAST_AND_NORTH / texel_m, ((east - TEXEL_BIAS) % size, (north - TEXEL_BIAS) % size))

    def footprint(self, texel_m: float, max_anisotropy: float | None = None) -> Floats:
        """Return the length, in texels, of the part of the plane that each ray stands for.

        `max_anisotropy` limits what a grazing view adds.
        """
        scale = self._footprint_scale(texel_m)
        size = self.reach * (scale * self.rays.focal)
        if max_anisotropy is not None:
            size.clip(scale, scale * max_anisotropy, out=size)
        size *= self.reach
        return size

    def _footprint_scale(self, texel_m: float) -> float:
        return _FOOTPRINT_SAFETY * self.plane_distance_m * self.rays.spacing / texel_m

    def tiles_resolving(self, texel_m: float) -> Selection | None:
        """Return the screen tiles in which some ray's footprint on the plane may be shorter than `texel_m`, or None."""
        stack = self.rays.stack
        scale = self._footprint_scale(texel_m)
        if scale > stack.max_focal * stack.max_secant**2:
            return None
        return select(self.rays.max_slopes(self.overhead) > np.sqrt(scale / self.rays.focal).ravel(), allow_extra=True)

    def tiles_beyond(self, range_m: float) -> Selection | None:
        """Return the screen tiles in which some ray may meet the plane beyond this slant range, or None."""
        secants = take_tiles(self.rays.stack.secants, self.rays.tiles)
        return select(self.rays.max_slopes(not self.overhead) > secants * (-self.plane_distance_m / range_m))

    def mip_level(self, texel_m: float, coarsest: int, max_anisotropy: float | None = None) -> Ints:
        """Return each ray's mip level, whose texels are no smaller than its footprint, so that nothing flickers."""
        size = self.footprint(texel_m, max_anisotropy)
        level: Ints = size.clip(1, 2**coarsest, out=size).view(np.int32)
        level >>= 23  # The exponent of a float32 is its base-2 logarithm, rounded down.
        level -= 127
        return level

    def sines(self) -> Floats:
        """Return the sine of each ray's angle to the plane."""
        cosecants = self.reach * self.rays.length
        return np.reciprocal(cosecants, out=cosecants)

    def ranges(self, unit_m: float) -> Floats:
        """Return the slant range at which each ray meets the plane, in units of `unit_m`."""
        scale = self.reach * (self.plane_distance_m / unit_m)
        return np.asarray(np.multiply(scale, self.rays.length, out=scale if self.rays.banked else None))

    def range_steps(self, step_m: float, last: int) -> Ints:
        """Return the slant range at which each ray meets the plane, in whole steps of `step_m`, capped at `last`."""
        steps = self.ranges(step_m)
        return steps.clip(0, last, out=steps).astype(np.int32)
