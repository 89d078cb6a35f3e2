"""This module builds the menus in which the player describes their monitor or headset."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from ...core.arrays import clamp
from ...core.stepping import available_directions, next_stop
from ...core.units import INCH_M
from ...optics.displays import DISPLAYS, HEADSET_NOTE, Display, matching_preset
from ...optics.screen import MAX_MONITORS, MAX_PIXELS, MAX_SIDE_PX
from ...optics.settings import monitor_labels, sensitivity_text
from ...ui.menu import MenuItem, MenuListing
from ...ui.page import Page
from ..window import Window

_DIAGONALS_IN = (7, 8, 10, 11.6, 12.5, 13.3, 14, 15.6, 16, 17.3, 19, 21.5, 24, 25, 27, 28, 32, 34, 38, 43, 49, 55, 65)
# The left and right keys step each field of the monitor through these values.
_STOPS = {
    "diagonal_m": [inches * INCH_M for inches in _DIAGONALS_IN],
    "distance_m": [cm / 100 for cm in (*range(25, 100, 5), *range(100, 200, 10), *range(200, 401, 50))],
    "sky_cd_m2": [20, 35, 50, 75, 100, 150, 200, 300, 400],
    "px_per_deg": range(10, 61),
}
_SIZES_PX = sorted(
    {(1280, 720), (1600, 900), (1920, 1200), (2560, 1080)}
    | {each.size_px for each in DISPLAYS.values() if each.across == 1 and not each.px_per_deg}
)
_NOTES = {
    "diagonal_m": "The diagonal of one whole monitor, not of this window.",
    "distance_m": "From your eye to the screen: about 55 cm for a laptop, and 70 cm for a desk monitor.",
    "sky_cd_m2": "How bright the sky is on your screen: about half of the monitor's white. 100 nits suits a lit room.",
    "px_per_deg": HEADSET_NOTE,
}


class ScreenMenus:
    """Builds the "My screen" menu and the list of displays, for one window. Every change is stored at once."""

    def __init__(self, window: Window) -> None:
        self._window = window
        self._game = window.game
        self._pages = window.pages

    def my_screen(self) -> MenuListing:
        monitor = self._game.reload_monitor()
        labels = monitor_labels(replace(monitor, across=1))

        def setting(label: str, field: str, value: str) -> MenuItem:
            directions = available_directions(_STOPS[field], getattr(monitor, field))
            return MenuItem(label, None, _NOTES[field], value, partial(self._step, field), directions)

        name = "not set" if monitor.assumed else display.name if (display := matching_preset(monitor)) else "your own"
        note = "Pick the nearest, or measure yours with a bank card."
        if self._window.on_another_monitor:
            note = f"This window may be on another monitor than the one described here. {note}"
        items = [MenuItem("Display", None, note, name, opens=self.displays)]
        if monitor.px_per_deg:
            items.append(setting("Pixels per degree", "px_per_deg", f"{monitor.px_per_deg:g}"))
        else:
            size = "{}×{}".format(*self._single_monitor_px())
            sizes_px = self._sizes_px()
            size_directions = available_directions(range(len(sizes_px)), sizes_px.index(self._single_monitor_px()))
            across = str(monitor.across)
            row_directions = available_directions((1, self.row_fields(across=MAX_MONITORS)["across"]), monitor.across)
            items += [
                MenuItem(
                    "Resolution", None, "Of one monitor, as your sim draws it.", size, self._step_size, size_directions
                ),
                setting("Monitor size", "diagonal_m", labels["screen"]),
                setting("Viewing distance", "distance_m", labels["distance"]),
                MenuItem(
                    "Monitors in a row", None, "That your sim draws across.", across, self._step_across, row_directions
                ),
            ]
        note = "To contrast. Every prediction for “you” uses it. Finish a detect round of the drill to measure yours."
        items += [
            setting("Brightness", "sky_cd_m2", labels["brightness"]),
            MenuItem("Your sensitivity", None, note, sensitivity_text(monitor.sensitivity)),
        ]
        if monitor.sensitivity != 1:
            note = "Forget the sensitivity that was measured."
            items.append(MenuItem("Reset to the usual eye", self._reset_sensitivity, note, keeps_open=True))
        return MenuListing("My screen", items)

    def displays(self, on_chosen: Callable[[], None] | None = None) -> MenuListing:
        """List the preset displays, those of this desktop's resolution first. Choosing one calls `on_chosen`."""
        on_chosen = on_chosen or self._pages.pop

        def item(display: Display) -> MenuItem:
            note = HEADSET_NOTE if display.px_per_deg else f"At {display.distance_cm:g} cm. My screen adjusts that."
            pick = partial(self._apply, display.monitor_fields, on_chosen)
            return MenuItem(display.name, pick, note, "{}×{}".format(*display.size_px), keeps_open=True)

        measure = MenuItem(
            "Measure with a bank card",
            None,
            "For any screen, to a tenth of an inch.",
            opens=partial(self._bank_card_page, on_chosen),
        )
        in_order = sorted(DISPLAYS.values(), key=lambda each: each.size_px != self._window.view.desktop_px)
        own = matching_preset(self._game.monitor)
        first = 1 + in_order.index(own) if own else 0
        return MenuListing("Which screen do you play on?", [measure, *map(item, in_order)], first)

    def _single_monitor_px(self) -> tuple[int, int]:
        """Return one monitor's resolution, as the player gave it or else as this desktop has it."""
        monitor = self._game.monitor
        screen = self._window.screen
        return monitor.single_monitor_px(monitor.size_px) if monitor.size_px else screen.desktop_px or screen.size_px

    def row_fields(self, single_px: tuple[int, int] | None = None, across: int | None = None) -> dict[str, Any]:
        """Return the monitor's fields `across` and `size_px` for a row, limited to what one picture can span."""
        width_px, height_px = single_px or self._single_monitor_px()
        max_across = min(MAX_MONITORS, MAX_SIDE_PX // width_px, MAX_PIXELS // (width_px * height_px))
        across = max(min(across or self._game.monitor.across, max_across), 1)
        return {"across": across, "size_px": (width_px * across, height_px)}

    def _bank_card_page(self, on_chosen: Callable[[], None]) -> Page:
        """Return the page that measures the monitor against a bank card."""
        from .bank_card import BankCardPage  # This is imported late to keep the launch short.

        screen = self._window.screen

        def on_measured(diagonal_m: float) -> None:
            changes = {"diagonal_m": diagonal_m, "px_per_deg": None, **self.row_fields(screen.desktop_px)}
            if self._game.monitor.assumed:  # With no distance known, take that of the preset nearest in size.
                desks = (each for each in DISPLAYS.values() if not each.px_per_deg)
                changes["distance_m"] = (
                    min(desks, key=lambda each: abs(each.diagonal_in * INCH_M - diagonal_m)).distance_cm / 100
                )
            self._pages.pop()
            self._apply(changes, on_chosen)

        return BankCardPage(screen, on_measured)

    def _apply(self, changes: dict[str, Any], on_chosen: Callable[[], None]) -> None:
        self._game.change_monitor(**changes)
        self._window.confirm_monitor()
        on_chosen()

    def _step(self, field: str, step: int) -> None:
        value = next_stop(_STOPS[field], getattr(self._game.monitor, field), step)
        if field == "diagonal_m":  # The resolution is stored too, so that a later run can recognise this monitor.
            single_px = self._window.screen.desktop_px if self._window.on_another_monitor else None
            self._game.change_monitor(diagonal_m=value, **self.row_fields(single_px))
            self._window.confirm_monitor()
        else:
            self._game.change_monitor(**{field: value})

    def _sizes_px(self) -> list[tuple[int, int]]:
        return sorted({self._single_monitor_px(), *_SIZES_PX})

    def _step_size(self, step: int) -> None:
        sizes_px = self._sizes_px()
        at = clamp(sizes_px.index(self._single_monitor_px()) + step, 0, len(sizes_px) - 1)
        self._game.change_monitor(**self.row_fields(sizes_px[at]))

    def _step_across(self, step: int) -> None:
        self._game.change_monitor(**self.row_fields(across=self._game.monitor.across + step))

    def _reset_sensitivity(self) -> None:
        self._game.notices.say("Predictions for you assume the usual eye again.")
        self._game.set_sensitivity(1.0)
