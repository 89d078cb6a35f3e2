"""This module says where a recorded pilot was looking, and when another aircraft was within the pilot's view."""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...core.arrays import Bools, Floats, true_runs
from ...optics.camera import HeadPose
from ...optics.screen import Screen
from .tacview.head import HeadTrack
from .tacview.periods import Period
from .tacview.recording import Recording
from .tacview.replay import Replay

_STEP_S = 0.05
_MAX_STEPS = 36_000  # A flight of over half an hour gets longer steps.
_BATCH_STEPS = 4096
_PATH_STEP_S = 0.5  # Straight lines between positions this far apart in time are within 3 m of a turn at 9 g.
_FIELD_OF_VIEW_LIMITS_DEG = (1, 179)


class FieldOfView(NamedTuple):
    """Holds the angles that a pilot's picture spans at each of some times."""

    width_deg: Floats
    height_deg: Floats
    below_deg: Floats  # The view reaches this far below its centre. That is half its height, unless gauges cover some.

    @property
    def edges_deg(self) -> Floats:
        """Return the angles from the view's centre to its left, right, top and bottom, with shape (4, times)."""
        return np.maximum([self.width_deg / 2, self.width_deg / 2, self.height_deg / 2, self.below_deg], 1e-3)


def sample_times_s(from_s: float, to_s: float, step_s: float = _STEP_S) -> Floats:
    """Return evenly spaced times that span a period. By default they are close enough to follow a turning head."""
    return np.linspace(from_s, to_s, min(math.ceil(max(to_s - from_s, 0) / step_s - 1e-6) + 1, _MAX_STEPS))


def offsets_in_cockpit_m(motion: Replay, own: int, other: int, times_s: Floats) -> Floats:
    """Return how far right, forward and up `other` is in the axes of the aircraft `own`, with shape (3, times)."""
    offset_m = motion.path_m(other, times_s) - motion.path_m(own, times_s)
    return np.asarray(np.einsum("tij,tj->it", motion.axes(own, times_s), offset_m))


