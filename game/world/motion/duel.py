"""This module runs a fight between the player and the bandit, and decides who wins."""

import math
from random import Random
from typing import Literal, NamedTuple

from ...core.units import FOOT_M
from .bandit import Bandit, Skill
from .flown import Flown, Flyer
from .point_mass import STEP_S, State
from .stick import Stick
from .traffic import Motion
from .vectors import dot, plus

YOU, BANDIT = 0, 1  # These are the two aircraft's rows in the fleet.
HOLD_S = 3.0  # Holding a firing position for this long wins the fight.
LONGEST_S = 240.0
_SEPARATION_S = 45.0  # The fight ends when the range exceeds this much flying time at the faster starting speed.
_GUN_RANGE_M = {"jet": 3000 * FOOT_M, "propeller": 1500 * FOOT_M}
_COS_FIRING_CONE = math.cos(math.radians(45))


class Outcome(NamedTuple):
    """Says who won a fight (a fleet row, or None for a draw) and what ended it."""

    winner: int | None
    by: Literal["guns", "ground", "parting", "time"]


def in_the_saddle(me: State, other: State, gun_range_m: float) -> bool:
    """Return whether `me` is in gun range, within 45° of the other's tail, and has the other within 45° of its nose."""
    line_m = plus(other.position_m, -1, me.position_m)
    range_m = math.hypot(*line_m)
    return (
        range_m <= gun_range_m and min(dot(line_m, me.forward), dot(line_m, other.forward)) > _COS_FIRING_CONE * range_m
    )


class Duel:
    """Steps a one-against-one fight between the player and a computer pilot until it has an outcome."""

    def __init__(self, routes: Motion, skill: Skill, seed: int) -> None:
        """Take over the first two aircraft of `routes` at time 0."""
        self.flyers = Flyer.leaving(routes, YOU, 0.0), Flyer.leaving(routes, BANDIT, 0.0)
        self.motion = Flown(routes, dict(enumerate(self.flyers)))
        self.gun_range_m = tuple(_GUN_RANGE_M[flyer.model.performance.engine] for flyer in self.flyers)
        self._max_separation_m = _SEPARATION_S * max(flyer.state.speed_mps for flyer in self.flyers)
        self._seed = seed
        self.bandit = self.pilot(BANDIT, skill)
        self._held_steps = [0, 0]
        self.outcome: Outcome | None = None

    def pilot(self, side: int, skill: Skill) -> Bandit:
        """Create a computer pilot for the aircraft in the fleet row `side`."""
        return Bandit(self.flyers[side].model, skill, self.gun_range_m[side], Random(2 * self._seed + side))

    @property
    def time_s(self) -> float:
        return self.flyers[YOU].steps * STEP_S

    def held_s(self, side: int) -> float:
        """Return how long an aircraft has held a firing position without a break."""
        return self._held_steps[side] * STEP_S

    def step(self, stick: Stick) -> None:
        """Advance both aircraft by one time step, with the player's stick input, and check for an outcome."""
        if self.outcome:
            return
        player, bandit = self.flyers
        bandit.fly(self.bandit.stick(bandit.state, player.state))
        player.fly(stick)
        for side, me, other in ((YOU, player, bandit), (BANDIT, bandit, player)):
            in_position = in_the_saddle(me.state, other.state, self.gun_range_m[side])
            self._held_steps[side] = (self._held_steps[side] + 1) * in_position
            if self._held_steps[side] >= round(HOLD_S / STEP_S):
                self.outcome = Outcome(side, "guns")
        if player.crashed or bandit.crashed:
            self.outcome = Outcome(
                None if player.crashed == bandit.crashed else BANDIT if player.crashed else YOU, "ground"
            )
        elif math.dist(player.state.position_m, bandit.state.position_m) > self._max_separation_m:
            self.outcome = Outcome(None, "parting")
        elif not self.outcome and player.steps >= round(LONGEST_S / STEP_S):
            self.outcome = Outcome(None, "time")
