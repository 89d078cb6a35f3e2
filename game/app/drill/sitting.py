"""What lasts from one of the drill's screens to the next: the player's choices and past answers."""

from collections.abc import Sequence

from ...errors import InputError
from ...study.answers import Answer, ModelKey, Recorder, key_of, read_answers
from ...study.results import Result, gather, personal_bests, streaks
from ...study.round import SEEDS, Round
from ...study.trial import Task
from ...vision.model import Model
from ...vision.screen import Screen


class Sitting:
    def __init__(
        self, task: Task, models: Sequence[Model], choices: Sequence[Model], trials: int, seed: int | None
    ) -> None:
        self.task, self.trials, self._seed = task, trials, seed
        self.choices = {key_of(model): model for model in (*choices, *models)}
        self.ticked = {key_of(model) for model in models}
        self.notes: list[str] = []
        self._answers: list[Answer] = []
        try:
            self._answers = read_answers(self.notes.append)
        except InputError as error:
            self.notes.append(str(error))
        self._bests: tuple[Screen, dict[tuple[Task, ModelKey, Screen], Result]] | None = None
        self.recorder = Recorder()
        self.recorder.check()

    @property
    def warning(self) -> str | None:
        return self.recorder.problem and f"Your answers are not being saved. {self.recorder.problem}"

    @property
    def new_to_task(self) -> bool:
        return all(answer.task != self.task for answer in self._answers)

    def best_streak(self) -> int:
        return max(streaks(answer for answer in self._answers if answer.task == self.task), default=0)

    def best_m(self, model_key: ModelKey, screen: Screen) -> float | None:
        if self._bests is None or self._bests[0] != screen:
            # Sifted first, since this runs at each step of a resize and the history may be long.
            here = (answer for answer in self._answers if answer.size_px == screen.size_px)
            self._bests = screen, personal_bests(gather(here))
        best = self._bests[1].get((self.task, model_key, screen))
        return best.estimate.threshold_m if best else None

    def new_round(self, screen: Screen, side_px: int) -> Round:
        models = [model for key, model in self.choices.items() if key in self.ticked]
        return Round(self.task, models, screen, side_px, self.trials, self._seed)

    def keep(self, played: Round) -> None:
        """Adds a round to the past, once it is over."""
        self._answers += played.answers
        self._bests = None
        if self._seed is not None:
            self._seed = (self._seed + 1) % SEEDS  # or the next round would have the same answers
