"""Where every aircraft is at time t. Positions are closed forms of t, so no frame rate can change them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ...core.arrays import Floats, Ints
from ..airframes.airframe import Airframe
from ..level import ORIGIN, Flight, Formation, Level

GRAVITY_MPS2 = 9.80665


def attitude(heading_rad: float, pitch_rad: float = 0.0, bank_rad: float = 0.0) -> Floats:
    """The right, forward and up axes as rows, in east, north and up. Right wing down is positive."""
    sin_h, sin_p, sin_b = map(math.sin, (heading_rad, pitch_rad, bank_rad))
    cos_h, cos_p, cos_b = map(math.cos, (heading_rad, pitch_rad, bank_rad))
    wings_level = np.array(
        [(cos_h, -sin_h, 0), (sin_h * cos_p, cos_h * cos_p, sin_p), (-sin_h * sin_p, -cos_h * sin_p, cos_p)]
    )
    return np.array([(cos_b, 0, -sin_b), (0, 1, 0), (sin_b, 0, cos_b)]) @ wings_level if bank_rad else wings_level


@dataclass(frozen=True, eq=False)
class Fleet:
    """What never changes about each aircraft."""

    names: tuple[str, ...]
    airframes: tuple[Airframe, ...]  # each type once
    kind: Ints  # into `airframes`
    span_m: Floats
    radius_m: Floats
    stand_m: Floats
    speed_mps: Floats

    @classmethod
    def of(cls, airframes: Sequence[Airframe], names: tuple[str, ...] = (), speed_mps: Floats | None = None) -> Self:
        """From one airframe for each aircraft."""
        types = {airframe: kind for kind, airframe in enumerate(dict.fromkeys(airframes))}
        kind = np.array([types[airframe] for airframe in airframes], np.intp)
        sizes_m = np.array([(each.span_m, each.parked_mesh.radius_m, each.stand_m) for each in types]).reshape(-1, 3)
        span_m, radius_m, stand_m = sizes_m[kind].T.copy()
        return cls(
            names=names or tuple(airframe.name for airframe in airframes),
            airframes=tuple(types),
            kind=kind,
            span_m=span_m,
            radius_m=radius_m,
            stand_m=stand_m,
            speed_mps=np.zeros(len(kind)) if speed_mps is None else speed_mps,
        )

    def __len__(self) -> int:
        return len(self.kind)

    def airframe(self, index: int) -> Airframe:
        return self.airframes[int(self.kind[index])]


@dataclass(frozen=True, eq=False)
class Traffic:
    """A fleet at one instant."""

    fleet: Fleet
    position_m: Floats  # (aircraft, 3): east, north, up
    axes: Floats  # (aircraft, 3, 3), as from `attitude`

    @property
    def heading_deg(self) -> Floats:
        return np.asarray(np.degrees(np.arctan2(self.axes[:, 1, 0], self.axes[:, 1, 1])) % 360)


class Routes:
    """Each aircraft's path: a circle about a pivot, or a straight line from it. A formation turns as one body.

    Places on the map are complex numbers, north + i·east, so that an angle is a compass bearing.
    """

    def __init__(self, level: Level) -> None:
        counts = [flight.count for flight in level.flights]
        columns = np.concatenate([np.empty((5, 0)), *map(_route, level.flights)], axis=1)
        self._pivot_m, arm_m, self._velocity_mps = columns[:3]
        self._turn_rad_s, heading_rad = columns[3:].real.copy()
        altitude_m = np.repeat([float(flight.altitude) for flight in level.flights], counts)
        turning_mps = self._turn_rad_s * np.abs(arm_m)
        bank_rad = np.arctan(turning_mps * np.abs(self._turn_rad_s) / GRAVITY_MPS2)  # a level turn
        ahead, sin_bank, cos_bank = np.exp(1j * heading_rad), np.sin(bank_rad), np.cos(bank_rad)
        # What turns with the formation, and the upward parts, which do not: the three axes, then the place.
        self._turning = np.array([1j * ahead * cos_bank, ahead, 1j * ahead * sin_bank, arm_m])
        self._upward = np.array([-sin_bank, np.zeros(len(ahead)), cos_bank, altitude_m])
        airframes = [airframe for airframe, count in zip(level.airframes, counts, strict=True) for _ in range(count)]
        self.fleet = Fleet.of(airframes, level.names, np.abs(turning_mps) + np.abs(self._velocity_mps))

    def at(self, time_s: float) -> Traffic:
        turned = self._turning * np.exp(1j * time_s * self._turn_rad_s)
        turned[3] += self._pivot_m + self._velocity_mps * time_s
        vectors = np.array([turned.imag, turned.real, self._upward]).T
        return Traffic(self.fleet, vectors[:, 3], vectors[:, :3])


def _route(flight: Flight) -> np.ndarray:
    """(5, count): pivot, arm, velocity, rate of turn and first heading."""
    right, back = _slots(flight.formation, flight.count)
    slot_m = (1j * right - back) * flight.spacing  # as if the leader flew north
    if orbit := flight.orbit:
        clockwise = 1 if orbit.turn == "right" else -1
        outward = np.exp(1j * np.radians(orbit.start))
        arm_m = outward * (orbit.radius + 1j * clockwise * slot_m)
        (east_m, north_m), velocity_mps = orbit.centre, 0j
        turn_rad_s, heading_rad = clockwise * flight.speed / orbit.radius, np.angle(1j * clockwise * arm_m)
    else:
        heading_rad = np.radians(flight.heading or 0)
        ahead = np.exp(1j * heading_rad)
        (east_m, north_m), velocity_mps = flight.position or ORIGIN, ahead * flight.speed
        arm_m, turn_rad_s = ahead * slot_m, 0.0
    return np.array(np.broadcast_arrays(north_m + 1j * east_m, arm_m, velocity_mps, turn_rad_s, heading_rad))


def _slots(formation: Formation, count: int) -> tuple[Floats, Floats]:
    """How far right of the leader and behind it each aircraft flies, in spacings."""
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
