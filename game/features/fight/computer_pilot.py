"""This module is the computer pilot, which chooses a manoeuvre and flies it with the same controls as the player."""

import math
from collections import deque
from random import Random
from typing import Literal, NamedTuple

from ...core.arrays import clamp
from ...world.motion.flight_model import STEP_S, FlightState, PointMass, Stick
from ...world.motion.traffic import GRAVITY_MPS2
from ...world.motion.vectors import UP, ZERO, Vector, add_scaled, angle_rad, cross, dot, perpendicular_part, unit

Manoeuvre = Literal["lead", "lag", "break", "extend", "vertical"]

_STEPS_PER_DECISION = 6
_DECISION_S = _STEPS_PER_DECISION * STEP_S
_AIM_S = 0.7  # The pilot turns fast enough to remove an error of aim in this time.
_ROLL_S = 0.22  # The pilot rolls fast enough to remove an error of bank in this time.
_MIN_HEIGHT_M = 250.0  # The pilot tries to stay above this height.
_PULL_OUT_DELAY_S = 0.5  # The pilot allows for this delay before pulling out of a dive.


class Skill(NamedTuple):
    """Holds the parameters that set how well the computer pilot flies."""

    g_fraction: float  # The pilot uses this fraction of the available g.
    reaction_s: float  # The pilot sees the opponent's state with this delay.
    tactics_probability: float  # This is the chance of using lag pursuit or the vertical when either would help.


SKILLS = {"rookie": Skill(0.5, 1.2, 0.15), "veteran": Skill(0.68, 0.6, 0.6), "ace": Skill(1.0, 0.2, 1.0)}


class _Perception(NamedTuple):
    """Holds the opponent's state and relative geometry as the pilot perceives them, after the reaction delay."""

    other: FlightState
    line_m: Vector
    range_m: float
    off_nose_deg: float
    off_tail_deg: float  # This is the pilot's own angle off the opponent's tail.


