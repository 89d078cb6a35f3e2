"""This module rasterises mid-sized aircraft with a supersampled depth buffer, at 8 or more sample points a pixel.

The points lie on slanted lines, which rise by one line spacing across each pixel, and are staggered from line to line.
No two points in a pixel share an x or a y (an n-rooks pattern), so an edge-on wing or fin cannot fall between them.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats, Ints, clip
from ...models.model import MAX_DOT_PX
from ...world.airframes.loft import NEXT_CORNER
from .batch import MAX_DOTTED_WIDTH_PX, Batch, Fragments, chunks
from .faces import MAX_BRIGHTNESS, ProjectedFaces, project_faces
from .patch_cache import PatchCache

_MIN_POINTS = 4200  # This many points in an aircraft's bounding rectangle keep its ink steady as it moves.
# In a bounding rectangle of less than this area, most pixels contain an edge, so a pixel gets at least three lines.
# Otherwise it gets at least two.
_THREE_LINES_UNDER_PX = 1800
# To bound their memory, aircraft are drawn in chunks. Their squared widths, plus an area for each face, sum to this.
_AREA_AT_ONCE_PX = 32_000
# A depth-buffer key has a face number in its low bits and a fixed-point nearness above them. Nearness is 1/depth,
# rescaled to run from 1 to 3 through each aircraft. The low bits can number the faces of a chunk,
# since an airframe has fewer than 2¹⁶.
_FACE_BITS = 22
_NEARNESS_ONE = 2.0**28
# A pixel's red, green, blue and count of points are summed as the four 16-bit parts of one int64.
# None can carry into the next: each of a pixel's n points, 128 at most, adds no more than
# MAX_BRIGHTNESS × _COLOUR_ONE / n + ½, which comes to under 62,400.
_COLOUR_ONE = 1 << 15
# A dot's opacity depends on the ink of its whole aircraft, so faces are kept up to this far outside the crop.
_DOTTED_MARGIN_PX = MAX_DOT_PX + 1 + MAX_DOTTED_WIDTH_PX // 2
_OUTWARD = np.array([-1, 1])[:, None, None]


class _SamplePattern(NamedTuple):
    """Describes how sample points are arranged within a pixel."""

    aliased: bool
    points_per_px: int  # This counts the points along one line, and is a power of two.
    max_lines_per_px: int
    area_per_face_px: int  # A face's spans take as much memory as this area, however small its aircraft is.


_PIXEL_CENTRES = _SamplePattern(True, 1, 1, 1)
_STAGGERED = _SamplePattern(False, 4, 32, 8)


class _Tiles(NamedTuple):
    """Holds each aircraft's bounding rectangle in whole pixels, and the density of its sample lines.

    A tile does not depend on the crop, so every crop gets the same sample points.
    """

    entry: Ints
    left_px: Ints
    top_px: Ints
    columns: Ints
    rows: Ints
    lines_per_px: Ints


class _TileFaces(NamedTuple):
    """Holds faces in the coordinates of the grid of sample points that covers their aircraft.

    v counts the lines of sample points, and is a whole number at the middle of each. u counts points along a line.
    """

    u: Floats  # Both u and v have shape (4, faces).
    v: Floats
    plane: Floats  # This (3, faces) array holds the nearness at u = v = 0, and its gradients in u and v.
    tile: Ints
    colour: Ints  # This is the packed value that one sample point adds to its pixel.


def supersample(batch: Batch, entries: Ints, cache: PatchCache) -> Iterator[Fragments]:
    """Yield the fragments of the aircraft at the batch indices `entries`, in chunks.

    Each aircraft must be wholly in front of the eye.
    """
    entries = entries.take(batch.width_px.take(entries).argsort(kind="stable"))
    groups = [(_STAGGERED, entries)]
    if batch.any_aliased:
        aliased = batch.aliased.take(entries)
        groups = [(_PIXEL_CENTRES, entries[aliased]), (_STAGGERED, entries[~aliased])]
    for pattern, group in groups:
        meshes = cache.meshes(batch.airframes, batch.shape.take(group))
        face_counts = np.array([each.corners.shape[1] for each in meshes], np.intp)
        areas_px = batch.width_px.take(group).astype(np.intp) ** 2 + pattern.area_per_face_px * face_counts
        for chunk in chunks(areas_px.cumsum(), _AREA_AT_ONCE_PX):
            faces = project_faces(batch, group[chunk], meshes[chunk])
            yield _depth_test(*_set_up_tiles(batch, group[chunk], faces, pattern), pattern.points_per_px)


def _set_up_tiles(
    batch: Batch, entries: Ints, faces: ProjectedFaces, pattern: _SamplePattern
) -> tuple[_Tiles, _TileFaces]:
    """Choose each aircraft's tile and sample density, and transform its faces into sample coordinates."""
    points_per_px = pattern.points_per_px
    counts = faces.vertex_counts
    nearness = 1 / faces.vertices[2]
    places_px = faces.vertices[:2] * nearness
    starts = counts.cumsum() - counts
    low_px = np.minimum.reduceat(places_px, starts, axis=1)
    high_px = np.maximum.reduceat(places_px, starts, axis=1)
    corner_px = np.floor(low_px)
    columns, rows = (high_px - corner_px).astype(np.int64) + 1
    width_px, height_px = high_px - low_px
    area_px = width_px * height_px + 1e-9
    lines_per_px = np.maximum(np.ceil(_MIN_POINTS / (points_per_px * area_px)), 2 + (area_px < _THREE_LINES_UNDER_PX))
    lines_per_px = np.minimum(lines_per_px, pattern.max_lines_per_px)
    left_px, top_px = corner_px.astype(np.int64)
    tiles = _Tiles(entries, left_px, top_px, columns, rows, lines_per_px.astype(np.int64))

    faces = _cull_faces(batch, entries, faces, places_px, pattern.aliased)
    min_nearness = np.minimum.reduceat(nearness, starts)
    max_nearness = np.maximum.reduceat(nearness, starts)
    each_vertex = np.array([*corner_px, lines_per_px, min_nearness, 2 / (max_nearness - min_nearness + 1e-12)]).repeat(
        counts, axis=1
    )
    x_px, y_px = places_px - each_vertex[:2]
    per_row, farthest, to_unit = each_vertex[2:]
    vertices = np.array([x_px * points_per_px, y_px * per_row + x_px - 1, (nearness - farthest) * to_unit + 1])
    u, v, near = corners = vertices.take(faces.corners, axis=1)
    # 1/depth is linear on the screen, so a face's diagonals give its plane.
    (one_u, other_u), (one_v, other_v), (one_near, other_near) = corners[:, 2:] - corners[:, :2]
    per_area = 1 / np.minimum(one_u * other_v - one_v * other_u, -1e-9)  # A front face has a negative signed area.
    by_u = (one_near * other_v - one_v * other_near) * per_area
    by_v = (one_u * other_near - one_near * other_u) * per_area
    plane = np.array([near[0] - by_u * u[0] - by_v * v[0], by_u, by_v])

    share = (_COLOUR_ONE / (points_per_px * lines_per_px)).astype(np.float32).take(faces.owner)
    red, green, blue = (clip(faces.colours, 0, MAX_BRIGHTNESS) * share + 0.5).astype(np.int64)
    return tiles, _TileFaces(u, v, plane, faces.owner, red | green << 16 | blue << 32 | 1 << 48)


