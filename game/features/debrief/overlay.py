"""This module adapts the HUD to a replay: the inspector's verdict, the map's trails and the pointer's label."""

from collections.abc import Sequence
from typing import cast, get_args

import numpy as np

from ...core.formatting import upper_first
from ...core.units import range_text
from ...ui.hud.frame_state import FrameState, MapTrail, Overlay
from ...visibility.verdict import Cause
from ...visibility.viewer import Viewer
from .gaze import Gaze
from .judging import State
from .loss_sentences import direction_text
from .pair_visibility import PairVisibility
from .summary import not_judged_text
from .tacview.recording import Recording
from .unknowns import UNPLACED, Unknown
from .visibility_timeline import state_at

_TRAIL_AGES_S = np.linspace(0, 60, 121)  # A trail on the map has a point at each of these ages.
_MAX_TRAILS = 12  # Only the pilot's aircraft, the selected one and the nearest others have trails.


class UnknownsOverlay(Overlay):
    """Stops the HUD from saying who sees a recorded aircraft, while its visibility cannot be judged."""

    unknown: Unknown | None = None  # This says why the selected aircraft cannot be judged now, apart from the ground.

    def not_judged(self, selected: int) -> str:
        return not_judged_text(self.unknown)

    def has_range(self, selected: int) -> bool:
        return self.unknown not in UNPLACED


class ReplayOverlay(UnknownsOverlay):
    """Makes the inspector agree with the debrief's timeline, and adds paths to the map and a label to the pointer."""

    centres_picture = True

    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        self.contact: PairVisibility | None = None
        self.viewers: list[Viewer] = []  # The real pilot is first.
        self.you: Viewer | None = None  # This is the player, under the model of the pane in focus.
        self.gaze: Gaze | None = None
        self.own_eyes = False  # The picture follows the recorded head.
        self.aboard = True  # The camera is in the cockpit from which the strips are judged.
        self.time_s = 0.0

    def not_judged(self, selected: int) -> str:
        states = self.unknown, self._state_now(selected, real=True), self._state_now(selected, real=False)
        return next(filter(None, map(not_judged_text, states)), "")

    def agreed_cause(self, selected: int, real: bool, cause: Cause) -> Cause:
        state = self._state_now(selected, real)
        # The strips take no account of a third aircraft, so only the inspector can name one.
        return cast(Cause, state) if state in get_args(Cause) and cause != "aircraft" else cause

    def map_trails(self, state: FrameState) -> Sequence[MapTrail]:
        motion = self.recording.motion
        traffic = state.sightlines.scene.traffic
        pair = self.contact.pair[:2] if self.contact else ()
        nearest = np.where(traffic.present, state.sightlines.range_m, np.inf).argsort()[:_MAX_TRAILS]
        times_s = self.time_s - _TRAIL_AGES_S
        trails = []
        for row in dict.fromkeys([*pair, *nearest[traffic.present[nearest]].tolist()]):
            points_m = np.where(motion.is_present(row, times_s)[:, None], motion.path_m(row, times_s)[:, :2], np.nan)
            if traffic.present[row]:
                points_m[0] = traffic.position_m[row, :2]  # The frame shows a slightly later time.
            trails.append(MapTrail(row, points_m, row in pair))
        return trails

    def direction_text(self, state: FrameState) -> str:
        """Return the direction in the axes of the pilot's aircraft, as the sentences on losses give it."""
        words = _direction_from_cockpit(state).removeprefix("at ").replace(" your ", " ")
        return upper_first(words)

    def pointer_label(self, state: FrameState) -> str:
        if not self.own_eyes or not state.has_range or state.selected is None:
            return ""
        where = _direction_from_cockpit(state)
        return where and f"He was {where}, {range_text(state.sightlines.range_m[state.selected])}"

    def _state_now(self, selected: int, real: bool) -> State | None:
        """Return the state now on a real pilot's or the player's timeline, or None if `selected` has no timeline."""
        if self.contact is None or self.contact.pair.other != selected or not self.aboard or self.you is None:
            return None
        timeline = self.contact.readable_timeline(self.viewers[0] if real else self.you)
        return state_at(timeline.intervals, self.time_s) if timeline else None


def _direction_from_cockpit(state: FrameState) -> str:
    """Return a phrase such as "at 4 o’clock high" for the selected aircraft, or "" if the camera is in no cockpit."""
    if state.aboard is None or state.selected is None:
        return ""
    sightlines = state.sightlines
    return direction_text(sightlines.scene.traffic.axes[state.aboard] @ sightlines.offset_m[state.selected])
