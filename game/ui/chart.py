"""Each model's scale, or the wingspan that it draws, against range."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pygame

from ..core.arrays import Bools, Floats
from ..core.units import NM_M, Unit, range_text, range_unit
from ..models.model import Model, ModelInputs
from ..optics.screen import Screen
from ..render.pixels import new_surface
from .plotting import Plot, PlotAxis, Style, draw_dashes, draw_line, draw_marker, draw_swatch, swatch_width_px
from .text import MUTED, NAVY, WHITE, fit, line_height, width_of, write

Measure = Literal["scale", "pixels"]

_SAMPLE_EVERY_PX = 3
_NEAR_SHARE = 1 / 30  # of the range axis; nearer than this, a wingspan may run off the top
_LONG_RUN_SHARE = 0.15  # of the range axis
_LEGEND_SHARE = 0.3  # of the height, at most
_DASH_KEYS = ("as published, where a guard applies", "published, before guards", "published")  # the longest that fits


@dataclass(frozen=True)
class Series:
    model: Model
    screen: Screen
    label: str


@dataclass(frozen=True, eq=False)
class _Curve:
    applied: Floats
    published: Floats
    guarded: Bools

    @classmethod
    def of(cls, series: Series, measure: Measure, span_m: float, ranges_m: Floats) -> "_Curve":
        inputs = ModelInputs.on_axis(ranges_m, series.screen, span_m)
        applied = series.model.apply(inputs).scale
        published = series.model.unclamped_scale(inputs).clip(-1e9, 1e9)
        true_size = 1.0 if measure == "scale" else span_m * series.screen.px_per_m_at(ranges_m)
        return cls(applied * true_size, published * true_size, abs(published - applied) > 1e-6)


class Chart:
    """`surface` is drawn once, and is blank if there is no room for a graph. Raises InputError if a model does."""

    def __init__(
        self,
        size_px: tuple[int, int],
        series: tuple[Series, ...],
        measure: Measure,
        span_m: float,
        text_px: int,
        farthest_m: float = 15 * NM_M,
        unit: Unit | None = None,
    ) -> None:
        self.surface = new_surface(size_px)
        self.surface.fill(NAVY)
        self._text_px = text_px
        self._unit = unit or range_unit()
        # No formula should be asked about range 0.
        ranges_m = np.linspace(1.0, farthest_m, max(size_px[0] // _SAMPLE_EVERY_PX, 2))
        curves = [_Curve.of(each, measure, span_m, ranges_m) for each in series]

        area = self.surface.get_rect().inflate(-2 * (text_px * 2 // 3), -2 * (text_px // 2))
        legend = _Legend([each.label for each in series], area, text_px)
        area.height -= legend.height_px
        height_px = Plot.grid_height_px(area.height, text_px)
        x = PlotAxis.linear(f"Range ({self._unit.name})", 0, farthest_m / self._unit.size, area.width // (3 * text_px))
        y = _value_axis(measure, curves, ranges_m, height_px // line_height(text_px))
        self.plot = Plot(area, x, y, text_px)
        self._has_room = min(self.plot.grid.size) >= 2 * text_px
        self._applied_px = [self.plot.points_px(ranges_m / self._unit.size, curve.applied) for curve in curves]
        if not self._has_room:
            return
        self._name_room, key_room = self.plot.draw_axes(self.surface)
        legend.draw(self.surface)
        if self._draw_curves(curves, ranges_m):
            self._draw_dash_key(key_room)

    def mark(self, onto: pygame.Surface, topleft_px: tuple[int, int], range_m: float, name: str) -> None:
        """Shows an aircraft's range on a copy of `surface` that lies at `topleft_px` on `onto`."""
        if not self._has_room:
            return
        text_px = self._text_px
        grid = self.plot.grid.move(topleft_px)
        room = self._name_room.move(topleft_px)
        beyond = range_m / self._unit.size > self.plot.x.high
        own_x_px = float(self.plot.x_px(min(range_m / self._unit.size, self.plot.x.high)))
        x_px = round(own_x_px) + topleft_px[0]
        onto.fill(MUTED, (x_px, room.bottom, 1, grid.bottom - room.bottom))
        if beyond:
            draw_marker(onto, Style(WHITE, "right"), (x_px + text_px // 4, grid.top + text_px // 4), text_px * 1.3)
        else:
            for index, points_px in enumerate(self._applied_px):
                y_px = float(np.interp(own_x_px, points_px[:, 0], points_px[:, 1])) + topleft_px[1]
                style = Style.nth(index) if y_px >= grid.top else Style(WHITE, "up")
                draw_marker(onto, style, (x_px, max(y_px, grid.top)), text_px * 1.2)

        figure = range_text(range_m)
        name_px = room.width - width_of(f" · {figure}", text_px) - 2
        label = f"{fit(name, text_px, name_px)} · {figure}" if name and name_px >= 2 * text_px else figure
        if (width_px := width_of(label, text_px)) <= room.width:
            left_px = min(max(x_px - width_px // 2, room.left), room.right - width_px)
            write(onto, label, (left_px, room.top), text_px)

    def _draw_curves(self, curves: list[_Curve], ranges_m: Floats) -> bool:
        """True if any has dashes."""
        grid = self.plot.grid
        text_px = self._text_px
        # Series take turns along the axis, so that curves which coincide all show their markers.
        rounds = min(max(round(grid.width / (max(len(curves), 1) * text_px * 1.3)), 2), 4)
        markers: list[tuple[Style, Floats]] = []
        any_dashes = False
        self.surface.set_clip(grid)
        for index, (curve, points_px) in enumerate(zip(curves, self._applied_px, strict=True)):
            style = Style.nth(index)
            turn = (index + 1) / (len(curves) + 1)
            published_px = self.plot.points_px(ranges_m / self._unit.size, curve.published)
            if (dashed := curve.guarded & _within(grid, published_px)).any():
                any_dashes = True
                draw_dashes(self.surface, style.colour, published_px, dashed, text_px)
                # A marker says whose dashes these are, if they run far enough to have left the others.
                clear = dashed & (abs(published_px[:, 1] - points_px[:, 1]) > text_px / 2)
                if clear.mean() > _LONG_RUN_SHARE:
                    markers += [(style, at_px) for at_px in _spread(published_px[clear], np.array([turn]))]
            draw_line(self.surface, style.colour, points_px, text_px)
            shares = (np.arange(rounds) + (index + 0.75) / len(curves)) / (rounds + 0.25 / len(curves))
            markers += [(style, at_px) for at_px in _spread(points_px[_within(grid, points_px)], shares)]
        self.surface.set_clip(None)
        for style, (x_px, y_px) in markers:
            draw_marker(self.surface, style, (x_px, y_px), text_px)
        return any_dashes

    def _draw_dash_key(self, room: pygame.Rect) -> None:
        text_px = self._text_px
        swatch_px = swatch_width_px(self._text_px)
        if key := next((key for key in _DASH_KEYS if width_of(key, text_px) <= room.width - swatch_px), None):
            ends_px = np.array([room.midleft, (room.left + swatch_px - text_px * 2 // 3, room.centery)], float)
            draw_dashes(self.surface, WHITE, ends_px, np.ones(2, bool), text_px)
            write(self.surface, key, (room.left + swatch_px, room.top), text_px, MUTED)


def _within(grid: pygame.Rect, points_px: Floats) -> Bools:
    return (points_px[:, 1] >= grid.top) & (points_px[:, 1] < grid.bottom)


def _spread(points_px: Floats, shares: Floats) -> Floats:
    """The points that lie these shares of the way along."""
    return points_px[(shares * len(points_px)).astype(int)] if len(points_px) else points_px


def _value_axis(measure: Measure, curves: list[_Curve], ranges_m: Floats, lines_of_room: int) -> PlotAxis:
    """Fitted to what is drawn. Published values run off it, since they can fall without limit."""
    if measure == "scale":
        highest = max([2.0, *(float(curve.applied.max()) for curve in curves)])
        return PlotAxis.linear("Scale (× true size)", 0, highest * 1.08, min(lines_of_room, 8))
    far = ranges_m >= ranges_m[-1] * _NEAR_SHARE
    lowest = min((float(curve.applied.min()) for curve in curves), default=1.0)
    highest = max((float(curve.applied[far].max()) for curve in curves), default=10.0)
    return PlotAxis.logarithmic("Drawn wingspan (px)", lowest / 1.6, max(highest * 1.2, lowest * 10), lines_of_room)


class _Legend:
    """Labels in columns along the bottom of an area. It cuts them short, then leaves some out, if it must."""

    def __init__(self, labels: list[str], area: pygame.Rect, text_px: int) -> None:
        self._area = area.copy()
        self._text_px = text_px
        self._row_px = round(text_px * 1.3)
        most_rows = max(int(area.height * _LEGEND_SHARE) // self._row_px, 1)
        places = most_rows * max(area.width // (8 * text_px), 1)
        self._styled = len(labels) if len(labels) <= places else places - 1
        self._labels = labels[: self._styled] + (len(labels) > places) * [f"{len(labels) - self._styled} more"]
        self._rows = next((rows for rows in range(1, most_rows) if sum(self._widths_px(rows)) <= area.width), most_rows)
        self._rows = min(self._rows, max(len(labels), 1))
        if labels and sum(self._widths_px(self._rows)) > area.width:
            self._labels = _differences(self._labels)
        self.height_px = self._rows * self._row_px + text_px // 3 if labels else 0

    def _widths_px(self, rows: int) -> list[int]:
        """What each column would like, with a gap before the next."""
        text_px = self._text_px
        widths_px = [width_of(label, text_px) + swatch_width_px(text_px) + text_px // 2 for label in self._labels]
        return [max(widths_px[first : first + rows]) for first in range(0, len(widths_px), rows)]

    def draw(self, surface: pygame.Surface) -> None:
        area = self._area
        text_px = self._text_px
        swatch_px = swatch_width_px(self._text_px)
        widths_px = _shared_out(self._widths_px(self._rows), area.width, most_spare_px=3 * text_px)
        for index, label in enumerate(self._labels):
            column, row = divmod(index, self._rows)
            x_px = area.left + sum(widths_px[:column])
            y_px = area.bottom - math.ceil((self._rows - row - 0.5) * self._row_px)
            if index < self._styled:
                draw_swatch(surface, Style.nth(index), (x_px, y_px), text_px)
            text = fit(label, text_px, widths_px[column] - swatch_px - text_px // 2)
            write(surface, text, (x_px + swatch_px, y_px), text_px, anchor="midleft")


def _differences(labels: list[str]) -> list[str]:
    """Labels such as "Serfoss · 1366×768 · 60°", less the parts that they all share."""
    parts = [label.split(" · ") for label in labels]
    shared = set(parts[0]).intersection(*parts)
    return [" · ".join(part for part in each if part not in shared) or " · ".join(each) for each in parts]


def _shared_out(wanted_px: list[int], room_px: int, most_spare_px: int) -> list[int]:
    """Spare room goes to all alike, and a shortage comes off the widest."""
    if wanted_px and sum(wanted_px) <= room_px:
        return [each + min((room_px - sum(wanted_px)) // len(wanted_px), most_spare_px) for each in wanted_px]
    cap_px = room_px
    for done, each in enumerate(sorted(wanted_px)):
        cap_px = room_px // (len(wanted_px) - done)
        if each > cap_px:
            break
        room_px -= each
    return [min(each, cap_px) for each in wanted_px]
