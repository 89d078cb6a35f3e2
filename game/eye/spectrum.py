"""This module filters a crop of a picture by a contrast sensitivity function (CSF), and pools the result.

The Fourier transform is computed by multiplying by a matrix of cosines and sines on each side. Unlike an FFT, this
allows any set of frequencies. They extend past the Nyquist limit, to capture the pixels' edges, and are denser near
zero, where peripheral vision detects a small target. So a crop needs no padding or resampling, and nothing wraps round.
"""

import math
from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats
from ..core.memory import ByteLimitedCache
from .sensitivity import POOLING_POWER, Channel, aperture

# Energy is binned into rings of radial frequency, half an octave apart.
RINGS_CPD = np.array([0, *2 ** np.arange(-2, 6.1, 0.5)])

# This holds the observer's filters and transforms. Each fits one size of crop, so a search by range needs many.
MATRIX_CACHE = ByteLimitedCache(3_500_000)

# These affect only accuracy and cost. The tests compare the result with a plain FFT on a wide, fine grid.
_BLUR_DEG = 0.15  # The filtered picture is significant up to this far outside the crop.
_LOW_FREQUENCY_BLUR_DEG = 3.0  # The lowest frequencies spread this far.
_DENSE_FREQUENCIES = 5  # About this many of the lowest frequencies are spaced more closely than the rest.
_MAX_FREQUENCIES = 100  # Because of this limit, a crop over 2° wide loses more of its finest detail as it grows.
_GAZE_STEP_DEG = 0.1
_MIN_APERTURE = 1e-4  # Smaller weights would produce denormal floats, which are slow.


class FourierAxis(NamedTuple):
    """Holds the matrices for the Fourier transform, its inverse and spatial pooling along one axis of a crop."""

    cpd: Floats  # The shape is (frequencies,).
    forward: Floats  # The shape is (2 · frequencies, samples), with cosines and then sines. It preserves energy.
    inverse: Floats  # The shape is (positions, 2 · frequencies).
    # Each row is the aperture for one line of gaze, raised to the pooling power and multiplied by the spacing of the
    # positions. The shape is (lines of gaze, positions).
    pooling_weights: Floats


class CsfFilter(NamedTuple):
    """Applies one channel's contrast sensitivity function to crops of one size, and measures the filtered spectra."""

    down: FourierAxis
    across: FourierAxis
    csf: Floats  # The shape is (2 · frequencies down, 2 · frequencies across).
    # Each row divides one frequency among the rings, and sums to 1. The shape is (frequencies down · across, rings).
    ring_weights: Floats
    # These are the cosine and sine of twice each frequency's orientation, shaped (2, frequencies down, across).
    double_angles: Floats

    @property
    def max_cpd(self) -> tuple[float, float]:
        """Return the highest vertical and horizontal frequencies that are sampled."""
        return float(self.down.cpd[-1]), float(self.across.cpd[-1])

    def spectra(self, contrast: Floats, shifts_deg: Floats | None = None) -> Floats:
        """Return the CSF-weighted spectra of contrast pictures shaped (count, rows, columns).

        If `shifts_deg` is given, each picture is first translated down and across by its row of that array.
        """
        down = self.down.forward
        across = self.across.forward
        if shifts_deg is not None:
            down = _shifted_transform(self.down, shifts_deg[:, 0])
            across = _shifted_transform(self.across, shifts_deg[:, 1])
        spectra: Floats = down @ contrast @ across.swapaxes(-1, -2)
        spectra *= self.csf
        return spectra

    def derivative_spectra(self, spectra: Floats, axis: int) -> Floats:
        """Return the spectra of the pictures' spatial derivatives, per degree down (axis 1) or across (axis 2)."""
        cpd = (self.down if axis == 1 else self.across).cpd
        factors = np.concatenate([cpd, -cpd]) * (2 * math.pi)
        return np.asarray(np.roll(spectra, len(cpd), axis) * (factors[:, None] if axis == 1 else factors))

    def pooled_response(self, spectra: Floats) -> Floats:
        """Return each picture's Minkowski-pooled response (Watson and Ahumada), along its best line of gaze."""
        filtered = self.down.inverse @ spectra @ self.across.inverse.T
        np.power(np.abs(filtered, out=filtered), POOLING_POWER, out=filtered)
        return np.asarray(
            (self.down.pooling_weights @ filtered @ self.across.pooling_weights.T).max(axis=(1, 2))
            ** (1 / POOLING_POWER)
        )

    def ring_energy_fractions(self, spectra: Floats) -> Floats:
        """Return the fraction of each spectrum's energy in each ring of RINGS_CPD, shaped (count, rings)."""
        power = spectra * spectra
        rows = len(self.down.cpd)
        columns = len(self.across.cpd)
        power = power[:, :rows] + power[:, rows:]
        energy = (power[..., :columns] + power[..., columns:]).reshape(len(power), -1) @ self.ring_weights
        return np.asarray(energy / np.maximum(energy.sum(axis=1, keepdims=True), np.finfo(np.float32).tiny))

    def orientation_coherence(self, spectra: Floats) -> Floats:
        """Return each spectrum's orientation coherence in each ring, as vectors shaped (count, rings, 2).

        A vector is the energy-weighted mean of (cos 2θ, sin 2θ). Its length is 1 for a grating and 0 for a disc.
        """
        # In these names, c is cosine and s is sine. The first letter is for the vertical axis.
        (cc, cs), (sc, ss) = spectra.reshape(len(spectra), 2, len(self.down.cpd), 2, -1).transpose(1, 3, 0, 2, 4)
        power = cc * cc + cs * cs + sc * sc + ss * ss
        moments = np.array([power, power * self.double_angles[0], 2 * (sc * cs - cc * ss) * self.double_angles[1]])
        energy, *sums = moments.reshape(3, len(spectra), -1) @ self.ring_weights
        return np.asarray(np.dstack(sums) / (energy.astype(float) + 1e-30)[..., None])


