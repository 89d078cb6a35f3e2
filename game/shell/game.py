"""The one flight that every window shows."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ..core.arrays import Floats
from ..core.units import NM_M
from ..features.explore.mode import SightingCall
from ..optics.haze import HazeMode
from ..optics.screen import Monitor
from ..optics.settings import remember_monitor, update_monitor
from ..optics.sightlines import Sightlines
from ..render.renderer import Quality, Renderer
from ..ui.hud.frame_state import FrameState
from ..ui.view import View
from ..visibility.prediction_queue import PredictionQueue
from ..world.level import Level
from ..world.world import World
from .camera_control import CameraControl, CameraInput, StickFilter
from .clock import STEP_S, StepClock
from .mode import Mode
from .notices import Notices


class Game:
    def __init__(self, level: Level, monitor: Monitor, time_s: float = 0.0) -> None:
        self.monitor = monitor
        self.haze_mode: HazeMode = "rows"
        self.quality = Quality()
        self.renderer = Renderer()
        self.labels = False
        self.paused = self._held = False
        self.notices = Notices()
        self.predictions = PredictionQueue(self.renderer)
        self.activity = Mode()
        self.stick_filter = StickFilter()
        self.pace = 1.0  # of the world's time, against the real
        # the camera keeps real time
        self._clock = StepClock()
        self._world_clock = StepClock()
        self.close_pages: Callable[[], None] = lambda: None  # of every window; the desktop sets it
        self.start(level, time_s)

    def start(self, level: Level, time_s: float = 0.0) -> None:
        self.engage(Mode())
        self.show(World(level), time_s)

    def engage(self, activity: Mode) -> None:
        """Ends the one that is running, and leaves the world as it is."""
        before = self.activity
        self.activity = activity
        self.pace = 1.0
        before.end()
        if before.name or activity.name:  # the pages and the pause were for a world that has gone
            self.close_pages()
            self.paused = False

    def show(self, world: World, time_s: float = 0.0) -> None:
        """From where its level starts, and leaves the activity as it is."""
        self.world = world
        level = world.level
        self.camera_control = CameraControl(level.start)
        self.selected = level.selected
        self.following = False
        self.sighting: SightingCall | None = None  # a call that awaits its verdict
        self.jump_to(time_s)
        if level.start.view == "cockpit":
            self.board()

    def jump_to(self, time_s: float) -> None:
        self._start_s = time_s
        self._steps = 0
        self._moving = False

    def step_frame(self, step: int) -> None:
        """While paused: one step on, or back."""
        if step > 0:
            self._step_world(CameraInput())
        elif self.activity.rewinds:
            self.jump_to(max(self.time_s - STEP_S, 0))

    def introduce(self) -> None:
        level = self.world.level
        self.notices.say(f"{level.title}. {level.about}" if level.about else level.title)

    def change_monitor(self, **changes: Any) -> None:
        """At once, and for later runs."""
        self.monitor = update_monitor(self.monitor, changes)
        remember_monitor(changes, self.notices.warn)

    def set_sensitivity(self, sensitivity: float) -> None:
        self.change_monitor(sensitivity=sensitivity)

    def swap_level(self, level: Level) -> None:
        """An edited level, with the camera, the time, the selection and the chosen weather kept."""
        before = self.world
        self.world = World(level)
        self.world.copy_choices(before, self.time_s)
        ids = self.world.fleet.ids

        def same(index: int | None) -> int | None:
            if index is None or not ids:
                return None
            wanted = before.fleet.ids[index]
            return ids.index(wanted) if wanted in ids else min(index, len(ids) - 1)

        self.selected, self.camera_control.aboard = same(self.selected), same(self.camera_control.aboard)
        if self.selected == self.camera_control.aboard:  # the stand-in for one that has gone may be the other, or none
            self.selected = None
            self.following = self.following and self.select_something()

    @property
    def time_s(self) -> float:
        """The moment that a frame shows, which lies between the last two steps."""
        return self._start_s + (self._steps - self._moving * (1 - self._world_clock.blend)) * STEP_S

    def advance(self, elapsed_s: float, camera_input: CameraInput, held: bool = False) -> None:
        """`held` stops the aircraft as a pause does, while a menu is open."""
        self._held = held
        for _ in range(self._world_clock.steps_after(elapsed_s, self.pace)):
            self._moving = not (self.paused or held)
            if self._moving:
                self._step_world(camera_input)
        for _ in range(self._clock.steps_after(elapsed_s)):
            self.camera_control.step(camera_input, STEP_S)

    def _step_world(self, keys: CameraInput) -> None:
        self._steps += 1
        self.activity.step(self._start_s + self._steps * STEP_S, self.stick_filter.step(keys, STEP_S))

    @property
    def still(self) -> bool:
        return (self.paused or self._held) and not self._moving and self.camera_control.still

    def sightlines(self) -> Sightlines:
        scene = self.world.at(self.time_s)
        camera = self.camera_control.at(scene.traffic, self._clock.blend, self.selected if self.following else None)
        return Sightlines(scene, camera, self.haze_mode)

    def frame_state(self, lines: Sightlines) -> FrameState:
        """What the windows are to show, around this frame's sight lines."""
        self.predictions.begin_frame()
        if self.sighting and (news := self.sighting.news(self.predictions)):
            self.sighting = None
            self.notices.say(news)
        return FrameState(
            sightlines=lines,
            motion=self.world.motion,
            eye_velocity_mps=self.camera_control.velocity_mps(lines.scene.traffic),
            monitor=self.monitor,
            renderer=self.renderer,
            quality=self.quality,
            selected=self.selected,
            following=self.following,
            paused=self.paused,
            labels=self.labels,
            messages=self.notices.messages,
            predictions=self.predictions,
            pace=self.pace,
        )

    def select_something(self) -> bool:
        """Makes sure of a selection, if there is anything to select: one that is ahead and can be seen."""
        if self.selected is None:
            lines = self.sightlines()
            if lines.others.any():
                off_rad = _off_axis_rad(lines)
                # Models differ most at a few miles, so that is where the best example lies.
                unsuitable = np.abs(np.log(np.maximum(lines.range_m, 1) / (2 * NM_M))) / 4
                cost = off_rad + unsuitable + (off_rad > 0.3) + 5 * (lines.transmission < 0.05)
                self.selected = int(np.where(lines.others, cost, np.inf).argmin())
        return self.selected is not None

    def stage(self, view: View) -> None:
        """Panes show only a little of the sky each, so they are given an aircraft to show."""
        if not view.comparing or self.activity.overlay.bare:
            return
        view.map.close_full()
        self.following = False
        if self.select_something() and self.selected is not None:
            lines = self.sightlines()
            moving = lines.scene.traffic.speed_mps(self.selected) > 0 or self.camera_control.aboard is not None
            # One that stands in view needs no turn, which from straight above would spin the picture.
            in_view = _off_axis_rad(lines)[self.selected] < math.radians(min(map(view.fov_deg, view.panes)) / 4)
            self.following = bool(moving or not in_view)

    def select_next(self, step: int) -> None:
        if self.selected is None:
            self.select_something()
            return
        in_turn = (self.selected + step * np.arange(1, len(self.world.fleet) + 1)) % len(self.world.fleet)
        self.selected = int(in_turn[self.sightlines().others[in_turn].argmax()])

    def board(self) -> None:
        """Takes the selected aircraft's cockpit."""
        if self.select_something():
            self.camera_control.board(self.selected)
            self.selected = None
            self.following = False

    def leave_cockpit(self) -> None:
        if self.selected is None:
            self.selected = self.camera_control.aboard
        self.camera_control.board(None)


def _off_axis_rad(lines: Sightlines) -> Floats:
    return np.asarray(np.arccos((lines.offset_m @ lines.camera.axes[1] / np.maximum(lines.range_m, 1)).clip(-1, 1)))
