"""This module builds a mesh by lofting: it joins the cross-sections of bodies and wings with flat faces.

Parts are measured as on a drawing: aft of the nose, out to the right and up from the fuselage axis.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Literal, Self

import numpy as np

from ...core.arrays import Floats, Ints

NEXT_CORNER = np.array([1, 2, 3, 0])  # This gives the index of the next corner round a face.


@dataclass(frozen=True, eq=False)
class Mesh:
    """Holds an airframe's surface as flat, coloured faces. The left side mirrors the right.

    The body axes are x towards the right wing, y towards the nose, and z up.
    """

    # The shape is (faces, 4, 3). Faces are flat, convex and anticlockwise from outside.
    # A triangle repeats its last corner.
    faces_m: Floats
    paint: Floats  # The shape is (faces, 3), in linear RGB.

    @cached_property
    def areas_m2(self) -> Floats:
        """Return each face's outward normal multiplied by its area, with shape (faces, 3)."""
        return _areas_m2(self.faces_m)[0]

    @cached_property
    def normals(self) -> Floats:
        return np.asarray(self.areas_m2 / np.linalg.norm(self.areas_m2, axis=1, keepdims=True))

    @cached_property
    def radius_m(self) -> float:
        """Return the radius of the smallest sphere about the origin that contains the mesh."""
        return float(np.linalg.norm(self.faces_m, axis=2).max())


Shape = Literal["round", "box", "hex", "dome"]

# These are the corners of the right half of each cross-section, from top to bottom, in a square from -1 to 1.
_HALF_SECTIONS: dict[Shape, list[tuple[float, float]]] = {
    "round": [(0.38, 1), (1, 0.38), (1, -0.38), (0.38, -1)],
    "box": [(1, 1), (1, -1)],
    "hex": [(0.5, 1), (1, 0), (0.5, -1)],
    "dome": [(0.32, 1), (0.84, 0.3), (1, -1)],
}
_RINGS = {shape: np.array(half + [(-x, z) for x, z in reversed(half)]) for shape, half in _HALF_SECTIONS.items()}
_THICKEST_CHORD_FRACTION = 0.4  # An aerofoil is thickest at this fraction of its chord.
_UNDERSIDE_NORMAL_Z = -0.3  # A face takes the underside's paint if the z of its normal is below this.
# A quad is split into triangles if the gap between its diagonals, divided by the square root of its area, exceeds this.
_MAX_WARP = 0.004
_EPSILON_M = 1e-7
_EPSILON_M2 = 1e-8
# A box that stands in for a round section has these fractions of its width and height. The height matters more, since
# wings fill the view from above. Across a diagonal, a larger box would look bigger than the airframe.
_BOX_WIDTH_FRACTION = 0.58
_BOX_HEIGHT_FRACTION = 0.92
# A coarse mesh omits parts and bends smaller than this fraction of the total outline area.
_COARSE_DETAIL = 0.025


@dataclass(frozen=True, eq=False)
class Body:
    """Describes a tubular part, such as a fuselage or an engine, by its cross-sections from nose to tail."""

    sections_m: Floats  # The shape is (sections, 5): aft, width, bottom, top and rake.
    paint: Floats  # The shape is (sections - 1, 2, 3): the upper and lower colour of each segment.
    end_paint: Floats  # The shape is (2, 3): the colours of the front and back caps.
    shape: Shape
    out_m: float

    @property
    def paired(self) -> bool:
        """Return whether the body is off the centre line, and so has a mirror image on the left."""
        return self.out_m > 0

    def rings_m(self) -> Floats:
        """Return each section's corners in body axes, clockwise from behind, with shape (sections, corners, 3)."""
        aft_m, width_m, bottom_m, top_m, rake_m = self.sections_m.T[:, :, None]
        x, z = _RINGS[self.shape].T
        # A section that is wider than it is tall, or the reverse, keeps the corner shape of a square section and gains
        # flat sides. Edges then stay parallel from one section to the next, so the quads between them are flat.
        height_m = top_m - bottom_m
        square_m = np.minimum(width_m, height_m)
        out_m = (x * square_m + np.sign(x) * (width_m - square_m)) / 2
        up_m = (z * square_m + np.sign(z) * (height_m - square_m) + height_m) / 2
        behind_top = 1 - up_m / np.maximum(height_m, _EPSILON_M)
        return np.stack([self.out_m + out_m, -aft_m - rake_m * behind_top, bottom_m + up_m], axis=2)

    def outline_m(self) -> tuple[Floats, Floats]:
        """Return each section's distance aft, and a (sections, 4) array of its right, left, bottom and top edges."""
        aft_m, width_m, bottom_m, top_m, _ = self.sections_m.T
        return aft_m, np.stack([width_m / 2, -width_m / 2, bottom_m, top_m], axis=1)

    def stretched(self, across: float, along: float, up: float) -> Self:
        """Return a copy scaled by a factor along each axis."""
        return replace(self, sections_m=self.sections_m * (along, across, up, up, along), out_m=self.out_m * across)

    def coarse(self, kept: list[int], paint: Floats) -> Self:
        """Return a box-shaped copy that has only the sections with the indices `kept`."""
        sections_m = self.sections_m[kept]
        if self.shape != "box":
            trim_m = (sections_m[:, 3] - sections_m[:, 2]) * (1 - _BOX_HEIGHT_FRACTION) / 2
            sections_m = sections_m * (1, _BOX_WIDTH_FRACTION, 1, 1, 1) + np.outer(trim_m, (0, 0, 1, -1, 0))
        return replace(self, sections_m=sections_m, paint=paint, shape="box")


