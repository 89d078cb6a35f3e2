"""These tests check where contrails lie behind each kind of motion, and their size against published figures."""

import math
from dataclasses import replace

import numpy as np
import pytest
from scenes import FT, still, world_of

from game.core.jobs import finish
from game.features.debrief.tacview.reader import read_recording
from game.features.debrief.tacview.writer import write_recording
from game.world.contrails import contrail_opacity, contrail_width_m
from game.world.motion.flight_model import Stick
from game.world.motion.piloted import PilotedAircraft, PilotedMotion
from game.world.world import World

WEATHER = '[weather]\ncontrails_above = "8000 m"\n'
EASTWARD = '[[flight]]\naltitude = "9000 m"\nheading = 90\nspeed = "200 m/s"\n'
ORBITING = '[[flight]]\naltitude = "9000 m"\nspeed = "200 m/s"\norbit = { radius = "700 m" }\n'


class Edited:
    """Passes another motion's traffic through a function of the time and the traffic."""

    def __init__(self, motion, edit):
        self.fleet = motion.fleet
        self.at = lambda time_s: edit(time_s, motion.at(time_s))


def shown_m(world, time_s, row=0):
    """Return the points of an aircraft's contrail that have any opacity."""
    points_m = [np.zeros((0, 3))]
    for each in world.at(time_s).with_only(row).trails:
        points_m.append(each.points_m[(each.opacity > 0) & np.isfinite(each.points_m[..., 0])])
    return np.concatenate(points_m)


def test_only_moving_aircraft_above_the_altitude_leave_one(tmp_path):
    flights = EASTWARD + EASTWARD.replace("9000", "7990") + still(up=9000)
    assert world_of(tmp_path, flights).at(50).trails == ()
    world = world_of(tmp_path, WEATHER + flights)
    assert [len(shown_m(world, 0, row)) > 0 for row in range(3)] == [True, False, False]
    east_m = shown_m(world, 50.2)[:, 0]
    assert 15 < 200 * 50.2 - east_m.max() <= 60
    assert east_m.max() - east_m.min() == pytest.approx(200 * 120, rel=0.01)


def test_a_contrail_follows_a_hard_turn_whatever_was_shown_before(tmp_path):
    world = world_of(tmp_path, WEATHER + ORBITING)
    for time_s in np.random.default_rng(0).uniform(0, 300, 8).tolist():
        points_m = shown_m(world, time_s)
        assert np.hypot(*points_m.T[:2]) == pytest.approx(700, abs=0.5)
        assert np.array_equal(points_m, shown_m(World(world.level), time_s))


def test_sizes_match_the_published_measurements():
    # Jeßberger and others (2013) give these for an A319 and an A380, at 2 minutes.
    spans_m = np.array([34.1, 79.8])
    assert contrail_width_m(spans_m, np.array(120.0)) == pytest.approx([120, 290], rel=0.03)
    for age_s in np.array([2.0, 10, 40]):
        extinction_m = -np.log(1 - contrail_opacity(spans_m, age_s)) * contrail_width_m(spans_m, age_s)
        assert extinction_m == pytest.approx([120 * 0.25, 290 * 0.94], rel=0.03)
    # Schumann and others (1998) give the growth of the cross-section.
    young_m, old_m = contrail_width_m(np.array(10.0), np.array([5.0, 50.0]))
    assert (old_m / young_m) ** 2 == pytest.approx(10**0.8)


def test_the_altitude_counts_from_sea_level_over_rising_ground(tmp_path):
    level = world_of(tmp_path, WEATHER + EASTWARD)

    def lower(time_s, traffic):
        ground_m = 30.0 * time_s
        return replace(traffic, position_m=traffic.position_m - np.array([0, 0, ground_m]), ground_elevation_m=ground_m)

    points_m = shown_m(World(level.level, Edited(level.motion, lower)), 80)
    assert np.ptp(points_m[:, 0]) == pytest.approx(200 * 120, rel=0.01)
    assert points_m[:, 2] == pytest.approx(9000 - 2400)


def test_a_contrail_outlives_its_aircraft_and_bridges_no_absence_or_jump(tmp_path):
    routes = world_of(tmp_path, WEATHER + EASTWARD)

    def edit(time_s, traffic):
        position_m = traffic.position_m + np.array([0, 5000 * (time_s > 31), 0])
        return replace(traffic, position_m=position_m, present=np.array([10 <= time_s <= 50]))

    world = World(routes.level, Edited(routes.motion, edit))
    east_m, north_m, _ = shown_m(world, 70).T
    assert (east_m.min(), east_m.max()) == pytest.approx((2000, 10_000), abs=110)
    assert set(north_m.round().tolist()) == {0, 5000}
    assert not len(shown_m(world, 171))


def test_a_piloted_aircraft_takes_its_contrail_off_the_route(tmp_path):
    world = world_of(tmp_path, WEATHER + EASTWARD)
    assert shown_m(world, 20)[:, 1] == pytest.approx(0, abs=0.01)
    flyer = PilotedAircraft.from_motion(world.motion, 0, 10)
    world.motion = PilotedMotion(world.motion, {0: flyer})
    for _ in range(600):
        flyer.fly(Stick(0.1, 0.4, 1))
    path_m = np.array([flyer.at(time_s).position_m for time_s in np.arange(10, 20, 0.02)])
    points_m = shown_m(world, 20)
    flown_m = points_m[points_m[:, 0] > 2000]
    assert math.dist(flown_m[0, 1:], (0, 9000)) > 100
    assert np.linalg.norm(flown_m[:, None] - path_m, axis=2).min(axis=1).max() < 5


def test_a_recording_keeps_the_altitude_and_starts_its_contrail_where_it_starts(tmp_path):
    flown = world_of(tmp_path, WEATHER + EASTWARD)
    flown.contrails_above_m = 8500  # The player chose this in the menu.
    world = read_recording(finish(write_recording(flown, 0, 10, 0)).encode()).world()
    assert world.contrails_above_m == pytest.approx(8500)
    assert not len(shown_m(world, 0))
    assert shown_m(world, 8)[[0, -1], 0] == pytest.approx([1550, 50], abs=60)


def test_a_reload_keeps_only_an_altitude_that_the_player_chose(tmp_path):
    old = world_of(tmp_path, WEATHER)
    new = world_of(tmp_path, '[weather]\ncontrails_above = "FL300"\n')
    new.copy_choices(old, 0)
    assert new.contrails_above_m == pytest.approx(30_000 * FT)
    old.contrails_above_m = None
    new.copy_choices(old, 0)
    assert new.weather_at(0).contrails_above_m is None


@pytest.mark.parametrize("radius_m", [2000, 3000, 4000, 20_000])
def test_the_chords_of_a_contrail_stay_close_to_a_gentle_turn(tmp_path, radius_m):
    points_m = shown_m(world_of(tmp_path, WEATHER + ORBITING.replace("700", str(radius_m))), 201.3)
    middles_m = (points_m[1:] + points_m[:-1]) / 2
    assert np.hypot(*middles_m.T[:2]) == pytest.approx(radius_m, abs=1.5)
