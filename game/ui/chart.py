"""This module draws the chart of each model's scale, or of the wingspan that it draws, against range."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pygame

from ..core.arrays import Bools, Floats, clamp
from ..core.units import NM_M, Unit, range_text, range_unit
from ..models.model import Model, ModelInputs
from ..optics.screen import Screen
from ..render.pixels import new_surface
from .plotting import (
    ColumnLegend,
    LegendEntry,
    Plot,
    PlotAxis,
    SeriesStyle,
    draw_dashes,
    draw_legend,
    draw_line,
    draw_marker,
    legend_width_px,
)
from .text import MUTED, NAVY, WHITE, draw_text, line_height, text_width, truncate_text

Measure = Literal["scale", "pixels"]

_FARTHEST_M = 15 * NM_M
_SAMPLE_EVERY_PX = 3
_NEAR_FRACTION = 1 / 30  # In this first part of the range axis, a wingspan may run off the top of the chart.
# A dashed curve gets its own marker if it is apart from its solid curve for this fraction of the range axis.
_MIN_MARKED_FRACTION = 0.15
_DASH_LABELS = ("as published, where a guard applies", "published, before guards", "published")


@dataclass(frozen=True)
class ChartSeries:
    """Names one curve of a chart: a model on a screen, with its label in the legend."""

    model: Model
    screen: Screen
    label: str


@dataclass(frozen=True, eq=False)
class _Curve:
    """Holds a model's value at each range, both as Tally applies it and as its published formula gives it.

    They differ where Tally clamps the formula, and `guarded` is True there.
    """

    applied: Floats
    published: Floats
    guarded: Bools

    @classmethod
    def sample(cls, series: ChartSeries, measure: Measure, span_m: float, ranges_m: Floats) -> "_Curve":
        inputs = ModelInputs.on_axis(ranges_m, series.screen, span_m)
        applied = series.model.apply(inputs).scale
        published = series.model.unclamped_scale(inputs).clip(-1e9, 1e9)
        true_size = 1.0 if measure == "scale" else span_m * series.screen.px_per_m_at(ranges_m)
        return cls(applied * true_size, published * true_size, abs(published - applied) > 1e-6)


class ModelChart:
    """Draws the chart once, on its own `surface`, which stays blank if it is too small for a graph.

    The constructor raises InputError if a model's formula fails.
    """

    def __init__(
        self,
        size_px: tuple[int, int],
        series: tuple[ChartSeries, ...],
        measure: Measure,
        span_m: float,
        text_px: int,
        unit: Unit | None = None,
    ) -> None:
        self.surface = new_surface(size_px)
        self.surface.fill(NAVY)
        self._text_px = text_px
        self._unit = unit or range_unit()
        # The ranges start at 1 m, because a formula may be undefined at 0.
        ranges_m = np.linspace(1.0, _FARTHEST_M, max(size_px[0] // _SAMPLE_EVERY_PX, 2))
        curves = [_Curve.sample(each, measure, span_m, ranges_m) for each in series]

        area = self.surface.get_rect().inflate(-2 * (text_px * 2 // 3), -2 * (text_px // 2))
        legend = ColumnLegend([each.label for each in series], area, text_px)
        area.height -= legend.height_px
        height_px = Plot.grid_height_px(area.height, text_px)
        x = PlotAxis.linear(f"Range ({self._unit.name})", 0, _FARTHEST_M / self._unit.size, area.width // (3 * text_px))
        y = _value_axis(measure, curves, ranges_m, height_px // line_height(text_px))
        self.plot = Plot(area, x, y, text_px)
        self._has_room = min(self.plot.grid.size) >= 2 * text_px
        self._applied_px = [self.plot.points_px(ranges_m / self._unit.size, curve.applied) for curve in curves]
        if not self._has_room:
            return
        self._label_area, dash_legend_area = self.plot.draw_axes(self.surface)
        legend.draw(self.surface)
        if self._draw_curves(curves, ranges_m):
            self._draw_dash_legend(dash_legend_area)

    def mark(self, onto: pygame.Surface, topleft_px: tuple[int, int], range_m: float, name: str) -> None:
        """Mark an aircraft's range and name on a copy of the chart, which has been drawn on `onto` at `topleft_px`."""
        if not self._has_room:
            return
        text_px = self._text_px
        grid = self.plot.grid.move(topleft_px)
        label_area = self._label_area.move(topleft_px)
        beyond = range_m / self._unit.size > self.plot.x.high
        chart_x_px = float(self.plot.x_px(min(range_m / self._unit.size, self.plot.x.high)))
        x_px = round(chart_x_px) + topleft_px[0]
        onto.fill(MUTED, (x_px, label_area.bottom, 1, grid.bottom - label_area.bottom))
        if beyond:
            draw_marker(
                onto, SeriesStyle(WHITE, "right"), (x_px + text_px // 4, grid.top + text_px // 4), text_px * 1.3
            )
        else:
            for index, points_px in enumerate(self._applied_px):
                y_px = float(np.interp(chart_x_px, points_px[:, 0], points_px[:, 1])) + topleft_px[1]
                style = SeriesStyle.nth(index) if y_px >= grid.top else SeriesStyle(WHITE, "up")
                draw_marker(onto, style, (x_px, max(y_px, grid.top)), text_px * 1.2)

        figure = range_text(range_m)
        name_px = label_area.width - text_width(f" · {figure}", text_px) - 2
        label = f"{truncate_text(name, text_px, name_px)} · {figure}" if name and name_px >= 2 * text_px else figure
        if (width_px := text_width(label, text_px)) <= label_area.width:
            left_px = clamp(x_px - width_px // 2, label_area.left, label_area.right - width_px)
            draw_text(onto, label, (left_px, label_area.top), text_px)

    def _draw_curves(self, curves: list[_Curve], ranges_m: Floats) -> bool:
        """Draw each curve, with a dashed line for the published formula wherever Tally clamps it.

        Return True if any curve has dashes.
        """
        grid = self.plot.grid
        text_px = self._text_px
        # Markers are staggered along the axis, so that curves which coincide all show theirs.
        per_curve = clamp(round(grid.width / (max(len(curves), 1) * text_px * 1.3)), 2, 4)
        markers: list[tuple[SeriesStyle, Floats]] = []
        any_dashes = False
        self.surface.set_clip(grid)
        for index, (curve, points_px) in enumerate(zip(curves, self._applied_px, strict=True)):
            style = SeriesStyle.nth(index)
            stagger = (index + 1) / (len(curves) + 1)
            published_px = self.plot.points_px(ranges_m / self._unit.size, curve.published)
            if (dashed := curve.guarded & _in_y_range(grid, published_px)).any():
                any_dashes = True
                draw_dashes(self.surface, style.colour, published_px, dashed, text_px)
                # A marker identifies the dashes if they stand apart from their solid curve for long enough.
                apart = dashed & (abs(published_px[:, 1] - points_px[:, 1]) > text_px / 2)
                if apart.mean() > _MIN_MARKED_FRACTION:
                    markers += [(style, at_px) for at_px in _points_along(published_px[apart], np.array([stagger]))]
            draw_line(self.surface, style.colour, points_px, text_px)
            fractions = (np.arange(per_curve) + (index + 0.75) / len(curves)) / (per_curve + 0.25 / len(curves))
            markers += [(style, at_px) for at_px in _points_along(points_px[_in_y_range(grid, points_px)], fractions)]
        self.surface.set_clip(None)
        for style, (x_px, y_px) in markers:
            draw_marker(self.surface, style, (x_px, y_px), text_px)
        return any_dashes

    def _draw_dash_legend(self, area: pygame.Rect) -> None:
        """Explain the dashed lines, with the longest label that fits in the area."""
        for label in _DASH_LABELS:
            entries = [LegendEntry(label, SeriesStyle(WHITE), "dashes")]
            if legend_width_px(entries, self._text_px) <= area.width:
                draw_legend(self.surface, entries, area.midleft, self._text_px)
                return


def _in_y_range(grid: pygame.Rect, points_px: Floats) -> Bools:
    return (points_px[:, 1] >= grid.top) & (points_px[:, 1] < grid.bottom)


def _points_along(points_px: Floats, fractions: Floats) -> Floats:
    """Return the points that lie at these fractions of the way through the list, or none if it is empty."""
    return points_px[(fractions * len(points_px)).astype(int)] if len(points_px) else points_px


def _value_axis(measure: Measure, curves: list[_Curve], ranges_m: Floats, height_lines: int) -> PlotAxis:
    """Return a y axis that fits the values that Tally applies, with at most about `height_lines` ticks.

    The unclamped, published values may run off the axis, as they can fall without limit.
    """
    if measure == "scale":
        highest = max([2.0, *(float(curve.applied.max()) for curve in curves)])
        return PlotAxis.linear("Scale (× true size)", 0, highest * 1.08, min(height_lines, 8))
    far = ranges_m >= ranges_m[-1] * _NEAR_FRACTION
    lowest = min((float(curve.applied.min()) for curve in curves), default=1.0)
    highest = max((float(curve.applied[far].max()) for curve in curves), default=10.0)
    return PlotAxis.logarithmic("Drawn wingspan (px)", lowest / 1.6, max(highest * 1.2, lowest * 10), height_lines)
