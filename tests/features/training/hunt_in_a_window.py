"""These tests play the hunt in a real window. They take minutes, so they run only when this file is named."""

import json
import subprocess
import sys
import time

import pytest
from xvfb import ROOT, wait_for

from game.features.training.answers import answers_path
from game.features.training.hunt.round import HuntRound
from game.features.training.hunt.stages import STAGES
from game.models.built_in import SERFOSS
from game.optics.screen import Screen

_ARROWS = {"hot": "Down", "cold": "Up", "left": "Left", "right": "Right"}
_SEARCH_S = 3


def fly(display, size, encounters, look=lambda name: None):
    """Find each bandit from the seed, drag the view there, and tally by Enter and by a click in turn."""
    game, window = display.launch("hunt", "land", "--seed", "1", "--size", "{}x{}".format(*size))
    twin = HuntRound(STAGES["land"], [SERFOSS], 1)
    x_px, y_px = (side // 2 for side in size)
    px_per_deg = size[0] / 60
    display.keys("Return")
    for number in range(1, encounters + 1):
        twin.record(encounter := twin.next_encounter(), Screen())
        time.sleep(1)
        right_px, up_px = (round(each * px_per_deg / 4) for each in encounter.approach.angles_deg(_SEARCH_S))
        for _ in range(4):
            start = "mousemove", "--window", window, x_px, y_px, "sleep", 0.05
            display.xdotool(
                *start, "mousedown", 1, "mousemove_relative", "--", right_px, -up_px, "sleep", 0.05, "mouseup", 1
            )
        time.sleep(1)
        look(f"search{number}")
        if number % 2:
            display.keys("Return")
        else:
            display.xdotool("mousemove", "--window", window, x_px, y_px, "click", 1)
        time.sleep(3)
        display.keys(_ARROWS[encounter.approach.pointing])
        wait_for(lambda: answers_path().read_bytes().count(b"\n") == number, 60)  # noqa: B023
        time.sleep(1.5)
        look(f"reveal{number}")
        display.keys("Return")
        time.sleep(3)
    look("end")
    return game


def result():
    command = [sys.executable, "run.py", "results", "--format", "json"]
    (entry,) = json.loads(subprocess.run(command, cwd=ROOT, capture_output=True, check=True).stdout)
    return entry


@pytest.mark.parametrize("size", [(640, 480), (1366, 768)])
def test_a_sortie_is_played_to_the_end(display, size):
    game = fly(display, size, 8)
    display.keys("Escape", "Escape")
    assert (game.wait(20), game.stderr.read()) == (0, "")
    assert [result()[key] for key in ("found", "right", "stars", "best", "width_px")] == [8, 8, 3, True, size[0]]


def test_a_kill_loses_only_the_encounter_on_screen(display):
    game = fly(display, (640, 480), 2)
    game.kill()
    game.wait()
    assert [result()[key] for key in ("trials", "found", "finished")] == [2, 2, False]
