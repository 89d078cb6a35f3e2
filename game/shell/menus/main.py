"""The main menu, and the lists of levels, models and panes that it leads to."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from ...core.errors import InputError
from ...core.folders import files_by_id, user_folder
from ...core.units import current_unit_system, set_unit_system
from ...models.catalogue import BUILT_IN
from ...models.sims import origin_text
from ...optics.settings import reload_monitor, remember_settings, size_and_distance_text
from ...ui.keys.bindings import keys_for
from ...ui.keys.commands import Command
from ...ui.menu import Item, Listing
from ...ui.page import Page
from ...ui.view import COMMON_SIZES_PX, Arrangement
from ...world.level import DEFAULT_LEVEL, load_level
from ..desktop import Desktop
from ..devices.pages import controls_listing
from ..window import Window
from .my_screen import ScreenMenus
from .weather import weather_listing

KEYED_MODELS = [
    BUILT_IN[each] for each in ("none", "serfoss", "chihirobelmo", "sanpat1", "sanpat1-clamped", "sanpat2", "matched")
]
_FOVS_DEG = (10, 20, 30, 45, 60, 75, 90, 110, 130)


class Menus:
    def __init__(self, desktop: Desktop, window: Window, carry_out: Callable[[Command], None]) -> None:
        self._desktop = desktop
        self._game = desktop.game
        self._view = window.view
        self._carry_out = carry_out
        self._window = window

    def main(self) -> Listing:
        """What a person came to do leads. Whatever the running activity would refuse is left out."""
        activity = self._game.activity
        level = self._game.world.level
        model = self._view.pane.model
        monitor = self._game.monitor = reload_monitor(self._game.monitor)
        screens = ScreenMenus(self._window)
        desk = "not set" if monitor.assumed else size_and_distance_text(monitor)

        def page(label: str, opens: Callable[[], Listing | Page], note: str, value: str = "") -> Item:
            return Item(label, None, note, value, opens=opens)

        def if_allowed(command: Command, item: Item) -> list[Item]:
            return [item] * activity.allows(command)

        items = [
            *[Item(f"Back to {activity.name}", lambda: None)] * bool(activity.name),
            page("Look around", self.levels, "Fly among aircraft in a level.", level.title * activity.in_level),
            *if_allowed(Command.NEXT_LAYOUT, page("Compare", self.layouts, "Several models or screens, side by side.")),
            page("Hunt", self._hunt, "Find the bandit before it finds you. Four minutes a sortie."),
            page("Fight", self._fight, "One against one. Lose sight, lose the fight."),
            page("Find my settings", screens.find_my_settings, "How far you see in your sim, and what to set there."),
            page("Judge a screenshot", self._judge, "Measure how visible an aircraft is in your own sim."),
            page(
                "Debrief a recording", self._recordings, "Replay a Tacview file or a fight: where did you lose sight?"
            ),
            *if_allowed(Command.DRILL, self._item("Spotting drill", Command.DRILL, "A two-minute test of your eyes.")),
            *if_allowed(Command.MODEL_MENU, page("Models", self.models, "How distant aircraft are drawn.", model.name)),
            *if_allowed(Command.WEATHER_MENU, page("Weather and hour", self.weather, "The sun, visibility and cloud.")),
            page("My screen", screens.my_screen, "Every figure about you depends on it.", desk),
            page("Options", self.options, "Units, a joystick, head tracking, the window and help."),
            self._item("Quit", Command.QUIT),
        ]
        return Listing("Tally", items)

    # These are imported only when chosen, to keep the launch short.

    def _hunt(self) -> Page:
        from ...features.training.hunt.mode import hunt_page

        return hunt_page(self._desktop, self._window)

    def _fight(self) -> Page:
        from ...features.fight.mode import fight_page

        return fight_page(self._desktop, self._window)

    def _judge(self) -> Page:
        from ...features.judge.page import judge_page

        return judge_page(self._window)

    def _recordings(self) -> Listing:
        from ...features.debrief.opening import recordings_listing

        return recordings_listing(self._desktop, self._window)

    def weather(self) -> Listing:
        return weather_listing(self._game)

    def options(self) -> Listing:
        controls = partial(controls_listing, self._desktop.devices)
        units = "nm, ft, kt" if current_unit_system() == "aviation" else "km, m, km/h"
        items = [
            Item("Units", None, "For ranges, heights and speeds, here and in commands.", units, self._switch_units),
            Item("Controls", None, "A gamepad, a joystick and head tracking.", opens=controls),
            self._item("Full screen", Command.FULL_SCREEN, "Fill the monitor, or go back to a window."),
            self._item("Screenshot", Command.SCREENSHOT, "Save a picture of the flight, with no menu."),
            self._item("Help", Command.HELP, "Every control."),
        ]
        return Listing("Options", items)

    def _switch_units(self, _: int) -> None:
        set_unit_system("metric" if current_unit_system() == "aviation" else "aviation")
        remember_settings({"units": current_unit_system()}, self._game.notices.warn)

    def _item(self, label: str, command: Command, note: str = "") -> Item:
        """Shows the command's first key, if it has one."""
        return Item(label, partial(self._carry_out, command), note, keys_for(command).split(", ")[0])

    def levels(self) -> Listing:
        items = []
        first = 0
        running = self._game.world.level.path
        files = files_by_id("level")
        files |= {} if running in files.values() or not self._game.activity.in_level else {running.name: running}
        for name, path in sorted(files.items(), key=lambda each: each[0] != DEFAULT_LEVEL):
            try:
                level = load_level(str(path))
            except InputError as error:
                items.append(Item(name, None, str(error).removeprefix(f"{path}: "), "has a mistake"))
                continue
            first = len(items) if path == running else first
            items.append(Item(level.title, partial(self._desktop.files.start, level, self._view), level.about, name))
        own = f"Drop a level on the window, or put it in {user_folder() / 'levels'}"
        return Listing("Levels", [*items, Item("Your own", None, own)], first)

    def models(self) -> Listing:
        models = self._desktop.files.models()
        view = self._view
        keys = {model: str(number) for number, model in enumerate(KEYED_MODELS, 1)}
        values = (" · ".join(filter(None, (origin_text(each), keys.get(each)))) for each in models)
        items = [Item(each.name, partial(view.set_model, each), each.summary, next(values)) for each in models]
        return Listing("Models", items, models.index(view.pane.model) if view.pane.model in models else 0)

    def layouts(self) -> Listing:
        def show(arrangement: Arrangement) -> None:
            self._view.show_layout(*arrangement)
            self._game.stage(self._view)

        note = "{C} steps through these. Click a pane's model, size or field of view to change it."
        return Listing(
            "Side by side", [Item(each.name, partial(show, each), note) for each in self._view.arrangements()]
        )

    def sizes(self) -> Listing:
        sizes_px = [None, (640, 480), *COMMON_SIZES_PX, (3440, 1440), (5760, 1080)]
        note = "The pane shows part of a screen of this size, pixel for pixel, as if that screen filled your monitor."
        return self._pane_page(
            "Screen size", "size_px", sizes_px, lambda size: "{}×{}".format(*size) if size else "This window", note
        )

    def fovs(self) -> Listing:
        note = "Across the pane's whole screen. {[} and {]} change it in small steps."
        return self._pane_page("Field of view", "fov_deg", _FOVS_DEG, "{}°".format, note)

    def _pane_page(
        self, title: str, key: str, choices: Sequence[Any], name: Callable[[Any], str], note: str
    ) -> Listing:
        view = self._view
        now = getattr(self._view.pane, key)
        items = [Item(name(each), partial(view.change, replace(view.pane, **{key: each})), note) for each in choices]
        return Listing(title, items, choices.index(now) if now in choices else 0)
