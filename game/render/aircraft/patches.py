"""This module divides an airframe's surface into patches, and measures each patch's visible area from any direction."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.arrays import Floats, Ints, concatenated_ranges
from ...core.colour import LUMINANCE
from ...world.airframes.loft import Mesh
from ...world.haze_table import HazeTable
from ...world.motion.traffic import attitude
from .scanline import NO_FACE, SUBPIXELS, scan_visible_faces
from .shading import SHADING_TERMS, surface_terms

# For each level of detail (LOD), these give the number of patches, and the greatest width of aircraft at which a patch
# is no larger than about a pixel.
PATCH_COUNTS = (1, 4, 8, 16, 32, 64, 128, 256, 512, 1024)
MAX_WIDTHS_PX = (1, 3, 4, 6, 8, 12, 17, 24, 34, 48)


class Tier(NamedTuple):
    """Groups the levels of detail that are measured together, from one patch tree."""

    lods: range
    lines: int  # This many scan lines cross the airframe in a measurement.


# The fine tier costs three times as much to measure and to keep, and few aircraft come near enough to need it.
TIERS = (Tier(range(8), 120), Tier(range(8, 10), 200))
# A patch's measurement is its visible area, followed by that area times luminance times each surface term.
MEASUREMENT_ROWS = 1 + SHADING_TERMS
LAYOUT_ROWS = 10  # A patch's layout is a 1, its centre, and the six terms of its covariance.
AXIS_PAIRS = np.array([[0, 1, 2, 0, 0, 1], [0, 1, 2, 1, 2, 2]])  # These are the two axes of each covariance term.
# A box of side s has variance s²/12, and the mixed terms occur twice.
_BOX_FROM_VARIANCE = np.array([12, 12, 12, 24, 24, 24])[:, None]

# These are the numbers of surface points sampled for each patch: to build the k-d tree, and to find the patch's centre
# and extent.
_SPLITTING_POINTS = 6
_LAYOUT_POINTS = 16
# A median often lies exactly in a flat fin or wing. The split is moved off it, or else rounding, which differs between
# processors, would decide which patch gets each part of that face.
_SPLIT_OFFSET_M = 1e-6
_MAX_PIECE_LENGTH = 2 * SUBPIXELS  # This is the longest piece of a scan line that is assigned to one patch.
_SLANT_RAD = 0.64  # The scan lines are slanted, so that no thin wing or fin can fall between two of them.
_EYE_DISTANCE = 1e5  # From this distance, in scan line spacings, perspective is negligible.
_GOLDEN_RATIO = 0.6180339887


class PatchLayout(NamedTuple):
    """Holds the position, extent and hue of each patch at one level of detail."""

    moments: Floats  # The shape is (LAYOUT_ROWS, patches).
    hue: NDArray[np.complex128]  # The real part is red and the imaginary part is blue, each divided by luminance.


class PatchTree:
    """Divides a mesh's surface into compact patches with a k-d tree.

    Each part is split at the median of the axis along which it is most spread out.
    """

    def __init__(self, mesh: Mesh, table: HazeTable, tier: Tier) -> None:
        self._tier = tier
        self._patch_count = PATCH_COUNTS[tier.lods[-1]]
        self._mesh = mesh
        self._paint = table.quantise(mesh.paint)
        self._features = np.vstack([np.ones(len(mesh.paint)), surface_terms(mesh) * (self._paint @ LUMINANCE)])
        # The sample points are grouped by part, with shape (3, parts, points).
        members = _sample_surface(mesh, _SPLITTING_POINTS * self._patch_count)[0][:, None]
        self._splits: list[tuple[Ints, Floats]] = []  # Each depth of the tree has an axis and a position for each part.
        while (parts := members.shape[1]) < self._patch_count:
            axis = members.var(axis=2).argmax(axis=0)
            middle = members.shape[2] // 2
            along = members[axis, np.arange(parts)]
            order = along.argsort(axis=1) + np.arange(0, along.size, 2 * middle)[:, None]
            self._splits.append((axis, along.take(order[:, middle - 1 : middle + 1]).mean(axis=1) + _SPLIT_OFFSET_M))
            members = members.reshape(3, -1).take(order.reshape(2 * parts, -1), axis=1)

    def _patch_at(self, points_m: Floats) -> Ints:
        """Return the finest patch that contains each of (3, count) points.

        A patch at a coarser level of detail is a run of consecutive numbers.
        """
        count = points_m.shape[1]
        patch = np.zeros(count, np.intp)
        column = np.arange(count)
        for axis, place_m in self._splits:
            patch = 2 * patch + (points_m.take((axis * count).take(patch) + column) > place_m.take(patch))
        return patch

    def layouts(self) -> Iterator[PatchLayout]:
        """Yield the patches' positions, extents and hues at each level of detail that this tree covers."""
        points_m, face = _sample_surface(self._mesh, _LAYOUT_POINTS * self._patch_count)
        patch = self._patch_at(points_m)
        paint = self._paint.take(face, axis=0)
        moments = None, *points_m, *(points_m[AXIS_PAIRS[0]] * points_m[AXIS_PAIRS[1]])
        sums = np.array(
            [np.bincount(patch, each, self._patch_count) for each in (*moments, *paint.T[::2], paint @ LUMINANCE)]
        )
        for count in (PATCH_COUNTS[lod] for lod in self._tier.lods):
            *pooled, red, blue, luminance = sums.reshape(len(sums), count, -1).sum(axis=2)
            means = np.array(pooled[1:]) / np.maximum(pooled[0], 1)
            centre_m = means[:3]
            squares_m2 = means[3:]
            spread_m2 = (squares_m2 - centre_m[AXIS_PAIRS[0]] * centre_m[AXIS_PAIRS[1]]) * _BOX_FROM_VARIANCE
            yield PatchLayout(np.vstack([np.ones(count), centre_m, spread_m2]), (red + 1j * blue) / (luminance + 1e-9))

    def measure(self, bearing_rad: float, elevation_rad: float) -> tuple[Floats, Floats]:
        """Measure the airframe from one direction, with hidden surfaces removed.

        Return a (MEASUREMENT_ROWS, finest patches) array in m², and the RGB sum of visible area times paint colour.
        """
        right, ahead, up = attitude(bearing_rad + np.pi, -elevation_rad, _SLANT_RAD)
        frame = np.array([right, -up, ahead])
        corners = frame @ self._mesh.faces_m.T.reshape(3, -1)
        low_m = corners.min(axis=1, keepdims=True)
        unit_m = float((corners - low_m)[:2].max()) / self._tier.lines
        corners = ((corners - low_m) / unit_m).reshape(3, 4, -1)
        depth = 1 + corners[2] / _EYE_DISTANCE
        homogeneous = np.array([corners[0] * depth * SUBPIXELS, corners[1] * depth, depth])
        line, x, face = scan_visible_faces(homogeneous, range(self._tier.lines), self._tier.lines * SUBPIXELS)

        # Cut the visible spans into short pieces, and find the patch under the middle of each.
        (shown,) = (face[:-1] != NO_FACE).nonzero()
        length = x[shown + 1] - x[shown]
        pieces = length // _MAX_PIECE_LENGTH + 1
        shown = shown.repeat(pieces)
        step = (length / pieces / SUBPIXELS).repeat(pieces)
        face = face[shown] - 1
        across = x[shown] / SUBPIXELS + (concatenated_ranges(pieces * 0, pieces) + 0.5) * step
        down = line[shown] + 0.5
        normal = frame @ self._mesh.normals.T
        plane = np.array([*normal[:2], (normal * corners[:, 0]).sum(axis=0)]) / np.minimum(normal[2], -1e-6)
        slope_across, slope_down, offset = plane.take(face, axis=1)
        points = np.array([across, down, offset - slope_across * across - slope_down * down])
        patch = self._patch_at(frame.T @ (points * unit_m + low_m))
        area_m2 = step * unit_m**2
        measurements = [
            np.bincount(patch, each, self._patch_count) for each in self._features.take(face, axis=1) * area_m2
        ]
        return np.array(measurements, float), np.bincount(face, area_m2, len(self._paint)) @ self._paint


