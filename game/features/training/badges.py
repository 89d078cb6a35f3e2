"""Key caps that bear a tick, a cross or an arrow."""

from functools import lru_cache

import numpy as np
import pygame

from ...ui.text import Colour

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
