"""An airframe as a few hundred patches, and how much of each shows from a direction."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats, Ints, ramp
from ...core.colour import LUMINANCE
from ...world.airframes.mesh import Mesh
from ...world.haze_table import HazeTable
from ...world.motion.traffic import attitude
from .scanline import NO_FACE, SUBPIXELS, scan
from .shading import TERMS, surface_terms

# For each level of detail: its patches, and the widest aircraft for which they are no larger than about a pixel.
COUNTS = (1, 4, 8, 16, 32, 64, 128, 256, 512, 1024)
WIDEST_PX = (1, 3, 4, 6, 8, 12, 17, 24, 34, 48)


class Tier(NamedTuple):
    """Levels that are measured together."""

    levels: range
    lines: int  # across the airframe, in a measurement


# The fine tier costs three times as much to measure and to keep, and few aircraft come near enough to need it.
TIERS = (Tier(range(8), 120), Tier(range(8, 10), 200))
SEEN_ROWS = 1 + TERMS  # what is measured of a patch: its visible area, then that times luminance times each term
LAYOUT_ROWS = 10  # 1, a patch's centre, and the six terms of its spread
PAIRS = np.array([[0, 1, 2, 0, 0, 1], [0, 1, 2, 1, 2, 2]])  # the axes of those six
_BOX_FROM_VARIANCE = np.array([12, 12, 12, 24, 24, 24])[:, None]  # side s has variance s²/12; mixed terms come twice

_CUTTING_POINTS, _LAYOUT_POINTS = 6, 16  # for each patch
_PIECE = 2 * SUBPIXELS  # the longest stretch of a line that is given to one patch
_SLANT_RAD = 0.64  # of the measuring lines, so that no thin wing or fin can hide between two
_FAR = 1e5  # lines; from so far, there is no perspective
_GOLDEN_RATIO = 0.6180339887


class Layout(NamedTuple):
    """Where the patches of one level lie."""

    moments: Floats  # (LAYOUT_ROWS, patches)
    hue: Floats  # (2, patches): red and blue over luminance


class Patchwork:
    """A mesh cut in half again and again, across the longest side of each part, into compact patches."""

    def __init__(self, mesh: Mesh, table: HazeTable, tier: Tier) -> None:
        self._tier, self._finest = tier, COUNTS[tier.levels[-1]]
        self._mesh, self._paint = mesh, table.paint(mesh.paint)
        self._features = np.vstack([np.ones(len(mesh.paint)), surface_terms(mesh) * (self._paint @ LUMINANCE)])
        members = _scatter(mesh, _CUTTING_POINTS * self._finest)[0][:, None]  # (3, parts, points)
        self._cuts: list[tuple[Ints, Floats]] = []  # for each round of cutting, each part's axis and place
        while (parts := members.shape[1]) < self._finest:
            axis, middle = members.var(axis=2).argmax(axis=0), members.shape[2] // 2
            along = members[axis, np.arange(parts)]
            order = along.argsort(axis=1) + np.arange(0, along.size, 2 * middle)[:, None]
            self._cuts.append((axis, along.take(order[:, middle - 1 : middle + 1]).mean(axis=1)))
            members = members.reshape(3, -1).take(order.reshape(2 * parts, -1), axis=1)

    def _patch_at(self, points_m: Floats) -> Ints:
        """At the finest level. A coarser level's patch is a run of neighbouring numbers."""
        count = points_m.shape[1]
        patch, column = np.zeros(count, np.intp), np.arange(count)
        for axis, place_m in self._cuts:
            patch = 2 * patch + (points_m.take((axis * count).take(patch) + column) > place_m.take(patch))
        return patch

    def layouts(self) -> Iterator[Layout]:
        """For each level of its tier."""
        points_m, face = _scatter(self._mesh, _LAYOUT_POINTS * self._finest)
        patch, paint = self._patch_at(points_m), self._paint.take(face, axis=0)
        moments = None, *points_m, *(points_m[PAIRS[0]] * points_m[PAIRS[1]])
        sums = np.array(
            [np.bincount(patch, each, self._finest) for each in (*moments, *paint.T[::2], paint @ LUMINANCE)]
        )
        for count in (COUNTS[level] for level in self._tier.levels):
            *pooled, red, blue, luminance = sums.reshape(len(sums), count, -1).sum(axis=2)
            means = np.array(pooled[1:]) / np.maximum(pooled[0], 1)
            centre_m, squares_m2 = means[:3], means[3:]
            spread_m2 = (squares_m2 - centre_m[PAIRS[0]] * centre_m[PAIRS[1]]) * _BOX_FROM_VARIANCE
            yield Layout(np.vstack([np.ones(count), centre_m, spread_m2]), np.array([red, blue]) / (luminance + 1e-9))

    def seen_from(self, bearing_rad: float, elevation_rad: float) -> tuple[Floats, Floats]:
        """(SEEN_ROWS, patches of its finest level) in m², and the whole visible area times its paint."""
        right, ahead, up = attitude(bearing_rad + np.pi, -elevation_rad, _SLANT_RAD)
        frame = np.array([right, -up, ahead])
        corners = frame @ self._mesh.faces_m.T.reshape(3, -1)
        low_m = corners.min(axis=1, keepdims=True)
        unit_m = float((corners - low_m)[:2].max()) / self._tier.lines
        corners = ((corners - low_m) / unit_m).reshape(3, 4, -1)
        depth = 1 + corners[2] / _FAR
        homogeneous = np.array([corners[0] * depth * SUBPIXELS, corners[1] * depth, depth])
        line, x, face = scan(homogeneous, range(self._tier.lines), self._tier.lines * SUBPIXELS)

        # Cut what shows into short pieces, and find the patch under the middle of each.
        (shown,) = (face[:-1] != NO_FACE).nonzero()
        length = x[shown + 1] - x[shown]
        pieces = length // _PIECE + 1
        shown, step = shown.repeat(pieces), (length / pieces / SUBPIXELS).repeat(pieces)
        face = face[shown] - 1
        across, down = x[shown] / SUBPIXELS + (ramp(pieces * 0, pieces) + 0.5) * step, line[shown] + 0.5
        normal = frame @ self._mesh.normals.T
        plane = np.array([*normal[:2], (normal * corners[:, 0]).sum(axis=0)]) / np.minimum(normal[2], -1e-6)
        slope_across, slope_down, offset = plane.take(face, axis=1)
        points = np.array([across, down, offset - slope_across * across - slope_down * down])
        patch, area_m2 = self._patch_at(frame.T @ (points * unit_m + low_m)), step * unit_m**2
        seen = [np.bincount(patch, each, self._finest) for each in self._features.take(face, axis=1) * area_m2]
        return np.array(seen, float), np.bincount(face, area_m2, len(self._paint)) @ self._paint


def _scatter(mesh: Mesh, count: int) -> tuple[Floats, Ints]:
    """(3, count) points, spread evenly over the surface, and the face that each is on."""
    corners = mesh.faces_m
    triangles = np.concatenate([corners[:, :3], corners[:, [0, 2, 3]]], axis=1).reshape(-1, 3, 3)
    triangles[:, 1:] -= triangles[:, :1]
    area = np.linalg.norm(np.cross(triangles[:, 1], triangles[:, 2]), axis=1).cumsum()
    # Each triangle takes its stretch of one row of points. The golden ratio spreads them across it.
    ends = area * (count / area[-1])
    shares = np.diff(np.ceil(ends - 0.5).astype(np.intp), prepend=0)
    number, size = np.arange(count) + 0.5, np.diff(ends, prepend=0).repeat(shares)
    outward = np.sqrt(np.abs(1 - (ends.repeat(shares) - number) / size))
    sideways = number * _GOLDEN_RATIO
    sideways -= np.floor(sideways)
    first, one_side, other_side = triangles.transpose(1, 2, 0).repeat(shares, axis=2)
    points_m = np.ascontiguousarray(first + outward * (one_side + sideways * (other_side - one_side)))
    return points_m, np.arange(len(triangles)).repeat(shares) // 2
