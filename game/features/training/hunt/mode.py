"""This module runs a round of the hunt as a mode, in one window."""

from collections.abc import Callable
from functools import partial
from typing import Literal

import numpy as np

from ....core.errors import InputError
from ....core.jobs import BackgroundJob, Job, finish, step
from ....models.built_in import NONE
from ....render.projection import Projection
from ....render.scenery.sky import PLAIN_SKY
from ....shell.desktop import Desktop
from ....shell.mode import Mode
from ....shell.window import Window
from ....ui.hud.hit_map import HitMap
from ....ui.keys.commands import Command
from ....ui.page import Action, Page
from ....ui.view import View, zoomed_screen
from ....ui.widgets import Point
from ....world.level import CameraStart
from ....world.world import World
from ..answers import Pointing
from ..setup_page import SetupPage
from .approach import LEAD, Closing, cockpit_sightlines
from .aspect_pages import AspectPage, TurnPage
from .briefing_pages import BriefingPage, PausePage
from .coaching import RoundReview
from .miss_page import MissPage
from .overlay import HuntOverlay
from .results import HuntResult
from .results_page import HuntResultsPage
from .round import HuntRound
from .scan import ScanReplay
from .search import HuntSearch
from .searching_pilot import simulate_pilot
from .stages import RUN_S, HuntStage
from .tally_page import TallyPage

HuntPhase = Literal["call", "search", "turn", "aspect", "reveal", "over"]

_TIMED_PHASES = ("search", "aspect")  # In these phases the bandit keeps closing, so the points on offer keep falling.
_WARM_UP_SAMPLES = 24  # The bandit's patches are computed in advance at this many times along his approach.


