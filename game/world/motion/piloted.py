"""This module moves aircraft that are flown with the flight model, among others that follow their routes."""

import math
from array import array
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from ...core.arrays import Floats, clamp
from ..airframes.performance import Performance
from .flight_model import STEP_S, FlightState, PointMass, Stick
from .traffic import Fleet, Motion, Traffic
from .vectors import ZERO, add_scaled, cross, perpendicular_part, unit

_FLOATS_PER_STATE = 11  # A flight state is stored as this many floats.


class PilotedAircraft:
    """Flies one aircraft step by step from stick inputs, and keeps its history. It stops if it hits the ground."""

    def __init__(self, performance: Performance, state: FlightState, start_s: float = 0.0) -> None:
        self.model = PointMass(performance)
        self.start_s = start_s
        self._history = array("d")
        self._record(state)

    @classmethod
    def from_motion(cls, motion: Motion, index: int, time_s: float) -> Self:
        """Take over an aircraft from `motion` at a time. If it is too slow to fly, give it its corner speed."""
        traffic = motion.at(time_s)
        position_m, forward, up = (
            tuple(each.tolist()) for each in (traffic.position_m[index], *traffic.axes[index, 1:])
        )
        state = FlightState(position_m, forward, up, traffic.speed_mps(index))
        performance = motion.fleet.airframe(index).performance
        if (model := PointMass(performance)).available_g(state) < 1:
            state = state._replace(speed_mps=model.corner_mps(position_m[2]))
        return cls(performance, state, time_s)

    @property
    def steps(self) -> int:
        """Return the number of time steps flown so far."""
        return len(self._history) // _FLOATS_PER_STATE - 1

    @property
    def crashed(self) -> bool:
        return self.state.position_m[2] <= 0

    def fly(self, stick: Stick) -> None:
        """Advance by one time step, unless the aircraft has crashed."""
        if not self.crashed:
            state = self.model.step(self.state, stick)
            east_m, north_m, up_m = state.position_m
            self._record(state if up_m > 0 else state._replace(position_m=(east_m, north_m, 0.0), speed_mps=0.0))

    def at(self, time_s: float) -> FlightState:
        """Return the interpolated state at a time, clamped to the period that has been flown."""
        step, fraction = divmod(clamp((time_s - self.start_s) / STEP_S, 0, self.steps), 1)
        first = int(step) * _FLOATS_PER_STATE
        before = self._history[first : first + _FLOATS_PER_STATE]
        after = self._history[first + _FLOATS_PER_STATE : first + 2 * _FLOATS_PER_STATE] or before
        x, y, z, *axes, speed_mps, g = (a + fraction * (b - a) for a, b in zip(before, after, strict=True))
        forward = unit((axes[0], axes[1], axes[2]))
        return FlightState(
            (x, y, z), forward, unit(perpendicular_part((axes[3], axes[4], axes[5]), forward)), speed_mps, g
        )

    def _record(self, state: FlightState) -> None:
        self.state = state
        self._history.extend((*state.position_m, *state.forward, *state.up, state.speed_mps, state.g))


@dataclass(frozen=True, eq=False)
class PilotedMotion:
    """Moves a fleet along its routes, except for the piloted aircraft, which each take over at their own start time."""

    routes: Motion
    piloted: Mapping[int, PilotedAircraft]
    # Each of these piloted rows is absent after its time, because its aircraft has been destroyed.
    destroyed_at_s: dict[int, float] = field(default_factory=dict)

    @property
    def fleet(self) -> Fleet:
        return self.routes.fleet

    @property
    def tracks_m(self) -> Sequence[Floats]:
        return self.routes.tracks_m

    def at(self, time_s: float) -> Traffic:
        traffic = self.routes.at(time_s)
        position_m = traffic.position_m.copy()
        axes = traffic.axes.copy()
        velocity_mps = traffic.velocity_mps.copy()
        present = traffic.present.copy()
        for index, aircraft in self.piloted.items():
            if time_s >= aircraft.start_s:
                position_m[index], forward, up, speed_mps, _ = aircraft.at(time_s)
                axes[index] = (cross(forward, up), forward, up)
                present[index] = time_s <= self.destroyed_at_s.get(index, math.inf)
                velocity_mps[index] = add_scaled(ZERO, speed_mps, forward)
        return replace(traffic, position_m=position_m, axes=axes, velocity_mps=velocity_mps, present=present)
