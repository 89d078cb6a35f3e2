"""This module defines the error and the warning that users see, with helpers for writing their messages."""

import difflib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple, TypeVar

Choice = TypeVar("Choice", bound=str)


class Parameter(NamedTuple):
    """Names an argument in an error message, both for a caller of the API and for a user of the command line."""

    name: str  # The API shows this in backticks.
    option: str | None = None  # The command line shows this. None means that no option sets the parameter.

    def __str__(self) -> str:
        return f"`{self.name}`"


class InputError(ValueError):
    """Reports a mistake that the user can correct. The message gives the cause and the fix.

    The message is given in parts, so that a parameter can be named in the way that its reader would write it.

    >>> error = InputError("Give a wider ", Parameter("fov_deg", "--fov"), ".")
    >>> str(error), error.command_line_message
    ('Give a wider `fov_deg`.', 'Give a wider --fov.')
    """

    def __init__(self, *parts: str | Parameter) -> None:
        super().__init__("".join(map(str, parts)))
        self.parts = parts

    @property
    def command_line_message(self) -> str:
        """Return the message with each parameter shown as its command-line option."""
        return "".join(part if isinstance(part, str) else part.option or str(part) for part in self.parts)


def printable(text: str) -> str:
    """Return the text with each unprintable character replaced by a space."""
    return text if text.isprintable() else "".join(char if char.isprintable() else " " for char in text)


def one_line(text: str) -> str:
    """Return the text with unprintable characters and runs of whitespace collapsed to single spaces."""
    return " ".join(printable(text).split())


def quoted(value: object) -> str:
    """Return a user's value in double quotes for a message, made printable and cut to 60 characters."""
    text = printable(str(value)[:61])
    return f'"{text[:57]}..."' if len(text) > 60 else f'"{text}"'


def suggest_names(unknown: str, names: Iterable[str]) -> str:
    """Return advice for an unknown name: the closest match if there is one, and then all the valid names."""
    choices = list(names)
    nearest = difflib.get_close_matches(unknown[:100].lower(), choices, n=1)
    guess = f'Did you mean "{nearest[0]}"? ' if nearest else ""
    return f"{guess}Choose from: {', '.join(choices)}."


def parse_choice(text: object, choices: Sequence[Choice]) -> Choice:
    """Return the choice that the text names in any letter case, or raise InputError with a suggestion."""
    typed = str(text).strip().lower()
    for choice in choices:
        if choice == typed:
            return choice
    raise InputError(f"{quoted(text)} is not known. {suggest_names(typed, choices)}")


class ParseWarning(UserWarning):
    """Warns that a file was loaded, but may not mean what its author intended."""


@contextmanager
def prefix_errors(place: object) -> Iterator[None]:
    """Put `place`, such as a file, a key or a Parameter, in front of any InputError raised inside the block."""
    try:
        yield
    except InputError as error:
        raise type(error)(place if isinstance(place, Parameter) else str(place), ": ", *error.parts) from None
