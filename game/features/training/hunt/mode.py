"""This module runs a round of the hunt as a mode, in one window."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Literal

import numpy as np

from ....core.errors import InputError
from ....core.jobs import Job, finish, step
from ....models.built_in import NONE
from ....optics.screen import MIN_FOV_DEG, Screen
from ....render.projection import Projection
from ....render.scenery.sky import PLAIN_SKY
from ....shell.desktop import Desktop
from ....shell.mode import Mode
from ....shell.window import Window
from ....ui.hud.hit_map import HitMap
from ....ui.keys.commands import Command
from ....ui.page import Action, Page
from ....ui.view import QUICK_ZOOM_FACTOR, View
from ....ui.widgets import Point
from ....world.level import CameraStart
from ....world.world import World
from ..answers import Pointing
from ..setup_page import SetupPage
from .approach import LEAD, RUN_S, Closing, cockpit_sightlines
from .encounter_pages import AspectPage, BriefingPage, PausePage, RevealPage, TurnPage
from .overlay import HuntOverlay
from .prediction import PredictedRange, predict_ranges
from .results import HuntResult
from .results_page import HuntResultsPage
from .round import HuntEncounter, HuntRound
from .stages import HuntStage

HuntPhase = Literal["call", "search", "turn", "aspect", "reveal", "over"]

# Clicks are ignored for this long as a search opens and after each click, so that a double click counts once.
_DEBOUNCE_S = 0.4
_TIMED_PHASES = ("search", "aspect")  # In these phases the bandit keeps closing, so the points on offer keep falling.
_REPLAY_PACE = 6.0
_WARM_UP_SAMPLES = 24  # The bandit's patches are computed in advance at this many times along its approach.


def unzoomed_screen(window: Window) -> Screen:
    """Return the window's screen at the player's own field of view, ignoring the level's and any zoom."""
    return replace(window.screen, fov_deg=window.view.player_fov_deg)


