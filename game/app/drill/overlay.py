"""The drill as the window sees it: one page at a time, and the order in which they follow."""

from collections.abc import Sequence

import pygame

from ...study.round import USUAL_TRIALS
from ...vision.model import Model
from ...vision.screen import Screen
from ..overlay import Overlay
from .page import Page
from .play import Play
from .sitting import Sitting
from .summary import Summary
from .title import Title


class Drill(Overlay):
    covers = True

    def __init__(
        self,
        task: str,
        models: Sequence[Model],
        choices: Sequence[Model],
        trials: int | None = None,
        seed: int | None = None,
    ) -> None:
        """`models` start ticked among `choices`. `trials` is for each model."""
        self._sitting = Sitting(
            "aspect" if task == "aspect" else "detect", models, choices, trials or USUAL_TRIALS, seed
        )
        self.page: Page = Title(self._sitting)

    def handle(self, event: pygame.Event) -> None:
        if action := self.page.action_of(event):
            self.page.act(action)
            self._follow()

    def update(self, elapsed_s: float) -> bool:
        moving = self._sitting.past.work() | self.page.update(elapsed_s)
        return self._follow() or moving

    def draw(self, surface: pygame.Surface, screen: Screen) -> None:
        self.page.draw(surface, screen)
        if self._follow():
            self.page.draw(surface, screen)

    def _follow(self) -> bool:
        """Turns the page, if it has ended."""
        page, sitting = self.page, self._sitting
        if page.exit is None or self.closed:
            return False
        if isinstance(page, Play):
            if page.round is None or not page.round.answers:
                self.page = Title(sitting, page.fault)
            else:
                self.page = Play(sitting) if page.exit == "again" else Summary(sitting, page.round, page.fault)
                sitting.keep(page.round)
        elif page.exit != "back":
            self.page = Play(sitting, practice=isinstance(page, Title) and page.practice)
        elif isinstance(page, Title):
            self.closed = True
        else:
            self.page = Title(sitting)
        return True
