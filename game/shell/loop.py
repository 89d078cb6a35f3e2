"""The main loop: input, fixed steps, drawing, then whatever can be done in the time left."""

import time

import pygame

from .controls import Controls
from .desktop import Desktop
from .quality import FRAME_S, Governor, Stillness

_IDLE_S = 1 / 30
_SLICE_S = 0.003  # the longest that one piece of spare-time work takes


class Loop:
    def __init__(self, desktop: Desktop) -> None:
        self.desktop = desktop
        self._game = desktop.game
        self.controls = Controls(desktop)
        self.governor = Governor()
        self._devices_started = False
        self._stale = True  # the windows no longer show how things are
        self._stillness = Stillness()

    def run(self, frames: int | None = None) -> None:
        windows = self.desktop.windows
        before_s = time.perf_counter()
        while windows:
            started_s = time.perf_counter()
            self._stale |= frames is not None
            drew = self.frame(started_s - before_s, pygame.event.get())
            before_s = started_s
            if drew:
                self._govern(time.perf_counter() - started_s)
            if frames is not None and (frames := frames - 1) == 0:
                break
            worked = self.use_spare_time(started_s + FRAME_S)
            quick = drew or worked or any(window.covered for window in windows)
            time.sleep(max(started_s + (FRAME_S if quick else _IDLE_S) - time.perf_counter(), 0))

    def frame(self, elapsed_s: float, events: list[pygame.Event]) -> bool:
        """One pass. True if anything was drawn."""
        game = self._game
        desktop = self.desktop
        for event in events:
            self._stale |= self.controls.handle(event)
        camera_input = self.controls.update(elapsed_s)
        self._stale |= desktop.files.poll(elapsed_s) | game.notices.update(min(elapsed_s, 0.1)) | self.controls.busy
        self._stale |= game.activity.update(elapsed_s)
        shown = [window for window in desktop.windows if not window.minimised]
        for window in shown:
            self._stale |= window.surface.size != window.drawn_px
            self._stale |= window.pages.update(elapsed_s)
        if not shown:
            return False
        was_still = game.still
        stillness = self._stillness
        game.advance(elapsed_s, camera_input, held=any(window.pages for window in shown))
        stillness.wait(elapsed_s)
        settled = stillness.quality(game.quality, self.governor.coarseness) is game.quality
        if was_still and game.still and settled and not self._stale:
            return False
        lines = game.sightlines()
        if not (stillness.note(lines) or self._stale or not settled):  # time runs, but nothing in the level moves
            return False
        game.quality = stillness.quality(game.quality, self.governor.coarseness)
        problems = dict(game.notices.problems)
        moment = game.frame_state(lines)
        for window in shown:
            window.draw(moment)
        if not self._devices_started:
            self._devices_started = True
            desktop.devices.start()
        self._stale = game.notices.problems != problems  # one found while drawing has yet to be shown
        return True

    def use_spare_time(self, until_s: float) -> bool:
        """Predictions first: a slice's worth even if the frame ran late, so that a slow machine gets them too."""
        worked = False
        last_start_s = max(until_s - _SLICE_S, time.perf_counter() + _SLICE_S / 2)
        workers = [self._game.predictions.work, self._game.activity.work]
        while workers and (not worked or time.perf_counter() < last_start_s):
            workers = [work for work in workers if work()]  # in turn, so that neither starves the other
            worked |= bool(workers)
        self._stale |= worked
        windows = [window for window in self.desktop.windows if not window.minimised]
        shown = [viewport.projection.draw_list for window in windows for viewport in window.painter.frame.viewports]
        while time.perf_counter() + _SLICE_S < until_s and self._game.renderer.prepare(shown):
            pass
        return worked

    def _govern(self, cost_s: float) -> None:
        if not self._stillness.scenery_rests and not any(window.pages for window in self.desktop.windows):
            self.governor.record(cost_s)
