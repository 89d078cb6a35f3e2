"""This module is the page that tells the player which spotting aid to set in their sim."""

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

_FOV_STEPS = {PageKey.LEFT: -1, PageKey.RIGHT: 1}
# The footer needs this much free width for the control that changes the field of view, and for its long label. An em is
# the size of the text.
_STEPPER_EM = 7
_LONG_STEPPER_EM = 11


class AdvicePage(Page):
    """Shows the advice as it is computed, and lets the player save it or try another field of view."""

    fills_window = True
    window_title = "Advice"

    def __init__(
        self,
        make_advice: Callable[[float | None], Advice],
        extra_actions: Mapping[PageKey, tuple[str, Action]],
        save: Callable[[Advice, str], None],
    ) -> None:
        """Open the page on the advice for the player's own field of view.

        `make_advice` returns advice for the current settings, at a field of view in degrees or, given None, at the
        player's own. `extra_actions` gives the label and action of further buttons in the footer. `save` receives
        the advice and a file extension.
        """
        self._make_advice = make_advice
        self._extra_actions = extra_actions
        self._save = save
        self._fov_deg: float | None = None  # This is the field of view that was chosen on this page, if any.
        self.advice = make_advice(None)
        self._job = self.advice.compute()

    def keys(self) -> dict[PageKey, Action]:
        keys: dict[PageKey, Action] = {key: partial(self._step_fov, direction) for key, direction in _FOV_STEPS.items()}
        return keys | {key: action for key, (_, action) in self._footer_actions().items()}

    def _step_fov(self, direction: int) -> None:
        self._fov_deg = next_stop(FOVS_DEG, self.advice.case.screen.fov_deg, direction)
        self.resume()

    def _footer_actions(self) -> dict[PageKey, tuple[str, Action]]:
        """Return the label and action of each button in the footer. Only finished advice can be saved."""
        actions: dict[PageKey, tuple[str, Action]] = {PageKey.ESCAPE: ("Back", self.stack.pop)}
        if self.advice.done:
            actions[PageKey.ENTER] = "Save PNG", lambda: self._save(self.advice, "png")
            actions[PageKey.SPACE] = "HTML", lambda: self._save(self.advice, "html")
        return {**actions, **self._extra_actions}

    def resume(self) -> None:
        """Start computing the advice again if any of its inputs has changed."""
        advice = self._make_advice(self._fov_deg)
        if advice.inputs != self.advice.inputs:
            self.advice = advice
            self._job = advice.compute()

    def work(self) -> bool:
        working = not self.advice.done
        step(self._job)
        return working

    def paint(self, surface: pygame.Surface, screen: Screen) -> None:
        surface.fill(NAVY)
        text_px = self.text_px
        area = self.content_column(surface)
        top_gap_px = text_px * 2 // 3
        area.cut_top(top_gap_px)
        area.cut_bottom(text_px - top_gap_px)
        draw_advice(surface, area, self.advice, text_px, sim_text.footnotes(self.advice, in_game=True))
        free_area = self.draw_footer(surface, {key: label for key, (label, _) in self._footer_actions().items()})
        is_headset = bool(self.advice.case.screen.monitor.px_per_deg)  # A headset's field of view is fixed.
        if free_area.width > _STEPPER_EM * text_px and not is_headset:
            label = "field of view" if free_area.width > _LONG_STEPPER_EM * text_px else "view"
            self.draw_stepper(surface, free_area, label)
