"""These tests run exported functions with the real tools, and compare them with the values that Tally draws with.

TALLY_TEST_FORMULAS=200 tries more random models, and TALLY_TEST_LUA=lua5.4 another Lua.
"""

import json
import os
import re
import warnings
from typing import NamedTuple

import engines
import numpy as np
import pytest
import random_models

from game.core.errors import InputError, ParseWarning
from game.features.export.command import export_model
from game.features.export.languages import LANGUAGES
from game.features.export.specification import (
    PARAMETERS,
    TEST_ARGUMENTS,
    evaluate_with_rounding,
    overflow_warning,
    reference_results,
)
from game.models.catalogue import BUILT_IN
from game.models.model_file import read_model

RANDOM_MODELS = int(os.environ.get("TALLY_TEST_FORMULAS", 40))
AT_1000_M, AT_NO_RANGE = (1000, 1000, 10, 60, 1366, 768, 1.5, 100, 37040), (0, -50, 10, 60, 1366, 768, 1.5, 100, 37040)
CASES = [*TEST_ARGUMENTS, *random_models.cases(1, 30), AT_1000_M, AT_NO_RANGE]
# Godot 3 rounds min, max and clamp to 32 bits.
TOLERANCE = {"glsl": 2e-4, "hlsl": 2e-4, "gdscript": 2e-5, "csharp": 1e-9, "lua": 1e-9}

# These were worked out by hand at 1,000 m, where x is -2 and z is 0. A compiler cannot know either value.
TRAPS = {
    "x^2 + x^3 + x^4 + x^5": 4 - 8 + 16 - 32,
    "x^-1 + (x - 2)^-2 + x^1 + x^0": -0.5 + 1 / 16 - 2 + 1,
    "x^(x + 5) + x^x + (-3)^(z + 2)": -8 + 0.25 + 9,
    "z^z + z^0 + z^(z + 2) + z^0.5 + min(z^x, 5) + min(z^-0.5, 7)": 1 + 1 + 0 + 0 + 5 + 7,
    "-x^2 + 2^3^2 / 64 + 2^-x - -x - - -x": -4 + 8 + 4 - 2 + 2,
    "1/2 + 7/2 + width_px / height_px + 1e1 / 4": 4 + 1366 / 768 + 2.5,
    "8 - (4 - x) + 8 / (4 / x) + 8 / (x * 2)": 2 - 4 - 2,
    "round(z + 0.5) + round(z + 2.5) + round(x + 0.5) + floor(x / 4) + ceil(x / 4)": 1 + 3 - 1 - 1 + 0,
    "clamp(z, 3, 1) + clamp(9, 3, x) + clamp(x, 3, x + 1)": 1 - 2 - 1,
    "(3 > 2 > z + 1) + 2 * (x < z < x) + 4 * ((x < z) < 0.5) + 8 * (x != z == 0)": 1 + 8,
    "(x and 3) + (z and 5) + (z or 7) + (x or 9) + (z or z or x < 0)": 3 + 0 + 7 - 2 + 1,
    "(not x) + 2 * (not z) + 4 * (not x > 0 and z == 0) + 8 * (not not x) - (x < 0)": 2 + 4 + 8 - 1,
    "(0 if x else 5) + (1 if z else 2 if z else 3) + ((z if x else 1) if x < 0 else 4)": 3,
    "(3 if z == 0 else 1 / z) + (sqrt(x) if x > 0 else 4) + (ln(z) if z else 5) + (1 if x else 1 / 0)": 13,
    "min(1 / z, 2) + max(x / z, -3) + exp(-1 / z) + 1 / (1 + exp(range_m))": -1,
    "min(-x / 0, 2) + max(x / (1 - 1), -7)": -5,
    "(infinite if z else 2) + (undefined if z else 3)": 5,
    "log2(z + 8) + log10(range_m) + ln(exp(x)) + log(1) + degrees(atan(z + 1)) + sin(radians(z + 30))": 49.5,
    "min(x, 1e300) + max(z, 1e-300) + 1e-7 * 1e7 + 1e20 / 1e19": 9,
    "+".join(["x"] * 40) + "+" + "abs(" * 90 + "x" + ")" * 90: -78,
    "(" * 45 + "x" + " if x else 1)" * 45: -2,
}
TRAP_NAMES = 'where = { x = "range_m - 1002", z = "range_m - 1000", infinite = "1 / z", undefined = "z / z" }'
REFUSED = ("1 / z", "z / z", "sqrt(x)", "x ^ 0.5", "x ^ (z + 0.5)", "2e6 + x")
GUARDED = {
    'scale = "x"\ncontrast = "x"\ndot = { size_px = "x", opacity = "x" }': (1, 0, 0, 0),
    'scale = "-1e9 * range_m"\ncontrast = "-x"\ndot = { size_px = "range_m", opacity = "-x" }': (1, 2, 16, 1),
    "scale = 0.5\ncontrast = -1\ndot = { size_px = 99, opacity = 3 }": (1, 0, 16, 1),
}
AWKWARD_NAMES = """
    R r a A α alpha Α Δ Delta λ ς σ a_ a__ a__b gl_Position GL_ES part1 part2 spotting Spotting scale scale_ Scale
    contrast dot_px dot_opacity pixel_arcmin Sky_cd_m2 visibility_m focal_px main System Math math vec4 float4 float
    int double bool half fixed real input output sample filter smooth flat common active buffer shared patch precision
    mat2 uint uniform linear point line matrix vector Texture texture sampler Buffer Pass Technique register string
    half3x3 min16float dot step mix lerp sign length distance mod saturate out ref base params object new this var
    checked event lock value end local nil then until repeat function goto do true false null self func signal tool
    master match static const ease range len str seed load hash char print TAU INF NAN OK OS Vector2 Color Input Node
    RID name owner when void
""".split()  # noqa: SIM905
RUDE_TEXTS = (
    "a\nerror(1)\rerror(2)\u2028error(3)\u2029error(4)\x85error(5)\verror(6)\ferror(7)\x1aerror(8)",
    "*/ error /* ]] error --[[ ]=] \"\"\" ''' #error {0} {body} \\u000a error",
    "ends with a backslash \\",
    "ends with a trigraph ??/",
    "\\ " * 90,
    "雲 \u202e ＊／ ＼ é ソ",
)


