"""Starts Tally from a checkout."""

import sys

if __name__ == "__main__":
    try:
        from game.cli.main import main

        sys.exit(main())
    except ImportError as error:
        sys.exit(f"Tally cannot start: {error}. Use Python 3.11 or later, and run: pip install -r requirements.txt")
