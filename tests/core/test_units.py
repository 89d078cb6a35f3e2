"""These tests check the parsing of quantities as people type them."""

import math
import random

import pytest

from game.core.errors import InputError
from game.core.units import Altitude, Distance, Duration, Length, Speed, exact_length_text, range_text
from game.optics.settings import Brightness, Diagonal, EyeDistance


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
        *[(Length, f"3 {unit}", 4828.032) for unit in ("sm", "SM", "miles", "statute miles")],
        *[(Length, f"3 {unit}", 5556) for unit in ("nmi", "N.M.", "nautical miles")],
        *[(Length, f"2 {unit}", 2000) for unit in ("kms", "kilometres", "Kilometers")],
        *[(Altitude, text, 6096) for text in ("FL200", "fl 200", "20,000 feet", "20’000 ft.", "20,000'", "20000′")],
        *[(Diagonal, f"24{unit}", 0.6096) for unit in ('"', "”", "″", "''", "’’", "-inch", " inches", " in.")],
        (EyeDistance, '28"', 0.7112),
        (EyeDistance, "700 mm", 0.7),
        (EyeDistance, "1.235 m", 1.235),  # 1235 m would not be a plausible viewing distance.
        (Length, "3.0480 m", 3.048),
        (Length, "0.125 m", 0.125),
        *[(Speed, f"360 {unit}", 185.2) for unit in ("kts", "knots", "kn")],
        *[(Speed, f"360 {unit}", 100) for unit in ("kph", "kmh", "kilometers per hour")],
        (Speed, "100 mph", 44.704),
        *[(Duration, text, 7200) for text in ("7200 seconds", "7200 secs", "120 mins", "2 hrs", "2 hours")],
        *[(Brightness, f"250 {unit}", 250) for unit in ("nit", "cd/m²", "cd/m2", "cd/m^2")],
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
        (Altitude, "3.048 m", 'Write "3048 m" for the first or "3.0480 m" for the second'),
        (Length, "-1.852 metres", "could mean -1852 or -1.852"),
        (Length, "1,852 miles", 'Write "1852 mi" for the first or "1.852 mi" for the second'),
        (Speed, "1.235 km/h", "could mean 1235 or 1.235"),
        (Duration, "3.600 s", "could mean 3600 or 3.6"),
        (Length, "5 ms", "unknown unit"),
        (Duration, "5 m", "unknown unit"),
        (Length, "FL200", "not a number"),
        (Length, "5'10\"", "not a number"),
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


@pytest.mark.parametrize(
    ("kind", "text", "expected"),
    [(Altitude, "3.048 M", 3.048), (Duration, "3.600 s", 3.6), (Length, "-1.500 cm", -0.015)],
)
def test_a_file_keeps_the_reading_that_format_1_gave(kind, text, expected):
    value, warning = kind.parse_stored(text)
    assert value == pytest.approx(expected)
    assert "could mean" in warning


@pytest.mark.parametrize("text", ["10.000 ft", "1,852 km", "3.048 metres", "1.235 mm"])
def test_a_file_may_not_have_an_ambiguous_length_that_format_1_refused(text):
    with pytest.raises(InputError, match="could mean"):
        Length.parse_stored(text)


def test_a_spelled_length_has_one_reading():
    assert exact_length_text(1.852, ("m",)) == "1.8520m"
    chance = random.Random(5)
    for _ in range(2000):
        length_m = chance.randrange(1000, 200_000) / 1000 * chance.choice([1, 0.3048, 1852])
        assert Length.parse(exact_length_text(length_m)) == pytest.approx(length_m, rel=1e-12)


@pytest.mark.parametrize(
    ("text", "miles"),
    [("1/2 sm", 0.5), ("1 1/2SM", 1.5), ("2-3/4 mi", 2.75), ("1/16sm", 0.0625), ("1½ sm", 1.5), ("-1 ⅛ sm", -1.125)],
)
def test_fractions(text, miles):
    assert Length.parse(text) == pytest.approx(miles * 1609.344)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        *[(text, "proper fraction") for text in ("11/2SM", "1/0 sm")],
        *[(text, "mi, sm") for text in ("1/2", "1.5/2 sm", "1/2/3 sm", "1/2.5 sm", "1/2 3 sm", "3 leagues")],
    ],
)
def test_bad_fractions(text, words):
    with pytest.raises(InputError, match=words):
        Length.parse(text)
