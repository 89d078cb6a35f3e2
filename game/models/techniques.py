"""Techniques in the manner of other simulators. docs/models.md says which numbers are published and which are ours."""

import numpy as np

from ..core.arrays import Floats
from ..core.units import FOOT_M, NM_M
from .model import Curve, Dot, Inputs, Model, one


def _ramp(near_m: float, near: float, far_m: float, far: float) -> Curve:
    """Straight from one value to another between two ranges, and level outside them."""
    return lambda inputs: np.interp(inputs.range_m, (near_m, far_m), (near, far))


def _freefalcon(inputs: Inputs) -> Floats:
    return np.clip(1 + (inputs.depth_m / FOOT_M - 1200) / 6076, 1, 2)


def _two_px_at_1080_lines(inputs: Inputs) -> float:
    return max(2 * inputs.screen.height_px / 1080, 1)


# No dot is switched off close in: on a coarse screen that would be a dip. The growing shape displaces it.
TECHNIQUES = (
    Model("freefalcon", "FreeFalcon", "Grows to twice life size by 1.2 nm, and stays there.", _freefalcon),
    Model("dot", "Dot", "Never fainter than one dark pixel, at any range.", dot=Dot(one, one)),
    Model(
        "lod-dot",
        "LOD dot",
        "A coarse shape, then a 2×2 px dot that is gone by 14 km.",
        dot=Dot(lambda _: 2.0, _ramp(1000, 1, 14_000, 0)),
        coarse_beyond_m=1000,
    ),
    Model(
        "fading-dot",
        "Fading dot",
        "A dot sized to your screen: solid to 6 nm, gone by 18 nm.",
        dot=Dot(_two_px_at_1080_lines, _ramp(6 * NM_M, 1, 18 * NM_M, 0)),
    ),
    Model(
        "contrast",
        "Contrast",
        "Up to 1.4× the size and twice the contrast, with range.",
        scale=_ramp(1000, 1, 10_000, 1.4),
        contrast=_ramp(1000, 1, 10_000, 2),
    ),
    Model(
        "contact",
        "Contact",
        "True size, with a soft mark under it that is gone by 20 km.",
        dot=Dot(lambda _: 1.5, _ramp(5000, 0.6, 20_000, 0), soft=True),
    ),
    Model("aliased", "Aliased", "No anti-aliasing, so small aircraft twinkle and vanish.", aliased=True),
)
