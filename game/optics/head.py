"""This module positions a pilot's camera as their head turns and leans in the cockpit."""

import math
from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats
from ..world.airframes.seat import Canopy
from ..world.motion.traffic import Traffic, attitude
from .camera import Camera, heading_and_pitch_deg

# The eye moves this far right, forward and up when the pilot looks straight back.
_LEAN_M: dict[Canopy, tuple[float, float, float]] = {
    "frameless": (0.22, 0.08, 0.05),
    "bubble": (0.22, 0.08, 0.05),
    "blown": (0.22, 0.08, 0.04),
    "framed": (0.22, 0.08, 0.04),
    "cabin": (0.14, 0.08, 0.0),
}
# The eye must stay inside an ellipsoid with these radii: right, forward and up.
ROOM_M: dict[Canopy, tuple[float, float, float]] = {
    "frameless": (0.28, 0.2, 0.13),
    "bubble": (0.28, 0.2, 0.13),
    "blown": (0.26, 0.2, 0.12),
    "framed": (0.26, 0.2, 0.12),
    "cabin": (0.2, 0.2, 0.12),
}
LEANS_FROM_DEG, _LEAN_FULL_DEG = 50.0, 160.0


class Head(NamedTuple):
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
    def off_the_nose_deg(self) -> float:
        """Return the yaw, wrapped to the range from -180 to 180."""
        return math.remainder(self.yaw_deg, 360)


def head_toward(traffic: Traffic, aboard: int, point_m: Floats) -> Head:
    """Return the head pose with which the pilot of aircraft `aboard` looks at a point in the world."""
    yaw_deg, pitch_deg = heading_and_pitch_deg(traffic.axes[aboard] @ (point_m - _viewpoint_m(traffic, aboard)))
    return Head(yaw_deg=yaw_deg, pitch_deg=pitch_deg)


def pilot_camera(traffic: Traffic, aboard: int, head: Head, shoulder: float | None = None) -> Camera:
    """Return the camera of the pilot of aircraft `aboard`, who leans around the seat when looking back.

    `shoulder` sets the side of the lean, from -1 (left) to 1 (right). None picks the side to which the head is turned.
    """
    canopy, yaw_deg = traffic.fleet.airframe(aboard).seat.canopy, head.off_the_nose_deg
    axes = attitude(*map(math.radians, (head.yaw_deg, head.pitch_deg, head.roll_deg)))
    turn_fraction = min(max((abs(yaw_deg) - LEANS_FROM_DEG) / (_LEAN_FULL_DEG - LEANS_FROM_DEG), 0), 1)
    lean = turn_fraction**2 * (3 - 2 * turn_fraction) * max(math.cos(math.radians(head.pitch_deg)), 0)
    shoulder = math.copysign(1, yaw_deg) if shoulder is None else shoulder
    # Between one shoulder and the other, the head swings forward and up to clear the headrest.
    clearance = 2 - shoulder**2
    head_m = np.array(head[:3]) + lean * np.array(_LEAN_M[canopy]) * (shoulder, clearance, clearance)
    head_m /= max(math.hypot(*(head_m / ROOM_M[canopy])), 1)
    return Camera(_viewpoint_m(traffic, aboard), axes @ traffic.axes[aboard], aboard, tuple(head_m.tolist()))


def _viewpoint_m(traffic: Traffic, aboard: int) -> Floats:
    """Return the aircraft's own position, kept above the ground, so that ranges from the eye are between aircraft."""
    east_m, north_m, up_m = traffic.position_m[aboard]
    return np.array([east_m, north_m, max(up_m, traffic.fleet.stand_m[aboard])])
