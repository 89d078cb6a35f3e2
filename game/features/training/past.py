"""What the drill and the hunt need from past rounds. A long history is read between frames."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import islice

from ...core.errors import InputError
from ...core.jobs import step
from ...models.model import Model
from ...optics.screen import Screen
from .answers import Answer, Line, Source, Task, read_in_batches, source_of
from .drill.results import gather, streaks
from .hunt.scores import Score, gather_scores

_STEPS_AT_ONCE = 8  # a few rounds' worth, so that a short history is on the first frame


class PastRounds:
    def __init__(self) -> None:
        self.notes: list[str] = []
        self.ready = False
        self.longest_streaks: dict[Task, int] = {}  # for each task that has been played
        # The range of each round that counts, by the model's fingerprint and then the round's id.
        self._ranges_m: dict[tuple[Task, Source, Screen], dict[str | None, dict[str, float]]] = {}
        self.scores: dict[str, list[Score]] = {}  # the hunt's, by the sortie's id
        self._steps = self._read()
        deque(islice(self._steps, _STEPS_AT_ONCE), 0)

    def work(self) -> bool:
        """Read one more slice of the history. Return False if it had all been read already."""
        if self.ready:
            return False
        step(self._steps)
        return True

    def _read(self) -> Iterator[None]:
        rounds: dict[str, list[Line]] = {}
        try:
            for batch in read_in_batches(self.notes.append):
                for answer in batch:
                    rounds.setdefault(answer.round, []).append(answer)
                yield
        except InputError as error:
            self.notes.append(str(error))
        while rounds:
            self.add(rounds.popitem()[1])
            yield
        self.ready = True

    def add(self, lines: Sequence[Line]) -> None:
        """One round. Adding it twice does no harm, so the reading may meet one that was just played."""
        if scores := gather_scores(lines):
            self.scores[scores[0].first.round] = scores
        answers = [line for line in lines if isinstance(line, Answer)]
        for task in {answer.task for answer in answers}:
            runs = streaks(answer for answer in answers if answer.task == task)
            self.longest_streaks[task] = max(self.longest_streaks.get(task, 0), *runs)
        for result in gather(answers):
            if result.counts:
                first = result.first
                formulas = self._ranges_m.setdefault((first.task, first.source, first.screen), {})
                formulas.setdefault(first.model_fingerprint, {})[first.round] = result.estimate.threshold_m

    def best_m(self, task: Task, model: Model, screen: Screen, but_round: str = "") -> float | None:
        """None until all is read: a best so far could be a wrong one."""
        formulas = self._ranges_m.get((task, source_of(model), screen))
        if not (self.ready and formulas):
            return None
        ranges_m = formulas.get(model.fingerprint, {})
        return max((range_m for round_id, range_m in ranges_m.items() if round_id != but_round), default=None)
