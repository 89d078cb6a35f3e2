"""This module plays a round of the drill as a simulated player whose ranges are known."""

import math
from random import Random

from game.features.training.drill.results import DrillResult, ranked
from game.features.training.drill.round import DEFAULT_TRIALS, DIRECTIONS, DrillRound
from game.models.built_in import SCALING_MODELS
from game.optics.screen import Screen


def simulate(thresholds_m, seed=0, trials=DEFAULT_TRIALS, slope=6.0, lapse=0.02):
    """Return the results of a player with these ranges for the first few models. A range of 0 means pure guessing."""
    rng = Random(f"player {seed}")
    models = SCALING_MODELS[: len(thresholds_m)]
    played = DrillRound("detect", models, Screen(), 150, trials, seed)
    while not played.finished:
        trial = played.trial
        ease = thresholds_m[models.index(trial.model)] / trial.range_m
        right = rng.random() < 1 - lapse - (0.75 - lapse) * math.exp(-(ease**slope))
        played.answer(
            trial.target if right else next(direction for direction in DIRECTIONS if direction != trial.target), 1.0
        )
    return ranked(DrillResult.from_answers(played.answers))
