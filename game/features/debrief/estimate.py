"""This module estimates an aircraft's margins throughout a flight, from the few moments that the observer has judged.

The method is Gaussian process regression (kriging) on log margins, with a prior mean from the aircraft's ink. Similar
samples are assumed to have similar errors, so a wingman who holds station needs to be judged only once. In a crowded
recording, the judgements of one aircraft also count for the next.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats, Ints
from ...eye import TYPICAL_EYE
from ...models.model import ModelInputs
from ...optics.screen import ARCMIN_PER_RAD
from ...visibility.contrail_prior import rough_contrail_margins
from ...visibility.target import GROUNDS
from ...visibility.viewer import Viewer
from .geometry import PairGeometry

_MARGIN_PER_ARCMIN2 = 0.6  # This is the prior margin for each unit of the aircraft's area at the eye.
# Log margins are clipped to this, because a larger margin leaves no doubt about whether the aircraft is seen.
MAX_LOG_MARGIN = 3.0
# These are the standard deviations of the kernel's three terms, in log margin: a constant error, an error that similar
# samples share, and a transient error that lasts a few seconds.
_CONSTANT_SIGMA = 0.4
_SIMILAR_SIGMA = 0.7
_TRANSIENT_SIGMA_IN_SKY = 0.12
_TRANSIENT_SIGMA_IN_CLUTTER = 0.4
_TRANSIENT_S = 3.0
_ASPECT_SIGMA_RATIO = 1.3  # The aspect margin's errors are this many times as large.
_OTHER_AIRFRAME_CORRELATION = 0.85  # Our choice: two airframes share this much of the first two terms.
_MAX_BORROWED = 96  # An estimate starts from at most this many judgements of other aircraft.
_RELEVANCE_SAMPLES = 64  # Those judgements are chosen by their likeness to this many samples.


class PooledJudgement(NamedTuple):
    """Holds how far one result of the observer was from the prior, and the conditions in which it was made."""

    features: Floats
    airframe: int
    transient_sigma: float
    log_residual: float


@dataclass
class JudgementPool:
    """Collects one viewer's judgements of several aircraft, so that each estimate can start from the earlier ones."""

    detection: list[PooledJudgement] = field(default_factory=list)
    aspect: list[PooledJudgement] = field(default_factory=list)


def prior_margins(geometry: PairGeometry, viewer: Viewer, span_m: float) -> Floats:
    """Return a rough detection margin for each sample, from ink alone, as if against the day sky in clear air."""
    range_m = np.maximum(geometry.range_m, 1)
    inputs = ModelInputs(
        range_m, range_m, np.full(len(range_m), span_m), viewer.screen, float(geometry.visibility_m.mean())
    )
    drawn = viewer.model.apply(inputs)
    shape_px2 = (
        (geometry.area_m2 + geometry.glint_m2) * (drawn.scale * viewer.screen.focal_px / range_m) ** 2 * drawn.contrast
    )
    ink_arcmin2 = np.maximum(shape_px2, drawn.dot_px**2 * drawn.dot_opacity) * viewer.pixel_arcmin**2
    return np.asarray(ink_arcmin2 * _MARGIN_PER_ARCMIN2 * viewer.eye.look / TYPICAL_EYE.look)


def with_contrail(margins: Floats, geometry: PairGeometry, viewer: Viewer, span_m: float) -> Floats:
    """Return the aircraft's prior margins, raised to those of its contrail wherever it leaves one."""
    if not geometry.trailing.any():
        return margins
    contrail = rough_contrail_margins(viewer, span_m, np.maximum(geometry.range_m, 1), geometry.pose[:, 1])
    return np.maximum(margins, contrail * geometry.trailing)


def _clipped_logs(margins: Floats | float) -> Floats:
    return np.asarray(np.log(np.maximum(margins, 1e-9)).clip(-MAX_LOG_MARGIN, MAX_LOG_MARGIN))


def _squared_distances(features: Floats, others: Floats) -> Floats:
    """Return the squared distance from each row of `features` to each row of `others`."""
    return np.asarray(
        np.square(features).sum(axis=1)[:, None] + np.square(others).sum(axis=1) - 2 * features @ others.T
    )


def _lasting_covariance(features: Floats, others: Floats) -> Floats:
    """Return the Gaussian process's covariance between each row of `features` and each row of `others`.

    It has the constant and squared-exponential terms, and omits the term that links only samples close in time.
    """
    return np.asarray(_CONSTANT_SIGMA**2 + _SIMILAR_SIGMA**2 * np.exp(-_squared_distances(features, others) / 2))


