"""This module keeps the player's past results in memory. A long results file is read in parts, between frames."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Generic

from ...core.errors import InputError
from ...core.jobs import step
from ...models.model import Model
from ...optics.screen import Screen
from .answers import AnyAnswer, answers_path, read_in_batches, source_of
from .round import BestKey, ResultT, personal_bests, replayed_rounds, streaks

# This many parts of the file are read at once. That covers a few rounds, so a short history is ready for the first
# frame.
_INITIAL_STEPS = 8


class History(Generic[ResultT]):
    """Holds the past results of either the drill or the hunt, and finds the player's bests among them."""

    def __init__(self, result_type: type[ResultT]) -> None:
        self.warnings: list[str] = []  # These describe anything in the file that could not be read.
        self.ready = False  # This becomes True when the whole file has been read.
        # This maps each drill task or hunt stage that has been played to its longest run of right answers.
        self.longest_streaks: dict[str, int] = {}
        self._result_type = result_type
        self._results_by_round: dict[str, list[ResultT]] = {}
        self._bests_by_excluded_round: dict[str, dict[BestKey, ResultT]] = {}
        self._replayed_rounds: set[str] | None = None  # This is None until it is next needed.
        self._reading = self._read()
        deque(islice(self._reading, _INITIAL_STEPS), 0)

    def work(self) -> bool:
        """Read one more part of the results file. Return False if it had all been read already."""
        if self.ready:
            return False
        step(self._reading)
        return True

    def add_round(self, answers: Sequence[AnyAnswer]) -> None:
        """Add the answers of one round. Adding it twice is harmless, as when one just played is read from the file."""
        results = self._result_type.from_answers(answers)
        for exercise in {result.first.exercise for result in results}:
            runs = streaks(answer for answer in answers if answer.exercise == exercise)
            self.longest_streaks[exercise] = max(self.longest_streaks.get(exercise, 0), *runs)
        # Reading `score_key` computes and caches the statistics now, so that `best` only has to compare them.
        if relevant := [result for result in results if result.score_key or result.needs_new_seed]:
            self._results_by_round[relevant[0].first.round] = relevant
            self._bests_by_excluded_round.clear()
            self._replayed_rounds = None

    def best(self, exercise: str, model: Model, screen: Screen, excluded_round: str = "") -> ResultT | None:
        """Return the player's best result in a drill task or hunt stage, with this model and screen.

        The round with the id `excluded_round` is ignored. None means that there is no result, or that the file has not
        all been read yet.
        """
        if not (self.ready and self._results_by_round):
            return None
        if excluded_round not in self._bests_by_excluded_round:
            self._bests_by_excluded_round[excluded_round] = personal_bests(self._results(excluded_round))
        key = exercise, (source_of(model), model.fingerprint), screen
        return self._bests_by_excluded_round[excluded_round].get(key)

    def is_replay(self, round_id: str) -> bool:
        """Return True if the round repeats an earlier round's random seed, and so cannot be a personal best."""
        if self._replayed_rounds is None:
            self._replayed_rounds = replayed_rounds(self._results())
        return round_id in self._replayed_rounds

    def _results(self, excluded_round: str = "") -> list[ResultT]:
        rounds = self._results_by_round.items()
        return [result for round_id, results in rounds if round_id != excluded_round for result in results]

    def _read(self) -> Iterator[None]:
        rounds: dict[str, list[AnyAnswer]] = {}
        try:
            for batch in read_in_batches(answers_path(), self.warnings.append):
                for answer in batch:
                    rounds.setdefault(answer.round, []).append(answer)
                yield
        except InputError as error:
            self.warnings.append(str(error))
        while rounds:
            self.add_round(rounds.popitem()[1])
            yield
        self.ready = True
