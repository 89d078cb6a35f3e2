"""This module is the option `--type-size`, with which the player gives the size of an unknown aircraft type."""

import argparse
import re
from contextlib import suppress
from typing import NamedTuple

from ...arguments.options import option_type
from ...core.errors import InputError, one_line, parse_choice, prefix_errors, quoted, suggest_names
from ...core.units import Length
from ...documents.output import print_message
from ...world.airframes.airframe import MAX_SIZE_M, MIN_LENGTH_M
from .tacview.given_sizes import GivenSize, remember_sizes, rows_of_type
from .tacview.recording import Recording
from .tacview.shapes import likeliest_shape_id, shape_ids

_OPTION = "--type-size"


class _Dimension(Length):
    """Holds an aircraft's span or length, in metres."""

    example = "9.5 m"
    limits = (f"{MIN_LENGTH_M} m", f"{MAX_SIZE_M} m")


class _TypedSize(NamedTuple):
    """Holds the value of one `--type-size`."""

    name: str
    span_m: float
    length_m: float
    shape: str | None = None


def add_type_size(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        _OPTION,
        type=option_type(_parse),
        action="append",
        default=[],
        metavar="TYPE=SPAN,LENGTH[,SHAPE]",
        help="the size of a type that Tally does not know, in metres or with units. It is remembered",
    )


def unknown_type_advice(type_name: str) -> list[str]:
    """Return a line on why an aircraft type has no ranges, and a line that shows the option which gives its size.

    The option has its own line so that word wrapping does not split it.
    """
    return [
        f"Tally does not know the size of {quoted(type_name)}, so it gives no ranges.",
        f'Add {_OPTION} "{_shell_safe(type_name)}=SPAN,LENGTH", in metres.',
    ]


def unknown_cockpit_advice(type_name: str) -> list[str]:
    """Return lines on what is left out for a pilot of an unknown type, and on how to name the nearest cockpit."""
    return [
        f"Tally does not know your own type, {quoted(type_name)}, so it cannot tell where only some cockpits hide him.",
        f'Add {_OPTION} "{_shell_safe(type_name)}=SPAN,LENGTH,SHAPE", in metres.',
        f"SHAPE is the type whose cockpit is most like yours: {', '.join(shape_ids())}.",
    ]


def _shell_safe(type_name: str) -> str:
    """Return a type's name without whatever a shell would act on. Punctuation does not count in a name."""
    return one_line(re.sub(r"[^\w ./+-]", " ", type_name)).lstrip("-")


def apply_type_sizes(args: argparse.Namespace, recording: Recording) -> None:
    """Give the recording's aircraft the sizes in the options, and remember those. Call this before building a world."""
    sizes = []
    for name, span_m, length_m, shape in args.type_size:
        fleet = recording.fleet
        if not (rows := rows_of_type(fleet, name)):
            hint = suggest_names(name, list(dict.fromkeys(fleet.type_names))[:30])
            raise InputError(f"{_OPTION}: no aircraft in this recording has the type {quoted(name)}. {hint}")
        shape = shape or likeliest_shape_id(fleet.airframe(rows[0]), span_m, length_m)
        sizes.append(GivenSize(name=fleet.type_names[rows[0]], span_m=span_m, length_m=length_m, shape=shape))
        recording.give_size(sizes[-1])
    remember_sizes(sizes, print_message)


def _parse(text: str) -> _TypedSize:
    """Parse text such as "Mystery Jet=9.5,14" or "Gotha=78ft,41ft,camel"."""
    name, equals, value = text.rpartition("=")
    fields = [field.strip() for field in value.split(",")]
    if not equals or len(fields) not in (2, 3) or "".join(fields[2:]).isdigit():
        raise InputError(
            f'{quoted(text)} is not a type with its span and length. Write it like "Mystery Jet=9.5,14", '
            "with a point for decimals."
        )
    span_m, length_m = map(_parse_dimension_m, fields[:2])
    with prefix_errors("the shape"):
        shape = parse_choice(fields[2], shape_ids()) if len(fields) == 3 else None
    return _TypedSize(one_line(name), span_m, length_m, shape)


def _parse_dimension_m(text: str) -> float:
    """Parse a span or a length. A bare number is in metres."""
    with suppress(ValueError):
        text = f"{float(text):g} m"
    return float(_Dimension.parse(text))
