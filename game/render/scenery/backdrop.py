"""This module draws the scenery behind the aircraft (sky, ground, cloud and sun) with one ray per block of pixels."""

import math
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
import pygame

from ...core.arrays import Ints
from ...optics.camera import Camera
from ...optics.environment import Environment
from ...optics.screen import Box, Screen
from ..pixels import new_surface, pixels_of
from .cloud_layer import draw_clouds
from .ground import draw_ground, min_ground_slope
from .land_cover.terrain import Terrain
from .rays import RayGrid, Rays
from .sky import draw_sky
from .sun.bearings import CELL_BLOCKS, NO_BEARINGS, BearingBins, bins_of_rays, cell_height_blocks
from .sun.glare import draw_glare, draw_sun_disc
from .sun.water_reflections import draw_water_reflections

FINE_BLOCK_PX = 2
_MAX_PIXELS_FOR_FINE_BLOCKS = 2560 * 1440
_GRAZING_SINE = 0.33  # This is the sine of 19°, where the ground looks three times as wide as it is deep.
_MIN_BAND_SINE = 0.06  # A band at the screen's edge that spans less of that sine joins the horizon's band.
_STRIP_ROWS = 80  # A strip has this many rows of blocks.
# The buffer has fewer elements than a row, so numpy uses a per-row value in place and does not copy it to the buffer.
_NUMPY_BUFFER = 160


class BlockLayout(NamedTuple):
    """Describes the square blocks of pixels in which the scenery of one part of the screen is computed.

    `box` holds whole groups of 4×2 blocks, counted from the screen's corner, so every crop uses the same blocks.
    """

    screen: Screen
    side_px: int
    box: Box

    @classmethod
    def covering(cls, box: Box, screen: Screen, coarseness: int = 0) -> "BlockLayout":
        """Return the blocks that cover a box of the screen. `coarseness` adds pixels to the side of each block."""
        crop = pygame.Rect(box)
        side_px = FINE_BLOCK_PX + (screen.width_px * screen.height_px > _MAX_PIXELS_FOR_FINE_BLOCKS) + coarseness
        left = crop.left - crop.left % (4 * side_px)
        top = crop.top - crop.top % (2 * side_px)
        right = crop.right + -crop.right % (4 * side_px)
        bottom = crop.bottom + -crop.bottom % (2 * side_px)
        return cls(screen, side_px, (left, top, right - left, bottom - top))


