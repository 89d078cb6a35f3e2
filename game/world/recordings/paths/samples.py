"""This module turns the parser's raw tracks into the smooth trajectories that a `Replay` stores.

It sorts and fills each aircraft's samples, projects them onto the flat world, and derives velocity and any missing
attitude from the path. `build_trajectories` is the main step.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ....core.arrays import Floats, Ints
from ....core.errors import InputError
from ....core.jobs import Job
from ..parser import AcmiRun, RecordedTrack
from .chart import geocentric_directions

WINDOW_SAMPLES = 4096  # A job processes this many samples between yields.
_TIME_DECIMALS = 4


@dataclass(frozen=True, eq=False)
class TrackSamples:
    """Holds one aircraft's recorded samples, in time order and with no missing values."""

    time_s: Floats
    degrees: Floats  # The shape is (samples, 2): longitude and latitude.
    altitude_m: Floats
    angles_deg: Floats  # The shape is (samples, 3): roll, pitch and yaw. It is empty if none was recorded.
    angles_from_s: float  # The recorded attitude starts at this time.
    end_s: float  # The aircraft is removed, or the recording ends, at this time.

    def __len__(self) -> int:
        return len(self.time_s)

    def directions(self, indices: Ints | slice) -> Floats:
        """Return unit vectors from the Earth's centre to the chosen samples, with shape (3, samples)."""
        return geocentric_directions(*self.degrees[indices].T)

    def subsample(self, max_count: int, interval_s: float) -> Ints:
        """Return the indices of up to about `max_count` samples, including the first and last.

        Apart from the last, at most one falls in each period of `interval_s`.
        """
        every = np.append(np.arange(0, len(self) - 1, len(self) // max_count + 1), len(self) - 1)
        ticks = self.time_s[every] // interval_s
        kept = np.ones(len(every), bool)
        kept[1:-1] = ticks[1:-1] != ticks[:-2]
        return every[kept]


def windows(count: int, size: int = WINDOW_SAMPLES) -> Iterator[slice]:
    """Yield the slices that split `count` items into consecutive windows of at most `size`."""
    return (slice(start, min(start + size, count)) for start in range(0, count, size))


def clean_samples(track: RecordedTrack, run: AcmiRun, start_s: float, end_s: float) -> Job[TrackSamples]:
    """Sort a track's samples by time, fill in empty fields and drop duplicate times.

    This empties the track and reuses its arrays in place, so that a large file is never in memory twice.
    """
    coordinates = np.frombuffer(track.coordinates).reshape(-1, 3)
    altitudes_m = np.frombuffer(track.altitudes_m, np.float32).reshape(-1, 1)
    angles_deg = np.frombuffer(track.angles_deg, np.float32).reshape(-1, 3)
    track.coordinates = track.altitudes_m = track.angles_deg = track.coordinates[:0]
    tables: list[Floats] = [coordinates, altitudes_m, *([angles_deg] if len(angles_deg) else [])]
    time_s = coordinates[:, 0]
    for part in windows(len(time_s), 16 * WINDOW_SAMPLES):
        time_s[part] = np.maximum(time_s[part] - start_s, 0).round(_TIME_DECIMALS)
        yield
    if (time_s[1:] < time_s[:-1]).any():
        order = time_s.argsort(kind="stable")
        for column in (column for table in tables for column in table.T):
            yield
            column[:] = column[order]

    # Fill each empty field from the sample before, and keep only the last of several samples at one time.
    latest, count = [np.zeros((1, table.shape[1]), table.dtype) for table in tables], 0
    for part in windows(len(time_s)):
        kept = np.append(time_s[part.start + 1 : part.stop + 1], np.inf)[: part.stop - part.start] != time_s[part]
        filled = [_forward_fill(table[part], before) for table, before in zip(tables, latest, strict=True)]
        latest, kept_count = [table[-1:].copy() for table in filled], int(kept.sum())
        filled[0][:, 1:] += [degrees or 0 for degrees in run.reference_deg]
        if np.abs(filled[0][:, 2]).max() > 90.000001:
            raise InputError(f"line {track.line}: object {track.id} goes past a pole. Check ReferenceLatitude.")
        for table, rows in zip(tables, filled, strict=True):
            table[count : count + kept_count] = rows[kept]
        count += kept_count
        yield
    angles_from_s = round(track.angles_from_s - start_s, _TIME_DECIMALS)
    end_s = max(min(track.removed_s - start_s, end_s), float(time_s[0]))
    return TrackSamples(
        time_s[:count], coordinates[:count, 1:], altitudes_m[:count, 0], angles_deg[:count], angles_from_s, end_s
    )


def _forward_fill(rows: Floats, before: Floats) -> Floats:
    """Replace each NaN with the last value above it in its column. `before` is the row that precedes `rows`."""
    rows = np.concatenate([before, rows])
    source = np.maximum.accumulate(np.arange(len(rows))[:, None] * ~np.isnan(rows))
    return np.asarray(rows[source[1:], np.arange(rows.shape[1])])
