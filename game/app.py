"""This module joins the features to the shell: it builds the main menu, and hands dropped files to their features.

Each feature is imported only when the player chooses it, to keep the launch short.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from .arguments.files import is_picture, recording_path
from .features.explore.mode import ExploreMode
from .models.sims import stored_sim
from .optics.settings import size_and_distance_text
from .shell.commands import menus_for
from .shell.desktop import Desktop
from .shell.menus.my_screen import ScreenMenus
from .shell.menus.my_sim import sims_listing
from .shell.mode import Mode
from .shell.window import Window
from .ui.keys.commands import Command
from .ui.menu import MenuItem, MenuListing
from .ui.page import Action, Page

_SIM_NOTE = "The hunt, the fight and the debrief draw aircraft as this sim does."


class App:
    """Provides the shell with every feature of the game. It implements the protocol `shell.desktop.Features`."""

    def explore_mode(self, desktop: Desktop, show_level: Action | None) -> Mode:
        return ExploreMode(desktop, show_level)

    def main_menu(self, desktop: Desktop, window: Window) -> MenuListing:
        """Return the main menu, without the items whose commands the running mode would refuse."""
        game = desktop.game
        mode = game.mode
        menus = menus_for(desktop, window)
        monitor = game.monitor
        level_title = game.world.level.title if mode.shows_level else ""
        screen_text = "not set" if monitor.assumed else size_and_distance_text(monitor)
        if window.on_another_monitor:
            screen_text += "?"

        def submenu(label: str, opens: Callable[[], MenuListing | Page], note: str, value: str = "") -> MenuItem:
            return MenuItem(label, None, note, value, opens=opens)

        def feature(label: str, opens: Callable[[Desktop, Window], MenuListing | Page], note: str) -> MenuItem:
            return submenu(label, partial(opens, desktop, window), note)

        def if_allowed(command: Command, item: MenuItem) -> list[MenuItem]:
            return [item] if mode.allows(command) else []

        sim = stored_sim()
        model_name = window.view.focused_pane.model.name
        groups = {
            "Play": [
                *([MenuItem(f"Back to {mode.name}", lambda: None)] if mode.name else []),
                feature("Hunt", _hunt, "Find the bandit before he finds you. Four minutes a sortie."),
                feature("Fight", _fight, "One against one. Lose sight, lose the fight."),
                *if_allowed(
                    Command.DRILL,
                    menus.command_item("Spotting drill", Command.DRILL, "A two-minute test of your eyes."),
                ),
            ],
            "Your sim": [
                feature("Find my settings", _advice, "What to set in your sim, and how far you then see."),
                feature("Debrief a recording", _debrief, "Replay a Tacview file or a fight: where did you lose sight?"),
                feature("Judge a screenshot", _judge, "Measure how visible an aircraft is in your own sim."),
            ],
            "Explore": [
                submenu("Look around", menus.levels, "Fly among aircraft in a level.", level_title),
                *if_allowed(
                    Command.NEXT_LAYOUT,
                    submenu("Compare", menus.layouts, "Several sims, models or screens, side by side."),
                ),
                *if_allowed(
                    Command.MODEL_MENU, submenu("Models", menus.models, "How distant aircraft are drawn.", model_name)
                ),
                *if_allowed(
                    Command.WEATHER_MENU,
                    submenu("Weather and hour", menus.weather, "The sun, visibility, cloud and land."),
                ),
            ],
            "Set up": [
                submenu("My sim", partial(sims_listing, window), _SIM_NOTE, sim.name if sim else "not set"),
                submenu(
                    "My screen", ScreenMenus(window).my_screen, "Every figure about you depends on it.", screen_text
                ),
                submenu("Options", menus.options, "Units, a joystick, head tracking, sound and help."),
                menus.command_item("Quit", Command.QUIT),
            ],
        }
        return MenuListing.of_groups("Tally", groups)

    def open_feature(self, command: Command, desktop: Desktop, window: Window) -> None:
        if command is Command.DRILL:
            from .features.training.drill.mode import start_drill

            start_drill(desktop, window)
        else:
            first_page = {Command.HUNT: _hunt, Command.FIGHT: _fight, Command.ADVICE: _advice}[command]
            desktop.open_page(window, first_page(desktop, window))

    def open_file(self, desktop: Desktop, window: Window, path: str) -> bool:
        if is_picture(path):
            from .features.judge.page import open_picture

            open_picture(desktop, window, Path(path))
            return True
        if recording := recording_path(path):
            from .features.debrief.opening import open_recording

            open_recording(desktop, window, recording)
            return True
        return False


def _hunt(desktop: Desktop, window: Window) -> Page:
    from .features.training.hunt.setup_page import hunt_page

    return hunt_page(desktop, window)


def _fight(desktop: Desktop, window: Window) -> Page:
    from .features.fight.mode import fight_page

    return fight_page(desktop, window)


def _advice(desktop: Desktop, window: Window) -> Page:
    from .features.advice.menu import AdviceMenus

    return AdviceMenus(window, partial(_judge, desktop, window)).first_page()


def _judge(_: Desktop, window: Window) -> Page:
    from .features.judge.page import judge_page

    return judge_page(window)


def _debrief(desktop: Desktop, window: Window) -> MenuListing:
    from .features.debrief.opening import recordings_listing

    return recordings_listing(desktop, window)
