"""This module holds the open windows, and the services that they share with the running mode."""

import warnings
from functools import partial
from pathlib import Path
from typing import Protocol

import pygame

from ..core.errors import InputError
from ..optics.screen import DEFAULT_SIZE_PX
from ..ui.keys.commands import Command
from ..ui.menu import MenuListing
from ..ui.page import Action, Page
from ..ui.view import View
from ..world.level import DEFAULT_LEVEL, Level, load_level
from .devices.manager import Devices
from .game import Game
from .live_files import LiveFiles
from .mixer import Mixer
from .mode import Mode
from .window import Window

MAX_WINDOWS = 6
_CASCADE_PT = 48  # A new window opens this far below and to the right of the last, so that both can be seen.


class Features(Protocol):
    """Lists what the shell needs from the features, which it may not import. `game/app.py` provides it."""

    def explore_mode(self, desktop: "Desktop", show_level: Action | None) -> Mode:
        """Return the mode for looking around a level. It calls `show_level`, if that is given, as it enters."""

    def main_menu(self, desktop: "Desktop", window: Window) -> MenuListing:
        """Return the items of the main menu."""

    def open_feature(self, command: Command, desktop: "Desktop", window: Window) -> None:
        """Open the feature that a command names, such as the hunt or the drill, in one window."""

    def open_file(self, desktop: "Desktop", window: Window, path: str) -> bool:
        """Open a file that was dragged onto a window, such as a recording.

        Return False if no feature reads its kind.
        """


class Desktop:
    """Owns the windows, the input devices, the mixer and the watching of files, for one running game."""

    def __init__(self, game: Game, features: Features) -> None:
        self.game = game
        self.features = features
        self.windows: list[Window] = []
        self.files = LiveFiles(game, lambda: [window.view for window in self.windows])
        self.devices = Devices(game)
        self.mixer = Mixer(game.notices.warn)

    @property
    def focused_window(self) -> Window:
        """Return the window that has the keyboard, or the first window if none has it."""
        return next((window for window in self.windows if window.native.focused), self.windows[0])

    @property
    def visible_windows(self) -> list[Window]:
        return [window for window in self.windows if not window.minimised]

    def open(
        self, view: View, size: tuple[int, int] | None, default_size_pt: tuple[float, float] = DEFAULT_SIZE_PX
    ) -> Window:
        """Open a window. `size` is in physical pixels for the first window, and in points for any other."""
        if self.windows:
            window = Window(self.game, view, None, size or default_size_pt)
            window.confirmed = self.windows[-1].confirmed
            left, top = self.windows[-1].native.position
            window.native.position = left + _CASCADE_PT, top + _CASCADE_PT
        else:
            window = Window(self.game, view, size, default_size_pt)
        self.windows.append(window)
        return window

    def close(self, window: Window) -> None:
        self.capture_mouse(None)
        self.windows.remove(window)
        self.game.notices.clear_problem(window)
        window.native.destroy()
        self.game.mode.on_window_closed(window.view)

    def close_all(self) -> None:
        while self.windows:
            self.close(self.windows[-1])

    def explore(self, show_level: Action | None = None) -> None:
        """Request the mode for looking around. `show_level` sets up its world; without it, the world is kept."""
        self.game.modes.switch(self.features.explore_mode(self, show_level))

    def open_level(self, level: Level | None = None, view: View | None = None) -> None:
        """Request the mode for looking around a level, or around the default level if `level` is None.

        `view` belongs to the window that made the request. Only that window opens or closes its map as the level
        specifies.
        """
        self.explore(partial(self.files.open_level, level or load_level(DEFAULT_LEVEL), view))

    def drop_file(self, window: Window, path: str) -> None:
        """Open a file that the player dragged onto a window.

        Raise InputError, and change nothing, if it cannot be used.
        """
        if self.features.open_file(self, window, path):
            return
        if level := self.files.open_dropped_file(Path(path), window.view):
            if self.game.modes.has_suspended_mode:  # Opening the level would end a round that is being played.
                raise InputError(f"Leave {self.game.mode.name} first, and then drop the level again.")
            self.open_level(level, window.view)

    def open_page(self, window: Window, page: Page) -> None:
        """Open a page over the flight, showing the cursor and clearing any passing message."""
        self.capture_mouse(None)
        self.game.notices.say("")
        window.pages.push(page)

    def capture_mouse(self, window: Window | None) -> None:
        """Hide the cursor and let the mouse turn the camera of `window`. With None, show the cursor again."""
        if not any(each.view.mouse_captured != (each is window) for each in self.windows):
            return
        try:
            # pygame warns that this call is only for `set_mode`, but under SDL 2 it works with a Window too.
            with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
                pygame.mouse.set_relative_mode(window is not None)
        except pygame.error:
            self.game.notices.say("This desktop will not hide the cursor. Drag to look around instead.")
            return
        for each in self.windows:
            each.view.mouse_captured = each is window
