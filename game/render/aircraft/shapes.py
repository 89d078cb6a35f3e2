"""Which mesh each aircraft wears, how it lies before the eye, and how the sun lights it."""

import numpy as np

from ...core.arrays import Floats, Ints
from ...optics.sightlines import Sightlines
from ...world.airframes.airframe import Airframe
from ...world.airframes.mesh import Mesh
from ...world.world import Scene

SHAPES_PER_AIRFRAME = 3
_FLYING, _PARKED, _COARSE = range(SHAPES_PER_AIRFRAME)

# Shade = AMBIENT + normal · light. Being linear in the normal, it can be averaged before the light is known.
AMBIENT = 0.6
_SUNLIGHT, _SKYLIGHT = 0.42, np.array([0, 0, 0.13])


def shapes_of(lines: Sightlines, which: Ints, coarse_beyond_m: Floats | float) -> Ints:
    """A number for each aircraft's mesh, for `mesh_of`."""
    traffic = lines.scene.traffic
    form = np.where((traffic.position_m[:, 2] <= traffic.fleet.stand_m).take(which), _PARKED, _FLYING)
    form[lines.range_m.take(which) > coarse_beyond_m] = _COARSE
    return np.asarray(traffic.fleet.kind.take(which) * SHAPES_PER_AIRFRAME + form)


def mesh_of(airframes: tuple[Airframe, ...], shape: int) -> Mesh:
    kind, form = divmod(shape, SHAPES_PER_AIRFRAME)
    airframe = airframes[kind]
    return airframe.mesh if form == _FLYING else airframe.parked_mesh if form == _PARKED else airframe.coarse_mesh


def light_of(scene: Scene) -> Floats:
    """In east, north and up."""
    return np.asarray(_SUNLIGHT * scene.sunward + _SKYLIGHT)
