"""The scenery behind the aircraft, worked out in blocks of pixels: sky, sun, ground, cloud."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pygame

from ..arrays import Ints
from ..vision.screen import Screen
from ..vision.sightings import Sightlines
from .cloud_layer import draw_clouds
from .ground import draw_ground, ground_shows_below
from .pixels import Box, new_surface, pixels_of
from .rays import Rays
from .sky import draw_sky, draw_sun

_FINE_UP_TO_PX = 2560 * 1440
_NUMPY_BUFFER = 208  # elements; shorter than a row, so numpy uses a per-row value in place and does not copy it out


@dataclass(frozen=True)
class Look:
    """How scenery is drawn. Aircraft are drawn the same under any."""

    textured: bool = True
    coarseness: int = 0  # pixels added to the side of a scenery block, when the machine cannot keep up


class Blocks(NamedTuple):
    """Whole pairs of blocks. They are counted from the screen's corner, so every crop meets the same ones."""

    screen: Screen
    side_px: int
    box: Box

    @classmethod
    def covering(cls, crop: pygame.Rect, screen: Screen, look: Look) -> "Blocks":
        side_px = (2 if screen.width_px * screen.height_px <= _FINE_UP_TO_PX else 3) + look.coarseness
        left, top = crop.left - crop.left % (2 * side_px), crop.top - crop.top % side_px
        right, bottom = crop.right + -crop.right % (2 * side_px), crop.bottom + -crop.bottom % side_px
        return cls(screen, side_px, (left, top, right - left, bottom - top))


class Backdrop:
    """Keeps its surfaces between frames, and its pixels for as long as the view stands still."""

    def __init__(self) -> None:
        self._blocks = self._widened = new_surface((0, 0))
        self._subject: Hashable = None

    def draw(self, pixels: Ints, box: Box, lines: Sightlines, blocks: Blocks, textured: bool) -> None:
        """Into the top left of `pixels`, for a part of the screen that the blocks cover."""
        scene, camera = lines.scene, lines.camera
        view = camera.position_m.tobytes(), camera.axes.tobytes(), blocks
        subject = view, textured, scene.weather, scene.scenery, scene.haze_table, lines.haze_mode
        if subject != self._subject:
            with np.errstate():  # which restores the buffer's size
                np.setbufsize(_NUMPY_BUFFER)
                self._work_out(lines, blocks, textured)
            self._subject = subject
        left, top, width = box[0] - blocks.box[0], box[1] - blocks.box[1], box[2]
        rows, side_px = pixels_of(self._widened)[:, left : left + width], blocks.side_px
        for first in range(side_px):
            alike = pixels[first::side_px, :width]
            alike[:] = rows[(top + first) // side_px :][: len(alike)]

    def _work_out(self, lines: Sightlines, blocks: Blocks, textured: bool) -> None:
        screen, side_px, (left, top, width, height) = blocks
        sizes = (width // side_px, height // side_px), (width, height // side_px)
        if (self._blocks.size, self._widened.size) != sizes:
            self._blocks, self._widened = map(new_surface, sizes)
        rays, pair_rays = (
            Rays.through(lines.camera, screen, range(left, left + width, step_px), range(top, top + height, side_px))
            for step_px in (side_px, 2 * side_px)
        )
        draw_sky(pixels_of(self._blocks).view(np.uint64), pair_rays, lines, ground_shows_below(lines, textured))
        draw_sun(self._blocks, rays, lines)
        draw_ground(pixels_of(self._blocks), rays, lines, textured)
        draw_clouds(self._blocks, pair_rays, lines)
        pygame.transform.scale(self._blocks, self._widened.size, self._widened)
