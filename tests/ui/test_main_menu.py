"""What the main menu offers in place of keys that a Mac takes."""

import pygame
from scenes import rgb

from game.app.windows.window import Window


def test_its_screenshot_shows_the_flight(play, home):
    rig = play(size=(640, 480))
    rig.press("p")
    rig.run(0.2)
    rig.press("F12", "ESCAPE")
    rig.choose("Screenshot")
    by_key, by_menu = (rgb(pygame.image.load(path)) for path in (home / "screenshots").iterdir())
    assert (by_key == by_menu).all()
    assert rig.window.overlay is None


def test_it_goes_full_screen(play, monkeypatch):
    rig, toggled = play(), []
    monkeypatch.setattr(Window, "toggle_full_screen", lambda window: toggled.append(window))
    rig.press("ESCAPE")
    rig.choose("Full screen")
    assert toggled == [rig.window]
