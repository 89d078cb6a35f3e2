"""This module combines where the player looked with what they could have seen, to say when they really had sight."""

from functools import cached_property
from typing import Literal

import numpy as np

from ...visibility.viewer import Viewer
from .gaze import Gaze
from .judging import SEEN, State
from .losses import find_losses
from .pair_visibility import PairVisibility
from .tacview.periods import Period, Periods
from .unknowns import UNKNOWN, UNPLACED
from .visibility_timeline import StateInterval, state_at

# The first two mean that the aircraft could be seen, and was inside or outside the player's field of view.
AttentionState = Literal["in view", "looked away", "no head data"] | State
_OUT_OF_RANGE = ("too small", "haze")


class Attention:
    """Holds when the player had one aircraft in view, and each time that they lost sight of it."""

    def __init__(self, contact: PairVisibility, viewer: Viewer, gaze: Gaze | None) -> None:
        """Combine the player's (`viewer`'s) visibility timeline, as far as it is computed, with where they looked.

        With no `gaze`, only the losses of sight are found.
        """
        own, other, start_s, end_s = contact.pair
        timeline = contact.timelines[viewer]
        self.final = timeline.done  # If this is False, the observer may yet change the result.
        self._states = timeline.intervals
        self._gaze = gaze
        self.losses = find_losses(contact.recording, own, other, self._states, gaze)
        # In these periods the aircraft is within the field of view, whether or not it can be seen.
        self.in_view: list[Period] = []
        if gaze and contact.not_judged != "no altitude":
            self.in_view = gaze.periods_in_view(other, start_s, end_s)

    @property
    def intervals(self) -> list[StateInterval[AttentionState]]:
        """Return the player's timeline, with visible periods split into "in view", "looked away" and "no head data"."""
        return self._combined[0]

    @property
    def out_of_view(self) -> list[Period]:
        """Return the periods in which the aircraft is known to be outside the field of view."""
        return self._combined[1]

    @property
    def share_in_sight(self) -> float | None:
        """Return the fraction of the time for which the player had sight, or None if there was no chance to.

        Time counts only if it can be judged, and if neither distance nor haze hid the aircraft.
        """
        first = next((n for n, each in enumerate(self.intervals) if each.state in ("in view", "looked away")), None)
        if first is None:
            return None
        counted = [
            each for each in self.intervals[first:] if each.state not in (*UNKNOWN, *_OUT_OF_RANGE, "no head data")
        ]
        total_s = sum(end_s - start_s for start_s, end_s, _ in counted)
        return sum(end_s - start_s for start_s, end_s, state in counted if state == "in view") / max(total_s, 1e-9)

    @property
    def text(self) -> str:
        """Return a sentence on how well the player kept sight, or "" if the recording cannot say."""
        if (share := self.share_in_sight) is None:
            return ""
        if share == 0:
            return "You never had him in view while he could be seen."
        lost = "never lost him"
        if self.losses:
            lost = "lost him once" if len(self.losses) == 1 else f"lost him {len(self.losses)} times"
            share = min(share, 0.99)  # Rounding must not give 100% beside a loss.
        return f"You had sight of him {share:.0%} of the time that he was near enough, and {lost}."

    @cached_property
    def _combined(self) -> tuple[list[StateInterval[AttentionState]], list[Period]]:
        """Return the timeline split by where the player looked, and the periods in which the aircraft was out of view.

        Both are empty if the recording has no head direction.
        """
        intervals: list[StateInterval[AttentionState]] = []
        out_of_view: list[Period] = []
        if self._gaze is None:
            return intervals, out_of_view
        starts_s = [each.start_s for each in self._states]
        end_s = self._states[-1].end_s
        unknown = self._gaze.unknown_periods(starts_s[0], end_s)
        edges_s = np.unique([*starts_s, *np.ravel(self.in_view), *np.ravel(unknown), end_s]).tolist()
        periods = Periods([self.in_view, unknown])
        for from_s, to_s in zip(edges_s, edges_s[1:] or edges_s, strict=False):
            middle_s = (from_s + to_s) / 2
            state: AttentionState = state_at(self._states, middle_s)
            looking: AttentionState = "in view" if periods.contain(0, middle_s) else "looked away"
            if periods.contain(1, middle_s):
                looking = "no head data"
            if looking == "looked away" and state not in UNPLACED:
                out_of_view.append((from_s, to_s))
            if state in SEEN:
                state = looking
            start_s = intervals.pop().start_s if intervals and intervals[-1].state == state else from_s
            intervals.append(StateInterval(start_s, to_s, state))
        return intervals, out_of_view
