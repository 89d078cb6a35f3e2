"""This module controls a replay's camera, which follows the recorded head and leaves any aircraft that is absent."""

import numpy as np

from ...core.arrays import clamp
from ...core.units import Altitude, Length
from ...optics.camera import heading_and_pitch_deg
from ...optics.screen import MAX_FOV_DEG
from ...shell.clock import STEP_S
from ...shell.desktop import Desktop
from ...shell.game import Game
from ...world.level import CameraStart
from .gaze import Gaze
from .tacview.recording import Recording

# The chase view is this many times the aircraft's radius behind and above it.
_BEHIND_RADII = 5.0
_ABOVE_RADII = 1.2


def place_chase_camera(game: Game, recording: Recording, row: int, time_s: float) -> None:
    """Put the free camera behind and above an aircraft, looking at its place at the nearest time of its life."""
    first_s, last_s = recording.motion.lifetime_s(row)
    traffic = game.world.motion.at(clamp(time_s, first_s, last_s))
    horizontal_heading = traffic.axes[row, 1] * (1, 1, 0)
    offset_m = traffic.fleet.radius_m[row] * (_BEHIND_RADII * horizontal_heading - (0, 0, _ABOVE_RADII))
    east_m, north_m, up_m = (traffic.position_m[row] - offset_m).tolist()
    game.place_camera(CameraStart((Length(east_m), Length(north_m)), Altitude(up_m), *heading_and_pitch_deg(offset_m)))


class RecordedView:
    """Makes every window show what a recorded pilot saw, with their head's direction and their field of view."""

    def __init__(self, desktop: Desktop) -> None:
        self._desktop = desktop

    def look_through(self, gaze: Gaze | None) -> None:
        """Make the camera follow a recorded head and field of view, or pass None to give the player control again.

        Call this in every frame.
        """
        game = self._desktop.game
        game.camera_control.recorded_head = (lambda: gaze.pose_at(game.time_s)) if gaze else None
        fov_deg = None
        if gaze and gaze.has_field_of_view:
            fov_deg = min(float(gaze.field_of_view(np.array([game.time_s])).width_deg[0]), MAX_FOV_DEG)
        for window in self._desktop.windows:
            window.view.recorded_fov_deg = fov_deg


class PresenceTracker:
    """Leaves the cockpit of an aircraft that is absent, and deselects one that is absent.

    Both are restored when the aircraft is present again, unless the player has chosen another meanwhile.
    """

    def __init__(self, game: Game, recording: Recording) -> None:
        self._game = game
        self._recording = recording
        self._left_cockpit: int | None = None
        # This is the fleet row of the aircraft that was deselected when it left, and whether the camera followed it.
        self._dropped: tuple[int, bool] | None = None

    def forget(self) -> None:
        """Give up restoring the last cockpit and selection."""
        self._left_cockpit = self._dropped = None

    def release_absent(self, time_s: float) -> None:
        """Leave the cockpit and drop the selection, if their aircraft are absent at `time_s`."""
        game = self._game
        aboard = game.camera_control.aboard
        if aboard is not None and not self._is_present(aboard, time_s):
            first_s, last_s = self._recording.motion.lifetime_s(aboard)
            place_chase_camera(game, self._recording, aboard, time_s)
            when = "has not appeared yet" if time_s < first_s else "has gone from the recording"
            if first_s <= time_s <= last_s:
                when = "has no data here" if self._recording.lacks_data(aboard, np.array([time_s]))[0] else "is hidden"
            game.notices.say(f"{game.world.fleet.names[aboard]} {when}, so this is the free camera.")
            self._left_cockpit = aboard
        if game.selected is not None and not self._is_present(game.selected, time_s):
            self._dropped = (game.selected, game.following)
            game.select(None)

    def update(self) -> None:
        """Release the aircraft that are absent now, and restore those that have come back."""
        game = self._game
        time_s = game.time_s
        self._left_cockpit = self._left_cockpit if game.camera_control.aboard is None else None
        self._dropped = self._dropped if game.selected is None else None
        self.release_absent(time_s)
        # The coming frame may show a moment up to a step later.
        if self._left_cockpit is not None and self._is_present(self._left_cockpit, time_s, STEP_S):
            game.camera_control.board(self._left_cockpit)
            game.notices.say("")
        if self._dropped and self._is_present(self._dropped[0], time_s, STEP_S):
            game.select(*self._dropped)

    def _is_present(self, row: int, time_s: float, for_s: float = 0.0) -> bool:
        """Return whether an aircraft is in the recording from `time_s`, and for `for_s` after that."""
        motion = self._recording.motion
        return bool(motion.is_present(row, np.minimum([time_s, time_s + for_s], motion.duration_s)).all())
