"""These tests check false claims about a screen, the model that withstands them, and the worker processes."""

import math
import random
from dataclasses import replace

import numpy as np
import pytest

from game.core.units import INCH_M, NM_M
from game.features.fairness.exploits import lying_player, measure_ranges, measure_tricks
from game.features.fairness.plan import DEFAULT_DISPLAYS, FairnessPlan
from game.models.built_in import MATCHED, MATCHED_ONLINE, NONE
from game.models.formula import make_formula
from game.models.model import ModelInputs
from game.optics.displays import DISPLAYS, scale_resolution, screen_filling
from game.optics.screen import Monitor, Screen
from game.visibility.ranges import RANGES_M, margins_at
from game.visibility.viewer import player, real_pilot
from game.world.airframes.airframe import load_airframe

PLAN = FairnessPlan([], load_airframe("f16"), "side", 20 * NM_M, "rows")
F16 = PLAN.targets["sky"]
LAPTOP = Screen()


def screen_of(display):
    return screen_filling(Monitor(**DISPLAYS[display].monitor_fields))


def test_a_false_claim_shows_an_unseen_fighter_under_matched_but_not_online():
    def margins(model):
        viewers = player(model, LAPTOP), lying_player(model, LAPTOP, Monitor(distance_m=4, sky_cd_m2=20))
        return [margins_at(F16, each, "detect", np.array([15 * NM_M])).item() for each in viewers]

    honest, lying = margins(MATCHED)
    assert honest < 0.15
    assert lying > 2
    honest, lying = margins(MATCHED_ONLINE)
    assert honest == lying < 0.15


def test_online_draws_the_same_for_any_monitor_that_can_be_declared():
    rng = random.Random(0)

    def between(least, most):
        return least * (most / least) ** rng.random()

    for display in DISPLAYS:
        screen = screen_of(display)
        honest = MATCHED_ONLINE.apply(ModelInputs.on_axis(RANGES_M, screen))
        for _ in range(10):
            lie = Monitor(between(5, 300) * INCH_M, between(0.1, 20), between(5, 5000), across=rng.randint(1, 9))
            lie = replace(lie, px_per_deg=rng.choice([None, between(5, 200)]))
            declared = MATCHED_ONLINE.apply(ModelInputs.on_axis(RANGES_M, replace(screen, monitor=lie)))
            assert np.array_equal([declared.scale, declared.contrast], [honest.scale, honest.contrast])


@pytest.mark.slow
def test_online_knows_a_wide_headset_from_a_square_monitor():
    pimax = screen_filling(Monitor(size_px=(2560, 2104), px_per_deg=14.5))  # This is a 5K Plus, at "Normal".
    office = Screen(1280, 1024, 60, Monitor(17 * INCH_M, 0.7))
    real = measure_ranges(F16, real_pilot())
    for screen in (pimax, office):
        assert measure_ranges(F16, player(MATCHED_ONLINE, screen)).shares_of(real) == pytest.approx((1, 1), abs=0.2)


@pytest.mark.slow
@pytest.mark.parametrize("display", DEFAULT_DISPLAYS)
def test_online_gives_little_to_any_trick_and_costs_honest_players_under_a_fifth(display):
    (setup,) = replace(PLAN, displays=[display]).setups_in(PLAN.views[0])
    honest = measure_ranges(F16, player(MATCHED_ONLINE, setup.screen))
    assert honest.shares_of(measure_ranges(F16, real_pilot())) == pytest.approx((1, 1), abs=0.2)
    tricks = measure_tricks(F16, MATCHED_ONLINE, setup.screen)
    assert (tricks.lie, tricks.declared) == ((0, 0), None)
    assert max(*tricks.half_resolution, *tricks.zoom) < 0.1
    for other in scale_resolution(setup.screen, 1 / 3), replace(setup.screen, fov_deg=setup.screen.fov_deg / 6):
        assert max(measure_ranges(F16, player(MATCHED_ONLINE, other)).shares_of(honest)) < 1.15


@pytest.mark.slow
@pytest.mark.parametrize(
    ("display", "test"),
    [
        ("laptop-14", "sky_cd_m2 < 6"),
        ("laptop-14", "sky_cd_m2 > 4000"),
        ("laptop-14", "pixel_arcmin < 0.015"),  # 5 in at 20 m gives 0.0139.
        ("laptop-14", "pixel_arcmin > 160"),  # 300 in at 10 cm gives 167.
        ("quest-3", "pixel_arcmin < 0.1"),  # No headset is this fine, so the player must claim a monitor.
        ("triple-27", "pixel_arcmin > 5 and sky_cd_m2 < 10"),
    ],
)
def test_the_search_finds_a_false_claim_at_each_limit_of_the_settings(display, test):
    screen = screen_of(display)
    tricks = measure_tricks(F16, replace(NONE, scale=make_formula(f"2 if {test} else 1")), screen)
    doubled, plain = (measure_ranges(F16, player(replace(NONE, scale=make_formula(each)), screen)) for each in (2, 1))
    assert tricks.lie == pytest.approx((doubled.detect_m / plain.detect_m - 1, doubled.aspect_m / plain.aspect_m - 1))
    declared = tricks.declared
    assert 5 <= round(declared.diagonal_m / INCH_M, 6) <= 300
    assert 0.1 <= declared.distance_m <= 20
    assert 5 <= declared.sky_cd_m2 <= 5000


def test_no_false_claim_goes_beyond_the_settings():
    model = replace(NONE, scale=make_formula("2 if pixel_arcmin < 0.013 or pixel_arcmin > 170 or sky_cd_m2 < 5 else 1"))
    assert measure_tricks(F16, model, LAPTOP).declared is None


def test_the_search_climbs_to_a_peak_between_its_first_tries():
    model = replace(NONE, scale=make_formula("3 - abs(ln(pixel_arcmin / 0.17))"))
    declared = replace(LAPTOP, monitor=measure_tricks(F16, model, LAPTOP).declared)
    assert abs(math.log2(declared.pixel_arcmin / 0.17)) < 0.25


def test_a_row_is_widened_unless_a_field_of_view_is_given_and_a_headset_keeps_its_own():
    plan = replace(PLAN, displays=["triple-27", "quest-3"], chosen_backgrounds=["sky"])
    assert [setup.screen.fov_deg for setup in plan.setups] == [
        120,
        95.7,
        143,
    ]  # These are 2 atan(3 tan 30°), and 2064 px at 16.3 px a degree.
    assert [setup.screen.fov_deg for setup in replace(plan, chosen_fovs_deg=[100]).setups] == [100, 95.7]