@dataclass(frozen=True, eq=False)
class Wing:
    """Describes a wing, tailplane or fin by its stations (chord lines) from root to tip."""

    stations_m: Floats  # The shape is (stations, 4): out, up, front and back.
    paint: Floats  # The shape is (stations - 1, 2, 3): the upper and lower colour of each panel.
    thickness: float  # This is a fraction of the chord.

    @property
    def paired(self) -> bool:
        """Return whether the surface leaves the centre line, and so has a mirror image on the left."""
        return bool(self.stations_m[:, 0].any())

    @property
    def end_paint(self) -> Floats:
        return self.paint[[0, -1], 0]

    @property
    def spanwise(self) -> Floats:
        """Return the unit direction (out, up) from root to tip. Thickness is measured perpendicular to it."""
        root_m, tip_m = self.stations_m[[0, -1], :2]
        if self.paired and root_m[0] == 0:  # A level direction makes the two halves meet without a gap.
            return np.array([1.0, 0.0])
        return np.asarray((tip_m - root_m) / max(np.hypot(*(tip_m - root_m)), _EPSILON_M))

    def rings_m(self) -> Floats:
        """Return each station's corners in body axes, with shape (stations, corners, 3).

        The corners form a diamond aerofoil, or only the two ends of the chord if the surface has no thickness.
        """
        out_m, up_m, front_m, back_m = self.stations_m.T
        leading_m = np.stack([out_m, -front_m, up_m], axis=1)
        out, up = self.spanwise
        half = self.thickness / 2
        aerofoil = np.array(
            [
                (-up * half, -_THICKEST_CHORD_FRACTION, out * half),
                (0, 0, 0),
                (up * half, -_THICKEST_CHORD_FRACTION, -out * half),
                (0, -1, 0),
            ]
        )
        corners = aerofoil if self.thickness else aerofoil[1::2]
        return np.asarray(leading_m[:, None] + (back_m - front_m)[:, None, None] * corners)

    def outline_m(self) -> tuple[Floats, Floats]:
        """Return each station's distance along the span, and a (stations, 2) array of its front and back edges."""
        return self.stations_m[:, :2] @ self.spanwise, self.stations_m[:, 2:]

    def stretched(self, across: float, along: float, up: float) -> Self:
        """Return a copy scaled by a factor along each axis."""
        return replace(self, stations_m=self.stations_m * (across, up, along, along))

    def coarse(self, kept: list[int], paint: Floats) -> Self:
        """Return a copy that has only the stations with the indices `kept`."""
        return replace(self, stations_m=self.stations_m[kept], paint=paint)


Part = Body | Wing


def build_mesh(parts: Sequence[Part], origin_aft_m: float) -> Mesh:
    """Build the mesh of the parts and their mirror images, with its origin `origin_aft_m` behind the nose."""
    quads, paints = zip(*map(_quads, parts), strict=True)
    faces_m = np.concatenate(quads)
    paint = np.concatenate(paints)
    faces_m[..., 1] += origin_aft_m
    paired = np.repeat([part.paired for part in parts], [len(faces) for faces in quads])

    # Only the right side is kept and then mirrored, so that both sides are split alike.
    middle_m = faces_m[..., 0].mean(axis=1)
    is_seam = paired & (np.abs(faces_m[..., 0]).max(axis=1) < _EPSILON_M)
    right = np.flatnonzero(np.where(paired, ~is_seam, middle_m >= _EPSILON_M))
    centre = np.flatnonzero(~paired & (np.abs(middle_m) < _EPSILON_M))
    kept = np.concatenate([right, centre])
    faces_m, source = _split_into_flat_faces(faces_m[kept])
    paint = paint[kept[source]]
    mirrored = source < len(right)
    areas_m2, sizes_m2 = _areas_m2(faces_m)
    paint = np.where((areas_m2[:, 2] < _UNDERSIDE_NORMAL_Z * sizes_m2)[:, None], paint[:, 1], paint[:, 0])
    left_m = faces_m[mirrored][:, [1, 0, 3, 2]] * (-1, 1, 1)
    return Mesh(np.concatenate([faces_m, left_m]), np.concatenate([paint, paint[mirrored]]))


