"""This module holds one model's fairness measurements, and sums them up in three figures.

Those are the worst difference from a real pilot, the spread between displays, and the largest gain from cheating.
"""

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
    """Holds how much farther a player on `setup` sees than one on `over`. A size of 0.2 is 20%.

    The two have different displays, under the same `ViewCondition`.
    """

    size: float
    task: int
    setup: PlayerSetup
    over: PlayerSetup


class TrickGain(NamedTuple):
    """Holds the fraction by which one way of cheating lengthens a range, and the player's setup on which it does so."""

    size: float
    task: int
    setup: PlayerSetup
    trick: str


@dataclass(frozen=True, eq=False)
class FairnessResult:
    """Holds one model's ranges on every display, its gains from cheating, and a real pilot's ranges to compare."""

    plan: FairnessPlan
    model: Model
    real: dict[BackgroundKind, Ranges]
    ranges: dict[PlayerSetup, Ranges] = field(default_factory=dict)
    # The gains from cheating are measured only for the plan's first background and field of view.
    tricks: dict[PlayerSetup, TrickGains] = field(default_factory=dict)

    def shares(self, setup: PlayerSetup) -> tuple[float, float]:
        """Return the detection and aspect ranges with one display and background, as fractions of a real pilot's."""
        return self.ranges[setup].shares_of(self.real[setup.background])

    @cached_property
    def worst(self) -> WorstMiss:
        """Return the largest difference from a real pilot's range, over the plan's `judged_backgrounds`."""
        misses = (
            WorstMiss(round(abs(share - 1), DECIMALS), task, setup)
            for setup in self.plan.setups
            if setup.background in self.plan.judged_backgrounds
            for task, share in enumerate(self.shares(setup))
        )
        return max(misses, key=lambda miss: miss.size)

    @cached_property
    def spread(self) -> DisplayAdvantage:
        """Return the largest advantage of one display over another, over the plan's `judged_backgrounds`."""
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
        """Return the largest gain on any display from one way of cheating: "half_resolution", "zoom" or "lie"."""
        gains = (
            TrickGain(round(gain, DECIMALS) + 0.0, task, setup, trick)
            for setup, tricks in self.tricks.items()
            for task, gain in enumerate(getattr(tricks, trick))
        )
        return max(gains, key=lambda each: each.size)

    @cached_property
    def gain(self) -> TrickGain:
        """Return the largest gain from any way of cheating, on any display."""
        return max(map(self.gain_from, TRICKS), key=lambda each: each.size)