@MATRIX_CACHE
def csf_filter_for(channel: Channel, shape: tuple[int, int], pixel_deg: float, per_pixel: int = 1) -> CsfFilter:
    """Return a channel's filter for crops of this shape, treating each pixel as a uniform square of light.

    If `per_pixel` is over 1, the crop has that many samples along each pixel, and is a mean of overlapping pixels.
    """
    down, across = (_fourier_axis(samples, pixel_deg, per_pixel, channel.max_cpd) for samples in shape)
    csf = np.tile(channel.csf(across.cpd, down.cpd[:, None]), (2, 2))
    ring = np.interp(np.hypot(across.cpd, down.cpd[:, None]).ravel(), RINGS_CPD, np.arange(len(RINGS_CPD)))
    ring_distance = ring.astype(np.float32)[:, None] - np.arange(len(RINGS_CPD), dtype=np.float32)
    angles = 2 * np.arctan2(down.cpd[:, None], across.cpd)
    return CsfFilter(
        down, across, csf, np.maximum(1 - np.abs(ring_distance), 0), np.array([np.cos(angles), np.sin(angles)])
    )


@MATRIX_CACHE
def _fourier_axis(samples: int, pixel_deg: float, per_pixel: int, max_cpd: float) -> FourierAxis:
    """Choose the frequencies for one axis of a crop, and build its transform and pooling matrices."""
    pitch_deg = pixel_deg / per_pixel
    width_deg = (samples - 1) * pitch_deg + pixel_deg
    span_deg = width_deg + 2 * _BLUR_DEG
    # Frequencies spaced 1 / span apart would make the picture repeat every span. The spacing shrinks near zero.
    narrowing = 1 - span_deg / (width_deg + _LOW_FREQUENCY_BLUR_DEG)
    count = min(math.ceil(max_cpd * span_deg + narrowing * _DENSE_FREQUENCIES), _MAX_FREQUENCIES)
    steps = np.arange(count) + 0.5
    warp = np.tanh(steps / _DENSE_FREQUENCIES)
    cpd = (steps - narrowing * _DENSE_FREQUENCIES * warp) / span_deg
    weights = np.sqrt(2 * (1 - narrowing * (1 - warp**2)) / span_deg)

    def basis(at_deg: Floats, gains: Floats) -> Floats:
        phases = (2 * math.pi * cpd[:, None] * at_deg).astype(np.float32)
        return np.asarray((np.array([np.cos(phases), np.sin(phases)]) * gains[:, None]).reshape(2 * count, -1), "f4")

    spacing_deg = 1 / (2 * cpd[-1])
    positions_deg = _centred_grid(math.ceil(span_deg / spacing_deg), spacing_deg)
    gaze_step_deg = max(_GAZE_STEP_DEG, spacing_deg)
    gazes_deg = _centred_grid(int(width_deg / gaze_step_deg) | 1, gaze_step_deg)
    pooling_weights = (
        np.maximum(aperture(gazes_deg[:, None] - positions_deg), _MIN_APERTURE) ** POOLING_POWER * spacing_deg
    )
    forward = basis(_centred_grid(samples, pitch_deg), weights * pitch_deg * np.sinc(cpd * pixel_deg))
    return FourierAxis(
        cpd.astype(np.float32), forward, basis(positions_deg, weights).T.copy(), pooling_weights.astype(np.float32)
    )


def _centred_grid(count: int, step: float) -> Floats:
    return (np.arange(count) - (count - 1) / 2) * step


def _shifted_transform(axis: FourierAxis, by_deg: Floats) -> Floats:
    """Return the forward transform for each shift in `by_deg`, with its phases rotated by the Fourier shift theorem."""
    phases = (2 * math.pi * by_deg[:, None, None] * axis.cpd[:, None]).astype(np.float32)
    cosines, sines = axis.forward.reshape(2, len(axis.cpd), -1)
    cos = np.cos(phases)
    sin = np.sin(phases)
    return np.concatenate([cosines * cos - sines * sin, sines * cos + cosines * sin], axis=1)
