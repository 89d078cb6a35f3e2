"""These tests check that the advice names settings that the player's simulator really has."""

import re
from dataclasses import replace
from functools import cache

import numpy as np
import pygame
import pytest
from text_spy import spy_on_text

from game.core.jobs import finish
from game.features.advice.sim_advice import Advice
from game.features.advice.sim_settings import BMS_FROM_A_MILE, BMS_FROM_ZERO, DCS_1_PIXEL, DCS_2_PIXELS, DCS_OFF
from game.features.advice.sim_steps import recommendation
from game.features.advice.sim_text import assumptions
from game.features.judge.page import JudgePage
from game.models.formula import Formula
from game.models.model import ModelInputs
from game.models.sims import SIMS, remember_sim
from game.optics.displays import DISPLAYS, screen_filling
from game.optics.screen import Monitor, Screen
from game.visibility.ranges import measure_curve
from game.visibility.ranking import ViewingConditions
from game.visibility.viewer import player
from game.world.airframes.airframe import load_airframe


@cache
def advice_for(sim, display, fov_deg=None, airframe_id="f16"):
    screen = screen_filling(Monitor(**DISPLAYS[display].monitor_fields), fov_deg=fov_deg)
    advice = Advice(SIMS[sim], ViewingConditions(load_airframe(airframe_id), "side", 37_040, "rows", screen), ["sky"])
    finish(advice.compute())
    return advice


def open_advice(play, sim, level="ladder"):
    remember_sim(SIMS[sim], pytest.fail)
    rig = play(level, size=(640, 480))
    rig.game.change_monitor(**DISPLAYS["laptop-15"].monitor_fields)
    rig.press("ESCAPE")
    rig.choose("Find my settings")
    page = rig.window.pages.top
    while not page.advice.has_recommendation:
        page.work()
    return rig, page


def test_stock_bms_scales_nothing_inside_a_mile():
    inputs = ModelInputs.on_axis(np.array([1851.0, 1853, 3704]), Screen())
    shifted, jumping = (model.apply(inputs).scale for model in BMS_FROM_A_MILE.bounding_models)
    assert BMS_FROM_ZERO.model.apply(inputs).scale == pytest.approx([1.506, 1.506, 1.903], abs=0.002)
    assert shifted == pytest.approx([1, 1, 1.506], abs=0.002)
    assert jumping == pytest.approx([1, 1.506, 1.903], abs=0.002)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("display", "percentages", "words"),
    [
        ("24-1080p", (70, 148, 252), "only Off is sure not to overdo it"),
        ("27-1440p", (75, 118, 233), "1 pixel is the safer choice"),
        ("32-4k", (78, 78, 174), "Off and 1 pixel both fall short"),
    ],
)
def test_each_dcs_dot_runs_from_no_dot_to_a_black_one(display, percentages, words):
    advice = advice_for("dcs", display)
    off, one, two = (each / 100 for each in percentages)
    for option, expected in ((DCS_OFF, (off,)), (DCS_1_PIXEL, (off, one)), (DCS_2_PIXELS, (off, two))):
        assert advice.shares(option)[0] == pytest.approx(expected, abs=0.04)
    todo = recommendation(advice)
    assert todo.headline == "Set the spotting dot to 2 pixels, to see farthest."
    assert words in todo.steps["For realism"] and "Judge a screenshot" in todo.steps["Then measure"]
    assert "start at 1 pixel" in todo.steps["In Tally"] and "--model dot-2" in todo.steps["In Tally"]
    assert SIMS["dcs"].model is DCS_1_PIXEL.model
    assert "without counting on the dot" in todo.steps[f"Search at {advice.search_fov_deg:g}°"]


@pytest.mark.slow
@pytest.mark.parametrize("opacity", [0.15, 0.4, 0.7])
def test_the_advice_for_dcs_holds_for_dots_between_the_bounds(opacity):
    advice = advice_for("dcs", "27-1440p")
    real_m = advice.rows["sky", None].ranges.detect_m

    def detection_share(option):
        model = replace(option.model, dot=replace(option.model.dot, opacity=Formula(str(opacity))))
        return finish(measure_curve(advice.case.target, player(model, advice.case.screen))).ranges().detect_m / real_m

    (off,) = advice.shares(DCS_OFF)[0]
    one, two = map(detection_share, (DCS_1_PIXEL, DCS_2_PIXELS))
    assert off - 0.01 <= one <= min(two + 0.01, 1 / off)
    assert two <= max(advice.shares(DCS_2_PIXELS)[0])


