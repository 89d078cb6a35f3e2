"""This module defines the five sums that both trail rasterisers accumulate at each pixel.

The rows are red, green and blue times coverage, then coverage, then coverage divided by range. Adding them needs no
sorting, which is the method of weighted, blended order-independent transparency (McGuire and Bavoil, 2013).
"""

import numpy as np

from ...core.arrays import Bools, Floats, Ints

SUM_ROWS = 5
COVER = 3
_NEARNESS = 4
_KNEE = 0.8  # Coverage adds up exactly as far as this, and then approaches 1 smoothly.


def saturate(sums: Floats) -> None:
    """Scale the trails' accumulated colour and coverage in place, so that no pixel's coverage exceeds 1.

    `sums` is (5, pixels): RGB × coverage, coverage, and coverage / range. Its first four rows are then premultiplied
    RGBA.
    """
    (dense,) = (sums[COVER] > _KNEE).nonzero()
    if len(dense):
        cover = sums[COVER].take(dense)
        factor = np.ones(sums.shape[1], np.float32)
        opacity = 1 - (1 - _KNEE) ** 2 / (cover + (1 - 2 * _KNEE))  # This hyperbola has a slope of 1 at the knee.
        factor[dense] = opacity / cover
        sums *= factor


def blend_over(light: Floats, sums: Floats) -> None:
    """Blend trails onto (3, count) linear light, in place. The first four rows of `sums` are premultiplied RGBA."""
    light *= 1 - sums[COVER]
    light += sums[:3]


def rgba_nearer_than(range_m: Floats | float, sums: Floats, entry: Ints, valid: Bools) -> Floats:
    """Return the (4, count) premultiplied RGBA of the trails in front of an aircraft at `range_m`, at some pixels.

    `sums` is the array that `saturate` leaves, and `entry` gives each pixel's column in it. The result is 0 where
    `valid` is False, or where the pixel's trails are on average beyond the range.
    """
    found = sums.take(entry, axis=1, mode="clip")
    return np.asarray(found[:_NEARNESS] * (valid & (found[_NEARNESS] * range_m > found[COVER])))
