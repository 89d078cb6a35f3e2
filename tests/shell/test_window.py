"""These tests check real windows under Xvfb, with real key presses and resizes."""

import numpy as np
import pytest
from scenes import rgb
from xvfb import wait_for


@pytest.mark.slow
def test_keys_resizes_and_the_menu(display):
    game, window = display.launch("ladder", "--size", "900x600")
    display.wait_for_title(window, "Tally · Serfoss · 900×600 · 60°")
    enlarged = rgb(display.screenshot())
    display.keys("1")
    display.wait_for_title(window, "None")
    true_size = rgb(display.screenshot())
    assert np.count_nonzero((enlarged != true_size)[150:350].any(axis=2)) > 100

    display.keys("4", "bracketright")
    display.xdotool("windowsize", window, 640, 480)
    display.wait_for_title(window, "Tally · Sanpat v1 · 640×480 · 65°")
    assert display.screenshot().size == (640, 480)
    display.xdotool("keydown", "z")
    display.wait_for_title(window, "16.2°")
    display.xdotool("keyup", "z")
    display.keys("F11")
    display.wait_for_title(window, "1920×1200 · 65°")
    display.keys("F11")
    display.wait_for_title(window, "640×480")

    display.keys("Escape", "Up", "Return")
    assert (game.wait(20), game.stderr.read()) == (0, "")


@pytest.mark.slow
def test_two_windows_are_opened_resized_and_closed(display):
    game, first = display.launch("--size", "900x600")
    display.keys("n")
    (second,) = wait_for(lambda: set(display.windows()) - {first})
    display.focus(second)
    display.keys("6", "bracketleft")
    display.xdotool("windowsize", second, 500, 400)
    display.xdotool("windowsize", first, 1000, 700)
    display.wait_for_title(second, "Tally · Sanpat v2 · 500×400 · 55°")
    display.wait_for_title(first, "Tally · Serfoss · 1000×700 · 60°")

    display.focus(first)
    display.keys("alt+F4")
    wait_for(lambda: display.windows() == [second])
    display.focus(second)
    display.keys("c")
    display.wait_for_title(second, "pane 2 of 2")
    display.keys("alt+F4")
    assert (game.wait(20), game.stderr.read()) == (0, "")
