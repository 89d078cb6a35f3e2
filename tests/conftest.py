"""This module holds the fixtures and options that apply to every test."""

import os

import pytest

from game.cli import set_environment
from game.core import units

set_environment()
os.environ["SDL_VIDEODRIVER"] = "dummy"
pytest_plugins = ["rig", "xvfb", "drill_seat"]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Keep every test away from the real per-user folder."""
    folder = tmp_path / "home"
    monkeypatch.setenv("TALLYSIM_HOME", str(folder))
    return folder


@pytest.fixture(autouse=True)
def usual_units():
    units.set_unit_system("aviation")


def pytest_addoption(parser):
    parser.addoption("--remake-golden", action="store_true", help="store the golden pictures afresh")


def pytest_configure(config):
    """Leave out the slow tests, unless the command selects tests itself: by a path, `-k`, `-m` or `--lf`."""
    has_paths = config.args_source == pytest.Config.ArgsSource.ARGS
    if not (has_paths or config.option.keyword or config.option.markexpr or config.getoption("lf", False)):
        config.option.markexpr = "not slow"
