"""This module works out when a recorded aircraft is not to be shown, and when the file does not say where it is."""

import math

import numpy as np

from ....core.arrays import Floats, Ints, true_runs
from .landings import TAXI_MPS
from .periods import Period
from .tracks import Readings
from .trajectories import TrackSamples

_EARTH_RADIUS_M = 6_371_000.0
_MAX_TURNING_GAP_S = 5.0  # A curve through the samples can be trusted across this gap, whatever the aircraft does.
_MAX_STRAIGHT_GAP_S = 30.0  # Writers leave out samples in steady flight. A longer gap could hold a whole turn.
_MAX_PATH_ERROR_M = 100.0
_USUAL_INTERVALS = 3  # A gap of this many times an aircraft's median interval between samples is normal for it.
_MAX_FINAL_SILENCE_S = 2.0
EPSILON_S = 1e-3  # A gap starts this long after a sample, so that the aircraft is present at the sample's own time.


def find_hidden_periods(visible: Readings, disabled: Readings) -> list[Period]:
    """Return the periods in which an aircraft's Visible property is 0 or its Disabled property is not."""
    if not len(visible.time_s) and not len(disabled.time_s):
        return []
    times_s = np.union1d(visible.time_s, disabled.time_s)
    hidden = (visible.held_at(times_s) <= 0) | (disabled.held_at(times_s) > 0)
    return [(start_s, end_s) for start_s, end_s in np.append(times_s, math.inf)[true_runs(hidden)].tolist()]


def trim_lifetime(from_s: float, until_s: float, hidden: list[Period]) -> Period:
    """Return the period of an aircraft's life without any hidden period at its start or its end."""
    for start_s, end_s in hidden:
        if start_s <= from_s < end_s:
            from_s = end_s
        elif start_s < until_s <= end_s:
            until_s = start_s
    return from_s, until_s


def find_gaps(samples: TrackSamples) -> list[Period]:
    """Return the periods in which the file has no data for a moving aircraft. The last may have an infinite end.

    An aircraft that stands still sends nothing, so its silence is no gap.
    """
    time_s = samples.time_s
    if len(time_s) < 2:
        return []
    steps_s = np.diff(time_s)
    usual_s = float(np.percentile(steps_s, 50, method="lower"))
    (long,) = (steps_s > max(_MAX_TURNING_GAP_S, _USUAL_INTERVALS * usual_s)).nonzero()
    gaps = []
    if len(long):
        gap_s = steps_s[long]
        before_mps, across_mps, after_mps = (
            _chord_velocities_mps(samples, (long + offset).clip(0, len(steps_s) - 1)) for offset in (-1, 0, 1)
        )
        stayed = np.linalg.norm(across_mps, axis=0) * gap_s < _MAX_PATH_ERROR_M
        # A path that leaves its chord at this speed and comes back to it as a parabola is a quarter as far off.
        veer_mps = np.linalg.norm([before_mps - across_mps, after_mps - across_mps], axis=1).max(axis=0)
        straight = (gap_s <= _MAX_STRAIGHT_GAP_S) & (veer_mps * gap_s / 4 < _MAX_PATH_ERROR_M)
        gaps = [(time_s[each] + EPSILON_S, time_s[each + 1]) for each in long[~stayed & ~straight].tolist()]
    if samples.end_s - time_s[-1] > max(_MAX_FINAL_SILENCE_S, _USUAL_INTERVALS * usual_s):
        last_mps = np.linalg.norm(_chord_velocities_mps(samples, np.array([len(steps_s) - 1])))
        if last_mps > TAXI_MPS:
            gaps.append((time_s[-1] + EPSILON_S, math.inf))
    return gaps


def _chord_velocities_mps(samples: TrackSamples, indices: Ints) -> Floats:
    """Return the mean velocity from each chosen sample to the next, in Earth-centred axes with shape (3, samples)."""
    start_m, end_m = (
        samples.directions(each) * (samples.altitude_m[each].astype(float) + _EARTH_RADIUS_M)
        for each in (indices, indices + 1)
    )
    return np.asarray((end_m - start_m) / (samples.time_s[indices + 1] - samples.time_s[indices]))
