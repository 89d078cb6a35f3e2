"""The hunt: a sortie's calls, searches and reveals, in one window."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Literal

import numpy as np

from ....core.errors import InputError
from ....core.jobs import Job, finish, step
from ....models.built_in import NONE
from ....models.model import Model
from ....optics.screen import MIN_FOV_DEG, Screen
from ....render.projection import Projection
from ....render.scenery.sky import PLAIN_SKY
from ....shell.desktop import Desktop
from ....shell.mode import Mode
from ....shell.window import Window
from ....ui.hud.hit_map import HitMap
from ....ui.keys.commands import Command
from ....ui.page import Page
from ....ui.view import QUICK_ZOOM_FACTOR, View
from ....ui.widgets import Point
from ....world.level import DEFAULT_LEVEL, CameraStart, Level, load_level
from ....world.world import World
from ..answers import Pointing
from .approach import LEAD, RUN_S, Closing, from_the_cockpit
from .cards import CallPage, PausePage
from .overlay import HuntOverlay
from .prediction import PredictedRange, foresee
from .reveal import AspectPage, RevealPage, TurnPage
from .sortie import HuntEncounter
from .stages import STAGES, HuntStage
from .state import HuntState
from .summary import SummaryPage
from .title import StagesPage

Phase = Literal["call", "search", "turn", "aspect", "reveal", "over"]

_DEAF_S = 0.4  # to a tally, as a search opens and after each one, so that a double click counts once
_TIMED_PHASES = ("search", "aspect")  # In these the range falls, and the score with it.
_REPLAY_PACE = 6.0
_REHEARSALS = 24  # moments of a run, at which its patches are measured ahead


def hunt_page(desktop: Desktop, window: Window) -> Page:
    """The way in from the menu, with the models on show ticked."""
    return Airbase(desktop, window, list(dict.fromkeys(pane.model for pane in window.view.panes))).page()


class Airbase:
    """What sorties leave from, and come back to."""

    def __init__(
        self,
        desktop: Desktop,
        window: Window,
        models: Sequence[Model],
        stage: HuntStage | None = None,
        seed: int | None = None,
        leave: Callable[[], None] | None = None,
    ) -> None:
        """Unless there is a way to `leave`, it goes back to the flight."""
        self.desktop = desktop
        self.window = window
        self.state = HuntState(stage or next(iter(STAGES.values())), models, desktop.files.models(), seed, not leave)
        self._level: Level | None = None  # that the first sortie took the place of
        self.leave = leave or self._go_back

    def screen(self) -> Screen:
        """At the player's own field of view, whatever the level's or the zoom."""
        return replace(self.window.screen, fov_deg=self.window.view.player_fov_deg)

    def page(self) -> Page:
        return StagesPage(self.state, self.screen, self.take_off, self.leave)

    def take_off(self) -> None:
        game = self.desktop.game
        if game.mode.shows_level:
            self._level = game.world.level
        game.modes.switch(HuntMode(self))

    def _go_back(self) -> None:
        desktop = self.desktop
        if isinstance(desktop.game.mode, HuntMode):
            desktop.explore(
                partial(desktop.files.reopen_level, self._level or load_level(DEFAULT_LEVEL), self.window.view)
            )
        else:
            self.window.pages.pop()


class HuntMode(Mode):
    """Runs one sortie in one window: for each encounter a call, a search, a question of aspect and a reveal."""

    name = "the hunt"
    allowed_commands = frozenset()
    can_rewind = False
    shows_level = False
    fair_view = True
    overlay: HuntOverlay
    _closing: Closing  # from a tally on

    def __init__(self, base: Airbase) -> None:
        self._base = base
        self._state = base.state
        self._window = base.window
        self._game = base.desktop.game
        self.foresights: dict[int, PredictedRange] = {}  # by the encounter's number
        self._predictions: deque[Job[None]] = deque()

    def enter(self) -> None:
        base = self._base
        view = self._window.view
        self._game.notices.say("")
        view.show_layout(None)
        view.open_level(CameraStart())
        self.sortie = self._state.new_sortie()
        self._screen = base.screen()  # that the last search ended on
        self._aiming = view.mouse_captured  # to be put back for each search
        self._call()

    def _enter(self, phase: Phase, page: Page | None) -> None:
        self.phase = phase
        self.overlay.searching = phase == "search"
        self._window.pages.close()
        if page:
            self._cover(page)
        elif self._aiming:
            self._base.desktop.capture_mouse(self._window)

    def _cover(self, page: Page) -> None:
        self._base.desktop.capture_mouse(None)
        self._window.pages.push(page)

    def _call(self) -> None:
        self.encounter = encounter = self.sortie.next_encounter()
        self.overlay = HuntOverlay(self.sortie, encounter, self._hides)
        self._game.show(encounter.approach.world)
        self._rehearsal: Job[None] | None = self._rehearse(encounter)
        self._enter("call", CallPage(self.sortie, encounter, self._search, self._pause, self._finish))

    def _rehearse(self, encounter: HuntEncounter) -> Job[None]:
        """Draws the run unseen, so that no frame stalls on meeting the bandit. It is the same work under any model."""
        screen = self._base.screen()
        scratch = np.zeros((8, 8), np.uint32)
        corner_px = screen.width_px // 2 - 4, screen.height_px // 2 - 4
        screens = screen, replace(screen, fov_deg=max(screen.fov_deg / QUICK_ZOOM_FACTOR, MIN_FOV_DEG))
        for model in self.sortie.models:
            _ = model.fingerprint  # or it would be worked out as the first answer is saved
            for time_s in np.linspace(0, RUN_S, _REHEARSALS).tolist():
                lines = encounter.approach.looking_at(time_s)
                for each in screens:
                    yield
                    drawn = Projection(lines, each, model).draw_list
                    self._game.renderer.draw_aircraft(scratch, corner_px, drawn, PLAIN_SKY)

    def _search(self) -> None:
        try:
            if self._rehearsal:
                finish(self._rehearsal)
        except InputError as error:
            self._finish(error)
            return
        self._game.jump_to(0)
        self._game.camera_control.recentre()
        self._rehearsal = None
        self._deaf_s = _DEAF_S
        self._enter("search", None)

    def _hides(self, frame: HitMap) -> bool:
        """Only the hunt's own window shows a search, and only while time runs."""
        held = self.phase == "search" and any(window.pages for window in self._base.desktop.windows)
        return held or frame is not self._window.hit_map

    def allows(self, command: Command) -> bool:
        """Refuse a screenshot while the score is falling, because the player could study it during a pause."""
        return super().allows(command) or (command is Command.SCREENSHOT and self.phase not in _TIMED_PHASES)

    def on_window_closed(self, view: View) -> None:
        if view is self._window.view:
            self._base.desktop.open_level()

    def on_drawn(self, view: View, hit_map: HitMap) -> bool:
        """End the sortie if the model had no value, so that a bandit drawn at true size is not scored."""
        if view is not self._window.view or not hit_map.formula_errors:
            return False
        self._finish(hit_map.formula_errors[-1])
        return True

    def commands(self, view: View, hit_map: HitMap) -> dict[Command, Callable[[], None]]:
        pauses = dict.fromkeys((Command.MENU, Command.HELP, Command.PAUSE), self._pause)
        return {Command.MAIN_ACTION: partial(self._tally_at_crosshair, hit_map), **pauses}

    def _pause(self) -> None:
        if not (self.phase == "over" or isinstance(self._window.pages.top, PausePage)):
            self._cover(PausePage(self.sortie, self.encounter, self._finish))

    def _tally_at_crosshair(self, frame: HitMap) -> None:
        if frame.viewports:
            self.click(frame, frame.viewports[0].centre_px)

    def click(self, frame: HitMap, at_px: Point) -> bool:
        viewport = frame.viewports[0]
        encounter = self.encounter
        if self.phase != "search" or self._deaf_s > 0 or self._hides(frame) or not viewport.rect.collidepoint(at_px):
            return True
        self._screen = self._base.screen()
        wrong_before = encounter.wrong_clicks
        encounter.tally(viewport.projection, at_px)
        encounter.zoomed = viewport.projection.screen.fov_deg < self._screen.fov_deg
        self._deaf_s = _DEAF_S
        self.overlay.wrong_at_px = at_px if encounter.wrong_clicks > wrong_before else None
        if encounter.all_found:
            self._closing = encounter.approach.closing(viewport.projection.sightlines.scene.traffic)
            self._enter("turn", TurnPage(encounter, self._ask, self._pause))
        elif encounter.over:
            self._reveal()
        return True

    def _watch(self, bandit: int) -> None:
        self._game.select(bandit, follow=True)

    def _ask(self) -> None:
        self._game.show(World(self.sortie.stage.level, self._closing))
        self._watch(LEAD)
        self._window.view.quick_zoom = True
        self._enter("aspect", AspectPage(self.encounter, self._answer, self._pause))

    def _answer(self, pointing: Pointing) -> None:
        self.encounter.answer, self.encounter.answer_m = pointing, round(self._closing.range_m(self._game.time_s), 1)
        self._reveal()

    def _reveal(self) -> None:
        encounter = self.encounter
        sortie = self.sortie
        game = self._game
        self._state.recorder.add(sortie.close(encounter, self._screen))
        if warning := self._state.warning:
            game.notices.warn(warning)
        self._predictions.appendleft(self._predict(encounter, self._screen))
        self.overlay.revealed = True
        if sortie.blind:
            self.overlay.model = NONE
        if not encounter.all_found:
            self._watch(next(each for each in encounter.approach.bandits if each not in encounter.found_m))
            game.jump_to(0)
        seen = partial(self.foresights.get, encounter.number)
        carry_on = self._finish if sortie.finished else self._call
        pose = from_the_cockpit(game.world.at(game.time_s))
        self._enter("reveal", RevealPage(sortie, encounter, pose, seen, lambda: game.time_s, carry_on, self._pause))

    def _predict(self, encounter: HuntEncounter, screen: Screen) -> Job[None]:
        try:
            job = foresee(encounter.approach, encounter.model, screen, self._game.renderer)
            self.foresights[encounter.number] = yield from job
        except InputError as error:
            self._state.fault = f"No prediction: {error}"

    def _finish(self, fault: InputError | None = None) -> None:
        """`fault` is that of a user's model that could not be drawn."""
        state = self._state
        base = self._base
        state.fault = str(fault) if fault else state.fault
        self._rehearsal = None
        self._game.notices.problems.pop(self._window, None)
        self._enter("over", base.page())
        if self.sortie.sightings:
            state.keep(self.sortie.sightings)
            self._cover(SummaryPage(state, self.sortie, self.foresights, base.take_off, self._window.pages.pop))

    def update(self, elapsed_s: float) -> bool:
        window = self._window
        game = self._game
        if self.phase in ("call", "over") or window.covered:
            return False
        if self.phase == "search":
            self._update_search(elapsed_s)
        else:
            # A page holds the game's clock, so time is moved from here.
            window.view.quick_zoom = True
            step_s = min(elapsed_s, 0.1)
            if self.phase == "aspect":
                game.jump_to(min(game.time_s + step_s, self._closing.run_s))
            elif not self.encounter.all_found:
                game.jump_to((game.time_s + _REPLAY_PACE * step_s) % RUN_S)
        return False

    def _update_search(self, elapsed_s: float) -> None:
        self._aiming, self._deaf_s = self._window.view.mouse_captured, self._deaf_s - elapsed_s
        if self._deaf_s < -_DEAF_S:
            self.overlay.wrong_at_px = None
        if self._game.time_s >= RUN_S:
            self._screen = self._base.screen()
            self._reveal()

    def work(self) -> bool:
        """None during a search, whose frames must not depend on anything unseen."""
        if self._rehearsal:
            try:
                self._rehearsal = None if step(self._rehearsal) else self._rehearsal
            except InputError as error:
                self._finish(error)
        elif not self._predictions or self.phase in _TIMED_PHASES:
            return False
        elif step(self._predictions[0]):
            self._predictions.popleft()
        return True
