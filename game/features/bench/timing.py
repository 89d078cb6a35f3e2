"""Sets each mode going for `bench`. Each gives what is to be done before every frame, by the frame's number."""

import math
import os
import time
from collections.abc import Callable

import numpy as np
import pygame

from ...core.jobs import Job, finish
from ...optics.camera import head_toward
from ...shell.clock import STEP_S
from ...shell.desktop import Desktop
from ...shell.game import Game
from ...shell.launch import opened
from ...shell.loop import Loop
from ...shell.window import Window
from ...ui.view import View
from ...world.weather import time_of_day_choices
from ..debrief.tacview.reader import read_recording
from ..debrief.tacview.writer import write_recording
from ..fight.computer_pilot import SKILLS
from ..fight.duel import PLAYER
from ..fight.merges import Merge
from ..fight.mode import FightMode
from ..training.hunt.approach import RUN_S
from ..training.hunt.overlay import HuntOverlay
from ..training.hunt.sortie import Sortie
from ..training.hunt.stages import STAGES
from .scenes import Case

Director = Callable[[int], None]

_MERGE_S = 10.0  # the frames start just before the pass, and go on into the first turn
_RECORDED_STEPS = 60


def fight(desktop: Desktop, window: Window) -> Director:
    """A simulated pilot has the stick, and always looks at the bandit, so that the observer is asked on every frame."""
    game = desktop.game

    def fights() -> Job[None]:
        while True:
            on = FightMode(desktop, window, Merge(skill="ace"), None)
            pilot = on.duel.create_pilot(PLAYER, SKILLS["ace"])
            you, bandit = on.duel.aircraft
            while on.duel.time_s < _MERGE_S:
                on.duel.step(pilot.stick(you.state, bandit.state))
            game.jump_to(on.duel.time_s)
            game.notices.say("")
            while not on.duel.outcome:
                game.stick_filter.joystick = pilot.stick(you.state, bandit.state)[:2]
                head = head_toward(game.world.motion.at(game.time_s), PLAYER, np.array(bandit.state.position_m))
                game.camera_control.recentre()
                game.camera_control.look(head.yaw_deg, head.pitch_deg)
                yield

    frames = fights()
    next(frames)
    return lambda _: next(frames)


def hunt(desktop: Desktop, window: Window) -> Director:
    """A search over land, with the bandit in the picture. Nothing is saved."""
    game = desktop.game
    sortie = Sortie(STAGES["land"], [window.view.pane.model], 1)
    encounter = sortie.next_encounter()
    game.show(encounter.approach.world)
    game.activity.overlay = HuntOverlay(sortie, encounter, lambda _: False)
    game.camera_control.look(*encounter.approach.angles_deg(RUN_S / 2))
    return lambda number: game.jump_to(number * STEP_S % RUN_S)


def recording(desktop: Desktop, _: Window) -> Director:
    """The level that is running, written to a recording and played from that."""
    game = desktop.game
    text = finish(write_recording(game.world, 0, 30, game.camera_control.aboard))
    game.show(read_recording(text.encode()).world())
    return lambda number: game.jump_to(number % _RECORDED_STEPS * STEP_S)


def hour(desktop: Desktop, _: Window) -> Director:
    """Every frame has another hour, and there are more of them than the renderer keeps."""
    game = desktop.game
    suns = [sun for _, sun in time_of_day_choices(game.world.sun_at(0))]

    def direct(number: int) -> None:
        game.jump_to(number % len(suns) * STEP_S)
        game.world.chosen_sun = suns[number % len(suns)]

    return direct


MODES = {"fight": fight, "hunt": hunt, "recording": recording, "hour": hour}


_SWAY = 0.04  # the camera's swing, as a share of the field of view
_SCANNING_DEG_S = 72.0
_WARM_UP_FRAMES = 30


def run_bench(
    game: Game, view: View, size_px: tuple[int, int], case: Case | None, frames: int, real_window: bool
) -> dict[str, float]:
    """A case is for a level that `bench_level` made. Any other level runs from its start."""
    if not real_window:
        os.environ["SDL_VIDEODRIVER"] = "dummy"
    fov_deg = min(view.fov_deg(pane) for pane in view.panes)
    costs_s = []
    in_view = []
    with opened(game) as desktop:
        window = desktop.open(view, size_px)
        loop = Loop(desktop)
        direct = MODES[case](desktop, window) if case in MODES else None
        loop.frame(0, [])
        if case != "airframes":  # what play gets done between its first few hundred frames
            loop.use_spare_time(math.inf)
        if game.selected is not None:  # following one that stands still would hold the camera still
            game.following &= game.sightlines().scene.traffic.speed_mps(game.selected) > 0
        for number in range(_WARM_UP_FRAMES + frames):
            if direct:
                direct(number)
            elif case not in (None, "airframes"):  # time runs to and fro, so that no aircraft flies out of view
                game.jump_to(number % 6 * STEP_S)
            swing_deg = _SWAY * fov_deg / 10
            turn_deg = _SCANNING_DEG_S * STEP_S if case == "airframes" else swing_deg * math.cos(number / 10)
            game.camera_control.look(turn_deg, swing_deg / 4 * math.sin(number / 5))
            started_s = time.perf_counter()
            loop.frame(STEP_S, pygame.event.get())
            costs_s.append(time.perf_counter() - started_s)
            in_view.append(int(window.painter.frame.viewports[0].projection.on_screen.sum()))
    figures_ms = *np.percentile(costs_s[_WARM_UP_FRAMES:], [50, 99]) * 1000, max(costs_s) * 1000
    median_ms, p99_ms, worst_ms = (round(float(each), 3) for each in figures_ms)
    return {"median_ms": median_ms, "p99_ms": p99_ms, "worst_ms": worst_ms, "in_view": min(in_view)}