class ComputerPilot:
    """Pilots one aircraft in a fight, by choosing a manoeuvre ten times a second and turning it into stick inputs."""

    def __init__(self, model: PointMass, skill: Skill, gun_range_m: float, rng: Random) -> None:
        self._model = model
        self._skill = skill
        self._gun_range_m = gun_range_m
        self._rng = rng
        self._opponent_history: deque[FlightState] = deque(maxlen=round(skill.reaction_s / _DECISION_S) + 1)
        self.manoeuvre: Manoeuvre = "lead"
        self._steps = 0
        self._remaining_s = 0.0
        self._turning_s = 0.0
        self._side = rng.choice((-1, 1))
        self._jink = 0.0
        self._stick = Stick(0.0, 0.0, 1.0)

    def stick(self, me: FlightState, other: FlightState) -> Stick:
        """Return the stick input for the next time step. Call this exactly once for each step."""
        if self._steps % _STEPS_PER_DECISION == 0:
            perception = self._perceive(me, other)
            self._choose_manoeuvre(me, perception)
            self._stick = self._pull_out(me) or self._fly_manoeuvre(me, perception)
        self._steps += 1
        return self._stick

    def _perceive(self, me: FlightState, other: FlightState) -> _Perception:
        """Record the opponent's state, and return the geometry from a delayed state extrapolated to the present."""
        self._opponent_history.append(other)
        other = self._opponent_history[0]
        ahead_m = other.speed_mps * (len(self._opponent_history) - 1) * _DECISION_S
        line_m = add_scaled(add_scaled(other.position_m, ahead_m, other.forward), -1, me.position_m)
        direction = unit(line_m)
        off_nose_deg, off_tail_deg = (math.degrees(angle_rad(each.forward, direction)) for each in (me, other))
        return _Perception(other, line_m, math.hypot(*line_m), off_nose_deg, off_tail_deg)

    def _choose_manoeuvre(self, me: FlightState, perception: _Perception) -> None:
        """Choose a new manoeuvre if the present one has finished or a threat interrupts it."""
        other, _, range_m, off_nose_deg, off_tail_deg = perception
        gun_ranges = range_m / self._gun_range_m
        rng = self._rng
        self._remaining_s -= _DECISION_S
        self._turning_s = self._turning_s + _DECISION_S if off_nose_deg > 45 else 0.0
        threatened = gun_ranges < 2 and off_nose_deg > 110 and off_tail_deg > 125
        far_enough = self.manoeuvre == "extend" and gun_ranges > 4
        if self._remaining_s > 0 and not far_enough and (self.manoeuvre == "break" or not threatened):
            return
        speed_ratio = me.speed_mps / self._model.corner_mps(me.position_m[2])
        use_tactics = rng.random() < self._skill.tactics_probability
        passing = off_nose_deg > 70 and off_tail_deg < 100
        stalemate = speed_ratio < 0.5 or self._turning_s > 40  # The aircraft is too slow, or the turn gains nothing.
        overshot = speed_ratio > 0.9 and me.speed_mps > 1.3 * other.speed_mps and off_nose_deg > 60
        about_to_overshoot = off_nose_deg < 40 and off_tail_deg < 120 and (off_tail_deg > 50 or gun_ranges < 0.4)
        if threatened:
            self._begin_manoeuvre("break", rng.uniform(2, 4))
            self._jink = rng.uniform(-0.8, 0.8) * self._skill.tactics_probability
        elif passing and gun_ranges < 2 and stalemate:
            self._begin_manoeuvre("extend", rng.uniform(9, 14))
            self._turning_s = 0.0
        elif use_tactics and gun_ranges < 2 and overshot:  # A slower opponent cannot follow a climb.
            self._begin_manoeuvre("vertical", rng.uniform(3, 5))
        elif use_tactics and gun_ranges < 1.2 and about_to_overshoot:
            self._begin_manoeuvre("lag", 1.0)
        else:
            self._begin_manoeuvre("lead", 1.0)

    def _begin_manoeuvre(self, manoeuvre: Manoeuvre, duration_s: float) -> None:
        self.manoeuvre = manoeuvre
        self._remaining_s = duration_s

    def _fly_manoeuvre(self, me: FlightState, perception: _Perception) -> Stick:
        """Return the stick input that flies the present manoeuvre."""
        other, line_m, range_m, off_nose_deg, off_tail_deg = perception
        model = self._model
        altitude_m = me.position_m[2]
        corner_mps = model.corner_mps(altitude_m)
        # Ease the pull as speed falls. The remaining speed is kept for defence, or for the last few degrees of aim.
        speed_ratio = me.speed_mps / corner_mps
        g = model.available_g(me) * clamp(2 * speed_ratio - 0.9, 0.6, 1.0)
        wanted_mps = 1.1 * corner_mps
        match self.manoeuvre:
            case "break":  # Turn towards the attacker, and out of the attacker's plane of motion.
                inward = unit(perpendicular_part(line_m, me.forward), me.up)
                aim = add_scaled(inward, self._jink, cross(me.forward, inward))
                g = model.max_g
            case "extend":
                aim = add_scaled(_level_direction(me), -0.15, UP)
                wanted_mps = math.inf
            case "vertical":
                aim = add_scaled(unit(line_m), 1.5, UP)
                wanted_mps = math.inf
            case "lag":
                aim = add_scaled(line_m, -0.4 * range_m, other.forward)
            case "lead" if off_tail_deg > 135 and off_nose_deg < 45:  # Leave room to pass when head-on.
                aim = add_scaled(line_m, self._side * 0.1 * self._gun_range_m, cross(_level_direction(me), UP))
            case "lead":
                aim = add_scaled(line_m, 0.25 * range_m, other.forward)
        aim = unit(aim)
        pursuing = self.manoeuvre in ("lead", "lag")
        if pursuing and off_nose_deg > 100:  # Turn round sideways, since a loop would cost too much height.
            side = cross(_level_direction(me), UP)
            aim = unit(add_scaled((0.0, 0.0, aim[2]), math.copysign(1, dot(side, add_scaled(aim, 0.2, me.up))), side))
        if pursuing and off_nose_deg < 60:  # Turn with the line of sight, so as to hold the aim.
            drift_mps = add_scaled(add_scaled(ZERO, other.speed_mps, other.forward), -me.speed_mps, me.forward)
            aim = unit(add_scaled(aim, _AIM_S / max(range_m, 50), perpendicular_part(drift_mps, unit(line_m))))
        behind = pursuing and off_nose_deg < 60 and off_tail_deg < 100
        if behind:  # Close in, and arrive at the opponent's speed.
            closing_mps = min((range_m - 0.55 * self._gun_range_m) / 5, 0.4 * corner_mps)
            wanted_mps = max(other.speed_mps + closing_mps, 0.7 * corner_mps)
        if behind and range_m < 2 * self._gun_range_m:
            g = model.max_g
        elif self.manoeuvre != "vertical":  # Keep the nose low in a slow turn, to avoid a stall.
            max_climb_sine = clamp(2 * speed_ratio - (1.8 if off_nose_deg < 60 else 2.1), -0.2, 1.0)
            aim = _with_climb(me, aim, clamp(aim[2], -0.5, max_climb_sine))
        aim = _with_climb(me, aim, max(aim[2], -0.7 * self._model.max_dive_sine(me, _MIN_HEIGHT_M, _PULL_OUT_DELAY_S)))
        throttle = clamp(0.6 + (wanted_mps - me.speed_mps) / 15, 0.0, 1.0)
        return self._steer(me, aim, min(g, model.available_g(me)) * self._skill.g_fraction, throttle)

    def _pull_out(self, me: FlightState) -> Stick | None:
        """Return the stick input that recovers from a dangerous dive, or None if the aircraft is safe."""
        if -me.forward[2] <= self._model.max_dive_sine(me, _MIN_HEIGHT_M, _PULL_OUT_DELAY_S):
            return None
        slow = me.speed_mps < self._model.corner_mps(me.position_m[2])
        return self._steer(
            me, unit(add_scaled(_level_direction(me), 0.3, UP)), self._model.max_g, float(slow or me.forward[2] > -0.2)
        )

    def _steer(self, me: FlightState, aim: Vector, max_g: float, throttle: float) -> Stick:
        """Return the stick input that rolls the lift vector towards `aim`, and pulls harder as it lines up."""
        turn_g = angle_rad(me.forward, aim) / _AIM_S * me.speed_mps / GRAVITY_MPS2
        max_g = clamp(max_g, 1.5, self._model.available_g(me))
        lift = add_scaled(
            perpendicular_part(UP, me.forward), min(turn_g, max_g), unit(perpendicular_part(aim, me.forward), me.up)
        )
        roll_rad = math.atan2(dot(lift, cross(me.forward, me.up)), dot(lift, me.up))
        g = min(math.hypot(*lift), max_g) * max(math.cos(roll_rad), 0.0)
        roll = clamp(roll_rad / _ROLL_S / self._model.roll_rad_s, -1.0, 1.0)
        return Stick(self._model.pull_for(me, g), roll, throttle)


def _level_direction(me: FlightState) -> Vector:
    """Return the horizontal direction in which the aircraft would fly if it pulled to the horizon."""
    return unit(perpendicular_part(me.forward, UP), unit(perpendicular_part(me.up, UP)))


def _with_climb(me: FlightState, aim: Vector, sine: float) -> Vector:
    """Return the unit vector that has the heading of `aim` and a climb angle with this sine."""
    return add_scaled(
        (0.0, 0.0, sine), math.sqrt(max(1 - sine**2, 0.0)), unit(perpendicular_part(aim, UP), _level_direction(me))
    )
