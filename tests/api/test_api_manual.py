"""These tests check the API manual's examples, and what a script or a notebook finds in the package."""

import doctest
import json
import os
import pickle
import pydoc
import subprocess
import sys

import pytest
from places import ROOT

import game as tallysim

_WATCHED = """
import json, os, sys, warnings

def state():
    return dict(os.environ), list(warnings.filters), warnings.showwarning

before = state()
import game as tallysim
assert state() == before and not {"numpy", "pygame"} & set(sys.modules)

import numpy as np
before, errors, opened = state(), (np.geterr(), np.getbufsize()), []
sys.addaudithook(lambda event, args: opened.append(str(args[0])) if event == "open" else None)
screen = tallysim.describe_screen(size_px=(640, 360))
tallysim.tabulate(tallysim.load_model("docs/examples/my-model.toml"), [1000], screen)
tallysim.predict("none", screen)
tallysim.judge(tallysim.render_aircraft("none", 2000, screen), (80, 80), screen, range_m=2000)
tallysim.render_frame("none", "ladder", screen, labels=True).png()
tallysim.render_frame("none", "first-fight", screen, hud=False)

import pygame
if sys.platform == "win32":  # The manual says that pygame adds its folder to PATH there.
    before[0]["PATH"] += ";" + os.path.dirname(pygame.__file__)
assert state() == before and (np.geterr(), np.getbufsize()) == errors and not pygame.display.get_init()
assert not [path for path in opened if path.startswith(os.environ["TALLYSIM_HOME"])]
"""


def test_the_manuals_examples_run(monkeypatch):
    monkeypatch.setitem(sys.modules, "tallysim", tallysim)
    failed, tried = doctest.testfile(
        str(ROOT / "docs" / "reference" / "api.md"), module_relative=False, encoding="utf-8"
    )
    assert not failed and tried > 10


@pytest.mark.slow
def test_neither_the_import_nor_a_call_has_a_side_effect(home):
    home.mkdir()
    (home / "settings.toml").write_text('screen = "55 in"\n')
    env = {key: value for key, value in os.environ.items() if not key.startswith(("SDL", "PYGAME", "OPENBLAS"))}
    env["DISPLAY"] = ""  # pygame sets a window class whenever this variable exists.
    done = subprocess.run([sys.executable, "-c", _WATCHED], cwd=ROOT, env=env, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert [path.name for path in home.iterdir()] == ["settings.toml"]


@pytest.mark.slow
def test_a_command_sets_its_environment_before_the_libraries_load():
    script = """
import json, os, sys
from game.cli import main

seen = {}
def note(event, args):
    if event == "import" and args[0] in ("numpy", "pygame"):
        seen.setdefault(args[0], [os.environ.get(key) for key in ("OPENBLAS_NUM_THREADS", "SDL_VIDEO_X11_WMCLASS")])
sys.addaudithook(note)
main(["--frames=1", "--size=64x48"])
print(json.dumps(seen))
"""
    env = {key: value for key, value in os.environ.items() if not key.startswith(("SDL_VIDEO_", "PYGAME", "OPENBLAS"))}
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, env=env, capture_output=True, text=True)
    assert json.loads(done.stdout) == {"numpy": ["1", "tallysim"], "pygame": ["1", "tallysim"]}


def test_dir_and_help_show_the_api_and_no_name_is_a_subpackages():
    assert [name for name in dir(tallysim) if not name.startswith("_")] == sorted(tallysim.__all__)
    assert not {path.stem for path in (ROOT / "game").iterdir()} & set(tallysim.__all__)
    shown, manual = (
        pydoc.render_doc(tallysim, renderer=pydoc.plaintext),
        (ROOT / "docs" / "reference" / "api.md").read_text("utf-8"),
    )
    for name in tallysim.__all__:
        assert name in shown
        if name.islower():
            assert f"\n    {name}(" in shown and f"`{name}(" in manual


def test_arguments_and_results_can_go_to_another_process():
    screen, model = pickle.loads(pickle.dumps((tallysim.describe_screen("tv"), tallysim.load_model("serfoss"))))
    assert tallysim.tabulate(model, [900], screen) == tallysim.tabulate("serfoss", [900], "tv")
    frame = tallysim.render_frame(model, "ladder", tallysim.describe_screen(size_px=(64, 48)))
    assert pickle.loads(pickle.dumps(frame)).png() == frame.png()


def test_a_notebook_gets_a_frames_png():
    frame = tallysim.render_frame("none", "ladder", tallysim.describe_screen(size_px=(64, 48)), hud=False)
    assert frame._repr_png_().startswith(b"\x89PNG")


@pytest.mark.slow
def test_a_worker_process_unpickles_an_api_function_quietly():
    script = "import pickle, sys; assert pickle.load(sys.stdin.buffer).__name__ == 'predict'"
    env = {key: value for key, value in os.environ.items() if not key.startswith("PYGAME")}
    pickled = pickle.dumps(tallysim.predict)
    done = subprocess.run([sys.executable, "-c", script], input=pickled, cwd=ROOT, env=env, capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
