"""This module finds the ground's palette index and quantised range where each ray meets land, sea or airfield."""

from typing import NamedTuple

import numpy as np

from ....core.arrays import Bools, Ints
from ....world.level import Airfield, Scenery
from ..haze_edges import ragged_steps
from ..haze_steps import HazeSteps
from ..rays import PlaneHits
from ..tiles import (
    Selection,
    any_by_tile,
    bounding_columns,
    copy_to_tiles,
    select,
    select_any,
    select_within,
    take_tiles,
)
from ..untextured_haze import airfield_haze_step, polygon_haze_steps, waveless_colours
from . import airfield
from .countryside import SECTION_TEXELS
from .palette import FIRST_WATER, GroundPalette, palette_index
from .sea import add_beach, sea_colours, wave_shades
from .terrain import GRAIN_M, ORIGIN_TEXEL, TEXEL_M, Terrain, grain_texture

_RUNWAY_MAX_ANISOTROPY = 2.5  # The airfield gets less blur than the land, or the runway would vanish on the approach.
_SURF_TEXELS = 24  # The sea's colour changes quickly up to this distance from the beach.
_SPARSE_ERROR_TEXELS = 2  # A ray hits within about this many texels of its sparse ray, counted in their mip level.


class _AirfieldHits(NamedTuple):
    """Holds the tiles and columns of rays in which the airfield shows."""

    tiles: Selection
    columns: slice
    inside: Bools  # This is True for those of the rays that hit the airfield.
    colours: Ints

    def copy_to(self, by_ray: Ints, values: Ints) -> None:
        """Replace the entries of the rays that hit the airfield, in an array that has an entry for every ray."""
        copy_to_tiles(by_ray[..., self.columns], self.tiles, values, self.inside)


def sample_ground(
    hits: PlaneHits, terrain: Terrain, scenery: Scenery, haze: HazeSteps, textured: bool
) -> tuple[Ints, Ints]:
    """Return the ground's palette index along each ray, and its range in whole steps of `haze.step_m`.

    The caller may overwrite both arrays.
    """
    on_field = _sample_airfield(hits, scenery.airfield, terrain.palette) if scenery.airfield else None
    if not textured:
        colours, steps = _sample_untextured(hits, terrain, scenery, haze)
        if scenery.airfield and on_field:
            on_field.copy_to(colours, on_field.colours)
            on_field.copy_to(steps, np.array(airfield_haze_step(scenery.airfield, hits.rays.eye_m, haze), steps.dtype))
        return colours, steps
    if on_field and on_field.inside.shape == hits.rays.shape and on_field.inside.all():
        colours = on_field.colours
    else:
        colours = _sample_textured(hits, terrain, scenery.coast)
        if on_field:
            on_field.copy_to(colours, on_field.colours)
    _add_grain(colours, hits)
    return colours, ragged_steps(hits, haze) if haze.ragged else hits.range_steps(haze.step_m, haze.last)


def _add_grain(colours: Ints, hits: PlaneHits) -> None:
    """Mottle the colours by one shade, in place, where the ground is so near that a field would look flat."""
    texture = grain_texture()
    if (tiles := hits.tiles_resolving(GRAIN_M * 2**texture.coarsest)) is not None:
        near = hits.subset(tiles)
        colours[tiles] ^= texture.sample(
            near.tiled_texels(GRAIN_M, texture.width, (0, 0)), near.mip_level(GRAIN_M, texture.coarsest)
        )


