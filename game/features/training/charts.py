"""The end screens' chart of each model's ranges."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import pygame

from ...core.units import fine_range_text, range_unit
from ...ui.keys.commands import PageKey
from ...ui.page import CARD, Page
from ...ui.plotting import GRID, PlotAxis, Style, draw_marker
from ...ui.text import AMBER, GREEN, MUTED, RED, Colour, fit, line_height, width_of, write
from .drill.staircase import FARTHEST_M

MEASURED = Style(AMBER)
PREDICTED = Style((96, 190, 255), "diamond", hollow=True)
_STRIPE: Colour = (19, 29, 46)


class RangeMark(NamedTuple):
    """One model's row of the chart."""

    name: str
    detail: str
    best: bool
    figure: str
    spread: str  # under the figure
    ranges_m: tuple[float, float, float] | None  # the near end of its bar, its marker, and the far end
    predicted_m: float | None
    beyond: str = ""  # "over" or "under", if the prediction is only a bound


def legend(surface: pygame.Surface, at_px: tuple[int, int], entries: dict[str, Style | None], text_px: int) -> None:
    """From the middle of its left end. No style means the real eye's line."""
    left_px, y_px = at_px
    for words, style in entries.items():
        if style:
            draw_marker(surface, style, (left_px + text_px // 2, y_px), text_px)
        else:
            pygame.draw.rect(surface, GREEN, (left_px + text_px // 2, y_px - text_px // 2, 2, text_px))
        label = write(surface, words, (left_px + 4 * text_px // 3, y_px), text_px, MUTED, anchor="midleft")
        left_px = label.right + 3 * text_px // 2


def on_card(surface: pygame.Surface, card: pygame.Rect, text_px: int) -> pygame.Rect:
    """Lays a card, and gives the room on it."""
    pygame.draw.rect(surface, CARD, card, border_radius=text_px // 2)
    return card.inflate(-2 * text_px, -text_px)


def margins_px(text_px: int) -> int:
    """The height that `draw_ranges` needs besides its rows, for the legend and the ticks."""
    return 2 * line_height(text_px) + text_px


def _range_axis(rows: Sequence[RangeMark], real_m: float, most_steps: int) -> PlotAxis:
    """A wide interval may run off the end, so that it cannot crush the rest."""
    reaches_m = [min(row.ranges_m[2], 2 * row.ranges_m[1], FARTHEST_M) for row in rows if row.ranges_m]
    farthest_m = max([real_m, *reaches_m, *(row.predicted_m or 0 for row in rows)])
    name, size_m = range_unit()
    return PlotAxis.linear(name, 0, 1.08 * farthest_m / size_m or 1, most_steps)


def draw_ranges(
    surface: pygame.Surface,
    area: pygame.Rect,
    rows: Sequence[RangeMark],
    page: slice,
    real_m: float,
    names: tuple[str, str, str],
    text_px: int,
) -> None:
    """The rows of one page, on an axis that suits them all. `names` are for what is measured, predicted and real."""
    entries = dict(zip(names, (MEASURED, PREDICTED, None), strict=True))
    unit_m = range_unit().size
    legend(surface, (area.left, area.top + line_height(text_px) // 2), entries, text_px)
    left_px = max(max(width_of(row.name, text_px, True), width_of(row.detail, text_px)) for row in rows)
    left_px = min(left_px, area.width // 3)
    right_px = max(width_of(words, text_px, True) for row in rows for words in (row.figure, row.spread))
    grid = pygame.Rect(area.left + left_px + text_px, area.top + line_height(text_px) + text_px * 3 // 4, 0, 0)
    grid.size = max(area.right - right_px - text_px - grid.left, 1), max(area.height - margins_px(text_px), 1)
    axis = _range_axis(rows, real_m, grid.width // (4 * text_px))
    row_px = grid.height // (page.stop - page.start)
    lanes = [pygame.Rect(area.left, grid.top + n * row_px, area.width, row_px) for n in range(len(rows[page]))]

    def x_px(range_m: float) -> int:
        return grid.left + round(min(float(axis.share(range_m / unit_m)), 1) * grid.width)

    for lane in lanes[::2]:
        pygame.draw.rect(surface, _STRIPE, lane.inflate(text_px, 0), border_radius=text_px // 3)
    for tick in axis.ticks:
        pygame.draw.rect(surface, GRID, (x_px(tick * unit_m), grid.top, 1, grid.height))
        words = f"{tick:g} {axis.title}" if tick == axis.ticks[-1] else f"{tick:g}"
        write(surface, words, (x_px(tick * unit_m), grid.bottom + text_px // 4), text_px, MUTED, anchor="midtop")
    if real_m:
        pygame.draw.rect(surface, GREEN, (x_px(real_m) - 1, grid.top, 2, grid.height))
    apart_px = min(row_px // 5, text_px * 2 // 3)
    for lane, row in zip(lanes, rows[page], strict=True):
        write(surface, fit(row.name, text_px, left_px, True), lane.midleft, text_px, bold=True, anchor="bottomleft")
        write(surface, fit(row.detail, text_px, left_px), lane.midleft, text_px, GREEN if row.best else MUTED)
        write(surface, row.figure, lane.midright, text_px, AMBER if row.ranges_m else RED, True, "bottomright")
        write(surface, row.spread, lane.midright, text_px, MUTED, anchor="topright")
        if row.ranges_m:
            near_px, marker_px, far_px = map(x_px, row.ranges_m)
            bar = pygame.Rect(near_px, 0, far_px - near_px, text_px // 3)
            bar.centery = lane.centery - apart_px
            pygame.draw.rect(surface, AMBER, bar, border_radius=text_px // 6)
            draw_marker(surface, MEASURED, (marker_px, bar.centery), 1.4 * text_px)
        if row.predicted_m is not None:
            words = f"{row.beyond} {fine_range_text(row.predicted_m)}".strip()
            _draw_predicted(surface, words, (x_px(row.predicted_m), lane.centery + apart_px), grid, text_px)


def _draw_predicted(
    surface: pygame.Surface, words: str, at_px: tuple[int, int], grid: pygame.Rect, text_px: int
) -> None:
    """The figure is to the left of its marker if there is room, on a patch that hides the lines behind it."""
    patch = pygame.Rect(0, 0, width_of(words, text_px) + text_px // 2, text_px + 1)
    patch.midright = at_px[0] - text_px * 2 // 3, at_px[1]
    if patch.left < grid.left:
        patch.left = at_px[0] + text_px * 2 // 3
    pygame.draw.rect(surface, _STRIPE, patch, border_radius=text_px // 3)
    write(surface, words, patch.center, text_px, PREDICTED.colour, anchor="center")
    draw_marker(surface, PREDICTED, at_px, 1.3 * text_px)


class Pager:
    """Shows a chart's rows a page at a time."""

    def __init__(self) -> None:
        self._number = 0
        self._count = 1

    def turn(self, notches: int) -> None:
        self._number += 1 if notches > 0 else -1

    def rows(self, count: int, most: int) -> slice:
        self._count = math.ceil(count / most)
        self._number %= self._count
        return slice(self._number * most, (self._number + 1) * most)

    def paint(self, page: Page, surface: pygame.Surface, footer: pygame.Rect) -> None:
        if self._count > 1:
            words = fit(f"Page {self._number + 1} of {self._count}: up, down or click", page.text_px, footer.width)
            write(surface, words, footer.center, page.text_px, MUTED, anchor="center")
            page.add_button(footer, PageKey.DOWN)