@pytest.mark.slow
def test_no_dot_is_advised_where_true_size_keeps_up():
    assert recommendation(advice_for("dcs", "32-4k", 30)).headline.startswith("Set the spotting dot to Off")


@pytest.mark.slow
@pytest.mark.parametrize(("sim", "low_deg", "high_deg"), [("dcs", 20, 140), ("il2-1946", 30, 90), ("bms", 20, 110)])
@pytest.mark.parametrize(("display", "fov_deg"), [("handheld", 10), ("triple-27", 150)])
def test_no_view_is_advised_that_the_sim_cannot_set(sim, low_deg, high_deg, display, fov_deg):
    advice = advice_for(sim, display, fov_deg)
    assert low_deg <= advice.aspect_fov_deg <= high_deg and low_deg <= advice.search_fov_deg <= high_deg
    assert f"for {fov_deg}°, which is outside" in assumptions(advice)[0]


@pytest.mark.slow
@pytest.mark.parametrize(("sim", "display"), [("il2", "24-1080p"), ("war-thunder", "24-1080p"), ("bms", "quest-3")])
def test_no_angle_is_named_where_the_limits_are_not_known(sim, display):
    todo = recommendation(advice_for(sim, display))
    assert not re.search("°|FOV", " ".join([*todo.steps, *todo.steps.values(), *todo.config_lines]))


@pytest.mark.slow
def test_nobody_is_told_to_zoom_out_to_tell_aspect():
    advice = advice_for("il2-1946", "32-4k", airframe_id="bf109")
    # If searching were half as good, it would need the narrowest view, while aspect would not.
    halved = {
        fov_deg: [each._replace(search_m=each.search_m / 2) for each in ranges]
        for fov_deg, ranges in advice.ranges_by_fov.items()
    }
    advice = replace(advice, ranges_by_fov=halved)
    assert advice.aspect_fov_deg > advice.search_fov_deg == 30
    assert recommendation(advice).steps["Aspect"].startswith("Stay at 30°.")


@pytest.mark.slow
def test_the_lines_for_bms_go_to_the_clipboard(play, monkeypatch):
    copied = []
    monkeypatch.setattr(pygame.scrap, "put_text", copied.append)
    rig, _ = open_advice(play, "bms")
    rig.press("c", "DOWN", "c")  # The key also works beside the figures.
    lines = ["g_fSmartScalingThreshold 0.0", "g_fDefaultFOV 90", "g_fMaximumFOV 90", "g_fNarrowFOV 60"]
    assert copied == 2 * ["".join(f"set {line}\n" for line in lines)]


@pytest.mark.slow
def test_a_dcs_player_goes_on_to_the_judge_and_back(play):
    rig, page = open_advice(play, "dcs")
    rig.press("j")
    assert isinstance(rig.window.pages.top, JudgePage)
    rig.press("ESCAPE", *["LEFT"] * 8)
    assert rig.window.pages.top is page and page.advice.case.screen.fov_deg == 20


@pytest.mark.slow
@pytest.mark.parametrize("sim", SIMS)
def test_every_word_of_the_steps_fits_in_a_small_window(play, monkeypatch, sim):
    rig, page = open_advice(play, sim)
    written = []
    spy_on_text(monkeypatch, lambda string, surface, rect, colour: written.append((string, rect)))
    page.draw(pygame.Surface((640, 480)), Screen(640, 480), rig.game.notices.messages)
    todo = recommendation(page.advice, in_game=True)
    text = " ".join(" ".join(string for string, _ in written).split())
    assert all(each in text for each in (todo.headline, *todo.steps.values(), *todo.config_lines))
    rects = [rect for _, rect in written if rect.left > 0 and rect.top > 10]  # This leaves out the key caps.
    assert all(len(rect.inflate(0, -4).collidelistall(rects)) == 1 for rect in rects)


@pytest.mark.slow
def test_the_figures_are_for_the_land_below_or_for_one_that_is_chosen(play):
    rig, page = open_advice(play, "none")
    rig.game.world.chosen_surface = "desert"
    rig.press("ESCAPE")
    rig.choose("Find my settings")
    page = rig.window.pages.top
    assert page.advice.backgrounds == ["sky", "desert"]
    rig.press("DOWN", "l")
    assert page.advice.backgrounds == ["sky", "snow"]
