"""This module draws the scenery behind the aircraft (sky, ground, cloud and sun) with one ray per block of pixels."""

import math
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from ...core.arrays import Ints
from ...optics.camera import Camera
from ...optics.environment import Environment
from ...optics.screen import Box, Screen
from .cloud_layer import cloud_pixels, cloud_side
from .ground import draw_ground, min_ground_slope
from .land_cover.terrain import Terrain
from .rays import Rays, is_banked
from .sky import sky_pixels
from .sun.bearings import BearingBins
from .sun.glare import draw_glare, draw_sun_disc
from .tiles import Area, TileShape, TileStack, blend_onto_tiles, copy_to_tiles, select, take_tiles

FINE_BLOCK_PX = 2
_MAX_PIXELS_FOR_FINE_BLOCKS = 2560 * 1440
_GRAZING_SINE = 0.33  # This is the sine of 19°, where the ground looks three times as wide as it is deep.
_MIN_BAND_SINE = 0.06  # A band at the screen's edge that spans less of that sine joins the horizon's band.
_STRIP_ROWS = 80  # A strip of this many rows of blocks stays in the CPU cache while it is enlarged.
# numpy's ufunc buffer is made shorter than a row of a level tile. numpy then broadcasts a per-row value with no copy.
_NUMPY_BUFFER = 160


class BlockLayout(NamedTuple):
    """Describes the square blocks of pixels in which the scenery of a box of the screen is computed.

    Blocks are counted from the screen's corner, so every crop uses the same blocks.
    """

    screen: Screen
    side_px: int
    box: Box

    @classmethod
    def covering(cls, box: Box, screen: Screen, coarseness: int = 0) -> "BlockLayout":
        """Return the blocks that cover a box of the screen. `coarseness` adds pixels to the side of each block."""
        side_px = FINE_BLOCK_PX + (screen.width_px * screen.height_px > _MAX_PIXELS_FOR_FINE_BLOCKS) + coarseness
        return cls(screen, side_px, box)


class Backdrop:
    """Draws the scenery of a window's panes. It reuses its tiles between frames, and their pixels in a still view."""

    def __init__(self) -> None:
        self._stack: TileStack | None = None
        self._cache_key: Hashable = None

    def draw(
        self, panes: Sequence[tuple[Ints, BlockLayout]], environment: Environment, terrain: Terrain, textured: bool
    ) -> None:
        """Draw the scenery of each layout's box into the top left of its pixels."""
        bands = {layout: _split_into_bands(environment.camera, layout) for _, layout in panes if all(layout.box[2:])}
        if not bands:
            return
        stack = self._stack_for([band for each in bands.values() for band in each], is_banked(environment.camera))
        if (cache_key := (environment.cache_key, textured)) != self._cache_key:
            with np.errstate():  # Leaving this context restores the buffer's size.
                if not stack.shape.banked:
                    np.setbufsize(_NUMPY_BUFFER)
                _render_tiles(stack, environment, terrain, textured)
            self._cache_key = cache_key
        drawn: dict[BlockLayout, Ints] = {}
        for canvas, layout in panes:
            pixels = canvas[: layout.box[3], : layout.box[2]]
            if layout in drawn:
                pixels[:] = drawn[layout]
            elif layout in bands:
                for area in bands[layout]:
                    _enlarge(pixels, layout.box, area, stack)
                draw_sun_disc(pixels, layout.box, layout.screen, environment)
                drawn[layout] = pixels

    def _stack_for(self, areas: list[Area], banked: bool) -> TileStack:
        """Return the equal tiles that cover some rectangles of screens. Reuse the last frame's if they match."""
        shape = TileShape.fitting(areas, banked)
        covers = tuple(dict.fromkeys(map(shape.cover, areas)))
        if self._stack is None or (self._stack.shape, self._stack.covers) != (shape, covers):
            self._stack = TileStack(shape, covers)
            self._cache_key = None
        return self._stack


