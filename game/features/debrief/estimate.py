"""This module estimates an aircraft's margins throughout a flight, from the few moments that the observer has judged.

The method is Gaussian process regression (kriging) on log margins, with a prior mean from the aircraft's ink. Similar
samples are assumed to have similar errors, so a wingman who holds station needs to be judged only once.
"""

import numpy as np

from ...core.arrays import Floats
from ...eye import TYPICAL_EYE
from ...models.model import ModelInputs
from ...optics.screen import ARCMIN_PER_RAD
from ...visibility.viewer import Viewer
from .geometry import PairGeometry

_MARGIN_PER_ARCMIN2 = 0.6  # This is the prior margin for each unit of the aircraft's area at the eye.
# Log margins are clipped to this, because a larger margin leaves no doubt about whether the aircraft is seen.
_MAX_LOG_MARGIN = 3.0
# These are the standard deviations of the kernel's three terms, in log margin: a constant error, an error that similar
# samples share, and a transient error that lasts a few seconds.
_CONSTANT_SIGMA = 0.4
_SIMILAR_SIGMA = 0.7
_TRANSIENT_SIGMA_IN_SKY = 0.12
_TRANSIENT_SIGMA_IN_CLUTTER = 0.4
_TRANSIENT_S = 3.0
_ASPECT_SIGMA_RATIO = 1.3  # The aspect margin's errors are this many times as large.


def prior_margins(track: PairGeometry, viewer: Viewer, span_m: float) -> Floats:
    """Return a rough detection margin for each sample, from ink alone, as if against the day sky in clear air."""
    range_m = np.maximum(track.range_m, 1)
    inputs = ModelInputs(
        range_m, range_m, np.full(len(range_m), span_m), viewer.screen, float(track.visibility_m.mean())
    )
    drawn = viewer.model.apply(inputs)
    shape_px2 = (
        (track.area_m2 + track.glint_m2) * (drawn.scale * viewer.screen.focal_px / range_m) ** 2 * drawn.contrast
    )
    ink_arcmin2 = np.maximum(shape_px2, drawn.dot_px**2 * drawn.dot_opacity) * viewer.pixel_arcmin**2
    return np.asarray(ink_arcmin2 * _MARGIN_PER_ARCMIN2 * viewer.eye.look / TYPICAL_EYE.look)


def _clipped_logs(margins: Floats) -> Floats:
    return np.asarray(np.log(np.maximum(margins, 1e-9)).clip(-_MAX_LOG_MARGIN, _MAX_LOG_MARGIN))


class MarginEstimate:
    """Holds the posterior mean and variance of the log margins at each sample, and updates them with each judgement."""

    def __init__(self, track: PairGeometry, clear_air_margins: Floats, transmission: Floats) -> None:
        below = 0.5 - 0.5 * np.tanh(
            track.elevation_sine * ARCMIN_PER_RAD / 30
        )  # This is 1 when ground surrounds the aircraft.
        clutter = np.maximum(below, track.cloud_behind)
        prior = clear_air_margins * transmission * (1 - 0.6 * below)
        # The first row is for detection, and the second is for aspect.
        self.log_margins = _clipped_logs(np.array([prior, prior * np.sqrt(clear_air_margins) / 20]))
        # Each feature is divided by its length scale in the squared-exponential kernel.
        self._features = np.column_stack(
            [
                np.log(np.maximum(clear_air_margins, 1e-9)).clip(-4, 6) / 2,
                np.log(np.maximum(transmission, 0.02)),
                track.pose,
                3 * track.glint_m2 / (track.glint_m2 + track.area_m2 + 1e-9),
                track.elevation_sine,
                below * 2,
                below * np.log(np.maximum(track.ground_m / track.visibility_m, 0.02)).clip(max=0.5),
                track.cloud_behind * 2,
                np.log(track.from_sun_rad + 0.03),
            ]
        )
        self._time_s = track.time_s
        self._transient_sigma = (
            _TRANSIENT_SIGMA_IN_SKY + (_TRANSIENT_SIGMA_IN_CLUTTER - _TRANSIENT_SIGMA_IN_SKY) * clutter
        )
        self._variance = _CONSTANT_SIGMA**2 + _SIMILAR_SIGMA**2 + self._transient_sigma**2
        # This is the partial Cholesky factor of the covariance: a row for each judgement, and a column for each sample.
        self._cholesky_factor = np.zeros((0, len(clear_air_margins)))

    def squared_distances(self, sample: int) -> Floats:
        """Return how unlike one sample's conditions are to every sample's, as squared distances in the kernel."""
        differences = self._features - self._features[sample]
        return np.asarray(np.einsum("ij,ij->i", differences, differences))

    def update(self, sample: int, margin: float, aspect_margin: float) -> None:
        """Condition the estimate on the margins that the observer gave at one sample."""
        transient = (
            self._transient_sigma
            * self._transient_sigma[sample]
            * np.exp(-abs(self._time_s - self._time_s[sample]) / _TRANSIENT_S)
        )
        covariance = _CONSTANT_SIGMA**2 + _SIMILAR_SIGMA**2 * np.exp(-self.squared_distances(sample) / 2) + transient
        covariance -= self._cholesky_factor[:, sample] @ self._cholesky_factor
        residual = _clipped_logs(np.array([margin, aspect_margin])) - self.log_margins[:, sample]
        self.log_margins += np.outer(residual, covariance / covariance[sample])
        self._cholesky_factor = np.vstack([self._cholesky_factor, covariance / np.sqrt(covariance[sample])])
        self._variance = np.maximum(self._variance - self._cholesky_factor[-1] ** 2, 1e-12)

    def acquisition(self) -> Floats:
        """Return how useful it would be to run the observer on each sample, for detection and aspect, as (2, samples).

        This acquisition function is largest where the variance is high and the margin is near 1.
        """
        sigma = np.sqrt(self._variance) * np.array([[1], [_ASPECT_SIGMA_RATIO]])
        return np.asarray(sigma * np.exp(-((self.log_margins / sigma) ** 2) / 2))
