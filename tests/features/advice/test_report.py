"""These tests check the `report` command: its ranking, figures, text and HTML page."""

import base64
import csv
import io
import json
import re
from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
import pygame
import pytest
from places import ROOT

from game.cli import main
from game.core.units import NM_M
from game.documents.html import as_html
from game.documents.text import as_text
from game.features.advice.report_data import report_csv
from game.features.advice.report_document import report_document
from game.features.advice.report_summary import flaws, headline, verdict
from game.models.built_in import MATCHED, NONE
from game.models.catalogue import BUILT_IN
from game.models.formula import make_formula
from game.optics.screen import Monitor, Screen
from game.render.pixels import pixels_of
from game.ui.close_up import make_close_up
from game.visibility.ranking import ViewingConditions, ranked
from game.visibility.stimulus import Picture
from game.world.airframes.airframe import load_airframe

CASE = ViewingConditions(load_airframe("f16"), "side", 20 * NM_M, "rows", Screen())
DESKTOP = "--size 1920x1080 --screen 24in --distance 70cm"
MANUAL = (ROOT / "docs" / "science" / "observer.md").read_text(encoding="utf-8")


@pytest.fixture
def report(capsys):
    def run(options="", *more):
        assert main(["report", *options.split(), *map(str, more)]) == 0
        return capsys.readouterr().out

    return run


@pytest.fixture
def figures(report):
    return lambda options: {each["model"]: each for each in json.loads(report(f"{options} --format json"))["models"]}


@pytest.mark.slow
def test_all_models_are_ranked_under_a_verdict(capsys):
    assert main(["report"]) == 0
    out, err = capsys.readouterr()
    assert re.match(r".* comes closest to a real pilot against the sky on this screen.\n", out)
    assert max(map(len, out.splitlines())) <= 100
    assert sorted(re.findall(r"^ ?\d+  (\S+)", out, re.MULTILINE)) == sorted(BUILT_IN)
    for phrase in (
        "not checked on people",
        "fitted to this same observer",
        "Aspect is unvalidated",
        "docs/science/eye.md",
    ):
        assert phrase in " ".join(out.split())
    assert err == ""


@pytest.mark.slow
def test_json_and_csv_agree(report):
    data = json.loads(report("--model none --model matched --model none --format json"))
    rows = list(csv.DictReader(io.StringIO(report("--model none --model matched --format csv"))))
    assert [each["model"] for each in data["models"]] == [row["model"] for row in rows] == ["matched", "none"]
    assert len(data["real"]) == 15
    for key in data["real"]:
        assert [each[key] for each in data["models"]] == [float(row[key]) for row in rows]
        assert data["real"][key] == float(rows[0][f"real_{key}"])


@pytest.mark.slow
def test_the_verdict_does_not_flatter(report):
    assert report("--model none").startswith("True size does not match a real pilot")
    assert report("--model none --model dot").startswith("No model here matches")


@pytest.mark.slow
@pytest.mark.parametrize(("share", "shown"), [(0.896, "89%"), (1.104, "111%"), (0.5, "50%")])
def test_a_miss_by_matched_is_said_whatever_its_rank(share, shown):
    missing = replace(CASE.evaluate(MATCHED), shares=(1.0, share))
    assert headline(CASE, [missing]).startswith("Matched does not match")
    standings = ranked([missing, replace(CASE.evaluate(NONE), shares=(0.901, 1.0))])
    assert headline(CASE, standings).startswith("True size comes closest")
    assert f"Matched misses here: aspect is {shown} of the real range." in verdict(CASE, standings)[0]


@pytest.mark.slow
@pytest.mark.parametrize("model", ["matched", "sanpat2", "none"])
def test_the_verdict_calls_it_a_match_only_where_the_figures_do(report, model):
    data = json.loads(report(f"--model {model} --format json"))
    said = re.findall(r"which is (a|not a) match", data["verdict"])
    for words, each in zip(said, [data, *data["other_backgrounds"]], strict=True):
        within = all(abs(each["models"][0][key] / each["real"][key] - 1) <= 0.1 for key in ("detect_m", "aspect_m"))
        assert (words == "a") == within
    assert data["models"][0]["matches"] == (said[0] == "a")


@pytest.mark.slow
def test_ranges_lie_within_their_spreads_and_the_text_gives_them(report):
    options = "--model none --background land"
    data, text = json.loads(report(f"{options} --format json")), report(options)
    (sky,) = data["other_backgrounds"]
    for task in ("detect", "aspect", "search"):
        assert sky["real"][f"{task}_places_low_m"] == sky["real"][f"{task}_places_high_m"] == sky["real"][f"{task}_m"]
        for each in (data["real"], *data["models"]):
            for between in ("people", "places"):
                assert each[f"{task}_{between}_low_m"] < each[f"{task}_m"] < each[f"{task}_{between}_high_m"]
    for between in ("people", "places"):
        assert "–".join(f"{data['real'][f'detect_{between}_{end}_m'] / NM_M:.1f}" for end in ("low", "high")) in text


