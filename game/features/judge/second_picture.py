"""This module is the page that asks the player what a second screenshot is for."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import pygame

from ...core.errors import printable
from ...optics.screen import Screen
from ...ui.keys.commands import PageKey
from ...ui.layout import ColumnSpec, Flow, RowStyle, TableLayout, draw_label
from ...ui.page import CARD, Action, Page
from ...ui.text import AMBER, MUTED, NAVY, WHITE, line_height, truncate_text
from .screenshot import Screenshot

_WIDTH_EM = 38  # An em is the size of the text.


class PictureUses(NamedTuple):
    """Holds a function for each thing that a second screenshot can be used for."""

    compare: Callable[[Screenshot], None]
    as_empty: Callable[[Screenshot], None]
    as_reversed: Callable[[Screenshot], None]
    start_again: Callable[[Screenshot], None]


class SecondPicturePage(Page):
    """Asks what a second screenshot is for: another setting, another picture of the same view, or a new start."""

    fills_window = True
    window_title = "Judge a screenshot"

    def __init__(self, first: Screenshot, second: Screenshot, uses: PictureUses) -> None:
        self._second = second
        self._index = 0
        # Each choice has a label, a note and an action.
        self.choices = [
            ("Another setting", "Compare the two side by side.", uses.compare),
            (
                "The same view without the aircraft",
                "It gives the exact background. Use it over land or cloud.",
                uses.as_empty,
            ),
            (
                "The same view with the aircraft reversed",
                "It shows whether you can tell which way it points.",
                uses.as_reversed,
            ),
            ("A new picture", "Start again with it.", uses.start_again),
        ]
        self._note = ""
        if first.surface.size != second.surface.size:
            del self.choices[1:3]
            self._note = f"It is {second.size_text} and the last is {first.size_text}, so it is not the same view."

    def keys(self) -> dict[PageKey, Action]:
        return {
            PageKey.UP: partial(self._highlight, self._index - 1),
            PageKey.DOWN: partial(self._highlight, self._index + 1),
            PageKey.ENTER: self._choose,
            PageKey.ESCAPE: self.stack.pop,
        }

    def _highlight(self, number: int) -> None:
        self._index = number % len(self.choices)

    def _choose(self) -> None:
        self.stack.pop()
        self.choices[self._index][2](self._second)

    def paint(self, surface: pygame.Surface, screen: Screen) -> None:
        text_px = self.text_px
        column = self.column(surface)
        surface.fill(NAVY)
        self.draw_footer(surface, {PageKey.ESCAPE: "Cancel", PageKey.ENTER: "Choose"})
        title_px = text_px * 3 // 2
        area = column.place(min(column.width, _WIDTH_EM * text_px), column.height, "midtop")
        area.cut_top(self.content_bottom_px // 2 - 8 * text_px - line_height(title_px))
        flow = Flow(surface, area, text_px)
        name = truncate_text(printable(self._second.name), title_px, area.width - 8 * text_px, True)
        flow.line(f"What is {name}?", size_px=title_px, bold=True, gap_px=text_px)

        table = TableLayout([ColumnSpec(text_px), ColumnSpec()], 4 * text_px, gap_px=text_px // 2)
        count = len(self.choices)
        cards = flow.take(table.height_px(count), gap_px=text_px // 2)
        rows = table.draw_rows(surface, cards, count, RowStyle(text_px // 2, (CARD,)), self._index)
        for number, ((label, note, _), row) in enumerate(zip(self.choices, rows, strict=True)):
            upper, lower = row.cells[1].halves()
            colour = AMBER if number == self._index else WHITE
            draw_label(surface, label, upper, text_px, colour, bold=True, anchor="bottomleft")
            draw_label(surface, note, lower, text_px, MUTED, anchor="topleft")
            self.add_button(row.box, PageKey.ENTER, partial(self._highlight, number))
        flow.paragraph(self._note, MUTED, max_lines=table.row_px // line_height(text_px))
