"""This module parses the numbers that are typed as options with no unit of length: angles, shares, times and pixels."""

import re

from ..core.errors import InputError, quoted
from ..core.units import Duration, unambiguous_decimal
from ..world.weather import expand_time_of_day
from .checks import SUN_ELEVATION_LIMITS_DEG, SUN_FROM_SIGHT_LINE_LIMITS_DEG, is_within, refusal_text

_DECIMAL = r"[0-9]{1,3}(?:\.[0-9]{1,20})?"
_DEGREE_SIGN = r"\s*(?:°|deg)?\s*"
_MINUS_SIGN = "\N{MINUS SIGN}"
_ELEVATIONS_TEXT = "{} to {}".format(*SUN_ELEVATION_LIMITS_DEG)


def parse_off_axis(text: str) -> float:
    """Return the degrees in text such as "25" or "25°". The limit depends on the screen, so it is not checked here."""
    (degrees,) = _match(rf"({_DECIMAL}){_DEGREE_SIGN}", text, "degrees from 0 to half the field of view, such as 25")
    return float(degrees)


def parse_sun_and_bearing(text: str) -> tuple[float, float | None]:
    """Return the sun's elevation and its bearing in degrees. The bearing is None if it is left out.

    >>> parse_sun_and_bearing("dusk"), parse_sun_and_bearing("10 deg, \N{MINUS SIGN}90°")
    ((-3.0, None), (10.0, 270.0))
    """
    expected = f"an elevation from {_ELEVATIONS_TEXT} degrees, and a bearing if you like, such as 10,270"
    elevation_deg, *bearing_deg = _sun_angles(text, expected)
    if not is_within(elevation_deg, SUN_ELEVATION_LIMITS_DEG):
        raise _refusal(text, expected)
    return elevation_deg, bearing_deg[0] % 360 if bearing_deg else None


def parse_sun_and_sight_line(text: str) -> list[float]:
    """Return the sun's elevation in degrees, followed by its angle from the line of sight if that is given.

    >>> parse_sun_and_sight_line("-3"), parse_sun_and_sight_line(" \N{MINUS SIGN}2.5°, 20 deg")
    ([-3.0], [-2.5, 20.0])
    """
    expected = (
        "the sun's elevation in degrees, such as -3, or an hour, such as dusk, "
        "or that and its angle from the line of sight, such as 30,5"
    )
    angles_deg = _sun_angles(text, expected)
    if not is_within(angles_deg[0], SUN_ELEVATION_LIMITS_DEG):
        raise InputError(f"an elevation of {angles_deg[0]:g}° is out of range. Give {_ELEVATIONS_TEXT}.")
    if len(angles_deg) > 1 and not is_within(angles_deg[1], SUN_FROM_SIGHT_LINE_LIMITS_DEG):
        low, high = SUN_FROM_SIGHT_LINE_LIMITS_DEG
        raise InputError(f"{angles_deg[1]:g}° from the line of sight is out of range. Give {low} to {high}.")
    return angles_deg


def parse_share(text: str) -> float:
    """Return a fraction from 0 to 1, from text such as "40%" or "0.4"."""
    expected = "a share from 0% to 100%, such as 40%"
    digits, percent_sign = _match(rf"([-+]?{_DECIMAL})\s*(%?)", text, expected)
    share = float(digits) / 100 if percent_sign else float(digits)
    if not is_within(share, (0, 1)):
        raise _refusal(text, expected)
    return share


def parse_percentage(text: str) -> float:
    """Return a percentage as a fraction. The sign is required, because 0.1 could mean a tenth or a thousandth.

    >>> parse_percentage("10%"), parse_percentage(" 7.5 % ")
    (0.1, 0.075)
    """
    (digits,) = _match(rf"({_loose_decimal(6)})\s*%", text, "a percentage with its sign, such as 10%")
    return float(f"{digits}e-2")


def parse_seconds(text: str) -> float:
    """Return the seconds in a duration such as "2 min". A bare number is in seconds, and its point is a decimal one."""
    has_unit = text.strip(" .")[-1:].isalpha()
    return float(Duration.parse(text if has_unit else f"{unambiguous_decimal(text.strip())} s"))


def parse_pixel(text: str) -> tuple[int, int]:
    """Return the pixel (x, y) in text such as "960,540". Fractions, as `shot --json` gives them, are rounded down."""
    coordinate = r"\s*(-?[0-9]{1,9}(?:\.[0-9]*)?)\s*"
    if not (found := re.fullmatch(rf"\s*\(?{coordinate}[,;x×\s]{coordinate}\)?\s*", text, re.IGNORECASE)):
        raise InputError(f"{quoted(text)} is not a place. Give pixels across and down from the top left, like 960,540.")
    return int(float(found[1]) // 1), int(float(found[2]) // 1)


def _loose_decimal(max_whole_digits: int) -> str:
    """Return a pattern for a decimal that may have no digits on one side of its point, such as ".5" or "5."."""
    return rf"(?:[0-9]{{1,{max_whole_digits}}}(?:\.[0-9]{{0,20}})?|\.[0-9]{{1,20}})"


def _sun_angles(text: str, expected: str) -> list[float]:
    """Return one angle, or two that a comma separates. The first may be the name of a time of day, such as "dusk"."""
    angle_pattern = rf"([-+{_MINUS_SIGN}]?{_loose_decimal(3)}){_DEGREE_SIGN}"
    pattern = rf"\s*{angle_pattern}(?:,\s*{angle_pattern})?\s*"
    if not (found := re.fullmatch(pattern, expand_time_of_day(text), re.IGNORECASE)):
        raise _refusal(text, expected)
    # Adding 0 turns -0 into 0.
    return [float(digits.replace(_MINUS_SIGN, "-")) + 0 for digits in found.groups() if digits]


def _match(pattern: str, text: str, expected: str) -> tuple[str, ...]:
    """Return the groups of a pattern that matches the whole text, apart from spaces at its ends."""
    if not (found := re.fullmatch(pattern, text.strip(), re.IGNORECASE)):
        raise _refusal(text, expected)
    return found.groups()


def _refusal(text: str, expected: str) -> InputError:
    return InputError(refusal_text(quoted(text), expected))
