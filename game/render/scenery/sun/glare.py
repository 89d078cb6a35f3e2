"""This module draws the sun's disc, and the veiling glare that the sun would cause in a real eye.

A monitor is too dim to dazzle the player, so the glare is drawn into the picture.
"""

import math
from functools import lru_cache

import numpy as np

from ....core.arrays import Floats, Ints
from ....optics.daylight import SUN_SR, sky_cd_m2, veil_cd_m2
from ....optics.environment import Environment
from ....optics.light_colours import light_colours_at
from ....optics.screen import Box, Screen
from ....world.level import Sun
from ...pixels import blend_onto, encode
from ..rays import Rays
from ..tiles import blend_onto_tiles, select

# These constants were chosen by eye.
GLARE_DEG = 13.0  # Glare is drawn on the scenery out to this angle from the sun.
# The disc has twice its true radius, because a monitor shows the world at about half size.
_DISC_DEG = 0.55
_DISC_EDGE_DEG = 0.12
_DISC_OUTER_DEG = _DISC_DEG + _DISC_EDGE_DEG / 2
_DISC_TANGENT = math.tan(math.radians(_DISC_OUTER_DEG))
_DISC_STEPS = 1024  # The disc's outer radius is divided into this many steps.
_DISC_COVERAGE = ((1 - (np.arange(_DISC_STEPS + 1) + 0.5) / _DISC_STEPS) * _DISC_OUTER_DEG / _DISC_EDGE_DEG).clip(0, 1)
_STEPS = 512
_ANGLES_DEG = np.linspace(0, GLARE_DEG, _STEPS)
_TAPER = (1 - (_ANGLES_DEG / GLARE_DEG) ** 2) ** 2
_VEIL_PER_LUX = veil_cd_m2(1, _ANGLES_DEG)
_MIN_AXIS_COSINE = 0.04  # With a smaller cosine from the camera's axis, the disc is far outside any screen.


def draw_glare(rays: Rays, environment: Environment) -> None:
    """Blend the veiling glare over the finished scenery in the rays' tiles."""
    sunward = environment.scenery.sun.direction
    if not rays.may_point_near(sunward, math.radians(GLARE_DEG)):
        return
    directions, radii_rad = rays.tile_cones()
    tiles = select(directions.dot(sunward) > np.cos(np.minimum(radii_rad + math.radians(GLARE_DEG), np.pi)))
    if tiles is None or not environment.sun_lux:
        return
    near = rays.subset(tiles)
    (cosines,) = near.components_along(sunward[None])
    cosines /= near.length
    pixels = _glare_pixels(environment.sun_lux, environment.scenery.sun.elevation, environment.lighting_sun_deg)
    blend_onto_tiles(rays.stack.pixels, near.tiles, pixels.take(_angle_steps(cosines), mode="clip"))


def draw_sun_disc(pixels: Ints, box: Box, screen: Screen, environment: Environment) -> None:
    """Draw the sun's disc at full resolution, so that it is round. The screen's `box` is the top left of `pixels`."""
    sun = environment.scenery.sun
    in_camera = _disc_axes(sun).dot(environment.camera.axes.T)
    right, forward, up = in_camera[0].tolist()
    if forward < _MIN_AXIS_COSINE:
        return
    # Perspective stretches the disc toward the edge of the screen, to this radius at most.
    radius_px = screen.focal_px * _DISC_TANGENT / (forward * (forward - _DISC_TANGENT))
    x_px = screen.width_px / 2 + screen.focal_px * right / forward - box[0]
    y_px = screen.height_px / 2 - screen.focal_px * up / forward - box[1]
    left, top = (max(math.floor(each_px - radius_px), 0) for each_px in (x_px, y_px))
    stop_x = min(math.ceil(x_px + radius_px), box[2])
    stop_y = min(math.ceil(y_px + radius_px), box[3])
    if left >= stop_x or top >= stop_y or not environment.sun_lux:
        return
    # These are the offsets of the pixels' centres from the middle of the screen, to the right and upward.
    x = np.arange(left, stop_x, dtype=np.float32) + (box[0] + (1 - screen.width_px) / 2)
    y = ((screen.height_px - 1) / 2 - box[1]) - np.arange(top, stop_y, dtype=np.float32)[:, None]
    by_x, by_focal, by_y = in_camera.astype(np.float32).T[..., None, None]
    along, sideways, upward, rise = (by_focal * screen.focal_px + by_y * y) + by_x * x
    # The angle comes from its tangent, because a cosine so near to 1 is too coarse in float32.
    steps = np.sqrt(sideways * sideways + upward * upward) * (_DISC_STEPS / _DISC_TANGENT) / along
    colours = _disc_pixels(environment.sun_lux, sun.elevation, environment.lighting_sun_deg)
    background = pixels[top:stop_y, left:stop_x].copy()
    blend_onto(background, colours.take(steps.astype(np.intp), mode="clip") * (rise > 0))
    pixels[top:stop_y, left:stop_x] = background


