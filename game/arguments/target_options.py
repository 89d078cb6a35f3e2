"""This module adds the options that pose one aircraft for measuring."""

import argparse

from ..visibility.target import POSES
from ..world.level import VisibilityDistance
from .files import as_airframe
from .options import add_choice, option_type


def add_target(parser: argparse.ArgumentParser, aspect_default: str, visibility_default: str | None) -> None:
    """Add `--aircraft` (an Airframe), `--aspect` and `--visibility` (in metres, or None for no haze)."""
    parser.add_argument(
        "--aircraft",
        type=option_type(as_airframe),
        default="f16",
        metavar="A",
        help="an airframe's id or a .toml file (default: f16)",
    )
    others = (aspect for aspect in POSES if aspect != aspect_default)
    add_choice(parser, "--aspect", aspect_default, *others, about="where it is seen from")
    parser.add_argument(
        "--visibility",
        type=option_type(lambda text: float(VisibilityDistance.parse(text))),
        default=visibility_default,
        metavar="20nm",
        help=f"through the haze, or unlimited (default: {visibility_default or 'no haze'})",
    )
