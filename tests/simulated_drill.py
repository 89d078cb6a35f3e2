"""This module simulates a round of the drill, answered by a player whose ranges are known."""

import math
from random import Random

from game.features.training.drill.results import gather, ranked
from game.features.training.drill.round import USUAL_TRIALS, Round
from game.features.training.drill.trial import DIRECTIONS
from game.models.built_in import SCALING_MODELS
from game.optics.screen import Screen


def simulate(thresholds_m, seed=0, trials=USUAL_TRIALS, slope=6.0, lapse=0.02):
    """Return the results of a player with these ranges for the first few models. A range of 0 means pure guessing."""
    chance, models = Random(f"player {seed}"), SCALING_MODELS[: len(thresholds_m)]
    played = Round("detect", models, Screen(), 150, trials, seed)
    while not played.finished:
        trial = played.trial
        ease = thresholds_m[models.index(trial.model)] / trial.range_m
        right = chance.random() < 1 - lapse - (0.75 - lapse) * math.exp(-(ease**slope))
        played.answer(trial.target if right else next(way for way in DIRECTIONS if way != trial.target), 1.0)
    return ranked(gather(played.answers))
