"""This module times whole frames of the real loop. The camera never stops, so that no picture can be reused."""

import math
import os
import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import pygame

from ...core.jobs import Job, finish
from ...optics.camera import head_toward
from ...shell.camera_control import CameraInput
from ...shell.clock import STEP_S
from ...shell.desktop import Features
from ...shell.game import Game
from ...shell.launch import open_desktop
from ...shell.loop import Loop
from ...shell.window import Window
from ...ui.view import View
from ...world.weather import time_of_day_choices
from ..debrief.tacview.reader import read_recording
from ..debrief.tacview.writer import write_recording
from ..fight.computer_pilot import SKILLS
from ..fight.duel import BANDIT, PLAYER
from ..fight.merges import Merge
from ..fight.mode import FightMode, start_fight
from ..training.hunt.overlay import HuntOverlay
from ..training.hunt.round import HuntRound
from ..training.hunt.search import HuntSearch
from ..training.hunt.stages import RUN_S, STAGES
from .scenes import BenchCase

BeforeFrame = Callable[[int], None]  # This is called before each frame, with the frame's number.

_FIGHT_START_S = 10.0  # The timed frames start just before the first pass, and go on into the first turn.
_RECORDED_STEPS = 60
_SWAY = 0.04  # The camera swings by this share of the field of view.
_SCANNING_DEG_S = 72.0
_WARM_UP_FRAMES = 30
_WEAVE_FRAMES = 60  # A flying camera slides to each side for this long.


class _FightCase(NamedTuple):
    """Describes the part of a fight that is timed."""

    merge: Merge
    skill: str | None  # A computer pilot of this skill flies for the player. With None, the player flies straight on.
    has_begun: Callable[[FightMode], bool]
    has_ended: Callable[[FightMode], bool]


def _is_decided(fight: FightMode) -> bool:
    return fight.aftermath is not None


_LOST_FIGHT = Merge(skill="ace", opening="defensive", seed=1)
_FIGHT_CASES = {
    "fight": _FightCase(Merge(skill="ace"), "ace", lambda fight: fight.duel.time_s >= _FIGHT_START_S, _is_decided),
    "tracers": _FightCase(_LOST_FIGHT, None, lambda fight: fight.duel.held_s(BANDIT) > 0.5, _is_decided),
    "smoke": _FightCase(
        _LOST_FIGHT,
        None,
        lambda fight: bool(fight.aftermath and fight.aftermath.can_skip),
        lambda fight: bool(fight.aftermath and fight.aftermath.finished),
    ),
}


def _start_fight(case: _FightCase, loop: Loop, window: Window) -> BeforeFrame:
    """Repeat a part of a fight. From the cockpit the player always watches the bandit, so every frame is judged."""
    desktop = loop.desktop
    game = desktop.game

    def repeat_fight() -> Job[None]:
        while True:
            fight = start_fight(desktop, window, case.merge)
            fight.logged = False
            fight.duel.autopilot = fight.duel.create_pilot(PLAYER, SKILLS[case.skill]) if case.skill else None
            loop.frame(0, [])
            while not case.has_begun(fight):
                game.advance(STEP_S, CameraInput())
            game.notices.say("")
            while not case.has_ended(fight):
                if not fight.aftermath:
                    traffic = game.world.motion.at(game.time_s)
                    head = head_toward(traffic, PLAYER, traffic.position_m[BANDIT])
                    game.camera_control.recentre()
                    game.camera_control.look(head.yaw_deg, head.pitch_deg)
                yield

    frames = repeat_fight()
    next(frames)
    return lambda _: next(frames)


def _start_hunt(loop: Loop, window: Window) -> BeforeFrame:
    """Show a hunt's search over land, with the bandit in the picture. Nothing is saved."""
    game = loop.desktop.game
    hunt_round = HuntRound(STAGES["land"], [window.view.focused_pane.model], 1)
    encounter = hunt_round.next_encounter()
    game.show(encounter.approach.world)
    game.mode.overlay = HuntOverlay(hunt_round, HuntSearch(encounter), lambda _: False)
    game.camera_control.look(*encounter.approach.angles_deg(RUN_S / 2))
    return lambda number: game.jump_to(number * STEP_S % RUN_S)