class HuntMode(Mode):
    """Runs one round of the hunt in one window.

    Each encounter has a briefing, a search, a question on which way the bandit points, and a page with the score.
    After a miss there is no question, and that page lies over a replay of the search.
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

    def enter(self) -> None:
        view = self._window.view
        self._game.notices.say("")
        view.show_layout(None)
        view.open_level(CameraStart())
        self.setup.model_error = None
        self.round = HuntRound(self._stage, self.setup.model_list.ticked, self.setup.seed)
        self.review = RoundReview(self._game.renderer, self.round.blind)
        self._screen = self._window.unzoomed_screen  # This is the screen on which the last search ended.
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
        self.search = HuntSearch(encounter)
        self.overlay = HuntOverlay(self.round, self.search, self._hides_sky)
        self._game.show(encounter.approach.world)
        self._warm_up = BackgroundJob(self._warm_patch_cache())
        self._pilot_job = self._simulate_pilot()
        self.replay: ScanReplay | None = None  # This is set after a miss.
        self._enter_phase("call", BriefingPage(self.round, encounter, self._start_search, self._pause, self._finish))

    def _warm_patch_cache(self) -> Job[None]:
        """Draw the bandit's approach off screen to fill the patch cache, so that no frame stalls when he appears.

        It is drawn under all of the round's models, so that the work is the same whichever the encounter uses.
        """
        screen = self._window.unzoomed_screen
        scratch = np.zeros((8, 8), np.uint32)
        corner_px = screen.width_px // 2 - 4, screen.height_px // 2 - 4
        for model in self.round.models:
            _ = model.fingerprint  # Computing this now avoids a stall when the first answer is saved.
            for time_s in np.linspace(0, RUN_S, _WARM_UP_SAMPLES).tolist():
                sightlines = self.encounter.approach.looking_at(time_s)
                for each in (screen, zoomed_screen(screen)):
                    yield
                    draw_list = Projection(sightlines, each, model).draw_list
                    self._game.renderer.draw_aircraft(scratch, corner_px, draw_list, PLAIN_SKY)

    def _simulate_pilot(self) -> Job[None]:
        self.encounter.pilot = yield from simulate_pilot(self.encounter.approach, self._game.renderer)

    def _start_search(self) -> None:
        try:
            while self._warm_up.running:
                self._warm_up.work()
        except InputError as error:
            self._finish(error)
            return
        self._game.jump_to(0)
        self._game.camera_control.recentre()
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
        """Record the scan, and end the round if the model's formulas failed.

        A bandit is drawn at true size when they fail, and that must not be scored.
        """
        if view is not self._window.view:
            return False
        if hit_map.formula_errors and self.phase != "over":
            self._finish(hit_map.formula_errors[-1])
            return True
        if self.phase == "search":
            self.search.scan.record(self._game.time_s, hit_map.viewports[0], view.quick_zoom)
        return False

    def commands(self, view: View, hit_map: HitMap) -> dict[Command, Callable[[], None]]:
        pauses = dict.fromkeys((Command.MENU, Command.HELP, Command.PAUSE), self._pause)
        looks = {Command.RECENTRE: self._look_at_call} if self._stage.behind else {}
        return {Command.MAIN_ACTION: partial(self._tally_at_crosshair, hit_map), **pauses, **looks}

    def _look_at_call(self) -> None:
        """Turn the head to the called hour and height, which would take several swipes of a trackpad."""
        self._game.camera_control.recentre()
        self._game.camera_control.look(*self.encounter.approach.called_deg)

    def _pause(self) -> None:
        if not (self.phase == "over" or isinstance(self._window.pages.top, PausePage)):
            self._open_page(PausePage(self.round, self.encounter, self._finish))

    def _tally_at_crosshair(self, hit_map: HitMap) -> None:
        if hit_map.viewports:
            self.click(hit_map, hit_map.viewports[0].centre_px)

    def click(self, hit_map: HitMap, at_px: Point) -> bool:
        if self.phase != "search" or self._hides_sky(hit_map):
            return True
        viewport = hit_map.viewports[0]
        encounter = self.encounter
        self._screen = self._window.unzoomed_screen
        self.search.tally(viewport, at_px, self._screen)
        if encounter.all_found:
            self._closing = encounter.approach.closing(viewport.projection.sightlines.scene.traffic)
            self._enter_phase("turn", TurnPage(encounter, self._ask_aspect, self._pause))
        elif encounter.search_over:
            self._reveal()
        return True

    def _ask_aspect(self) -> None:
        self._game.show(World(self.round.stage.level, self._closing))
        self._game.select(LEAD, follow=True)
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
        finish(self._pilot_job)
        self.setup.writer.add(played.record(encounter, self._screen))
        if warning := self.setup.save_warning:
            game.notices.warn(warning)
        if played.blind:
            self.overlay.model = NONE
        on_continue = self._finish if played.finished else self._start_call
        if encounter.all_found:
            self.review.add(encounter, self._screen, None)
            pose = cockpit_sightlines(game.world.at(game.time_s))
            self._enter_phase("reveal", TallyPage(played, encounter, self.review, pose, on_continue, self._pause))
            return
        missed = self.search.trace_missed_bandit(game.time_s)
        self.review.add(encounter, self._screen, missed)
        self.replay = ScanReplay(self.search.scan, missed)
        self.replay.show(game, self._window.view)
        self.overlay.miss_page = MissPage(played, encounter, self.review, self.replay, on_continue, self._pause)
        self._enter_phase("reveal", self.overlay.miss_page)

    def _finish(self, model_error: InputError | None = None) -> None:
        """End the round, and show any results. `model_error` says why a user's model could not be drawn."""
        setup = self.setup
        if model_error:
            setup.model_error = str(model_error)
        self._warm_up = BackgroundJob()
        self._game.notices.clear_problem(self._window)
        setup.reset()
        self._enter_phase("over", setup)
        if self.round.answers:
            setup.finish_round(self.round)
            self._open_page(HuntResultsPage(setup, self.round, self.review, self._start_next_stage))

    def update(self, elapsed_s: float) -> bool:
        if self.phase in ("call", "over") or self._window.covered:
            return False
        if self.phase == "search":
            self._update_search(elapsed_s)
            return False
        # An open page stops the game's clock, so this method advances the time and asks for the redraws.
        step_s = min(elapsed_s, 0.1)
        if self.replay:
            self.replay.advance(step_s)
            self.replay.show(self._game, self._window.view)
            return True
        self._window.view.quick_zoom = True
        if self.phase == "aspect":
            self._game.jump_to(min(self._game.time_s + step_s, self._closing.run_s))
        return self.phase == "aspect"

    def _update_search(self, elapsed_s: float) -> None:
        self._mouse_was_captured = self._window.view.mouse_captured
        self.search.update(elapsed_s)
        if self.search.is_out_of_time(self._game.time_s):
            self._screen = self._window.unzoomed_screen
            self._reveal()

    def work(self) -> bool:
        """Do the round's background work, but none while points are falling, so that frame times reveal nothing."""
        if self._warm_up.running:
            try:
                self._warm_up.work()
            except InputError as error:
                self._finish(error)
            return True
        if self.phase in _TIMED_PHASES:
            return False
        return (self.phase != "over" and not step(self._pilot_job)) or self.review.work()

    @property
    def work_is_awaited(self) -> bool:
        """Return True while the player is waiting for the lesson of a miss."""
        waiting = self.phase == "reveal" and self.encounter.number not in self.review.lessons
        return waiting and self.replay is not None
