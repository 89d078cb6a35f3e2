"""This module sets up argparse for a command, so that a mistake raises InputError and no option is silently lost."""

import argparse
import math
import re
from collections.abc import Callable, Sequence
from typing import Any, NoReturn, get_args

from ..core.errors import InputError
from ..core.formatting import upper_first
from ..core.units import UnitSystem, set_unit_system
from ..documents.output import print_output
from ..optics.settings import stored_settings
from .options import add_choice


def parse_options(
    program: str, summary: str, configure: Callable[[argparse.ArgumentParser], None], words: Sequence[str]
) -> argparse.Namespace:
    """Parse the options that `configure` adds, and apply `--units`, which every command has."""
    parser = _CommandParser(prog=program, description=f"{upper_first(summary)}.", allow_abbrev=False)
    configure(parser)
    about = "for what people read (default: your setting)"
    add_choice(parser, "--units", *get_args(UnitSystem), about=about, default=False)
    args = parser.parse_args(words)
    set_unit_system(args.units or stored_settings().units)
    return args


class _CommandParser(argparse.ArgumentParser):
    """Parses a command's options, and raises InputError where argparse would print its usage and exit."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.register("action", None, _StoreOnce)  # This applies to every option that names no other action.
        self._negative_number_matcher = re.compile(r"-\.?[0-9]")  # Otherwise argparse would take -3,20 for an option.

    def print_help(self, _: object = None) -> None:
        print_output(self.format_help())

    def error(self, message: str) -> NoReturn:
        hint = "" if message.endswith(".") else f". See {self.prog} --help."
        raise InputError(message.removeprefix("argument ") + hint)


class _StoreOnce(argparse.Action):
    """Stores an option's value, and refuses a different second value that would silently replace it."""

    _given = False

    def __call__(self, _: object, namespace: argparse.Namespace, value: object, option: str | None = None) -> None:
        if self._given and not _same_value(getattr(namespace, self.dest), value):
            raise argparse.ArgumentError(self, "is given twice, with different values. This command takes only one.")
        self._given = True
        setattr(namespace, self.dest, value)


def _same_value(first: object, second: object) -> bool:
    if isinstance(first, float) and isinstance(second, float):
        return math.isclose(first, second)  # "70 cm" and "0.7 m" differ in the last bit.
    return first == second
