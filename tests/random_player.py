"""This module simulates a player who sends seeded random input to every screen. For a long run, use:

python tests/random_player.py 100000 SEED

Inputs come in bursts, as they do from a fast player on a slow machine, so that some arrive before a redraw.
"""

import collections
import os
import random
import sys
import tempfile
import time
import warnings
from contextlib import ExitStack
from pathlib import Path
from unittest import mock

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from game.cli import set_environment

set_environment()

import pygame
from rig import Rig, key_codes
from virtual_stick import FLIGHT_STICK, GAMEPAD, VirtualStick

from game.shell.camera_control import CameraInput
from game.shell.commands import Request, run_command
from game.ui.keys.bindings import CONTROL_BY_KEYCODE, CONTROL_BY_SCANCODE
from game.ui.keys.commands import Command, PageKey
from game.ui.view import View
from game.world.level import load_level

KEYS = [(key, 0) for key in CONTROL_BY_KEYCODE if key != pygame.K_F12] + [(0, place) for place in CONTROL_BY_SCANCODE]
MENU_KEYS = [
    key_codes(name)
    for name in ["UP", "DOWN", "DOWN", "LEFT", "RIGHT", "RETURN", "RETURN", "RETURN", "SPACE", "TAB", "m", "p", "u"]
]
SIZES = [
    (1, 1),
    (2, 900),
    (900, 3),
    (40, 30),
    (320, 200),
    (640, 480),
    (640, 480),
    (801, 601),
    (1366, 768),
    (7680, 1080),
]
FILES = [
    *ROOT.glob("levels/*"),
    *ROOT.glob("tests/data/golden/c*.png"),
    *ROOT.glob("docs/examples/*"),
    ROOT / "sprites/kc135.toml",
    ROOT / "LICENSE",
    ROOT / "gone.toml",
]


DOORS = [
    ("Look around",),
    ("Hunt",),
    ("Fight",),
    ("Find my settings",),
    ("Debrief a recording",),
    ("Debrief a recording", "first-fight"),
    ("Judge a screenshot",),
    ("Spotting drill",),
    ("Weather and hour",),
    ("My screen", "Display", "Measure with a bank card"),
    ("Options", "Controls", "Throttle"),
]
MAX_BURST_INPUTS = 24


