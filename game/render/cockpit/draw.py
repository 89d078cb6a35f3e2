"""This module draws the pilot's own aircraft over everything else, with the span rasteriser that near aircraft use.

That is too slow for the interior's many small faces during play, so draft quality paints them as plain polygons.
"""

from collections.abc import Iterable
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

import numpy as np
import pygame

from ...core.arrays import Floats, Ints, clip
from ...optics.light_colours import light_colours_at
from ...optics.screen import Box, Screen
from ...world.haze_table import HazeTable
from ...world.level import Sun
from ..aircraft.scanline import SUBPIXELS, FaceChanges, scan_visible_faces
from ..aircraft.shading import light_terms
from ..aircraft.spans import fill_spans
from ..draw_list import DrawList
from ..pixels import encode, pixels_of
from .surroundings import Surroundings, surroundings

_FINE_LINES_PER_PX = 4
_BOUNCED_FRACTION = 0.3  # This fraction of the light inside is reflected from other surfaces. It was chosen by eye.
# The head's rotation is rounded, so that a still head has the same cache key on every frame as the aircraft turns.
_ROTATION_DECIMALS = 9
# In a draft the aircraft's axes are rounded to this many steps, so that a gentle turn seldom relights the faces.
# A step changes a colour by about one part in 255.
_DRAFT_LIGHT_STEPS = 64
# Polygons are clipped this far outside the screen, since pygame visits every row of a polygon. The half pixel matters:
# at a whole number, two neighbouring polygons could round their clipped edges differently, and a crack would open
# between them.
_GUARD_PX = 200.5


class _ScreenShapes(NamedTuple):
    """Holds the cockpit's spans and polygons, in pixels from the corner of the rectangle that is being drawn.

    They stay valid until the head moves. Faces are numbered as in `Surroundings`.
    """

    spans: FaceChanges | None
    polygons: list[tuple[int, list[list[float]]]]  # Each is a face's number and its outline.


def draw_cockpit(rows: pygame.Surface, box: Box, drawn: DrawList, draft: bool) -> None:
    """Draw the part of the cockpit that lies in a box of the screen, if the camera is in a cockpit.

    `rows` is a full-width band of the canvas. The box's top left corner is drawn at the band's top left.
    """
    if drawn.cockpit_axes is None or drawn.own_airframe is None:
        return
    camera = drawn.environment.camera
    own = surroundings(drawn.own_airframe)
    rotation = tuple((camera.axes @ drawn.cockpit_axes.T).round(_ROTATION_DECIMALS).ravel().tolist())
    spans, polygons = _screen_shapes(own, camera.head_m, rotation, drawn.screen, box, draft)
    if not (spans or polygons):
        return
    environment = drawn.environment
    axes = drawn.cockpit_axes.ravel().tolist()
    if draft:
        axes = [round(each * _DRAFT_LIGHT_STEPS) / _DRAFT_LIGHT_STEPS for each in axes]
    colours, packed = _face_colours(
        own, environment.scenery.sun, environment.lighting_sun_deg, environment.haze_table, tuple(axes)
    )
    if spans:
        fill_spans(pixels_of(rows), spans, colours, 1 if draft else 1 / _FINE_LINES_PER_PX)
    for face, outline in polygons:
        pygame.draw.polygon(rows, packed.item(face), outline)


@lru_cache(maxsize=1)  # All panes share the result, and so do all frames of straight flight.
def _face_colours(
    own: Surroundings, sun: Sun, lighting_sun_deg: float | None, table: HazeTable, flat_axes: tuple[float, ...]
) -> tuple[Floats, Ints]:
    """Return the (3, faces) linear light of the faces, and the same as packed pixels.

    A distant aircraft takes the daylight's tint as a whole, but here each face's tint depends on its angle to the sun.
    """
    axes = np.array(flat_axes).reshape(3, 3)
    hues = light_colours_at(lighting_sun_deg)
    lit = hues.on_paint[:, None]
    shaded = hues.on_shaded_paint[:, None]
    tint = shaded + (lit - shaded) * clip(0.5 + own.normals @ (axes @ sun.direction), 0, 1)
    light = tint * (light_terms(sun, axes.T[:, :, None]).T @ own.shading_terms)
    light += (lit - light) * (_BOUNCED_FRACTION * ~own.outside)
    colours = _paint(own, table) * np.where(own.glows, 1, light)
    return colours, encode(colours)


