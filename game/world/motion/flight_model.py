"""This module is the point-mass flight model and its controls. docs/science/flight.md gives the equations.

The pilot rolls the lift vector and pulls, and thrust works against drag.
"""

import math
from typing import NamedTuple

from ...core.arrays import clamp
from ..airframes.performance import Performance
from .traffic import GRAVITY_MPS2
from .vectors import UP, Vector, add_scaled, angle_rad, cross, dot, perpendicular_part, unit


class Stick(NamedTuple):
    """Holds the positions of the stick and throttle."""

    pull: float = 0.0  # This runs from −1 (fully forward) to 1 (fully aft).
    roll: float = 0.0  # This runs from −1 (fully left) to 1 (fully right).
    throttle: float = 1.0  # This runs from 0 (idle) to 1 (full power).


STEP_S = 1 / 60
_SCALE_HEIGHT_M = 9800.0  # This keeps the air's density within 7% of the standard atmosphere's up to 10 km.
_PUSH_FRACTION = 0.35  # A full push gives this fraction of the g that a full pull gives.
_NOSE_DROP_RAD_S = 1.0  # The nose drops at this rate when there is no lift at all.
_MIN_SPEED_MPS = 5.0
_PROPELLER_PEAK_FRACTION = 0.6  # Below this fraction of the corner speed, a propeller's thrust stops growing.


class FlightState(NamedTuple):
    """Holds one aircraft's position, attitude, speed and load factor. The nose always points along the flight path."""

    position_m: Vector
    forward: Vector
    up: Vector
    speed_mps: float
    g: float = 1.0


def relative_density(altitude_m: float) -> float:
    """Return the air density at an altitude, as a fraction of that at sea level."""
    return math.exp(-altitude_m / _SCALE_HEIGHT_M)


def _lift_drag(lift_fraction: float) -> float:
    """Return the relative drag due to lift, at a fraction of maximum lift. It rises steeply towards the stall."""
    square = lift_fraction * lift_fraction
    return square + 2 * square**3


