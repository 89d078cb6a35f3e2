"""This module generates seeded model files that use the whole formula language, and inputs to try them on."""

import json
import random

from game.models.syntax_tree import COMPARISONS, FUNCTIONS

# Each term is near 1, and some are negative or exactly zero for part of their range.
_LEAVES = (
    *("range_nm", "(range_nm - 3.1)", "(range_ft / 9000)", "(depth_m / range_m)", "(span_m / 7)", "serfoss"),
    *("((fov_deg - 50) / 23)", "(width_px / height_px)", "pixel_arcmin", "(sky_cd_m2 / 170)", "(focal_px / 900)"),
    *("(range_m / visibility_m)", "floor(range_nm / 2)", "pi", "0", "1", "2", "3", "0.37", "1.9", "(-2)", "2.3e-1"),
)
_NAMES = (
    "R",
    "r",
    "Δ",
    "Delta",
    "end",
    "float",
    "scale",
    "ease",
    "part1",
    "Math",
    "math",
    "out",
    "PI_",
    "a__b",
    "gl_x",
)


def model_text(seed):
    chance = random.Random(seed)
    names = []

    def formula(depth):
        if depth == 0 or chance.random() < 0.1:
            return chance.choice(names if names and chance.random() < 0.4 else _LEAVES)
        a, b, c = (formula(depth - 1) for _ in range(3))
        name = chance.choice(list(FUNCTIONS))
        call = f"{name}({', '.join((a, b, c)[: FUNCTIONS[name][0]])})"
        sign, other = chance.choices(list(COMPARISONS), k=2)
        sums = [f"({a} {chance.choice('+-*/')} {b} {chance.choice('+-*/')} {c})"] * 4
        powers = f"({a} ^ {chance.choice(('2', '3', '4', '5', '-1', '-2', '0', '0.5', '-1.5', b, f'round({b})'))})"
        tests = f"({a} {sign} {b})", f"({a} {sign} {b} {other} {c})", f"(not {a})", f"({a} and {b} or {c})"
        choices = f"({a} if {b} {sign} {c} else {b})", f"({a} if {chance.choice(tests)} else {c})"
        return chance.choice([call] * 6 + sums + [powers] * 2 + [f"(-{a})", chance.choice(tests), *choices])

    where = ""
    for name in chance.sample(_NAMES, 2):
        where += f'{json.dumps(name)} = "{formula(2)}"\n'
        names.append(name)
    # Move the value well inside the output limits, since clamping would hide a wrong value.
    return (
        f'scale = "20 + {formula(3)}"\ncontrast = "20 + {formula(2)}"\n'
        f'dot = {{ size_px = "8 + {formula(2)}", opacity = "{formula(1)}" }}\n[where]\n{where}'
    )


def cases(seed, count):
    chance = random.Random(seed)

    def between(low, high):
        return float(f"{low * (high / low) ** chance.random():.5g}")

    def case():
        range_m, size_px = between(100, 60_000), chance.choice([(640, 480), (1366, 768), (3840, 2160), (5760, 1080)])
        view = between(5, 40), between(5, 150), *size_px, between(0.4, 4), between(20, 600), between(2000, 500_000)
        return range_m, round(range_m * between(0.3, 1), 1), *view

    return [case() for _ in range(count)]
