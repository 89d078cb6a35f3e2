"""This module writes a command's data to standard output, and its messages to standard error."""

import errno
import re
import sys
from typing import NamedTuple

# These are the control characters except tab and line feed, and the characters that reorder text.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


class Failed(NamedTuple):
    """From a command that ran, and found something outside a limit that it was given. The exit code is 3."""

    output: str | None
    reasons: list[str]


def escape_controls(text: str) -> str:
    r"""Return the text with each character that a terminal would obey spelled out, as JSON and TOML spell it.

    >>> print(escape_controls("a\x1b[2Jb"))
    a\u001b[2Jb
    """
    return _CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def tell(message: str) -> None:
    """Print a message to standard error, so that standard output holds only data."""
    print(escape_controls(message), file=sys.stderr)


def write_out(text: str) -> None:
    """Print data to standard output. Raise BrokenPipeError if the reader has gone."""
    try:
        print(escape_controls(text), end="", flush=True)
    except OSError as error:
        if error.errno == errno.EINVAL:  # as Windows reports it
            raise BrokenPipeError from None
        raise
