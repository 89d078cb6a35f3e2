"""This module makes seeded noise textures that tile seamlessly, for clouds and land, and interpolates them."""

from collections.abc import Iterator

import numpy as np

from ..core.arrays import Floats, Ints

STRIP_ROWS = 128
FRACTION_BITS = 6  # A fixed-point position between two texels has this many fractional bits.


def fractal_noise(rng: np.random.Generator, size: int, waves: float, roughness: float) -> Floats:
    """Return a tiling (size, size) square of fractal noise, made by spectral synthesis.

    Its mean is 0 and its standard deviation is 1. Its largest features fit `waves` times across the square. A higher
    `roughness` gives more weight to fine detail.
    """
    down = np.fft.fftfreq(size, 1 / size)[:, None]
    across = np.arange(size // 2 + 1)
    amplitude = (down**2 + across**2 + waves**2).astype(np.float32) ** (roughness / 2 - 1)
    amplitude[0, 0] = 0
    spectrum = rng.standard_normal((size, size + 2), np.float32).view(np.complex64) * amplitude
    field = np.fft.irfft2(spectrum)
    return np.asarray(field / field.std(), np.float32)


def mean_bytes(first: Ints, second: Ints) -> Ints:
    """Return the mean of two arrays byte by byte, so packed pixels work too. It rounds down and cannot overflow."""
    mean = first ^ second
    mean >>= 1
    mean &= int.from_bytes(b"\x7f" * first.itemsize)
    mean += first & second
    return mean


def upsample_2x(tile: Ints) -> Ints:
    """Return a tile of bytes at twice the resolution, interpolated bilinearly and wrapping at the edges."""
    wide = (tile | mean_bytes(tile, np.roll(tile, -1, 1)).astype("<u2") << 8).astype("<u2", copy=False).view(np.uint8)
    return np.stack([wide, mean_bytes(wide, np.roll(wide, -1, 0))], axis=1).reshape(2 * len(tile), -1)


def upsample_2x_in_strips(tile: Ints) -> Iterator[tuple[slice, Ints]]:
    """Yield the result of `upsample_2x` as pairs of a row slice and its rows, which needs far less memory."""
    for top in range(0, len(tile), STRIP_ROWS // 2):
        end = min(top + STRIP_ROWS // 2, len(tile))
        yield slice(2 * top, 2 * end), upsample_2x(tile.take(np.arange(top, end + 1), axis=0, mode="wrap"))[:-2]


def sample_bilinear(texels: Ints, width: int, index: Ints, fractions: Ints) -> Ints:
    """Sample a flattened uint32 image bilinearly, in fixed-point arithmetic.

    `index` gives the top left texel of each sample. `fractions` has shape (2, ...), and gives the offsets across and
    down in `FRACTION_BITS` bits. A texel may hold one byte in each of its 16-bit halves. Each half of the result is
    256 times the interpolated byte, so it keeps 8 fractional bits.
    """
    index = index.astype(np.intp, copy=False)
    across, down = fractions.view(np.uint32)

    def lerp(first: Ints, second: Ints, fraction: Ints) -> Ints:
        second -= first
        second *= fraction
        first <<= FRACTION_BITS
        first += second
        return first

    rows = []
    for start in (0, width):
        row = lerp(texels[start:].take(index, mode="wrap"), texels[start + 1 :].take(index, mode="wrap"), across)
        row >>= 2 * FRACTION_BITS - 8  # Dropping these bits leaves room for the second interpolation.
        row &= 0x10001 * (0xFFFF >> FRACTION_BITS)
        rows.append(row)
    return lerp(rows[0], rows[1], down)
