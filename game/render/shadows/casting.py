"""This module draws the shadows of aircraft on the ground, by projective texture mapping.

`cast_shadows` decides which shadows are visible, and how soft and dark each is. `render_silhouette` makes a small
texture of an airframe as seen from the sun. `draw_shadows`, the entry point, projects that texture onto the ground.

A shadow matches the aircraft as drawn, so a model that enlarges the aircraft enlarges its shadow too. Dots and contrast
gains have no effect on shadows.
"""

from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats, Ints, clip
from ...optics.daylight import direct_share
from ...optics.screen import Box
from ...world.clouds import clear_share
from ..draw_list import FORMS, DrawList
from ..scenery.haze_steps import haze_steps
from ..scenery.rays import CLOSEST_M
from ..scenery.sky import clear_sky
from .silhouettes import MAX_TEXELS

_SUN_WIDTH_RAD = 0.0093  # This is also the width of the penumbra for each metre between an aircraft and its shadow.
# We chose the following values by eye.
_SUN_SHARE_EXPONENT = (
    0.6  # The sun's share of the light is raised to this power, since our sky is too bright for a low sun.
)
_MAX_DARKNESS = 0.74  # A shadow blocks this share of direct sunlight. The rest comes from the sky around the sun.
_MAX_DISTANCE_RADII = 150  # At this many true radii from the aircraft, the penumbra is as wide as the aircraft.
# A shadow fades in between these heights on the screen (or twice these widths), so that a tiny shadow cannot flicker.
_FADE_START_PX, _FADE_END_PX = 1.0, 2.5
_TEXELS_PER_BLUR = 1.6  # Bilinear filtering spreads a texel over the width of two.
_SIZES_PER_OCTAVE = 3


class Shadows(NamedTuple):
    """Holds the visible shadows, with one row for each."""

    aircraft: Ints
    centre_m: Floats  # This (shadows, 3) array holds the centre of the aircraft as drawn, relative to the eye.
    texels: Ints  # This is the width of the silhouette texture, which sets how sharp the shadow is.
    darkness: Floats
    inscatter: Floats  # This (shadows, 3) array holds the light that haze adds in front of the shadow.


def cast_shadows(draw_list: DrawList, box: Box) -> Shadows | None:
    """Return the shadows that may be visible in a rectangle of the screen, or None if there are none."""
    environment, screen = draw_list.vista, draw_list.screen
    sun, eye_m, weather = environment.scenery.sun.way, environment.camera.position_m, environment.weather
    if sun[2] <= 0 or not len(draw_list.shape):
        return None
    radii_m = np.array([airframe.parked_mesh.radius_m for airframe in draw_list.airframes])
    height_m, eye_height_m = (
        draw_list.offset_m[:, 2] + (draw_list.lift_m + eye_m.item(2)),
        max(eye_m.item(2), CLOSEST_M),
    )
    highest_m = (radii_m * (_MAX_DISTANCE_RADII * sun.item(2))).take(draw_list.shape // FORMS)
    if not len(which := (height_m < highest_m).nonzero()[0]):
        return None
    radius_m = radii_m.take(draw_list.shape.take(which) // FORMS) * draw_list.scale.take(which)
    distance_m = height_m.take(which) / sun[2]
    spot_m = draw_list.offset_m.take(which, axis=0) - distance_m[:, None] * sun
    spot_m[:, 2] = -eye_height_m
    # Only the shadow's size on the screen without enlargement decides whether it is drawn.
    range_m = np.sqrt(np.einsum("ij,ij->i", spot_m, spot_m))
    width_px, slope = radius_m * (2 * screen.focal_px) / range_m, eye_height_m / range_m
    size_fade = (width_px / draw_list.scale.take(which) * np.minimum(slope, 0.5) - _FADE_START_PX) / (
        _FADE_END_PX - _FADE_START_PX
    )
    if size_fade.max() <= 0:
        return None
    # The radius is padded, because the texture's corners lie outside the bounding sphere and its blur extends further.
    shows = (size_fade > 0) & screen.touches(
        screen.place(environment.camera.axes @ spot_m.T, 3 * radius_m / sun[2]), box, 1
    )
    if not shows.any():
        return None
    which, radius_m, distance_m, spot_m = which[shows], radius_m[shows], distance_m[shows], spot_m[shows]
    range_m, width_px, slope, size_fade = range_m[shows], width_px[shows], slope[shows], size_fade[shows]

    haze, table = haze_steps(environment, 0.0), environment.haze_table
    transmission = table.keep(np.take(haze.rows, np.minimum(range_m / haze.step_m, haze.last).astype(np.intp)))
    # An omitted, hidden or fully hazed aircraft must cast no shadow, but a pilot sees the shadow of their own aircraft.
    shown = np.where(which == environment.camera.aboard, 1, draw_list.clear[which])
    shown = np.minimum(shown, clear_share(weather, environment.scenery.seed, eye_m, eye_m + spot_m))
    shown *= np.minimum(table.keep(draw_list.haze_row[which]), transmission) / np.maximum(transmission, 1e-9)
    shown *= np.minimum(size_fade, 1)
    shown *= 1 - height_m[which] / highest_m[which]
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
    (dark,) = (darkness > 1 / 256).nonzero()
    return Shadows(which[dark], centre_m[dark], texels[dark], darkness[dark], inscatter[dark]) if len(dark) else None
