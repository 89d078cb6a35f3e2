"""These tests check that random input crashes nothing, and that a seed repeats exactly."""

import hashlib
import shutil

import pytest
from random_player import play_at_random


@pytest.fixture(autouse=True)
def joystick_without_focus(monkeypatch):
    monkeypatch.setenv("SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", "1")


@pytest.mark.slow
def test_random_input_reaches_every_mode_and_raises_nothing():
    """Play one seed after another until every screen has been visited."""
    unseen = {"single", "panes", "map", "Menu", "HelpPage", "HuntMode", "FightMode", "DebriefMode"}
    unseen |= {"TrialPage", "AdvicePage"}
    for seed in range(12):
        if not (unseen := unseen - set(play_at_random(seed, inputs=2500).visits)):
            break
    assert not unseen


@pytest.mark.slow
@pytest.mark.usefixtures("fresh_terrain")
def test_a_seed_repeats_exactly(home):
    """The two runs show the same pixels in every frame, although the second has warm caches and so runs faster."""

    def frames():
        digests = []
        player = play_at_random(3, 600, lambda surface: digests.append(hashlib.md5(surface.get_buffer()).digest()))
        shutil.rmtree(home, ignore_errors=True)
        return digests, player.visits

    digests, visits = frames()
    assert len(set(digests)) > 50 and len(visits) > 4
    assert frames() == (digests, visits)
