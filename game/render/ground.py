"""The ground and the water, through the haze table."""

import math
from functools import lru_cache

import numpy as np

from ..arrays import Floats, Ints
from ..vision.haze import FLAT_WATER_CAP_M
from ..vision.sightings import Sightlines
from ..world.haze_table import HazeTable
from ..world.level import Airfield, Scenery
from . import airfield
from .haze_steps import HazeSteps
from .palette import COLOURS, FIRST_WATER, index
from .pixels import encode
from .rays import EAST, NORTH, Hits, Rays
from .terrain import LAKE_PLOT, SEA, SECTION, SIZE, TEXEL_M, Terrain, terrain

_RUNWAY_STRETCH = 2.5  # less blur than the land gets, or the runway would vanish on the approach


def draw_ground(pixels: Ints, rays: Rays, lines: Sightlines, textured: bool) -> None:
    scenery = lines.scene.scenery
    haze = HazeSteps.to_height(lines, 0.0)
    table = _table(lines.scene.haze_table, haze.rows)
    for cells in rays.facing(-1):
        hits = Hits(rays[cells], 0.0)
        colours, steps = _textured(hits, scenery, haze) if textured else _flat(hits, scenery, haze)
        if scenery.airfield:
            _lay_airfield(colours, None if textured else steps, hits.rays, scenery.airfield, haze)
        steps <<= 8
        steps += colours
        if rays.banked:
            np.copyto(pixels[cells], table.take(steps, mode="wrap"), where=hits.toward >= 0)
        else:
            table.take(steps, out=pixels[cells], mode="wrap")


@lru_cache(maxsize=4)
def _table(table: HazeTable, rows: tuple[float, ...]) -> Ints:
    return encode(table.through(COLOURS, np.array(rows)).reshape(-1, 3).T)


class _Land:
    """The countryside under some rays."""

    def __init__(self, hits: Hits, scenery: Scenery) -> None:
        self.terrain: Terrain = terrain(scenery.seed)
        self.east, self.north = (hits.tiled(axis, TEXEL_M, SIZE) for axis in (EAST, NORTH))
        level = hits.detail(TEXEL_M, self.terrain.texture.coarsest)
        self.colours = self.terrain.texture.sample(self.east, self.north, level)
        self.sea = None
        if scenery.coast is not None:
            tile_east = hits.rays.camera.position_m[0] / TEXEL_M // SIZE * SIZE
            offshore = self.terrain.shore.take(self.north & (SIZE - 1) & -1 << level, mode="wrap")
            offshore += int(scenery.coast / TEXEL_M - tile_east)
            offshore -= self.east | (1 << level) - 1  # by the mip texel, so that a far beach cannot blink
            self.sea = offshore >= 0
            np.copyto(self.colours, SEA.take(offshore, mode="clip"), where=self.sea)


def _textured(hits: Hits, scenery: Scenery, haze: HazeSteps) -> tuple[Ints, Ints]:
    return _Land(hits, scenery).colours, hits.steps(haze.step_m, haze.last)


def _flat(hits: Hits, scenery: Scenery, haze: HazeSteps) -> tuple[Ints, Ints]:
    """Solid polygons, each with the one row of its centre: sections of land, lakes and the sea."""
    land = _Land(hits, scenery)
    eye_east, eye_north = (hits.rays.camera.position_m[:2] / TEXEL_M % SIZE).tolist()
    water = land.colours >= FIRST_WATER
    side = np.where(water, np.int32(LAKE_PLOT), np.int32(SECTION))
    east = ((land.east & -side) + (side >> 1)).astype(np.float32) - eye_east
    north = ((land.north & -side) + (side >> 1)).astype(np.float32) - eye_north
    range_m = np.sqrt(east * east + north * north + (hits.gap_m / TEXEL_M) ** 2) * TEXEL_M
    if land.sea is not None:
        range_m[land.sea & water] = np.inf
    np.minimum(range_m, FLAT_WATER_CAP_M, out=range_m, where=water)
    sections = SIZE // SECTION
    number = (land.north // SECTION & sections - 1) * sections + (land.east // SECTION & sections - 1)
    too_small = hits.detail(TEXEL_M * SECTION, 1) > 0  # a section smaller than a block would blink
    colours = np.where(too_small, land.colours, land.terrain.flat.take(number))
    colours[water] = index("lake")
    return colours, (range_m / haze.step_m).clip(0, haze.last).astype(np.int32)


def _lay_airfield(colours: Ints, flat_steps: Ints | None, rays: Rays, field: Airfield, haze: HazeSteps) -> None:
    heading_rad = math.radians(field.heading)
    along = np.array([math.sin(heading_rad), math.cos(heading_rad), 0])
    across = np.array([along[1], -along[0], 0])
    offset_m = np.array([*field.position, 0]) - rays.camera.position_m
    corners_m: Floats = np.array([(a, b) for a in airfield.ALONG_M for b in airfield.ACROSS_M]) @ [along, across]
    if not (cells := rays.around(offset_m + corners_m)):
        return
    hits, texture, texel_m = Hits(rays[cells], 0.0), airfield.airfield_texture(), airfield.TEXEL_M
    u = hits.texels(along / texel_m, -float(offset_m @ along + airfield.ALONG_M[0]) / texel_m)
    v = hits.texels(across / texel_m, -float(offset_m @ across + airfield.ACROSS_M[0]) / texel_m)
    inside = (u.view(np.uint32) < texture.width) & (v.view(np.uint32) < texture.height)
    level = hits.detail(texel_m, texture.coarsest, _RUNWAY_STRETCH)
    np.copyto(colours[cells], texture.sample(u, v, level), where=inside)
    if flat_steps is not None:
        flat_steps[cells][inside] = min(math.hypot(*offset_m) // haze.step_m, haze.last)
