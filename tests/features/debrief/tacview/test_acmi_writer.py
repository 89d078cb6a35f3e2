"""These tests check that Tally reads back the recordings that it writes."""

import numpy as np
import pytest
from places import DATA
from recorded import JET, flights, near_equator, read, true_range_m

from game.core.jobs import finish
from game.features.debrief.tacview.reader import read_recording
from game.features.debrief.tacview.writer import write_recording
from game.world.level import Sun, load_level
from game.world.motion.traffic import Fleet, Traffic, attitude
from game.world.world import World


def read_back(world, start_s, end_s, player=0):
    return read_recording(finish(write_recording(world, start_s, end_s, player)).encode())


@pytest.mark.parametrize("name", ["merge", "closing-in", "coast", "parked"])
def test_a_level_reads_back_to_the_same_world(name):
    world = World(load_level(name))
    recording = read_back(world, 20, 24.25, player=1)
    assert (recording.player_row, recording.duration_s, recording.notes) == (1, 4.25, ())
    assert (recording.fleet.names, recording.fleet.airframes) == (world.fleet.names, world.fleet.airframes)
    for time_s in 0, 1.234, 4.25:
        flown, replayed = world.at(20 + time_s), recording.world().at(time_s)
        position_m = flown.traffic.position_m.copy()
        position_m[:, 2] = np.maximum(position_m[:, 2], world.fleet.stand_m)
        assert replayed.traffic.position_m == pytest.approx(position_m, abs=0.03)
        assert replayed.traffic.axes == pytest.approx(flown.traffic.axes, abs=1e-3)
        assert replayed.traffic.velocity_mps == pytest.approx(flown.traffic.velocity_mps, abs=1.5)
        assert vars(replayed.weather) == pytest.approx(vars(flown.weather))
        assert replayed.scenery == flown.scenery


def test_what_the_player_chose_is_kept():
    world = World(load_level("closing-in"))
    world.choose_visibility(4321.0, 0)
    world.choose_cloud((2500.0, 0.7), 0)
    world.chosen_sun = Sun(10, -2)
    scene = read_back(world, 0, 1).world().at(900)
    assert (scene.weather.visibility_m, scene.weather.cloud_base_m, scene.weather.cloud_cover) == (4321, 2500, 0.7)
    assert scene.scenery.sun == Sun(10, -2)


@pytest.mark.parametrize("pitch_deg", [-90, 0, 89.999, 90, 140])
def test_any_attitude_far_from_the_origin_and_any_name(pitch_deg):
    level, axes = load_level("merge"), attitude(1, np.radians(pitch_deg), 2)

    class Held:
        fleet, tracks_m = Fleet.from_airframes(level.airframes[:1], ("A,T=1|2\\",)), ()

        def at(self, _time_s):
            return Traffic.stationary(self.fleet, np.array([[3e5, -2e5, 900]]), axes[None])

    recording = read_back(World(level, Held()), 0, 5)
    assert recording.motion.at(1).axes[0] == pytest.approx(axes, abs=1e-3)
    assert recording.motion.at(1).position_m[0] == pytest.approx([3e5, -2e5, 900], abs=0.02)
    assert recording.fleet.names == ("A,T=1|2/",)


def test_other_programs_get_the_same_ranges():
    world = World(load_level("merge"))
    lines = finish(write_recording(world, 0, 0, 0)).splitlines()
    offsets = np.array([line.split(",")[1][2:].split("|")[:3] for line in lines if ",T=" in line], float)
    places = np.add(offsets, (-40, 30, 0))
    flown_m = np.linalg.norm(np.subtract(*world.at(0).traffic.position_m[[0, -1]]))
    assert lines[:2] == ["FileType=text/acmi/tacview", "FileVersion=2.2"]
    assert true_range_m(places[0], places[-1]) == pytest.approx(flown_m, rel=0.002)


def test_comings_goings_and_stand_ins_survive():
    paths = [lambda t: near_equator(0, 200 * t, 900), lambda t: near_equator(90, 200 * t, 900) if t else None]
    body = flights(paths, range(3), [JET, "Type=Air+FixedWing,Name=Mystery,Width=30,Length=25"]) + "-a2\n#3\n"
    recording = read_back(read(body).world(), 0, 3)
    assert recording.motion.lifetime_s(1) == pytest.approx((1, 2), abs=0.01)
    assert (recording.fleet.span_m[1], recording.fleet.stand_in.tolist()) == (30, [False, True])


def test_format_1_opens_whole():
    recording = read_recording(DATA / "recording-format-1" / "fight.txt.acmi")
    scene = recording.world().at(0)
    assert (recording.player_row, [each.id for each in recording.fleet.airframes]) == (1, ["su27", "f16"])
    assert scene.traffic.position_m[0] == pytest.approx([0, 0, 3000], abs=0.01)
    assert (scene.weather.visibility_m, scene.weather.cloud_base_m, scene.weather.cloud_cover) == (9000, 2000, 0.4)
    assert (scene.scenery.seed, scene.scenery.coast, scene.scenery.sun) == (7, -500, Sun(100, 12))
    assert recording.world().weather_at(1).visibility_m == 8000
