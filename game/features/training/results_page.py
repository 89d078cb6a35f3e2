"""This module defines the page that shows each model's result after a round of the drill or the hunt."""

import math
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, Generic, NamedTuple

import pygame

from ...core.arrays import clamp
from ...optics.screen import Monitor, Screen
from ...ui.keys.commands import PageKey
from ...ui.layout import Box, Flow, draw_card, draw_label
from ...ui.page import CARD, Action, Page
from ...ui.text import MUTED, NAVY, Colour, line_height, wrap_text
from .answers import source_of
from .range_chart import RangeChartRow, chart_margins_px, draw_range_chart
from .round import ResultT, Round
from .setup_page import SetupPage, assumed_screen_text


class ResultNote(NamedTuple):
    """Holds a paragraph under the charts, and the limits on the number of lines that are reserved for it."""

    text: str
    colour: Colour
    max_lines: int
    min_lines: int = 0


class ResultsPage(Page, Generic[ResultT]):
    """Shows a heading, a chart of each model's range, a chart of the trials if there is room, and some notes.

    A subclass supplies the contents. If the models do not all fit, the range chart is divided into pages.
    """

    fills_window = True
    charts_trials = True  # If this is False, the chart of the trials is left out even where there is room.

    def __init__(self, setup: SetupPage[ResultT], played: Round[Any], results: Sequence[ResultT]) -> None:
        """Take the results in the order in which they are to be shown."""
        self.window_title = setup.window_title
        self.results = results
        self._setup = setup
        self._round_id = played.id
        self._seed = played.seed
        self._models = {source_of(model): model for model in played.models}
        self._page_number = 0

    @abstractmethod
    def play_again(self) -> None:
        """Start another round with the same choices."""

    @abstractmethod
    def chart_rows(self) -> list[RangeChartRow]:
        """Return the rows of the chart that shows how far away the player spotted aircraft, one for each model."""

    def work(self) -> bool:
        return self._setup.history.work()

    def keys(self) -> dict[PageKey, Action]:
        return {
            PageKey.UP: partial(self.scroll, -1),
            PageKey.DOWN: partial(self.scroll, 1),
            PageKey.ENTER: self.play_again,
            PageKey.ESCAPE: self.stack.pop,
        }

    def scroll(self, notches: int) -> None:
        self._page_number += 1 if notches > 0 else -1

    def prepare(self, screen: Screen) -> None:
        """Share the height between the notes and the chart's rows, and wrap the page number round."""
        text_px = self.text_px
        line_px = line_height(text_px)
        width_px = self.column(pygame.Rect((0, 0), screen.size_px)).width
        self._notes_and_lines = [
            (note, clamp(len(wrap_text(note.text, text_px, width_px)), note.min_lines, note.max_lines))
            for note in self._notes(screen)
        ]
        text_height_px = line_height(2 * text_px) + (1 + sum(lines for _, lines in self._notes_and_lines)) * line_px
        frame_px = chart_margins_px(text_px) + text_px
        margins_px = 7 * text_px // 2 + len(self._notes_and_lines) * (text_px // 4)
        room_px = self.content_bottom_px - text_height_px - frame_px - margins_px
        self._rows_per_page = clamp(room_px // (2 * line_px + text_px // 6), 1, len(self.results))
        rows_px = self._rows_per_page * max(min(room_px // self._rows_per_page, 4 * text_px), 1)
        self._chart_px = rows_px + frame_px
        self._spare_px = max(room_px - rows_px, 0)
        self._page_count = math.ceil(len(self.results) / self._rows_per_page)
        self._page_number %= self._page_count

    def paint(self, surface: pygame.Surface, screen: Screen) -> None:
        text_px = self.text_px
        gap_px = text_px * 3 // 4
        has_trial_chart = self.charts_trials and self._spare_px > 10 * text_px
        trial_chart_px = min(self._spare_px, 22 * text_px) if has_trial_chart else 0
        surface.fill(NAVY)
        footer = self.draw_footer(surface, self._footer_labels())
        flow = Flow(surface, self.column(surface), text_px)
        flow.skip(text_px + (self._spare_px - trial_chart_px) * 2 // 5)
        self._draw_heading(surface, flow.take(line_height(2 * text_px)))
        flow.line(f"{self._totals_text()} · seed {self._seed}", MUTED, shorten=True)

        def next_card(height_px: int) -> Box:
            flow.skip(gap_px)
            return draw_card(surface, flow.take(height_px), CARD, text_px // 2, padding_px=(2 * text_px, text_px))

        shown = slice(self._page_number * self._rows_per_page, (self._page_number + 1) * self._rows_per_page)
        real_m, legend = self._real_range_and_legend()
        draw_range_chart(surface, next_card(self._chart_px), self.chart_rows(), shown, real_m, legend, text_px)
        if has_trial_chart:
            self._draw_trial_chart(surface, next_card(trial_chart_px - gap_px))
        flow.skip(gap_px)
        for note, lines in self._notes_and_lines:
            if note.text:
                flow.paragraph(note.text, note.colour, max_lines=lines, gap_px=text_px // 4)
        if self._page_count > 1:
            text = f"Page {self._page_number + 1} of {self._page_count}: up, down or click"
            draw_label(surface, text, footer, text_px, MUTED, anchor="center", shorten=True)
            self.add_button(footer, PageKey.DOWN)

    @staticmethod
    def _assumed_screen_text(monitor: Monitor) -> str:
        return assumed_screen_text(monitor, "Esc and then ")

    def _previous_best(self, result: ResultT) -> ResultT | None:
        """Return the personal best from the other rounds with this result's exercise, model and screen."""
        first = result.first
        return self._setup.history.best(first.exercise, self._models[first.source], first.screen, self._round_id)

    @abstractmethod
    def _footer_labels(self) -> Mapping[PageKey, str]: ...

    @abstractmethod
    def _draw_heading(self, surface: pygame.Surface, row: Box) -> None: ...

    @abstractmethod
    def _totals_text(self) -> str:
        """Return the line under the heading, without the seed."""

    @abstractmethod
    def _real_range_and_legend(self) -> tuple[float, tuple[str, str, str]]:
        """Return a real pilot's range for the chart (0 for none), and the labels of its three kinds of marker."""

    @abstractmethod
    def _draw_trial_chart(self, surface: pygame.Surface, area: Box) -> None:
        """Draw the range of each trial, in the order played."""

    @abstractmethod
    def _notes(self, screen: Screen) -> list[ResultNote]: ...
