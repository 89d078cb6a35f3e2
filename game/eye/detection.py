"""This module predicts whether an aircraft is visible, both when looked at directly and in peripheral vision."""

from dataclasses import dataclass, replace

import numpy as np

from ..core.arrays import Floats
from ..core.jobs import Job, finish
from .background import analyse_background
from .sensitivity import CHANNELS, POOLING_POWER, TYPICAL_EYE, Eye, eccentricity_gain, masking_growth
from .spectrum import RINGS_CPD, csf_filter_for
from .stimulus import Stimulus, crop_changes

MAX_LOBE_DEG = 90.0  # Our choice: this is the edge of the visual field.
_ECCENTRICITIES_DEG = np.array([0, *np.geomspace(0.25, MAX_LOBE_DEG, 31)])
# Our choice: in clutter, frequencies above the pixels' Nyquist limit may multiply the squared margin by up to this.
_MAX_ALIAS_GAIN = 8.0


@dataclass(frozen=True, eq=False)
class Detection:
    """Holds the result of `detect` for a batch. Each property has one value for each pair of pictures.

    A margin is the aircraft's contrast divided by its threshold contrast. In each frequency ring, the aircraft's energy
    is divided by the sum of two noises: the eye's own, which depends on the look and the eccentricity, and the clutter.
    """

    # These are the margins in a glimpse, at ModelFest's luminance and without clutter, shaped (count, channels).
    _responses: Floats
    # These are the fractions of each response's energy in each frequency ring, times the energy gain for the actual
    # luminance, shaped (count, channels, rings).
    _energy: Floats
    _masking: Floats  # This is the clutter's power over that of the eye's own noise in a glimpse, with the same shape.
    _look: float
    _pixel_deg: float

    @property
    def margin(self) -> Floats:
        """Return the margin when looking straight at the aircraft: 1 at threshold, exactly 0 if no pixel changed."""
        return self.margins_off_gaze(np.zeros(1))[:, 0]

    @property
    def uncluttered_margin(self) -> Floats:
        """Return the margin without masking. If this is over 1 and `margin` is not, clutter hides the aircraft."""
        return self._look * _pool_channels(self._responses, self._energy.sum(axis=2))

    def times(self, sensitivity: float) -> "Detection":
        """Return the result for an eye whose sensitivity multiplier, `Eye.look`, is `sensitivity` times as great."""
        return replace(self, _look=self._look * sensitivity)

    def margins_off_gaze(self, off_gaze_deg: Floats) -> Floats:
        """Return the margins at each of these eccentricities (angles from the line of gaze), shaped (count, angles)."""
        gains = (self._look * eccentricity_gain(RINGS_CPD[:, None], off_gaze_deg)) ** 2
        if not self._masking.any():
            return _pool_channels(self._responses[..., None], self._energy @ gains)
        growth = masking_growth(off_gaze_deg)
        transmission = gains / (1 + self._masking[..., None] * (gains * growth))
        energy_fractions = (self._energy[..., None, :] @ transmission)[..., 0, :]
        limit = self._pixel_limit()[..., None] / growth
        return _pool_channels(self._responses[..., None], np.minimum(energy_fractions, limit))

    @property
    def lobe_deg(self) -> Floats:
        """Return the visual lobe's radius: the eccentricity at which the margin falls to 1, or 0 if it is never 1."""
        return np.asarray(self.lobes_deg(np.ones(1))[0])

    def lobes_deg(self, margins: Floats) -> Floats:
        """Return the eccentricity at which the margin falls to each of these values, shaped (margins, count)."""
        log_margins = np.log(np.maximum(self.margins_off_gaze(_ECCENTRICITIES_DEG), np.finfo(float).tiny))
        # The margin only falls with eccentricity, so sum the part of each interval in which it is above the value.
        log_drops = np.maximum(log_margins[:, :-1] - log_margins[:, 1:], 1e-12)
        log_excess = log_margins[:, :-1] - np.log(margins)[:, None, None]
        return np.asarray((log_excess / log_drops).clip(0, 1) @ np.diff(_ECCENTRICITIES_DEG))

    def _pixel_limit(self) -> Floats:
        """Return the largest fraction of the energy that clutter can leave, shaped (count, channels).

        Above the Nyquist frequency, the edges of square pixels only repeat the aircraft and the clutter. If those rings
        counted without limit, a keen eye would beat an ideal observer of a coarse, noisy picture.
        """
        below_nyquist = np.interp(0.5 / self._pixel_deg, RINGS_CPD, np.arange(len(RINGS_CPD)))
        weights = (below_nyquist + 0.5 - np.arange(len(RINGS_CPD))).clip(0, 1)
        return np.asarray(_MAX_ALIAS_GAIN * (self._energy / np.maximum(self._masking, 1e-30)) @ weights)


def _pool_channels(responses: Floats, energy_fractions: Floats) -> Floats:
    """Combine the channels' responses, along axis 1, into one margin by Minkowski summation.

    Each response is first scaled by the square root of the fraction of its energy that remains.
    """
    return np.asarray(((responses * np.sqrt(energy_fractions)) ** POOLING_POWER).sum(axis=1) ** (1 / POOLING_POWER))


def detect(stimulus: Stimulus, eye: Eye = TYPICAL_EYE) -> Detection:
    """Compute how visible the aircraft is in each pair of pictures in the batch."""
    return finish(detecting(stimulus, eye))


def detecting(stimulus: Stimulus, eye: Eye) -> Job[Detection]:
    """Compute `detect` as a generator that yields every few milliseconds, so that it can run between frames."""
    count = stimulus.with_aircraft.shape[1]
    responses = np.zeros((count, len(CHANNELS)))
    energy, masking = np.zeros((2, count, len(CHANNELS), len(RINGS_CPD)))
    for crops in crop_changes(stimulus.with_aircraft[:, :, None], stimulus.without[:, :, None], stimulus.pixel_deg):
        shape = crops.change.shape[3:]
        filters = [csf_filter_for(channel, shape, stimulus.pixel_deg) for channel in CHANNELS]
        background = yield from analyse_background(stimulus, stimulus.without, crops, filters[0].max_cpd)
        contrast = background.to_contrast @ crops.change.reshape(len(crops.indices), 3, -1)
        for channel, csf_filter in enumerate(filters):
            spectra = csf_filter.spectra(contrast[:, channel].reshape(-1, *shape))
            responses[crops.indices, channel] = pooled = csf_filter.pooled_response(spectra)
            energy[crops.indices, channel] = csf_filter.ring_energy_fractions(spectra) * background.energy_gain
            masking[crops.indices, channel] = background.ring_masking(channel, csf_filter, spectra, pooled)
    return Detection(responses, energy, masking, eye.look, stimulus.pixel_deg)
