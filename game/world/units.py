"""Quantities as people type them, such as "10,000 ft", read into SI and written back."""

import math
import re
from collections.abc import Sequence
from typing import ClassVar, Self

from ..errors import InputError, quoted

FOOT_M = 0.3048
INCH_M = 0.0254
MILE_M = 1609.344
NM_M = 1852.0
KNOT_MPS = NM_M / 3600

_QUANTITY = re.compile(r"([-+−]?)\s*([0-9.][0-9.,\s']*)(e[-+]?[0-9]{1,3})?\s*([a-z/]*)")
_PLAIN = re.compile(r"[0-9]+\.?[0-9]*|\.[0-9]+")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}([,\s'])[0-9]{3}(\1[0-9]{3})*(\.[0-9]*)?")
_SMALL_UNITS = ("ft", "m", "kt", "km/h", "nits")  # of which people write thousands
_LARGE_UNITS = ("km", "nm", "mi")
_LONGEST_TEXT = 40


def _read_digits(digits: str, unit: str) -> str:
    """The digits with no grouping. Refuses any that Europe and America would read differently."""
    if two_ways := re.fullmatch(r"([1-9][0-9]{0,2})([.,])([0-9]{3})", digits):
        whole, mark, rest = two_ways.groups()
        # "10.000 ft" is ten thousand to a German and "1,852 km" is one mile; "10,000 ft" and "1.852 km" are safe.
        if (mark == "." and unit in _SMALL_UNITS and rest.endswith("0")) or (
            mark == "," and unit in _LARGE_UNITS and rest != "000"
        ):
            small = float(f"{whole}.{rest}")
            raise InputError(f'"{digits} {unit}" could mean {whole}{rest} or {small:g}. Write the one that you mean.')
    if _PLAIN.fullmatch(digits):
        return digits
    if _GROUPED.fullmatch(digits):
        return re.sub(r"[,\s']", "", digits)
    if re.fullmatch(r"[0-9]+,[0-9]+", digits):
        raise InputError(f'"{digits} {unit}" has a decimal comma. Write "{digits.replace(",", ".")} {unit}".')
    raise InputError(f'{quoted(digits)} is not a number. Write it like "1.5" or "10,000".')


class Quantity(float):
    """A value in SI that was typed with its unit. A subclass states the units and the range allowed."""

    units: ClassVar[dict[str, float]]
    example: ClassVar[str]
    limits: ClassVar[tuple[str, str]]

    @classmethod
    def _to_si(cls, text: object) -> float:
        fix = f'Write it like "{cls.example}", in {", ".join(cls.units)}.'
        typed = str(text).strip().lower()
        found = _QUANTITY.fullmatch(typed) if len(typed) <= _LONGEST_TEXT else None
        if found is None:
            raise InputError(f"{quoted(text)} is not a number with a unit. {fix}")
        sign, digits, exponent, unit = found.groups("")
        if unit not in cls.units:
            raise InputError(f"{quoted(text)} has {'an unknown' if unit else 'no'} unit. {fix}")
        return float(sign.replace("−", "-") + _read_digits(digits.strip(), unit) + exponent) * cls.units[unit]

    @classmethod
    def parse(cls, text: object) -> Self:
        value = cls._to_si(text)
        low, high = cls.limits
        if not cls._to_si(low) <= value <= cls._to_si(high):
            raise InputError(f"{quoted(text)} is out of range. Use {low} to {high}.")
        return cls(value)


class Length(Quantity):
    """Metres, either side of an origin."""

    units: ClassVar = {"cm": 0.01, "m": 1.0, "km": 1000.0, "in": INCH_M, "ft": FOOT_M, "nm": NM_M, "mi": MILE_M}
    example = "3 nm"
    limits = ("-2000 nm", "2000 nm")


class Distance(Length):
    limits = ("0 m", "2000 nm")


class Altitude(Length):
    example = "10000 ft"
    limits = ("0 ft", "100,000 ft")


class Speed(Quantity):
    """Metres a second."""

    units: ClassVar = {"kt": KNOT_MPS, "km/h": 1 / 3.6, "m/s": 1.0}
    example = "350 kt"
    limits = ("0 kt", "3000 kt")


class Duration(Quantity):
    """Seconds."""

    units: ClassVar = {"s": 1.0, "min": 60.0, "h": 3600.0}
    example = "90 s"
    limits = ("0 s", "1000 h")


def range_text(range_m: float) -> str:
    """A range as a pilot would say it: feet close in, then nautical miles."""
    if range_m < NM_M / 2 - 0.5:
        return f"{round(range_m / FOOT_M, -1):,.0f} ft"
    return f"{range_m / NM_M:,.{1 if range_m < 99.95 * NM_M else 0}f} nm"


def altitude_text(altitude_m: float) -> str:
    return f"{round(altitude_m / FOOT_M, -1):,.0f} ft"


def speed_text(speed_mps: float) -> str:
    return f"{speed_mps / KNOT_MPS:,.0f} kt"


def spelled(length_m: float, units: Sequence[str] = ("nm", "ft", "km", "m", "mi"), gap: str = "") -> str:
    """The roundest way to type a length that reads back as the same number. Earlier units win a tie."""
    numbers = [(f"{length_m / Length.units[unit]:.12g}", unit) for unit in units]
    exact = [
        (number, unit)
        for number, unit in numbers
        if math.isclose(float(number) * Length.units[unit], length_m, rel_tol=1e-14)
    ]
    return gap.join(
        min(exact, key=lambda each: len(each[0].replace(".", "").strip("0")), default=(repr(float(length_m)), "m"))
    )
