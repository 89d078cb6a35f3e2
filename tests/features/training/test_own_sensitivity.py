"""These tests follow a measured sensitivity from the drill's results page to settings.toml and the report."""

import json
import shutil
import tomllib
from pathlib import Path

import pytest
from drill_seat import Seat, said
from scenes import NM

from game.cli import main
from game.core.errors import InputError
from game.core.saving import save
from game.features.training.drill.results_page import DrillResultsPage
from game.optics.screen import Monitor, Screen
from game.optics.settings import load_monitor, remember_monitor

DATA = Path(__file__).parents[2] / "data"
DESK = b'# My desk\nformat = 1\nscreen = "27 in"  # the big one\n'


@pytest.fixture
def path(home):
    return home / "settings.toml"


def play_round(rig, sight_m):
    """Answer as a player who is right within `sight_m` and guesses beyond it, and return the results page."""
    while not isinstance(page := rig.window.pages.top, DrillResultsPage):
        if page.phase == "question":
            trial = page.round.trial
            rig.press(trial.target.upper() if trial.range_m < sight_m else "UP")
        rig.run(2, 2)
    while rig.run(0.05):
        pass
    return page


def drill(rig, sight_m):
    rig.press("ESCAPE")
    rig.choose("Spotting drill")
    rig.window.pages.top.seed = 1
    rig.press(*"p" * rig.window.pages.top.practice, "RETURN")
    return play_round(rig, sight_m)


@pytest.mark.slow
def test_a_key_takes_it_up_at_once_and_my_screen_resets_it(play, path, written):
    save(path, DESK)
    rig = play(size=(640, 480))
    page = drill(rig, 8 * NM)
    keen = page.sensitivity
    predicted_m = page.chart_rows()[0].predicted_m
    assert (keen > 1) == (page.results[0].estimate.threshold_m > predicted_m)
    assert f"{keen:g}× the usual eye's" in said(written)
    assert all(surface.get_rect().contains(rect) and "…" not in string for string, surface, rect in written)
    assert "The models do not change, and My screen resets it." in said(written)
    assert f"{predicted_m / NM:.1f} nm" in [string for string, _, _ in written]
    assert path.read_bytes() == DESK
    rig.press("u")
    assert rig.game.monitor.sensitivity == keen
    assert path.read_bytes() == DESK.replace(b"= 1", b"= 2") + f"sensitivity = {keen}\n".encode()
    assert "now use it" in said(written)

    rig.press("RETURN")
    page = play_round(rig, 6 * NM)
    assert page.chart_rows()[0].predicted_m == predicted_m
    assert page.sensitivity < keen
    rig.click(next(rect for string, _, rect in written if string == "Use mine").center)
    rig.press("ESCAPE", "ESCAPE")
    assert rig.projection.screen.monitor.sensitivity == page.sensitivity

    rig.press("ESCAPE")
    rig.choose("My screen")
    assert f"{page.sensitivity:g}× the usual eye" in [item.value for item in rig.window.pages.top.listing.items]
    rig.choose("Reset to the usual eye")
    assert rig.projection.screen.monitor.sensitivity == 1
    assert path.read_bytes() == DESK


@pytest.mark.slow
@pytest.mark.parametrize(
    ("task", "trials", "played", "sight_m"),
    [("aspect", 24, 24, 2000), ("detect", 40, 24, 5000), ("detect", 12, 12, 5000), ("detect", 24, 24, 0)],
    ids=["aspect", "unfinished", "short", "guesses"],
)
def test_nothing_is_offered_without_a_finished_and_measured_detect_round(task, trials, played, sight_m):
    seat = Seat(task=task, trials=trials).start().play(sight_m, played)
    seat.press(*["esc"] * (played < trials))
    seat.wait()
    assert seat.page.sensitivity is None


@pytest.mark.slow
def test_an_assumed_screen_is_named_beside_the_sensitivity(written):
    seat = Seat(trials=24, screen=Screen(640, 480, monitor=Monitor(assumed=True))).start().play(5000)
    seat.wait()
    assert seat.page.sensitivity is not None
    assert "This assumes a screen of 14 in at 55 cm." in said(written)


