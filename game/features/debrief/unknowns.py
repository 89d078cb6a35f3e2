"""This module finds the times at which Tally cannot tell whether one aircraft could be seen from another, and why."""

from typing import Literal, get_args

import numpy as np
from numpy.typing import NDArray

from ...core.arrays import Bools, Floats
from .pairs import Pair
from .tacview.recorded_world import RecordedWorld
from .tacview.recording import Recording

# Each of these is a reason why a whole pair can get no ranges.
NotJudged = Literal["night", "unknown type", "no altitude"]
# "terrain" means that hills may lie in the way, and "unknown ground" that the file is set in no real place.
# "unknown cockpit" means that the pilot's own type is unknown, and that some cockpits would hide the other aircraft.
# "absent" means that one of the aircraft is invisible or disabled, so that there is nothing to judge.
Unknown = Literal[NotJudged, "no data", "terrain", "unknown ground", "unknown cockpit", "absent"]
UNKNOWN: tuple[Unknown, ...] = get_args(Unknown)
UNPLACED: tuple[Unknown, ...] = ("absent", "no data", "no altitude")  # With these, even the range is unknown.


def presence_changes_s(recording: Recording, pair: Pair) -> Floats:
    """Return the times at which either aircraft's data stop or start, or at which it vanishes or comes back."""
    motion = recording.motion
    return np.concatenate([each.of(row).ravel() for each in (motion.gaps, motion.hidden) for row in pair[:2]])


def unknown_causes(
    recording: Recording, world: RecordedWorld, own: int, other: int, time_s: Floats
) -> NDArray[np.object_]:
    """Return why a pair cannot be judged at each time, or "" if it can. The ground is not considered."""
    motion = recording.motion
    causes = np.array([""], object).repeat(len(time_s))
    if not world.fleet.size_known[other]:
        causes[:] = "unknown type"
    if world.chosen_sun is None:
        causes[recording.is_night(own, time_s)] = "night"
    if not (recording.has_altitude(own) and recording.has_altitude(other)):
        causes[:] = "no altitude"
    causes[motion.gaps.contain(own, time_s) | motion.gaps.contain(other, time_s)] = "no data"
    causes[motion.hidden.contain(own, time_s) | motion.hidden.contain(other, time_s)] = "absent"
    return causes


def unknown_at(recording: Recording, world: RecordedWorld, own: int, other: int, time_s: float) -> Unknown | None:
    """Return why a pair cannot be judged at one time, or None if it can. The ground is not considered."""
    cause: Unknown = unknown_causes(recording, world, own, other, np.array([time_s]))[0]
    return cause or None


def ground_causes(recording: Recording, pair: Pair, time_s: Floats) -> NDArray[np.object_]:
    """Return, for each time, why the ground prevents judging whether one aircraft sees the other, or else "".

    The reason is "terrain" if hills may lie between them, or "unknown ground" if the background is not known.
    """
    causes = np.array([""], object).repeat(len(time_s))
    if len(time_s):
        causes[recording.ground.is_background_unknown(pair.own, pair.other, time_s)] = "unknown ground"
        causes[recording.ground.may_hide(pair.own, pair.other, time_s)] = "terrain"
    return causes


def is_any_of(causes: NDArray[np.object_], wanted: tuple[str, ...]) -> Bools:
    return np.asarray(np.logical_or.reduce([causes == each for each in wanted]))


def not_judged(causes: NDArray[np.object_]) -> NotJudged | None:
    """Return why no moment of two aircraft's flight can be judged, or None if some can.

    `causes` is the result of `unknown_causes`: the reason that each moment cannot be judged, or else "".
    """
    found = set(causes.tolist()) - {"absent", "no data"}
    reasons: tuple[NotJudged, ...] = ("no altitude", "unknown type", "night")
    return next((each for each in reasons if each in found), None) if found <= set(reasons) else None
