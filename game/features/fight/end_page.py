"""This module shows the page at the end of a fight: the result, both ground tracks, and what to do next."""

import math
from functools import partial

import numpy as np
import pygame

from ...core.arrays import Bools, true_runs
from ...optics.screen import Screen
from ...ui.keys.commands import PageKey
from ...ui.layout import Anchor, Box, Flow, draw_card, draw_label
from ...ui.page import CARD, Action, Page
from ...ui.text import AMBER, GREEN, MUTED, NAVY, RED, SLATE, WHITE, Colour, line_height
from ...ui.widgets import dim_surface, draw_panel, draw_polyline
from .summary import FightSummary

_PLAYER_TRACK: Colour = (130, 184, 255)
_UNSEEN_TRACK: Colour = (112, 124, 144)
_TRACK_LABELS: tuple[tuple[str, Colour, Anchor], ...] = (
    ("You", _PLAYER_TRACK, "midleft"),
    ("Him, seen", AMBER, "center"),
    ("Unseen", _UNSEEN_TRACK, "midright"),
)
_BUTTON_COLUMNS = 2


class FightEndPage(Page):
    """Shows a fight's summary above a grid of buttons, one for each of `choices`."""

    window_title = "The fight"

    def __init__(self, summary: FightSummary, choices: dict[str, Action], escape: Action) -> None:
        self.summary = summary
        self.choices = choices
        self._escape = escape
        self._index = 0

    def keys(self) -> dict[PageKey, Action]:
        steps = {
            PageKey.UP: -_BUTTON_COLUMNS,
            PageKey.DOWN: _BUTTON_COLUMNS,
            PageKey.LEFT: -1,
            PageKey.RIGHT: 1,
            PageKey.TAB: 1,
        }
        keys: dict[PageKey, Action] = {key: partial(self._highlight, self._index + step) for key, step in steps.items()}
        keys[PageKey.BACKSPACE] = self.choices["Debrief"]  # The key bar offers this until the page appears.
        return keys | {PageKey.ENTER: list(self.choices.values())[self._index], PageKey.ESCAPE: self._escape}

    def _highlight(self, number: int) -> None:
        self._index = number % len(self.choices)

    def paint(self, surface: pygame.Surface, screen: Screen) -> None:
        dim_surface(surface)
        text_px = self.text_px
        gap_px = text_px // 2
        button_rows = math.ceil(len(self.choices) / _BUTTON_COLUMNS)
        buttons_px = button_rows * (2 * text_px + gap_px)
        box = Box(surface.get_rect()).place(min(44 * text_px, surface.width), 22 * text_px + buttons_px)
        box.top = max(min(box.top, self.content_bottom_px - box.height - gap_px), 0)
        draw_panel(surface, box, gap_px, 255)

        inner = box.inflate(-3 * text_px, -2 * text_px)
        upper = inner.cut_top(16 * text_px, gap_px=gap_px)
        Flow(surface, inner.cut_top(3 * text_px), text_px).paragraph(self.summary.progress, AMBER, max_lines=2)
        _draw_tracks(surface, upper.cut_right(16 * text_px, gap_px=text_px), self.summary, text_px)
        _draw_text(surface, upper.move_to(width=max(upper.width, 1)), self.summary, text_px)

        buttons = inner.cut_bottom(buttons_px - gap_px).grid(_BUTTON_COLUMNS, button_rows, gap_px, justify=True)
        for number, (label, button) in enumerate(zip(self.choices, buttons, strict=False)):
            highlighted = number == self._index
            fill, colour = (AMBER, NAVY) if highlighted else (CARD, WHITE)
            draw_card(surface, button, fill, text_px // 3)
            draw_label(surface, label, button, text_px, colour, bold=highlighted, anchor="center", shorten=True)
            self.add_button(button, PageKey.ENTER, partial(self._highlight, number))


def _small_px(text_px: int) -> int:
    return text_px * 7 // 8 + 1


def _draw_text(surface: pygame.Surface, area: Box, summary: FightSummary, text_px: int) -> None:
    flow = Flow(surface, area, text_px)
    flow.line(
        summary.title, AMBER if summary.won is None else GREEN if summary.won else RED, size_px=2 * text_px, bold=True
    )
    flow.paragraph(summary.why, max_lines=3, gap_px=text_px)
    _draw_sight_bar(surface, flow.take(text_px).cut_top(text_px * 2 // 3), summary.seen)
    flow.paragraph(summary.sight, max_lines=4)
    small_px = _small_px(text_px)
    Flow(surface, area.cut_bottom(2 * line_height(small_px)), small_px).paragraph(summary.small_print, MUTED)


def _draw_sight_bar(surface: pygame.Surface, bar: pygame.Rect, seen: Bools) -> None:
    """Draw the fight's time from left to right, in amber where the bandit was seen."""
    surface.fill(SLATE, bar)
    for column in np.flatnonzero(seen[np.arange(bar.width) * len(seen) // bar.width]).tolist():
        surface.fill(AMBER, (bar.left + column, bar.top, 1, bar.height))


def _draw_tracks(surface: pygame.Surface, area: pygame.Rect, summary: FightSummary, text_px: int) -> None:
    """Draw both ground tracks from above, with north up and a dot where each ended."""
    card = draw_card(surface, area, CARD, text_px // 3, padding_px=(2 * text_px, 0))
    labels = card.cut_bottom(2 * text_px)
    plot = card.inflate(0, -3 * text_px // 2)
    low_m = summary.tracks_m.min(axis=(0, 1))
    high_m = summary.tracks_m.max(axis=(0, 1))
    px_per_m = (plot.size / np.maximum(high_m - low_m, 1)).min()
    player_px, bandit_px = ((summary.tracks_m - (low_m + high_m) / 2) * px_per_m * (1, -1) + plot.center).tolist()
    draw_polyline(surface, _PLAYER_TRACK, player_px)
    for stretches, colour in ((~summary.seen[1:], _UNSEEN_TRACK), (summary.seen[1:], AMBER)):
        for first, last in true_runs(stretches).tolist():
            draw_polyline(surface, colour, bandit_px[first : last + 1])
    for track_px, colour in ((player_px, _PLAYER_TRACK), (bandit_px, AMBER)):
        pygame.draw.aacircle(surface, colour, track_px[-1], text_px / 4)
    for name, colour, anchor in _TRACK_LABELS:
        draw_label(surface, name, labels, _small_px(text_px), colour, anchor=anchor)
