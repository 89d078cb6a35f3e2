"""Answers gathered into results: one for each model of each round, and never across a change of screen."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import numpy as np

from ....core.formatting import join_with_and
from ....core.units import fine_range_text, range_text
from ....optics.screen import Screen
from ..answers import Answer, Line, ModelKey, Task
from .staircase import FARTHEST_M, FEWEST_TRIALS, NEAREST_M, Estimate


@dataclass(frozen=True, eq=False)
class Result:
    answers: Sequence[Answer]

    @property
    def first(self) -> Answer:
        """Its settings are those of all the answers."""
        return self.answers[0]

    @property
    def finished(self) -> bool:
        return len(self.answers) >= self.first.planned

    @property
    def right(self) -> int:
        return sum(answer.right for answer in self.answers)

    @cached_property
    def estimate(self) -> Estimate:
        ranges_m = np.array([answer.range_m for answer in self.answers])
        return Estimate.of(ranges_m, np.array([answer.right for answer in self.answers]))

    @property
    def counts(self) -> bool:
        """Towards a personal best. Stopping while ahead does not, nor does a formula that is not known."""
        return self.finished and self.first.model_fingerprint is not None and self.estimate.verdict == "measured"

    @property
    def figure(self) -> str:
        """The range, or why there is none."""
        return {
            "measured": fine_range_text(self.estimate.threshold_m),
            "short": f"about {range_text(self.estimate.threshold_m)}",
            "guessing": "guessing",
            "few": "too few trials",
            "nearer": f"under {range_text(NEAREST_M)}",
            "farther": f"over {range_text(FARTHEST_M).replace('.0 ', ' ')}",
        }[self.estimate.verdict]

    @property
    def interval(self) -> str:
        """Empty where it would mean nothing."""
        if not self.estimate.has_figure:
            return ""
        low, high = (
            fine_range_text(end_m, self.estimate.threshold_m) for end_m in (self.estimate.low_m, self.estimate.high_m)
        )
        if self.estimate.high_m > FARTHEST_M:
            return f"{low} or more"
        return f"{low.removesuffix(' ' + high.split()[-1])} to {high}"


def gather(lines: Iterable[Line]) -> list[Result]:
    """The drill's."""
    groups: dict[object, list[Answer]] = {}
    for each in (line for line in lines if isinstance(line, Answer)):
        settings = each.round, each.task, each.model_key, each.screen, each.aircraft, each.visibility_m
        groups.setdefault(settings, []).append(each)
    return [Result(group) for group in groups.values()]


def personal_bests(results: Iterable[Result]) -> dict[tuple[Task, ModelKey, Screen], Result]:
    """The farthest result that counts, among those measured in just the same way."""
    counting = sorted((each for each in results if each.counts), key=lambda each: each.estimate.threshold_m)
    return {(each.first.task, each.first.model_key, each.first.screen): each for each in counting}


def streaks(answers: Iterable[Answer]) -> list[int]:
    """The length of each run of right answers within a round. A run of wrong ones is a 0."""
    runs = groupby(sorted(answers, key=lambda each: each.round), lambda each: (each.round, each.right))
    return [len(list(run)) * right for (_, right), run in runs]


_MOST_NAMED = 3  # in a larger round, models are called by their rows


def ranked(results: Sequence[Result]) -> list[Result]:
    """The farthest first, and those with no range last."""
    return sorted(results, key=lambda each: (not each.estimate.has_range, -each.estimate.threshold_m))


def findings(results: Sequence[Result], real_m: float) -> list[str]:
    """For results as `ranked` orders them. `real_m` is the range predicted for a real eye."""

    def called(rows: Sequence[int]) -> str:
        if len(results) > _MOST_NAMED and len(rows) > 2 and rows[-1] - rows[0] < len(rows):
            return f"rows {rows[0] + 1} to {rows[-1] + 1}"
        if len(results) > _MOST_NAMED:
            return f"row{'s' * (len(rows) > 1)} {join_with_and([str(row + 1) for row in rows])}"
        return join_with_and([results[row].first.model_name for row in rows])

    def having(*verdicts: str) -> list[int]:
        return [row for row, each in enumerate(results) if each.estimate.verdict in verdicts]

    guessed = having("guessing")
    said = []
    if len(guessed) == len(results):
        return ["You did no better than guessing, so there is no range to report. Take your time over each one."]
    seen = [each for each in results if each.estimate.has_range]
    enough = all(len(each.answers) >= FEWEST_TRIALS for each in seen)  # in a short round, luck can win
    if len(seen) > 1 and enough and all(seen[0].estimate.differs_from(other.estimate) for other in seen[1:]):
        said.append(f"You saw farthest with {seen[0].first.model_name}.")
    if len(results) == 1 and having("measured"):
        share = results[0].estimate.threshold_m / real_m
        said.append(f"That is {share:.0%} of the range predicted for a real eye in real air.")
    if ties := [called(run) for run in _ties(seen)]:
        said.append(f"These cannot be told apart: {'; '.join(ties)}.")
    if guessed:
        said.append(f"You did no better than guessing with {called(guessed)}.")
    if having("nearer", "farther"):
        said.append(f"Your range with {called(having('nearer', 'farther'))} is past the end of the drill's scale.")
    if any(len(each.answers) < FEWEST_TRIALS for each in results):
        said.append(f"Fewer than {FEWEST_TRIALS} trials give a rough figure at most, and never a winner or a best.")
    elif not all(each.finished for each in results):
        said.append("An unfinished round is kept, but never as a best.")
    return said


def _ties(results: Sequence[Result]) -> list[range]:
    """The longest runs of rows in which no two differ."""
    runs: list[range] = []
    end = 0
    for start in range(len(results)):
        end = max(end, start + 1)
        while end < len(results) and not any(
            results[end].estimate.differs_from(each.estimate) for each in results[start:end]
        ):
            end += 1
        if end - start > 1 and not (runs and runs[-1].stop == end):
            runs.append(range(start, end))
    return runs
