"""What was found for one model, and the three figures that sum it up."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ...models.model import Model
from ...visibility.ranges import Ranges
from ...visibility.target import Background
from .exploits import Tricks
from .plan import Plan, PlayerSetup

TASKS = ("detect", "aspect")
TRICKS = Tricks._fields[:3]
DIGITS = 4  # of a figure, so that a check judges just what the JSON shows


class Miss(NamedTuple):
    """The range that is farthest from a real pilot's, either way, as a share of theirs."""

    size: float
    task: int
    seat: PlayerSetup


class Edge(NamedTuple):
    """How much farther one display sees than another in the same view, at most."""

    size: float
    task: int
    seat: PlayerSetup
    over: PlayerSetup


class Cheat(NamedTuple):
    """The most that a trick adds to a range."""

    size: float
    task: int
    seat: PlayerSetup
    trick: str


@dataclass(frozen=True, eq=False)
class FairnessResult:
    plan: Plan
    model: Model
    real: dict[Background, Ranges]
    ranges: dict[PlayerSetup, Ranges] = field(default_factory=dict)
    tricks: dict[PlayerSetup, Tricks] = field(default_factory=dict)  # in the plan's first view

    def shares(self, seat: PlayerSetup) -> tuple[float, float]:
        return self.ranges[seat].shares_of(self.real[seat.background])

    @cached_property
    def worst(self) -> Miss:
        misses = (
            Miss(round(abs(share - 1), DIGITS), task, seat)
            for seat in self.plan.seats
            if seat.background in self.plan.judged_backgrounds
            for task, share in enumerate(self.shares(seat))
        )
        return max(misses, key=lambda miss: miss.size)

    @cached_property
    def spread(self) -> Edge:
        edges = []
        for view in self.plan.views:
            if view.background in self.plan.judged_backgrounds:
                for task in range(len(TASKS)):
                    shares = {seat: self.shares(seat)[task] for seat in self.plan.seats_in(view)}
                    best = max(shares, key=shares.__getitem__)
                    least = min(shares, key=shares.__getitem__)
                    edges.append(Edge(round(shares[best] / shares[least] - 1, DIGITS), task, best, least))
        return max(edges, key=lambda edge: edge.size)

    def gain_by(self, trick: str) -> Cheat:
        cheats = (
            Cheat(round(gain, DIGITS) + 0.0, task, seat, trick)
            for seat, tricks in self.tricks.items()
            for task, gain in enumerate(getattr(tricks, trick))
        )
        return max(cheats, key=lambda cheat: cheat.size)

    @cached_property
    def gain(self) -> Cheat:
        return max(map(self.gain_by, TRICKS), key=lambda cheat: cheat.size)
