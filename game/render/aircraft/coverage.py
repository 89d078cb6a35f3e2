"""From the changes along scan lines to the colour and cover of pixels. It is exact along each line."""

from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats, Ints, sort_order
from .scanline import SUBPIXELS

MOST_LINES_PER_PX = 128
# Colour and cover are whole numbers of this unit, so that running sums cancel exactly. A pixel's sum is at most
# _BRIGHTEST × _ONE × SUBPIXELS × MOST_LINES_PER_PX = 2²⁸, so two fit in an int64, and are added as one number.
_ONE, _BRIGHTEST = 1 << 13, 4


class Runs(NamedTuple):
    """Stretches of a row in which all pixels are alike. None overlaps another."""

    row: Ints
    x_px: Ints
    length_px: Ints
    light: Floats  # (4, runs) float32: red, green, blue and cover, each summed over the row's lines


def packed(colours: Floats) -> Ints:
    """(2, 1 + faces) int64 from (3, faces) colours: red with green, and blue with cover. The first is for no face."""
    red, green, blue = (colours.clip(0, _BRIGHTEST) * _ONE + 0.5).astype(np.int64)
    lanes = np.zeros((2, len(red) + 1), np.int64)
    lanes[:, 1:] = red | green << 32, blue | _ONE << 32
    return lanes


def runs_of(row: Ints, x: Ints, lanes: Ints, width_px: int) -> tuple[Runs, Runs]:
    """The single pixels that hold changes, and the stretches between them that are covered.

    `lanes` is what `packed` gave for the face after each change. The changes are in reading order line by line, and
    each line ends with no face, so the steps from each to the next sum to nothing over any row.
    """
    steps = lanes.copy()
    steps[:, 1:] -= lanes[:, :-1]
    x_bits = width_px.bit_length()
    pixel = row << x_bits | x // SUBPIXELS
    order = sort_order(pixel)
    pixel = pixel.take(order)
    (last,) = np.append(pixel[1:] != pixel[:-1], True).nonzero()  # change in each pixel
    # A step counts for only the part of its own pixel that lies after it. These sums may wrap round, but the
    # differences taken from them come out right.
    sums = np.empty((2, 2, len(order)), np.int64)
    steps.take(order, axis=1, out=sums[0], mode="wrap")
    np.multiply(sums[0], (x & SUBPIXELS - 1).take(order), out=sums[1])
    after, too_early = sums.cumsum(axis=2, out=sums).take(last, axis=2)
    too_early[:, 1:] -= too_early[:, :-1].copy()
    after *= SUBPIXELS
    pixel = pixel.take(last)
    row, x_px = pixel >> x_bits, pixel & (1 << x_bits) - 1

    mixed = after - too_early
    (touched,) = mixed[1].nonzero()
    gap_px = x_px[1:] - x_px[:-1] - 1
    (covered,) = ((gap_px > 0) & (after[1, :-1] != 0)).nonzero()
    return (
        Runs(row.take(touched), x_px.take(touched), np.ones_like(touched), _unpacked(mixed.take(touched, axis=1))),
        Runs(row.take(covered), x_px.take(covered) + 1, gap_px.take(covered), _unpacked(after.take(covered, axis=1))),
    )


def _unpacked(lanes: Ints) -> Floats:
    light = np.empty((2, 2, lanes.shape[1]), np.float32)
    light[:, 0], light[:, 1] = lanes & 0xFFFFFFFF, lanes >> 32
    light *= 1 / (_ONE * SUBPIXELS)
    return light.reshape(4, -1)
