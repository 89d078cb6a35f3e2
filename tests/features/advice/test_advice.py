"""These tests check the advice against plain reports for the settings that it recommends."""

import csv
import json

import pygame
import pytest
from text_spy import spy_on_text

from game.cli import main
from game.core.jobs import finish
from game.features.advice import sim_text
from game.features.advice.sim_advice import Advice
from game.features.advice.sim_picture import advice_picture
from game.features.advice.sim_steps import recommendation
from game.models.catalogue import BUILT_IN
from game.models.sims import SIMS, find_sim
from game.optics.screen import Monitor, Screen
from game.visibility.ranking import ViewingConditions
from game.world.airframes.airframe import load_airframe

DESK = "--display laptop-15"  # None of its ranges lies close to the 90% that decides a field of view.


def printed(capsys, command):
    assert main(command.split()) == 0
    return capsys.readouterr().out


def ranges(capsys, options):
    (row,) = csv.DictReader(printed(capsys, f"report --format csv {options}").splitlines())
    return {key: float(row[key]) for key in ("detect_m", "aspect_m", "search_m", "real_aspect_m", "real_search_m")}


@pytest.mark.slow
def test_each_tip_holds_in_a_plain_report(capsys):
    advice = json.loads(printed(capsys, f"report --sim bms --format json {DESK}"))["advice"]
    assert (advice["model"], advice["imitation"]) == ("serfoss", False)
    serfoss = f"--model serfoss {DESK}"
    there, wider = (ranges(capsys, f"{serfoss} --fov {advice['identify_fov_deg'] + more}") for more in (0, 15))
    assert wider["aspect_m"] < 0.9 * there["real_aspect_m"] <= there["aspect_m"]
    assert advice["search_fov_deg"] == 90
    there, widest = (ranges(capsys, f"{serfoss} --fov {fov_deg}") for fov_deg in (90, 110))
    assert widest["search_m"] < 0.9 * there["real_search_m"] <= there["search_m"]
    closer, coarser = advice["closer"], advice["resolutions"][0]
    assert (closer["distance_m"], coarser["size_px"]) == (0.4, [1280, 720])
    assert ranges(capsys, f"{serfoss} --distance 40cm")["detect_m"] == pytest.approx(closer["detect_m"], rel=0.01)
    assert ranges(capsys, f"{serfoss} --size 1280x720")["aspect_m"] == pytest.approx(coarser["aspect_m"], rel=0.01)


@pytest.mark.slow
def test_an_aid_that_overshoots_is_advised_off(capsys):
    assert "Turn Smart Scaling off" in printed(capsys, "report --sim falcon --display triple-27 --fov 60")


@pytest.mark.slow
def test_a_newcomer_reaches_the_advice_by_three_choices_and_the_command_says_the_same(play, capsys, home):
    rig = play(size=(640, 480))
    rig.game.monitor = Monitor(assumed=True)
    rig.press("ESCAPE")
    rig.choose("Find my settings", "24 in monitor", "IL-2 1946")
    advice = rig.window.pages.top.advice
    while not advice.done:
        rig.run(0)
    text = " ".join(printed(capsys, "report --sim il2-1946").split())
    todo = recommendation(advice)
    tips = sim_text.screen_tips(advice)
    assert all(each in text for each in (sim_text.title(advice), todo.headline, *todo.steps.values(), *tips.values()))
    assert "no spotting setting" in todo.headline and "imitation" in todo.steps["Now"] and "Bf 109" in text
    rig.press("RETURN", "SPACE")
    page, picture = sorted((home / "screenshots").iterdir())
    assert page.read_text(encoding="utf-8").count("data:image/png") == 6 and pygame.image.load(picture).width == 1200
    rig.press("ESCAPE")
    rig.choose("Find my settings")
    assert rig.window.pages.top.advice.sim is SIMS["il2-1946"]


@pytest.mark.parametrize(
    ("typed", "wanted"),
    [("Falcon BMS", "bms"), ("DCS", "dcs"), ("IL-2", "il2"), ("il2_1946", "il2-1946"), ("WarThunder", "war-thunder")],
)
def test_a_sim_is_found_as_people_write_it(typed, wanted):
    assert find_sim(typed).id == wanted


def test_every_imitation_is_called_one_on_its_card_and_in_the_menu(play):
    rig = play(size=(320, 240))
    rig.press("ESCAPE")
    rig.choose("Models")
    values = {item.label: item.value for item in rig.window.pages.top.listing.items}
    for name in ("dot", "dot-2", "fading-dot", "lod-dot", "contrast", "contact"):
        assert "imitation" in BUILT_IN[name].summary and "imitation of" in values[BUILT_IN[name].name]
    assert values["Serfoss"] == "Falcon BMS · key 2"
    assert values["FreeFalcon"] == ""


def test_a_reset_of_the_eye_works_the_advice_out_again(play):
    rig = play(size=(320, 240))
    rig.game.set_sensitivity(2.0)
    rig.press("ESCAPE")
    rig.choose("Find my settings", "No sim")
    rig.press("m")
    rig.choose("Reset to the usual eye")
    rig.press("ESCAPE")
    assert rig.window.pages.top.advice.case.screen.monitor.sensitivity == 1


@pytest.mark.slow
def test_a_report_calls_an_imitation_one_in_its_verdict_and_its_data(capsys):
    data = json.loads(printed(capsys, "report --model contact --format json"))
    assert data["verdict"].startswith("Contact (imitation of War Thunder) ")
    assert data["models"][0]["origin"] == "imitation of War Thunder"


@pytest.mark.parametrize(
    "command", ["report --model none --out a.toml", "debrief first-fight --format csv --out a.ACMI"]
)
def test_no_report_replaces_a_model_or_a_recording(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (kept := tmp_path / command.split()[-1]).write_text("mine")
    assert main(command.split()) == 2 and kept.read_text() == "mine"


@pytest.mark.slow
def test_the_figures_in_a_picture_with_three_backgrounds_do_not_overlap(monkeypatch):
    case = ViewingConditions(load_airframe("f16"), "side", 37_040, "rows", Screen(), "desert")
    advice = Advice(SIMS["dcs"], case, ["sky", "land", "desert"])
    finish(advice.compute())
    written = {}
    spy_on_text(monkeypatch, lambda string, surface, rect, colour: written.setdefault(string, []).append(rect))
    advice_picture(advice)
    assert {"Against the sky", "Over farmland", "Over desert"} <= written.keys()
    shares, ranges = ([rect for key in written if key.endswith(end) for rect in written[key]] for end in ("%", " nm"))
    assert len(shares) >= 6 and all(share.collidelist(ranges) < 0 for share in shares)
