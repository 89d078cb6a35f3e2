"""These tests check Python versions, monitors, display scaling and the quirks of each desktop."""

import ast
import ctypes.util
import json
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

import pygame
import pytest
from xvfb import ROOT, need, wait_for

from game.optics.displays import DISPLAYS
from game.optics.settings import load_monitor
from game.ui import sdl
from game.ui.text import text_size_px, using_display_scale

# This script opens a main and an extra window, and prints the measurements of each.
PROBE = """
import json
from game.cli import set_environment
set_environment()
from game.shell.commands import Request, run_command
from game.ui.keys.commands import Command
from game.app import App
from game.shell.launch import open_desktop
from game.shell.game import Game
from game.shell.loop import Loop
from game.ui.view import View
from game.models.built_in import NONE
from game.optics.screen import Monitor
from game.world.level import load_level
import pygame
with open_desktop(Game(load_level("ladder"), Monitor()), App()) as desktop:
    run_command(Command.NEW_WINDOW, Request(desktop, desktop.open(View(NONE, 60), (640, 480))))
    Loop(desktop).run(10)
    seen = [(each.surface.size, each.view.desktop_px, each.painter.hit_map.text_size_px) for each in desktop.windows]
    print(json.dumps([pygame.display.get_driver(), *seen]))
"""


def probe(display):
    return json.loads(display.run(sys.executable, "-c", PROBE))


def test_an_old_python_is_reported_in_one_line_before_any_import_of_ours():
    tree = ast.parse((ROOT / "run.py").read_text(), feature_version=(3, 4))
    assert not any(isinstance(node, ast.JoinedStr) for node in ast.walk(tree))
    least = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["requires-python"].removeprefix(">=")
    older = f"(3, {int(least.split('.')[1]) - 1}, 9)"
    script = f"import runpy, sys; sys.version_info = {older}; sys.modules['game'] = None; "
    script += "runpy.run_path('run.py', run_name='__main__')"
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert done.stderr.startswith(f"Tally needs Python {least} or later")


@pytest.mark.parametrize(
    ("area_px", "scale", "text_px"),
    [((640, 480), 1, 12), ((3840, 2160), 1, 38), ((1600, 1200), 2, 24), ((1200, 900), 1.5, 18), ((640, 480), 2, 18)],
)
def test_text_is_12_points_and_never_under_9(area_px, scale, text_px):
    with using_display_scale(scale):
        assert text_size_px(area_px) == text_px


def test_the_pitch_and_the_text_follow_the_window_to_another_monitor(play, monkeypatch):
    rig = play(size=(1280, 960))
    monkeypatch.setattr(pygame.display, "get_desktop_sizes", lambda: [(1920, 1080), (3840, 2160)])
    monkeypatch.setattr(sdl, "units_per_pt", [1, 2].__getitem__)
    for monitor, arcmin, text_px in (0, 1.009, 13), (1, 0.504, 24):  # The monitor is 14 in, seen from 55 cm.
        monkeypatch.setattr(sdl, "monitor_of", lambda _, monitor=monitor: monitor)
        rig.send(pygame.WINDOWMOVED)
        assert (rig.projection.screen.pixel_arcmin, rig.frame.text_size_px) == (
            pytest.approx(arcmin, abs=0.001),
            text_px,
        )


LAPTOP = sdl.DesktopMonitor(b"Panel", (1920, 1080))
FULL_HD = sdl.DesktopMonitor(b"A 27 in monitor", (1920, 1080))
QUAD_HD = sdl.DesktopMonitor(b"Another 27 in monitor", (2560, 1440))


def move_to(rig, monkeypatch, *monitors):
    """Give the desktop these monitors, and put the window on the first."""
    monkeypatch.setattr(sdl, "desktop_monitors", lambda: list(monitors))
    rig.send(pygame.WINDOWMOVED)


@pytest.mark.parametrize(
    ("display", "monitors", "assumed"),
    [
        ("laptop-15", [LAPTOP], False),
        ("laptop-15", [LAPTOP, QUAD_HD], False),
        ("laptop-15", [QUAD_HD, LAPTOP], True),
        ("laptop-15", [QUAD_HD], True),
        ("laptop-15", [FULL_HD, LAPTOP], True),
        ("27-1080p", [FULL_HD, FULL_HD], False),
        ("triple-24", [FULL_HD, LAPTOP, FULL_HD], False),
        ("triple-24", [FULL_HD._replace(size=(5760, 1080))], False),
        ("quest-3", [QUAD_HD], True),
    ],
)
def test_figures_are_marked_as_assumed_unless_the_window_is_on_the_described_monitor(
    play, monkeypatch, display, monitors, assumed
):
    rig = play()
    rig.game.change_monitor(**DISPLAYS[display].monitor_fields)
    move_to(rig, monkeypatch, *monitors)
    assert rig.projection.screen.monitor.assumed == rig.window.screen.monitor.assumed == assumed


def test_describing_a_monitor_settles_that_one_and_no_other(play, monkeypatch):
    rig = play()
    move_to(rig, monkeypatch, FULL_HD, LAPTOP)
    rig.press("ESCAPE")
    rig.choose("My screen", "Display", "27 in monitor, Full HD")
    assert not rig.window.monitor.assumed
    move_to(rig, monkeypatch, LAPTOP, FULL_HD)
    assert rig.window.monitor.assumed


def test_a_diagonal_that_is_set_on_another_monitor_is_stored_with_that_monitors_resolution(play, monkeypatch):
    rig = play()
    rig.game.change_monitor(**DISPLAYS["laptop-15"].monitor_fields)
    move_to(rig, monkeypatch, QUAD_HD, LAPTOP)
    rig.press("ESCAPE")
    rig.choose("My screen")
    rig.press("DOWN", "DOWN", "RIGHT")
    assert (load_monitor(pytest.fail).size_px, rig.window.monitor.assumed) == ((2560, 1440), False)


