"""This module says where each pane and the map lie in the window, and converts positions to window coordinates."""

import math
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np
import pygame

from ...core.arrays import Floats, Ints
from ...optics.screen import Box
from ...render.projection import Projection
from ...world.motion.traffic import Traffic

_Pixels = TypeVar("_Pixels", float, Floats)

GAP_PX = 2  # This separates neighbouring panes.


class Spot(NamedTuple):
    """Holds the position and radius of one aircraft in the window."""

    x_px: float
    y_px: float
    radius_px: float


@dataclass(frozen=True, eq=False)
class Viewport:
    """Maps a part of one pane's virtual screen to a rectangle of the window."""

    projection: Projection
    cell: pygame.Rect  # This is the pane's whole area in the window, including its caption.
    rect: pygame.Rect  # This is the picture's area in the window.
    crop: pygame.Rect  # This is the part of the virtual screen that is shown.
    zoom: float = 1.0  # This is above 1 only when the screens are shown at equal size.

    @classmethod
    def in_cell(
        cls, projection: Projection, cell: pygame.Rect, caption_px: int, selected: int | None, zoom: float
    ) -> "Viewport":
        """Return a viewport that shows as much of a virtual screen as fits in `cell`, below the caption.

        It is centred on the selected aircraft, or else on the screen's centre, as far as the screen's edges allow.
        """
        available = pygame.Rect(cell.left, cell.top + caption_px, max(cell.width, 1), max(cell.height - caption_px, 1))
        screen_rect = pygame.Rect((0, 0), projection.screen.size_px)
        crop = pygame.Rect(0, 0, max(int(available.width / zoom), 1), max(int(available.height / zoom), 1)).clip(
            screen_rect
        )
        crop.center = screen_rect.center
        if selected is not None and projection.on_screen[selected]:
            # Round, because a followed aircraft lies exactly on the corner of a pixel.
            crop.center = round(projection.x_px.item(selected)), round(projection.y_px.item(selected))
        rect = pygame.Rect(0, 0, round(crop.width * zoom), round(crop.height * zoom))
        rect.center = available.center
        return cls(projection, cell, rect, crop.clamp(screen_rect), zoom)

    @property
    def box(self) -> Box:
        """Return the crop as (left, top, width, height)."""
        return self.crop.left, self.crop.top, self.crop.width, self.crop.height

    @property
    def centre_px(self) -> tuple[int, int]:
        """Return the centre of the view in the window, where the crosshair goes.

        `cell` is the pane's whole share of the window. A picture that starts at its corner is cut short only by the
        bars below, so the cell's centre is used.
        """
        return self.cell.center if self.rect.topleft == self.cell.topleft else self.rect.center

    def to_window(self, x_px: _Pixels, y_px: _Pixels) -> tuple[_Pixels, _Pixels]:
        """Convert positions on the virtual screen to positions in the window."""
        return (x_px - self.crop.left) * self.zoom + self.rect.left, (y_px - self.crop.top) * self.zoom + self.rect.top

    def spot_of(self, index: int) -> Spot | None:
        """Return one aircraft's position and radius in the window, or None if its centre is outside the crop."""
        projection = self.projection
        crop = self.crop
        x_px = projection.x_px.item(index)
        y_px = projection.y_px.item(index)
        if not (crop.left <= x_px < crop.right and crop.top <= y_px < crop.bottom and projection.in_front[index]):
            return None
        radius_px = min(projection.radius_px.item(index) * self.zoom, self.rect.width)
        return Spot(*self.to_window(x_px, y_px), radius_px)

    def aircraft_positions(self) -> "AircraftPositions":
        """Return the window positions of the aircraft that are inside the crop."""
        projection = self.projection
        (indices,) = projection.within(self.box).nonzero()
        x_px, y_px = self.to_window(projection.x_px[indices], projection.y_px[indices])
        return AircraftPositions(
            indices, x_px, y_px, np.minimum(projection.radius_px[indices] * self.zoom, self.rect.width)
        )


