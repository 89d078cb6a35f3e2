"""This module finds the palette index and the haze step where each ray hits the land, the sea or the airfield."""

import numpy as np

from ....core.arrays import Bools, Ints
from ....world.level import Airfield, Scenery
from ..haze_steps import HazeSteps
from ..rays import PlaneHits, bounding_region
from ..untextured_haze import airfield_haze_step, polygon_haze_steps, waveless_colours
from . import airfield
from .countryside import SECTION_TEXELS
from .palette import FIRST_WATER, palette_index
from .sea import sea_colours
from .terrain import GRAIN_M, ORIGIN_TEXEL, TEXEL_M, Terrain, grain_texture

_RUNWAY_MAX_ANISOTROPY = 2.5  # The airfield gets less blur than the land, or the runway would vanish on the approach.


def sample_ground(
    hits: PlaneHits, terrain: Terrain, scenery: Scenery, haze: HazeSteps, textured: bool
) -> tuple[Ints, Ints]:
    """Return a palette index and a haze step for each ray, as two arrays that the caller may overwrite."""
    field = scenery.airfield
    rays = hits.rays
    if not (field and (region := rays.region_around(airfield.locate(field).corners_m - rays.eye_m))):
        colours, steps = (_sample_textured if textured else _sample_untextured)(hits, terrain, scenery, haze)
    else:
        airfield_colours, inside = _sample_airfield(hits.crop(region), field)
        if textured and inside.size == rays.length.size and inside.all():
            colours = airfield_colours
            steps = hits.range_steps(haze.step_m, haze.last)
        else:
            colours, steps = (_sample_textured if textured else _sample_untextured)(hits, terrain, scenery, haze)
            np.copyto(colours[region], airfield_colours, where=inside)
        if not textured:
            steps[region][inside] = airfield_haze_step(field, rays.eye_m, haze)
    if textured:
        _add_grain(colours, hits)
    return colours, steps


def _add_grain(colours: Ints, hits: PlaneHits) -> None:
    """Mottle the colours by one shade, in place, where the ground is so near that a field would look flat."""
    texture = grain_texture()
    if hits.min_footprint(GRAIN_M) < 2**texture.coarsest:
        colours ^= texture.sample(
            hits.tiled_texels(GRAIN_M, texture.width, (0, 0)), hits.mip_level(GRAIN_M, texture.coarsest)
        )


def _sample_textured(hits: PlaneHits, terrain: Terrain, scenery: Scenery, haze: HazeSteps) -> tuple[Ints, Ints]:
    """Return the palette indices and the haze steps of textured land and sea."""
    coords = hits.world_texels(TEXEL_M, ORIGIN_TEXEL)
    level = hits.mip_level(TEXEL_M, terrain.texture.coarsest)
    steps = hits.range_steps(haze.step_m, haze.last)
    if scenery.coast is None:
        return terrain.colours_at(coords, level), steps
    seaward = terrain.seaward(coords, level, scenery.coast)
    ashore = seaward < 0
    if not (sea_region := bounding_region(~ashore)):
        return terrain.colours_at(coords, level), steps
    colours = np.empty(ashore.shape, np.uint8)
    colours[sea_region] = sea_colours(hits.rays.crop(sea_region), seaward[sea_region])
    if land_region := bounding_region(ashore):
        inland = terrain.colours_at(coords[:, *land_region].copy(), level[land_region[: 1 + hits.rays.banked]])
        np.copyto(colours[land_region], inland, where=ashore[land_region])
    return colours, steps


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


def _sample_airfield(hits: PlaneHits, field: Airfield) -> tuple[Ints, Bools]:
    """Return the airfield's palette index for each ray, and a mask of the rays that hit the airfield."""
    placement = airfield.locate(field)
    texture = airfield.airfield_texture()
    coords = hits.texel_coords(placement.texels_per_m, tuple(placement.texels_at(hits.rays.eye_m).tolist()))
    inside = airfield.covers(coords)
    return texture.sample(coords, hits.mip_level(airfield.TEXEL_M, texture.coarsest, _RUNWAY_MAX_ANISOTROPY)), inside
