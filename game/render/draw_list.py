"""This module defines the draw list, which is the renderer's only input for one screen."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from ..core.arrays import Floats, Ints
from ..optics.environment import Environment
from ..optics.screen import ProjectedSpheres, Screen
from ..world.airframes.airframe import Airframe
from ..world.airframes.loft import Mesh
from ..world.trails import Trails, trails_owned_by

# Each airframe has three meshes, called its forms: flying, parked, and a coarse version for long range.
FORMS = 3
FLYING, PARKED, COARSE = range(FORMS)


@dataclass(frozen=True, eq=False)
class DrawList:
    """Holds the environment, the screen and the aircraft of one picture. Each array has a row for each aircraft.

    Use `dataclasses.replace` to make a variation. The copy computes its own `placement`.
    """

    environment: Environment
    screen: Screen
    airframes: tuple[Airframe, ...]
    shape: Ints  # A shape identifies a mesh. It is the index into `airframes` × FORMS + the form.
    offset_m: Floats  # This (aircraft, 3) array gives metres east, north and up from the eye.
    lift_m: Floats  # An aircraft on the ground is enlarged about its wheels, which raises its centre by this much.
    axes: Floats  # This (aircraft, 3, 3) array gives the body axes in world coordinates.
    # This (aircraft, 3) array affects no pixel. It says which aircraft move, so that their patches are cached early.
    velocity_mps: Floats
    scale: Floats
    haze_row: Floats
    clear: Floats  # This is the share that shows through cloud. It is also 0 for an aircraft that must not be drawn.
    gain: Floats  # This multiplies the aircraft's contrast with its background.
    dot_px: Floats
    dot_opacity: Floats
    soft_dots: bool = False
    aliased: bool = False
    # These are the body axes of the aircraft that carries the camera. If they are None, no cockpit is drawn.
    cockpit_axes: Floats | None = None
    own_airframe: Airframe | None = None
    trails: tuple[Trails, ...] = ()  # These are in world coordinates. No model changes them.

    @property
    def span_m(self) -> Floats:
        return np.array([each.span_m for each in self.airframes]).take(self.shape // FORMS)

    @cached_property
    def true_radius_m(self) -> Floats:
        """Return the radius of each aircraft's bounding sphere, without the model's enlargement."""
        return np.array([each.parked_mesh.radius_m for each in self.airframes]).take(self.shape // FORMS)

    @cached_property
    def placement(self) -> ProjectedSpheres:
        """Return the position and size of each aircraft's bounding sphere on the screen."""
        axes = self.environment.camera.axes
        centre_m = axes @ self.offset_m.T + axes[:, 2:] * self.lift_m
        return self.screen.project_spheres(centre_m, self.true_radius_m * self.scale)

    def casts_same_shadows(self, other: "DrawList") -> bool:
        """Return whether another draw list of the same scene has the same screen, and aircraft of the same geometry."""
        return self.screen == other.screen and self._has_equal(other, "scale", "shape", "lift_m", "clear")

    def looks_like(self, other: "DrawList") -> bool:
        """Return whether another draw list of the same scene gives the same picture, though its model may differ."""
        treatment = "gain", "dot_px", "dot_opacity", "soft_dots", "aliased"
        return self.casts_same_shadows(other) and self._has_equal(other, *treatment)

    def _has_equal(self, other: "DrawList", *names: str) -> bool:
        return all(np.array_equal(getattr(self, name), getattr(other, name)) for name in names)

    def without(self, which: Ints | int | slice) -> Self:
        """Return a copy in which the given aircraft and their trails are invisible. All rows keep their indices."""
        kept = np.ones(len(self.clear), bool)
        kept[which] = False
        return replace(self.without_airframes(which), trails=trails_owned_by(self.trails, kept))

    def without_airframes(self, which: Ints | int | slice) -> Self:
        """Return a copy in which the given aircraft are invisible, but their trails remain."""
        clear = self.clear.copy()
        clear[which] = 0
        return replace(self, clear=clear)

    def select(self, which: Ints) -> Self:
        """Return a copy that holds only the given aircraft, in that order, and no trails. An index may repeat."""
        names = "shape", "offset_m", "lift_m", "axes", "velocity_mps", "scale", "haze_row", "clear", "gain"
        rows = {name: getattr(self, name)[which] for name in (*names, "dot_px", "dot_opacity")}
        return replace(self, trails=(), **rows)


def mesh_of(airframes: tuple[Airframe, ...], shape: int) -> Mesh:
    """Return the mesh that a value of `DrawList.shape` stands for.

    Each airframe has FORMS meshes: flying, parked and coarse. `shape` is the airframe's index × FORMS + the mesh's
    index.
    """
    kind, form = divmod(shape, FORMS)
    airframe = airframes[kind]
    return airframe.mesh if form == FLYING else airframe.parked_mesh if form == PARKED else airframe.coarse_mesh
