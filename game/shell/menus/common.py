"""This module builds the menus of levels, models, panes and options."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from ...core.errors import InputError
from ...core.folders import files_by_id, user_folder
from ...core.units import current_unit_system, set_unit_system
from ...models.built_in import MATCHED, SCALING_MODELS
from ...models.sims import origin_text
from ...optics.settings import remember_settings
from ...ui.keys.bindings import key_names_for
from ...ui.keys.commands import Command
from ...ui.menu import MenuItem, MenuListing
from ...ui.view import COMMON_SIZES_PX, LayoutChoice
from ...world.level import DEFAULT_LEVEL, load_level
from ..desktop import Desktop
from ..devices.pages import controls_listing
from ..window import Window
from .weather import weather_listing

# The number keys 1 to 7 choose these models.
KEYED_MODELS = (*SCALING_MODELS, MATCHED)
_FOVS_DEG = (10, 20, 30, 45, 60, 75, 90, 110, 130)


class Menus:
    """Builds each menu's items for one window, from the state of the game at the time of the call."""

    def __init__(self, desktop: Desktop, window: Window, run_command: Callable[[Command], None]) -> None:
        self._desktop = desktop
        self._game = desktop.game
        self._view = window.view
        self._run_command = run_command

    def weather(self) -> MenuListing:
        return weather_listing(self._game)

    def options(self) -> MenuListing:
        controls = partial(controls_listing, self._desktop.devices)
        mixer = self._desktop.mixer
        sound = "Off" if mixer.muted else "On"
        units = "nm, ft, kt" if current_unit_system() == "aviation" else "km, m, km/h"
        items = [
            MenuItem("Units", None, "For ranges, heights and speeds, here and in commands.", units, self._switch_units),
            MenuItem("Controls", None, "A gamepad, a joystick and head tracking.", opens=controls),
            MenuItem("Sound", None, "Wind, buffet and guns in the fight.", sound, lambda _: mixer.toggle_mute()),
            self.command_item("Full screen", Command.FULL_SCREEN, "Fill the monitor, or go back to a window."),
            self.command_item("Screenshot", Command.SCREENSHOT, "Save a picture of the flight, with no menu."),
            self.command_item("Help", Command.HELP, "Every control."),
        ]
        return MenuListing("Options", items)

    def _switch_units(self, _: int) -> None:
        set_unit_system("metric" if current_unit_system() == "aviation" else "aviation")
        remember_settings({"units": current_unit_system()}, self._game.notices.warn)

    def command_item(self, label: str, command: Command, note: str = "") -> MenuItem:
        """Return an item that runs a command, and that shows the command's first key if it has one."""
        return MenuItem(label, partial(self._run_command, command), note, key_names_for(command).split(", ")[0])

    def levels(self) -> MenuListing:
        """List the built-in levels and the user's, the default first. A level with a mistake shows its error."""
        items = []
        first = 0
        running = self._game.world.level.path
        files = files_by_id("level")
        if self._game.mode.shows_level and running not in files.values():
            files |= {running.name: running}
        for name, path in sorted(files.items(), key=lambda each: each[0] != DEFAULT_LEVEL):
            try:
                level = load_level(str(path))
            except InputError as error:
                items.append(MenuItem(name, None, str(error).removeprefix(f"{path}: "), "has a mistake"))
                continue
            first = len(items) if path == running else first
            items.append(MenuItem(level.title, partial(self._desktop.open_level, level, self._view), level.about, name))
        own = f"Drop a level on the window, or put it in {user_folder() / 'levels'}"
        return MenuListing("Look around: choose a level", [*items, MenuItem("Your own", None, own)], first)

    def models(self) -> MenuListing:
        models = self._desktop.files.models()
        view = self._view
        keys = {model: f"key {number}" for number, model in enumerate(KEYED_MODELS, 1)}
        items = []
        for model in models:
            details = [text for text in (origin_text(model), keys.get(model)) if text and text != model.name]
            items.append(MenuItem(model.name, partial(view.set_model, model), model.summary, " · ".join(details)))
        shown = view.focused_pane.model
        return MenuListing("Models", items, models.index(shown) if shown in models else 0)

    def layouts(self) -> MenuListing:
        def show(choice: LayoutChoice) -> None:
            self._view.show_layout(*choice)
            self._game.aim_panes(self._view)

        note = "{C} steps through these. Click a pane's model, size or field of view to change it."
        return MenuListing(
            "Compare side by side",
            [MenuItem(each.name, partial(show, each), note) for each in self._view.layout_choices()],
        )

    def sizes(self) -> MenuListing:
        sizes_px = [None, (640, 480), *COMMON_SIZES_PX, (3440, 1440), (5760, 1080)]
        note = "The pane shows part of a screen of this size, pixel for pixel, as if that screen filled your monitor."
        return self._pane_listing(
            "Screen size", "size_px", sizes_px, lambda size: "{}×{}".format(*size) if size else "This window", note
        )

    def fovs(self) -> MenuListing:
        note = "Across the pane's whole screen. {[} and {]} change it in small steps."
        return self._pane_listing("Field of view", "fov_deg", _FOVS_DEG, "{}°".format, note)

    def _pane_listing(
        self, title: str, key: str, choices: Sequence[Any], name: Callable[[Any], str], note: str
    ) -> MenuListing:
        """List the values that the field `key` of the focused pane can take. `name` gives each value's label."""
        view = self._view
        now = getattr(view.focused_pane, key)
        items = [
            MenuItem(name(each), partial(view.replace_focused_pane, replace(view.focused_pane, **{key: each})), note)
            for each in choices
        ]
        return MenuListing(title, items, choices.index(now) if now in choices else 0)
