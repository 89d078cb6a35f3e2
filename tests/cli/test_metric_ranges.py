"""These tests check that a command's default ranges follow the player's units, except in output for programs."""

import json
import re

from text_spy import spy_on_text

from game.cli import main
from game.core.folders import files_by_id
from game.features.explore import sheet  # noqa: F401  # The spy only sees modules that are already loaded.
from game.world.level import load_level


def test_a_table_is_in_kilometres_but_its_json_stays_as_it_is(capsys):
    main(["table", "--model", "none", "--units", "metric"])
    assert capsys.readouterr().out.splitlines()[2].split()[:5] == ["model", "0.5", "km", "1", "km"]
    main(["table", "--model", "none", "--units", "metric", "--format", "json"])
    assert json.loads(capsys.readouterr().out)[0]["range_m"] == 1852 / 4


def test_a_sheet_is_in_kilometres(tmp_path, monkeypatch):
    written = []
    spy_on_text(monkeypatch, lambda string, *_: written.append(string))
    main(["sheet", "--model", "none", "--units", "metric", "--out", str(tmp_path / "sheet.png")])
    assert {"1 km", "20 km"} <= set(written)
    assert not any("nm" in words for words in written)


def test_no_built_in_hint_is_in_a_pilots_units():
    hints = " ".join(load_level(name).about for name in files_by_id("level"))
    assert not re.findall(r"\b(?:nm|kt|ft|miles?)\b", hints)
