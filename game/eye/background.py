"""This module measures the background round an aircraft, for light adaptation and for contrast masking by clutter.

Clutter is treated as noise at the eye's input (Pelli's equivalent input noise). Its local spectral density is measured
in octave bands of spatial frequency. docs/science/eye.md gives the method.
"""

import math
from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats
from ..core.colour import LUMINANCE
from ..core.jobs import Job
from ..core.memory import ByteLimitedCache
from .sensitivity import (
    CHANNELS,
    DARK_CD_M2,
    MASKING_GAIN_PER_DEG2,
    MASKING_SIZE_POWER,
    STRAIGHT_MASKING_SHARE,
    contrast_matrices,
    luminance_gain,
)
from .spectrum import MATRIX_CACHE, RINGS_CPD, CsfFilter
from .stimulus import SURROUND_DEG, Crops, Stimulus, centroid_and_spread_px, surround_px

# These are our choices. Local means are weighted by a Gaussian window with the aircraft's own spread. The window is
# widened by MASKING_SIGMA_CYCLES of a band's frequency for masking, and by ADAPTATION_SIGMA_DEG for adaptation.
BANDS_CPD = 2.0 ** np.arange(6)  # These are the centre frequencies of the octave bands.
MASKING_SIGMA_CYCLES = 0.25
ADAPTATION_SIGMA_DEG = 0.1
# This is the integral of a band's squared gain over the frequency plane, divided by its centre frequency squared.
_BAND_AREA = math.pi * math.exp(4) * math.factorial(4) / 4**5
_BAND_CUTOFF_RATIO = 2.3  # Above this multiple of its centre frequency, a band's gain is under 1%.
_MAX_OVERSAMPLED_POINTS = 48
_YIELD_ABOVE_DEG2 = 2  # A larger background takes so long that the job yields between stages.
_WINDOW_RADIUS_SIGMAS = 4  # The window has under a ten-thousandth of its weight beyond this on each side.
_MIN_TERM_LIMIT = 128  # A cosine series may always have this many terms, which a few very large pixels need.
# These keep orientation coherence below 1 despite rounding.
_ROUNDING_ALLOWANCE = 1.0001
_EPSILON = 1e-30
# Band filters are large and seldom reused for long, so they would push the other matrices out of a shared cache.
_BAND_FILTER_CACHE = ByteLimitedCache(1_500_000)


def band_gain(cpd: Floats, centre_cpd: float) -> Floats:
    """Return the gain of a band-pass filter that is about an octave wide and peaks at `centre_cpd`.

    The filter is a derivative of a Gaussian, so that its response to an edge does not ring far from the edge.

    >>> band_gain(np.array([0.0, 2.0, 4.0, 8.0]), 4).round(2).tolist()
    [0.0, 0.28, 1.0, 0.04]
    """
    square = np.minimum(cpd / centre_cpd, 3) ** 2  # The limit avoids denormal floats, which are slow.
    return np.asarray((square * np.exp(1 - square)) ** 2)


# These weights, shaped (bands, rings), divide each frequency ring among the nearby bands. The first and last bands also
# mask all lower and higher frequencies.
_BAND_RING_WEIGHTS = np.array([band_gain(RINGS_CPD.clip(BANDS_CPD[0], BANDS_CPD[-1]), cpd) ** 2 for cpd in BANDS_CPD])
_BAND_RING_WEIGHTS /= _BAND_RING_WEIGHTS.sum(axis=0)


