"""This module shows a picture of any size in part of the window, with zoom and a magnifier."""

import math
from functools import reduce

import numpy as np
import pygame

from ...core.arrays import clamp
from ...render.pixels import pixels_of
from ...ui.text import SLATE
from ...ui.widgets import Point

_ZOOM_PER_NOTCH = 1.4
_MAX_SCALE = 8  # This is in window pixels per picture pixel.
_CLICK_ERROR_PX = 6  # A click on a trackpad may miss by this much in the window.
# These limit the click tolerance, in the picture's pixels. The lower limit is about the area that the loupe shows.
_MIN_TOLERANCE_PX = 36
_MAX_TOLERANCE_PX = 64


class ImageViewer:
    """Fits a picture to an area, zooms about the pointer, and converts between the window's and picture's pixels."""

    def __init__(self, picture: pygame.Surface) -> None:
        self._picture = picture
        self.rect = pygame.Rect()  # The picture is shown in this part of the window.
        self._visible = picture.get_rect()  # This part of the picture fills `rect`.
        self._zoom = 1.0
        # Zooming keeps this point of the picture at this point of the window.
        self._picture_pivot_px: Point = (0, 0)
        self._window_pivot_px: Point = (0, 0)
        self._scaled = pygame.Surface((0, 0))

    @property
    def scale(self) -> float:
        """Return the number of window pixels for each pixel of the picture."""
        return max(self.rect.width, 1) / self._visible.width

    @property
    def click_tolerance_px(self) -> int:
        """Return how far a click may miss its target, in the picture's pixels."""
        return clamp(math.ceil(_CLICK_ERROR_PX / self.scale), _MIN_TOLERANCE_PX, _MAX_TOLERANCE_PX)

    def to_picture(self, at_px: Point) -> Point:
        """Return the pixel of the picture that is shown at a point of the window."""
        offset_px = pygame.Vector2(at_px) + pygame.Vector2(0.5) - self.rect.topleft
        x_px, y_px = offset_px / self.scale + self._visible.topleft
        return min(int(x_px), self._visible.right - 1), min(int(y_px), self._visible.bottom - 1)

    def to_window(self, part: pygame.Rect) -> pygame.Rect:
        """Return the rectangle of the window in which a part of the picture is shown."""
        corner_px = (pygame.Vector2(part.topleft) - self._visible.topleft) * self.scale + self.rect.topleft
        return pygame.Rect(corner_px, pygame.Vector2(part.size) * self.scale)

    def zoom(self, notches: int, at_px: Point) -> None:
        """Zoom in, or out if `notches` is negative, keeping the picture still at a point of the window."""
        if math.dist(at_px, self._window_pivot_px) > 1 or self._zoom == 1:
            self._window_pivot_px = at_px
            self._picture_pivot_px = self.to_picture(at_px)
        self._zoom = max(self._zoom * min(_ZOOM_PER_NOTCH**notches, max(_MAX_SCALE / self.scale, 1)), 1)

    def fit_to(self, area: pygame.Rect) -> None:
        """Centre the picture in an area of the window, at the current zoom. Call this before `draw`."""
        whole = self._picture.get_rect()
        fitted = min(max(area.width, 1) / whole.width, max(area.height, 1) / whole.height, _MAX_SCALE)
        scale = fitted * self._zoom
        part = pygame.Rect(0, 0, max(round(area.width / scale), 1), max(round(area.height / scale), 1))
        middle_px = self._picture_pivot_px + (pygame.Vector2(area.center) - self._window_pivot_px) / scale
        part = part.move_to(center=middle_px).clamp(whole).clip(whole)
        self.rect = pygame.Rect(0, 0, math.ceil(part.width * scale), math.ceil(part.height * scale))
        self.rect.center = area.center
        if (part, self.rect.size) != (self._visible, self._scaled.size):
            resize = _shrink if scale < 1 else pygame.transform.smoothscale if scale < 2 else pygame.transform.scale
            self._visible = part
            self._scaled = resize(self._picture.subsurface(part), self.rect.size)

    def draw(self, surface: pygame.Surface) -> None:
        surface.blit(self._scaled, self.rect)

    def magnified(self, at_px: Point, side_px: int, factor: int) -> pygame.Surface:
        """Return a square of the picture centred exactly on a pixel, magnified by `factor` with no smoothing."""
        half_px = side_px // factor // 2 + 1
        part = pygame.Surface((2 * half_px + 1,) * 2)
        part.fill(SLATE)
        part.blit(self._picture, (half_px - at_px[0], half_px - at_px[1]))
        large = pygame.transform.scale_by(part, factor)
        return large.subsurface(pygame.Rect(0, 0, side_px, side_px).move_to(center=large.get_rect().center))


def _shrink(picture: pygame.Surface, size_px: Point) -> pygame.Surface:
    """Return a smaller picture in which specks keep their contrast. Averaging would hide the aircraft to be clicked."""
    shrunk = pygame.transform.smoothscale(picture, size_px)
    # Each pixel becomes its block's minimum + maximum - mean. In a smooth gradient that is the mean, and in a block
    # with a dark or light speck it is about the speck's colour.
    colours = -np.ascontiguousarray(pixels_of(shrunk)).view(np.uint8).astype(np.int16)
    for extreme in (np.minimum, np.maximum):
        pixels = pixels_of(picture)
        for axis, count in enumerate(size_px[::-1]):
            edges = np.arange(count + 1) * pixels.shape[axis] // count
            indices = (np.minimum(edges[:-1] + step, edges[1:] - 1) for step in range(np.diff(edges).max()))
            pixels = reduce(extreme, [pixels.take(each, axis).view(np.uint8) for each in indices]).view(np.uint32)
        colours += pixels.view(np.uint8)
    pixels_of(shrunk)[:] = colours.clip(0, 255).astype(np.uint8).view(np.uint32)
    return shrunk