@pytest.mark.parametrize("label", ["Hunt", "Spotting drill"])
def test_m_opens_my_screen_from_the_set_up_page_and_comes_back(play, label, written):
    rig = play(size=(640, 480))
    rig.game.monitor = Monitor(assumed=True)
    rig.press("ESCAPE")
    rig.choose(label)
    page = rig.window.pages.top
    assert "Press M to set yours." in said(written)
    rig.press("m")
    rig.choose("Display", "24 in monitor")
    rig.press("ESCAPE")
    assert rig.window.pages.top is page
    assert "24 in at 70 cm" in said(written)
    assert "assumes" not in said(written)


def report(capsys):
    assert main(["report", "--model", "none", "--format", "json"]) == 0
    return json.loads(capsys.readouterr().out)


@pytest.mark.slow
def test_the_drill_gives_the_reports_real_eye_too_and_the_report_uses_the_sensitivity(capsys, written):
    usual = report(capsys)
    Seat().start().play().wait()
    assert "for the usual eye making a forced choice" in said(written)
    assert f"the report gives a real pilot {usual['real']['detect_m'] / NM:.1f} nm" in said(written)
    remember_monitor({"sensitivity": 2.0}, pytest.fail)
    keen = report(capsys)
    assert keen["real"] == usual["real"]
    # A speck's ink falls with the square of range, and haze takes a little more.
    assert 1.15 < keen["models"][0]["detect_m"] / usual["models"][0]["detect_m"] < 2**0.5


def test_format_2_is_written_as_it_is_stored_and_opens_whole(home, path):
    home.mkdir()
    shutil.copy(DATA / "format-1" / "settings.toml", path)
    remember_monitor({"sensitivity": 1.4}, pytest.fail)
    assert tomllib.loads(path.read_text()) == tomllib.loads((DATA / "format-2" / "settings.toml").read_text())
    shutil.copy(DATA / "format-2" / "settings.toml", path)
    monitor = load_monitor(pytest.fail)
    assert (monitor, monitor.sensitivity) == (Monitor(0.6858, 0.8001, 250), 1.4)
    assert main(["check", str(path)]) == 0
    remember_monitor({"sky_cd_m2": 50}, pytest.fail)
    assert load_monitor(pytest.fail).sensitivity == 1.4


@pytest.mark.parametrize(
    "text", [None, b'screen = "27 in"', b"\xef\xbb\xbfFORMAT = 1\r\nSensitivity = 2\r\n", b"sensitivity = 1,4\n"]
)
def test_only_a_file_with_the_key_says_format_2(path, text):
    def stored():
        return {key.lower(): value for key, value in tomllib.loads(path.read_text("utf-8-sig")).items()}

    if text:
        save(path, text)
    remember_monitor({"sensitivity": 0.7}, pytest.fail)
    assert (stored()["format"], load_monitor(pytest.fail).sensitivity) == (2, 0.7)
    remember_monitor({"sensitivity": 1.0}, pytest.fail)
    assert stored()["format"] == 1
    assert "sensitivity" not in stored()


@pytest.mark.parametrize("value", ["0", "11", "nan", '"keen"', "true", "[2]"])
def test_a_bad_sensitivity_is_named_and_the_rest_apply(path, capsys, value):
    save(path, f'format = 2\nbrightness = "50 nits"\nsensitivity = {value}\n'.encode())
    monitor = load_monitor(lambda _: None)
    assert (monitor.sky_cd_m2, monitor.sensitivity) == (50, 1)
    assert main(["check", str(path)]) == 2
    assert "sensitivity: " in capsys.readouterr().err


def test_a_dropped_settings_file_is_known_for_one(play):
    rig = play()
    with pytest.raises(InputError, match="is a settings file"):
        rig.desktop.files.open_dropped_file(DATA / "format-2" / "settings.toml", rig.view)