def _sample_textured(hits: PlaneHits, terrain: Terrain, coast_m: float | None) -> Ints:
    """Return the palette indices of textured land and sea."""
    if coast_m is None:
        return terrain.colours_at(*_land_texels(hits, terrain))
    if not hits.rays.banked:  # Level tiles are as wide as the picture, so few of them would hold only open sea.
        return _sample_coast(hits, terrain, coast_m)
    # The open sea is smooth, so the sparse rays are enough there. They also find the tiles that need every ray.
    coords, level = _land_texels(hits.sparse, terrain)
    seaward = terrain.seaward(coords, level, coast_m)
    error = _SPARSE_ERROR_TEXELS << level
    has_water = any_by_tile(seaward > -error)
    colours = np.empty(hits.rays.shape, np.uint8)
    if (inland := select(~has_water)) is not None:
        colours[inland] = terrain.colours_at(*_land_texels(hits.subset(inland), terrain))
    if (sea := select(has_water)) is not None:
        waves = wave_shades(hits.sparse.subset(sea))
        colours[sea] = hits.rays.upsample(sea_colours(take_tiles(seaward, sea), waves))
        if (shore := select(any_by_tile(seaward < error + _SURF_TEXELS)[sea])) is not None:
            tiles = select_within(sea, shore)
            colours[tiles] = _sample_coast(hits.subset(tiles), terrain, coast_m, take_tiles(waves, shore))
    return colours


def _sample_coast(hits: PlaneHits, terrain: Terrain, coast_m: float, waves: Ints | None = None) -> Ints:
    """Return the palette index of the land, beach or sea that each ray meets.

    `waves` is `wave_shades(hits.sparse)`, if the caller has computed that already.
    """
    coords, level = _land_texels(hits, terrain)
    seaward = terrain.seaward(coords, level, coast_m)
    ashore = seaward < 0
    offshore = ~ashore
    if (sea := select_any(offshore)) is None:
        return terrain.colours_at(coords, level)
    colours = np.empty(ashore.shape, np.uint8)
    columns = bounding_columns(offshore)
    waves = wave_shades(hits.subset(sea).sparse) if waves is None else take_tiles(waves, sea)
    seaward = np.ascontiguousarray(take_tiles(seaward, sea)[..., columns])
    at_sea = sea_colours(seaward, hits.rays.upsample(waves)[..., columns])
    add_beach(at_sea, seaward)
    colours[sea, :, columns] = at_sea
    if (land := select_any(ashore)) is not None:
        columns = bounding_columns(ashore)
        on_land = np.array([take_tiles(each, land)[..., columns] for each in coords])
        inland = terrain.colours_at(on_land, take_tiles(level, land))
        copy_to_tiles(colours[..., columns], land, inland, take_tiles(ashore, land)[..., columns])
    return colours


def _land_texels(hits: PlaneHits, terrain: Terrain) -> tuple[Ints, Ints]:
    """Return the terrain's texture coordinates and mip level where each ray meets the ground."""
    return hits.world_texels(TEXEL_M, ORIGIN_TEXEL), hits.mip_level(TEXEL_M, terrain.texture.coarsest)


def _sample_untextured(hits: PlaneHits, terrain: Terrain, scenery: Scenery, haze: HazeSteps) -> tuple[Ints, Ints]:
    """Return each ray's palette index and quantised range, for ground drawn as solid squares of land, lakes and sea."""
    coords, level = _land_texels(hits, terrain)
    blurred, offshore = waveless_colours(terrain, coords, level, scenery.coast)
    water = blurred >= FIRST_WATER
    too_small = hits.mip_level(TEXEL_M * SECTION_TEXELS, 1) > 0  # A section smaller than a block would flicker.
    colours = np.where(too_small, blurred, terrain.section_colours_at(coords.copy()))
    colours[water] = palette_index("lake")
    return colours, polygon_haze_steps(coords, water, offshore, hits.rays.eye_m, haze)


def _sample_airfield(hits: PlaneHits, field: Airfield, palette: GroundPalette) -> _AirfieldHits | None:
    """Return the rays that hit the airfield, or None if there are none."""
    placement = airfield.locate(field)
    east_m, north_m, _ = eye_m = hits.rays.eye_m
    if not (region := hits.rays.region_around(placement.corners_m - (east_m, north_m, hits.plane_distance_m))):
        return None
    tiles, columns = region
    hits = hits.subset(tiles)
    coords = hits.texel_coords(placement.texels_per_m, tuple(placement.texels_at(eye_m).tolist()), columns)
    inside = airfield.covers(coords)
    texture = airfield.airfield_texture(palette)
    level = hits.mip_level(airfield.TEXEL_M, texture.coarsest, _RUNWAY_MAX_ANISOTROPY)
    return _AirfieldHits(tiles, columns, inside, texture.sample(coords, level))
