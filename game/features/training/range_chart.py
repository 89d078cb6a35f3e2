"""This module draws the results page's chart of each model's measured and predicted ranges."""

from collections.abc import Sequence
from typing import NamedTuple

import pygame

from ...core.units import fine_range_text, range_unit
from ...ui.layout import Box, ColumnSpec, RowStyle, TableLayout, draw_card, draw_label
from ...ui.plotting import LegendEntry, PlotAxis, SeriesStyle, Tick, draw_legend, draw_marker, draw_x_ticks
from ...ui.text import AMBER, GREEN, MUTED, RED, Colour, line_height, text_width
from .drill.staircase import FARTHEST_M

MEASURED = SeriesStyle(AMBER)
PREDICTED = SeriesStyle((96, 190, 255), "diamond", hollow=True)
_STRIPE: Colour = (19, 29, 46)


class RangeChartRow(NamedTuple):
    """Holds one model's row of the chart: two lines of text at each end, and the ranges drawn between them."""

    name: str
    detail: str  # This is shown under the name.
    best: bool  # True shows the detail in green, for a personal best.
    range_label: str
    spread_label: str  # This is shown under the range.
    ranges_m: tuple[float, float, float] | None  # These are the bar's near end, its marker and its far end.
    predicted_m: float | None
    bound: str = ""  # This is "over" or "under" if the prediction is only a bound.


def chart_margins_px(text_px: int) -> int:
    """Return the height that `draw_range_chart` needs for its legend and ticks, in addition to its rows."""
    return 2 * line_height(text_px) + text_px


def draw_range_chart(
    surface: pygame.Surface,
    area: pygame.Rect,
    rows: Sequence[RangeChartRow],
    page: slice,
    real_m: float,
    legend_labels: tuple[str, str, str],
    text_px: int,
) -> None:
    """Draw one page of the rows, on an axis that suits all pages, with a vertical line at a real pilot's range.

    `legend_labels` name the measured, the predicted and the real range. A `real_m` of 0 draws no line.
    """
    measured, predicted, real = legend_labels
    legend = [
        LegendEntry(measured, MEASURED),
        LegendEntry(predicted, PREDICTED),
        LegendEntry(real, SeriesStyle(GREEN), "vertical line"),
    ]
    body = Box(area)
    draw_legend(surface, legend, body.cut_top(line_height(text_px), gap_px=text_px * 3 // 4).midleft, text_px)
    body.height = max(area.height - chart_margins_px(text_px), 1)

    name_px = max(max(text_width(row.name, text_px, True), text_width(row.detail, text_px)) for row in rows)
    figure_px = max(text_width(text, text_px, True) for row in rows for text in (row.range_label, row.spread_label))
    columns = ColumnSpec(min(name_px, area.width // 3), text_px), ColumnSpec(None, text_px), ColumnSpec(figure_px)
    table = TableLayout(columns, row_px=body.height // (page.stop - page.start))
    stripes = RowStyle(text_px // 3, (_STRIPE, None), outset_px=(text_px, 0))
    table_rows = table.draw_rows(surface, body, len(rows[page]), stripes)

    _, grid, _ = body.split(columns)
    grid.width = max(grid.width, 1)
    axis = _range_axis(rows, real_m, grid.width // (4 * text_px))
    unit_m = range_unit().size

    def x_px(range_m: float) -> int:
        return grid.left + round(min(float(axis.fraction(range_m / unit_m)), 1) * grid.width)

    labels = [f"{tick:g}" for tick in axis.ticks]
    labels[-1] += f" {axis.title}"
    ticks = [Tick(x_px(tick * unit_m), label) for tick, label in zip(axis.ticks, labels, strict=True)]
    draw_x_ticks(surface, grid, ticks, text_px, gap_px=text_px // 4)
    if real_m:
        pygame.draw.rect(surface, GREEN, (x_px(real_m) - 1, grid.top, 2, grid.height))

    offset_px = min(table.row_px // 5, text_px * 2 // 3)
    for row, (_, (name_cell, lane, figure_cell)) in zip(rows[page], table_rows, strict=True):
        _draw_row_text(surface, row, name_cell, figure_cell, text_px)
        if row.ranges_m:
            near_px, marker_px, far_px = map(x_px, row.ranges_m)
            bar = pygame.Rect(near_px, 0, far_px - near_px, text_px // 3).move_to(centery=lane.centery - offset_px)
            pygame.draw.rect(surface, AMBER, bar, border_radius=text_px // 6)
            draw_marker(surface, MEASURED, (marker_px, bar.centery), 1.4 * text_px)
        if row.predicted_m is not None:
            text = f"{row.bound} {fine_range_text(row.predicted_m)}".strip()
            _draw_predicted(surface, text, (x_px(row.predicted_m), lane.centery + offset_px), grid, text_px)


def _range_axis(rows: Sequence[RangeChartRow], real_m: float, max_steps: int) -> PlotAxis:
    """Return an axis for all the rows. A very wide interval may run off its end, so that the others stay readable."""
    far_ends_m = [min(row.ranges_m[2], 2 * row.ranges_m[1], FARTHEST_M) for row in rows if row.ranges_m]
    farthest_m = max([real_m, *far_ends_m, *(row.predicted_m or 0 for row in rows)])
    name, size_m = range_unit()
    return PlotAxis.linear(name, 0, 1.08 * farthest_m / size_m or 1, max_steps)


def _draw_row_text(surface: pygame.Surface, row: RangeChartRow, name_cell: Box, figure_cell: Box, text_px: int) -> None:
    name, detail = name_cell.halves()
    draw_label(surface, row.name, name, text_px, bold=True, anchor="bottomleft", shorten=True)
    draw_label(surface, row.detail, detail, text_px, GREEN if row.best else MUTED, anchor="topleft", shorten=True)
    upper, lower = figure_cell.halves()
    draw_label(
        surface, row.range_label, upper, text_px, AMBER if row.ranges_m else RED, bold=True, anchor="bottomright"
    )
    draw_label(surface, row.spread_label, lower, text_px, MUTED, anchor="topright")


def _draw_predicted(surface: pygame.Surface, text: str, at_px: tuple[int, int], grid: Box, text_px: int) -> None:
    """Draw a prediction's marker and its label, which is on the left if it fits, and hides the grid lines behind it."""
    label = pygame.Rect(0, 0, text_width(text, text_px) + text_px // 2, text_px + 1)
    label.midright = at_px[0] - text_px * 2 // 3, at_px[1]
    if label.left < grid.left:
        label.left = at_px[0] + text_px * 2 // 3
    draw_card(surface, label, _STRIPE, text_px // 3)
    draw_label(surface, text, label, text_px, PREDICTED.colour, anchor="center")
    draw_marker(surface, PREDICTED, at_px, 1.3 * text_px)
