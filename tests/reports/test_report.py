import base64
import csv
import io
import json
import re
import sys
from dataclasses import replace
from html.parser import HTMLParser

import pygame
import pytest
from places import ROOT

from game.cli.main import main
from game.core.units import NM_M
from game.models.built_in import NONE
from game.models.catalogue import BUILT_IN
from game.models.formula import formula
from game.optics.screen import Screen
from game.reports.ranking.data import report_csv
from game.reports.ranking.page import report_html
from game.reports.ranking.words import flaws
from game.study.ranking import Case
from game.world.airframes.airframe import load_airframe

CASE = Case(load_airframe("f16"), "side", 20 * NM_M, "rows", Screen())
DESKTOP = "--size 1920x1080 --screen 24in --distance 70cm"
MANUAL = (ROOT / "docs" / "observer.md").read_text(encoding="utf-8")


@pytest.fixture
def report(capsys):
    def run(options="", *more):
        assert main(["report", *options.split(), *map(str, more)]) == 0
        return capsys.readouterr().out

    return run


@pytest.fixture
def figures(report):
    return lambda options: {each["model"]: each for each in json.loads(report(f"{options} --format json"))["models"]}


def test_all_models_are_ranked_under_a_verdict(capsys):
    assert main(["report"]) == 0
    out, err = capsys.readouterr()
    assert out.startswith("On this screen, Matched comes closest to a real eye.\n")
    assert sorted(re.findall(r"^ ?\d+  (\S+)", out, re.MULTILINE)) == sorted(BUILT_IN)
    assert "not checked on people" in " ".join(out.split())
    assert "fitted to this same observer" in " ".join(out.split())
    assert err == ""


def test_json_and_csv_agree(report):
    data = json.loads(report("--model none --model matched --model none --format json"))
    rows = list(csv.DictReader(io.StringIO(report("--model none --model matched --format csv"))))
    assert [each["model"] for each in data["models"]] == [row["model"] for row in rows] == ["matched", "none"]
    for key in ("detect_m", "aspect_m", "search_m"):
        assert [each[key] for each in data["models"]] == [float(row[key]) for row in rows]
        assert data["real"][key] == float(rows[0][f"real_{key}"])


def test_the_verdict_does_not_flatter(report):
    assert report("--model none").startswith("None does not match a real eye")
    assert report("--model none --model dot").startswith("No model here matches")


def test_dropping_the_resolution_makes_a_dot_easier_to_see(figures):
    sizes = ("1366x768", "1920x1080", "3840x2160")
    coarse, usual, fine = (figures(f"--model dot --screen 24in --distance 70cm --size {size}")["dot"] for size in sizes)
    assert coarse["detect_m"] > 1.2 * usual["detect_m"] > 1.44 * fine["detect_m"]
    assert fine["detect_gain_half_resolution"] == pytest.approx(usual["detect_m"] / fine["detect_m"] - 1, abs=0.001)


def test_a_featureless_square_carries_no_aspect(figures, tmp_path):
    path = tmp_path / "square.toml"
    path.write_text('scale = 2.07\ndot = { size_px = 10, opacity = "1 if range_nm < 13.3 else 0" }\n')
    found = figures(f"{DESKTOP} --visibility unlimited --model {path} --model serfoss")
    assert found["square"]["detect_m"] > 13 * NM_M
    assert found["square"]["aspect_share"] < 0.7
    assert found["square"]["rank"] == 2


@pytest.mark.parametrize("screen", ["", DESKTOP])
def test_no_gain_is_an_artefact_of_a_gap(figures, screen):
    """A dark dot can cancel a white aircraft. Four times a speck's area can at most double its range."""
    found = figures(f"{screen} --aircraft c172 --aspect top --model dot")["dot"]
    assert found["detect_m"] > 8 * NM_M
    assert 0 < found["detect_gain_half_resolution"] < 1


def test_the_zoom_column_gives_the_larger_gain(report, figures):
    found = figures("--model dot")["dot"]
    assert found["detect_gain_zoom"] < 0.2 < 1 < found["aspect_gain_zoom"]
    assert f" {found['aspect_gain_zoom']:+.0%} " in report("--model dot")


def test_the_verdict_speaks_of_sky_and_land_whichever_is_asked_for(report):
    sky, land = (json.loads(report(f"--model none --format json --background {each}")) for each in ("sky", "land"))
    assert (sky["background"], land["background"]) == ("sky", "land")
    assert land["real"]["search_m"] < land["real"]["detect_m"] < sky["real"]["detect_m"] / 2
    for data, other in ((sky, land), (land, sky)):
        assert f"a real pilot would detect it at {other['real']['detect_m'] / NM_M:.1f} nm" in data["verdict"]


