"""This module tests the paths that commands take: no file is lost, refusals come first, and ~ is the home folder."""

import os
import shutil
from pathlib import Path

import pytest
from xvfb import ROOT

from game.arguments.files import load_model
from game.cli import main
from game.core.errors import InputError
from game.core.saving import save_numbered, save_output
from game.features.explore.frame import render_frame
from game.features.judge.api import as_screenshot

FIGHT = "fight --frames 2 --size 320x240 --record"
SHOT = "shot ladder --size 64x48 --no-hud"
MODEL = ROOT / "docs" / "examples" / "my-model.toml"
WRITERS = [
    (f"{SHOT} --out", "a.png"),
    (f"{SHOT} --out b.png --json", "a.json"),
    (f"{SHOT} --out b.png --json", "a.toml"),
    ("sheet --out", "a.png"),
    ("report --out", "a.html"),
    ("report --sim bms --out", "a.png"),
    ("fairness --out", "a.csv"),
    ("debrief missing.acmi --out", "a.txt"),
    ("results --out", "a.csv"),
    ("export --model dot --out", "a.lua"),
    ("export --model dot --out", "a.toml"),
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Work in an empty folder, with the user's home folder at ../user."""
    for name in "work", "user":
        (tmp_path / name).mkdir()
    for variable in "HOME", "USERPROFILE":
        monkeypatch.setenv(variable, str(tmp_path / "user"))
    monkeypatch.chdir(tmp_path / "work")


def run(command, *more):
    return main([*command.split(), *more])


def files():
    return {path.as_posix(): path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@pytest.mark.parametrize(("command", "name"), WRITERS)
def test_no_command_replaces_a_file_of_the_users(capsys, command, name):
    Path(name).write_bytes(b"mine")
    assert run(command, name) == 2
    assert f"{name}: exists" in capsys.readouterr().err
    assert files() == {name: b"mine"}


@pytest.mark.parametrize(("command", "name"), [*WRITERS, (FIGHT, "a.acmi")])
@pytest.mark.parametrize("path", ["afile/{}", "afile/new/{}", "folder-{}", "new/" + "x" * 300 + "{}"], ids=range(4))
def test_a_path_that_cannot_be_written_is_refused_as_the_options_are_read(capsys, command, name, path):
    Path("afile").write_bytes(b"mine")
    Path(f"folder-{name}").mkdir()
    # Only `export`, which is quick, gets as far as the option that follows.
    later = [] if command.startswith("export") else ["--units=wrong"]
    assert run(command, path.format(name), *later) == 2
    assert "cannot be written" in capsys.readouterr().err
    assert files() == {"afile": b"mine", f"folder-{name}": False}


@pytest.mark.parametrize("command", ["debrief missing.acmi", "report", "report --sim bms"])
def test_a_wrong_ending_is_refused_before_the_work(capsys, monkeypatch, command):
    monkeypatch.setattr("game.features.advice.command._measure_models", None)
    monkeypatch.setattr("game.features.advice.command.Advice", None)
    assert run(command, "--out=a.pdf") == 2
    assert "cannot write .pdf" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("command", "first", "second"),
    [
        ("export --out a.lua --model", "dot", "serfoss"),
        ("results --out a.txt --format", "csv", "json"),
        (f"{SHOT} --out a.png --json a.json --fov", "30", "90"),
    ],
)
def test_an_output_is_replaced_until_it_is_edited(command, first, second):
    assert run(command, first) == 0
    before = files()
    assert run(command, second) == 0
    assert files().keys() == before.keys()
    assert all(data != before[name] for name, data in files().items())
    for name, data in files().items():
        Path(name).write_bytes(data + b"edited")
    edited = files()
    assert run(command, first) == 2
    assert files() == edited


def test_a_copy_of_a_model_is_replaced_only_by_the_same_copy():
    assert [run("export --out a.toml --model", model) for model in ("dot", "dot", "serfoss")] == [0, 0, 2]


def test_an_output_is_saved_though_the_users_folder_cannot_be(home):
    home.write_bytes(b"")
    save_output(Path("a"), b"output")
    assert files() == {"a": b"output"}


def test_a_device_is_written_and_not_replaced():
    save_output(Path(os.devnull), b"output")
    assert save_numbered(Path(os.devnull), b"fight") == Path(os.devnull)


def test_a_failed_numbered_save_leaves_nothing(monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(InputError, match="No space"):
        save_numbered(Path("a.acmi"), b"fight")
    assert files() == {}


def test_each_fight_takes_a_free_name_and_says_which(capsys):
    Path("100%d.acmi").write_bytes(b"mine")
    for name in "100%d-2.acmi", "100%d-3.acmi":
        before = files()
        assert run(FIGHT, "100%d.acmi") == 0
        assert f"Saved {name}." in capsys.readouterr().err
        assert files() == before | {name: Path(name).read_bytes()}
        assert b"FileType=text/acmi/tacview" in files()[name]


def test_a_tilde_is_the_home_folder_in_and_out(tmp_path, capsys):
    for command in [
        "export --model dot --out ~/m.toml",
        "check ~/m.toml",
        "results --out ~/r.csv",
        f"{FIGHT} ~/f.acmi",
        "shot ~/f.acmi --size 64x48 --model ~/m.toml --out ~/a.png --json ~/a.json",
    ]:
        assert run(command) == 0
    made = {path.name for path in (tmp_path / "user").glob("[!.]*.*")}
    assert (made, files()) == ({"m.toml", "r.csv", "f.acmi", "a.png", "a.json"}, {})
    assert run("judge ~/a.png ~/a.png --without ~/a.png --at 1,1 --at 1,1 --at 1,1") == 2
    assert "more often than there are pictures" in capsys.readouterr().err  # All three pictures were read first.
    assert as_screenshot("picture", "~/a.png").surface.size == (64, 48)
    assert load_model(Path("~/m.toml")).path == tmp_path / "user" / "m.toml"
    assert render_frame("none", "~/f.acmi", hud=False, textures=False).aircraft


@pytest.mark.parametrize("command", ["check", "shot --out a.png", "debrief", "judge --at 1,1", "table --model"])
@pytest.mark.parametrize(("control", "shown"), [("\x1b", r"\u001b"), ("\r", r"\u000d"), ("\x9b", r"\u009b")])
def test_a_control_character_in_a_missing_files_name_is_shown_as_text(capsys, command, control, shown):
    assert run(command, f"a{control}[2J.toml") == 2
    message = capsys.readouterr().err
    assert f"a{shown}[2J.toml" in message and control not in message


def test_control_characters_in_a_file_and_its_name_are_shown_as_text(capsys):
    name = "a\x9b2J.toml"  # Windows allows this control character in a name, though not the escape character.
    shutil.copy(MODEL, name)
    with Path(name).open("a", encoding="utf-8") as file:
        file.write("# b\x9b2J\n")
    assert run("check", name) == run("export --to toml --model", name) == 0
    output = capsys.readouterr().out
    assert r"a\u009b2J.toml: OK" in output and r"# b\u009b2J" in output and "\x9b" not in output
