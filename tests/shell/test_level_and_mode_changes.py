"""These tests check which state survives when one level or mode replaces another."""

import pygame
import pytest
from places import ROOT

from game.app import App
from game.cli import main
from game.features.fight.merges import Merge
from game.features.fight.mode import start_fight
from game.models.built_in import NONE
from game.optics.screen import Monitor
from game.shell.game import Game
from game.shell.last_play import LastPlay
from game.shell.launch import launch
from game.ui.view import View
from game.world.level import load_level

RECORDING, LEVEL = ROOT / "levels" / "first-fight.acmi", ROOT / "levels" / "merge.toml"


def drop(rig, path):
    rig.send(pygame.DROPFILE, file=str(path))
    while rig.window.pages and rig.window.pages.top.fills_window and path == RECORDING:
        rig.run(0)


@pytest.fixture
def picture(tmp_path):
    pygame.image.save(pygame.Surface((64, 64)), path := tmp_path / "picture.png")
    return path


def test_a_reloaded_level_keeps_the_chosen_cloud(play):
    rig = play()
    rig.game.world.choose_cloud((900, 0.8), 0)
    drop(rig, ROOT / "sprites" / "f15.toml")
    weather = rig.game.world.weather_at(0)
    assert (weather.cloud_base_m, weather.cloud_cover) == (900, 0.8)


@pytest.mark.slow
def test_an_open_weather_menu_acts_on_the_level_that_is_running(play):
    rig = play()
    rig.press("ESCAPE")
    rig.choose("Weather and hour")
    drop(rig, LEVEL)
    rig.press("RIGHT")
    assert rig.game.world.chosen_sun


def test_the_menu_of_a_debrief_goes_with_it(play):
    rig = play()
    drop(rig, RECORDING)
    rig.press("RETURN")
    assert rig.window.pages.top.listing.title == "Debrief"
    drop(rig, LEVEL)
    assert not rig.window.pages


def test_the_pages_of_a_hunt_go_with_it_from_under_another(play, picture):
    rig = play()
    rig.press("ESCAPE")
    rig.choose("Hunt")
    rig.press("RETURN")
    drop(rig, picture)
    drop(rig, LEVEL)
    assert not rig.window.pages


def test_quitting_in_a_fight_keeps_the_players_own_haze():
    game, kept = Game(load_level("merge"), Monitor()), {}
    game.haze_mode = "smooth"

    def begin(desktop, window):
        start_fight(desktop, window, Merge())

    launch(
        game,
        App(),
        View(NONE, 60),
        (320, 240),
        1,
        [],
        begin=begin,
        last=LastPlay(haze="smooth"),
        save_changes=kept.update,
    )
    assert "haze" not in kept


def test_a_fight_closes_the_menu_of_another_window(play):
    rig = play()
    rig.press("n")
    first, rig.window = rig.desktop.windows
    rig.press("ESCAPE")
    start_fight(rig.desktop, first, Merge())
    rig.run(0)
    assert not rig.window.pages


@pytest.mark.slow
def test_a_recording_dropped_on_the_drill_command_does_not_quit(monkeypatch):
    waiting = [[]] * 29 + [[pygame.Event(pygame.DROPFILE, file=str(RECORDING))]]
    monkeypatch.setattr(pygame.event, "get", waiting.pop)
    assert main(["drill", "--frames", "30", "--size", "640x480"]) == 0
    assert not waiting


def test_a_pause_in_a_fight_does_not_hold_the_next_level(play):
    rig = play(size=(320, 240))
    start_fight(rig.desktop, rig.window, Merge())
    rig.run(0)
    rig.press("p", "ESCAPE")
    rig.choose("Look around", "Head-on merge")
    rig.run(0.5)
    assert rig.game.time_s == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize(("saved", "title"), [('title = "After"', "After"), ("title = ", "Before")])
def test_the_hunt_goes_back_to_its_level_as_last_saved(play, tmp_path, saved, title):
    (path := tmp_path / "own.toml").write_text('title = "Before"')
    rig = play(str(path), (320, 240))
    rig.press("ESCAPE")
    rig.choose("Hunt")
    rig.press("RETURN")
    rig.run(0.5)
    path.write_text(saved)
    rig.run(1)
    rig.press("ESCAPE", "ESCAPE")
    rig.run(1)
    assert (rig.game.mode.name, rig.game.world.level.title) == ("", title)
    assert bool(rig.game.notices.problems) == (title == "Before")


def test_the_hunt_goes_back_to_a_level_that_was_dropped_on_its_title(play):
    rig = play(size=(320, 240))
    rig.press("ESCAPE")
    rig.choose("Hunt")
    drop(rig, LEVEL)
    rig.press("RETURN", "ESCAPE", "ESCAPE")
    assert (rig.game.mode.name, rig.game.world.level.title) == ("", "Head-on merge")
