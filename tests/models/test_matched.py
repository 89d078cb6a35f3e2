"""These tests check that the `matched` model gives a real pilot's ranges, on many screens."""

import itertools
import math
import random
import re
from dataclasses import replace

import numpy as np
import pytest
from places import ROOT
from scenes import EYE, RENDERER, sight, still, world_of

from game.core.jobs import finish
from game.core.units import FOOT_M, INCH_M, NM_M
from game.models.built_in import MATCHED, MATCHED_ONLINE, NONE
from game.models.model import ModelInputs
from game.optics.camera import Camera
from game.optics.displays import DISPLAYS, screen_filling
from game.optics.screen import Monitor, Screen
from game.render.renderer import Quality
from game.visibility.ranges import RANGES_M, player_ranges, real_ranges
from game.visibility.ranking import ViewingConditions
from game.visibility.target import GROUNDS, POSES, Target
from game.visibility.verdict import judge_aircraft
from game.world.airframes.airframe import load_airframe
from game.world.level import UNLIMITED_VISIBILITY_M
from game.world.weather import Weather

LAPTOP = Screen(1366, 768, 60, Monitor(14 * INCH_M, 0.55))
DESKTOP = Screen(1920, 1080, 60, Monitor(24 * INCH_M, 0.7))
LARGE = Screen(3840, 2160, 60, Monitor(32 * INCH_M, 0.7))
FIGHTERS = ("f16", "f15", "f18", "mig21", "su27", "p51")
AIRFRAMES = {name: load_airframe(name) for name in (*FIGHTERS, "c172", "kc135")}
MANUAL = (ROOT / "docs" / "science" / "matched.md").read_text(encoding="utf-8")


def shares(name, aspect, screen, fov_deg, visibility_m=20 * NM_M, haze_mode="rows", **where):
    target = Target(AIRFRAMES[name], POSES[aspect], Weather(visibility_m), haze_mode, **where)
    return player_ranges(target, MATCHED, replace(screen, fov_deg=fov_deg)).shares_of(real_ranges(target))


@pytest.mark.slow
@pytest.mark.parametrize("aspect", POSES)
@pytest.mark.parametrize("name", FIGHTERS)
def test_fighters_are_within_a_twentieth_but_for_head_on_aspect(name, aspect):
    chance = random.Random(name + aspect)
    for screen in (LAPTOP, DESKTOP, LARGE):
        detect, aspect_share = shares(name, aspect, screen, chance.uniform(60, 120))
        assert detect == pytest.approx(1, abs=0.05), screen
        assert aspect_share == pytest.approx(1, abs=0.13 if aspect == "front" else 0.05), screen


@pytest.mark.slow
@pytest.mark.parametrize("name", AIRFRAMES)
def test_every_airframe_is_within_a_tenth_off_the_axis_and_in_haze(name):
    chance = random.Random(name)
    for aspect, screen in zip(POSES, chance.sample((LAPTOP, DESKTOP, LARGE), 3), strict=True):
        visibility_m, off_axis_deg = 2 * NM_M * 10 ** chance.random(), chance.uniform(0, 50)
        detect, aspect_share = shares(name, aspect, screen, 105, visibility_m, off_axis_deg=off_axis_deg)
        assert detect == pytest.approx(1, abs=0.1), aspect
        assert aspect_share == pytest.approx(1, abs=0.25 if aspect == "front" else 0.1), aspect


@pytest.mark.parametrize(
    ("name", "aspect", "case"),
    [
        ("c172", "top", {}),
        ("f16", "side", {"visibility_m": UNLIMITED_VISIBILITY_M}),
        ("f16", "side", {"visibility_m": 2 * NM_M}),
        ("f16", "side", {"haze_mode": "smooth"}),
    ],
)
def test_on_the_default_screen_both_ranges_are_within_a_tenth(name, aspect, case):
    assert shares(name, aspect, LAPTOP, 60, **case) == pytest.approx((1, 1), abs=0.1)


@pytest.mark.slow
@pytest.mark.parametrize("background", ["cloud", *GROUNDS])
def test_over_scenery_it_holds_where_the_ground_is_near_life_size(background):
    assert shares("f16", "side", LAPTOP, 30, background=background) == pytest.approx((1, 1), abs=0.15)


@pytest.mark.slow
@pytest.mark.parametrize("background", GROUNDS)
def test_a_screen_that_shrinks_the_world_shows_less_than_a_real_pilot_sees_without_help(background):
    target = Target(AIRFRAMES["f16"], POSES["side"], Weather(20 * NM_M), "smooth", background=background)
    assert max(player_ranges(target, NONE, DESKTOP).shares_of(real_ranges(target))) < 1


