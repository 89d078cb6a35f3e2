"""Where each pane lies in the window, and which part of its virtual screen it shows."""

import math
from dataclasses import dataclass

import numpy as np
import pygame

from ...core.arrays import Floats
from ...optics.screen import Box
from ...render.projection import Projection

GAP_PX = 2


@dataclass(frozen=True, eq=False)
class Viewport:
    projection: Projection
    cell: pygame.Rect  # in the window, with its caption
    rect: pygame.Rect  # in the window: the picture
    crop: pygame.Rect  # on the virtual screen
    zoom: float = 1.0  # above 1 only in equal-size mode

    @classmethod
    def fitted(
        cls, projection: Projection, cell: pygame.Rect, caption_px: int, selected: int | None, zoom: float
    ) -> "Viewport":
        """Centred on the selected aircraft, or else on the boresight, as far as the screen's edges allow."""
        room = pygame.Rect(cell.left, cell.top + caption_px, max(cell.width, 1), max(cell.height - caption_px, 1))
        whole = pygame.Rect((0, 0), projection.screen.size_px)
        crop = pygame.Rect(0, 0, max(int(room.width / zoom), 1), max(int(room.height / zoom), 1)).clip(whole)
        crop.center = whole.center
        if selected is not None and projection.on_screen[selected]:
            # Rounded, since a followed aircraft sits right on the corner of a pixel.
            crop.center = round(projection.x_px[selected]), round(projection.y_px[selected])
        rect = pygame.Rect(0, 0, round(crop.width * zoom), round(crop.height * zoom))
        rect.center = room.center
        return cls(projection, cell, rect, crop.clamp(whole), zoom)

    @property
    def box(self) -> Box:
        return self.crop.left, self.crop.top, self.crop.width, self.crop.height

    @property
    def middle_px(self) -> tuple[int, int]:
        """In the window. A picture that fills its cell's width from the top is cut short only by the hints."""
        return self.cell.center if self.rect.topleft == self.cell.topleft else self.rect.center

    def to_window(self, x_px: Floats, y_px: Floats) -> tuple[Floats, Floats]:
        return (x_px - self.crop.left) * self.zoom + self.rect.left, (y_px - self.crop.top) * self.zoom + self.rect.top

    def places(self) -> "AircraftPlaces":
        projection = self.projection
        (which,) = projection.within(self.box).nonzero()
        x_px, y_px = self.to_window(projection.x_px[which], projection.y_px[which])
        return AircraftPlaces(which, x_px, y_px, np.minimum(projection.radius_px[which] * self.zoom, self.rect.width))


@dataclass(frozen=True, eq=False)
class AircraftPlaces:
    """Where some aircraft are in the window, in a picture or on the map."""

    which: np.ndarray
    x_px: Floats
    y_px: Floats
    radius_px: Floats

    def __getitem__(self, chosen: np.ndarray) -> "AircraftPlaces":
        return AircraftPlaces(self.which[chosen], self.x_px[chosen], self.y_px[chosen], self.radius_px[chosen])

    def _apart_px(self, at_px: tuple[int, int]) -> Floats:
        return np.asarray(np.hypot(self.x_px - at_px[0], self.y_px - at_px[1]))

    def near(self, at_px: tuple[int, int], slack_px: float) -> "AircraftPlaces":
        """The slack lets a trackpad hit one that is a pixel wide."""
        return self[self._apart_px(at_px) <= self.radius_px + slack_px]

    def pick(self, at_px: tuple[int, int], slack_px: float) -> int | None:
        """The aircraft that a click means."""
        near = self.near(at_px, slack_px)
        return int(near.which[near._apart_px(at_px).argmin()]) if len(near.which) else None


def grid(area: pygame.Rect, count: int, columns: int | None = None) -> list[pygame.Rect]:
    """Equal cells, by default in whichever number of columns leaves them roomiest."""

    def cell_px(columns: int) -> tuple[int, int]:
        rows = math.ceil(count / columns)
        return (area.width + GAP_PX) // columns - GAP_PX, (area.height + GAP_PX) // rows - GAP_PX

    columns = columns or max(range(count, 0, -1), key=lambda each: min(cell_px(each)[0], cell_px(each)[1] * 1.3))
    width_px, height_px = (max(side_px, 1) for side_px in cell_px(columns))
    cells = []
    for number in range(count):
        row, column = divmod(number, columns)
        missing = max((row + 1) * columns - count, 0)  # a short last row is centred
        left_px = area.left + (2 * column + missing) * (width_px + GAP_PX) // 2
        cells.append(pygame.Rect(left_px, area.top + row * (height_px + GAP_PX), width_px, height_px))
    return cells


def uncovered(area: pygame.Rect, covers: list[pygame.Rect]) -> list[pygame.Rect]:
    """What the covers leave of an area. Clearing only that is much faster than clearing it all."""
    rests = [area]
    for cover in covers:
        for rest in [rests.pop(number) for number in reversed(cover.collidelistall(rests))]:
            hole = rest.clip(cover)
            above = pygame.Rect(rest.left, rest.top, rest.width, hole.top - rest.top)
            below = pygame.Rect(rest.left, hole.bottom, rest.width, rest.bottom - hole.bottom)
            left = pygame.Rect(rest.left, hole.top, hole.left - rest.left, hole.height)
            right = pygame.Rect(hole.right, hole.top, rest.right - hole.right, hole.height)
            rests += filter(None, (above, below, left, right))
    return rests
