"""This module shades and draws the broken cloud layer, from above or below. `cloud_texture.py` supplies its texels."""

import math
from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats, Ints
from ...core.colour import to_srgb
from ...core.memory import ByteLimitedCache, level_cache, mapped_zeros
from ...optics.environment import Environment
from ...world.haze_table import HazeTable
from ..pixels import encode, pack
from .cloud_texture import TEXEL_BITS, cloud_texel_properties, sample_clouds
from .haze_steps import haze_steps
from .rays import PlaneHits, Rays
from .sky import Sky, SkyLighting, sky_for
from .sun.bearings import BearingBins, BearingTable
from .tiles import Selection, select

_SHADES = 80  # Shades run from lit to dark, and neighbours differ by about one part in 255.
# The layer's height above the eye and its cover are rounded to these steps, so that the tables are seldom rebuilt.
_RISE_RATIO = 1.1
_COVER_STEPS = 200
# The shading constants were chosen by eye. A shade runs from 0 (lit) to 1 (dark).
_FRINGE_DEPTH = 0.55  # Cloud thinner than this has no dark core.
_CORE_FROM_BELOW = 1.3  # This is the shade of a core seen from below.
_LIT_FROM_BELOW = 0.8  # Facing the light takes this much off that shade.
_FRINGE_FROM_ABOVE = 0.4  # This is the shadow on a fringe seen from above.
_CORE_FROM_ABOVE = 0.6  # A core adds this much shadow.
# This gain and offset make the cloud tops pure white.
_SHADOW_GAIN = 1.6
_SHADOW_OFFSET = 0.15
_OPACITY_EXPONENT = 1.5  # This exponent makes haze reduce an overhead cloud's opacity more slowly than its contrast.
_RIM_LIGHT = 0.9  # Thin cloud takes this fraction of the low sky's glow, where the glow is brighter than the cloud.
_GLOW_SINE = 0.06  # The glow is sampled at the elevation with this sine.
_INDEX_MASK = np.uint32(0xFFFFFF)  # These bits hold an index into the colour table, and the top byte holds the alpha.
_TABLE_CACHE = ByteLimitedCache(4_600_000)  # This holds one table for smooth haze and one for rows.


class CloudPixels(NamedTuple):
    """Holds packed pixels with alpha for the tiles that face the cloud layer."""

    tiles: Selection
    pixels: Ints


def cloud_side(environment: Environment) -> int:
    """Return 1 if the cloud layer is above the eye, -1 if it is below, and 0 if there is no cloud."""
    base_m = environment.weather.cloud_base_m
    if base_m is None or environment.weather.cloud_cover == 0:
        return 0
    return 1 if base_m > environment.camera.position_m.item(2) else -1


def cloud_pixels(rays: Rays, bearings: BearingBins, environment: Environment) -> CloudPixels | None:
    """Return the cloud along some rays, or None if none faces the layer. The weather must have cloud."""
    base_m = environment.weather.cloud_base_m
    assert base_m is not None
    overhead = cloud_side(environment) > 0
    haze = haze_steps(environment, base_m)
    if (tiles := select(rays.max_slopes(overhead) > haze.min_visible_slope)) is None:
        return None
    sky = sky_for(environment)
    cover = round(environment.weather.cloud_cover * _COVER_STEPS) / _COVER_STEPS
    alpha_and_shade = _alpha_and_shade_table(environment.haze_table, haze.rows, cover, overhead)
    if overhead:
        rise_steps = _RISE_RATIO ** round(math.log((base_m - rays.eye_m[2]) / haze.step_m, _RISE_RATIO))
        table = _table_from_below(sky, haze.rows, rise_steps)
    else:
        table = _table_from_above(sky.lighting, haze.rows)
    hits = PlaneHits(rays.subset(tiles), base_m, haze.min_visible_slope)
    entries = hits.range_steps(haze.step_m, haze.last)
    entries <<= TEXEL_BITS
    entries += sample_clouds(hits, environment.scenery.seed, cover).astype(np.int32)
    if not (overhead and haze.min_visible_slope):  # Otherwise the last haze row makes the rays that miss transparent.
        entries *= hits.visible()  # Entry 0 is transparent.
    pixels = alpha_and_shade.take(entries, mode="wrap")
    np.bitwise_and(pixels, _INDEX_MASK, out=entries.view(np.uint32))
    pixels &= ~_INDEX_MASK
    pixels |= table.along_rays(entries, bearings, hits.rays)
    return CloudPixels(tiles, pixels)


