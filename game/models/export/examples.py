"""This module holds the test values that are printed with an exported function."""

from collections.abc import Sequence

import numpy as np

from ...optics.screen import Monitor, Screen
from ..model import RESULT_LIMITS, Inputs, Model

# Each row follows the order of PARAMETERS. No range is a round number, because formulas have steps at round numbers.
EXAMPLES = (
    (470, 470, 9.96, 60, 1366, 768, 1.5, 100, 37040),
    (1630, 1410, 9.96, 90, 1920, 1080, 2, 200, 37040),
    (5270, 5270, 13.05, 30, 3840, 2160, 0.75, 300, 18520),
    (9130, 7460, 7.15, 110, 2560, 1440, 1.2, 60, 74080),
    (17900, 17900, 39.9, 75, 1280, 720, 3, 100, 514990),
    (41300, 40100, 9.96, 15, 1920, 1080, 1, 150, 514990),
)


def tallys_results(model: Model, arguments: Sequence[float]) -> list[float]:
    """Return the four results that Tally itself draws with for these arguments. A result that it rejects is NaN."""
    range_m, depth_m, span_m, fov_deg, width_px, height_px, pixel_arcmin, sky_cd_m2, visibility_m = arguments
    monitor = Monitor(sky_cd_m2=sky_cd_m2, px_per_deg=60 / pixel_arcmin)
    screen = Screen(int(width_px), int(height_px), fov_deg, monitor)
    inputs = Inputs(np.array([range_m]), np.array([depth_m]), np.array([span_m]), screen, visibility_m)
    outputs = model.apply(inputs, strict=False)
    return [float(getattr(outputs, name)[0]) + 0.0 for name in RESULT_LIMITS]  # Adding 0.0 turns -0.0 into 0.0.
