"""This module runs a fight between the player and the bandit, and decides who wins."""

import math
from random import Random
from typing import Literal, NamedTuple

from ...core.units import FOOT_M
from ...world.motion.flight_model import STEP_S, FlightState, Stick
from ...world.motion.piloted import PilotedAircraft, PilotedMotion
from ...world.motion.traffic import Motion
from ...world.motion.vectors import add_scaled, dot
from .computer_pilot import ComputerPilot, Skill

# These are the two aircraft's rows in the fleet.
PLAYER = 0
BANDIT = 1
HOLD_S = 3.0  # Holding a firing position for this long wins the fight.
MAX_FIGHT_S = 240.0
_SEPARATION_S = 45.0  # The fight ends when the range exceeds this much flying time at the faster starting speed.
_GUN_RANGE_M = {"jet": 3000 * FOOT_M, "propeller": 1500 * FOOT_M}
FIRING_CONE_DEG = 45
_COS_FIRING_CONE = math.cos(math.radians(FIRING_CONE_DEG))

# This says why an aircraft cannot fire: it is too far away, is not pointing at the other, or is not behind the other.
FiringFault = Literal["range", "nose", "tail"]


class FightOutcome(NamedTuple):
    """Says who won a fight (a fleet row, or None for a draw) and what ended it."""

    winner: int | None
    cause: Literal["guns", "ground", "parting", "time", "knock it off"]


class CountStop(NamedTuple):
    """Says which aircraft lost its firing position before the three-second count ended, when and why."""

    side: int
    time_s: float
    fault: FiringFault


def firing_fault(me: FlightState, other: FlightState, gun_range_m: float) -> FiringFault | None:
    """Return why `me` cannot fire at `other`, or None if it can.

    It must be in gun range, have the other within 45° of its nose, and be within 45° of the other's tail.
    """
    line_m = add_scaled(other.position_m, -1, me.position_m)
    range_m = math.hypot(*line_m)
    if range_m > gun_range_m:
        return "range"
    if dot(line_m, me.forward) <= _COS_FIRING_CONE * range_m:
        return "nose"
    return "tail" if dot(line_m, other.forward) <= _COS_FIRING_CONE * range_m else None


class Duel:
    """Steps a one-against-one fight between the player and a computer pilot until it has an outcome."""

    def __init__(self, routes: Motion, skill: Skill, seed: int) -> None:
        """Take over the first two aircraft of `routes` at time 0."""
        self.aircraft = (
            PilotedAircraft.from_motion(routes, PLAYER, 0.0),
            PilotedAircraft.from_motion(routes, BANDIT, 0.0),
        )
        self.motion = PilotedMotion(routes, dict(enumerate(self.aircraft)))
        self.gun_range_m = tuple(_GUN_RANGE_M[flyer.model.performance.engine] for flyer in self.aircraft)
        self._max_separation_m = _SEPARATION_S * max(flyer.state.speed_mps for flyer in self.aircraft)
        self._seed = seed
        self.bandit = self.create_pilot(BANDIT, skill)
        self.autopilot: ComputerPilot | None = None  # If this is set, it flies in place of the player.
        self._held_steps = [0, 0]
        self._steps = 0
        self.last_stop: CountStop | None = None
        self.outcome: FightOutcome | None = None

    def create_pilot(self, side: int, skill: Skill) -> ComputerPilot:
        """Create a computer pilot for the aircraft in the fleet row `side`."""
        return ComputerPilot(self.aircraft[side].model, skill, self.gun_range_m[side], Random(2 * self._seed + side))

    @property
    def time_s(self) -> float:
        """Return how long the fight has lasted. It stops at the outcome, though the aircraft may fly on."""
        return self._steps * STEP_S

    def held_s(self, side: int) -> float:
        """Return how long an aircraft has held a firing position without a break."""
        return self._held_steps[side] * STEP_S

    def knock_it_off(self) -> None:
        """End the fight with no winner, unless it has already ended."""
        self.outcome = self.outcome or FightOutcome(None, "knock it off")

    def step(self, stick: Stick) -> None:
        """Advance both aircraft by one time step, with the player's stick input, and check for an outcome."""
        if self.outcome:
            return
        player, bandit = self.aircraft
        if self.autopilot:
            stick = self.autopilot.stick(player.state, bandit.state)
        bandit.fly(self.bandit.stick(bandit.state, player.state))
        player.fly(stick)
        self._steps += 1
        for side, me, other in ((PLAYER, player, bandit), (BANDIT, bandit, player)):
            fault = firing_fault(me.state, other.state, self.gun_range_m[side])
            if fault and self._held_steps[side]:
                self.last_stop = CountStop(side, self.time_s, fault)
            self._held_steps[side] = 0 if fault else self._held_steps[side] + 1
            if self._held_steps[side] >= round(HOLD_S / STEP_S):
                self.outcome = FightOutcome(side, "guns")
        if player.crashed or bandit.crashed:
            self.outcome = FightOutcome(
                None if player.crashed == bandit.crashed else BANDIT if player.crashed else PLAYER, "ground"
            )
        elif math.dist(player.state.position_m, bandit.state.position_m) > self._max_separation_m:
            self.outcome = FightOutcome(None, "parting")
        elif not self.outcome and self._steps >= round(MAX_FIGHT_S / STEP_S):
            self.outcome = FightOutcome(None, "time")
