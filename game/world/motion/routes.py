"""This module moves a level's scripted flights. Positions are closed-form in time, so frame rate cannot alter them."""

import numpy as np

from ...core.arrays import Floats
from ..level import ORIGIN, Flight, Formation, Level
from .traffic import GRAVITY_MPS2, Fleet, Traffic

_MAX_TRACKS = 40  # The map draws at most this many orbits, because more could not be told apart.
_TRACK_SEGMENTS = 120


class Routes:
    """Moves each aircraft of a level along a circle about a pivot, or a straight line. A formation turns rigidly.

    Map positions are complex numbers, north + i·east, so that a complex argument is a compass bearing.
    """

    def __init__(self, level: Level) -> None:
        counts = [flight.count for flight in level.flights]
        columns = np.concatenate([np.empty((5, 0)), *map(_route_parameters, level.flights)], axis=1)
        self._pivot_m, offset_m, self._velocity_mps = columns[:3]
        turn_rad_s, heading_rad = columns[3:].real
        # Many aircraft share a rate of turn, and each distinct rate costs a sine and a cosine in every frame.
        self._rates_rad_s, self._rate_index = np.unique(turn_rad_s, return_inverse=True)
        altitude_m = np.repeat([float(flight.altitude) for flight in level.flights], counts)
        turning_mps = turn_rad_s * np.abs(offset_m)
        bank_rad = np.arctan(turning_mps * np.abs(turn_rad_s) / GRAVITY_MPS2)  # This bank gives a level turn.
        ahead = np.exp(1j * heading_rad)
        sin_bank = np.sin(bank_rad)
        cos_bank = np.cos(bank_rad)
        # The rows are the three body axes and then the position. Only their horizontal parts turn with the formation.
        self._horizontal = np.array([1j * ahead * cos_bank, ahead, 1j * ahead * sin_bank, offset_m])
        self._vertical = np.array([-sin_bank, np.zeros(len(ahead)), cos_bank, altitude_m])
        airframes = [airframe for airframe, count in zip(level.airframes, counts, strict=True) for _ in range(count)]
        self.fleet = Fleet.from_airframes(airframes, level.names)
        self._speed_mps = (np.abs(turning_mps) + np.abs(self._velocity_mps))[:, None]
        self._all_present = np.ones(len(airframes), bool)
        orbits = list(dict.fromkeys(flight.orbit for flight in level.flights if flight.orbit))[:_MAX_TRACKS]
        angles_rad = np.linspace(0, -2 * np.pi, _TRACK_SEGMENTS + 1)
        circle = np.column_stack([np.cos(angles_rad), np.sin(angles_rad)])
        self.tracks_m = [orbit.centre + orbit.radius * circle for orbit in orbits]

    def at(self, time_s: float) -> Traffic:
        turned = self._horizontal * np.exp(1j * time_s * self._rates_rad_s).take(self._rate_index)
        turned[3] += self._pivot_m + self._velocity_mps * time_s
        vectors = np.array([turned.imag, turned.real, self._vertical]).T
        axes = vectors[:, :3]
        position_m = vectors[:, 3]
        return Traffic(self.fleet, position_m, axes, axes[:, 1] * self._speed_mps, self._all_present)


def _route_parameters(flight: Flight) -> np.ndarray:
    """Return a complex (5, aircraft) array: pivot, offset from the pivot, velocity, turn rate and initial heading."""
    right, back = _formation_slots(flight.formation, flight.count)
    slot_m = (1j * right - back) * flight.spacing  # These offsets are for a leader that flies north.
    if orbit := flight.orbit:
        clockwise = 1 if orbit.turn == "right" else -1
        outward = np.exp(1j * np.radians(orbit.start))
        offset_m = outward * (orbit.radius + 1j * clockwise * slot_m)
        east_m, north_m = orbit.centre
        velocity_mps = 0j
        turn_rad_s = clockwise * flight.speed / orbit.radius
        heading_rad = np.angle(1j * clockwise * offset_m)
    else:
        heading_rad = np.radians(flight.heading or 0)
        ahead = np.exp(1j * heading_rad)
        east_m, north_m = flight.position or ORIGIN
        velocity_mps = ahead * flight.speed
        offset_m = ahead * slot_m
        turn_rad_s = 0.0
    return np.array(np.broadcast_arrays(north_m + 1j * east_m, offset_m, velocity_mps, turn_rad_s, heading_rad))


def _formation_slots(formation: Formation, count: int) -> tuple[Floats, Floats]:
    """Return how far to the right of the leader, and how far behind it, each aircraft flies, in units of spacing."""
    number = np.arange(count)
    diagonal = 0.5**0.5
    match formation:
        case "trail":
            return number * 0.0, number * 1.0
        case "abreast":
            return number * 1.0, number * 0.0
        case "echelon":
            return number * diagonal, number * diagonal
        case "vic":
            rank = (number + 1) // 2 * diagonal
            return np.where(number % 2, -rank, rank), rank
        case "finger-four":
            right = np.array([0, -1, 1, 2])[number % 4] * diagonal
            return right, np.abs(right) + number // 4 * 3
