"""A sign of life for work that can take seconds."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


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