class SampleConditions:
    """Holds the features by which the Gaussian process compares moments of one aircraft's flight, for one viewer."""

    def __init__(
        self,
        geometry: PairGeometry,
        airframe_margins: Floats,
        clear_air_margins: Floats,
        transmission: Floats,
        airframe: int,
    ) -> None:
        """Compute each sample's features and prior margins, from its geometry and the haze's `transmission`.

        Both sets of margins are rough estimates in clear air. Only `clear_air_margins` counts a contrail.
        """
        # This is 1 when ground surrounds the aircraft.
        below = 0.5 - 0.5 * np.tanh(geometry.elevation_sine * ARCMIN_PER_RAD / 30)
        clutter = np.maximum(below, geometry.cloud_behind)
        self.airframe = airframe
        self.time_s = geometry.time_s
        self.detection_prior = clear_air_margins * transmission * (1 - 0.6 * below)
        self.aspect_prior = airframe_margins**1.5 * transmission * (1 - 0.6 * below) / 20
        # Each feature is divided by its length scale in the squared-exponential kernel.
        self.features = np.column_stack(
            [
                np.log(np.maximum(clear_air_margins, 1e-9)).clip(-4, 6) / 2,
                np.log(np.maximum(transmission, 0.02)),
                abs(geometry.pose[:, 0]),  # An aircraft's left and right sides look alike.
                geometry.pose[:, 1:],
                3 * geometry.glint_m2 / (geometry.glint_m2 + geometry.area_m2 + 1e-9),
                geometry.elevation_sine,
                below * 2,
                below * np.log(np.maximum(geometry.ground_m / geometry.visibility_m, 0.02)).clip(max=0.5),
                below[:, None] * (geometry.surface[:, None] == np.arange(len(GROUNDS))),
                geometry.trailing * 2,
                geometry.cloud_behind * 2,
                np.log(geometry.from_sun_rad + 0.03),
            ]
        )
        self.transient_sigma = (
            _TRANSIENT_SIGMA_IN_SKY + (_TRANSIENT_SIGMA_IN_CLUTTER - _TRANSIENT_SIGMA_IN_SKY) * clutter
        )

    def squared_distances(self, sample: int) -> Floats:
        """Return how unlike one sample's conditions are to every sample's, as squared distances in the kernel."""
        return np.asarray(_squared_distances(self.features[sample, None], self.features)[0])


class MarginEstimate:
    """Holds the posterior mean and variance of one log margin at each sample, and updates them with each judgement."""

    def __init__(self, conditions: SampleConditions, for_aspect: bool, pool: JudgementPool) -> None:
        """Start from the prior and from the judgements in `pool`, to which each new judgement is added."""
        self._conditions = conditions
        self._shared = pool.aspect if for_aspect else pool.detection
        self._sigma_ratio = _ASPECT_SIGMA_RATIO if for_aspect else 1
        self.log_prior = _clipped_logs(conditions.aspect_prior if for_aspect else conditions.detection_prior)
        self.log_margins = self.log_prior.copy()
        self._variance = _CONSTANT_SIGMA**2 + _SIMILAR_SIGMA**2 + conditions.transient_sigma**2
        # This is the partial Cholesky factor of the covariance: a row for each judgement, and a column for each sample.
        self._cholesky_factor = np.zeros((0, len(self.log_margins)))
        if self._shared and (unsure := (abs(self.log_prior) < MAX_LOG_MARGIN).nonzero()[0]).size:
            self._borrow(unsure[:: len(unsure) // _RELEVANCE_SAMPLES + 1])

    @property
    def sigma(self) -> Floats:
        """Return the standard deviation of each log margin."""
        return np.asarray(np.sqrt(self._variance) * self._sigma_ratio)

    def update(self, sample: int, margin: float) -> None:
        """Condition the estimate on the margin that the observer gave at one sample."""
        conditions = self._conditions
        sigmas = conditions.transient_sigma
        log_margin = float(_clipped_logs(margin))
        transient = sigmas * sigmas[sample] * np.exp(-abs(conditions.time_s - conditions.time_s[sample]) / _TRANSIENT_S)
        covariance = _lasting_covariance(conditions.features[sample, None], conditions.features)[0] + transient
        covariance -= self._cholesky_factor[:, sample] @ self._cholesky_factor
        variance = max(covariance[sample], 1e-6)
        self.log_margins += (log_margin - self.log_margins[sample]) * covariance / variance
        self._cholesky_factor = np.vstack([self._cholesky_factor, covariance / np.sqrt(variance)])
        self._variance = np.maximum(self._variance - self._cholesky_factor[-1] ** 2, 1e-12)
        residual = log_margin - self.log_prior[sample]
        self._shared.append(
            PooledJudgement(conditions.features[sample].copy(), conditions.airframe, sigmas[sample], residual)
        )

    def acquisition(self) -> Floats:
        """Return how useful it would be to run the observer on each sample.

        This acquisition function is largest where the variance is high and the margin is near 1.
        """
        sigma = self.sigma
        return np.asarray(sigma * np.exp(-((self.log_margins / sigma) ** 2) / 2))

    def _borrow(self, typical: Ints) -> None:
        """Condition the estimate on the judgements of other aircraft that are most like the samples `typical`."""
        own = self._conditions
        features, airframes, sigmas, residuals = map(np.array, zip(*self._shared, strict=True))
        chosen = _squared_distances(features, own.features[typical]).min(axis=1).argsort()[:_MAX_BORROWED]
        features = features[chosen]
        airframes = airframes[chosen]
        among = _lasting_covariance(features, features)
        among *= np.where(airframes[:, None] == airframes, 1, _OTHER_AIRFRAME_CORRELATION)
        across = _lasting_covariance(features, own.features)
        across *= np.where(airframes == own.airframe, 1, _OTHER_AIRFRAME_CORRELATION)[:, None]
        whitening = np.linalg.inv(np.linalg.cholesky(among + np.diag(sigmas[chosen] ** 2)))
        self._cholesky_factor = whitening @ across
        self.log_margins += whitening @ residuals[chosen] @ self._cholesky_factor
        self._variance -= np.square(self._cholesky_factor).sum(axis=0)
