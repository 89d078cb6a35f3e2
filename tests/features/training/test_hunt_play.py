"""These tests play the hunt through the real loop."""

import json
import subprocess
import sys
from random import Random

import pygame
import pytest
from hunters import begin, fly, random_search, search_by_pixels, take_off
from xvfb import ROOT

from game.cli import main
from game.features.training.answers import read_answers
from game.features.training.hunt.briefing_pages import PausePage
from game.features.training.hunt.mode import HuntMode
from game.features.training.hunt.results import comparison_text
from game.features.training.hunt.results_page import HuntResultsPage
from game.features.training.hunt.setup_page import hunt_page
from game.models.built_in import NONE, SERFOSS
from game.models.catalogue import find_model
from game.shell.commands import Request, run_command
from game.ui.keys.commands import Command
from game.ui.text import NAVY
from game.world.level import load_level

SMALL = (640, 480)


def aim(rig, bandit=1, at_s=None):
    """Point the view at a bandit, using its true position."""
    if at_s is not None:
        rig.game.jump_to(at_s)
    rig.game.camera_control.recentre()
    rig.game.camera_control.look(*rig.game.mode.encounter.approach.angles_deg(rig.game.time_s, bandit))
    rig.run(0.5, 0.5)


def search_perfectly(rig, hunt):
    for bandit in hunt.encounter.approach.bandits:
        aim(rig, bandit, 10)
        rig.press("RETURN")


def pixels(window):
    return pygame.image.tobytes(window.surface, "RGB")


@pytest.mark.slow
def test_a_player_of_pixels_finds_bandits_farther_under_serfoss(play):
    rig = play(size=SMALL)
    scores = fly(rig, take_off(rig, "sky", (NONE, SERFOSS)), search_by_pixels, pace=20)
    assert comparison_text(scores) == "Serfoss served you better than None (true size)."


@pytest.mark.slow
def test_random_clicks_earn_no_star(play):
    rig = play(size=SMALL)
    (score,) = fly(rig, take_off(rig), random_search(Random(1)), pace=1)
    assert score.finished and score.stars == 0 and sum(each.points for each in score.answers) < 0


def test_a_sortie_from_the_menu_and_back(play):
    rig = play("coast", SMALL)
    rig.game.haze_mode = "off"
    rig.window.pages.push(hunt_page(rig.desktop, rig.window))
    rig.press(*["UP"] * 6, "RETURN")
    hunt = rig.game.mode
    assert (hunt.round.stage.id, rig.game.haze_mode) == ("pair", "rows")
    (score,) = fly(rig, hunt, search_perfectly, pace=1)
    assert score.median_m == pytest.approx(3.5 * 1852, rel=0.01)
    hot = sum(each.target == "hot" for each in score.answers)  # It always answers "hot", and the seed is random.
    assert score.points == pytest.approx(8 * 70 + hot * 35, abs=12)
    assert score.stars == sum(score.points >= needed for needed in (300, 550, 750))
    assert read_answers(pytest.fail) == hunt.round.answers
    assert isinstance(page := rig.window.pages.top, HuntResultsPage) and page.chart_rows()[0].best
    rig.press("ESCAPE", "ESCAPE")
    assert (rig.game.world.level.path.stem, rig.game.haze_mode, len(rig.window.pages)) == ("coast", "off", 0)


def test_the_aspect_is_asked_after_both_have_turned(play):
    rig = play(size=SMALL)
    hunt = take_off(rig)
    begin(rig)
    search_perfectly(rig, hunt)
    rig.press("DOWN", "ESCAPE")  # It is too soon to answer.
    rig.run(2, 0.5)
    rig.press("RETURN")
    assert hunt.phase == "turn"
    rig.run(2, 0.5)
    assert hunt.phase == "aspect" and rig.place_of(1) == pytest.approx((320, 240), abs=2)
    assert all(rig.run(0.02, 0.02) for _ in range(10))  # Every frame shows him closing.
    rig.game.jump_to(500)
    rig.run(0.1)
    rig.press("UP")
    (line,) = read_answers(pytest.fail)
    assert (line.answer, line.answer_m) == ("cold", 370.4) and line.range_m == pytest.approx(3.5 * 1852, rel=0.01)


