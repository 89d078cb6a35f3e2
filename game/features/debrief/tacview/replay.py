"""This module interpolates recorded aircraft at any time.

All their samples are in one table, so a frame costs one binary search and one interpolation over arrays.
"""

from collections.abc import Sequence

import numpy as np

from ....core.arrays import Bools, Floats, Ints, clamp
from ....world.motion.traffic import Fleet, Traffic
from .periods import Periods

_POSITION_STEP_M = 0.01
_QUATERNION_STEPS = 32_000
_COAST_S = 1.0  # An aircraft's velocity becomes zero this long after its last sample.


def _quaternion_to_axes_matrix() -> Floats:
    """Return the (16, 9) matrix from the pairwise products of a quaternion's w, x, y and z to its three body axes."""
    table = np.zeros((4, 4, 3, 3))
    for axis in range(3):
        second = (axis + 1) % 3
        third = (axis + 2) % 3
        table[0, 0, axis, axis] = 1
        table[axis + 1, axis + 1] = np.diag(np.where(np.arange(3) == axis, 1, -1))
        table[second + 1, third + 1, [second, third], [third, second]] = 2
        table[0, axis + 1, [second, third], [third, second]] = 2, -2
    return table.reshape(16, 9)


_QUATERNION_TO_AXES = _quaternion_to_axes_matrix()