def test_costs(figures):
    found = figures("--model none --model serfoss --model sanpat2 --fov 120")
    assert (found["none"]["wingman_scale"], found["none"]["closure"]) == (1, 3)
    assert found["none"]["detect_gain_zoom"] > 1
    assert found["serfoss"]["wingman_scale"] == pytest.approx(1.0908, abs=1e-4)
    assert found["serfoss"]["grows_receding_m"] == []
    ((near_m, far_m),) = found["sanpat2"]["grows_receding_m"]
    assert 0.5 * NM_M < near_m < far_m == pytest.approx(NM_M, rel=0.03)


def test_a_hole_in_a_model_is_a_gap_and_a_fade_and_costs_its_own_length():
    holed = replace(NONE, contrast=formula("0.01 if abs(range_m - 3500) < 500 else 1"))
    standing = CASE.judge(holed)
    assert standing.ranges.detect_m == pytest.approx(CASE.judge(NONE).ranges.detect_m - 1000, rel=0.02)
    assert standing.costs.gaps_m == [pytest.approx((3000, 4000), rel=0.02)]
    ((near_m, far_m),) = standing.costs.fades_closing_m
    assert near_m < 4000 < far_m
    assert flaws(standing)[-1].startswith("Seen farther off, but lost between 1.6 nm and 2.")


@pytest.mark.parametrize(
    "options", ["--size 1x1", "--size 16384x2400 --fov 5", "--fov 150 --visibility unlimited", "--visibility 10m"]
)
def test_extremes_give_finite_figures(figures, options):
    for each in figures(f"--model none --model matched --model dot {options}").values():
        assert 0 <= each["aspect_m"] <= each["detect_m"] < 200 * NM_M


@pytest.mark.parametrize(
    ("name", "option", "start"),
    [("a.HTML", "", "<!doctype"), ("a.json", "", "{"), ("a.log", "", "None"), ("a.html", "--format csv", "model,")],
)
def test_out_takes_its_format_from_the_name(report, tmp_path, name, option, start):
    assert report(f"--model none {option} --out", tmp_path / name) == ""
    assert (tmp_path / name).read_text(encoding="utf-8").startswith(start)


def test_the_page_is_whole_in_itself_and_users_text_stays_text():
    markup = '=1+1 <script src="x"></script>'
    case = replace(CASE, airframe=replace(CASE.airframe, name=markup))
    standings = [case.judge(replace(NONE, id=markup, name=markup, summary=markup))]
    tags, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(report_html(case, standings))
    assert not {"script", "link", "a"} & {tag for tag, _ in tags}
    chart, sheet = (attributes["src"] for _, attributes in tags if "src" in attributes)
    for source in (chart, sheet):
        assert pygame.image.load(io.BytesIO(base64.b64decode(source.removeprefix("data:image/png;base64,")))).width
    (row,) = csv.DictReader(io.StringIO(report_csv(case, standings)))
    assert row["model"] == row["name"] == f"'{markup}"


def test_a_faulty_model_is_an_error_if_named_and_otherwise_left_out(capsys, monkeypatch):
    faulty = replace(NONE, id="faulty", scale=formula("1 / 0 if range_m > 30000 else 1"))
    monkeypatch.setattr("game.cli.report.all_models", lambda _: [NONE, faulty])
    monkeypatch.setattr("game.cli.options.find_model", lambda _: faulty)
    assert main(["report"]) == 0
    assert "left out" in capsys.readouterr().err
    assert main(["report", "--model", "faulty"]) == 2


def test_progress_shows_on_a_terminal_and_is_wiped(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    main(["report", "--model", "none", "--model", "dot"])
    err = capsys.readouterr().err
    assert "model 2 of 2" in err
    assert err.endswith(" \r")


def test_the_manuals_table_is_current(figures):
    commands = re.findall(r"^python run.py report (--screen .* --fov \d+)$", MANUAL, re.MULTILINE)
    table = dict(re.findall(r"^\| `([\w-]+)` \| (\d+ / .*) \|$", MANUAL, re.MULTILINE))
    assert len(commands) == 3
    assert set(table) == set(BUILT_IN)
    for column, options in enumerate(commands):
        for model, found in figures(options).items():
            printed = [int(each) for each in table[model].split(" | ")[column].split(" / ")]
            assert printed == pytest.approx([100 * found["detect_share"], 100 * found["aspect_share"]], abs=3), model


def test_no_range_passes_the_one_at_which_the_haze_hides_everything(capsys):
    assert main(["report", "--model", "dot", "--visibility", "1600m", "--format", "json"]) == 0
    assert json.loads(capsys.readouterr().out)["models"][0]["detect_m"] == pytest.approx(15 * 101, abs=0.02)