class Background(NamedTuple):
    """Holds how the background round each aircraft of a batch affects its visibility, by adaptation and masking.

    `masking` and `coherence` are None for a uniform background.
    """

    to_contrast: Floats  # These matrices convert a change in linear RGB to contrast, shaped (count, channels, 3).
    energy_gain: Floats  # This is the squared sensitivity gain at the adapting luminance, shaped (count, rings).
    # This is the clutter's power over that of the eye's own noise in a glimpse, shaped (count, channels, bands).
    masking: Floats | None = None
    # This is the luminance clutter's orientation coherence, shaped (count, bands, 2). It has the form that
    # `CsfFilter.orientation_coherence` returns.
    coherence: Floats | None = None

    def ring_masking(self, channel: int, csf_filter: CsfFilter, spectra: Floats, responses: Floats) -> Floats | float:
        """Return the clutter's masking power for each aircraft in each frequency ring, shaped (sets, count, rings).

        `spectra` holds one or more sets of `count` aircraft, and `responses` are their pooled responses.

        In the luminance channel, masking is proportional to cos² of the angle between the clutter's orientation and the
        aircraft's. The result is the single power that has the same effect, averaged over the aircraft's orientations.
        Those are assumed to follow a wrapped Cauchy distribution. A uniform background gives the single number 0.
        """
        if self.masking is None or self.coherence is None:
            return 0.0
        pooled_share = responses**2 / (np.einsum("ijk,ijk->i", spectra, spectra) + _EPSILON)
        size_factor = pooled_share.reshape(-1, len(self.masking), 1, 1) ** MASKING_SIZE_POWER
        masking = self.masking[:, channel, :, None] * size_factor
        if channel:  # Chromatic masking does not depend on orientation.
            return np.asarray(np.expm1(np.log1p(masking[..., 0]) @ _BAND_RING_WEIGHTS))
        clutter_coherence = self.coherence.view(complex)
        target_coherence = csf_filter.orientation_coherence(spectra).view(complex)
        target_coherence = target_coherence.reshape(-1, len(self.masking), 1, len(RINGS_CPD))
        # An isotropic target's energy is divided by this. A Poisson kernel then corrects for the target's orientation.
        isotropic_divisor = np.sqrt((1 + masking) ** 2 - (masking * abs(clutter_coherence)) ** 2)
        alignment = masking / (1 + masking + isotropic_divisor) * clutter_coherence * target_coherence.conj()
        transmission = (1 - abs(alignment) ** 2) / (abs(1 + alignment) ** 2 * isotropic_divisor)
        return np.asarray(np.expm1(-(np.log(transmission) * _BAND_RING_WEIGHTS).sum(axis=-2)).clip(min=0))


