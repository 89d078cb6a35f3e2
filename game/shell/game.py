"""This module holds the state of the running flight, which every window shows."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from msgspec import structs

from ..core.arrays import Floats
from ..core.jobs import step
from ..core.memory import expect_temporaries
from ..core.units import NM_M
from ..optics.haze import HazeMode
from ..optics.screen import Monitor
from ..optics.settings import reload_monitor, remember_monitor, update_monitor
from ..optics.sightlines import Sightlines
from ..render.renderer import Quality, Renderer
from ..ui.hud.frame_state import FrameState
from ..ui.view import View
from ..visibility.prediction_queue import PredictionQueue
from ..world.level import CameraStart, Level, Surface
from ..world.world import World
from .camera_control import CameraControl, CameraInput, StickFilter
from .clock import STEP_S, StepClock
from .mode import Mode, ModeStack
from .notices import Notices

_TEMPORARY_BYTES_PER_AIRCRAFT = 2500  # Drawing a crowd allocates about this much for each aircraft.


class Game:
    """Owns the world, the time, the camera, the selection and the settings of the picture.

    Other code reads these fields freely, but changes them only through the methods here. A test checks that.
    """

    def __init__(self, level: Level, monitor: Monitor, time_s: float = 0.0) -> None:
        self.modes = ModeStack()
        self.monitor = monitor
        self.haze_mode: HazeMode = "rows"
        self.quality = Quality()
        self.renderer = Renderer()
        self.labels = False
        self.paused = False
        self.pace = 1.0  # The world's time runs this many times as fast as real time.
        self.notices = Notices()
        self.predictions = PredictionQueue(self.renderer)
        self.stick_filter = StickFilter()
        self._suspended = False
        self._before_fair_view: tuple[HazeMode, bool] | None = None
        self._camera_clock = StepClock()  # The camera keeps real time, whatever the pace.
        self._world_clock = StepClock()
        self.show(World(level), time_s)

    @property
    def mode(self) -> Mode:
        return self.modes.current

    # The world

    def show(self, world: World, time_s: float = 0.0) -> None:
        """Show a new world, with the camera and the selection that its level starts with."""
        self.world = world
        # The picture keeps this surface while another is being painted. With None, it shows the world's own at once.
        self._shown_surface: Surface | None = None
        expect_temporaries(_TEMPORARY_BYTES_PER_AIRCRAFT * len(world.fleet))
        self.camera_control = CameraControl(world.level.start)
        self.selected = world.level.selected
        self.following = False
        self.jump_to(time_s)
        if world.level.start.view == "cockpit":
            self.board()

    def replace_world(self, world: World, time_s: float) -> None:
        """Show another version of the world, keeping the camera and the weather that the player chose at `time_s`."""
        world.copy_choices(self.world, time_s)
        self.world = world
        self._shown_surface = None

    def paint_land(self) -> bool:
        """Paint a slice of a new surface, and show that surface when it is ready. Return False if none is new."""
        scenery = self.world.scenery_at(self.time_s)
        if self._shown_surface in (None, scenery.surface):
            self._shown_surface = scenery.surface
            return False
        if step(self.renderer.paint_terrain(scenery)):
            self._shown_surface = scenery.surface
        return True

    def swap_level(self, level: Level) -> None:
        """Show an edited version of the level, keeping the camera, the time, the selection and the chosen weather."""
        old_ids = self.world.fleet.ids
        self.replace_world(World(level), self.time_s)
        ids = self.world.fleet.ids

        def new_index(index: int | None) -> int | None:
            if index is None or not ids:
                return None
            return ids.index(old_ids[index]) if old_ids[index] in ids else min(index, len(ids) - 1)

        self.selected = new_index(self.selected)
        self.camera_control.aboard = new_index(self.camera_control.aboard)
        if self.selected == self.camera_control.aboard:  # An edit that removes aircraft can give both the same index.
            self.selected = None
            self.following = self.following and self.select_something()

    def announce_level(self) -> None:
        """Show the level's title and description as a message."""
        level = self.world.level
        self.notices.say(f"{level.title}. {level.about}" if level.about else level.title)

    # Time

    @property
    def time_s(self) -> float:
        """Return the time that a frame shows, which is interpolated between the last two steps."""
        return self._start_s + (self._steps - self._moving * (1 - self._world_clock.blend)) * STEP_S

    @property
    def still(self) -> bool:
        """Return True if time is stopped and the camera has finished moving."""
        return (self.paused or self._suspended) and not self._moving and self.camera_control.still

    def set_paused(self, paused: bool) -> None:
        self.paused = paused

    def set_pace(self, pace: float) -> None:
        self.pace = pace

    def jump_to(self, time_s: float) -> None:
        """Set the world's time without running the steps in between."""
        self._start_s = time_s
        self._steps = 0  # This counts the fixed steps since `_start_s`.
        self._moving = False  # True means that time ran in the last step.

    def single_step(self, direction: int) -> None:
        """Move a paused world by one fixed step: forward if `direction` is positive, and otherwise back."""
        if direction > 0:
            self._step_world(CameraInput())
        elif self.mode.can_rewind:
            self.jump_to(max(self.time_s - STEP_S, 0))

    def advance(self, elapsed_s: float, camera_input: CameraInput, page_is_open: bool = False) -> None:
        """Run the fixed steps that are due. An open page or a suspended mode stops the aircraft, as a pause does."""
        self._suspended = page_is_open or self.modes.has_suspended_mode
        for _ in range(self._world_clock.steps_after(elapsed_s, self.pace)):
            self._moving = not (self.paused or self._suspended)
            if self._moving:
                self._step_world(camera_input)
        for _ in range(self._camera_clock.steps_after(elapsed_s)):
            self.camera_control.step(camera_input, STEP_S)

    def _step_world(self, keys: CameraInput) -> None:
        self._steps += 1
        self.mode.step(self._start_s + self._steps * STEP_S, self.stick_filter.step(keys, STEP_S))

    # The picture

    def set_haze_mode(self, haze_mode: HazeMode) -> None:
        self.haze_mode = haze_mode

    def set_quality(self, quality: Quality) -> None:
        self.quality = quality

    def set_textures(self, textured: bool) -> None:
        self.quality = replace(self.quality, textured=textured)

    def set_labels(self, labels: bool) -> None:
        self.labels = labels

    def set_fair_view(self, fair: bool) -> None:
        """If `fair` is True, force the 16-row haze and textures on. Otherwise restore the player's own settings.

        A bandit is easier to see without haze or textures, so some modes forbid turning them off.
        """
        if self._before_fair_view:
            self.haze_mode, textured = self._before_fair_view
            self.set_textures(textured)
        self._before_fair_view = (self.haze_mode, self.quality.textured) if fair else None
        if fair:
            self.haze_mode = "rows"
            self.set_textures(True)

    def change_monitor(self, **changes: Any) -> None:
        """Change fields of the monitor now, and store them for later runs."""
        self.monitor = update_monitor(self.monitor, changes)
        remember_monitor(changes, self.notices.warn)

    def reload_monitor(self) -> Monitor:
        """Read the stored settings again, since another program may have changed them, and return the monitor."""
        self.monitor = reload_monitor(self.monitor)
        return self.monitor

    def set_sensitivity(self, sensitivity: float) -> None:
        """Store the player's contrast sensitivity, as a multiple of the standard observer's."""
        self.change_monitor(sensitivity=sensitivity)

    def sightlines(self) -> Sightlines:
        """Return the range, aspect and haze from the camera to every aircraft, at the current time."""
        scene = self.world.at(self.time_s)
        if self._shown_surface not in (None, scene.scenery.surface):
            scene = replace(scene, scenery=structs.replace(scene.scenery, surface=self._shown_surface))
        followed = self.selected if self.following else None
        camera = self.camera_control.at(scene.traffic, self._camera_clock.blend, followed)
        return Sightlines(scene, camera, self.haze_mode)

    def frame_state(self, sightlines: Sightlines) -> FrameState:
        """Begin a frame, and return the read-only snapshot from which every window draws it."""
        self.predictions.begin_frame()
        return FrameState(
            sightlines=sightlines,
            motion=self.world.motion,
            eye_velocity_mps=self.camera_control.velocity_mps(sightlines.scene.traffic),
            monitor=self.monitor,
            renderer=self.renderer,
            quality=self.quality,
            selected=self.selected,
            following=self.following,
            paused=self.paused,
            show_labels=self.labels,
            messages=self.notices.messages,
            predictions=self.predictions,
            pace=self.pace,
        )

    # The selection and the camera

    def select(self, index: int | None, follow: bool | None = None) -> None:
        """Select an aircraft, or none. Unless `follow` is given, a camera that was following goes on doing so."""
        self.selected = index
        self.following = index is not None and (self.following if follow is None else follow)

    def set_following(self, following: bool) -> None:
        """Choose whether the camera turns to keep the selected aircraft in the centre."""
        self.following = following

    def select_something(self) -> bool:
        """If nothing is selected, select an aircraft that is ahead and in clear air. Return False if there is none."""
        if self.selected is None:
            sightlines = self.sightlines()
            if sightlines.others.any():
                off_axis_rad = _off_axis_rad(sightlines)
                # Models differ most at a few miles, so an aircraft there is the best example.
                range_cost = np.abs(np.log(np.maximum(sightlines.range_m, 1) / (2 * NM_M))) / 4
                cost = off_axis_rad + range_cost + (off_axis_rad > 0.3) + 5 * (sightlines.transmission < 0.05)
                cost += 0.2 * (sightlines.offset_m[:, 2] < 0)  # An aircraft is easier to see against the sky.
                self.selected = int(np.where(sightlines.others, cost, np.inf).argmin())
        return self.selected is not None

    def select_next(self, direction: int) -> None:
        """Select the next or the previous aircraft that is present, skipping the one that carries the camera."""
        if self.selected is None:
            self.select_something()
            return
        candidates = (self.selected + direction * np.arange(1, len(self.world.fleet) + 1)) % len(self.world.fleet)
        self.selected = int(candidates[self.sightlines().others[candidates].argmax()])

    def aim_panes(self, view: View) -> None:
        """If a window shows panes side by side, select an aircraft and turn the camera to follow it.

        Each pane shows only a little of the sky, so the aircraft would otherwise be out of sight.
        """
        if not view.comparing or self.mode.overlay.bare:
            return
        view.map.close_if_full()
        self.following = False
        if self.select_something() and self.selected is not None:
            sightlines = self.sightlines()
            moving = sightlines.scene.traffic.speed_mps(self.selected) > 0 or self.camera_control.aboard is not None
            # A parked aircraft that is already in view needs no turn, which from straight above would spin the picture.
            in_view = _off_axis_rad(sightlines)[self.selected] < math.radians(min(map(view.fov_deg, view.panes)) / 4)
            self.following = bool(moving or not in_view)

    def board(self) -> None:
        """Put the camera in the cockpit of the selected aircraft."""
        if self.select_something():
            self.camera_control.board(self.selected)
            self.select(None)

    def leave_cockpit(self) -> None:
        """Return to the free camera. If nothing is selected, select the aircraft that was just left."""
        if self.selected is None:
            self.selected = self.camera_control.aboard
        self.camera_control.board(None)

    def place_camera(self, start: CameraStart) -> None:
        """Move the free camera to a new position and direction, keeping its speed setting."""
        self.camera_control = CameraControl(start, self.camera_control.speed_mps)


def _off_axis_rad(sightlines: Sightlines) -> Floats:
    """Return the angle between the camera's forward axis and each aircraft."""
    cosines = sightlines.offset_m @ sightlines.camera.axes[1] / np.maximum(sightlines.range_m, 1)
    return np.asarray(np.arccos(cosines.clip(-1, 1)))
