"""This module places the airfield and paints its texture.

The airfield's position is the middle of the runway, and the apron lies to the right of the runway.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ....core.arrays import Bools, Floats, Ints
from ....core.memory import level_cache
from ....world.level import Airfield
from ....world.motion.traffic import attitude
from ..rays import TEXEL_BIAS, Point
from ..texture import Texture
from .palette import GroundPalette, blank_texture, palette_index

TEXEL_M = 1.5
ALONG_M = (-1536.0, 1536.0)  # The texture covers this extent along the runway's heading.
ACROSS_M = (-238.5, 529.5)  # The texture covers this extent to the right of the centreline.
RUNWAY_WIDTH_M = 45.0
_RUNWAY_END_M = 1350.0
_ACROSS_TEXELS, _ALONG_TEXELS = (round((high - low) / TEXEL_M) for low, high in (ACROSS_M, ALONG_M))


class AirfieldPlacement(NamedTuple):
    """Holds the position and orientation of the airfield's texture in the world."""

    texels_per_m: Floats  # This (2, 3) matrix converts world metres to texels along and across the runway.
    corners_m: Floats  # The shape is (4, 3), and the first corner is the texture's origin.
    centre_m: Point

    def texels_at(self, point_m: Point) -> Floats:
        """Return the texture coordinates of a point in the world, along and across the runway."""
        return np.asarray(self.texels_per_m @ (point_m - self.corners_m[0]))


@lru_cache(maxsize=1)
def locate(field: Airfield) -> AirfieldPlacement:
    """Return where the airfield's texture lies in the world."""
    axes = attitude(math.radians(field.heading))[1::-1]
    corners_m = np.array([(along, across) for along in ALONG_M for across in ACROSS_M]) @ axes
    corners_m += (*field.position, 0)
    return AirfieldPlacement(axes / TEXEL_M, corners_m, tuple(corners_m.mean(axis=0).tolist()))


def covers(coords: Ints) -> Bools:
    """Return which (2, ...) int32 texel coordinates (along and across, plus TEXEL_BIAS) lie on the airfield."""
    along, across = (coords - TEXEL_BIAS).view(np.uint32)  # With unsigned values, one comparison tests both ends.
    return np.asarray((along < _ALONG_TEXELS) & (across < _ACROSS_TEXELS))


@level_cache(maxsize=5)
def airfield_texture(palette: GroundPalette) -> Texture:
    """Paint and return the airfield's texture of palette indices, which is indexed [across, along]."""
    texture = blank_texture((_ACROSS_TEXELS, _ALONG_TEXELS))
    ground = texture.levels[0]
    ground[:] = palette_index("verge")

    def paint(colour: int, along_m: float, length_m: float, across_m: float, width_m: float) -> None:
        rows, columns = (
            slice(round((middle - size / 2 - low) / TEXEL_M), round((middle + size / 2 - low) / TEXEL_M))
            for middle, size, low in ((across_m, width_m, ACROSS_M[0]), (along_m, length_m, ALONG_M[0]))
        )
        ground[rows, columns] = colour

    for across_m in range(-210, 510, 60):
        paint(palette_index("verge", 3), 0, 3072, across_m, 30)  # These are mown stripes.
    taxiway = palette_index("town", 5)
    white = palette_index("marking")
    paint(taxiway, 0, 2 * _RUNWAY_END_M, 180, 24)
    for along_m in (-1338, -600, 0, 600, 1338):
        paint(taxiway, along_m, 24, 90, 180)
    paint(palette_index("concrete"), 0, 900, 270, 204)
    for along_m in range(-420, 450, 60):
        paint(palette_index("concrete", 3), along_m, 1.5, 270, 204)
    paint(palette_index("road", 2), 0, 3072, 492, 9)
    for along_m in range(-375, 450, 150):
        paint(palette_index("concrete", 2), along_m, 72, 381, 18)
        # These are a hangar's shadow and the two slopes of its roof.
        paint(palette_index("hedge", 0), along_m + 6, 84, 426, 60)
        paint(palette_index("town", 7), along_m - 21, 42, 420, 60)
        paint(palette_index("worn", 2), along_m + 21, 42, 420, 60)

    paint(palette_index("road", 3), 0, 2 * _RUNWAY_END_M, 0, RUNWAY_WIDTH_M)
    for end in (-1, 1):
        paint(palette_index("worn", 4), end * 960, 420, 0, 15)  # Tyres leave rubber in the touchdown zone.
        for side in (-1, 1):
            for key_m in (5.25, 9.75, 14.25, 18.75):
                paint(white, end * (_RUNWAY_END_M - 30), 45, side * key_m, 1.5)
            paint(white, end * 1020, 60, side * 13.5, 9)
            for along_m in (1170, 870, 720):
                paint(white, end * along_m, 24, side * 12, 3)
    for along_m in range(-1230, 1260, 60):
        paint(white, along_m, 30, 0.75, 1.5)
    palette.build_mipmaps(texture)
    return texture
