"""This module checks the values that are passed to the API, and holds the rules that the command line shares with it.

A check takes the parameter's name and its value. It returns the value as a plain Python type, or raises an InputError
that carries the parameter, so that the API can show `fov_deg` where the command line shows --fov.
"""

import math
import os
import reprlib
from collections.abc import Iterable, Mapping, Sequence, Set
from numbers import Integral, Real
from typing import Any

import numpy as np

from ..core.errors import Choice, InputError, Parameter, parse_choice, prefix_errors
from ..core.units import Quantity
from ..optics.screen import MAX_PIXELS, MAX_SIDE_PX
from ..world.level import MIN_SUN_ELEVATION_DEG, UNLIMITED_VISIBILITY_M, VisibilityDistance

IdOrPath = str | os.PathLike[str]  # This is an id or a path.

SUN_ELEVATION_LIMITS_DEG = (MIN_SUN_ELEVATION_DEG, 90)
SUN_FROM_SIGHT_LINE_LIMITS_DEG = (0, 180)

# This maps a name in the API to what a user of the command line writes in its place.
_OPTIONS = {
    "aircraft": "--aircraft",
    "diagonal_m": "--screen",
    "distance_m": "--distance",
    "fov_deg": "--fov",
    "level": "LEVEL, with no option before it",
    "model": "--model",
    "off_axis_deg": "--off-axis",
    "own": "--from",
    "render_frame": "play, shot, debrief or check",
    "select": "--select",
    "size_px": "--size",
    "time_s": "--time",
    "view": "--view",
}


def parameter(name: str) -> Parameter:
    """Return the part of an error message that names an API parameter, or its option on the command line."""
    return Parameter(name, _OPTIONS.get(name))


def refusal_text(value_text: str, expected: str) -> str:
    """Return the message for an unusable value. `expected` is a phrase such as "a number from 1 to 9"."""
    return f"{value_text} will not do. Give {expected}."


def bad_value(name: str, value: object, expected: str) -> InputError:
    """Return the error for a parameter's unusable value. `expected` is a phrase such as "a number from 1 to 9"."""
    return InputError(parameter(name), ": ", refusal_text(reprlib.repr(value), expected))


def is_within(value: Any, limits: tuple[float, float]) -> bool:
    """Return whether the value is a number within the inclusive (low, high) limits. NaN and booleans never are."""
    low, high = limits
    return bool(not isinstance(value, bool) and isinstance(value, Real) and low <= value <= high)  # type: ignore[operator]


def require_whole_number(value: Any, limits: tuple[int, int], value_text: str) -> int:
    """Return a whole number that is within the inclusive limits, or raise an InputError that shows `value_text`."""
    if not isinstance(value, Integral) or not is_within(value, limits):
        raise InputError(refusal_text(value_text, "a whole number from {} to {}".format(*limits)))
    return int(value)


def number(name: str, value: Any, limits: tuple[float, float]) -> float:
    """Check that the value is a number within the inclusive (low, high) limits."""
    if not is_within(value, limits):
        raise bad_value(name, value, "a number from {:,.10g} to {:,.10g}".format(*limits))
    return float(value)


def whole_number(name: str, value: object, limits: tuple[int, int]) -> int:
    """Check that the value is a whole number within the inclusive (low, high) limits."""
    with prefix_errors(parameter(name)):
        return require_whole_number(value, limits, reprlib.repr(value))


def quantity(name: str, value: object, kind: type[Quantity]) -> float:
    """Check that a number in SI units is within the limits that `kind` sets for typed text."""
    return number(name, value, kind.limits_si())


def visibility(value: object) -> float:
    """Check the parameter `visibility_m`, for which infinity means unlimited."""
    if isinstance(value, Real) and value == math.inf:
        return UNLIMITED_VISIBILITY_M
    return quantity("visibility_m", value, VisibilityDistance)


def booleans(**values: object) -> None:
    """Check that each keyword's value is True or False."""
    for name, value in values.items():
        if not isinstance(value, bool | np.bool):
            raise bad_value(name, value, "True or False")


def text(name: str, value: object, expected: str) -> str:
    """Check that the value is a string. `expected` describes a good value, for the message."""
    if not isinstance(value, str):
        raise bad_value(name, value, expected)
    return value


def id_or_path(name: str, value: object, expected: str = "an id or the path of a .toml file") -> str:
    """Check that the value is a string or a path, and return it as a string."""
    return text(name, os.fspath(value) if isinstance(value, os.PathLike) else value, expected)


def choice(name: str, value: object, choices: Sequence[Choice]) -> Choice:
    """Return the choice that the value names, in any letter case."""
    typed = text(name, value, f"one of {', '.join(choices)}")
    with prefix_errors(parameter(name)):
        return parse_choice(typed, choices)


def sequence(name: str, value: object, expected: str, length: int | None = None) -> list[Any]:
    """Return the items of a list, an array or any other ordered iterable, checking their number if one is given."""
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, str | bytes | Set | Mapping) or not isinstance(value, Iterable):
        raise bad_value(name, value, expected)
    items = list(value)
    if length not in (None, len(items)):
        raise bad_value(name, value, expected)
    return items


def size(name: str, value: object) -> tuple[int, int]:
    """Check that the value is a picture's width and height in pixels, and is not too large to draw."""
    sides = sequence(name, value, "a width and a height in pixels, such as (1920, 1080)", 2)
    width_px, height_px = (whole_number(name, side, (1, MAX_SIDE_PX)) for side in sides)
    if width_px * height_px > MAX_PIXELS:
        raise bad_value(name, value, f"at most {MAX_PIXELS // 1_000_000} million pixels in all")
    return width_px, height_px
