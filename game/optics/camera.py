"""This module defines the camera, and positions a pilot's camera as their head turns and leans in the cockpit."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..core.arrays import Floats
from ..world.motion.traffic import attitude


@dataclass(frozen=True, eq=False)
class Camera:
    """Holds the position and orientation of the eye in the world."""

    position_m: Floats  # The parts are east, north and up.
    axes: Floats  # The rows are the right, forward and up unit vectors.
    # This is the index of the aircraft that carries the camera. It is drawn around the eye, and not with the others.
    aboard: int | None = None
    # This is how far the pilot has leant: right, forward and up, in the axes of that aircraft.
    head_m: tuple[float, float, float] = (0, 0, 0)

    @classmethod
    def looking(
        cls,
        position_m: Floats | tuple[float, float, float],
        heading_deg: float = 0,
        pitch_deg: float = 0,
        bank_deg: float = 0,
    ) -> Self:
        """Return a camera at a position, oriented by its heading, pitch and bank."""
        angles_rad = (math.radians(angle) for angle in (heading_deg, pitch_deg, bank_deg))
        return cls(np.array(position_m, float), attitude(*angles_rad))

    @property
    def heading_deg(self) -> float:
        return heading_and_pitch_deg(self.axes[1])[0]


def heading_and_pitch_deg(direction: Floats) -> tuple[float, float]:
    """Return the heading (0 to 360, clockwise from north) and the pitch of an east, north, up vector."""
    right, forward, up = direction
    return math.degrees(math.atan2(right, forward)) % 360, math.degrees(math.atan2(up, math.hypot(right, forward)))
