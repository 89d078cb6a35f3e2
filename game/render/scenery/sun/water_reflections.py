"""This module draws reflections on water: the evening horizon at grazing angles (sheen), and the sun's glitter path."""

import math
from functools import cache, lru_cache

import numpy as np
import pygame

from ....core.arrays import Floats, Ints, clip
from ....optics.daylight import horizon_cd_m2
from ....optics.environment import Environment
from ....world.level import Sun
from ...pixels import blend_onto, encode, subsurface_at
from ..haze_steps import haze_steps
from ..land_cover.palette import FIRST_WATER, palette_index
from ..rays import PlaneHits, Rays, bounding_region
from ..sky import horizon_pixels
from .bearings import BearingBins
from .glare import may_be_in_view

_MIRROR = np.array([1.0, 1, -1])
# These constants were chosen by eye.
_MAX_WAVE_SLOPE = 0.3
_GLITTER_RADIUS_DEG = 2 * math.degrees(
    math.atan(_MAX_WAVE_SLOPE)
)  # Glitter extends this far from the sun's mirror image.
_WAVE_M = 0.05
_SIDE_BITS = 8
_COARSEST = 13
_MAX_ANISOTROPY = 5.0
# The glitter is brighter under a low sun, because water reflects more at a grazing angle.
_HIGH_SUN_GLITTER = 0.1
_LOW_SUN_GLITTER = 1.0
_TINT_EXPONENT = 0.7  # This exponent sets how strongly the glitter takes the colour of sunlight on paint.
_HALF_BRIGHTNESS_RATIO = 0.01  # The glitter has half its brightness at this many lux of sunlight for each cd/m² of sky.
_SHEEN = 0.62  # This is the sheen's opacity at the horizon.
_SHEEN_SINE = 0.14  # A quarter of that opacity is left at the downward angle with this sine.
_FULL_GLOSS = 0.08  # The sheen has its full strength when the hour's gloss is at least this.
# This is a factor on the sheen for each palette index. The pale side of a wave reflects more.
_SHEEN_BY_INDEX = (1 + 0.06 * (np.arange(256) - palette_index("sea")).clip(-4, 4)).astype(np.float32)


def draw_water_reflections(
    surface: pygame.Surface, rays: Rays, bearings: BearingBins, indices: Ints, environment: Environment
) -> None:
    """Blend sheen and glitter onto the water. `surface` has a pixel, and `indices` a palette index, for each ray."""
    sun = environment.scenery.sun
    if (
        environment.light_colours.gloss and environment.scenery.coast is not None
    ):  # Sheen on lakes alone is not worth the time.
        for region in rays.regions_facing(-1, haze_steps(environment, 0.0).min_visible_slope):
            _add_sheen(
                subsurface_at(surface, region), rays.crop(region), bearings.crop(region), indices[region], environment
            )
    if (
        may_be_in_view(rays, sun.direction * _MIRROR, _GLITTER_RADIUS_DEG)
        and environment.unclouded_lux
        and (path := rays.region_around(_glitter_outline(sun)))
    ):
        _add_glitter(subsurface_at(surface, path), rays.crop(path), indices[path], environment)


def _add_sheen(
    surface: pygame.Surface, rays: Rays, bearings: BearingBins, indices: Ints, environment: Environment
) -> None:
    """Blend the horizon's colour onto the water, most strongly at grazing angles.

    Haze blends toward the same colour, so their order does not matter, and the last haze row is unchanged.
    """
    if not (water := indices >= FIRST_WATER).any():
        return
    sparse = rays.sparse()
    sine = sparse.vertical_component(-1) / sparse.length
    sheen = (255 * _SHEEN * min(environment.light_colours.gloss / _FULL_GLOSS, 1) * _SHEEN_SINE**2) / np.square(
        np.abs(sine) + _SHEEN_SINE
    )
    sheen *= _SHEEN_BY_INDEX.take(indices[rays.sparse_slices], mode="wrap")
    water &= rays.vertical_component(-1) >= haze_steps(environment, 0.0).min_visible_slope
    layer = (rays.upsample(sheen.astype(np.uint8)) * water).astype(np.uint32)
    layer <<= 24
    layer |= horizon_pixels(environment, bearings, layer.shape)
    blend_onto(surface, layer)


