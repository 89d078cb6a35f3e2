"""The head-up display: heading, speed, altitude and a horizon that stays with the real one."""

import numpy as np
import pygame

from ..render.text import Colour, write
from ..world.traffic import attitude
from ..world.units import altitude_text, speed_text
from .tiling import Tile
from .widgets import panel

_PHOSPHOR: Colour = (96, 255, 140)
_STROKE: Colour = (24, 176, 72)  # darker, to show against haze
# Strokes as right and up from the nose, in tangents. The rungs stay level with the earth.
_NOSE: list[list[tuple[float, float]]] = [[(-0.024, 0), (-0.01, 0)], [(0.01, 0), (0.024, 0)], [(0, 0.01), (0, 0.02)]]
_RUNGS = [
    [(side * across, rise + up) for across, up in points]
    for side in (-1, 1)
    for rise, points in (
        (0.0, [(0.034, 0), (0.12, 0)]),
        (0.0875, [(0.02, 0), (0.055, 0), (0.055, -0.008)]),
        (-0.0875, [(0.02, 0), (0.055, 0), (0.055, 0.008)]),
    )
]


def draw_cockpit_hud(surface: pygame.Surface, tile: Tile, aboard: int, size_px: int) -> list[pygame.Rect]:
    """Gives where its figures are."""
    lines, screen = tile.sightings.lines, tile.sightings.screen
    traffic, eye = lines.scene.traffic, lines.camera.axes
    body, heading_deg = traffic.axes[aboard], float(traffic.heading_deg[aboard])
    if eye[1] @ body[1] < 0.35:  # looking away from the glass
        return []

    def project(axes: np.ndarray, points: list[tuple[float, float]]) -> list[tuple[float, float]]:
        right, ahead, up = eye @ axes.T @ np.array([(across, 1, rise) for across, rise in points]).T
        x_px = screen.width_px / 2 + right / ahead * screen.focal_px
        x_px, y_px = tile.to_window(x_px, screen.height_px / 2 - up / ahead * screen.focal_px)
        return list(zip(x_px.tolist(), y_px.tolist(), strict=True))

    level = attitude(np.radians(heading_deg))
    for stroke in [project(body, each) for each in _NOSE] + [project(level, each) for each in _RUNGS]:
        pygame.draw.lines(surface, _STROKE, False, stroke, max(size_px // 7, 2))

    speed, altitude, heading = project(body, [(-0.13, 0.05), (0.13, 0.05), (0, 0.135)])
    figures = (
        (speed_text(traffic.fleet.speed_mps[aboard]), speed, "midright"),
        (altitude_text(traffic.position_m[aboard, 2]), altitude, "midleft"),
        (f"{round(heading_deg) % 360:03d}°", (heading[0], min(heading[1], speed[1] - size_px)), "midbottom"),
    )
    boxes = []
    for text, at_px, anchor in figures:
        boxes.append(write(surface, text, at_px, size_px, _PHOSPHOR, True, anchor).inflate(size_px // 2, 2))
        panel(surface, boxes[-1], size_px // 4, 150)
        write(surface, text, at_px, size_px, _PHOSPHOR, True, anchor)
    return boxes