@pytest.mark.slow
@pytest.mark.parametrize("visibility_m", [600, 20 * NM_M])
def test_text_fits_100_columns_whatever_the_names(visibility_m):
    case = replace(CASE, airframe=replace(CASE.airframe, name="Long name " * 15), visibility_m=visibility_m)
    models = [replace(NONE, id="m" * length, name="n" * length) for length in (*range(12, 34, 3), 120)]
    text = as_text(report_document(case, [case.evaluate(model) for model in models]))
    assert max(map(len, text.splitlines())) <= 100
    assert all(f" {model.id}" in text for model in models[:-1])


@pytest.mark.slow
def test_the_conditions_name_a_drilled_eye():
    keen = replace(CASE, screen=Screen(monitor=Monitor(sensitivity=1.4)))
    for write in (as_text, as_html):
        assert "1.4× as sensitive" in write(report_document(keen, [keen.evaluate(NONE)]))
    assert "as sensitive" not in as_text(report_document(CASE, [CASE.evaluate(NONE)]))


@pytest.mark.slow
def test_off_axis_perspective_enlarges_the_aircraft_but_a_zoom_centres_it(figures, report):
    """At 50° the aircraft is stretched 2.4 times across and 1.6 times down, so it has equal area nearly twice as far
    off.
    """
    options = "--model none --fov 120 --visibility unlimited"
    centre, edge = (figures(f"{options} --off-axis {degrees}")["none"] for degrees in ("0", "50°"))
    assert edge["detect_m"] / centre["detect_m"] == pytest.approx(1.94, rel=0.15)
    zoomed_m = [each["detect_m"] * (1 + each["detect_gain_zoom"]) for each in (centre, edge)]
    assert zoomed_m[0] == pytest.approx(zoomed_m[1], rel=0.001)
    assert "50° right of the screen's centre" in report(f"{options} --off-axis 50")


@pytest.mark.slow
@pytest.mark.parametrize("degrees", ["31", "-5", "nan", "left", ""])
def test_an_angle_that_is_not_on_the_screen_is_refused(capsys, degrees):
    assert main(["report", f"--off-axis={degrees}"]) == 2
    assert "--off-axis" in capsys.readouterr().err


@pytest.mark.slow
def test_dropping_the_resolution_makes_a_dot_easier_to_see(figures):
    sizes = ("1366x768", "1920x1080", "3840x2160")
    coarse, usual, fine = (figures(f"--model dot --screen 24in --distance 70cm --size {size}")["dot"] for size in sizes)
    assert coarse["detect_m"] > 1.2 * usual["detect_m"] > 1.44 * fine["detect_m"]
    assert fine["detect_gain_half_resolution"] == pytest.approx(usual["detect_m"] / fine["detect_m"] - 1, abs=0.001)


@pytest.mark.slow
def test_a_featureless_square_carries_no_aspect(figures, tmp_path):
    path = tmp_path / "square.toml"
    path.write_text('scale = 2.07\ndot = { size_px = 10, opacity = "1 if range_nm < 13.3 else 0" }\n')
    found = figures(f"{DESKTOP} --visibility unlimited --model {path} --model serfoss")
    assert found["square"]["detect_m"] > 13 * NM_M
    assert found["square"]["aspect_share"] < 0.7
    assert found["square"]["rank"] == 2


@pytest.mark.slow
@pytest.mark.parametrize("screen", ["", DESKTOP])
def test_no_gain_is_an_artefact_of_a_gap(figures, screen):
    """A dark dot can cancel a white aircraft. Four times a speck's area can at most double its range."""
    found = figures(f"{screen} --aircraft c172 --aspect top --model dot")["dot"]
    assert found["detect_m"] > 8 * NM_M
    assert 0 < found["detect_gain_half_resolution"] < 1


@pytest.mark.slow
def test_the_zoom_column_gives_the_larger_gain(report, figures):
    found = figures("--model dot")["dot"]
    assert found["detect_gain_zoom"] < 0.2 < 1 < found["aspect_gain_zoom"]
    assert f" {found['aspect_gain_zoom']:+.0%} " in report("--model dot")


