"""These tests check that cloud is reported as a background in `first-fight`, where both jets stay about 2,000 ft under
it until the merge.
"""

import csv
import io
import json

import pytest
from text_spy import spy_on_text
from xvfb import ROOT

from game.cli import main
from game.features.debrief.opening import open_recording


@pytest.fixture
def debrief(capsys):
    def run(form, model="serfoss", *options):
        assert main(["debrief", "first-fight", "--model", model, "--format", form, *options]) == 0
        return capsys.readouterr().out

    return run


@pytest.mark.slow
def test_the_inspector_and_the_strip_say_lost_against_cloud(play, monkeypatch):
    rig, said = play(size=(1366, 768)), {"inspector": set(), "panel": set()}
    open_recording(rig.desktop, rig.window, ROOT / "levels" / "first-fight.acmi")
    while rig.window.pages:
        rig.run(0)
    rig.game.paused = True
    rig.game.mode.seek(7)

    def note(string, surface, rect, colour):
        if surface is rig.window.surface:
            in_panel = rect.top >= rig.frame.viewports[0].rect.bottom
        else:  # The panel draws its still parts on a cached image that is as wide as the window.
            in_panel = surface.width == rig.window.surface.width
        said["panel" if in_panel else "inspector"].add(string)

    spy_on_text(monkeypatch, note)
    while rig.run(0.1, 0.1) | rig.loop.use_spare_time(rig.loop.scheduler.clock() + 1):
        pass
    for words in said.values():
        assert "lost against cloud" in words and "lost in cloud" not in words
    assert "background cloud" in said["panel"]  # This is the colour key.


@pytest.mark.parametrize("form", ["text", "html"])
def test_the_written_debrief_blames_the_background(debrief, form):
    written = debrief(form)
    assert "background cloud for" in written and "cloud in the way for" not in written


@pytest.mark.slow
def test_json_and_csv_keep_their_one_value_for_cloud(debrief, tmp_path):
    viewer = "contrast", "--fov=50"  # This player sees him, and then loses him against cloud for two seconds.
    (contact,) = json.loads(debrief("json", *viewer))["contacts"]
    assert [each["cause"] for each in contact["real_stretches"] if each["from_s"] <= 7 < each["to_s"]] == ["cloud"]
    (row,) = csv.DictReader(io.StringIO(debrief("csv", *viewer)))
    (model,) = contact["models"]
    later = [each for each in model["stretches"] if each["cause"] == "cloud" and each["from_s"] > model["seen_at_s"]]
    assert later and row["delayed_by"] == "cloud"
    assert float(row["lost_cloud_s"]) == pytest.approx(sum(each["to_s"] - each["from_s"] for each in later), abs=0.05)
    files = "--out", str(tmp_path / "a.png"), "--json", str(tmp_path / "a.json")
    assert main(["shot", "first-fight", "--time", "7", "--select", "Bandit", *files]) == 0
    assert json.loads((tmp_path / "a.json").read_text())["verdict"]["real"]["lost_to"] == "cloud"
