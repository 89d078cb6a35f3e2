"""This module decides which aircraft's shadows are visible, and how soft and dark each is.

A shadow matches the aircraft as drawn, so a model that enlarges the aircraft enlarges its shadow too. Dots and contrast
gains have no effect on shadows.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats, Ints, clip
from ...optics.daylight import direct_share
from ...world.clouds import cloud_transmittance
from ..scenery.haze_steps import haze_steps
from ..scenery.rays import MIN_PLANE_DISTANCE_M
from ..scenery.sky import clear_sky
from .batch import Crop
from .silhouettes import MAX_TEXELS

_SUN_WIDTH_RAD = 0.0093  # This is also the width of the penumbra for each metre between an aircraft and its shadow.
# We chose the following values by eye.
# The sun's share of the light is raised to this power, since our sky is too bright for a low sun.
_SUN_SHARE_EXPONENT = 0.6
_MAX_DARKNESS = 0.74  # A shadow blocks this share of direct sunlight. The rest comes from the sky around the sun.
_MAX_DISTANCE_RADII = 150  # At this many true radii from the aircraft, the penumbra is as wide as the aircraft.
# A shadow fades in between these heights on the screen (or twice these widths), so that a tiny shadow cannot flicker.
_FADE_START_PX = 1.0
_FADE_END_PX = 2.5
_TEXELS_PER_BLUR = 1.6  # Bilinear filtering spreads a texel over the width of two.
_SIZES_PER_OCTAVE = 3


class Shadows(NamedTuple):
    """Holds the visible shadows, with one row for each shadow in each crop."""

    crop: Ints
    aircraft: Ints
    shape: Ints
    scale: Floats
    centre_m: Floats  # This (shadows, 3) array holds the centre of the aircraft as drawn, relative to the eye.
    texels: Ints  # This is the width of the silhouette texture, which sets how sharp the shadow is.
    darkness: Floats
    inscatter: Floats  # This (shadows, 3) array holds the light that haze adds in front of the shadow.


def cast_shadows(crops: Sequence[Crop]) -> Shadows | None:
    """Return the shadows that may be visible in crops of one scene, or None if there are none."""
    draw_lists = [each.draw_list for each in crops]
    first = draw_lists[0]
    environment = first.environment
    sun = environment.scenery.sun.direction
    eye_m = environment.camera.position_m
    weather = environment.weather
    if sun[2] <= 0 or not len(first.shape):
        return None
    radii_m = first.true_radius_m
    height_m = first.offset_m[:, 2] + (np.array([each.lift_m for each in draw_lists]) + eye_m.item(2))
    eye_height_m = max(eye_m.item(2), MIN_PLANE_DISTANCE_M)
    highest_m = radii_m * (_MAX_DISTANCE_RADII * sun.item(2))
    (low,) = ((height_m < highest_m) & (height_m >= 0)).ravel().nonzero()
    if not len(low):
        return None
    crop, which = np.divmod(low, len(radii_m))
    height_m = height_m.take(low)
    scale = np.array([each.scale for each in draw_lists]).take(low)
    radius_m = radii_m.take(which) * scale
    distance_m = height_m / sun[2]
    spot_m = first.offset_m.take(which, axis=0) - distance_m[:, None] * sun
    spot_m[:, 2] = -eye_height_m
    # Only the shadow's size on the screen without enlargement decides whether it is drawn.
    range_m = np.sqrt((spot_m * spot_m).sum(axis=1))
    width_px = radius_m * np.array([2 * each.screen.focal_px for each in draw_lists]).take(crop) / range_m
    slope = eye_height_m / range_m
    size_fade = (width_px / scale * np.minimum(slope, 0.5) - _FADE_START_PX) / (_FADE_END_PX - _FADE_START_PX)
    if size_fade.max() <= 0:
        return None
    # The radius is padded, because the texture's corners lie outside the bounding sphere and its blur extends further.
    spheres = first.screen.project_spheres(environment.camera.axes @ spot_m.T, 3 * radius_m / sun[2])
    shows = size_fade > 0
    for number, (draw_list, box, *_) in enumerate(crops):
        shows &= (crop != number) | draw_list.screen.in_frustum(spheres, box, 1)
    if not shows.any():
        return None
    crop = crop[shows]
    which = which[shows]
    spot_m = spot_m[shows]
    height_m, scale, radius_m, distance_m, range_m, width_px, slope, size_fade = np.array(
        [height_m, scale, radius_m, distance_m, range_m, width_px, slope, size_fade]
    )[:, shows]

    haze = haze_steps(environment, 0.0)
    table = environment.haze_table
    transmission = table.transmittance(np.take(haze.rows, np.minimum(range_m / haze.step_m, haze.last).astype(np.intp)))
    # An omitted, hidden or fully hazed aircraft must cast no shadow, but a pilot sees the shadow of their own aircraft.
    shown = np.where(which == environment.camera.aboard, 1, first.clear[which])
    shown = np.minimum(shown, cloud_transmittance(weather, environment.scenery.seed, eye_m, eye_m + spot_m))
    shown *= np.minimum(table.transmittance(first.haze_row[which]), transmission) / np.maximum(transmission, 1e-9)
    shown *= np.minimum(size_fade, 1)
    shown *= 1 - height_m / highest_m[which]
    # Clouds cast no shadows of their own, so cloud cover weakens all aircraft shadows equally.
    sunny = direct_share(environment.scenery.sun.elevation, environment.unclouded_lux) ** _SUN_SHARE_EXPONENT * (
        1 - weather.cloud_cover**2
    )
    darkness = _MAX_DARKNESS * sunny * shown

    sharpness = np.minimum(width_px * slope, 2 * radius_m / (_SUN_WIDTH_RAD * np.maximum(distance_m, 0.01)))
    texels = clip(np.minimum(_TEXELS_PER_BLUR * sharpness, width_px), 2, MAX_TEXELS)
    texels = np.rint(2 ** (np.rint(np.log2(texels) * _SIZES_PER_OCTAVE) / _SIZES_PER_OCTAVE)).astype(np.intp)
    centre_m = spot_m + distance_m[:, None] * sun
    inscatter = ((1 - transmission) * clear_sky(environment, spot_m / range_m[:, None])).T.astype(np.float32)
    shape = np.array([each.shape for each in draw_lists])[crop, which]
    shadows = Shadows(crop, which, shape, scale, centre_m, texels, darkness, inscatter)
    (dark,) = (darkness > 1 / 256).nonzero()
    return Shadows._make([each.take(dark, axis=0) for each in shadows]) if len(dark) else None
