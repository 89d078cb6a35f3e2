"""Times whole frames of the real loop, with the camera turning and every aircraft in view."""

import math
import os
import time
from pathlib import Path
from typing import Literal

import numpy as np
import pygame
from msgspec import structs

from ..core.units import Altitude, Length
from ..optics.screen import Monitor
from ..ui.view import View
from ..world.level import Flight, Level, LevelFile, Orbit, Radius, Start, load_level, resolve
from .clock import STEP_S
from .game import Game
from .launch import opened
from .loop import Loop

Case = Literal["usual", "down", "cockpit", "tanker", "map", "labels"]

_EYE_M = 3000.0
_FIGHTERS = ("f16", "f15", "f18", "mig21", "su27")
_SWAY = 0.04  # the camera's swing, as a share of the field of view
_WARM_UP_FRAMES = 30
_ORBIT = Radius(2800)


def bench_level(aircraft: int, case: Case, size_px: tuple[int, int], fov_deg: float) -> Level:
    """Fighters 1.5 to 20 km ahead, each turning at 350 kt, over the default level's ground and under its sky."""
    rng, patrol = np.random.default_rng(0), load_level("patrol")
    across = 0.85 * math.tan(math.radians(fov_deg / 2))
    right, up = rng.uniform(-across, across, (2, aircraft)) * [[1], [size_px[1] / size_px[0]]]
    ahead_m = rng.uniform(1500, 20_000, aircraft)
    start = Start(altitude=Altitude(_EYE_M))
    places_m = np.array([right * ahead_m, ahead_m, np.maximum(_EYE_M + up * ahead_m, 150)])
    if case == "down":  # from above the cloud, so that both it and the ground fill the view
        start = Start(altitude=Altitude(21_000), pitch=-90)
        places_m = np.array([right * ahead_m, up * ahead_m, 21_000 - ahead_m])
    if case == "cockpit":  # inside the circle that stays in view however the aircraft banks
        places_m = np.array([right * ahead_m / 2.2, ahead_m, np.maximum(_EYE_M + up * ahead_m / 2.2, 150)])
    flights = [
        _turning(_FIGHTERS[number % 5], place_m, rng.uniform(0, 360)) for number, place_m in enumerate(places_m.T)
    ]
    if case == "cockpit":
        start = structs.replace(start, view="cockpit", select="Own")
        flights.append(structs.replace(_turning("f16", np.array([0, 0, _EYE_M]), 90), name="Own"))
    if case == "tanker":  # banked, with its top to the camera
        flights[0] = _turning("kc135", np.array([0, 20 / across, _EYE_M]), 0)
    file = LevelFile(camera=start, weather=patrol.forecast, scenery=patrol.scenery, flight=tuple(flights))
    return resolve(file, Path("bench"))


def _turning(airframe: str, place_m: np.ndarray, bearing_deg: float) -> Flight:
    east_m, north_m, altitude_m = place_m.tolist()
    bearing_rad = math.radians(bearing_deg)
    centre = Length(east_m - _ORBIT * math.sin(bearing_rad)), Length(north_m - _ORBIT * math.cos(bearing_rad))
    return Flight(aircraft=airframe, altitude=Altitude(altitude_m), orbit=Orbit(centre, _ORBIT, "left", bearing_deg))


def run_bench(
    view: View, size_px: tuple[int, int], monitor: Monitor, aircraft: int, case: Case, frames: int, real_window: bool
) -> dict[str, float]:
    if not real_window:
        os.environ["SDL_VIDEODRIVER"] = "dummy"
    fov_deg = min(view.fov_deg(pane) for pane in view.panes)
    game = Game(bench_level(aircraft, case, size_px, fov_deg), monitor)
    game.labels = case == "labels"
    view.map.show("full" if case == "map" else "off")
    if view.comparing:
        game.select_something()
    costs_s, fewest = [], aircraft
    with opened(game) as desktop:
        window, loop = desktop.open(view, size_px), Loop(desktop)
        loop.frame(0, [])
        loop.use_spare_time(math.inf)  # what play gets done between its first few hundred frames
        for number in range(_WARM_UP_FRAMES + frames):
            # Time runs to and fro over a tenth of a second, so that no aircraft flies out of view.
            game.jump_to(number % 6 * STEP_S)
            swing_deg = _SWAY * fov_deg / 10
            game.camera_control.look(swing_deg * math.cos(number / 10), swing_deg / 4 * math.sin(number / 5))
            started_s = time.perf_counter()
            loop.frame(STEP_S, pygame.event.get())
            costs_s.append(time.perf_counter() - started_s)
            fewest = min(fewest, int(window.painter.frame.viewports[0].projection.on_screen.sum()))
    median_ms, p99_ms = np.percentile(costs_s[_WARM_UP_FRAMES:], [50, 99]) * 1000
    return {"median_ms": round(float(median_ms), 3), "p99_ms": round(float(p99_ms), 3), "in_view": fewest}
