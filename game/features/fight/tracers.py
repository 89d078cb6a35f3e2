"""This module fires tracers while either aircraft holds a firing position. They do not affect who wins."""

import math
from collections import deque
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

import numpy as np

from ...core.arrays import clamp
from ...world.motion.flight_model import STEP_S
from ...world.motion.piloted import PilotedAircraft
from ...world.motion.vectors import ZERO, Vector, add_scaled, cross, unit
from ...world.trails import Trails
from .duel import BANDIT, HOLD_S, PLAYER, Duel

_STEPS_BETWEEN_ROUNDS = 3
_MUZZLE_MPS = 900.0
_IGNITION_S = 0.03  # A tracer lights only after this long, so that it does not dazzle the pilot who fired it.
_BURN_S = 1.6
_STREAK_S = 0.045  # A tracer is drawn as long as the path that it covers in this time.
# A tracer is a point of light, so its glare covers the same angle at any range. That keeps its colour against the sky.
_GLOW_RAD = 0.0032
_EMISSION = (3.0, 0.22, 0.01)
# Rounds miss by the first distance as the count starts, and by the second as it ends.
_MISS_M = 24.0, 10.0
_WALK_FRACTION = 0.6  # The player's rounds start along the nose, and reach the bandit in this fraction of the count.


class _Round(NamedTuple):
    owner: int
    fired_s: float
    muzzle_m: Vector
    velocity_mps: Vector


class Tracers:
    """Keeps the rounds that are in the air, which fly straight and close in on their target as the count runs."""

    def __init__(self, duel: Duel, seed: int) -> None:
        self._duel = duel
        self._rng = Random(seed)
        self._rounds: deque[_Round] = deque(maxlen=2 * round(_BURN_S / STEP_S / _STEPS_BETWEEN_ROUNDS))

    def step(self) -> None:
        """Fire any round that is due. Call this after each step of the duel."""
        for side in (PLAYER, BANDIT):
            if round(self._duel.held_s(side) / STEP_S) % _STEPS_BETWEEN_ROUNDS == 1:
                self._rounds.append(self._fire(side))

    def at(self, time_s: float) -> Iterator[Trails]:
        """Yield the tracers that are burning at a time, if there are any."""
        if not (burning := [each for each in self._rounds if _IGNITION_S < time_s - each.fired_s < _BURN_S]):
            return
        owner, fired_s, muzzle_m, velocity_mps = map(np.array, zip(*burning, strict=True))
        ages_s = np.maximum(time_s - fired_s[:, None] - (0, _STREAK_S), _IGNITION_S)
        points_m = muzzle_m[:, None] + ages_s[..., None] * velocity_mps[:, None]
        opacity = np.minimum(3 * (1 - ages_s / _BURN_S), 1) * (1, 0.2)
        range_m = np.linalg.norm(points_m - self._duel.aircraft[PLAYER].at(time_s).position_m, axis=2)
        yield Trails(points_m, owner, _GLOW_RAD * range_m, opacity, emission=_EMISSION)

    def _fire(self, side: int) -> _Round:
        duel = self._duel
        shooter = duel.aircraft[side].state
        target = duel.aircraft[1 - side]
        progress = duel.held_s(side) / HOLD_S
        speed_mps = _MUZZLE_MPS + shooter.speed_mps
        wing = cross(shooter.forward, shooter.up)
        muzzle_m = add_scaled(add_scaled(shooter.position_m, self._rng.choice((-2, 2)), wing), -1.5, shooter.up)
        # Rounds pass above or beside the target's canopy, where its pilot can see them.
        miss_m = (_MISS_M[0] + progress * (_MISS_M[1] - _MISS_M[0])) * self._rng.uniform(0.5, 1)
        miss_rad = self._rng.uniform(-1.8, 1.8)
        aim_m = add_scaled(_intercept_m(muzzle_m, speed_mps, target), miss_m * math.cos(miss_rad), target.state.up)
        aim_m = add_scaled(aim_m, miss_m * math.sin(miss_rad), cross(target.state.forward, target.state.up))
        aim = unit(add_scaled(aim_m, -1, muzzle_m))
        if side == PLAYER:
            on_nose = 1 - clamp(progress / _WALK_FRACTION, 0, 1)
            aim = unit(add_scaled(aim, on_nose, add_scaled(shooter.forward, -1, aim)))
        return _Round(side, duel.time_s, muzzle_m, add_scaled(ZERO, speed_mps, aim))


def _intercept_m(muzzle_m: Vector, speed_mps: float, target: PilotedAircraft) -> Vector:
    """Return where a round would meet a target that keeps turning as it is now, by fixed-point iteration."""
    now = target.state
    before = target.at(target.start_s + (target.steps - 1) * STEP_S)
    turn_per_s = add_scaled(ZERO, 1 / STEP_S, add_scaled(now.forward, -1, before.forward))
    meeting_m = now.position_m
    for _ in range(4):
        flight_s = math.dist(muzzle_m, meeting_m) / speed_mps
        mean_direction = unit(add_scaled(now.forward, flight_s / 2, turn_per_s))
        meeting_m = add_scaled(now.position_m, now.speed_mps * flight_s, mean_direction)
    return meeting_m
