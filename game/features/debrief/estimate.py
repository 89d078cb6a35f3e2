"""The margins at every moment of a track, from those at the few that the observer has judged.

A first guess comes from the aircraft's ink. Kriging corrects it: moments that look alike are taken to err alike, so
a wingman who holds station is judged once, and the estimate says how sure it is of each moment.
"""

import numpy as np

from ...core.arrays import Floats
from ...eye import TYPICAL_EYE
from ...models.model import ModelInputs
from ...optics.screen import ARCMIN_PER_RAD
from ...visibility.viewer import Viewer
from .geometry import PairGeometry

_MARGIN_PER_ARCMIN2 = 0.6  # of an aircraft's area at the eye
_WIDEST_LOG = 3.0  # a margin is held this near to 1, since beyond it no change of sight is in question
# How far the first guess errs, as a logarithm: always, in like situations, and for a few seconds at a time.
_ALWAYS = 0.4
_ALIKE = 0.7
_PASSING_IN_SKY = 0.12
_PASSING_IN_CLUTTER = 0.4
_PASSING_S = 3.0
_ASPECT_ERRS = 1.3  # times as far


def guessed_margins(track: PairGeometry, viewer: Viewer, span_m: float) -> Floats:
    """Against the sky by day in clear air, from the ink alone."""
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


def _held_logs(margins: Floats) -> Floats:
    return np.asarray(np.log(np.maximum(margins, 1e-9)).clip(-_WIDEST_LOG, _WIDEST_LOG))


class MarginEstimate:
    def __init__(self, track: PairGeometry, in_clear_air: Floats, transmission: Floats) -> None:
        below = 0.5 - 0.5 * np.tanh(track.rise * ARCMIN_PER_RAD / 30)  # 1 once the ground is all round it
        clutter = np.maximum(below, track.cloud_behind)
        guess = in_clear_air * transmission * (1 - 0.6 * below)
        self.logs = _held_logs(np.array([guess, guess * np.sqrt(in_clear_air) / 20]))  # of the margin, and the aspect's
        # Each in units of the difference at which two moments stop being alike.
        self._looks = np.column_stack(
            [
                np.log(np.maximum(in_clear_air, 1e-9)).clip(-4, 6) / 2,
                np.log(np.maximum(transmission, 0.02)),
                track.pose,
                3 * track.glint_m2 / (track.glint_m2 + track.area_m2 + 1e-9),
                track.rise,
                below * 2,
                below * np.log(np.maximum(track.ground_m / track.visibility_m, 0.02)).clip(max=0.5),
                track.cloud_behind * 2,
                np.log(track.from_sun_rad + 0.03),
            ]
        )
        self._time_s = track.time_s
        self._passing = _PASSING_IN_SKY + (_PASSING_IN_CLUTTER - _PASSING_IN_SKY) * clutter
        self._variance = _ALWAYS**2 + _ALIKE**2 + self._passing**2
        # The Cholesky factor of what has been judged, against every moment.
        self._lessons = np.zeros((0, len(in_clear_air)))

    def unlikeness(self, moment: int) -> Floats:
        apart = self._looks - self._looks[moment]
        return np.asarray(np.einsum("ij,ij->i", apart, apart))

    def learn(self, moment: int, margin: float, aspect_margin: float) -> None:
        passing = self._passing * self._passing[moment] * np.exp(-abs(self._time_s - self._time_s[moment]) / _PASSING_S)
        shared = _ALWAYS**2 + _ALIKE**2 * np.exp(-self.unlikeness(moment) / 2) + passing
        shared -= self._lessons[:, moment] @ self._lessons
        surprise = _held_logs(np.array([margin, aspect_margin])) - self.logs[:, moment]
        self.logs += np.outer(surprise, shared / shared[moment])
        self._lessons = np.vstack([self._lessons, shared / np.sqrt(shared[moment])])
        self._variance = np.maximum(self._variance - self._lessons[-1] ** 2, 1e-12)

    def doubts(self) -> Floats:
        """(2, moments): how much a judgement could mend, of whether it is seen and of whether it is read."""
        spread = np.sqrt(self._variance) * np.array([[1], [_ASPECT_ERRS]])
        return np.asarray(spread * np.exp(-((self.logs / spread) ** 2) / 2))
