"""These tests check the `fairness` command's figures, output and handling of failures."""

import csv
import io
import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from xvfb import ROOT, wait_for

from game.cli import main
from game.optics.settings import save_settings

QUICK = "--display laptop-14 --display 32-4k --fov 60 --background sky"
SPAWNING = (
    "import multiprocessing, sys; from game.cli import main; "
    "multiprocessing.set_start_method('spawn'); sys.exit(main())"
)
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's signals and /proc")


@pytest.fixture
def fairness(capsys):
    def run(options, jobs=1):
        return main(["fairness", *options.split(), f"--jobs={jobs}"]), *capsys.readouterr()

    return run


@pytest.fixture
def own_model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Path("mine.toml").write_text


@pytest.mark.slow
def test_each_row_agrees_with_the_report_that_its_settings_give(fairness, capsys):
    options = "--model serfoss --display triple-27 --display quest-3 --fov 100 --aspect top --visibility 10nm"
    rows = list(csv.DictReader(io.StringIO(fairness(f"{options} --format csv")[1])))
    assert [(row["display"], row["background"], row["judged"]) for row in rows] == [
        *(("triple-27", "sky", "True"), ("quest-3", "sky", "True")),
        *(("triple-27", "land", "False"), ("quest-3", "land", "False")),
    ]
    for row in rows[:3]:
        same = (f"--{key}={row[key]}" for key in ("model", "display", "background", "aircraft", "aspect", "haze"))
        main(["report", *same, f"--fov={row['fov_deg']}", f"--visibility={row['visibility_m']}m", "--format=csv"])
        (reported,) = csv.DictReader(io.StringIO(capsys.readouterr().out))
        keys = {key for key in row.keys() & reported.keys() if row[key]}
        assert keys >= {"detect_share", "aspect_m", "real_detect_m"}
        assert ("aspect_gain_zoom" in keys) == (row["background"] == "sky")
        assert {key: row[key] for key in keys} == {key: reported[key] for key in keys}


@pytest.mark.slow
def test_the_three_figures_follow_from_the_cases_and_each_is_a_check(fairness):
    options = "--model dot --display laptop-14 --display 32-4k --background sky --format json"
    code, out, err = fairness(options)
    (model,) = json.loads(out)["models"]
    assert (code, err, model["origin"], model["favours"]) == (0, "", "imitation of DCS", "laptop-14")
    assert [(each["display"], each["fov_deg"]) for each in model["displays"]] == [("laptop-14", 60), ("32-4k", 60)]
    shares = [[each[key] for each in model["cases"]] for key in ("detect_share", "aspect_share")]
    pairs = [task[first : first + 2] for task in shares for first in (0, 2)]
    assert model["worst"] == pytest.approx(max(abs(share - 1) for task in shares for share in task))
    assert model["spread"] == pytest.approx(max(max(pair) / min(pair) for pair in pairs) - 1, rel=1e-3)
    assert model["gain"] == max(value for each in model["displays"] for key, value in each.items() if "gain" in key)

    def limits(less):
        named = {"within": "worst", "spread-within": "spread", "gain-within": "gain"}
        return " ".join(f"--{option} {100 * model[key] - less:.2f}%" for option, key in named.items())

    assert fairness(f"{options} {limits(0)}") == (0, out, "")
    code, failed_out, err = fairness(f"{options} {limits(0.01)}")
    assert (code, failed_out) == (3, out)
    assert re.findall(r"^tallysim: dot: (\w+) is .*laptop-14", err, re.MULTILINE) == ["worst", "spread", "gain"]


@pytest.mark.slow
def test_land_counts_only_when_it_is_asked_for(fairness):
    options = "--model matched-online --display laptop-14 --fov 60 --within 20%"
    assert fairness(options)[0] == 0
    code, _, err = fairness(f"{options} --background sky --background LAND")
    assert code == 3
    assert "over farmland" in err


def test_the_table_and_the_page(fairness, own_model):
    own_model('name = "<b>Mine"\nabout = "\\"><i>"\nscale = "2 if sky_cd_m2 < 50 else 1"')
    options = f"--model mine.toml --model contact {QUICK}"
    text = fairness(options)[1]
    assert "contact is an imitation of War Thunder" in " ".join(text.split())
    assert re.search(r"^mine +\d+% +\d+% +32-4k +-?\d+% +\+\d+% +\+\d+%$", text, re.MULTILINE)
    assert fairness(f"{options} --within 1% --out a.html")[:2] == (3, "")
    page = Path("a.html").read_text("utf-8")
    assert not re.search("<b>|><i>|<script|http|src=", page)
    assert all(each in page for each in ("imitation of War Thunder", "What to declare under mine", 'class="under"'))


