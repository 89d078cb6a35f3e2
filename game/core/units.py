"""This module parses quantities that people type, such as "10,000 ft", into SI units, and formats them for display."""

import math
import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import ClassVar, Literal, NamedTuple, Self

from .errors import InputError, quoted

FOOT_M = 0.3048
INCH_M = 0.0254
MILE_M = 1609.344
NM_M = 1852.0
KNOT_MPS = NM_M / 3600

# This maps each unit's usual name to its other spellings. Letter case, spaces, hyphens, dots and plurals are ignored.
_SPELLINGS = {
    "mm": "millimetre millimeter",
    "cm": "centimetre centimeter",
    "m": "metre meter mtr",
    "km": "kilometre kilometer",
    "in": "inch inches \" '' ” “ ″ ′′",
    "ft": "foot feet ' ′",
    "yd": "yard",
    "nm": "nmi nauticalmile",
    "mi": "mile statutemile",
    "sm": "",
    "kt": "kn knot ktas",
    "km/h": "kph kmh kmph km/hr kilometreperhour kilometresperhour kilometerperhour kilometersperhour",
    "mph": "mi/h mi/hr mileperhour milesperhour",
    "m/s": "mps m/sec metrepersecond metrespersecond meterpersecond meterspersecond",
    "ft/s": "fps ft/sec footpersecond feetpersecond",
    "s": "sec second",
    "min": "minute",
    "h": "hr hour",
    "nits": "nit cd/m² cd/m2 cd/m^2 cd/sqm candelapersquaremetre candelaspersquaremetre candelapersquaremeter "
    "candelaspersquaremeter",
}
_UNITS = {
    spelling + plural: unit
    for unit, others in _SPELLINGS.items()
    for spelling in (unit, *others.split())
    for plural in ("", "s")
    if len(spelling) > 1 or not plural  # Otherwise "ms" would be read as metres.
}
_LARGE_UNITS = ("km", "nm", "mi", "sm", "h")  # Users do not write thousands of these, so "1.852 km" is a decimal.

