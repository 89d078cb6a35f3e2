"""This module runs a fight in a window, from the merge to the end page."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from random import randrange

from ...models.sims import full_name
from ...shell.desktop import Desktop
from ...shell.mode import Mode
from ...shell.window import Window
from ...ui.hud.hit_map import HitMap
from ...ui.hud.viewports import Viewport
from ...ui.keys.commands import MODEL_COMMANDS, Command
from ...ui.menu import Menu
from ...ui.page import Action
from ...ui.view import View
from ...world.motion.flight_model import Stick
from ...world.motion.routes import Routes
from ...world.world import World
from . import sounds
from .aftermath import Aftermath
from .computer_pilot import SKILLS
from .duel import BANDIT, PLAYER, Duel
from .end_page import FightEndPage
from .logbook import LOGBOOK_FILE, log_fight
from .merges import OPENINGS, SEED_COUNT, Merge
from .overlay import FightOverlay, choose_banner
from .padlock import Padlock, UnseenCause
from .practice import AID_LEVELS, Wingman
from .recorder import FightRecorder, SaveRecording
from .setup_menu import FightSetup
from .snap_views import SNAP_COMMANDS, snap_target
from .speed_keeper import SpeedKeeper
from .summary import matchup_text, progress_text, sight_share, summarise_fight
from .tracers import Tracers

_ALLOWED_COMMANDS = frozenset(
    (
        *MODEL_COMMANDS,
        Command.NEXT_MODEL,
        Command.PREVIOUS_MODEL,
        Command.NARROWER_FOV,
        Command.WIDER_FOV,
        Command.PAUSE,
        Command.SCREENSHOT,
    )
)
# The fight has no use for the commands on the left, so their keys give those on the right.
_BORROWED_KEYS = {
    Command.ADD_PANE: Command.SNAP_UP,  # I
    Command.SKIP_BACK: Command.SNAP_LEFT,  # J
    Command.SKIP_FORWARD: Command.CHECK_SIX,  # K
    Command.LABELS: Command.SNAP_RIGHT,  # L
    Command.MAP: Command.MUTE,  # M
    Command.REMOVE_PANE: Command.KNOCK_IT_OFF,  # Backspace
}


def fight_page(desktop: Desktop, window: Window) -> Menu:
    """Return the set-up menu. During a fight, it starts from that fight's choices."""
    fight = desktop.game.mode if isinstance(desktop.game.mode, FightMode) else None

    def fly(merge: Merge) -> None:
        start_fight(desktop, window, _with_new_seed(merge), fight.recorder.auto_save if fight else None)

    return Menu(FightSetup(desktop, window, fight.merge if fight else None, fly).listing)


def start_fight(desktop: Desktop, window: Window, merge: Merge, save: SaveRecording | None = None) -> "FightMode":
    """Request a fight. `save` receives its recording, and that of each fight that follows it, however they end."""
    fight = FightMode(desktop, window, merge, save)
    desktop.game.modes.switch(fight)
    return fight


def _with_new_seed(merge: Merge) -> Merge:
    return replace(merge, seed=randrange(SEED_COUNT))


