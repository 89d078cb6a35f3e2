"""This module stores periods of time for each aircraft of a fleet, such as those in which it is on the ground."""

from collections.abc import Sequence

import numpy as np

from ....core.arrays import Bools, Floats, Ints

Period = tuple[float, float]  # The parts are the start and the end in seconds. The end is not included.


class Periods:
    """Holds a list of periods for each aircraft, and looks them up by aircraft or by time."""

    def __init__(self, by_row: Sequence[Sequence[Period]] = ()) -> None:
        """Store each aircraft's periods, which must be in time order and must not overlap."""
        self._rows = np.repeat(np.arange(len(by_row)), [len(each) for each in by_row] or 0)
        self._bounds_s = np.array([period for each in by_row for period in each], float).reshape(-1, 2)

    def of(self, row: int) -> Floats:
        """Return the start and the end of each of an aircraft's periods, with shape (periods, 2)."""
        first, stop = self._rows.searchsorted([row, row + 1])
        return self._bounds_s[first:stop]

    def contain(self, row: int, times_s: Floats | float) -> Bools:
        """Return whether each time lies in one of an aircraft's periods."""
        return np.asarray(self.of(row).ravel().searchsorted(times_s, "right") % 2 == 1)

    def rows_at(self, time_s: float) -> Ints:
        """Return the rows of the aircraft that have a period at this time."""
        if not len(self._rows):
            return self._rows
        return np.asarray(self._rows[(self._bounds_s[:, 0] <= time_s) & (time_s < self._bounds_s[:, 1])])
