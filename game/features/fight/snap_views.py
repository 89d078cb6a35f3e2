"""This module defines the snap views, which turn the head to fixed directions with one press each."""

from ...core.arrays import clamp
from ...optics.camera import HeadPose
from ...ui.keys.commands import Command

# At the usual field of view of 60°, the stops on both sides show the whole horizon. The last is the farthest that the
# pilot can see round the seat.
_YAW_STOPS_DEG = (-165, -110, -55, 0, 55, 110, 165)
_SIDE_PITCH_DEG = 6  # This gives more of the picture to the sky than to the canopy's rail.
# These stops run up the lift line with no gap on a 16:9 screen. Past 90°, the pilot faces the tail.
_LIFT_LINE_STOPS_DEG = (30, 60, 90, 120, 150)
_NEAR_DEG = 15  # A press skips a stop that is closer than this to where the head already points.

SNAP_COMMANDS = Command.SNAP_LEFT, Command.SNAP_RIGHT, Command.SNAP_UP, Command.CHECK_SIX


def over_the_rail(head: HeadPose) -> HeadPose:
    """Return the nearest direction to `head` that looks out of the cockpit, and not at its side or the seat."""
    yaw_deg = clamp(head.signed_yaw_deg, _YAW_STOPS_DEG[0], _YAW_STOPS_DEG[-1])
    return HeadPose(yaw_deg=yaw_deg, pitch_deg=max(head.pitch_deg, _SIDE_PITCH_DEG))


def snap_target(command: Command, head: HeadPose) -> HeadPose:
    """Return where a snap view turns the head, from where it points now. Pressing again goes on to the next stop."""
    yaw_deg = head.signed_yaw_deg
    six_deg = _YAW_STOPS_DEG[-1]
    if command is Command.SNAP_UP:
        over_the_top = abs(yaw_deg) > 90 and head.pitch_deg > _SIDE_PITCH_DEG + _NEAR_DEG
        along_deg = 180 - head.pitch_deg if over_the_top else head.pitch_deg
        stop_deg = next((each for each in _LIFT_LINE_STOPS_DEG if each > along_deg + _NEAR_DEG), 0)
        return HeadPose(pitch_deg=stop_deg) if stop_deg <= 90 else HeadPose(yaw_deg=180, pitch_deg=180 - stop_deg)
    if command is Command.CHECK_SIX:
        side = 1 if yaw_deg >= 0 else -1
        looking_back = abs(yaw_deg) > six_deg - _NEAR_DEG and abs(head.pitch_deg - _SIDE_PITCH_DEG) < _NEAR_DEG
        stop_deg = -side * six_deg if looking_back else side * six_deg
    else:
        side = 1 if command is Command.SNAP_RIGHT else -1
        stop_deg = side * next((each for each in _YAW_STOPS_DEG if each > side * yaw_deg + _NEAR_DEG), -six_deg)
    return HeadPose(yaw_deg=stop_deg, pitch_deg=_SIDE_PITCH_DEG if stop_deg else 0)