def apply_glare(light: Floats, environment: Environment, cosines: Floats) -> Floats:
    """Return (3, count) linear light with the drawn glare blended over it, at these cosines from the sun."""
    by_step = _veil_opacity(environment.sun_lux, environment.scenery.sun.elevation)
    return light + (environment.light_colours.glare[:, None] - light) * by_step.take(_angle_steps(cosines), mode="clip")


@lru_cache(maxsize=2)
def _disc_axes(sun: Sun) -> Floats:
    """Return a (4, 3) array of unit vectors: toward the sun, two across its disc, and straight up."""
    east, north, up = sun.direction.tolist()
    sine = math.sin(math.radians(sun.bearing))
    cosine = math.cos(math.radians(sun.bearing))
    upward = -up * sine, -up * cosine, math.hypot(east, north)
    return np.array([(east, north, up), (cosine, -sine, 0), upward, (0, 0, 1)])


def _angle_steps(cosines: Floats) -> Ints:
    """Return the table index for each cosine of the angle from the sun. The chord approximates the angle."""
    squares = (1 - cosines) * (2 * (_STEPS / math.radians(GLARE_DEG)) ** 2)
    return np.asarray(np.sqrt(np.abs(squares, out=squares), out=squares), np.intp)


@lru_cache(maxsize=2)
def _sky_near_sun_cd_m2(sun_deg: float) -> Floats:
    """Return the sky's luminance in cd/m² at each step of the angle from the sun."""
    return sky_cd_m2(sun_deg, np.array(math.sin(math.radians(sun_deg))), np.cos(np.radians(_ANGLES_DEG)))


@lru_cache(maxsize=2)
def _veil_opacity(sun_lux: float, sun_deg: float) -> Floats:
    """Return the glare's opacity at each step of the angle from the sun: its fraction of the apparent luminance."""
    veil = sun_lux * _VEIL_PER_LUX
    return np.asarray(veil / (veil + _sky_near_sun_cd_m2(sun_deg)) * _TAPER)


@lru_cache(maxsize=2)
def _glare_pixels(sun_lux: float, sun_deg: float, lighting_sun_deg: float | None) -> Ints:
    """Return the glare's packed pixel, with alpha, at each step of the angle from the sun."""
    return _with_alpha(light_colours_at(lighting_sun_deg).glare, _veil_opacity(sun_lux, sun_deg))


@lru_cache(maxsize=2)
def _disc_pixels(sun_lux: float, sun_deg: float, lighting_sun_deg: float | None) -> Ints:
    """Return the disc's packed pixel, with alpha, at each step from its centre. The last step is transparent."""
    disc_cd_m2 = sun_lux / SUN_SR
    opacity = disc_cd_m2 / (disc_cd_m2 + _sky_near_sun_cd_m2(sun_deg).item(0))
    return _with_alpha(light_colours_at(lighting_sun_deg).disc, opacity * _DISC_COVERAGE)


def _with_alpha(colour: Floats, opacity: Floats) -> Ints:
    return (opacity * 255 + 0.5).astype(np.uint32) << 24 | encode(colour)
