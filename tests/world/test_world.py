"""These tests check the world's routes, weather and sun over time."""

import itertools
import math
import random

import numpy as np
import pytest
from scenes import NM, contrast, sight, world_of

from game.core.folders import files_by_id
from game.optics.screen import Monitor, Screen
from game.shell.camera_control import CameraInput
from game.shell.game import Game
from game.world.level import Sun, load_level
from game.world.world import World

ORBIT = (
    '[[flight]]\ncount = {}\nformation = "{}"\norbit = {{ centre = ["1 nm", "4 nm"], radius = "1.5 nm", turn = "{}" }}'
)
KNOT = NM / 3600


@pytest.mark.parametrize(("turn", "sign"), [("left", -1), ("right", 1)])
def test_a_leader_circles_at_its_speed_banked_for_the_turn(tmp_path, turn, sign):
    world = world_of(tmp_path, ORBIT.format(1, "trail", turn))
    for time_s in (0, 31.4, 5000):
        now, soon = world.at(time_s).traffic, world.at(time_s + 0.001).traffic
        right, forward, _ = now.axes[0]
        assert math.dist(now.position_m[0, :2], (NM, 4 * NM)) == pytest.approx(1.5 * NM)
        assert (soon.position_m[0] - now.position_m[0]) * 1000 == pytest.approx(forward * 350 * KNOT, abs=0.02)
        assert (soon.heading_deg[0] - now.heading_deg[0]) * sign > 0
        assert math.degrees(math.asin(-right[2])) == pytest.approx(sign * 49.96, abs=0.02)  # The bank is atan(v²/gr).


@pytest.mark.parametrize("formation", ["finger-four", "echelon", "vic", "abreast", "trail"])
def test_a_formation_holds_its_shape_and_its_spacing(tmp_path, formation):
    world = world_of(tmp_path, ORBIT.format(7, formation, "left"))
    first, later = (
        [math.dist(*pair) for pair in itertools.combinations(world.at(t).traffic.position_m, 2)] for t in (0, 77)
    )
    assert later == pytest.approx(first)
    assert min(first) == pytest.approx(300 * 0.3048)


def test_a_straight_flight(tmp_path):
    world = world_of(
        tmp_path, '[[flight]]\nposition = ["1 km", "2 km"]\naltitude = "3 km"\nheading = 90\nspeed = "100 m/s"'
    )
    assert world.at(10).traffic.position_m[0] == pytest.approx([2000, 2000, 3000])


def flown(frames_s):
    game = Game(load_level("patrol"), Monitor())
    for frame_s in frames_s:
        game.advance(frame_s, CameraInput(forward=1, up=1, turn_deg_s=20))
    sightlines = game.sightlines()
    return np.concatenate(
        [sightlines.scene.traffic.position_m.ravel(), sightlines.camera.position_m, sightlines.camera.axes.ravel()]
    )


def test_the_same_time_gives_the_same_world_at_any_frame_rate():
    rng = random.Random(7)
    uneven = np.array([rng.uniform(0.001, 0.06) for _ in range(100)])
    for frames_s in ([3.01 / 433] * 433, uneven * 3.01 / uneven.sum()):
        assert flown(frames_s) == pytest.approx(flown([3.01 / 43] * 43), abs=1e-6)


def test_frames_between_steps_move_evenly():
    places_m = np.array([flown([0.1] + [0.004] * count)[:3] for count in range(10)])
    assert np.linalg.norm(np.diff(places_m, axis=0), axis=1) == pytest.approx(350 * KNOT * 0.004, rel=1e-4)


def test_a_stall_causes_no_jump_and_leaves_no_debt():
    assert flown([0.02, 600, 0.02]) == pytest.approx(flown([0.02, 0.1, 0.02]))


@pytest.mark.slow
@pytest.mark.parametrize("name", files_by_id("level"))
def test_every_level_opens_with_aircraft_in_view(name):
    game = Game(load_level(name), Monitor())
    projection = sight(
        game.world, game.sightlines().camera, screen=Screen(fov_deg=game.world.level.start.fov or 60), haze="rows"
    )
    assert projection.on_screen.sum() >= 4
    assert contrast(projection).min() < -0.3


@pytest.mark.slow
def test_the_default_level_shows_what_the_models_do():
    game = Game(load_level("patrol"), Monitor())
    flights = game.world.level.flights
    assert len({flight.altitude for flight in flights}) >= 5
    assert all(flight.orbit and flight.speed == pytest.approx(350 * KNOT) for flight in flights)
    plain, enlarged = (sight(game.world, game.sightlines().camera, model, haze="rows") for model in ("none", "serfoss"))
    assert (plain.y_px < 340).any()
    assert (plain.y_px > 450).any()
    assert np.abs(contrast(enlarged)).sum() > 3 * np.abs(contrast(plain)).sum()


def test_a_chosen_cloud_replaces_the_forecasts_and_tops_the_haze_at_once():
    world = World(load_level("patrol"))
    world.choose_cloud((1500, 0.6), 1.0)
    weather = world.weather_at(1.0)
    assert (weather.cloud_base_m, weather.cloud_cover, weather.haze_height_m) == (1500, 0.6, 1500)
    world.choose_cloud((None, 0), 2.0)
    assert world.weather_at(2.0).cloud_base_m is None


def test_a_moving_sun_stays_still_between_small_steps():
    world = World(load_level("patrol"), sun_at=lambda time_s: Sun(270, 10 - time_s / 240))
    assert world.at(0).scenery == world.at(1).scenery
    assert world.at(120).scenery.sun == Sun(270, 9.5)
