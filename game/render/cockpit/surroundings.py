"""This module collects the faces round a pilot's eye. Drawing and occlusion tests both use them, so that they agree."""

from functools import lru_cache

import numpy as np

from ...core.arrays import Floats, Ints
from ...optics.camera import MAX_HEAD_TRAVEL_M
from ...world.airframes.airframe import Airframe
from ...world.airframes.loft import Mesh
from ..aircraft.shading import surface_terms
from .interior import LID_M, build_interior

_MAX_SEAT_OFFSET_M = 0.27  # A cabin's seat is at most this far from the centreline.
# The interior is shrunk toward the eye. That changes no outline, and puts it in front of any skin that runs through it.
_INTERIOR_SCALE = 0.001


class Surroundings:
    """Holds the faces of a cockpit and its airframe that the pilot could see from any position of the head.

    Positions are in the aircraft's axes, relative to the eye of a pilot who sits upright.
    """

    def __init__(self, airframe: Airframe) -> None:
        seat = airframe.seat
        outside = airframe.unglazed_mesh
        max_shift_m = _MAX_SEAT_OFFSET_M if seat.canopy == "cabin" else 0
        shift_m = float(np.clip(-seat.eye_m[0], -max_shift_m, max_shift_m))  # The centreline is this far to the right.
        inside, glows = build_interior(seat.canopy, airframe.performance.engine == "jet", seat.open_aft, shift_m)
        both = Mesh(np.vstack([inside.faces_m, outside.faces_m - seat.eye_m]), np.vstack([inside.paint, outside.paint]))
        behind_m = (both.normals * both.faces_m[:, 0]).sum(axis=1)  # The eye is this far behind each face's plane.
        (kept,) = (behind_m < np.linalg.norm(both.normals * MAX_HEAD_TRAVEL_M[seat.canopy], axis=1)).nonzero()
        mesh = Mesh(both.faces_m[kept], both.paint[kept])
        self.paint = mesh.paint
        self.shading_terms = surface_terms(mesh)
        self.outside = kept >= len(glows)  # This is True for the airframe's faces, and False for the interior's.
        self.glows = np.append(glows, np.zeros(len(outside.paint), bool))[kept]
        self._behind_m = behind_m[kept]
        self._scale = np.where(self.outside, 1, _INTERIOR_SCALE)
        self.normals = mesh.normals
        self._corners_m = np.ascontiguousarray(mesh.faces_m.T)
        self._lid_m = LID_M + np.array([shift_m, 0, 0])
        self.front_faces = lru_cache(maxsize=2)(self._front_faces)

    def _front_faces(self, head_m: tuple[float, float, float]) -> tuple[Ints, Floats]:
        """Return the indices of the faces that a moved eye may see, and their (3, 4, faces) corners relative to it."""
        eye_m = np.array(head_m)
        (faces,) = (self.normals @ eye_m > self._behind_m).nonzero()
        corners_m = self._corners_m.take(faces, axis=2) - eye_m[:, None, None]
        lid_m = self._lid_m - eye_m
        under_lid = (np.cross(lid_m, lid_m[[1, 2, 3, 0]]) @ corners_m.reshape(3, -1) > 0).reshape(16, -1).all(axis=0)
        (shown,) = (~(under_lid & self.outside.take(faces))).nonzero()
        return faces.take(shown), (corners_m * self._scale.take(faces)).take(shown, axis=2)


@lru_cache(maxsize=8)
def surroundings(airframe: Airframe) -> Surroundings:
    """Return the cached faces round the eye of an airframe's pilot."""
    return Surroundings(airframe)
