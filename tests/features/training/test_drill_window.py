"""This test plays the drill in a real window, with real keys and clicks."""

import json
import subprocess
import sys
import time

import pytest
from xvfb import ROOT, wait_for

from game.features.training.answers import answers_path
from game.features.training.drill.trial_layout import TrialLayout


def answer_until(count, give):
    """Call `give` until the file has `count` answers. Input during a reveal only ends the reveal, so it may repeat."""

    deadline_s = time.monotonic() + 30
    while answers_path().read_bytes().count(b"\n") < count:
        assert time.monotonic() < deadline_s
        give()
        time.sleep(0.1)


def results():
    command = [sys.executable, "run.py", "results", "--format", "json"]
    return json.loads(subprocess.run(command, cwd=ROOT, capture_output=True, check=True).stdout)


@pytest.mark.slow
def test_a_round_is_killed_midway_and_the_next_is_played_in_full(display):
    game, _ = display.launch("drill", "--size", "640x480", "--fov", "75")
    display.keys("Return")
    answer_until(2, lambda: display.keys("Up"))  # This also answers the practice trials.
    game.kill()
    game.wait()
    with answers_path().open("ab") as file:
        file.write(b'{"format":1,"rou')
    wait_for(lambda: not display.windows())

    options = "--task", "aspect", "--model", "none", "--model", "dot", "--trials", "2", "--size", "800x600"
    game, window = display.launch("drill", *options)
    display.keys("p", "Return")
    x_px, y_px = TrialLayout("aspect", (800, 600)).answers["left"].center
    answer_until(7, lambda: display.xdotool("mousemove", "--window", window, x_px, y_px, "click", 1))
    display.keys("Escape", "Escape", "Escape")
    assert (game.wait(20), game.stderr.read()) == (0, "")

    killed, *whole = results()
    assert [killed[key] for key in ("task", "trials", "finished", "fov_deg")] == ["detect", 2, False, 75]
    assert {(each["model"], each["trials"], each["finished"], each["width_px"]) for each in whole} == {
        ("none", 2, True, 800),
        ("dot", 2, True, 800),
    }
