"""This module estimates the player's contrast sensitivity, relative to the usual eye, from a drill's results."""

import statistics
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ....eye import FORCED_CHOICE_LOOK, Eye
from ....models.model import Model
from ....optics.screen import Screen
from ....optics.settings import SENSITIVITY_LIMITS
from ....visibility.ranges import margins_at
from ....visibility.viewer import SENSITIVITY_FACTORS, Viewer, player
from .results import DrillResult
from .round import target_for

DRILL_EYE = Eye(FORCED_CHOICE_LOOK)  # A choice among four needs less contrast than being sure does.


def usual_player(model: Model, screen: Screen) -> Viewer:
    """Return a viewer with the usual eye, whatever sensitivity is set, so that rounds' predictions are comparable."""
    return replace(player(model, screen), eye=DRILL_EYE)


def fitted_sensitivity(result: DrillResult, model: Model) -> float | None:
    """Return the `Monitor.sensitivity` that predicts this result under `model`, or None if no valid one does."""
    if result.estimate.verdict != "measured":
        return None
    first = result.first
    usual = usual_player(model, first.screen)
    (margin,) = margins_at(target_for(first.task), usual, first.task, np.array([result.estimate.threshold_m]))
    lowest, highest = SENSITIVITY_LIMITS
    return float(1 / margin) if 1 / highest <= margin <= 1 / lowest else None


def pooled_sensitivity(fits: Sequence[float]) -> float | None:
    """Return the geometric mean of the fits, to the two digits that a round can measure, or None with no fits."""
    return float(f"{statistics.geometric_mean(fits):.2g}") if fits else None


def sensitivity_sentence(sensitivity: float) -> str:
    """Return a sentence that compares a sensitivity with other people's."""
    dull, _, keen = SENSITIVITY_FACTORS
    if sensitivity == 1:
        return "Your sensitivity to contrast is just that of the usual eye."
    relation = "below" if sensitivity < dull else "above" if sensitivity > keen else "like"
    return f"Your sensitivity to contrast is {sensitivity:g}× the usual eye's, which is {relation} most people's."