def _render_tiles(stack: TileStack, environment: Environment, terrain: Terrain, textured: bool) -> None:
    """Render the ground, sky, cloud and glare into the pixels of all the screen tiles in `stack`."""
    rays = Rays.from_camera(environment.camera, stack)
    bearings = BearingBins.from_rays(rays, environment)
    ground_slope = min_ground_slope(environment, textured)
    has_ground = rays.max_slopes(upward=False) >= ground_slope
    if (tiles := select(has_ground)) is not None:
        draw_ground(rays.subset(tiles), bearings, environment, terrain, textured)
    if (tiles := select(rays.max_slopes(upward=True) > -ground_slope)) is not None:
        sky_rays = rays.subset(tiles)
        sky = _sky_and_cloud_overhead(sky_rays, bearings, environment)
        if (on_horizon := select(has_ground[tiles])) is not None:
            horizon = sky_rays.subset(on_horizon)
            shows_ground = horizon.vertical_component(-1) >= ground_slope * horizon.focal
            copy_to_tiles(sky, on_horizon, take_tiles(stack.pixels, horizon.tiles), shows_ground)
        stack.pixels[tiles] = sky
    if cloud_side(environment) < 0 and (cloud := cloud_pixels(rays.pairs(), bearings, environment)):
        blend_onto_tiles(stack.pixels, cloud.tiles, rays.expand_pairs(cloud.pixels, smooth=True))
    draw_glare(rays, environment)


def _sky_and_cloud_overhead(rays: Rays, bearings: BearingBins, environment: Environment) -> Ints:
    """Return each ray's pixel of sky and overhead cloud. Both are smooth, so they are computed with fewer rays."""
    pairs = rays.pairs()
    pixels = sky_pixels(pairs, bearings, environment)
    cloudy = cloud_side(environment) > 0
    if cloudy and (cloud := cloud_pixels(pairs, bearings, environment)):
        blend_onto_tiles(pixels, cloud.tiles, cloud.pixels)
    return rays.expand_pairs(pixels, smooth=cloudy)


def _enlarge(pixels: Ints, box: Box, area: Area, stack: TileStack) -> None:
    """Scale an area of low-resolution scenery up from the tiles of `stack` into a box of the screen."""
    side_px = area.side_px
    ray_px = area.ray_width * side_px
    cover = stack.shape.cover(area)
    left_px = box[0] - cover.columns.start * side_px
    top_px = max(area.rows.start * side_px, box[1])
    band = pixels[top_px - box[1] : area.rows.stop * side_px - box[1]]
    for first_row, strip in stack.strips(cover, _STRIP_ROWS):
        widened = np.empty((len(strip), strip.shape[1] * ray_px), np.uint32)
        for column in widened.reshape(-1, ray_px).T:
            column[:] = strip.ravel()
        _repeat_rows(band, widened[:, left_px : left_px + box[2]], first_row * side_px - top_px, side_px)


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
    count = len(target) // side_px
    target[: count * side_px].reshape(count, side_px, target.shape[1])[:] = rows[:count, None]
    target[count * side_px :] = rows[count : count + 1]


def _split_into_bands(camera: Camera, layout: BlockLayout) -> list[Area]:
    """Split a box of the screen into horizontal bands, in each of which a ray stands for one or two blocks of pixels.

    Near a level horizon, perspective stretches everything sideways, so rays twice as wide lose no detail there.
    """
    screen, side_px, (left, top, width, height) = layout
    rows = range(top // side_px, math.ceil((top + height) / side_px))
    columns = range(left // side_px, math.ceil((left + width) / side_px))
    _, forward, up = camera.axes[:, 2].tolist()
    if is_banked(camera) or up < 0.1:
        return [Area(screen, side_px, rows, columns)]
    middle_px = screen.height_px / 2
    px_per_slope = screen.focal_px / up
    top_px, bottom_px = (middle_px - (slope - forward) * px_per_slope for slope in (_GRAZING_SINE, -_GRAZING_SINE))
    min_band_px = _MIN_BAND_SINE * px_per_slope
    if top_px <= min_band_px:
        top_px = 0
    if bottom_px > screen.height_px - min_band_px:
        bottom_px += 2 * min_band_px
    first, last = (max(math.floor(edge_px / side_px) - rows.start, 0) for edge_px in (top_px, bottom_px))
    bands = (rows[:first], 1), (rows[first:last], 2), (rows[last:], 1)
    return [Area(screen, side_px, band, columns, ray_width) for band, ray_width in bands if band]