@pytest.mark.slow
def test_the_verdict_speaks_of_sky_and_land_whichever_is_asked_for(report):
    sky, land, sea = (
        json.loads(report(f"--model none --format json --background {each}")) for each in ("sky", "land", "sea")
    )
    assert (sky["background"], land["background"]) == ("sky", "land")
    assert land["real"]["search_m"] < land["real"]["detect_m"] < sky["real"]["detect_m"] / 2
    for data, other in ((sky, land), (land, sky), (sea, sky), (sea, land)):
        assert f"a real pilot would detect it at {other['real']['detect_m'] / NM_M:.1f} nm" in data["verdict"]
    assert f"you find it by {sky['models'][0]['search_m'] / NM_M:.1f} nm (" in sky["verdict"]


@pytest.mark.slow
def test_a_search_that_mostly_fails_is_not_given_a_range(report):
    assert "you usually miss it." in " ".join(report("--model none --size 1366x8 --fov 5").split())


@pytest.mark.slow
def test_there_is_no_share_of_a_search_that_a_real_pilot_mostly_fails(report):
    data = json.loads(report("--model matched --visibility 10m --format json"))
    assert (data["real"]["search_m"], data["models"][0]["search_share"]) == (0, None)
    assert "a real pilot usually misses it" in data["verdict"]
    assert "wash out the scenery" in data["verdict"]


@pytest.mark.slow
def test_costs(figures):
    found = figures("--model none --model serfoss --model sanpat2 --fov 120")
    assert (found["none"]["wingman_scale"], found["none"]["closure"]) == (1, 3)
    assert found["none"]["detect_gain_zoom"] > 1
    assert found["serfoss"]["wingman_scale"] == pytest.approx(1.0908, abs=1e-4)
    assert found["serfoss"]["grows_receding_m"] == []
    ((near_m, far_m),) = found["sanpat2"]["grows_receding_m"]
    assert 0.5 * NM_M < near_m < far_m == pytest.approx(NM_M, rel=0.03)


def test_a_hole_in_a_model_is_a_gap_and_a_fade_and_costs_its_own_length():
    holed = replace(NONE, contrast=make_formula("0.01 if abs(range_m - 3500) < 500 else 1"))
    standing = CASE.evaluate(holed)
    assert standing.ranges.detect_m == pytest.approx(CASE.evaluate(NONE).ranges.detect_m - 1000, rel=0.02)
    assert standing.side_effects.gaps_m == [pytest.approx((3000, 4000), rel=0.02)]
    ((near_m, far_m),) = standing.side_effects.fades_closing_m
    assert near_m < 4000 < far_m
    assert flaws(standing)[-1].startswith("Seen farther off, but lost between 1.6 nm and 2.")


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    ["--size 1x1", "--size 16384x2400 --screen 4x27in --fov 5", "--fov 150 --visibility unlimited", "--visibility 10m"],
)
def test_extremes_give_finite_figures(figures, options):
    for each in figures(f"--model none --model matched --model dot {options}").values():
        assert 0 <= each["aspect_m"] <= each["detect_m"] < 200 * NM_M


@pytest.mark.slow
@pytest.mark.parametrize("options", ["--size 1x1", "--visibility 10m", "--fov 150 --off-axis 75"])
def test_extremes_give_a_page(report, options):
    assert report(f"--model dot --format html {options}").endswith("</html>\n")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "option", "start"),
    [
        ("a.HTML", "", "<!doctype"),
        ("a.json", "", "{"),
        ("a.log", "", "True size"),
        ("a.html", "--format csv", "model,"),
    ],
)
def test_out_takes_its_format_from_the_name(report, tmp_path, name, option, start):
    assert report(f"--model none {option} --out", tmp_path / name) == ""
    assert (tmp_path / name).read_text(encoding="utf-8").startswith(start)


@pytest.mark.slow
def test_the_page_is_whole_in_itself_and_users_text_stays_text():
    markup = '=1+1 <script src="x"></script>'
    case = replace(CASE, airframe=replace(CASE.airframe, name=markup))
    standings = [case.evaluate(replace(NONE, id=markup, name=markup, summary=markup))]
    tags, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(as_html(report_document(case, standings)))
    assert not {"script", "link", "a"} & {tag for tag, _ in tags}
    sources = [attributes["src"] for _, attributes in tags if "src" in attributes]
    # The verdict's sky and land and the list have pairs of pictures. The last two are the chart and the sheet.
    assert len(sources) == 2 * (3 + 3 + 2) + 2
    for source in sources:
        assert pygame.image.load(io.BytesIO(base64.b64decode(source.removeprefix("data:image/png;base64,")))).width
    assert any(markup in attributes.get("alt", "") for _, attributes in tags)
    (row,) = csv.DictReader(io.StringIO(report_csv(case, standings)))
    assert row["model"] == row["name"] == f"'{markup}"


