"""Checks of a caller's arguments. A message names a parameter in backticks, and a command puts its option there."""

import math
import os
import reprlib
from collections.abc import Iterable, Mapping, Sequence, Set
from numbers import Integral, Real
from typing import Any, TypeVar

import numpy as np

from ..core.errors import InputError, quoted, suggest_names
from ..core.units import Quantity
from ..optics.screen import MAX_PIXELS, MAX_SIDE_PX
from ..world.level import UNLIMITED_VISIBILITY_M, VisibilityDistance

Word = TypeVar("Word", bound=str)
Name = str | os.PathLike[str]  # an id or a path


def wrong(parameter: str, value: object, wanted: str) -> InputError:
    return InputError(f"`{parameter}`: {reprlib.repr(value)} will not do. Give {wanted}.")


def number(parameter: str, value: Any, least: float, most: float) -> float:
    """NaN lies in no range."""
    if isinstance(value, bool) or not isinstance(value, Real) or not least <= value <= most:  # type: ignore[operator]
        raise wrong(parameter, value, f"a number from {least:,.10g} to {most:,.10g}")
    return float(value)


def quantity(parameter: str, value: object, kind: type[Quantity]) -> float:
    """In SI, within the limits that a typed one has."""
    return number(parameter, value, *map(kind.parse, kind.limits))


def visibility(value: object) -> float:
    return (
        UNLIMITED_VISIBILITY_M
        if isinstance(value, Real) and value == math.inf
        else quantity("visibility_m", value, VisibilityDistance)
    )


def whole(parameter: str, value: object, least: int, most: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or not least <= int(value) <= most:
        raise wrong(parameter, value, f"a whole number from {least} to {most}")
    return int(value)


def switches(**values: object) -> None:
    for parameter, value in values.items():
        if not isinstance(value, bool | np.bool):
            raise wrong(parameter, value, "True or False")


def text(parameter: str, value: object, wanted: str) -> str:
    if not isinstance(value, str):
        raise wrong(parameter, value, wanted)
    return value


def name(parameter: str, value: object, wanted: str = "an id or the path of a .toml file") -> str:
    return text(parameter, os.fspath(value) if isinstance(value, os.PathLike) else value, wanted)


def word(parameter: str, value: object, choices: Sequence[Word]) -> Word:
    """In any letter case."""
    typed = text(parameter, value, f"one of {', '.join(choices)}").strip().lower()
    for choice in choices:
        if choice == typed:
            return choice
    raise InputError(f"`{parameter}`: {quoted(value)} is not known. {suggest_names(typed, choices)}")


def several(parameter: str, value: object, wanted: str, count: int | None = None) -> list[Any]:
    """From a list, an array or anything else that has an order."""
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, str | bytes | Set | Mapping) or not isinstance(value, Iterable):
        raise wrong(parameter, value, wanted)
    items = list(value)
    if count not in (None, len(items)):
        raise wrong(parameter, value, wanted)
    return items


def size(parameter: str, value: object) -> tuple[int, int]:
    sides = several(parameter, value, "a width and a height in pixels, such as (1920, 1080)", 2)
    width_px, height_px = (whole(parameter, side, 1, MAX_SIDE_PX) for side in sides)
    if width_px * height_px > MAX_PIXELS:
        raise wrong(parameter, value, f"at most {MAX_PIXELS // 1_000_000} million pixels in all")
    return width_px, height_px
