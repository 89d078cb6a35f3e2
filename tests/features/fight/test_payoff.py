"""These tests check the tracers, and the fall and smoke of a beaten aircraft."""

import math

import numpy as np
import pygame
import pytest
from staged_fights import begin, duel_of, flying, hold_behind

from game.features.debrief.tacview.reader import read_recording
from game.features.fight.aftermath import falling_stick
from game.features.fight.duel import BANDIT, PLAYER
from game.features.fight.logbook import LOGBOOK_FILE
from game.features.fight.merges import MATCH_UPS, Merge
from game.features.fight.tracers import _intercept_m
from game.world.motion.flight_model import Stick
from game.world.motion.traffic import attitude


def picture(rig):
    return pygame.surfarray.array3d(rig.window.surface).astype(int)


def change_from_trails(rig):
    """Return how much the trails change each pixel of the window, shaped (pixels, 3)."""
    with_trails, sources = picture(rig), rig.game.world.trail_sources
    rig.game.world.trail_sources = []
    rig.send(pygame.WINDOWEXPOSED)
    rig.game.world.trail_sources = sources
    return (with_trails - picture(rig)).reshape(-1, 3)


@pytest.mark.parametrize("side", [PLAYER, BANDIT])
def test_either_count_shows_its_tracers_from_the_cockpit(play, side):
    rig, fight = begin(play)
    assert not rig.projection.sightlines.scene.trails
    hold_behind(rig, fight, side, 1.5)
    (tracers,) = rig.projection.sightlines.scene.trails
    assert set(tracers.owner) == {side} and (change_from_trails(rig)[:, 0] > 40).sum() >= 4


def test_a_round_is_aimed_where_a_hard_turning_target_will_be():
    target = duel_of(Merge()).aircraft[BANDIT]
    target.state = flying(0, 0)._replace(up=(1, 0, 0))
    target.fly(Stick())
    for _ in range(2):
        target.fly(Stick(0.8))
    meeting_m = _intercept_m((0, -800, 3000), 1100, target)
    for _ in range(round(60 * math.dist(meeting_m, (0, -800, 3000)) / 1100)):
        target.fly(Stick(0.8))
    assert target.state.position_m[0] > 20 and math.dist(meeting_m, target.state.position_m) < 4


@pytest.mark.parametrize("seed", range(6))
def test_a_beaten_aircraft_falls_from_any_attitude(seed):
    rng = np.random.default_rng(seed)
    aircraft = duel_of(Merge(MATCH_UPS[seed])).aircraft[BANDIT]
    _, forward, up = attitude(*rng.uniform((0, -0.5, -3), (6, 0.5, 3))).tolist()
    aircraft.state = aircraft.state._replace(forward=tuple(forward), up=tuple(up))
    start_m = aircraft.state.position_m[2]
    for _ in range(8 * 60):
        aircraft.fly(falling_stick(aircraft.model, aircraft.state))
    assert aircraft.state.forward[2] < -0.6 and aircraft.state.position_m[2] < start_m - 100


@pytest.mark.parametrize(("winner", "loser"), [(PLAYER, BANDIT), (BANDIT, PLAYER)])
def test_the_loser_is_watched_from_outside_as_it_smokes(play, winner, loser):
    rig, fight = begin(play)
    hold_behind(rig, fight, winner, 7)
    assert rig.game.camera_control.aboard is None and not rig.window.pages
    assert rig.place_of(loser) == pytest.approx((160, 120), abs=1) and rig.projection.span_px[loser] > 15
    assert (change_from_trails(rig)[:, 2] < -40).sum() > 200
    rig.press("f", "j", "SPACE", "RETURN")
    assert rig.window.pages.top.summary.won == (winner == PLAYER)
    score = LOGBOOK_FILE.load(pytest.fail).score("rookie")
    assert (score.won, score.lost) == (winner == PLAYER, winner == BANDIT)
    # The recording stops at the outcome, so it has no head direction from the outside view.
    assert read_recording(fight.recorder.text().encode()).duration_s == pytest.approx(3.1, abs=0.02)
    assert fight.recorder.text().count("PilotHeadYaw=0,PilotHeadPitch=0") == fight.recorder.text().count("\n#")


def test_a_late_press_of_the_padlock_key_does_not_skip_the_fall(play):
    rig, fight = begin(play, (64, 48))
    hold_behind(rig, fight, PLAYER, 3.5)
    rig.press("RETURN")
    assert fight.duel.outcome and not rig.window.pages


def test_a_crash_leaves_a_column_of_smoke_and_no_aircraft(play):
    rig, fight = begin(play, (64, 48))
    fight.duel.aircraft[PLAYER].state = flying(0, 0, altitude_m=1)._replace(forward=(0, 0.6, -0.8), up=(0, 0.8, 0.6))
    rig.run(2, 0.1)
    scene = rig.projection.sightlines.scene
    assert scene.traffic.present.tolist() == [False, True] and scene.trails[0].points_m[0, -1, 2] > 30
    assert "\n-101" not in fight.recorder.text()
