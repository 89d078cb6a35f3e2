"""The ground and the water, through the haze table."""

import math
from functools import lru_cache

import numpy as np

from ...core.arrays import Bools, Floats, Ints
from ...optics.haze import FLAT_WATER_CAP_M
from ...optics.vista import Vista
from ...world.haze_table import LAST_ROW, HazeTable
from ...world.level import Airfield, Scenery
from ...world.motion.traffic import attitude
from ..pixels import encode
from . import airfield
from .haze_steps import HazeSteps, haze_steps
from .palette import COLOURS, FIRST_WATER, index
from .rays import TEXEL_BIAS, Hits, Rays
from .terrain import GRAIN_M, LAKE_PLOT, SEA, SECTION, SIZE, TEXEL_M, Terrain, grain

_ORIGIN = 85.3  # texels; on a boundary of every mip level, a camera at the world's origin would look down a seam
_RUNWAY_STRETCH = 2.5  # less blur than the land gets, or the runway would vanish on the approach


def ground_shows_below(vista: Vista, textured: bool) -> float:
    """How steeply a ray must sink to show any ground. Flat water shows through any haze."""
    return haze_steps(vista, 0.0).hidden_below if textured else 0.0


def draw_ground(pixels: Ints, rays: Rays, vista: Vista, land: Terrain, textured: bool) -> None:
    scenery, haze = vista.scenery, haze_steps(vista, 0.0)
    table, least = _table(vista.haze_table, haze.rows), ground_shows_below(vista, textured)
    for cells in rays.facing(-1, least):
        hits = Hits(rays.part(cells), 0.0)
        colours, steps = (_textured if textured else _flat)(hits, land, scenery, haze)
        if scenery.airfield:
            _lay_airfield(colours, None if textured else steps, hits.rays, scenery.airfield, haze)
        if textured:
            _add_grain(colours, hits)
        steps <<= 8
        steps += colours
        if rays.banked:
            np.copyto(pixels[cells], table.take(steps, mode="wrap"), where=hits.toward >= least)
        else:
            (rows,) = (hits.toward[:, 0] >= least).nonzero()
            if len(rows):
                shown = slice(rows[0], rows[-1] + 1)
                table.take(steps[shown], out=pixels[cells][shown], mode="wrap")


@lru_cache(maxsize=4)
def _table(table: HazeTable, rows: tuple[float, ...]) -> Ints:
    return encode(table.through(COLOURS, np.array(rows)).reshape(-1, 3).T)


def _land(hits: Hits, places: Ints, land: Terrain, scenery: Scenery) -> tuple[Ints, Bools | None]:
    """The colour of the countryside at some places, which it overwrites, and where that is sea."""
    level = hits.detail(TEXEL_M, land.texture.coarsest)
    if scenery.coast is None:
        return land.texture.sample(places, level), None
    tile_east = (_ORIGIN + hits.rays.eye_m[0] / TEXEL_M) // SIZE * SIZE - _ORIGIN
    offshore = land.shore.take(places[1] & (SIZE - 1) & -1 << level, mode="wrap")
    offshore += int(scenery.coast / TEXEL_M - tile_east) + TEXEL_BIAS
    offshore -= places[0] | (1 << level) - 1  # by the mip texel, so that a far beach cannot blink
    colours, sea = land.texture.sample(places, level), offshore >= 0
    np.copyto(colours, SEA.take(offshore, mode="clip"), where=sea)
    return colours, sea


def _add_grain(colours: Ints, hits: Hits) -> None:
    """Close to the ground, where a field would be one flat colour, it is mottled by one shade."""
    texture = grain()
    if hits.finest(GRAIN_M) < 2**texture.coarsest:
        colours ^= texture.sample(hits.tiled(GRAIN_M, texture.width, (0, 0)), hits.detail(GRAIN_M, texture.coarsest))


def _textured(hits: Hits, land: Terrain, scenery: Scenery, haze: HazeSteps) -> tuple[Ints, Ints]:
    return _land(hits, hits.tiled(TEXEL_M, SIZE, (_ORIGIN, _ORIGIN)), land, scenery)[0], hits.steps(
        haze.step_m, haze.last
    )


