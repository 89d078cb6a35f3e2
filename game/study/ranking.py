"""The models in order of how near they bring the player to a real eye."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from ..models.model import Model
from ..optics.haze import HazeMode
from ..optics.screen import Screen
from ..world.airframes.airframe import Airframe
from ..world.weather import Weather
from .costs import Costs, costs_of
from .prediction import Ranges, finish, player_sight, real_ranges
from .specimen import POSES, Aspect, Specimen

TOLERANCE = 0.1  # a range this near to the real one counts as a match


@dataclass(frozen=True)
class Standing:
    model: Model
    ranges: Ranges
    shares: tuple[float, float]  # of the real eye's ranges: detection, then aspect
    costs: Costs

    @property
    def misses(self) -> list[float]:
        """The worse first. Twice as far and half as far are equally wrong."""
        return sorted((abs(math.log(share)) for share in self.shares), reverse=True)

    @property
    def matches(self) -> bool:
        return all(map(is_match, self.shares))


@dataclass(frozen=True)
class Case:
    """What the models are judged on."""

    airframe: Airframe
    aspect: Aspect
    visibility_m: float
    haze_mode: HazeMode
    screen: Screen

    @cached_property
    def specimen(self) -> Specimen:
        return Specimen(self.airframe, POSES[self.aspect], Weather(self.visibility_m), self.haze_mode)

    @cached_property
    def real(self) -> Ranges:
        return real_ranges(self.specimen)

    def judge(self, model: Model) -> Standing:
        """Raises InputError if the model has no usable value at some range."""
        sight = finish(player_sight(self.specimen, model, self.screen))
        ranges = sight.ranges()
        return Standing(model, ranges, ranges.shares_of(self.real), costs_of(self.specimen, model, self.screen, sight))


def is_match(share: float) -> bool:
    return abs(share - 1) <= TOLERANCE


def ranked(standings: Iterable[Standing]) -> list[Standing]:
    return sorted(standings, key=lambda standing: standing.misses)
