"""The drill as the window sees it: one page at a time, and the order in which they follow."""

from collections.abc import Sequence

import pygame

from ....models.model import Model
from ....optics.screen import Screen
from ....training.round import USUAL_TRIALS
from ...overlay import Overlay
from .page import Page
from .play import Play
from .run import DrillRun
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
        self._run = DrillRun("aspect" if task == "aspect" else "detect", models, choices, trials or USUAL_TRIALS, seed)
        self.page: Page = Title(self._run)

    def handle(self, event: pygame.Event) -> None:
        if action := self.page.action_of(event):
            self.page.act(action)
            self._follow()

    def update(self, elapsed_s: float) -> bool:
        moving = self._run.past.work() | self.page.update(elapsed_s)
        return self._follow() or moving

    def draw(self, surface: pygame.Surface, screen: Screen) -> None:
        self.page.draw(surface, screen)
        if self._follow():
            self.page.draw(surface, screen)

    def _follow(self) -> bool:
        """Turns the page, if it has ended."""
        page, run = self.page, self._run
        if page.exit is None or self.closed:
            return False
        if isinstance(page, Play):
            if page.round is None or not page.round.answers:
                self.page = Title(run, page.fault)
            else:
                self.page = Play(run) if page.exit == "again" else Summary(run, page.round, page.fault)
                run.keep(page.round)
        elif page.exit != "back":
            self.page = Play(run, practice=isinstance(page, Title) and page.practice)
        elif isinstance(page, Title):
            self.closed = True
        else:
            self.page = Title(run)
        return True
