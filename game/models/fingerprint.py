"""This module computes a model's fingerprint: a short hash of its outputs on a fixed set of probe inputs.

Stored results contain fingerprints, so the probes and the rounding must never change.
"""

import hashlib
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats
from ..optics.screen import Monitor, Screen
from ..world.level import UNLIMITED_VISIBILITY_M

_SCREENS = 48
_AIRCRAFT_PER_SCREEN = 256
# Outputs are rounded to this many steps per factor of e. That is far coarser than any difference between platforms, or
# between equivalent forms of one formula.
_STEPS_PER_E_FOLD = 1e5


class Probe(NamedTuple):
    """Holds fixed inputs for fingerprinting a model: one screen, one visibility and many aircraft.

    The fields are in the order of `ModelInputs`, which is built from them.
    """

    range_m: Floats
    depth_m: Floats
    span_m: Floats
    screen: Screen
    visibility_m: float


def compute_fingerprint(
    evaluate: Callable[[Probe], tuple[Floats, ...]], coarse_beyond_m: float, aliased: bool, soft_dot: bool
) -> str:
    """Return ten hexadecimal digits that identify what a model draws, whatever its name or its formulas' text.

    `evaluate` returns the model's scale, contrast, dot size and dot opacity for each aircraft of a probe. The other
    arguments are the model's drawing options, which are hashed too.
    """
    scale, contrast, dot_px, dot_opacity = np.hstack([evaluate(probe) for probe in _probes()])
    has_dot = dot_px * dot_opacity != 0  # An invisible dot must hash the same as no dot.
    soft = bool(soft_dot and has_dot.any())
    values = np.hstack([scale, contrast, dot_px * has_dot, dot_opacity * has_dot, (coarse_beyond_m, aliased, soft)])
    steps = np.where(np.isfinite(values), np.rint(np.log1p(values) * _STEPS_PER_E_FOLD), -1)
    return hashlib.sha256(steps.astype("<i4").tobytes()).hexdigest()[:10]


def _log_uniform_samples(count: int, prime: int, low: float, high: float) -> Floats:
    """Return quasi-random values that are log-uniform from `low` to `high`, from the Weyl sequence of √prime.

    They are never round numbers. Formulas have steps at round numbers, where the last bit could change the result.
    """
    return np.asarray(low * (high / low) ** (np.arange(1, count + 1) * np.sqrt(prime) % 1))


@cache
def _probes() -> list[Probe]:
    range_m, depth_fraction, span_m = (
        _log_uniform_samples(_SCREENS * _AIRCRAFT_PER_SCREEN, *each).reshape(_SCREENS, -1)
        for each in ((2, 3, 400_000), (3, 0.25, 1), (5, 1, 120))
    )
    width_px, height_ratio, fov_deg, diagonal_m, distance_m, sky_cd_m2, visibility_m = (
        _log_uniform_samples(_SCREENS, *each).tolist()
        for each in (
            *((7, 480, 8000), (11, 0.18, 1.1), (13, 5, 150)),
            *((19, 0.2, 2), (23, 0.25, 3), (29, 10, 1500), (31, 800, 200_000)),
        )
    )
    probes = []
    for n in range(_SCREENS):
        size_px = int(width_px[n]) | 1, int(width_px[n] * height_ratio[n]) | 1
        desktop_px = None if n % 3 else (size_px[0] + 311, size_px[1] + 173)
        screen = Screen(*size_px, fov_deg[n], Monitor(diagonal_m[n], distance_m[n], sky_cd_m2[n]), desktop_px)
        probe_visibility_m = visibility_m[n] if n % 8 else UNLIMITED_VISIBILITY_M
        probes.append(Probe(range_m[n], range_m[n] * depth_fraction[n], span_m[n], screen, probe_visibility_m))
    return probes
