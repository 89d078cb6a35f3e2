"""What lasts from one of the hunt's screens to the next."""

from collections.abc import Sequence

import pygame

from ....models.model import Model
from ....optics.screen import Screen
from ....ui.keys.bindings import control_of
from ....ui.keys.commands import Command
from ....ui.page import Action, Page
from ..answers import source_of
from ..lobby import Lobby
from .scores import BestKey, Score, best_scores, replays
from .sortie import Sortie
from .stages import HuntStage

TITLE = "The hunt"  # of the window, where a model's name would spoil a blind sortie


def points_text(points: int) -> str:
    return f"{points} points".replace("-", "−")


class HuntState(Lobby):
    def __init__(
        self, stage: HuntStage, models: Sequence[Model], choices: Sequence[Model], seed: int | None, in_game: bool
    ) -> None:
        super().__init__(models, choices, seed, in_game)
        self.stage = stage
        self._bests: dict[tuple[int, str], dict[BestKey, Score]] = {}

    def new_sortie(self) -> Sortie:
        self.fault = None
        return Sortie(self.stage, self.models, self._seed)

    def _scores(self, but_round: str = "") -> list[Score]:
        return [score for name, scores in self.past.scores.items() if name != but_round for score in scores]

    def best(self, stage: HuntStage, model: Model, screen: Screen, but_round: str = "") -> Score | None:
        """None until all is read: a best so far could be a wrong one."""
        if not (self.past.ready and self.past.scores):
            return None
        if (key := (len(self.past.scores), but_round)) not in self._bests:
            self._bests = {key: best_scores(self._scores(but_round))}
        return self._bests[key].get((stage.id, (source_of(model), model.fingerprint), screen))

    def replayed(self, sortie: Sortie) -> bool:
        return sortie.id in replays(self._scores())


class HuntPage(Page):
    window_title = TITLE


class EncounterPage(HuntPage):
    """Shows one step of an encounter, and calls `pause` for the same pause and help keys as the search takes."""

    def __init__(self, pause: Action) -> None:
        self._pause = pause

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.KEYDOWN and control_of(event) in (Command.PAUSE, Command.HELP):
            self._pause()
        else:
            super().handle(event)
