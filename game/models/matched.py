"""The matched model: size for aspect and contrast for detection, both from the player's screen.

docs/matched.md derives it.
"""

import math

import numpy as np

from ..core.arrays import Floats
from ..core.units import FOOT_M, NM_M
from ..eye.observer import DAYLIGHT_CD_M2, EYE_ARCMIN, LEAST_CONTRAST, element_arcmin, ricco_sr
from ..optics.screen import ARCMIN_PER_RAD, Screen
from ..world.haze_table import KOSCHMIEDER
from .model import Inputs, Model

_TRUE_SIZE_M = 500 * FOOT_M
_FULL_SCALE_M = NM_M  # just short of where a real eye loses the aspect of a small fighter, head-on
_EASING_M = 200.0  # for each unit of scale; more than _TRUE_SIZE_M, so that size always shrinks with range
_SMEAR_PX = 3.0  # the area that falling across pixel edges adds to a speck
_HALF_ROW = 0.93  # stepped haze keeps more contrast than real air; this splits the difference with smooth haze
_POINT_BEYOND_M = 860.0  # where 2.5 m², the least that a fighter presents, starts to act as a point
_FLOOR_SHARE = 0.01  # the least contrast that can be seen, over that of grey paint against the sky


def _full_scale(screen: Screen) -> float:
    return max(element_arcmin(screen) / EYE_ARCMIN, 1.0)


def _scale(inputs: Inputs) -> Floats:
    """A power of range, which takes the same share from the closure cue all the way out."""
    full = _full_scale(inputs.screen)
    easing = math.log(max(_FULL_SCALE_M, _EASING_M * full) / _TRUE_SIZE_M)
    return np.asarray(full ** (np.log(np.maximum(inputs.range_m / _TRUE_SIZE_M, 1)) / easing).clip(max=1))


def _contrast(inputs: Inputs) -> Floats:
    """A point is seen by its contrast times its area, and a large shape by its contrast alone."""
    screen = inputs.screen
    pixel_rad = screen.pixel_arcmin / ARCMIN_PER_RAD
    magnification = _full_scale(screen) * screen.focal_px * pixel_rad
    needed_sr = ricco_sr(screen.monitor.sky_cd_m2) + LEAST_CONTRAST * _SMEAR_PX * pixel_rad**2
    point_gain = _HALF_ROW * needed_sr / ricco_sr(DAYLIGHT_CD_M2) / magnification**2
    near = 1 / (1 + (inputs.range_m / _POINT_BEYOND_M) ** 2)
    # Whatever is at the limit of sight deep in haze must be large.
    hazy = _FLOOR_SHARE * np.exp(KOSCHMIEDER * np.minimum(inputs.range_m / inputs.visibility_m, 1))
    return np.asarray(point_gain + (1 - point_gain) * np.maximum(near, hazy))


MATCHED = Model("matched", "Matched", "Size and contrast set from your screen, to match a real eye.", _scale, _contrast)