def _quads(part: Part) -> tuple[Floats, Floats]:
    """Return the quads that enclose a part, which may be warped or degenerate, and their upper and lower colours."""
    rings_m = part.rings_m()
    count, corners, _ = rings_m.shape
    here = np.arange((count - 1) * corners)
    beside = here - here % corners + (here + 1) % corners
    sides = np.stack([here, here + corners, beside + corners, beside], axis=1)
    strips = [(i, i + 1, corners - 2 - i, corners - 1 - i) for i in range(corners // 2 - 1)]
    cap = np.array(strips, int).reshape(-1, 4)
    quads_m = rings_m.reshape(-1, 3)[np.concatenate([sides, cap, cap[:, ::-1] + len(here)])]
    end_paint = part.end_paint[:, None].repeat(2, axis=1)
    return quads_m, np.concatenate([part.paint.repeat(corners, axis=0), end_paint.repeat(len(cap), axis=0)])


def _areas_m2(quads_m: Floats) -> tuple[Floats, Floats]:
    """Return each quad's area as a vector along its normal, and as a scalar."""
    areas_m2 = np.cross(quads_m[:, 2] - quads_m[:, 0], quads_m[:, 3] - quads_m[:, 1]) / 2
    return areas_m2, np.linalg.norm(areas_m2, axis=1)


def _split_into_flat_faces(quads_m: Floats) -> tuple[Floats, Ints]:
    """Return flat, convex faces, and the index of the quad that each came from.

    A warped or concave quad is split into triangles, and faces with no area are dropped.
    """
    edges_m = quads_m[:, NEXT_CORNER] - quads_m
    areas_m2, sizes_m2 = _areas_m2(quads_m)
    normals = areas_m2 / np.maximum(sizes_m2, _EPSILON_M2)[:, None]
    warped = np.abs((edges_m[:, 0] * normals).sum(axis=1)) > _MAX_WARP * np.sqrt(sizes_m2)
    turns_m2 = (np.cross(edges_m[:, [3, 0, 1, 2]], edges_m) * normals[:, None]).sum(axis=2)
    # A corner that does not turn is repeated, or in a line with its neighbours, or reflex.
    split = warped | (turns_m2.min(axis=1) < _EPSILON_M2)

    # The split starts at that corner. If the quad was really a triangle, one of the halves has no area.
    whole = np.flatnonzero(~split)
    cut = np.flatnonzero(split)
    start = turns_m2[cut].argmin(axis=1)[:, None]
    halves_m = [quads_m[cut[:, None], (start + corners) % 4] for corners in ([0, 1, 2, 2], [2, 3, 0, 0])]
    faces_m = np.concatenate([quads_m[whole], *halves_m])
    has_area = _areas_m2(faces_m)[1] > _EPSILON_M2
    return faces_m[has_area], np.concatenate([whole, cut, cut])[has_area]


def coarsen(parts: Sequence[Part]) -> list[Part]:
    """Simplify parts for the distant level of detail: boxes and flat plates, without small parts or slight bends.

    A flat plate shows nothing head-on, so the largest surfaces keep their thickness. Otherwise the coarse shape would
    be much harder to see than the airframe.
    """
    outlines = [part.outline_m() for part in parts]
    sizes_m2 = [_outline_area_m2(*outline) for outline in outlines]
    detail_m2 = min(_COARSE_DETAIL * sum(sizes_m2), max(sizes_m2))
    wing_m2 = max((each for part, each in zip(parts, sizes_m2, strict=True) if isinstance(part, Wing)), default=0)
    coarse: list[Part] = []
    for part, (along_m, across_m), size_m2 in zip(parts, outlines, sizes_m2, strict=True):
        if size_m2 >= detail_m2:
            if isinstance(part, Wing) and size_m2 < wing_m2 / 2:
                part = replace(part, thickness=0)
            kept = _simplify_outline(along_m, across_m, min(detail_m2, size_m2 / 8))
            longest = [start + np.diff(along_m[start : end + 1]).argmax() for start, end in pairwise(kept)]
            coarse.append(part.coarse(kept, part.paint[longest]))
    return coarse


def _outline_area_m2(along_m: Floats, across_m: Floats) -> float:
    """Return the area of an outline: a surface's planform, or the sum of a body's plan and profile."""
    return float(np.trapezoid(np.abs(across_m[:, ::2] - across_m[:, 1::2]).sum(axis=1), along_m))


def _simplify_outline(along_m: Floats, across_m: Floats, detail_m2: float) -> list[int]:
    """Simplify an outline by Visvalingam's algorithm, and return the indices of the points that remain.

    A point remains if removing it would change the area by more than `detail_m2`.
    """
    kept = list(range(len(along_m)))
    while len(kept) > 2:
        runs_m = np.diff(along_m[kept])[:, None]
        rises_m = np.diff(across_m[kept], axis=0)
        triangles_m2 = np.abs(runs_m[:-1] * rises_m[1:] - runs_m[1:] * rises_m[:-1]).sum(axis=1) / 2
        if triangles_m2.min() > detail_m2:
            break
        del kept[triangles_m2.argmin() + 1]
    return kept
