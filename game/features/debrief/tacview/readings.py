"""This module gives the value that one of a recorded object's properties had at any time."""

from typing import NamedTuple, Self

import numpy as np

from ....core.arrays import Floats
from .parser import RecordedTrack


class Readings(NamedTuple):
    """Holds the values that a file gives for one numeric property of one object, in time order."""

    time_s: Floats
    values: Floats

    @classmethod
    def take(cls, track: RecordedTrack, key: str, start_s: float) -> Self:
        """Remove a property's values from a track and return them, with their times counted from `start_s`."""
        time_s, values = np.array(track.readings.pop(key, ())).reshape(-1, 2).T
        order = time_s.argsort(kind="stable")
        return cls(np.maximum(time_s[order] - start_s, 0).round(4), values[order])

    def held_at(self, times_s: Floats) -> Floats:
        """Return the value that was last given by each time, or NaN before the first."""
        return np.asarray(np.append(np.nan, self.values)[self.time_s.searchsorted(times_s, "right")])
