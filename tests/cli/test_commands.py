"""These tests check the command line: help, output, errors and exit codes."""

import errno
import json
import math
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pygame
import pytest
from scenes import still, write_level
from xvfb import ROOT, wait_for

from game.cli import COMMANDS, main
from game.core.errors import InputError
from game.core.saving import save
from game.optics.screen import Monitor
from game.optics.settings import load_monitor, remember_monitor

RUN = [sys.executable, str(ROOT / "run.py")]
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's signals and devices")


def run(capsys, *words):
    code = main([*map(str, words)])
    return code, *capsys.readouterr()


def test_version_and_help(capsys):
    assert run(capsys, "--version") == (0, "Tally 0.6.0\n", "")
    assert all(command in run(capsys, "--help")[1] for command in COMMANDS)
    for command in COMMANDS:
        with pytest.raises(SystemExit, match="0"):
            main([command, "--help"])
        assert f"{command} [-h]" in capsys.readouterr().out


def test_table_keeps_the_order_asked(capsys):
    words = "table --model sanpat2 --model SERFOSS --range 80000ft --range 3000ft --size 1920x1080 --format"
    rows = json.loads(run(capsys, *words.split(), "json")[1])
    assert [(row["model"], row["range_m"]) for row in rows] == [
        (model, pytest.approx(range_m)) for model in ("sanpat2", "serfoss") for range_m in (24_384, 914.4)
    ]
    assert (rows[2]["published"], rows[2]["scale"]) == pytest.approx((-1.0912, 1))
    assert (
        run(capsys, *words.split(), "csv")[1].splitlines()[0]
        == "model,range_m,published,scale,contrast,dot_px,dot_opacity"
    )
    assert "(-1.09) 1.00" in run(capsys, *words.split(), "text")[1]


def test_shot_gives_every_aircraft_in_level_order(capsys, tmp_path):
    level = write_level(tmp_path, '[camera]\naltitude = "3000 m"\n' + still(north=-500) + still(east=3000, north=4000))
    options = "--size", "1000x500", "--fov", "90", "--model", "none"
    assert run(capsys, "shot", level, "--out", tmp_path / "a.png", "--json", tmp_path / "a.json", *options) == (
        0,
        "",
        "",
    )
    behind, ahead = json.loads((tmp_path / "a.json").read_text())["aircraft"]
    assert (behind["x_px"], behind["y_px"], behind["range_m"]) == (None, None, 500)
    assert ahead == {
        "id": "F-16C 2#1",
        "name": "F-16C 2",
        "position_m": pytest.approx([3000, 4000, 3000]),
        "range_m": pytest.approx(5000),
        "x_px": pytest.approx(875),
        "y_px": pytest.approx(250),
        "span_px": pytest.approx(9.96 / 8, rel=0.02),
        "scale": 1,
        "haze_row": 2,
    }
    assert pygame.image.load(tmp_path / "a.png").size == (1000, 500)


@pytest.mark.slow
@pytest.mark.parametrize("view", ["free", "cockpit", "map"])
@pytest.mark.usefixtures("fresh_terrain")
def test_the_same_shot_twice_is_the_same_file(capsys, tmp_path, view):
    for name in ("a.png", "b.png"):
        run(capsys, "shot", "--out", tmp_path / name, "--view", view, "--time", "12.5", "--size", "640x480", "--loupe")
    assert (tmp_path / "a.png").read_bytes() == (tmp_path / "b.png").read_bytes()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("shot --out a.png --size 1366", "--size: .*1366x768"),
        ("shot --out a.png --size 0x10", "out of range"),
        ("shot --out a.png --fov nan", "5 to 150"),
        ("shot --out a.png --time -1", "out of range"),
        ("shot --out a.png --time inf", "--time"),
        ("shot --out a.png --view cokpit", 'Did you mean "cockpit"'),
        ("shot --out a.png --select nobody", "--select: no aircraft"),
        ("shot --out a.png --json a.png", "its own name"),
        ("shot --out a.jpg", "End it with .png"),
        ("shot patrl --out a.png", 'Did you mean "patrol"'),
        ("shot gone.toml --out a.png", "gone.toml: there is no such file"),
        ("shot", "--out"),
        ("shot --out a.png ROOT/docs/examples/my-model.toml", "is a model. Give it as --model"),
        ("table --model ROOT/levels/coast.toml", "is a level"),
        ("table --model none,serfoss", "Repeat the option"),
        ("--size 800x600 table", "the command goes first"),
        ("report --model none --out r.pdf", "cannot write .pdf"),
        ("tabel", 'Did you mean "table"'),
        ("table --range 3", "no unit.*nm"),
        ("table --screen 14", "no unit"),
        ("bench --aircraft 1000000", "1 to 20000"),
        ("play --frames 0", "--frames"),
    ],
)
def test_a_mistake_exits_2_with_one_message_and_writes_nothing(capsys, tmp_path, monkeypatch, words, message):
    monkeypatch.chdir(tmp_path)
    code, out, err = run(capsys, *(word.replace("ROOT", str(ROOT)) for word in words.split()))
    assert (code, out, err.count("\n"), list(tmp_path.iterdir())) == (2, "", 1, [])
    assert re.search(message, err)


