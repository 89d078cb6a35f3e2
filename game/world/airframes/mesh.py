"""This module defines the polygon mesh that represents an airframe's surface."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...core.arrays import Floats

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
        corners = self.faces_m
        return np.cross(corners[:, 2] - corners[:, 0], corners[:, 3] - corners[:, 1]) / 2

    @cached_property
    def normals(self) -> Floats:
        return np.asarray(self.areas_m2 / np.linalg.norm(self.areas_m2, axis=1, keepdims=True))

    @cached_property
    def radius_m(self) -> float:
        """Return the radius of the smallest sphere about the origin that contains the mesh."""
        return float(np.linalg.norm(self.faces_m, axis=2).max())
