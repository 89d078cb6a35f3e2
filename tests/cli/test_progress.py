"""These tests check the progress line that slow commands show on a terminal."""

import sys
from itertools import pairwise

import pytest

from game.cli import main

SLOW = {
    "report --model none --model dot --format html": ["model 2 of 2", "over farmland", "pictures"],
    "report --model none --background sea": ["model 1 of 1", "against the sky", "over farmland"],
    "sheet --model none --out a.png": ["sheet"],
    "shot --size 320x240 --out a.png": ["picture"],
    "results": ["answers", "results"],
}


@pytest.mark.slow
@pytest.mark.parametrize("command", SLOW)
def test_each_step_shows_on_a_terminal_and_is_wiped(capsys, monkeypatch, tmp_path, command):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert main(command.split()) == 0
    lines = capsys.readouterr().err.split("\r")
    wiped = [line for line, after in pairwise(lines) if line.endswith("…") and after.isspace()]
    for step in SLOW[command]:
        assert any(step in line for line in wiped)
    assert "…" not in lines[-1]


@pytest.mark.parametrize("command", ["report --model none", "sheet --model none --out a.png", "results"])
def test_nothing_shows_in_a_pipe(capsys, monkeypatch, tmp_path, command):
    monkeypatch.chdir(tmp_path)
    assert main(command.split()) == 0
    assert not {"\r", "…"} & set(capsys.readouterr().err)