@pytest.mark.slow
def test_bench_times_frames_with_every_aircraft_in_view(capsys):
    figures = json.loads(run(capsys, "bench", "--size=320x200", "--aircraft=2", "--frames=5", "--format=json")[1])
    assert 0 < figures["median_ms"] <= figures["p99_ms"] < math.inf
    assert figures["in_view"] == 2


@pytest.mark.slow
def test_bench_can_fly_the_camera_until_parked_aircraft_leave_the_view(capsys):
    words = "bench", "parked", "--size=160x90", "--frames=120", "--format=json"
    turning, flying = (json.loads(run(capsys, *words, *more)[1]) for more in ([], ["--fly"]))
    assert turning["in_view"] == 25 > flying["in_view"]
    assert flying["cpu_worst_ms"] >= flying["cpu_median_ms"] >= 0


@pytest.mark.slow
@on_linux
@pytest.mark.parametrize("command", ["play", "drill"])
@pytest.mark.parametrize("display", [{}, {"DISPLAY": ":none"}], ids=["unset", "dead"])
def test_with_no_display_it_says_so_and_points_to_shot(command, display):
    env = {key: value for key, value in os.environ.items() if "DISPLAY" not in key and key != "SDL_VIDEODRIVER"}
    done = subprocess.run([*RUN, command], env=env | display, capture_output=True, text=True, timeout=30)
    assert (done.returncode, done.stdout) == (2, "")
    assert "no display" in done.stderr
    assert "shot" in done.stderr


@pytest.mark.slow
def test_a_chosen_video_driver_is_respected():
    done = subprocess.run([*RUN, "merge", "--frames", "3"], capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


@pytest.mark.slow
@on_linux
def test_ctrl_c_ends_play_cleanly(home):
    with subprocess.Popen([*RUN, "--screen", "24in"], stderr=subprocess.PIPE, text=True) as game:
        wait_for((home / "settings.toml").exists)
        game.send_signal(signal.SIGINT)
        assert (game.wait(20), game.stderr.read()) == (130, "")
    assert load_monitor(pytest.fail).diagonal_m == pytest.approx(0.6096)


@pytest.mark.slow
@on_linux
def test_a_closed_pipe_and_a_full_disk_end_cleanly():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*RUN, "table"], stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, "")
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*RUN, "table"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (1, "tallysim: the output: No space left on device.\n")


