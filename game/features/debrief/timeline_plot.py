"""This module draws the debrief's timeline: a plot of range against time, above a bar for each viewer.

A bar's colours show when that viewer saw the aircraft, and why not at other times. The window and the HTML page
both use this module.
"""

from collections.abc import Sequence
from typing import NamedTuple, cast

import numpy as np
import pygame

from ...core.arrays import Bools, clamp, true_runs
from ...core.formatting import clock_text
from ...core.units import range_unit
from ...ui.layout import Box, ColumnSpec, TableLayout, draw_label
from ...ui.plotting import GRID, PlotAxis, Tick, clock_ticks_s, draw_line, draw_x_ticks, draw_y_ticks
from ...ui.text import AMBER, GREEN, MUTED, NAVY, RED, WHITE, Colour, line_height, text_width
from ...visibility.viewer import Viewer
from .attention import Attention, AttentionState
from .geometry import PairGeometry
from .judging import SEEN, State
from .pair_visibility import PairVisibility
from .summary import cause_text, viewer_label
from .tacview.periods import Period
from .unknowns import UNKNOWN, UNPLACED, is_any_of
from .visibility_timeline import StateInterval

UNKNOWN_COLOUR: Colour = (30, 30, 34)  # An unknown stretch is also hatched.
_HATCH_COLOUR: Colour = (84, 84, 92)
# The colours are bright for states in which the aircraft is seen, and dim for those in which it is not.
STATE_COLOURS: dict[State, Colour] = {
    "aspect readable": GREEN,
    "a speck": (96, 170, 255),
    "too small": (44, 54, 72),
    "haze": (72, 86, 104),
    "cloud": (52, 104, 108),
    "background cloud": (108, 110, 116),
    "ground clutter": (92, 82, 44),
    "sun": (150, 80, 28),
    "dusk": (66, 52, 112),
    "cockpit": (112, 54, 78),
    **dict.fromkeys(UNKNOWN, UNKNOWN_COLOUR),
    "absent": NAVY,
}
ATTENTION_COLOURS: dict[AttentionState, Colour] = {
    **cast(dict[AttentionState, Colour], STATE_COLOURS),
    "in view": GREEN,
    "looked away": RED,
    "no head data": UNKNOWN_COLOUR,
}
VIEW_LABEL = "You had him in view"
_OUT_OF_VIEW_SHADE = (96, 96, 96)  # A bar's colours are multiplied by this while the player looked elsewhere.
_MIN_NAME_COLUMN_EM = 8  # An em is the size of the text.
_MIN_TICK_SPACING_EM = 6


class TimeSpan(NamedTuple):
    """Holds an interval of the recording's time, and converts between its times and positions across a rectangle."""

    start_s: float
    end_s: float

    @property
    def length_s(self) -> float:
        return max(self.end_s - self.start_s, 1e-3)

    def contains(self, time_s: float) -> bool:
        return self.start_s <= time_s <= self.end_s

    def x_px(self, time_s: float, rect: pygame.Rect) -> int:
        """Return the column of pixels for a time, clamped to the rectangle."""
        return rect.left + round(clamp((time_s - self.start_s) / self.length_s, 0, 1) * (rect.width - 1))

    def time_at_s(self, x_px: int, rect: pygame.Rect) -> float:
        """Return the time at a column of pixels, clamped to the interval."""
        return self.start_s + clamp((x_px - rect.left) / max(rect.width - 1, 1), 0, 1) * self.length_s