class Replay:
    """Implements `Motion` by interpolating recorded samples. A sample takes 34 bytes, as there can be millions.

    Heights are above sea level. A `RecordedWorld` lowers them onto Tally's flat ground.
    """

    tracks_m: Sequence[Floats] = ()

    def __init__(self, fleet: Fleet, counts: Ints, spans_s: Floats, duration_s: float, floor_m: float) -> None:
        """Allocate room for `counts` samples of each aircraft, which `store` then fills.

        `spans_s` has shape (aircraft, 3): the times of the first sample, the last sample and the removal (or infinity).
        No aircraft's wheels go below the altitude `floor_m`.
        """
        self.fleet = fleet
        self.duration_s = duration_s
        self.floor_m = floor_m
        self.stand_m = fleet.stand_m  # This stays as it is if the fleet is replaced, so that no aircraft moves.
        self._first_s, self._last_s, self.until_s = spans_s.T.copy()
        self.from_s = self._first_s.copy()  # This is later than the first sample if an aircraft starts invisible.
        self.hidden = Periods()  # In these periods an aircraft is invisible or disabled.
        self.gaps = Periods()  # In these periods the file does not say where an aircraft is.
        self._first = counts.cumsum() - counts
        self._last = self._first + counts - 1
        # Each aircraft's times are shifted into a range of their own, so that one sorted array holds them all.
        self._shift_s = (self._last_s - self._first_s + 1).cumsum() - self._last_s
        total = int(counts.sum())
        self._clock_s = np.empty(total)
        self._positions = np.empty((total, 3), np.int32)  # The third column is the altitude of the wheels.
        self._velocity_mps = np.empty((total, 3), np.float16)
        self._quaternions = np.empty((total, 4), np.int16)
        self._level_axes = np.tile(np.eye(3), (len(fleet), 1, 1))

    def store(
        self, row: int, start: int, time_s: Floats, position_m: Floats, velocity_mps: Floats, quaternion: Floats
    ) -> None:
        """Store a run of one aircraft's samples, from its sample number `start`. Each sample is a column.

        The rows of `position_m` are east, north and the altitude of the wheels. `quaternion` holds unit quaternions.
        """
        part = slice(self._first[row] + start, self._first[row] + start + len(time_s))
        self._clock_s[part] = time_s + self._shift_s[row]
        self._positions[part] = np.rint(position_m.T / _POSITION_STEP_M).clip(-(2**31), 2**31 - 1)
        self._velocity_mps[part] = velocity_mps.T.clip(-60_000, 60_000)
        self._quaternions[part] = np.rint(quaternion.T * _QUATERNION_STEPS)

    def at(self, time_s: float) -> Traffic:
        time_s = clamp(time_s, 0, self.duration_s)
        present = (self.from_s <= time_s) & (time_s < self.until_s)
        (rows,) = present.nonzero()
        present[self.hidden.rows_at(time_s)] = False
        present[self.gaps.rows_at(time_s)] = False
        pair, fraction, gap_s = self._bracket(rows, time_s)
        velocities_mps = self._velocity_mps.take(pair, axis=0).astype(float)
        moving = (time_s <= self._last_s.take(rows) + _COAST_S)[:, None]

        position_m, velocity_mps = np.zeros((2, len(present), 3))
        axes = self._level_axes.copy()
        position_m[rows] = self._interpolate_m(rows, pair, fraction, gap_s, velocities_mps)
        velocity_mps[rows] = (velocities_mps[0] * (1 - fraction) + velocities_mps[1] * fraction) * moving
        axes[rows] = self._interpolate_axes(pair, fraction)
        return Traffic(self.fleet, position_m, axes, velocity_mps, present)

    def path_m(self, row: int, times_s: Floats) -> Floats:
        """Return an aircraft's positions, with shape (times, 3). Times are clamped to its first and last samples."""
        rows = np.array([row])
        pair, fraction, gap_s = self._bracket(rows, times_s)
        return self._interpolate_m(rows, pair, fraction, gap_s, self._velocity_mps.take(pair, axis=0).astype(float))

    def axes(self, row: int, times_s: Floats) -> Floats:
        """Return an aircraft's right, forward and up axes at each time, with shape (times, 3, 3)."""
        pair, fraction, _ = self._bracket(np.array([row]), times_s)
        return self._interpolate_axes(pair, fraction)

    def lifetime_s(self, row: int) -> tuple[float, float]:
        """Return the first and last times at which an aircraft exists. It may be hidden or lack data in between."""
        from_s = float(self.from_s[row])
        return from_s, max(min(float(self.until_s[row]) - 1e-4, self.duration_s), from_s)

    def is_present(self, row: int, times_s: Floats) -> Bools:
        """Return whether an aircraft exists, is visible and has a known position at each time."""
        alive = (times_s >= self.from_s[row]) & (times_s < self.until_s[row])
        return np.asarray(alive & ~self.hidden.contain(row, times_s) & ~self.gaps.contain(row, times_s))

    def ranges_m(self, row: int, other: int, times_s: Floats) -> Floats:
        """Return the distance between two aircraft at each time, or infinity while either is absent."""
        both = self.is_present(row, times_s) & self.is_present(other, times_s)
        return np.where(both, np.linalg.norm(self.path_m(row, times_s) - self.path_m(other, times_s), axis=1), np.inf)

    def _bracket(self, rows: Ints, times_s: Floats | float) -> tuple[Ints, Floats, Floats]:
        """Return the indices of the samples on either side of each time, the fraction between them, and their gap."""
        clamped_s = np.minimum(np.maximum(times_s, self._first_s.take(rows)), self._last_s.take(rows))
        clock_s = clamped_s + self._shift_s.take(rows)
        before = self._clock_s.searchsorted(clock_s, "right") - 1
        pair = np.array([before, np.minimum(before + 1, self._last.take(rows))])
        before_s, after_s = self._clock_s.take(pair)
        gap_s = np.maximum(after_s - before_s, 1e-9)
        return pair, ((clock_s - before_s) / gap_s)[:, None], gap_s[:, None]

    def _interpolate_axes(self, pair: Ints, fraction: Floats) -> Floats:
        """Interpolate attitudes between pairs of samples, by normalised linear interpolation of their quaternions."""
        before, after = self._quaternions.take(pair, axis=0).astype(float)
        quaternion = before * (1 - fraction) + after * np.copysign(
            fraction, np.einsum("ij,ij->i", before, after)[:, None]
        )
        products = (quaternion[:, :, None] * quaternion[:, None]).reshape(-1, 16)
        axes = products @ _QUATERNION_TO_AXES / products[:, ::5].sum(axis=1, keepdims=True)
        return np.asarray(axes.reshape(-1, 3, 3))

    def _interpolate_m(self, rows: Ints, pair: Ints, fraction: Floats, gap_s: Floats, velocities_mps: Floats) -> Floats:
        """Interpolate positions with a cubic Hermite spline, which matches both samples and their velocities.

        `pair` holds the indices of the samples before and after each time. `gap_s` is the time between those samples,
        and `fraction` is the part of it that has passed.
        """
        before_m, after_m = self._positions.take(pair, axis=0) * _POSITION_STEP_M
        chord_m = after_m - before_m
        rest = 1 - fraction
        leaving_m, arriving_m = velocities_mps * gap_s - chord_m
        position_m = before_m + fraction * (chord_m + rest * (rest * leaving_m - fraction * arriving_m))
        position_m[:, 2] = np.maximum(position_m[:, 2], self.floor_m) + self.stand_m.take(rows)
        return np.asarray(position_m)