class Backdrop:
    """Draws the scenery of one view. It reuses its surfaces between frames, and its pixels while the view is still."""

    def __init__(self) -> None:
        self._surfaces: dict[int, pygame.Surface] = {}  # Each has one pixel per block. The key is a block's width.
        self._bands: list[tuple[range, int]] = []
        self._strip = np.empty((0, 0), np.uint32)
        self._size = 0, 0  # The width is in pixels and the height is in blocks.
        self._cache_key: Hashable = None
        self._grids: dict[tuple[int, int], RayGrid] = {}  # The key is the width in pixels and the rows for each ray.
        self._grid_layout: BlockLayout | None = None

    def draw(
        self, pixels: Ints, box: Box, environment: Environment, terrain: Terrain, blocks: BlockLayout, textured: bool
    ) -> None:
        """Draw the scenery in a box of the screen into the top left of `pixels`. `blocks` must cover the box."""
        cache_key = environment.cache_key, blocks, textured
        if cache_key != self._cache_key:
            with np.errstate():  # Leaving this context restores the buffer's size.
                np.setbufsize(_NUMPY_BUFFER)
                self._render_blocks(environment, terrain, blocks, textured)
            self._cache_key = cache_key
        self._upscale(pixels[:, : box[2]], box[0] - blocks.box[0], box[1] - blocks.box[1], blocks.side_px)
        draw_sun_disc(pixels, box, blocks.screen, environment)

    def _upscale(self, pixels: Ints, left_px: int, top_px: int, side_px: int) -> None:
        """Scale the rendered blocks up into `pixels`, in strips that are small enough to stay in the CPU cache."""
        for rows, step_px in self._bands:
            blocks = pixels_of(self._surfaces[step_px])
            for start in rows[::_STRIP_ROWS]:
                strip = blocks[start : min(start + _STRIP_ROWS, rows.stop)]
                widened = self._strip[: len(strip)]
                for column in widened.reshape(-1, step_px).T:
                    column[:] = strip.ravel()
                _repeat_rows(pixels, widened[:, left_px : left_px + pixels.shape[1]], start * side_px - top_px, side_px)

    def _render_blocks(self, environment: Environment, terrain: Terrain, blocks: BlockLayout, textured: bool) -> None:
        """Render every layer of the scenery into the cached surfaces, with one pixel for each block."""
        screen, side_px, (left, top, width, height) = blocks
        rows_px = range(top, top + height, side_px)
        ground_slope = min_ground_slope(environment, textured)
        if self._size != (width, len(rows_px)):
            self._surfaces = {}
            self._size = (width, len(rows_px))
            self._strip = np.empty((_STRIP_ROWS, width), np.uint32)
        if blocks != self._grid_layout:
            self._grids = {}
            self._grid_layout = blocks
        self._bands = _split_into_bands(environment.camera, screen, rows_px)

        def grid(step_px: int, rows_per_ray: int) -> RayGrid:
            if (step_px, rows_per_ray) not in self._grids:
                down_px = range(top - top % (rows_per_ray * side_px), top + height, rows_per_ray * side_px)
                self._grids[step_px, rows_per_ray] = RayGrid.from_screen(
                    screen, range(left, left + width, step_px), down_px
                )
            return self._grids[step_px, rows_per_ray]

        def rays_in(rows: range, step_px: int, rows_per_ray: int = 1) -> Rays:
            region = slice(rows.start // rows_per_ray, rows.stop // rows_per_ray), slice(None)
            return Rays.from_camera(environment.camera, grid(step_px, rows_per_ray)).crop(region)

        bins = NO_BEARINGS.bins
        cell_px = CELL_BLOCKS * side_px
        cell_rows = cell_height_blocks(environment.camera, screen)
        if environment.lighting_sun_deg is not None:
            bins = bins_of_rays(Rays.from_camera(environment.camera, grid(cell_px, cell_rows)), environment.scenery.sun)

        def bearings_in(rows: range, step_px: int, rows_per_ray: int = 1) -> BearingBins:
            first_row = top // side_px % cell_rows + rows.start
            return BearingBins(bins, cell_rows // rows_per_ray, cell_px // step_px, first_row // rows_per_ray)

        for rows, step_px in self._bands:
            # Whole rows of a surface are contiguous in memory, which is quicker to fill, so each width has a surface.
            if step_px not in self._surfaces:
                self._surfaces[step_px] = new_surface((width // step_px, len(rows_px)))
            surface = self._surfaces[step_px].subsurface(0, rows.start, width // step_px, len(rows))
            pixels = pixels_of(self._surfaces[step_px])[rows.start : rows.stop]
            rays = rays_in(rows, step_px)
            # Sky and cloud are smooth, so one ray covers a pair of blocks. In a bank the horizon may run in any
            # direction, and the pair's longer side limits the detail, so one ray covers two pairs.
            rows_per_ray = 2 if rays.banked else 1
            pair_rays = rays_in(rows, 2 * step_px, rows_per_ray)
            pair_bearings = bearings_in(rows, 2 * step_px, rows_per_ray)
            draw_sky(pixels.view(np.uint64), pair_rays, pair_bearings, rows_per_ray, environment, ground_slope)
            bearings = bearings_in(rows, step_px)
            indices = draw_ground(pixels, rays, bearings, environment, terrain, textured)
            del pixels  # Releasing the array unlocks the surface.
            if textured and environment.lighting_sun_deg is not None:
                draw_water_reflections(surface, rays, bearings, indices, environment)
            draw_clouds(surface, pair_rays, pair_bearings, rows_per_ray, environment)
            draw_glare(surface, rays, environment)


def _repeat_rows(pixels: Ints, rows: Ints, top_px: int, side_px: int) -> None:
    """Write each row `side_px` times into `pixels`, from `top_px`, which may be negative.

    The rows are written in memory order, which is the quickest.
    """
    target = pixels[max(top_px, 0) : max(top_px + len(rows) * side_px, 0)]
    if top_px < 0:
        skipped_rows = -(top_px // side_px)
        rest_px = top_px % side_px
        target[:rest_px] = rows[skipped_rows - 1 : skipped_rows]
        target = target[rest_px:]
        rows = rows[skipped_rows:]
    whole_rows = len(target) // side_px
    target[: whole_rows * side_px].reshape(whole_rows, side_px, target.shape[1])[:] = rows[:whole_rows, None]
    target[whole_rows * side_px :] = rows[whole_rows : whole_rows + 1]


def _split_into_bands(camera: Camera, screen: Screen, rows_px: range) -> list[tuple[range, int]]:
    """Split the rows of blocks into horizontal bands, and return the rows and the block width in pixels of each.

    Near a level horizon, perspective stretches everything sideways, so blocks twice as wide lose no detail there.
    """
    right, forward, up = camera.axes[:, 2].tolist()
    count = len(rows_px)
    side_px = rows_px.step
    if right or up < 0.1:
        return [(range(count), side_px)]
    middle_px = screen.height_px / 2
    px_per_slope = screen.focal_px / up
    top_px, bottom_px = (middle_px - (slope - forward) * px_per_slope for slope in (_GRAZING_SINE, -_GRAZING_SINE))
    min_band_px = _MIN_BAND_SINE * px_per_slope
    edges_px = (
        top_px * (top_px > min_band_px),
        bottom_px + 2 * min_band_px * (bottom_px > screen.height_px - min_band_px),
    )
    first, last = (min(max(math.floor(edge_px / side_px) - rows_px.start // side_px, 0), count) for edge_px in edges_px)
    bands = (range(first), side_px), (range(first, last), 2 * side_px), (range(last, count), side_px)
    return [band for band in bands if band[0]]
