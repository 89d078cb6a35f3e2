"""Paints the airfield. Its position is the middle of the runway, and its apron lies to the right."""

from functools import cache

from .palette import blank_texture, index, shrink
from .texture import Texture

TEXEL_M = 1.5
ALONG_M = (-1536.0, 1536.0)  # the painted ground, along the runway's heading
ACROSS_M = (-238.5, 529.5)  # and to its right
RUNWAY_WIDTH_M = 45.0
_RUNWAY_END_M = 1350.0


@cache
def airfield_texture() -> Texture:
    """Indexed [across, along]."""
    across, along = (round((high - low) / TEXEL_M) for low, high in (ACROSS_M, ALONG_M))
    texture = blank_texture((across, along))
    ground = texture.levels[0]
    ground[:] = index("verge")

    def paint(colour: int, along_m: float, length_m: float, across_m: float, width_m: float) -> None:
        rows, columns = (
            slice(round((middle - size / 2 - low) / TEXEL_M), round((middle + size / 2 - low) / TEXEL_M))
            for middle, size, low in ((across_m, width_m, ACROSS_M[0]), (along_m, length_m, ALONG_M[0]))
        )
        ground[rows, columns] = colour

    for across_m in range(-210, 510, 60):
        paint(index("verge", 3), 0, 3072, across_m, 30)  # mown stripes
    taxiway, white = index("town", 5), index("marking")
    paint(taxiway, 0, 2 * _RUNWAY_END_M, 180, 24)
    for along_m in (-1338, -600, 0, 600, 1338):
        paint(taxiway, along_m, 24, 90, 180)
    paint(index("concrete"), 0, 900, 270, 204)
    for along_m in range(-420, 450, 60):
        paint(index("concrete", 3), along_m, 1.5, 270, 204)
    paint(index("road", 2), 0, 3072, 492, 9)
    for along_m in range(-375, 450, 150):
        paint(index("concrete", 2), along_m, 72, 381, 18)
        paint(index("hedge", 0), along_m + 6, 84, 426, 60)  # a hangar's shadow, then its two roof slopes
        paint(index("town", 7), along_m - 21, 42, 420, 60)
        paint(index("worn", 2), along_m + 21, 42, 420, 60)

    paint(index("road", 3), 0, 2 * _RUNWAY_END_M, 0, RUNWAY_WIDTH_M)
    for end in (-1, 1):
        paint(index("worn", 4), end * 960, 420, 0, 15)  # rubber
        for side in (-1, 1):
            for key_m in (5.25, 9.75, 14.25, 18.75):
                paint(white, end * (_RUNWAY_END_M - 30), 45, side * key_m, 1.5)
            paint(white, end * 1020, 60, side * 13.5, 9)
            for along_m in (1170, 870, 720):
                paint(white, end * along_m, 24, side * 12, 3)
    for along_m in range(-1230, 1260, 60):
        paint(white, along_m, 30, 0.75, 1.5)
    shrink(texture)
    return texture
