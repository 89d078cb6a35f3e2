"""A round of the drill on one screen: a staircase for each model, taken in a shuffled order."""

import secrets
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from ....models.built_in import NONE
from ....models.model import Model
from ....optics.screen import Screen
from ..answers import FORMAT, SEEDS, Answer, Direction, Task, setting_now
from .staircase import Staircase, chances_at
from .trial import AIRCRAFT, VISIBILITY_M, Trial, ranges_that_fit_m, specimen_for

# for each model
USUAL_TRIALS = 40
MOST_TRIALS = 1000
TRIAL_S = 3.0  # about, with its reveal
_PRACTICE_LENGTHS: dict[Task, tuple[float, ...]] = {  # of the aircraft, as shares of the patch's side
    "detect": (0.6, 0.25, 0.11, 0.06),
    "aspect": (0.7, 0.42, 0.26, 0.16),
}


def practice_trials(task: Task, screen: Screen, side_px: int) -> list[Trial]:
    """From large to small, in clear air and with no model, so that they are easy on any screen."""
    filling_m = screen.range_at_m(side_px / specimen_for(task).airframe.length_m)
    ranges_m = (filling_m / share for share in _PRACTICE_LENGTHS[task])
    return [replace(Trial.drawn_by(Random(), task, NONE, range_m, side_px), hazy=False) for range_m in ranges_m]


class Round:
    def __init__(
        self, task: Task, models: Sequence[Model], screen: Screen, side_px: int, trials: int, seed: int | None = None
    ) -> None:
        """`trials` is for each model, and `side_px` is a patch's. Raises InputError if a model cannot be drawn."""
        self.task = task
        self.models = models
        self.screen = screen
        self.side_px = side_px
        self.trials = trials
        self.id = secrets.token_hex(6)
        self.seed = secrets.randbelow(SEEDS) if seed is None else seed
        self.answers: list[Answer] = []
        self._chance = Random(self.seed)
        self._ranges_m = [ranges_that_fit_m(task, model, screen, side_px) for model in models]
        self._staircases = [Staircase(chances_at(ranges_m)) for ranges_m in self._ranges_m]
        # Shuffled a lap at a time, so that learning and tiring fall on all models alike.
        self._order = [turn for _ in range(trials) for turn in self._chance.sample(range(len(models)), len(models))]
        self._pose()

    @property
    def length(self) -> int:
        return len(self._order)

    @property
    def finished(self) -> bool:
        return len(self.answers) == self.length

    @property
    def blind(self) -> bool:
        return len(self.models) > 1

    def _pose(self) -> None:
        self._turn = self._order[len(self.answers)]
        self._stimulus = self._staircases[self._turn].choose()
        range_m = round(float(self._ranges_m[self._turn][self._stimulus]), 1)
        self.trial = Trial.drawn_by(self._chance, self.task, self.models[self._turn], range_m, self.side_px)

    def answer(self, direction: Direction, took_s: float) -> Answer:
        """Answers `trial`, and poses the next."""
        trial = self.trial
        answer = Answer(
            **setting_now(trial.model, self.screen),
            format=FORMAT,
            round=self.id,
            trial=len(self.answers) + 1,
            seed=self.seed,
            task=self.task,
            planned=self.trials,
            aircraft=AIRCRAFT,
            visibility_m=VISIBILITY_M,
            range_m=trial.range_m,
            heading_deg=trial.heading_deg,
            offset_px=trial.offset_px,
            target=trial.target,
            answer=direction,
            took_s=round(took_s, 2),
        )
        self.answers.append(answer)
        self._staircases[self._turn].learn(self._stimulus, answer.right)
        if not self.finished:
            self._pose()
        return answer
