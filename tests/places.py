"""This module holds the paths of the checkout and of the tests' data."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DATA = ROOT / "tests" / "data"  # Each format-N folder holds files as the release of that format wrote them.
