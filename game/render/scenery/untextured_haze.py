"""This module computes haze for untextured ground, where each solid polygon is hazed by the range to its centre.

The ground is drawn by this rule. Aircraft drawing uses the same rule to find the haze row behind each aircraft.
"""

import math

import numpy as np

from ...core.arrays import Bools, Floats, Ints, clip
from ...optics.environment import Environment
from ...optics.haze import FLAT_WATER_CAP_M
from ...world.haze_table import LAST_HAZE_ROW
from ...world.level import Airfield
from .haze_steps import HazeSteps, haze_steps
from .land_cover import airfield
from .land_cover.countryside import LAKE_TEXELS, SECTION_TEXELS
from .land_cover.palette import FIRST_WATER, palette_index
from .land_cover.sea import BEACH_TEXELS
from .land_cover.terrain import ORIGIN_TEXEL, TEXEL_M, Terrain
from .rays import MAX_TEXEL_COORD, TEXEL_BIAS, Point


def waveless_colours(
    terrain: Terrain, coords: Ints, level: Ints | int, coast_m: float | None
) -> tuple[Ints, Bools | None]:
    """Return palette indices with one colour for the beach and one for the sea, and a mask of those two.

    The mask is None if there is no coast.
    """
    colours = terrain.colours_at(coords.copy(), level)
    if coast_m is None:
        return colours, None
    seaward = terrain.seaward(coords, level, coast_m)
    colours[seaward >= 0] = palette_index("sand")
    colours[seaward >= BEACH_TEXELS] = palette_index("sea")
    return colours, seaward >= 0


def polygon_haze_steps(coords: Ints, water: Bools, offshore: Bools | None, eye_m: Point, haze: HazeSteps) -> Ints:
    """Return the range to the centre of the ground polygon at each coordinate, in whole steps of `haze.step_m`.

    A polygon is a square of land, a lake or the sea. `coords` has shape (2, tiles, rows, columns). A beach is True in
    `offshore` but False in `water`, and counts as land. The range of water is capped at FLAT_WATER_CAP_M.
    """
    side = np.where(water, np.int32(LAKE_TEXELS), np.int32(SECTION_TEXELS))
    east, north = ((coords & -side) + (side >> 1)).astype(np.float32) - _eye_coords(eye_m)
    range_m = np.sqrt(east * east + north * north + (eye_m[2] / TEXEL_M) ** 2) * TEXEL_M
    if offshore is not None:
        range_m[offshore & water] = np.inf  # The sea has no centre, so it always takes the cap.
    np.minimum(range_m, FLAT_WATER_CAP_M, out=range_m, where=water)
    return clip(range_m / haze.step_m, 0, haze.last).astype(np.int32)


def airfield_haze_step(field: Airfield, eye_m: Point, haze: HazeSteps) -> int:
    """Return the airfield's range in whole steps of `haze.step_m`. It is a single polygon on top of the others."""
    return int(min(math.dist(airfield.locate(field).centre_m, eye_m) // haze.step_m, haze.last))


def untextured_rows_behind(environment: Environment, terrain: Terrain, offset_m: Floats) -> Floats:
    """Return the haze row of the ground polygon behind each aircraft, or the last row if the sky is behind it.

    `offset_m` holds the (count, 3) offsets from the eye. The finest mip level is used, because every screen must get
    the same answer however much it blurs a shore.
    """
    scenery = environment.scenery
    haze = haze_steps(environment, 0.0)
    eye_m = tuple(environment.camera.position_m.tolist())
    drop_m = -offset_m[:, 2]
    # This is the offset east and north from the eye to the ground behind each aircraft.
    from_eye_m = offset_m.T[:2] * (eye_m[2] / np.maximum(drop_m, 1e-9))
    coords = _to_int_coords(from_eye_m[:, None, None] / TEXEL_M + _eye_coords(eye_m))
    colours, offshore = waveless_colours(terrain, coords, 0, scenery.coast)
    steps = polygon_haze_steps(coords, colours >= FIRST_WATER, offshore, eye_m, haze).ravel()
    if scenery.airfield:
        placement = airfield.locate(scenery.airfield)
        on_field = _to_int_coords(
            placement.texels_per_m[:, :2] @ from_eye_m + (placement.texels_at(eye_m)[:, None] + TEXEL_BIAS)
        )
        steps[airfield.covers(on_field)] = airfield_haze_step(scenery.airfield, eye_m, haze)
    return np.where(drop_m > 0, np.take(haze.rows, steps), LAST_HAZE_ROW)


def _eye_coords(eye_m: Point) -> Floats:
    """Return the eye's (2, 1, 1, 1) position in the coordinates of `PlaneHits.world_texels`."""
    return np.array([[[[ORIGIN_TEXEL + each_m / TEXEL_M + TEXEL_BIAS]]] for each_m in eye_m[:2]], np.float32)


def _to_int_coords(texels: Floats) -> Ints:
    return clip(texels, -MAX_TEXEL_COORD, MAX_TEXEL_COORD).astype(np.int32)