class PointMass:
    """Simulates an aircraft as a point mass with lift, thrust and drag. Forces are in units of its weight."""

    def __init__(self, performance: Performance) -> None:
        self.performance = performance
        self.max_g = performance.most_g
        self.roll_rad_s = math.radians(performance.roll_deg_s)
        self._corner_mps = float(performance.corner_speed)
        # Solve for the two drag coefficients at which full power just holds both the sustained turn and the top speed.
        top_pressure = (performance.top_speed / self._corner_mps) ** 2
        in_turn = _lift_drag(performance.sustained_g / self.max_g)
        at_top_speed = _lift_drag(1 / self.max_g / top_pressure)
        thrust = self._thrust(self._corner_mps)
        top_thrust = self._thrust(performance.top_speed)
        self._lift_drag_coefficient = (thrust - top_thrust / top_pressure) / (in_turn - at_top_speed)
        self._zero_lift_drag_coefficient = thrust - self._lift_drag_coefficient * in_turn

    def corner_mps(self, altitude_m: float) -> float:
        """Return the corner speed at an altitude: the lowest speed at which the wing can give the maximum g."""
        return self._corner_mps / math.sqrt(relative_density(altitude_m))

    def available_g(self, state: FlightState) -> float:
        """Return the highest load factor that the aircraft can pull at its present speed and altitude."""
        return self.max_g * min(relative_density(state.position_m[2]) * (state.speed_mps / self._corner_mps) ** 2, 1.0)

    def pull_for(self, state: FlightState, g: float) -> float:
        """Return the stick pull, from −1 to 1, that comes nearest to giving the load factor `g`."""
        available_g = self.available_g(state)
        trim_g = _trim_g(state, available_g)
        travel_g = available_g - trim_g if g > trim_g else trim_g + _PUSH_FRACTION * available_g
        return clamp((g - trim_g) / max(travel_g, 1e-9), -1.0, 1.0)

    def g_for_deceleration(self, state: FlightState, deceleration_mps2: float) -> float:
        """Return the load factor at which drag, less full thrust, slows the aircraft at this rate. Gravity is left out.

        The result lies between 0 and the available g, and is found by bisection.
        """
        density_ratio = relative_density(state.position_m[2])
        pressure = max(density_ratio * (state.speed_mps / self._corner_mps) ** 2, 1e-9)
        max_drag = density_ratio * self._thrust(state.speed_mps) + deceleration_mps2 / GRAVITY_MPS2
        low_g = 0.0
        high_g = self.available_g(state)
        for _ in range(10):
            middle_g = (low_g + high_g) / 2
            if self._drag(pressure, middle_g) > max_drag:
                high_g = middle_g
            else:
                low_g = middle_g
        return high_g

    def max_dive_sine(self, state: FlightState, floor_m: float, delay_s: float) -> float:
        """Return the sine of the steepest dive from which the aircraft can recover above `floor_m`.

        A recovery waits for `delay_s`, rolls upright and pulls out. The result is negative if it is already too low.
        """
        altitude_m = state.position_m[2]
        sink_mps = max(-state.forward[2], 0.0) * state.speed_mps
        delay_s += angle_rad(state.up, unit(perpendicular_part(UP, state.forward), state.up)) / self.roll_rad_s
        speed_mps = max(1.1 * state.speed_mps, self.corner_mps(altitude_m))
        radius_m = speed_mps**2 / (GRAVITY_MPS2 * (0.8 * self.max_g - 1))
        height_in_radii = (altitude_m - floor_m - sink_mps * delay_s) / radius_m
        return (
            math.sqrt(1 - (1 - min(height_in_radii, 1.0)) ** 2) if height_in_radii > 0 else max(height_in_radii, -0.2)
        )

    def holding_throttle(self, state: FlightState) -> float:
        """Return the throttle setting that comes nearest to holding the present speed with the stick centred."""
        idle_mps, full_mps = (self.step(state, Stick(throttle=each)).speed_mps for each in (0.0, 1.0))
        return clamp((state.speed_mps - idle_mps) / max(full_mps - idle_mps, 1e-12), 0.0, 1.0)

    def step(self, state: FlightState, stick: Stick) -> FlightState:
        """Return the state one time step (`STEP_S`) later."""
        position_m, forward, up, speed_mps, _ = state
        density_ratio = relative_density(position_m[2])
        pressure = density_ratio * (speed_mps / self._corner_mps) ** 2
        available_g = self.max_g * min(pressure, 1.0)
        trim_g = _trim_g(state, available_g)
        pull = stick.pull
        g = trim_g + pull * (available_g - trim_g if pull > 0 else trim_g + _PUSH_FRACTION * available_g)
        if stick.roll:
            up = add_scaled(up, math.tan(stick.roll * self.roll_rad_s * STEP_S), cross(forward, up))
        up = unit(perpendicular_part(up, forward))

        down = add_scaled((0.0, 0.0, -1.0), forward[2], forward)  # This is the component of gravity across the path.
        normal_g = add_scaled(down, g, up)
        step_rad = GRAVITY_MPS2 * STEP_S / speed_mps
        if available_g < 1:  # The wing is stalled, so the nose drops before the speed runs out.
            normal_g = add_scaled(normal_g, (1 - available_g) * _NOSE_DROP_RAD_S * STEP_S / step_rad, unit(down, up))
        turn_rad = math.hypot(*normal_g) * step_rad
        toward = unit(normal_g, up)
        swing = add_scaled(toward, -math.tan(turn_rad / 2), forward)
        new_forward = unit(add_scaled(forward, math.sin(turn_rad), swing))
        # Parallel transport carries the up vector to the new direction without adding roll.
        up = add_scaled(
            up, -dot(up, new_forward) / (1 + dot(forward, new_forward)), add_scaled(forward, 1, new_forward)
        )

        direction_sum = add_scaled(forward, 1, new_forward)  # This is twice the mean direction over the step.
        drag = self._drag(pressure, g)
        excess = stick.throttle * density_ratio * self._thrust(speed_mps) - drag - dot(direction_sum, UP) / 2
        new_speed_mps = max(speed_mps + excess * GRAVITY_MPS2 * STEP_S, _MIN_SPEED_MPS)
        return FlightState(
            add_scaled(position_m, (speed_mps + new_speed_mps) * STEP_S / 4, direction_sum),
            new_forward,
            up,
            new_speed_mps,
            g,
        )

    def _drag(self, pressure: float, g: float) -> float:
        """Return drag over weight. `pressure` is the dynamic pressure, as a multiple of that at the corner speed."""
        return pressure * (
            self._zero_lift_drag_coefficient + self._lift_drag_coefficient * _lift_drag(g / (self.max_g * pressure))
        )

    def _thrust(self, speed_mps: float) -> float:
        """Return full thrust over weight at sea level. A jet has constant thrust, and a propeller constant power."""
        if self.performance.engine == "jet":
            return self.performance.thrust_to_weight
        return self.performance.thrust_to_weight / max(speed_mps / self._corner_mps, _PROPELLER_PEAK_FRACTION)


def _trim_g(state: FlightState, max_g: float) -> float:
    """Return the load factor with the stick centred.

    It holds the climb angle up to a bank of 60°, so that banking alone makes a level turn.
    """
    cos_climb_squared = 1 - state.forward[2] ** 2
    upright = max(state.up[2], 0.0)
    return min(upright * cos_climb_squared / max(upright * upright, cos_climb_squared / 4, 1e-9), max_g)
