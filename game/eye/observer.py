"""What an eye can see, from two published rules: Crumey's contrast threshold and Johnson's criterion."""

import math

import numpy as np

from ..core.arrays import Floats
from ..optics.screen import ARCMIN_PER_RAD, Screen
from ..world.haze_table import KOSCHMIEDER

DAYLIGHT_CD_M2 = 3000.0
CONFIDENCE = 2.4  # turns a forced-choice threshold into confident seeing
LEAST_CONTRAST = 0.00272  # the forced-choice threshold of a very large target
EYE_ARCMIN = 1.0  # the finest element that an eye resolves
ASPECT_ELEMENTS = 2.8  # Johnson's 1.4 line pairs for orientation, across the square root of the area


def ricco_sr(background_cd_m2: float) -> float:
    """Contrast times solid angle at which a point is just detected, by forced choice."""
    return float((1.772e-4 * background_cd_m2**-0.25 + 7.167e-5) ** 2)


def threshold(area_sr: Floats, background_cd_m2: float) -> Floats:
    """The Weber contrast needed for confident seeing: Crumey 2014, daylight branch (3.4 cd/m² and up)."""
    power = 1.146 - 0.0885 * math.log10(background_cd_m2)
    point = ricco_sr(background_cd_m2) / area_sr
    return np.asarray(CONFIDENCE * (point**power + LEAST_CONTRAST**power) ** (1 / power))


def real_margin(
    area_m2: float, contrast: float, range_m: Floats, visibility_m: float, brightness: float = 1.0
) -> Floats:
    """Contrast over threshold in real air; the target is seen at 1 and above. The sky's `brightness` is 1."""
    apparent = contrast * np.exp(-KOSCHMIEDER * range_m / visibility_m)
    return np.asarray(apparent / threshold(area_m2 / range_m**2, DAYLIGHT_CD_M2 * brightness))


def screen_margin(ink_px: Floats, energy_px: Floats, pixel_arcmin: Floats, background_cd_m2: float) -> Floats:
    """The same for pictures whose pixels' contrasts c sum to `ink_px` = Σ|c| and `energy_px` = Σc²."""
    blank = ink_px == 0
    contrast = np.where(blank, 1, energy_px) / np.where(blank, 1, ink_px)
    area_sr = np.where(blank, 1, ink_px) / contrast * (pixel_arcmin / ARCMIN_PER_RAD) ** 2
    return np.where(blank, 0, contrast / threshold(area_sr, background_cd_m2))


def element_arcmin(screen: Screen) -> float:
    """The angle in the scene of the finest thing that the player resolves, at the centre of the screen."""
    return max(1.0, EYE_ARCMIN / screen.pixel_arcmin) * ARCMIN_PER_RAD / screen.focal_px


def aspect_margin(area_sr: Floats, element_arcmin: float = EYE_ARCMIN) -> Floats:
    """Elements across a shape, over the number needed to tell which way it points."""
    return np.asarray(np.sqrt(area_sr) * ARCMIN_PER_RAD / element_arcmin / ASPECT_ELEMENTS)