class Gaze:
    """Gives the head pose and the field of view of one recorded pilot at any time. Use `gaze_of` to make one."""

    def __init__(self, motion: Replay, own: int, head: HeadTrack, screen: Screen) -> None:
        self._own = own
        self.has_field_of_view = head.has_field_of_view  # False means that the screen's is assumed.
        self._motion = motion
        self._head = head
        self._screen = screen
        self._periods_s: dict[int, Floats] = {}

    def pose_at(self, time_s: float) -> HeadPose | None:
        """Return the head's pose relative to the aircraft, or None if the file has no valid direction at this time."""
        yaw_deg, pitch_deg, roll_deg = self._head.angles_at_deg(np.array([time_s]))[:, 0].tolist()
        return None if math.isnan(yaw_deg) else HeadPose(yaw_deg=yaw_deg, pitch_deg=pitch_deg, roll_deg=roll_deg)

    def field_of_view(self, times_s: Floats) -> FieldOfView:
        """Return the recorded field of view at each time, or the screen's where the file gives none."""
        head = self._head
        screen = self._screen
        screen_height_deg = 2 * math.degrees(math.atan2(screen.height_px / 2, screen.focal_px))
        width_deg = np.nan_to_num(head.view_width_deg.held_at(times_s), nan=screen.fov_deg)
        height_deg = np.nan_to_num(head.view_height_deg.held_at(times_s), nan=screen_height_deg)
        width_deg, height_deg = np.clip([width_deg, height_deg], *_FIELD_OF_VIEW_LIMITS_DEG)
        return FieldOfView(width_deg, height_deg, np.fmin(head.view_below_deg.held_at(times_s), height_deg / 2))

    def to_view_axes(self, in_cockpit: Floats, times_s: Floats) -> Floats:
        """Convert vectors from the aircraft's axes to the head's: right, forward and up, with shape (3, ..., times).

        They are NaN where the head's direction is unknown.
        """
        yaw, pitch, roll = np.radians(self._head.angles_at_deg(times_s))
        right, forward, up = in_cockpit
        right, forward = right * np.cos(yaw) - forward * np.sin(yaw), forward * np.cos(yaw) + right * np.sin(yaw)
        forward, up = forward * np.cos(pitch) + up * np.sin(pitch), up * np.cos(pitch) - forward * np.sin(pitch)
        right, up = right * np.cos(roll) - up * np.sin(roll), up * np.cos(roll) + right * np.sin(roll)
        return np.array([right, forward, up])

    def edge_shares(self, in_cockpit_m: Floats, radius_m: float, times_s: Floats) -> Floats:
        """Return how far each sphere is towards the view's left, right, top and bottom, with shape (4, times).

        A share is the angle from the view's centre to the sphere's near side, divided by the angle to that edge. So
        some of the sphere is in view if no share is over 1. `in_cockpit_m` holds the centres, in the aircraft's axes.
        """
        right, forward, up = self.to_view_axes(in_cockpit_m, times_s)
        radius_deg = np.degrees(np.arctan2(radius_m, np.linalg.norm(in_cockpit_m, axis=0)))
        right_deg, up_deg = np.degrees(np.arctan2([right, up], forward))
        edges_deg = self.field_of_view(times_s).edges_deg
        return np.asarray((np.array([-right_deg, right_deg, up_deg, -up_deg]) - radius_deg) / edges_deg)

    def periods_in_view(self, other: int, from_s: float, to_s: float) -> list[Period]:
        """Return the periods between two times in which any of an aircraft is in view, even if it is hidden."""
        if other not in self._periods_s:
            motion = self._motion
            times_s = self._times_s
            coarse_s = sample_times_s(times_s[0], times_s[-1], _PATH_STEP_S)
            path_m = np.array([np.interp(times_s, coarse_s, each) for each in motion.path_m(other, coarse_s).T])
            frustum, own_m = self._whole_flight
            outside_m = np.einsum("sit,it->st", frustum, (path_m - own_m).astype(np.float32))
            in_view = (outside_m <= motion.fleet.span_m[other] / 2).all(axis=0)
            in_view &= motion.is_present(self._own, times_s) & motion.is_present(other, times_s)
            self._periods_s[other] = _periods_where(in_view, times_s)
        return _clip_periods(self._periods_s[other], from_s, to_s)

    def unknown_periods(self, from_s: float, to_s: float) -> list[Period]:
        """Return the periods between two times in which the file does not say where the head pointed."""
        unknown = np.isnan(self._whole_flight[0][0, 0])
        return _clip_periods(_periods_where(unknown, self._times_s), from_s, to_s)

    @cached_property
    def _times_s(self) -> Floats:
        return sample_times_s(*self._motion.lifetime_s(self._own))

    @cached_property
    def _whole_flight(self) -> tuple[Floats, Floats]:
        """Return the view's frustum and the pilot's position throughout the flight. All other aircraft share these."""
        parts_s = np.array_split(self._times_s, len(self._times_s) // _BATCH_STEPS + 1)
        frustum = np.concatenate([self._frustum(each) for each in parts_s], axis=2)
        return frustum, np.hstack([self._motion.path_m(self._own, each).T for each in parts_s])

    def _frustum(self, times_s: Floats) -> Floats:
        """Return the outward normals of the view's four sides in the world's axes, with shape (4, 3, times)."""
        right, forward, up = self.to_view_axes(self._motion.axes(self._own, times_s).transpose(1, 2, 0), times_s)
        edges_rad = np.radians(self.field_of_view(times_s).edges_deg)[:, None]
        return np.asarray(np.array([-right, right, up, -up]) * np.cos(edges_rad) - forward * np.sin(edges_rad), "f4")


def gaze_of(recording: Recording, own: int, screen: Screen) -> Gaze | None:
    """Return the gaze of an aircraft's pilot, or None if the file has no head direction for that aircraft.

    `screen` gives the field of view if the file does not.
    """
    head = recording.heads.get(own)
    return None if head is None else Gaze(recording.motion, own, head, screen)


def _periods_where(flags: Bools, times_s: Floats) -> Floats:
    """Return the periods in which a flag is True, with shape (periods, 2). Changes lie halfway between times."""
    runs = true_runs(flags)
    return np.asarray(times_s.take(runs - 1, mode="clip") + times_s.take(runs, mode="clip")) / 2


def _clip_periods(periods_s: Floats, from_s: float, to_s: float) -> list[Period]:
    """Return the parts of some periods that lie between two times."""
    return [(start_s, end_s) for start_s, end_s in periods_s.clip(from_s, to_s).tolist() if start_s < end_s]
