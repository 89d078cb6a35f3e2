"""This module chooses the times at which a pair of aircraft is examined, and finds their closest approach.

The sampling is adaptive: samples lie closest together where the range or the sight line changes fastest.
"""

import math
from typing import NamedTuple

import numpy as np

from ...core.arrays import Bools, Floats, lowest_local_minima
from ...core.jobs import Job
from .pairs import Pair
from .tacview.replay import Replay

# These are the shortest and longest intervals between samples, at close range.
_SHORTEST_S = 0.25
_LONGEST_S = 4.0
_CLOSE_M = 10_000.0  # Beyond this range, both intervals grow in proportion to the range.
_FIRST_STEP_S = 16 * _LONGEST_S  # The first samples are this far apart, and the intervals are then halved.
# A long flight has its sampling intervals stretched, so that this many of the longest interval span it.
_MAX_STEPS = 2000
# Between two samples, the range may change by this fraction plus this distance. More calls for a sample between.
_RANGE_STEP_FRACTION = 0.02
_RANGE_STEP_M = 30.0
# Between two samples, the sight line may turn this far relative to the pilot's aircraft, and to the other aircraft.
_BEARING_STEP_RAD = math.radians(5)
_POSE_STEP_RAD = math.radians(20)
_REFINING_FRACTIONS = np.linspace(0, 1, 201)  # The intervals next to a minimum of the range are searched at these.


class PairSamples(NamedTuple):
    """Holds the attitudes of the pilot's aircraft and one other, and the line between them. Each time has a row."""

    time_s: Floats
    range_m: Floats
    direction: Floats  # This is the unit vector from the pilot to the other aircraft, as east, north and up.
    bearing: Floats  # This is that sight line in the axes of the pilot's aircraft.
    pose: Floats  # This is that sight line in the other aircraft's axes.
    own_axes: Floats
    other_axes: Floats


class NearestPass(NamedTuple):
    time_s: float
    range_m: float


def samples_at(motion: Replay, pair: Pair, time_s: Floats) -> PairSamples:
    offset_m = motion.path_m(pair.other, time_s) - motion.path_m(pair.own, time_s)
    range_m = np.linalg.norm(offset_m, axis=1)
    direction = offset_m / np.maximum(range_m, 1e-3)[:, None]
    own_axes = motion.axes(pair.own, time_s)
    other_axes = motion.axes(pair.other, time_s)
    bearing = np.einsum("nij,nj->ni", own_axes, direction)
    pose = np.einsum("nij,nj->ni", other_axes, direction)
    return PairSamples(time_s, range_m, direction, bearing, pose, own_axes, other_axes)


def sample_pair(motion: Replay, pair: Pair, required_s: Floats, reach_m: float) -> Job[PairSamples]:
    """Sample two aircraft for as long as both are present, including at any of `required_s` that fall in that time.

    Nothing can be seen beyond `reach_m`, so there only the range has to be followed.
    """
    stretch = max((pair.end_s - pair.start_s) / _MAX_STEPS / _LONGEST_S, 1)
    first_s = np.arange(pair.start_s, pair.end_s, _FIRST_STEP_S * stretch)
    samples = samples_at(motion, pair, np.unique([*first_s, *required_s, pair.end_s]).clip(pair.start_s, pair.end_s))
    samples = PairSamples(*(each[np.diff(samples.time_s, prepend=-np.inf) > 0] for each in samples))
    while len(coarse := _too_far_apart(samples, stretch, reach_m).nonzero()[0]):
        yield
        added = samples_at(motion, pair, (samples.time_s[coarse] + samples.time_s[coarse + 1]) / 2)
        samples = PairSamples(
            *(np.insert(old, coarse + 1, new, axis=0) for old, new in zip(samples, added, strict=True))
        )
    return samples


def nearest_pass(motion: Replay, pair: Pair, time_s: Floats, range_m: Floats, recorded: Bools) -> NearestPass | None:
    """Return when two aircraft come closest, or None if the recording never has data for both.

    `recorded` is False for a sample that starts an interval with no data. The closest approach may lie between samples,
    so the intervals next to the four deepest local minima are searched finely.
    """
    if not recorded.any():
        return None
    minima = lowest_local_minima(np.where(recorded, range_m, np.inf), 4)
    starts = np.append(minima, np.maximum(minima - 1, 0))
    starts = starts[recorded[starts]]
    lengths_s = np.diff(time_s, append=time_s[-1])[starts]
    fine_s = (time_s[starts, None] + lengths_s[:, None] * _REFINING_FRACTIONS).ravel()
    fine_m = np.linalg.norm(motion.path_m(pair.other, fine_s) - motion.path_m(pair.own, fine_s), axis=1)
    return NearestPass(round(float(fine_s[fine_m.argmin()]), 2), float(fine_m.min()))


def _too_far_apart(samples: PairSamples, stretch: float, reach_m: float) -> Bools:
    """Return whether each interval between samples needs halving, because it is long or the geometry changes much.

    `stretch` multiplies the lengths allowed. Beyond `reach_m`, only an interval's length counts.
    """
    nearer_m = np.minimum(samples.range_m[:-1], samples.range_m[1:])
    length_s = np.diff(samples.time_s) / (stretch * np.maximum(nearer_m / _CLOSE_M, 1))
    turned = np.linalg.norm(np.diff(samples.bearing, axis=0), axis=1) > _BEARING_STEP_RAD
    turned |= np.linalg.norm(np.diff(samples.pose, axis=0), axis=1) > _POSE_STEP_RAD
    closed = abs(np.diff(samples.range_m)) > _RANGE_STEP_M + _RANGE_STEP_FRACTION * nearer_m
    changed = (turned & (length_s > 1.5 * _SHORTEST_S)) | (closed & (length_s > 0.75 * _SHORTEST_S))
    near = nearer_m < reach_m + abs(np.diff(samples.range_m))
    return np.asarray((length_s > _LONGEST_S) | (changed & near))
