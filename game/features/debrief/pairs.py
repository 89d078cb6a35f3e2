"""This module lists and names the pairs of a recording: the pilot's aircraft, and another that is there with it."""

from typing import NamedTuple

import numpy as np

from ...world.motion.traffic import Fleet, Relation
from .tacview.recording import Recording

_ORDERING_SAMPLES = 64  # To list the other aircraft nearest first, the range to each is sampled this many times.


class Pair(NamedTuple):
    """Identifies the pilot's aircraft and one other by their indices in the fleet, and says when both are present."""

    own: int
    other: int
    start_s: float
    end_s: float


def pair_of(recording: Recording, own: int, other: int) -> Pair | None:
    """Return the `Pair` of two aircraft, or None if they are the same aircraft or are never present together."""
    starts_s, ends_s = zip(recording.motion.lifetime_s(own), recording.motion.lifetime_s(other), strict=True)
    return Pair(own, other, max(starts_s), min(ends_s)) if own != other and max(starts_s) <= min(ends_s) else None


def pairs_of(recording: Recording, own: int) -> list[Pair]:
    """Return a `Pair` of the aircraft `own` with each other aircraft, enemies first and then by nearest range."""
    fleet = recording.fleet

    def rank(pair: Pair) -> tuple[Relation, float]:
        ranges_m = recording.motion.ranges_m(own, pair.other, np.linspace(pair.start_s, pair.end_s, _ORDERING_SAMPLES))
        return fleet.relation(own, pair.other), float(ranges_m.min())

    return sorted(filter(None, (pair_of(recording, own, other) for other in range(len(fleet)))), key=rank)


def file_ids(fleet: Fleet) -> list[str]:
    """Return the ids as the file gives them, without the suffix that separates aircraft that reuse an id."""
    return [each.partition("-")[0] for each in fleet.ids]


def kind_text(fleet: Fleet, row: int) -> str:
    """Return an aircraft's type and side, to print after its name. The type is left out if it is also the name."""
    kind = "" if fleet.type_names[row] == fleet.names[row] else fleet.type_names[row]
    return ", ".join(filter(None, [kind, fleet.sides[row]]))


def aircraft_description(fleet: Fleet, row: int) -> str:
    """Return an aircraft's type, side and id, to print after its name."""
    return ", ".join(filter(None, [kind_text(fleet, row), f"id {fleet.ids[row]}"]))