@pytest.mark.slow
def test_x11_is_the_fallback_and_its_scale_is_followed(display):
    display.run("xprop", "-root", "-f", "RESOURCE_MANAGER", "8s", "-set", "RESOURCE_MANAGER", "Xft.dpi:\t144")
    display.env["WAYLAND_DISPLAY"] = str(display.home / "no-such-socket")
    assert probe(display) == ["x11", [[640, 480], [1920, 1200], 14], [[1200, 900], [1920, 1200], 18]]


@pytest.mark.slow
def test_wayland_is_preferred_and_each_monitor_has_its_own_pitch_and_scale(display):
    need("weston")
    with tempfile.TemporaryDirectory() as folder:  # A socket's path must be short.
        outputs = "[output]\nname=X1\nmode=900x700\nscale=1\n[output]\nname=X2\nmode=500x400\nscale=2\n"
        Path(folder, "weston.ini").write_text(f"[shell]\nstartup-animation=none\n{outputs}")
        display.env["XDG_RUNTIME_DIR"] = folder
        options = "--backend=x11-backend.so", "--use-pixman", "--output-count=2", f"--config={folder}/weston.ini"
        display.start("weston", *options, "--socket=tally", stderr=subprocess.DEVNULL)
        wait_for(Path(folder, "tally").exists)
        display.env["WAYLAND_DISPLAY"] = "tally"

        def screens():
            display.xdotool("set_desktop", 0)  # Openbox can miss a window that opened while it was starting.
            found = display.xdotool("search", "--onlyvisible", "--class", "weston").split()
            return {display.xdotool("getwindowname", each)[-2:]: each for each in found}

        def on(output):
            """Weston opens a window on the monitor that has the pointer."""
            screen = screens()[output]
            display.focus(screen)
            display.xdotool("mousemove", "--window", screen, 200, 200, "mousemove_relative", 5, 5)
            return probe(display)

        wait_for(lambda: len(screens()) == 2)
        assert on("X1") == ["wayland", [[640, 480], [900, 700], 12], [[800, 600], [900, 700], 12]]
        assert on("X2") == ["wayland", [[640, 480], [1000, 800], 18], [[822, 616], [1000, 800], 18]]


@pytest.mark.slow
def test_a_maximised_window_is_so_again_after_full_screen_and_after_a_restart(display):
    def maximised():
        state = display.run("xprop", "-id", window, "_NET_WM_STATE")
        return "MAXIMIZED_VERT" in state and "FULLSCREEN" not in state

    game, window = display.launch("ladder", "--size", "900x600")
    display.run("wmctrl", "-i", "-r", window, "-b", "add,maximized_vert,maximized_horz")
    display.wait_for_title(window, "1920×11")
    display.keys("F11")
    display.wait_for_title(window, "1920×1200")
    display.keys("F11")
    display.wait_for_title(window, "1920×11")
    wait_for(maximised)
    display.keys("alt+F4")
    assert game.wait(20) == 0

    game, window = display.launch("ladder")
    wait_for(maximised)
    display.run("wmctrl", "-i", "-r", window, "-b", "remove,maximized_vert,maximized_horz")
    display.wait_for_title(window, "900×600")


@pytest.mark.slow
@pytest.mark.parametrize("maximised", [False, True])
def test_full_screen_comes_back_after_a_restart_and_so_does_the_window_under_it(display, maximised):
    game, window = display.launch("ladder", "--size", "900x600")
    if maximised:
        display.run("wmctrl", "-i", "-r", window, "-b", "add,maximized_vert,maximized_horz")
        display.wait_for_title(window, "1920×11")
    display.keys("F11")
    display.wait_for_title(window, "1920×1200")
    display.keys("alt+F4")
    assert game.wait(20) == 0

    game, window = display.launch("ladder")
    display.wait_for_title(window, "1920×1200")
    display.keys("F11")
    if maximised:
        display.wait_for_title(window, "1920×11")
        display.run("wmctrl", "-i", "-r", window, "-b", "remove,maximized_vert,maximized_horz")
    display.wait_for_title(window, "900×600")
    display.keys("alt+F4")
    assert game.wait(20) == 0
    stored = json.loads((display.home / "play.json").read_text())
    assert (stored["format"], stored["size_pt"], "full_screen" in stored) == (1, [900, 600], False)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("desktop", "scale", "without_libdecor"),
    [("ubuntu:GNOME", 1, "x11"), ("GNOME", 2, "wayland"), ("KDE", 1, "wayland")],
)
def test_a_title_bar_is_worth_xwayland_only_if_that_is_exact(display, desktop, scale, without_libdecor):
    """Xvfb stands in for an Xwayland of 1920x1200, on a monitor with as many pixels or twice as many each way."""
    need("weston")
    with tempfile.TemporaryDirectory() as folder:
        display.env |= {"XDG_RUNTIME_DIR": folder, "XDG_CURRENT_DESKTOP": desktop}
        options = "--backend=x11-backend.so", "--use-pixman", "--width=1920", "--height=1200", f"--scale={scale}"
        display.start("weston", *options, "--no-config", "--socket=tally", stderr=subprocess.DEVNULL)
        wait_for(Path(folder, "tally").exists)
        display.env["WAYLAND_DISPLAY"] = "tally"
        assert probe(display)[0] == ("wayland" if ctypes.util.find_library("decor-0") else without_libdecor)
