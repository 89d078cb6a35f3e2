"""The six scaling formulas, as collected in Why485's Smart Scaling Demonstration."""

import numpy as np

from ..core.arrays import Floats
from .model import Inputs, Model


def serfoss(inputs: Inputs) -> Floats:
    return inputs.serfoss


def chihirobelmo(inputs: Inputs) -> Floats:
    width_px, fov_deg = inputs.screen.width_px, inputs.screen.fov_deg
    return 1 + (inputs.serfoss - 1) * (1.22e-7 * width_px**2 - 1.17e-3 * width_px + 2.8) * (0.02 * fov_deg - 0.4)


def sanpat1(inputs: Inputs) -> Floats:
    return 1 + (inputs.serfoss - 1) * (inputs.arcmin_per_px - 1)


def sanpat1_clamped(inputs: Inputs) -> Floats:
    return np.minimum(sanpat1(inputs), inputs.serfoss)


def sanpat2(inputs: Inputs) -> Floats:
    factor = inputs.serfoss * inputs.arcmin_per_px / 2
    easing = (inputs.arcmin_per_px > 2) & (inputs.range_kft < 6)
    return np.where(easing, 1 + (factor - 1) * inputs.range_kft / 6, factor)


NONE = Model("none", "None", "True perspective size, with no help at all.")
SERFOSS = Model("serfoss", "Serfoss", "Enlarges with range, up to 2.4×, whatever your screen or zoom.", serfoss)
FORMULAS = (
    NONE,
    SERFOSS,
    Model("chihirobelmo", "Chihirobelmo", "Serfoss, stronger on coarse screens and wide views.", chihirobelmo),
    Model("sanpat1", "Sanpat v1", "Enlarges to keep the pixels that show which way it points.", sanpat1),
    Model("sanpat1-clamped", "Sanpat v1 clamped", "Sanpat v1, but never larger than Serfoss.", sanpat1_clamped),
    Model("sanpat2", "Sanpat v2", "Serfoss in step with pixel size, eased in over the first mile.", sanpat2),
)
