"""A simulated player that sends seeded random input to every screen. The long run:

python tests/random_player.py 100000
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

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

import pygame
from rig import Rig

from game.app.input.handlers import Request, carry_out
from game.ui.keys.bindings import BY_LETTER, BY_PLACE
from game.ui.keys.commands import Command
from game.ui.view import View

KEYS = [(key, 0) for key in BY_LETTER if key != pygame.K_F12] + [(0, place) for place in BY_PLACE]
MENU_KEYS = [
    (getattr(pygame, f"K_{name}"), getattr(pygame, f"KSCAN_{name}"))
    for name in ("UP", "DOWN", "LEFT", "RIGHT", "RETURN", "RETURN", "SPACE")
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
    *ROOT.glob("levels/*.toml"),
    *ROOT.glob("docs/examples/*"),
    ROOT / "sprites/kc135.toml",
    ROOT / "LICENSE",
    ROOT / "gone.toml",
]


def one_input(rig, rng):
    width, height = rig.window.surface.size
    at = rng.randint(-2, width + 2), rng.randint(-2, height + 2)
    if rig.frame.buttons and rng.random() < 0.3:
        at = rng.choice(rig.frame.buttons).rect.center
    kind = rng.choices(
        ["key", "button", "motion", "wheel", "resize", "focus", "drop", "close", "rare"],
        [60, 16, 8, 4, 3, 3, 1, 2, 0.5],
    )[0]
    if kind == "key":
        key, place = rng.choice(MENU_KEYS if rig.window.pages.top and rng.random() < 0.93 else KEYS)
        modifiers = rng.choice([0, 0, 0, pygame.KMOD_LSHIFT, pygame.KMOD_LCTRL])
        rig.send(rng.choice([pygame.KEYDOWN] * 4 + [pygame.KEYUP]), key=key, scancode=place, mod=modifiers, unicode="")
    elif kind == "button":
        rig.send(
            rng.choice([pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP]), pos=at, button=rng.choice([1, 1, 1, 1, 2, 3, 7])
        )
    elif kind == "motion":
        rig.send(pygame.MOUSEMOTION, pos=at, rel=(rng.randint(-400, 400), rng.randint(-400, 400)), buttons=(0, 0, 0))
    elif kind == "wheel":
        notches = rng.choice([-100, -3, -1, 1, 3, 100])
        rig.send(pygame.MOUSEWHEEL, x=0, y=notches, precise_x=0.0, precise_y=float(notches), flipped=notches % 2 == 0)
    elif kind == "resize":
        rig.resize(rng.choice(SIZES) if rng.random() < 0.5 else (rng.randint(1, 700), rng.randint(1, 500)))
    elif kind == "focus":
        rig.send(rng.choice([pygame.WINDOWFOCUSLOST, pygame.WINDOWFOCUSGAINED, pygame.WINDOWMINIMIZED]))
        rig.send(pygame.WINDOWRESTORED)
    elif kind == "drop":
        rig.send(pygame.DROPFILE, file=str(rng.choice(FILES)))
    elif kind == "close":
        rig.send(pygame.WINDOWCLOSE)
    elif rng.random() < 0.1:
        rig.press("F12")
    else:  # random keys would seldom get this far into the menu
        rig.window.pages.close()
        carry_out(Command.DRILL, Request(rig.desktop, rig.window))


def play_at_random(seed, inputs):
    """How many inputs each kind of screen received."""
    rng, visits = random.Random(seed), collections.Counter()
    with ExitStack() as stack:
        rig = Rig(stack, size=(640, 480))
        for _ in range(inputs):
            if not rig.desktop.windows:
                rig.desktop.open(View(rig.view.pane.model, 60), (640, 480))
            if rig.window not in rig.desktop.windows or rng.random() < 0.05:
                rig.window = rng.choice(rig.desktop.windows)
            view, page = rig.view, rig.window.pages.top
            flight = "map" if view.map.mode == "full" else "panes" if view.comparing else "single"
            visits[(page.window_title or type(page).__name__).lower() if page else flight] += 1
            one_input(rig, rng)
            if rng.random() < 0.2:
                rig.loop.frame(rng.choice([0.016, 0.1, 5]), pygame.event.get())
                rig.loop.use_spare_time(0)
    return visits


if __name__ == "__main__":
    warnings.simplefilter("error", RuntimeWarning)
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(SDL_VIDEODRIVER="dummy", TALLYSIM_HOME=home)
        started_s = time.monotonic()
        visits = play_at_random(seed=int(sys.argv[2]) if len(sys.argv) > 2 else 1, inputs=int(sys.argv[1]))
        print(f"{visits.total():,} inputs with no exception in {time.monotonic() - started_s:.0f} s: {dict(visits)}")
