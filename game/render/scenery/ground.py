"""The ground and the water, through the haze table."""

from functools import lru_cache

import numpy as np

from ...core.arrays import Bools, Ints
from ...optics.vista import Vista
from ...world.haze_table import HazeTable
from ...world.level import Airfield, Scenery
from ..pixels import encode
from . import airfield
from .flat_haze import airfield_step, country_steps
from .haze_steps import HazeSteps, haze_steps
from .palette import COLOURS, FIRST_WATER, index
from .rays import Hits, Rays
from .terrain import GRAIN_M, ORIGIN, SECTION, SIZE, TEXEL_M, Terrain, grain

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
    return land.colours_at(places, hits.detail(TEXEL_M, land.texture.coarsest), scenery.coast, hits.rays.eye_m[0])


def _add_grain(colours: Ints, hits: Hits) -> None:
    """Close to the ground, where a field would be one flat colour, it is mottled by one shade."""
    texture = grain()
    if hits.finest(GRAIN_M) < 2**texture.coarsest:
        colours ^= texture.sample(hits.tiled(GRAIN_M, texture.width, (0, 0)), hits.detail(GRAIN_M, texture.coarsest))


def _textured(hits: Hits, land: Terrain, scenery: Scenery, haze: HazeSteps) -> tuple[Ints, Ints]:
    return _land(hits, hits.tiled(TEXEL_M, SIZE, (ORIGIN, ORIGIN)), land, scenery)[0], hits.steps(
        haze.step_m, haze.last
    )


def _flat(hits: Hits, land: Terrain, scenery: Scenery, haze: HazeSteps) -> tuple[Ints, Ints]:
    """Solid polygons: sections of land, lakes and the sea."""
    places = hits.tiled(TEXEL_M, SIZE, (ORIGIN, ORIGIN))
    blurred, offshore = _land(hits, places.copy(), land, scenery)
    water = blurred >= FIRST_WATER
    column, row = (places & SIZE - 1) // SECTION
    too_small = hits.detail(TEXEL_M * SECTION, 1) > 0  # a section smaller than a block would blink
    colours = np.where(too_small, blurred, land.flat.take(row * (SIZE // SECTION) + column))
    colours[water] = index("lake")
    return colours, country_steps(places, water, offshore, hits.rays.eye_m, haze)


def _lay_airfield(colours: Ints, flat_steps: Ints | None, rays: Rays, field: Airfield, haze: HazeSteps) -> None:
    site = airfield.survey(field)
    if not (cells := rays.around(site.corners_m - rays.eye_m)):
        return
    hits, texture = Hits(rays.part(cells), 0.0), airfield.airfield_texture()
    places = hits.texels(site.per_m, tuple(site.texels_at(rays.eye_m).tolist()))
    inside = airfield.covers(places)
    level = hits.detail(airfield.TEXEL_M, texture.coarsest, _RUNWAY_STRETCH)
    np.copyto(colours[cells], texture.sample(places, level), where=inside)
    if flat_steps is not None:
        flat_steps[cells][inside] = airfield_step(field, rays.eye_m, haze)
