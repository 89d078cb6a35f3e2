"""The cloud layer: a flat, repeating map of thickness, and how much it hides."""

from functools import lru_cache

import numpy as np

from ..arrays import Floats, Ints
from .noise import doubled, fractal
from .weather import Weather

TEXEL_M = 14.0
SIZE = 2048
_EDGE = 36  # the steps of thickness from clear to opaque


class CloudMap:
    def __init__(self, seed: int) -> None:
        self.field = fractal(np.random.default_rng([seed, 1]), SIZE // 4, waves=9, roughness=0.2)
        self.coarse = coarse = np.clip(128 + 42 * self.field, 0, 255).astype(np.uint8)
        self.thickness = doubled(doubled(coarse))  # [north, east]
        self._share_thinner = np.bincount(coarse.ravel(), minlength=256).cumsum() / coarse.size

    def depth(self, thickness: Ints | Floats, cover: float) -> Floats:
        """How far into cloud a thickness is: 0 at its rim, 1 where it turns opaque, more inside."""
        half_opaque = np.interp(1 - cover, [0, *self._share_thinner[1:-1], 1], [-_EDGE, *range(1, 255), 255 + _EDGE])
        return np.asarray((thickness - half_opaque) / _EDGE + 0.5)

    def opacity(self, thickness: Ints | Floats, cover: float) -> Floats:
        depth = self.depth(thickness, cover).clip(0, 1)
        return np.asarray(depth * depth * (3 - 2 * depth))


@lru_cache(maxsize=1)
def cloud_map(seed: int) -> CloudMap:
    return CloudMap(seed)


def clear_share(weather: Weather, seed: int, eye_m: Floats, targets_m: Floats) -> Floats:
    """How much of each target shows through the layer: 1 where no cloud lies on the sight line."""
    share = np.ones(len(targets_m))
    if weather.cloud_base_m is None or weather.cloud_cover == 0:
        return share
    rise_m = weather.cloud_base_m - eye_m[2]
    beyond = np.flatnonzero((targets_m[:, 2] - weather.cloud_base_m) * rise_m > 0)
    if len(beyond):
        line_m = targets_m[beyond] - eye_m
        crossing_m = eye_m[:2] + line_m[:, :2] * (rise_m / line_m[:, 2:])
        east, north = (np.floor(crossing_m / TEXEL_M).astype(np.intp) % SIZE).T
        clouds = cloud_map(seed)
        share[beyond] = 1 - clouds.opacity(clouds.thickness[north, east], weather.cloud_cover)
    return share
