"""These tests check formulas as people paste them, against values worked out by hand and by Python itself."""

import math
import random
import time

import numpy as np
import pytest

from game.core.errors import InputError
from game.models.evaluator import Evaluator
from game.models.formula import make_formula as read
from game.models.model import ModelInputs
from game.models.syntax_tree import Comparison, Operation
from game.optics.screen import Screen

VALUES = {"range_nm": 4.0, "D": 3.0, "F": 5.0, "α": 0.5}


def value(text, D=3.0, range_nm=4.0):
    """Evaluate a formula. D and the range may differ between aircraft, F depends on the screen, and α is a constant."""
    inputs = ModelInputs(range_nm * 1852, D, D, Screen(fov_deg=5))
    return Evaluator([read(text, D="depth_m", F="fov_deg", α=0.5)], guarded=True)(inputs)[0]


def test_a_formula_is_plain_data_with_the_part_of_its_legend_that_it_needs():
    tree = Operation("if", (Comparison(("<", "<="), (1.0, "R", 3.0)), Operation("negate", ("k",)), math.pi))
    legend = ("k", 2.0), ("R", Operation("pow", ("range_nm", "k")))
    parsed = read("-k if 1 < R ≤ 3 else π", R="Range_NM^k", idle="span_m", k=2)
    assert {(parsed.tree, parsed.definitions)} == {(tree, legend)}


def test_long_and_nested_chains_of_tests():
    assert value("<".join(map(str, range(250)))) == 1
    assert value(" and ".join("D" * 160)) == 3
    assert value("0<(" * 60 + "D" + ")<4" * 60) == 1


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 + 2*3^2", 19),
        ("-2^2", -4),
        ("2^3^2", 512),
        ("2^-1", 0.5),
        ("2**3", 8),
        ("−D²", -9),
        ("D¹⁰", 59049),
        ("1.22×10⁻⁷", 1.22e-7),
        ("1.22·10^-7", 1.22e-7),
        ("1.17E-3", 0.00117),
        ("{1 + [2 × (3 – 1)]} ÷ 2", 2.5),
        ("2·D", 6),
        ("0.09226D-0.00148D^2", 0.26346),
        ("2D²F", 90),
        ("(D+1)(F-1)", 16),
        ("D(F+1)", 18),
        ("2 sqrt(range_nm)α", 2),
        ("(1/2)D", 1.5),
        ("1/(2D)", 1 / 6),
        ("D/2 + 2F", 11.5),
        ("2πD", 6 * math.pi),
        ("007 + .5 + 1.", 8.5),
        ("MIN(Range_NM,3)", 3),
        ("clamp(D,0,1)", 1),
        ("max{D, F}", 5),
        ("log(exp(2)) + ln(1) + log10(1000) + log2(8)", 8),
        ("round(2.5) + floor(-0.5) + ceil(0.1) + abs(-1) + pow(2, 3)", 12),
        ("degrees(atan(tan(radians(30)))) + sin(pi/2) + cos(0)", 32),
        (" 1 +\n\t2\u00a0", 3),
        ("1 IF D ≥ 3 ELSE 2", 1),
        ("1 if D > 3 else 2 if F ≠ 5 else 3", 3),
        ("1 if 1 < D < 2 else 0", 0),
        ("1 if D == 3 and not F < 5 or 0 > 1 else 0", 1),
        ("(D > 1) + (F > 1) - (F ≤ 1)", 2),
    ],
)
def test_spelling(text, expected):
    assert value(text) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("1,5 * D", "with a point"),
        ("(0,02*F)", "with a point"),
        ("D / 1,000", "thousands"),
        ("min(D, 1,5)", "with a point"),
        ("sqrt(1,5)", "with a point"),
        ("clamp(D, 1)", "takes 3 values"),
        ("1 000", "operator is missing"),
        ("1.2.3", "operator is missing"),
        ("1·5", "decimal or a product"),
        ("1/2D", "Add brackets"),
        ("2^-3D", "Add brackets"),
        ("1/(D)(F)", "Add brackets"),
        ("D²^3", "Add brackets"),
        ("(1 + 2]", "no partner"),
        ("{1 + 2", 'missing "}"'),
        ("sqrt D", "needs brackets"),
        ("1 + sqrt", "no value"),
        ("()", "no value"),
        ("", "not a whole formula"),
        ("1 if D > 2", "a if test else b"),
        ("R * 2", 'where = { R = "range_ft / 1000" }'),
        ("2 x D", "For times"),
        ("d * 2", 'Did you mean "D"'),
        ("rang_nm", 'Did you mean "range_nm"'),
        ("50%", '"%" has no meaning'),
        ("nan", "no meaning"),
        ("1e999", "too large"),
        ("1+" * 500 + "1", "1,000 characters"),
        ("-" * 999 + "1", "100 deep"),
        ("1+" * 400 + "1", "100 deep"),
        ("(" * 400 + "1" + ")" * 400, "100 deep"),
    ],
    ids=lambda text: text[:20],
)
def test_refusals_name_the_fix(text, words):
    with pytest.raises(InputError) as error:
        value(text)
    assert words in str(error.value)


