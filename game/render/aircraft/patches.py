"""An airframe as a few hundred patches, and how much of each shows from each direction.

A small aircraft is drawn from these in place of its faces. Directions lie on a grid and are blended, so ink changes
smoothly as it turns. Each is measured when first wanted, and the grid bounds the memory.
"""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from ...core.arrays import Floats, Ints
from ...core.colour import LUMINANCE
from ...world.airframes.airframe import Airframe
from ...world.airframes.mesh import Mesh
from ...world.haze_table import HazeTable
from ...world.level import MOST_AIRFRAMES
from ...world.motion.traffic import attitude
from ..pixels import ramp
from .scanline import SUBPIXELS, scan
from .shapes import SHAPES_PER_AIRFRAME, mesh_of

COUNTS = (1, 4, 8, 16, 32, 64, 128, 256)  # patches at each level of detail
_CUTTING_POINTS, _LAYOUT_POINTS = 8 * COUNTS[-1], 32 * COUNTS[-1]
_MEASURING_LINES = 120
_PIECE = 2 * SUBPIXELS
_SLANT_RAD = 0.64
# Closest together near edge-on, where the presented area changes fastest. The left side mirrors the right.
_BEARINGS_RAD = np.radians([0, 2, 5, 9, 15, 24, 37, 53, 71, 90, 109, 127, 143, 156, 165, 171, 175, 178, 180])
_ELEVATIONS_RAD = np.radians([-90, -69, -50, -33, -21, -13, -8, -4, -2, 0, 2, 4, 8, 13, 21, 33, 50, 69, 90])
_DIRECTIONS = len(_BEARINGS_RAD) * len(_ELEVATIONS_RAD)
_MOST_SHAPES = 2 * MOST_AIRFRAMES * SHAPES_PER_AIRFRAME
_USUAL_SLOTS = 2400  # of 5 kB each: every direction of six shapes, and some to spare
_CORNERS = np.array([0, 1, len(_BEARINGS_RAD), len(_BEARINGS_RAD) + 1])[:, None]
PAIRS = np.array([[0, 1, 2, 0, 0, 1], [0, 1, 2, 1, 2, 2]])  # the six different terms of a covariance

# A table in place of an arc tangent: from a slope, along / (|along| + |beside|), to a place on each grid.
_SLOPE_STEPS = 4096
_SLOPE_MIDDLES = np.array([[_SLOPE_STEPS + 0.5], [3 * _SLOPE_STEPS + 1.5]], np.float32)
_SLOPES = np.linspace(-1, 1, 2 * _SLOPE_STEPS + 1)
_ANGLES_RAD = np.arctan2(_SLOPES, 1 - np.abs(_SLOPES))
_GRID_PLACES = np.concatenate(
    [
        np.interp(angles_rad, grid_rad, np.arange(len(grid_rad))).clip(0, len(grid_rad) - 1.001)
        for angles_rad, grid_rad in ((np.pi / 2 + _ANGLES_RAD, _BEARINGS_RAD), (-_ANGLES_RAD, _ELEVATIONS_RAD))
    ]
).astype(np.float32)