@pytest.mark.parametrize("failure", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_a_failed_save_leaves_the_old_file_whole(tmp_path, monkeypatch, failure):
    def fail(_):
        raise failure

    save(tmp_path / "a", b"old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises((InputError, KeyboardInterrupt)):
        save(tmp_path / "a", b"new")
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"a": b"old"}


def test_a_monitor_option_is_remembered_only_when_asked(capsys):
    run(capsys, "table", "--screen", '27"')
    assert load_monitor(pytest.fail) == Monitor()
    run(capsys, "table", "--distance", "70cm", "--remember")
    assert "14 in at 70 cm" in run(capsys, "table")[1]


def test_a_monitor_is_the_same_monitor_after_it_is_saved():
    for centimetres in range(25, 200, 5):
        monitor = Monitor(centimetres / 5 * 0.0254, centimetres / 100)
        remember_monitor({"diagonal_m": monitor.diagonal_m, "distance_m": monitor.distance_m}, pytest.fail)
        assert load_monitor(pytest.fail) == monitor


def test_table_heads_each_column_with_the_range_asked_for(capsys):
    heads = run(capsys, "table", "--range=5000ft", "--range=5100ft", "--range=1.25nm")[1].splitlines()[2]
    assert re.split(r"\s{2,}", heads) == ["model", "5000 ft", "5100 ft", "1.25 nm"]


def test_without_its_dependencies_it_says_how_to_get_them():
    done = subprocess.run([sys.executable, "-S", *RUN[1:]], capture_output=True, text=True)
    assert done.stderr.count("\n") == 1
    assert "pip install -r requirements.txt" in done.stderr


@pytest.mark.parametrize(
    "words",
    [
        "report --size 800x600 --size 1920x1080",
        "report --aircraft f16 --aircraft c172",
        "table --screen 24in --screen=27in",
        "table --format csv --format json",
        "play --model none --model serfoss",
        "shot --out a.png --time 0 --time 5",
        "drill --seed 1 --seed 2",
    ],
)
def test_an_option_given_two_values_is_refused(capsys, words):
    code, out, err = run(capsys, *words.split())
    assert (code, out) == (2, "")
    assert f"{re.findall('--[a-z]+', words)[-1]}: is given twice" in err


def test_an_option_may_repeat_its_value(capsys):
    assert run(capsys, "table", "--distance", "70cm", "--distance", "0.7m", "--fov", "60", "--fov", "60.0")[0] == 0


def test_a_number_with_two_readings_is_refused_in_an_option(capsys, tmp_path):
    code, _, err = run(capsys, "table", "--range", "1.852 m")
    assert code == 2
    assert 'Write "1852 m" for the first or "1.8520 m" for the second' in err
    assert run(capsys, "shot", "--size", "64x48", "--time", "1.008", "--out", tmp_path / "a.png")[0] == 0


@pytest.mark.parametrize(
    "words",
    [
        "check level.toml",
        "shot level.toml --size 64x48 --out a.png",
        "check home/models/mine.toml",
        "table",
        "table --model mine --model mine",
        "shot --compare none,mine --size 64x48 --out a.png",
    ],
)
def test_a_number_with_two_readings_in_a_file_is_reported_once(capsys, tmp_path, home, monkeypatch, words):
    monkeypatch.chdir(tmp_path)
    write_level(tmp_path, '[camera]\naltitude = "3.048 m"')
    save(home / "models" / "mine.toml", b'coarse_beyond = "3.048 m"')
    code, _, err = run(capsys, *words.split())
    place = "level.toml: camera.altitude" if "level" in words else "mine.toml: coarse_beyond"
    assert (code, err.count(f'{place}: "3.048 m" could mean 3048 or 3.048')) == (0, 1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("broken", "words", "code"),
    [("stdout", "table", 0), ("stdout", "check f16", 0), ("stdout", "table --help", 0), ("file", "table", 1)],
)
def test_einval_is_a_closed_pipe_only_on_standard_output(broken, words, code):
    script = f"""
import io, sys
from game.cli import main
from game.features.explore import table_command as table

def fail(*_):
    raise OSError({errno.EINVAL}, "Invalid argument")

class Closed(io.TextIOWrapper):
    write = fail

if "{broken}" == "stdout":
    sys.stdout = Closed(sys.stdout.buffer)
else:
    table.run = fail
sys.exit(main(sys.argv[1:]))
"""
    done = subprocess.run([sys.executable, "-c", script, *words.split()], cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, "Invalid argument" in done.stderr) == (code, bool(code))


def test_a_value_that_starts_with_a_minus_is_not_taken_for_an_option(capsys):
    code, _, err = run(capsys, "debrief", "missing.acmi", "--sun", "-3,270")
    assert code == 2 and "missing.acmi" in err


def test_a_dash_prints_a_shots_json_and_a_path_to_one_is_a_file(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    shot = ["shot", "merge", "--size", "64x48", "--out", "a.png", "--json"]
    assert main([*shot, "-"]) == 0
    assert not (tmp_path / "-").exists()
    assert main([*shot, "./-"]) == 0
    assert json.loads(capsys.readouterr().out) == json.loads((tmp_path / "-").read_text())
