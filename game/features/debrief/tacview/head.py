"""This module reads where a recorded pilot's head pointed, and how wide a view the pilot had."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ....core.arrays import Floats, true_runs
from .parser import FIELD_OF_VIEW_KEYS
from .tracks import Readings, RecordedTrack

_MAX_TURN_S = 0.12  # A head is reported only when it moves, so a change is spread over no more than this time.
_MAX_GLITCH_S = 0.3  # Invalid angles that last no longer than this are skipped. DCS updates each angle separately.
_MAX_TILT_RAD = np.pi / 2  # DCS lets a head in the cockpit tilt no farther than this.
_SIDEWAYS_SINE = 0.9  # A head is turned sideways if the sine of its yaw is larger than this.
_BEHIND_DEG = 100.0


@dataclass(frozen=True, eq=False)
class HeadTrack:
    """Holds the direction of one pilot's head through a recording, and the field of view if the file gives it."""

    time_s: Floats
    angles_deg: Floats  # The shape is (3, times): yaw, pitch and roll as in `HeadPose`. NaN means that it is unknown.
    view_width_deg: Readings
    view_height_deg: Readings
    view_below_deg: Readings  # The view reaches this far below its centre, where gauges cover the rest.

    @property
    def has_field_of_view(self) -> bool:
        """Return True if the file also gives the field of view, as only a fight flown in Tally does."""
        return bool(len(self.view_width_deg.time_s))

    @classmethod
    def take(cls, track: RecordedTrack, start_s: float, is_dcs: bool) -> Self | None:
        """Remove the head's readings from a track and return them, or None if it never has a valid direction."""
        if not track.readings.keys() & {"pilotheadyaw", "pilotheadpitch"}:
            return None
        angles = [Readings.take(track, f"pilothead{name}", start_s) for name in ("yaw", "pitch", "roll")]
        time_s = np.unique(np.concatenate([each.time_s for each in angles]))
        angles_deg = (np.nan_to_num([each.held_at(time_s) for each in angles]) + 180) % 360 - 180
        if is_dcs and _are_projected(angles_deg):
            angles_deg = _unproject_deg(angles_deg)
        valid = np.abs(angles_deg[1]) <= 90
        if not valid.any():
            return None
        angles_deg[:, valid] = np.unwrap(angles_deg[:, valid], period=360)
        angles_deg[:, ~valid] = np.nan
        invalid = true_runs(~valid)
        lengths_s = np.diff(np.append(time_s, np.inf)[invalid])[:, 0]
        kept = valid.copy()
        kept[invalid[lengths_s > _MAX_GLITCH_S, 0]] = True
        views = (Readings.take(track, key, start_s) for key in (*FIELD_OF_VIEW_KEYS, "tallyviewbelow"))
        return cls(time_s[kept], angles_deg[:, kept], *views)

    def angles_at_deg(self, times_s: Floats) -> Floats:
        """Return the yaw, pitch and roll at each time, with shape (3, times). All three are NaN where unknown."""
        after = self.time_s.searchsorted(times_s, "right")
        before = np.maximum(after - 1, 0)
        after = np.minimum(after, len(self.time_s) - 1)
        turn_s = np.clip(self.time_s[after] - self.time_s[before], 1e-9, _MAX_TURN_S)
        fraction = (1 - (self.time_s[after] - times_s) / turn_s).clip(0, 1)
        change_deg = np.nan_to_num(self.angles_deg[:, after] - self.angles_deg[:, before])
        angles_deg = (self.angles_deg[:, before] + fraction * change_deg + 180) % 360 - 180
        return np.where(times_s >= self.time_s[0], angles_deg, np.nan)


def _are_projected(angles_deg: Floats) -> bool:
    """Return whether (3, times) head angles follow DCS's convention, in which pitch passes 90° in a look behind.

    Otherwise they are Euler angles, whose pitch stays within 90°. If the pilot never looks behind, return True.
    """
    behind = np.abs(angles_deg[0]) > _BEHIND_DEG
    return not behind.any() or bool((np.abs(angles_deg[1, behind]) > 90).mean() > 0.5)


def _unproject_deg(angles_deg: Floats) -> Floats:
    """Convert DCS's head angles to Euler angles, with NaN for any that fit no direction. The shape is (3, times).

    DCS measures each angle in one of the aircraft's own planes. The pitch is that of the gaze as seen from the side,
    so it passes 90° whenever the yaw does. The roll is that of the top of the head as seen from behind.
    """
    yaw, pitch, roll = np.radians(angles_deg)
    # Seen from the side, a sideways gaze has almost no length, so the roll then gives the better elevation.
    sideways = np.abs(np.sin(yaw)) > _SIDEWAYS_SINE
    from_roll = np.arctan2(-np.sin(roll) * np.sign(np.sin(yaw)), np.cos(roll) * np.abs(np.sin(yaw)))
    from_pitch = np.arctan2(np.sin(pitch) * np.abs(np.cos(yaw)), np.abs(np.cos(pitch)))
    elevation = np.where(sideways, from_roll, from_pitch)
    level_roll = np.arctan2(-np.sin(elevation) * np.sin(yaw), np.cos(elevation))
    tilt = np.where(sideways, 0, (roll - level_roll) * np.cos(yaw))
    consistent = (sideways | (np.cos(yaw) * np.cos(pitch) >= 0)) & (np.abs(tilt) <= _MAX_TILT_RAD)
    return np.where(consistent, np.degrees([yaw, elevation, tilt]), np.nan)
