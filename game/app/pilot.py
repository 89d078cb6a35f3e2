"""Moves the camera: free flight, or a head that turns inside a cockpit."""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..vision.camera import Camera, heading_and_pitch_deg
from ..world.level import Start
from ..world.traffic import Traffic, attitude
from ..world.units import FOOT_M, KNOT_MPS, NM_M

_LOWEST_M = np.array([-2000 * NM_M, -2000 * NM_M, 2.0])
_HIGHEST_M = np.array([2000 * NM_M, 2000 * NM_M, 100_000 * FOOT_M])
_SLOWEST_MPS, _FASTEST_MPS = 5 * KNOT_MPS, 50_000 * KNOT_MPS
_BOOST = 5.0


@dataclass(frozen=True)
class Stick:
    """What the held keys ask for."""

    right: int = 0
    forward: int = 0
    up: int = 0
    boost: bool = False
    turn_deg_s: float = 0.0
    tilt_deg_s: float = 0.0


class Pilot:
    def __init__(self, start: Start) -> None:
        self.speed_mps = 500 * KNOT_MPS
        self.aboard: int | None = None
        self._position_m: Floats = np.array([*start.position, start.altitude])
        self._free_deg: Floats = np.array([start.heading, start.pitch], float)
        self._head_deg: Floats = np.zeros(2)  # from the nose of the aircraft
        # The last step's motion, of which a frame shows only the part that real time has reached.
        self._moved_m: Floats = np.zeros(3)
        self._turned_deg: Floats = np.zeros(2)

    @property
    def _gaze_deg(self) -> Floats:
        return self._free_deg if self.aboard is None else self._head_deg

    @property
    def still(self) -> bool:
        return not (self._moved_m.any() or self._turned_deg.any())

    def board(self, index: int | None) -> None:
        self.aboard, self._head_deg = index, np.zeros(2)

    def change_speed(self, notches: float) -> None:
        self.speed_mps = min(max(self.speed_mps * 1.25 ** min(notches, 50), _SLOWEST_MPS), _FASTEST_MPS)

    def look(self, right_deg: float, up_deg: float) -> None:
        gaze_deg = self._gaze_deg
        gaze_deg[:] = gaze_deg[0] + right_deg, min(max(gaze_deg[1] + up_deg, -90), 90)

    def step(self, stick: Stick, step_s: float) -> None:
        before_deg = self._gaze_deg.copy()
        self.look(stick.turn_deg_s * step_s, stick.tilt_deg_s * step_s)
        self._turned_deg = self._gaze_deg - before_deg
        before_m = self._position_m
        if self.aboard is None and (stick.right or stick.forward or stick.up):
            right, forward, _ = attitude(*np.radians(self._free_deg))
            way = stick.right * right + stick.forward * forward + np.array([0, 0, stick.up])
            distance_m = self.speed_mps * (_BOOST if stick.boost else 1) * step_s
            self._position_m = (before_m + way * distance_m / max(math.hypot(*way), 1)).clip(_LOWEST_M, _HIGHEST_M)
        self._moved_m = self._position_m - before_m

    def camera(self, traffic: Traffic, blend: float, watching: int | None = None) -> Camera:
        """The camera `blend` of the way through the last step. It turns to an aircraft that it is watching."""
        if self.aboard is None:
            position_m, body = self._position_m - self._moved_m * (1 - blend), None
        else:
            position_m, body = traffic.position_m[self.aboard].copy(), traffic.axes[self.aboard]
            position_m[2] = max(position_m[2], traffic.fleet.stand_m[self.aboard])
        if watching is not None and watching != self.aboard:
            toward_m = traffic.position_m[watching] - position_m
            self._gaze_deg[:] = heading_and_pitch_deg(toward_m if body is None else body @ toward_m)
        axes = attitude(*np.radians(self._gaze_deg - self._turned_deg * (1 - blend)).tolist())
        return Camera(position_m, axes if body is None else axes @ body, self.aboard)
