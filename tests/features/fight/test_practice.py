"""These tests check the aids of a practice fight, and the logbook that makes them fade."""

import json
import math
import shutil

import numpy as np
import pygame
import pytest
from places import DATA
from staged_fights import begin, flying, watch

from game.features.debrief.loss_sentences import direction_text
from game.features.fight.duel import BANDIT, PLAYER, FightOutcome
from game.features.fight.logbook import LOGBOOK_FILE, FightScore, Logbook, log_fight
from game.features.fight.merges import Merge
from game.features.fight.mode import fight_page
from game.features.fight.practice import AID_LEVELS, Wingman, wingman_call
from game.features.fight.summary import progress_text
from game.world.motion.traffic import attitude

WON = FightOutcome(PLAYER, "guns")


@pytest.mark.parametrize("seed", range(20))
def test_a_call_gives_the_clock_and_height_in_any_attitude(seed):
    rng = np.random.default_rng(seed)
    right, forward, up = attitude(*rng.uniform(-3, 3, 3))
    player = flying(0, 0)._replace(forward=tuple(forward), up=tuple(up))
    clock, height = rng.integers(1, 13), rng.choice(["low", "level", "high"])
    bearing_rad = math.radians(30 * clock + rng.uniform(-14, 14))
    climb_rad = math.radians({"low": -35, "level": 0, "high": 35}[height] + rng.uniform(-14, 14))
    toward = math.cos(climb_rad) * (math.sin(bearing_rad) * right + math.cos(bearing_rad) * forward)
    bandit_m = player.position_m + 2 * 1852 * (toward + math.sin(climb_rad) * up)
    assert wingman_call(player, bandit_m, AID_LEVELS[4]) == f"Bandit, {clock} o’clock {height}, 2.0 nm"
    assert wingman_call(player, bandit_m, AID_LEVELS[2]) == f"Bandit, {clock} o’clock"
    assert wingman_call(player, player.position_m - 900 * up, AID_LEVELS[3]) == "Bandit, under your belly"


@pytest.mark.parametrize(
    ("elevation_deg", "words"),
    [(12, "3 o’clock level"), (-17, "3 o’clock low"), (65, "above your canopy"), (-65, "under your belly")],
)
def test_the_wingman_and_the_debrief_use_the_same_words(elevation_deg, words):
    player = flying(0, 0)._replace(forward=(0, 1, 0), up=(0, 0, 1))
    toward = np.array([math.cos(math.radians(elevation_deg)), 0, math.sin(math.radians(elevation_deg))])
    assert wingman_call(player, player.position_m + 900 * toward, AID_LEVELS[3]) == f"Bandit, {words}"
    assert direction_text(toward).removeprefix("at ") == words


def test_each_level_gives_fewer_calls_and_a_briefer_mark():
    def help_in_17_s(aids):
        wingman, calls, marked_steps = Wingman(aids), 0, 0
        for step in range(17 * 60):
            calls += wingman.step(flying(0, 0), (900, step, 3000), None if step else (1, 0, 0))
            if bearing := wingman.last_bearing:
                assert bearing.direction == (1, 0, 0)  # The mark stays where he was, though he flies on.
                marked_steps += 1
        return calls, marked_steps / 60

    expected = [(0, 0), (0, 2.5), (2, 4.5), (4, 6.5), (8, 9.5)]
    assert np.array([*map(help_in_17_s, AID_LEVELS)]) == pytest.approx(np.array(expected), abs=0.04)


@pytest.mark.slow
@pytest.mark.parametrize("practice", [False, True])
def test_only_practice_draws_a_ring_where_he_was_last_seen(play, practice):
    rig, fight = begin(play, (640, 480), practice=practice)
    watch(rig, fight, 1, 150, 25)
    x_px, y_px = rig.place_of(BANDIT)
    watch(rig, fight, 0.8, -3000, 0)
    around = pygame.surfarray.array3d(rig.window.surface)[x_px - 32 : x_px + 32, y_px - 32 : y_px + 12]
    # Only the ring's dark edge is darker than the sky.
    across = np.argwhere((around < 90).all(axis=2))[:, 0]
    assert bool(len(across)) == practice
    if practice:
        assert (across.min() + across.max()) / 2 == pytest.approx(32, abs=2)


def test_the_aids_fade_with_good_sight_and_return_with_bad():
    def level_after(share, length_s=60, practice=True):
        log_fight(Merge(practice=practice), WON, length_s, share, pytest.fail)
        return LOGBOOK_FILE.load(pytest.fail).aid_level

    assert [level_after(0.1), level_after(0.69), level_after(1, 14), level_after(1, practice=False)] == [4, 4, 4, 4]
    assert [level_after(0.7) for _ in range(5)] == [3, 2, 1, 0, 0]
    assert [level_after(0.35), level_after(0.34)] == [0, 1]


@pytest.mark.parametrize(
    ("level", "length_s", "ending"),
    [(4, 60, "for 70% of a fight."), (0, 60, "for under 35% of a fight."), (4, 14, "too short to change the aids.")],
)
def test_the_end_page_says_why_the_aids_did_not_change(level, length_s, ending):
    assert progress_text(Merge(practice=True), Logbook(aid_level=level), level, length_s).endswith(ending)


def test_the_score_leaves_out_a_fight_that_was_called_off():
    for outcome in WON, WON, FightOutcome(BANDIT, "ground"), FightOutcome(None, "knock it off"):
        logbook = log_fight(Merge(skill="ace"), outcome, 60, 0.5, pytest.fail)
    assert logbook.scores == {"ace": FightScore(won=2, lost=1)}


def test_format_1_opens_whole_and_sets_up_the_next_fight(play, home):
    home.mkdir()
    shutil.copy(DATA / "format-1" / "fight.json", home)
    scores = {"rookie": FightScore(3, 1, 0), "veteran": FightScore(0, 2, 1)}
    assert LOGBOOK_FILE.load(pytest.fail) == Logbook(1, "veteran", True, 2, scores)
    rig = play("merge", (64, 48))
    rig.window.pages.push(fight_page(rig.desktop, rig.window))
    assert "Aids 2 of 4" in [item.value for item in rig.window.pages.top.listing.items]
    rig.press("RETURN")
    assert (rig.game.mode.merge.skill, rig.game.mode.merge.practice) == ("veteran", True)


@pytest.mark.parametrize("fields", [{"format": 2, "new": 1}, {"aid_level": 9}, {"skill": "king"}], ids=str)
def test_a_newer_or_damaged_logbook_is_reported_and_not_lost(home, fields):
    home.mkdir()
    (home / "fight.json").write_text(text := json.dumps(fields))
    warnings = []
    assert log_fight(Merge(), WON, 60, 0.5, warnings.append).score("rookie").won == 1
    assert "fight.json" in warnings[0] and text in [each.read_text() for each in home.iterdir()]
