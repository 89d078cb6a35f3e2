"""The drill's small drawings."""

from functools import lru_cache

import numpy as np
import pygame

from ....core.arrays import Ints
from ....models.built_in import NONE
from ....render.pixels import new_surface, pixels_of
from ....study.specimen import SKY_PIXEL
from ....training.trial import DIRECTIONS, Direction, Task, Trial
from ...text import Colour

SKY: Colour = (SKY_PIXEL >> 16, SKY_PIXEL >> 8 & 0xFF, SKY_PIXEL & 0xFF)
MARK: Colour = (84, 112, 152)  # quiet, so that the eye stays adapted to the sky
STEPS: dict[Direction, tuple[int, int]] = {"up": (0, -1), "right": (1, 0), "down": (0, 1), "left": (-1, 0)}

_OVERSAMPLING = 4
_ARROW = ((0, -0.56), (0.5, 0), (0.17, 0), (0.17, 0.52), (-0.17, 0.52), (-0.17, 0), (-0.5, 0))
_GLYPHS = {
    "tick": ((-0.62, 0.05), (-0.42, -0.15), (-0.18, 0.1), (0.44, -0.52), (0.64, -0.32), (-0.18, 0.5)),
    "cross": (
        *((0, -0.2), (0.34, -0.54), (0.54, -0.34), (0.2, 0), (0.54, 0.34), (0.34, 0.54)),
        *((0, 0.2), (-0.34, 0.54), (-0.54, 0.34), (-0.2, 0), (-0.54, -0.34), (-0.34, -0.54)),
    ),
    "up": _ARROW,
    "right": tuple((-y, x) for x, y in _ARROW),
    "down": tuple((x, -y) for x, y in _ARROW),
    "left": tuple((y, x) for x, y in _ARROW),
}


def as_surface(pixels: Ints) -> pygame.Surface:
    surface = new_surface((pixels.shape[1], pixels.shape[0]))
    pixels_of(surface)[:] = pixels
    return surface


@lru_cache(maxsize=12)
def pose(task: Task, direction: Direction, side_px: int) -> pygame.Surface:
    """The task's aircraft, close up and pointing that way."""
    return as_surface(Trial(task, NONE, 0, direction, 90 * DIRECTIONS.index(direction), (0, 0)).portrait(side_px))


@lru_cache(maxsize=32)
def _badge(glyph: str, side_px: int, fill: Colour, ink: Colour) -> pygame.Surface:
    large = pygame.Surface((side_px * _OVERSAMPLING,) * 2, pygame.SRCALPHA)
    large.fill((*fill, 0))
    pygame.draw.rect(large, fill, large.get_rect(), border_radius=large.width // 4)
    pygame.draw.polygon(large, ink, ((np.array(_GLYPHS[glyph]) * 0.52 + 0.5) * large.width).tolist())
    return pygame.transform.smoothscale(large, (side_px, side_px))


def badge(surface: pygame.Surface, glyph: str, at_px: tuple[int, int], side_px: int, fill: Colour, ink: Colour) -> None:
    """A key cap with a tick, a cross or a direction's arrow, by its centre."""
    face = _badge(glyph, max(side_px, 1), fill, ink)
    surface.blit(face, face.get_rect(center=at_px))


def brackets(surface: pygame.Surface, rect: pygame.Rect, colour: Colour, thick_px: int) -> None:
    """Four corners, just outside the rectangle."""
    outer, long_px = rect.inflate(2 * thick_px, 2 * thick_px), rect.width // 5 + thick_px
    for corner in ("topleft", "topright", "bottomleft", "bottomright"):
        for size_px in ((long_px, thick_px), (thick_px, long_px)):
            arm = pygame.Rect((0, 0), size_px)
            setattr(arm, corner, getattr(outer, corner))
            pygame.draw.rect(surface, colour, arm)
