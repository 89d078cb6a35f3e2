"""This module finds the periods in which an aircraft's path looks like parking, taxiing, a take-off or a landing.

It goes by the path alone. `survey.py` then rejects the periods that the map or another aircraft contradicts.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ....core.arrays import Bools, Floats, Ints, true_runs
from ....core.units import Length
from ....world.level import Airfield

MAX_DECK_HEIGHT_M = 30.0
TAXI_MPS = 22.0  # This is above a carrier's top speed, and below any aeroplane's stall speed.
_MAX_AIRFIELD_ELEVATION_M = 4500.0
_LIFT_OFF_M = 1.0  # A helicopter is at least this high when it exceeds the taxi speed.
_MAX_CUT_OFF_ROLL_MPS = 40.0  # A ground roll that the start or end of the file cuts off may be this fast.
_MAX_ROLL_MPS = 110.0
_MAX_ROLL_M = 4000.0
_RUNWAY_SLOPE = 0.02
_MIN_RUNWAY_M = 300


@dataclass(frozen=True, eq=False)
class CoarsePath:
    """Holds an aircraft's path at about one sample a second, for finding where it was on the ground."""

    time_s: Floats
    position_m: Floats  # The shape is (2, samples): east and north.
    wheel_altitude_m: Floats  # This is the altitude of the wheels.
    end_s: float
    is_helicopter: bool


class GroundPeriod(NamedTuple):
    """Holds a period in which an aircraft seems to be on the ground or on a deck."""

    from_s: float
    to_s: float  # This is infinite if the aircraft never leaves the ground again.
    airfield: Airfield | None  # This lies under the take-off or landing roll. None means that there was no roll.
    was_higher: bool  # True means that the aircraft was clearly higher at some other time.


def find_ground_periods(path: CoarsePath) -> list[GroundPeriod]:
    """Return the periods in which an aircraft seems to be on the ground, in time order."""
    highest_m = path.wheel_altitude_m.max()
    return [
        GroundPeriod(
            float(path.time_s[first]),
            float(path.time_s[last]) if last < len(path.time_s) - 1 else math.inf,
            _find_airfield(path, first, last),
            bool(highest_m > path.wheel_altitude_m[first] + MAX_DECK_HEIGHT_M),
        )
        for first, last in _find_ground_samples(path).tolist()
    ]


def _find_ground_samples(path: CoarsePath) -> Ints:
    """Return the first and last sample of each period that seems to be on the ground, with shape (periods, 2)."""
    last = len(path.time_s) - 1
    run_m = np.hypot(*np.diff(path.position_m))
    rise_m = np.abs(np.diff(path.wheel_altitude_m))
    step_s = np.diff(path.time_s)
    low = path.wheel_altitude_m < _MAX_AIRFIELD_ELEVATION_M
    level = (rise_m <= _RUNWAY_SLOPE * run_m + 0.3) & (run_m < _MAX_ROLL_MPS * step_s) & low[1:]
    speed_mps = run_m / step_s
    slow = level & (speed_mps < TAXI_MPS)
    if last:  # A file may start or end in the middle of a take-off or landing roll.
        slow[[0, -1]] |= level[[0, -1]] & (speed_mps[[0, -1]] < min(_MAX_CUT_OFF_ROLL_MPS, speed_mps.max() / 4))
    if path.is_helicopter:
        on_deck = (path.wheel_altitude_m[1:] < MAX_DECK_HEIGHT_M) & (rise_m < 0.05 * step_s)
        level = slow = slow & ((np.hypot(run_m, rise_m) < 0.2 * step_s) | on_deck)
    min_duration_s = 8 if path.is_helicopter else 3
    if not last:
        return np.zeros((int(low[0] and path.end_s - path.time_s[0] >= 1), 2), np.intp)
    if not slow.any():
        return np.zeros((0, 2), np.intp)
    seeds = true_runs(slow)
    levels = true_runs(level)
    around = levels[levels[:, 0].searchsorted(seeds[:, 0], "right") - 1]
    # A stationary object is not reported, so a period that reaches the last sample lasts until the object's end.
    until_s = np.where(around[:, 1] == last, path.end_s, path.time_s[around[:, 1]])
    lasting = (until_s - path.time_s[around[:, 0]] >= min_duration_s) | (around[:, 1] - around[:, 0] == last)
    # An instant stop from flying speed means that the simulator was paused or lost its connection.
    before = np.maximum(seeds[:, :1] - [1, 2], 0)
    frozen = ((speed_mps[before] > _MAX_ROLL_MPS) & (path.time_s[seeds[:, :1]] - path.time_s[before] < 4)).any(axis=1)
    real = lasting & ~(frozen & (path.wheel_altitude_m[seeds[:, 0]] > MAX_DECK_HEIGHT_M))
    if path.is_helicopter:
        real &= ~_is_hover(path.wheel_altitude_m, speed_mps, seeds)
    seeds = seeds[real]
    around = around[real]

    # Extend each period along its take-off or landing roll, which ends where the path climbs.
    flown_m = np.append(0, run_m.cumsum())
    first = np.maximum(around[:, 0], flown_m.searchsorted(flown_m[seeds[:, 0]] - _MAX_ROLL_M))
    final = np.minimum(around[:, 1], flown_m.searchsorted(flown_m[seeds[:, 1]] + _MAX_ROLL_M, "right") - 1)
    depth = np.bincount(first, minlength=last + 1) - np.bincount(final, minlength=last + 1)
    return true_runs(depth.cumsum()[:-1] > 0)


def _is_hover(wheel_altitude_m: Floats, speed_mps: Floats, stops: Ints) -> Bools:
    """Return whether each of a helicopter's stops is a hover rather than a landing.

    A stop is a hover if the helicopter flew in or away at speed without being higher than the stop.
    """
    (flying,) = (speed_mps > TAXI_MPS).nonzero()
    # The appended infinity serves for stops before the first fast sample and after the last.
    flown_m = np.append(wheel_altitude_m[flying], np.inf)
    after = flying.searchsorted(stops[:, 0])
    lowest_m = np.minimum(flown_m[after - 1], flown_m[after])
    stop_m = wheel_altitude_m[stops[:, 0]]
    return np.asarray((after > 0) & (stop_m > MAX_DECK_HEIGHT_M) & (lowest_m < stop_m + _LIFT_OFF_M))


def _find_airfield(path: CoarsePath, first: int, last: int) -> Airfield | None:
    """Return an airfield aligned with the first take-off or landing roll between two samples, or None if none is."""
    steps_m = np.hypot(*np.diff(path.position_m[:, first : last + 1]))
    (fast,) = (steps_m > 30 * np.diff(path.time_s[first : last + 1])).nonzero()
    if not len(fast):
        return None
    fast = fast[path.time_s[first + fast] < path.time_s[first + fast[0]] + 60]
    start_m = path.position_m[:, first + fast[0]]
    end_m = path.position_m[:, first + fast[-1] + 1]
    if math.dist(start_m, end_m) <= _MIN_RUNWAY_M:
        return None
    east_m, north_m = (start_m + end_m) / 2
    return Airfield((Length(east_m), Length(north_m)), math.degrees(math.atan2(*(end_m - start_m))))