class _Surface:
    """A mesh cut in half again and again, across the longest side of each part, into compact patches."""

    def __init__(self, mesh: Mesh, table: HazeTable) -> None:
        self.mesh, self.paint = mesh, table.paint(mesh.paint)
        luminance = self.paint @ LUMINANCE
        self._features = np.array([np.ones(len(luminance)), luminance, *(mesh.normals.T * luminance)])
        members = _scatter(mesh, _CUTTING_POINTS)[:, None]  # (3, parts, points)
        self._cuts: list[tuple[Ints, Floats]] = []  # for each round of cutting, each part's axis and place
        while (parts := members.shape[1]) < COUNTS[-1]:
            axis, middle = members.var(axis=2).argmax(axis=0), members.shape[2] // 2
            along = members[axis, np.arange(parts)]
            order = along.argsort(axis=1) + np.arange(0, along.size, 2 * middle)[:, None]
            self._cuts.append((axis, along.take(order[:, middle - 1 : middle + 1]).mean(axis=1)))
            members = members.reshape(3, -1).take(order.reshape(2 * parts, -1), axis=1)

    def _patch_at(self, points_m: Floats) -> Ints:
        count = points_m.shape[1]
        patch, column = np.zeros(count, np.intp), np.arange(count)
        for axis, place_m in self._cuts:
            patch = 2 * patch + (points_m.take((axis * count).take(patch) + column) > place_m.take(patch))
        return patch

    def layouts(self) -> Iterator[Floats]:
        """(10, count) for each of COUNTS: 1, each patch's centre, then its covariance scaled to give a box's sides."""
        points_m = _scatter(self.mesh, _LAYOUT_POINTS)
        patch = self._patch_at(points_m)
        terms = None, *points_m, *(points_m[PAIRS[0]] * points_m[PAIRS[1]])
        sums = np.array([np.bincount(patch, term, COUNTS[-1]) for term in terms])
        for count in COUNTS:
            pooled = sums.reshape(len(sums), count, -1).sum(axis=2)
            means = pooled[1:] / np.maximum(pooled[0], 1)
            means[3:] -= means[PAIRS[0]] * means[PAIRS[1]]
            means[3:] *= np.array([12, 12, 12, 24, 24, 24])[:, None]  # a box of side s has variance s²/12
            yield np.concatenate([np.ones((1, count)), means])

    def seen_from(self, bearing_rad: float, elevation_rad: float) -> tuple[Floats, Floats]:
        """(5, patches) of visible area times 1, luminance and luminance × normal; and the area times the paint."""
        # Scan at a slant, so that no thin wing or fin can hide between two lines.
        right, ahead, up = attitude(bearing_rad + np.pi, -elevation_rad, _SLANT_RAD)
        frame = np.array([right, -up, ahead])
        corners = frame @ self.mesh.faces_m.T.reshape(3, -1)
        low_m = corners.min(axis=1, keepdims=True)
        unit_m = float((corners - low_m)[:2].max()) / _MEASURING_LINES
        corners = ((corners - low_m) / unit_m).reshape(3, 4, -1)
        depth = corners[2] + 1e3 * _MEASURING_LINES  # from so far that there is no perspective
        homogeneous = np.array([corners[0] * depth, corners[1] * depth, depth])
        line, x, face = scan(homogeneous, range(_MEASURING_LINES), _MEASURING_LINES)

        # Cut what shows into short pieces, and find the patch under the middle of each.
        (shown,) = (face[:-1] >= 0).nonzero()
        length = x[shown + 1] - x[shown]
        pieces = length // _PIECE + 1
        shown, step = shown.repeat(pieces), (length / pieces / SUBPIXELS).repeat(pieces)
        face = face[shown]
        across, down = x[shown] / SUBPIXELS + (ramp(pieces * 0, pieces) + 0.5) * step, line[shown] + 0.5
        normal = frame @ self.mesh.normals.T
        plane = np.array([*normal[:2], (normal * corners[:, 0]).sum(axis=0)]) / np.minimum(normal[2], -1e-6)
        slope_across, slope_down, offset = plane.take(face, axis=1)
        points = np.array([across, down, offset - slope_across * across - slope_down * down])
        patch, area_m2 = self._patch_at(frame.T @ (points * unit_m + low_m)), step * unit_m**2
        seen = [np.bincount(patch, each, COUNTS[-1]) for each in self._features.take(face, axis=1) * area_m2]
        return np.array(seen, float), np.bincount(face, area_m2, len(self.paint)) @ self.paint


def _scatter(mesh: Mesh, count: int) -> Floats:
    """(3, count) points, spread evenly over the surface."""
    corners = mesh.faces_m
    triangles = np.concatenate([corners[:, :3], corners[:, [0, 2, 3]]], axis=1).reshape(-1, 3, 3)
    triangles[:, 1:] -= triangles[:, :1]
    area = np.linalg.norm(np.cross(triangles[:, 1], triangles[:, 2]), axis=1).cumsum()
    # Each triangle takes its stretch of one row of points. The golden ratio spreads them across it.
    ends = area * (count / area[-1])
    shares = np.diff(np.ceil(ends - 0.5).astype(np.intp), prepend=0)
    number, size = np.arange(count) + 0.5, np.diff(ends, prepend=0).repeat(shares)
    outward = np.sqrt(np.abs(1 - (ends.repeat(shares) - number) / size))
    sideways = number * 0.6180339887
    sideways -= np.floor(sideways)
    first, one_side, other_side = triangles.transpose(1, 2, 0).repeat(shares, axis=2)
    return np.ascontiguousarray(first + outward * (one_side + sideways * (other_side - one_side)))


