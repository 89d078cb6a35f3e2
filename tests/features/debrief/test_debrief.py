"""These tests check the debrief's analysis of a contact: sightings, causes and the nearest pass."""

import math
from itertools import islice

import pytest
from recorded import DEGREE_M, flights, near_equator, read
from scenes import NM, RENDERER

from game.core.jobs import finish
from game.features.debrief.judging import SEEN
from game.features.debrief.pair_visibility import PairVisibility
from game.features.debrief.pairs import Pair, pair_of
from game.features.debrief.summary import delay_text, sightings_text, state_text
from game.features.debrief.tacview.reader import read_recording
from game.features.debrief.tacview.writer import write_recording
from game.features.debrief.visibility_timeline import state_at
from game.models.built_in import NONE, SERFOSS
from game.optics.screen import Screen
from game.visibility.viewer import player, real_pilot
from game.world.level import Sun, load_level
from game.world.world import World

PILOT, YOU, ENLARGED = real_pilot(), player(NONE, Screen()), player(SERFOSS, Screen())


def hovering(_):
    return near_equator(0, 0, 3000, 0, 0, 0)


def standing(north_m, up_m, east_m=0):
    """Return the path of a stationary aircraft that is seen side-on."""
    return lambda _: near_equator(east_m, north_m, 3000 + up_m, 0, 0, 90)


def closing(time_s):
    """Return the position of an aircraft at 500 m/s that passes 300 m overhead at 30.1 s, between two samples."""
    return near_equator(0, 15_050 - 500 * time_s, 3300, 0, 0, 180)


def contact_with(path, seconds=4, visibility_m=None, cloud=None, sun=None):
    def in_a_wind(path):
        """Add a drift to a path, so that a stationary aircraft does not count as parked."""
        return lambda time_s: (path(time_s)[0] + 150 * time_s / DEGREE_M, *path(time_s)[1:])

    recording = read(flights([in_a_wind(hovering), in_a_wind(path)], range(seconds + 1)))
    recording.ground.chosen_surface = "farmland"
    recording.ground.chosen_height_m = 0
    world = recording.world(0)
    world.choose_visibility(visibility_m, 0)
    world.choose_cloud(cloud, 0)
    world.chosen_sun = sun
    return PairVisibility(recording, world, pair_of(recording, 0, 1), "rows")


def filled(contact, *viewers):
    finish(contact.fill(viewers, RENDERER))
    assert contact.share_done(viewers) == 1
    return [contact.timelines[viewer] for viewer in viewers]


@pytest.fixture(scope="module")
def merge():
    contact = contact_with(closing, 34)
    return contact, filled(contact, PILOT, YOU, ENLARGED)


@pytest.mark.slow
def test_the_nearest_pass_is_found_between_samples(merge):
    assert merge[0].nearest == pytest.approx((30.1, 300), rel=0.005)


def test_a_closing_aircraft_is_lost_then_a_speck_then_readable_and_a_real_pilot_has_him_first(merge):
    real, true_size, enlarged = merge[1]
    for strip in real, true_size, enlarged:
        states = [each.state for each in strip.intervals]
        assert states[0] == "too small"
        assert states.index("a speck") < states.index("aspect readable")
        assert strip.first_sighting.range_m == pytest.approx(
            math.hypot(15_050 - 500 * strip.first_sighting.time_s, 300), rel=0.005
        )
        assert [each.end_s for each in strip.intervals] == [each.start_s for each in strip.intervals[1:]] + [34]
    assert 1.5 * NM < real.first_sighting.range_m < 6 * NM  # Pilots report such ranges for a fighter head-on.
    assert true_size.first_sighting.range_m < min(real.first_sighting.range_m, enlarged.first_sighting.range_m)
    first_nm = [f"{each.first_sighting.range_m / NM:.1f} nm" for each in merge[1]]
    words = "A real pilot could have seen him from {}. At true size you could from {}; under Serfoss (Falcon BMS), {}."
    assert sightings_text(real, [true_size, enlarged]) == words.format(*first_nm)


@pytest.mark.slow
def test_the_strip_agrees_with_the_observer_at_times_that_it_never_sampled(merge):
    strip = merge[1][1]
    samples = strip.unobstructed.nonzero()[0][::4].tolist()
    assert strip.judged_count < len(samples)
    agree = [finish(strip.judge_sample(each, RENDERER)).sees == (strip.states()[each] in SEEN) for each in samples]
    assert sum(agree) >= len(samples) - 1


