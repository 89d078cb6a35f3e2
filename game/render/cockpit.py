"""The cockpit around the eye: glareshield, panel, sills and canopy frame. One serves for every airframe.

The eye never moves inside it, so its faces are simply painted in a fixed order, farthest first.
"""

from functools import cache
from itertools import pairwise

import numpy as np
import pygame

from ..core.arrays import Floats
from ..optics.screen import Screen

Colour = tuple[int, int, int]
Point = tuple[float, float, float]  # metres right, forward and up from the eye

_FRAME, _FRAME_EDGE = (50, 55, 63), (98, 106, 116)
_SHIELD, _SHIELD_LIP, _PANEL = (42, 45, 50), (22, 23, 27), (76, 83, 92)
_SCREEN, _TRACE, _NEEDLE = (12, 36, 28), (70, 190, 110), (220, 224, 228)
_SILL, _WALL = (66, 72, 81), (50, 55, 62)
_GUARD_PX = 1000  # faces are cut this far outside the screen, since pygame walks every row of a polygon


def draw_cockpit(surface: pygame.Surface, origin_px: tuple[int, int], screen: Screen, body_to_eye: Floats) -> None:
    corners_m, colours = _faces()
    corners = screen.to_pixels @ body_to_eye @ corners_m
    edges = np.array([(1, 0, 0), (-1, 0, screen.width_px), (0, 1, 0), (0, -1, screen.height_px)])
    guard = edges + np.array([0, 0, _GUARD_PX])
    (faces,) = ((edges @ corners).reshape(4, 4, -1).max(axis=1) > 0).all(axis=0).nonzero()
    whole = (guard @ corners).reshape(16, -1).min(axis=0)[faces] > 0
    left_px, top_px = origin_px
    quads = corners.reshape(3, 4, -1).T[faces].tolist()
    for face, points, inside in zip(faces.tolist(), quads, whole.tolist(), strict=True):
        if len(shown := points if inside else _cut(points, guard.tolist())) > 2:
            # Whole pixels of the screen, so that every crop fills the same ones.
            outline = [(x // depth - left_px, y // depth - top_px) for x, y, depth in shown]
            pygame.draw.polygon(surface, colours[face], outline)


def cockpit_faces_m() -> Floats:
    """(faces, 4, 3): right, forward and up from the eye."""
    return _faces()[0].reshape(3, 4, -1).T


def _cut(points: list[list[float]], planes: list[list[float]]) -> list[list[float]]:
    """The part of a polygon on the positive side of every plane."""
    for a, b, c in planes:
        sides, kept = [a * x + b * y + c * depth for x, y, depth in points], []
        for number, (point, side) in enumerate(zip(points, sides, strict=True)):
            before, side_before = points[number - 1], sides[number - 1]
            if (side > 0) != (side_before > 0):
                share = side_before / (side_before - side)
                kept.append([start + share * (end - start) for start, end in zip(before, point, strict=True)])
            if side > 0:
                kept.append(point)
        points = kept
    return points


def _hoop(width_m: float, forward_m: float, top_m: float, lean_m: float) -> list[Point]:
    """The right half of an arch, from the sill to the top."""
    angles = np.linspace(0, np.pi / 2, 15)
    return [(width_m * np.cos(a), forward_m - lean_m * np.sin(a), -0.26 + (top_m + 0.26) * np.sin(a)) for a in angles]


def _brow(forward_m: float, top_m: float) -> list[Point]:
    """The right half of a line across the glareshield."""
    return [(x, forward_m, top_m - 0.62 * x**2.4) for x in np.linspace(0, 0.42, 8)]


@cache
def _faces() -> tuple[Floats, list[Colour]]:
    """(3, 4 × faces) corners, and each face's colour."""
    quads: list[tuple[list[Point], Colour]] = []

    def band(one: list[Point], other: list[Point], colour: Colour) -> None:
        """The strip between two lines, and its mirror image."""
        for (a, b), (d, c) in zip(pairwise(one), pairwise(other), strict=True):
            quads.extend([([a, b, c, d], colour), ([(-x, y, z) for x, y, z in (a, b, c, d)], colour)])

    def plate(
        left_m: float, right_m: float, top_m: float, bottom_m: float, colour: Colour, forward_m: float = 0.7
    ) -> None:
        top, bottom = ([(x, forward_m, z) for x in (left_m, right_m)] for z in (top_m, bottom_m))
        band(top, bottom, colour)

    band(_hoop(0.40, 0.72, 0.27, 0.08), _hoop(0.40, 0.745, 0.27, 0.08), _FRAME_EDGE)
    band(_hoop(0.40, 0.72, 0.27, 0.08), _hoop(0.418, 0.72, 0.288, 0.08), _FRAME)
    band(_hoop(0.38, -0.5, 0.27, 0), _hoop(0.43, -0.5, 0.32, 0), _FRAME)
    band(_brow(0.95, -0.175), _brow(0.66, -0.145), _SHIELD)
    plate(0.08, 0.084, -0.065, -0.14, _FRAME)  # the head-up display's posts and its base
    plate(0, 0.09, -0.124, -0.146, _SHIELD_LIP)
    plate(0, 0.09, -0.124, -0.127, _FRAME_EDGE)

    band(_brow(0.70, -0.16), [(x, 0.70, -0.8) for x, _, _ in _brow(0, 0)], _PANEL)
    plate(0.09, 0.26, -0.19, -0.36, _SHIELD_LIP)
    plate(0.102, 0.248, -0.2, -0.348, _SCREEN)
    plate(0.175, 0.176, -0.208, -0.34, _TRACE)
    for z_m in (-0.235, -0.275, -0.315):
        plate(0.125, 0.225, z_m, z_m - 0.001, _TRACE)
    plate(0, 0.06, -0.175, -0.28, _SHIELD)
    plate(0, 0.048, -0.183, -0.205, _SCREEN)
    sweep = np.radians([-80, -50, -18, 18, 50, 80])
    for x_m, z_m in ((0.31, -0.3), (0.038, -0.33), (0.038, -0.41), (0.13, -0.41), (0.22, -0.41)):
        left, right = (
            [(x_m + reach * np.cos(a), 0.7, z_m + 0.031 * np.sin(a)) for a in sweep] for reach in (-0.031, 0.031)
        )
        band(left, right, _SHIELD_LIP)
        plate(x_m - 0.001, x_m + 0.001, z_m + 0.024, z_m, _NEEDLE)
    band(_brow(0.66, -0.145), _brow(0.66, -0.155), _SHIELD_LIP)

    plate(0, 0.45, -0.25, -0.8, _WALL, -0.5)
    rail = [[(x, y, z) for y in (-0.5, 0.72)] for x, z in ((0.45, -0.25), (0.38, -0.26), (0.38, -0.8), (0, -0.8))]
    for (one, other), colour in zip(pairwise(rail), (_SILL, _WALL, _SHIELD), strict=True):
        band(one, other, colour)
    plate(0, 0.11, 0.1, -0.8, _SHIELD_LIP, -0.35)  # the seat
    return np.array([corners for corners, _ in quads]).T.reshape(3, -1), [colour for _, colour in quads]
