"""Keeps the camera and the selection off aircraft that are not there."""

from ...core.units import Altitude, Length
from ...optics.camera import heading_and_pitch_deg
from ...shell.camera_control import CameraControl
from ...shell.clock import STEP_S
from ...shell.game import Game
from ...world.level import CameraStart
from .tacview.recording import Recording

# times the aircraft's radius
_BEHIND = 5.0
_ABOVE = 1.2


def stand_behind(game: Game, row: int, time_s: float) -> None:
    """Takes the free camera to where it has a good view of an aircraft, as that is at some time."""
    traffic = game.world.motion.at(time_s)
    level = traffic.axes[row, 1] * (1, 1, 0)
    offset_m = traffic.fleet.radius_m[row] * (_BEHIND * level - (0, 0, _ABOVE))
    east_m, north_m, up_m = (traffic.position_m[row] - offset_m).tolist()
    start = CameraStart((Length(east_m), Length(north_m)), Altitude(up_m), *heading_and_pitch_deg(offset_m))
    speed_mps = game.camera_control.speed_mps
    game.camera_control = CameraControl(start)
    game.camera_control.speed_mps = speed_mps


class SeatKeeper:
    """What it takes away, it gives back when the aircraft is there again, unless the player has chosen otherwise."""

    def __init__(self, game: Game, recording: Recording) -> None:
        self._game = game
        self._recording = recording
        self.left: int | None = None  # the cockpit
        self._dropped: tuple[int, bool] | None = None  # the selection, and whether it was followed

    def forget(self) -> None:
        self.left = self._dropped = None

    def vacate(self, time_s: float) -> None:
        """Of whatever is gone by then."""
        game = self._game
        aboard = self._game.camera_control.aboard
        if aboard is not None and not self._there(aboard, time_s):
            first_s, last_s = self._recording.lifetime_s(aboard)
            stand_behind(game, aboard, min(max(time_s, first_s), last_s))
            when = "has not appeared yet" if time_s < first_s else "has gone from the recording"
            game.notices.say(f"{game.world.fleet.names[aboard]} {when}, so this is the free camera.")
            self.left = aboard
        if game.selected is not None and not self._there(game.selected, time_s):
            self._dropped = (game.selected, game.following)
            game.selected = None
            game.following = False

    def settle(self) -> None:
        game = self._game
        time_s = self._game.time_s
        self.left = self.left if game.camera_control.aboard is None else None
        self._dropped = self._dropped if game.selected is None else None
        self.vacate(time_s)
        # The coming frame may show a moment up to a step later.
        if self.left is not None and self._there(self.left, time_s, STEP_S):
            game.camera_control.board(self.left)
            game.notices.say("")
        if self._dropped and self._there(self._dropped[0], time_s, STEP_S):
            game.selected, game.following = self._dropped

    def _there(self, row: int, time_s: float, for_s: float = 0.0) -> bool:
        motion = self._recording.motion
        return bool(motion.from_s[row] <= time_s and min(time_s + for_s, motion.duration_s) < motion.until_s[row])