class TimelinePlot:
    """Lays out and draws the timeline in an area, with names on the left and times along the bottom.

    `grid` is the part that time runs across. It holds `plot`, for the range, and under that `rows`, one per viewer.
    If `with_view` is True, `view_row` lies between them, for the times at which the player had the aircraft in view.
    """

    def __init__(
        self, area: pygame.Rect, viewers: Sequence[Viewer], span: TimeSpan, text_px: int, with_view: bool
    ) -> None:
        self._span = span
        self._text_px = text_px
        self._viewers = viewers
        row_px = line_height(text_px)
        self._labels = [*([VIEW_LABEL] if with_view else []), *map(viewer_label, viewers)]
        widths_px = (text_width(label, text_px) + text_px for label in self._labels)
        names_px = min(max([_MIN_NAME_COLUMN_EM * text_px, *widths_px]), area.width // 3)
        columns = ColumnSpec(names_px - text_px // 2, text_px // 2), ColumnSpec(max(area.width - names_px, 1))
        body = Box(area).cut_top(max(area.height - row_px, 1))
        _, self.grid = body.split(columns)
        bars = body.cut_bottom(len(self._labels) * row_px, gap_px=text_px // 4)
        body.height = max(body.height, 1)
        self._plot_title, self.plot = body.split(columns)
        table_rows = TableLayout(columns, row_px - 1, gap_px=1).rows(bars.move(0, 1), len(self._labels))
        self._names = [row.cells[0] for row in table_rows]
        self._bars = [row.cells[1] for row in table_rows]
        self.view_row = self._bars[0] if with_view else None
        self.rows = self._bars[len(self._bars) - len(viewers) :]

    def draw(self, surface: pygame.Surface, contact: PairVisibility, attention: Attention | None) -> None:
        """Draw all that is known so far. `attention` is None until the player's timeline has been begun."""
        self._draw_time_ticks(surface)
        if contact.geometry:
            self._draw_range(surface, contact.geometry, is_any_of(contact.unknown, UNPLACED))
        for label, name, row in zip(self._labels, self._names, self._bars, strict=True):
            draw_label(surface, label, name, self._text_px, shorten=True)
            pygame.draw.rect(surface, GRID, row, 1)
        for viewer, row in zip(self._viewers, self.rows, strict=True):
            if timeline := contact.readable_timeline(viewer):
                self._draw_bar(surface, row, timeline.intervals, attention.out_of_view if attention else [])
        if attention:
            self._mark_losses(surface, attention)
            if self.view_row:
                self._draw_bar(surface, self.view_row, attention.intervals, [])

    def _mark_losses(self, surface: pygame.Surface, attention: Attention) -> None:
        """Draw a small triangle at the foot of the plot where each loss of sight starts."""
        side_px = self._text_px // 2
        y_px = self.plot.bottom + self._text_px // 4
        for loss in attention.losses:
            if self._span.contains(loss.from_s):
                x_px = self._span.x_px(loss.from_s, self.plot)
                corners_px = (
                    (x_px, y_px),
                    (x_px - side_px * 2 // 3, y_px - side_px),
                    (x_px + side_px * 2 // 3, y_px - side_px),
                )
                pygame.draw.polygon(surface, AMBER, corners_px)

    def _draw_time_ticks(self, surface: pygame.Surface) -> None:
        span = self._span
        min_step_s = span.length_s * _MIN_TICK_SPACING_EM * self._text_px / self.grid.width
        times_s = clock_ticks_s(span.start_s, span.end_s, min_step_s)
        ticks = [Tick(span.x_px(time_s, self.grid), clock_text(time_s)) for time_s in times_s]
        draw_x_ticks(surface, self.grid, ticks, self._text_px, gap_px=0, right_px=surface.width - 1)

    def _draw_range(self, surface: pygame.Surface, geometry: PairGeometry, unplaced: Bools) -> None:
        """Plot the range, with a break wherever a sample is `unplaced` because the recording does not give it."""
        span = self._span
        plot = self.plot
        text_px = self._text_px
        unit = range_unit()
        draw_label(surface, f"Range, {unit.name}", self._plot_title, text_px, MUTED)
        first_px, last_px = (span.x_px(each, plot) for each in geometry.time_s[[0, -1]].tolist())
        if first_px == last_px:
            return
        x_px = np.arange(first_px, last_px + 1)
        time_s = span.start_s + (x_px - plot.left) / (plot.width - 1) * span.length_s
        ranges = np.maximum(np.interp(time_s, geometry.time_s, geometry.range_m), 10) / unit.size
        known = ~unplaced[np.maximum(geometry.time_s.searchsorted(time_s, "right") - 1, 0)]
        if not known.any():
            return
        axis = PlotAxis.logarithmic("", ranges[known].min() / 1.8, ranges[known].max() * 1.8, plot.height // text_px)
        ticks = [
            Tick(plot.bottom - 1 - round(float(axis.fraction(tick)) * (plot.height - 1)), f"{tick:g}")
            for tick in axis.ticks
        ]
        draw_y_ticks(surface, plot, ticks, text_px * 7 // 8, gap_px=text_px // 3, inset_px=text_px // 3)
        points_px = np.column_stack([x_px, plot.bottom - 1 - axis.fraction(ranges) * (plot.height - 1)])
        for first, stop in true_runs(known).tolist():
            if stop - first > 1:
                draw_line(surface, WHITE, points_px[first : stop : 2 if stop - first > 3 else 1], text_px)

    def _draw_bar(
        self,
        surface: pygame.Surface,
        row: pygame.Rect,
        intervals: Sequence[StateInterval[AttentionState]],
        out_of_view: Sequence[Period],
    ) -> None:
        """Draw one bar, coloured by state, with labels where they fit. It is darker in the periods `out_of_view`."""
        text_px = self._text_px * 11 // 12
        parts = [(part, state) for start_s, end_s, state in intervals if (part := self._part(row, start_s, end_s))]
        for part, state in parts:
            surface.fill(ATTENTION_COLOURS[state], part)
            if ATTENTION_COLOURS[state] == UNKNOWN_COLOUR:
                _hatch(surface, part)
        shaded = np.zeros(row.width, bool)
        for part in filter(None, (self._part(row, *period) for period in out_of_view)):
            shaded[part.left - row.left : part.right - row.left] = True
        for first, stop in true_runs(shaded).tolist():
            part = row.move_to(left=row.left + first, width=stop - first)
            surface.fill(_OUT_OF_VIEW_SHADE, part, pygame.BLEND_RGB_MULT)
        for part, state in parts:
            width_px = text_width(text := cause_text(state), text_px)
            if width_px + text_px // 2 < part.width:
                under_text = shaded[part.centerx - row.left - width_px // 2 :][:width_px]
                bright = state in (*SEEN, "in view", "looked away") and not under_text.any()
                if bright or state not in SEEN or under_text.all():
                    draw_label(surface, text, part, text_px, NAVY if bright else WHITE, anchor="center")

    def _part(self, row: pygame.Rect, start_s: float, end_s: float) -> pygame.Rect | None:
        """Return the part of a bar that covers a period, or None if the period is not on show."""
        span = self._span
        if end_s < span.start_s or start_s > span.end_s:
            return None
        left_px = span.x_px(start_s, row)
        return row.move_to(left=left_px, width=span.x_px(end_s, row) - left_px + 1)


def _hatch(surface: pygame.Surface, rect: pygame.Rect) -> None:
    """Draw diagonal lines across a rectangle."""
    if not (rect := rect.clip(surface.get_rect())):
        return
    inside = surface.subsurface(rect)
    for x_px in range(-rect.height, rect.width, max(rect.height // 2, 2)):
        pygame.draw.line(inside, _HATCH_COLOUR, (x_px, rect.height), (x_px + rect.height, 0))