def _flat(hits: Hits, land: Terrain, scenery: Scenery, haze: HazeSteps) -> tuple[Ints, Ints]:
    """Solid polygons, each with the one row of its centre: sections of land, lakes and the sea."""
    places = hits.tiled(TEXEL_M, SIZE, (_ORIGIN, _ORIGIN))
    blurred, sea = _land(hits, places.copy(), land, scenery)
    water = blurred >= FIRST_WATER
    side = np.where(water, np.int32(LAKE_PLOT), np.int32(SECTION))
    eye = ((_ORIGIN + np.array(hits.rays.eye_m[:2]) / TEXEL_M) % SIZE + TEXEL_BIAS).astype(np.float32)[:, None, None]
    east, north = ((places & -side) + (side >> 1)).astype(np.float32) - eye
    range_m = np.sqrt(east * east + north * north + (hits.gap_m / TEXEL_M) ** 2) * TEXEL_M
    if sea is not None:
        range_m[sea & water] = np.inf
    np.minimum(range_m, FLAT_WATER_CAP_M, out=range_m, where=water)
    column, row = (places & SIZE - 1) // SECTION
    too_small = hits.detail(TEXEL_M * SECTION, 1) > 0  # a section smaller than a block would blink
    colours = np.where(too_small, blurred, land.flat.take(row * (SIZE // SECTION) + column))
    colours[water] = index("lake")
    return colours, (range_m / haze.step_m).clip(0, haze.last).astype(np.int32)


def flat_rows_behind(vista: Vista, land: Terrain, offset_m: Floats) -> Floats:
    """The row of the untextured polygon behind each aircraft, or the last row where the sky is."""
    scenery, haze, eye_m = vista.scenery, haze_steps(vista, 0.0), vista.camera.position_m
    sinking = offset_m[:, 2] < 0
    reach = np.minimum(eye_m[2] / np.maximum(-offset_m[:, 2], 1e-9), 1e6)
    place = (eye_m[:2] + offset_m[:, :2] * reach[:, None]) / TEXEL_M + _ORIGIN
    east, north = (np.floor(place) % SIZE).astype(np.intp).T
    sea = np.zeros(len(east), bool)
    if scenery.coast is not None:
        sea = place[:, 0] - _ORIGIN < scenery.coast / TEXEL_M + land.shore[north]
    water = sea | (land.texture.levels[0][north, east] >= FIRST_WATER)
    side = np.where(water, LAKE_PLOT, SECTION)[:, None]
    centre_m = ((place // side + 0.5) * side - _ORIGIN) * TEXEL_M - eye_m[:2]
    range_m = np.where(sea, np.inf, np.hypot(np.hypot(*centre_m.T), eye_m[2]))
    steps = np.minimum(range_m, np.where(water, FLAT_WATER_CAP_M, np.inf)) / haze.step_m
    return np.where(sinking, np.take(haze.rows, np.minimum(steps, haze.last).astype(np.intp)), LAST_ROW)


@lru_cache(maxsize=1)
def _survey(field: Airfield) -> tuple[Floats, Floats]:
    """The texels that a metre makes along and across the airfield, and its corners, the texture's origin first."""
    axes = attitude(math.radians(field.heading))[1::-1]
    corners_m = np.array([(along, across) for along in airfield.ALONG_M for across in airfield.ACROSS_M]) @ axes
    return axes / airfield.TEXEL_M, corners_m + np.array([*field.position, 0])


def _lay_airfield(colours: Ints, flat_steps: Ints | None, rays: Rays, field: Airfield, haze: HazeSteps) -> None:
    per_m, corners_m = _survey(field)
    offsets_m = corners_m - rays.eye_m
    if not (cells := rays.around(offsets_m)):
        return
    hits, texture = Hits(rays.part(cells), 0.0), airfield.airfield_texture()
    u, v = places = hits.texels(per_m, tuple((per_m @ -offsets_m[0]).tolist()))
    inside = ((u - TEXEL_BIAS).view(np.uint32) < texture.width) & ((v - TEXEL_BIAS).view(np.uint32) < texture.height)
    level = hits.detail(airfield.TEXEL_M, texture.coarsest, _RUNWAY_STRETCH)
    np.copyto(colours[cells], texture.sample(places, level), where=inside)
    if flat_steps is not None:
        flat_steps[cells][inside] = min(math.hypot(*offsets_m.mean(axis=0)) // haze.step_m, haze.last)
