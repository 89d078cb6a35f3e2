"""Measures the monitor by matching an outline to a bank card."""

import math
from collections.abc import Callable
from functools import partial

import pygame

from ...core.units import INCH_M
from ...optics.displays import BANK_CARD_M
from ...optics.screen import Screen
from ...ui.keys.commands import PageKey
from ...ui.page import CARD, Action, Page
from ...ui.text import AMBER, NAVY, WHITE, line_height, write
from ...ui.widgets import paragraph

_DIAGONALS_M = 5 * INCH_M, 300 * INCH_M
_HOW = "Hold a bank card flat on the screen, in the outline's top left corner. Drag or click where its right edge is."


class CardPage(Page):
    covers = True
    window_title = "Measure my screen"

    def __init__(self, screen: Screen, adopt: Callable[[float], None]) -> None:
        """`adopt` is given the diagonal of the monitor that holds the window."""
        self._adopt = adopt
        self._screen = screen
        self._left_px = 0
        self.width_px = 0.0
        self._set(BANK_CARD_M[0] / screen.monitor.diagonal_m * self._diagonal_px)

    @property
    def _diagonal_px(self) -> float:
        return math.hypot(*(self._screen.desktop_px or self._screen.size_px))

    @property
    def diagonal_m(self) -> float:
        return round(BANK_CARD_M[0] / self.width_px * self._diagonal_px / INCH_M, 1) * INCH_M

    def _set(self, width_px: float) -> None:
        widest_px, narrowest_px = (BANK_CARD_M[0] / each_m * self._diagonal_px for each_m in _DIAGONALS_M)
        self.width_px = min(max(round(width_px), narrowest_px), widest_px)

    def _widen(self, step_px: int) -> None:
        self._set(self.width_px + step_px)

    def keys(self) -> dict[PageKey, Action]:
        steps_px = {PageKey.LEFT: -1, PageKey.RIGHT: 1, PageKey.DOWN: -10, PageKey.UP: 10}
        keys: dict[PageKey, Action] = {key: partial(self._widen, step_px) for key, step_px in steps_px.items()}
        return keys | {PageKey.ESCAPE: self.stack.pop, PageKey.ENTER: lambda: self._adopt(self.diagonal_m)}

    def scroll(self, notches: int) -> None:
        self._widen(-notches)

    def handle(self, event: pygame.Event) -> None:
        pressed = event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT
        dragged = event.type == pygame.MOUSEMOTION and event.buttons[0]
        if (pressed or dragged) and event.pos[1] < self.floor_px - 3 * self.text_px:
            self._set(event.pos[0] - self._left_px)
        else:
            super().handle(event)

    def paint(self, surface: pygame.Surface, screen: Screen) -> None:
        surface.fill(NAVY)
        self._screen, text_px, column = screen, self.text_px, self.column(surface)
        title = write(surface, "Measure my screen", (column.left, text_px), text_px * 3 // 2, AMBER, True)
        fits = column.left + self.width_px < surface.width
        how = _HOW if fits else "The card does not fit in this window. Make it larger, or press F11."
        top_px = paragraph(
            surface, how, column.move_to(top=title.bottom, height=3 * line_height(text_px)), text_px, WHITE
        )
        card = pygame.Rect(
            column.left, top_px + text_px, round(self.width_px), round(self.width_px * BANK_CARD_M[1] / BANK_CARD_M[0])
        )
        self._left_px = card.left
        corner_px = card.width // 27
        pygame.draw.rect(surface, CARD, card, border_radius=corner_px)
        pygame.draw.rect(surface, AMBER, card, 2, border_radius=corner_px)
        pygame.draw.aacircle(surface, AMBER, card.midright, text_px // 2)
        row = pygame.Rect(column.left, self.floor_px - 3 * text_px, column.width, 3 * text_px)
        surface.fill(NAVY, (0, row.top, surface.width, row.height))
        self.stepper(surface, row, "a pixel at a time")
        answer = f"Then this is a {self.diagonal_m / INCH_M:.1f} in screen"
        write(surface, answer, row.midright, text_px * 6 // 5, WHITE, True, "midright")
        self.footer(surface, {PageKey.ESCAPE: "Back", PageKey.ENTER: "It matches"})
