"""These tests check which settings `play` remembers between launches."""

import json
import shutil
from pathlib import Path

import pygame
import pytest
from places import DATA, ROOT
from rig import Rig

from game.cli import main
from game.shell.loop import Loop

SAMPLE = DATA / "format-1" / "play.json"
FULL_SCREEN_SAMPLE = DATA / "format-2" / "play.json"
OWN_MODEL = ROOT / "docs" / "examples" / "my-model.toml"


@pytest.fixture
def launch(monkeypatch):
    """Return a function that runs `play` with `player` at the keys, and returns the final model, field of view, haze
    and size.
    """

    def run(*words, player=lambda rig: None):
        seen = []

        def played(loop, frames, **_):
            rig = Rig.around(loop)
            player(rig)
            shown = rig.projection
            seen.extend((shown.model.id, shown.screen.fov_deg, shown.sightlines.haze_mode, rig.window.surface.size))
            rig.send(pygame.WINDOWCLOSE)

        monkeypatch.setattr(Loop, "run", played)
        assert main(["play", *words]) == 0
        return tuple(seen)

    return run


@pytest.fixture
def stored(home):
    home.mkdir()
    return Path(shutil.copy(SAMPLE, home / "play.json"))


def go_to(rig, title):
    rig.press("ESCAPE")
    rig.choose("Look around", title)


def test_choices_come_back_and_options_win(launch):
    launch(player=lambda rig: (rig.press("7", "]", "h", "h"), rig.resize((720, 540))))
    assert launch() == ("matched", 65, "off", (720, 540))
    assert launch("--model", "serfoss", "--fov", "60", "--size", "640x480") == ("serfoss", 60, "off", (640, 480))


@pytest.mark.parametrize("saved", [lambda data: data, lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n")])
def test_a_file_of_format_1_opens(launch, stored, saved):
    stored.write_bytes(saved(SAMPLE.read_bytes()))
    assert launch() == ("sanpat2", 75, "smooth", (700, 500))


def test_full_screen_comes_back_and_only_it_needs_format_2(launch, stored):
    launch(player=lambda rig: rig.press("F11"))
    assert json.loads(stored.read_text()) == json.loads(FULL_SCREEN_SAMPLE.read_text())
    assert launch() == ("sanpat2", 75, "smooth", (1024, 768))  # This is the size of the dummy desktop.
    launch(player=lambda rig: rig.press("F11"))
    assert json.loads(stored.read_text()) == json.loads(SAMPLE.read_text())


def test_a_size_option_wins_over_full_screen(launch, stored):
    shutil.copy(FULL_SCREEN_SAMPLE, stored)
    assert launch("--size", "640x480")[3] == (640, 480)
    assert launch()[3] == (640, 480)


@pytest.mark.parametrize("words", [("--frames", "3"), ("--compare", "none,dot")])
def test_a_scripted_run_or_a_comparison_changes_nothing(launch, stored, words):
    launch(*words, "--size", "640x480", "--fov", "20", player=lambda rig: rig.press("1", "h"))
    assert stored.read_bytes() == SAMPLE.read_bytes()


@pytest.mark.slow
def test_a_shot_is_not_affected(stored, tmp_path):
    main(["shot", "--out", str(tmp_path / "with.png")])
    stored.unlink()
    main(["shot", "--out", str(tmp_path / "without.png")])
    assert (tmp_path / "with.png").read_bytes() == (tmp_path / "without.png").read_bytes()


@pytest.mark.slow
def test_a_levels_own_field_of_view_is_used_and_not_kept(launch, stored):
    assert launch("parked")[1] == 10
    assert launch("parked", player=lambda rig: rig.press("]"))[1] == 15
    assert launch(player=lambda rig: go_to(rig, "Parked, from 20,000 ft"))[1] == 10
    assert launch("parked", player=lambda rig: go_to(rig, "Combat air patrol"))[1] == 75
    assert launch(player=lambda rig: (rig.press("]"), go_to(rig, "Range ladder")))[1] == 80
    assert launch()[1] == 80
    assert launch("parked", "--fov", "30")[1] == 30
    assert launch()[1] == 30


@pytest.mark.slow
@pytest.mark.parametrize("asking", [0, 1])
def test_a_levels_field_of_view_leaves_every_window_with_the_level(launch, stored, asking):
    def player(rig):
        def fovs_deg():
            return [window.view.focused_pane.fov_deg for window in rig.desktop.windows]

        rig.press("n")
        assert fovs_deg() == [10, 10]
        rig.window = rig.desktop.windows[asking]
        go_to(rig, "Combat air patrol")
        assert fovs_deg() == [75, 75]
        rig.window = rig.desktop.windows[0]
        rig.press("]")
        go_to(rig, "Parked, from 20,000 ft")
        assert fovs_deg() == [10, 10]
        go_to(rig, "Range ladder")
        assert fovs_deg() == [80, 75]
        rig.desktop.close(rig.desktop.windows[1])

    launch("parked", player=player)
    assert json.loads(stored.read_text())["fov_deg"] == 80


def test_a_size_from_a_larger_desktop_is_made_to_fit(launch, stored):
    stored.write_text('{"format": 1, "size_pt": [3000, 2000]}')
    width_px, height_px = launch()[3]
    assert 900 < width_px < 1024  # The dummy desktop is 1024×768.
    assert width_px / height_px == pytest.approx(1.5, abs=0.01)
    assert json.loads(stored.read_text())["size_pt"] == [3000, 2000]


@pytest.mark.parametrize(
    "data", [b"", b"\xff\x00{", b"[]", b"[" * 9999, b'{"fov_deg": NaN}', b'{"size_pt": [0, 5]}', b'{"haze": "thick"}']
)
def test_a_damaged_file_is_reported_once_and_kept(launch, stored, capsys, data):
    stored.write_bytes(data)
    assert launch(player=lambda rig: rig.press("h"))[:3] == ("serfoss", 60, "smooth")
    assert "damaged" in capsys.readouterr().err
    assert stored.with_name("play-damaged.json").read_bytes() == data
    assert (launch()[2], capsys.readouterr().err) == ("smooth", "")


def test_a_newer_file_is_reported_and_left_alone(launch, stored, capsys):
    stored.write_text('{"format": 3, "more": 1}')
    launch(player=lambda rig: rig.press("1"))
    assert "newer Tally" in capsys.readouterr().err
    assert stored.read_text() == '{"format": 3, "more": 1}'


def test_an_own_model_that_vanishes_is_reported_and_comes_back(launch, tmp_path, capsys):
    path = Path(shutil.copy(OWN_MODEL, tmp_path / "mine.toml"))
    launch("--model", str(path))
    path.unlink()
    assert launch(player=lambda rig: rig.press("h"))[0] == "serfoss"
    assert "mine.toml" in capsys.readouterr().err
    shutil.copy(OWN_MODEL, path)
    assert launch()[:3] == ("mine", 60, "smooth")


def test_a_folder_that_cannot_be_written_is_reported(launch, home, capsys):
    home.write_text("a file, where the folder should be")
    launch(player=lambda rig: rig.press("1"))
    assert "not remembered" in capsys.readouterr().err
