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
from .ground import draw_ground, ground_shows_below
from .pixels import Box, new_surface, pixels_of
from .rays import Rays
from .sky import draw_sky, draw_sun

_FINE_UP_TO_PX = 2560 * 1440
_NUMPY_BUFFER = 128  # elements; shorter than a row, so numpy uses a per-row value in place and does not copy it out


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
        self._blocks = self._widened = self._canvas = new_surface((0, 0))
        self._scenery_of: Hashable = None

    def draw(self, sightings: Sightings, crop_px: Box | None = None, look: Look = Look()) -> pygame.Surface:
        """A part of the screen, pixel for pixel what the whole would show there. Valid until the next call."""
        screen = sightings.screen
        crop = pygame.Rect(crop_px or (0, 0, *screen.size_px))
        margin_px = 2 * reach_px(sightings)
        padded = crop.inflate(margin_px, margin_px).clip((0, 0), screen.size_px)
        with np.errstate():  # which restores the buffer's size
            np.setbufsize(_NUMPY_BUFFER)
            left_px, top_px = origin_px = self._draw_scenery(sightings.lines, screen, padded, look)
        pixels = pixels_of(self._canvas)
        rows = pixels_of(self._widened)
        pixels.reshape(len(rows), -1, rows.shape[1])[:] = rows[:, None]
        draw_aircraft(pixels, origin_px, sightings)
        if (aboard := sightings.lines.camera.aboard) is not None:
            draw_cockpit(pixels, origin_px, sightings, aboard)
        del pixels, rows
        return self._canvas.subsurface(crop.move(-left_px, -top_px))

    def _draw_scenery(self, lines: Sightlines, screen: Screen, crop: pygame.Rect, look: Look) -> tuple[int, int]:
        """Draws whole blocks that cover the crop, one row for each row of blocks, and says where they start."""
        block_px = look.block_px(screen)
        pairs_px = range(crop.left - crop.left % (2 * block_px), crop.right, 2 * block_px)
        rows_px = range(crop.top - crop.top % block_px, crop.bottom, block_px)
        columns_px = range(pairs_px.start, pairs_px[-1] + 2 * block_px, block_px)
        across, down = len(columns_px), len(rows_px)
        sizes = (across, down), (across * block_px, down), (across * block_px, down * block_px)
        if (self._blocks.size, self._widened.size, self._canvas.size) != sizes:
            self._blocks, self._widened, self._canvas = map(new_surface, sizes)

        scene, camera = lines.scene, lines.camera
        view = camera.position_m.tobytes(), camera.axes.tobytes(), screen, columns_px, rows_px
        subject = view, look, scene.weather, scene.scenery, scene.haze_table, lines.haze_mode
        if subject != self._scenery_of:
            rays, pair_rays = (Rays.through(camera, screen, each, rows_px) for each in (columns_px, pairs_px))
            draw_sky(
                pixels_of(self._blocks).view(np.uint64), pair_rays, lines, ground_shows_below(lines, look.textured)
            )
            draw_sun(self._blocks, rays, lines)
            draw_ground(pixels_of(self._blocks), rays, lines, look.textured)
            draw_clouds(self._blocks, pair_rays, lines)
            pygame.transform.scale(self._blocks, self._widened.size, self._widened)
            self._scenery_of = subject
        return columns_px.start, rows_px.start