class Batch(NamedTuple):
    language: str
    models: dict
    sources: dict
    results: dict


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    """Return the models by group and key. Some have no value in places, so all load untried, as built-in ones do."""
    texts = {("trap", each): f'scale = "100 + ({each})"\n{TRAP_NAMES}' for each in TRAPS}
    texts |= {("refused", each): f'scale = 3\ndot = {{ opacity = "{each}" }}\n{TRAP_NAMES}' for each in REFUSED}
    texts |= {("guarded", each): f"{each}\n{TRAP_NAMES}" for each in GUARDED}
    texts |= {("rude", each): f'about = {json.dumps(each)}\nscale = "range_m / 100"' for each in RUDE_TEXTS}
    for first in range(0, len(AWKWARD_NAMES), 32):
        names = tuple(AWKWARD_NAMES[first : first + 32])
        where = "".join(f'"{name}" = "{n} + range_m / 1000"\n' for n, name in enumerate(names))
        terms = "+".join(f"{n}*{name}" for n, name in enumerate(names))
        texts["names", names] = f'scale = "{terms}"\ncontrast = "1 < span_m + 1 < 20"\n[where]\n{where}'
    path, models = (
        tmp_path_factory.mktemp("models") / "m.toml",
        {("built in", key): each for key, each in BUILT_IN.items()},
    )

    def read(text):
        path.write_text(text, encoding="utf-8")
        with warnings.catch_warnings(action="ignore", category=ParseWarning):  # A name such as `scale` warns.
            return read_model(path, user_file=True)

    models |= {key: read(text) for key, text in texts.items()}
    for seed in range(RANDOM_MODELS):
        try:
            models["random", seed] = read(random_models.model_text(seed))
        except InputError as error:
            assert "1,000 characters" in str(error)
    return models


@pytest.fixture(scope="module")
def expected(models):
    # A projection clamps these too.
    held = [(max(range_m, 1), max(depth_m, 1), *rest) for range_m, depth_m, *rest in CASES]
    return {
        key: np.array([reference_results(model, case) for case in held])
        for key, model in models.items()
        if key[0] in ("built in", "random")
    }


