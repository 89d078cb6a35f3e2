"""This module tests the parsing of angles, shares, times and pixels that are typed as options."""

import pytest

from game.arguments import numbers
from game.core.errors import InputError


@pytest.mark.parametrize(
    ("parse", "text", "value"),
    [
        (numbers.parse_off_axis, " 25.5 DEG ", 25.5),
        (numbers.parse_sun_and_bearing, "dusk", (-3, None)),
        (numbers.parse_sun_and_bearing, "10°, -90", (10, 270)),
        (numbers.parse_sun_and_bearing, "90,0", (90, 0)),
        (numbers.parse_sun_and_sight_line, "-6", [-6]),
        (numbers.parse_sun_and_sight_line, " \N{MINUS SIGN}.5°, 180 deg", [-0.5, 180]),
        (numbers.parse_share, "40 %", 0.4),
        (numbers.parse_share, "1", 1),
        (numbers.parse_percentage, " 7.5 % ", 0.075),
        (numbers.parse_seconds, "1.250", 1.25),
        (numbers.parse_seconds, "2 min", 120),
        (numbers.parse_pixel, "(960.7, -0.5)", (960, -1)),
    ],
)
def test_text_becomes_its_value(parse, text, value):
    assert parse(text) == value


@pytest.mark.parametrize(
    ("parse", "text", "message"),
    [
        (numbers.parse_off_axis, "-1", "from 0 to half"),
        (numbers.parse_sun_and_bearing, "-6.1", "from -6 to 90"),
        (numbers.parse_sun_and_sight_line, "90.1", "Give -6 to 90"),
        (numbers.parse_sun_and_sight_line, "30,181", "Give 0 to 180"),
        (numbers.parse_share, "40", "from 0% to 100%"),
        (numbers.parse_percentage, "0.1", "with its sign"),
        (numbers.parse_pixel, "960", "not a place"),
    ],
)
def test_bad_text_is_refused_with_its_rule(parse, text, message):
    with pytest.raises(InputError, match=message):
        parse(text)