@lru_cache(maxsize=2)
def _paint(own: Surroundings, table: HazeTable) -> Floats:
    """Return the (3, faces) paint. The airframe's is quantised to the level's palette, as other aircraft's is."""
    return np.where(own.outside, table.quantise(own.paint).T, own.paint.T)


@lru_cache(maxsize=8)
def _screen_shapes(
    own: Surroundings,
    head_m: tuple[float, float, float],
    rotation: tuple[float, ...],
    screen: Screen,
    box: Box,
    draft: bool,
) -> _ScreenShapes:
    """Project the faces that show in a box. `rotation` is the flattened matrix from aircraft axes to head axes."""
    faces, corners_m = own.front_faces(head_m)
    corners = (screen.projection_matrix @ np.reshape(rotation, (3, 3)) @ corners_m.reshape(3, -1)).reshape(3, 4, -1)
    shown = (_side_distances(box, corners).max(axis=1) > 0).all(axis=0)
    painted = draft & ~own.outside.take(faces)
    scanned = shown & ~painted
    painted = shown & painted
    return _ScreenShapes(
        _scan_spans(faces[scanned], corners.compress(scanned, 2), screen, box, 1 if draft else _FINE_LINES_PER_PX),
        _polygons(faces[painted], corners.compress(painted, 2), screen, box),
    )


@lru_cache(maxsize=16)
def _side_planes(box: tuple[float, ...]) -> Floats:
    """Return the (4, 3) inward normals of the planes through the eye and each edge of a box."""
    left_px, top_px, width_px, height_px = box
    return np.array(
        [(1, 0, -left_px), (-1, 0, left_px + width_px), (0, 1, -top_px), (0, -1, top_px + height_px)], float
    )


def _side_distances(box: tuple[float, ...], corners: Floats) -> Floats:
    """Return the signed distances from each side of a box, shaped (sides, corners, faces). Inside is positive."""
    return (_side_planes(box) @ corners.reshape(3, -1)).reshape(4, *corners.shape[1:])


def _scan_spans(faces: Ints, corners: Floats, screen: Screen, box: Box, lines_per_px: int) -> FaceChanges | None:
    """Scan-convert faces into spans, relative to the corner of the screen rectangle `box`.

    Return None if the faces cover none of its scan lines.
    """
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
    """Return each face's number and outline. Corners are whole screen pixels, so every crop fills the same pixels."""
    if not len(faces):
        return []
    guard = -_GUARD_PX, -_GUARD_PX, screen.width_px + 2 * _GUARD_PX, screen.height_px + 2 * _GUARD_PX
    crossed = _side_distances(guard, corners).min(axis=1) <= 0
    (to_clip,) = crossed.any(axis=0).nonzero()
    depth = corners[2].copy()
    depth[:, to_clip] = 1
    outlines = (np.floor(corners[:2] / depth).T - box[:2]).tolist()
    sides = _side_planes(guard).tolist()
    for number, whole, cuts in zip(
        to_clip.tolist(), corners.T[to_clip].tolist(), crossed.T[to_clip].tolist(), strict=True
    ):
        points = _clip_polygon(whole, compress(sides, cuts))
        outlines[number] = [[x // ahead - box[0], y // ahead - box[1]] for x, y, ahead in points]
    return [(face, outline) for face, outline in zip(faces.tolist(), outlines, strict=True) if len(outline) > 2]


def _clip_polygon(points: list[list[float]], planes: Iterable[list[float]]) -> list[list[float]]:
    """Clip a polygon to the positive side of every plane, by the Sutherland-Hodgman algorithm."""
    for a, b, c in planes:
        distances = [a * x + b * y + c * depth for x, y, depth in points]
        kept = []
        for number, (point, distance) in enumerate(zip(points, distances, strict=True)):
            before = points[number - 1]
            distance_before = distances[number - 1]
            if (distance > 0) != (distance_before > 0):
                share = distance_before / (distance_before - distance)
                kept.append([start + share * (end - start) for start, end in zip(before, point, strict=True)])
            if distance > 0:
                kept.append(point)
        points = kept
    return points
