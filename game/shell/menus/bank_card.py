"""This module measures the monitor by having the player match an outline to a bank card."""

import math
from collections.abc import Callable
from functools import partial

import pygame

from ...core.arrays import clamp
from ...core.units import INCH_M
from ...optics.displays import BANK_CARD_M
from ...optics.screen import Screen
from ...ui.keys.commands import PageKey
from ...ui.layout import Flow, draw_card, draw_label
from ...ui.page import CARD, Action, Page
from ...ui.text import AMBER, NAVY

_DIAGONAL_LIMITS_M = 5 * INCH_M, 300 * INCH_M
_INSTRUCTIONS = (
    "Hold a bank card flat on the screen, in the outline's top left corner. Drag or click where its right edge is."
)
_NO_ROOM = "The card does not fit in this window. Make it larger, or press F11."
_CONTROLS_HEIGHT_EM = 3  # An em is the size of the text.


class BankCardPage(Page):
    """Shows an outline that the player resizes to fit a bank card, whose standard width gives the screen's size."""

    fills_window = True
    window_title = "Measure my screen"

    def __init__(self, screen: Screen, on_measured: Callable[[float], None]) -> None:
        """Start from the assumed size. On Enter, `on_measured` receives the monitor's diagonal in metres."""
        self._on_measured = on_measured
        self._screen = screen
        self._left_px = 0
        self.width_px = 0.0
        self._set_width(BANK_CARD_M[0] / screen.monitor.diagonal_m * self._diagonal_px)

    @property
    def _diagonal_px(self) -> float:
        return math.hypot(*(self._screen.desktop_px or self._screen.size_px))

    @property
    def diagonal_m(self) -> float:
        """Return the monitor's diagonal that the outline implies, rounded to a tenth of an inch."""
        return round(BANK_CARD_M[0] / self.width_px * self._diagonal_px / INCH_M, 1) * INCH_M

    def _set_width(self, width_px: float) -> None:
        widest_px, narrowest_px = (BANK_CARD_M[0] / each_m * self._diagonal_px for each_m in _DIAGONAL_LIMITS_M)
        self.width_px = clamp(round(width_px), narrowest_px, widest_px)

    def _widen(self, step_px: int) -> None:
        self._set_width(self.width_px + step_px)

    def keys(self) -> dict[PageKey, Action]:
        steps_px = {PageKey.LEFT: -1, PageKey.RIGHT: 1, PageKey.DOWN: -10, PageKey.UP: 10}
        keys: dict[PageKey, Action] = {key: partial(self._widen, step_px) for key, step_px in steps_px.items()}
        return keys | {PageKey.ESCAPE: self.stack.pop, PageKey.ENTER: lambda: self._on_measured(self.diagonal_m)}

    def scroll(self, notches: int) -> None:
        self._widen(-notches)

    def handle(self, event: pygame.Event) -> None:
        pressed = event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT
        dragged = event.type == pygame.MOUSEMOTION and event.buttons[0]
        if (pressed or dragged) and event.pos[1] < self.content_bottom_px - _CONTROLS_HEIGHT_EM * self.text_px:
            self._set_width(event.pos[0] - self._left_px)
        else:
            super().handle(event)

    def prepare(self, screen: Screen) -> None:
        self._screen = screen
        self._left_px = self.column(pygame.Rect((0, 0), screen.size_px)).left

    def paint(self, surface: pygame.Surface, screen: Screen) -> None:
        surface.fill(NAVY)
        text_px = self.text_px
        column = self.content_column(surface)
        controls = column.cut_bottom(_CONTROLS_HEIGHT_EM * text_px)
        flow = Flow(surface, column, text_px)
        flow.skip(text_px)
        flow.line("Measure my screen", AMBER, size_px=text_px * 3 // 2, bold=True)
        fits = column.left + self.width_px < surface.width
        flow.paragraph(_INSTRUCTIONS if fits else _NO_ROOM, max_lines=3, gap_px=text_px)

        card = flow.rest.place(round(self.width_px), round(self.width_px * BANK_CARD_M[1] / BANK_CARD_M[0]), "topleft")
        draw_card(surface, card, CARD, card.width // 27, outline=(AMBER, 2))
        pygame.draw.aacircle(surface, AMBER, card.midright, text_px // 2)

        surface.fill(NAVY, controls.move_to(left=0, width=surface.width))  # A tall outline passes behind the controls.
        self.draw_stepper(surface, controls, "a pixel at a time")
        result = f"Then this is a {self.diagonal_m / INCH_M:.1f} in screen"
        draw_label(surface, result, controls, text_px * 6 // 5, bold=True, anchor="midright")
        self.draw_footer(surface, {PageKey.ESCAPE: "Back", PageKey.ENTER: "It matches"})
