"""How light falls on paint: `shade = light terms · surface terms`.

Shade is linear in the normal, so the terms of many faces can be summed before the light is known.
"""

import numpy as np

from ...core.arrays import Floats
from ...world.airframes.mesh import Mesh
from ...world.level import Sun

TERMS = 4
_AMBIENT, _SUNLIGHT, _SKYLIGHT = 0.6, 0.42, np.array([0, 0, 0.13])  # ours, chosen by eye


def light_terms(sun: Sun, axes: Floats) -> Floats:
    """(TERMS, aircraft): the ambient light, then the directed light along each of (world, body, aircraft) axes."""
    east, north, up = (_SUNLIGHT * sun.way + _SKYLIGHT).tolist()
    terms = np.full((TERMS, axes.shape[2]), _AMBIENT, axes.dtype)
    terms[1:] = east * axes[0] + north * axes[1] + up * axes[2]
    return terms


def surface_terms(mesh: Mesh) -> Floats:
    """(TERMS, faces)."""
    return np.vstack([np.ones(len(mesh.paint)), mesh.normals.T])
