"""This module simulates players of the hunt. To play many rounds, run: python tests/hunters.py [ROUNDS]"""

import os
import re
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).parent.parent))

from game.cli import set_environment

set_environment()

import numpy as np
import pygame
from rig import Rig

from game.features.training.hunt.results import HuntResult, comparison_text
from game.features.training.hunt.setup_page import HuntSetupPage
from game.features.training.hunt.stages import STAGES
from game.features.training.setup_page import SetupOptions
from game.models.built_in import NONE, SERFOSS

_HOURS = {"nine": -3, "ten": -2, "eleven": -1, "twelve": 0, "one": 1, "two": 2, "three": 3}
_RING_PX = 9
# These three are in levels of the green channel.
_MIN_SKY = 130
_MAX_SKY_SPREAD = 14
_MIN_INK = 100


def take_off(rig, stage="sky", models=(NONE,), seed=1):
    """Start a round of the hunt, and return its mode."""
    options = SetupOptions(models, rig.desktop.files.models(), seed)
    HuntSetupPage(rig.desktop, rig.window, options, STAGES[stage]).start_round()
    rig.run(0)
    rig.run(0)
    return rig.game.mode


def begin(rig):
    """Skip the call, and wait until tallies are accepted."""
    rig.press("RETURN")
    while rig.game.mode.phase == "call":
        rig.window.pages.update(0.1)
    rig.run(0.5, 0.5)


def find_speck(surface):
    """Return the position of a dark speck in even sky in the picture's upper half, or None. Use only the pixels."""
    far = _RING_PX
    green = pygame.surfarray.array_green(surface)[:, : surface.height // 2 + _RING_PX].astype(np.int16)
    around = np.minimum.reduce([np.roll(green, step, axis) for step in (-far, far) for axis in (0, 1)])
    dark = ((around - green > 3) & (around > _MIN_SKY))[far:-far, far:-far]
    for x_px, y_px in (np.argwhere(dark) + far).tolist():
        patch = green[x_px - far : x_px + far + 1, y_px - far : y_px + far + 1]
        ring = np.concatenate([patch[0], patch[-1], patch[:, 0], patch[:, -1]])
        on_crosshair = max(abs(x_px - surface.width // 2), abs(y_px - surface.height // 2)) < 24
        if np.ptp(ring) < _MAX_SKY_SPREAD and (ring.min() - patch).clip(0).sum() >= _MIN_INK and not on_crosshair:
            return x_px, y_px
    return None


def search_by_pixels(rig, hunt):
    """Search by turning to the hour of the call, and clicking on the first speck."""
    (hour,) = re.findall(r"(\w+) o’clock", hunt.encounter.approach.call)
    rig.game.camera_control.look(30 * _HOURS[hour], -1)
    while hunt.phase == "search":
        rig.run(0.5, 0.5)
        if hunt.phase == "search" and (at_px := find_speck(rig.window.surface)):
            rig.click(at_px)


def random_search(rng):
    """Return a search that turns to the called sector, and clicks at random near the middle of the view."""

    def search(rig, hunt):
        rig.game.camera_control.look(
            sum(hunt.encounter.approach.sector_deg) / 2, np.mean(hunt.round.stage.elevations_deg)
        )
        width, height = rig.window.surface.size
        while hunt.phase == "search":
            rig.run(0.5, 0.5)
            rig.click((round(width * rng.uniform(0.25, 0.75)), round(height * rng.uniform(0.3, 0.7))))

    return search


def fly(rig, hunt, search, pace=10.0, encounters=None):
    """Play encounters, with time running `pace` times faster in searches, and return the results.

    The player guesses that every bandit is hot.
    """
    for _ in range(encounters or hunt.round.length):
        begin(rig)
        rig.game.pace = pace
        search(rig, hunt)
        rig.game.pace = 1.0
        while hunt.phase == "turn":
            rig.window.pages.update(0.5)
        for key in ("DOWN", "RETURN")[hunt.phase != "aspect" :]:
            rig.window.pages.update(0.5)
            rig.press(key)
    return HuntResult.from_answers(hunt.round.answers)


def main(rounds):
    with ExitStack() as stack:
        os.environ.update(SDL_VIDEODRIVER="dummy", TALLYSIM_HOME=stack.enter_context(tempfile.TemporaryDirectory()))
        rig = Rig(stack, size=(640, 480))
        for seed in range(rounds):
            scores = fly(rig, take_off(rig, "sky", (NONE, SERFOSS), seed), search_by_pixels)
            found = (f"{each.first.model} {each.range_label}, {len(each.found_m)} found" for each in scores)
            print(f"pixels, seed {seed}: {'; '.join(sorted(found))}. {comparison_text(scores)}")
        for stage in STAGES:
            plays = (
                fly(rig, take_off(rig, stage, seed=seed), random_search(Random(seed)), 1) for seed in range(rounds)
            )
            print(f"at random, {stage}: {[score.points for (score,) in plays]} points")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 5)
