"""This module rasterises mid-sized aircraft with a supersampled depth buffer, at 8 or more sample points a pixel.

The points lie on slanted lines, which rise by one line spacing across each pixel, and are staggered from line to line.
No two points in a pixel share an x or a y (an n-rooks pattern), so an edge-on wing or fin cannot fall between them.
"""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats, Ints, clip, concatenated_ranges
from ...models.model import MAX_DOT_PX
from ...world.airframes.loft import NEXT_CORNER
from .batch import MAX_DOTTED_WIDTH_PX, Batch, Fragments
from .faces import MAX_BRIGHTNESS, IndexedMesh, ProjectedFaces, project_faces

_MIN_POINTS = 4200  # This many points in an aircraft's bounding rectangle keep its ink steady as it moves.
# In a bounding rectangle of less than this area, most pixels contain an edge, so a pixel gets at least three lines.
# Otherwise it gets at least two.
_THREE_LINES_UNDER_PX = 1800
# These keep the work in the processor's cache.
_AIRCRAFT_AT_ONCE = 64
_POINTS_AT_ONCE = 1 << 16
# A depth-buffer key has a face number in its low bits and a fixed-point nearness above them. Nearness is 1/depth,
# rescaled to run from 1 to 3 through each aircraft. The low bits can number the faces of _AIRCRAFT_AT_ONCE aircraft,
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


_PIXEL_CENTRES = _SamplePattern(True, 1, 1)
_STAGGERED = _SamplePattern(False, 4, 32)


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
    lines: Ints  # This is the total number of sample lines that cross the tile.


class _TileFaces(NamedTuple):
    """Holds faces in their tiles' sample coordinates.

    u counts points along a line. v counts lines, and is a whole number at the middle of each.
    """

    u: Floats  # Both u and v have shape (4, faces).
    v: Floats
    plane: Floats  # This (3, faces) array holds the nearness at u = v = 0, and its gradients in u and v.
    tile: Ints
    colour: Ints  # This is the packed value that one sample point adds to its pixel.


def supersample(batch: Batch, entries: Ints, mesh_for_shape: Callable[[int], IndexedMesh]) -> Iterator[Fragments]:
    """Yield the fragments of the aircraft at the batch indices `entries`, in chunks.

    Each aircraft must be wholly in front of the eye.
    """
    entries = entries.take(batch.shape.take(entries).argsort(kind="stable"))
    groups = [(_STAGGERED, entries)]
    if batch.any_aliased:
        aliased = batch.aliased.take(entries)
        groups = [(_PIXEL_CENTRES, entries[aliased]), (_STAGGERED, entries[~aliased])]
    for pattern, group in groups:
        for first in range(0, len(group), _AIRCRAFT_AT_ONCE):
            chunk = group[first : first + _AIRCRAFT_AT_ONCE]
            tiles, tile_faces = _set_up_tiles(batch, chunk, project_faces(batch, chunk, mesh_for_shape), pattern)
            parts = (tiles.lines * tiles.columns * pattern.points_per_px).cumsum() // _POINTS_AT_ONCE
            ends = [0, *((parts[1:] != parts[:-1]).nonzero()[0] + 1).tolist(), len(chunk)]
            for (start, end), faces in zip(pairwise(ends), pairwise(tile_faces.tile.searchsorted(ends)), strict=True):
                part = _TileFaces._make(each[..., slice(*faces)] for each in tile_faces)
                chunk_tiles = _Tiles._make(each[start:end] for each in tiles)
                yield _depth_test(chunk_tiles, part._replace(tile=part.tile - start), pattern.points_per_px)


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
    per_px = lines_per_px.astype(np.int64)
    left_px, top_px = corner_px.astype(np.int64)
    tiles = _Tiles(entries, left_px, top_px, columns, rows, per_px, rows * per_px + columns)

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
    return faces._replace(corners=faces.corners[:, kept], owner=faces.owner[kept], colours=faces.colours[:, kept])


