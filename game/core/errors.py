"""This module defines the error and the warning that users see, with helpers for writing their messages."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Reports a mistake that the user can correct. The message gives the cause and the fix."""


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


class ParseWarning(UserWarning):
    """Warns that a file was loaded, but may not mean what its author intended."""


@contextmanager
def prefix_errors(place: object) -> Iterator[None]:
    """Put `place`, such as a file or a key, in front of the message of any InputError raised inside the block."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{place}: {error}") from None
