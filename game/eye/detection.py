"""This module predicts whether an aircraft is visible, both when looked at directly and in peripheral vision."""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats
from ..core.jobs import Job, finish
from .background import analyse_background
from .sensitivity import CHANNELS, POOLING_POWER, TYPICAL_EYE, Eye, eccentricity_gain
from .spectrum import RINGS_CPD, csf_filter_for
from .stimulus import Stimulus, crop_changes

MAX_LOBE_DEG = 90.0  # Our choice: this is the edge of the visual field.
_ECCENTRICITIES_DEG = np.array([0, *np.geomspace(0.25, MAX_LOBE_DEG, 31)])


@dataclass(frozen=True, eq=False)
class Detection:
    """Holds the result of `detect` for a batch. Each property has one value for each pair of pictures.

    A margin is the aircraft's contrast divided by its threshold contrast.
    """

    # These are the margins at ModelFest's luminance and without clutter, shaped (count, channels).
    _responses: Floats
    # These are the fractions of each response's energy in each frequency ring, times the energy gain for the actual
    # luminance, shaped (count, channels, rings).
    _unmasked_energy: Floats
    _masked_energy: Floats  # This is the same energy after masking by clutter.

    @property
    def margin(self) -> Floats:
        """Return the margin when looking straight at the aircraft: 1 at threshold, exactly 0 if no pixel changed."""
        return pool_channels(self._responses, self._masked_energy.sum(axis=2))

    @property
    def uncluttered_margin(self) -> Floats:
        """Return the margin without masking. If this is over 1 and `margin` is not, clutter hides the aircraft."""
        return pool_channels(self._responses, self._unmasked_energy.sum(axis=2))

    def times(self, sensitivity: float) -> "Detection":
        """Return the result for an eye that is `sensitivity` times as sensitive."""
        return Detection(self._responses * sensitivity, self._unmasked_energy, self._masked_energy)

    def margins_off_gaze(self, off_gaze_deg: Floats) -> Floats:
        """Return the margins at each of these eccentricities (angles from the line of gaze), shaped (count, angles)."""
        energy_fractions = self._masked_energy @ eccentricity_gain(RINGS_CPD[:, None], off_gaze_deg) ** 2
        return pool_channels(self._responses[..., None], energy_fractions)

    @property
    def lobe_deg(self) -> Floats:
        """Return the visual lobe's radius: the eccentricity at which the margin falls to 1, or 0 if it is never 1."""
        log_margins = np.log(np.maximum(self.margins_off_gaze(_ECCENTRICITIES_DEG), np.finfo(float).tiny))
        # The margin only falls with eccentricity, so sum the part of each interval in which its log is above 0.
        log_drops = np.maximum(log_margins[:, :-1] - log_margins[:, 1:], 1e-12)
        return np.asarray((log_margins[:, :-1] / log_drops).clip(0, 1) @ np.diff(_ECCENTRICITIES_DEG))


def pool_channels(responses: Floats, energy_fractions: Floats) -> Floats:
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
    unmasked_energy, transmission = np.zeros((2, count, len(CHANNELS), len(RINGS_CPD)))
    for crops in crop_changes(stimulus.with_aircraft[:, :, None], stimulus.without[:, :, None], stimulus.pixel_deg):
        shape = crops.change.shape[3:]
        filters = [csf_filter_for(channel, shape, stimulus.pixel_deg) for channel in CHANNELS]
        background = yield from analyse_background(stimulus, stimulus.without, crops, filters[0].max_cpd)
        contrast = background.to_contrast @ crops.change.reshape(len(crops.indices), 3, -1)
        for channel, csf_filter in enumerate(filters):
            spectra = csf_filter.spectra(contrast[:, channel].reshape(-1, *shape))
            responses[crops.indices, channel] = csf_filter.pooled_response(spectra)
            unmasked_energy[crops.indices, channel] = csf_filter.ring_energy_fractions(spectra) * background.energy_gain
            transmission[crops.indices, channel] = background.masking_transmission(channel, csf_filter, spectra)
    return Detection(eye.look * responses, unmasked_energy, unmasked_energy * transmission)
