"""These tests check who is in a recording at each time: the dead, the invisible, gaps, sides, night and frame order."""

import math
import random

import numpy as np
import pytest
from recorded import HEADER, JET, flights, near_equator, range_m, read, read_sample, zipped

from game.core.jobs import finish
from game.features.debrief.tacview.reader import read_recording

SECONDS = np.arange(0.5, 99)


def straight(time_s):
    return near_equator(0, 200 * time_s, 3000)


def turning(time_s):
    return near_equator(2000 * math.cos(time_s / 10), 2000 * math.sin(time_s / 10), 3000)


def two_jets(*lines_by_second):
    """Return 20 s of two jets, with each given line added to the frame of its second."""
    text = f"a1,{JET}\n" + flights([straight, turning], range(21))
    for second, line in lines_by_second:
        text = text.replace(f"#{second}.000\n", f"#{second}.000\n{line}\n")
    return read(text)


def seconds_present(recording, row):
    present = recording.motion.is_present(row, SECONDS)
    assert [recording.motion.at(time_s).present[row] for time_s in SECONDS[:20]] == present[:20].tolist()
    return [int(time_s) for time_s in SECONDS[present & (recording.duration_s > SECONDS)]]


@pytest.mark.parametrize("name", ["destroyed-not-removed", "disabled"])
def test_the_dead_are_gone_though_never_removed(name):
    recording = read_sample(name)
    assert recording.motion.lifetime_s(1) == pytest.approx((0, 10), abs=1e-3)
    assert seconds_present(recording, 1) == list(range(10))
    assert not recording.lacks_data(1, SECONDS).any()


def test_a_wreck_that_still_moves_is_gone_and_only_the_named_object_dies():
    recording = two_jets(
        (5, "0,Event=Destroyed|00A2|a1|Splash"), (3, "0,Event=Destroyed|ff|"), (3, "0,Event=Destroyed")
    )
    assert [seconds_present(recording, row) for row in (0, 1)] == [list(range(20)), list(range(5))]


def test_an_aircraft_that_is_always_invisible_is_not_there():
    assert read_sample("invisible").fleet.names == ("Ash",)


@pytest.mark.parametrize(("off", "on"), [("Visible=0", "Visible=1"), ("Disabled=1", "Disabled=0")])
def test_a_hidden_aircraft_can_come_back(off, on):
    recording = two_jets((1, f"a2,{off}"), (4, f"a2,{on}"), (8, f"a2,{off}"), (15, f"a2,{on}"))
    assert seconds_present(recording, 1) == [0, 4, 5, 6, 7, 15, 16, 17, 18, 19]
    assert np.isinf(recording.motion.ranges_m(0, 1, np.array([10.0])))
    assert not recording.lacks_data(1, SECONDS).any()
    assert two_jets((0, f"a2,{off}"), (4, f"a2,{on}")).motion.lifetime_s(1) == (4, 20)


def test_an_aircraft_is_absent_until_it_has_a_position():
    assert read_sample("declared-first").motion.lifetime_s(1) == (20, 60)
    assert len(two_jets((1, f"a3,T=||,{JET}")).fleet) == 2
    assert len(two_jets((1, f"a3,T=0|0|900,{JET}\n-a3")).fleet) == 2


@pytest.mark.parametrize(("name", "from_s"), [("dropout", 4), ("data-stops", 10)])
def test_nothing_is_claimed_where_the_file_has_no_data(name, from_s):
    recording = read_sample(name)
    assert recording.lacks_data(1, SECONDS).tolist() == (from_s < SECONDS).tolist()
    assert seconds_present(recording, 1) == list(range(from_s))
    assert not recording.lacks_data(0, SECONDS).any()
    assert all(each.nearest_m > 18_000 for each in finish(recording.encounters(0)))


@pytest.mark.parametrize(
    ("path", "gap_s", "known"), [(straight, 25, True), (straight, 40, False), (turning, 4, True), (turning, 25, False)]
)
def test_a_gap_is_bridged_only_while_the_path_is_certain(path, gap_s, known):
    recording = read(flights([path], [*range(21), *range(20 + gap_s, 80)]))
    assert recording.lacks_data(0, np.array([19, 22, 79])).tolist() == [False, not known, False]


def test_traffic_that_is_always_reported_once_a_minute_has_no_gaps():
    assert not read(flights([straight], range(0, 600, 60))).lacks_data(0, np.arange(540.0)).any()


