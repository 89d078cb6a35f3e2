"""This module is the point-mass flight model and its controls. docs/fight.md gives the equations.

The pilot rolls the lift vector and pulls, and thrust works against drag.
"""

from typing import NamedTuple


class Stick(NamedTuple):
    """Holds the positions of the stick and throttle."""

    pull: float = 0.0  # This runs from −1 (fully forward) to 1 (fully aft).
    roll: float = 0.0  # This runs from −1 (fully left) to 1 (fully right).
    throttle: float = 1.0  # This runs from 0 (idle) to 1 (full power).
