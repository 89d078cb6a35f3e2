"""The fight, from the merge to its end page."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from random import randrange

from ...core.formatting import clock_text
from ...core.jobs import finish
from ...shell.camera_control import StickFilter
from ...shell.desktop import Desktop
from ...shell.fair_view import impose_fair_view
from ...shell.mode import Mode
from ...shell.window import Window
from ...ui.hud.frame_state import FrameState
from ...ui.hud.gauges import STICK_KEYS, Call, FlyingOverlay, gauges_of, ground_warning, stick_hints
from ...ui.hud.hit_map import HitMap
from ...ui.keys.bindings import Binding, Hint, key_hint, named
from ...ui.keys.commands import MODEL_COMMANDS, Command
from ...ui.menu import Menu
from ...ui.page import Action
from ...ui.text import AMBER, GREEN, MUTED, RED, Colour
from ...world.level import DEFAULT_LEVEL, load_level
from ...world.motion.flight_model import Stick
from ...world.motion.routes import Routes
from ...world.motion.vectors import clamp
from ...world.world import World
from .computer_pilot import SKILLS
from .duel import BANDIT, HOLD_S, MAX_FIGHT_S, PLAYER, Duel, FightOutcome
from .end_page import FightEnd
from .merges import OPENINGS, SEED_COUNT, Merge
from .padlock import Loss, Padlock
from .setup_menu import SetUp
from .summary import describe, story_of, title_of

_LAST_LOOK_S = 1.5  # before the end page, so that a key meant for the fight chooses nothing on it


def fight_page(desktop: Desktop, window: Window) -> Menu:
    """The set-up, which starts from the fight that is on, if one is."""
    if isinstance(fight := desktop.game.activity, FightMode):
        return Menu(SetUp(fight.merge, fight.again).listing)
    return Menu(SetUp(Merge(), lambda merge: start_fight(desktop, window, _afresh(merge))).listing)


def _afresh(merge: Merge) -> Merge:
    return replace(merge, seed=randrange(SEED_COUNT))


def start_fight(
    desktop: Desktop, window: Window, merge: Merge, keep: Callable[[str], None] | None = None
) -> "FightMode":
    """`keep` is given the recording of this fight, and of each that follows it, however they end."""
    desktop.files.start(merge.level(), window.view)
    return FightMode(desktop, window, merge, keep)


class _Overlay(FlyingOverlay):
    bare = True
    title = "The fight"
    head_up = False  # its figures would cover him just as he comes to the nose
    keys = (
        *STICK_KEYS,
        Binding("Drag, arrows", "look around; Shift is faster"),
        Binding("{F}", "padlock him, if you see him"),
        Binding("Space", "look ahead"),
        Binding("{Z}, {[} {]}", "zoom, field of view"),
        Binding("1–7", "how he is drawn"),
        Binding("{P}, {R}", "pause, restart"),
    )

    def __init__(self, duel: Duel, padlock: Padlock) -> None:
        self._duel = duel
        self._padlock = padlock

    def hints(self) -> tuple[Hint, ...]:
        return (
            *stick_hints(),
            key_hint(Command.FOLLOW, "release" if self._padlock.holds else "padlock"),
            key_hint(Command.RECENTRE, "look ahead"),
            Hint(named("{Q}{E}"), "throttle"),
            Hint("Drag", "look"),
            Hint(named("{Z}"), "zoom"),
            key_hint(Command.PAUSE, "pause"),
        )

    def status(self, moment: FrameState, frame: HitMap) -> list[tuple[str, Colour]]:
        padlock = self._padlock
        lock = (
            ("Losing him", AMBER)
            if padlock.slipping
            else ("Padlock", GREEN)
            if padlock.holds
            else ("No padlock", MUTED)
        )
        left = f"{clock_text(MAX_FIGHT_S - self._duel.time_s)} left"
        return [
            ("Paused", AMBER) if moment.paused else lock,
            (f"{left} · {frame.viewports[0].projection.model.name}", MUTED),
        ]


class FightMode(Mode):
    """Making one starts it."""

    name = "the fight"
    flown = True
    rewinds = False
    in_level = False
    overlay: _Overlay
    only = frozenset(
        (
            *MODEL_COMMANDS,
            Command.NEXT_MODEL,
            Command.PREVIOUS_MODEL,
            Command.NARROWER,
            Command.WIDER,
            Command.PAUSE,
            Command.SCREENSHOT,
        )
    )

    def __init__(self, desktop: Desktop, window: Window, merge: Merge, keep: Callable[[str], None] | None) -> None:
        self._desktop = desktop
        self._game = desktop.game
        self._first_window = window
        self.merge = merge
        self._keep = keep
        self._kept = False
        level = merge.level()
        game = desktop.game
        self.duel = Duel(Routes(level), SKILLS[merge.skill], merge.seed)
        self.padlock = Padlock(game)
        self.overlay = _Overlay(self.duel, self.padlock)
        self._losses: list[Loss | None] = []  # one for each step
        self._over_s = 0.0
        self._saved = ""
        game.engage(self)
        self._put_back = impose_fair_view(game)
        self._world = World(level, self.duel.motion)
        game.show(self._world)
        game.stick_filter = StickFilter()  # with nothing left of the last pull
        game.stick_filter.throttle = self._auto_throttle()
        self._automatic: float | None = game.stick_filter.throttle  # until the player moves it
        self.overlay.gauges = gauges_of(self.duel.aircraft[PLAYER], game.stick_filter.throttle, True)
        game.notices.say(
            f"{OPENINGS[merge.opening].description} Press {{F}} when you see him. Roll toward him, and pull."
        )

    @property
    def _window(self) -> Window:
        """The one that the fight is judged in."""
        windows = self._desktop.windows
        return self._first_window if self._first_window in windows else windows[0]

    def commands(self) -> Mapping[Command, Callable[[], None]]:
        return {Command.FOLLOW: self.padlock.press, Command.ACT: self.padlock.press, Command.RESTART: self._restart}

    def step(self, time_s: float, stick: Stick) -> None:
        duel = self.duel
        overlay = self.overlay
        if duel.outcome:
            return
        duel.step(stick)
        self.padlock.step()
        self._losses.append(self.padlock.lost_to)
        if stick.throttle == self._automatic:
            self._automatic = self._game.stick_filter.throttle = self._auto_throttle()
        else:
            self._automatic = None
        overlay.gauges = gauges_of(duel.aircraft[PLAYER], stick.throttle, self._automatic is not None)
        overlay.call = self._call()

    def _auto_throttle(self) -> float:
        """For the corner speed, so that four keys are enough. It stays off the stops, so that either key moves it."""
        you = self.duel.aircraft[PLAYER]
        return clamp(8 * (1.15 - you.state.speed_mps / you.model.corner_mps(you.state.position_m[2])), 0.001, 0.999)

    def _call(self) -> Call | None:
        duel = self.duel
        if outcome := duel.outcome:
            return Call(title_of(outcome), {PLAYER: GREEN, BANDIT: RED, None: AMBER}[outcome.winner])
        if warning := ground_warning(duel.aircraft[PLAYER]):
            return warning
        for side, words, colour in ((BANDIT, "Break!", RED), (PLAYER, "Hold him", GREEN)):
            if held_s := duel.held_s(side):
                return Call(f"{words}  {HOLD_S - held_s // 1:.0f}", colour, held_s / HOLD_S)
        return None

    def update(self, elapsed_s: float) -> bool:
        if not self._desktop.windows or (window := self._window).pages:
            return False
        if outcome := self.duel.outcome:
            self._keep_recording()
            self._over_s += elapsed_s
            if self._over_s >= _LAST_LOOK_S:
                self._show_end(outcome)
            return True
        drawn = window.painter.frame.viewports
        is_ours = bool(drawn) and drawn[0].projection.sightlines.scene.traffic.fleet is self.duel.motion.fleet
        return is_ours and self.padlock.look(drawn[0], elapsed_s)

    def end(self) -> None:
        self._put_back()
        self._keep_recording()

    def recording(self) -> str:
        from ..debrief.tacview.writer import write_recording  # only now, to keep the launch short

        return finish(write_recording(self._world, 0.0, self.duel.time_s, PLAYER, describe(self.merge, self.duel)))

    def again(self, merge: Merge) -> None:
        self._fly(_afresh(merge))

    def _restart(self) -> None:
        self._fly(self.merge)

    def _fly(self, merge: Merge) -> None:
        FightMode(self._desktop, self._window, merge, self._keep)

    def _keep_recording(self) -> None:
        if self._keep and not self._kept:
            self._kept = True
            self._keep(self.recording())

    def _show_end(self, outcome: FightOutcome) -> None:
        window = self._window
        merge = self.merge
        skills = list(SKILLS)
        choices: dict[str, Action] = {"Fight again": partial(self.again, merge)}
        if outcome.winner == PLAYER and merge.skill != skills[-1]:
            better = skills[skills.index(merge.skill) + 1]
            choices = {f"Take on the {better}": partial(self.again, replace(merge, skill=better))} | choices
        else:
            choices["Fly the same start"] = self._restart
        choices |= {
            "Debrief": self._debrief,
            "Save the recording": self._save,
            "Change the fight": lambda: window.pages.push(fight_page(self._desktop, window)),
            "Leave": self._leave,
        }
        story = story_of(self.duel, outcome, merge, self._losses, window.view.pane.model.name)
        self.overlay.call = None
        self._desktop.open_page(window, FightEnd(story, choices, self._leave))

    def _debrief(self) -> None:
        from ..debrief.opening import debrief_fight  # only now, to keep the launch short

        debrief_fight(self._desktop, self.recording(), "Your fight")

    def _save(self) -> None:
        from ...arguments.recordings import save_fight  # only now, to keep the launch short

        self._saved = self._saved or f"Saved {save_fight(self.recording())}"
        self._game.notices.say(self._saved)

    def _leave(self) -> None:
        self._desktop.files.start(load_level(DEFAULT_LEVEL), self._window.view)
