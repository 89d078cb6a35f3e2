"""This module converts between sRGB bytes and linear light. Only linear light may be added or averaged."""

import numpy as np

from .arrays import Floats, Ints

LUMINANCE = np.array([0.2126, 0.7152, 0.0722], np.float32)  # These weight linear red, green and blue (ITU-R BT.709).

# The sRGB transfer function (IEC 61966-2-1) is a linear toe and then a power curve. Its values run from 0 to 1.
_TOE_END = 0.04045
_TOE_SLOPE = 12.92
_OFFSET = 0.055
_EXPONENT = 2.4
_SIGNALS = np.arange(256) / 255
SRGB_TO_LINEAR = np.where(
    _SIGNALS <= _TOE_END, _SIGNALS / _TOE_SLOPE, ((_SIGNALS + _OFFSET) / (1 + _OFFSET)) ** _EXPONENT
).astype(np.float32)
_TABLE_STEPS = 2**14 - 1  # The lookup table is fine enough that every byte survives a round trip.
_BYTE_OF_STEP = np.searchsorted(
    (SRGB_TO_LINEAR[1:] + SRGB_TO_LINEAR[:-1]) / 2, np.arange(_TABLE_STEPS + 1) / _TABLE_STEPS
).astype(np.uint8)


def luminance(light: Floats) -> Floats:
    """Return the luminance of linear RGB shaped (3, ...).

    The sum is written out because the rounding of a matrix product can depend on the size of the array.
    """
    return np.asarray(light[0] * LUMINANCE[0] + light[1] * LUMINANCE[1] + light[2] * LUMINANCE[2])


def to_linear(srgb: Ints | tuple[int, int, int]) -> Floats:
    return SRGB_TO_LINEAR.take(srgb)


def to_srgb(linear: Floats) -> Ints:
    """Convert linear light to the sRGB bytes whose light is nearest, clipping at black and white.

    A model's contrast gain can make light millions of times brighter than white. That would overflow an int32 table
    index, but a 64-bit index is safe up to 10¹⁴ times white.
    """
    return _BYTE_OF_STEP.take((linear * _TABLE_STEPS + 0.5).astype(np.intp), mode="clip")


def nearest_palette_index(colours: Floats, palette: Floats) -> Ints:
    """Return the index of the nearest palette entry to each colour. Both arguments are linear RGB, shaped (n, 3).

    The distance is Euclidean between square roots, which are roughly uniform in perceived lightness.
    """
    colour_roots = np.sqrt(colours, dtype=np.float32)
    palette_roots = np.sqrt(palette, dtype=np.float32)
    return np.asarray(((palette_roots**2).sum(axis=1) - 2 * colour_roots @ palette_roots.T).argmin(axis=1))
