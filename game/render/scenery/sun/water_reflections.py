"""This module draws reflections on water: the evening horizon at grazing angles (sheen), and the sun's glitter path."""

import math
from functools import cache, lru_cache

import numpy as np

from ....core.arrays import Bools, Floats, Ints, clip
from ....optics.daylight import horizon_cd_m2
from ....optics.environment import Environment
from ....optics.light_colours import light_colours_at
from ....world.haze_table import HazeTable
from ....world.level import Sun
from ...pixels import encode
from ..haze_steps import haze_steps
from ..land_cover.palette import FIRST_WATER, palette_index
from ..rays import PlaneHits, Rays
from ..sky import horizon_pixels
from ..tiles import Selection, any_by_tile, blend_onto_tiles, select, select_any, select_within, take_tiles
from .bearings import BearingBins

_MIRROR = np.array([1.0, 1, -1])
# These constants were chosen by eye.
_MAX_WAVE_SLOPE = 0.3
_GLITTER_RADIUS_RAD = 2 * math.atan(_MAX_WAVE_SLOPE)  # Glitter extends this far from the sun's mirror image.
_WAVE_M = 0.05  # This is the size of the finest sparkle.
_SIDE_BITS = 8  # The pattern of sparkles is 256 texels square.
_COARSEST = 13  # This is the last mip level of that pattern.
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
    pixels: Ints, hits: PlaneHits, bearings: BearingBins, indices: Ints, environment: Environment
) -> None:
    """Blend sheen and glitter onto the water. `pixels` has a pixel, and `indices` a palette index, for each ray."""
    rays = hits.rays
    sun = environment.scenery.sun
    # A level with no sea gets no sheen, because its lakes are too small to be worth the time.
    has_sheen = environment.light_colours.gloss and environment.scenery.coast is not None
    has_glitter = rays.may_point_near(sun.direction * _MIRROR, _GLITTER_RADIUS_RAD) and environment.unclouded_lux
    if not (has_sheen or has_glitter):
        return
    water = indices >= FIRST_WATER
    wet_tiles = any_by_tile(water)
    if has_sheen and (tiles := select(wet_tiles, allow_extra=True)) is not None:
        opacity = _sheen_opacity(hits.sparse.subset(tiles), rays.downsample(take_tiles(indices, tiles)), environment)
        layer = _alpha_bits(rays.upsample(opacity.astype(np.uint8)) * take_tiles(water, tiles).view(np.uint8))
        layer |= horizon_pixels(rays.subset(tiles), bearings, environment)
        blend_onto_tiles(pixels, tiles, layer)
    if has_glitter and (tiles := select(wet_tiles & _may_glitter(rays, sun))) is not None:
        _draw_glitter(pixels, hits, water, tiles, environment)


def _alpha_bits(opacity: Ints | Floats) -> Ints:
    """Return black packed pixels with these opacities, which run from 0 to 255."""
    layer = opacity.astype(np.int32).view(np.uint32)
    layer <<= 24
    return layer


def _sheen_opacity(hits: PlaneHits, indices: Ints, environment: Environment) -> Floats:
    """Return the opacity, from 0 to 255, of the horizon's colour on the water, which is greatest at grazing angles.

    Haze blends toward the same colour, so their order does not matter, and the last haze row is unchanged.
    """
    divisor = hits.sines()
    divisor += _SHEEN_SINE
    divisor *= divisor
    strength = 255 * _SHEEN * min(environment.light_colours.gloss / _FULL_GLOSS, 1) * _SHEEN_SINE**2
    opacity = (strength * _SHEEN_BY_INDEX).take(indices, mode="wrap")
    opacity /= divisor
    return np.asarray(opacity)


