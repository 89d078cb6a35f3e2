"""This module defines the lighting model: a face's brightness is the dot product of light terms and surface terms.

Brightness is linear in the normal, so the surface terms of many faces can be summed before the light is known.
"""

import numpy as np

from ...core.arrays import Floats
from ...world.airframes.loft import Mesh
from ...world.level import Sun

SHADING_TERMS = 4
# We chose these values by eye.
_AMBIENT = 0.6
_SUNLIGHT = 0.42
_SKYLIGHT = 0.13


def light_terms(sun: Sun, axes: Floats) -> Floats:
    """Return a (4, aircraft) array of the ambient light, followed by the directional light along each body axis.

    `axes` has shape (world, body, aircraft).
    """
    east, north, up = (_SUNLIGHT * each for each in sun.direction.tolist())
    terms = np.empty((SHADING_TERMS, axes.shape[2]), axes.dtype)
    terms[0] = _AMBIENT
    terms[1:] = east * axes[0] + north * axes[1] + (up + _SKYLIGHT) * axes[2]
    return terms


def surface_terms(mesh: Mesh) -> Floats:
    """Return a (4, faces) array that holds a 1, for ambient light, followed by each face's normal."""
    return np.vstack([np.ones(len(mesh.paint)), mesh.normals.T])
