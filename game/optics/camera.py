"""This module defines the camera, and positions a pilot's camera as their head turns and leans in the cockpit."""

import math
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from ..core.arrays import Floats, smoothstep
from ..world.airframes.seat import Canopy
from ..world.motion.traffic import Traffic, attitude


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
    right, forward, up = direction.tolist()
    return math.degrees(math.atan2(right, forward)) % 360, math.degrees(math.atan2(up, math.hypot(right, forward)))


# The eye moves this far right, forward and up when the pilot looks straight back.
_LEAN_M: dict[Canopy, tuple[float, float, float]] = {
    "frameless": (0.22, 0.08, 0.05),
    "bubble": (0.22, 0.08, 0.05),
    "blown": (0.22, 0.08, 0.04),
    "framed": (0.22, 0.08, 0.04),
    "cabin": (0.14, 0.08, 0.0),
}
# The eye must stay inside an ellipsoid with these radii: right, forward and up.
MAX_HEAD_TRAVEL_M: dict[Canopy, tuple[float, float, float]] = {
    "frameless": (0.28, 0.2, 0.13),
    "bubble": (0.28, 0.2, 0.13),
    "blown": (0.26, 0.2, 0.12),
    "framed": (0.26, 0.2, 0.12),
    "cabin": (0.2, 0.2, 0.12),
}
LEAN_START_DEG = 50.0
_LEAN_FULL_DEG = 160.0


class HeadPose(NamedTuple):
    """Holds the position and rotation of a pilot's head, relative to sitting upright and facing the nose.

    Positive yaw turns right, positive pitch looks up, and positive roll lowers the right ear.
    """

    right_m: float = 0.0
    forward_m: float = 0.0
    up_m: float = 0.0
    yaw_deg: float = 0.0
    pitch_deg: float = 0.0
    roll_deg: float = 0.0

    @property
    def signed_yaw_deg(self) -> float:
        """Return the yaw, wrapped to the range from -180 to 180."""
        return math.remainder(self.yaw_deg, 360)


def head_toward(traffic: Traffic, aboard: int, point_m: Floats) -> HeadPose:
    """Return the head pose with which the pilot of aircraft `aboard` looks at a point in the world."""
    yaw_deg, pitch_deg = heading_and_pitch_deg(traffic.axes[aboard] @ (point_m - _viewpoint_m(traffic, aboard)))
    return HeadPose(yaw_deg=yaw_deg, pitch_deg=pitch_deg)


def pilot_camera(traffic: Traffic, aboard: int, head: HeadPose, shoulder: float | None = None) -> Camera:
    """Return the camera of the pilot of aircraft `aboard`, who leans around the seat when looking back.

    `shoulder` sets the side of the lean, from -1 (left) to 1 (right). None picks the side to which the head is turned.
    """
    canopy = traffic.fleet.airframe(aboard).seat.canopy
    yaw_deg = head.signed_yaw_deg
    axes = attitude(*map(math.radians, (head.yaw_deg, head.pitch_deg, head.roll_deg)))
    lean = float(lean_fractions(np.array(yaw_deg), np.array(head.pitch_deg))) if abs(yaw_deg) > LEAN_START_DEG else 0.0
    head_m = leant_head_m(canopy, lean, math.copysign(1, yaw_deg) if shoulder is None else shoulder, head[:3])
    return Camera(_viewpoint_m(traffic, aboard), axes @ traffic.axes[aboard], aboard, head_m)


def lean_fractions(yaw_deg: Floats, pitch_deg: Floats) -> Floats:
    """Return how far a pilot leans round the seat to look in each direction, from 0 (upright) to 1."""
    turned = smoothstep((abs(yaw_deg) - LEAN_START_DEG) / (_LEAN_FULL_DEG - LEAN_START_DEG))
    return np.asarray(turned * np.maximum(np.cos(np.radians(pitch_deg)), 0))


def leant_head_m(
    canopy: Canopy, lean: float, shoulder: float, moved_m: tuple[float, float, float] = (0, 0, 0)
) -> tuple[float, float, float]:
    """Return how far right, forward and up the eye is for a fraction of the full lean, kept inside the canopy.

    `shoulder` runs from -1 (left) to 1 (right). `moved_m` is any further movement, such as a head tracker's.
    """
    # Between one shoulder and the other, the head swings forward and up to clear the headrest.
    clearance = 2 - shoulder**2
    right_m, forward_m, up_m = (
        moved + lean * full * factor
        for moved, full, factor in zip(moved_m, _LEAN_M[canopy], (shoulder, clearance, clearance), strict=True)
    )
    max_right_m, max_forward_m, max_up_m = MAX_HEAD_TRAVEL_M[canopy]
    excess = max(math.hypot(right_m / max_right_m, forward_m / max_forward_m, up_m / max_up_m), 1)
    return right_m / excess, forward_m / excess, up_m / excess


def _viewpoint_m(traffic: Traffic, aboard: int) -> Floats:
    """Return where a pilot's camera goes: at the aircraft's origin, but no lower than when it stands on its wheels.

    The cockpit's offset is left out, so that ranges from the eye are ranges between aircraft.
    """
    east_m, north_m, up_m = traffic.position_m[aboard].tolist()
    return np.array([east_m, north_m, max(up_m, traffic.fleet.stand_m[aboard])])
