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
_COS_FIRING_CONE = math.cos(math.radians(45))


class FightOutcome(NamedTuple):
    """Says who won a fight (a fleet row, or None for a draw) and what ended it."""

    winner: int | None
    cause: Literal["guns", "ground", "parting", "time"]


def in_firing_position(me: FlightState, other: FlightState, gun_range_m: float) -> bool:
    """Return whether `me` is in gun range, within 45° of the other's tail, and has the other within 45° of its nose."""
    line_m = add_scaled(other.position_m, -1, me.position_m)
    range_m = math.hypot(*line_m)
    return (
        range_m <= gun_range_m and min(dot(line_m, me.forward), dot(line_m, other.forward)) > _COS_FIRING_CONE * range_m
    )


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
        self._held_steps = [0, 0]
        self.outcome: FightOutcome | None = None

    def create_pilot(self, side: int, skill: Skill) -> ComputerPilot:
        """Create a computer pilot for the aircraft in the fleet row `side`."""
        return ComputerPilot(self.aircraft[side].model, skill, self.gun_range_m[side], Random(2 * self._seed + side))

    @property
    def time_s(self) -> float:
        return self.aircraft[PLAYER].steps * STEP_S

    def held_s(self, side: int) -> float:
        """Return how long an aircraft has held a firing position without a break."""
        return self._held_steps[side] * STEP_S

    def step(self, stick: Stick) -> None:
        """Advance both aircraft by one time step, with the player's stick input, and check for an outcome."""
        if self.outcome:
            return
        player, bandit = self.aircraft
        bandit.fly(self.bandit.stick(bandit.state, player.state))
        player.fly(stick)
        for side, me, other in ((PLAYER, player, bandit), (BANDIT, bandit, player)):
            in_position = in_firing_position(me.state, other.state, self.gun_range_m[side])
            self._held_steps[side] = (self._held_steps[side] + 1) * in_position
            if self._held_steps[side] >= round(HOLD_S / STEP_S):
                self.outcome = FightOutcome(side, "guns")
        if player.crashed or bandit.crashed:
            self.outcome = FightOutcome(
                None if player.crashed == bandit.crashed else BANDIT if player.crashed else PLAYER, "ground"
            )
        elif math.dist(player.state.position_m, bandit.state.position_m) > self._max_separation_m:
            self.outcome = FightOutcome(None, "parting")
        elif not self.outcome and player.steps >= round(MAX_FIGHT_S / STEP_S):
            self.outcome = FightOutcome(None, "time")
