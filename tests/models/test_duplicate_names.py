"""These tests check that models which share an id or a name can be told apart."""

import csv
import io
import json

import pytest
from drill_seat import Seat, said
from text_spy import spy_on_text

from game.cli import main
from game.features.explore import sheet  # noqa: F401  # The spy only sees modules that are already loaded.
from game.models.built_in import NONE
from game.models.catalogue import BUILT_IN, all_models, disambiguate, disambiguating_suffixes, find_model
from game.optics.screen import Monitor
from game.shell.game import Game
from game.shell.live_files import LiveFiles
from game.ui.view import View
from game.world.level import load_level

BOTH = ("--model", "a/m.toml", "--model", "b/m.toml")


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    names = {"a/m": "", "b/m": "", "m": "", "matched": "", "mine": "MATCHED", "home/models/kept": "Serfoss"}
    for number, (stem, name) in enumerate(names.items(), 2):
        path = tmp_path / f"{stem}.toml"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f'name = "{name}"\nscale = {number}')


def called(*names):
    return [(model.id, model.name) for model in disambiguate(map(find_model, names))]


def output(capsys, *arguments):
    assert main(list(arguments)) == 0
    return capsys.readouterr().out


def test_only_what_clashes_changes():
    assert called("a/m.toml", "./a/m.toml", "none") == [("m", "m"), ("m", "m"), ("none", "None")]
    assert called("a/m.toml", "b/m.toml") == [("a/m.toml", "m (a/m.toml)"), ("b/m.toml", "m (b/m.toml)")]
    assert called("mine.toml", "matched") == [("mine", "MATCHED (mine.toml)"), ("matched", "Matched")]
    assert called("matched.toml") == [("matched.toml", "matched (matched.toml)")]
    assert [model.name for model in all_models(pytest.fail)][len(BUILT_IN) :] == ["Serfoss (kept.toml)"]


def test_telling_apart_starts_afresh():
    both = disambiguate([find_model("a/m.toml"), find_model("b/m.toml")])
    assert disambiguate(both) == both
    assert disambiguate(both[:1]) == [find_model("a/m.toml")]


def test_the_home_folder_is_never_named():
    assert [model_id for model_id, _ in called("m.toml", "a/m.toml")] == ["~/m.toml", "a/m.toml"]


def test_paths_from_another_system():
    files = ["C:\\x\\a\\m.toml", "/y/a/m.toml", "/a/m.toml"]
    tags = disambiguating_suffixes([("m", file) for file in files], ())
    assert [tags["m", file] for file in files] == ["x/a/m.toml", "y/a/m.toml", "/a/m.toml"]


@pytest.mark.slow
def test_table_and_report(capsys, tmp_path):
    rows = csv.DictReader(io.StringIO(output(capsys, "table", *BOTH, "--range", "1nm", "--format", "csv")))
    assert [(row["model"], row["scale"]) for row in rows] == [("a/m.toml", "2.0"), ("b/m.toml", "3.0")]
    for form in ("text", "csv", "json", "html"):
        report = output(capsys, "report", *BOTH, "--format", form)
        assert "a/m.toml" in report and "b/m.toml" in report and str(tmp_path) not in report
    assert "matched (matched.toml) does not match" in output(capsys, "report", "--model", "matched.toml")


def test_sheet(monkeypatch):
    words = []
    spy_on_text(monkeypatch, lambda string, *_: words.append(string))
    assert main(["sheet", *BOTH, "--range", "1nm", "--out", "a.png"]) == 0
    assert {"m (a/m.toml)", "m (b/m.toml)"} <= set(words) and "--model ./b/m.toml" in " ".join(words)


@pytest.mark.slow
def test_panes(tmp_path):
    assert main(["shot", "--compare", "a/m.toml,b/m.toml,matched.toml,matched", "--out", "a.png", "--json", "j"]) == 0
    panes = json.loads((tmp_path / "j").read_text())["panes"]
    assert [pane["model"] for pane in panes] == ["a/m.toml", "b/m.toml", "matched.toml", "matched"]


@pytest.mark.slow
def test_the_drill_and_its_results(written, capsys):
    seat = Seat([find_model("a/m.toml"), find_model("b/m.toml")], trials=1, choices=[])
    for step in (seat.draw, lambda: seat.start().play()):
        step()
        assert "m (a/m.toml)" in said(written) and "m (b/m.toml)" in said(written)
    Seat([find_model("a/m.toml")], trials=1).start().play()
    rows = json.loads(output(capsys, "results", "--format", "json"))
    assert sorted(row["model"] for row in rows) == ["a/m.toml", "a/m.toml", "b/m.toml"]


def test_dropped_files_in_the_panes_and_the_menu(tmp_path):
    view = View(NONE, 60)
    view.add_pane()
    files = LiveFiles(Game(load_level("merge"), Monitor()), lambda: [view])
    for view.focus, folder in enumerate("ab"):
        files.open_dropped_file(tmp_path / folder / "m.toml", view)
    (tmp_path / "a/m.toml").write_text("scale = 9")
    files.registry.reload(view.panes[0].model.path)
    assert [pane.model.name for pane in view.panes] == ["m (a/m.toml)", "m (b/m.toml)"]
    assert files.models()[-2:] == [pane.model for pane in view.panes]
