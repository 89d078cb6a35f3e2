"""This module finds each time that a pilot lost sight of another aircraft, and why. `loss_sentences.py` words it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import get_args

import numpy as np

from ...core.arrays import true_runs
from ...visibility.verdict import MIN_LOSS_S, Cause
from .gaze import Gaze, sample_times_s
from .judging import MIN_SIGHT_S, SEEN, State
from .loss_sentences import LossCause, LossNarrator
from .tacview.periods import Periods
from .tacview.recording import Recording
from .visibility_timeline import StateInterval

_CAUSE_WINDOW_S = 1.0  # A loss is put down to the commonest cause in this much of its start.
_CAUSES: tuple[LossCause, ...] = (*get_args(Cause), "looked away")
# Each time has a code, which is an index into `_CAUSES` or else one of these.
_IN_SIGHT = -1
_UNKNOWN = -2
_LOOKED_AWAY = _CAUSES.index("looked away")


@dataclass(frozen=True)
class Loss:
    """Holds one loss of sight of another aircraft."""

    from_s: float
    back_s: float | None  # The pilot has sight again at this time. None means never, as far as the file can tell.
    cause: LossCause
    end_s: float  # This is `back_s`, or else the time after which nothing is known.
    clear_s: float | None  # At this time the aircraft could be seen again, but the pilot was looking elsewhere.
    narrator: LossNarrator = field(repr=False, compare=False)

    @cached_property
    def text(self) -> str:
        """Return sentences that say what happened, and where to look next time."""
        came_back = self.back_s is not None
        advice = self.narrator.describe_return(self.cause, self.from_s, self.clear_s, self.end_s, came_back)
        return f"{self.narrator.describe_loss(self.cause, self.from_s)} {advice}"


def find_losses(
    recording: Recording, own: int, other: int, intervals: Sequence[StateInterval[State]], gaze: Gaze | None
) -> list[Loss]:
    """Return the losses of sight of `other` from the cockpit of `own`, in time order.

    `intervals` are those of the player's visibility timeline. With no `gaze`, the pilot always looks the right way.
    """
    first_seen_s = next((each.start_s for each in intervals if each.state in SEEN), None)
    if first_seen_s is None:
        return []
    times_s = sample_times_s(first_seen_s, intervals[-1].end_s)
    step_s = max(float(np.ptp(times_s[:2])), 1e-3)
    state_codes = np.array([_code_of(each.state) for each in intervals])
    indices = np.searchsorted([each.start_s for each in intervals], times_s, "right") - 1
    codes = state_codes[indices]
    visible = codes == _IN_SIGHT
    if gaze:
        whole_s = 0, recording.duration_s
        periods = Periods([gaze.periods_in_view(other, *whole_s), gaze.unknown_periods(*whole_s)])
        # A pilot who looked away had no sight, whether or not an unknown cockpit was in the way.
        maybe_visible = visible | np.array([each.state == "unknown cockpit" for each in intervals])[indices]
        codes[maybe_visible & ~periods.contain(0, times_s)] = _LOOKED_AWAY
        codes[maybe_visible & periods.contain(1, times_s)] = _UNKNOWN
    sights = true_runs(codes == _IN_SIGHT)
    sights = sights[np.diff(sights)[:, 0] * step_s >= MIN_SIGHT_S]
    narrator = LossNarrator(recording.motion, own, other, gaze)
    losses = []
    for first, stop in zip(sights[:, 1].tolist(), [*sights[1:, 0].tolist(), len(times_s)], strict=False):
        (unknown,) = (codes[first:stop] == _UNKNOWN).nonzero()
        came_back = stop < len(times_s) and not len(unknown)
        if len(unknown):
            stop = first + int(unknown[0])
        if (stop - first) * step_s < MIN_LOSS_S:
            continue
        opening = codes[first:stop][codes[first:stop] >= 0][: max(round(_CAUSE_WINDOW_S / step_s), 1)]
        cause = _CAUSES[np.bincount(opening).argmax()]
        from_s = float(times_s[first])
        end_s = float(times_s[min(stop, len(times_s) - 1)])
        # This finds when the aircraft could first have been seen again by a pilot who looked the right way.
        clear = true_runs(visible[first:stop])
        clear = clear[(clear[:, 0] > 0) & (np.diff(clear)[:, 0] * step_s >= MIN_LOSS_S)]
        clear_s = float(times_s[first + clear[0, 0]]) if len(clear) and cause != "looked away" else None
        losses.append(Loss(from_s, end_s if came_back else None, cause, end_s, clear_s, narrator))
    return losses


def _code_of(state: str) -> int:
    """Return an integer code that says whether an aircraft is seen, what hides it, or that Tally cannot tell."""
    if state in SEEN:
        return _IN_SIGHT
    return _CAUSES.index(state) if state in _CAUSES else _UNKNOWN
