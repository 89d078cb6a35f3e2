"""Quantities as people type them."""

import math
import random

import pytest

from game.errors import InputError
from game.world.units import Altitude, Distance, Duration, Length, Speed, range_text


@pytest.mark.parametrize(
    ("kind", "text", "expected"),
    [
        (Length, "3nm", 5556),
        (Length, " 3 NM ", 5556),
        (Length, "−1.5 Km", -1500),
        (Length, "+.5 mi", 804.672),
        (Length, "14in", 0.3556),
        (Length, "55\u00a0cm", 0.55),
        (Length, "1.5e3 m", 1500),
        (Length, "1.852 km", 1852),
        (Length, "1,234,567.5 m", 1_234_567.5),
        *[(Altitude, f"10{mark}000 ft", 3048) for mark in ("", ",", " ", "'", "\u202f")],
        (Speed, "360 KT", 185.2),
        (Speed, "1,080 km/h", 300),
        (Speed, "5m/s", 5),
        (Duration, "1.5 min", 90),
    ],
)
def test_reading(kind, text, expected):
    assert kind.parse(text) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("kind", "text", "words"),
    [
        (Length, "1,5 nm", 'decimal comma. Write "1.5 nm"'),
        (Length, "0,500 m", "decimal comma"),
        (Length, "1,852 km", "could mean 1852 or 1.852"),
        (Length, "10.000 ft", "could mean 10000 or 10"),
        (Speed, "1.200 km/h", "could mean 1200 or 1.2"),
        (Length, "1.000,5 m", "not a number"),
        (Length, "1 2 m", "not a number"),
        (Length, 3, "no unit.* cm, m, km, in, ft, nm, mi"),
        (Length, "3 kt", "unknown unit"),
        (Length, "nan m", "not a number"),
        (Length, "inf m", "not a number"),
        (Length, "1e999 m", "out of range"),
        (Distance, "-1 m", "out of range"),
        (Altitude, "100001 ft", "0 ft to 100,000 ft"),
    ],
)
def test_refusals(kind, text, words):
    with pytest.raises(InputError, match=words):
        kind.parse(text)


def test_a_decimal_comma_is_never_misread():
    for whole in (0, 1, 12, 123, 1234):
        for fraction in ("5", "25", "125", "500", "0625"):
            with pytest.raises(InputError):
                Length.parse(f"{whole},{fraction} nm")


def test_no_text_crashes_the_parser():
    chance = random.Random(3)
    pieces = [*"0011259.,'-+−e /\n\0\u00a0²٣_", "000", "e308", "nan", "inf"]
    accepted = 0
    for _ in range(10_000):
        text = "".join(chance.choices(pieces, k=chance.randint(0, 6))) * chance.choice([1, 1, 1, 500])
        try:
            assert math.isfinite(Length.parse(text + chance.choice(["m", " FT", "nm", ""])))
            accepted += 1
        except InputError:
            pass
    assert accepted > 300


def test_ranges_are_feet_close_in_and_then_miles():
    assert [range_text(range_m) for range_m in (304.8, 926, 5556, 370_400)] == [
        "1,000 ft",
        "0.5 nm",
        "3.0 nm",
        "200 nm",
    ]
