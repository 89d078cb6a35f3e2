"""The cockpit around the eye: glareshield, panel, sills and canopy frame. One serves for every airframe."""

from functools import cache
from itertools import pairwise

import numpy as np

from ..arrays import Floats, Ints
from ..vision.sightings import Sightings
from ..world.colour import to_linear
from .solid import draw_faces, to_screen

Point = tuple[float, float, float]  # metres right, forward and up from the eye
Colour = tuple[int, int, int]

_FRAME, _FRAME_EDGE = (44, 48, 54), (86, 92, 100)
_SHIELD, _SHIELD_LIP, _PANEL = (36, 38, 42), (20, 21, 24), (70, 76, 84)
_TRACE, _NEEDLE = (70, 190, 110), (220, 224, 228)
_SCREEN, _SILL, _WALL = (12, 36, 28), (60, 66, 74), (48, 53, 60)


def draw_cockpit(pixels: Ints, origin_px: tuple[int, int], sightings: Sightings, aboard: int) -> None:
    lines = sightings.lines
    corners_m, paint = _faces()
    corners = to_screen(sightings.screen) @ lines.camera.axes @ lines.scene.traffic.axes[aboard].T @ corners_m
    draw_faces(pixels, origin_px, sightings.screen, corners.reshape(3, 4, -1), paint, lines_per_px=1)


def _hoop(width_m: float, forward_m: float, top_m: float, lean_m: float) -> list[Point]:
    """The right half of an arch, from the sill to the top."""
    angles = np.linspace(0, np.pi / 2, 11)
    return [(width_m * np.cos(a), forward_m - lean_m * np.sin(a), -0.26 + (top_m + 0.26) * np.sin(a)) for a in angles]


def _brow(forward_m: float, top_m: float) -> list[Point]:
    """The right half of a line across the glareshield."""
    return [(x, forward_m, top_m - 0.62 * x**2.4) for x in (0, 0.1, 0.19, 0.27, 0.34, 0.42)]


@cache
def _faces() -> tuple[Floats, Floats]:
    """(3, 4 × faces) corners, and (4, faces) of colour and cover."""
    quads: list[tuple[list[Point], Colour]] = []

    def band(one: list[Point], other: list[Point], colour: Colour) -> None:
        for (a, b), (d, c) in zip(pairwise(one), pairwise(other), strict=True):
            quads.extend([([a, b, c, d], colour), ([(-x, y, z) for x, y, z in (a, b, c, d)], colour)])

    def plate(left_m: float, right_m: float, top_m: float, bottom_m: float, forward_m: float, colour: Colour) -> None:
        top, bottom = ([(x, forward_m, z) for x in (left_m, right_m)] for z in (top_m, bottom_m))
        band(top, bottom, colour)

    def dial(x_m: float, z_m: float) -> None:
        sweep = np.radians([-75, -35, 0, 35, 75])
        sides = [[(x_m + side * 0.031 * np.cos(a), 0.695, z_m + 0.031 * np.sin(a)) for a in sweep] for side in (-1, 1)]
        band(sides[0], sides[1], _SHIELD_LIP)
        plate(x_m - 0.001, x_m + 0.001, z_m + 0.024, z_m, 0.69, _NEEDLE)

    band(_brow(0.95, -0.19), _brow(0.66, -0.16), _SHIELD)
    band(_brow(0.66, -0.16), _brow(0.66, -0.172), _SHIELD_LIP)
    band(_brow(0.70, -0.18), [(x, 0.70, -0.8) for x, _, _ in _brow(0, 0)], _PANEL)
    plate(0.09, 0.26, -0.215, -0.385, 0.695, _SHIELD_LIP)
    plate(0.105, 0.245, -0.228, -0.37, 0.69, _SCREEN)
    plate(0, 0.06, -0.19, -0.3, 0.69, _SHIELD)
    plate(0, 0.045, -0.2, -0.225, 0.685, _SCREEN)
    for x_m, z_m in ((0.31, -0.3), (0.035, -0.35), (0.035, -0.43), (0.13, -0.44), (0.22, -0.44)):
        dial(x_m, z_m)
    plate(0.17, 0.1715, -0.24, -0.36, 0.685, _TRACE)
    for z_m in (-0.26, -0.3, -0.34):
        plate(0.125, 0.225, z_m, z_m - 0.0015, 0.685, _TRACE)
    plate(0.082, 0.087, -0.06, -0.16, 0.72, _FRAME)  # the head-up display's posts
    plate(0, 0.095, -0.138, -0.17, 0.71, _SHIELD_LIP)

    band(_hoop(0.40, 0.72, 0.27, 0.08), _hoop(0.425, 0.72, 0.295, 0.08), _FRAME)
    band(_hoop(0.40, 0.72, 0.27, 0.08), _hoop(0.40, 0.745, 0.27, 0.08), _FRAME_EDGE)
    band(_hoop(0.38, -0.5, 0.27, 0), _hoop(0.43, -0.5, 0.32, 0), _FRAME)
    rail = [[(x, y, z) for y in (-0.5, 0.72)] for x, z in ((0.45, -0.25), (0.38, -0.26), (0.38, -0.8), (0, -0.8))]
    for (one, other), colour in zip(pairwise(rail), (_SILL, _WALL, _SHIELD), strict=True):
        band(one, other, colour)
    plate(0, 0.45, -0.25, -0.8, -0.5, _WALL)
    plate(0, 0.11, 0.1, -0.8, -0.35, _SHIELD)  # the seat

    corners_m = np.array([corners for corners, _ in quads])
    outward = np.cross(corners_m[:, 2] - corners_m[:, 0], corners_m[:, 3] - corners_m[:, 1])
    away = (outward * corners_m[:, 0]).sum(axis=1) > 0
    corners_m[away] = corners_m[away, ::-1]  # every face is turned to the eye
    paint = np.ones((4, len(quads)))
    paint[:3] = to_linear(np.array([colour for _, colour in quads])).T
    return corners_m.T.reshape(3, -1), paint
