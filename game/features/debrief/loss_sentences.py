"""This module words a loss of sight from the geometry: what happened, and where the other aircraft came out.

Directions are relative to the pilot's cockpit, because that is how the head has to turn. So "high" is towards the top
of the canopy, however the aircraft is banked.
"""

import math
from typing import Literal

import numpy as np

from ...core.arrays import Floats
from ...core.formatting import clock_text
from ...core.units import range_text
from ...optics.camera import heading_and_pitch_deg
from ...visibility.verdict import Cause
from .directions import cockpit_call
from .gaze import Gaze, offsets_in_cockpit_m
from .tacview.replay import Replay

LossCause = Cause | Literal["looked away"]

_NOSE_DEG = 40.0
_TAIL_DEG = 140.0
_UNDER_TAIL_DEG = -10.0
_BELLY_DEG = -60.0
_FRAME_DEG = 3.0  # Above this elevation, only the canopy's frame can hide an aircraft that is not behind.
_END_ON_DEG = 30.0
_LEAD_S = 0.5  # The movement that led to a loss is measured over this time before it.
_LATER_S = 5.0  # If the aircraft is never found, the pilot is told where it was this long after the loss.
_EDGES = "left", "right", "top", "bottom"
_HEAD_TURNS = "right", "left", "down", "up"  # Each turn of the head moves an aircraft towards the edge at its index.
_FADES: dict[LossCause, str] = {
    "sun": "He went into the sun",
    "cloud": "He went behind cloud",
    "background cloud": "He faded against the cloud",
    "ground clutter": "He faded into the ground clutter",
    "haze": "He faded into the haze",
    "dusk": "He faded into the dusk",
    "aircraft": "He went behind another aircraft",
}
_OBSTACLES: tuple[LossCause, ...] = ("cockpit", "sun", "cloud", "aircraft")  # An aircraft "comes out" from these.


def direction_text(in_cockpit: Floats) -> str:
    """Return a phrase for a direction that is given as right, forward and up in the pilot's aircraft.

    >>> direction_text(np.array([0.8, -0.5, 0.4])), direction_text(np.array([0.1, 0.0, 1.0]))
    ('at 4 o’clock high', 'above your canopy')
    """
    call = cockpit_call(*heading_and_pitch_deg(in_cockpit))
    return f"at {call}" if call[0].isdigit() else call


