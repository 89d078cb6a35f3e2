"""A grid of sight rays, one for each block of pixels, and where they meet a level plane."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from ..arrays import Floats, Ints
from ..vision.camera import Camera
from ..vision.screen import Screen

Cells = tuple[slice, slice]  # rows and columns

EAST, NORTH, UP = np.eye(3)
_STRIP_ROWS = 48
_FLATTEST = 1e-4  # a ray's climb; keeps the horizon at a finite distance
_CLOSEST_M = 0.5


@dataclass(frozen=True, eq=False)
class Rays:
    """Each ray is forward + x·right + y·up, so its length grows away from the axis."""

    camera: Camera
    x: Floats  # (columns,)
    y: Floats  # (rows, 1)
    length: Floats  # (rows, columns)
    pitch: float  # the step from one ray to the next, square to the horizon

    @classmethod
    def through(cls, camera: Camera, screen: Screen, columns_px: range, rows_px: range) -> "Rays":
        """Through the middle of each block. The ranges give where the blocks start."""
        bank_rad = math.atan2(camera.axes[0, 2], abs(camera.axes[2, 2]))
        step_px = math.hypot(columns_px.step * math.sin(bank_rad), rows_px.step * math.cos(bank_rad))
        return cls(camera, *_grid(screen, columns_px, rows_px), step_px / screen.focal_px)

    def __getitem__(self, cells: Cells) -> "Rays":
        rows, columns = cells
        return replace(self, x=self.x[columns], y=self.y[rows], length=self.length[cells])

    def along(self, direction: Floats) -> Floats:
        """Each ray's part along a direction: one value a row where that is enough, as for UP with level wings."""
        right, forward, up = (self.camera.axes @ direction).tolist()
        by_row: Floats = forward + up * self.y
        return by_row + right * self.x if right else by_row

    @cached_property
    def banked(self) -> bool:
        return bool(self.camera.axes[0, 2])

    def facing(self, sign: float) -> Iterator[Cells]:
        """Rectangles that between them hold every ray that climbs (sign 1) or sinks (-1)."""
        right, forward, up = (sign * self.camera.axes[:, 2]).tolist()
        by_row, by_column = forward + up * self.y[:, 0], right * self.x
        rows = _stretch(by_row + by_column.max() >= 0)
        step = _STRIP_ROWS if self.banked else len(by_row)
        for top in range(rows.start, rows.stop, step):
            strip = slice(top, min(top + step, rows.stop))
            yield strip, _stretch(by_row[strip].max() + by_column >= 0)

    def around(self, corners: Floats) -> Cells | None:
        """A rectangle that holds a convex shape, given as directions from the eye to its corners."""
        right, forward, up = self.camera.axes @ corners.T
        if forward.max() <= 0:
            return None
        if forward.min() <= 0:
            return slice(0, len(self.y)), slice(0, len(self.x))
        x, y = right / forward, up / forward
        rows = _stretch((self.y[:, 0] >= y.min()) & (self.y[:, 0] <= y.max()))
        columns = _stretch((self.x >= x.min()) & (self.x <= x.max()))
        return (rows, columns) if rows.stop and columns.stop else None


class Hits:
    """Where rays meet the plane at one height. Rays that miss it are taken to graze it."""

    def __init__(self, rays: Rays, height_m: float) -> None:
        self.rays = rays
        rise_m = height_m - float(rays.camera.position_m[2])
        self.gap_m = max(abs(rise_m), _CLOSEST_M)
        self.toward = rays.along(UP if rise_m > 0 else -UP)
        self.depth_m = self.gap_m / self.toward.clip(_FLATTEST, np.inf)

    def texels(self, per_m: Floats, eye_texels: float) -> Ints:
        """Whole texels along one axis of a texture, given the texels that a metre east, north and up makes."""
        place = self.rays.along(per_m) * self.depth_m
        place += eye_texels
        if place.shape != self.rays.length.shape:
            place = place.repeat(len(self.rays.x), axis=1)
        return np.asarray(np.floor(place, out=place), np.int32)

    def tiled(self, axis: Floats, texel_m: float, size: int) -> Ints:
        """The same for a texture that repeats from the origin. Not yet wrapped."""
        return self.texels(axis / texel_m, float(self.rays.camera.position_m @ axis) / texel_m % size)

    def detail(self, texel_m: float, coarsest: int, most_stretch: float = np.inf) -> Ints:
        """The mip level whose texels are no smaller than a block, so that none can fall between rays and blink."""
        stretch = (self.depth_m * (1 / self.gap_m)).clip(1, most_stretch)
        texels_per_block = self.depth_m * stretch * (1.6 * self.rays.pitch / texel_m)
        exponent: Ints = (texels_per_block.view(np.int32) >> 23) - 127
        return exponent.clip(0, coarsest)

    def steps(self, step_m: float, last: int) -> Ints:
        """Slant range in whole steps."""
        steps = self.rays.length * (self.depth_m * (1 / step_m))
        return np.asarray(steps.clip(0, last, out=steps), np.int32)


@lru_cache(maxsize=12)
def _grid(screen: Screen, columns_px: range, rows_px: range) -> tuple[Floats, Floats, Floats]:
    def tangents(starts_px: range, whole_px: int) -> Floats:
        middles_px = np.arange(starts_px.start, starts_px.stop, starts_px.step) + (starts_px.step - whole_px) / 2
        return (middles_px / screen.focal_px).astype(np.float32)

    x, y = tangents(columns_px, screen.width_px), -tangents(rows_px, screen.height_px)[:, None]
    return x, y, np.sqrt(1 + x * x + y * y)


def _stretch(flags: np.ndarray) -> slice:
    (found,) = flags.nonzero()
    return slice(int(found[0]), int(found[-1]) + 1) if len(found) else slice(0, 0)
