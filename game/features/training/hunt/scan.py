"""This module records where the player's view pointed during a search, finds a bandit in that view, and replays it.

Tally cannot know where in the picture the player's eyes were.
"""

import math
from bisect import bisect_right
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ....core.arrays import Bools, Floats, clamp
from ....optics.camera import Camera, heading_and_pitch_deg
from ....optics.screen import Screen
from ....shell.game import Game
from ....ui.hud.viewports import Viewport
from ....ui.view import View
from .approach import OWN, Approach

_MAX_STEP_S = 0.1  # A bandit's place in the picture is worked out at least this often, even if frames were slower.
_REPLAY_PACE = 2.0
_MIN_FAST_S = 10.0  # A shorter search is replayed at its real speed.
_END_HOLD_S = 1.0  # The last frame stays for this long before the replay starts again.


def direction_of(right_deg: Floats, up_deg: Floats) -> Floats:
    """Return unit vectors (right, forward, up), on the last axis, at these angles from the nose."""
    right_rad = np.radians(right_deg)
    up_rad = np.radians(up_deg)
    return np.stack([np.sin(right_rad) * np.cos(up_rad), np.cos(right_rad) * np.cos(up_rad), np.sin(up_rad)], axis=-1)


class ScanFrame(NamedTuple):
    """Holds the player's view in one frame of a search."""

    time_s: float
    camera: Camera
    head_axes: Floats  # The rows are the view's right, forward and up, in the axes of the player's aircraft.
    screen: Screen  # Its field of view includes any zoom.
    shown_rows: int  # The bars at the bottom of the window hide the rest of the screen.
    zoomed: bool

    @property
    def gaze_deg(self) -> tuple[float, float]:
        """Return the angles of the view's centre, to the right of the nose (from −180 to 180) and above it."""
        right_deg, up_deg = heading_and_pitch_deg(self.head_axes[1])
        return math.remainder(right_deg, 360), up_deg

    @property
    def edges(self) -> tuple[float, float, float]:
        """Return the tangents of the angles from the view's centre to its sides, its top and its bottom.

        An edge below the centre has a negative tangent.
        """
        screen = self.screen
        half_height_px = screen.height_px / 2
        return (
            screen.width_px / 2 / screen.focal_px,
            half_height_px / screen.focal_px,
            (half_height_px - self.shown_rows) / screen.focal_px,
        )

    def outline(self, points_per_side: int = 2) -> Floats:
        """Return directions along the four edges of the picture, in the aircraft's axes, shaped (points, 3)."""
        side, top, bottom = self.edges
        corners = np.array([(-side, 1, top), (side, 1, top), (side, 1, bottom), (-side, 1, bottom)])
        points = np.linspace(corners, np.roll(corners, -1, axis=0), points_per_side, axis=1)
        return np.asarray(points.reshape(-1, 3) @ self.head_axes)

    def shows(self, directions: Floats) -> Bools:
        """Return whether each direction in the aircraft's axes, on the last axis, lies inside the picture."""
        side, top, bottom = self.edges
        right, forward, up = np.moveaxis(directions @ self.head_axes.T, -1, 0)
        return np.asarray((np.abs(right) < side * forward) & (up < top * forward) & (up > bottom * forward))


class Scan:
    """Holds every frame of one search. A frame lasts until the next begins."""

    def __init__(self) -> None:
        self.frames: list[ScanFrame] = []

    def record(self, time_s: float, viewport: Viewport, zoomed: bool) -> None:
        projection = viewport.projection
        camera = projection.sightlines.camera
        head_axes = camera.axes @ projection.sightlines.scene.traffic.axes[OWN].T
        self.frames.append(ScanFrame(time_s, camera, head_axes, projection.screen, viewport.crop.height, zoomed))

    def at(self, time_s: float) -> ScanFrame:
        """Return the frame that was on the screen at a time. There must be at least one frame."""
        return self.frames[max(bisect_right(self.frames, time_s, key=lambda frame: frame.time_s) - 1, 0)]


