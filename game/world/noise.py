"""Seeded, seamless noise for clouds and land."""

import numpy as np

from ..core.arrays import Floats, Ints


def fractal(rng: np.random.Generator, size: int, waves: float, roughness: float) -> Floats:
    """A square that tiles, with mean 0 and deviation 1. Its largest features fit `waves` times across."""
    down, across = np.fft.fftfreq(size, 1 / size)[:, None], np.arange(size // 2 + 1)
    strength = (down**2 + across**2 + waves**2).astype(np.float32) ** (roughness / 2 - 1)
    strength[0, 0] = 0
    spectrum = rng.standard_normal((size, size + 2), np.float32).view(np.complex64) * strength
    field = np.fft.irfft2(spectrum)
    return np.asarray(field / field.std(), np.float32)


def doubled(tile: Ints) -> Ints:
    """Bytes at twice the resolution, blended across the tile's seams too."""

    def between(one: Ints, other: Ints) -> Ints:
        return (one & other) + ((one ^ other) >> 1)  # a mean that cannot overflow

    wide = (tile | between(tile, np.roll(tile, -1, 1)).astype("<u2") << 8).astype("<u2", copy=False).view(np.uint8)
    return np.stack([wide, between(wide, np.roll(wide, -1, 0))], axis=1).reshape(2 * len(tile), -1)
