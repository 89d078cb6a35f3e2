"""This module makes contrails along the paths that aircraft have flown. docs/science/scenery.md gives the sources."""

import math
from typing import NamedTuple

import numpy as np

from ..core.arrays import Bools, Floats, Ints, smoothstep
from .motion.traffic import Motion, Traffic
from .trails import Trails

LIFETIME_S = 120.0
# Jeßberger and others (2013) measured contrails of this age, behind an A319 and an A380, which have these wingspans.
_MEASURED_AGE_S = 120.0
_MEASURED_SPANS_M = 34.1, 79.8
_MEASURED_OPTICAL_DEPTHS = 0.25, 0.94
_MEASURED_WIDTH_SPANS = 3.6  # The two contrails were 120 m and 290 m deep.
# A plume's cross-section grows as its age to the power 0.8 (Schumann and others, 1998), so its width has half of that.
_SPREADING_POWER = 0.4
# The remaining constants are our own choices.
_FORMING_S = 0.08, 0.3  # The ice forms between these ages, which leaves a gap behind the aircraft.
_SUBLIMATING_S = 80.0  # A contrail fades out over this last part of its life.
_ICE = 0.95, 0.95, 0.95
MIN_SPEED_MPS = 10.0  # A slower aircraft leaves no contrail.
_KNOT_S = 2.0  # The motion is sampled at multiples of this time, and a cubic Hermite spline joins the samples.
_KNOTS = math.ceil(LIFETIME_S / _KNOT_S) + 1
# A contrail has a point at each multiple of one of these times: the shortest that keeps all within `_MAX_POINTS`.
_POINT_STEPS_S = 0.5, 1.0, 2.0, 4.0, 8.0
_MAX_POINTS = 4000
# A point between whole seconds is left out, unless a contrail ends there or would be moved further than this.
_MAX_CHORD_ERROR_M = 1.5
_YOUNG_AGES_S = np.array([*_FORMING_S, 0.7, 1.5, 3.0])  # These ages get points too, since the width changes fast.


class _Paths(NamedTuple):
    """Holds the past positions and velocities of the aircraft that may have a contrail, sampled oldest first."""

    rows: Ints  # These are the aircraft's rows in the fleet.
    knots_s: Floats  # These are the times at which the motion was sampled.
    states: Floats  # The shape is (6, aircraft, knots). `_state_table` gives the rows.
    made_s: Floats  # The contrails have a point that was made at each of these times, in descending order.


class Contrails:
    """Gives the contrails of a `Motion`'s aircraft at any time. It caches their past, which must not change."""

    def __init__(self, motion: Motion) -> None:
        self.motion = motion
        self._states_by_knot: dict[int, Floats] = {}
        self._paths: tuple[tuple[int, float, bytes], _Paths] | None = None

    def at(self, time_s: float, traffic: Traffic, above_m: float) -> tuple[Trails, ...]:
        """Return the contrails made above an altitude. `traffic` is the motion's state at `time_s`."""
        newest = math.ceil(time_s / _KNOT_S - 1e-6) - 1  # The newest knot is always before `time_s`.
        now = _state_table(traffic)
        rows, knots_s, past, made_s = self._paths_until(newest, above_m, now[2] > above_m)
        if not len(rows):
            return ()
        # Each point stays where it was made, so that the corners and the ends of a contrail do not crawl.
        ages_s = time_s - made_s
        ages_s = ages_s[slice(*ages_s.searchsorted([_YOUNG_AGES_S[0], LIFETIME_S]))]
        ages_s = np.concatenate([_YOUNG_AGES_S, ages_s, [LIFETIME_S]])
        ages_s.sort()
        states = np.concatenate([past, now[:, rows, None]], axis=2)
        points_m = _interpolate(np.concatenate([knots_s, [time_s]]), states, time_s - ages_s)
        span_m = traffic.fleet.span_m[rows, None]
        opacity = contrail_opacity(span_m, ages_s) * (points_m[..., 2] > above_m)
        points_m[..., 2] -= traffic.ground_elevation_m
        return (Trails(points_m, rows, contrail_width_m(span_m, ages_s), opacity, _ICE),)

    def _paths_until(self, newest: int, above_m: float, high_now: Bools) -> _Paths:
        """Return the recent paths of the aircraft that are or lately were above an altitude.

        The paths are sampled every `_KNOT_S` seconds, up to the time `newest` × `_KNOT_S`.
        """
        key = newest, above_m, high_now.tobytes()
        if self._paths is None or self._paths[0] != key:
            known = self._states_by_knot
            self._states_by_knot = {
                knot: known[knot] if knot in known else _state_table(self.motion.at(knot * _KNOT_S))
                for knot in range(newest + 1 - _KNOTS, newest + 1)
            }
            states = np.array(list(self._states_by_knot.values())).transpose(1, 2, 0)
            (rows,) = (high_now | (states[2] > above_m).any(axis=1)).nonzero()
            states = states.take(rows, axis=1)
            knots_s = np.array(list(self._states_by_knot)) * _KNOT_S
            self._paths = key, _Paths(rows, knots_s, states, _point_times_s(knots_s, states, above_m))
        return self._paths[1]