def _cull_faces(batch: Batch, entries: Ints, faces: ProjectedFaces, places_px: Floats, aliased: bool) -> ProjectedFaces:
    """Return the faces without those that lie outside their crop or, if aliased, those that miss every pixel centre."""
    corners_px = places_px.take(faces.corners, axis=1)
    low_px = corners_px.min(axis=1)
    high_px = corners_px.max(axis=1)
    if aliased:
        useful = np.ceil(low_px - 0.5) <= np.floor(high_px - 0.5)
    else:
        bounds = batch.bounds(entries)
        right_px = bounds.left_px + bounds.width_px
        bottom_px = bounds.top_px + bounds.height_px
        edges_px = np.array([(bounds.left_px, bounds.top_px), (right_px, bottom_px)])
        if batch.has_dots:
            edges_px = edges_px + _OUTWARD * (_DOTTED_MARGIN_PX * (batch.dot_px.take(entries) > 0))
        start_px, end_px = edges_px.take(faces.owner, axis=2)
        useful = (high_px >= start_px) & (low_px <= end_px)
    (kept,) = (useful[0] & useful[1]).nonzero()
    if len(kept) == len(faces.owner):
        return faces
    corners, owner, colours = (each.take(kept, axis=-1) for each in (faces.corners, faces.owner, faces.colours))
    return ProjectedFaces(faces.vertices, faces.vertex_counts, corners, owner, colours)


