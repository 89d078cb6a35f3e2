"""All the faces round a pilot's eye. Drawing and hiding both take them from here, so that they agree."""

from functools import lru_cache

import numpy as np

from ...core.arrays import Floats, Ints
from ...optics.camera import MAX_HEAD_TRAVEL_M
from ...world.airframes.airframe import Airframe
from ...world.airframes.mesh import Mesh
from ..aircraft.shading import surface_terms
from .interior import LID_M, interior

_FARTHEST_ASIDE_M = 0.27  # that a cabin's seat is from its centreline
# The interior is shrunk toward the eye. That changes no outline, and puts it in front of any skin that runs through it.
_SHRUNK = 0.001


class Surroundings:
    """In the aircraft's axes, about the eye at rest."""

    def __init__(self, airframe: Airframe) -> None:
        seat = airframe.seat
        outside = airframe.unglazed_mesh
        shift_m = float(np.clip(-seat.eye_m[0], -_FARTHEST_ASIDE_M, _FARTHEST_ASIDE_M)) if seat.canopy == "cabin" else 0
        inside, glows = interior(seat.canopy, airframe.performance.engine == "jet", seat.open_aft, shift_m)
        both = Mesh(np.vstack([inside.faces_m, outside.faces_m - seat.eye_m]), np.vstack([inside.paint, outside.paint]))
        behind_m = (both.normals * both.faces_m[:, 0]).sum(axis=1)  # how far the eye is behind each face
        (kept,) = (behind_m < np.linalg.norm(both.normals * MAX_HEAD_TRAVEL_M[seat.canopy], axis=1)).nonzero()
        mesh = Mesh(both.faces_m[kept], both.paint[kept])
        self.paint = mesh.paint
        self.terms = surface_terms(mesh)
        self.outside = kept >= len(glows)
        self.glows = np.append(glows, np.zeros(len(outside.paint), bool))[kept]
        self._behind_m, self._scale = behind_m[kept], np.where(self.outside, 1, _SHRUNK)
        self.normals = mesh.normals
        self._corners_m = np.ascontiguousarray(mesh.faces_m.T)
        self._lid_m = LID_M + np.array([shift_m, 0, 0])
        self.facing = lru_cache(maxsize=2)(self._facing)

    def _facing(self, head_m: tuple[float, float, float]) -> tuple[Ints, Floats]:
        """The faces that an eye that has moved may see, and their (3, 4, faces) corners about it."""
        eye_m = np.array(head_m)
        (faces,) = (self.normals @ eye_m > self._behind_m).nonzero()
        corners_m = self._corners_m.take(faces, axis=2) - eye_m[:, None, None]
        lid_m = self._lid_m - eye_m
        under_lid = (np.cross(lid_m, lid_m[[1, 2, 3, 0]]) @ corners_m.reshape(3, -1) > 0).reshape(16, -1).all(axis=0)
        (shown,) = (~(under_lid & self.outside.take(faces))).nonzero()
        return faces.take(shown), (corners_m * self._scale.take(faces)).take(shown, axis=2)


@lru_cache(maxsize=8)
def surroundings(airframe: Airframe) -> Surroundings:
    return Surroundings(airframe)
