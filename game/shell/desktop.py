"""The open windows, and which of them holds the mouse."""

import warnings

import pygame

from ..optics.screen import DEFAULT_SIZE_PX
from ..ui.page import Page
from ..ui.view import View
from ..world.level import DEFAULT_LEVEL, load_level
from .devices.manager import Devices
from .game import Game
from .live_files import LiveFiles
from .mode import Mode
from .window import Window

MOST_WINDOWS = 6


class Desktop:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.windows: list[Window] = []
        self.files = LiveFiles(game, lambda: [window.view for window in self.windows])
        self.devices = Devices(game)
        game.close_pages = self.close_pages

    @property
    def front(self) -> Window:
        return next((each for each in self.windows if each.native.focused), self.windows[0])

    def open(self, view: View, size: tuple[int, int] | None, usual_pt: tuple[float, float] = DEFAULT_SIZE_PX) -> Window:
        """The first window's `size` is in physical pixels, as `--size` is. A later one's is in points."""
        size_px, size_pt = (None, size or usual_pt) if self.windows else (size, usual_pt)
        window = Window(self.game, view, size_px, size_pt)
        if self.windows:  # a little to one side, so that it is seen to be a new one
            left, top = self.windows[-1].native.position
            window.native.position = left + 48, top + 48
        self.windows.append(window)
        return window

    def close(self, window: Window) -> None:
        self.aim(None)
        self.windows.remove(window)
        self.game.notices.problems.pop(window, None)
        window.native.destroy()
        if self.game.activity.needs(window):
            self.game.engage(Mode())
            if self.windows:
                self.files.start(load_level(DEFAULT_LEVEL), self.windows[0].view)

    def close_all(self) -> None:
        while self.windows:
            self.close(self.windows[-1])

    def open_page(self, window: Window, page: Page) -> None:
        """From the flight, so the mouse is given back and a passing message is dropped."""
        self.aim(None)
        self.game.notices.say("")
        window.pages.push(page)

    def close_pages(self) -> None:
        for window in self.windows:
            window.pages.close()

    def aim(self, chosen: Window | None) -> None:
        """Hides the cursor and gives the mouse to one window's camera, or gives it back."""
        if not any(window.view.aiming != (window is chosen) for window in self.windows):
            return
        try:
            with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # it only knows of set_mode
                pygame.mouse.set_relative_mode(chosen is not None)
        except pygame.error:
            self.game.notices.say("This desktop will not hide the cursor. Drag to look around instead.")
            return
        for window in self.windows:
            window.view.aiming = window is chosen
