"""Moves the camera: free flight, or a head that turns inside a cockpit."""

import math
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats
from ..core.units import FOOT_M, KNOT_MPS, NM_M
from ..optics.camera import Camera, heading_and_pitch_deg
from ..world.level import Start
from ..world.motion.traffic import Traffic, attitude
from .clock import STEP_S

_LOWEST_M = np.array([-2000 * NM_M, -2000 * NM_M, 2.0])
_HIGHEST_M = np.array([2000 * NM_M, 2000 * NM_M, 100_000 * FOOT_M])
_SLOWEST_MPS, _FASTEST_MPS = 5 * KNOT_MPS, 50_000 * KNOT_MPS
_BOOST = 5.0
_LEVELLING_DEG_S = 90.0
LEVELLING_S = 180 / _LEVELLING_DEG_S  # the longest that the picture takes to come upright


@dataclass(frozen=True)
class CameraInput:
    """What the held keys ask for."""

    right: int = 0
    forward: int = 0
    up: int = 0
    boost: bool = False
    turn_deg_s: float = 0.0
    tilt_deg_s: float = 0.0


class CameraControl:
    def __init__(self, start: Start) -> None:
        self.speed_mps = 500 * KNOT_MPS
        self.aboard: int | None = None
        self._position_m: Floats = np.array([*start.position, start.altitude])
        self._free_deg: Floats = np.array([start.heading, start.pitch], float)
        self._head_deg: Floats = np.zeros(2)  # from the nose of the aircraft
        # The last step's motion, of which a frame shows only the part that real time has reached.
        self._moved_m: Floats = np.zeros(3)
        self._turned_deg: Floats = np.zeros(2)
        # Following an aircraft overhead would spin an upright picture. It banks instead, and then comes upright.
        self._bank_deg = 0.0
        self._watched: tuple[int, Floats] | None = None  # who, and the gaze's axes when last asked
        self._clock_s = self._levelled_at_s = 0.0

    @property
    def _gaze_deg(self) -> Floats:
        return self._free_deg if self.aboard is None else self._head_deg

    @property
    def still(self) -> bool:
        return not (self._moved_m.any() or self._turned_deg.any() or self._bank_deg)

    def velocity_mps(self, traffic: Traffic) -> Floats:
        return self._moved_m / STEP_S if self.aboard is None else np.asarray(traffic.velocity_mps[self.aboard])

    def board(self, index: int | None) -> None:
        self.aboard, self._head_deg = index, np.zeros(2)
        self._bank_deg, self._watched = 0.0, None

    def change_speed(self, notches: float) -> None:
        self.speed_mps = min(max(self.speed_mps * 1.25 ** min(notches, 50), _SLOWEST_MPS), _FASTEST_MPS)

    def look(self, right_deg: float, up_deg: float) -> None:
        gaze_deg = self._gaze_deg
        gaze_deg[:] = gaze_deg[0] + right_deg, min(max(gaze_deg[1] + up_deg, -90), 90)

    def step(self, camera_input: CameraInput, step_s: float) -> None:
        self._clock_s += step_s
        before_deg = self._gaze_deg.copy()
        self.look(camera_input.turn_deg_s * step_s, camera_input.tilt_deg_s * step_s)
        self._turned_deg = self._gaze_deg - before_deg
        before_m = self._position_m
        if self.aboard is None and (camera_input.right or camera_input.forward or camera_input.up):
            right, forward, _ = attitude(*np.radians(self._free_deg))
            way = camera_input.right * right + camera_input.forward * forward + np.array([0, 0, camera_input.up])
            distance_m = self.speed_mps * (_BOOST if camera_input.boost else 1) * step_s
            self._position_m = (before_m + way * distance_m / max(math.hypot(*way), 1)).clip(_LOWEST_M, _HIGHEST_M)
        self._moved_m = self._position_m - before_m

    def at(self, traffic: Traffic, blend: float, watching: int | None = None) -> Camera:
        """The camera `blend` of the way through the last step. It turns to an aircraft that it is watching."""
        if self.aboard is None:
            position_m, body = self._position_m - self._moved_m * (1 - blend), None
        else:
            position_m, body = traffic.position_m[self.aboard].copy(), traffic.axes[self.aboard]
            position_m[2] = max(position_m[2], traffic.fleet.stand_m[self.aboard])
        watching = None if watching == self.aboard else watching
        if watching is not None:
            toward_m = traffic.position_m[watching] - position_m
            self._gaze_deg[:] = heading_and_pitch_deg(toward_m if body is None else body @ toward_m)
        heading_rad, pitch_rad = np.radians(self._gaze_deg - self._turned_deg * (1 - blend)).tolist()
        if watching is not None:
            same = self._watched if self._watched and self._watched[0] == watching else None
            self._bank_deg = _carried_bank_deg(same[1], attitude(heading_rad, pitch_rad)) if same else 0.0
        self._level(self._clock_s + blend * STEP_S)
        axes = attitude(heading_rad, pitch_rad, math.radians(self._bank_deg))
        self._watched = None if watching is None else (watching, axes)
        return Camera(position_m, axes if body is None else axes @ body, self.aboard)

    def _level(self, now_s: float) -> None:
        most_deg = _LEVELLING_DEG_S * max(now_s - self._levelled_at_s, 0) + 1e-6  # and what rounding left
        self._bank_deg -= min(max(self._bank_deg, -most_deg), most_deg)
        self._levelled_at_s = now_s


def _carried_bank_deg(before: Floats, upright: Floats) -> float:
    """The bank of axes that swing by the shortest way, with no roll, to point where the upright ones do."""
    right, ahead, up = upright
    alike = 1 + before[1] @ ahead
    if alike < 0.5:  # it has passed right through the eye, and no turn could be smooth
        return 0.0
    carried = before[0] - before[0] @ ahead / alike * (before[1] + ahead)
    return math.degrees(math.atan2(-carried @ up, carried @ right))