def fly_to(rig, step):
    """Start a sortie, and play it as far as the named step."""
    hunt = take_off(rig)
    moves = {
        "search": lambda: begin(rig),
        "turn": lambda: search_perfectly(rig, hunt),
        "aspect": lambda: rig.run(2, 0.5),
        "reveal": lambda: rig.press("UP"),
        "later call": lambda: (rig.run(0.5, 0.5), rig.press("RETURN")),
    }
    for move in list(moves.values())[: ["first call", *moves].index(step)]:
        move()
    assert hunt.phase == step.split()[-1]
    return hunt


@pytest.mark.slow
@pytest.mark.parametrize("step", ["first call", "search", "turn", "aspect", "reveal", "later call"])
def test_every_step_pauses_and_hides_the_sky(play, step):
    rig = play(size=SMALL)
    hunt = fly_to(rig, step)
    time_s = pytest.approx(rig.game.time_s, abs=0.02)  # The clock may move on to its next tick.
    before = hunt.phase, rig.window.pages.top, time_s, hunt.encounter.answer
    for key in ("p", "F1") if step == "first call" else ("p", "F1", "ESCAPE"):
        rig.press(key)
        rig.run(4, 0.1)
        rig.press("DOWN")
        assert isinstance(rig.window.pages.top, PausePage) and rig.window.surface.get_at((5, 100))[:3] == NAVY
        rig.press(key)
        assert (hunt.phase, rig.window.pages.top, rig.game.time_s, hunt.encounter.answer) == before


@pytest.mark.slow
def test_the_aspect_cannot_be_studied_during_a_pause(play, home):
    rig = play(size=SMALL)
    rig.press("n")
    other = rig.desktop.windows[1]
    fly_to(rig, "aspect")
    rig.press("F12", "p", "F12")
    assert not (home / "screenshots").exists()
    assert other.surface.get_at((400, 100)) == other.surface.get_at((5, 5))  # It is blank.
    time_s = rig.game.time_s
    rig.press("p")
    rig.run(1, 0.1)
    assert rig.game.time_s == pytest.approx(time_s + 1)
    rig.press("UP", "F12")
    assert len(list((home / "screenshots").glob("*.png"))) == 1


@pytest.mark.slow
def test_wrong_tallies_and_a_miss(play):
    rig = play(size=SMALL)
    hunt = take_off(rig)
    begin(rig)
    rig.game.camera_control.look(180, 60)
    for _ in range(3):
        rig.run(0.5, 0.5)
        rig.press("RETURN", "RETURN")  # A double press counts once.
    rig.run(0.5, 0.5)
    rig.press("RETURN")
    begin(rig)
    rig.game.jump_to(30)
    rig.run(0.2)
    lost, missed = read_answers(pytest.fail)
    assert (lost.range_m, lost.wrong_clicks, lost.points) == (None, 3, -90) and lost.ended_m > 4 * 1852
    assert (missed.range_m, missed.ended_m, missed.points) == (None, 926, 0)
    assert hunt.phase == "reveal" and 0 < rig.game.time_s < 2  # The replay has begun.
    rig.run(0.2)
    rig.press("TAB")
    assert rig.place_of(1) == pytest.approx((320, 240), abs=2)


@pytest.mark.slow
def test_no_command_gives_the_bandit_or_the_model_away(play, home):
    rig = play(size=SMALL)
    rig.press("l", "m", "c", "o", "g", "n")
    other = rig.desktop.windows[1]
    hunt = take_off(rig, "sky", (NONE, SERFOSS))
    begin(rig)
    aim(rig, at_s=25)
    rig.run(0)
    before = pixels(rig.window)
    time_s = rig.game.time_s
    own = {Command.MAIN_ACTION, Command.MENU, Command.HELP, Command.PAUSE, Command.QUIT, Command.FULL_SCREEN}
    for command in set(Command) - own - {Command.RECENTRE, Command.PANELS, Command.TOGGLE_CURSOR}:
        run_command(command, Request(rig.desktop, rig.window))
    rig.game.notices.say("")
    rig.click((0, 479))
    assert pixels(rig.window) == before and (rig.game.time_s, rig.game.pace, rig.game.paused) == (time_s, 1, False)
    assert not (home / "screenshots").exists() and hunt.encounter.wrong_clicks == 0
    assert other.surface.get_at((400, 100)) == other.surface.get_at((5, 5))  # The other window is blank.
    assert not any(model.name in each.native.title for model in (NONE, SERFOSS) for each in (rig.window, other))
    for key in ("p", "F1", "ESCAPE"):
        rig.press(key)
        assert rig.window.covered
        rig.press("RETURN")
    assert hunt.phase == "search" and not hunt.work()


