"""This module estimates how visible a contrail is without drawing it, to decide when to run the observer."""

import numpy as np

from ..core.arrays import Floats
from ..eye import TYPICAL_EYE
from ..world.contrails import contrail_opacity, contrail_width_m
from .viewer import Viewer

# These are fitted to the observer's margins for an F-16 from 10 to 40 nm, for a real pilot and for a laptop.
_TYPICAL_AGE_S = np.array(1.5)
_MARGIN_PER_ARCMIN = 21.0  # This is for each unit of the contrail's width at the eye, times its opacity.
_END_ON_POWER = -0.42  # The margin follows this power of the sine of the angle between the trail and the sight line.
_MIN_SINE = 0.05


def rough_contrail_margins(viewer: Viewer, span_m: float, range_m: Floats, nose_cosine: Floats) -> Floats:
    """Return a rough detection margin for an aircraft's contrail at each range, against the day sky in clear air.

    `nose_cosine` is the cosine of the angle between the aircraft's nose and the sight line.
    """
    span = np.array(span_m)
    width_m = contrail_width_m(span, _TYPICAL_AGE_S) * contrail_opacity(span, _TYPICAL_AGE_S)
    width_arcmin = width_m * viewer.screen.focal_px / np.maximum(range_m, 1) * viewer.pixel_arcmin
    sine = np.sqrt(np.maximum(1 - nose_cosine**2, _MIN_SINE**2))
    return np.asarray(_MARGIN_PER_ARCMIN * width_arcmin * sine**_END_ON_POWER * viewer.eye.look / TYPICAL_EYE.look)