@dataclass(frozen=True, eq=False)
class BanditInScan:
    """Holds where one bandit was in the player's view, as arrays with one value for each short step of a search."""

    bandit: int
    ended_s: float
    frames: list[ScanFrame]
    times_s: Floats  # Each step starts at this time.
    steps_s: Floats  # Each step lasts this long.
    angles_deg: Floats  # These are the bandit's angles right of the nose and above it, shaped (steps, 2).
    behind: Bools  # This is True where the bandit is 90° or more from the view's centre.
    across: Floats  # In front of the view, this runs from 0 at the picture's left to 1 at its right.
    down: Floats  # In front of the view, this runs from 0 at the picture's top to 1 at its bottom.

    @classmethod
    def trace(cls, scan: Scan, approach: Approach, bandit: int, ended_s: float) -> "BanditInScan":
        """Follow a bandit through a scan that ended at `ended_s`."""
        drawn_s = [frame.time_s for frame in scan.frames if frame.time_s < ended_s]
        times_s = np.union1d([0.0, *drawn_s], np.arange(0, ended_s, _MAX_STEP_S))
        frames = [scan.at(time_s) for time_s in times_s.tolist()]
        angles_deg = np.array([approach.angles_deg(time_s, bandit) for time_s in times_s.tolist()])
        head_axes = np.array([frame.head_axes for frame in frames])
        right, forward, up = np.einsum("sij,sj->is", head_axes, direction_of(*angles_deg.T))
        side, top, bottom = np.array([frame.edges for frame in frames]).T
        depth = np.maximum(forward, 1e-9)
        return cls(
            bandit,
            ended_s,
            frames,
            times_s,
            np.diff(times_s, append=ended_s),
            angles_deg,
            behind=forward <= 0,
            across=(right / depth / side + 1) / 2,
            down=(top - up / depth) / (top - bottom),
        )

    @property
    def between_sides(self) -> Bools:
        return ~self.behind & (self.across >= 0) & (self.across < 1)

    @property
    def in_view(self) -> Bools:
        """Return whether the bandit is inside the picture's edges. The cockpit may still be in the way."""
        return self.between_sides & (self.down >= 0) & (self.down < 1)

    def seconds(self, steps: Bools) -> float:
        """Return the total length of the steps for which the mask is True."""
        return float(self.steps_s[steps].sum())


class ScanReplay:
    """Drives the game's time and camera through a recorded scan, in a loop."""

    def __init__(self, scan: Scan, missed: BanditInScan) -> None:
        self.scan = scan
        self.missed = missed
        self.time_s = 0.0
        self.pace = _REPLAY_PACE if missed.ended_s >= _MIN_FAST_S else 1.0
        self.follows_bandit = False  # If this is True, the view is zoomed on the bandit in place of following the scan.
        self._held_s = 0.0

    def seek(self, time_s: float) -> None:
        self.time_s = clamp(time_s, 0, self.missed.ended_s)
        self._held_s = 0.0

    def toggle_view(self) -> None:
        self.follows_bandit = not self.follows_bandit

    def advance(self, elapsed_s: float) -> None:
        if self.time_s < self.missed.ended_s:
            self.seek(self.time_s + self.pace * elapsed_s)
        elif self._held_s < _END_HOLD_S:
            self._held_s += elapsed_s
        else:
            self.seek(0)

    def show(self, game: Game, view: View) -> None:
        """Set the game's time, the head and the zoom to the replay's present moment."""
        frame = self.scan.at(self.time_s)
        game.jump_to(self.time_s)
        game.select(self.missed.bandit, follow=self.follows_bandit)
        view.quick_zoom = self.follows_bandit or frame.zoomed
        if not self.follows_bandit:
            control = game.camera_control
            right_deg, up_deg = frame.gaze_deg
            control.recentre()
            control.look(right_deg - control.tracked.yaw_deg, up_deg - control.tracked.pitch_deg)