class FightMode(Mode):
    """Flies the player's aircraft against the computer's, and records at each step whether the bandit was seen."""

    name = "the fight"
    piloted = True
    can_rewind = False
    shows_level = False
    fair_view = True
    overlay: FightOverlay
    allowed_commands = _ALLOWED_COMMANDS
    borrowed_keys = _BORROWED_KEYS

    def __init__(self, desktop: Desktop, window: Window, merge: Merge, save: SaveRecording | None) -> None:
        level = merge.level()
        self.merge = merge
        self.logged = True  # If this is False, the result does not go into the player's logbook.
        self.duel = Duel(Routes(level), SKILLS[merge.skill], merge.seed)
        self.padlock = Padlock(desktop.game, desktop.mixer)
        self.aftermath: Aftermath | None = None
        self._aid_level = LOGBOOK_FILE.load(desktop.game.notices.warn).aid_level if merge.practice else 0
        self._wingman = Wingman(AID_LEVELS[self._aid_level])
        self.overlay = FightOverlay(self.duel, self.padlock, self._wingman)
        self._desktop = desktop
        self._game = desktop.game
        self._first_window = window
        self._world = World(level, self.duel.motion)
        self._tracers = Tracers(self.duel, merge.seed)
        self._world.trail_sources.append(self._tracers.at)
        self._speed_keeper = SpeedKeeper(self.duel.aircraft[PLAYER], desktop.game.stick_filter)
        self.recorder = FightRecorder(self._world, self.duel, matchup_text(merge, self.duel), save)
        self._viewport: Viewport | None = None  # This is the picture of the fight that the player last saw.
        # For each time step, this says why the bandit was not seen, or is None if he was.
        self._unseen_causes: list[UnseenCause | None] = []
        self._progress_text = ""

    def enter(self) -> None:
        game = self._game
        self._desktop.files.prepare_for_level(self._world.level, self._window.view)
        self._desktop.mixer.load(sounds.SOUNDS)
        game.show(self._world)
        self.overlay.gauges = self._speed_keeper.start()
        opening = OPENINGS[self.merge.opening].description
        game.notices.say(f"{opening} Press {{F}} when you see him. Roll toward him, and pull.")

    def exit(self) -> None:
        self._desktop.mixer.stop()
        self._speed_keeper.end()
        self.recorder.auto_save_once()

    @property
    def _window(self) -> Window:
        """Return the window in which the player's sight is judged: where the fight began, unless that has closed."""
        windows = self._desktop.windows
        return self._first_window if self._first_window in windows else windows[0]

    def commands(self, view: View, hit_map: HitMap) -> Mapping[Command, Action]:
        handlers: dict[Command, Action] = {
            Command.RESTART: self._restart,
            Command.KNOCK_IT_OFF: self._knock_it_off,
            Command.MUTE: self._toggle_mute,
        }
        if self.aftermath:  # The player may still be pressing the keys that turn the head, which now do nothing.
            handlers |= dict.fromkeys((*SNAP_COMMANDS, Command.FOLLOW, Command.RECENTRE), lambda: None)
            return handlers | {Command.MAIN_ACTION: self._skip_aftermath}
        handlers |= {each: partial(self._snap, each) for each in SNAP_COMMANDS}
        return handlers | dict.fromkeys((Command.FOLLOW, Command.MAIN_ACTION), self.padlock.press)

    def on_drawn(self, view: View, hit_map: HitMap) -> bool:
        if view is self._window.view and not self.aftermath:
            self._viewport = hit_map.viewports[0]
            self.recorder.note_frame(self._game.time_s, self._viewport)
        return False

    def step(self, time_s: float, stick: Stick) -> None:
        if self.aftermath:
            self.aftermath.step()
            return
        duel = self.duel
        player, bandit = duel.aircraft
        duel.step(stick)
        self._tracers.step()
        self.padlock.step()
        self._unseen_causes.append(self.padlock.lost_to)
        if self._wingman.step(player.state, bandit.state.position_m, self.padlock.seen_toward):
            self._desktop.mixer.play(sounds.radio_call)
        self.overlay.gauges = self._speed_keeper.step()
        self.overlay.banner = choose_banner(duel)
        if duel.outcome:
            self._conclude()

    def update(self, elapsed_s: float) -> bool:
        windows = self._desktop.visible_windows
        if self._game.paused or not windows or any(window.pages for window in windows):
            self._desktop.mixer.stop()
        else:
            self._desktop.mixer.set_loops(sounds.loop_volumes(self.duel))
        if self._window.pages:
            return False
        if self.aftermath and self.aftermath.finished:
            self._show_end()
            return True
        return not self.aftermath and self._viewport is not None and self.padlock.update(self._viewport, elapsed_s)

    def _snap(self, command: Command) -> None:
        self._game.set_following(False)
        self._game.camera_control.snap_to(snap_target(command, self._game.camera_control.head_goal))

    def _toggle_mute(self) -> None:
        self._desktop.mixer.toggle_mute()
        self._game.notices.say("Sound off. {M} brings it back." if self._desktop.mixer.muted else "Sound on.")

    def _conclude(self) -> None:
        """Start the aftermath of a fight that has just ended, and store its result."""
        outcome = self.duel.outcome
        assert outcome
        game = self._game
        self.aftermath = Aftermath(game, self.duel, outcome)
        self.overlay.gauges = None
        game.notices.say("")
        if outcome.winner is not None:
            self._desktop.mixer.play(sounds.victory if outcome.winner == PLAYER else sounds.defeat)
        if outcome.winner == PLAYER:
            game.select(BANDIT, follow=True)
        if self.logged:
            logbook = log_fight(
                self.merge, outcome, self.duel.time_s, sight_share(self._unseen_causes), game.notices.warn
            )
            self._progress_text = progress_text(self.merge, logbook, self._aid_level, self.duel.time_s)

    def _knock_it_off(self) -> None:
        """End the fight and debrief it. Cancelling the debrief's loading page leaves the end page."""
        if not self._unseen_causes:
            self._game.notices.say("There is nothing to debrief yet.")
            return
        if not self.aftermath:
            self.duel.knock_it_off()
            self._conclude()
        self._show_end()
        self._debrief()

    def _skip_aftermath(self) -> None:
        if self.aftermath and self.aftermath.can_skip:
            self._show_end()

    def _fly_again(self, merge: Merge) -> None:
        start_fight(self._desktop, self._window, _with_new_seed(merge), self.recorder.auto_save)

    def _restart(self) -> None:
        start_fight(self._desktop, self._window, self.merge, self.recorder.auto_save)

    def _show_end(self) -> None:
        window = self._window
        merge = self.merge
        outcome = self.duel.outcome
        assert outcome
        skills = list(SKILLS)
        choices: dict[str, Action] = {"Fight again": partial(self._fly_again, merge)}
        if outcome.winner == PLAYER and merge.skill != skills[-1]:
            better = skills[skills.index(merge.skill) + 1]
            choices = {f"Take on the {better}": partial(self._fly_again, replace(merge, skill=better))} | choices
        else:
            choices["Fly the same start"] = self._restart
        choices |= {
            "Debrief": self._debrief,
            "Save the recording": lambda: self._game.notices.say(self.recorder.save()),
            "Change the fight": lambda: window.pages.push(fight_page(self._desktop, window)),
            "Leave": self._leave,
        }
        model_name = full_name(window.view.focused_pane.model)
        summary = summarise_fight(self.duel, outcome, merge, self._unseen_causes, model_name, self._progress_text)
        self.overlay.banner = None
        self._desktop.open_page(window, FightEndPage(summary, choices, self._leave))
        self.recorder.auto_save_once()

    def _debrief(self) -> None:
        from ..debrief.opening import debrief_fight  # This is imported late to keep the launch short.

        debrief_fight(self._desktop, self.recorder.text(), "Your fight")

    def _leave(self) -> None:
        self._desktop.open_level(view=self._window.view)
