"""These tests check flying an aircraft of a level by hand."""

import numpy as np
import pygame
import pytest
from scenes import still, write_level

from game.world.motion.routes import Routes

COCKPIT = 'format = 1\n[camera]\nview = "cockpit"\nselect = "Me"\n'
ME = '[[flight]]\nname = "Me"\naltitude = "{}"\n'
SIZE = (160, 120)


def places_m(rig):
    """Return the position of every aircraft, and the position that its route gives."""
    game = rig.game
    return game.world.at(game.time_s).traffic.position_m, Routes(game.world.level).at(game.time_s).position_m


def pull(rig, seconds, key="s"):
    rig.key(pygame.KEYDOWN, key)
    rig.run(seconds, 0.1)
    rig.key(pygame.KEYUP, key)


@pytest.fixture
def flying(play):
    rig = play("merge", SIZE)
    rig.run(0.5, 0.1)
    rig.press("RETURN")
    return rig


def test_with_no_input_the_aircraft_flies_on_as_it_was(flying):
    flying.run(2, 0.1)
    now_m, routes_m = places_m(flying)
    assert flying.game.mode.manual_flight
    assert now_m == pytest.approx(routes_m, abs=0.5)


@pytest.mark.parametrize("key", ["RETURN", "v", "r"])
def test_a_pull_climbs_while_the_others_fly_on_until_the_player_leaves_it(flying, key):
    pull(flying, 2)
    now_m, routes_m = places_m(flying)
    assert now_m[0, 2] > routes_m[0, 2] + 50
    assert np.array_equal(now_m[1:], routes_m[1:])
    flying.press(key)
    assert not flying.game.mode.piloted
    assert np.array_equal(*places_m(flying))


def test_the_flight_goes_on_through_a_save_of_the_level_unless_the_aircraft_has_gone(play, tmp_path):
    rig = play(write_level(tmp_path, COCKPIT + ME.format("3000 m")), SIZE)
    rig.press("RETURN")
    pull(rig, 2)
    write_level(tmp_path, COCKPIT + still() + ME.format("1000 m"))
    rig.run(1, 0.1)
    assert rig.game.camera_control.aboard == 1 and places_m(rig)[0][1, 2] > 3100
    write_level(tmp_path, "format = 1\n" + still())
    rig.run(1, 0.1)
    assert not rig.game.mode.piloted and np.array_equal(*places_m(rig))


def test_a_dive_is_warned_of_and_stops_at_the_ground(play, tmp_path):
    rig = play(write_level(tmp_path, COCKPIT + ME.format("200 m")), SIZE)
    rig.press("RETURN")
    rig.run(0.2, 0.1)
    overlay = rig.game.mode.overlay
    assert overlay.banner is None
    pull(rig, 2, "w")
    assert overlay.banner.text == "Ground! Pull up"
    pull(rig, 3, "w")
    wreck_m = places_m(rig)[0]
    pull(rig, 0.5)
    assert overlay.banner.text == "You hit the ground" and wreck_m[0, 2] == 0
    assert np.array_equal(places_m(rig)[0], wreck_m)


def test_one_on_the_ground_is_refused_and_one_that_hangs_still_is_given_flying_speed(play, tmp_path):
    rig = play(write_level(tmp_path, COCKPIT + still(up=0, more='name = "Me"')), SIZE)
    rig.press("RETURN")
    assert not rig.game.mode.piloted and "on the ground" in rig.game.notices.message
    rig = play(write_level(tmp_path, COCKPIT + still(more='name = "Me"'), "high.toml"), SIZE)
    rig.press("RETURN")
    rig.run(1, 0.1)
    assert places_m(rig)[0][0] == pytest.approx((200, 1000, 3000), abs=10)
