"""Shows a picture of any size in a part of the window, with zoom and a loupe."""

import math
from functools import reduce

import numpy as np
import pygame

from ...render.pixels import pixels_of
from ...ui.text import SLATE
from ...ui.widgets import Point

_NOTCH = 1.4  # of zoom
_MOST_SCALE = 8  # window pixels to one of the picture's
_SLIP_PX = 6  # how far a trackpad's click strays in the window
_REACH_PX = (36, 64)  # in the picture: the least is about what the loupe shows


class Lightbox:
    def __init__(self, picture: pygame.Surface) -> None:
        self._picture = picture
        self.rect = pygame.Rect()  # in the window
        self._part = picture.get_rect()  # of the picture, which fills that
        self._zoom = 1.0
        self._held: tuple[Point, Point] = (0, 0), (0, 0)  # a place in the window, and the picture's that stays there
        self._scaled = pygame.Surface((0, 0))

    @property
    def scale(self) -> float:
        return max(self.rect.width, 1) / self._part.width

    @property
    def reach_px(self) -> int:
        """How far from what it meant a click may land in the picture."""
        return min(max(math.ceil(_SLIP_PX / self.scale), _REACH_PX[0]), _REACH_PX[1])

    def in_picture(self, at_px: Point) -> Point:
        x_px, y_px = (pygame.Vector2(at_px) + pygame.Vector2(0.5) - self.rect.topleft) / self.scale + self._part.topleft
        return min(int(x_px), self._part.right - 1), min(int(y_px), self._part.bottom - 1)

    def in_window(self, part: pygame.Rect) -> pygame.Rect:
        corner_px = (pygame.Vector2(part.topleft) - self._part.topleft) * self.scale + self.rect.topleft
        return pygame.Rect(corner_px, pygame.Vector2(part.size) * self.scale)

    def zoom(self, notches: int, at_px: Point) -> None:
        """What is under the pointer stays there."""
        if math.dist(at_px, self._held[0]) > 1 or self._zoom == 1:
            self._held = at_px, self.in_picture(at_px)
        self._zoom = max(self._zoom * min(_NOTCH**notches, max(_MOST_SCALE / self.scale, 1)), 1)

    def draw(self, surface: pygame.Surface, area: pygame.Rect) -> None:
        whole = self._picture.get_rect()
        fitted = min(max(area.width, 1) / whole.width, max(area.height, 1) / whole.height, _MOST_SCALE)
        scale = fitted * self._zoom
        part = pygame.Rect(0, 0, max(round(area.width / scale), 1), max(round(area.height / scale), 1))
        middle_px = self._held[1] + (pygame.Vector2(area.center) - self._held[0]) / scale
        part = part.move_to(center=middle_px).clamp(whole).clip(whole)
        self.rect = pygame.Rect(0, 0, math.ceil(part.width * scale), math.ceil(part.height * scale))
        self.rect.center = area.center
        if (part, self.rect.size) != (self._part, self._scaled.size):
            resize = _shrunk if scale < 1 else pygame.transform.smoothscale if scale < 2 else pygame.transform.scale
            self._part, self._scaled = part, resize(self._picture.subsurface(part), self.rect.size)
        surface.blit(self._scaled, self.rect)

    def magnified(self, at_px: Point, side_px: int, factor: int) -> pygame.Surface:
        """A square with this pixel at its very middle, and each pixel as a square."""
        half_px = side_px // factor // 2 + 1
        part = pygame.Surface((2 * half_px + 1,) * 2)
        part.fill(SLATE)
        part.blit(self._picture, (half_px - at_px[0], half_px - at_px[1]))
        large = pygame.transform.scale_by(part, factor)
        return large.subsurface(pygame.Rect(0, 0, side_px, side_px).move_to(center=large.get_rect().center))


def _shrunk(picture: pygame.Surface, size_px: Point) -> pygame.Surface:
    """A speck keeps its contrast, where an average would hide the very thing that is to be clicked."""
    shrunk = pygame.transform.smoothscale(picture, size_px)
    # The darkest and the lightest of a block cancel in a smooth slope, and leave a speck of either kind.
    colours = -np.ascontiguousarray(pixels_of(shrunk)).view(np.uint8).astype(np.int16)
    for extreme in (np.minimum, np.maximum):
        pixels = pixels_of(picture)
        for axis, count in enumerate(size_px[::-1]):
            edges = np.arange(count + 1) * pixels.shape[axis] // count
            places = (np.minimum(edges[:-1] + step, edges[1:] - 1) for step in range(np.diff(edges).max()))
            pixels = reduce(extreme, [pixels.take(each, axis).view(np.uint8) for each in places]).view(np.uint32)
        colours += pixels.view(np.uint8)
    pixels_of(shrunk)[:] = colours.clip(0, 255).astype(np.uint8).view(np.uint32)
    return shrunk
