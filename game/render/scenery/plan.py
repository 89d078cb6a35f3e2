"""This module draws the ground from straight above, for the map."""

from dataclasses import replace

import pygame

from ...optics.camera import Camera
from ...optics.screen import Screen
from ...optics.vista import Vista
from ..pixels import new_surface, pixels_of
from .ground import draw_ground
from .rays import RayGrid, Rays
from .sun.bearings import NO_BEARINGS
from .terrain import Terrain

BLOCK_PX = 2


def draw_plan(
    environment: Vista, terrain: Terrain, centre_m: tuple[float, float], m_per_px: float, size_px: tuple[int, int]
) -> pygame.Surface:
    """Return a top-down map of the ground with one pixel for each block, in the standard light at every hour.

    The ground is flat, so a pinhole camera that looks straight down gives a map with no distortion.
    """
    screen = Screen(*size_px, 20)
    camera = Camera.looking((*centre_m, screen.range_at_m(1 / m_per_px)), 0, -90)
    rays = Rays.from_camera(camera, RayGrid.from_screen(screen, *(range(0, side_px, BLOCK_PX) for side_px in size_px)))
    blocks = new_surface((len(rays.x), len(rays.y)))
    draw_ground(
        pixels_of(blocks),
        rays,
        NO_BEARINGS,
        replace(environment, haze_mode="off", sunlit=False),
        terrain,
        textured=True,
    )
    return blocks
