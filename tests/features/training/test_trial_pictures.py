"""These tests check the drill's trials and their pictures, without any page."""

import numpy as np
import pytest

from game.features.training.drill.round import DIRECTIONS, DrillRound, Trial
from game.models.built_in import NONE, SERFOSS
from game.models.catalogue import BUILT_IN
from game.optics.screen import Screen
from game.visibility.target import SKY_PIXEL


@pytest.mark.parametrize("range_m", [400, 1500, 4000])
@pytest.mark.parametrize("model", ["none", "matched", "dot", "contact"])
def test_the_four_aspects_differ_only_in_direction(model, range_m):
    def ink(turns):
        right_px, down_px = 0.2, 0.35
        for _ in range(turns):
            right_px, down_px = -down_px, right_px
        trial = Trial("aspect", BUILT_IN[model], range_m, DIRECTIONS[turns], 90 * turns + 4, (right_px, down_px))
        return np.rot90((SKY_PIXEL & 0xFF) - (trial.picture(Screen(), 80) & 0xFF).astype(float), turns)

    for turns in (1, 2, 3):
        assert np.abs(ink(turns) - ink(0)).sum() < 0.03 * np.abs(ink(0)).sum()


def test_the_nose_points_at_the_answer():
    for turns, direction in enumerate(DIRECTIONS):
        drawn = Trial("aspect", NONE, 300, direction, 90 * turns, (0, 0)).picture(Screen(), 80) != SKY_PIXEL
        upright = np.rot90(drawn, turns)
        assert upright[:40].sum() < upright[40:].sum() / 2  # The wings are aft of the centre.


@pytest.mark.parametrize("fov_deg", [5, 60, 150])
def test_no_aspect_is_cut_off_by_its_patch(fov_deg):
    played = DrillRound("aspect", [SERFOSS], Screen(fov_deg=fov_deg), 100, 12, seed=2)
    while not played.finished:
        drawn = played.trial.picture(played.screen, 100) != SKY_PIXEL
        assert drawn.sum() == drawn[1:-1, 1:-1].sum()
        played.answer(DIRECTIONS[DIRECTIONS.index(played.trial.target) - 1], 1)


@pytest.mark.usefixtures("fresh_terrain")
def test_a_seed_repeats_a_round_and_laps_are_shuffled():
    def trials(seed):
        played = DrillRound("detect", list(BUILT_IN.values())[:3], Screen(640, 480), 90, 20, seed)
        return [(played.trial, played.answer("up", 1))[0] for _ in range(60)]

    first = trials(5)
    assert first == trials(5) != trials(6)
    laps = [tuple(trial.model.id for trial in first[start : start + 3]) for start in range(0, 60, 3)]
    assert all(len(set(lap)) == 3 for lap in laps) and len(set(laps)) > 3
    assert {trial.target for trial in first} == set(DIRECTIONS)
    assert len({trial.offset_px[0] % 1 for trial in first}) > 50
