"""This module runs the drill as a mode, in one window, over whatever the player was doing."""

from ....shell.desktop import Desktop
from ....shell.menus.my_screen import ScreenMenus
from ....shell.mode import Mode
from ....shell.window import Window
from ....ui.keys.commands import Command
from ....ui.page import Page
from ....ui.view import View
from ..setup_page import SetupOptions
from .round import DrillSettings
from .setup_page import DrillSetupPage


def start_drill(desktop: Desktop, window: Window) -> None:
    """Request the drill from inside the game, with the window's models ticked. Leaving returns to the flight."""
    game = desktop.game
    ticked = [pane.model for pane in window.view.panes]
    options = SetupOptions(ticked, desktop.files.models(), my_screen=ScreenMenus(window).my_screen)
    page = DrillSetupPage(options, DrillSettings(use_sensitivity=game.set_sensitivity), game.modes.pop)
    game.modes.push(DrillMode(desktop, window, page))


class DrillMode(Mode):
    """Shows the drill's pages in one window. Any other window shows the suspended flight."""

    name = "the drill"
    allowed_commands = frozenset([Command.SCREENSHOT])
    fair_view = True

    def __init__(self, desktop: Desktop, window: Window, first_page: Page) -> None:
        self._desktop = desktop
        self._window = window
        self._first_page = first_page
        self.overlay = desktop.game.mode.overlay
        self.shows_level = desktop.game.mode.shows_level

    def enter(self) -> None:
        self._desktop.open_page(self._window, self._first_page)

    def exit(self) -> None:
        self._window.pages.close()

    def on_window_closed(self, view: View) -> None:
        if view is self._window.view:
            self._desktop.game.modes.pop()