@pytest.mark.slow
@pytest.mark.parametrize("fov_deg", [10, 20])
def test_zoom_gains_no_detection_range(fov_deg):
    for screen, aspect in itertools.product((LAPTOP, DESKTOP, LARGE), POSES):
        detect, aspect_share = shares("f16", aspect, screen, fov_deg)
        assert detect == pytest.approx(1, abs=0.1)
        assert aspect_share > 0.95


def test_at_the_edge_of_a_wide_view_the_verdict_is_a_real_pilots(tmp_path):
    world = world_of(tmp_path, still(east=-7.66 * NM_M, north=6.43 * NM_M, up=3400, heading=40))
    wide = replace(DESKTOP, fov_deg=110)
    edge, centre = (
        finish(
            judge_aircraft(
                sight(world, Camera.looking(EYE, heading_deg), "matched", wide, "rows"), 0, RENDERER, Quality()
            )
        )
        for heading_deg in (0, 310)
    )
    assert edge.you.margin == pytest.approx(centre.you.margin, rel=0.1)
    assert edge.you.margin == pytest.approx(edge.real.margin, rel=0.15)  # Half a haze row is 10%.


def test_on_every_screen_size_shrinks_with_range_and_is_true_close_in():
    monitors = Monitor(), Monitor(5 * INCH_M, 20, 5), Monitor(300 * INCH_M, 0.1, 5000)
    sizes_px = (1, 1), (640, 480), (1366, 768), (16384, 2400)
    close = RANGES_M <= 500 * FOOT_M
    depths_m = RANGES_M, RANGES_M / 2, np.ones(len(RANGES_M))  # The last is for aircraft behind the eye.
    for size_px, fov_deg, monitor, depth_m in itertools.product(sizes_px, (5, 60, 110, 150), monitors, depths_m):
        inputs = ModelInputs.on_axis(RANGES_M, Screen(*size_px, fov_deg, monitor))
        treatment = MATCHED.apply(replace(inputs, depth_m=depth_m, visibility_m=10))
        assert (np.diff(treatment.scale / RANGES_M) < 0).all()
        assert (treatment.scale[close] == 1).all()
        assert (treatment.contrast[close] == 1).all()
        assert (treatment.contrast > 0).all()


@pytest.mark.parametrize("screen", [LAPTOP, replace(LAPTOP, fov_deg=110), LARGE, replace(LARGE, fov_deg=20)], ids=str)
def test_it_has_no_flaws_but_a_flatter_closure_cue(screen):
    costs = ViewingConditions(AIRFRAMES["f16"], "side", 20 * NM_M, "rows", screen).evaluate(MATCHED).side_effects
    assert costs.grows_receding_m == costs.fades_closing_m == costs.gaps_m == []
    assert 1 < costs.closure <= 3


def test_the_manuals_closed_form_is_the_model():
    namespace = dict(vars(math))
    exec(re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1], namespace)
    dim = replace(DESKTOP, monitor=Monitor(sky_cd_m2=30))
    for screen, fov_deg, cosine, span_m in itertools.product((LAPTOP, LARGE, dim), (5, 60, 150), (1, 0.6), (7, 40)):
        screen = replace(screen, fov_deg=fov_deg)
        inputs = replace(
            ModelInputs.on_axis(RANGES_M, screen, span_m), depth_m=RANGES_M * cosine, visibility_m=20 * NM_M
        )
        ours = MATCHED.apply(inputs)
        setup = span_m, 20 * NM_M, screen.focal_px, screen.pixel_arcmin, screen.monitor.sky_cd_m2
        theirs = np.array([namespace["matched"](range_m, range_m * cosine, *setup) for range_m in RANGES_M])
        assert theirs == pytest.approx(np.stack([ours.scale, ours.contrast], axis=1), rel=0.005)


def test_the_manuals_worked_example():
    rows = np.array(re.findall(r"^\| (\d+) \| ([\d.]+) \| ([\d.]+) \|$", MANUAL, re.MULTILINE), float)
    assert len(rows) == 5
    ours = MATCHED.apply(replace(ModelInputs.on_axis(rows[:, 0], DESKTOP), visibility_m=20 * NM_M))
    assert rows[:, 1:] == pytest.approx(np.stack([ours.scale, ours.contrast], axis=1), abs=0.005)


@pytest.mark.parametrize("headset", ["quest-2", "quest-3", "crystal"])
def test_matched_online_needs_no_declared_monitor_to_treat_a_headset_as_matched_does(headset):
    inputs = ModelInputs.on_axis(RANGES_M, screen_filling(Monitor(**DISPLAYS[headset].monitor_fields)))
    online, trusting = (model.apply(inputs) for model in (MATCHED_ONLINE, MATCHED))
    assert online.scale == pytest.approx(trusting.scale, rel=0.005)
    assert online.contrast == pytest.approx(trusting.contrast, rel=0.005)