def _spans(tile_faces: _TileFaces) -> tuple[Ints, Ints, Floats]:
    """Intersect the faces with the sample lines.

    Return the face and the line of each span, and a (2, spans) array of the u at which each span starts and ends.
    """
    u = tile_faces.u
    v = tile_faces.v
    next_line = np.ceil(v).astype(np.int64)
    first = next_line.min(axis=0)
    count = next_line.max(axis=0) - first
    ends = count.cumsum()
    total = int(ends[-1]) if len(ends) else 0
    # A face is a closed loop, so each of its lines meets an edge going down, on the left, and one going up. An edge
    # is always taken from its upper end, so the two faces that share it get the same u and no crack can open.
    to_u, to_v, to_line = (each.take(NEXT_CORNER, axis=0) for each in (u, v, next_line))
    (edge,) = (to_line != next_line).ravel().nonzero()
    u, v, to_u, to_v, line, to_line = (each.take(edge) for each in (u, v, to_u, to_v, next_line, to_line))
    going_up = to_line < line
    lines = np.abs(to_line - line)
    slope = (to_u - u) / (to_v - v)
    start_u = np.where(going_up, to_u - slope * to_v, u - slope * v)
    place = (ends - count - first).take(edge % max(len(first), 1)) + total * going_up
    line = concatenated_ranges(np.minimum(line, to_line), lines)
    crossings = np.empty(2 * total)
    crossings[place.repeat(lines) + line] = slope.repeat(lines) * line + start_u.repeat(lines)
    return np.arange(len(first)).repeat(count), concatenated_ranges(first, count), crossings.reshape(2, -1)


def _depth_test(tiles: _Tiles, tile_faces: _TileFaces, points_per_px: int) -> Fragments:
    """Run the depth test at every sample point, and average the winning colours into one fragment for each pixel."""
    face, line, crossings = _spans(tile_faces)
    # The tiles' lines lie one after another in a buffer, each padded to a power of two.
    width_bits = (int(tiles.columns.max()) * points_per_px - 1).bit_length()
    first_line = tiles.lines.cumsum() - tiles.lines
    per_px = tiles.lines_per_px.repeat(tiles.lines)
    buffer_line = first_line.take(tile_faces.tile).take(face) + line
    stagger = ((concatenated_ranges(0 * tiles.lines, tiles.lines) % per_px + 0.5) / per_px).take(buffer_line)
    crossings -= stagger
    first, end = np.ceil(crossings).astype(np.int64)
    count = np.maximum(end - first, 0)

    start = (buffer_line << width_bits) + first
    at_origin, by_u, by_v = tile_faces.plane.take(face, axis=1)
    # A face that is nearly edge-on has extreme gradients. Clipping them is safe, as no line holds two of its points.
    nearness = (clip(at_origin + by_u * (first + stagger) + by_v * line, 0.5, 3.5) * _NEARNESS_ONE).astype(np.int64)
    step = (clip(by_u, -2, 2) * _NEARNESS_ONE).astype(np.int64) << _FACE_BITS
    point = concatenated_ranges(start, count)
    # These products may overflow, but their sum is still correct.
    keys = step.repeat(count) * point + ((nearness << _FACE_BITS | face) - step * start).repeat(count)
    nearest = np.zeros(len(per_px) << width_bits, np.int64)
    np.maximum.at(nearest, point, keys)

    (point,) = (nearest > 0).nonzero()
    colour = tile_faces.colour.take(nearest.take(point) & (1 << _FACE_BITS) - 1)
    column_bits = width_bits - (points_per_px.bit_length() - 1)
    column = (point & (1 << width_bits) - 1) >> width_bits - column_bits
    # A point's line, minus the lines climbed since the left edge, gives its row. A tile's spare lines have no row.
    tile_of_row = np.arange(len(tiles.rows)).repeat(tiles.rows)
    lines_of_row = tiles.lines_per_px.take(tile_of_row)
    lines_of_row[tiles.rows.cumsum() - 1] += tiles.columns
    row_start = (np.arange(len(tile_of_row)) << column_bits).repeat(lines_of_row)
    sums = np.zeros(len(tile_of_row) << column_bits, np.int64)
    np.add.at(sums, row_start.take((point >> width_bits) - column) + column, colour)

    (pixel,) = (sums > 0).nonzero()
    row = pixel >> column_bits
    tile = tile_of_row.take(row)
    light = sums.take(pixel).astype("<i8", copy=False).view("<u2").reshape(-1, 4).T.astype(np.float32, order="C")
    light[:3] *= 1 / _COLOUR_ONE
    light[3] /= (tiles.lines_per_px * points_per_px).astype(np.float32).take(tile)
    x_px = tiles.left_px.take(tile) + (pixel & (1 << column_bits) - 1)
    y_px = concatenated_ranges(tiles.top_px, tiles.rows).take(row)
    return Fragments(tiles.entry.take(tile), x_px.astype(np.int32), y_px.astype(np.int32), light)
