"""This module plays the drill with no window, and reads back the text on its pages."""

import pygame
import pytest
from text_spy import spy_on_text

from game.features.training.drill.round import DIRECTIONS, DrillSettings
from game.features.training.drill.setup_page import DrillSetupPage
from game.features.training.setup_page import SetupOptions
from game.models.built_in import NONE
from game.models.catalogue import BUILT_IN
from game.optics.screen import Screen
from game.render.pixels import new_surface
from game.ui import page
from game.ui.notice_board import Messages
from game.ui.page import PageStack

MODELS = list(BUILT_IN.values())
SMALL = Screen(640, 480)
KEYS = {"enter": pygame.K_RETURN, "esc": pygame.K_ESCAPE, "space": pygame.K_SPACE, "p": pygame.K_p} | {
    direction: getattr(pygame, f"K_{direction.upper()}") for direction in DIRECTIONS
}


class Seat:
    """Drives the drill's pages with the same calls that a window makes."""

    def __init__(self, models=(NONE,), task="detect", trials=3, screen=SMALL, choices=MODELS, warning=""):
        self.messages = Messages(transient=warning)
        self.pages = PageStack()
        self.pages.push(DrillSetupPage(SetupOptions(models, choices, seed=1), DrillSettings(task, trials)))
        self.show(screen)

    @property
    def page(self):
        return self.pages.top

    def show(self, screen):
        self.screen = screen
        self.surface = new_surface(screen.size_px)
        self.draw()

    def draw(self):
        self.pages.draw(self.surface, self.screen, self.messages)

    def pixels(self):
        return pygame.surfarray.array2d(self.surface)

    def press(self, *keys):
        for key in keys:
            self.page.handle(pygame.Event(pygame.KEYDOWN, key=KEYS[key]))
            self.draw()

    def click(self, at_px):
        self.page.handle(pygame.Event(pygame.MOUSEBUTTONDOWN, button=pygame.BUTTON_LEFT, pos=at_px))
        self.draw()

    def wait(self):
        """Finish all background work, and let time pass until the page waits for the player."""
        while self.pages.work() | self.pages.update(5):
            self.draw()

    def start(self):
        """Start a round with no practice."""
        self.press(*["p"] * self.page.practice, "enter")
        self.wait()
        return self

    def play(self, sight_m=5000, trials=None):
        """Answer trials as a player who is right within `sight_m`, and always presses up beyond it."""
        for _ in range(trials or self.page.round.length - len(self.page.round.answers)):
            trial = self.page.round.trial
            self.press(trial.target if trial.range_m < sight_m else "up")
            self.wait()
        return self


@pytest.fixture
def written(monkeypatch):
    """Return a list that always holds the last frame's strings, each with its surface and rectangle."""
    words = []

    def draw(self, surface, screen, messages, original=page.Page.draw):
        # This keeps the text of a reveal's card, which is drawn before the frame.
        words[:] = [each for each in words if each[1].get_flags() & pygame.SRCALPHA][-4:]
        original(self, surface, screen, messages)

    spy_on_text(monkeypatch, lambda string, surface, rect, colour: words.append((string, surface, rect)))
    monkeypatch.setattr(page.Page, "draw", draw)
    return words


def said(written):
    """Return all the drawn strings, joined with spaces."""
    return " ".join(string for string, _, _ in written)