class RandomPlayer:
    def __init__(self, rig, seed, on_frame):
        self.on_frame = on_frame
        self.rig, self.rng, self.events = rig, random.Random(seed), []
        self.visits, self.frames = collections.Counter(), 0
        self.stick = VirtualStick(FLIGHT_STICK)

    def send(self, kind, **fields):
        self.events.append(pygame.Event(kind, window=self.rig.window.native, **fields))

    def frame(self, elapsed_s=0):
        events, self.events = self.events + pygame.event.get(), []
        self.frames += self.rig.loop.frame(elapsed_s, events)
        for window in self.rig.desktop.windows:
            self.on_frame(window.surface)

    def catch_up(self):
        """Run frames until the loop has handled every event of the last burst."""
        while self.rig.loop.controls.events_waiting:
            if not self.rig.desktop.windows:
                self.open_window()
            self.frame()

    def open_window(self):
        self.rig.desktop.open(View(self.rig.view.focused_pane.model, 60), (640, 480))

    def burst(self, max_inputs):
        """Send a burst of at most `max_inputs` inputs, and return how many were sent."""
        rig, rng = self.rig, self.rng
        if not rig.desktop.windows:
            self.open_window()
        if rig.window not in rig.desktop.windows or rng.random() < 0.05:
            rig.window = rng.choice(rig.desktop.windows)
        count = min(rng.choice([1, 2, rng.randint(1, MAX_BURST_INPUTS), MAX_BURST_INPUTS]), max_inputs)
        view, page, mode = rig.view, rig.window.pages.top, rig.game.mode
        flight = "map" if view.map.mode == "full" else "panes" if view.comparing else "single"
        self.visits[type(page).__name__ if page else type(mode).__name__ if mode.name else flight] += count
        for _ in range(count):
            self.one_input()
        self.frame(rng.choice([0, 0.016, 0.1, 5]))
        rig.loop.use_spare_time(0)
        self.catch_up()
        if rig.window in rig.desktop.windows:
            self.now_and_then()
        return count

    def one_input(self):
        rig, rng = self.rig, self.rng
        width, height = rig.window.surface.size
        at = rng.randint(-2, width + 2), rng.randint(-2, height + 2)
        buttons = page._buttons if (page := rig.window.pages.top) else rig.frame.buttons
        if buttons and rng.random() < 0.3:
            at = rng.choice(buttons).rect.center
        kinds = {"key": 60, "button": 16, "motion": 8, "wheel": 4, "stick": 6, "focus": 1, "drop": 0.1, "close": 0.2}
        (kind,) = rng.choices(list(kinds), list(kinds.values()))
        if kind == "key":
            key, place = rng.choice(MENU_KEYS if page and rng.random() < 0.93 else KEYS)
            modifiers = rng.choice([0, 0, 0, pygame.KMOD_LSHIFT, pygame.KMOD_LCTRL])
            self.send(
                rng.choice([pygame.KEYDOWN] * 4 + [pygame.KEYUP]), key=key, scancode=place, mod=modifiers, unicode=""
            )
        elif kind == "button":
            button = rng.choice([1, 1, 1, 1, 2, 3, 7])
            self.send(rng.choice([pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP]), pos=at, button=button)
        elif kind == "motion":
            rel = rng.randint(-400, 400), rng.randint(-400, 400)
            self.send(pygame.MOUSEMOTION, pos=at, rel=rel, buttons=(rng.randint(0, 1), 0, 0))
        elif kind == "wheel":
            notches = rng.choice([-100, -3, -1, 1, 3, 100])
            self.send(
                pygame.MOUSEWHEEL, x=0, y=notches, precise_x=0.0, precise_y=float(notches), flipped=notches % 2 == 0
            )
        elif kind == "stick":
            self.stick.axis(rng.randrange(6), rng.choice([-1, 0, 0, 1, rng.uniform(-1, 1)]))
            self.stick.button(rng.randrange(15), rng.randint(0, 1))
            self.stick.hat(rng.choice([0, 0, 1, 2, 4, 8, 9]))
        elif kind == "focus":
            self.send(rng.choice([pygame.WINDOWFOCUSLOST, pygame.WINDOWFOCUSGAINED, pygame.WINDOWMINIMIZED]))
            self.send(pygame.WINDOWRESTORED)
        elif kind == "drop":
            self.send(pygame.DROPFILE, file=str(rng.choice(FILES)))
        else:
            self.send(pygame.WINDOWCLOSE)

    def now_and_then(self):
        """Take an occasional action between bursts, which does not count as input."""
        rig, rng, chance = self.rig, self.rng, self.rng.random()
        if chance < 0.05:
            rig.resize(rng.choice(SIZES) if rng.random() < 0.3 else (rng.randint(1, 700), rng.randint(1, 500)))
        elif chance < 0.052:
            rig.press("F12")
        elif chance < 0.06:
            self.stick.unplug()
            self.stick = VirtualStick(rng.choice([GAMEPAD, FLIGHT_STICK]))
        elif chance < 0.08:  # This lets fights and searches run to their ends.
            for _ in range(rng.randint(1, 400)):
                rig.game.advance(0.1, CameraInput(), page_is_open=bool(rig.window.pages))
        elif chance < 0.09 and rig.game.mode.name == "the fight":  # Random keys would seldom end a fight.
            for _ in range(1200):
                rig.game.advance(0.1, CameraInput(forward=1), page_is_open=bool(rig.window.pages))
        elif chance > 0.7 and getattr(rig.game.mode, "phase", None) == "search":  # Nor would they find the bandit.
            rig.game.camera_control.recentre()
            rig.game.camera_control.look(*rig.game.mode.encounter.approach.angles_deg(rig.game.time_s))
            self.frame(0.5)
            rig.press("RETURN")
        elif chance < 0.13:  # Random keys would seldom get this far into the menu.
            self.go_through(rng.choice(DOORS))

    def go_through(self, labels):
        rig = self.rig
        rig.desktop.open_level(load_level("merge"), rig.view)
        self.frame()
        rig.window.pages.close()
        run_command(Command.MENU, Request(rig.desktop, rig.window))
        for label in labels:
            menu = rig.window.pages.top
            while menu.highlighted.label != label:
                menu.press(PageKey.DOWN)
            menu.press(PageKey.ENTER)
        self.frame()


def play_at_random(seed, inputs, on_frame=lambda surface: None):
    """Play from a seed. It repeats exactly, as the scheduler's clock, the game's seeds and file dates are fixed."""
    random.seed(seed)
    with ExitStack() as stack:
        stack.enter_context(mock.patch("secrets.randbelow", random.randrange))
        stack.enter_context(mock.patch("time.strftime", lambda pattern, *_: pattern.replace("%", "")))
        player = RandomPlayer(Rig(stack, size=(640, 480)), seed, on_frame)
        player.frame()
        while inputs:
            inputs -= player.burst(inputs)
    return player


if __name__ == "__main__":
    warnings.simplefilter("error", RuntimeWarning)
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(SDL_VIDEODRIVER="dummy", SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS="1", TALLYSIM_HOME=home)
        player = play_at_random(seed=int(sys.argv[2]) if len(sys.argv) > 2 else 1, inputs=int(sys.argv[1]))
        figures = f"{player.visits.total():,} inputs and {player.frames:,} frames in {time.process_time():.0f} s"
        print(f"No exception in {figures}: {dict(player.visits.most_common())}")