_QUANTITY = re.compile(r"([-+−]?)\s*([0-9.](?:[0-9.,\s']*[0-9.])?)\s*(e[-+]?[0-9]{1,3})?([^0-9,]*2?)")
_FRACTION = re.compile(r"(?<![^-+−])(?:([0-9]+)[\s-]+)?([0-9]+)[/⁄]([0-9]+)(?![0-9.])")
_PLAIN = re.compile(r"[0-9]+\.?[0-9]*|\.[0-9]+")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}([,\s'])[0-9]{3}(\1[0-9]{3})*(\.[0-9]*)?")
_AMBIGUOUS_NUMBER = re.compile(r"([1-9][0-9]{0,2})([.,])([0-9]{3})")
_MAX_TEXT_LENGTH = 40


class _AmbiguousNumberError(InputError):
    """Reports a number such as "3.048", whose separator could be a decimal mark or a thousands separator."""

    # Files of format version 1 accepted some such numbers. This is the value that they meant, as unambiguous text, or
    # None if that version rejected the number too.
    format_1_reading: str | None = None


def unambiguous_decimal(number: str) -> str:
    """Append a zero to a number such as "3.048", so that its three decimals cannot be read as thousands."""
    return f"{number}0" if "." in number and _AMBIGUOUS_NUMBER.fullmatch(number) else number


def _strip_grouping(digits: str, unit: str) -> str:
    """Return a number's digits without thousands separators, or raise InputError for a malformed number."""
    if _PLAIN.fullmatch(digits):
        return digits
    if _GROUPED.fullmatch(digits):
        return re.sub(r"[,\s']", "", digits)
    if re.fullmatch(r"[0-9]+,[0-9]+", digits):
        raise InputError(f'"{digits} {unit}" has a decimal comma. Write "{digits.replace(",", ".")} {unit}".')
    raise InputError(f'{quoted(digits)} is not a number. Write it like "1.5" or "10,000".')


def _fraction_to_decimal(typed: str) -> str:
    """Replace a fraction such as "1 1/2" or "1½" with a decimal. Weather reports give visibility in that form."""
    typed = re.sub("(?<=[0-9])(?=[¼-¾⅐-⅞])", " ", typed)
    typed = re.sub("[¼-¾⅐-⅞]", lambda sign: unicodedata.normalize("NFKC", sign[0]), typed)
    if not (found := _FRACTION.search(typed)):
        return typed
    whole, numerator, denominator = map(int, found.groups("0"))
    if numerator >= denominator:  # "11/2" is often 1 1/2 with the space lost.
        raise InputError(f'{quoted(found[0])} is not a proper fraction. Write it like "1 1/2" or "1.5".')
    return typed.replace(found[0], f"{whole + numerator / denominator:.17e}", 1)


def _format_1_accepted(digits: str, spelling: str) -> bool:
    """Return whether version 1 of Tally's file formats accepted this ambiguous number with this unit spelling."""
    if spelling in ("ft", "m", "kt", "km/h", "nits"):
        return not digits.endswith("0")
    return spelling in ("cm", "in", "m/s", "s", "min", "nit")


class Quantity(float):
    """Holds a value in SI units that was parsed from text with a unit. Subclasses set the allowed units and range."""

    units: ClassVar[dict[str, float]]  # This gives the size of each unit in SI.
    example: ClassVar[str]  # Error messages show this valid value.
    limits: ClassVar[tuple[str, str]]  # These are the lowest and the highest allowed value, as text.

    @classmethod
    def _to_si(cls, text: object) -> float:
        hint = f'Write it like "{cls.example}", in {", ".join(cls.units)}.'
        typed = str(text).strip().lower().replace("’", "'")
        found = _QUANTITY.fullmatch(_fraction_to_decimal(typed)) if len(typed) <= _MAX_TEXT_LENGTH else None
        if found is None:
            raise InputError(f"{quoted(text)} is not a number with a unit. {hint}")
        sign, digits, exponent, spelling = found.groups("")
        sign = sign.replace("−", "-")
        unit = _UNITS.get(re.sub(r"[\s.-]", "", spelling), "")
        if unit not in cls.units:
            raise InputError(f"{quoted(text)} has {'an unknown' if spelling else 'no'} unit. {hint}")
        if not exponent:
            cls._reject_ambiguous(sign, digits, unit, spelling.strip())
        return float(sign + _strip_grouping(digits, unit) + exponent) * cls.units[unit]

    @classmethod
    def _reject_ambiguous(cls, sign: str, digits: str, unit: str, spelling: str) -> None:
        """Raise an error if the number's meaning depends on the reader's locale.

        To a German, "3.048 m" is 3048 m and "1,852 km" is one nautical mile. "10,000 ft" and "1.852 km" are accepted.
        """
        if not (ambiguous := _AMBIGUOUS_NUMBER.fullmatch(digits)):
            return
        whole, separator, rest = ambiguous.groups()
        as_thousands = f"{sign}{whole}{rest}"
        as_decimal = f"{float(f'{whole}.{rest}'):g}"
        if unit in _LARGE_UNITS:
            is_ambiguous = separator == "," and rest != "000"
            decimal_text = f"{sign}{as_decimal} {unit}"
        else:
            is_ambiguous = separator == "." and cls._in_range(float(as_thousands) * cls.units[unit])
            decimal_text = f"{sign}{unambiguous_decimal(as_decimal)} {unit}"
        if is_ambiguous:
            error = _AmbiguousNumberError(
                f'"{sign}{digits} {unit}" could mean {as_thousands} or {sign}{as_decimal}. '
                f'Write "{as_thousands} {unit}" for the first or "{decimal_text}" for the second.'
            )
            error.format_1_reading = decimal_text if _format_1_accepted(digits, spelling) else None
            raise error

    @classmethod
    @cache
    def limits_si(cls) -> tuple[float, float]:
        """Return the lowest and the highest allowed value, in SI units."""
        return cls._to_si(cls.limits[0]), cls._to_si(cls.limits[1])

    @classmethod
    def _in_range(cls, value: float) -> bool:
        low, high = cls.limits_si()
        return low <= value <= high

    @classmethod
    def parse(cls, text: object) -> Self:
        """Parse text such as "3 nm". Raise InputError if it is malformed, ambiguous or out of range."""
        if not cls._in_range(value := cls._to_si(text)):
            raise InputError(f"{quoted(text)} is out of range. Use {' to '.join(cls.limits)}.")
        return cls(value)

    @classmethod
    def parse_stored(cls, text: object) -> tuple[Self, str | None]:
        """Parse a value from a file, and return it with a warning message or None.

        Unlike `parse`, this accepts an ambiguous number that file format 1 accepted, with the same meaning as it had.
        """
        try:
            return cls.parse(text), None
        except _AmbiguousNumberError as error:
            if error.format_1_reading is None or not cls._in_range(value := cls._to_si(error.format_1_reading)):
                raise
            return cls(value), f"{error} The second is in use."


class Length(Quantity):
    """Holds a signed length, in metres."""

    units: ClassVar = {
        "mm": 0.001,
        "cm": 0.01,
        "m": 1.0,
        "km": 1000.0,
        "in": INCH_M,
        "ft": FOOT_M,
        "nm": NM_M,
        "mi": MILE_M,
        "sm": MILE_M,
        "yd": 0.9144,
    }
    example = "3 nm"
    limits = ("-2000 nm", "2000 nm")


class Distance(Length):
    """Holds a length that cannot be negative, in metres."""

    limits = ("0 m", "2000 nm")


class Altitude(Length):
    """Holds an altitude, in metres. It may also be typed as a flight level, such as "FL100"."""

    example = "10000 ft"
    limits = ("0 ft", "100,000 ft")

    @classmethod
    def _to_si(cls, text: object) -> float:
        flight_level = re.fullmatch(r"fl[\s-]*([0-9]{1,4})", str(text).strip().lower())
        return int(flight_level[1]) * 100 * FOOT_M if flight_level else super()._to_si(text)


class Speed(Quantity):
    """Holds a speed, in metres per second."""

    units: ClassVar = {"kt": KNOT_MPS, "km/h": 1 / 3.6, "mph": MILE_M / 3600, "m/s": 1.0, "ft/s": FOOT_M}
    example = "350 kt"
    limits = ("0 kt", "3000 kt")


class Duration(Quantity):
    """Holds a duration, in seconds."""

    units: ClassVar = {"s": 1.0, "min": 60.0, "h": 3600.0}
    example = "90 s"
    limits = ("0 s", "1000 h")


UnitSystem = Literal["aviation", "metric"]


class Unit(NamedTuple):
    """Holds a unit in which quantities are displayed."""

    name: str
    size: float  # This is in SI units.


class _DisplayUnits(NamedTuple):
    """Holds one unit system's display units. Ranges use `near` below `far_from_m`, and `far` from there up."""

    far: Unit
    near: Unit
    speed: Unit
    far_from_m: float


_SYSTEMS: dict[UnitSystem, _DisplayUnits] = {
    "aviation": _DisplayUnits(Unit("nm", NM_M), Unit("ft", FOOT_M), Unit("kt", KNOT_MPS), NM_M / 2 - 0.5),
    "metric": _DisplayUnits(Unit("km", 1000.0), Unit("m", 1.0), Unit("km/h", 1 / 3.6), 995.0),
}
_system: UnitSystem = "aviation"  # This setting is global to the program, like a locale.


def set_unit_system(system: UnitSystem) -> None:
    """Set the unit system in which the whole program displays ranges, altitudes and speeds."""
    global _system
    _system = system


def current_unit_system() -> UnitSystem:
    return _system


def range_unit() -> Unit:
    """Return the current unit for long ranges: nautical miles or kilometres."""
    return _SYSTEMS[_system].far


def height_unit() -> Unit:
    """Return the current unit for altitudes and short ranges: feet or metres."""
    return _SYSTEMS[_system].near


def range_text(range_m: float) -> str:
    """Format a range as a pilot would say it: in feet or metres if it is short, or else nautical miles or km."""
    if range_m < _SYSTEMS[_system].far_from_m:
        return altitude_text(range_m)
    name, size_m = range_unit()
    return f"{range_m / size_m:,.{1 if range_m < 99.95 * size_m else 0}f} {name}"


def altitude_text(altitude_m: float) -> str:
    name, size_m = height_unit()
    return f"{round(altitude_m / size_m, -1):,.0f} {name}"


def speed_text(speed_mps: float) -> str:
    name, size_mps = _SYSTEMS[_system].speed
    return f"{speed_mps / size_mps:,.0f} {name}"


def exact_length_text(length_m: float, units: Sequence[str] = ("nm", "ft", "km", "m", "mi"), gap: str = "") -> str:
    """Format a length in the unit that needs the fewest significant digits and still parses to the same value.

    Earlier units win a tie. `gap` goes between the number and the unit.
    """
    numbers = [(f"{length_m / Length.units[unit]:.12g}", unit) for unit in units]
    exact = [
        (number, unit)
        for number, unit in numbers
        if math.isclose(float(number) * Length.units[unit], length_m, rel_tol=1e-14)
    ]
    number, unit = min(
        exact, key=lambda each: len(each[0].replace(".", "").strip("0")), default=(repr(float(length_m)), "m")
    )
    return f"{number if unit in _LARGE_UNITS else unambiguous_decimal(number)}{gap}{unit}"


def fine_range_text(range_m: float, beside_m: float | None = None) -> str:
    """Format a range as `range_text` does, but with a second decimal where one decimal would hide a 5% difference.

    If `beside_m` is given, that range decides whether there is a second decimal, so that the two can be compared.
    """
    name, size_m = range_unit()
    fine = 0.5 <= (beside_m or range_m) / size_m < 1.995
    return f"{range_m / size_m:.2f} {name}" if fine else range_text(range_m)
