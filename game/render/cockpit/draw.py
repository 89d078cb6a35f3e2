"""Draws the pilot's own aircraft over everything else, in runs, as any near aircraft is.

That takes too long for the interior's many small faces in play, so in a hurry they are painted as plain polygons.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pygame

from ...core.arrays import Floats, Ints
from ...optics.environment import Environment
from ...optics.screen import Box, Screen
from ...world.haze_table import HazeTable
from ..aircraft.scanline import SUBPIXELS, FaceChanges, scan_visible_faces
from ..aircraft.shading import light_terms
from ..aircraft.spans import fill_spans
from ..draw_list import DrawList
from ..pixels import encode, pixels_of
from .surroundings import Surroundings, surroundings

_FINE_LINES_PER_PX = 4
_BOUNCED = 0.3  # the share of the light inside that comes off other surfaces; ours, chosen by eye
_TURN_DECIMALS = 9  # so that a head at rest gives the same numbers on every frame, however the aircraft turns
# Polygons are cut this far outside the screen, since pygame walks every row of one. On a whole pixel, two neighbours
# could round their cut differently, and a crack would open between them.
_GUARD_PX = 200.5


class _Shapes(NamedTuple):
    """In a box's own pixels, with faces numbered as in the surroundings. They hold for as long as the head rests."""

    runs: FaceChanges | None
    polygons: list[tuple[int, list[list[float]]]]


def draw_cockpit(rows: pygame.Surface, box: Box, drawn: DrawList, hurried: bool) -> None:
    """The box of the screen lies at the left of some whole rows of a canvas."""
    if drawn.cockpit_axes is None or drawn.own_airframe is None:
        return
    camera = drawn.environment.camera
    own = surroundings(drawn.own_airframe)
    turn = tuple((camera.axes @ drawn.cockpit_axes.T).round(_TURN_DECIMALS).ravel().tolist())
    runs, polygons = _shapes(own, camera.head_m, turn, drawn.screen, box, hurried)
    if not (runs or polygons):
        return
    colours = _colours(own, drawn.environment, drawn.cockpit_axes)
    if runs:
        fill_spans(pixels_of(rows), runs, colours, 1 if hurried else 1 / _FINE_LINES_PER_PX)
    packed = encode(colours).tolist()
    for face, outline in polygons:
        pygame.draw.polygon(rows, packed[face], outline)


def _colours(own: Surroundings, vista: Environment, axes: Floats) -> Floats:
    """(3, faces). A far aircraft takes the hour's tint as a whole; here each face takes it as it is turned."""
    sun = vista.scenery.sun
    lit = vista.light_colours.on_paint[:, None]
    shaded = vista.light_colours.on_shaded_paint[:, None]
    tint = shaded + (lit - shaded) * np.clip(0.5 + own.normals @ (axes @ sun.direction), 0, 1)
    light = tint * (light_terms(sun, axes.T[:, :, None]).T @ own.terms)
    light += (lit - light) * (_BOUNCED * ~own.outside)
    return np.asarray(_paint(own, vista.haze_table) * np.where(own.glows, 1, light))


@lru_cache(maxsize=2)
def _paint(own: Surroundings, table: HazeTable) -> Floats:
    """(3, faces). The airframe has the colours that the level's palette gives every other."""
    return np.where(own.outside, table.quantise(own.paint).T, own.paint.T)


@lru_cache(maxsize=8)
def _shapes(
    own: Surroundings,
    head_m: tuple[float, float, float],
    turn: tuple[float, ...],
    screen: Screen,
    box: Box,
    hurried: bool,
) -> _Shapes:
    faces, corners_m = own.facing(head_m)
    corners = (screen.projection_matrix @ np.reshape(turn, (3, 3)) @ corners_m.reshape(3, -1)).reshape(3, 4, -1)
    shown = (_inward(box, corners).max(axis=1) > 0).all(axis=0)
    painted = hurried & ~own.outside.take(faces)
    scanned = shown & ~painted
    painted = shown & painted
    return _Shapes(
        _runs(faces[scanned], corners[..., scanned], screen, box, 1 if hurried else _FINE_LINES_PER_PX),
        _polygons(faces[painted], corners[..., painted], screen, box),
    )


def _sides(box: Sequence[float]) -> Floats:
    """(4, 3): the planes through the eye and a box's edges, facing inward."""
    left_px, top_px, width_px, height_px = box
    return np.array(
        [(1, 0, -left_px), (-1, 0, left_px + width_px), (0, 1, -top_px), (0, -1, top_px + height_px)], float
    )


def _inward(box: Sequence[float], corners: Floats) -> Floats:
    """(sides, corners, faces), positive within each side."""
    return (_sides(box) @ corners.reshape(3, -1)).reshape(4, *corners.shape[1:])


def _runs(faces: Ints, corners: Floats, screen: Screen, box: Box, lines_per_px: int) -> FaceChanges | None:
    if not len(faces):
        return None
    left_px, top_px, width_px, height_px = box
    lines = range(top_px * lines_per_px, (top_px + height_px) * lines_per_px)
    stretch = np.array([SUBPIXELS, lines_per_px, 1])[:, None, None]
    line, x, face = scan_visible_faces(corners * stretch, lines, screen.width_px * SUBPIXELS)
    if not len(line):
        return None
    x = (x - left_px * SUBPIXELS).clip(0, width_px * SUBPIXELS)
    return FaceChanges((line - lines.start) // lines_per_px, x, np.append(0, faces + 1).take(face))


def _polygons(faces: Ints, corners: Floats, screen: Screen, box: Box) -> list[tuple[int, list[list[float]]]]:
    """Their corners are whole pixels of the screen, so that every crop fills the same ones."""
    guard = -_GUARD_PX, -_GUARD_PX, screen.width_px + 2 * _GUARD_PX, screen.height_px + 2 * _GUARD_PX
    crossed = _inward(guard, corners).min(axis=1) <= 0
    (cut,) = crossed.any(axis=0).nonzero()
    depth = corners[2].copy()
    depth[:, cut] = 1
    outlines = (np.floor(corners[:2] / depth).T - box[:2]).tolist()
    sides = _sides(guard)
    for number in cut.tolist():
        points = _cut(corners[..., number].T.tolist(), sides[crossed[:, number]].tolist())
        outlines[number] = [[x // ahead - box[0], y // ahead - box[1]] for x, y, ahead in points]
    return [(face, outline) for face, outline in zip(faces.tolist(), outlines, strict=True) if len(outline) > 2]


def _cut(points: list[list[float]], planes: list[list[float]]) -> list[list[float]]:
    """The part of a polygon on the positive side of every plane."""
    for a, b, c in planes:
        sides = [a * x + b * y + c * depth for x, y, depth in points]
        kept = []
        for number, (point, side) in enumerate(zip(points, sides, strict=True)):
            before = points[number - 1]
            side_before = sides[number - 1]
            if (side > 0) != (side_before > 0):
                share = side_before / (side_before - side)
                kept.append([start + share * (end - start) for start, end in zip(before, point, strict=True)])
            if side > 0:
                kept.append(point)
        points = kept
    return points
