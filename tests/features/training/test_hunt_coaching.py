"""These tests miss bandits on purpose, and check the replay and its sentences against the geometry and the pixels."""

import math
import re
from random import Random

import numpy as np
import pygame
import pytest
from hunters import begin, take_off
from text_spy import spy_on_text

from game.features.training.hunt.approach import LEAD
from game.features.training.hunt.coaching import summarise_misses
from game.features.training.hunt.scan import BanditInScan
from game.models.built_in import NONE, SERFOSS
from game.ui.text import AMBER

SMALL = (640, 480)
HOURS = "twelve one two three four five six seven eight nine ten eleven".split()  # noqa: SIM905


@pytest.fixture
def rig(play):
    return play(size=SMALL)


def point(rig, right_deg, up_deg):
    rig.game.camera_control.recentre()
    rig.game.camera_control.look(right_deg, up_deg)


def miss(rig, view_at, stage="sky", models=(NONE,), seed=1, step_s=1.0, on_frame=lambda: None):
    """Let a search run out, and return its lesson.

    `view_at` takes the time and the bandit's two angles, and returns the view's two angles and whether it is zoomed.
    """
    hunt = take_off(rig, stage, models, seed)

    def aim(time_s):
        right_deg, up_deg, zoomed = view_at(time_s, *hunt.encounter.approach.angles_deg(time_s))
        rig.key(pygame.KEYDOWN if zoomed else pygame.KEYUP, "z")
        point(rig, right_deg, up_deg)

    rig.press("RETURN")
    hunt.search.scan.frames.clear()  # The first frame always looks ahead.
    for time_s in np.arange(0, 30, step_s).tolist():
        count = len(hunt.search.scan.frames)
        aim(time_s)
        del hunt.search.scan.frames[count:]  # The zoom key drew a frame before the view had turned.
        rig.game.jump_to(time_s)
        rig.key(pygame.KEYDOWN, "F9")  # Any input causes a redraw.
        on_frame()
    rig.game.jump_to(30)
    rig.run(0)
    while hunt.work():
        pass
    return hunt.review.lessons[1]


@pytest.mark.parametrize(
    ("stage", "pitch_deg", "words"),
    [("sky", -24, "never reached above the horizon"), ("sea", 19, "never reached below the horizon")],
)
def test_a_view_that_stays_on_the_wrong_side_of_the_horizon(rig, stage, pitch_deg, words):
    # At 60° across, the picture reaches 23.4° up from its centre, and the bars cut it at about 18° down.
    lesson = miss(rig, lambda _, right, up: (right, pitch_deg, False), stage, step_s=10)
    assert lesson.finding.startswith("He was never in your view.") and words in lesson.finding


def test_a_sliver_of_sky_is_not_called_never_above_the_horizon(rig):
    lesson = miss(rig, lambda _, right, up: (right, -23, False), step_s=10)
    assert lesson[1:] == (
        "He was never in your view. For 30 s he was above the top of the picture, though you faced his way.",
        "Search higher.",
    )


@pytest.mark.parametrize(
    ("turn_deg", "place"),
    [
        (-50, "off the right of the picture"),
        (50, "off the left of the picture"),
        (150, "over 90° from where you faced"),
    ],
)
def test_a_view_to_one_side_names_the_side_and_the_hour(rig, turn_deg, place):
    lesson = miss(rig, lambda _, right, up: (right + turn_deg, 0, False), step_s=10)
    hour = HOURS[round(rig.game.mode.encounter.approach.angles_deg(15)[0] / 30)]
    assert lesson.finding.endswith(f"For 30 s he was {place}, at {hour} o’clock.")


def test_a_zoomed_view_misses_what_a_wide_one_would_hold(rig):
    lesson = miss(rig, lambda _, right, up: (right + 20, up, True), step_s=10)
    assert "never in your view" in lesson.finding and lesson.advice.startswith("You were zoomed in for 30 s.")


@pytest.mark.slow
def test_too_small_at_that_zoom(rig):
    # A MiG-21 spans 7 m, which beyond 4 nm is half a pixel here.
    lesson = miss(rig, lambda time_s, right, up: (right + (90 if time_s >= 6 else 0), up, False), "pair", seed=3)
    assert lesson.finding == "The marked bandit was in your view for 6 s, but too small to see at that zoom."
    assert "come back" in lesson.advice


@pytest.mark.slow
def test_a_near_bandit_is_said_to_have_been_visible_and_where(rig):
    # In the last 6 s, an Su-27 is within 1.4 nm and over 3 pixels wide.
    lesson = miss(rig, lambda time_s, right, up: (right + (22 if time_s >= 24 else 90), up - 16, False))
    assert lesson.finding == "He was in your view for 6 s, visible throughout, from 1.4 nm, mostly at the top left."
    assert "spot by spot" in lesson.advice and not re.search("eye|looked|saw", lesson.finding)


@pytest.mark.slow
def test_a_view_that_never_stops_is_told_to(rig):
    lesson = miss(rig, lambda time_s, right, up: (right + 10 * math.sin(4 * time_s), up, False), step_s=0.2)
    assert lesson.kind == "overlooked" and "moving" in lesson.advice


@pytest.mark.slow
def test_a_blind_lesson_is_the_same_under_every_model(rig):
    lessons = {
        miss(rig, lambda _, right, up: (right, up, False), models=models, step_s=10): rig.game.mode.encounter.model
        for models in ((NONE, SERFOSS), (SERFOSS, NONE))
    }
    assert [each.finding for each in lessons] == ["He was in your view for 30 s, most often in the middle."]