class PatchBank:
    """The patches of the shapes in use, in arrays that one batch can index. When it is full it starts afresh."""

    def __init__(self, table: HazeTable) -> None:
        self._table = table
        self.layout: list[Floats] = [np.zeros((_MOST_SHAPES, 10, count), np.float32) for count in COUNTS]
        self._kinds: dict[Airframe, int] = {}
        self._surfaces: dict[int, _Surface] = {}
        self._slot = np.full(_MOST_SHAPES * _DIRECTIONS, -1, np.int32)
        self._allocate(_USUAL_SLOTS)

    def _allocate(self, slots: int) -> None:
        # Measurements are stored as they come, so memory is touched only for those that are made.
        self._seen: list[Ints] = [np.empty((slots, 5 * count), np.int16) for count in COUNTS]
        self._unit_m2: Floats = np.empty((len(COUNTS), slots), np.float32)
        self.paint: Floats = np.empty((3, slots), np.float32)
        self.capacity = slots
        self._empty()

    def _empty(self) -> None:
        self._slot[:], self._used = -1, 0

    def enrol(self, airframes: tuple[Airframe, ...], shapes: Ints) -> Ints:
        """The bank's own numbers for the shapes of a fleet."""
        if len(self._kinds.keys() | airframes) * SHAPES_PER_AIRFRAME > _MOST_SHAPES:
            self._kinds, self._surfaces = {}, {}
            self._empty()
        kinds = [self._kinds.setdefault(airframe, len(self._kinds)) for airframe in airframes]
        return np.array(
            [kind * SHAPES_PER_AIRFRAME + form for kind in kinds for form in range(SHAPES_PER_AIRFRAME)]
        ).take(shapes)

    def look_up(self, shape: Ints, from_eye: Floats) -> tuple[Ints, Floats]:
        """(4, aircraft) slots, and their weights, for (3, aircraft) sight lines in body axes."""
        squares = from_eye * from_eye
        beside = np.sqrt(np.array([squares[0], squares[0] + squares[1]]))
        slopes = from_eye[1:] / (np.abs(from_eye[1:]) + beside + 1e-20)
        place = _GRID_PLACES.take((slopes * _SLOPE_STEPS + _SLOPE_MIDDLES).astype(np.intp))
        below = np.floor(place)
        entries = (below[1] * len(_BEARINGS_RAD) + below[0]).astype(np.intp) + shape * _DIRECTIONS + _CORNERS
        slots = self._slot.take(entries)
        if slots.min() < 0:
            self._measure_all(set(entries.ravel().tolist()))
            slots = self._slot.take(entries)
        shares = np.array([below + 1 - place, place - below])
        return slots, (shares[:, None, 1] * shares[:, 0]).reshape(4, -1)

    def seen(self, level: int, slots: Ints, weights: Floats) -> Floats:
        """(aircraft, 5, patches), as from `_Surface.seen_from`, blended from (aircraft, 4) slots."""
        stored = self._seen[level].take(slots, axis=0).astype(np.float32)
        return np.asarray(np.multiply(weights, self._unit_m2[level].take(slots), order="C")[:, None] @ stored).reshape(
            len(slots), 5, -1
        )

    def measure_ahead(self, shapes: Ints) -> bool:
        """Measures one direction that these shapes may want later. False once none is left, or there is no room."""
        wanted = (shapes[:, None] * _DIRECTIONS + np.arange(_DIRECTIONS)).ravel()
        missing = wanted[self._slot.take(wanted) < 0]
        if not len(missing) or len(wanted) > self.capacity:
            return False
        if self._used + len(missing) > self.capacity:
            self._empty()
        self._measure(int(missing[0]))
        return True

    def _measure_all(self, entries: set[int]) -> None:
        if self._used + sum(self._slot[entry] < 0 for entry in entries) > self.capacity:
            self._empty()
            if 2 * len(entries) > self.capacity:  # one frame wants so many that the bank would soon be full again
                self._allocate(3 * len(entries))
        for entry in entries:
            if self._slot[entry] < 0:
                self._measure(entry)

    def _measure(self, entry: int) -> None:
        shape, direction = divmod(entry, _DIRECTIONS)
        if shape not in self._surfaces:
            self._surfaces[shape] = _Surface(mesh_of(tuple(self._kinds), shape), self._table)
            for stored, layout in zip(self.layout, self._surfaces[shape].layouts(), strict=True):
                stored[shape] = layout
        row, column = divmod(direction, len(_BEARINGS_RAD))
        seen, self.paint[:, self._used] = self._surfaces[shape].seen_from(_BEARINGS_RAD[column], _ELEVATIONS_RAD[row])
        # Whole numbers take half the memory. Each level's unit is set by its largest value.
        for level, count in enumerate(COUNTS):
            pooled_m2 = seen.reshape(5, count, -1).sum(axis=2).ravel()
            unit_m2 = self._unit_m2[level, self._used] = max(float(pooled_m2.max()), 1e-9) / 32_000
            self._seen[level][self._used] = np.rint(pooled_m2 / unit_m2)
        self._slot[entry] = self._used
        self._used += 1


@lru_cache(maxsize=1)
def patch_bank(table: HazeTable) -> PatchBank:
    return PatchBank(table)
