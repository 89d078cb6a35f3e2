"""An airframe as a few hundred patches, and how much of each shows from each direction.

A small aircraft is drawn from these in place of its faces. Directions lie on a grid and are blended, so ink changes
smoothly as it turns. Each is measured when first wanted, and the grid bounds the memory.
"""

from functools import lru_cache

import numpy as np

from ..arrays import Floats, Ints
from ..world.airframe import Airframe
from ..world.colour import LUMINANCE
from ..world.haze_table import HazeTable
from ..world.mesh import Mesh
from .scanline import SUBPIXELS, scan
from .shapes import SHAPES_PER_AIRFRAME, mesh_of

COUNTS = (1, 4, 16, 64, 256)  # patches at each level of detail
_POINTS = 8 * COUNTS[-1]
_MEASURING_LINES = 160
# Closest together near edge-on, where the presented area changes fastest. The left side mirrors the right.
_BEARINGS_RAD = np.radians([0, 4, 10, 18, 29, 43, 58, 74, 90, 106, 122, 137, 151, 162, 170, 176, 180])
_ELEVATIONS_RAD = np.radians([-90, -71, -53, -38, -25, -15, -8, -3, 0, 3, 8, 15, 25, 38, 53, 71, 90])
_DIRECTIONS = len(_BEARINGS_RAD) * len(_ELEVATIONS_RAD)
_CORNERS = np.array([0, 1, len(_BEARINGS_RAD), len(_BEARINGS_RAD) + 1])
PAIRS = [0, 1, 2, 0, 0, 1], [0, 1, 2, 1, 2, 2]  # the six different terms of a covariance


class _Surface:
    """Points scattered over a mesh, ordered so that each run of them, at any level, is one compact patch."""

    def __init__(self, mesh: Mesh, table: HazeTable) -> None:
        self.mesh, self.paint = mesh, table.paint(mesh.paint)
        corners = mesh.faces_m
        triangles = np.concatenate([corners[:, :3], corners[:, [0, 2, 3]]], axis=1).reshape(-1, 3, 3)
        sides = triangles[:, 1:] - triangles[:, :1]
        area = np.linalg.norm(np.cross(sides[:, 0], sides[:, 1]), axis=1).cumsum()
        number = np.arange(_POINTS) + 0.5
        triangle = np.searchsorted(area, number * area[-1] / _POINTS)
        along = number[:, None] * [0.7548776662, 0.5698402910] % 1  # evenly spread, by the plastic number
        along = np.where(along.sum(axis=1, keepdims=True) > 1, 1 - along, along)
        points = triangles[triangle, 0] + (along[:, :, None] * sides[triangle]).sum(axis=1)

        order = np.arange(_POINTS).reshape(1, -1)
        while len(order) < COUNTS[-1]:  # halve each patch across its longest side
            members = points[order]
            longest = members.var(axis=1).argmax(axis=1)
            ranks = members[np.arange(len(order)), :, longest].argsort(axis=1)
            order = np.take_along_axis(order, ranks, axis=1).reshape(2 * len(order), -1)
        self.points_m, self.face = points[order.ravel()], triangle[order.ravel()] // 2
        # A face too small to get a point lends its area to the point nearest to it.
        middles = corners.mean(axis=1)
        self.stand_in = ((self.points_m**2).sum(axis=1) - 2 * middles @ self.points_m.T).argmin(axis=1)
        luminance = self.paint @ LUMINANCE
        self.features = np.stack([np.ones(len(corners)), luminance, *(mesh.normals.T * luminance)])

    def layout(self, count: int) -> Floats:
        """(9, count): each patch's centre, then the terms of its covariance, the mixed ones doubled."""
        members = self.points_m.reshape(count, -1, 3)
        centre = members.mean(axis=1)
        spread = members - centre[:, None]
        covariance = (spread[..., PAIRS[0]] * spread[..., PAIRS[1]]).mean(axis=1) * [1, 1, 1, 2, 2, 2]
        return np.concatenate([centre, covariance], axis=1).T

    def seen_from(self, bearing_rad: float, elevation_rad: float) -> tuple[Floats, Floats]:
        """(5, patches) of visible area times 1, luminance and luminance × normal; and the area times the paint."""
        flat = np.cos(elevation_rad)
        ahead = -np.array([np.sin(bearing_rad) * flat, np.cos(bearing_rad) * flat, np.sin(elevation_rad)])
        level = np.array([-np.cos(bearing_rad), np.sin(bearing_rad), 0])
        plumb = np.array([-ahead[2] * level[1], ahead[2] * level[0], ahead[0] * level[1] - ahead[1] * level[0]])
        # Scan at a slant, so that no thin wing or fin can hide between two lines.
        frame = np.array([0.8 * level + 0.6 * plumb, 0.8 * plumb - 0.6 * level, ahead])
        corners = frame @ self.mesh.faces_m.T.reshape(3, -1)
        low = corners[:2].min(axis=1, keepdims=True)
        unit_m = float((corners[:2] - low).max()) / _MEASURING_LINES
        far_m = 1e3 * self.mesh.radius_m
        corners[2] += far_m
        corners[:2] = (corners[:2] - low) / unit_m * corners[2]
        changes = scan(corners.reshape(3, 4, -1), range(_MEASURING_LINES), _MEASURING_LINES)

        faces = len(self.paint)
        area_m2 = np.bincount(changes.face[:-1] + 1, np.diff(changes.x), faces + 1)[1:] * (unit_m**2 / SUBPIXELS)
        x, line = (frame[:2] @ self.points_m.T - low) / unit_m
        stride = (_MEASURING_LINES + 1) * SUBPIXELS
        found = np.searchsorted(changes.line * stride + changes.x, line.astype(int) * stride + (x * SUBPIXELS))
        weight = (np.append(-1, changes.face)[found] == self.face) + 0.02  # a face's area goes to the points in view
        per_face = np.bincount(self.face, weight, faces)
        (unmarked,) = (per_face == 0).nonzero()
        face = np.append(self.face, unmarked)
        share_m2 = np.append(weight / per_face[self.face], np.ones(len(unmarked))) * area_m2[face]
        patch = np.append(np.arange(_POINTS), self.stand_in[unmarked]) // (_POINTS // COUNTS[-1])
        seen = [np.bincount(patch, feature[face] * share_m2) for feature in self.features]
        return np.array(seen), area_m2 @ self.paint


