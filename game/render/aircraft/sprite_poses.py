"""This module measures how closely one picture of an aircraft, moved by an affine map, can stand in for another.

The map is fitted by least squares to a few points round the airframe, called probes. It absorbs the camera's turning
and small changes of size. The residual is parallax, which only a new picture can show.

A point on the screen is a complex number, x + iy. Any linear map of the plane is then a·z + b·z̄, where a turns and
scales, and b shears.
"""

import math
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ...core.arrays import Floats, Ints
from .batch import Batch
from .faces import IndexedMesh, body_to_screen
from .shading import light_terms

Complexes = NDArray[np.complex128]

_MAX_PARALLAX_PX = 1 / 3
# The parallax is also limited to this share of the aircraft's mean thickness, to keep the ink of a wing seen edge-on.
_MAX_PARALLAX_PER_THICKNESS = 0.025
# A sprite is filtered with a box of one pixel. Beyond these limits, that box would no longer tile the screen.
MAX_STRETCH = 0.04
_MAX_TURN_RAD = math.radians(15)
_MAX_LIGHT_CHANGE = 0.005  # This share of the aircraft's own light is under half a byte.
_MAX_HAZE_ROW_CHANGE = 0.05


class SpritePoses(NamedTuple):
    """Holds the geometry and the light that decide how aircraft look. The first axis of each array is the aircraft."""

    mesh_id: Ints
    width_px: Floats
    centre_px: Complexes  # This is the mean of the probes' positions on the screen.
    probes_px: Complexes  # This (aircraft, probes) array holds the probes' offsets from that centre.
    max_parallax_px: Floats
    light: Floats  # This (aircraft, terms) array holds every input to the shading and the haze.
    max_light_change: Floats

    @classmethod
    def of(cls, batch: Batch, entries: Ints, meshes: list[IndexedMesh]) -> Self:
        """Return the poses of the aircraft at the batch indices `entries`, given the mesh of each."""
        to_screen, eye_m = body_to_screen(batch, entries)
        x, y, depth = (to_screen @ np.array([each.probes_m for each in meshes])).swapaxes(0, 1)
        probes_px = (x + 1j * y) / np.maximum(depth, 1e-3)
        centre_px = probes_px.sum(axis=1) / probes_px.shape[1]

        width_px = batch.width_px.take(entries)
        weights = eye_m * eye_m
        areas_m2 = np.array([each.axis_areas_m2 for each in meshes])
        area_m2 = np.sqrt((weights * areas_m2 * areas_m2).sum(axis=1) / weights.sum(axis=1))
        thickness_px = area_m2 * batch.px_per_body_m.take(entries) ** 2 / width_px

        air = batch.air
        aircraft = batch.aircraft.take(entries)
        paint_factor = air.paint_factor(aircraft)
        shading = light_terms(batch.environment.scenery.sun, batch.axes.take(entries, axis=2))
        inscatter = (1 - air.transmission.take(aircraft)) * air.airlight.take(aircraft, axis=1)
        light = np.concatenate([paint_factor, inscatter, shading, air.haze_row.take(aircraft)[None]])
        max_light_change = np.empty(light.shape)
        max_light_change[:3] = _MAX_LIGHT_CHANGE * (paint_factor + 1e-6)
        max_light_change[3:6] = max_light_change[:3] / 2  # Typical paint reflects under half of the light.
        max_light_change[6:-1] = _MAX_LIGHT_CHANGE
        max_light_change[-1] = _MAX_HAZE_ROW_CHANGE
        return cls(
            np.array([id(each) for each in meshes]),
            width_px,
            centre_px,
            probes_px - centre_px[:, None],
            np.minimum(_MAX_PARALLAX_PER_THICKNESS * thickness_px + 1e-6, _MAX_PARALLAX_PX),
            light.T,
            max_light_change.T,
        )

    def take(self, which: Ints) -> "SpritePoses":
        return SpritePoses._make([each.take(which, axis=0) for each in self])


def fit_poses(poses: SpritePoses, others: SpritePoses) -> tuple[Floats, Complexes]:
    """Fit a linear map of the screen from each pose to another, by least squares, and measure the mismatch.

    Each pose is paired with the one at the same index of `others`, or with the only one there. Return each pair's
    error, which is 1 at the limit of what may be shown, and the (2, pairs) complex a and b of the maps a·z + b·z̄,
    where z = x + iy is an offset in the first pose.
    """
    z = poses.probes_px
    mirrored = z.conj()
    # These are the normal equations of least squares, solved by Cramer's rule.
    products = z * mirrored, z * z, others.probes_px * mirrored, others.probes_px * z
    size, skew, direct, flipped = np.array(products).sum(axis=2)
    linear = np.array([direct * size - flipped * skew.conj(), flipped * size - direct * skew])
    linear /= (size * size - skew * skew.conj()).real + 1e-9
    a, b = linear
    residuals_px = np.abs(a[:, None] * z + b[:, None] * mirrored - others.probes_px)
    scale, shear = np.abs(linear)  # The map's singular values are their sum and their difference.
    errors = np.array(
        [
            residuals_px.max(axis=1) / poses.max_parallax_px,
            (np.abs(scale - 1) + shear) / MAX_STRETCH,
            np.abs(np.arctan2(a.imag, a.real)) / _MAX_TURN_RAD,
            (np.abs(poses.light - others.light) / poses.max_light_change).max(axis=1),
        ]
    ).max(axis=0)
    errors[poses.mesh_id != others.mesh_id] = np.inf
    return errors, linear
