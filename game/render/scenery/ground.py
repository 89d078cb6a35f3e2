"""This module draws the land and the water, lit by the sun and seen through haze, for a view or for the map.

`land_cover/` supplies a palette index for each ray, and a lookup table turns the index and the haze step into a pixel.
"""

from dataclasses import replace
from functools import lru_cache

import numpy as np
import pygame

from ...core.arrays import Ints
from ...core.colour import LUMINANCE
from ...optics.camera import Camera
from ...optics.environment import Environment
from ...optics.screen import Screen
from ..pixels import encode, new_surface, pixels_of
from .haze_edges import Mist
from .haze_steps import haze_steps
from .land_cover.lookup import sample_ground
from .land_cover.palette import COLOURS, FIRST_WATER, GroundPalette, palette_index
from .land_cover.terrain import Terrain
from .rays import PlaneHits, RayGrid, Rays
from .sky import SkyLighting, sky_for
from .sun.bearings import NO_BEARINGS, BearingBins, BearingTable

# These three were chosen by eye.
_OVERCAST_DIMMING = 0.45
_DIMMING_FROM_COVER = 0.6
_REFLECTED_SINE = 0.46  # Waves reflect the sky from the elevation with this sine.
# This is how strongly each palette colour reflects the sky. Paler water reflects more, so waves stay visible at dusk.
_REFLECTIVITY = np.minimum(COLOURS @ LUMINANCE / (COLOURS[palette_index("sea")] @ LUMINANCE), 4)[:, None] ** 0.5
_REFLECTIVITY[:FIRST_WATER] = 0


def min_ground_slope(environment: Environment, textured: bool) -> float:
    """Return the smallest downward slope at which a ray shows ground. Untextured water shows through any haze."""
    return haze_steps(environment, 0.0).min_visible_slope if textured else 0.0


def draw_ground(
    pixels: Ints, rays: Rays, bearings: BearingBins, environment: Environment, terrain: Terrain, textured: bool
) -> Ints:
    """Draw the ground into `pixels`, and return each ray's palette index. It is meaningless where no ground shows."""
    haze = haze_steps(environment, 0.0)
    lighting = sky_for(environment).lighting
    indices = np.zeros(pixels.shape, np.uint8)
    table = _colour_table(lighting, terrain.palette, haze.table_rows, _overcast_dimming(environment))
    min_slope = min_ground_slope(environment, textured)
    regions = list(rays.regions_facing(-1, min_slope))
    if not regions:
        return indices
    top = regions[0][0].start
    mist = None
    if textured and haze.ragged:
        mist = Mist.from_rays(rays.crop((slice(top, regions[-1][0].stop), slice(None))), haze.step_m)
    for region in regions:
        rows, columns = region
        mist_shifts = mist.shifts_in(slice(rows.start - top, rows.stop - top), columns) if mist else None
        hits = rays.crop(region).intersect_plane(0.0, min_slope)
        indices[region], steps = sample_ground(hits, terrain, environment.scenery, haze, textured, mist_shifts)
        entries = haze.to_table_indices(steps)
        entries <<= 8
        entries += indices[region].astype(entries.dtype)  # Converting first is quicker than adding bytes.
        if table.varies:  # The offsets of the bearings do not fit in 16 bits.
            entries = entries.astype(np.int32, copy=False)
        bearings.crop(region).add_offsets(entries, table)
        _write_pixels(pixels[region], table.entries, entries, hits, min_slope)
    return indices


def _write_pixels(pixels: Ints, table: Ints, entries: Ints, hits: PlaneHits, min_slope: float) -> None:
    """Write the table's colours into the pixels whose rays point down by at least `min_slope`."""
    if hits.rays.banked:
        np.copyto(pixels, table.take(entries, mode="wrap"), where=hits.slope >= min_slope)
    elif len(rows := (hits.slope[:, 0] >= min_slope).nonzero()[0]):
        shown = slice(rows[0], rows[-1] + 1)
        table.take(entries[shown], out=pixels[shown], mode="wrap")


def _overcast_dimming(environment: Environment) -> float:
    """Return the fraction of the ground's light that overcast removes. Rounding keeps the cached table valid."""
    if environment.lighting_sun_deg is None or environment.weather.cloud_base_m is None:
        return 0.0
    return (
        _OVERCAST_DIMMING
        * max(round(environment.weather.cloud_cover, 1) - _DIMMING_FROM_COVER, 0)
        / (1 - _DIMMING_FROM_COVER)
    )


@lru_cache(maxsize=3)
def _colour_table(
    lighting: SkyLighting, palette: GroundPalette, rows: tuple[float, ...], dimming: float
) -> BearingTable:
    """Return the table of ground pixels, indexed by 256 × haze step + palette index."""
    hues = lighting.light_colours
    lit = palette.colours * (hues.on_ground * (1 - dimming))

    def at_knot(knot: int) -> Ints:
        colours = lit + _REFLECTIVITY * (hues.gloss * lighting.at_knot(knot, _REFLECTED_SINE))
        return encode(lighting.apply_haze(colours, np.array(rows), lighting.haze(knot))).ravel()

    return BearingTable(at_knot, lighting.varies_with_bearing)


MAP_BLOCK_PX = 2


def draw_ground_map(
    environment: Environment, terrain: Terrain, centre_m: tuple[float, float], m_per_px: float, size_px: tuple[int, int]
) -> pygame.Surface:
    """Return a top-down map of the ground with one pixel for each block, in the standard light at every hour.

    The ground is flat, so a pinhole camera that looks straight down gives a map with no distortion.
    """
    screen = Screen(*size_px, 20)
    camera = Camera.looking((*centre_m, screen.range_at_m(1 / m_per_px)), 0, -90)
    rays = Rays.from_camera(
        camera, RayGrid.from_screen(screen, *(range(0, side_px, MAP_BLOCK_PX) for side_px in size_px))
    )
    blocks = new_surface((len(rays.x), len(rays.y)))
    draw_ground(
        pixels_of(blocks),
        rays,
        NO_BEARINGS,
        replace(environment, haze_mode="off", sunlit=False),
        terrain,
        textured=True,
    )
    return blocks
