"""This module models visual search: how soon an observer finds an aircraft without knowing exactly where to look."""

import math

import numpy as np

from ..core.arrays import Floats
from ..core.units import KNOT_MPS

FIXATIONS_PER_S = 3.0  # This is the usual rate in visual search.
UNALERTED_FIELD_DEG2 = 32_000.0  # This search area is our fit to Andrews's flight trials.
# Published: Andrews, MIT Lincoln Laboratory ATC-151. A traffic alert divides the area to search by this factor.
ALERTED_GAIN = 8.0
CLOSURE_M_S = 360 * KNOT_MPS  # The search range is defined at a closing speed of 360 kt.
_INTEGRATION_STEPS = 512  # The rate is integrated over this many ranges.


def spherical_cap_deg2(radius_deg: Floats) -> Floats:
    """Return the solid angle of a spherical cap with this angular radius, in square degrees.

    >>> spherical_cap_deg2(np.array([1.0, 180.0])).round(2).tolist()
    [3.14, 41252.96]
    """
    return np.asarray(4 * math.pi * np.degrees(np.sin(np.radians(np.minimum(radius_deg, 180)) / 2)) ** 2)


def search_rate_per_s(
    lobe_deg: Floats, *, alerted: bool, magnification: float = 1.0, shown_deg2: float = math.inf
) -> Floats:
    """Return the rate at which a random visual search finds the aircraft.

    The chance of finding it within t seconds is 1 − exp(−rate·t). Each fixation covers one visual lobe, of radius
    `lobe_deg`, at a random place in the search field. On a screen, `magnification` is a pixel's angle at the eye
    divided by its angle in the scene. `shown_deg2` is the area of sky on the screen, which limits one fixation's cover.
    """
    if not (0 < magnification < math.inf and shown_deg2 > 0):
        raise ValueError("magnification and shown_deg2 must be above 0")
    field_deg2 = UNALERTED_FIELD_DEG2 / (ALERTED_GAIN if alerted else 1)
    covered_deg2 = np.minimum(spherical_cap_deg2(lobe_deg / magnification), min(field_deg2, shown_deg2))
    return FIXATIONS_PER_S * covered_deg2 / field_deg2


def search_range_m(ranges_m: Floats, rates_per_s: Floats, closure_m_s: float = CLOSURE_M_S) -> float:
    """Return the range by which half of all searches have found a closing aircraft, or 0 if fewer than half ever do.

    With alerted rates, this is the search range. Give rates out to where the aircraft cannot be seen. The ranges may be
    in any order, and are best about 1.4 times apart. The rate is taken as 0 beyond the furthest range, and as constant
    inside the nearest.
    """
    if ranges_m.ndim != 1 or ranges_m.shape != rates_per_s.shape or not len(ranges_m) or not ranges_m.min() > 0:
        raise ValueError("give one rate for each of one or more ranges above 0")
    order = ranges_m.argsort()
    sorted_ranges_m = ranges_m[order]
    rates = rates_per_s[order]
    edges_m = np.geomspace(sorted_ranges_m[-1], sorted_ranges_m[0], _INTEGRATION_STEPS)
    midpoints_m = np.sqrt(edges_m[1:] * edges_m[:-1])
    # The rate falls roughly as the square of range, so interpolate rate · range², which is nearly linear.
    midpoint_rates = (
        np.interp(np.log(midpoints_m), np.log(sorted_ranges_m), rates * sorted_ranges_m**2) / midpoints_m**2
    )
    edges_m = np.append(edges_m, 0)
    cumulative_hazard = np.append(0, (np.append(midpoint_rates, rates[0]) * -np.diff(edges_m)).cumsum() / closure_m_s)
    return float(np.interp(math.log(2), cumulative_hazard, edges_m, right=0))
