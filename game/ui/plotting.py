"""This module draws the parts of every graph: lines, markers, axes, ticks and legends, on a dark background.

Sizes follow `text_px`, the size of the text that the graph uses.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple, Self

import numpy as np
import pygame

from ..core.arrays import Bools, Floats, clamp
from .layout import Box, ColumnSpec, draw_label
from .text import AMBER, GREEN, MUTED, NAVY, RED, SLATE, WHITE, Colour, draw_text, line_height, text_width
from .widgets import draw_polyline

GRID: Colour = (33, 45, 64)
_COLOURS = (WHITE, AMBER, (96, 190, 255), GREEN, RED, (200, 160, 255), (80, 222, 214), (255, 150, 210), (200, 214, 90))
_OVERSAMPLING = 6
# Points are kept within this many plot sizes of the plot, because SDL steps along all of a line, even off the surface.
_MAX_OVERSHOOT = 10
_CLOCK_STEPS_S = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600)
_MAX_LEGEND_FRACTION = 0.3  # A legend in columns takes at most this much of a graph's height.

Swatch = Literal["marker", "vertical line", "square", "line", "dashes", "none"]
# Each pair is the swatch's width with the space before its label, then the gap after the label, in sixths of text_px.
_SWATCH_SPACING: dict[Swatch, tuple[int, int]] = {
    "marker": (8, 9),
    "vertical line": (8, 9),
    "square": (6, 6),
    "line": (12, 3),
    "dashes": (12, 3),
    "none": (12, 3),
}


def _ring(radii: tuple[float, ...], turn_deg: float = 0) -> Floats:
    """Return the (count, 2) corners of a polygon at these radii, evenly spaced clockwise from the top."""
    angles = np.radians(turn_deg + np.arange(len(radii)) * 360 / len(radii))
    return np.column_stack([np.sin(angles) * radii, -np.cos(angles) * radii])


def _cross(turn_deg: float) -> Floats:
    tips = [_ring((1.05,) * 4, turn_deg + side_deg) for side_deg in (-12, 12)]
    return np.stack([*tips, _ring((0.31,) * 4, turn_deg + 45)], axis=1).reshape(-1, 2)


_OUTLINES = {
    "circle": _ring((0.8,) * 24),
    "square": _ring((1.0,) * 4, 45),
    "diamond": _ring((1.05,) * 4),
    "up": _ring((1.1,) * 3),
    "right": _ring((1.1,) * 3, 90),
    "down": _ring((1.1,) * 3, 180),
    "left": _ring((1.1,) * 3, 270),
    "plus": _cross(0),
    "cross": _cross(45),
    "star": _ring((1.15, 0.48) * 5),
    "hourglass": np.array([(-0.75, -0.85), (0.75, -0.85), (-0.75, 0.85), (0.75, 0.85)]),
    "bow": np.array([(-0.85, -0.75), (-0.85, 0.75), (0.85, -0.75), (0.85, 0.75)]),
}
# Each is (shape, hollow). The most distinct come first, since charts with few series use only those.
_MARKERS = (
    *(("circle", False), ("square", True), ("up", False), ("cross", False), ("diamond", True), ("down", False)),
    *(("plus", False), ("circle", True), ("square", False), ("up", True), ("star", False), ("diamond", False)),
    *(("down", True), ("hourglass", False), ("right", False), ("left", True), ("bow", False), ("left", False)),
    ("right", True),
)


@dataclass(frozen=True)
class SeriesStyle:
    """Holds the colour and marker of one series. The marker alone identifies it, for readers who see no colour."""

    colour: Colour
    shape: str = "circle"
    hollow: bool = False

    @classmethod
    def nth(cls, index: int) -> Self:
        """Return the standard style for the series with this index."""
        return cls(_COLOURS[index % len(_COLOURS)], *_MARKERS[index % len(_MARKERS)])


@lru_cache(maxsize=256)
def _render_marker(style: SeriesStyle, radius_px: float) -> pygame.Surface:
    side_px = 2 * math.ceil(radius_px * 1.15 + 1) + 1  # An odd side centres the marker on a pixel.
    large = pygame.Surface((side_px * _OVERSAMPLING,) * 2, pygame.SRCALPHA)
    large.fill((*NAVY, 0))
    # The dark rim separates the marker from the lines under it.
    layers = [(NAVY, radius_px + 1.3), (style.colour, radius_px)]
    if style.hollow:
        layers.append((NAVY, radius_px * 0.54))
    for colour, size_px in layers:
        corners = (_OUTLINES[style.shape] * size_px + side_px / 2) * _OVERSAMPLING
        pygame.draw.polygon(large, colour, corners.tolist())
    return pygame.transform.smoothscale(large, (side_px, side_px))


def draw_marker(surface: pygame.Surface, style: SeriesStyle, at_px: tuple[float, float], text_px: float) -> None:
    """Draw a series' marker centred on a point, at a size that suits text of `text_px`."""
    marker = _render_marker(style, text_px * 0.4)
    surface.blit(marker, (round(at_px[0]) - marker.width // 2, round(at_px[1]) - marker.height // 2))


def draw_line(surface: pygame.Surface, colour: Colour, points_px: Floats, text_px: int) -> None:
    """Draw a line through (count, 2) points. pygame's antialiased lines are one pixel wide, so four are overlaid."""
    offset_px = text_px / 40
    for shift_px in ((-offset_px, 0), (offset_px, 0), (0, -offset_px), (0, offset_px)):
        draw_polyline(surface, colour, (points_px + shift_px).tolist())


def draw_dashes(surface: pygame.Surface, colour: Colour, points_px: Floats, shown: Bools, text_px: int) -> None:
    """Draw a dashed line through (count, 2) points, only along the parts where `shown` is True."""
    segments_px = np.hypot(*np.diff(points_px, axis=0).T) * (shown[1:] | shown[:-1])
    along_px = np.concatenate([[0], segments_px.cumsum()])
    ends_px = np.arange(0.01, along_px[-1], text_px * 0.7)[:, None] + (0, text_px * 0.32)
    x_px, y_px = (np.interp(ends_px, along_px, each) for each in points_px.T)
    # A dash that spans a hidden part would join two separate runs.
    unbroken = np.hypot(np.diff(x_px), np.diff(y_px))[:, 0] < text_px * 0.33
    for start, end in np.stack([x_px, y_px], axis=2)[unbroken].tolist():
        pygame.draw.aaline(surface, colour, start, end)


class Tick(NamedTuple):
    """Holds the position of a grid line along its axis, and the line's label."""

    at_px: int
    label: str


def draw_x_ticks(
    surface: pygame.Surface,
    grid: pygame.Rect,
    ticks: Iterable[Tick],
    text_px: int,
    gap_px: int,
    right_px: int | None = None,
) -> None:
    """Draw vertical grid lines, with their labels `gap_px` below the grid. No label passes `right_px`, if given."""
    for x_px, label in ticks:
        surface.fill(GRID, (x_px, grid.top, 1, grid.height))
        centre_px = x_px if right_px is None else min(x_px, right_px - text_width(label, text_px) // 2)
        draw_text(surface, label, (centre_px, grid.bottom + gap_px), text_px, MUTED, anchor="midtop")


def draw_y_ticks(
    surface: pygame.Surface, grid: pygame.Rect, ticks: Iterable[Tick], text_px: int, gap_px: int, inset_px: int = 0
) -> None:
    """Draw horizontal grid lines, with their labels `gap_px` to the left of the grid.

    Each label's centre stays at least `inset_px` from the grid's top and bottom.
    """
    for y_px, label in ticks:
        surface.fill(GRID, (grid.left, y_px, grid.width, 1))
        centre_px = clamp(y_px, grid.top + inset_px, grid.bottom - inset_px)
        draw_text(surface, label, (grid.left - gap_px, centre_px), text_px, MUTED, anchor="midright")


def clock_ticks_s(start_s: float, end_s: float, min_step_s: float) -> range:
    """Return the times of ticks between two times, at a step that is round on a clock, such as 15 s or 2 min."""
    step_s = next((each for each in _CLOCK_STEPS_S if each >= min_step_s), math.ceil(min_step_s / 3600) * 3600)
    return range(math.ceil(start_s / step_s) * step_s, math.floor(end_s / step_s) * step_s + 1, step_s)


@dataclass(frozen=True)
class PlotAxis:
    """Holds an axis's title, its limits and the values of its ticks, all in the data's units."""

    title: str
    low: float
    high: float
    ticks: tuple[float, ...]
    log: bool = False

    @classmethod
    def linear(cls, title: str, low: float, high: float, max_steps: int) -> Self:
        """Return a linear axis whose tick step is 1, 2 or 5 times a power of ten. `high` must be above `low`."""
        min_step = (high - low) / max(max_steps, 1)
        power = 10.0 ** math.floor(math.log10(min_step))
        step = next(power * each for each in (1, 2, 5, 10) if power * each >= min_step * (1 - 1e-9))
        counts = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
        return cls(title, low, high, tuple(count * step for count in counts))

    @classmethod
    def logarithmic(cls, title: str, low: float, high: float, max_steps: int) -> Self:
        """Return a log axis with ticks at 1, 2 and 5 times the powers of ten, or fewer if those would be crowded."""
        min_decades = math.log10(high / low) / max(max_steps, 1)
        digits = (1, 2, 5) if min_decades <= 0.3 else (1, 3) if min_decades <= 0.47 else (1,)
        # Counting down from the highest power of ten on the axis leaves room for the most ticks.
        powers = range(math.floor(math.log10(high)), math.floor(math.log10(low)) - 1, -math.ceil(min_decades))
        ticks = (digit * 10.0**power for power in reversed(powers) for digit in digits)
        return cls(title, low, high, tuple(tick for tick in ticks if low <= tick <= high), log=True)

    def fraction(self, values: Floats | float) -> Floats:
        """Return how far along the axis each value lies: 0 at the low end and 1 at the high end.

        On a log axis, zero and negative values lie far below the low end.
        """
        if self.log:
            fractions = np.log(np.maximum(values, self.low * 1e-9) / self.low) / math.log(self.high / self.low)
        else:
            fractions = (np.asarray(values) - self.low) / (self.high - self.low)
        return np.asarray(np.minimum(np.maximum(fractions, -_MAX_OVERSHOOT), _MAX_OVERSHOOT))


class Plot:
    """Lays out two axes in an area, and converts values to pixels.

    `grid` is the rectangle that holds the data. The y title has a row above it, and the x title a row below its ticks.
    """

    def __init__(self, area: pygame.Rect, x: PlotAxis, y: PlotAxis, text_px: int) -> None:
        self.area = area
        self.x = x
        self.y = y
        self.text_px = text_px
        rest = Box(area)
        rest.cut_top(line_height(text_px), gap_px=text_px // 2)
        rest.cut_left(_widest_tick_px(y, text_px), gap_px=text_px // 2)
        rest.cut_right(_widest_tick_px(x, text_px) // 2)
        self.grid = rest.place(max(rest.width, 1), max(self.grid_height_px(area.height, text_px), 1), "topleft")

    @staticmethod
    def grid_height_px(area_height_px: int, text_px: int) -> int:
        """Return the height that the grid will have, from which a caller can choose the number of y ticks."""
        return area_height_px - 3 * line_height(text_px) - text_px // 2 - text_px // 4

    def x_px(self, values: Floats | float) -> Floats:
        return self.grid.left + self.x.fraction(values) * (self.grid.width - 1)

    def y_px(self, values: Floats | float) -> Floats:
        return self.grid.bottom - 1 - self.y.fraction(values) * (self.grid.height - 1)

    def points_px(self, x_values: Floats, y_values: Floats) -> Floats:
        return np.column_stack([self.x_px(x_values), self.y_px(y_values)])

    def draw_axes(self, surface: pygame.Surface) -> tuple[Box, Box]:
        """Draw the grid, ticks and titles. Return the free space beside the y title, and that beside the x title."""
        grid = self.grid
        text_px = self.text_px
        draw_x_ticks(surface, grid, _ticks(self.x, self.x_px(np.array(self.x.ticks))), text_px, text_px // 4)
        draw_y_ticks(surface, grid, _ticks(self.y, self.y_px(np.array(self.y.ticks))), text_px, text_px // 2)
        corners_px = [grid.topleft, (grid.left, grid.bottom - 1), (grid.right - 1, grid.bottom - 1)]
        pygame.draw.lines(surface, SLATE, False, corners_px)
        above = Box(self.area).cut_top(line_height(text_px))
        below = Box(self.area).cut_bottom(line_height(text_px))
        y_title = draw_label(surface, self.y.title, above, text_px, bold=True, shorten=True)
        x_title = draw_label(surface, self.x.title, below, text_px, bold=True, anchor="bottomright", shorten=True)
        above.cut_left(y_title.width, gap_px=text_px)
        below.cut_right(x_title.width, gap_px=text_px)
        return above, below


def _tick_text(value: float) -> str:
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e7 else f"{value:g}"


def _widest_tick_px(axis: PlotAxis, text_px: int) -> int:
    return max((text_width(_tick_text(tick), text_px) for tick in axis.ticks), default=0)


def _ticks(axis: PlotAxis, positions_px: Floats) -> list[Tick]:
    return [Tick(round(at_px), _tick_text(tick)) for tick, at_px in zip(axis.ticks, positions_px.tolist(), strict=True)]


class LegendEntry(NamedTuple):
    """Holds a label, and the swatch that shows how its series is drawn."""

    label: str
    style: SeriesStyle
    swatch: Swatch = "marker"

    def spacing_px(self, text_px: int) -> tuple[int, int]:
        """Return the width before the label, which holds the swatch, and the gap after the label."""
        before, after = _SWATCH_SPACING[self.swatch]
        return text_px * before // 6, text_px * after // 6

    def width_px(self, text_px: int) -> int:
        """Return the width of the swatch, the label and the gap before the next entry."""
        return text_width(self.label, text_px) + sum(self.spacing_px(text_px))


def legend_width_px(entries: Sequence[LegendEntry], text_px: int) -> int:
    """Return the width that `draw_legend` needs for these entries."""
    last_gap_px = entries[-1].spacing_px(text_px)[1] if entries else 0
    return sum(entry.width_px(text_px) for entry in entries) - last_gap_px


def draw_legend(
    surface: pygame.Surface, entries: Iterable[LegendEntry], midleft_px: tuple[int, int], text_px: int
) -> None:
    """Draw a legend in one row, starting from the middle of its left end."""
    row = Box(midleft_px, (0, 0))
    for entry in entries:
        _draw_entry(surface, entry, row.cut_left(entry.width_px(text_px)), text_px, MUTED)


class ColumnLegend:
    """Lays out a legend of many lines in columns, along the bottom of an area, in the styles of `SeriesStyle.nth`.

    If space is short, it drops the parts that all labels share, then shortens the labels, then leaves some out.
    `height_px` is the height that it needs, with a gap above it.
    """

    def __init__(self, labels: list[str], area: pygame.Rect, text_px: int) -> None:
        self._area = Box(area)
        self._text_px = text_px
        self._row_px = round(text_px * 1.3)
        max_rows = max(int(area.height * _MAX_LEGEND_FRACTION) // self._row_px, 1)
        capacity = max_rows * max(area.width // (8 * text_px), 1)
        self._entries = [LegendEntry(label, SeriesStyle.nth(index), "line") for index, label in enumerate(labels)]
        if len(labels) > capacity:
            self._entries[capacity - 1 :] = [
                LegendEntry(f"{len(labels) - capacity + 1} more", SeriesStyle(WHITE), "none")
            ]
        rows = next((rows for rows in range(1, max_rows) if sum(self._column_widths_px(rows)) <= area.width), max_rows)
        self._rows = min(rows, max(len(labels), 1))
        if labels and sum(self._column_widths_px(self._rows)) > area.width:
            shorter = _drop_shared_parts([entry.label for entry in self._entries])
            self._entries = [entry._replace(label=label) for entry, label in zip(self._entries, shorter, strict=True)]
        self.height_px = self._rows * self._row_px + text_px // 3 if labels else 0

    def draw(self, surface: pygame.Surface) -> None:
        widths_px = _fit_widths(self._column_widths_px(self._rows), self._area.width, max_extra_px=3 * self._text_px)
        columns = (
            self._area.copy().cut_bottom(self._rows * self._row_px).split([ColumnSpec(each) for each in widths_px])
        )
        cells = (cell for column in columns for cell in column.rows(self._rows))
        for entry, cell in zip(self._entries, cells, strict=False):
            _draw_entry(surface, entry, cell, self._text_px, WHITE)

    def _column_widths_px(self, rows: int) -> list[int]:
        """Return the width that each column needs to show its labels whole."""
        widths_px = [entry.width_px(self._text_px) for entry in self._entries]
        return [max(widths_px[first : first + rows]) for first in range(0, len(widths_px), rows)]


def _draw_entry(surface: pygame.Surface, entry: LegendEntry, cell: Box, text_px: int, text_colour: Colour) -> None:
    swatch_px, gap_px = entry.spacing_px(text_px)
    swatch, label = cell.split([ColumnSpec(swatch_px), ColumnSpec(None, gap_px)])
    x_px, y_px = swatch.midleft
    colour = entry.style.colour
    match entry.swatch:
        case "marker":
            draw_marker(surface, entry.style, (x_px + text_px // 2, y_px), text_px)
        case "vertical line":
            surface.fill(colour, (x_px + text_px // 2, y_px - text_px // 2, 2, text_px))
        case "square":
            surface.fill(colour, (x_px, y_px - text_px // 3, text_px * 3 // 4, text_px * 3 // 4))
        case "line":
            length_px = swatch_px - text_px // 2
            surface.fill(colour, (x_px, y_px, length_px, 1))
            draw_marker(surface, entry.style, (x_px + length_px // 2, y_px), text_px)
        case "dashes":
            ends_px = np.array([(x_px, y_px), (swatch.right - text_px * 2 // 3, y_px)], float)
            draw_dashes(surface, colour, ends_px, np.ones(2, bool), text_px)
    draw_label(surface, entry.label, label, text_px, text_colour, shorten=True)


def _drop_shared_parts(labels: list[str]) -> list[str]:
    """Return labels such as "Serfoss · 1366×768 · 60°" without the parts that all of them have."""
    parts = [label.split(" · ") for label in labels]
    shared = set(parts[0]).intersection(*parts)
    return [" · ".join(part for part in each if part not in shared) or " · ".join(each) for each in parts]


def _fit_widths(wanted_px: list[int], total_px: int, max_extra_px: int) -> list[int]:
    """Return widths that fit in the total. Spare width is shared equally, and a shortage is taken from the widest."""
    if wanted_px and sum(wanted_px) <= total_px:
        return [each + min((total_px - sum(wanted_px)) // len(wanted_px), max_extra_px) for each in wanted_px]
    cap_px = total_px
    for done, each in enumerate(sorted(wanted_px)):
        cap_px = total_px // (len(wanted_px) - done)
        if each > cap_px:
            break
        total_px -= each
    return [min(each, cap_px) for each in wanted_px]