def _may_glitter(rays: Rays, sun: Sun) -> Bools:
    """Return whether the steepest wave could reflect the sun along some ray of each tile."""
    directions, radii_rad = rays.tile_cones()
    east, north, up = sun.direction.tolist()
    sine = np.maximum(radii_rad - directions[:, 2], 0)
    # The half vector's horizontal part may be this long. The last term allows for a sun that is partly set.
    max_horizontal = np.sqrt(np.square(_MAX_WAVE_SLOPE * (sine + max(up, 0))) - 2 * min(up, 0) * sine)
    return np.asarray(np.hypot(directions[:, 0] - east, directions[:, 1] - north) < max_horizontal + radii_rad)


def _draw_glitter(pixels: Ints, hits: PlaneHits, water: Bools, tiles: Selection, environment: Environment) -> None:
    """Blend the sun's glitter path onto the water in some tiles."""
    sun = environment.scenery.sun
    haze = haze_steps(environment, 0.0)
    kept, colour = _glitter_tables(environment.haze_table, haze.rows, sun.elevation)
    sparse = hits.sparse.subset(tiles)
    shine = _shine(sparse, sun)
    shine *= (_glitter_strength(environment) * kept).take(sparse.range_steps(haze.step_m, haze.last), mode="wrap")
    opacity = shine.astype(np.uint8)
    if (lit := select_any(opacity)) is not None:
        tiles = select_within(tiles, lit)
        alpha = _sparkle(hits.subset(tiles))
        alpha *= hits.rays.upsample(take_tiles(opacity, lit)) * take_tiles(water, tiles)
        layer = _alpha_bits(alpha.clip(0, 255, out=alpha))
        layer |= colour
        blend_onto_tiles(pixels, tiles, layer)


def _shine(hits: PlaneHits, sun: Sun) -> Floats:
    """Return 1 for a ray that level water would reflect to the sun, falling to 0 where only the steepest wave would."""
    # A wave reflects the sun when its normal is the half vector between the directions to the sun and to the eye.
    rise = (hits.sines() + max(sun.direction.item(2), 0.0)) * _MAX_WAVE_SLOPE
    chord_squared = 2 - hits.rays.components_along(2 * sun.direction[None])[0] / hits.rays.length
    shine = clip((1 + _MAX_WAVE_SLOPE**-2) - chord_squared / (rise * rise), 0, 1)
    return np.square(np.square(shine))


def _glitter_strength(environment: Environment) -> float:
    """Return the opacity of the middle of the glitter path in clear air, from 0 to 255."""
    sun = environment.scenery.sun
    lux = environment.unclouded_lux
    lowness = math.pow(1 - max(sun.direction.item(2), 0.0), 2.5)
    reflected = _HIGH_SUN_GLITTER + (_LOW_SUN_GLITTER - _HIGH_SUN_GLITTER) * lowness
    brightness = lux / (lux + _HALF_BRIGHTNESS_RATIO * horizon_cd_m2(sun.elevation))
    return 255 * reflected * brightness * (1 - environment.weather.cloud_cover**2)


@lru_cache(maxsize=2)
def _glitter_tables(table: HazeTable, rows: tuple[float, ...], sun_deg: float) -> tuple[Floats, Ints]:
    """Return the share of the sun's glitter that shows through each of the haze `rows`, and its packed colour."""
    hues = light_colours_at(sun_deg)
    return table.transmittance(np.array(rows)).astype(np.float32), encode(hues.disc * hues.on_paint**_TINT_EXPONENT)


def _sparkle(hits: PlaneHits) -> Floats:
    """Return a random brightness factor where each ray meets the water.

    Glitter does not blur, so all mip levels share one pattern.
    """
    coords = hits.tiled_texels(_WAVE_M, 1 << _SIDE_BITS + _COARSEST, (0, 0))
    coords >>= hits.mip_level(_WAVE_M, _COARSEST, _MAX_ANISOTROPY)
    coords &= (1 << _SIDE_BITS) - 1
    return np.asarray(_sparkle_pattern().take(coords[0] << _SIDE_BITS | coords[1], mode="wrap"))


@cache
def _sparkle_pattern() -> Floats:
    return 0.45 + 1.8 * np.random.default_rng(0).random(1 << 2 * _SIDE_BITS, np.float32) ** 3
