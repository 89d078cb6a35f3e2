import itertools
import math
import re
from dataclasses import replace

import numpy as np
import pytest
from places import ROOT

from game.core.units import FOOT_M, INCH_M, NM_M
from game.models.built_in import MATCHED
from game.models.model import Inputs
from game.optics.screen import Monitor, Screen
from game.study.prediction import RANGES_M, player_ranges, real_ranges
from game.study.ranking import Case
from game.study.specimen import POSES, Specimen
from game.world.airframes.airframe import load_airframe
from game.world.level import UNLIMITED_M
from game.world.weather import Weather

LAPTOP = Screen(1366, 768, 60, Monitor(14 * INCH_M, 0.55))
DESKTOP = Screen(1920, 1080, 60, Monitor(24 * INCH_M, 0.7))
LARGE = Screen(3840, 2160, 60, Monitor(32 * INCH_M, 0.7))
FIGHTERS = {name: load_airframe(name) for name in ("f16", "f15", "f18", "mig21", "su27", "p51")}
MANUAL = (ROOT / "docs" / "matched.md").read_text(encoding="utf-8")


def shares(name, aspect, screen, fov_deg, haze_mode="rows", visibility_m=20 * NM_M):
    specimen = Specimen(FIGHTERS[name], POSES[aspect], Weather(visibility_m), haze_mode)
    return player_ranges(specimen, MATCHED, replace(screen, fov_deg=fov_deg)).shares_of(real_ranges(specimen))


@pytest.mark.parametrize("aspect", POSES)
@pytest.mark.parametrize("name", FIGHTERS)
def test_both_ranges_are_within_a_tenth_on_rendered_pixels(name, aspect):
    for screen in (LAPTOP, DESKTOP, LARGE):
        for fov_deg, haze_mode in ((60, "rows"), (90, "smooth"), (110, "rows")):
            assert shares(name, aspect, screen, fov_deg, haze_mode) == pytest.approx((1, 1), abs=0.1), screen


@pytest.mark.parametrize("visibility_m", [7 * NM_M, UNLIMITED_M])
def test_it_holds_in_other_weather(visibility_m):
    for aspect in POSES:
        assert shares("f16", aspect, LAPTOP, 90, visibility_m=visibility_m) == pytest.approx((1, 1), abs=0.1)


@pytest.mark.parametrize("fov_deg", [10, 20])
def test_zoom_gains_no_detection_range(fov_deg):
    for screen, aspect in itertools.product((LAPTOP, DESKTOP, LARGE), POSES):
        detect, aspect_share = shares("f16", aspect, screen, fov_deg)
        assert detect == pytest.approx(1, abs=0.1)
        assert aspect_share > 1


def test_on_every_screen_size_shrinks_with_range_and_is_true_close_in():
    monitors = Monitor(), Monitor(5 * INCH_M, 20, 5), Monitor(300 * INCH_M, 0.1, 5000)
    sizes_px = (1, 1), (640, 480), (1366, 768), (16384, 2400)
    close = RANGES_M <= 500 * FOOT_M
    for size_px, fov_deg, monitor in itertools.product(sizes_px, (5, 60, 110, 150), monitors):
        inputs = Inputs.ahead(RANGES_M, Screen(*size_px, fov_deg, monitor))
        treatment = MATCHED.apply(replace(inputs, visibility_m=10))
        assert (np.diff(treatment.scale / RANGES_M) < 0).all()
        assert (treatment.scale[close] == 1).all()
        assert (treatment.contrast > 0).all()


@pytest.mark.parametrize("screen", [LAPTOP, replace(LAPTOP, fov_deg=110), LARGE, replace(LARGE, fov_deg=20)], ids=str)
def test_it_has_no_flaws_but_a_flatter_closure_cue(screen):
    costs = Case(FIGHTERS["f16"], "side", 20 * NM_M, "rows", screen).judge(MATCHED).costs
    assert costs.grows_receding_m == costs.fades_closing_m == costs.gaps_m == []
    assert 1 < costs.closure <= 3
    assert MATCHED.apply(Inputs.ahead(np.array([500 * FOOT_M]), screen)).contrast == pytest.approx(1, abs=0.04)


def test_the_manuals_closed_form_is_the_model():
    namespace = dict(vars(math))
    exec(re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1], namespace)
    for screen, fov_deg in itertools.product((LAPTOP, LARGE), (5, 60, 150)):
        screen = replace(screen, fov_deg=fov_deg)
        ours = MATCHED.apply(replace(Inputs.ahead(RANGES_M, screen), visibility_m=20 * NM_M))
        setup = 20 * NM_M, screen.focal_px, screen.pixel_arcmin, screen.monitor.sky_cd_m2
        theirs = np.array([namespace["matched"](range_m, *setup) for range_m in RANGES_M])
        assert theirs == pytest.approx(np.stack([ours.scale, ours.contrast], axis=1), rel=0.005)


def test_the_manuals_worked_example():
    rows = np.array(re.findall(r"^\| (\d+) \| ([\d.]+) \| ([\d.]+) \|$", MANUAL, re.MULTILINE), float)
    assert len(rows) == 5
    ours = MATCHED.apply(replace(Inputs.ahead(rows[:, 0], DESKTOP), visibility_m=20 * NM_M))
    assert rows[:, 1:] == pytest.approx(np.stack([ours.scale, ours.contrast], axis=1), abs=0.005)
