"""This module plays the seconds after a fight is decided, in which the loser falls and is seen from outside."""

import math

from ...core.arrays import Floats, clamp
from ...shell.game import Game
from ...world.motion.flight_model import STEP_S, FlightState, PointMass, Stick
from ...world.motion.traffic import Traffic, attitude
from ...world.motion.vectors import cross
from .computer_pilot import SKILLS
from .duel import BANDIT, PLAYER, Duel, FightOutcome
from .smoke import Smoke

_LENGTHS_S = {"guns": 8.0, "ground": 5.0}
# The end page waits at least this long, so that a key meant for the fight chooses nothing on it.
_MIN_LENGTH_S = 1.5
_IN_COCKPIT_S = 1.2  # The player sees the hit from the cockpit for this long, and then from outside.
_SPIRAL_SINE = 0.7  # A beaten aircraft pulls down until its dive has this sine, and then only rolls.
_CHASE_RADII = 8.0  # The camera is this many of the aircraft's radii away from it.
_WRECK_RADII = 25.0
_MIN_CAMERA_HEIGHT_M = 15.0


def falling_stick(model: PointMass, state: FlightState) -> Stick:
    """Return the controls of a beaten aircraft, which loses its engine, rolls onto its back and spirals down."""
    if state.forward[2] < -_SPIRAL_SINE:
        return Stick(pull=model.pull_for(state, 1.0), roll=0.6, throttle=0.0)
    to_inverted_rad = math.atan2(-cross(state.forward, state.up)[2], -state.up[2])
    g = 0.6 * model.available_g(state) * max(-state.up[2], 0.0)
    return Stick(model.pull_for(state, g), clamp(to_inverted_rad, -0.6, 0.6), throttle=0.0)


class Aftermath:
    """Flies both aircraft on from a fight's outcome, and moves the camera outside to watch the loser."""

    def __init__(self, game: Game, duel: Duel, outcome: FightOutcome) -> None:
        self._game = game
        self._duel = duel
        self._length_s = _LENGTHS_S.get(outcome.cause, _MIN_LENGTH_S)
        self._pilots = duel.create_pilot(PLAYER, SKILLS["veteran"]), duel.bandit
        self._steps = 0
        # This is the row of the aircraft to watch. It is None if the fight ended with both still flying.
        self.loser = None if outcome.cause not in _LENGTHS_S else BANDIT if outcome.winner == PLAYER else PLAYER
        self._crashed = outcome.cause == "ground"
        if self.loser is not None:
            span_m = game.world.fleet.span_m.item(self.loser)
            game.world.trail_sources.append(Smoke(duel.aircraft[self.loser], self.loser, span_m, duel.time_s).at)

    @property
    def can_skip(self) -> bool:
        return self._steps * STEP_S >= _MIN_LENGTH_S

    @property
    def finished(self) -> bool:
        return self._steps * STEP_S >= self._length_s

    def step(self) -> None:
        """Advance both aircraft by one time step, and cut to the outside view when it is due."""
        self._steps += 1
        aircraft = self._duel.aircraft
        for side, flyer in enumerate(aircraft):
            if side == self.loser:
                flyer.fly(falling_stick(flyer.model, flyer.state))
            else:
                flyer.fly(self._pilots[side].stick(flyer.state, aircraft[1 - side].state))
            if flyer.crashed:
                self._duel.motion.destroyed_at_s[side] = (flyer.steps + 1) * STEP_S
        cut_is_due = self._crashed or self._steps * STEP_S >= _IN_COCKPIT_S
        if self.loser is not None and cut_is_due:
            self._game.select(self.loser, follow=True)  # This is repeated, since a held arrow key stops following.
            if self._game.camera_control.aboard is not None:
                self._game.leave_cockpit()
                self._game.camera_control.mount = self._camera_position_m

    def _camera_position_m(self, traffic: Traffic) -> Floats:
        """Return a place that starts ahead of the loser, with the winner in view behind, and swings to the side."""
        assert self.loser is not None
        east, north, _ = self._duel.aircraft[self.loser].at(self._duel.time_s).forward
        fraction = clamp((self._game.time_s - self._duel.time_s) / self._length_s, 0, 1)
        bearing_rad = math.atan2(east, north) + math.radians(15 + 75 * fraction)
        outward = attitude(bearing_rad, math.radians(25 * fraction**2))[1]
        distance_m = traffic.fleet.radius_m[self.loser] * (
            _WRECK_RADII if self._crashed else _CHASE_RADII + 6 * fraction
        )
        position_m: Floats = traffic.position_m[self.loser] + outward * distance_m
        position_m[2] = max(position_m[2], _MIN_CAMERA_HEIGHT_M)
        return position_m