class PatchBank:
    """The patches of every shape in a fleet, in arrays that one batch can index."""

    def __init__(self, airframes: tuple[Airframe, ...], table: HazeTable) -> None:
        self._airframes, self._table = airframes, table
        self._surfaces: dict[int, _Surface] = {}
        shapes = len(airframes) * SHAPES_PER_AIRFRAME
        self.layout = [np.zeros((shapes, 9, count), np.float32) for count in COUNTS]
        # Measurements are stored as they come, so memory is touched only for directions that are used.
        self._slot = np.full(shapes * _DIRECTIONS, -1)
        self._used = 0
        self.seen = [np.zeros((len(self._slot), 5 * count), np.float32) for count in COUNTS]
        self.paint = np.zeros((len(self._slot), 3), np.float32)

    def look_up(self, shape: Ints, to_eye: Floats) -> tuple[Ints, Floats]:
        """(aircraft, 4) rows of `seen` and `paint`, and their weights, for (3, aircraft) directions with x ≥ 0."""
        right, forward, up = to_eye
        column, across = _between(np.arctan2(right, forward), _BEARINGS_RAD)
        row, down = _between(np.arctan2(up, np.hypot(right, forward)), _ELEVATIONS_RAD)
        entries = (shape * _DIRECTIONS + row * len(_BEARINGS_RAD) + column)[:, None] + _CORNERS
        slots = self._slot.take(entries)
        if slots.min() < 0:
            for entry in set(entries[slots < 0].tolist()):
                self._measure(entry)
            slots = self._slot.take(entries)
        both = across * down
        return slots, np.array([1 - across - down + both, across - both, down - both, both], np.float32).T

    def measure_ahead(self, shapes: Ints) -> bool:
        """Measures one direction that these shapes may want later. False once none is left."""
        kinds, directions = (self._slot.reshape(-1, _DIRECTIONS)[shapes] < 0).nonzero()
        if len(kinds):
            self._measure(int(shapes[kinds[0]]) * _DIRECTIONS + int(directions[0]))
        return len(kinds) > 0

    def _measure(self, entry: int) -> None:
        shape, direction = divmod(entry, _DIRECTIONS)
        if shape not in self._surfaces:
            self._surfaces[shape] = _Surface(mesh_of(self._airframes, shape), self._table)
            for layout, count in zip(self.layout, COUNTS, strict=True):
                layout[shape] = self._surfaces[shape].layout(count)
        row, column = divmod(direction, len(_BEARINGS_RAD))
        seen, self.paint[self._used] = self._surfaces[shape].seen_from(_BEARINGS_RAD[column], _ELEVATIONS_RAD[row])
        for stored, count in zip(self.seen, COUNTS, strict=True):
            stored[self._used] = seen.reshape(5, count, -1).sum(axis=2).ravel()
        self._slot[entry] = self._used
        self._used += 1


@lru_cache(maxsize=3)
def patch_bank(airframes: tuple[Airframe, ...], table: HazeTable) -> PatchBank:
    return PatchBank(airframes, table)


def _between(angle_rad: Floats, grid_rad: Floats) -> tuple[Ints, Floats]:
    place = np.interp(angle_rad, grid_rad, np.arange(len(grid_rad)))
    below = np.minimum(place.astype(np.intp), len(grid_rad) - 2)
    return below, place - below