def test_every_patch_is_measured_before_the_search(play, monkeypatch):
    rig = play(size=SMALL)
    hunt = take_off(rig, "pair", (SERFOSS,))
    begin(rig)
    monkeypatch.setattr("game.render.aircraft.patch_cache.PatchCache._work_on", lambda *_: pytest.fail("a hitch"))
    rig.key(pygame.KEYDOWN, "z")
    for time_s in range(0, 29, 2):
        aim(rig, at_s=time_s + 0.3)
    assert hunt.phase == "search"


def test_a_model_with_no_value_ends_the_sortie_and_records_nothing(play, tmp_path):
    (path := tmp_path / "m.toml").write_text(
        'format = 1\nscale = "1 + sqrt(abs(range_m - 3000) - 400 * (width_px == 650))"\n'
    )
    rig = play(size=(650, 480))
    hunt = take_off(rig, models=(find_model(str(path)),))
    rig.press("RETURN")
    assert hunt.phase == "over" and "m.toml" in hunt.setup.model_error and not read_answers(pytest.fail)


def test_closing_its_window_or_starting_a_level_ends_it(play):
    rig = play(size=SMALL)
    rig.press("n")
    take_off(rig)
    rig.desktop.close(rig.window)
    rig.run(0.1)
    assert not isinstance(rig.game.mode, HuntMode)


def test_the_last_window_may_close_before_the_call_has_been_rehearsed(play):
    rig = play(size=SMALL)
    take_off(rig)
    rig.send(pygame.WINDOWCLOSE)
    assert not rig.loop.use_spare_time(0)


@pytest.mark.slow
def test_a_key_in_another_window_just_after_its_own_has_closed_is_no_tally(play):
    rig = play(size=SMALL)
    rig.press("n")
    take_off(rig)
    rig.press("RETURN")
    rig.run(1)
    own, other = (each.native for each in rig.desktop.windows)
    enter = pygame.Event(pygame.KEYDOWN, window=other, key=pygame.K_RETURN, scancode=pygame.KSCAN_RETURN, mod=0)
    rig.loop.frame(0, [pygame.Event(pygame.WINDOWCLOSE, window=own), enter])
    assert rig.game.world.level.path == load_level("patrol").path and not read_answers(pytest.fail)


_PLAYS_TWO = """
import sys
from contextlib import ExitStack
from hunters import *
rig = Rig(stack := ExitStack(), size=(320, 240))
hunt = take_off(rig)
fly(rig, hunt, random_search(Random(1)), 1, 2)
begin(rig)
print("searching", flush=True)
sys.stdin.read()
"""


@pytest.mark.slow
def test_a_kill_loses_only_the_encounter_on_screen(capsys):
    command = [sys.executable, "-c", _PLAYS_TWO]
    with subprocess.Popen(command, cwd=ROOT / "tests", stdin=subprocess.PIPE, stdout=subprocess.PIPE) as game:
        assert game.stdout.readline().strip() == b"searching"
        game.kill()
    assert main(["results", "--format", "json"]) == 0
    (entry,) = json.loads(capsys.readouterr().out)
    assert (entry["trials"], entry["finished"], entry["best"]) == (2, False, False)


@pytest.mark.slow
@pytest.mark.parametrize("size", [(1, 1), (90, 700), (900, 60)])
def test_every_screen_is_drawn_in_a_window_of_any_shape(play, size):
    rig = play(size=size)
    hunt = take_off(rig, "pair", (NONE, SERFOSS))
    begin(rig)
    rig.game.jump_to(30)
    rig.run(0.2)
    rig.press("ESCAPE", "BACKSPACE")
    assert isinstance(rig.window.pages.top, HuntResultsPage) and len(hunt.round.answers) == 1
    rig.press("ESCAPE", "TAB", "SPACE")
