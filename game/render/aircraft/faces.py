"""Draws aircraft face by face, with several scan lines to a pixel. Each has a tile, and many tiles share one scan."""

from collections.abc import Callable
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats, Ints, clip, ramp
from ...world.airframes.mesh import Mesh
from ...world.haze_table import HazeTable
from .batch import WIDEST_DOTTED_PX, Batch, Fragments
from .coverage import MOST_LINES_PER_PX, Runs, packed, runs_of
from .scanline import SUBPIXELS, scan
from .shading import light_terms, surface_terms

GIANT_PX = 256  # a wider aircraft may reach far off the screen, or behind the eye
_LEAST_LINES = 84  # down an aircraft, so that a wing seen edge-on is still crossed by several
_ONE_LINE_FROM_PX = 320  # of height; a lower aircraft gets at least two lines to a pixel
_AT_ONCE = 28  # aircraft; their spans stay in the processor's cache


class Solid:
    """A mesh in the form that this path wants."""

    def __init__(self, mesh: Mesh, table: HazeTable) -> None:
        vertices_m, corners = np.unique(mesh.faces_m.reshape(-1, 3), axis=0, return_inverse=True)
        self.vertices_m = np.vstack([vertices_m.T, np.ones(len(vertices_m))])  # (4, vertices), homogeneous
        self.corners = np.ascontiguousarray(corners.reshape(-1, 4).T)  # (4, faces), into the vertices
        # (4, faces): a point lies in front of a face where (x, y, z, 1) · this is positive.
        self.planes = np.vstack([mesh.normals.T, -(mesh.normals * mesh.faces_m[:, 0]).sum(axis=1)])
        self.terms = surface_terms(mesh)
        self.paint = np.ascontiguousarray(table.paint(mesh.paint).T)


class Scanned(NamedTuple):
    """Runs on each owner's screen, with their light as a share of a pixel."""

    owner: Ints
    runs: Runs