def _add_glitter(surface: pygame.Surface, rays: Rays, indices: Ints, environment: Environment) -> None:
    """Blend the sun's glitter path onto the water, brightest where the flattest waves reflect the sun."""
    if not (water := indices >= FIRST_WATER).any():
        return
    # A wave reflects the sun when its normal is the half vector between the directions to the sun and to the eye.
    sun = environment.scenery.sun
    lux = environment.unclouded_lux
    haze = haze_steps(environment, 0.0)
    sparse = rays.sparse().intersect_plane(0.0)
    sun_sine = max(sun.direction.item(2), 0.0)
    length = sparse.rays.length
    rise = (clip(sparse.slope, 0, np.inf) / length + sun_sine) * _MAX_WAVE_SLOPE
    chord_squared = 2 - sparse.rays.component_along(*(2 * rays.axes @ sun.direction).tolist()) / length
    # This is 1 where level water would reflect the sun, and 0 where only the steepest wave would.
    shine = clip((1 + _MAX_WAVE_SLOPE**-2) - chord_squared / (rise * rise + 1e-9), 0, 1)
    strength = (_HIGH_SUN_GLITTER + (_LOW_SUN_GLITTER - _HIGH_SUN_GLITTER) * (1 - sun_sine) ** 2.5) * (
        1 - environment.weather.cloud_cover**2
    )
    strength *= 255 * lux / (lux + _HALF_BRIGHTNESS_RATIO * horizon_cd_m2(sun.elevation))
    kept = (strength * environment.haze_table.transmittance(np.array(haze.rows))).astype(np.float32)
    shine = np.square(np.square(shine)) * (sparse.slope > 0)
    shine *= kept.take(sparse.range_steps(haze.step_m, haze.last), mode="wrap")
    share = rays.upsample(shine.astype(np.uint8)) * water
    if path := bounding_region(share > 0):
        hits = rays.crop(path).intersect_plane(0.0)
        alpha = clip(share[path] * _sparkle(hits) * (hits.slope >= haze.min_visible_slope), 0, 255).astype(np.uint32)
        blend_onto(
            subsurface_at(surface, path),
            alpha << 24 | encode(environment.light_colours.disc * environment.light_colours.on_paint**_TINT_EXPONENT),
        )


@lru_cache(maxsize=1)
def _glitter_outline(sun: Sun) -> Floats:
    """Return (24, 3) directions that enclose the glitter path: the sun reflected in slightly too steep waves."""
    turn_rad = np.linspace(0, 2 * np.pi, 24, endpoint=False)
    normals = np.column_stack([np.cos(turn_rad), np.sin(turn_rad), np.full(len(turn_rad), 1 / (1.1 * _MAX_WAVE_SLOPE))])
    sunward = Sun(sun.bearing, max(sun.elevation, 0)).direction
    return np.asarray(sunward - normals * (2 * normals @ sunward / (normals * normals).sum(axis=1))[:, None])


def _sparkle(hits: PlaneHits) -> Floats:
    """Return a random brightness factor for each hit. Glitter does not blur, so all mip levels share one pattern."""
    coords = hits.tiled_texels(_WAVE_M, 1 << _SIDE_BITS + _COARSEST, (0, 0))
    coords >>= hits.mip_level(_WAVE_M, _COARSEST, _MAX_ANISOTROPY)
    coords &= (1 << _SIDE_BITS) - 1
    return np.asarray(_sparkle_pattern().take(coords[0] << _SIDE_BITS | coords[1], mode="wrap"))


@cache
def _sparkle_pattern() -> Floats:
    return 0.45 + 1.8 * np.random.default_rng(0).random(1 << 2 * _SIDE_BITS, np.float32) ** 3
