"""This module draws the land and the water, lit by the sun and seen through haze, for a view or for the map.

`land_cover/` supplies a palette index for each ray, and a lookup table turns the index and the haze step into a pixel.
"""

import math
from dataclasses import replace

import numpy as np
import pygame

from ...core.arrays import Ints
from ...core.colour import LUMINANCE
from ...core.memory import level_cache
from ...optics.camera import Camera
from ...optics.environment import Environment
from ...optics.screen import Screen
from ..pixels import as_surface, encode
from .haze_steps import haze_steps
from .land_cover.lookup import sample_ground
from .land_cover.palette import COLOURS, FIRST_WATER, GroundPalette, palette_index
from .land_cover.terrain import Terrain
from .rays import PlaneHits, Rays
from .sky import SkyLighting, sky_for
from .sun.bearings import NO_BEARINGS, BearingBins, BearingTable
from .sun.water_reflections import draw_water_reflections
from .tiles import Area, TileShape, TileStack

MAP_BLOCK_PX = 2

_MAX_BATCH_RAYS = 160_000  # A larger batch would be little quicker, and each ray needs about 40 bytes meanwhile.
# The next three constants were chosen by eye.
_OVERCAST_DIMMING = 0.45  # Full cloud cover removes this fraction of the ground's light.
_DIMMING_FROM_COVER = 0.6  # Less cover than this removes none.
_REFLECTED_SINE = 0.46  # Waves reflect the sky from the elevation with this sine.
# This is how strongly each palette colour reflects the sky. Paler water reflects more, so waves stay visible at dusk.
_REFLECTIVITY = np.minimum(COLOURS @ LUMINANCE / (COLOURS[palette_index("sea")] @ LUMINANCE), 4)[:, None] ** 0.5
_REFLECTIVITY[:FIRST_WATER] = 0


def min_ground_slope(environment: Environment, textured: bool) -> float:
    """Return the smallest downward slope at which a ray shows ground. Untextured water shows through any haze."""
    return haze_steps(environment, 0.0).min_visible_slope if textured else 0.0


def draw_ground(rays: Rays, bearings: BearingBins, environment: Environment, terrain: Terrain, textured: bool) -> None:
    """Draw the ground into the rays' tiles. A pixel is meaningless if its ray is above `min_ground_slope`."""
    haze = haze_steps(environment, 0.0)
    table = _colour_table(
        sky_for(environment).lighting, terrain.palette, haze.table_rows, _overcast_dimming(environment)
    )
    min_slope = min_ground_slope(environment, textured)
    count = rays.shape[0]
    # Untextured ground and the map, which is not sunlit, take the most memory and gain little from a large batch.
    max_batch_rays = _MAX_BATCH_RAYS if textured and environment.sunlit else _MAX_BATCH_RAYS // 2
    batch = math.ceil(count / math.ceil(math.prod(rays.shape) / max_batch_rays))
    for first in range(0, count, batch):
        part = rays.subset(slice(first, first + batch))
        hits = PlaneHits(part, 0.0, min_slope)
        indices, steps = sample_ground(hits, terrain, environment.scenery, haze, textured)
        entries = haze.to_table_indices(steps)
        entries <<= 8
        entries += indices.astype(entries.dtype)  # Converting first is quicker than adding bytes.
        in_place = rays.stack.pixels[part.tiles] if isinstance(part.tiles, slice) else None
        pixels = table.along_rays(entries, bearings, part, out=in_place)
        if textured and environment.lighting_sun_deg is not None:
            draw_water_reflections(pixels, hits, bearings, indices, environment)
        rays.stack.pixels[part.tiles] = pixels


def _overcast_dimming(environment: Environment) -> float:
    """Return the fraction of the ground's light that overcast removes. Rounding keeps the cached table valid."""
    if environment.lighting_sun_deg is None or environment.weather.cloud_base_m is None:
        return 0.0
    excess_cover = max(round(environment.weather.cloud_cover, 1) - _DIMMING_FROM_COVER, 0)
    return _OVERCAST_DIMMING * excess_cover / (1 - _DIMMING_FROM_COVER)


@level_cache(maxsize=2)
def _colour_table(
    lighting: SkyLighting, palette: GroundPalette, rows: tuple[float, ...], dimming: float
) -> BearingTable:
    """Return the table of lit and hazed ground colours, indexed by 256 × index into the haze `rows` + palette index."""
    hues = lighting.light_colours
    lit = palette.colours * (hues.on_ground * (1 - dimming))

    def at_knot(knot: int) -> Ints:
        colours = lit + _REFLECTIVITY * (hues.gloss * lighting.at_knot(knot, _REFLECTED_SINE))
        return encode(lighting.apply_haze(colours, np.array(rows), lighting.haze(knot))).ravel()

    return BearingTable(at_knot, lighting.varies_with_bearing)


def draw_ground_map(
    environment: Environment, terrain: Terrain, centre_m: tuple[float, float], m_per_px: float, size_px: tuple[int, int]
) -> pygame.Surface:
    """Return a top-down map of the ground at the scenery's low resolution, in the standard light at every hour.

    The ground is flat, so a pinhole camera that looks straight down gives a map with no distortion.
    """
    screen = Screen(*size_px, 20)
    camera = Camera.looking((*centre_m, screen.range_at_m(1 / m_per_px)), 0, -90)
    columns, rows = (range(math.ceil(side_px / MAP_BLOCK_PX)) for side_px in size_px)
    area = Area(screen, MAP_BLOCK_PX, rows, columns)
    shape = TileShape.fitting([area], banked=False)
    cover = shape.cover(area)
    stack = TileStack(shape, (cover,))
    plain = replace(environment, haze_mode="off", sunlit=False)
    draw_ground(Rays.from_camera(camera, stack), NO_BEARINGS, plain, terrain, textured=True)
    ((_, picture),) = stack.strips(cover, len(cover.rows) * shape.rows)
    return as_surface(picture[: len(rows), : len(columns)])
