"""This module holds a loaded recording, finds the encounters between its aircraft, and places its sun."""

from dataclasses import dataclass

import numpy as np

from ...core.arrays import Floats, runs
from ...core.jobs import Job
from ...core.units import NM_M
from .paths.replay import Replay

NEAR_M = 10 * NM_M  # Two aircraft have an encounter when they come within this range.
_ENCOUNTER_END_M = 12 * NM_M  # This hysteresis gives one encounter to a pair that stays close to the range above.
_SEARCH_STEP_S = 2.0
_MAX_SEARCH_STEPS = 5000
_MAX_ENCOUNTERS_PER_PAIR = 50


@dataclass(frozen=True)
class Encounter:
    """Describes a period in which another aircraft was near, with the time and range of the closest approach."""

    other: int  # This is the other aircraft's row in the fleet.
    start_s: float
    nearest_s: float
    end_s: float
    nearest_m: float
    hostile: bool


def find_encounters(motion: Replay, row: int) -> Job[tuple[Encounter, ...]]:
    """Return an aircraft's encounters with other sides in time order, or if there are none, those with its own side.

    Time that the aircraft spends on the ground is ignored, unless it never flies.
    """
    sides, until_s = motion.fleet.sides, np.minimum(motion.until_s - 1e-4, motion.duration_s)
    from_s, to_s = np.maximum(motion.from_s, motion.from_s[row]), np.minimum(until_s, until_s[row])
    others = [other for other in (from_s <= to_s).nonzero()[0].tolist() if other != row]
    if not others:
        return ()
    times_s = np.linspace(
        from_s[row], to_s[row], min(int((to_s[row] - from_s[row]) / _SEARCH_STEP_S) + 2, _MAX_SEARCH_STEPS)
    )
    own_m = motion.path_m(row, times_s)
    flying = own_m[:, 2] > motion.fleet.stand_m[row]
    eligible = flying if flying.any() else ~flying
    found: list[Encounter] = []
    for hostile in True, False:
        for other in (other for other in others if (sides[other] != sides[row] or not sides[row]) == hostile):
            part = slice(times_s.searchsorted(from_s[other]), times_s.searchsorted(to_s[other], "right"))
            other_m = motion.path_m(other, times_s[part])
            valid = eligible[part] & ((other_m[:, 2] > motion.fleet.stand_m[other]) | ~flying[part])
            range_m = np.where(valid, np.linalg.norm(other_m - own_m[part], axis=1), np.inf)
            for first, stop in runs(range_m < _ENCOUNTER_END_M)[:_MAX_ENCOUNTERS_PER_PAIR].tolist():
                if range_m[first:stop].min() < NEAR_M:
                    found.append(
                        _refine_encounter(motion, row, other, times_s[part][first:stop], range_m[first:stop], hostile)
                    )
                    yield
            yield
        if found:
            break
    return tuple(sorted(found, key=lambda encounter: (encounter.start_s, encounter.nearest_m)))


def _refine_encounter(
    motion: Replay, row: int, other: int, times_s: Floats, range_m: Floats, hostile: bool
) -> Encounter:
    """Build an encounter from coarse samples of range, refining the closest approach with two finer searches."""
    near_s = times_s[range_m < NEAR_M]
    # The closest approach may fall between two samples that are both farther than another pass, so try several minima.
    padded_m = np.concatenate([[np.inf], range_m, [np.inf]])
    (minima,) = ((range_m <= padded_m[:-2]) & (range_m <= padded_m[2:])).nonzero()
    fine_s = times_s[minima[range_m[minima].argsort(kind="stable")[:12]]]
    half_width_s = float(times_s[1] - times_s[0]) if len(times_s) > 1 else _SEARCH_STEP_S
    for _ in range(2):
        fine_s = (fine_s[:, None] + np.linspace(-half_width_s, half_width_s, 61)).ravel().clip(0, motion.duration_s)
        fine_m = motion.ranges_m(row, other, fine_s)
        fine_s, half_width_s = fine_s[[fine_m.argmin()]], half_width_s / 30
    nearest_s = float(fine_s[0])
    start_s, end_s = min(float(near_s[0]), nearest_s), max(float(near_s[-1]), nearest_s)
    return Encounter(other, start_s, nearest_s, end_s, float(fine_m.min()), hostile)
