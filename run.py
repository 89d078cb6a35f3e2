"""Starts Tally from a checkout. Any Python 3 must be able to parse this file, so it has no f-strings."""

import sys

if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(
            "Tally needs Python 3.11 or later, and this is "
            + sys.version.split()[0]
            + ". Get it from https://www.python.org/downloads/, or let uv fetch it: uv run run.py"
        )
    try:
        from game.cli import main

        sys.exit(main())
    except ImportError as error:
        sys.exit("Tally cannot start: " + str(error) + ". Run: pip install -r requirements.txt")
