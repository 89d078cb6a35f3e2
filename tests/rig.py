"""Plays the game with no display, by handing events to the real loop."""

from contextlib import ExitStack

import pygame
import pytest

from game.app.game import Game
from game.app.launch import opened
from game.app.loop import Loop
from game.app.windows.view import View
from game.models.built_in import SERFOSS
from game.optics.screen import Monitor
from game.world.level import load_level

_PLACES = {"[": "LEFTBRACKET", "]": "RIGHTBRACKET", "-": "MINUS", "=": "EQUALS", ",": "COMMA", ".": "PERIOD"}


def key_codes(name):
    """The key code and the scancode that a US keyboard sends."""
    name = _PLACES.get(name, name)
    return getattr(pygame, f"K_{name}"), getattr(pygame, f"KSCAN_{name.upper()}")


class Rig:
    def __init__(self, stack, level="patrol", size=(800, 600)):
        self.game = Game(load_level(level), Monitor())
        self.desktop = stack.enter_context(opened(self.game))
        self.window = self.desktop.open(View(SERFOSS, self.game.world.level.start.fov or 60), size)
        self.loop = Loop(self.desktop)
        self.run(0)

    @classmethod
    def around(cls, loop):
        """A game that something else has launched."""
        rig = cls.__new__(cls)
        rig.loop, rig.desktop, rig.game, rig.window = loop, loop.desktop, loop.desktop.game, loop.desktop.windows[0]
        rig.run(0)
        return rig

    @property
    def view(self):
        return self.window.view

    @property
    def frame(self):
        return self.window.painter.frame

    @property
    def projection(self):
        return self.frame.tiles[0].projection

    def run(self, seconds, frame_s=0.05):
        """True if any frame was drawn."""
        frames = round(seconds / frame_s)
        return any([self.loop.frame(frame_s if frames else 0, []) for _ in range(frames or 1)])  # noqa: C419

    def send(self, kind, **fields):
        self.loop.frame(0, [pygame.Event(kind, window=self.window.native, **fields)])

    def key(self, kind, name, mod=0):
        key, scancode = key_codes(name)
        self.send(kind, key=key, scancode=scancode, mod=mod, unicode="")

    def press(self, *names, mod=0):
        for name in names:
            self.key(pygame.KEYDOWN, name, mod)
            self.key(pygame.KEYUP, name, mod)

    def click(self, at, button=1):
        for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            self.send(kind, pos=tuple(at), button=button)

    def click_button(self, action, pane=None):
        self.click(next(each for each in self.frame.buttons if (each.action, each.pane) == (action, pane)).rect.center)

    def choose(self, *labels):
        """Menu items, by the keys alone."""
        for label in labels:
            menu = self.window.overlay
            wanted = [item.label for item in menu.page.items].index(label)
            self.press(*["DOWN"] * ((wanted - menu.page.first) % len(menu.page.items)), "RETURN")

    def resize(self, size):
        self.window.native.size = size
        self.loop.frame(0, pygame.event.get())


@pytest.fixture
def play():
    with ExitStack() as stack:
        yield lambda *args, **options: Rig(stack, *args, **options)
