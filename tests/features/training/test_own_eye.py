"""These tests check that the player's sensitivity is recovered from a drill's result."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from game.features.training.drill.round import target_for
from game.features.training.drill.sensitivity import DRILL_EYE, fitted_sensitivity
from game.models.built_in import SERFOSS
from game.optics.screen import Monitor, Screen
from game.visibility.ranges import player_ranges


def result(task, threshold_m, screen, verdict="measured"):
    estimate = SimpleNamespace(verdict=verdict, threshold_m=threshold_m)
    return SimpleNamespace(first=SimpleNamespace(task=task, screen=screen), estimate=estimate)


@pytest.mark.parametrize("task", ["detect", "aspect"])
@pytest.mark.parametrize("sensitivity", [0.5, 1.6])
def test_the_fit_recovers_the_eye_that_would_give_the_result_whatever_is_set(task, sensitivity):
    screen = replace(Screen(), monitor=Monitor(sensitivity=sensitivity))
    threshold_m = getattr(player_ranges(target_for(task), SERFOSS, screen, DRILL_EYE), f"{task}_m")
    for drilled_on in (screen, Screen()):
        assert fitted_sensitivity(result(task, threshold_m, drilled_on), SERFOSS) == pytest.approx(
            sensitivity, rel=0.05
        )


def test_guesses_and_impossible_ranges_give_none():
    assert fitted_sensitivity(result("detect", 9000, Screen(), "guessing"), SERFOSS) is None
    assert fitted_sensitivity(result("detect", 36_000, Screen()), SERFOSS) is None
