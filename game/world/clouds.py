"""The cloud layer: a flat, repeating map of thickness, and how much it hides."""

from functools import cache

import numpy as np

from ..core.arrays import Floats, Ints
from .noise import doubled, fractal
from .weather import Weather

TEXEL_M = 14.0
SIZE = 2048
_EDGE = 36  # the steps of thickness from clear to opaque


class CloudMap:
    """One map serves every level. A level's seed says where on it the world's origin lies."""

    def __init__(self) -> None:
        field = fractal(np.random.default_rng([7, 1]), SIZE // 4, waves=9, roughness=0.2)
        self.coarse: Ints = np.clip(128 + 42 * field, 0, 255).astype(np.uint8)  # [north, east], at a quarter size
        self.thickness = doubled(self.coarse)  # at half size
        self._share_thinner = np.bincount(self.coarse.ravel(), minlength=256).cumsum() / self.coarse.size

    def depth(self, thickness: Ints | Floats, cover: float) -> Floats:
        """How far into cloud a thickness is: 0 at its rim, 1 where it turns opaque, more inside."""
        return np.asarray((thickness - float(self._half_opaque(cover))) / _EDGE + 0.5)

    def opacity(self, thickness: Ints | Floats, cover: float) -> Floats:
        depth = self.depth(thickness, cover).clip(0, 1)
        return np.asarray(depth * depth * (3 - 2 * depth))

    def _half_opaque(self, cover: float) -> float:
        return -_EDGE if cover == 1 else 255 + _EDGE if cover == 0 else int(self._share_thinner.searchsorted(1 - cover))


@cache
def cloud_map() -> CloudMap:
    return CloudMap()


def cloud_origin(seed: int) -> tuple[float, float]:
    """In texels east and north."""
    return seed * 1237 % SIZE, seed * 797 % (SIZE - 1)


def clear_share(weather: Weather, seed: int, eye_m: Floats, targets_m: Floats) -> Floats:
    """How much of each target shows through the layer: 1 where no cloud lies on the sight line."""
    share = np.ones(len(targets_m))
    if weather.cloud_base_m is None or weather.cloud_cover == 0:
        return share
    rise_m = weather.cloud_base_m - eye_m[2]
    (beyond,) = ((targets_m[:, 2] - weather.cloud_base_m) * rise_m > 0).nonzero()
    if len(beyond):
        line_m = targets_m[beyond] - eye_m
        crossing = (eye_m[:2] + line_m[:, :2] * (rise_m / line_m[:, 2:])) / TEXEL_M + cloud_origin(seed)
        east, north = (np.floor(crossing).astype(np.intp) % SIZE // 2).T
        share[beyond] = 1 - cloud_map().opacity(cloud_map().thickness[north, east], weather.cloud_cover)
    return share
