"""This module builds the debrief's menus: the cockpit, whom to look for, the weather and ground, and the encounters."""

from dataclasses import replace
from functools import partial
from typing import Protocol

import numpy as np

from ...core.arrays import clamp
from ...core.formatting import clock_text
from ...core.jobs import Job
from ...core.stepping import available_directions, cycle_choice, next_stop
from ...core.units import altitude_text, height_unit, range_text
from ...shell.desktop import Desktop
from ...shell.menus.weather import weather_listing
from ...ui.loading import LoadingPage
from ...ui.menu import Menu, MenuItem, MenuListing
from ...ui.page import Action, Page
from ...visibility.target import GROUNDS
from .losses import Loss
from .pairs import aircraft_description, kind_text, pairs_of
from .summary import cause_text, loss_length_text, weather_text
from .tacview.encounters import ENCOUNTER_RANGE_M, CloseEncounter
from .tacview.given_sizes import GivenSize
from .tacview.recorded_world import RecordedWorld
from .tacview.recording import Recording
from .type_size_page import type_sizes_item

_GROUND_HEIGHTS = {"ft": (0, 250, *range(500, 16_001, 500)), "m": range(0, 5001, 100)}


class Debrief(Protocol):
    """Describes what the menus read and do in the running debrief."""

    recording: Recording
    world: RecordedWorld
    own: int
    other: int | None
    unsaved: str

    @property
    def encounters(self) -> tuple[CloseEncounter, ...]: ...

    @property
    def losses(self) -> list[Loss] | None: ...

    def find_losses(self) -> Job[None]: ...

    def go_to_loss(self, loss: Loss) -> None: ...

    def watch_from(self, own: int) -> None: ...

    def watch(self, other: int | None, time_s: float) -> None: ...

    def go_to(self, encounter: CloseEncounter) -> None: ...

    def save(self) -> None: ...

    def give_size(self, size: GivenSize) -> None: ...


