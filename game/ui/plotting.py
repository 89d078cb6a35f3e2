"""Axes, ticks, lines and markers for graphs on a dark panel."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np
import pygame

from ..core.arrays import Bools, Floats
from .text import AMBER, GREEN, MUTED, NAVY, RED, SLATE, WHITE, Colour, fit, line_height, width_of, write

GRID: Colour = (33, 45, 64)
_COLOURS = (WHITE, AMBER, (96, 190, 255), GREEN, RED, (200, 160, 255), (80, 222, 214), (255, 150, 210), (200, 214, 90))
_OVERSAMPLING = 6
_OFF_THE_PLOT = 10  # plot sizes; SDL would walk a line to a point any farther away


def _ring(radii: tuple[float, ...], turn_deg: float = 0) -> Floats:
    """Corners evenly spaced, clockwise from the top."""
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
# As (shape, hollow). The least alike come first, since the smallest charts use only those.
_MARKERS = (
    *(("circle", False), ("square", True), ("up", False), ("cross", False), ("diamond", True), ("down", False)),
    *(("plus", False), ("circle", True), ("square", False), ("up", True), ("star", False), ("diamond", False)),
    *(("down", True), ("hourglass", False), ("right", False), ("left", True), ("bow", False), ("left", False)),
    ("right", True),
)


@dataclass(frozen=True)
class Style:
    """How one series looks. The marker alone is enough to tell it from the others."""

    colour: Colour
    shape: str = "circle"
    hollow: bool = False

    @classmethod
    def nth(cls, index: int) -> Self:
        return cls(_COLOURS[index % len(_COLOURS)], *_MARKERS[index % len(_MARKERS)])


@lru_cache(maxsize=256)
def _marker(style: Style, radius_px: float) -> pygame.Surface:
    side_px = 2 * math.ceil(radius_px * 1.15 + 1) + 1  # odd, so that it centres on a pixel
    large = pygame.Surface((side_px * _OVERSAMPLING,) * 2, pygame.SRCALPHA)
    large.fill((*NAVY, 0))
    # The dark rim parts the marker from the lines under it.
    layers = [(NAVY, radius_px + 1.3), (style.colour, radius_px)] + style.hollow * [(NAVY, radius_px * 0.54)]
    for colour, size_px in layers:
        corners = (_OUTLINES[style.shape] * size_px + side_px / 2) * _OVERSAMPLING
        pygame.draw.polygon(large, colour, corners.tolist())
    return pygame.transform.smoothscale(large, (side_px, side_px))


def draw_marker(surface: pygame.Surface, style: Style, at_px: tuple[float, float], text_px: float) -> None:
    """Sized to go with text of `text_px`."""
    marker = _marker(style, text_px * 0.4)
    surface.blit(marker, (round(at_px[0]) - marker.width // 2, round(at_px[1]) - marker.height // 2))


def draw_line(surface: pygame.Surface, colour: Colour, points_px: Floats, text_px: int) -> None:
    """Through (count, 2) points. pygame's smooth lines are one pixel wide, so several are laid side by side."""
    reach_px = text_px / 40
    for shift_px in ((-reach_px, 0), (reach_px, 0), (0, -reach_px), (0, reach_px)):
        pygame.draw.aalines(surface, colour, False, (points_px + shift_px).tolist())


def draw_dashes(surface: pygame.Surface, colour: Colour, points_px: Floats, shown: Bools, text_px: int) -> None:
    """Along the parts of a line whose points are `shown`."""
    stretch_px = np.hypot(*np.diff(points_px, axis=0).T) * (shown[1:] | shown[:-1])
    along_px = np.concatenate([[0], stretch_px.cumsum()])
    ends_px = np.arange(0.01, along_px[-1], text_px * 0.7)[:, None] + (0, text_px * 0.32)
    x_px, y_px = (np.interp(ends_px, along_px, each) for each in points_px.T)
    # A dash that spans a hidden part would join two separate runs.
    whole = np.hypot(np.diff(x_px), np.diff(y_px))[:, 0] < text_px * 0.33
    for start, end in np.stack([x_px, y_px], axis=2)[whole].tolist():
        pygame.draw.aaline(surface, colour, start, end)


