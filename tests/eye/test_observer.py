import math
from dataclasses import replace

import numpy as np
import pytest

from game.core.colour import LUMINANCE
from game.core.units import FOOT_M, INCH_M, NM_M
from game.eye.observer import CONFIDENCE, aspect_margin, real_margin, screen_margin, threshold
from game.models.built_in import MATCHED, NONE, SERFOSS
from game.models.formula import formula
from game.models.model import Dot, Model
from game.optics.screen import ARCMIN_PER_RAD, Monitor, Screen
from game.render.pixels import decode
from game.study.photometry import silhouette
from game.study.prediction import RANGES_M, Margins, finish, player_ranges, player_sight, real_ranges
from game.study.specimen import POSES, SKY_PIXEL, Specimen
from game.world.airframes.airframe import load_airframe
from game.world.level import UNLIMITED_M
from game.world.weather import Weather

SIDE_ON = Specimen(load_airframe("f16"), POSES["side"], Weather(20 * NM_M), "smooth")
DESKTOP = Screen(1920, 1080, 60, Monitor(24 * INCH_M, 0.7))
DOTTED = Model("dotted", "Dotted", "", dot=Dot(formula(2), formula(1)))


@pytest.mark.parametrize(
    ("background_cd_m2", "published"), [(100, [0.2486, 0.02192, 0.00546]), (3000, [0.1437, 0.01477, 0.00475])]
)
def test_thresholds_of_discs(background_cd_m2, published):
    area_sr = math.pi / 4 * (np.array([1, 3.6, 9.68]) / ARCMIN_PER_RAD) ** 2
    assert threshold(area_sr, background_cd_m2) / CONFIDENCE == pytest.approx(published, rel=1e-3)


@pytest.mark.parametrize(("area_ft2", "detect_nm", "aspect_nm"), [(50, 4.01, 1.43), (280, 7.31, 3.39)])
def test_the_real_eye(area_ft2, detect_nm, aspect_nm):
    area_m2 = area_ft2 * FOOT_M**2
    margins = real_margin(area_m2, 0.5, RANGES_M, 20 * NM_M), aspect_margin(area_m2 / RANGES_M**2)
    found_nm = [Margins(RANGES_M, margin).lost_m()[0][0] / NM_M for margin in margins]
    assert found_nm == pytest.approx([detect_nm, aspect_nm], abs=0.01)


def test_even_pixels_are_a_target_of_their_own_area_and_blank_ones_are_nothing():
    margins = screen_margin(np.array([4 * 0.3, 0]), np.array([4 * 0.3**2, 0]), np.array(1.5), 100)
    assert margins == pytest.approx([0.3 / threshold(4 * (1.5 / ARCMIN_PER_RAD) ** 2, 100), 0])


@pytest.mark.parametrize(("aspect", "area_ft2"), [("front", 50), ("side", 280), ("top", 540)])
def test_the_silhouette_has_the_published_area(aspect, area_ft2):
    area_m2, contrast = silhouette(Specimen(load_airframe("f18"), POSES[aspect]))
    assert area_m2 / FOOT_M**2 == pytest.approx(area_ft2, rel=0.25)
    assert 0.4 < contrast < 0.9


@pytest.mark.parametrize("model", [NONE, SERFOSS, MATCHED, DOTTED], ids=lambda model: model.id)
@pytest.mark.parametrize("fov_deg", [10, 110])
def test_batches_agree_with_one_aircraft_at_a_time_on_the_real_screen(model, fov_deg):
    screen = replace(DESKTOP, fov_deg=fov_deg)
    sight = finish(player_sight(SIDE_ON, model, screen))
    sky = LUMINANCE @ decode(np.array([SKY_PIXEL], np.uint32))
    for wanted_m in (1000, sight.ranges().detect_m):
        sample = sight.detection.range_m.searchsorted(wanted_m)
        margins = []
        for offset_px in np.random.default_rng(0).random((24, 1, 2)):
            pixels = SIDE_ON.photograph(
                SIDE_ON.sight(model, screen, sight.detection.range_m[[sample]], offset_px).draw_list
            )
            contrast = LUMINANCE @ decode(pixels.ravel()) / sky - 1
            margins.append(screen_margin(abs(contrast).sum(), (contrast**2).sum(), screen.pixel_arcmin, 100))
        assert sight.detection.margin[sample] == pytest.approx(np.mean(margins), rel=0.05)


def test_true_size_falls_far_short_of_a_real_eye():
    shares = player_ranges(SIDE_ON, NONE, DESKTOP).shares_of(real_ranges(SIDE_ON))
    assert shares == pytest.approx((0.61, 0.48), abs=0.03)


def test_forced_choice_reaches_farther():
    forced = player_ranges(SIDE_ON, MATCHED, DESKTOP, forced_choice=True)
    assert forced.detect_m > 1.2 * player_ranges(SIDE_ON, MATCHED, DESKTOP).detect_m
    assert forced == pytest.approx(real_ranges(SIDE_ON, forced_choice=True), rel=0.1)


def test_a_dot_helps_detection_and_carries_no_aspect():
    plain, dotted = (player_ranges(SIDE_ON, model, DESKTOP) for model in (NONE, DOTTED))
    assert dotted.detect_m > 2 * plain.detect_m
    assert dotted.aspect_m == plain.aspect_m


def test_aspect_never_exceeds_detection():
    ranges = player_ranges(SIDE_ON, Model("ghost", "Ghost", "", formula(20), formula(0.01)), DESKTOP)
    assert ranges.aspect_m == ranges.detect_m


def test_a_model_that_never_shows_it_and_one_that_always_does():
    assert player_ranges(SIDE_ON, replace(NONE, contrast=formula(0)), DESKTOP) == (0, 0)
    assert player_ranges(replace(SIDE_ON, haze_mode="off"), DOTTED, DESKTOP).detect_m == UNLIMITED_M


def test_a_window_has_its_monitors_pixels():
    window = Screen(960, 540, 2 * math.degrees(math.atan(480 / DESKTOP.focal_px)), DESKTOP.monitor, (1920, 1080))
    assert player_ranges(SIDE_ON, NONE, window) == pytest.approx(player_ranges(SIDE_ON, NONE, DESKTOP), rel=0.005)


def test_a_brighter_or_nearer_monitor_shows_more():
    usual = player_ranges(SIDE_ON, NONE, DESKTOP).detect_m
    for change in ({"sky_cd_m2": 400}, {"distance_m": 0.5}):
        screen = replace(DESKTOP, monitor=replace(DESKTOP.monitor, **change))
        assert player_ranges(SIDE_ON, NONE, screen).detect_m > 1.05 * usual
