"""This module holds the formulas for the eye's contrast sensitivity, with their constants and sources.

`cpd` means cycles per degree, CSF means contrast sensitivity function, and dB is 20·log10 of a ratio.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats
from ..core.colour import LUMINANCE

# Published: Watson and Ahumada 2005, "A standard model for foveal detection of spatial contrast".
GAIN = 373.08
FALL_CPD = 4.1726
FALL_POWER = 0.7786
DIP_CPD = 1.3625
DIP_DEPTH = 0.8493
OBLIQUE_FROM_CPD = 3.48
OBLIQUE_SCALE_CPD = 13.57
APERTURE_DEG = 0.6273
POOLING_POWER = 2.4081
MODELFEST_CD_M2 = 30.0
# Published: Smith and Pokorny's cones, as in Viénot et al. 1999. The rows give L and S from linear sRGB, and M = Y − L.
_L_CONE = np.array([0.17882, 0.43516, 0.04119])
_S_CONE = np.array([0.00030, 0.00184, 0.01467])
CONES = np.array([_L_CONE, LUMINANCE - _L_CONE, _S_CONE], np.float32)

# These are our fits to the chromatic data gathered for castleCSF. Each holds the last three arguments of `colour_csf`.
RED_GREEN = (267.0, 8.4, 0.70)
BLUE_YELLOW = (44.7, 10.6, 0.73)
# These are our fits to Blackwell 1946. The last would be 30 for ModelFest alone.
# Using 50 divides the disagreement between the two data sets.
LUMINANCE_POWER = 0.06
DIM_CD_M2_PER_CPD2 = 0.33
STANDARD_DETAIL_CD_M2 = 50.0
# These are our fit to Virsu and Rovamo 1979, Wright and Johnston 1983, and Ashraf et al. 2025. See `eccentricity_gain`.
PERIPHERAL_LOSS_DB = 4.9
PERIPHERAL_HALF_CPD = 1.1
PERIPHERAL_DEG_POWER = 0.7
# These are our fits to Zhang and Geisler 2024. The first converts the spectral density of the CSF-filtered background
# to a multiple of the eye's own noise in a glimpse. The second is the eccentricity at which that multiple has doubled.
MASKING_GAIN_PER_DEG2 = 70.0
MASKING_DOUBLES_DEG = 6.0
# The standard model uses less of a large target's energy than of a small one's, and masking follows this power of that
# share. At 0, the loss is as great in clutter as without it. At 1, efficiency in clutter does not depend on size.
# This is our fit to one large target in noise.
MASKING_SIZE_POWER = 0.5
# A perfectly straight pattern has this share of the masking power of noise. This is our fit to Foley's data.
STRAIGHT_MASKING_SHARE = 0.11
_COARSEST_CPD = 0.25  # The data on eccentricity go no lower, so coarser patterns are taken to fade as this one does.
BETWEEN_PEOPLE_DB = 3.5  # Measured: this is the standard deviation among ModelFest's 16 people.
MAX_ADAPTATION_CD_M2 = 10_000.0  # Our choice: the fit is not extrapolated further, so more light does not help.
DARK_CD_M2 = 0.01  # Our choice: this is added to each background, so that contrast against black is finite.

# A "look" is a sensitivity multiplier for a viewing task. It divides the amplitude of the eye's own noise, so it
# multiplies every margin against a plain background.
GLIMPSE_LOOK = 1.0  # By definition, this is ModelFest's task: a quarter of a second, two choices, 84% correct.
# This is our fit to Blackwell's long exposures. It represents the drill, which has four choices and about 70% correct.
FORCED_CHOICE_LOOK = 4.4
CONFIDENCE = 2.4  # Published: Crumey 2014. This converts a forced-choice threshold to one for confident detection.
STEADY_LOOK = FORCED_CHOICE_LOOK / CONFIDENCE


@dataclass(frozen=True)
class Eye:
    """Describes an observer by one sensitivity multiplier, `look`, which covers both the person and the viewing task.

    Against a plain background, every margin is proportional to `look`. In clutter a margin rises less, towards a
    limit, because looking for longer does not average away a still background.
    """

    look: float = STEADY_LOOK

    def __post_init__(self) -> None:
        if not 0 < self.look < np.inf:
            raise ValueError(f"look must be above 0 and finite, not {self.look}")


TYPICAL_EYE = Eye()


def luminance_csf(cpd: Floats) -> Floats:
    """Return the contrast sensitivity to luminance at these frequencies, by Watson and Ahumada's HPmH function.

    >>> luminance_csf(np.array([0.0, 4.0, 30.0])).round().tolist()
    [56.0, 214.0, 7.0]
    """
    return np.asarray(GAIN * (1 / np.cosh((cpd / FALL_CPD) ** FALL_POWER) - DIP_DEPTH / np.cosh(cpd / DIP_CPD)))


def oblique_effect(across_cpd: Floats, down_cpd: Floats) -> Floats:
    """Return the factor by which sensitivity falls for fine, oblique gratings (Watson and Ahumada).

    >>> oblique_effect(np.array([17.05, 12.056, 2.0]), np.array([0.0, 12.056, 2.0])).round(3).tolist()
    [1.0, 0.368, 1.0]
    """
    cpd = np.maximum(np.hypot(across_cpd, down_cpd), OBLIQUE_FROM_CPD)
    sine_of_twice_the_slant = 2 * across_cpd * down_cpd / cpd**2
    return np.asarray(1 - (1 - np.exp((OBLIQUE_FROM_CPD - cpd) / OBLIQUE_SCALE_CPD)) * sine_of_twice_the_slant**2)


def aperture(off_gaze_deg: Floats) -> Floats:
    """Return the Gaussian foveal aperture's weight at these angles from the line of gaze (Watson and Ahumada).

    >>> aperture(np.array([0.0, 0.6273])).round(3).tolist()
    [1.0, 0.607]
    """
    return np.asarray(np.exp(-0.5 * (off_gaze_deg / APERTURE_DEG) ** 2))


def colour_csf(cpd: Floats, gain: float, fall_cpd: float, fall_power: float) -> Floats:
    """Return the contrast sensitivity of a colour-opponent channel. The low-pass form of the function is our own.

    >>> colour_csf(np.array([0.0, 4.0]), 100, 4, 0.7).round(1).tolist()
    [100.0, 36.8]
    """
    return np.asarray(gain * np.exp(-((cpd / fall_cpd) ** fall_power)))


def luminance_gain(cpd: Floats, cd_m2: Floats) -> Floats:
    """Return the sensitivity on a background of this luminance, relative to Watson and Ahumada's standard model.

    It is fitted from 4 to 2,700 cd/m². Below a luminance that grows as the square of the frequency, sensitivity is
    proportional to the square root of luminance (the de Vries-Rose law).

    >>> luminance_gain(np.array([0.0, 12.0]), np.array([[30.0], [3000.0]])).round(2).tolist()
    [[1.0, 0.87], [1.32, 1.83]]
    """
    cd_m2 = np.minimum(cd_m2, MAX_ADAPTATION_CD_M2)
    dim_cd_m2 = DIM_CD_M2_PER_CPD2 * cpd**2
    detail = np.sqrt((1 + dim_cd_m2 / STANDARD_DETAIL_CD_M2) / (1 + dim_cd_m2 / cd_m2))
    return np.asarray((cd_m2 / MODELFEST_CD_M2) ** LUMINANCE_POWER * detail)


def eccentricity_gain(cpd: Floats, off_gaze_deg: Floats) -> Floats:
    """Return the sensitivity at an angle from the line of gaze, relative to that at the fovea, on a plain background.

    The loss in dB is a power of eccentricity. It rises with frequency, and levels off for fine patterns.

    >>> eccentricity_gain(np.array([[1.1], [9.9]]), np.array([0.0, 1.0, 10.0])).round(2).tolist()
    [[1.0, 0.75, 0.24], [1.0, 0.6, 0.08]]
    """
    cpd = np.maximum(cpd, _COARSEST_CPD)
    loss_db = PERIPHERAL_LOSS_DB * cpd / (cpd + PERIPHERAL_HALF_CPD)
    return np.asarray(10 ** (-loss_db * np.abs(off_gaze_deg) ** PERIPHERAL_DEG_POWER / 20))


def masking_growth(off_gaze_deg: Floats) -> Floats:
    """Return the factor by which the power of clutter counts for more at an angle from the line of gaze.

    Peripheral vision pools over a region that grows with eccentricity, so it takes in more of the background.
    """
    return 1 + np.abs(off_gaze_deg) / MASKING_DOUBLES_DEG


def contrast_matrices(background: Floats) -> Floats:
    """Return the matrices that convert a change in linear RGB to a contrast in each of CHANNELS.

    `background` is linear RGB shaped (count, 3), and the result is shaped (count, 3, 3). The contrasts are ΔY/Y,
    ΔL/L − ΔM/M and ΔS/S − ΔY/Y, so a shadow has no colour contrast:

    >>> sky = np.array([0.4, 0.5, 0.8])
    >>> np.abs(contrast_matrices(sky[None])[0] @ (-sky / 2)).round(3).tolist()
    [0.5, 0.0, 0.0]
    """
    return np.asarray(_OPPONENTS @ (_RECEPTORS / (background @ _RECEPTORS.T)[:, :, None]), np.float32)


_RECEPTORS = np.vstack([LUMINANCE, CONES])
_OPPONENTS = np.array([[1, 0, 0, 0], [0, 1, -1, 0], [-1, 0, 0, 1]], np.float32)


class Channel(NamedTuple):
    """Describes one visual channel: luminance, red-green or blue-yellow, in the order of CHANNELS."""

    csf: Callable[[Floats, Floats], Floats]  # It takes the horizontal and vertical frequencies, in cpd.
    max_cpd: float  # Our choice: higher frequencies are too faint to matter.


CHANNELS = (
    Channel(lambda across, down: luminance_csf(np.hypot(across, down)) * oblique_effect(across, down), 40.0),
    Channel(lambda across, down: colour_csf(np.hypot(across, down), *RED_GREEN), 24.0),
    Channel(lambda across, down: colour_csf(np.hypot(across, down), *BLUE_YELLOW), 24.0),
)