@pytest.mark.slow
@pytest.mark.parametrize(("whole_px", "aircraft_px", "factor"), [(64, 2, 6), (64, 40, 2), (16, 2, 9), (384, 250, 1)])
def test_a_picture_is_enlarged_by_whole_pixels_and_keeps_all_of_the_aircraft(whole_px, aircraft_px, factor):
    without = np.zeros((whole_px, whole_px), np.uint32)
    pixels, left_px = without.copy(), (whole_px - aircraft_px) // 2
    pixels[whole_px // 2, left_px : left_px + aircraft_px] = np.arange(aircraft_px) + 1
    shown = make_close_up(Picture(pixels, without, 1.4))
    assert shown.factor == factor
    assert np.bincount(pixels_of(shown.surface).ravel())[1:].tolist() == [factor**2] * aircraft_px


def test_the_pictures_are_at_the_ranges_in_the_table():
    for sight in CASE.other_backgrounds[0].measure([NONE]):
        ranges_m, pictures = zip(*sight.pictures_at_ranges(), strict=True)
        assert ranges_m == pytest.approx(sight.ranges()[:2])
        for picture in pictures:
            assert (picture.pixels != picture.without).any()
            assert len(np.unique(picture.without)) > 3


def test_a_faulty_model_is_an_error_if_named_and_otherwise_left_out(capsys, monkeypatch):
    faulty = replace(NONE, id="faulty", scale=make_formula("1 / 0 if range_m > 30000 else 1"))
    monkeypatch.setattr("game.features.advice.command.all_models", lambda _: [NONE, faulty])
    monkeypatch.setattr("game.arguments.files.find_model", lambda _: faulty)
    assert main(["report"]) == 0
    assert "left out" in capsys.readouterr().err
    assert main(["report", "--model", "faulty"]) == 2


@pytest.mark.slow
def test_the_manuals_table_is_current(figures):
    commands = re.findall(r"^tallysim report (--screen .* --fov \d+)$", MANUAL, re.MULTILINE)
    table = dict(re.findall(r"^\| `([\w-]+)` \| (\d+ / .*) \|$", MANUAL, re.MULTILINE))
    assert len(commands) == 3
    assert set(table) == set(BUILT_IN) - {"matched", "matched-online"}  # These two have their own pages.
    for column, options in enumerate(commands):
        for model, found in figures(" --model ".join([options, *table])).items():
            printed = [int(each) for each in table[model].split(" | ")[column].split(" / ")]
            assert printed == pytest.approx([100 * found["detect_share"], 100 * found["aspect_share"]], abs=3), model


@pytest.mark.slow
@pytest.mark.parametrize(("options", "printed"), re.findall(r"`(--.*)` \| (\d.* to .*) \|", MANUAL))
def test_the_manuals_real_ranges_are_current(report, options, printed):
    (row,) = csv.DictReader(io.StringIO(report(f"--model none --format csv {options}")))
    keys = ("detect", "detect_people_low", "detect_people_high", "aspect", "search")
    expected_nm = [float(row[f"real_{key}_m"]) / NM_M for key in keys]
    assert [float(each) for each in re.findall(r"[\d.]+", printed)] == pytest.approx(expected_nm, abs=0.1)


@pytest.mark.slow
def test_no_range_passes_the_one_at_which_the_haze_hides_everything(capsys):
    assert main(["report", "--model", "dot", "--visibility", "1600m", "--format", "json"]) == 0
    assert json.loads(capsys.readouterr().out)["models"][0]["detect_m"] == pytest.approx(15 * 101, abs=0.02)


@pytest.mark.slow
def test_land_is_farmland_and_the_verdict_says_how_to_ask_for_other_land(report):
    land, farmland = (json.loads(report(f"--model none --format json --background {x}")) for x in ("land", "farmland"))
    assert (land["background"], land["surface"]) == ("land", "farmland")
    assert farmland == land | {"background": "farmland"}
    assert "Over farmland, a real pilot" in land["verdict"] and "over land" not in land["verdict"].lower()
    assert land["verdict"].endswith("--background forest, desert or snow.")


@pytest.mark.slow
def test_a_report_over_snow_is_about_snow_and_still_lists_land(report):
    data = json.loads(report("--model none --format json --background snow"))
    sky, land = data["other_backgrounds"]
    assert [(each["background"], each["surface"]) for each in (sky, land)] == [("sky", None), ("land", "farmland")]
    assert data["real"]["detect_m"] > land["real"]["detect_m"]  # Grey paint has far more contrast with snow.
    assert "Places differ too: over snow," in data["verdict"]
