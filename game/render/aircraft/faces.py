"""This module culls back faces, and projects, shades and hazes the remaining faces of each aircraft."""

from itertools import product
from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats, Ints, concatenate_last_axis
from ...world.airframes.loft import Mesh
from ...world.haze_table import HazeTable
from .batch import Batch
from .shading import light_terms

# Colours are clipped to this multiple of white to bound their sums. Sunlit white paint is under 1.2.
MAX_BRIGHTNESS = 1.9
# These are the centre of a box, the centres of its sides and its corners, in half-sides from the centre.
_BOX_POINTS = np.vstack([np.zeros(3), np.eye(3), -np.eye(3), list(product((-1, 1), repeat=3))])


class IndexedMesh:
    """Holds a mesh as unique vertices and indices into them, with each face's plane and paint."""

    def __init__(self, mesh: Mesh, table: HazeTable) -> None:
        vertices_m, corners = np.unique(mesh.faces_m.reshape(-1, 3), axis=0, return_inverse=True)
        # The vertices are homogeneous, with shape (4, vertices). The corners index them, with shape (4, faces).
        self.vertices_m = np.vstack([vertices_m.T, np.ones(len(vertices_m))])
        self.corners = np.ascontiguousarray(corners.reshape(-1, 4).T)
        # The planes have shape (4, faces). A point is in front of a face if (x, y, z, 1) · plane is positive.
        self.planes = np.vstack([mesh.normals.T, -(mesh.normals * mesh.faces_m[:, 0]).sum(axis=1)])
        self.paint = np.ascontiguousarray(table.quantise(mesh.paint).T, np.float32)
        low_m = vertices_m.min(axis=0)
        probes_m = low_m + (_BOX_POINTS + 1) / 2 * (vertices_m.max(axis=0) - low_m)
        # These (4, 15) homogeneous points are the bounding box's centre and points on its surface.
        self.probes_m = np.vstack([probes_m.T, np.ones(len(probes_m))])
        # These are the areas that face along each body axis, including those that other faces hide.
        self.axis_areas_m2 = np.abs(mesh.areas_m2).sum(axis=0) / 2


class ProjectedFaces(NamedTuple):
    """Holds the front faces of several aircraft in screen space, concatenated one aircraft after another."""

    # This (3, vertices) array holds x·depth, y·depth and depth. x and y are in pixels, and depth is in units of the
    # aircraft's range.
    vertices: Floats
    vertex_counts: Ints  # This is the number of vertices of each aircraft.
    corners: Ints  # This (4, faces) array indexes the vertices.
    owner: Ints  # This is each face's aircraft, counted from 0 among the aircraft that were projected.
    colours: Floats  # This (3, faces) array holds linear RGB.


def body_to_screen(batch: Batch, entries: Ints) -> tuple[Floats, Floats]:
    """Return the projections of the aircraft at the batch indices `entries`, and the eye's position in their body axes.

    The (aircraft, 3, 4) matrices map homogeneous points in body metres to the vertices of `ProjectedFaces`. The
    positions have shape (aircraft, 3).
    """
    rotation = batch.environment.camera.axes @ batch.axes.take(entries, axis=2).transpose(2, 0, 1).copy()
    scale = batch.scale.take(entries)[:, None, None]
    centre_m = batch.centre_m.take(entries, axis=1).T.copy()
    # This matrix maps a homogeneous point in body metres to metres right, ahead and up from the eye.
    to_eye = np.concatenate([rotation * scale, centre_m[:, :, None]], axis=2)
    to_eye /= np.maximum(batch.range_m.take(entries), 1)[:, None, None]
    eye_m = centre_m[:, None] @ rotation / -scale
    return batch.projections.take(batch.crop.take(entries), axis=0) @ to_eye, eye_m[:, 0]


def project_faces(batch: Batch, entries: Ints, meshes: list[IndexedMesh]) -> ProjectedFaces:
    """Return the front faces of the aircraft at the batch indices `entries`, projected, shaded and hazed.

    `meshes` holds the mesh of each. Each also has its own matrix products, so that their rounding never depends on the
    rest of the batch.
    """
    to_screen, eye_m = body_to_screen(batch, entries)
    light = light_terms(batch.environment.scenery.sun, batch.axes.take(entries, axis=2))
    # The eye is a point and the light is a direction, so one product with the planes both culls and shades the faces.
    eye_and_light = np.empty((len(meshes), 2, 4))
    eye_and_light[:, 0, :3] = eye_m
    eye_and_light[:, 1, :3] = light[1:].T
    eye_and_light[:, :, 3] = 1, 0
    eye_distance_m, brightness = concatenate_last_axis(
        [each.dot(mesh.planes) for each, mesh in zip(eye_and_light, meshes, strict=True)]
    )
    vertices = concatenate_last_axis([each.dot(mesh.vertices_m) for each, mesh in zip(to_screen, meshes, strict=True)])

    (front,) = (eye_distance_m > 0).nonzero()
    owner = np.arange(len(meshes)).repeat([mesh.planes.shape[1] for mesh in meshes]).take(front)
    vertex_counts = np.array([mesh.vertices_m.shape[1] for mesh in meshes])
    corners = concatenate_last_axis([mesh.corners for mesh in meshes]).take(front, axis=1)
    corners += (vertex_counts.cumsum() - vertex_counts).take(owner)
    colours = concatenate_last_axis([mesh.paint for mesh in meshes]).take(front, axis=1)
    colours *= (brightness.take(front) + light[0, 0]).astype(np.float32)
    aircraft = batch.aircraft.take(entries).take(owner)
    hazed = batch.air.paint_factor(aircraft) * colours + batch.air.inscatter(colours, aircraft)
    return ProjectedFaces(vertices, vertex_counts, corners, owner, hazed)
