"""These tests check that every bad argument to the API raises an InputError that names the argument."""

import inspect
import math

import numpy as np
import pytest
from places import ROOT

import game as tallysim

SKY = np.full((360, 640, 3), 180, np.uint8)
GOOD = {
    "load_model": {"model": "none"},
    "describe_screen": {},
    "tabulate": {"model": "none", "ranges_m": [1000]},
    "predict": {"model": "none", "sun_elevation_deg": 30},
    "render_frame": {"model": "none"},
    "render_aircraft": {"model": "none", "range_m": 1000},
    "judge": {"picture": SKY, "at_px": (9, 9)},
}
BAD_ANYWHERE = (object(), math.nan, -math.inf, -1e12, 10**400, 1j, b"none", {"a": 1}, [[1, 2]], np.zeros((2, 2, 2)))


@pytest.mark.parametrize("name", GOOD)
def test_every_parameter_refuses_nonsense_by_name(name):
    function = getattr(tallysim, name)
    for parameter in inspect.signature(function).parameters:
        for value in BAD_ANYWHERE:
            with pytest.raises(tallysim.InputError, match=f"`{parameter}`"):
                function(**GOOD[name] | {parameter: value})


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("load_model", {"model": "serfos"}, 'Did you mean "serfoss"'),
        ("load_model", {"model": "missing.toml"}, "no such file"),
        ("load_model", {"model": ROOT / "levels/coast.toml"}, "is a level. Give it as `level`."),
        ("load_model", {"model": "a.acmi"}, "is a recording. Give it to `render_frame`."),
        ("predict", {"aircraft": ROOT / "docs/examples/my-model.toml"}, "is a model. Give it as `model`."),
        ("load_model", {"model": None}, "`model`: None"),
        ("describe_screen", {"display": "27-5k"}, 'Did you mean "27-4k"'),
        ("describe_screen", {"fov_deg": "60"}, "a number from 5 to 150"),
        ("describe_screen", {"across": True}, "a whole number"),
        ("describe_screen", {"distance_m": 0}, "0.1 to 20"),
        ("describe_screen", {"size_px": (1920.5, 1080)}, "a whole number"),
        ("describe_screen", {"size_px": (16000, 16000)}, "40 million"),
        ("describe_screen", {"display": "quest-3", "distance_m": 1}, "a headset has no"),
        ("describe_screen", {"diagonal_m": 0.6858, "size_px": (7680, 1440)}, "across=3"),
        ("tabulate", {"ranges_m": 1000}, "a list or an array"),
        ("tabulate", {"ranges_m": np.array([1, np.nan])}, "nan will not do"),
        ("predict", {"off_axis_deg": 31}, "edge is 30°"),
        ("predict", {"background": "see"}, 'Did you mean "sea"'),
        ("predict", {"sun_elevation_deg": None, "sun_from_sight_line_deg": 5}, "there is no sun"),
        ("render_frame", {"model": []}, "1 to 6 models"),
        ("render_frame", {"level": "missing.acmi"}, "missing.acmi"),
        ("render_frame", {"level": "first-fight", "time_s": 9999}, "`time_s`"),
        ("render_frame", {"select": "Nobody"}, "`select`"),
        ("render_frame", {"own": "1"}, "for recordings"),
        ("render_frame", {"verdict": True}, "Name one with `select`"),
        ("render_frame", {"screen": tallysim.describe_screen(px_per_deg=200, fov_deg=150)}, "`size_px`"),
        ("judge", {}, "`picture`"),
        ("judge", {"picture": SKY / 255}, "float64"),
        ("judge", {"picture": SKY.transpose(2, 0, 1)}, r"shape \(3, 360, 640\)"),
        ("judge", {"picture": SKY[:0]}, "`picture.shape`"),
        ("judge", {"picture": SKY[:99, :99]}, "looks like a crop"),
        ("judge", {"without": SKY[1:]}, "differ in size"),
        ("judge", {"at_px": (640, 0)}, "outside the picture"),
        ("judge", {"at_px": (None, None)}, "`at_px`"),
    ],
)
def test_a_mistake_gives_its_cause_and_names_no_option(name, arguments, message):
    with pytest.raises(tallysim.InputError, match=message) as caught:
        getattr(tallysim, name)(**GOOD[name] | arguments)
    assert " --" not in str(caught.value)
