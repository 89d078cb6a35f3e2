"""What the menus offer."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from ...core.errors import InputError
from ...core.folders import catalogue, home
from ...core.saving import save, unused
from ...core.units import INCH_M
from ...models.catalogue import BUILT_IN
from ...optics.settings import monitor_text, monitor_words, remember_monitor
from ...render.pixels import png
from ...ui.screens.help import Help
from ...ui.screens.menu import Item, Page
from ...world.level import DEFAULT_LEVEL, load_level
from ..windows.desktop import Desktop
from ..windows.panes import COMMON_SIZES_PX
from ..windows.view import Arrangement
from ..windows.window import Window

KEYED_MODELS = list(BUILT_IN.values())[:7]
_FOVS_DEG = (10, 20, 30, 45, 60, 75, 90, 110, 130)
# For each of the monitor's settings: its label, its field, what the menu steps through, and a note.
_MONITOR_SETTINGS = {
    "screen": (
        "Monitor size",
        "diagonal_m",
        [
            inches * INCH_M
            for inches in (
                10,
                11.6,
                12.5,
                13.3,
                14,
                15.6,
                16,
                17.3,
                19,
                21.5,
                24,
                25,
                27,
                28,
                32,
                34,
                38,
                43,
                49,
                55,
                65,
            )
        ],
        "The diagonal of the whole monitor, not of this window. The default is a 14 in laptop.",
    ),
    "distance": (
        "Viewing distance",
        "distance_m",
        [cm / 100 for cm in (*range(25, 100, 5), *range(100, 200, 10), *range(200, 401, 50))],
        "From your eye to the screen: about 55 cm for a laptop, and 70 cm for a desk monitor.",
    ),
    "brightness": (
        "Brightness",
        "sky_cd_m2",
        [20, 35, 50, 75, 100, 150, 200, 300, 400],
        "How bright the sky is on your screen: about half of the monitor's white. 100 nits suits a lit room.",
    ),
}


def step_along(stops: Sequence[float], value: float, step: int) -> float:
    """The next stop above or below a value, which need not be a stop itself."""
    further = [stop for stop in stops if (stop - value) * step > 1e-6]
    return min(further, key=lambda stop: abs(stop - value), default=value)


class Pages:
    def __init__(self, desktop: Desktop, window: Window) -> None:
        self._desktop, self._window = desktop, window
        self._game, self._view = desktop.game, window.view

    def main(self) -> Page:
        game = self._game
        return Page(
            "Tally",
            [
                Item("Resume", lambda: None, game.world.level.about),
                Item("Levels", lambda: self.levels, "Choose what to look at.", game.world.level.title),
                Item(
                    "Models", lambda: self.models, "Choose how distant aircraft are drawn.", self._view.pane.model.name
                ),
                Item("Compare side by side", lambda: self.layouts, "The same instant under several models or screens."),
                Item(
                    "My screen",
                    lambda: self.monitor,
                    "Predictions and the matched model depend on it.",
                    monitor_text(game.monitor).split(",")[0],
                ),
                Item("Spotting drill", self._drill, "A two-minute game that measures how far you really see."),
                Item(
                    "Full screen", self._window.toggle_full_screen, "Fill the monitor, or go back to a window.", "F11"
                ),
                Item("Screenshot", self._screenshot_of_flight, "Save a picture of the flight, with no menu.", "F12"),
                Item("Help", self._help, "Every control.", "F1"),
                Item("Quit", self._desktop.close_all),
            ],
        )

    def levels(self) -> Page:
        items, first = [], 0
        running, files = self._game.world.level.path, catalogue("level")
        files |= {} if running in files.values() else {running.name: running}
        for name, path in sorted(files.items(), key=lambda each: each[0] != DEFAULT_LEVEL):
            try:
                level = load_level(str(path))
            except InputError as error:
                items.append(Item(name, None, str(error).removeprefix(f"{path}: "), "has a mistake"))
                continue
            first = len(items) if path == running else first
            items.append(Item(level.title, partial(self._desktop.files.start, level, self._view), level.about, name))
        own = f"Drop a level on the window, or put it in {home() / 'levels'}"
        return Page("Levels", [*items, Item("Your own", None, own)], first)

    def models(self) -> Page:
        models, view = self._desktop.files.models(), self._view
        keys = {model: str(number) for number, model in enumerate(KEYED_MODELS, 1)}
        items = [Item(each.name, partial(view.set_model, each), each.summary, keys.get(each, "")) for each in models]
        return Page("Models", items, models.index(view.pane.model) if view.pane.model in models else 0)

    def layouts(self) -> Page:
        def show(arrangement: Arrangement) -> None:
            self._view.show_layout(*arrangement)
            self._game.stage(self._view)

        note = "{C} steps through these. Click a pane's model, size or field of view to change it."
        return Page("Side by side", [Item(each.name, partial(show, each), note) for each in self._view.arrangements()])

    def sizes(self) -> Page:
        sizes_px = [None, (640, 480), *COMMON_SIZES_PX, (3440, 1440), (5760, 1080)]
        note = "The pane shows part of a screen of this size, pixel for pixel, as if that screen filled your monitor."
        return self._pane_page(
            "Screen size", "size_px", sizes_px, lambda size: "{}×{}".format(*size) if size else "This window", note
        )

    def fovs(self) -> Page:
        note = "Across the pane's whole screen. {[} and {]} change it in small steps."
        return self._pane_page("Field of view", "fov_deg", _FOVS_DEG, "{}°".format, note)

    def _pane_page(self, title: str, key: str, choices: Sequence[Any], name: Callable[[Any], str], note: str) -> Page:
        view, now = self._view, getattr(self._view.pane, key)
        items = [Item(name(each), partial(view.change, replace(view.pane, **{key: each})), note) for each in choices]
        return Page(title, items, choices.index(now) if now in choices else 0)

    def monitor(self) -> Page:
        words = monitor_words(self._game.monitor)
        return Page(
            "My screen",
            [
                Item(label, None, note, words[key], partial(self._adjust_monitor, field, stops))
                for key, (label, field, stops, note) in _MONITOR_SETTINGS.items()
            ],
        )

    def _adjust_monitor(self, field: str, stops: Sequence[float], step: int) -> None:
        game = self._game
        change = {field: step_along(stops, getattr(game.monitor, field), step)}
        game.monitor = replace(game.monitor, **change)
        remember_monitor(change, game.notices.warn)

    def screenshot(self) -> None:
        self._game.notices.say("")
        self._window.draw(self._game.sightlines())
        path = unused(home() / "screenshots" / time.strftime("tally-%Y%m%d-%H%M%S.png"))
        save(path, png(self._window.surface))
        self._game.notices.say(f"Saved {path}")

    def _screenshot_of_flight(self) -> None:
        self._window.overlay = None
        self.screenshot()

    def _help(self) -> None:
        self._window.overlay = Help()

    def _drill(self) -> None:
        from ...ui.screens.drill.overlay import Drill  # only now, to keep the launch short

        on_show = list(dict.fromkeys(pane.model for pane in self._view.panes))
        self._window.overlay = Drill("detect", on_show, self._desktop.files.models())