class DebriefMenus:
    """Builds the listing of each of the debrief's menus from its present state."""

    def __init__(self, desktop: Desktop, debrief: Debrief) -> None:
        self._desktop = desktop
        self._game = desktop.game
        self._debrief = debrief
        self._recording = debrief.recording

    def main(self) -> MenuListing:
        """Return the debrief's menu: whose cockpit, whom to look for, the losses, the weather, and each encounter."""
        debrief = self._debrief
        time_s = self._game.time_s
        names = self._recording.fleet.names
        other_name = "nobody" if debrief.other is None else names[debrief.other]
        weather = f"The strips are for {weather_text(self._recording, debrief.world, time_s)}."
        losses = MenuItem("Where you lost him", None, "Each loss of sight, and where to look.", opens=self.losses_page)
        items = [
            MenuItem("Cockpit", None, "The aircraft that you flew.", names[debrief.own], opens=self._cockpits),
            MenuItem(
                "Looking for", None, "A click on an aircraft, or Tab, changes this too.", other_name, opens=self._others
            ),
            losses,
            MenuItem("Weather and ground", None, weather, opens=self._conditions),
        ]
        if sizes := type_sizes_item(self._recording, debrief.own, debrief.give_size):
            items.append(sizes)
        if debrief.unsaved:
            items.append(MenuItem("Save the recording", debrief.save, "To watch again, here or in Tacview."))
        if not (encounters := debrief.encounters):
            note = f"Nobody flew within {range_text(ENCOUNTER_RANGE_M)} of {names[debrief.own]}."
            return MenuListing("Debrief", [*items, MenuItem("No encounters", None, note)])
        upcoming = next((number for number, each in enumerate(encounters) if each.start_s > time_s), 0)
        first = items.index(losses) if debrief.own in self._recording.heads else len(items) + upcoming
        return MenuListing("Debrief", [*items, *map(self._encounter_item, encounters)], first)

    def losses_page(self) -> Page:
        """Return the list of losses, or a page that waits for them and then opens that list."""
        if self._debrief.losses is not None:
            return Menu(self._losses)

        def job() -> Job[Action]:
            yield from self._debrief.find_losses()
            return lambda: pages.push(Menu(self._losses))

        pages = self._desktop.focused_window.pages
        return LoadingPage("the list of losses", job())

    def _losses(self) -> MenuListing:
        debrief = self._debrief
        losses = debrief.losses or []
        items = [
            MenuItem(
                f"{clock_text(loss.from_s)}  {cause_text(loss.cause).capitalize()}",
                partial(debrief.go_to_loss, loss),
                loss.text,
                loss_length_text(loss),
            )
            for loss in losses
        ]
        nothing = MenuItem("No losses", None, "Tally found no time at which you had sight of him and then lost it.")
        upcoming = next((number for number, each in enumerate(losses) if each.from_s > self._game.time_s), 0)
        return MenuListing("Where you lost him", items or [nothing], upcoming)

    def _conditions(self) -> MenuListing:
        """Return the usual weather menu, with rows for the recording's ground."""
        weather = weather_listing(self._game)
        items = [*weather.items, self._height_item(), self._surface_item()]
        return replace(weather, title="Weather and ground", items=items)

    @property
    def _row_below(self) -> int:
        """Return the aircraft under which the ground is described: the one looked for, or else the pilot's own."""
        return self._debrief.own if self._debrief.other is None else self._debrief.other

    def _surface_item(self) -> MenuItem:
        ground = self._recording.ground

        def step_surface(step: int) -> None:
            ground.chosen_surface = cycle_choice(ground.chosen_surface, (None, *GROUNDS), step)

        surface = ground.surface_under(self._row_below, self._game.time_s) or "unknown"
        shown = surface.capitalize() if ground.chosen_surface else f"Auto: {surface}"
        return MenuItem("Surface", None, "Auto follows the recording, and then Tally's map.", shown, step_surface)

    def _height_item(self) -> MenuItem:
        ground = self._recording.ground
        automatic_m = -1.0  # This stop lies below all the heights, and stands for no choice.
        stops_m = [automatic_m, *(each * height_unit().size for each in _GROUND_HEIGHTS[height_unit().name])]
        chosen_m = automatic_m if ground.chosen_height_m is None else ground.chosen_height_m

        def step_height(step: int) -> None:
            next_m = next_stop(stops_m, chosen_m, step)
            ground.chosen_height_m = None if next_m == automatic_m else next_m

        found_m = float(ground.height_under_m(self._row_below, np.array([self._game.time_s]))[0])
        shown = f"Auto: {'unknown' if np.isnan(found_m) else altitude_text(found_m)}"
        if ground.chosen_height_m is not None:
            shown = altitude_text(chosen_m)
        note = "Above sea level. Step left past 0 for Auto."
        return MenuItem("Ground height", None, note, shown, step_height, available_directions(stops_m, chosen_m))

    def _cockpits(self) -> MenuListing:
        items = [
            self._aircraft_item(row, partial(self._debrief.watch_from, row))
            for row in range(len(self._recording.fleet))
        ]
        return MenuListing("Whose cockpit", items, self._debrief.own)

    def _others(self) -> MenuListing:
        pairs = pairs_of(self._recording, self._debrief.own)
        items = [
            self._aircraft_item(other, partial(self._debrief.watch, other, clamp(self._game.time_s, start_s, end_s)))
            for _, other, start_s, end_s in pairs
        ]
        first = next((number for number, pair in enumerate(pairs) if pair.other == self._debrief.other), 0)
        return MenuListing("Whom to look for", items or [MenuItem("Nobody else was there")], first)

    def _encounter_item(self, encounter: CloseEncounter) -> MenuItem:
        label = f"{clock_text(encounter.start_s)}  {self._recording.fleet.names[encounter.other]}"
        note = f"Jump to this encounter, which is nearest at {clock_text(encounter.nearest_s)}."
        nearest = f"nearest {range_text(encounter.nearest_m)}"
        return MenuItem(
            label, partial(self._debrief.go_to, encounter), f"{note} {self._aircraft_note(encounter.other)}", nearest
        )

    def _aircraft_item(self, row: int, choose: Action) -> MenuItem:
        fleet = self._recording.fleet
        return MenuItem(fleet.names[row], choose, self._aircraft_note(row), kind_text(fleet, row))

    def _aircraft_note(self, row: int) -> str:
        first, last = map(clock_text, self._recording.motion.lifetime_s(row))
        return f"{aircraft_description(self._recording.fleet, row)}. In the recording from {first} to {last}."
