"""These tests check the commands that take a recording: `debrief` and `shot`."""

import csv
import io
import json
import subprocess
import sys
from html.parser import HTMLParser

import pytest
from places import ROOT
from recorded import HEADER, JET, flights, near_equator

from game.cli import main

NASTY = "=1+1<script>alert(1)</script>\x1b[2J\x9b\u202e"


def hovering(_):
    return near_equator(0, 0, 3000, 0, 0, 0)


@pytest.fixture
def path(tmp_path):
    """Write a recording. a2 passes 300 m over a1 at 8 s and leaves at 10 s. a3 stays 200 km off. a4 appears at 11 s."""
    paths = [
        hovering,
        lambda time_s: near_equator(0, 8000 - 1000 * time_s, 3300, 0, 0, 180) if time_s < 10 else None,
        lambda _: near_equator(200_000, 0, 3000, 0, 0, 0),
        lambda time_s: near_equator(0, 900, 3100, 0, 0, 90) if time_s > 10 else None,
    ]
    about = [f"{JET},{each}" for each in ("Pilot=Me,Color=Blue", f"Pilot={NASTY},Color=Red", "Pilot=Far", "Pilot=Late")]
    body = flights(paths, range(13), about).replace("#10.000\n", "#10.000\n-a2\n")
    (file := tmp_path / "a.acmi").write_text(f"{HEADER}0,Author=Me,Title=<b>\x1b]0;x\n{body}", "utf-8")
    return file


@pytest.fixture
def debrief(path, capsys):
    def run(*options):
        assert main(["debrief", str(path), "--model", "none", *options]) == 0
        return capsys.readouterr().out

    return run


@pytest.fixture
def shot(path, tmp_path):
    def run(*options):
        files = ["--out", str(tmp_path / "a.png"), "--json", str(tmp_path / "a.json"), "--size", "160x120"]
        return main(["shot", str(path), *files, *options]) or json.loads((tmp_path / "a.json").read_text())

    return run


@pytest.mark.slow
def test_the_json_has_each_contact_with_null_for_never(debrief):
    contacts = {each["id"]: each for each in json.loads(debrief("--format=json", "--ground=0m"))["contacts"]}
    assert contacts.keys() == {"a2", "a3", "a4"}
    near, far = contacts["a2"], contacts["a3"]
    assert (near["nearest_m"], far["nearest_m"]) == pytest.approx((300, 200_000), rel=0.005)
    assert 300 < near["models"][0]["seen_at_m"] < near["real_seen_at_m"] < 8010
    assert (far["name"], far["real_seen_at_m"]) == ("Far", None)
    assert [(each["model"], each["seen_at_m"]) for each in far["models"]] == [("none", None)]


def test_the_cockpit_and_the_weather_can_be_chosen(debrief):
    data = json.loads(debrief("--format=json", "--from=A2", "--visibility=1km", "--cloud-cover=40%", "--sun=10,270"))
    assert {each["id"] for each in data["contacts"]} == {"a1", "a3"}
    assert all((each["real_seen_at_m"] or 0) < 1000 for each in data["contacts"])
    assert list(data["weather"].values()) == [1000, pytest.approx(1828.8), 0.4, 10, 270]


def test_the_sun_can_be_given_by_the_hour(debrief):
    weather = json.loads(debrief("--format=json", "--visibility=100m", "--sun=Dusk,270"))["weather"]
    assert (weather["sun_elevation_deg"], weather["sun_bearing_deg"]) == (-3, 270)


@pytest.mark.slow
def test_an_imitation_is_called_one(debrief):
    assert "under Dot 1 px (imitation of DCS)" in " ".join(debrief("--model=dot").split())


@pytest.mark.slow
def test_the_text_says_what_it_assumed_and_holds_no_control_code(debrief):
    text = " ".join((raw := debrief()).split())
    assert "you looked the right way" in text
    assert "20 nm visibility, no cloud" in text
    assert raw.replace("\n", "").isprintable()


