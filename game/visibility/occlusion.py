"""What hides each aircraft altogether, by geometry alone: cheap enough for every label on every frame."""

from functools import lru_cache
from typing import Literal

import numpy as np

from ..core.arrays import Bools, Floats, Ints
from ..render.cockpit.surroundings import surroundings
from ..render.draw_list import DrawList, mesh_of
from ..render.projection import Projection
from ..world.airframes.airframe import Airframe
from ..world.airframes.mesh import NEXT_CORNER, Mesh

Hider = Literal["haze", "cloud", "cockpit", "aircraft"]

_LEAST_HIDER_PX = 3  # of radius; smaller aircraft share a pixel and hide nothing


def hidden_by(projection: Projection, which: Ints, wholly: bool = True) -> list[Hider | None]:
    """For each of some aircraft, as drawn. Unless `wholly`, it is enough that its centre is covered."""
    lines = projection.sightlines
    drawn = projection.draw_list
    found: list[Hider | None] = [lines.hidden_by(index) for index in which.tolist()]
    (open_air,) = (lines.others[which] & np.array([each is None for each in found], bool)).nonzero()
    targets = which[open_air]
    for number in open_air[_behind_aircraft(projection, targets, wholly)].tolist():
        found[number] = "aircraft"
    if drawn.cockpit_axes is not None and drawn.own_airframe is not None and len(targets):
        edges = _cockpit_edges(drawn.own_airframe, lines.camera.head_m)
        for number in open_air[_covered(edges, drawn.cockpit_axes, drawn, targets, wholly)].tolist():
            found[number] = "cockpit"
    return found


def _behind_aircraft(projection: Projection, targets: Ints, wholly: bool) -> Bools:
    drawn = projection.draw_list
    hidden = np.zeros(len(targets), bool)
    range_m = np.maximum(drawn.placement.range_m, 1e-3)
    sine = drawn.placement.radius_m / range_m
    solid = (drawn.clear > 0.5) & (projection.sightlines.transmission > 0) & (drawn.gain > 0)
    (hiders,) = (solid & (sine * drawn.screen.focal_px > _LEAST_HIDER_PX)).nonzero()
    ways = drawn.placement.centre_m / range_m
    within = np.where(sine[hiders] < 1, np.sqrt(np.abs(1 - sine[hiders] ** 2)), -1)
    pairs = (ways[:, hiders].T @ ways[:, targets] > within[:, None]) & (range_m[hiders, None] < range_m[targets])
    if wholly:
        pairs &= sine[hiders, None] > 1.5 * sine[targets]
    for row in np.flatnonzero(pairs.any(axis=1)).tolist():
        if len(some := (pairs[row] & ~hidden).nonzero()[0]):
            hider = hiders[row]
            axes = drawn.axes[hider]
            mesh = mesh_of(drawn.airframes, int(drawn.shape[hider]))
            eye_m = -axes @ _centres_m(drawn, hider) / drawn.scale[hider]
            facing = (mesh.normals * (eye_m - mesh.faces_m[:, 0])).sum(axis=1) > 0
            hidden[some] = _covered(_edges(mesh.faces_m[facing] - eye_m), axes, drawn, targets[some], wholly)
    return hidden


def _centres_m(drawn: DrawList, which: Ints) -> Floats:
    return np.asarray(drawn.offset_m[which] + np.multiply.outer(drawn.lift_m[which], (0, 0, 1)))


def _covered(edges: Floats, axes: Floats, drawn: DrawList, targets: Ints, wholly: bool) -> Bools:
    """Whether some faces, given along `axes`, cover each target's centre and all its tips."""
    centres_m = _centres_m(drawn, targets)
    covered = _inside(edges, centres_m @ axes.T)
    if wholly and len(some := targets[covered]):
        tips_m = np.array([_tips_m(mesh_of(drawn.airframes, shape)) for shape in drawn.shape[some].tolist()])
        tips_m = centres_m[covered, None] + tips_m @ drawn.axes[some] * drawn.scale[some, None, None]
        covered[covered.copy()] = _inside(edges, tips_m.reshape(-1, 3) @ axes.T).reshape(len(some), -1).all(axis=1)
    return covered


def _inside(edges: Floats, points_m: Floats) -> Bools:
    return np.asarray((edges @ points_m.T.astype(np.float32) >= 0).all(axis=0).any(axis=0))


def _edges(faces_m: Floats) -> Floats:
    """(4, faces, 3) inward normals of the planes through the eye and each edge, of (faces, 4, 3) turned to it."""
    corners_m = faces_m.T
    x, y, z = corners_m
    next_x, next_y, next_z = corners_m.take(NEXT_CORNER, axis=1)
    normals = next_y * z - next_z * y, next_z * x - next_x * z, next_x * y - next_y * x  # np.cross is slow to start
    return np.stack(normals, axis=2).astype(np.float32)


@lru_cache(maxsize=4)
def _cockpit_edges(airframe: Airframe, head_m: tuple[float, float, float]) -> Floats:
    return _edges(surroundings(airframe).facing(head_m)[1].T)


@lru_cache(maxsize=64)
def _tips_m(mesh: Mesh) -> Floats:
    """(6, 3): its farthest corner each way."""
    corners_m = mesh.faces_m.reshape(-1, 3)
    return np.asarray(corners_m[np.append(corners_m.argmin(axis=0), corners_m.argmax(axis=0))])