@pytest.mark.slow
def test_work_that_is_dropped_and_taken_up_again_ends_the_same(merge):
    contact = contact_with(closing, 34)
    while contact.share_done([YOU]) < 1:
        list(islice(contact.fill([YOU], RENDERER), 70))
    assert contact.timelines[YOU].intervals == merge[1][1].intervals


@pytest.mark.parametrize(
    ("state", "path", "weather"),
    [
        ("aspect readable", standing(500, 100), {}),
        ("too small", standing(150_000, 9000), {}),
        ("haze", standing(2000, 200), {"visibility_m": 1000}),
        ("cloud", standing(1500, 600), {"cloud": (3300, 1)}),
        ("cockpit", standing(0, -800), {}),
        ("sun", standing(3000, 3000), {"sun": Sun(0, 45)}),
    ],
)
def test_each_cause_is_named(state, path, weather):
    for strip in filled(contact_with(path, **weather), PILOT, YOU):
        assert strip.intervals == [(0, 4, state)]
        assert (strip.first_sighting is None) == (state not in SEEN)


def test_one_who_is_plain_above_the_horizon_is_lost_in_the_ground_below_it():
    def sliding(up_m):
        return lambda time_s: near_equator(4000, 200 * time_s - 1000, 3000 + up_m, 0, 0, 0)

    (above,), (below,) = (filled(contact_with(sliding(up_m), 10), YOU) for up_m in (1500, -1500))
    assert {each.state for each in above.intervals} <= set(SEEN)
    assert "ground clutter" in {each.state for each in below.intervals}


def test_a_bandit_beyond_a_layer_is_lost_in_cloud():
    (beyond,) = filled(contact_with(standing(1500, 600), cloud=(3300, 1)), YOU)
    assert (state_text(state_at(beyond.intervals, 2)), delay_text(beyond)) == (
        "lost in cloud",
        "cloud in the way for 4 s",
    )


@pytest.mark.slow
def test_it_says_what_delayed_the_first_sighting():
    """One bandit climbs from under the cockpit floor, and another dives out of the sun."""
    (strip,) = filled(contact_with(lambda time_s: near_equator(0, 0, 2500 + 100 * time_s, 0, 0, 90), 4), YOU)
    assert strip.delay_s() == ("cockpit", 4)

    def out_of_the_sun(time_s):
        return near_equator(0, 3000 - 250 * time_s, 6000 - 250 * time_s, 0, -45, 180)

    (glared,), (plain,) = (filled(contact_with(out_of_the_sun, 11, sun=Sun(each, 45)), YOU) for each in (0, 180))
    assert glared.first_sighting.time_s > plain.first_sighting.time_s + 2
    assert glared.delay_s()[0] == "sun"
    assert 2 < glared.delay_s()[1] <= glared.first_sighting.time_s


@pytest.mark.slow
def test_a_delay_begins_when_the_observer_first_blames_it():
    def out_of_the_sun(time_s):
        range_m = 30_000 - 1000 * time_s
        return near_equator(0, range_m, 3000 + 0.27 * range_m, 0, 0, 180)

    (strip,) = filled(contact_with(out_of_the_sun, 29, sun=Sun(0, 15)), PILOT)
    samples = (strip.geometry.time_s < strip.first_sighting.time_s).nonzero()[0].tolist()
    began = next(each for each in samples if finish(strip.judge_sample(each, RENDERER)).lost_to == "sun")
    assert strip.delay_s() == (
        "sun",
        pytest.approx(strip.first_sighting.time_s - strip.geometry.time_s[began], abs=1.5),
    )


def test_what_geometry_settles_costs_no_look():
    assert [each.judged_count for each in filled(contact_with(standing(0, -800)), PILOT, YOU)] == [0, 0]


@pytest.mark.parametrize("seconds", [0, 2])
def test_two_aircraft_in_one_place_are_no_trouble(seconds):
    contact = contact_with(hovering, seconds)
    filled(contact, PILOT, YOU)
    assert contact.nearest.range_m == 0


def test_it_works_on_an_ordinary_level():
    recording = read_recording(finish(write_recording(World(load_level("patrol")), 0, 6, None)).encode())
    contact = PairVisibility(recording, recording.world(0), Pair(0, 1, 0, 5), "rows")
    (strip,) = filled(contact, YOU)
    assert strip.intervals[-1].end_s == 5
