"""This module turns held controls into movement: of the free camera, the pilot's head and the aircraft's stick."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats, clamp
from ..core.units import FOOT_M, KNOT_MPS, NM_M
from ..optics.camera import LEAN_START_DEG, Camera, HeadPose, head_toward, heading_and_pitch_deg, pilot_camera
from ..world.level import CameraStart
from ..world.motion.flight_model import Stick
from ..world.motion.traffic import Traffic, attitude
from .clock import STEP_S

_MIN_POSITION_M = np.array([-2000 * NM_M, -2000 * NM_M, 2.0])
_MAX_POSITION_M = np.array([2000 * NM_M, 2000 * NM_M, 100_000 * FOOT_M])
_MIN_SPEED_MPS = 5 * KNOT_MPS
_MAX_SPEED_MPS = 50_000 * KNOT_MPS
_BOOST = 5.0
_LEVELLING_DEG_S = 90.0
LEVELLING_S = 180 / _LEVELLING_DEG_S  # A banked camera takes at most this long to come upright.
_SNAP_DEG_S = 720.0  # A snap view swings the head, since a cut would not show which way it had turned.
_SHOULDER_SWAP_S = 0.5  # The head takes this long to go from looking over one shoulder to the other.
_SHOULDER_HYSTERESIS_DEG = 8.0  # The head swaps shoulders only this far past the tail, in case the bandit weaves there.

# A key moves the stick at these rates, in full deflections per second. A tap is then a small correction, and letting go
# stops the turn at once.
_PULL_PER_S = 2.0
_ROLL_PER_S = 4.0
_RELEASE_PER_S = 6.0
_THROTTLE_PER_S = 0.6


@dataclass(frozen=True)
class CameraInput:
    """Holds what the held controls ask for. Each of `right`, `forward` and `up` is -1, 0 or 1."""

    right: int = 0
    forward: int = 0
    up: int = 0
    boost: bool = False
    turn_deg_s: float = 0.0
    tilt_deg_s: float = 0.0


class CameraControl:
    """Moves the free camera or, while `aboard` is an aircraft's index, turns the head in that cockpit."""

    def __init__(self, start: CameraStart, speed_mps: float = 500 * KNOT_MPS) -> None:
        self.speed_mps = speed_mps
        self.aboard: int | None = None
        self.tracked = HeadPose()  # A head tracker sets this, and it is added to the head's pose in a cockpit.
        # If this is set, it gives the free camera's position in each frame, so that the camera can chase an aircraft.
        self.mount: Callable[[Traffic], Floats] | None = None
        # If this is set, it gives the head's angles in each frame, in place of the player's controls and head tracker.
        # While it returns None, the player turns the head from where it was left.
        self.recorded_head: Callable[[], HeadPose | None] | None = None
        self._snap_goal_deg: Floats | None = None  # The head is swinging to this yaw and pitch.
        self._position_m: Floats = np.array([*start.position, start.altitude])
        self._free_deg: Floats = np.array([start.heading, start.pitch], float)
        self._head_deg: Floats = np.zeros(2)  # This is the yaw and pitch from the aircraft's nose.
        # These hold the last step's motion, of which a frame shows only the part that real time has reached.
        self._moved_m: Floats = np.zeros(3)
        self._turned_deg: Floats = np.zeros(2)
        # Following an aircraft overhead would spin an upright picture, so the camera banks and then comes upright.
        self._bank_deg = 0.0
        self._followed: tuple[int, Floats] | None = None  # This is the aircraft's index and the last frame's axes.
        self._clock_s = 0.0
        self._last_frame_s = 0.0
        self._last_tracked = self.tracked
        # These run from -1, over the left shoulder, to 1, over the right. They are 0 while the head is upright.
        self._shoulder = 0.0
        self._wanted_shoulder = 0.0

    @property
    def _gaze_deg(self) -> Floats:
        return self._free_deg if self.aboard is None else self._head_deg

    @property
    def still(self) -> bool:
        """Return True if the camera has no movement left to show."""
        head_moves = self._shoulder != self._wanted_shoulder or self.tracked != self._last_tracked
        head_moves |= self._snap_goal_deg is not None
        return not (self._moved_m.any() or self._turned_deg.any() or self._bank_deg or head_moves)

    def velocity_mps(self, traffic: Traffic) -> Floats:
        return self._moved_m / STEP_S if self.aboard is None else np.asarray(traffic.velocity_mps[self.aboard])

    def board(self, index: int | None) -> None:
        """Enter the cockpit of an aircraft, looking at its nose. With None, return to the free camera."""
        self.aboard = index
        self._head_deg = np.zeros(2)
        self._bank_deg = 0.0
        self._followed = None
        self._snap_goal_deg = None
        self._shoulder = self._wanted_shoulder = 0.0

    def recentre(self) -> None:
        """Turn the head to the nose, or level the free camera."""
        if self.aboard is None:
            self._free_deg[1] = 0
        self.board(self.aboard)
        self._turned_deg = np.zeros(2)

    def change_speed(self, notches: float) -> None:
        """Change the free camera's speed by a quarter for each notch of the mouse wheel."""
        self.speed_mps = clamp(self.speed_mps * 1.25 ** min(notches, 50), _MIN_SPEED_MPS, _MAX_SPEED_MPS)

    @property
    def head_goal(self) -> HeadPose:
        """Return where the head points, or where it will point when its swing ends. A head tracker is left out."""
        yaw_deg, pitch_deg = (self._head_deg if self._snap_goal_deg is None else self._snap_goal_deg).tolist()
        return HeadPose(yaw_deg=yaw_deg, pitch_deg=pitch_deg)

    def snap_to(self, head: HeadPose) -> None:
        """Swing the head to a yaw and pitch by the shorter way. Looking by hand or following an aircraft ends that."""
        yaw_deg = self._head_deg.item(0)
        self._snap_goal_deg = np.array([yaw_deg + math.remainder(head.yaw_deg - yaw_deg, 360), head.pitch_deg])

    def look(self, right_deg: float, up_deg: float) -> None:
        """Turn the free camera or the head. Pitch stops at straight up and straight down."""
        if right_deg or up_deg:
            self._snap_goal_deg = None
        gaze_deg = self._gaze_deg
        gaze_deg[:] = gaze_deg[0] + right_deg, clamp(gaze_deg[1] + up_deg, -90, 90)

    def step(self, camera_input: CameraInput, step_s: float) -> None:
        self._clock_s += step_s
        before_deg = self._gaze_deg.copy()
        self.look(camera_input.turn_deg_s * step_s, camera_input.tilt_deg_s * step_s)
        if self._snap_goal_deg is not None:
            remaining_deg = self._snap_goal_deg - self._head_deg
            steps_left = math.hypot(*remaining_deg) / (_SNAP_DEG_S * step_s)
            self._head_deg += remaining_deg / max(steps_left, 1)
            if steps_left <= 1:
                self._snap_goal_deg = None
        self._turned_deg = self._gaze_deg - before_deg
        before_m = self._position_m
        if self.aboard is None and (camera_input.right or camera_input.forward or camera_input.up):
            right, forward, _ = attitude(*np.radians(self._free_deg))
            direction = camera_input.right * right + camera_input.forward * forward + np.array([0, 0, camera_input.up])
            distance_m = self.speed_mps * (_BOOST if camera_input.boost else 1) * step_s
            self._position_m = (before_m + direction * distance_m / max(math.hypot(*direction), 1)).clip(
                _MIN_POSITION_M, _MAX_POSITION_M
            )
        self._moved_m = self._position_m - before_m

    def at(self, traffic: Traffic, blend: float, follow: int | None = None) -> Camera:
        """Return the camera, interpolated `blend` of the way through the last step.

        If `follow` is an aircraft's index, the camera turns to face that aircraft.
        """
        now_s = self._clock_s + blend * STEP_S
        elapsed_s = max(now_s - self._last_frame_s, 0)
        self._last_frame_s = now_s
        self._last_tracked = self.tracked
        free_m = self.mount(traffic) if self.mount else self._position_m - self._moved_m * (1 - blend)
        follow = None if follow == self.aboard else follow
        recorded = self.recorded_head() if self.recorded_head and self.aboard is not None else None
        if recorded and self.aboard is not None:
            self._head_deg[:] = recorded.yaw_deg, recorded.pitch_deg
            self._bank_deg = 0.0
            self._followed = None
            return self._pilot_camera(traffic, self.aboard, recorded, elapsed_s)
        if follow is not None and self.aboard is None:
            self._free_deg[:] = heading_and_pitch_deg(traffic.position_m[follow] - free_m)
        elif follow is not None and self.aboard is not None:
            toward = head_toward(traffic, self.aboard, traffic.position_m[follow])
            self._head_deg[:] = toward.yaw_deg, toward.pitch_deg
            self._snap_goal_deg = None
        heading_deg, pitch_deg = (self._gaze_deg - self._turned_deg * (1 - blend)).tolist()
        heading_rad = math.radians(heading_deg)
        pitch_rad = math.radians(pitch_deg)
        if follow is not None:
            previous = self._followed if self._followed and self._followed[0] == follow else None
            self._bank_deg = _transported_bank_deg(previous[1], attitude(heading_rad, pitch_rad)) if previous else 0.0
        self._bank_deg = _move_toward(self._bank_deg, 0, _LEVELLING_DEG_S * elapsed_s)
        axes = attitude(heading_rad, pitch_rad, math.radians(self._bank_deg))
        self._followed = None if follow is None else (follow, axes)
        if self.aboard is None:
            return Camera(free_m, axes)
        head = HeadPose(*np.add(self.tracked, (0, 0, 0, heading_deg, pitch_deg, self._bank_deg)).tolist())
        return self._pilot_camera(traffic, self.aboard, head, elapsed_s)

    def _pilot_camera(self, traffic: Traffic, aboard: int, head: HeadPose, elapsed_s: float) -> Camera:
        self._choose_shoulder(head.signed_yaw_deg, elapsed_s)
        return pilot_camera(traffic, aboard, head, math.sin(self._shoulder * math.pi / 2))

    def _choose_shoulder(self, yaw_deg: float, elapsed_s: float) -> None:
        """Move the head toward the shoulder that it must look over, at this yaw from the nose."""
        if abs(yaw_deg) <= LEAN_START_DEG:
            self._shoulder = self._wanted_shoulder = 0.0
        elif not self._wanted_shoulder:
            self._shoulder = self._wanted_shoulder = math.copysign(1, yaw_deg)
        elif abs(yaw_deg) < 180 - _SHOULDER_HYSTERESIS_DEG:
            self._wanted_shoulder = math.copysign(1, yaw_deg)
        self._shoulder = _move_toward(self._shoulder, self._wanted_shoulder, 2 * elapsed_s / _SHOULDER_SWAP_S)