def analyse_background(
    stimulus: Stimulus, without: Floats, crops: Crops, max_cpd: tuple[float, float]
) -> Job[Background]:
    """Measure the adapting light and the masking clutter round each crop.

    `without` has one background picture for each aircraft of the batch, or one that they all share. `max_cpd` is the
    highest vertical and horizontal frequency to analyse.
    """
    count = len(crops.indices)
    dark = DARK_CD_M2 / stimulus.unit_cd_m2
    pixel_deg = stimulus.pixel_deg
    padding_px = surround_px(stimulus.pixel_arcmin)
    bounds_px = np.stack([crops.bounds_px[..., 0].min(axis=0), crops.bounds_px[..., 1].max(axis=0)], axis=1)
    corner_px = np.maximum(bounds_px[:, 0] - padding_px, 0)
    bottom, right = bounds_px[:, 1] + padding_px
    if without.shape[2:] != (1, 1):
        without = without[:, :, corner_px[0] : bottom, corner_px[1] : right]
    light = np.asarray(without if without.shape[1] == 1 else without[:, crops.indices], np.float32).swapaxes(0, 1)

    masking = coherence = None
    if (light == light[..., :1, :1]).all():
        adapting = light[..., 0, 0].repeat(count // len(light), axis=0) + dark
    else:
        centre_px, spread_px = centroid_and_spread_px(np.abs(crops.change).sum(axis=(1, 2)))
        window = _GaussianWindow((centre_px + crops.corners_px - corner_px) * pixel_deg, spread_px * pixel_deg)
        down_deg, across_deg = ((np.arange(side) + 0.5) * pixel_deg for side in light.shape[2:])
        adapting = window.mean(light, down_deg, across_deg, ADAPTATION_SIGMA_DEG) + dark
        # Each background is filtered as contrast against its own mean, so that a shared one is filtered only once.
        mean = light.mean(axis=(2, 3)) + dark
        contrast = (contrast_matrices(mean) @ light.reshape(len(light), 3, -1)).reshape(light.shape)
        bounds_deg = (bounds_px - corner_px[:, None]) * pixel_deg
        down_taper, across_taper = map(_surround_taper, (down_deg, across_deg), bounds_deg)
        tapered = _detrend(contrast, down_taper, across_taper) * (down_taper[:, None] * across_taper)
        masking, coherence = yield from _measure_clutter(tapered, pixel_deg, window, max_cpd)
        # Convert to contrast against the light near each aircraft.
        masking *= ((mean @ LUMINANCE) / (adapting @ LUMINANCE))[:, None, None] ** 2
        # More light makes the clutter more visible too.
        masking *= _luminance_gains(BANDS_CPD, adapting, stimulus)[:, None] ** 2
    energy_gain = _luminance_gains(RINGS_CPD, adapting, stimulus) ** 2
    return Background(contrast_matrices(adapting), energy_gain, masking, coherence)


def _luminance_gains(cpd: Floats, adapting: Floats, stimulus: Stimulus) -> Floats:
    """Return the sensitivity gain at each frequency for each adapting colour, shaped (count, frequencies)."""
    return luminance_gain(cpd, (adapting @ LUMINANCE * stimulus.unit_cd_m2)[:, None])


class _GaussianWindow(NamedTuple):
    """Takes local means under a Gaussian window centred on each aircraft of a batch.

    Each method widens the window by `extra_sigma_deg`, which is added in quadrature to the aircraft's spread.
    """

    centre_deg: Floats  # The shape is (count, 2), down and then across.
    spread_deg: Floats  # These are the standard deviations of the aircraft's ink, with the same shape.

    def mean(self, pictures: Floats, down_deg: Floats, across_deg: Floats, extra_sigma_deg: float) -> Floats:
        """Return the weighted means, shaped (count, n), of pictures shaped (count or 1, n, rows, columns).

        `down_deg` and `across_deg` are the positions of the rows and the columns.
        """
        down = self._weights(0, down_deg, extra_sigma_deg)
        across = self._weights(1, across_deg, extra_sigma_deg)
        return np.asarray(down[:, None, None, :] @ pictures @ across[:, None, :, None])[..., 0, 0]

    def support(self, axis: int, positions_deg: Floats, extra_sigma_deg: float) -> slice:
        """Return the slice of the ascending positions that lie in any aircraft's window, plus one more on each side."""
        centre_deg = self.centre_deg[:, axis]
        radius_deg = _WINDOW_RADIUS_SIGMAS * np.hypot(self.spread_deg[:, axis], extra_sigma_deg)
        first, last = positions_deg.searchsorted([(centre_deg - radius_deg).min(), (centre_deg + radius_deg).max()])
        return slice(max(first - 1, 0), last + 1)

    def _weights(self, axis: int, positions_deg: Floats, extra_sigma_deg: float) -> Floats:
        sigma_deg = np.hypot(self.spread_deg[:, axis, None], extra_sigma_deg)
        sigmas = (positions_deg - self.centre_deg[:, axis, None]) / sigma_deg
        weights = np.exp(-0.5 * np.minimum(sigmas * sigmas, 50), dtype=np.float32)  # The limit avoids denormal floats.
        return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def _detrend(pictures: Floats, down_weights: Floats, across_weights: Floats) -> Floats:
    """Subtract each picture's weighted least-squares plane in place, because a smooth gradient is not clutter."""
    down = down_weights / down_weights.sum()
    across = across_weights / across_weights.sum()
    for lines, weights, other_weights in ((pictures, down, across), (pictures.swapaxes(2, 3), across, down)):
        ramp = np.arange(len(weights), dtype=np.float32)
        ramp -= ramp @ weights
        profile = lines @ other_weights
        slope = profile @ (ramp * weights) / (ramp**2 @ weights or 1)
        lines -= ((profile @ weights)[..., None] + slope[..., None] * ramp)[..., None]
    return pictures


def _surround_taper(positions_deg: Floats, bounds_deg: Floats) -> Floats:
    """Return weights that fall from 1 to 0 over the outer half of the surround, so that masking begins gradually."""
    beyond = np.maximum(bounds_deg[0] - positions_deg, positions_deg - bounds_deg[1]) / SURROUND_DEG
    return np.asarray(np.sin(math.pi * beyond.clip(0.5, 1)) ** 2, np.float32)


def _measure_clutter(
    contrast: Floats, pixel_deg: float, window: _GaussianWindow, max_cpd: tuple[float, float]
) -> Job[tuple[Floats, Floats]]:
    """Return the background's local masking power in each band, and its orientation coherence.

    The shapes are (count, channels, bands) and (count, bands, 2). Filtering uses a cosine transform, which mirrors the
    picture at its borders. So the borders add no false edge, even where the surround is cut short.
    """
    if should_yield := contrast[0, 0].size * pixel_deg**2 > _YIELD_ABOVE_DEG2:
        yield
    down, across = (
        _cosine_transform(side, pixel_deg, cpd) for side, cpd in zip(contrast.shape[2:], max_cpd, strict=True)
    )
    spectra = down.forward @ contrast @ across.forward.T
    filters = _band_filters((down.width_deg, across.width_deg), spectra.shape[2:])
    if should_yield:
        yield
    power = np.empty((len(window.centre_deg), len(CHANNELS), len(BANDS_CPD)))
    # This is the structure tensor of luminance: the local means of x², y² and xy, where x and y are the horizontal and
    # vertical components of the filtered picture's Riesz transform.
    structure_tensor = np.empty((len(power), len(BANDS_CPD), 3))
    for band, (gains, directions) in enumerate(filters):
        rows, columns = gains.shape[1:]
        extra_sigma_deg = MASKING_SIGMA_CYCLES / BANDS_CPD[band]
        down_deg = _sample_positions(rows) * down.width_deg
        across_deg = _sample_positions(columns) * across.width_deg
        row_slice = window.support(0, down_deg, extra_sigma_deg)
        column_slice = window.support(1, across_deg, extra_sigma_deg)
        coefficients = spectra[..., :rows, :columns] * gains
        row_basis = _inverse_basis(rows)[:, row_slice]
        column_basis = _inverse_basis(columns)[:, column_slice]
        filtered = row_basis[0] @ coefficients @ column_basis[0].T
        riesz = row_basis @ (coefficients[:, :1] * directions) @ column_basis[::-1].swapaxes(1, 2)
        squares = np.concatenate([filtered * filtered, riesz * riesz, riesz[:, :1] * riesz[:, 1:]], axis=1)
        # People rely most on the parts of a target that are least masked. So luminance takes the geometric mean of the
        # total noise, in which one strong edge counts for less than a texture of the same power. The noise is the
        # squared envelope, which does not fall to zero between stripes.
        squares[:, 0] = np.log1p((squares[:, 0] + squares[:, 3] + squares[:, 4]) / 2)
        means = window.mean(squares, down_deg[row_slice], across_deg[column_slice], extra_sigma_deg)
        power[..., band] = means[:, :3]
        structure_tensor[:, band] = means[:, 3:]
    if should_yield:
        yield
    power[:, 0] = np.expm1(power[:, 0])
    xx, yy, xy = np.moveaxis(structure_tensor, 2, 0)
    trace = (xx + yy) * _ROUNDING_ALLOWANCE + _EPSILON
    coherence = np.dstack([xx - yy, 2 * xy]) / trace[..., None]
    # A straight edge or a grating can be predicted along its length, so it masks less than noise does. The fourth power
    # keeps this from applying to noise, which has some coherence by chance in a small window.
    power[:, 0] *= 1 - (1 - STRAIGHT_MASKING_SHARE) * (coherence**2).sum(axis=2) ** 2
    return power, coherence


class _CosineTransform(NamedTuple):
    """Holds the matrix that converts a row of square pixels to the coefficients of its cosine series."""

    width_deg: float
    forward: Floats  # The shape is (terms, pixels).


def _term_count(width_deg: float, max_cpd: float) -> int:
    """Return how many terms a cosine series over this width needs to reach `max_cpd`."""
    return math.ceil(2 * width_deg * max_cpd) + 1


def _sample_positions(terms: int) -> Floats:
    """Return the positions, from 0 to 1, at which to evaluate a cosine series. A short one is oversampled up to 2×."""
    count = max(terms, min(2 * terms, _MAX_OVERSAMPLED_POINTS))
    return (np.arange(count) + 0.5) / count


@MATRIX_CACHE
def _cosine_transform(pixels: int, pixel_deg: float, max_cpd: float) -> _CosineTransform:
    terms = min(_term_count(pixels * pixel_deg, max_cpd), max(_MIN_TERM_LIMIT, 4 * pixels))
    order = np.arange(terms)[:, None]
    positions = (np.arange(pixels) + 0.5) / pixels
    forward = np.cos(math.pi * order * positions) * np.sinc(order / (2 * pixels)) * np.where(order, 2, 1) / pixels
    return _CosineTransform(pixels * pixel_deg, forward.astype(np.float32))


@MATRIX_CACHE
def _inverse_basis(terms: int) -> Floats:
    """Return the cosine and then the sine basis functions at `_sample_positions`, shaped (2, positions, terms)."""
    phases = (math.pi * _sample_positions(terms)[:, None] * np.arange(terms)).astype(np.float32)
    return np.array([np.cos(phases), np.sin(phases)])


@_BAND_FILTER_CACHE
def _band_filters(size_deg: tuple[float, float], terms: tuple[int, int]) -> list[tuple[Floats, Floats]]:
    """Return a pair of arrays for each band, cut to the cosine terms below the band's cutoff.

    The first is each channel's CSF times the band's gain, shaped (channels, rows, columns). It is scaled by the band's
    area, so that the variance of its output is the masking power. The second is the unit vector (across, down) of each
    frequency, shaped (2, rows, columns).
    """
    down, across = (np.arange(count, dtype=np.float32) / (2 * deg) for count, deg in zip(terms, size_deg, strict=True))
    cpd = np.hypot(across, down[:, None])
    csfs = np.array([channel.csf(across, down[:, None]) for channel in CHANNELS])
    directions = np.array(np.broadcast_arrays(across, down[:, None])) / np.maximum(cpd, _EPSILON)
    filters = []
    for centre_cpd in BANDS_CPD.tolist():
        rows, columns = (_term_count(deg, _BAND_CUTOFF_RATIO * centre_cpd) for deg in size_deg)
        gains = csfs[:, :rows, :columns] * band_gain(cpd[:rows, :columns], centre_cpd)
        gains *= math.sqrt(MASKING_GAIN_PER_DEG2 / _BAND_AREA) / centre_cpd
        filters.append((gains, directions[:, :rows, :columns].copy()))
    return filters
