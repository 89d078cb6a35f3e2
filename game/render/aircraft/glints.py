"""This module draws glints, which are reflections of the sun in an aircraft's canopy.

A glint is far brighter than white, so its light is spread over as many pixels as it needs. A canopy is curved from
side to side and almost straight from front to back, so it reflects the sun into a thin cone around its long axis.
"""

import math
from typing import NamedTuple

import numpy as np

from ...core.arrays import Bools, Floats, Ints, clip
from ...core.colour import luminance
from ...optics.daylight import SUN_SR, horizon_cd_m2
from ...optics.environment import Environment
from ...optics.screen import NEAR_PLANE_M
from ..draw_list import FORMS
from ..pixels import decode
from .batch import Batch, Fragments

# All of these values are our own choices.
# At its brightest, a canopy acts like this much flat glass.
_MIRROR_M2 = 0.002
_REFLECTANCE = 0.08
_MAX_TILT_SINE = math.sin(math.radians(2.5))  # The glass tilts fore and aft by up to this angle.
_OCCLUSION_SINE = 0.2  # This is the sine of the angle below the wings at which the airframe hides the sun or the eye.
_RADII_PX = 1.7, 20.0  # These limit the radius of a glint's spot. The largest spot fits within a crop's padding.
_RADIUS2_PER_AREA = 1.6  # A value of 4/π would just reach white, but there may be pale paint under the spot.
_MAX_PEAK = 1.5  # The peak is limited to this multiple of white, so that the largest spot keeps a soft rim.
_MIN_WHITE_PX = 0.004  # Less light than this share of a white pixel cannot change a byte.
_MIN_HEADROOM = 0.1  # The background is treated as being at least this far below white.


def glint_areas_m2(environment: Environment, sun: Floats, from_eye: Floats) -> Floats:
    """Return the strength of each glint, as the area of white surface that would give the same light.

    `sun` (towards the sun) and `from_eye` (towards the aircraft) are (3, count) unit vectors in body axes.
    """
    across, along, above = np.square(sun - from_eye)  # The half vector is the normal that reflects the sun to the eye.
    tilt = along / (_MAX_TILT_SINE**2 * (across + along + above) + 1e-12)
    shown = clip(np.minimum(sun[2], -from_eye[2]) / _OCCLUSION_SINE + 1, 0, 1) * np.maximum(1 - tilt, 0) ** 2
    white_cd_m2 = horizon_cd_m2(environment.scenery.sun.elevation) / environment.light_colours.exposure
    return np.asarray(shown * (_MIRROR_M2 * _REFLECTANCE * environment.unclouded_lux / SUN_SR / white_cd_m2))


class Glints(NamedTuple):
    """Lists the glints of a batch that are bright enough to show."""

    owner: Ints  # This is the aircraft's index in the batch.
    centre_px: Floats  # The shape is (2, glints).
    white_px: Floats  # This many white pixels would give the same light.

    def where(self, chosen: Bools) -> "Glints | None":
        """Return the glints of the aircraft that a mask over the batch chooses, or None if they have none."""
        (which,) = chosen.take(self.owner).nonzero()
        return Glints._make([each.take(which, axis=-1) for each in self]) if len(which) else None


def find_glints(batch: Batch) -> Glints | None:
    """Return the glints of the batch's aircraft, or None if there are none."""
    if not batch.air.has_glints:
        return None
    environment = batch.environment
    sun = environment.scenery.sun.direction
    directions = batch.air.directions.T.take(batch.aircraft, axis=1)
    half = sun[:, None] - directions
    along = (batch.axes[:, 1] * half).sum(axis=0)
    (owner,) = (along * along < _MAX_TILT_SINE**2 * (half * half).sum(axis=0)).nonzero()
    if not len(owner):  # Most frames return here.
        return None
    axes = batch.axes.take(owner, axis=2)
    to_sun = (axes * sun[:, None, None]).sum(axis=0)
    from_eye = (axes * directions.take(owner, axis=1)[:, None]).sum(axis=0)
    if np.minimum(to_sun[2], -from_eye[2]).max() <= -_OCCLUSION_SINE:
        return None
    aircraft = batch.aircraft.take(owner)
    white_px = glint_areas_m2(environment, to_sun, from_eye)
    white_px *= batch.px_per_body_m.take(owner) ** 2 * batch.air.transmission.take(aircraft)
    if not len(bright := (white_px > _MIN_WHITE_PX).nonzero()[0]):
        return None
    owner = owner.take(bright)
    places_m = environment.camera.position_m + batch.crops[0].draw_list.offset_m.take(aircraft.take(bright), axis=0)
    centre_px, ahead = _canopies_px(batch, owner)
    return Glints(owner, centre_px, white_px.take(bright) * environment.sunlight_fraction(places_m) * ahead)


def _canopies_px(batch: Batch, owner: Ints) -> tuple[Floats, Floats]:
    """Return the (2, count) screen positions of the canopies, and 1 for each that is in front of the eye, or else 0."""
    seats_m = np.array([each.seat.eye_m for each in batch.airframes]).take(batch.shape.take(owner) // FORMS, axis=0)
    from_centre_m = np.einsum("wbi,ib->wi", batch.axes.take(owner, axis=2), seats_m) * batch.scale.take(owner)
    place_m = batch.centre_m.take(owner, axis=1) + np.einsum("cw,wi->ci", batch.environment.camera.axes, from_centre_m)
    to_pixels = batch.projections.take(batch.crop.take(owner), axis=0)
    place_px = np.einsum("ipc,ci->pi", to_pixels[:, :2], place_m) / np.maximum(place_m[1], NEAR_PLANE_M)
    return clip(place_px, -1e6, 1e6), (place_m[1] > NEAR_PLANE_M).astype(float)


def glint_fragments(canvas: Ints, batch: Batch, glints: Glints) -> Fragments:
    """Spread each glint over a round spot, and return fragments that have light but no coverage.

    A spot is sized so that its centre just reaches white, so the canvas must already hold the background.
    The radius stays within `_RADII_PX`, so a very bright glint exceeds white. Its peak is then capped at `_MAX_PEAK`.
    """
    owner, centre_px, white_px = glints
    x_px, y_px = np.floor(centre_px).astype(np.int32)
    pixel, _ = batch.canvas_indices(owner, x_px, y_px, canvas.shape[1])
    behind = luminance(decode(canvas.reshape(-1).take(pixel, mode="clip")))
    headroom = np.maximum(1 - behind, _MIN_HEADROOM)
    # The compositor multiplies each glint by its aircraft's `Batch.strength`, so a faded glint needs a smaller spot.
    area_px = white_px * np.minimum(batch.strength.take(owner), 1) / headroom
    radius_px = clip(np.sqrt(area_px * _RADIUS2_PER_AREA), *_RADII_PX)
    steps = np.arange(-(reach := math.ceil(radius_px.max())), reach + 1)
    across, down = np.square((steps + (np.floor(centre_px) + 0.5 - centre_px)[..., None]) / radius_px[:, None])
    weights = 1 - across[:, None] - down[..., None]
    spot, row, column = (weights > 0).nonzero()
    weights = weights[spot, row, column] ** 3
    peak = np.minimum(white_px / np.bincount(spot, weights), _MAX_PEAK)
    light = np.zeros((4, len(spot)), np.float32)
    colour = batch.environment.light_colours.disc
    light[:3] = (colour / luminance(colour))[:, None] * (weights * peak.take(spot))
    x_px, y_px = (np.array([x_px, y_px]).take(spot, axis=1) + steps.take([column, row])).astype(np.int32)
    return Fragments(owner.take(spot), x_px, y_px, light)