@_TABLE_CACHE
def _alpha_and_shade_table(table: HazeTable, rows: tuple[float, ...], cover: float, overhead: bool) -> Ints:
    """Return a lookup table that gives a cloud pixel's opacity and shade from its distance and its texture value.

    The table is flat. An element has the alpha in its top byte, and an index into the cloud's colour table below that.
    """
    opacity, depth, light = cloud_texel_properties(cover)
    core = 1 - np.exp(-np.maximum(depth - _FRINGE_DEPTH, 0))
    if overhead:
        shade = core * (_CORE_FROM_BELOW - _LIT_FROM_BELOW * light)
    else:
        shade = (_FRINGE_FROM_ABOVE + _CORE_FROM_ABOVE * core) * (1 - light) * _SHADOW_GAIN - _SHADOW_OFFSET
    kept = table.transmittance(np.array(rows))
    shades = np.rint(shade.clip(0, 1) * (_SHADES - 1)).astype(np.uint32).ravel()
    _TABLE_CACHE.make_room(len(rows) * shades.nbytes)
    alpha_and_shade = mapped_zeros((len(rows), len(shades)), np.uint32)
    for step, factor in enumerate(_hazed_opacity(kept) if overhead else kept > 0):
        alpha = (factor * opacity.ravel() * 255 + 0.5).astype(np.uint32)
        alpha_and_shade[step] = (alpha << 24 | step * _SHADES) + shades
    return alpha_and_shade.ravel()


def _hazed_opacity(kept: Floats) -> Floats:
    """Return the factor on an overhead cloud's alpha, from the fraction of its contrast that haze leaves.

    The alpha is little more than that contrast needs, so the sky's gradient shows through distant cloud.
    """
    return 1 - (1 - kept) ** _OPACITY_EXPONENT


def _shade_colours(lighting: SkyLighting, knot: int, dark: Floats) -> Floats:
    """Return the (shades, 3) linear colours of cloud, from fully lit to `dark`.

    `knot` numbers one of the tabulated bearings from the sun.
    """
    lit = lighting.light_colours.cloud_lit
    if lighting.varies_with_bearing:
        glow = np.maximum(lighting.at_knot(knot, _GLOW_SINE) - lit, 0)
        lit = lit + _RIM_LIGHT * glow
    return np.asarray(lit + np.linspace(0, 1, _SHADES)[:, None] * (dark - lit))


@level_cache(maxsize=2)
def _table_from_above(lighting: SkyLighting, rows: tuple[float, ...]) -> BearingTable:
    """Return the colour table for cloud seen from above, indexed by step of range and shade.

    `rows` gives the haze row at each step.
    """

    def at_knot(knot: int) -> Ints:
        colours = _shade_colours(lighting, knot, lighting.light_colours.cloud_shadow)
        return encode(lighting.apply_haze(colours, np.array(rows), lighting.haze(knot))).ravel()

    return BearingTable(at_knot, lighting.varies_with_bearing)


@level_cache(maxsize=2)
def _table_from_below(sky: Sky, rows: tuple[float, ...], rise_steps: float) -> BearingTable:
    """Return the colour table for cloud seen from below, indexed by step of range and shade.

    `rows` gives the haze row at each step, and the cloud is `rise_steps` of those steps above the eye. The pixels are
    compensated so that SDL's alpha blend with the sky produces the hazed colours.
    """
    lighting = sky.lighting
    sines = rise_steps / (np.arange(len(rows)) + 0.5)
    opacity = _hazed_opacity(lighting.table.transmittance(np.array(rows)))
    gain = 1 / np.maximum(opacity, 1e-3).astype(np.float32)[:, None]

    def at_knot(knot: int) -> Ints:
        airlight = sky.at_knot(knot, sines)
        colours = _shade_colours(lighting, knot, lighting.light_colours.cloud_base)
        hazed = to_srgb(lighting.apply_haze(colours, np.array(rows), airlight))
        behind = to_srgb(airlight).astype(np.float32)[..., None]
        return pack(((hazed - behind) * gain + (behind + 0.5)).clip(0, 255)).ravel()

    return BearingTable(at_knot, lighting.varies_with_bearing)
