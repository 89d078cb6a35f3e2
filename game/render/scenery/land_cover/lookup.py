"""This module finds the palette index and the haze step where each ray hits the land, the sea or the airfield."""

import numpy as np

from ....core.arrays import Bools, Ints
from ....world.level import Airfield, Scenery
from ..haze_edges import ragged_steps
from ..haze_steps import HazeSteps
from ..rays import PlaneHits, bounding_region
from ..untextured_haze import airfield_haze_step, polygon_haze_steps, waveless_colours
from . import airfield
from .countryside import SECTION_TEXELS
from .palette import FIRST_WATER, GroundPalette, palette_index
from .sea import sea_colours
from .terrain import GRAIN_M, ORIGIN_TEXEL, TEXEL_M, Terrain, grain_texture

_RUNWAY_MAX_ANISOTROPY = 2.5  # The airfield gets less blur than the land, or the runway would vanish on the approach.


def sample_ground(
    hits: PlaneHits, terrain: Terrain, scenery: Scenery, haze: HazeSteps, textured: bool, mist_shifts: Ints | None
) -> tuple[Ints, Ints]:
    """Return a palette index and a haze step for each ray, as two arrays that the caller may overwrite.

    `mist_shifts` moves the edges between the steps of textured ground. If it is None, they stay where they are.
    """
    field = scenery.airfield
    rays = hits.rays
    region = rays.region_around(airfield.locate(field).corners_m - rays.eye_m) if field else None
    if not textured:
        colours, steps = _sample_untextured(hits, terrain, scenery, haze)
        if field and region:
            airfield_colours, inside = _sample_airfield(hits.crop(region), field, terrain.palette)
            np.copyto(colours[region], airfield_colours, where=inside)
            steps[region][inside] = airfield_haze_step(field, rays.eye_m, haze)
        return colours, steps
    if field and region:
        colours, inside = _sample_airfield(hits.crop(region), field, terrain.palette)
        if inside.size < rays.length.size or not inside.all():
            airfield_colours = colours
            colours = _sample_textured(hits, terrain, scenery)
            np.copyto(colours[region], airfield_colours, where=inside)
    else:
        colours = _sample_textured(hits, terrain, scenery)
    steps = hits.range_steps(haze.step_m, haze.last) if mist_shifts is None else ragged_steps(hits, mist_shifts, haze)
    _add_grain(colours, hits)
    return colours, steps


def _add_grain(colours: Ints, hits: PlaneHits) -> None:
    """Mottle the colours by one shade, in place, where the ground is so near that a field would look flat."""
    texture = grain_texture()
    if hits.min_footprint(GRAIN_M) < 2**texture.coarsest:
        colours ^= texture.sample(
            hits.tiled_texels(GRAIN_M, texture.width, (0, 0)), hits.mip_level(GRAIN_M, texture.coarsest)
        )


def _sample_textured(hits: PlaneHits, terrain: Terrain, scenery: Scenery) -> Ints:
    """Return the palette indices of textured land and sea."""
    coords = hits.world_texels(TEXEL_M, ORIGIN_TEXEL)
    level = hits.mip_level(TEXEL_M, terrain.texture.coarsest)
    if scenery.coast is None:
        return terrain.colours_at(coords, level)
    seaward = terrain.seaward(coords, level, scenery.coast)
    ashore = seaward < 0
    if not (sea_region := bounding_region(~ashore)):
        return terrain.colours_at(coords, level)
    colours = np.empty(ashore.shape, np.uint8)
    colours[sea_region] = sea_colours(hits.rays.crop(sea_region), seaward[sea_region])
    if land_region := bounding_region(ashore):
        inland = terrain.colours_at(coords[:, *land_region].copy(), level[land_region[: 1 + hits.rays.banked]])
        np.copyto(colours[land_region], inland, where=ashore[land_region])
    return colours


def _sample_untextured(hits: PlaneHits, terrain: Terrain, scenery: Scenery, haze: HazeSteps) -> tuple[Ints, Ints]:
    """Return the palette indices and haze steps of untextured ground: solid land sections, lakes and the sea."""
    coords = hits.world_texels(TEXEL_M, ORIGIN_TEXEL)
    blurred, offshore = waveless_colours(
        terrain, coords, hits.mip_level(TEXEL_M, terrain.texture.coarsest), scenery.coast
    )
    water = blurred >= FIRST_WATER
    too_small = hits.mip_level(TEXEL_M * SECTION_TEXELS, 1) > 0  # A section smaller than a block would flicker.
    colours = np.where(too_small, blurred, terrain.section_colours_at(coords.copy()))
    colours[water] = palette_index("lake")
    return colours, polygon_haze_steps(coords, water, offshore, hits.rays.eye_m, haze)


def _sample_airfield(hits: PlaneHits, field: Airfield, palette: GroundPalette) -> tuple[Ints, Bools]:
    """Return the airfield's palette index for each ray, and a mask of the rays that hit the airfield."""
    placement = airfield.locate(field)
    texture = airfield.airfield_texture(palette)
    coords = hits.texel_coords(placement.texels_per_m, tuple(placement.texels_at(hits.rays.eye_m).tolist()))
    inside = airfield.covers(coords)
    return texture.sample(coords, hits.mip_level(airfield.TEXEL_M, texture.coarsest, _RUNWAY_MAX_ANISOTROPY)), inside