def _sample_surface(mesh: Mesh, count: int) -> tuple[Floats, Ints]:
    """Return (3, count) points that are spread evenly over the mesh's surface, and the face that each lies on."""
    corners = mesh.faces_m
    triangles = np.concatenate([corners[:, :3], corners[:, [0, 2, 3]]], axis=1).reshape(-1, 3, 3)
    triangles[:, 1:] -= triangles[:, :1]
    area = np.linalg.norm(np.cross(triangles[:, 1], triangles[:, 2]), axis=1).cumsum()
    # Each triangle takes a run of points in proportion to its area. A golden-ratio sequence spreads them across it.
    ends = area * (count / area[-1])
    shares = np.diff(np.ceil(ends - 0.5).astype(np.intp), prepend=0)
    number = np.arange(count) + 0.5
    size = np.diff(ends, prepend=0).repeat(shares)
    outward = np.sqrt(np.abs(1 - (ends.repeat(shares) - number) / size))
    sideways = number * _GOLDEN_RATIO
    sideways -= np.floor(sideways)
    first, one_side, other_side = triangles.transpose(1, 2, 0).repeat(shares, axis=2)
    points_m = np.ascontiguousarray(first + outward * (one_side + sideways * (other_side - one_side)))
    return points_m, np.arange(len(triangles)).repeat(shares) // 2
