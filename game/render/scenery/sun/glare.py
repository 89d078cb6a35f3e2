"""This module draws the sun's disc, and the veiling glare that the sun would cause in a real eye.

A monitor is too dim to dazzle the player, so the glare is drawn into the picture.
"""

import math
from functools import lru_cache

import numpy as np
import pygame

from ....core.arrays import Floats, Ints, clip
from ....optics.daylight import SUN_SR, sky_cd_m2, veil_cd_m2
from ....optics.environment import Environment
from ....optics.screen import Box, Screen
from ...pixels import blend_onto, encode
from ..rays import RayGrid, Rays

# These constants were chosen by eye.
GLARE_DEG = 13.0  # Glare is drawn on the scenery out to this angle from the sun.
# The disc has twice its true radius, because a monitor shows the world at about half size.
_DISC_DEG = 0.55
_DISC_EDGE_DEG = 0.12
_STEPS = 512
_ANGLES_DEG = np.linspace(0, GLARE_DEG, _STEPS)
_TAPER = (1 - (_ANGLES_DEG / GLARE_DEG) ** 2) ** 2
_VEIL_PER_LUX = veil_cd_m2(1, _ANGLES_DEG)
_MIN_AXIS_COSINE = 0.02  # With a smaller cosine from the camera's axis, the disc would extend behind the eye.


def draw_glare(surface: pygame.Surface, rays: Rays, environment: Environment) -> None:
    """Blend the veiling glare over the finished scenery, on a surface that has one pixel for each ray."""
    sunward = environment.scenery.sun.direction
    if not may_be_in_view(rays, sunward, GLARE_DEG):
        return
    if not (region := rays.region_around(_cone_corners(tuple(sunward.tolist()), GLARE_DEG))) or not environment.sun_lux:
        return
    pixels = (_veil_opacity(environment) * 255 + 0.5).astype(np.uint32) << 24 | encode(environment.light_colours.glare)
    cropped = rays.crop(region)
    steps = _angle_steps(cropped.component_along(*(rays.axes @ sunward).tolist()) / cropped.length)
    blend_onto(surface, pixels.take(steps, mode="clip"), (region[1].start, region[0].start))


def draw_sun_disc(pixels: Ints, box: Box, screen: Screen, environment: Environment) -> None:
    """Draw the sun's disc at full resolution, so that it is round. The screen's `box` is the top left of `pixels`."""
    sun = environment.scenery.sun
    camera = environment.camera
    if camera.axes[1] @ sun.direction < _MIN_AXIS_COSINE:
        return
    x, y, depth = (
        screen.projection_matrix
        @ camera.axes
        @ _cone_corners(tuple(sun.direction.tolist()), _DISC_DEG + _DISC_EDGE_DEG).T
    )
    columns, rows = (
        range(max(math.floor(ends_px.min()), first_px), min(math.ceil(ends_px.max()), first_px + count))
        for ends_px, first_px, count in ((x / depth, box[0], box[2]), (y / depth, box[1], box[3]))
    )
    if not (columns and rows and environment.sun_lux):
        return
    rays = Rays.from_camera(camera, RayGrid.from_screen(screen, columns, rows))
    # The angle comes from its sine, because a cosine so near to 1 is too coarse in float32.
    sine_x, sine_y = (
        rays.component_along(*each)
        for each in (_perpendicular_axes(tuple(sun.direction.tolist())) @ rays.axes.T).tolist()
    )
    off_deg = np.sqrt(sine_x * sine_x + sine_y * sine_y) / rays.length * math.degrees(1)
    disc = environment.sun_lux / SUN_SR
    sky = _sky_near_sun_cd_m2(sun.elevation).item(0)
    opacity = clip((_DISC_DEG - off_deg) / _DISC_EDGE_DEG + 0.5, 0, 1) * (rays.vertical_component(1) > 0)
    region = slice(rows.start - box[1], rows.stop - box[1]), slice(columns.start - box[0], columns.stop - box[0])
    # The disc is blended in sRGB bytes, as the glare is.
    background = pixels[region].copy()[..., None].view(np.uint8)
    disc_bytes = encode(environment.light_colours.disc[:, None]).view(np.uint8)
    mixed = (
        background + (disc_bytes - background.astype(np.float32)) * (opacity * (disc / (disc + sky)))[..., None] + 0.5
    )
    pixels[region] = mixed.astype(np.uint8).view(np.uint32)[..., 0]


def apply_glare(light: Floats, environment: Environment, cosines: Floats) -> Floats:
    """Return (3, count) linear light with the drawn glare blended over it, at these cosines from the sun."""
    return light + (environment.light_colours.glare[:, None] - light) * _veil_opacity(environment).take(
        _angle_steps(cosines), mode="clip"
    )


def may_be_in_view(rays: Rays, direction: Floats, angle_deg: float) -> bool:
    """Return False if a quick, conservative test shows that no ray lies within an angle of a unit vector."""
    return bool(rays.axes[1].dot(direction) > math.cos(math.acos(1 / rays.max_length) + math.radians(angle_deg)))


def _perpendicular_axes(direction: tuple[float, ...]) -> Floats:
    """Return two unit vectors, as a (2, 3) array, that are perpendicular to `direction` and to each other."""
    east, north, up = direction
    bearing_rad = math.atan2(east, north)
    sine = math.sin(bearing_rad)
    cosine = math.cos(bearing_rad)
    return np.array([(cosine, -sine, 0), (-up * sine, -up * cosine, math.hypot(east, north))])


@lru_cache(maxsize=4)
def _cone_corners(direction: tuple[float, ...], angle_deg: float) -> Floats:
    """Return the (4, 3) corners of a square that bounds the cone of this half-angle around `direction`."""
    half_side = math.tan(math.radians(angle_deg))
    return np.asarray(
        direction + np.array([(1, 1), (1, -1), (-1, 1), (-1, -1)]) @ _perpendicular_axes(direction) * half_side
    )


def _angle_steps(cosines: Floats) -> Ints:
    """Return the table index for each cosine of the angle from the sun. The chord approximates the angle."""
    squares = (1 - cosines) * (2 * (_STEPS / math.radians(GLARE_DEG)) ** 2)
    return np.asarray(np.sqrt(np.abs(squares, out=squares), out=squares), np.intp)


@lru_cache(maxsize=2)
def _sky_near_sun_cd_m2(sun_deg: float) -> Floats:
    """Return the sky's luminance in cd/m² at each step of the angle from the sun."""
    return sky_cd_m2(sun_deg, np.array(math.sin(math.radians(sun_deg))), np.cos(np.radians(_ANGLES_DEG)))


def _veil_opacity(environment: Environment) -> Floats:
    """Return the glare's opacity at each step of the angle from the sun: its fraction of the apparent luminance."""
    veil = environment.sun_lux * _VEIL_PER_LUX
    return np.asarray(veil / (veil + _sky_near_sun_cd_m2(environment.scenery.sun.elevation)) * _TAPER)
