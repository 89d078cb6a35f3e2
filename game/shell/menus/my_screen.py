"""The menus that describe the player's screen and sim, and that lead to the advice for them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from ...core.errors import InputError
from ...core.folders import user_folder
from ...core.saving import save_timestamped
from ...core.stepping import available_directions, next_stop
from ...core.units import INCH_M
from ...models.sims import SIMS, Sim, find_sim
from ...optics.displays import DISPLAYS, HEADSET_NOTE, Display, matching_preset, screen_filling
from ...optics.screen import MAX_MONITORS, MAX_PIXELS, MAX_SIDE_PX
from ...optics.settings import monitor_labels, reload_monitor, remember_settings, sensitivity_text, stored_settings
from ...ui.keys.commands import PageKey
from ...ui.menu import Item, Listing, Menu
from ...ui.page import Page
from ...world.airframes.airframe import load_airframe
from ...world.level import DEFAULT_VISIBILITY_M
from ..window import Window

if TYPE_CHECKING:
    from ...features.advice.sim_advice import Advice

_DIAGONALS_IN = (7, 8, 10, 11.6, 12.5, 13.3, 14, 15.6, 16, 17.3, 19, 21.5, 24, 25, 27, 28, 32, 34, 38, 43, 49, 55, 65)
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
    def __init__(self, window: Window) -> None:
        self._window = window
        self._game = window.game
        self._pages = window.pages
        self._sim: Sim | None = None
        try:
            self._sim = find_sim(stored) if (stored := stored_settings().sim) else None
        except InputError as error:
            self._game.notices.warn(f"settings.toml: {error}")

    def my_screen(self) -> Listing:
        monitor = self._game.monitor = reload_monitor(self._game.monitor)
        words = monitor_labels(replace(monitor, across=1))

        def setting(label: str, field: str, value: str) -> Item:
            ways = available_directions(_STOPS[field], getattr(monitor, field))
            return Item(label, None, _NOTES[field], value, partial(self._step, field), ways)

        name = "not set" if monitor.assumed else display.name if (display := matching_preset(monitor)) else "your own"
        items = [
            Item("Display", None, "Pick the nearest, or measure yours with a bank card.", name, opens=self.displays)
        ]
        if monitor.px_per_deg:
            items.append(setting("Pixels per degree", "px_per_deg", f"{monitor.px_per_deg:g}"))
        else:
            size = "{}×{}".format(*self._one_px())
            sizes_px = self._sizes_px()
            size_ways = available_directions(range(len(sizes_px)), sizes_px.index(self._one_px()))
            across = str(monitor.across)
            row_ways = available_directions((1, self._row(across=MAX_MONITORS)["across"]), monitor.across)
            items += [
                Item("Resolution", None, "Of one monitor, as your sim draws it.", size, self._step_size, size_ways),
                setting("Monitor size", "diagonal_m", words["screen"]),
                setting("Viewing distance", "distance_m", words["distance"]),
                Item("Monitors in a row", None, "That your sim draws across.", across, self._step_across, row_ways),
            ]
        note = "To contrast. Every prediction for “you” uses it. Finish a detect round of the drill to measure yours."
        items += [
            setting("Brightness", "sky_cd_m2", words["brightness"]),
            Item("Your sensitivity", None, note, sensitivity_text(monitor.sensitivity)),
        ]
        if monitor.sensitivity != 1:
            note = "Forget the sensitivity that was measured."
            items.append(Item("Reset to the usual eye", self._reset_eye, note, stays=True))
        return Listing("My screen", items)

    def displays(self, then: Callable[[], None] | None = None) -> Listing:
        """Those of this desktop's resolution come first."""
        then = then or self._pages.pop

        def item(display: Display) -> Item:
            note = HEADSET_NOTE if display.px_per_deg else f"At {display.distance_cm:g} cm. My screen adjusts that."
            pick = partial(self._adopt, display.monitor_fields, then)
            return Item(display.name, pick, note, "{}×{}".format(*display.size_px), stays=True)

        measure = Item(
            "Measure with a bank card", None, "For any screen, to a tenth of an inch.", opens=partial(self._card, then)
        )
        in_order = sorted(DISPLAYS.values(), key=lambda each: each.size_px != self._window.view.desktop_px)
        own = matching_preset(self._game.monitor)
        first = 1 + in_order.index(own) if own else 0
        return Listing("Which screen do you play on?", [measure, *map(item, in_order)], first)

    def sims(self, then: Callable[[], None]) -> Listing:
        def pick(sim: Sim) -> None:
            self._sim = sim
            remember_settings({"sim": sim.id}, self._game.notices.warn, "Your sim")
            then()

        def note(sim: Sim) -> str:
            if not sim.aids:
                return "Aircraft at true size, with no aid."
            return (
                "Its formula is published."
                if sim.formula_is_published
                else "It publishes no formula, so Tally uses an imitation."
            )

        items = [Item(sim.name, partial(pick, sim), note(sim), stays=True) for sim in SIMS.values()]
        return Listing("Which sim do you fly?", items, list(SIMS).index(self._sim.id) if self._sim else 0)

    def find_my_settings(self) -> Page:
        """The advice, or the first question that it still needs answered."""
        self._game.monitor = reload_monitor(self._game.monitor)

        def onward() -> None:
            self._pages.replace(self.find_my_settings())

        if self._game.monitor.assumed:
            return Menu(partial(self.displays, onward))
        if self._sim is None:
            return Menu(partial(self.sims, onward))
        from ...features.advice.page import AdvicePage  # only now, to keep the launch short

        changes = {
            PageKey.TAB: ("Sim", lambda: self._pages.push(Menu(partial(self.sims, self._pages.pop)))),
            PageKey.SCREEN: ("My screen", lambda: self._pages.push(Menu(self.my_screen))),
        }
        return AdvicePage(self._advice, changes, self._save)

    def _advice(self, fov_deg: float | None) -> "Advice":
        from ...features.advice.sim_advice import Advice
        from ...optics.displays import row_fov_deg
        from ...visibility.ranking import Case

        monitor = self._game.monitor
        screen = screen_filling(monitor, None if monitor.px_per_deg else monitor.size_px or self._row()["size_px"])
        if not monitor.px_per_deg:
            screen = replace(screen, fov_deg=fov_deg or row_fov_deg(self._window.view.own_fov_deg, screen))
        return Advice(
            self._sim or SIMS["none"], Case(load_airframe("f16"), "side", DEFAULT_VISIBILITY_M, "rows", screen)
        )

    def _save(self, advice: "Advice", ending: str) -> None:
        from ...documents.html import as_html
        from ...features.advice.sim_document import advice_document
        from ...features.advice.sim_picture import advice_picture
        from ...render.pixels import png_bytes

        data = png_bytes(advice_picture(advice)) if ending == "png" else as_html(advice_document(advice)).encode()
        path = save_timestamped(user_folder() / "screenshots", f"advice-{advice.sim.id}-%Y%m%d.{ending}", data)
        self._game.notices.say(f"Saved {path}")

    def _one_px(self) -> tuple[int, int]:
        """One monitor's resolution: as the player gave it, or else as this desktop has it."""
        monitor = self._game.monitor
        screen = self._window.screen
        return monitor.single_monitor_px(monitor.size_px) if monitor.size_px else screen.desktop_px or screen.size_px

    def _row(self, one_px: tuple[int, int] | None = None, across: int | None = None) -> dict[str, Any]:
        """Changes to the monitor, with no more side by side than a picture can span."""
        width_px, height_px = one_px or self._one_px()
        most = min(MAX_MONITORS, MAX_SIDE_PX // width_px, MAX_PIXELS // (width_px * height_px))
        across = max(min(across or self._game.monitor.across, most), 1)
        return {"across": across, "size_px": (width_px * across, height_px)}

    def _card(self, then: Callable[[], None]) -> Page:
        from .bank_card import CardPage

        screen = self._window.screen

        def adopt(diagonal_m: float) -> None:
            changes = {"diagonal_m": diagonal_m, "px_per_deg": None, **self._row(screen.desktop_px)}
            if self._game.monitor.assumed:  # the usual distance for a screen of that size
                desks = (each for each in DISPLAYS.values() if not each.px_per_deg)
                changes["distance_m"] = (
                    min(desks, key=lambda each: abs(each.diagonal_in * INCH_M - diagonal_m)).distance_cm / 100
                )
            self._pages.pop()
            self._adopt(changes, then)

        return CardPage(screen, adopt)

    def _adopt(self, changes: dict[str, Any], then: Callable[[], None]) -> None:
        self._game.change_monitor(**changes)
        then()

    def _step(self, field: str, step: int) -> None:
        self._game.change_monitor(**{field: next_stop(_STOPS[field], getattr(self._game.monitor, field), step)})

    def _sizes_px(self) -> list[tuple[int, int]]:
        return sorted({self._one_px(), *_SIZES_PX})

    def _step_size(self, step: int) -> None:
        sizes_px = self._sizes_px()
        at = min(max(sizes_px.index(self._one_px()) + step, 0), len(sizes_px) - 1)
        self._game.change_monitor(**self._row(sizes_px[at]))

    def _step_across(self, step: int) -> None:
        self._game.change_monitor(**self._row(across=self._game.monitor.across + step))

    def _reset_eye(self) -> None:
        self._game.notices.say("Predictions for you assume the usual eye again.")
        self._game.set_sensitivity(1.0)