@pytest.mark.slow
def test_many_displays_keep_to_the_page(fairness):
    text = fairness("--model none --display all --fov 60 --background sky")[1]
    assert max(map(len, text.splitlines())) <= 100
    assert "super-ultrawide" in text


@pytest.mark.slow
def test_neither_the_users_settings_nor_the_workers_change_a_figure(fairness, own_model):
    own_model('scale = "serfoss"\ndot = { size_px = 2 }')
    options = "--model mine.toml --display laptop-14 --display quest-3 --fov 60 --format json"
    alone = fairness(options)
    save_settings({"screen": "55 in", "distance": "3 m", "brightness": "400 nits", "sensitivity": 3})
    words = [sys.executable, "-c", SPAWNING, "fairness", *options.split(), "--jobs=2"]
    spawned = subprocess.run(words, capture_output=True, text=True, env=os.environ | {"PYTHONPATH": str(ROOT)})
    assert (spawned.returncode, spawned.stdout, spawned.stderr) == alone


@pytest.mark.slow
def test_a_model_that_fails_in_a_worker_gives_its_message(fairness, own_model):
    own_model('scale = "sqrt(sky_cd_m2 - 50)"')
    code, out, err = fairness(f"--model mine.toml {QUICK} --units metric", jobs=2)
    assert (code, out) == (2, "")
    assert re.fullmatch(r"tallysim: .*mine.toml: scale: gives nan at \d m .* declares 14 in at 55 cm, 5 nits.\n", err)


@pytest.mark.slow
def test_a_failing_model_of_the_folder_is_left_out_but_never_from_a_check(fairness, home, monkeypatch):
    (home / "models").mkdir(parents=True)
    (home / "models" / "odd.toml").write_text('scale = "sqrt(sky_cd_m2 - 50)"')
    (home / "models" / "plain.toml").write_text("scale = 2")
    monkeypatch.setattr("game.models.catalogue.BUILT_IN", {})
    code, out, err = fairness(f"{QUICK} --format json")
    assert (code, [each["model"] for each in json.loads(out)["models"]], err.count("left out")) == (0, ["plain"], 1)
    assert fairness(f"{QUICK} --within 999%")[0] == 2


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("--within 0.1", "such as 10%"),
        ("--within nan%", "such as 10%"),
        ("--display laptop14", 'Did you mean "laptop-14"'),
        ("--background grass", "Choose from: sky"),
        ("--fov 200", "5 to 150"),
        ("--out a.pdf", "cannot write .pdf"),
    ],
)
def test_bad_options(fairness, options, said):
    code, out, err = fairness(options)
    assert (code, out) == (2, "")
    assert said in err


def test_progress_shows_on_a_terminal(fairness, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert "Measuring, 60%" in fairness(f"--model none {QUICK}")[2]


def running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    except OSError:
        return False


@pytest.mark.slow
@on_linux
@pytest.mark.parametrize(("whom", "code"), [("all", 130), ("parent", -9), ("worker", 2)])  # Windows has no SIGKILL (9).
def test_no_worker_outlives_an_interruption(whom, code):
    words = [sys.executable, str(ROOT / "run.py"), "fairness", "--jobs=2"]
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True, start_new_session=True) as process:

        def workers():
            status = Path(f"/proc/{process.pid}/status").read_text()
            listening = int(re.search(r"SigCgt:\s*(\w+)", status)[1], 16) & 1 << signal.SIGINT - 1
            found = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
            return found if len(found) >= 2 and listening else []

        wait_for(workers)
        pids = workers()
        if whom == "all":
            os.killpg(process.pid, signal.SIGINT)
        else:
            os.kill(process.pid if whom == "parent" else int(pids[-1]), signal.SIGKILL)
        err = process.communicate(timeout=60)[1]
    assert process.returncode == code
    assert "Traceback" not in err
    wait_for(lambda: not any(map(running, pids)))


@pytest.mark.slow
def test_any_surface_is_a_background_and_farmland_is_measured_once(fairness):
    backgrounds = "--background land --background farmland --background desert"
    rows = list(csv.DictReader(io.StringIO(fairness(f"--model none --display quest-3 {backgrounds} --format csv")[1])))
    assert [(row["background"], row["surface"]) for row in rows] == [("land", "farmland"), ("desert", "desert")]
    assert rows[0]["real_detect_m"] != rows[1]["real_detect_m"]
