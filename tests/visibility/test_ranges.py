"""These tests check the predicted ranges against published criteria and against exhaustive rendering."""

from dataclasses import replace

import numpy as np
import pytest
from scenes import luminance

from game.core.jobs import finish
from game.core.units import INCH_M, NM_M
from game.eye import Eye, Stimulus, detect, search_range_m
from game.features.training.drill.sensitivity import DRILL_EYE
from game.models.built_in import MATCHED, NONE, SERFOSS
from game.models.formula import make_formula
from game.models.model import Dot, Model
from game.optics.screen import Monitor, Screen
from game.render.pixels import decode
from game.visibility.ranges import margins_at, measure_curve, player_ranges, real_ranges
from game.visibility.stimulus_renderer import StimulusRenderer
from game.visibility.target import POSES, Target
from game.visibility.threshold_search import Margins
from game.visibility.viewer import player, real_pilot
from game.world.airframes.airframe import load_airframe
from game.world.level import UNLIMITED_VISIBILITY_M
from game.world.weather import Weather

SIDE_ON = Target(load_airframe("f16"), POSES["side"], Weather(20 * NM_M), "smooth")
DESKTOP = Screen(1920, 1080, 60, Monitor(24 * INCH_M, 0.7))
DOTTED = Model("dotted", "Dotted", "", dot=Dot(make_formula(2), make_formula(1)))


def test_a_real_pilot_is_near_the_published_criteria():
    """The criteria, for 280 ft² in this haze, are Crumey's threshold, Johnson's, and Andrews's alerted searches."""
    assert np.array(real_ranges(SIDE_ON)) / NM_M == pytest.approx([7.31, 3.39, 3.89], rel=0.1)


def test_a_gap_costs_its_own_length():
    margins = np.array([[4, 4, 0.25, 0.25, 4, 0.25]]).T
    curve = Margins(np.array([1.0, 4, 9, 16, 25, 100]), margins, np.ones(6, bool))
    assert curve.lost_intervals_m() == [pytest.approx((6, 20)), pytest.approx((50, UNLIMITED_VISIBILITY_M))]
    assert curve.threshold_ranges_m() == pytest.approx([36])


@pytest.mark.slow
@pytest.mark.parametrize("model", [NONE, SERFOSS, MATCHED, DOTTED], ids=lambda model: model.id)
@pytest.mark.parametrize(("aircraft", "pose"), [("f16", "side"), ("c172", "top")])
def test_the_threshold_search_finds_what_drawing_every_range_would(model, aircraft, pose):
    target = replace(SIDE_ON, airframe=load_airframe(aircraft), axes=POSES[pose])
    edges_m = np.geomspace(900, 36_000, 121)
    middles_m, viewer = np.sqrt(edges_m[1:] * edges_m[:-1]), player(model, DESKTOP)
    every_m = [
        900 + np.diff(edges_m) @ (margins_at(target, viewer, task, middles_m) >= 1) for task in ("detect", "aspect")
    ]
    assert player_ranges(target, model, DESKTOP)[:2] == pytest.approx(every_m, rel=0.05)


@pytest.mark.slow
@pytest.mark.parametrize("viewer", [real_pilot(), player(MATCHED, DESKTOP)], ids=["real", "matched"])
def test_a_search_over_land_is_what_drawing_all_the_way_in_would_give(viewer):
    target, ranges_m = replace(SIDE_ON, axes=POSES["front"], background="land"), np.geomspace(80, 8000, 14)
    rates_per_s = finish(StimulusRenderer(target, viewer, ranges_m).detection(np.arange(14)))[..., 2].T
    every_m = np.median([search_range_m(ranges_m, each) for each in rates_per_s])
    assert every_m > 100
    assert finish(measure_curve(target, viewer)).ranges().search_m == pytest.approx(every_m, rel=0.15)


@pytest.mark.slow
def test_ranges_rise_evenly_with_contrast_through_the_haze_rows():
    models = [
        replace(NONE, scale=make_formula(2), contrast=make_formula(gain)) for gain in np.geomspace(0.5, 1, 12).tolist()
    ]
    steps = np.diff(np.log([player_ranges(replace(SIDE_ON, haze_mode="rows"), each, DESKTOP) for each in models]).T)
    assert ((steps > 0) & (steps < 0.05)).all()
    assert steps[0].min() > 0.7 * steps[0].max()  # Detection never sticks at the edge of a haze row.