class HuntMode(Mode):
    """Runs one round of the hunt in one window.

    Each encounter has a briefing, a search, a question on which way the bandit points, and a page with the score.
    """

    name = "the hunt"
    allowed_commands = frozenset()
    can_rewind = False
    shows_level = False
    fair_view = True
    overlay: HuntOverlay
    _closing: Closing  # This moves the aircraft after the search. It is set when the last bandit is found.

    def __init__(
        self, desktop: Desktop, window: Window, setup: SetupPage[HuntResult], stage: HuntStage, start_next_stage: Action
    ) -> None:
        """Take the models and the seed from `setup`, which is shown again when the round ends."""
        self.setup = setup
        self._desktop = desktop
        self._window = window
        self._game = desktop.game
        self._stage = stage
        self._start_next_stage = start_next_stage
        self._predictions: dict[int, PredictedRange] = {}  # The keys are the encounters' numbers.
        self._prediction_jobs: deque[Job[None]] = deque()

    def enter(self) -> None:
        view = self._window.view
        self._game.notices.say("")
        view.show_layout(None)
        view.open_level(CameraStart())
        self.setup.model_error = None
        self.round = HuntRound(self._stage, self.setup.model_list.ticked, self.setup.seed)
        self._screen = unzoomed_screen(self._window)  # This is the screen on which the last search ended.
        self._mouse_was_captured = view.mouse_captured  # The mouse is captured again for each search if this is True.
        self._start_call()

    def _enter_phase(self, phase: HuntPhase, page: Page | None) -> None:
        self.phase = phase
        self.overlay.searching = phase == "search"
        self._window.pages.close()
        if page:
            self._open_page(page)
        elif self._mouse_was_captured:
            self._desktop.capture_mouse(self._window)

    def _open_page(self, page: Page) -> None:
        self._desktop.capture_mouse(None)
        self._window.pages.push(page)

    def _start_call(self) -> None:
        self.encounter = encounter = self.round.next_encounter()
        self.overlay = HuntOverlay(self.round, encounter, self._hides_sky)
        self._game.show(encounter.approach.world)
        self._warm_up: Job[None] | None = self._warm_patch_cache(encounter)
        self._enter_phase("call", BriefingPage(self.round, encounter, self._start_search, self._pause, self._finish))

    def _warm_patch_cache(self, encounter: HuntEncounter) -> Job[None]:
        """Draw the bandit's approach off screen to fill the patch cache, so that no frame stalls when it appears.

        The work is the same whichever model the encounter uses.
        """
        screen = unzoomed_screen(self._window)
        scratch = np.zeros((8, 8), np.uint32)
        corner_px = screen.width_px // 2 - 4, screen.height_px // 2 - 4
        screens = screen, replace(screen, fov_deg=max(screen.fov_deg / QUICK_ZOOM_FACTOR, MIN_FOV_DEG))
        for model in self.round.models:
            _ = model.fingerprint  # Computing this now avoids a stall when the first answer is saved.
            for time_s in np.linspace(0, RUN_S, _WARM_UP_SAMPLES).tolist():
                sightlines = encounter.approach.looking_at(time_s)
                for each in screens:
                    yield
                    drawn = Projection(sightlines, each, model).draw_list
                    self._game.renderer.draw_aircraft(scratch, corner_px, drawn, PLAIN_SKY)

    def _start_search(self) -> None:
        try:
            if self._warm_up:
                finish(self._warm_up)
        except InputError as error:
            self._finish(error)
            return
        self._game.jump_to(0)
        self._game.camera_control.recentre()
        self._warm_up = None
        self._debounce_s = _DEBOUNCE_S
        self._enter_phase("search", None)

    def _hides_sky(self, hit_map: HitMap) -> bool:
        """Return True if a window must hide the sky: it is not the hunt's window, or the search is paused."""
        paused = self.phase == "search" and any(window.pages for window in self._desktop.windows)
        return paused or hit_map is not self._window.hit_map

    def allows(self, command: Command) -> bool:
        """Refuse a screenshot while the score is falling, because the player could study it during a pause."""
        return super().allows(command) or (command is Command.SCREENSHOT and self.phase not in _TIMED_PHASES)

    def on_window_closed(self, view: View) -> None:
        if view is self._window.view:
            self._desktop.open_level()

    def on_drawn(self, view: View, hit_map: HitMap) -> bool:
        """End the round if the model's formulas failed, so that a bandit drawn at true size instead is not scored."""
        if view is not self._window.view or not hit_map.formula_errors:
            return False
        self._finish(hit_map.formula_errors[-1])
        return True

    def commands(self, view: View, hit_map: HitMap) -> dict[Command, Callable[[], None]]:
        pauses = dict.fromkeys((Command.MENU, Command.HELP, Command.PAUSE), self._pause)
        return {Command.MAIN_ACTION: partial(self._tally_at_crosshair, hit_map), **pauses}

    def _pause(self) -> None:
        if not (self.phase == "over" or isinstance(self._window.pages.top, PausePage)):
            self._open_page(PausePage(self.round, self.encounter, self._finish))

    def _tally_at_crosshair(self, hit_map: HitMap) -> None:
        if hit_map.viewports:
            self.click(hit_map, hit_map.viewports[0].centre_px)

    def click(self, hit_map: HitMap, at_px: Point) -> bool:
        viewport = hit_map.viewports[0]
        encounter = self.encounter
        if (
            self.phase != "search"
            or self._debounce_s > 0
            or self._hides_sky(hit_map)
            or not viewport.rect.collidepoint(at_px)
        ):
            return True
        self._screen = unzoomed_screen(self._window)
        wrong_before = encounter.wrong_clicks
        encounter.tally(viewport.projection, at_px)
        encounter.zoomed = viewport.projection.screen.fov_deg < self._screen.fov_deg
        self._debounce_s = _DEBOUNCE_S
        self.overlay.wrong_at_px = at_px if encounter.wrong_clicks > wrong_before else None
        if encounter.all_found:
            self._closing = encounter.approach.closing(viewport.projection.sightlines.scene.traffic)
            self._enter_phase("turn", TurnPage(encounter, self._ask_aspect, self._pause))
        elif encounter.search_over:
            self._reveal()
        return True

    def _padlock(self, bandit: int) -> None:
        self._game.select(bandit, follow=True)

    def _ask_aspect(self) -> None:
        self._game.show(World(self.round.stage.level, self._closing))
        self._padlock(LEAD)
        self._window.view.quick_zoom = True
        self._enter_phase("aspect", AspectPage(self.encounter, self._answer, self._pause))

    def _answer(self, pointing: Pointing) -> None:
        self.encounter.answer = pointing
        self.encounter.answer_m = round(self._closing.range_m(self._game.time_s), 1)
        self._reveal()

    def _reveal(self) -> None:
        encounter = self.encounter
        played = self.round
        game = self._game
        self.setup.writer.add(played.record(encounter, self._screen))
        if warning := self.setup.save_warning:
            game.notices.warn(warning)
        self._prediction_jobs.appendleft(self._predict(encounter, self._screen))
        self.overlay.revealed = True
        if played.blind:
            self.overlay.model = NONE
        if not encounter.all_found:
            self._padlock(next(each for each in encounter.approach.bandits if each not in encounter.found_m))
            game.jump_to(0)
        prediction = partial(self._predictions.get, encounter.number)
        on_continue = self._finish if played.finished else self._start_call
        pose = cockpit_sightlines(game.world.at(game.time_s))
        self._enter_phase(
            "reveal", RevealPage(played, encounter, pose, prediction, lambda: game.time_s, on_continue, self._pause)
        )

    def _predict(self, encounter: HuntEncounter, screen: Screen) -> Job[None]:
        try:
            job = predict_ranges(encounter.approach, encounter.model, screen, self._game.renderer)
            self._predictions[encounter.number] = yield from job
        except InputError as error:
            self.setup.model_error = f"No prediction: {error}"

    def _finish(self, model_error: InputError | None = None) -> None:
        """End the round, and show any results. `model_error` says why a user's model could not be drawn."""
        setup = self.setup
        if model_error:
            setup.model_error = str(model_error)
        self._warm_up = None
        self._game.notices.clear_problem(self._window)
        setup.reset()
        self._enter_phase("over", setup)
        if self.round.answers:
            setup.finish_round(self.round)
            self._open_page(HuntResultsPage(setup, self.round, self._predictions, self._start_next_stage))

    def update(self, elapsed_s: float) -> bool:
        window = self._window
        game = self._game
        if self.phase in ("call", "over") or window.covered:
            return False
        if self.phase == "search":
            self._update_search(elapsed_s)
        else:
            # An open page stops the game's clock, so this method advances the time.
            window.view.quick_zoom = True
            step_s = min(elapsed_s, 0.1)
            if self.phase == "aspect":
                game.jump_to(min(game.time_s + step_s, self._closing.run_s))
            elif not self.encounter.all_found:
                game.jump_to((game.time_s + _REPLAY_PACE * step_s) % RUN_S)
        return False

    def _update_search(self, elapsed_s: float) -> None:
        self._mouse_was_captured = self._window.view.mouse_captured
        self._debounce_s -= elapsed_s
        if self._debounce_s < -_DEBOUNCE_S:
            self.overlay.wrong_at_px = None
        if self._game.time_s >= RUN_S:
            self._screen = unzoomed_screen(self._window)
            self._reveal()

    def work(self) -> bool:
        """Fill the patch cache or predict a range. Do nothing during a search, so that frame times reveal nothing."""
        if self._warm_up:
            try:
                self._warm_up = None if step(self._warm_up) else self._warm_up
            except InputError as error:
                self._finish(error)
        elif not self._prediction_jobs or self.phase in _TIMED_PHASES:
            return False
        elif step(self._prediction_jobs[0]):
            self._prediction_jobs.popleft()
        return True
