"""This module derives the points for the hunt's stars from the observer's ranges.

Run: python tests/hunt_stars.py [ENCOUNTERS] [STAGE ...]
"""

import sys
from pathlib import Path
from statistics import mean, median, stdev

sys.path.insert(0, str(Path(__file__).parent.parent))

from game.cli import set_environment

set_environment()

from game.core.jobs import finish
from game.core.units import NM_M
from game.features.training.hunt.prediction import predict_range
from game.features.training.hunt.round import HuntRound
from game.features.training.hunt.stages import ASPECT_POINTS, ENCOUNTERS, STAGES, TALLY_POINTS
from game.models.built_in import SERFOSS
from game.optics.screen import Screen
from game.render.renderer import Renderer

# Each star takes this share of the ideal score. The shares are a judgement, which allows for the time spent searching.
_STAR_SHARES = 0.25, 0.45, 0.65
_STEP_POINTS = 50
_DEFAULT_COUNT = 8 * ENCOUNTERS


def predicted_ranges_m(stage, count, renderer):
    """Return the player's detection ranges under `serfoss` on the default screen, in sorties with seeds from 1 up."""
    ranges_m = []
    for number in range(count):
        if number % ENCOUNTERS == 0:
            sortie = HuntRound(stage, [SERFOSS], 1 + number // ENCOUNTERS)
        encounter = sortie.next_encounter()
        sortie.record(encounter, Screen())
        ranges_m.append(finish(predict_range(encounter.approach, SERFOSS, Screen(), renderer)).range_m)
    return ranges_m


def ideal_points(stage, ranges_m):
    """Return the score of a sortie in which each bandit is found, and its aspect read, as soon as it can be seen."""
    return ENCOUNTERS * (TALLY_POINTS + ASPECT_POINTS) * mean(min(each / stage.start_m, 1) for each in ranges_m)


if __name__ == "__main__":
    renderer = Renderer()
    count = int(sys.argv[1]) if sys.argv[1:] else _DEFAULT_COUNT
    for name in sys.argv[2:] or STAGES:
        ranges_m = predicted_ranges_m(STAGES[name], count, renderer)
        ideal = ideal_points(STAGES[name], ranges_m)
        stars = tuple(_STEP_POINTS * round(share * ideal / _STEP_POINTS) for share in _STAR_SHARES)
        seen = f"seen at {median(ranges_m) / NM_M:4.1f} nm"
        standard_error = stdev(ideal_points(STAGES[name], [each]) for each in ranges_m) / count**0.5
        score = f"ideal {ideal:4.0f} ± {standard_error:2.0f}"
        print(f"{name:6} {seen}, {score}, stars {stars}, now {STAGES[name].star_points}", flush=True)
