"""The activity: whose cockpit it is, whom it watches, and when."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace
from functools import partial

from ...arguments.recordings import save_fight
from ...core.errors import InputError
from ...core.formatting import clock_text
from ...core.jobs import Job, finish, work_on
from ...core.units import range_text
from ...models.built_in import NONE
from ...optics.screen import Screen
from ...shell.clock import SKIP_S
from ...shell.desktop import Desktop
from ...shell.game import Game
from ...shell.menus.weather import weather_listing
from ...shell.mode import Mode
from ...ui.hud.hit_map import HitMap
from ...ui.keys.commands import Command
from ...ui.loading import Loading
from ...ui.menu import Item, Listing, Menu
from ...ui.page import Action
from ...ui.widgets import Point
from ...visibility.viewer import Viewer, player, real_pilot
from ...world.motion.flight_model import Stick
from .cameras import SeatKeeper, stand_behind
from .contact import Contact
from .geometry import description, kind_text, pair_of, pairs_of
from .panel import DebriefOverlay
from .summary import LOOKED, weather_text
from .tacview.recording import ENCOUNTER_RANGE_M, LEAD_IN_S, CloseEncounter, Recording


def choices_listing(debrief: "DebriefMode", game: Game) -> Listing:
    recording = debrief.recording
    names = recording.fleet.names

    def about(row: int) -> str:
        first, last = map(clock_text, recording.lifetime_s(row))
        return f"{description(recording.fleet, row)}. In the recording from {first} to {last}."

    def item(row: int, choose: Action) -> Item:
        return Item(names[row], choose, about(row), kind_text(recording.fleet, row))

    def cockpits() -> Listing:
        items = [item(row, partial(debrief.watch_from, row)) for row in range(len(names))]
        return Listing("Whose cockpit", items, debrief.own)

    def others() -> Listing:
        pairs = pairs_of(recording, debrief.own)
        items = [
            item(other, partial(debrief.watch, other, min(max(game.time_s, start_s), end_s)))
            for _, other, start_s, end_s in pairs
        ]
        first = next((number for number, pair in enumerate(pairs) if pair.other == debrief.other), 0)
        return Listing("Whom to look for", items or [Item("Nobody else was there")], first)

    weather = f"{LOOKED} It assumes {weather_text(game.world, game.time_s)}."
    items = [
        Item("Cockpit", None, "The aircraft that you flew.", names[debrief.own], opens=cockpits),
        Item(
            "Looking for",
            None,
            "A click on an aircraft, or Tab, changes this too.",
            "nobody" if debrief.other is None else names[debrief.other],
            opens=others,
        ),
        Item("Weather and hour", None, weather, opens=partial(weather_listing, game)),
    ]
    if debrief.unsaved:
        items.append(Item("Save the recording", debrief.save, "To watch again, here or in Tacview."))
    encounters = [
        Item(
            f"{clock_text(each.start_s)}  {names[each.other]}",
            partial(debrief.go_to, each),
            f"Jump to this encounter, which is nearest at {clock_text(each.nearest_s)}. {about(each.other)}",
            f"nearest {range_text(each.nearest_m)}",
        )
        for each in debrief.encounters
    ]
    if not encounters:
        items.append(
            Item("No encounters", None, f"Nobody flew within {range_text(ENCOUNTER_RANGE_M)} of {names[debrief.own]}.")
        )
    coming = (number for number, each in enumerate(debrief.encounters) if each.start_s > game.time_s)
    return Listing("Debrief", [*items, *encounters], len(items) + next(coming, 0) if encounters else 0)


# of work, even with no time to spare: the player is waiting for it
_PLAYING_TURN_S = 0.004
_PAUSED_TURN_S = 0.016
_MOST_CONTACTS = 16  # kept, for a player who goes back to one


class DebriefMode(Mode):
    """The pair is the cockpit last sat in and the other aircraft last selected."""

    name = "the debrief"
    in_level = False
    overlay: DebriefOverlay

    def __init__(self, desktop: Desktop, recording: Recording, unsaved: str) -> None:
        """`unsaved` is the text of a fight just flown."""
        self.unsaved = unsaved
        self.recording = recording
        self._desktop = desktop
        self._game = desktop.game
        self.own = recording.player_row
        self.other: int | None = None
        self.overlay = DebriefOverlay(recording.duration_s)
        self._seat = SeatKeeper(self._game, recording)
        self._contacts: dict[Hashable, Contact] = {}
        self._job: Job[None] | None = None

    def begin(self, own: int) -> None:
        """Shortly before the first encounter."""
        game = self._game
        game.show(self.recording.world(own))
        for window in self._desktop.windows:
            window.view.open_level(game.world.level.start)
        self.own = own
        self._take_cockpit(own)
        self._from_the_start()
        game.notices.say("")
        for note in self.recording.notes:
            game.notices.warn(note)

    def end(self) -> None:
        self._game.notices.withdraw(self.recording.notes)
        self._game.notices.problems.pop(self, None)

    @property
    def encounters(self) -> tuple[CloseEncounter, ...]:
        return finish(self.recording.encounters(self.own))

    def watch_from(self, own: int) -> None:
        self._change_cockpit(own, self._from_the_start)

    def _from_the_start(self) -> None:
        if self.encounters:
            self.go_to(self.encounters[0])
        else:
            pairs = pairs_of(self.recording, self.own)
            self.watch(pairs[0].other if pairs else None, self.recording.start_s(self.own))

    def go_to(self, encounter: CloseEncounter) -> None:
        (first_s, last_s), (_, gone_s) = map(self.recording.lifetime_s, (self.own, encounter.other))
        time_s = max(encounter.start_s - LEAD_IN_S, first_s)
        self.overlay.show(time_s, encounter.nearest_s, min(last_s, gone_s))
        self.watch(encounter.other, time_s)

    def watch(self, other: int | None, time_s: float) -> None:
        """From the player's own cockpit, with the head turned to him."""
        game = self._game
        self._seat.forget()
        game.camera_control.board(self.own)
        self.other = other
        game.selected = other
        game.following = other is not None
        self.seek(time_s)
        self.update(0)

    def seek(self, time_s: float) -> None:
        self._game.jump_to(min(max(time_s, 0), self.recording.duration_s))
        self._seat.settle()

    def save(self) -> None:
        self._game.notices.say(f"Saved {save_fight(self.unsaved)}")
        self.unsaved = ""

    def commands(self) -> Mapping[Command, Callable[[], None]]:
        return {
            Command.COCKPIT: self._board if self._game.camera_control.aboard is None else self._step_out,
            Command.ACT: self._open_choices,
            Command.RESTART: self._restart,
            Command.PAUSE: self._pause,
            Command.EARLIER: lambda: self.seek(self._game.time_s - SKIP_S),
            Command.LATER: lambda: self.seek(self._game.time_s + SKIP_S),
        }

    def step(self, time_s: float, stick: Stick) -> None:
        self._seat.vacate(time_s)

    def update(self, elapsed_s: float) -> bool:
        game = self._game
        panel = self.overlay
        if ended := game.time_s > self.recording.duration_s:
            game.paused = True
            game.jump_to(self.recording.duration_s)
        self._seat.settle()
        if game.selected not in (None, self.own):
            self.other = game.selected
        contact = self._contact()
        viewers = self._viewers()
        if changed := (contact, viewers) != (panel.contact, panel.viewers):
            panel.contact = contact
            panel.viewers = viewers
            self._job = contact.filling(viewers) if contact else None
            game.notices.problems.pop(self, None)
        panel.follow(game.world, game.time_s, self.own, self.other)
        return ended or changed or not (game.paused or game.still)  # the clock runs even if no aircraft moves

    def work(self) -> bool:
        if self._job is None:
            return False
        try:
            if work_on(self._job, _PAUSED_TURN_S if self._game.still else _PLAYING_TURN_S):
                self._job = None
        except InputError as error:
            self._job = None
            self._game.notices.problems[self] = f"{error} The strips cannot be finished."
        return True

    def grab(self, frame: HitMap, at_px: Point) -> Callable[[Point], None] | None:
        return self.overlay.grab(frame, at_px, self.seek)

    def _change_cockpit(self, own: int, then: Callable[[], None]) -> None:
        """Among hundreds of aircraft its encounters take a while to find. Otherwise the page is never seen."""

        def arrive() -> None:
            self._take_cockpit(own)
            then()

        def job() -> Job[Callable[[], None]]:
            yield from self.recording.encounters(own)
            return arrive

        self._desktop.front.pages.push(Loading(f"the cockpit of {self.recording.fleet.names[own]}", job()))

    def _take_cockpit(self, own: int) -> None:
        """Each cockpit has its own sun and airfield. The player's weather goes along."""
        game = self._game
        before = self._game.world
        if own != self.own:
            self.own, game.world = own, self.recording.world(own)
            game.world.copy_choices(before, 0)
            self._contacts.clear()
        self.overlay.marks_s = [each.nearest_s for each in self.encounters]

    def _contact(self) -> Contact | None:
        game = self._game
        world = self._game.world
        if self.other is None or (pair := pair_of(self.recording, self.own, self.other)) is None:
            return None
        key = pair, world.chosen_visibility_m, world.chosen_cloud, world.chosen_sun, game.haze_mode
        kept = self._contacts.pop(key, None)
        self._contacts[key] = kept or Contact(world, pair, game.haze_mode, game.renderer)
        if len(self._contacts) > _MOST_CONTACTS:
            del self._contacts[next(iter(self._contacts))]
        return self._contacts[key]

    def _viewers(self) -> list[Viewer]:
        """A real pilot, and the player at true size and under each model in the first window."""
        if not self._desktop.windows:
            return self.overlay.viewers
        window = self._desktop.windows[0]
        view = window.view
        screen = view.screen(view.pane, window.surface.size, self._game.monitor)
        screen = replace(screen, fov_deg=view.pane.fov_deg or Screen.fov_deg)  # a quick zoom changes nothing
        models = dict.fromkeys([NONE, *(pane.model for pane in view.panes)])
        return [real_pilot(), *(player(model, screen) for model in models)]

    def _open_choices(self) -> None:
        self._desktop.open_page(self._desktop.front, Menu(partial(choices_listing, self, self._game)))

    def _restart(self) -> None:
        """The encounter that is being watched."""
        mine = [each for each in self.encounters if each.other == self.other]
        if begun := [each for each in mine if each.start_s - LEAD_IN_S <= self._game.time_s] or mine[:1]:
            self.go_to(begun[-1])
        else:
            self.watch(self.other, self.recording.lifetime_s(self.own)[0])
        self._game.paused = False

    def _pause(self) -> None:
        if self._game.paused and self._game.time_s >= self.recording.duration_s:
            self._restart()
        else:
            self._game.paused = not self._game.paused

    def _board(self) -> None:
        """The selected aircraft. Sitting in the other of the pair turns the pair round."""
        game = self._game
        if game.select_something() and (chosen := game.selected) is not None:
            other = self.own if chosen == self.other else self.other
            self._change_cockpit(chosen, partial(self.watch, other, game.time_s))
            for window in self._desktop.windows:
                window.view.map.close_full()

    def _step_out(self) -> None:
        game = self._game
        stand_behind(game, self.own, game.time_s)
        game.selected = self.own
        game.following = True
