"""sRGB bytes and linear light. Light adds only in the second."""

import numpy as np

from .arrays import Floats, Ints

LUMINANCE = np.array([0.2126, 0.7152, 0.0722], np.float32)  # of linear red, green and blue (ITU-R BT.709)

# The sRGB curve (IEC 61966-2-1): a straight toe, then a power of the offset signal. All are shares of white.
_TOE_END, _TOE_SLOPE, _OFFSET, _EXPONENT = 0.04045, 12.92, 0.055, 2.4
_SIGNALS = np.arange(256) / 255
LINEAR_OF_BYTE = np.where(
    _SIGNALS <= _TOE_END, _SIGNALS / _TOE_SLOPE, ((_SIGNALS + _OFFSET) / (1 + _OFFSET)) ** _EXPONENT
).astype(np.float32)
_STEPS = 2**14 - 1  # fine enough that every byte survives the round trip
_BYTE_OF_STEP = np.searchsorted((LINEAR_OF_BYTE[1:] + LINEAR_OF_BYTE[:-1]) / 2, np.arange(_STEPS + 1) / _STEPS).astype(
    np.uint8
)


def luminance(light: Floats) -> Floats:
    """Of (3, ...) linear light. Spelt out, because a matrix product may round differently with the count."""
    return np.asarray(light[0] * LUMINANCE[0] + light[1] * LUMINANCE[1] + light[2] * LUMINANCE[2])


def to_linear(srgb: Ints | tuple[int, int, int]) -> Floats:
    return LINEAR_OF_BYTE.take(srgb)


def to_srgb(linear: Floats) -> Ints:
    """The bytes nearest in light. Anything past black or white is clipped.

    A model's gain can make light millions of times white. That would overflow int32 steps, but 64 bits hold 10¹⁴.
    """
    return _BYTE_OF_STEP.take((linear * _STEPS + 0.5).astype(np.intp), mode="clip")


def nearest(colours: Floats, palette: Floats) -> Ints:
    """For each linear colour, the index of the palette entry that looks most like it."""
    ours, theirs = np.sqrt(colours, dtype=np.float32), np.sqrt(palette, dtype=np.float32)
    return np.asarray(((theirs**2).sum(axis=1) - 2 * ours @ theirs.T).argmin(axis=1))
