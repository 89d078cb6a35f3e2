"""What lasts from one of the drill's screens to the next: the player's choices and past answers."""

from collections.abc import Callable, Sequence

from ....models.model import Model
from ....optics.screen import Screen
from ....ui.page import Page
from ..answers import Task
from ..lobby import Lobby
from .round import Round

Adopt = Callable[[float], None]  # makes a sensitivity the player's


class DrillState(Lobby):
    def __init__(
        self,
        task: Task,
        models: Sequence[Model],
        choices: Sequence[Model],
        trials: int,
        seed: int | None,
        adopt: Adopt | None,
        in_game: bool,
    ) -> None:
        super().__init__(models, choices, seed, in_game)
        self.task = task
        self.trials = trials
        self.adopt = adopt

    @property
    def new_to_task(self) -> bool:
        """A history that is still being read is a long one, so its player needs no practice pressed on them."""
        return self.past.ready and self.task not in self.past.longest_streaks

    def best_streak(self) -> int:
        return self.past.longest_streaks.get(self.task, 0)

    def best_m(self, model: Model, screen: Screen) -> float | None:
        return self.past.best_m(self.task, model, screen)

    def new_round(self, screen: Screen, side_px: int) -> Round:
        return Round(self.task, self.models, screen, side_px, self.trials, self._seed)


class DrillPage(Page):
    fills_window = True
    window_title = "Drill"  # the model's name would spoil a blind round

    def __init__(self, drill: DrillState) -> None:
        self._drill = drill

    def work(self) -> bool:
        return self._drill.past.work()
