"""The camera of a pilot, whose head turns and leans in the cockpit."""

import math
from typing import NamedTuple

import numpy as np

from ..core.arrays import Floats
from ..world.airframes.seat import Canopy
from ..world.motion.traffic import Traffic, attitude
from .camera import Camera, heading_and_pitch_deg

# Right, forward and up: how far the eye moves to look straight back, and how far it can move at all.
_LEAN_M: dict[Canopy, tuple[float, float, float]] = {
    "frameless": (0.22, 0.08, 0.05),
    "bubble": (0.22, 0.08, 0.05),
    "blown": (0.22, 0.08, 0.04),
    "framed": (0.22, 0.08, 0.04),
    "cabin": (0.14, 0.08, 0.0),
}
ROOM_M: dict[Canopy, tuple[float, float, float]] = {
    "frameless": (0.28, 0.2, 0.13),
    "bubble": (0.28, 0.2, 0.13),
    "blown": (0.26, 0.2, 0.12),
    "framed": (0.26, 0.2, 0.12),
    "cabin": (0.2, 0.2, 0.12),
}
LEANS_FROM_DEG, _LEANS_FULLY_DEG = 50.0, 160.0


class Head(NamedTuple):
    """From its place at rest, facing the nose. Yaw is to the right, pitch is up, and roll lowers the right ear."""

    right_m: float = 0.0
    forward_m: float = 0.0
    up_m: float = 0.0
    yaw_deg: float = 0.0
    pitch_deg: float = 0.0
    roll_deg: float = 0.0

    @property
    def off_the_nose_deg(self) -> float:
        """The yaw, from -180 to 180."""
        return math.remainder(self.yaw_deg, 360)


def head_toward(traffic: Traffic, aboard: int, point_m: Floats) -> Head:
    yaw_deg, pitch_deg = heading_and_pitch_deg(traffic.axes[aboard] @ (point_m - _viewpoint_m(traffic, aboard)))
    return Head(yaw_deg=yaw_deg, pitch_deg=pitch_deg)


def pilot_camera(traffic: Traffic, aboard: int, head: Head, shoulder: float | None = None) -> Camera:
    """The head leans round the seat as it turns: over the nearer shoulder, or one from -1 (left) to 1 (right)."""
    canopy, yaw_deg = traffic.fleet.airframe(aboard).seat.canopy, head.off_the_nose_deg
    axes = attitude(*map(math.radians, (head.yaw_deg, head.pitch_deg, head.roll_deg)))
    turned = min(max((abs(yaw_deg) - LEANS_FROM_DEG) / (_LEANS_FULLY_DEG - LEANS_FROM_DEG), 0), 1)
    lean = turned**2 * (3 - 2 * turned) * max(math.cos(math.radians(head.pitch_deg)), 0)
    shoulder = math.copysign(1, yaw_deg) if shoulder is None else shoulder
    between = 2 - shoulder**2  # from one shoulder to the other it swings forward and up, clear of the headrest
    head_m = np.array(head[:3]) + lean * np.array(_LEAN_M[canopy]) * (shoulder, between, between)
    head_m /= max(math.hypot(*(head_m / ROOM_M[canopy])), 1)
    return Camera(_viewpoint_m(traffic, aboard), axes @ traffic.axes[aboard], aboard, tuple(head_m.tolist()))


def _viewpoint_m(traffic: Traffic, aboard: int) -> Floats:
    """The world is seen from the aircraft's own position, so that every range is the one between the aircraft."""
    east_m, north_m, up_m = traffic.position_m[aboard]
    return np.array([east_m, north_m, max(up_m, traffic.fleet.stand_m[aboard])])