class LossNarrator:
    """Writes the sentences for the losses of sight of one aircraft from one cockpit."""

    def __init__(self, motion: Replay, own: int, other: int, gaze: Gaze | None) -> None:
        self._motion = motion
        self._own = own
        self._other = other
        self._gaze = gaze

    def describe_loss(self, cause: LossCause, time_s: float) -> str:
        """Return a sentence on how the aircraft was lost at this time."""
        when = f"at {clock_text(time_s)}"
        if cause == "cockpit":
            return f"{self._describe_cockpit(time_s)} {when}."
        if cause == "looked away" and self._gaze:
            return f"{self._describe_leaving_view(self._gaze, time_s)} {when}."
        away = f"{range_text(math.hypot(*self._offset_m(time_s)))} away"
        return f"{_FADES.get(cause) or self._describe_shrinking(time_s)} {when}, {away}."

    def describe_return(
        self, cause: LossCause, from_s: float, clear_s: float | None, end_s: float, came_back: bool
    ) -> str:
        """Return a sentence on where to look for the aircraft after a loss that lasts from `from_s` to `end_s`.

        `clear_s` is when the aircraft could be seen again while the pilot was looking elsewhere, if that happened.
        `came_back` says whether the pilot had sight again at `end_s`.
        """
        reappeared = "He came out" if cause in _OBSTACLES else "He showed again"
        if clear_s is not None:
            until = f" until {clock_text(end_s)}" if came_back else ""
            where = f"{direction_text(self._offset_m(clear_s))} at {clock_text(clear_s)}"
            return f"{reappeared} {where}, but you were looking elsewhere{until}."
        if came_back:
            found = "You found him again" if cause == "looked away" else reappeared
            return f"{found} {direction_text(self._offset_m(end_s))}."
        later_s = min(from_s + _LATER_S, max(end_s - _LEAD_S, from_s))
        return f"By {clock_text(later_s)} he was {direction_text(self._offset_m(later_s))}."

    def _offset_m(self, time_s: float) -> Floats:
        return offsets_in_cockpit_m(self._motion, self._own, self._other, np.array([time_s]))[:, 0]

    def _own_manoeuvre(self, time_s: float) -> Literal["pulled", "pushed", "rolled", "turned"] | None:
        """Return what the pilot did that moved the other aircraft across the canopy, or None if it moved by itself."""
        times_s = np.array([time_s - _LEAD_S, time_s])
        offset_m = self._motion.path_m(self._other, times_s) - self._motion.path_m(self._own, times_s)
        before, now = offset_m / np.maximum(np.linalg.norm(offset_m, axis=1, keepdims=True), 1e-3)
        old_axes, axes = self._motion.axes(self._own, times_s)
        direction = axes @ now
        moved = direction - old_axes @ before
        # For a small rotation, these are the angles about the right, forward and up axes.
        rotation = old_axes @ axes.T
        angles = np.array([rotation[2, 1], rotation[0, 2], rotation[1, 0]])
        # A rotation about each axis moves the direction by this much along its whole movement.
        shares = angles * (np.cross(direction, np.eye(3)) @ moved)
        if shares.sum() <= moved @ moved / 2:
            return None
        if shares.argmax() == 0:
            return "pulled" if angles[0] > 0 else "pushed"
        return "rolled" if shares.argmax() == 1 else "turned"

    def _describe_cockpit(self, time_s: float) -> str:
        """Return a clause on which part of the pilot's own aircraft hid the other, and on who caused that."""
        bearing_deg, elevation_deg = heading_and_pitch_deg(self._offset_m(time_s))
        side = "right" if bearing_deg < 180 else "left"
        off_nose_deg = min(bearing_deg, 360 - bearing_deg)
        if elevation_deg < _BELLY_DEG:
            place = "under your belly"
        elif off_nose_deg > _TAIL_DEG and elevation_deg < -_BELLY_DEG:
            place = "behind your tail" if elevation_deg > _UNDER_TAIL_DEG else "under your tail"
        elif elevation_deg > _FRAME_DEG:
            place = "behind the canopy frame"
        else:
            place = "under the nose" if off_nose_deg < _NOSE_DEG else f"under your {side} side"
        manoeuvre = self._own_manoeuvre(time_s)
        return f"You {manoeuvre} him {place}" if manoeuvre else f"He went {place}"

    def _describe_leaving_view(self, gaze: Gaze, time_s: float) -> str:
        """Return a clause on how the aircraft left the field of view: by a zoom, a turn of the head or a manoeuvre."""
        times_s = np.array([time_s - _LEAD_S, time_s])
        before_m, now_m = offsets_in_cockpit_m(self._motion, self._own, self._other, times_s).T
        # The columns are the view before, the old view with the aircraft where it is now, and the view now.
        radius_m = self._motion.fleet.span_m[self._other] / 2
        shares = gaze.edge_shares(np.array([before_m, now_m, now_m]).T, radius_m, times_s[[0, 0, 1]])
        right, forward, up = gaze.to_view_axes(now_m[:, None], times_s[1:])[:, 0]
        # Behind the pilot, every edge has been passed, so the direction itself says which is nearest.
        edge = int(np.argmax(shares[:, 2] if forward > 0 else [-right, right, up, -up]))
        before, moved, now = shares[edge]
        old_width_deg, width_deg = gaze.field_of_view(times_s).width_deg
        if width_deg < old_width_deg and now * width_deg / old_width_deg <= 1:
            return f"You zoomed in and left him off the {_EDGES[edge]} of your view"
        if now - moved > moved - before:
            return f"You looked {_HEAD_TURNS[edge]}, away from him,"
        manoeuvre = self._own_manoeuvre(time_s)
        return f"{f'You {manoeuvre} him' if manoeuvre else 'He slid'} off the {_EDGES[edge]} of your view"

    def _describe_shrinking(self, time_s: float) -> str:
        """Return a clause on why the aircraft became too small to see: its range, or a turn that showed less of it."""
        times_s = np.array([time_s - 4 * _LEAD_S, time_s])
        seen_from_m = offsets_in_cockpit_m(self._motion, self._other, self._own, times_s)
        old_range_m, range_m = np.maximum(np.linalg.norm(seen_from_m, axis=0), 1e-3)
        old_cosine, cosine = seen_from_m[1] / (old_range_m, range_m)
        if abs(cosine) > max(math.cos(math.radians(_END_ON_DEG)), abs(old_cosine) + 0.02):
            return f"He turned {'nose' if cosine > 0 else 'tail'}-on and became too small to see"
        return "He drew out of sight" if range_m > old_range_m else "He turned and became too small to see"