@dataclass(frozen=True)
class MapViewport:
    """Maps an area of the ground to a rectangle of the window, with north up."""

    rect: pygame.Rect
    centre_m: tuple[float, float]  # This is the (east, north) position that is shown at the rectangle's centre.
    m_per_px: float

    def to_px(self, east_m: Floats | float, north_m: Floats | float) -> Floats:
        """Convert ground positions to window positions, as an array whose first axis is (x, y)."""
        x_px = self.rect.centerx + (east_m - self.centre_m[0]) / self.m_per_px
        return np.array([x_px, self.rect.centery - (north_m - self.centre_m[1]) / self.m_per_px])

    def locate(self, traffic: Traffic) -> tuple[Ints, Floats, Floats]:
        """Return the indices of the aircraft that are on the map, and their x and y positions in the window."""
        x_px, y_px = self.to_px(traffic.position_m[:, 0], traffic.position_m[:, 1])
        rect = self.rect
        inside = (x_px >= rect.left) & (x_px < rect.right) & (y_px >= rect.top) & (y_px < rect.bottom)
        (indices,) = (inside & traffic.present).nonzero()
        return indices, x_px[indices], y_px[indices]


@dataclass(frozen=True, eq=False)
class AircraftPositions:
    """Holds the window positions and radii of some aircraft, in a picture or on the map, as parallel arrays."""

    indices: Ints  # These are the aircraft's indices in the traffic.
    x_px: Floats
    y_px: Floats
    radius_px: Floats

    def __getitem__(self, chosen: np.ndarray) -> "AircraftPositions":
        return AircraftPositions(self.indices[chosen], self.x_px[chosen], self.y_px[chosen], self.radius_px[chosen])

    def _distances_px(self, at_px: tuple[int, int]) -> Floats:
        return np.asarray(np.hypot(self.x_px - at_px[0], self.y_px - at_px[1]))

    def near(self, at_px: tuple[int, int], tolerance_px: float) -> "AircraftPositions":
        """Return the aircraft within `tolerance_px` of a point. The tolerance lets a trackpad hit a single pixel."""
        return self[self._distances_px(at_px) <= self.radius_px + tolerance_px]

    def pick(self, at_px: tuple[int, int], tolerance_px: float) -> int | None:
        """Return the index of the aircraft nearest to a click, or None if none is within `tolerance_px` of it."""
        near = self.near(at_px, tolerance_px)
        return int(near.indices[near._distances_px(at_px).argmin()]) if len(near.indices) else None


def grid(area: pygame.Rect, count: int, columns: int | None = None) -> list[pygame.Rect]:
    """Divide an area into `count` equal cells. By default, use the number of columns that gives the largest cells."""

    def cell_px(columns: int) -> tuple[int, int]:
        rows = math.ceil(count / columns)
        return (area.width + GAP_PX) // columns - GAP_PX, (area.height + GAP_PX) // rows - GAP_PX

    columns = columns or max(range(count, 0, -1), key=lambda each: min(cell_px(each)[0], cell_px(each)[1] * 1.3))
    width_px, height_px = (max(side_px, 1) for side_px in cell_px(columns))
    cells = []
    for number in range(count):
        row, column = divmod(number, columns)
        missing = max((row + 1) * columns - count, 0)  # A short last row is centred.
        left_px = area.left + (2 * column + missing) * (width_px + GAP_PX) // 2
        cells.append(pygame.Rect(left_px, area.top + row * (height_px + GAP_PX), width_px, height_px))
    return cells


def subtract_rects(area: pygame.Rect, covers: list[pygame.Rect]) -> list[pygame.Rect]:
    """Return disjoint rectangles that make up the part of `area` outside all of `covers`.

    Clearing only those rectangles is much faster than clearing the whole area.
    """
    remainders = [area]
    for cover in covers:
        for remainder in [remainders.pop(number) for number in reversed(cover.collidelistall(remainders))]:
            hole = remainder.clip(cover)
            above = pygame.Rect(remainder.left, remainder.top, remainder.width, hole.top - remainder.top)
            below = pygame.Rect(remainder.left, hole.bottom, remainder.width, remainder.bottom - hole.bottom)
            left = pygame.Rect(remainder.left, hole.top, hole.left - remainder.left, hole.height)
            right = pygame.Rect(hole.right, hole.top, remainder.right - hole.right, hole.height)
            remainders += filter(None, (above, below, left, right))
    return remainders
