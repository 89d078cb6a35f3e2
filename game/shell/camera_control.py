"""Moves the camera: free flight, or a head that turns inside a cockpit."""

import math
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats
from ..core.units import FOOT_M, KNOT_MPS, NM_M
from ..optics.camera import LEAN_START_DEG, Camera, HeadPose, head_toward, heading_and_pitch_deg, pilot_camera
from ..world.level import CameraStart
from ..world.motion.flight_model import Stick
from ..world.motion.traffic import Traffic, attitude
from .clock import STEP_S

_LOWEST_M = np.array([-2000 * NM_M, -2000 * NM_M, 2.0])
_HIGHEST_M = np.array([2000 * NM_M, 2000 * NM_M, 100_000 * FOOT_M])
_SLOWEST_MPS = 5 * KNOT_MPS
_FASTEST_MPS = 50_000 * KNOT_MPS
_BOOST = 5.0
_LEVELLING_DEG_S = 90.0
LEVELLING_S = 180 / _LEVELLING_DEG_S  # the longest that the picture takes to come upright
_SWAP_S = 0.5  # for the head to go from one shoulder to the other
_PAST_THE_TAIL_DEG = 8.0  # before it does, so that a bandit who weaves at six does not toss it about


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
    def __init__(self, start: CameraStart) -> None:
        self.speed_mps = 500 * KNOT_MPS
        self.aboard: int | None = None
        self.tracked = HeadPose()  # from a head tracker, and added to the head in a cockpit
        self._position_m: Floats = np.array([*start.position, start.altitude])
        self._free_deg: Floats = np.array([start.heading, start.pitch], float)
        self._head_deg: Floats = np.zeros(2)  # from the nose of the aircraft
        # The last step's motion, of which a frame shows only the part that real time has reached.
        self._moved_m: Floats = np.zeros(3)
        self._turned_deg: Floats = np.zeros(2)
        # Following an aircraft overhead would spin an upright picture. It banks instead, and then comes upright.
        self._bank_deg = 0.0
        self._watched: tuple[int, Floats] | None = None  # who, and the gaze's axes when last asked
        self._clock_s = self._asked_at_s = 0.0
        self._shown_tracked = self.tracked
        self._shoulder = self._wanted_shoulder = 0.0  # from -1, the left, to 1. Both are 0 while the head is upright

    @property
    def _gaze_deg(self) -> Floats:
        return self._free_deg if self.aboard is None else self._head_deg

    @property
    def still(self) -> bool:
        head_moves = self._shoulder != self._wanted_shoulder or self.tracked != self._shown_tracked
        return not (self._moved_m.any() or self._turned_deg.any() or self._bank_deg or head_moves)

    def velocity_mps(self, traffic: Traffic) -> Floats:
        return self._moved_m / STEP_S if self.aboard is None else np.asarray(traffic.velocity_mps[self.aboard])

    def board(self, index: int | None) -> None:
        self.aboard = index
        self._head_deg = np.zeros(2)
        self._bank_deg = 0.0
        self._watched = None
        self._shoulder = self._wanted_shoulder = 0.0

    def recentre(self) -> None:
        """Turns the head to the nose, or levels the free camera."""
        if self.aboard is None:
            self._free_deg[1] = 0
        self.board(self.aboard)
        self._turned_deg = np.zeros(2)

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
        now_s = self._clock_s + blend * STEP_S
        elapsed_s, self._asked_at_s, self._shown_tracked = max(now_s - self._asked_at_s, 0), now_s, self.tracked
        free_m = self._position_m - self._moved_m * (1 - blend)
        watching = None if watching == self.aboard else watching
        if watching is not None and self.aboard is None:
            self._free_deg[:] = heading_and_pitch_deg(traffic.position_m[watching] - free_m)
        elif watching is not None and self.aboard is not None:
            toward = head_toward(traffic, self.aboard, traffic.position_m[watching])
            self._head_deg[:] = toward.yaw_deg, toward.pitch_deg
        heading_deg, pitch_deg = (self._gaze_deg - self._turned_deg * (1 - blend)).tolist()
        heading_rad = math.radians(heading_deg)
        pitch_rad = math.radians(pitch_deg)
        if watching is not None:
            same = self._watched if self._watched and self._watched[0] == watching else None
            self._bank_deg = _carried_bank_deg(same[1], attitude(heading_rad, pitch_rad)) if same else 0.0
        self._bank_deg = _toward(self._bank_deg, 0, _LEVELLING_DEG_S * elapsed_s)
        axes = attitude(heading_rad, pitch_rad, math.radians(self._bank_deg))
        self._watched = None if watching is None else (watching, axes)
        if self.aboard is None:
            return Camera(free_m, axes)
        head = HeadPose(*np.add(self.tracked, (0, 0, 0, heading_deg, pitch_deg, self._bank_deg)).tolist())
        self._choose_shoulder(head.signed_yaw_deg, elapsed_s)
        return pilot_camera(traffic, self.aboard, head, math.sin(self._shoulder * math.pi / 2))

    def _choose_shoulder(self, yaw_deg: float, elapsed_s: float) -> None:
        if abs(yaw_deg) <= LEAN_START_DEG:
            self._shoulder = self._wanted_shoulder = 0.0
        elif not self._wanted_shoulder:
            self._shoulder = self._wanted_shoulder = math.copysign(1, yaw_deg)
        elif abs(yaw_deg) < 180 - _PAST_THE_TAIL_DEG:
            self._wanted_shoulder = math.copysign(1, yaw_deg)
        self._shoulder = _toward(self._shoulder, self._wanted_shoulder, 2 * elapsed_s / _SWAP_S)


def _toward(value: float, goal: float, most: float) -> float:
    return goal if abs(goal - value) <= most + 1e-6 else value + math.copysign(most, goal - value)


def _carried_bank_deg(before: Floats, upright: Floats) -> float:
    """The bank of axes that swing by the shortest way, with no roll, to point where the upright ones do."""
    right, ahead, up = upright
    alike = 1 + before[1] @ ahead
    if alike < 0.5:  # it has passed right through the eye, and no turn could be smooth
        return 0.0
    carried = before[0] - before[0] @ ahead / alike * (before[1] + ahead)
    return math.degrees(math.atan2(-carried @ up, carried @ right))


# Of full travel in a second. A tap is a small correction, and letting go stops the turn at once.
_PULL_PER_S = 2.0
_ROLL_PER_S = 4.0
_RELEASE_PER_S = 6.0
_THROTTLE_PER_S = 0.6


class StickFilter:
    def __init__(self) -> None:
        self.throttle = 1.0
        self.joystick = 0.0, 0.0  # pull and roll, which are added to the keys'
        self._pull = self._roll = 0.0

    def step(self, keys: CameraInput, step_s: float) -> Stick:
        self._pull = _eased(self._pull, -keys.forward, _PULL_PER_S, step_s)
        self._roll = _eased(self._roll, keys.right, _ROLL_PER_S, step_s)
        self.throttle = min(max(self.throttle + keys.up * _THROTTLE_PER_S * step_s, 0), 1)
        pull, roll = (min(max(sum(each), -1), 1) for each in zip((self._pull, self._roll), self.joystick, strict=True))
        return Stick(pull, roll, self.throttle)


def _eased(now: float, wanted: float, per_s: float, step_s: float) -> float:
    most = (_RELEASE_PER_S if (wanted - now) * now < 0 else per_s) * step_s
    return now + min(max(wanted - now, -most), most)
