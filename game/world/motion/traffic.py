"""This module defines a fleet of aircraft, its state at one instant, and the interface of anything that moves it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import count
from typing import Protocol, Self

import numpy as np

from ...core.arrays import Bools, Floats, Ints
from ..airframes.airframe import Airframe

GRAVITY_MPS2 = 9.80665
# These are Tacview's sides, in tints that are legible against sky, land and a dark map.
SIDE_COLOURS = {
    "Red": (255, 122, 110),
    "Orange": (255, 176, 84),
    "Yellow": (250, 226, 100),
    "Green": (126, 224, 132),
    "Cyan": (110, 226, 232),
    "Blue": (120, 182, 255),
    "Violet": (208, 156, 255),
    "White": (245, 245, 245),
    "Brown": (206, 166, 128),
    "Grey": (172, 178, 186),
}
SidePairs = frozenset[frozenset[str]]


class Relation(IntEnum):
    """Says how two aircraft stand to each other. Sorting puts enemies first and allies last."""

    HOSTILE = 0
    UNKNOWN = 1
    ALLIED = 2


def attitude(heading_rad: float, pitch_rad: float = 0.0, bank_rad: float = 0.0) -> Floats:
    """Return a 3×3 matrix whose rows are the right, forward and up axes, each as east, north and up.

    A positive bank puts the right wing down.
    """
    sin_h, sin_p, sin_b = map(math.sin, (heading_rad, pitch_rad, bank_rad))
    cos_h, cos_p, cos_b = map(math.cos, (heading_rad, pitch_rad, bank_rad))
    forward = sin_h * cos_p, cos_h * cos_p, sin_p
    right = cos_b * cos_h + sin_b * sin_h * sin_p, sin_b * cos_h * sin_p - cos_b * sin_h, -sin_b * cos_p
    up = sin_b * cos_h - cos_b * sin_h * sin_p, -sin_b * sin_h - cos_b * cos_h * sin_p, cos_b * cos_p
    return np.array([right, forward, up])


@dataclass(frozen=True, eq=False)
class Fleet:
    """Holds the unchanging facts about every aircraft that is ever present. Each has the same row in all arrays."""

    ids: tuple[str, ...]  # Ids are unique. They match an aircraft across fleets, such as after a level is edited.
    names: tuple[str, ...]
    airframes: tuple[Airframe, ...]  # Each distinct airframe appears once.
    airframe_index: Ints  # This gives each aircraft's index into `airframes`.
    span_m: Floats
    radius_m: Floats  # This is the radius of the bounding sphere, with the gear down.
    stand_m: Floats  # This is the height of the aircraft's origin when it stands on its wheels.
    sides: tuple[str, ...]  # Each is a key of SIDE_COLOURS, or "" for no side.
    type_names: tuple[str, ...]  # These come from a recording, or else are the airframes' names.
    stand_in: Bools  # True means that the airframe only approximates the aircraft's real type.
    size_known: Bools  # False means that the airframe is only a placeholder, from which no range may be worked out.
    enemy_sides: SidePairs | None = None  # These pairs of sides are enemies. None means that all different sides are.

    @classmethod
    def from_airframes(
        cls, airframes: Sequence[Airframe], names: tuple[str, ...] = (), sides: tuple[str, ...] = ()
    ) -> Self:
        """Build a fleet from one airframe for each aircraft. Names default to the airframes' names."""
        types = {airframe: kind for kind, airframe in enumerate(dict.fromkeys(airframes))}
        kind = np.array([types[airframe] for airframe in airframes], np.intp)
        sizes_m = np.array([(each.span_m, each.parked_mesh.radius_m, each.stand_m) for each in types]).reshape(-1, 3)
        span_m, radius_m, stand_m = sizes_m[kind].T.copy()
        names = names or tuple(airframe.name for airframe in airframes)
        counters = {name: count(1) for name in names}
        return cls(
            ids=tuple(f"{name}#{next(counters[name])}" for name in names),
            names=names,
            airframes=tuple(types),
            airframe_index=kind,
            span_m=span_m,
            radius_m=radius_m,
            stand_m=stand_m,
            sides=sides or ("",) * len(kind),
            type_names=tuple(airframe.name for airframe in airframes),
            stand_in=np.zeros(len(kind), bool),
            size_known=np.ones(len(kind), bool),
        )

    def __len__(self) -> int:
        return len(self.airframe_index)

    def airframe(self, index: int) -> Airframe:
        return self.airframes[int(self.airframe_index[index])]

    def known_span_m(self, index: int) -> float | None:
        """Return the span with which an aircraft is drawn and judged, or None if its size is unknown."""
        return float(self.span_m[index]) if self.size_known[index] else None

    def relation(self, index: int, other: int) -> Relation:
        """Return whether two aircraft are enemies, allies, or not known to be either."""
        pair = frozenset((self.sides[index], self.sides[other]))
        if "" in pair:
            return Relation.UNKNOWN
        if len(pair) == 1:
            return Relation.ALLIED
        return Relation.HOSTILE if self.enemy_sides is None or pair in self.enemy_sides else Relation.UNKNOWN

    def colour(self, index: int) -> tuple[int, int, int] | None:
        """Return the sRGB colour of an aircraft's side, or None if it has no side."""
        return SIDE_COLOURS.get(self.sides[index])


@dataclass(frozen=True, eq=False)
class Traffic:
    """Holds the position, attitude and velocity of every aircraft of a fleet at one instant."""

    fleet: Fleet
    position_m: Floats  # The shape is (aircraft, 3): east, north and up.
    axes: Floats  # The shape is (aircraft, 3, 3), with each matrix as `attitude` returns it.
    velocity_mps: Floats  # The shape is (aircraft, 3).
    present: Bools  # The rows of absent aircraft hold finite but meaningless numbers.
    # In a recording, this is the real ground's elevation, which was subtracted from all heights to flatten the world.
    ground_elevation_m: float = 0.0
    # In a recording, this marks the aircraft that stand on the real ground or a deck. The flat ground is at only one
    # height, so they can be above or below it, and an aircraft far from the pilot can fly below it.
    standing: Bools | None = None

    @classmethod
    def stationary(cls, fleet: Fleet, position_m: Floats, axes: Floats) -> Self:
        """Return traffic in which every aircraft is present and has zero velocity."""
        return cls(fleet, position_m, axes, np.zeros_like(position_m), np.ones(len(fleet), bool))

    def altitude_m(self, index: int) -> float:
        """Return an aircraft's altitude above sea level, as its pilot would read it."""
        return float(self.position_m[index, 2] + self.ground_elevation_m)

    def speed_mps(self, index: int) -> float:
        return math.hypot(*self.velocity_mps[index].tolist())

    @property
    def heading_deg(self) -> Floats:
        return np.asarray(np.degrees(np.arctan2(self.axes[:, 1, 0], self.axes[:, 1, 1])) % 360)


class Motion(Protocol):
    """Gives the state of a fleet at any time. Scripted routes, piloted aircraft and recordings implement this."""

    @property
    def fleet(self) -> Fleet: ...

    @property
    def tracks_m(self) -> Sequence[Floats]:
        """Return the paths to draw on a map, each with shape (points, 2) as east and north."""

    def at(self, time_s: float) -> Traffic: ...
