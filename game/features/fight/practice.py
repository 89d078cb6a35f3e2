"""This module gives the aids of a practice fight, which help to find a lost bandit and fade as the player improves."""

import math
from typing import NamedTuple

from ...core.units import range_text
from ...world.motion.flight_model import STEP_S, FlightState
from ...world.motion.vectors import Vector, add_scaled, cross, dot
from ..debrief.directions import cockpit_call


class PracticeAids(NamedTuple):
    """Says how much help one level of practice gives."""

    description: str
    mark_s: float  # The last known bearing is marked for this long after the bandit is lost.
    call_s: float  # The wingman calls each time that the bandit has been unseen for this long.
    calls_height: bool = False
    calls_range: bool = False


AID_LEVELS = (
    PracticeAids("no aids", 0, math.inf),
    PracticeAids("a brief mark where you lost him", 3, math.inf),
    PracticeAids("a mark where you lost him, and a late call", 5, 8),
    PracticeAids("a mark where you lost him, and a call every 4 s", 7, 4, calls_height=True),
    PracticeAids("a mark where you lost him, and a call every 2 s", 10, 2, calls_height=True, calls_range=True),
)
MAX_AID_LEVEL = len(AID_LEVELS) - 1
_FADING_SHARE = 0.7  # Having sight for this much of a fight takes away one level of aids.
_RETURNING_SHARE = 0.35  # Having sight for less than this brings one level back.
MIN_PRACTICE_S = 15.0  # A shorter fight says too little about the player to change the aids.
_MARK_DELAY_S = 0.5  # A shorter loss of sight, such as behind the canopy's frame, is not marked.
_CALL_SHOWN_S = 3.0  # A call soon becomes wrong, so it is shown for no longer than this.


def next_aid_level(level: int, length_s: float, sight_share: float) -> int:
    """Return the level of aids that follows a practice fight, in which the player had sight for a share of the time."""
    if length_s < MIN_PRACTICE_S:
        return level
    if sight_share >= _FADING_SHARE:
        return max(level - 1, 0)
    return min(level + 1, MAX_AID_LEVEL) if sight_share < _RETURNING_SHARE else level


def next_change_text(level: int) -> str:
    """Return a sentence on what would next change this level of aids."""
    if level:
        return f"The aids fade when you keep sight for {_FADING_SHARE:.0%} of a fight."
    return f"Aids return if you keep sight for under {_RETURNING_SHARE:.0%} of a fight."


def wingman_call(player: FlightState, bandit_m: Vector, aids: PracticeAids) -> str:
    """Return the words that say where the bandit is.

    The clock and the height are measured in the player's own aircraft, however it is banked, as the snap views are.
    """
    line_m = add_scaled(bandit_m, -1, player.position_m)
    right_m, ahead_m, up_m = (
        dot(line_m, axis) for axis in (cross(player.forward, player.up), player.forward, player.up)
    )
    elevation_deg = math.degrees(math.atan2(up_m, math.hypot(right_m, ahead_m)))
    place = cockpit_call(math.degrees(math.atan2(right_m, ahead_m)), elevation_deg, aids.calls_height)
    return f"Bandit, {place}, {range_text(math.hypot(*line_m))}" if aids.calls_range else f"Bandit, {place}"


class LastBearing(NamedTuple):
    """Holds the direction in which the player last saw the bandit."""

    direction: Vector  # This is a unit vector in the world, so it stays put as the player turns.
    age_s: float
    strength: float  # This fades from 1 to 0.


class Wingman:
    """Follows whether the player sees the bandit, and gives the mark and the calls that the level of aids allows."""

    def __init__(self, aids: PracticeAids) -> None:
        self._aids = aids
        self._unseen_steps = 0
        self._last_direction: Vector | None = None
        self._call = ""
        self._call_age_s = math.inf

    def step(self, player: FlightState, bandit_m: Vector, seen_toward: Vector | None) -> bool:
        """Count one time step. Return True if a call begins. `seen_toward` is None while the bandit is unseen."""
        if seen_toward:
            self._unseen_steps = 0
            self._last_direction = seen_toward
        else:
            self._unseen_steps += 1
        self._call_age_s += STEP_S
        if min(self._unseen_steps * STEP_S, self._call_age_s) < self._aids.call_s - STEP_S / 2:
            return False
        self._call = wingman_call(player, bandit_m, self._aids)
        self._call_age_s = 0.0
        return True

    @property
    def call(self) -> str:
        """Return the call to show, or "" if there is none."""
        return self._call if self._call_age_s < _CALL_SHOWN_S else ""

    @property
    def last_bearing(self) -> LastBearing | None:
        """Return the bearing to mark, or None if the bandit is in sight, was never seen, or was lost too long ago."""
        age_s = self._unseen_steps * STEP_S
        if self._last_direction is None or not _MARK_DELAY_S <= age_s < self._aids.mark_s:
            return None
        return LastBearing(self._last_direction, age_s, 1 - age_s / self._aids.mark_s)