@pytest.mark.slow
@pytest.mark.parametrize(("stage", "seed"), [("sky", 1), ("six", 2), ("props", 3)])
def test_in_view_agrees_with_where_the_renderer_drew_him_in_a_random_scan(rig, stage, seed):
    rng = Random(seed)
    drawn = []

    def note_frame():
        viewport = rig.frame.viewports[0]
        inside = LEAD in viewport.aircraft_positions().indices
        drawn.append((rig.game.time_s, inside, viewport.projection.x_px[LEAD], viewport.projection.y_px[LEAD]))

    def view_at(_, right, up):
        zoomed = rng.random() < 0.3
        reach_deg = 10 if zoomed else 40
        return right + rng.uniform(-reach_deg, reach_deg), up + rng.uniform(-reach_deg, reach_deg), zoomed

    miss(rig, view_at, stage, (NONE, SERFOSS), seed, 0.5, note_frame)
    hunt = rig.game.mode
    seen = BanditInScan.trace(hunt.search.scan, hunt.encounter.approach, LEAD, 30)
    assert 10 < sum(inside for _, inside, *_ in drawn) < 50
    for time_s, inside, x_px, y_px in drawn:
        step = seen.times_s.searchsorted(time_s)
        assert seen.in_view[step] == inside
        if inside:
            place_px = seen.across[step] * 640, seen.down[step] * seen.frames[step].shown_rows
            assert place_px == pytest.approx((x_px, y_px), abs=0.5)


@pytest.mark.slow
def test_the_replay_shows_the_pixels_that_the_player_saw(rig):
    pictures = {}

    def side_of_picture():
        """Return a part of the picture that no mark or panel covers."""
        return pygame.surfarray.array3d(rig.window.surface.subsurface(400, 170, 230, 110)).astype(int)

    def note_frame():
        pictures[rig.game.time_s] = side_of_picture()

    miss(rig, lambda at_s, right, up: (right + 5, up - at_s / 10, at_s == 10), "land", step_s=10, on_frame=note_frame)
    assert np.abs(pictures[0] - pictures[20]).mean() > 2
    for time_s, picture in pictures.items():
        rig.game.mode.replay.seek(time_s)
        rig.run(0)
        assert np.abs(side_of_picture() - picture).mean() < 0.05


def test_the_replay_runs_loops_and_can_be_moved(rig):
    miss(rig, lambda _, right, up: (right + 90, up, False), step_s=10)
    assert all(rig.run(0.1, 0.1) for _ in range(5)) and rig.game.time_s == pytest.approx(1)
    rig.press("RIGHT", "RIGHT", "LEFT")
    assert rig.game.time_s == pytest.approx(4)
    rig.press(*["RIGHT"] * 9)
    rig.run(1.4, 0.1)
    assert rig.game.time_s < 1 and rig.game.mode.phase == "reveal"


def test_a_late_click_on_the_picture_does_not_skip_the_replay(rig):
    miss(rig, lambda _, right, up: (right + 90, up, False), step_s=10)
    rig.run(0.5, 0.1)
    rig.click((320, 100))
    assert rig.game.mode.phase == "reveal"
    rig.press("RETURN")
    assert rig.game.mode.phase == "call"


@pytest.mark.parametrize("view_up_deg", [50, -50])
def test_the_arrow_to_a_bandit_above_or_below_the_picture_is_not_under_the_panel(rig, monkeypatch, view_up_deg):
    miss(rig, lambda _, right, up: (right, up + view_up_deg, False), step_s=10)
    rig.game.mode.replay.seek(0)
    written = {}
    spy_on_text(monkeypatch, lambda string, surface, rect, colour: written.update({string: rect}))
    rig.run(0)
    tag = written["50° away"]
    assert pygame.mask.from_threshold(rig.window.surface.subsurface(tag), AMBER, (60, 60, 60)).count() > 20
    assert (tag.centery > 200) == (view_up_deg > 0) and tag.bottom < written["No joy"].top


def test_the_time_left_is_shown(rig, monkeypatch):
    written = []
    spy_on_text(monkeypatch, lambda string, *_: written.append(string))
    take_off(rig, "six")
    begin(rig)
    for time_s, shown in ((0.2, "30 s"), (12.5, "18 s"), (29.5, "1 s")):
        written.clear()
        rig.game.jump_to(time_s)
        rig.run(0)
        assert shown in written


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_a_call_behind_the_wing_takes_one_key_and_a_click_in_a_wide_window(play, seed):
    rig = play(size=(640, 360))
    hunt = take_off(rig, "six", seed=seed)
    begin(rig)
    rig.press("SPACE")
    rig.click(rig.place_of(LEAD))
    assert hunt.encounter.all_found and hunt.encounter.points > 95


def test_the_summary_names_the_commonest_kind_of_miss():
    assert summarise_misses([]) == ""
    text = summarise_misses(["overlooked", "out of view", "out of view"])
    assert text.startswith("In 2 of your 3 misses, he was hardly or never in your view")


def test_a_click_on_the_timeline_moves_the_replay(rig):
    miss(rig, lambda _, right, up: (right + 90, up, False), step_s=10)
    rig.run(0.5, 0.1)
    page = rig.window.pages.top
    rig.click(next(rect for rect, actions in page._buttons if actions.click_at).center)
    assert page.replay.time_s == pytest.approx(page.replay.missed.ended_s / 2, abs=0.5)