@pytest.mark.slow
def test_a_name_stays_text_in_a_spreadsheet(debrief):
    rows = {row["id"]: row for row in csv.DictReader(io.StringIO(debrief("--format", "csv")))}
    assert rows["a2"]["name"].startswith("'=1+1")
    assert rows["a3"]["seen_at_m"] == ""


@pytest.mark.slow
def test_the_page_needs_nothing_else_and_a_name_stays_text(debrief):
    tags, words = [], []

    class Reader(HTMLParser):
        def handle_starttag(self, tag, attributes):
            tags.append((tag, dict(attributes)))

        def handle_data(self, data):
            words.append(data)

    Reader().feed(debrief("--format", "html"))
    assert not {"script", "b", "link", "a"} & {tag for tag, _ in tags}
    assert "<script>alert(1)</script>" in "".join(words)
    sources = [attributes["src"] for tag, attributes in tags if tag == "img"]
    assert len(sources) == 3 + 2 * 2  # Each contact has a timeline, and each that was seen has two pictures.
    assert all(source.startswith("data:image/png") for source in sources)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--from", "Mee"], '--from: no aircraft has the name or id "Mee"'),
        (["--sun", "95"], "Give an elevation from"),
        (["--cloud-cover", "40"], "such as 40%"),
        (["--out", "a.acmi"], "a.acmi: exists"),
    ],
)
def test_a_mistake_is_named_and_loses_nothing(path, options, words, capsys, monkeypatch):
    monkeypatch.chdir(path.parent)
    before = path.read_bytes()
    assert main(["debrief", str(path), *options]) == 2
    assert words in capsys.readouterr().err
    assert path.read_bytes() == before


def test_a_shot_lists_only_those_present(shot):
    at_3_s = {each["id"]: each for each in shot("--time", "3")["aircraft"]}
    assert at_3_s.keys() == {"a1", "a2", "a3"}
    assert at_3_s["a2"]["range_m"] == pytest.approx(5009, rel=0.005)
    late = shot("--time", "12", "--select", "late")
    assert [each["id"] for each in late["aircraft"]] == ["a1", "a3", "a4"]
    assert late["verdict"]["real"]["margin"] > 1


def test_a_shot_says_when_an_absent_aircraft_is_there(shot, capsys):
    assert shot("--select", "a4") == 2
    assert "Late is not there at 0 s. Give a --time from 11.0 to 12.0 s." in capsys.readouterr().err


def test_an_id_that_is_used_again_means_whoever_has_it_then(path, shot):
    body = flights([hovering, lambda _: near_equator(0, 900, 3100)], range(3))
    path.write_text(f"{HEADER}{body}-a2\n#4\na2,T=0|0.02|3100,{JET}\n#5\n")
    data = shot("--time", "5", "--select", "a2", "--from", "a1")
    assert [each["id"] for each in data["aircraft"]] == ["a1", "a2"]
    assert data["aircraft"][1]["range_m"] == pytest.approx(2214, rel=0.005)


def test_check_and_play_take_a_recording(path, capsys):
    assert main(["check", str(path), "first-fight"]) == 0
    assert "0:12 long, with 4 aircraft" in capsys.readouterr().out
    assert main([str(path), "--frames", "2", "--size", "320x240"]) == 0
    path.write_text(f"{HEADER}#0\na1,T=1|x|3\n#1\n")
    for command in ["check"], ["play", "--frames=1"], ["debrief"]:
        assert main([*command, str(path)]) == 2
        assert "line 4" in capsys.readouterr().err


@pytest.mark.slow
def test_an_ordinary_launch_imports_none_of_it():
    code = (
        "import sys; from game.cli import main; main(['--frames=1', '--size=64x48']);"
        "print([name for name in sys.modules if 'debrief' in name or 'recording' in name])"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True).stdout == "[]\n"
