"""This module estimates the player's range from the drill's answers, and describes the results in words."""

from collections.abc import Sequence
from functools import cached_property
from itertools import combinations

import numpy as np

from ....core.arrays import Bools, Floats
from ....core.formatting import join_phrases
from ....core.units import fine_range_text, range_text
from ..answers import DrillAnswer
from ..round import Result
from .staircase import FARTHEST_M, MIN_TRIALS, NEAREST_M, RangeEstimate, comparison_posterior, ranges_differ

_MAX_NAMED_MODELS = 3  # With more models than this, the findings refer to them by row number.


class DrillResult(Result[DrillAnswer]):
    """Holds one model's answers in a round of the drill, and the range that they measure."""

    answer_type = DrillAnswer

    @cached_property
    def estimate(self) -> RangeEstimate:
        return RangeEstimate.fit(*self._ranges_and_right())

    @cached_property
    def posterior(self) -> Floats:
        """Return the posterior over the player's range, by which this result is compared with another model's."""
        return comparison_posterior(*self._ranges_and_right())

    def _ranges_and_right(self) -> tuple[Floats, Bools]:
        return np.array([each.range_m for each in self.answers]), np.array([each.right for each in self.answers])

    @property
    def score_key(self) -> tuple[float] | None:
        """Return the measured range, as a sort key for personal bests.

        It is None if no range was measured, the player stopped early or the model's formula is unknown.
        """
        if self.finished and self.first.model_fingerprint is not None and self.estimate.verdict == "measured":
            return (self.estimate.threshold_m,)
        return None

    @property
    def range_label(self) -> str:
        return {
            "measured": fine_range_text(self.estimate.threshold_m),
            "short": f"about {range_text(self.estimate.threshold_m)}",
            "guessing": "guessing",
            "few": "too few trials",
            "nearer": f"under {range_text(NEAREST_M)}",
            "farther": f"over {range_text(FARTHEST_M).replace('.0 ', ' ')}",
        }[self.estimate.verdict]

    @property
    def interval_label(self) -> str:
        """Return the credible interval as text, or "" if no range was measured within the drill's scale."""
        if not self.estimate.has_figure:
            return ""
        low, high = (
            fine_range_text(end_m, self.estimate.threshold_m) for end_m in (self.estimate.low_m, self.estimate.high_m)
        )
        if self.estimate.high_m > FARTHEST_M:
            return f"{low} or more"
        return f"{low.removesuffix(' ' + high.split()[-1])} to {high}"


def ranked(results: Sequence[DrillResult]) -> list[DrillResult]:
    """Return the results with the farthest range first, and those with no range last."""
    return sorted(results, key=lambda each: (not each.estimate.has_range, -each.estimate.threshold_m))


def findings(results: Sequence[DrillResult], real_m: float) -> list[str]:
    """Return sentences that sum up results in `ranked` order. `real_m` is the range predicted for a real pilot."""

    def names_of(rows: Sequence[int]) -> str:
        if len(results) > _MAX_NAMED_MODELS and len(rows) > 2 and rows[-1] - rows[0] < len(rows):
            return f"rows {rows[0] + 1} to {rows[-1] + 1}"
        if len(results) > _MAX_NAMED_MODELS:
            return f"{'rows' if len(rows) > 1 else 'row'} {join_phrases([str(row + 1) for row in rows])}"
        return join_phrases([results[row].model_phrase for row in rows])

    def rows_with(*verdicts: str) -> list[int]:
        return [row for row, each in enumerate(results) if each.estimate.verdict in verdicts]

    guessed = rows_with("guessing")
    sentences = []
    if len(guessed) == len(results):
        return ["You did no better than guessing, so there is no range to report. Take your time over each one."]
    with_range = [each for each in results if each.estimate.has_range]
    different = differing_pairs(with_range)
    # In a short round, a model could win by luck.
    long_enough = all(len(each.answers) >= MIN_TRIALS for each in with_range)
    if long_enough and different and all((0, row) in different for row in range(1, len(with_range))):
        sentences.append(f"You saw farthest with {with_range[0].model_phrase}.")
    if len(results) == 1 and rows_with("measured"):
        share = results[0].estimate.threshold_m / real_m
        sentences.append(f"That is {share:.0%} of the range predicted for a real pilot in real air.")
    if ties := [names_of(run) for run in _tied_runs(len(with_range), different)]:
        sentences.append(f"These cannot be told apart: {'; '.join(ties)}.")
    if guessed:
        sentences.append(f"You did no better than guessing with {names_of(guessed)}.")
    if off_scale := rows_with("nearer", "farther"):
        sentences.append(f"Your range with {names_of(off_scale)} is past the end of the drill's scale.")
    if any(len(each.answers) < MIN_TRIALS for each in results):
        sentences.append(f"Fewer than {MIN_TRIALS} trials give a rough figure at most, and never a winner or a best.")
    elif not all(each.finished for each in results):
        sentences.append("An unfinished round is kept, but never as a best.")
    return sentences


def differing_pairs(results: Sequence[DrillResult]) -> set[tuple[int, int]]:
    """Return each pair of indices, the lower first, whose results differ at 5% for all the pairs together."""
    pairs = list(combinations(range(len(results)), 2))
    return {(i, j) for i, j in pairs if ranges_differ(results[i].posterior, results[j].posterior, len(pairs))}


def _tied_runs(row_count: int, different: set[tuple[int, int]]) -> list[range]:
    """Return the longest runs of consecutive rows that hold none of the pairs in `different`."""
    runs: list[range] = []
    end = 0
    for start in range(row_count):
        end = max(end, start + 1)
        while end < row_count and not any((row, end) in different for row in range(start, end)):
            end += 1
        if end - start > 1 and not (runs and runs[-1].stop == end):
            runs.append(range(start, end))
    return runs