def _spans(tile_faces: _TileFaces) -> tuple[Ints, Floats, Floats]:
    """Intersect the faces with the sample lines.

    Return the face and the line of each span, and a (2, spans) array of the u at which each span starts and ends.
    """
    u = tile_faces.u
    v = tile_faces.v
    next_line = np.ceil(v).astype(np.intp)
    first = next_line.min(axis=0)
    count = next_line.max(axis=0) - first
    face = np.arange(len(count)).repeat(count)
    to_span = count.cumsum() - count - first  # Adding this to one of a face's lines gives the number of that span.
    line = (np.arange(len(face)) - to_span.take(face)).astype(np.float64)
    # A face is a closed loop, so each of its lines meets an edge going down, on the left, and one going up. An edge
    # is always taken from its upper end, so the two faces that share it get the same u and no crack can open.
    to_u, to_v, to_line = (each.take(NEXT_CORNER, axis=0) for each in (u, v, next_line))
    going_up = to_line < next_line
    slope = (to_u - u) / (to_v - v + (to_line == next_line))  # An edge that meets no line must not divide by zero.
    start_u = np.where(going_up, to_u - slope * to_v, u - slope * v)
    lines = np.abs(to_line - next_line).ravel()
    first_crossing = (np.minimum(next_line, to_line) + to_span + len(face) * going_up).ravel()
    edge = np.arange(len(lines)).repeat(lines)
    edge_of_crossing = np.empty((2, len(face)), np.intp)
    edge_of_crossing.ravel()[(first_crossing + lines - lines.cumsum()).take(edge) + np.arange(len(edge))] = edge
    crossings = slope.take(edge_of_crossing, mode="wrap")
    crossings *= line
    crossings += start_u.take(edge_of_crossing, mode="wrap")
    return face, line, crossings


def _depth_test(tiles: _Tiles, tile_faces: _TileFaces, points_per_px: int) -> Fragments:
    """Run the depth test at every sample point, and average the winning colours into one fragment for each pixel."""
    face, line, crossings = _spans(tile_faces)
    tile = tile_faces.tile.take(face)
    stagger = (line + 0.5) * (1 / tiles.lines_per_px).take(tile)
    stagger -= np.floor(stagger)
    crossings -= stagger
    first_u, _ = np.ceil(crossings, out=crossings)
    first, end = crossings.astype(np.intp)
    count = np.maximum(end, first) - first

    at_origin, by_u, by_v = tile_faces.plane.take(face, axis=1)
    # A face that is nearly edge-on has extreme gradients. Clipping them is safe, as no line holds two of its points.
    nearness = (clip(at_origin + by_u * (first_u + stagger) + by_v * line, 0.5, 3.5) * _NEARNESS_ONE).astype(np.int64)
    step = ((clip(tile_faces.plane[1], -2, 2) * _NEARNESS_ONE).astype(np.int64) << _FACE_BITS).take(face)
    span = np.arange(len(count)).repeat(count)
    u = (first + count - count.cumsum()).take(span, mode="wrap")
    u += np.arange(len(u))
    # These products may overflow, but their sum is still correct.
    keys = step.take(span, mode="wrap")
    keys *= u
    keys += ((nearness << _FACE_BITS | face) - step * first).take(span, mode="wrap")

    # The tiles lie one above another. The depth buffer is indexed by the column of pixels, then by the line, counted
    # from the top of that column, and then by the point. A line climbs one place in each column.
    lines = tiles.rows * tiles.lines_per_px
    first_line = lines.cumsum() - lines
    row_of_line = np.arange(rows := tiles.rows.sum()).repeat(tiles.lines_per_px.repeat(tiles.rows))
    columns = np.arange(tiles.columns.max())[:, None]
    point = (columns * ((len(row_of_line) - 1) * points_per_px) + np.arange(points_per_px)).take(u)
    point += ((first_line.take(tile) + line.astype(np.intp)) * points_per_px).take(span, mode="wrap")
    nearest = np.zeros(len(columns) * len(row_of_line) * points_per_px, np.int64)
    np.maximum.at(nearest, point, keys)

    (point,) = (nearest > 0).nonzero()
    colour = tile_faces.colour.take(nearest.take(point, mode="wrap") & (1 << _FACE_BITS) - 1, mode="wrap")
    sums = np.zeros(len(columns) * rows, np.int64)
    np.add.at(sums, (columns * rows + row_of_line).take(point >> points_per_px.bit_length() - 1), colour)

    (pixel,) = (sums > 0).nonzero()
    column = pixel // rows
    row = pixel - column * rows
    tile = np.arange(len(tiles.rows)).repeat(tiles.rows).take(row)
    light = sums.take(pixel).astype("<i8", copy=False).view("<u2").reshape(-1, 4).T.astype(np.float32, order="C")
    light[:3] *= 1 / _COLOUR_ONE
    light[3] /= (tiles.lines_per_px * points_per_px).astype(np.float32).take(tile)
    x_px = tiles.left_px.take(tile) + column
    y_px = (tiles.top_px + tiles.rows - tiles.rows.cumsum()).take(tile) + row
    return Fragments(tiles.entry.take(tile), x_px.astype(np.int32), y_px.astype(np.int32), light)
