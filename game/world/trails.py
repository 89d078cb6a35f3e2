"""This module defines trails: the soft lines in the air with which tracers, smoke and contrails are all drawn."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..core.arrays import Bools, Floats, Ints

Colour = tuple[float, float, float]  # The parts are linear red, green and blue, where 1 is white.


@dataclass(frozen=True, eq=False)
class Trails:
    """Holds polylines of one material, each with the same number of points, from its newest end to its oldest.

    A trail is a round tube with a soft edge. Seen square-on, it covers as much as a ribbon of `width_m` and `opacity`.
    """

    points_m: Floats  # The shape is (trails, points, 3): east, north and up. A point of NaN makes a gap.
    # This is the fleet row of the aircraft that made each trail. The observer counts a trail as a cue to its aircraft.
    owner: Ints
    width_m: Floats | float  # This and `opacity` must broadcast to (trails, points). Both are linear between points.
    opacity: Floats | float  # This runs from 0 to 1, through the middle of the trail, seen square-on.
    colour: Colour = (0.0, 0.0, 0.0)  # This is a reflectance, which the daylight tints.
    emission: Colour = (0.0, 0.0, 0.0)  # This is the trail's own light where it is opaque. It may be far above white.

    def at_points(self, values: Floats | float) -> Floats:
        """Return a width or an opacity with the shape (trails, points)."""
        return np.broadcast_to(values, self.points_m.shape[:2])

    def select(self, which: Bools) -> Self:
        """Return a copy that holds only the marked trails."""
        return replace(
            self,
            points_m=self.points_m[which],
            owner=self.owner[which],
            width_m=self.at_points(self.width_m)[which],
            opacity=self.at_points(self.opacity)[which],
        )

    def moved(self, by_m: Floats) -> Self:
        """Return a copy that is shifted east, north and up."""
        return replace(self, points_m=self.points_m + by_m)


TrailSource = Callable[[float], Iterable[Trails]]  # This gives the trails that are in the air at a time in seconds.


def trails_owned_by(trails: Iterable[Trails], aircraft: Bools) -> tuple[Trails, ...]:
    """Return the trails that were made by the marked aircraft of the fleet."""
    return tuple(each.select(kept) for each in trails if (kept := aircraft[each.owner]).any())
