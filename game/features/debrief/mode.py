"""This module plays a recording in the window, and shows when the pilot could see the selected aircraft."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace
from functools import partial

from ...arguments.recordings import save_fight
from ...core.arrays import clamp
from ...core.errors import InputError
from ...core.jobs import BackgroundJob, Job, finish
from ...models.built_in import NONE
from ...models.model import Model
from ...models.sims import recording_sim, stored_sim
from ...optics.displays import screen_filling
from ...optics.screen import Screen
from ...shell.clock import SKIP_S
from ...shell.desktop import Desktop
from ...shell.mode import Mode
from ...ui.hud.hit_map import HitMap
from ...ui.keys.commands import Command
from ...ui.loading import LoadingPage
from ...ui.menu import Menu
from ...ui.page import Action
from ...ui.view import View
from ...ui.widgets import Point
from ...visibility.viewer import Viewer, player, real_pilot
from ...world.motion.flight_model import Stick
from .attention import Attention
from .cameras import PresenceTracker, RecordedView, place_chase_camera
from .gaze import gaze_of
from .losses import Loss
from .menus import DebriefMenus
from .pair_visibility import PairVisibility
from .pairs import pair_of, pairs_of
from .panel import LOSS_LEAD_IN_S, DebriefOverlay, PanelActions
from .tacview.encounters import CloseEncounter
from .tacview.given_sizes import GivenSize, remember_sizes
from .tacview.recording import LEAD_IN_S, Recording

# This many `PairVisibility` results are cached, in case the player selects an aircraft again.
_MAX_CACHED_CONTACTS = 16


class DebriefMode(Mode):
    """Replays a recording, and shows when one aircraft could be seen from another.

    The pilot's aircraft (`own`) is the one whose cockpit the player last sat in. The other is the one last selected.
    """

    name = "the debrief"
    shows_level = False
    overlay: DebriefOverlay

    def __init__(self, desktop: Desktop, recording: Recording, keep_model: bool, unsaved: str = "") -> None:
        """`unsaved` is the text of a fight that has just been flown, or "" if the recording has a file.

        Unless `keep_model` is True, the windows change to the model of the recording's sim, or else of the player's.
        """
        self.recording = recording
        self.world = recording.world()
        self.own = recording.player_row
        self.other: int | None = None
        self.unsaved = unsaved
        self.overlay = DebriefOverlay(recording)
        self._desktop = desktop
        self._game = desktop.game
        self._presence = PresenceTracker(self._game, recording)
        self._recorded_view = RecordedView(desktop)
        self._contacts: dict[Hashable, PairVisibility] = {}
        self._job = BackgroundJob()
        sim = recording_sim(recording.data_source, recording.data_recorder) or stored_sim()
        self._sim_model = sim.model if sim and not keep_model else None
        self._replaced_models: list[tuple[View, Model]] = []

    def enter(self) -> None:
        """Start the replay shortly before the first encounter."""
        game = self._game
        self._desktop.capture_mouse(None)
        game.show(self.world)
        for window in self._desktop.windows:
            window.view.open_level(game.world.level.start)
            if self._sim_model and not window.view.comparing:
                self._replaced_models.append((window.view, window.view.single_pane.model))
                window.view.set_model(self._sim_model)
        self._take_cockpit(self.own)
        self._go_to_start()
        game.notices.say("")
        for note in self.recording.notes:
            game.notices.warn(note)

    def exit(self) -> None:
        self._recorded_view.look_through(None)
        for view, model in self._replaced_models:
            if self._sim_model and view.single_pane.model == self._sim_model:
                view.swap_model(self._sim_model, model)
        self._game.notices.withdraw(self.recording.notes)
        self._game.notices.clear_problem(self)

    @property
    def encounters(self) -> tuple[CloseEncounter, ...]:
        return finish(self.recording.encounters(self.own))

    def watch_from(self, own: int) -> None:
        """Move to the cockpit of another aircraft, and go to its first encounter."""
        self._change_cockpit(own, self._go_to_start)

    def _go_to_start(self) -> None:
        if self.encounters:
            self.go_to(self.encounters[0])
        else:
            pairs = pairs_of(self.recording, self.own)
            self.watch(pairs[0].other if pairs else None, self.recording.start_s(self.own))

    def go_to(self, encounter: CloseEncounter) -> None:
        """Jump to shortly before an encounter, and zoom the timeline to it."""
        (first_s, last_s), (_, gone_s) = map(self.recording.motion.lifetime_s, (self.own, encounter.other))
        time_s = max(encounter.start_s - LEAD_IN_S, first_s)
        self.overlay.show_interval(time_s, encounter.nearest_s, min(last_s, gone_s))
        self.watch(encounter.other, time_s)

    def watch(self, other: int | None, time_s: float) -> None:
        """Jump to `time_s` in the player's own cockpit, with the view following aircraft `other`."""
        game = self._game
        self._presence.forget()
        game.camera_control.board(self.own)
        self.other = other
        game.select(other, follow=not self.overlay.own_eyes)
        self.seek(time_s)
        self.update(0)

    @property
    def losses(self) -> list[Loss] | None:
        """Return each time that the player lost the other aircraft, or None while that is being worked out."""
        if self.overlay.contact is None:
            return []
        attention = self.overlay.attention
        return attention.losses if attention and attention.final else None

    def find_losses(self) -> Job[None]:
        """Compute the visibility timelines until the player's losses of sight are known, or until that work fails."""
        while self.losses is None and self.work():
            yield

    def go_to_loss(self, loss: Loss) -> None:
        """Play from shortly before a loss of sight, through the player's own eyes if the recording has them."""
        self.overlay.own_eyes = self.overlay.gaze is not None
        self.watch(self.other, max(loss.from_s - LOSS_LEAD_IN_S, self.recording.motion.lifetime_s(self.own)[0]))
        self._game.set_paused(False)

    def seek(self, time_s: float) -> None:
        self._game.jump_to(clamp(time_s, 0, self.recording.duration_s))
        self._presence.update()

    def save(self) -> None:
        self._game.notices.say(f"Saved {save_fight(self.unsaved)}")
        self.unsaved = ""

    def give_size(self, size: GivenSize) -> None:
        """Give an aircraft type a size, judge the recording again, and remember the size."""
        self.recording.give_size(size)
        self._rebuild_world()
        remember_sizes([size], self._game.notices.say)

    def commands(self, view: View, hit_map: HitMap) -> Mapping[Command, Action]:
        eyes = {Command.FOLLOW: self._switch_eyes} if self.overlay.gaze and self.overlay.aboard else {}
        return {
            **eyes,
            Command.COCKPIT: self._board if self._game.camera_control.aboard is None else self._step_out,
            Command.MAIN_ACTION: self._open_menu,
            Command.RESTART: self._restart,
            Command.PAUSE: self._pause,
            Command.SKIP_BACK: lambda: self.seek(self._game.time_s - SKIP_S),
            Command.SKIP_FORWARD: lambda: self.seek(self._game.time_s + SKIP_S),
        }

    def step(self, time_s: float, stick: Stick) -> None:
        self._presence.release_absent(time_s)

    def update(self, elapsed_s: float) -> bool:
        game = self._game
        panel = self.overlay
        if ended := game.time_s > self.recording.duration_s:
            game.set_paused(True)
            game.jump_to(self.recording.duration_s)
        self._presence.update()
        if game.selected not in (None, self.own):
            self.other = game.selected
        self.world.focus_on(self.own, self.other)
        contact = self._contact()
        panel.judged_screen = self._flown_screen()
        viewers, you = self._viewers()
        if changed := (contact, viewers, you) != (panel.contact, panel.viewers, panel.you):
            panel.contact = contact
            panel.viewers = viewers
            panel.you = you
            panel.gaze = gaze_of(self.recording, self.own, you.screen)
            panel.attention = None
            self._job = BackgroundJob(self._analyse(contact, viewers, you) if contact else None)
            game.notices.clear_problem(self)
        panel.paused = game.paused
        panel.aboard = game.camera_control.aboard == self.own
        panel.slides_picture = panel.own_eyes and panel.aboard
        self._recorded_view.look_through(panel.gaze if panel.slides_picture else None)
        panel.follow(self.world, game.time_s, self.own, self.other)
        return ended or changed or not (game.paused or game.still)  # The clock runs even if no aircraft moves.

    def work(self) -> bool:
        try:
            return self._job.work()
        except InputError as error:
            self._job = BackgroundJob()
            self._game.notices.set_problem(self, f"{error} The strips cannot be finished.")
            return True

    @property
    def work_is_awaited(self) -> bool:
        return self._job.running and self._game.still

    def start_drag(self, hit_map: HitMap, at_px: Point) -> Callable[[Point], None] | None:
        return self.overlay.start_drag(hit_map, at_px, PanelActions(self.seek, self._list_losses))

    def _change_cockpit(self, own: int, then: Callable[[], None]) -> None:
        """Find an aircraft's encounters, take its cockpit, and call `then`. A page appears if that takes long."""

        def arrive() -> None:
            self._take_cockpit(own)
            then()

        def job() -> Job[Callable[[], None]]:
            yield from self.recording.encounters(own)
            return arrive

        name = f"the cockpit of {self.recording.fleet.names[own]}"
        self._desktop.focused_window.pages.push(LoadingPage(name, job()))

    def _take_cockpit(self, own: int) -> None:
        """Switch to the world of an aircraft, which has its own sun and airfield. The chosen weather is kept."""
        if own != self.own:
            self.own = own
            self._rebuild_world()
        self.overlay.own_eyes = own in self.recording.heads
        self.overlay.you = None  # This makes the next update find the new pilot's gaze.
        self.overlay.marks_s = [each.nearest_s for each in self.encounters]

    def _rebuild_world(self) -> None:
        self.world = self.recording.world(self.own)
        self._game.replace_world(self.world, 0)
        self._contacts.clear()

    def _analyse(self, contact: PairVisibility, viewers: list[Viewer], you: Viewer) -> Job[None]:
        """Work out when each viewer could see one aircraft. The player, who is the viewer `you`, is done first.

        Meanwhile, update the displayed losses of sight whenever the number of judged samples doubles.
        """
        shown_count = 0
        for _ in contact.fill([you], self._game.renderer):
            if (timeline := contact.timelines.get(you)) and timeline.judged_count > 2 * shown_count:
                shown_count = timeline.judged_count
                self.overlay.attention = Attention(contact, you, self.overlay.gaze)
            yield
        self.overlay.attention = Attention(contact, you, self.overlay.gaze)
        yield from contact.fill(viewers, self._game.renderer)

    def _contact(self) -> PairVisibility | None:
        """Return the selected aircraft's visibility from the cockpit in the present conditions, from an LRU cache."""
        game = self._game
        world = self.world
        ground = self.recording.ground
        if self.other is None or (pair := pair_of(self.recording, self.own, self.other)) is None:
            return None
        weather = world.chosen_visibility_m, world.chosen_cloud, world.chosen_sun, world.contrails_above_m
        key = pair, weather, ground.chosen_surface, ground.chosen_height_m, game.haze_mode
        cached = self._contacts.pop(key, None)
        self._contacts[key] = cached or PairVisibility(self.recording, world, pair, game.haze_mode)
        if len(self._contacts) > _MAX_CACHED_CONTACTS:
            del self._contacts[next(iter(self._contacts))]
        return self._contacts[key]

    def _flown_screen(self) -> Screen | None:
        """Return the screen on which another sim's recording was flown, or None if the window itself is to be judged.

        That is the player's described display, as in the `debrief` command. A small window would make him too small.
        """
        window = self._desktop.windows[0]
        pane = window.view.focused_pane
        monitor = self._game.monitor
        head = self.recording.heads.get(self.own)
        flown_in_tally = head is not None and head.has_field_of_view
        if flown_in_tally or pane.size_px or monitor.size_px in (None, window.surface.size):
            return None
        return screen_filling(monitor, fov_deg=None if monitor.px_per_deg else pane.fov_deg)

    def _viewers(self) -> tuple[list[Viewer], Viewer]:
        """Return the viewers that get a bar on the timeline, and which of them is the player with the current settings.

        They are a real pilot, the player at true size, and the player under each model of the first window.
        """
        window = self._desktop.windows[0]
        view = window.view
        screen = view.screen(view.focused_pane, window.surface.size, window.monitor)
        screen = replace(screen, fov_deg=view.focused_pane.fov_deg or Screen.fov_deg)  # A held zoom is ignored.
        screen = self.overlay.judged_screen or screen
        models = dict.fromkeys([NONE, *(pane.model for pane in view.panes)])
        return [real_pilot(), *(player(model, screen) for model in models)], player(view.focused_pane.model, screen)

    def _open_menu(self) -> None:
        self._desktop.open_page(self._desktop.focused_window, Menu(DebriefMenus(self._desktop, self).main))

    def _list_losses(self) -> None:
        self._desktop.open_page(self._desktop.focused_window, DebriefMenus(self._desktop, self).losses_page())

    def _switch_eyes(self) -> None:
        """Change between the player's recorded head and one that follows the other aircraft."""
        self.overlay.own_eyes = not self.overlay.own_eyes
        self._game.set_following(not self.overlay.own_eyes and self._game.selected is not None)

    def _restart(self) -> None:
        """Play the current encounter again from its start."""
        with_other = [each for each in self.encounters if each.other == self.other]
        if begun := [each for each in with_other if each.start_s - LEAD_IN_S <= self._game.time_s] or with_other[:1]:
            self.go_to(begun[-1])
        else:
            self.watch(self.other, self.recording.motion.lifetime_s(self.own)[0])
        self._game.set_paused(False)

    def _pause(self) -> None:
        if self._game.paused and self._game.time_s >= self.recording.duration_s:
            self._restart()
        else:
            self._game.set_paused(not self._game.paused)

    def _board(self) -> None:
        """Sit in the selected aircraft. If the pilot was looking for that aircraft, look back at the one just left."""
        game = self._game
        if game.select_something() and (chosen := game.selected) is not None:
            other = self.own if chosen == self.other else self.other
            self._change_cockpit(chosen, partial(self.watch, other, game.time_s))
            for window in self._desktop.windows:
                window.view.map.close_if_full()

    def _step_out(self) -> None:
        """Leave the cockpit for a view from behind the player's own aircraft."""
        place_chase_camera(self._game, self.recording, self.own, self._game.time_s)
        self._game.select(self.own, follow=True)
