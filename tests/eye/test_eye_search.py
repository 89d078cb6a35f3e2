"""These tests check the observer's model of visual search."""

import math

import numpy as np
import pytest
from against_people import ANDREWS_FALL, ANDREWS_PER_SR_S, FT_M, HALF_SEEN_NM, NM_M, VISIBILITY_M, disc, on_grey

from game.eye import detect, search_range_m, search_rate_per_s


def test_the_lobe_ends_where_the_margin_is_1():
    seen = detect(on_grey(-np.geomspace(0.005, 1, 30)[:, None, None] * disc(4, 6), 1.4, 100))
    assert ((seen.lobe_deg > 0) == (seen.margin > 1)).all()
    assert 0 < (seen.margin > 1).sum() < 30
    assert seen.margins_off_gaze(seen.lobe_deg).diagonal() == pytest.approx(np.minimum(seen.margin, 1), rel=0.01)


def test_a_wide_field_of_view_spreads_a_lobe_over_more_sky():
    lobe_deg = np.array([2.0])
    wide = search_rate_per_s(lobe_deg, alerted=True, magnification=0.5)
    assert wide == pytest.approx(4 * search_rate_per_s(lobe_deg, alerted=True), rel=0.001)


def test_a_look_covers_no_more_than_the_screen_or_the_field():
    lobes_deg = np.array([0.0, 50, 90])
    assert search_rate_per_s(lobes_deg, alerted=True, magnification=0.2).tolist() == [0, 3, 3]
    zoomed = search_rate_per_s(lobes_deg, alerted=False, shown_deg2=math.pi)
    assert zoomed[1:] == pytest.approx(search_rate_per_s(np.ones(2), alerted=False), rel=0.001)


@pytest.mark.parametrize(("area_ft2", "alerted"), HALF_SEEN_NM)
def test_andrews_rates_give_his_ranges(area_ft2, alerted):
    furthest_m = 2 * math.sqrt(area_ft2 / math.pi) * FT_M / math.radians(1 / 60)  # Nothing under 1′ is found.
    ranges_m = np.random.default_rng(0).permutation(np.geomspace(200, furthest_m, 16))
    per_sr_s = ANDREWS_PER_SR_S * (8 if alerted else 1)
    rates = per_sr_s * area_ft2 * FT_M**2 / ranges_m**2 * np.exp(-ANDREWS_FALL * ranges_m / VISIBILITY_M)
    assert search_range_m(ranges_m, rates) / NM_M == pytest.approx(HALF_SEEN_NM[area_ft2, alerted], rel=0.03)


def test_a_steady_rate_finds_half_in_its_half_life():
    assert search_range_m(np.array([5000.0]), np.array([0.1]), 100) == pytest.approx(5000 - 1000 * math.log(2))


def test_what_is_seldom_found_has_no_range():
    assert search_range_m(np.array([100.0, 1000]), np.array([0.01, 0])) == 0
