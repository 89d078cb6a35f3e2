"""These tests check which ways of loading a level end a pause."""

import shutil

import pygame
import pytest
from places import ROOT

LADDER = ROOT / "levels" / "ladder.toml"


def choose(rig):
    rig.press("ESCAPE")
    rig.choose("Look around", "Range ladder")


def drop(rig):
    rig.send(pygame.DROPFILE, file=str(LADDER))


@pytest.mark.parametrize("open_level", [choose, drop])
def test_a_level_that_is_opened_during_a_pause_runs(play, open_level):
    rig = play("merge", (320, 240))
    rig.press("p")
    open_level(rig)
    rig.run(0.5)
    assert rig.game.world.level.title == "Range ladder"
    assert rig.game.time_s == pytest.approx(0.5, abs=0.1)


def test_a_reload_or_a_restart_keeps_the_pause(play, tmp_path):
    path = tmp_path / "mine.toml"
    shutil.copy(LADDER, path)
    rig = play(str(path), (320, 240))
    rig.press("p")
    rig.run(0.5)
    path.write_text(LADDER.read_text(encoding="utf-8").replace("Range ladder", "Edited"), encoding="utf-8")
    rig.run(1)
    assert rig.game.world.level.title == "Edited" and rig.game.paused
    rig.press("r")
    assert rig.game.paused
