"""Starts Tally from a checkout."""

import sys

try:
    from game.cli.main import main
except ModuleNotFoundError as missing:
    sys.exit(f"Tally needs {missing.name}. Use Python 3.11 or later, and run: pip install -r requirements.txt")

if __name__ == "__main__":
    sys.exit(main())
