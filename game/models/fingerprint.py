"""A short hash of what a model does. Stored results hold it, so neither the probes nor the rounding may ever change."""

import hashlib
from functools import cache

import numpy as np

from ..core.arrays import Floats
from ..optics.screen import Monitor, Screen
from ..world.level import UNLIMITED_M
from .model import Inputs, Model

_SCREENS, _AIRCRAFT_EACH = 48, 256
_STEPS = 1e5  # to each factor of e: far coarser than any difference between platforms, or between forms of one formula


def _spread(count: int, prime: int, least: float, most: float) -> Floats:
    """Even in ratio, and never round: that is where a formula steps, and the last bit would choose the side."""
    return np.asarray(least * (most / least) ** (np.arange(1, count + 1) * np.sqrt(prime) % 1))


@cache
def _probes() -> list[Inputs]:
    range_m, depth_share, span_m = (
        _spread(_SCREENS * _AIRCRAFT_EACH, *each).reshape(_SCREENS, -1)
        for each in ((2, 3, 400_000), (3, 0.25, 1), (5, 1, 120))
    )
    width_px, shape, fov_deg, diagonal_m, distance_m, sky_cd_m2, visibility_m = (
        _spread(_SCREENS, *each).tolist()
        for each in (
            *((7, 480, 8000), (11, 0.18, 1.1), (13, 5, 150)),
            *((19, 0.2, 2), (23, 0.25, 3), (29, 10, 1500), (31, 800, 200_000)),
        )
    )
    probes = []
    for n in range(_SCREENS):
        size_px = int(width_px[n]) | 1, int(width_px[n] * shape[n]) | 1
        desktop_px = None if n % 3 else (size_px[0] + 311, size_px[1] + 173)
        screen = Screen(*size_px, fov_deg[n], Monitor(diagonal_m[n], distance_m[n], sky_cd_m2[n]), desktop_px)
        seen_to_m = visibility_m[n] if n % 8 else UNLIMITED_M
        probes.append(Inputs(range_m[n], range_m[n] * depth_share[n], span_m[n], screen, seen_to_m))
    return probes


def fingerprint_of(model: Model) -> str:
    applied = [model.apply(inputs, strict=False) for inputs in _probes()]
    scale, contrast, dot_px, dot_opacity = np.hstack(
        [(each.scale, each.contrast, each.dot_px, each.dot_opacity) for each in applied]
    )
    dotted = dot_px * dot_opacity != 0  # a dot that is never drawn is no dot
    soft = bool(model.dot and model.dot.soft and dotted.any())
    values = np.hstack(
        [scale, contrast, dot_px * dotted, dot_opacity * dotted, (model.coarse_beyond_m, model.aliased, soft)]
    )
    steps = np.where(np.isfinite(values), np.rint(np.log1p(values) * _STEPS), -1)
    return hashlib.sha256(steps.astype("<i4").tobytes()).hexdigest()[:10]