@pytest.fixture(scope="module", params=LANGUAGES)
def batch(request, models, tmp_path_factory):
    sources = {key: export_model(model, request.param, print) for key, model in models.items()}
    results = engines.run(request.param, list(sources.values()), CASES, tmp_path_factory.mktemp(request.param))
    return Batch(request.param, models, sources, dict(zip(sources, results, strict=True)))


def near(values, batch):
    return pytest.approx(values, rel=TOLERANCE[batch.language], abs=TOLERANCE[batch.language])


def at_1000_m(batch, group):
    return {key: tuple(each[CASES.index(AT_1000_M)]) for (kind, key), each in batch.results.items() if kind == group}


@pytest.mark.slow
def test_every_built_in_model(batch, expected):
    for name in BUILT_IN:
        assert batch.results["built in", name] == near(expected["built in", name], batch), name


@pytest.mark.slow
def test_the_values_in_the_comment(batch):
    for name in BUILT_IN:
        lines = re.findall(r"spotting\((.*)\) -> (.*)", batch.sources["built in", name])
        assert len(lines) == len(TEST_ARGUMENTS)
        for arguments, results in lines:
            given = batch.results["built in", name][CASES.index(tuple(json.loads(f"[{arguments}]")))]
            assert given == pytest.approx(json.loads(f"[{results}]"), rel=1e-3, abs=1e-3)


@pytest.mark.slow
def test_random_formulas(batch, expected):
    compared, wrong = [], []
    for key, model in batch.models.items():
        if key[0] == "random" and not (LANGUAGES[batch.language].is_shader and overflow_warning(model)):
            fair = stable_cases(model, expected[key], TOLERANCE[batch.language])
            if batch.results[key][fair] != near(expected[key][fair], batch):
                wrong.append(f"Seed {key[1]}:\n{batch.sources[key]}")
            compared.append(fair.sum())
    assert not wrong, "".join(wrong)
    assert sum(compared) > 0.4 * RANDOM_MODELS * len(CASES)


def stable_cases(model, values, tolerance):
    """Select the cases whose value exists and is stable under rounding: those not at a step or in a fast sine."""
    chance, tries = np.random.default_rng(0), 12

    def shaken(value):
        moved = value * (1 + (value % 1 != 0) * chance.uniform(-1, 1, (tries, len(CASES))) * tolerance / 50)
        if tolerance > 1e-7:
            moved[0] = np.broadcast_to(value, moved.shape)[0].astype(np.float32)  # This can give exactly 0 or 1.
        return moved

    inputs = {name: shaken(np.maximum(each, 1e-3)) for name, each in zip(PARAMETERS, np.array(CASES).T, strict=True)}
    others = evaluate_with_rounding(model, inputs, shaken).transpose(1, 2, 0)
    return np.isclose(others, values, rtol=tolerance / 2, atol=tolerance / 2).all(axis=(0, 2))


@pytest.mark.slow
def test_where_the_languages_differ(batch):
    scales = {formula: results[0] - 100 for formula, results in at_1000_m(batch, "trap").items()}
    assert scales == pytest.approx(TRAPS, abs=1e-3)


@pytest.mark.slow
def test_the_guards(batch):
    assert at_1000_m(batch, "guarded") == GUARDED
    assert at_1000_m(batch, "refused") == dict.fromkeys(REFUSED, (1, 1, 0, 0))
    everything = np.array(list(batch.results.values()))
    assert ((everything >= (1, 0, 0, 0)) & (everything <= (1e6, 1e6, 16, 1))).all()


@pytest.mark.slow
def test_awkward_names_stay_apart(batch):
    for names, results in at_1000_m(batch, "names").items():
        assert results == near((sum(n * (n + 1) for n in range(len(names))), 1, 0, 0), batch)


@pytest.mark.slow
def test_a_users_text_changes_nothing(batch):
    assert list(at_1000_m(batch, "rude").values()) == [near((10, 1, 0, 0), batch)] * len(RUDE_TEXTS)
