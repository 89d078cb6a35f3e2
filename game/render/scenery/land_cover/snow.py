"""This module paints snow: open drifts in zone 0, frozen lakes and copses in zone 1, and wooded hills in zone 2.

docs/science/scenery.md gives the source of each reflectance. The shapes were chosen by eye.
"""

from functools import cache

import numpy as np

from ....core.arrays import Ints
from .corner_tiles import NoiseBand, TileFields, WildLand, hillshade, texels_from_zero, wave_phase
from .palette import GroundPalette, Ramp

# A slope that faces away from the sun is lit mostly by the sky, so it is bluer. The lightest shade is just under white.
_SNOW = Ramp((0.50, 0.59, 0.76), (0.98, 0.98, 0.98), 40)
_LEVEL_SNOW = 0.74  # This lightness on that ramp has a reflectance of 0.91.
_WOODS = Ramp((0.029, 0.047, 0.048), (0.72, 0.77, 0.86), 56)  # This runs from closed canopy to a few trees on snow.
_ICE = Ramp((0.27, 0.42, 0.56), (0.80, 0.87, 0.94), 32)
_LEVEL_ICE = 0.0  # This lightness on that ramp has a reflectance of 0.6.


@cache
def _palette() -> GroundPalette:
    recoloured = {
        "verge": (234, 239, 247),
        "hedge": (100, 112, 136),
        "marsh": (120, 132, 144),
        "roof": (150, 158, 170),
        "town": (132, 136, 142),
        "concrete": (168, 172, 178),
        "road": (128, 131, 136),
        "worn": (92, 95, 100),
        # The beach is a shelf of ice, and the shallows are grey with slush.
        "sand": (226, 234, 242),
        "lake": (44, 86, 124),
        "shallows": (60, 102, 132),
        "shoal": (112, 146, 168),
        "surf": (204, 220, 232),
    }
    return GroundPalette.from_ramps((_SNOW, _WOODS, _ICE), recoloured, has_lakes=False)


def _paint_tile(fields: TileFields, _: np.random.Generator) -> Ints:
    shade = _palette().shade
    basins, streams, stands, hills, gusts = fields.noise
    mottle = fields.mottle
    slope = hillshade(hills - 0.8 * np.abs(streams))

    phase = wave_phase(9, 24) + 1.1 * hills + 0.45 * gusts
    phase -= np.floor(phase)
    drift_height = (0.75 - 0.3 * fields.zone + 0.4 * gusts).clip(0, 1.3)
    drifts = np.where(phase < 0.7, 0.3 * phase, 2.6 * (phase - 1)) * drift_height
    relief = 3.2 * slope + drifts + 0.04 * mottle
    # Level snow is nearly white already, so a sunlit slope gains less light than a shaded slope loses.
    tile = shade(_SNOW, _LEVEL_SNOW + np.minimum(relief, 0.45 * relief))

    from_stream = texels_from_zero(streams)
    depth = basins - 0.95 - 0.7 * np.abs(fields.zone - 1) + 0.015 * mottle
    # Trees grow best in the shelter of streams and shores.
    growth = 0.75 * stands + 1.05 * fields.zone - 1.65 + 0.9 / (1 + 0.06 * from_stream**2) + 0.2 * mottle
    growth += np.clip(0.6 + 2 * depth, 0, 0.6)
    trees = shade(_WOODS, 0.5 - 0.8 * growth.clip(0, 1.05) + 0.2 * fields.speckle + 1.6 * slope)
    np.copyto(tile, trees, where=growth + 0.22 * fields.speckle > 0.05)

    # The wind sweeps some of the ice bare, and leaves streaks of snow on the rest.
    streaks = 0.3 * gusts + 0.25 * np.abs(2 * phase - 1) + 0.06 * mottle - 0.15
    ice = shade(_ICE, _LEVEL_ICE + streaks + (0.9 - 6 * depth).clip(0, 0.6))
    np.copyto(tile, ice, where=(depth > 0) | (from_stream < 1.1))
    return tile


SNOW = WildLand(
    _palette,
    (NoiseBand(2, -0.2, 0.45), NoiseBand(0.9, -0.6), NoiseBand(2, 0.3, 0.7), NoiseBand(3, -0.8), NoiseBand(7, 0)),
    _paint_tile,
)
