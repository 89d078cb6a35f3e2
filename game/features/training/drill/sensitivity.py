"""How the player's eye differs from the usual one, going by a drill."""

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
from .results import Result
from .trial import specimen_for

DRILL_EYE = Eye(FORCED_CHOICE_LOOK)  # a guess among four needs less contrast than being sure does


def usual_player(model: Model, screen: Screen) -> Viewer:
    """Whatever sensitivity is set, so that one round's predictions can be compared with another's."""
    return replace(player(model, screen), eye=DRILL_EYE)


def fitted_sensitivity(result: Result, model: Model) -> float | None:
    """The `Monitor.sensitivity` that predicts this result, drilled under `model`. None if it cannot tell."""
    if result.estimate.verdict != "measured":
        return None
    first = result.first
    usual = usual_player(model, first.screen)
    (margin,) = margins_at(specimen_for(first.task), usual, first.task, np.array([result.estimate.threshold_m]))
    least, most = SENSITIVITY_LIMITS
    return float(1 / margin) if 1 / most <= margin <= 1 / least else None


def pooled_sensitivity(fits: Sequence[float]) -> float | None:
    """Of one eye under several models, to no more digits than a round can measure."""
    return float(f"{statistics.geometric_mean(fits):.2g}") if fits else None


def comparison(sensitivity: float) -> str:
    dull, _, keen = SENSITIVITY_FACTORS
    if sensitivity == 1:
        return "Your sensitivity to contrast is just that of the usual eye."
    among = "below most people's" if sensitivity < dull else "above most people's"
    among = "like most people's" if dull <= sensitivity <= keen else among
    return f"Your sensitivity to contrast is {sensitivity:g}× the usual eye's, which is {among}."
