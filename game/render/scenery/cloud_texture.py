"""This module samples the cloud texture along rays.

A distant ray takes the nearest texel. For a near ray the texels would look blocky, so it interpolates between them and
quantises the result more finely.
"""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats, Ints
from ...world import clouds
from ...world.clouds import SIZE, TEXEL_M, cloud_map
from ...world.noise import upsample_2x, upsample_2x_in_strips
from .rays import PlaneHits
from .texture import Texture, mip_chain
from .tiles import copy_to_tiles, select_any, take_tiles

# A near texel's value packs 7 bits of depth and 5 of relief. A far texel's value packs a flag bit, 2 bits that select
# a spread, 6 bits of thickness and 4 of relief.
TEXEL_BITS = 13
_DEPTHS = 128
_NEAR_RELIEFS = 32
_FAR_FLAG = _DEPTHS * _NEAR_RELIEFS
_THICKNESS_BITS = 6
_RELIEF_BITS = 4
_MAX_DEPTH = 4.5  # Near depths are spaced quadratically up to this, because a step is most visible in the thin fringe.
# The remaining constants were chosen by eye.
_SPREADS = np.array([0, 14, 30, 50])  # The thickness varies by this much either way within a texel of each mip level.
_DETAIL_M = 3 * TEXEL_M  # The texture is upsampled, so its finest detail is wider than a texel.
_MAX_RAYS_PER_TEXEL = 2  # A texel that would span more rows of rays than this is interpolated.


class CloudTexelProperties(NamedTuple):
    """Holds the properties of every cloud texel value. Broadcast and flattened, the arrays are indexed by the value."""

    opacity: Floats  # The shape is (1, values, 1). Value 0 is transparent.
    depth: Floats  # The shape is (values, 1), and the scale is that of `CloudMap.depth`.
    light: Floats  # The shape is (values, 1). A slope that faces away from the light has 0, and one facing it has 1.


@lru_cache(maxsize=1)
def cloud_texel_properties(cover: float) -> CloudTexelProperties:
    """Return the opacity, depth and lighting of every texel value, for a cloud cover from 0 to 1."""
    depth = cloud_map().depth
    thickness = np.arange(2, 256, 4)[:, None]
    near_depth = _MAX_DEPTH * np.linspace(0, 1, _DEPTHS)[:, None] ** 2
    near = clouds.opacity(near_depth), near_depth, np.linspace(0, 1, _NEAR_RELIEFS)
    # A far texel covers a range of thicknesses, so it takes the mean of their opacities.
    spread = (thickness + np.multiply.outer(_SPREADS, np.linspace(-1, 1, 9))[:, None]).clip(0, 255)
    mean_opacity = clouds.opacity(depth(spread, cover)).mean(axis=2, keepdims=True)
    far = mean_opacity, depth(thickness, cover), np.linspace(0, 1, 1 << _RELIEF_BITS)
    properties = np.hstack([np.reshape(np.broadcast_arrays(*each), (3, -1)) for each in (near, far)])[..., None]
    return CloudTexelProperties(properties[:1], properties[1], properties[2])


def sample_clouds(hits: PlaneHits, seed: int, cover: float) -> Ints:
    """Return the cloud texel value that each ray hits. `cloud_texel_properties` decodes the values."""
    texture = _far_texture()
    rays = hits.rays
    # A ray is near if the square of its range, divided by its distance from the layer, is less than this.
    near_m = np.maximum(rays.focal * (TEXEL_M / _MAX_RAYS_PER_TEXEL / rays.spacing), clouds.MAX_WISP_FOOTPRINT_M)
    max_cosecant = np.sqrt(near_m / hits.plane_distance_m)
    may_be_near = (rays.max_slopes(hits.overhead) * max_cosecant.ravel()).max() > 1
    near = hits.reach * rays.length < max_cosecant if may_be_near else None
    if near is not None and near.all():
        return _near_texels(hits, seed, cover)
    coords = hits.tiled_texels(TEXEL_M, SIZE, clouds.cloud_origin(seed))
    texels = texture.sample(coords, hits.mip_level(_DETAIL_M, texture.coarsest))
    if near is not None and (tiles := select_any(near)) is not None:
        copy_to_tiles(texels, tiles, _near_texels(hits.subset(tiles), seed, cover), take_tiles(near, tiles))
    return texels


def _near_texels(hits: PlaneHits, seed: int, cover: float) -> Ints:
    """Return a 16-bit code for the cloud where each near ray meets it. `cloud_texel_properties` decodes the codes.

    A code packs the cloud's depth and its relief lighting, which are interpolated from the cloud map and quantised.
    """
    coords = hits.tiled_texels(clouds.STEP_M, clouds.STEPS, clouds.cloud_origin_steps(seed))
    depth_and_relief = cloud_map().sample(coords, hits.plane_distance_m * np.square(hits.rays.length * hits.reach))
    depth = cloud_map().depth(depth_and_relief[0], cover).clip(0, _MAX_DEPTH)
    depth_and_relief[0] = np.sqrt(depth * ((_DEPTHS - 1) ** 2 / _MAX_DEPTH)) + 0.5
    depth_and_relief[1] = depth_and_relief[1].clip(0, 255) * (_NEAR_RELIEFS / 256)
    depths, reliefs = depth_and_relief.astype(np.uint16)
    return np.asarray(depths * _NEAR_RELIEFS + reliefs)


@cache
def _far_texture() -> Texture:
    """Return the mipmapped texture of distant cloud, whose texels `cloud_texel_properties` decodes.

    Each level is upsampled four times, so distant cloud looks soft.
    """
    thicknesses = mip_chain(cloud_map().thickness)
    reliefs = mip_chain(cloud_map().relief)
    texture = Texture((SIZE, SIZE), len(reliefs), np.uint16)
    for number, (texels, thickness, light) in enumerate(zip(texture.levels, thicknesses, reliefs, strict=True)):
        spread = min(number, len(_SPREADS) - 1) << _RELIEF_BITS + _THICKNESS_BITS
        strips = (
            upsample_2x_in_strips(upsample_2x(thickness)),
            upsample_2x_in_strips(upsample_2x(light) >> 8 - _RELIEF_BITS),
        )
        for (rows, thick), (_, lit) in zip(*strips, strict=True):
            texels[rows] = (thick >> 8 - _THICKNESS_BITS).astype(np.uint16) << _RELIEF_BITS | lit | _FAR_FLAG | spread
    return texture
