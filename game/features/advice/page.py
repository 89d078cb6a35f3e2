"""This module is the page that tells the player what to set in their sim, and shows the figures behind that."""

from collections.abc import Callable, Mapping
from functools import partial

import pygame

from ...core.jobs import step
from ...core.stepping import cycle_choice, next_stop
from ...optics.screen import Screen
from ...ui.keys.bindings import page_key_name
from ...ui.keys.commands import PageKey
from ...ui.layout import Box, draw_card, draw_label
from ...ui.page import CARD, Action, Page
from ...ui.text import NAVY, text_width
from ...ui.widgets import chip_width_px
from ...visibility.target import BackgroundKind
from ...world.level import SURFACES
from . import sim_text
from .sim_advice import FOVS_DEG, Advice, clamp_fov_deg
from .sim_picture import draw_figures, draw_recommendation, draw_small_print, draw_title
from .sim_steps import Recommendation, needs_screenshot, recommendation

_FOV_STEPS = {PageKey.LEFT: -1, PageKey.RIGHT: 1}
_GROUNDS: tuple[BackgroundKind, ...] = (*SURFACES, "sea")
_ARROWS = {PageKey.UP: "▲", PageKey.DOWN: "▼"}
# The footer needs this much free width for the control that changes the field of view, and for its long label. An em is
# the size of the text.
_STEPPER_EM = 7
_LONG_STEPPER_EM = 11

_LabelledActions = dict[PageKey, tuple[str, Action]]


class AdvicePage(Page):
    """Shows what to set and then the figures, as they are computed. The player can save them or try another view."""

    fills_window = True
    window_title = "Advice"

    def __init__(
        self,
        make_advice: Callable[[float | None, BackgroundKind], Advice],
        ground: BackgroundKind,
        extra_actions: Mapping[PageKey, tuple[str, Action]],
        save: Callable[[Advice, str], None],
        copy: Callable[[str], None],
        open_judge: Action,
    ) -> None:
        """Open the page on the advice for the player's own field of view, over the surface `ground`.

        `make_advice` returns advice for the current settings and a surface, at a field of view in degrees or, given
        None, at the player's own. `extra_actions` gives the label and action of further buttons in the footer. `save`
        receives the advice and a file extension, and `copy` receives text for the clipboard.
        """
        self._make_advice = make_advice
        self._ground = ground
        self._extra_actions = extra_actions
        self._save = save
        self._copy = copy
        self._open_judge = open_judge
        self._fov_deg: float | None = None  # This is the field of view that was chosen on this page, if any.
        self._shows_figures = False
        self.advice = make_advice(None, ground)
        self._job = self.advice.compute()

    def keys(self) -> dict[PageKey, Action]:
        keys: dict[PageKey, Action] = {key: partial(self._step_fov, direction) for key, direction in _FOV_STEPS.items()}
        return keys | {key: action for key, (_, action) in (self._footer_actions() | self._body_actions()).items()}

    def scroll(self, notches: int) -> None:
        self._shows_figures = notches > 0

    def _step_fov(self, direction: int) -> None:
        self._fov_deg = clamp_fov_deg(self.advice.sim, next_stop(FOVS_DEG, self.advice.case.screen.fov_deg, direction))
        self.resume()

    def _next_ground(self) -> None:
        self._ground = cycle_choice(self._ground, _GROUNDS)
        self.resume()

    def _recommendation(self) -> Recommendation:
        if self.advice.has_recommendation:
            return recommendation(self.advice, in_game=True)
        return Recommendation("Working it out…", {})

    def _footer_actions(self) -> _LabelledActions:
        """Return the label and action of each button in the footer. Only finished advice can be saved."""
        actions: _LabelledActions = {PageKey.ESCAPE: ("Back", self.stack.pop)}
        if self.advice.done:
            actions[PageKey.ENTER] = "Save PNG", lambda: self._save(self.advice, "png")
            actions[PageKey.SPACE] = "HTML", lambda: self._save(self.advice, "html")
        return {**actions, **self._extra_actions}

    def _body_actions(self) -> _LabelledActions:
        """Return the label and action of each button that goes with the part of the advice that is shown."""
        actions: _LabelledActions = {}
        if self._shows_figures:
            actions[PageKey.UP] = "What to set", partial(self.scroll, -1)
            actions[PageKey.SURFACE] = "Other land, or the sea", self._next_ground
        else:
            actions[PageKey.DOWN] = "The figures", partial(self.scroll, 1)
        if lines := self._recommendation().config_lines:
            actions[PageKey.COPY] = "Copy the lines", partial(self._copy, "\n".join([*lines, ""]))
        if needs_screenshot(self.advice):
            actions[PageKey.JUDGE] = "Judge a screenshot", self._open_judge
        return actions

    def resume(self) -> None:
        """Start computing the advice again if any of its inputs has changed."""
        advice = self._make_advice(self._fov_deg, self._ground)
        if advice.inputs != self.advice.inputs:
            self.advice = advice
            self._job = advice.compute()

    def work(self) -> bool:
        working = not self.advice.done
        step(self._job)
        return working

    def paint(self, surface: pygame.Surface, screen: Screen) -> None:
        surface.fill(NAVY)
        advice = self.advice
        text_px = self.text_px
        area = self.content_column(surface).inflate(0, -text_px)
        draw_title(surface, area, advice, text_px)
        self._draw_body_buttons(surface, area.cut_bottom(2 * text_px, gap_px=text_px // 2))
        notes = sim_text.assumptions(advice, in_game=True)
        if self._shows_figures:
            draw_small_print(surface, area, [*notes, *sim_text.table_notes(advice, in_game=True)], text_px)
            area.cut_top(text_px // 3)
            draw_figures(surface, area, advice, text_px)
        else:
            draw_small_print(surface, area, notes, text_px)
            draw_recommendation(surface, area, self._recommendation(), text_px * 7 // 6)
        free_area = self.draw_footer(surface, {key: label for key, (label, _) in self._footer_actions().items()})
        is_headset = bool(advice.case.screen.monitor.px_per_deg)  # A headset's field of view is fixed.
        if free_area.width > _STEPPER_EM * text_px and not is_headset:
            label = "field of view" if free_area.width > _LONG_STEPPER_EM * text_px else "view"
            self.draw_stepper(surface, free_area, label)

    def _draw_body_buttons(self, surface: pygame.Surface, row: Box) -> None:
        text_px = self.text_px
        for key, (label, _) in self._body_actions().items():
            name = _ARROWS.get(key) or page_key_name(key)
            width_px = chip_width_px(name, text_px) + text_width(label, text_px, True) + 3 * text_px // 2
            button = row.cut_left(width_px, gap_px=text_px)
            inner = draw_card(surface, button, CARD, text_px // 3, (text_px, 0))
            self._draw_key_cap(surface, name, inner, primary=key in (PageKey.COPY, PageKey.JUDGE))
            draw_label(surface, label, inner, text_px, bold=True, anchor="midright")
            self.add_button(button, key)
