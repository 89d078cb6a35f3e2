"""The passes that make a picture: sky, sun, ground, cloud, aircraft, cockpit."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pygame

from ..vision.screen import Screen
from ..vision.sightings import Sightings, Sightlines
from .aircraft import draw_aircraft, reach_px
from .cloud_layer import draw_clouds
from .cockpit import draw_cockpit
from .ground import draw_ground
from .pixels import Box, new_surface, pixels_of
from .rays import Rays
from .sky import draw_sky, draw_sun

_FINE_UP_TO_PX = 2560 * 1440


@dataclass(frozen=True)
class Look:
    """How scenery is drawn. Aircraft are drawn the same under any."""

    textured: bool = True
    coarseness: int = 0  # pixels added to the side of a scenery block, when the machine cannot keep up

    def block_px(self, screen: Screen) -> int:
        return (2 if screen.width_px * screen.height_px <= _FINE_UP_TO_PX else 3) + self.coarseness


class Renderer:
    """Keeps its surfaces between frames, and its last scenery for as long as the view stands still."""

    def __init__(self) -> None:
        self._scenery = self._canvas = new_surface((0, 0))
        self._scenery_of: Hashable = None

    def draw(self, sightings: Sightings, crop_px: Box | None = None, look: Look = Look()) -> pygame.Surface:
        """A part of the screen, pixel for pixel what the whole would show there. Valid until the next call."""
        screen = sightings.screen
        crop = pygame.Rect(crop_px or (0, 0, *screen.size_px))
        margin_px = 2 * reach_px(sightings)
        padded = crop.inflate(margin_px, margin_px).clip((0, 0), screen.size_px)
        left_px, top_px = self._draw_scenery(sightings.lines, screen, padded, look)
        draw_aircraft(pixels_of(self._canvas), (left_px, top_px), sightings)
        if (aboard := sightings.lines.camera.aboard) is not None:
            draw_cockpit(pixels_of(self._canvas), (left_px, top_px), sightings, aboard)
        return self._canvas.subsurface(crop.move(-left_px, -top_px))

    def _draw_scenery(self, lines: Sightlines, screen: Screen, crop: pygame.Rect, look: Look) -> tuple[int, int]:
        """Fills the canvas with whole blocks that cover the crop, and says where on the screen it starts."""
        block_px = look.block_px(screen)
        pairs_px = range(crop.left - crop.left % (2 * block_px), crop.right, 2 * block_px)
        rows_px = range(crop.top - crop.top % block_px, crop.bottom, block_px)
        columns_px = range(pairs_px.start, pairs_px[-1] + 2 * block_px, block_px)
        blocks = len(columns_px), len(rows_px)
        size_px = blocks[0] * block_px, blocks[1] * block_px
        if (self._scenery.size, self._canvas.size) != (blocks, size_px):
            self._scenery, self._canvas = new_surface(blocks), new_surface(size_px)

        scene, camera = lines.scene, lines.camera
        view = camera.position_m.tobytes(), camera.axes.tobytes(), screen, columns_px, rows_px
        subject = view, look, scene.weather, scene.scenery, scene.haze_table, lines.haze_mode
        if subject != self._scenery_of:
            rays, pair_rays = (Rays.through(camera, screen, each, rows_px) for each in (columns_px, pairs_px))
            draw_sky(pixels_of(self._scenery).view(np.uint64), pair_rays, lines)
            draw_sun(self._scenery, rays, lines)
            draw_ground(pixels_of(self._scenery), rays, lines, look.textured)
            draw_clouds(self._scenery, pair_rays, lines)
            self._scenery_of = subject
        pygame.transform.scale(self._scenery, size_px, self._canvas)
        return columns_px.start, rows_px.start
