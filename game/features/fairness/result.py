"""This module holds one model's fairness measurements, and the three figures that sum them up."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ...models.model import Model
from ...visibility.ranges import Ranges
from ...visibility.target import BackgroundKind
from .exploits import TrickGains
from .plan import FairnessPlan, PlayerSetup

TASKS = ("detect", "aspect")  # A field called `task` is an index into this.
TRICKS = TrickGains._fields[:3]
DECIMALS = 4  # Figures are rounded to this, so that a check tests exactly the value that the JSON shows.


class WorstMiss(NamedTuple):
    """Holds the largest difference from a real pilot's range, long or short, as a share of that range."""

    size: float
    task: int
    setup: PlayerSetup


class DisplayAdvantage(NamedTuple):
    """Holds how much farther the setup `setup` sees than the setup `over` in the same view. A size of 0.2 is 20%."""

    size: float
    task: int
    setup: PlayerSetup
    over: PlayerSetup


class TrickGain(NamedTuple):
    """Holds the share that a trick adds to a range, and the setup on which it does so."""

    size: float
    task: int
    setup: PlayerSetup
    trick: str


@dataclass(frozen=True, eq=False)
class FairnessResult:
    """Holds one model's ranges on every setup, the gains from tricks, and a real pilot's ranges to compare."""

    plan: FairnessPlan
    model: Model
    real: dict[BackgroundKind, Ranges]
    ranges: dict[PlayerSetup, Ranges] = field(default_factory=dict)
    tricks: dict[PlayerSetup, TrickGains] = field(default_factory=dict)  # These cover the plan's first view.

    def shares(self, setup: PlayerSetup) -> tuple[float, float]:
        """Return the detection and aspect ranges on a setup, as shares of a real pilot's."""
        return self.ranges[setup].shares_of(self.real[setup.background])

    @cached_property
    def worst(self) -> WorstMiss:
        """Return the largest miss of a real pilot's range, among the backgrounds that count."""
        misses = (
            WorstMiss(round(abs(share - 1), DECIMALS), task, setup)
            for setup in self.plan.setups
            if setup.background in self.plan.judged_backgrounds
            for task, share in enumerate(self.shares(setup))
        )
        return max(misses, key=lambda miss: miss.size)

    @cached_property
    def spread(self) -> DisplayAdvantage:
        """Return the largest advantage of one display over another, among the backgrounds that count."""
        advantages = []
        for view in self.plan.views:
            if view.background in self.plan.judged_backgrounds:
                for task in range(len(TASKS)):
                    shares = {setup: self.shares(setup)[task] for setup in self.plan.setups_in(view)}
                    best = max(shares, key=shares.__getitem__)
                    worst = min(shares, key=shares.__getitem__)
                    advantages.append(
                        DisplayAdvantage(round(shares[best] / shares[worst] - 1, DECIMALS), task, best, worst)
                    )
        return max(advantages, key=lambda advantage: advantage.size)

    def gain_from(self, trick: str) -> TrickGain:
        """Return the largest gain from one of `TRICKS`, on any display."""
        gains = (
            TrickGain(round(gain, DECIMALS) + 0.0, task, setup, trick)
            for setup, tricks in self.tricks.items()
            for task, gain in enumerate(getattr(tricks, trick))
        )
        return max(gains, key=lambda each: each.size)

    @cached_property
    def gain(self) -> TrickGain:
        """Return the largest gain from any trick, on any display."""
        return max(map(self.gain_from, TRICKS), key=lambda each: each.size)
