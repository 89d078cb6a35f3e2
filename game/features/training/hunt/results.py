"""This module scores each model's answers in a round of the hunt, and compares the models by a permutation test."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from ....core.arrays import Bools, Floats
from ....core.formatting import join_phrases
from ....core.units import fine_range_text
from ..answers import HuntAnswer
from ..round import Result
from .stages import END_M, STAGES

Standing = Literal["better", "tied", "worse"]

FALSE_ALARM_RATE = 0.05  # This limits the chance that any two of several equal models are reported to differ.
_SHUFFLES = 2000
_MIN_ENCOUNTERS = 4  # Fewer encounters than this give no median range.


class HuntResult(Result[HuntAnswer]):
    """Holds one model's encounters in a round of the hunt, with their points, stars and median range."""

    answer_type = HuntAnswer
    needs_new_seed = True  # A player who repeats a seed may remember where to look.

    @property
    def score_key(self) -> tuple[float, float] | None:
        """Return a sort key for personal bests: the points, with ties going to the earlier round.

        It is None if the round is unfinished or scored no points.
        """
        return (self.points, -self.first.at.timestamp()) if self.finished and self.points else None

    @property
    def points(self) -> int:
        return max(sum(each.points for each in self.answers), 0)

    @property
    def stars(self) -> int:
        stage = STAGES.get(self.first.stage)  # A later release may have stored a stage that is unknown here.
        return sum(self.points >= needed for needed in stage.star_points) if stage and self.finished else 0

    @property
    def found_m(self) -> list[float]:
        """Return the ranges of the encounters in which every bandit was found, farthest first."""
        return sorted((each.range_m for each in self.answers if each.range_m), reverse=True)

    @property
    def verdict(self) -> Literal["measured", "few", "missed"]:
        if len(self.answers) < _MIN_ENCOUNTERS:
            return "few"
        return "measured" if 2 * len(self.found_m) >= len(self.answers) else "missed"

    @property
    def median_m(self) -> float | None:
        """Return the range by which the bandits had been found in half of the encounters.

        An encounter in which they were missed counts as found nearer than any other. The result is None if there are
        too few encounters, or if most were missed.
        """
        return self.found_m[(len(self.answers) - 1) // 2] if self.verdict == "measured" else None

    @property
    def range_label(self) -> str:
        if self.median_m:
            return fine_range_text(self.median_m)
        return "too few" if self.verdict == "few" else "most missed"

    @property
    def pilot_points(self) -> int | None:
        """Return the searching pilot's mean score in the same encounters, or None if they were stored without it."""
        points = [each.pilot_points for each in self.answers if each.pilot_points is not None]
        return sum(points) if len(points) == len(self.answers) else None

    @property
    def pilot_m(self) -> float | None:
        """Return the searching pilot's counterpart of `median_m`, or None if it is unknown or most were missed."""
        return None if self.pilot_points is None else pilot_median_m(self.answers)


def pilot_median_m(answers: Sequence[HuntAnswer]) -> float | None:
    """Return the median of the searching pilot's ranges in these encounters, or None if most of them are misses."""
    return sorted((each.pilot_m or 0 for each in answers), reverse=True)[(len(answers) - 1) // 2] or None


def behind_the_leader(log_ranges: Floats) -> Bools:
    """Return whether each model's ranges are significantly shorter than the best model's, by a permutation test.

    `log_ranges` is shaped (matches, models), where a match is a set of like encounters, one for each model. If the
    models were equal, they could be shuffled within each match. A model's gap is compared with the widest gap that such
    shuffles leave between any two models, so adding models adds no false alarms.
    """
    shuffled = np.random.default_rng(0).permuted(np.broadcast_to(log_ranges, (_SHUFFLES, *log_ranges.shape)), axis=2)
    by_chance = np.ptp(shuffled.sum(axis=1), axis=1)
    totals = log_ranges.sum(axis=0)
    return np.asarray((by_chance[:, None] >= totals.max() - totals - 1e-9).mean(axis=0) <= FALSE_ALARM_RATE)


def standings(results: Sequence[HuntResult]) -> dict[HuntResult, Standing]:
    """Return whether each model of one round did better than the others, tied or did worse.

    The result is empty unless a round with several models was finished on one screen.
    """
    in_order = [sorted(result.answers, key=lambda each: each.match) for result in results]
    matched = len({tuple(each.match for each in answers) for answers in in_order}) == 1
    whole = all(result.finished and result.first.models == len(results) for result in results)
    if len(results) < 2 or not (whole and matched):
        return {}
    # A miss has no range, so it counts as a tally at `END_M`, where a search that runs its full time stops.
    behind = behind_the_leader(np.log([[each.range_m or END_M for each in answers] for answers in in_order]).T)
    ahead: Standing = "better" if behind.sum() == len(results) - 1 else "tied"
    return {result: "worse" if worse else ahead for result, worse in zip(results, behind.tolist(), strict=True)}


def comparison_text(results: Sequence[HuntResult]) -> str:
    """Return a sentence or two on which of a round's models served the player better."""
    standing_of = standings(results)
    if not standing_of:
        return "Models are compared only after a whole sortie on one screen."
    better, tied, worse = (
        [result.model_phrase for result, standing in standing_of.items() if standing == wanted]
        for wanted in ("better", "tied", "worse")
    )
    if better:
        return f"{better[0]} served you better than {join_phrases(worse)}."
    tie = f"{join_phrases(tied)} cannot be told apart."
    return f"{tie} {join_phrases(worse)} served you worse." if worse else tie