def draw_swatch(surface: pygame.Surface, style: Style, left_px: tuple[int, int], text_px: int) -> None:
    """A legend's sample of a line, `swatch_width_px` wide with the gap after it, from its left end."""
    x_px, y_px = left_px
    length_px = swatch_width_px(text_px) - text_px // 2
    surface.fill(style.colour, (x_px, y_px, length_px, 1))
    draw_marker(surface, style, (x_px + length_px // 2, y_px), text_px)


def swatch_width_px(text_px: int) -> int:
    return 2 * text_px


def _tick_text(value: float) -> str:
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e7 else f"{value:g}"


@dataclass(frozen=True)
class PlotAxis:
    title: str
    low: float
    high: float
    ticks: tuple[float, ...]
    log: bool = False

    @classmethod
    def linear(cls, title: str, low: float, high: float, most_steps: int) -> Self:
        """With ticks at a round step. `high` must be above `low`."""
        least = (high - low) / max(most_steps, 1)
        power = 10.0 ** math.floor(math.log10(least))
        step = next(power * each for each in (1, 2, 5, 10) if power * each >= least * (1 - 1e-9))
        counts = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
        return cls(title, low, high, tuple(count * step for count in counts))

    @classmethod
    def logarithmic(cls, title: str, low: float, high: float, most_steps: int) -> Self:
        """With ticks at 1, 2 and 5 times the powers of ten, or at fewer where those would crowd."""
        least_decades = math.log10(high / low) / max(most_steps, 1)
        leads = (1, 2, 5) if least_decades <= 0.3 else (1, 3) if least_decades <= 0.47 else (1,)
        powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
        ticks = (lead * 10.0**power for power in powers if power % math.ceil(least_decades) == 0 for lead in leads)
        return cls(title, low, high, tuple(tick for tick in ticks if low <= tick <= high), log=True)

    def share(self, values: Floats | float) -> Floats:
        """0 at the low end and 1 at the high end. What a log axis cannot show lies far below it."""
        if self.log:
            shares = np.log(np.maximum(values, self.low * 1e-9) / self.low) / math.log(self.high / self.low)
        else:
            shares = (np.asarray(values) - self.low) / (self.high - self.low)
        return np.asarray(np.minimum(np.maximum(shares, -_OFF_THE_PLOT), _OFF_THE_PLOT))


class Plot:
    """Two axes laid out in an area. The y title has a row above the grid, and the x title one below the ticks."""

    def __init__(self, area: pygame.Rect, x: PlotAxis, y: PlotAxis, text_px: int) -> None:
        self.area = area
        self.x = x
        self.y = y
        self.text_px = text_px
        left_px = max((width_of(_tick_text(tick), text_px) for tick in y.ticks), default=0) + text_px // 2
        right_px = max((width_of(_tick_text(tick), text_px) for tick in x.ticks), default=0) // 2
        top_px = line_height(text_px) + text_px // 2
        width_px = area.width - left_px - right_px
        height_px = self.grid_height_px(area.height, text_px)
        self.grid = pygame.Rect(area.left + left_px, area.top + top_px, max(width_px, 1), max(height_px, 1))

    @staticmethod
    def grid_height_px(area_height_px: int, text_px: int) -> int:
        """For choosing how many ticks the y axis can have."""
        return area_height_px - 3 * line_height(text_px) - text_px // 2 - text_px // 4

    def x_px(self, values: Floats | float) -> Floats:
        return self.grid.left + self.x.share(values) * (self.grid.width - 1)

    def y_px(self, values: Floats | float) -> Floats:
        return self.grid.bottom - 1 - self.y.share(values) * (self.grid.height - 1)

    def points_px(self, x_values: Floats, y_values: Floats) -> Floats:
        return np.column_stack([self.x_px(x_values), self.y_px(y_values)])

    def draw_axes(self, surface: pygame.Surface) -> tuple[pygame.Rect, pygame.Rect]:
        """Returns the room that is left beside the y title and beside the x title."""
        area = self.area
        grid = self.grid
        text_px = self.text_px
        for tick, x_px in zip(self.x.ticks, self.x_px(np.array(self.x.ticks)).round().tolist(), strict=True):
            surface.fill(GRID, (x_px, grid.top, 1, grid.height))
            write(surface, _tick_text(tick), (x_px, grid.bottom + text_px // 4), text_px, MUTED, anchor="midtop")
        for tick, y_px in zip(self.y.ticks, self.y_px(np.array(self.y.ticks)).round().tolist(), strict=True):
            surface.fill(GRID, (grid.left, y_px, grid.width, 1))
            write(surface, _tick_text(tick), (grid.left - text_px // 2, y_px), text_px, MUTED, anchor="midright")
        pygame.draw.lines(
            surface, SLATE, False, [grid.topleft, (grid.left, grid.bottom - 1), (grid.right - 1, grid.bottom - 1)]
        )
        y_title, x_title = (fit(axis.title, text_px, area.width, bold=True) for axis in (self.y, self.x))
        above = write(surface, y_title, area.topleft, text_px, bold=True)
        below = write(surface, x_title, area.bottomright, text_px, bold=True, anchor="bottomright")
        return (
            pygame.Rect(above.right + text_px, above.top, area.width - above.width - text_px, above.height),
            pygame.Rect(area.left, below.top, area.width - below.width - text_px, below.height),
        )