def _move_toward(value: float, goal: float, max_change: float) -> float:
    return goal if abs(goal - value) <= max_change + 1e-6 else value + math.copysign(max_change, goal - value)


def _transported_bank_deg(before: Floats, upright: Floats) -> float:
    """Return the bank that results from turning the axes `before` to point as `upright` does, with no roll.

    This is parallel transport: the axes rotate by the shortest arc.
    """
    right, ahead, up = upright
    one_plus_cosine = 1 + before[1] @ ahead
    if one_plus_cosine < 0.5:  # The aircraft has passed right through the camera, so no turn could be smooth.
        return 0.0
    carried = before[0] - before[0] @ ahead / one_plus_cosine * (before[1] + ahead)
    return math.degrees(math.atan2(-carried @ up, carried @ right))


class StickFilter:
    """Turns keys, which are only up or down, into a stick that moves smoothly, and adds any joystick's deflection."""

    def __init__(self) -> None:
        self.throttle = 1.0
        self.joystick = 0.0, 0.0  # This is the joystick's pull and roll.
        self.max_key_pull = 1.0  # The pull key moves the stick no farther back than this, unless Shift is held.
        self._pull = 0.0
        self._roll = 0.0

    def centre(self) -> None:
        """Return the keys' stick to the centre at once."""
        self._pull = 0.0
        self._roll = 0.0

    def step(self, keys: CameraInput, step_s: float) -> Stick:
        self._pull = _slew(self._pull, min(-keys.forward, 1 if keys.boost else self.max_key_pull), _PULL_PER_S, step_s)
        self._roll = _slew(self._roll, keys.right, _ROLL_PER_S, step_s)
        self.throttle = clamp(self.throttle + keys.up * _THROTTLE_PER_S * step_s, 0, 1)
        pull, roll = (clamp(sum(each), -1, 1) for each in zip((self._pull, self._roll), self.joystick, strict=True))
        return Stick(pull, roll, self.throttle)


def _slew(now: float, wanted: float, per_s: float, step_s: float) -> float:
    """Move a stick axis toward `wanted` at a limited rate, which is higher on the way back to the centre."""
    max_change = (_RELEASE_PER_S if (wanted - now) * now < 0 else per_s) * step_s
    return now + clamp(wanted - now, -max_change, max_change)
