"""This module renders an airframe's silhouette as seen from the sun, which is the texture of its shadow.

A still picture filters that texture bilinearly. A moving picture keeps a magnified copy, the shadow's sprite, and needs
only one look-up for each pixel.
"""

import math
from typing import NamedTuple

import numpy as np
import pygame

from ...core.arrays import Floats, Ints
from ...core.memory import ByteLimitedCache
from ...world.airframes.loft import Mesh
from ..pixels import new_surface, pixels_of
from .textures import SpriteTexture, TextureCache

MAX_TEXELS = 128  # This is the greatest number of texels across the airframe's bounding sphere.
# A texture's side is longer than its silhouette by this much: a clear texel at each end, and one for rounding up.
_BORDER_TEXELS = 3
_DRAWN_PX = 384  # Faces are drawn at about this size and then shrunk, since pygame draws them a pixel too wide.
_MAX_STEPS_PER_RAD = 32
SILHOUETTE_CACHE = ByteLimitedCache(1_000_000)

MAGNIFICATION = 4  # A sprite has this many texels along the side of one texel of its silhouette.
# This matrix maps a silhouette's homogeneous texels to its sprite's, which has a transparent border of one texel.
TO_SPRITE = np.array([(MAGNIFICATION, 0, 1), (0, MAGNIFICATION, 1), (0, 0, 1)])
_MAX_SPRITE_BYTES = 1_500_000
_MAX_SIZE_RATIO = 1.35  # The silhouette of the next size up or down is within this ratio, unless it is tiny.
_MAX_ROUNDING_STEPS = math.sqrt(3) / 2  # Rounding three coordinates moves a direction by at most this many steps.


def direction_steps(texels: Ints) -> Ints:
    """Return the number of steps per radian to which the sun's direction is rounded, so that silhouettes are reused."""
    return np.minimum(np.maximum(texels // 2, 3), _MAX_STEPS_PER_RAD)


class SilhouetteKey(NamedTuple):
    """Identifies a silhouette in a cache. The fields are the arguments of `render_silhouette`."""

    mesh: Mesh
    toward: tuple[int, int, int]
    texels: int


class Silhouette(NamedTuple):
    """Holds a shadow texture and the mapping from the aircraft's body axes onto it."""

    cover: Ints  # This is a flattened square of bytes, indexed [v, u], in which 255 means full shadow.
    # The rows of this (2, 5) array are u and v. The columns are texels per metre along the three body axes, the
    # position of the body's origin, and the position at which the texture ends.
    to_texels: Floats


@SILHOUETTE_CACHE
def render_silhouette(mesh: Mesh, toward: tuple[int, int, int], texels: int) -> Silhouette:
    """Render the mesh's silhouette from a direction in body axes, with `texels` texels across its bounding sphere."""
    direction = np.array(toward) / np.linalg.norm(toward)
    # Aligning the texture with the wings or the nose makes it fit closely.
    across = np.eye(3)[np.abs(direction[:2]).argmin()]
    across -= (across @ direction) * direction
    per_m = np.array([across, np.cross(direction, across)]) * (texels / 2 / mesh.radius_m / np.linalg.norm(across))
    corners = mesh.faces_m[mesh.areas_m2 @ direction > 0] @ per_m.T
    low = corners.min(axis=(0, 1))
    high = corners.max(axis=(0, 1))
    size = (high - low).astype(int) + 1
    oversampling = _DRAWN_PX // texels
    origin = (size - low - high) / 2
    surface = new_surface((size * oversampling).tolist())
    for face in ((corners + origin) * oversampling).tolist():
        pygame.draw.polygon(surface, 255, face)
    cover = np.zeros((texels + _BORDER_TEXELS,) * 2, np.uint8)
    columns, rows = size.tolist()
    cover[1 : rows + 1, 1 : columns + 1] = pixels_of(pygame.transform.smoothscale(surface, (columns, rows))) & 255
    return Silhouette(cover.ravel(), np.column_stack([per_m, origin + 0.5, size + 1]))


class ShadowSprites:
    """Caches the shadow sprites of one window. A sprite depends only on its key, so it can never be stale."""

    def __init__(self) -> None:
        self.cache = TextureCache[SilhouetteKey](_MAX_SPRITE_BYTES)
        self._recent_keys: dict[SilhouetteKey, None] = {}  # These are the last frame's keys, as an ordered set.

    def defer_new_silhouettes(self, keys: list[SilhouetteKey], to_sun: Floats) -> list[SilhouetteKey]:
        """Return the silhouettes to draw, replacing new ones with similar ones from the last frame where possible.

        A silhouette takes a few milliseconds to render, and a zoom changes many at once, so only the first new one is
        always kept. `to_sun` holds each shadow's unrounded direction to the sun, with shape (shadows, 3).
        """
        recent = self._recent_keys
        new = [number for number, key in enumerate(keys) if key not in recent]
        chosen = keys.copy()
        for number in new:
            if (key := keys[number]) != keys[new[0]]:
                chosen[number] = next((each for each in recent if _can_replace(each, key, to_sun[number])), key)
        self._recent_keys = dict.fromkeys(chosen)
        self.cache.mark_used(self._recent_keys.keys() & self.cache.textures)
        return chosen

    def texture(self, key: SilhouetteKey) -> SpriteTexture | None:
        """Return a silhouette's sprite, making it if it is new. Return None if this frame's sprites fill the cache."""
        if key not in self.cache.textures and self.cache.make_room():
            cover, to_texels = render_silhouette(*key)
            columns, rows = to_texels[:, 4].astype(int) + 1
            self.cache.add(key, SpriteTexture(_magnified(cover.reshape(math.isqrt(len(cover)), -1)[:rows, :columns])))
        return self.cache.textures.get(key)


def _can_replace(old: SilhouetteKey, wanted: SilhouetteKey, to_sun: Floats) -> bool:
    """Return whether an old silhouette is close enough in resolution and sun direction to replace the wanted one."""
    if old.mesh is not wanted.mesh or not 1 / _MAX_SIZE_RATIO < old.texels / wanted.texels < _MAX_SIZE_RATIO:
        return False
    steps = direction_steps(np.array(old.texels))
    return bool(np.linalg.norm(old.toward - to_sun * steps) <= _MAX_ROUNDING_STEPS)


def _magnified(cover: Ints) -> Ints:
    """Return an image of bytes, magnified by bilinear interpolation between its texels, with a border of zeros."""
    total = 2 * MAGNIFICATION
    image = cover.astype(np.uint16)
    for _ in range(2):
        shares = [image[:-1] * (total - share) + image[1:] * share for share in range(1, total, 2)]
        image = np.stack(shares, axis=1).reshape(-1, image.shape[1]).T
    return np.pad(((image + total**2 // 2) // total**2).astype(np.uint8), 1)
