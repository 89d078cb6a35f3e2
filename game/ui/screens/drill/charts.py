"""The end screen's charts: the models' ranges, and the path that a round took."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pygame

from ....core.units import NM_M
from ....training.estimate import COVERAGE, FARTHEST_M
from ....training.results import Result, figure_text
from ...plotting import GRID, Axis, Plot, Style, draw_line, draw_marker
from ...text import AMBER, GREEN, MUTED, RED, SLATE, WHITE, Colour, fit, line_height, width_of, write

_MEASURED, _PREDICTED = Style(AMBER), Style((96, 190, 255), "diamond", hollow=True)
_RIGHT, _WRONG = Style(WHITE), Style(RED, "cross")
_STRIPE: Colour = (19, 29, 46)


class Row(NamedTuple):
    name: str
    detail: str
    best: bool
    result: Result
    predicted_m: float | None


def _legend(surface: pygame.Surface, at_px: tuple[int, int], entries: dict[str, Style | None], text_px: int) -> None:
    """From the middle of its left end. No style means the real eye's line."""
    left_px, y_px = at_px
    for words, style in entries.items():
        if style:
            draw_marker(surface, style, (left_px + text_px // 2, y_px), text_px)
        else:
            pygame.draw.rect(surface, GREEN, (left_px + text_px // 2, y_px - text_px // 2, 2, text_px))
        label = write(surface, words, (left_px + 4 * text_px // 3, y_px), text_px, MUTED, anchor="midleft")
        left_px = label.right + 3 * text_px // 2


def margins_px(text_px: int) -> int:
    """The height that `draw_ranges` needs besides its rows, for the legend and the ticks."""
    return 2 * line_height(text_px) + text_px


def _range_axis(rows: Sequence[Row], real_m: float, most_steps: int) -> Axis:
    """A wide interval may run off the end, so that it cannot crush the rest."""
    shown = [row.result.estimate for row in rows if row.result.estimate.has_range]
    reaches_m = [min(each.high_m, 2 * each.threshold_m, FARTHEST_M) for each in shown]
    farthest_m = max([real_m, *reaches_m, *(row.predicted_m or 0 for row in rows)])
    return Axis.linear("nm", 0, 1.08 * farthest_m / NM_M, most_steps)


def draw_ranges(
    surface: pygame.Surface, area: pygame.Rect, rows: Sequence[Row], page: slice, real_m: float, text_px: int
) -> None:
    """The rows of one page, on an axis that suits them all."""
    legend = {
        f"You, with {COVERAGE:.0%} interval": _MEASURED,
        "Predicted for this screen": _PREDICTED,
        f"Predicted for a real eye: {figure_text(real_m)}": None,
    }
    _legend(surface, (area.left, area.top + line_height(text_px) // 2), legend, text_px)
    left_px = max(max(width_of(row.name, text_px, True), width_of(row.detail, text_px)) for row in rows)
    left_px = min(left_px, area.width // 3)
    right_px = max(width_of(words, text_px, True) for row in rows for words in (row.result.figure, row.result.interval))
    grid = pygame.Rect(area.left + left_px + text_px, area.top + line_height(text_px) + text_px * 3 // 4, 0, 0)
    grid.size = max(area.right - right_px - text_px - grid.left, 1), max(area.height - margins_px(text_px), 1)
    axis = _range_axis(rows, real_m, grid.width // (4 * text_px))
    row_px = grid.height // (page.stop - page.start)
    lanes = [pygame.Rect(area.left, grid.top + n * row_px, area.width, row_px) for n in range(len(rows[page]))]

    def x_px(range_m: float) -> int:
        return grid.left + round(min(float(axis.share(range_m / NM_M)), 1) * grid.width)

    for lane in lanes[::2]:
        pygame.draw.rect(surface, _STRIPE, lane.inflate(text_px, 0), border_radius=text_px // 3)
    for tick in axis.ticks:
        pygame.draw.rect(surface, GRID, (x_px(tick * NM_M), grid.top, 1, grid.height))
        words = f"{tick:g} nm" if tick == axis.ticks[-1] else f"{tick:g}"
        write(surface, words, (x_px(tick * NM_M), grid.bottom + text_px // 4), text_px, MUTED, anchor="midtop")
    pygame.draw.rect(surface, GREEN, (x_px(real_m) - 1, grid.top, 2, grid.height))
    apart_px = min(row_px // 5, text_px * 2 // 3)
    for lane, row in zip(lanes, rows[page], strict=True):
        estimate = row.result.estimate
        guessed = not estimate.has_range
        write(surface, fit(row.name, text_px, left_px, True), lane.midleft, text_px, bold=True, anchor="bottomleft")
        write(surface, fit(row.detail, text_px, left_px), lane.midleft, text_px, GREEN if row.best else MUTED)
        write(surface, row.result.figure, lane.midright, text_px, RED if guessed else AMBER, True, "bottomright")
        write(surface, row.result.interval, lane.midright, text_px, MUTED, anchor="topright")
        if not guessed:
            bar = pygame.Rect(x_px(estimate.low_m), 0, x_px(estimate.high_m) - x_px(estimate.low_m), text_px // 3)
            bar.centery = lane.centery - apart_px
            pygame.draw.rect(surface, AMBER, bar, border_radius=text_px // 6)
            draw_marker(surface, _MEASURED, (x_px(estimate.threshold_m), bar.centery), 1.4 * text_px)
        if row.predicted_m is not None:
            _draw_predicted(surface, row.predicted_m, (x_px(row.predicted_m), lane.centery + apart_px), grid, text_px)


def _draw_predicted(
    surface: pygame.Surface, range_m: float, at_px: tuple[int, int], grid: pygame.Rect, text_px: int
) -> None:
    """The figure is to the left of its marker if there is room, on a patch that hides the lines behind it."""
    words = figure_text(range_m)
    patch = pygame.Rect(0, 0, width_of(words, text_px) + text_px // 2, text_px + 1)
    patch.midright = at_px[0] - text_px * 2 // 3, at_px[1]
    if patch.left < grid.left:
        patch.left = at_px[0] + text_px * 2 // 3
    pygame.draw.rect(surface, _STRIPE, patch, border_radius=text_px // 3)
    write(surface, words, patch.center, text_px, _PREDICTED.colour, anchor="center")
    draw_marker(surface, _PREDICTED, at_px, 1.3 * text_px)


def draw_path(surface: pygame.Surface, area: pygame.Rect, result: Result, text_px: int) -> None:
    """Each trial's range in turn, closing in on the player's limit."""
    ranges_nm = np.array([answer.range_m for answer in result.answers]) / NM_M
    count, steps = len(ranges_nm), Plot.grid_height_px(area.height, text_px) // (2 * text_px)
    trials = Axis.linear("Trial", 0, count + 1, min(area.width // (6 * text_px), count + 1))
    plot = Plot(area, trials, Axis.linear("Range, nm", 0, 1.15 * float(ranges_nm.max()), max(steps, 3)), text_px)
    room, _ = plot.draw_axes(surface)
    _legend(surface, (room.left + text_px, room.centery), {"Right": _RIGHT, "Wrong": _WRONG}, text_px)
    if result.estimate.verdict == "measured" and (limit_nm := result.estimate.threshold_m / NM_M) < plot.y.high:
        pygame.draw.rect(surface, AMBER, (plot.grid.left, round(float(plot.y_px(limit_nm))), plot.grid.width, 1))
    points_px = plot.points_px(np.arange(1.0, count + 1), ranges_nm)
    if count > 1:
        draw_line(surface, SLATE, points_px, text_px)
    for answer, at_px in zip(result.answers, points_px.tolist(), strict=True):
        draw_marker(surface, _RIGHT if answer.right else _WRONG, at_px, text_px * (0.7 if answer.right else 1))
