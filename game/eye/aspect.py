"""This module predicts whether an observer can tell which way an aircraft points.

The task is modelled as detecting the difference between the aircraft and the same aircraft with its heading reversed.
"""

import math

import numpy as np

from ..core.arrays import Floats
from ..core.jobs import Job, finish
from .background import analyse_background
from .detection import Detection
from .sensitivity import CHANNELS, TYPICAL_EYE, Eye
from .spectrum import RINGS_CPD, CsfFilter, csf_filter_for
from .stimulus import Stimulus, centroid_and_spread_px, crop_changes

# Our choice: two pictures that are aligned by their centroids may shift about this much further to match.
ALIGNMENT_TOLERANCE_DEG = 2 / 60
# With coarser sub-pixel steps, the pixel grid itself makes a black square differ from its reverse.
_OFFSET_STEP_ARCMIN = 0.75


def positions_per_side(pixel_arcmin: float) -> int:
    """Return the smallest `per_side` (sub-pixel positions along each axis) that gives a reliable aspect margin.

    >>> positions_per_side(0.5), positions_per_side(1.4), positions_per_side(3)
    (1, 2, 4)
    """
    return math.ceil(pixel_arcmin / _OFFSET_STEP_ARCMIN)


def sub_pixel_offsets_px(per_side: int) -> Floats:
    """Return how far right and down to move the aircraft in each picture of a set, in order, shaped (per_side², 2).

    >>> sub_pixel_offsets_px(2).tolist()
    [[-0.25, -0.25], [0.25, -0.25], [-0.25, 0.25], [0.25, 0.25]]
    """
    down, right = np.divmod(np.arange(per_side**2), per_side)
    return np.asarray((np.stack([right, down], axis=1) + 0.5) / per_side - 0.5)


def aspect_margin(posed: Stimulus, reversed_aircraft: Floats, per_side: int, eye: Eye = TYPICAL_EYE) -> Floats:
    """Return the margin for telling which way the aircraft points, for each set of per_side² consecutive pictures.

    The pictures of a set are drawn at `sub_pixel_offsets_px(per_side)` and share a background. `reversed_aircraft` is
    `posed.with_aircraft` drawn again with the heading reversed. At a margin of 1 the two can just be told apart.
    The result never exceeds the margin for detecting the posed aircraft.
    """
    return finish(reading_aspect(posed, reversed_aircraft, per_side, eye))


def reading_aspect(posed: Stimulus, reversed_aircraft: Floats, per_side: int, eye: Eye) -> Job[Floats]:
    """Compute `aspect_margin` as a generator that yields every few milliseconds, so that it can run between frames."""
    _, pictures, rows, columns = shape = posed.with_aircraft.shape
    if reversed_aircraft.shape != shape or reversed_aircraft.dtype.kind != "f":
        raise ValueError(f"the reversed pictures must be linear light of {shape}, as the posed ones are")
    if per_side < 1 or pictures % per_side**2:
        raise ValueError(f"{pictures} pictures do not make sets of {per_side} by {per_side}")
    sets_shape = 3, pictures // per_side**2, per_side**2, rows, columns
    views = np.concatenate([posed.with_aircraft.reshape(sets_shape), reversed_aircraft.reshape(sets_shape)], axis=2)
    without = posed.without[:, :: per_side**2]

    margin = np.zeros(sets_shape[1])
    for crops in crop_changes(views, without[:, :, None], posed.pixel_deg):
        count = len(crops.indices)
        change = _interleave_subpixels(crops.change, per_side)
        size = change.shape[3:]
        filters = [csf_filter_for(channel, size, posed.pixel_deg, per_side) for channel in CHANNELS]
        background = yield from analyse_background(posed, without, crops, filters[0].max_cpd)
        contrast = (background.to_contrast @ change.reshape(2, count, 3, -1)).reshape(2 * count, 3, *size)
        # The centroids use unsigned ink, because light and dark paint can cancel and make a signed centroid unstable.
        centroids_px = centroid_and_spread_px(np.abs(change).sum(axis=2).reshape(-1, *size))[0].reshape(2, count, 2)
        shifts_deg = (centroids_px.mean(axis=0) - centroids_px).reshape(-1, 2) * (posed.pixel_deg / per_side)
        responses = np.empty((2 * count, len(CHANNELS)))
        energy, masking = np.empty((2, 2, count, len(CHANNELS), len(RINGS_CPD)))
        for channel, csf_filter in enumerate(filters):
            spectra = csf_filter.spectra(contrast[:, channel], shifts_deg)
            # The first half stays the posed aircraft, and the second becomes its difference from the reversed one.
            spectra[count:] = _aligned_difference(csf_filter, spectra[:count], spectra[count:])
            responses[:, channel] = csf_filter.pooled_response(spectra)
            energy[:, :, channel] = csf_filter.ring_energy_fractions(spectra).reshape(2, count, -1)
            masking[:, :, channel] = background.ring_masking(channel, csf_filter, spectra, responses[:, channel])
        energy *= background.energy_gain[:, None]
        both = Detection(responses, np.concatenate(energy), np.concatenate(masking), eye.look, posed.pixel_deg)
        margin[crops.indices] = both.margin.reshape(2, count).min(axis=0)
    return margin


def _interleave_subpixels(change: Floats, per_side: int) -> Floats:
    """Interleave each set's sub-pixel pictures into one finer picture, in which the aircraft has a single position.

    The result is shaped (2, count, 3, fine rows, fine columns), with the posed aircraft first and the reversed second.
    """
    count, _, _, rows, columns = change.shape
    grid = change.reshape(count, 3, 2, per_side, per_side, rows, columns)[:, :, :, ::-1, ::-1]
    return grid.transpose(2, 0, 1, 5, 3, 6, 4).reshape(2, count, 3, rows * per_side, columns * per_side)


def _aligned_difference(csf_filter: CsfFilter, posed: Floats, reverse: Floats) -> Floats:
    """Return the difference of two spectra, minus the part that a small translation explains.

    The translation is fitted by damped least squares. It is removed because a displaced blur does not show aspect.
    """
    difference = posed - reverse
    mean = (posed + reverse) / 2
    for axis in (1, 2):
        gradient = csf_filter.derivative_spectra(mean, axis)
        damped_norm = _batch_dot(gradient, gradient) + _batch_dot(difference, difference) / ALIGNMENT_TOLERANCE_DEG**2
        difference -= gradient * (_batch_dot(difference, gradient) / np.maximum(damped_norm, np.finfo(np.float32).tiny))
    return difference


def _batch_dot(first: Floats, second: Floats) -> Floats:
    """Return the dot product of each pair of spectra in a batch, shaped (count, 1, 1)."""
    return np.asarray(first.reshape(len(first), 1, -1) @ second.reshape(len(first), -1, 1))
