import os

import pytest

import game  # noqa: F401 (before pygame, whose import would settle what this sets)

os.environ["SDL_VIDEODRIVER"] = "dummy"
pytest_plugins = ["rig", "xvfb", "drill_seat"]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Keeps every test away from the real per-user folder."""
    folder = tmp_path / "home"
    monkeypatch.setenv("TALLYSIM_HOME", str(folder))
    return folder


def pytest_addoption(parser):
    parser.addoption("--remake-golden", action="store_true", help="store the golden pictures afresh")
