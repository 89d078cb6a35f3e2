"""These tests check the `check` command, and how it recognises the kind of a file."""

import subprocess
import sys

import pytest
from places import ROOT

from game.arguments.files import load_any_file
from game.cli import main
from game.core.errors import InputError
from game.core.folders import user_folder


def test_every_shipped_file_is_good(capsys):
    kinds = {"levels": "level", "sprites": "airframe", "docs/examples": "model"}
    files = {path: kind for folder, kind in kinds.items() for path in (ROOT / folder).glob("*.toml")}
    assert main(["check", *map(str, files)]) == 0
    for line, (path, kind) in zip(capsys.readouterr().out.splitlines(), files.items(), strict=True):
        assert line.startswith(f"{path}: OK, the {kind} ")


def test_ids_and_haze_files(tmp_path, capsys):
    (tmp_path / "DAY.PAL").write_bytes(bytes(range(256)) * 3)
    (tmp_path / "day.haz").write_bytes(bytes(range(256)) * 16)
    assert main(["check", "Patrol", "F16", "serfoss", str(tmp_path / "day.haz")]) == 0
    assert [line.split()[3] for line in capsys.readouterr().out.splitlines()] == ["level", "airframe", "model", "haze"]


def test_every_bad_file_is_reported(tmp_path, capsys):
    (tmp_path / "bad.toml").write_text('scale = "1 +"')
    (tmp_path / "a.png").write_bytes(b"\x89PNG")
    assert main(["check", str(tmp_path / "bad.toml"), "f16", "patrl", str(tmp_path / "a.png"), "gone.toml"]) == 2
    out, err = capsys.readouterr()
    assert len(out.splitlines()) == 1
    expected = [
        "bad.toml: scale:",
        'Did you mean "patrol"',
        "end in .toml, .pal or .haz",
        "gone.toml: there is no such",
    ]
    assert all(words in line for words, line in zip(expected, err.splitlines(), strict=True))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('name = "Mine"\nscael = "2"', 'Did you mean "scale"'),
        ("[[flights]]", 'Did you mean "flight"'),
        ('name = "Mine"\n[[bdoy]]', 'Did you mean "body"'),
        ('title = "Mine"\nscale = 2\n[camera]', 'unknown key "scale"'),
        ("format = 2\nsomething_new = 1", "newer"),
        ("[build-system]", "not a level, a model or an airframe"),
        ("", "not a level, a model or an airframe"),
    ],
)
def test_a_file_gets_the_error_of_its_own_kind(tmp_path, text, words):
    (tmp_path / "mine.TOML").write_text(text)
    with pytest.raises(InputError, match=words):
        load_any_file(tmp_path / "mine.TOML")


@pytest.mark.slow
def test_it_needs_no_pygame():
    script = "import sys; sys.modules['pygame'] = None; from game.cli import main; sys.exit(main(sys.argv[1:]))"
    command = [sys.executable, "-c", script, "check", "patrol", "docs/examples/my-model.toml"]
    assert subprocess.run(command, cwd=ROOT, capture_output=True).returncode == 0


def test_a_level_says_how_many_aircraft_leave_contrails(tmp_path, capsys):
    assert main(["check", "contrails"]) == 0
    assert "with 9 aircraft, 7 of them with contrails above 26,000 ft" in capsys.readouterr().out
    (tmp_path / "bad.toml").write_text('[weather]\ncontrails_above = "-5 ft"\n')
    assert main(["check", str(tmp_path / "bad.toml")]) == 2
    assert "weather.contrails_above" in capsys.readouterr().err


def test_every_stored_file_of_every_release_is_good(capsys):
    files = [path for path in ROOT.glob("tests/data/format-*/*") if path.suffix in (".json", ".jsonl", ".sha256")]
    assert main(["check", *map(str, files)]) == 0
    assert capsys.readouterr().out.count(": OK, ") == len(files) > 8


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("play.json", '{"fov_deg": 900}', "fov_deg"),
        ("Sound.JSON", "{", "is damaged"),
        ("fight.json", '{"format": 99}', "newer Tally"),
        ("drill.jsonl", "{\n", "1 line that could not be read"),
        ("report.json", "{}", "Those are play.json"),
        ("controls.json", None, "no such file"),
        ("drill.jsonl", None, "no such file"),
    ],
)
def test_a_stored_file_gets_its_real_fault_and_is_left_alone(tmp_path, capsys, name, text, words):
    if text:
        (tmp_path / name).write_text(text)
    assert main(["check", str(tmp_path / name)]) == 2
    assert words in capsys.readouterr().err
    assert not text or (tmp_path / name).read_text() == text


def test_a_bare_name_is_looked_for_in_the_user_folder(capsys):
    user_folder().mkdir(parents=True, exist_ok=True)
    (path := user_folder() / "play.json").write_bytes(b'\xef\xbb\xbf{\r\n "fov_deg": 75\r\n}')
    assert main(["check", "play.json"]) == 0
    assert capsys.readouterr().out.startswith(f"{path}: OK")
