"""This module writes a command's data to standard output, and its messages to standard error."""

import csv
import errno
import io
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from ..core.jobs import Job, Result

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


@contextmanager
def progress(doing: str) -> Iterator[None]:
    """Shows a line on a terminal while the block, or the function that it decorates, runs. Then wipes it."""
    if not sys.stderr.isatty():
        yield
        return
    print(line := f"{doing}…", end="\r", file=sys.stderr, flush=True)
    try:
        yield
    finally:
        print(" " * len(line), end="\r", file=sys.stderr, flush=True)


def finish_in_view(job: Job[Result], doing: str, share_done: Callable[[], float]) -> Result:
    """As `finish`, with a percentage on a terminal."""
    while True:
        percent = int(100 * share_done())
        with progress(f"{doing}, {percent}%"):
            try:
                next(job)
                while int(100 * share_done()) == percent:
                    next(job)
            except StopIteration as done:
                result: Result = done.value
                return result


def as_csv(keys: Sequence[str], records: Iterable[Mapping[str, object]]) -> str:
    file = io.StringIO()
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(keys)
    writer.writerows([_as_text(record[key]) for key in keys] for record in records)
    return file.getvalue()


def _as_text(value: object) -> object:
    """A spreadsheet would run a name that starts like a formula."""
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")) else value