@pytest.mark.slow
@pytest.mark.parametrize("background", ["cloud", "land", "sea"])
def test_scenery_shortens_ranges_and_spreads_them(background):
    target = replace(SIDE_ON, background=background)
    seen = finish(measure_curve(target, player(NONE, DESKTOP)))
    assert seen.ranges().detect_m < 0.8 * player_ranges(SIDE_ON, NONE, DESKTOP).detect_m
    assert seen.ranges() == player_ranges(replace(target), NONE, DESKTOP)
    for low, high in (seen.between_places(), seen.between_people()):
        assert low.detect_m < seen.ranges().detect_m < high.detect_m
        assert (np.diff([low, seen.ranges(), high], axis=0) >= 0).all()


@pytest.mark.slow
@pytest.mark.parametrize("background", ["sky", "land"])
@pytest.mark.parametrize("margin", [0.5, 2])
def test_the_pictures_have_the_margin_asked_for(background, margin):
    seen = finish(measure_curve(replace(SIDE_ON, background=background), player(NONE, DESKTOP)))
    _, picture = seen.picture_at_margin(margin)
    light = [decode(each.ravel()).reshape(3, 1, *each.shape) for each in picture[:2]]
    white_cd_m2 = 100 / luminance(np.array([164, 194, 228]))
    # The margin at one place can jump with range, as the ground's texture changes its level of detail.
    assert 0.85 < detect(Stimulus(*light, picture.pixel_arcmin, white_cd_m2)).margin[0] / margin < 1.4


def test_sensitivity_is_the_players_alone_and_is_how_people_differ():
    keen = replace(DESKTOP, monitor=replace(DESKTOP.monitor, sensitivity=10 ** (3.5 / 20)))
    usual = finish(measure_curve(SIDE_ON, player(NONE, DESKTOP)))
    assert player_ranges(SIDE_ON, NONE, keen) == pytest.approx(usual.between_people().high, rel=0.03)
    assert real_pilot().eye == Eye()
    assert keen == DESKTOP  # A drill's best scores therefore still apply.
    assert np.array_equal(*(SIDE_ON.project(MATCHED, each, np.array([9e3])).draw_list.gain for each in (keen, DESKTOP)))


def test_the_drills_longer_range_is_the_same_eye_guessing():
    guessing_m = real_ranges(SIDE_ON, DRILL_EYE).detect_m
    assert margins_at(SIDE_ON, real_pilot(), "detect", np.array([guessing_m])) == pytest.approx(1 / 2.4, rel=0.05)


def test_perspective_helps_off_the_axis_but_not_a_real_pilot():
    wide, aside = replace(DESKTOP, fov_deg=110), replace(SIDE_ON, off_axis_deg=50)
    assert player_ranges(aside, NONE, wide).detect_m > 1.4 * player_ranges(SIDE_ON, NONE, wide).detect_m
    assert real_ranges(aside) == real_ranges(SIDE_ON)


def test_a_dot_helps_detection_and_carries_no_aspect():
    plain, dotted = (player_ranges(SIDE_ON, model, DESKTOP) for model in (NONE, DOTTED))
    assert dotted.detect_m > 2 * plain.detect_m
    assert dotted.aspect_m < 1.02 * plain.aspect_m


def test_a_model_that_never_shows_it_and_one_that_always_does():
    assert player_ranges(SIDE_ON, replace(NONE, contrast=make_formula(0)), DESKTOP) == (0, 0, 0)
    assert player_ranges(replace(SIDE_ON, haze_mode="off"), DOTTED, DESKTOP).detect_m == UNLIMITED_VISIBILITY_M


def test_a_brighter_or_nearer_monitor_shows_more():
    usual = player_ranges(SIDE_ON, NONE, DESKTOP).detect_m
    for change in ({"sky_cd_m2": 400}, {"distance_m": 0.5}):
        screen = replace(DESKTOP, monitor=replace(DESKTOP.monitor, **change))
        assert player_ranges(SIDE_ON, NONE, screen).detect_m > 1.03 * usual
