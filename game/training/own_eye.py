"""How the player's eye differs from the usual one, going by a drill."""

from dataclasses import replace

import numpy as np

from ..eye import FORCED_CHOICE_LOOK, Eye
from ..models.model import Model
from ..study.prediction import margins_at
from ..study.viewer import player
from .results import Result
from .trial import specimen_for

DRILL_EYE = Eye(FORCED_CHOICE_LOOK)  # a guess among four needs less contrast than being sure does
SENSITIVITIES = (0.1, 10.0)  # a fit beyond these says more about the round than about the eye


def fitted_sensitivity(result: Result, model: Model) -> float | None:
    """The `Monitor.sensitivity` that predicts this result, drilled under `model`. None if it cannot tell."""
    if result.estimate.verdict != "measured":
        return None
    first = result.first
    usual = replace(player(model, first.screen), eye=DRILL_EYE)
    (margin,) = margins_at(specimen_for(first.task), usual, first.task, np.array([result.estimate.threshold_m]))
    least, most = SENSITIVITIES
    return float(1 / margin) if 1 / most <= margin <= 1 / least else None
