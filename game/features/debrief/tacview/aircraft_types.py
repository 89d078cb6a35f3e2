"""This module interprets a recorded object's Name and Type: whether it is an aircraft, and of what type and size."""

import re
import tomllib
from collections.abc import Container
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple


class KnownType(NamedTuple):
    """Holds the real size of an aircraft type, and the id of the built-in airframe that is used to draw it."""

    airframe: str  # This is "" for a helicopter.
    span_m: float = 0  # This is 0 if the airframe is exactly this type, and for a helicopter.
    length_m: float = 0
    is_helicopter: bool = False


DEFAULT_HELICOPTER_LENGTH_M = 13.0
_NOT_AIRCRAFT = re.compile(
    r"weapons\.|(aim|agm|gbu|cbu|mk|fab|kab|kh|r|sa|sam|rim|mim|bmp|btr|zsu|cvn|cv)[-_ ]?[0-9]|t-?(55|72|80|90)"
    r"|.*(bullseye|waypoint|flare|chaff|missile|rocket|bomb\b|shell|parachut|carrier|truck|\btank\b)",
    re.IGNORECASE,
)


def _read_known_types() -> dict[str, KnownType]:
    """Read the table of aircraft types, and return it keyed by normalised name."""
    table = tomllib.loads(Path(__file__).with_name("aircraft_types.toml").read_text(encoding="utf-8"))
    known_types: dict[str, KnownType] = {}
    for airframe, rows in table["aeroplanes"].items():
        for row in rows:
            known = KnownType(airframe, row.get("span_m", 0), row.get("length_m", 0))
            known_types |= dict.fromkeys(row["names"], known)
    for row in table["helicopters"]:
        known_types |= dict.fromkeys(row["names"], KnownType("", length_m=row["length_m"], is_helicopter=True))
    return known_types


KNOWN_TYPES = _read_known_types()


def _split_words(name: str) -> list[str]:
    """Split a name into runs of letters and runs of digits, in lower case."""
    return re.findall(r"[^\W\d_]+|\d+", name.casefold()[:80])


def normalise_name(name: str) -> str:
    """Return a type name in lower case, with only its letters and digits."""
    return "".join(_split_words(name))


def match_type_name(name: str, candidates: Container[str]) -> str | None:
    """Return the normalised candidate that matches earliest in `name`, preferring the longest, or else None.

    A match begins at the start of a word and never splits a number. So "f16" matches "F-16C_50" and
    "General Dynamics F-16", and "f1" matches neither.
    """
    words = _split_words(name)
    for first in range(len(words)):
        parts = [part for word in words[first:] for part in ([word] if word.isdigit() else word)]
        for count in range(len(parts), 0, -1):
            if (start := "".join(parts[:count])) in candidates:
                return start
    return None


@lru_cache(maxsize=1024)
def known_type(name: str) -> KnownType | None:
    """Return the known aircraft type that a recorded Name matches, or None."""
    return KNOWN_TYPES.get(match_type_name(name, KNOWN_TYPES) or "")


def type_tags(type_text: str) -> set[str]:
    """Split a Type property, such as "Air+FixedWing", into lower-case tags."""
    return set(type_text.lower().replace(" ", "").split("+"))


def is_aircraft(type_text: str) -> bool:
    """Return whether a Type property describes an aircraft. A parachutist also has the tag Air, but is excluded."""
    present_tags = type_tags(type_text)
    return bool(present_tags & {"fixedwing", "rotorcraft"}) or present_tags - {"light", "medium", "heavy"} == {"air"}


def is_non_aircraft_name(name: str) -> bool:
    """Return whether the Name of an object with no Type shows that it is a weapon, vehicle or other non-aircraft."""
    return _NOT_AIRCRAFT.match(name) is not None and not known_type(name)
