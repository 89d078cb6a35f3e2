"""What lasts from one of the drill's screens to the next: the player's choices and past answers."""

from collections.abc import Callable, Sequence

from ....models.catalogue import told_apart
from ....models.model import Model
from ....optics.screen import Screen
from ....training.answers import Recorder, source_of
from ....training.round import SEEDS, Round
from ....training.trial import Task
from ...page import Page
from .past import PastRounds

Adopt = Callable[[float], None]  # makes a sensitivity the player's


class DrillState:
    def __init__(
        self,
        task: Task,
        models: Sequence[Model],
        choices: Sequence[Model],
        trials: int,
        seed: int | None,
        adopt: Adopt | None,
    ) -> None:
        self.task, self.trials, self._seed = task, trials, seed
        self.adopt = adopt
        offered = {source_of(model): model for model in (*choices, *models)}
        self.choices = dict(zip(offered, told_apart(offered.values()), strict=True))
        self.ticked = {source_of(model) for model in models}
        self.fault: str | None = None  # of a model that ended a round before its first answer
        self.past = PastRounds()
        self.recorder = Recorder()
        self.recorder.check()

    @property
    def warning(self) -> str | None:
        return self.recorder.problem and f"Your answers are not being saved. {self.recorder.problem}"

    @property
    def new_to_task(self) -> bool:
        """A history that is still being read is a long one, so its player needs no practice pressed on them."""
        return self.past.ready and self.task not in self.past.longest_streaks

    def best_streak(self) -> int:
        return self.past.longest_streaks.get(self.task, 0)

    def best_m(self, model: Model, screen: Screen) -> float | None:
        return self.past.best_m(self.task, model, screen)

    def new_round(self, screen: Screen, side_px: int) -> Round:
        models = [model for key, model in self.choices.items() if key in self.ticked]
        return Round(self.task, models, screen, side_px, self.trials, self._seed)

    def keep(self, played: Round) -> None:
        """Adds a round to the past, once it is over."""
        self.past.add(played.answers)
        if self._seed is not None:
            self._seed = (self._seed + 1) % SEEDS  # or the next round would have the same answers


class DrillPage(Page):
    covers = True
    window_title = "Drill"  # the model's name would spoil a blind round

    def __init__(self, drill: DrillState) -> None:
        self._drill = drill

    def update(self, elapsed_s: float) -> bool:
        return self._drill.past.work()
