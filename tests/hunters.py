"""Simulated players of the hunt. Run it to play many sorties: python tests/hunters.py [SORTIES]"""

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

from game.features.training.hunt.mode import Airbase
from game.features.training.hunt.scores import comparison_text, gather_scores
from game.features.training.hunt.stages import STAGES
from game.models.built_in import NONE, SERFOSS

_HOURS = {"nine": -3, "ten": -2, "eleven": -1, "twelve": 0, "one": 1, "two": 2, "three": 3}
_RING_PX, _SKY, _EVEN, _INK = 9, 130, 14, 100  # the last three are in levels of green


def take_off(rig, stage="sky", models=(NONE,), seed=1):
    Airbase(rig.desktop, rig.window, models, STAGES[stage], seed).take_off()
    rig.run(0)
    rig.run(0)
    return rig.game.mode


def begin(rig):
    """Through the call, and past the moment in which a tally is not heard."""
    rig.press("RETURN")
    while rig.game.mode.phase == "call":
        rig.window.pages.update(0.1)
    rig.run(0.5, 0.5)


def speck(surface):
    """Where the picture's upper half has a dark speck in a ring of even sky, if anywhere. It is told no more."""
    green, far = pygame.surfarray.array_green(surface)[:, : surface.height // 2 + _RING_PX].astype(np.int16), _RING_PX
    around = np.minimum.reduce([np.roll(green, step, axis) for step in (-far, far) for axis in (0, 1)])
    dark = ((around - green > 3) & (around > _SKY))[far:-far, far:-far]
    for x_px, y_px in (np.argwhere(dark) + far).tolist():
        patch = green[x_px - far : x_px + far + 1, y_px - far : y_px + far + 1]
        ring = np.concatenate([patch[0], patch[-1], patch[:, 0], patch[:, -1]])
        on_crosshair = max(abs(x_px - surface.width // 2), abs(y_px - surface.height // 2)) < 24
        if np.ptp(ring) < _EVEN and (ring.min() - patch).clip(0).sum() >= _INK and not on_crosshair:
            return x_px, y_px
    return None


def reads_pixels(rig, hunt):
    """Turns to the hour of the call, and clicks on the first speck."""
    (hour,) = re.findall(r"(\w+) o’clock", hunt.encounter.approach.call)
    rig.game.camera_control.look(30 * _HOURS[hour], -1)
    while hunt.phase == "search":
        rig.run(0.5, 0.5)
        if hunt.phase == "search" and (at_px := speck(rig.window.surface)):
            rig.click(at_px)


def sprays(chance):
    """Turns to the call if there is one, and clicks about the middle of the view at once."""

    def search(rig, hunt):
        rig.game.camera_control.look(
            sum(hunt.encounter.approach.sector_deg) / 2, np.mean(hunt.sortie.stage.elevations_deg)
        )
        width, height = rig.window.surface.size
        while hunt.phase == "search":
            rig.run(0.5, 0.5)
            rig.click((round(width * chance.uniform(0.25, 0.75)), round(height * chance.uniform(0.3, 0.7))))

    return search


def fly(rig, hunt, search, pace=10.0, encounters=None):
    """At `pace`, each frame of a search is a tenth of that many seconds. It guesses that every bandit is hot."""
    for _ in range(encounters or hunt.sortie.length):
        begin(rig)
        rig.game.pace = pace
        search(rig, hunt)
        rig.game.pace = 1.0
        while hunt.phase == "turn":
            rig.window.pages.update(0.5)
        for key in ("DOWN", "RETURN")[hunt.phase != "aspect" :]:
            rig.window.pages.update(0.5)
            rig.press(key)
    return gather_scores(hunt.sortie.sightings)


def main(sorties):
    with ExitStack() as stack:
        os.environ.update(SDL_VIDEODRIVER="dummy", TALLYSIM_HOME=stack.enter_context(tempfile.TemporaryDirectory()))
        rig = Rig(stack, size=(640, 480))
        for seed in range(sorties):
            scores = fly(rig, take_off(rig, "sky", (NONE, SERFOSS), seed), reads_pixels)
            found = (f"{each.first.model} {each.figure}, {len(each.found_m)} found" for each in scores)
            print(f"pixels, seed {seed}: {'; '.join(sorted(found))}. {comparison_text(scores)}")
        for stage in STAGES:
            plays = (fly(rig, take_off(rig, stage, seed=seed), sprays(Random(seed)), 1) for seed in range(sorties))
            print(f"at random, {stage}: {[score.points for (score,) in plays]} points")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 5)
