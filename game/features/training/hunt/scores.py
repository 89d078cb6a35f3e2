"""Sightings gathered into scores: one for each model of each sortie, and never across a change of screen."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ....core.arrays import Bools, Floats
from ....core.formatting import join_with_and
from ....core.units import fine_range_text
from ....optics.screen import Screen
from ..answers import Line, ModelKey, Sighting
from .approach import END_M
from .stages import STAGES

_FEWEST = 4  # encounters, for a figure

BestKey = tuple[str, ModelKey, Screen]  # with the stage's id


@dataclass(frozen=True, eq=False)
class Score:
    sightings: Sequence[Sighting]

    @property
    def first(self) -> Sighting:
        """Its settings are those of all the sightings."""
        return self.sightings[0]

    @property
    def key(self) -> BestKey:
        return self.first.stage, self.first.model_key, self.first.screen

    @property
    def finished(self) -> bool:
        return len(self.sightings) >= self.first.planned

    @property
    def points(self) -> int:
        return max(sum(each.points for each in self.sightings), 0)

    @property
    def stars(self) -> int:
        stage = STAGES.get(self.first.stage)  # a later release may have more
        return sum(self.points >= least for least in stage.star_points) if stage and self.finished else 0

    @property
    def found_m(self) -> list[float]:
        """The farthest first."""
        return sorted((each.range_m for each in self.sightings if each.range_m), reverse=True)

    @property
    def verdict(self) -> Literal["measured", "few", "missed"]:
        if len(self.sightings) < _FEWEST:
            return "few"
        return "measured" if 2 * len(self.found_m) >= len(self.sightings) else "missed"

    @property
    def median_m(self) -> float | None:
        """The range by which half had been found. A miss counts as not yet found, and needs no range of its own."""
        return self.found_m[(len(self.sightings) - 1) // 2] if self.verdict == "measured" else None

    @property
    def figure(self) -> str:
        """The median, or why there is none."""
        return (
            fine_range_text(self.median_m) if self.median_m else "too few" if self.verdict == "few" else "most missed"
        )


def gather_scores(lines: Iterable[Line]) -> list[Score]:
    groups: dict[object, list[Sighting]] = {}
    for each in lines:
        if isinstance(each, Sighting):
            groups.setdefault((each.round, each.stage, each.model_key, each.screen), []).append(each)
    return [Score(group) for group in groups.values()]


def replays(scores: Iterable[Score]) -> set[str]:
    """The sorties whose stage and seed had been played before, so that the player may have known where to look."""
    firsts: dict[tuple[str, int], str] = {}
    in_turn = sorted((score.first for score in scores), key=lambda each: each.at)
    return {each.round for each in in_turn if firsts.setdefault((each.stage, each.seed), each.round) != each.round}


def best_scores(scores: Sequence[Score]) -> dict[BestKey, Score]:
    """The highest of those played in just the same way, to the end and with a fresh seed. A tie goes to the earlier."""
    replayed = replays(scores)
    counting = [each for each in scores if each.finished and each.points and each.first.round not in replayed]
    return {each.key: each for each in sorted(counting, key=lambda each: (each.points, -each.first.at.timestamp()))}


Standing = Literal["better", "tied", "worse"]

FALSE_ALARMS = 0.05  # the most often that any two of some equal models are told apart
_SHUFFLES = 2000


def behind_the_leader(logs: Floats) -> Bools:
    """From (matches, models) log ranges: which models fall short of the best by more than chance explains.

    If the models are equal, their names could be shuffled within each match. The gap to beat is the widest that such
    shuffles leave between any two, so adding models adds no false alarms.
    """
    shuffled = np.random.default_rng(0).permuted(np.broadcast_to(logs, (_SHUFFLES, *logs.shape)), axis=2)
    by_chance = np.ptp(shuffled.sum(axis=1), axis=1)
    totals = logs.sum(axis=0)
    return np.asarray((by_chance[:, None] >= totals.max() - totals - 1e-9).mean(axis=0) <= FALSE_ALARMS)


def standings(scores: Sequence[Score]) -> dict[Score, Standing]:
    """Of one sortie's scores. Empty unless it was blind, and played to the end on one screen."""
    in_order = [sorted(score.sightings, key=lambda each: each.match) for score in scores]
    matched = len({tuple(each.match for each in sightings) for sightings in in_order}) == 1
    whole = all(score.finished and score.first.models == len(scores) for score in scores)
    if len(scores) < 2 or not (whole and matched):
        return {}
    # A miss was nearer than the end of the run, by an unknown amount. The end is the least that can be held against it.
    behind = behind_the_leader(np.log([[each.range_m or END_M for each in sightings] for sightings in in_order]).T)
    ahead: Standing = "better" if behind.sum() == len(scores) - 1 else "tied"
    return {score: "worse" if worse else ahead for score, worse in zip(scores, behind.tolist(), strict=True)}


def comparison_text(scores: Sequence[Score]) -> str:
    placed = standings(scores)
    if not placed:
        return "Models are compared only after a whole sortie on one screen."
    better, tied, worse = (
        [score.first.model_name for score, standing in placed.items() if standing == wanted]
        for wanted in ("better", "tied", "worse")
    )
    if better:
        return f"{better[0]} served you better than {join_with_and(worse)}."
    return f"{join_with_and(tied)} cannot be told apart." + (
        f" {join_with_and(worse)} served you worse." if worse else ""
    )