def _start_recording(loop: Loop, _: Window) -> BeforeFrame:
    """Write the running level as a Tacview recording, and play that in its place."""
    game = loop.desktop.game
    text = finish(write_recording(game.world, 0, 30, game.camera_control.aboard))
    game.show(read_recording(text.encode()).world())
    return lambda number: game.jump_to(number % _RECORDED_STEPS * STEP_S)


def _start_changing_hours(loop: Loop, _: Window) -> BeforeFrame:
    """Give each frame another time of day. There are more of those than the renderer can cache."""
    game = loop.desktop.game
    suns = [sun for _, sun in time_of_day_choices(game.world.sun_at(0))]

    def before_frame(number: int) -> None:
        game.jump_to(number % len(suns) * STEP_S)
        game.world.chosen_sun = suns[number % len(suns)]

    return before_frame


_STARTERS: dict[str, Callable[[Loop, Window], BeforeFrame]] = {
    **{name: partial(_start_fight, case) for name, case in _FIGHT_CASES.items()},
    "hunt": _start_hunt,
    "recording": _start_recording,
    "hour": _start_changing_hours,
}


def run_bench(
    game: Game,
    features: Features,
    view: View,
    size_px: tuple[int, int],
    case: BenchCase | None,
    frames: int,
    real_window: bool,
    flying: bool,
) -> dict[str, float]:
    """Time `frames` frames, and return the figures. `case` built the level, or is None for any other level.

    The figures that start with `cpu` are in processor time, which other programs disturb much less than the clock's.
    """
    if not real_window:
        os.environ["SDL_VIDEODRIVER"] = "dummy"
        os.environ["SDL_AUDIODRIVER"] = "dummy"
    fov_deg = min(view.fov_deg(pane) for pane in view.panes)
    costs_s = []
    cpu_costs_s = []
    in_view = []
    with open_desktop(game, features) as desktop:
        window = desktop.open(view, size_px)
        loop = Loop(desktop)
        before_frame = None
        if case in _STARTERS:
            loop.frame(0, [])
            before_frame = _STARTERS[case](loop, window)
        loop.frame(0, [])
        if case != "airframes":  # Real play finishes this background work within its first few hundred frames.
            loop.use_spare_time(math.inf)
        if game.selected is not None and not game.sightlines().scene.traffic.speed_mps(game.selected):
            game.set_following(False)  # Following a parked aircraft would hold the camera still.
        for number in range(_WARM_UP_FRAMES + frames):
            if before_frame:
                before_frame(number)
            elif case not in (None, "airframes"):  # Time loops, so that no aircraft flies out of view.
                game.jump_to(number % 6 * STEP_S)
            swing_deg = _SWAY * fov_deg / 10
            turn_deg = _SCANNING_DEG_S * STEP_S if case == "airframes" else swing_deg * math.cos(number / 10)
            game.camera_control.look(turn_deg, swing_deg / 4 * math.sin(number / 5))
            if flying:
                side = 1 if (number + _WEAVE_FRAMES // 2) // _WEAVE_FRAMES % 2 else -1
                game.camera_control.step(CameraInput(right=side, forward=1), STEP_S)
            cpu_started_s = time.process_time()
            started_s = time.perf_counter()
            loop.frame(STEP_S, pygame.event.get())
            costs_s.append(time.perf_counter() - started_s)
            cpu_costs_s.append(time.process_time() - cpu_started_s)
            in_view.append(int(window.hit_map.viewports[0].projection.on_screen.sum()))
    return _summary_ms(costs_s, "") | _summary_ms(cpu_costs_s, "cpu_") | {"in_view": min(in_view)}


def _summary_ms(costs_s: list[float], prefix: str) -> dict[str, float]:
    """Return the median and the 99th percentile after the warm-up, and the worst of all the frames."""
    figures_s = *np.percentile(costs_s[_WARM_UP_FRAMES:], [50, 99]), max(costs_s)
    names = "median_ms", "p99_ms", "worst_ms"
    return {prefix + name: round(float(each) * 1000, 3) for name, each in zip(names, figures_s, strict=True)}