def contrail_width_m(span_m: Floats, age_s: Floats) -> Floats:
    """Return the width of a contrail of some age, behind an aircraft of some wingspan."""
    return np.asarray(_MEASURED_WIDTH_SPANS * span_m * (age_s / _MEASURED_AGE_S) ** _SPREADING_POWER)


def contrail_opacity(span_m: Floats, age_s: Floats) -> Floats:
    """Return a contrail's opacity. Width times optical depth is constant, except as the ice forms and sublimates."""
    measured_depth = np.interp(span_m, _MEASURED_SPANS_M, _MEASURED_OPTICAL_DEPTHS)
    formed = smoothstep((age_s - _FORMING_S[0]) / (_FORMING_S[1] - _FORMING_S[0]))
    remaining = smoothstep((LIFETIME_S - age_s) / _SUBLIMATING_S)
    return np.asarray(
        1 - np.exp(-measured_depth * (formed * remaining * (_MEASURED_AGE_S / age_s) ** _SPREADING_POWER))
    )


def _state_table(traffic: Traffic) -> Floats:
    """Return a (6, aircraft) array of east, north, altitude above sea level and velocity, with NaN if absent."""
    states = np.concatenate([traffic.position_m.T, traffic.velocity_mps.T])
    states[2] += traffic.ground_elevation_m
    return np.where(traffic.present, states, np.nan)


def _point_times_s(knots_s: Floats, states: Floats, above_m: float) -> Floats:
    """Return the times, latest first, at which to put the vertices of the contrails' polylines.

    `states` holds the aircraft's (6, aircraft, samples) positions and velocities at the times `knots_s`. The result
    serves until the next such sample is due.
    """
    wanted_s = states.shape[1] * LIFETIME_S / _MAX_POINTS
    step_s = next((each for each in _POINT_STEPS_S if each >= wanted_s), _POINT_STEPS_S[-1])
    times_s = np.arange((knots_s[-1] + _KNOT_S) // step_s, knots_s[0] / step_s - 1, -1) * step_s
    if step_s >= 1:
        return times_s
    # Even entries are whole seconds. Each odd entry is compared with the chord between its neighbours.
    future = round(_KNOT_S / step_s)
    points_m = _interpolate(knots_s, states, times_s[future:])
    errors_m = np.linalg.norm(points_m[:, 1::2] - (points_m[:, :-1:2] + points_m[:, 2::2]) / 2, axis=2)
    shows = points_m[:, ::2, 2] > above_m
    needed = ((errors_m > _MAX_CHORD_ERROR_M) | (shows[:, 1:] != shows[:, :-1])).any(axis=0)
    needed[-future:] = True  # The old end of every contrail lies among these until the next knot.
    kept = np.ones(len(times_s), bool)
    kept[1::2] = np.pad(needed, (future // 2, 0), "edge")
    return times_s[kept]


def _interpolate(knots_s: Floats, states: Floats, times_s: Floats) -> Floats:
    """Return the aircraft's (aircraft, times, 3) positions at `times_s`, by cubic Hermite interpolation.

    `states` holds their (6, aircraft, samples) positions and velocities at the times `knots_s`. A position is NaN
    unless the aircraft flew from one sample to the next. It may instead have been absent, stood still, or jumped, and a
    recording holds its first position at all earlier times.
    """
    first = knots_s[1:-1].searchsorted(times_s)
    start_s = knots_s.take(first)
    gap_s = knots_s.take(first + 1) - start_s
    fraction = (times_s - start_s) / gap_s
    before = states.take(first, axis=2)
    after = states.take(first + 1, axis=2)
    chord_m = after[:3] - before[:3]
    leaving_m = before[3:] * gap_s - chord_m
    arriving_m = after[3:] * gap_s - chord_m
    rest = 1 - fraction
    points_m = before[:3] + fraction * (chord_m + rest * (rest * leaving_m - fraction * arriving_m))
    chord_m2 = np.square(chord_m).sum(axis=0)
    flew = (np.square(leaving_m + arriving_m).sum(axis=0) < chord_m2) & (chord_m2 > (MIN_SPEED_MPS * gap_s) ** 2)
    return np.where(flew, points_m, np.nan).transpose(1, 2, 0)