def test_a_parked_aircraft_stays_but_a_jet_that_is_reported_once_in_the_air_does_not():
    def taxiing(time_s):
        return (-115.03, 36.24 + 5e-5 * time_s, 572) if time_s < 5 else None

    once = [lambda t, z=z: None if t else (-115.031, 36.24, z) for z in (572, 5000)]
    recording = read(flights([taxiing, *once], range(99)))
    assert recording.motion.at(90).present.tolist() == [True, True, False]
    assert recording.lacks_data(2, SECONDS).all()


def test_a_missing_altitude_is_known_to_be_missing():
    assert not any(map(read_sample("no-altitude").has_altitude, (0, 1)))
    assert all(map(read_sample("control").has_altitude, (0, 1)))
    late = read(f"#0\na,T=0|0|,{JET}\n#1\na,T=0|0.002|\n#2\na,T=0|0.004|3000\n#3\na,T=0|0.006|\n")
    assert late.motion.lifetime_s(0) == (2, 3)


def test_night_follows_the_true_sun_while_the_replay_has_daylight():
    night = read_sample("night")
    assert night.is_night(0, SECONDS).all() and night.world().sun_at(0).elevation > 0
    assert not read_sample("control").is_night(0, SECONDS).any()
    # Civil twilight ends at 01:16 UTC on 15 January at Las Vegas.
    dusk = read(f"0,ReferenceTime=2025-01-15T01:00:00Z\n#0\na,T=-115.14|36.17|620,{JET}\n#1800\n")
    assert dusk.is_night(0, np.array([13, 19]) * 60.0).tolist() == [False, True]


def test_the_side_is_the_one_held_for_longest():
    assert read_sample("side-flips").fleet.sides == ("Blue", "Red")
    assert two_jets((0, "a2,Color=Red"), (2, "a2,Color=Blue"), (17, "a2,Color=Red")).fleet.sides[1] == "Blue"


def test_the_enemy_comes_first_in_a_falcon_bms_file():
    recording = read_sample("bms-teams")
    assert (recording.data_source, recording.data_recorder) == ("Falcon 4.0", "Falcon BMS 4.37")
    assert [recording.fleet.type_names[each.other] for each in finish(recording.encounters(0))] == ["MiG-21MF"]


def test_a_missile_that_is_typed_as_an_aircraft_is_left_out():
    assert read_sample("missile-as-aircraft").fleet.names == ("Ash",)


def test_a_file_that_is_written_object_by_object_is_read_whole():
    recording = read_sample("object-by-object")
    assert [recording.motion.lifetime_s(row) for row in (0, 1)] == [(0, 119)] * 2
    assert range_m(recording, 75) == pytest.approx(827, abs=2)  # This is 0.01° of longitude at 42.15° N.
    assert not any("restarts" in note for note in recording.notes)


@pytest.mark.parametrize("seed", range(5))
def test_frames_may_come_in_any_order(seed):
    text = flights([straight, turning], range(60))
    first, *frames = text.split("#")[1:]
    random.Random(seed).shuffle(frames)
    shuffled = read("#" + "#".join([first, *frames]))
    assert not any("restarts" in note for note in shuffled.notes)
    assert shuffled.motion.path_m(1, SECONDS) == pytest.approx(read(text).motion.path_m(1, SECONDS))


@pytest.mark.parametrize("removed", ["", "-a1\n"])
def test_a_second_flight_of_the_same_aircraft_is_a_restart_even_at_other_times(removed):
    recording = read(flights([straight], range(60)) + removed + flights([turning], np.arange(0.5, 30).tolist()))
    assert any("2 runs" in note for note in recording.notes)
    assert recording.motion.at(10).speed_mps(0) == pytest.approx(200, rel=0.01)


def test_the_other_recordings_in_a_zip_are_named():
    text = HEADER + flights([straight], range(3))
    notes = read_recording(zipped({"one.acmi": text, "readme": "Hi", "two.txt": text, "three.zip.acmi": "PK"})).notes
    assert (
        'The zip holds 3 recordings, and this is "one.acmi". Unpack it to open "two.txt" and "three.zip.acmi".' in notes
    )
    assert not any("zip" in note for note in read_recording(zipped({"one.acmi": text, "readme": "Hi"})).notes)
