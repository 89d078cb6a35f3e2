"""The page that answers "what should I set in my sim?"."""

from collections.abc import Callable, Mapping
from functools import partial

import pygame

from ...core.jobs import step
from ...core.stepping import next_stop
from ...optics.screen import Screen
from ...ui.keys.commands import PageKey
from ...ui.page import Action, Page
from ...ui.text import NAVY
from . import sim_text
from .sim_advice import FOVS_DEG, Advice
from .sim_picture import draw_advice

_WIDENINGS = {PageKey.LEFT: -1, PageKey.RIGHT: 1}


class AdvicePage(Page):
    fills_window = True
    window_title = "Advice"

    def __init__(
        self,
        ask: Callable[[float | None], Advice],
        changes: Mapping[PageKey, tuple[str, Action]],
        save: Callable[[Advice, str], None],
    ) -> None:
        """`ask` gives it afresh, for things as they now are and any field of view chosen here.

        `save` takes the ending of a file's name.
        """
        self._ask = ask
        self._changes = changes
        self._save = save
        self._fov_deg: float | None = None
        self.advice = ask(None)
        self._work = self.advice.compute()

    def keys(self) -> dict[PageKey, Action]:
        keys: dict[PageKey, Action] = {key: partial(self._widen, direction) for key, direction in _WIDENINGS.items()}
        return keys | {key: action for key, (_, action) in self._actions().items()}

    def _widen(self, direction: int) -> None:
        self._fov_deg = next_stop(FOVS_DEG, self.advice.case.screen.fov_deg, direction)
        self.resume()

    def _actions(self) -> dict[PageKey, tuple[str, Action]]:
        saves: dict[PageKey, tuple[str, Action]] = {
            PageKey.ENTER: ("Save PNG", lambda: self._save(self.advice, "png")),
            PageKey.SPACE: ("HTML", lambda: self._save(self.advice, "html")),
        }
        return {PageKey.ESCAPE: ("Back", self.stack.pop), **(saves if self.advice.done else {}), **self._changes}

    def resume(self) -> None:
        advice = self._ask(self._fov_deg)
        if advice.inputs != self.advice.inputs:
            self.advice = advice
            self._work = advice.compute()

    def work(self) -> bool:
        working = not self.advice.done
        step(self._work)
        return working

    def paint(self, surface: pygame.Surface, screen: Screen) -> None:
        surface.fill(NAVY)
        text_px = self.text_px
        area = self.column(surface).move_to(top=text_px * 2 // 3, height=self.content_bottom_px - text_px)
        draw_advice(surface, area, self.advice, text_px, sim_text.footnotes(self.advice, in_game=True))
        room = self.draw_footer(surface, {key: label for key, (label, _) in self._actions().items()})
        if room.width > 7 * text_px and not self.advice.case.screen.monitor.px_per_deg:
            self.draw_stepper(surface, room, "field of view" if room.width > 11 * text_px else "view")
