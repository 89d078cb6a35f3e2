"""Range against time, over a strip for each viewer. The window and the HTML page show the same one."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pygame

from ...core.formatting import clock_text
from ...core.units import range_unit
from ...ui.plotting import GRID, PlotAxis, draw_line
from ...ui.text import GREEN, MUTED, NAVY, WHITE, Colour, fit, line_height, width_of, write
from ...visibility.viewer import Viewer
from .contact import Contact
from .geometry import PairGeometry
from .strip import SEEN, State, Strip
from .summary import cause_text, viewer_name

# Bright while it is seen, and dim while it is lost.
COLOURS: dict[State, Colour] = {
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
}
_TICKS_S = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600)
_NAMES = 8  # text sizes, at least, for the column of names


class Span(NamedTuple):
    start_s: float
    end_s: float

    @property
    def length_s(self) -> float:
        return max(self.end_s - self.start_s, 1e-3)

    def holds(self, time_s: float) -> bool:
        return self.start_s <= time_s <= self.end_s

    def x_px(self, time_s: float, across: pygame.Rect) -> int:
        return across.left + round(min(max((time_s - self.start_s) / self.length_s, 0), 1) * (across.width - 1))

    def time_at_s(self, x_px: int, across: pygame.Rect) -> float:
        return self.start_s + min(max((x_px - across.left) / max(across.width - 1, 1), 0), 1) * self.length_s


class Timeline:
    """Laid out in an area, of which the plot takes what the strips and the times leave."""

    def __init__(self, area: pygame.Rect, viewers: Sequence[Viewer], span: Span, text_px: int) -> None:
        self._area = area
        self._span = span
        self._text_px = text_px
        self._viewers = viewers
        strips = len(viewers)
        names_px = max([_NAMES * text_px, *(width_of(viewer_name(each), text_px) + text_px for each in viewers)])
        row_px = line_height(text_px)
        left_px = area.left + min(names_px, area.width // 3)
        self.grid = pygame.Rect(left_px, area.top, max(area.right - left_px, 1), max(area.height - row_px, 1))
        self.plot = self.grid.move_to(height=max(self.grid.height - strips * row_px - text_px // 4, 1))
        tops_px = range(self.grid.bottom - strips * row_px, self.grid.bottom, row_px)
        self.rows = [pygame.Rect(left_px, top_px + 1, self.grid.width, row_px - 1) for top_px in tops_px]

    def draw(self, surface: pygame.Surface, contact: Contact) -> None:
        self._draw_times(surface)
        if contact.track:
            self._draw_range(surface, contact.track)
        room_px = self.grid.left - self._area.left - self._text_px // 2
        for viewer, row in zip(self._viewers, self.rows, strict=True):
            name = fit(viewer_name(viewer), self._text_px, room_px)
            write(surface, name, (self._area.left, row.centery), self._text_px, anchor="midleft")
            pygame.draw.rect(surface, GRID, row, 1)
            if (strip := contact.strips.get(viewer)) and (strip.looks or strip.done):
                self._draw_strip(surface, row, strip)

    def _draw_times(self, surface: pygame.Surface) -> None:
        span = self._span
        grid = self.grid
        text_px = self._text_px
        least_s = span.length_s * 6 * text_px / grid.width
        step_s = next((each for each in _TICKS_S if each >= least_s), math.ceil(least_s / 3600) * 3600)
        for count in range(math.ceil(span.start_s / step_s), math.floor(span.end_s / step_s) + 1):
            x_px = span.x_px(count * step_s, grid)
            text = clock_text(count * step_s)
            surface.fill(GRID, (x_px, grid.top, 1, grid.height))
            middle_px = min(x_px, surface.width - width_of(text, text_px) // 2 - 1)
            write(surface, text, (middle_px, grid.bottom), text_px, MUTED, anchor="midtop")

    def _draw_range(self, surface: pygame.Surface, track: PairGeometry) -> None:
        span = self._span
        plot = self.plot
        text_px = self._text_px
        unit = range_unit()
        write(surface, f"Range, {unit.name}", (self._area.left, plot.centery), text_px, MUTED, anchor="midleft")
        first_px, last_px = (span.x_px(each, plot) for each in track.time_s[[0, -1]].tolist())
        if first_px == last_px:
            return
        x_px = np.arange(first_px, last_px + 1)
        time_s = span.start_s + (x_px - plot.left) / (plot.width - 1) * span.length_s
        ranges = np.maximum(np.interp(time_s, track.time_s, track.range_m), 10) / unit.size
        axis = PlotAxis.logarithmic("", ranges.min() / 1.8, ranges.max() * 1.8, plot.height // text_px)
        for tick in axis.ticks:
            y_px = plot.bottom - 1 - round(float(axis.share(tick)) * (plot.height - 1))
            surface.fill(GRID, (plot.left, y_px, plot.width, 1))
            y_px = min(max(y_px, plot.top + text_px // 3), plot.bottom - text_px // 3)
            write(surface, f"{tick:g}", (plot.left - text_px // 3, y_px), text_px * 7 // 8, MUTED, anchor="midright")
        points_px = np.column_stack([x_px, plot.bottom - 1 - axis.share(ranges) * (plot.height - 1)])
        draw_line(surface, WHITE, points_px[:: 2 if len(x_px) > 3 else 1], text_px)

    def _draw_strip(self, surface: pygame.Surface, row: pygame.Rect, strip: Strip) -> None:
        span = self._span
        text_px = self._text_px * 11 // 12
        for start_s, end_s, state in strip.stretches:
            if end_s >= span.start_s and start_s <= span.end_s:
                left_px = span.x_px(start_s, row)
                right_px = span.x_px(end_s, row)
                part = pygame.Rect(left_px, row.top, right_px - left_px + 1, row.height)
                surface.fill(COLOURS[state], part)
                if width_of(text := cause_text(state), text_px) + text_px // 2 < part.width:
                    write(surface, text, part.center, text_px, NAVY if state in SEEN else WHITE, anchor="center")