def test_a_choice_is_made_for_each_aircraft_and_the_other_branch_does_not_count():
    assert value("sqrt(D - 4) if D > 4 else 1/D", D=np.array([2.0, 13.0])).tolist() == [0.5, 3]
    assert value("1 if D > 0 and log(D) > 1 else 2", D=np.array([-1.0, 9.0])).tolist() == [2, 1]


@pytest.mark.parametrize("text", ["9^9^9", "1/0", "(-8)^0.5", "1 if sqrt(-1) > 0 else 2", "max(log(-1), 1)"])
def test_no_answer_is_not_finite(text):
    assert not np.isfinite(value(text))


def test_python_is_never_run(tmp_path):
    marker = tmp_path / "ran"
    for text in (f"open('{marker}', 'w')", "__import__('os')", "D.real", "(lambda: 1)()", "[D for D in F]", "(D := 1)"):
        with pytest.raises(InputError):
            value(text)
    assert not marker.exists()


def test_random_arithmetic_agrees_with_python():
    chance = random.Random(1)

    def formula(depth):
        if depth == 0:
            return chance.choice(["D", "F", "2.0", "0.25", "-D", "F**2.0"])
        a, b, c = (formula(depth - 1) for _ in range(3))
        forms = ["{} + {}", "{} - {}", "{} * {}", "({}) / F", "min({}, {})", "({} if {} < D else {})"]
        return chance.choice(forms).format(a, b, c)

    for _ in range(200):
        text = formula(3)
        assert value(text.replace("**", "^")) == pytest.approx(eval(text, dict(VALUES))), text


@pytest.mark.slow
def test_no_text_crashes_or_hangs_the_parser():
    chance = random.Random(2)
    pieces = [*"0129.,+-*/^()[]{}<>=!²⁻·×−π_'\"\\#:;\0\né٣ ", "**", "1e9", "9^9", "min(", "sqrt", "clamp(", "pi"]
    pieces += [" D ", " F ", " range_nm ", " if ", " else ", " and ", " or ", " not ", " lambda ", " in "] * 2
    ranges_nm = np.array([0.0, 1.0, 1e6])
    started, accepted = time.process_time(), 0
    for _ in range(12_000):
        text = "".join(chance.choices(pieces, k=chance.randint(1, 7))) * chance.choice([1, 1, 1, 1, 40])
        try:
            assert np.shape(value(text, range_nm=ranges_nm)) in ((), (3,))
            accepted += 1
        except InputError:
            pass
    assert accepted > 300
    assert ranges_nm.tolist() == [0, 1, 1e6]
    assert time.process_time() - started < 10