def fragments_of(batch: Batch, entries: Ints, solid_of: Callable[[int], Solid]) -> list[Fragments]:
    """For aircraft that are not giants."""
    entries = entries.take(batch.shape.take(entries).argsort(kind="stable"))
    parts = []
    for some in np.array_split(entries, -(-len(entries) // _AT_ONCE)):
        (owner, pixels), (run_owner, runs) = scan_faces(batch, some, solid_of)
        length_px = runs.length_px
        parts += [
            Fragments(owner, pixels.x_px.astype(np.int32), pixels.row.astype(np.int32), pixels.light),
            Fragments(
                run_owner.repeat(length_px),
                ramp(runs.x_px, length_px).astype(np.int32),
                runs.row.astype(np.int32).repeat(length_px),
                runs.light.repeat(length_px, axis=1),
            ),
        ]
    return parts


def scan_faces(batch: Batch, entries: Ints, solid_of: Callable[[int], Solid]) -> tuple[Scanned, Scanned]:
    """Single pixels, and longer runs, for one giant or for other aircraft in order of their shapes.

    A tile's corner and lines depend on its aircraft and its screen alone, so every crop gets the same numbers.
    """
    faces = _project(batch, entries, solid_of)
    viewports = [batch.viewports[number] for number in batch.viewport.take(entries).tolist()]
    low_px, high_px = faces.low_px, faces.high_px
    giant = batch.width_px[entries[0]] > GIANT_PX
    if giant:
        screen_px = np.array(viewports[0].drawn.screen.size_px, float)[:, None]
        bounded = faces.vertices[2].min() > 0
        low_px, high_px = (
            (low_px.clip(0, screen_px), high_px.clip(0, screen_px)) if bounded else (0 * screen_px, screen_px)
        )
    (left_px, top_px), (right_px, bottom_px) = np.floor(low_px).astype(np.int64), np.ceil(high_px).astype(np.int64)
    height_px = np.maximum(high_px[1] - low_px[1], 1e-3)
    per_px = clip(np.ceil(_LEAST_LINES / height_px), 2, MOST_LINES_PER_PX).astype(np.int64)
    aliased = np.array([each.drawn.aliased for each in viewports])
    per_px[aliased | (height_px >= _ONE_LINE_FROM_PX)] = 1

    # Only the rows in the viewport are scanned, but a dot needs to know the ink of its whole shape.
    box_left, box_top, box_width, box_height, _ = batch.boxes.take(entries, axis=1).astype(np.int64)
    margin_px = WIDEST_DOTTED_PX * (batch.dot_px.take(entries) > 0)
    first_row = np.maximum(box_top - margin_px - top_px, 0)
    rows = np.maximum(np.minimum(box_top + box_height + margin_px, bottom_px) - top_px - first_row, 0)
    lines = rows * per_px
    first_line = first_row * per_px

    x, y, depth = vertices = faces.vertices
    x -= left_px.repeat(faces.vertex_counts) * depth
    x *= SUBPIXELS
    y -= top_px.repeat(faces.vertex_counts) * depth
    y *= per_px.repeat(faces.vertex_counts)
    top, bottom, shift = np.array([first_line, first_line + lines, lines.cumsum() - lines - first_line]).take(
        faces.tile, axis=1
    )
    width_px = int((right_px - left_px).max())
    changes = scan(vertices.take(faces.corners, axis=1), top, bottom, width_px * SUBPIXELS, shift)
    if not len(changes.line):
        nothing = Scanned(changes.line, Runs(changes.line, changes.line, changes.line, np.zeros((4, 0), np.float32)))
        return nothing, nothing

    tile_of_row = np.arange(len(entries)).repeat(rows)
    row = np.arange(len(tile_of_row)).repeat(per_px.take(tile_of_row)).take(changes.line)
    x = changes.x
    if aliased.any():  # only a pixel's middle counts
        x = np.where(aliased.take(tile_of_row.take(row)), (x + SUBPIXELS // 2 - 1) & -SUBPIXELS, x)
    if giant:
        x = x.clip((box_left[0] - left_px[0]) * SUBPIXELS, (box_left[0] + box_width[0] - left_px[0]) * SUBPIXELS)
    y_of_row = ramp(top_px + first_row, rows)

    def on_screen(runs: Runs) -> Scanned:
        tile = tile_of_row.take(runs.row)
        light = runs.light / per_px.astype(np.float32).take(tile)
        return Scanned(
            entries.take(tile), Runs(y_of_row.take(runs.row), runs.x_px + left_px.take(tile), runs.length_px, light)
        )

    pixels, runs = runs_of(row, x, packed(faces.colours).take(changes.face, axis=1), width_px)
    return on_screen(pixels), on_screen(runs)


class _Faces(NamedTuple):
    """Those turned to the eye, of some aircraft. Each aircraft has a tile, numbered in order."""

    vertices: Floats  # (3, vertices): x·depth, y·depth and depth, tile by tile
    vertex_counts: Ints  # of each tile
    low_px: Floats  # (2, tiles): the least x and y, which mean nothing if a vertex is behind the eye
    high_px: Floats
    corners: Ints  # (4, faces), into the vertices
    tile: Ints
    colours: Floats  # (3, faces), shaded and hazed


def _project(batch: Batch, entries: Ints, solid_of: Callable[[int], Solid]) -> _Faces:
    axes, count = batch.axes.take(entries, axis=2), len(entries)
    to_eye = np.empty((count, 3, 4))  # from a point in body metres, and 1, to right, ahead and up
    turn = batch.vista.camera.axes @ np.ascontiguousarray(axes.transpose(2, 0, 1))
    scale, centre_m = batch.scale.take(entries)[:, None, None], batch.centre_m.take(entries, axis=1).T[:, :, None]
    to_eye[:, :, :3], to_eye[:, :, 3:] = turn * scale, centre_m
    to_screens = np.array([each.drawn.screen.to_pixels for each in batch.viewports])
    # Depth is in units of the aircraft's range, which keeps every later product near 1.
    to_screen = (
        to_screens.take(batch.viewport.take(entries), axis=0)
        @ to_eye
        / np.maximum(batch.range_m.take(entries), 1)[:, None, None]
    )
    eye_m = np.ones((count, 1, 4))  # in body metres
    eye_m[:, 0, :3] = (turn * centre_m).sum(axis=1) / -scale[:, 0]
    light = np.ascontiguousarray(light_terms(batch.vista.scenery.sun, axes).T)[:, None]

    parts, first_tile, first_vertex = [], 0, 0
    for shape, alike in groupby(batch.shape.take(entries).tolist()):
        solid, tiles = solid_of(shape), slice(first_tile, first_tile + len(list(alike)))
        vertices = (to_screen[tiles] @ solid.vertices_m).transpose(1, 0, 2)  # (3, tiles, vertices)
        with np.errstate(all="ignore"):
            places_px = vertices[:2] / vertices[2]
        (turned,) = (eye_m[tiles] @ solid.planes > 0).ravel().nonzero()
        tile, face = np.divmod(turned, solid.planes.shape[1])
        parts.append(
            _Faces(
                vertices.reshape(3, -1),
                np.full(vertices.shape[1], vertices.shape[2]),
                places_px.min(axis=2),
                places_px.max(axis=2),
                solid.corners.take(face, axis=1) + (tile * vertices.shape[2] + first_vertex),
                tile + first_tile,
                solid.paint.take(face, axis=1) * (light[tiles] @ solid.terms).take(turned),
            )
        )
        first_tile, first_vertex = tiles.stop, first_vertex + vertices[0].size
    faces = _Faces(*(np.concatenate(each, axis=-1) for each in zip(*parts, strict=True)))
    aircraft = batch.aircraft.take(entries).take(faces.tile)
    return faces._replace(
        colours=batch.air.kept.take(aircraft) * faces.colours + batch.air.veil(faces.colours, aircraft)
    )
