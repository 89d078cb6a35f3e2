"""How soon an aircraft is found by someone who does not know just where to look."""

import math

import numpy as np

from ..core.arrays import Floats
from ..core.units import KNOT_MPS

LOOKS_PER_S = 3.0  # the usual rate of fixations in search
UNALERTED_FIELD_DEG2 = 36_000.0  # our fit to Andrews's unalerted rate
ALERTED_GAIN = 8.0  # published: Andrews, MIT Lincoln Laboratory ATC-151. Being told where to look narrows the field
CLOSURE_M_S = 360 * KNOT_MPS  # by definition of the search range: 360 kt
_STEPS = 512  # of range, over which rates are summed


def cap_deg2(radius_deg: Floats) -> Floats:
    """The solid angle within this angle of a line.

    >>> cap_deg2(np.array([1.0, 180.0])).round(2).tolist()
    [3.14, 41252.96]
    """
    return np.asarray(4 * math.pi * np.degrees(np.sin(np.radians(np.minimum(radius_deg, 180)) / 2)) ** 2)


def search_rate_per_s(
    lobe_deg: Floats, *, alerted: bool, magnification: float = 1.0, shown_deg2: float = math.inf
) -> Floats:
    """In t seconds, 1 − exp(−rate·t) of searches find it. Each look covers one lobe of the field, at random.

    On a screen, `magnification` is a pixel's angle at the eye over its angle in the scene, and `shown_deg2` is the sky
    that the screen shows, which is the most that one look can cover.
    """
    if not (0 < magnification < math.inf and shown_deg2 > 0):
        raise ValueError("magnification and shown_deg2 must be above 0")
    field_deg2 = UNALERTED_FIELD_DEG2 / (ALERTED_GAIN if alerted else 1)
    return LOOKS_PER_S * np.minimum(cap_deg2(lobe_deg / magnification), min(field_deg2, shown_deg2)) / field_deg2


def search_range_m(ranges_m: Floats, rates_per_s: Floats, closure_m_s: float = CLOSURE_M_S) -> float:
    """Where half of searches have found a closing aircraft, or 0 if fewer ever do. Alerted rates give the search range.

    Give rates out to where the aircraft cannot be seen, at ranges in any order, and best about 1.4 times apart.
    Beyond the furthest the rate is taken as 0, and inside the nearest as constant.
    """
    if ranges_m.ndim != 1 or ranges_m.shape != rates_per_s.shape or not len(ranges_m) or not ranges_m.min() > 0:
        raise ValueError("give one rate for each of one or more ranges above 0")
    order = ranges_m.argsort()
    known_m, rates = ranges_m[order], rates_per_s[order]
    edges_m = np.geomspace(known_m[-1], known_m[0], _STEPS)
    middles_m = np.sqrt(edges_m[1:] * edges_m[:-1])
    # Rates fall about as the square of range, so it is rate · range² that is nearly straight between samples.
    between = np.interp(np.log(middles_m), np.log(known_m), rates * known_m**2) / middles_m**2
    edges_m = np.append(edges_m, 0)
    finds = np.append(0, (np.append(between, rates[0]) * -np.diff(edges_m)).cumsum() / closure_m_s)
    return float(np.interp(math.log(2), finds, edges_m, right=0))
