"""This module holds what the parser collects from a file: each object's raw samples and properties."""

import math
import mmap
from array import array
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ....core.arrays import Floats

# The coordinates are the time, longitude and latitude. The angles are roll, pitch and yaw.
_SAMPLE = np.dtype([("coordinates", "f8", 3), ("altitude_m", "f4"), ("angles_deg", "f4", 3)])
_NUMBERS_PER_SAMPLE = 7
_MAX_PENDING_NUMBERS = 256 * _NUMBERS_PER_SAMPLE


class SampleTable:
    """Holds a growing list of samples, at 40 bytes each.

    A long list is kept in an anonymous memory map. The heap would keep its freed pages while the replay's tables are
    being filled, which raises the peak memory of a large file by half.
    """

    __slots__ = "_count", "_pending", "_stored"

    def __init__(self) -> None:
        self._pending = array("d")
        self._stored = np.zeros(0, _SAMPLE)
        self._count = 0

    def __len__(self) -> int:
        return self._count + len(self._pending) // _NUMBERS_PER_SAMPLE

    def append(self, numbers: list[float]) -> None:
        """Add a sample's time, longitude, latitude, altitude, roll, pitch and yaw."""
        self._pending.fromlist(numbers)
        if len(self._pending) >= _MAX_PENDING_NUMBERS:
            self._store_pending(2 * len(self))

    def rows(self) -> NDArray[Any]:
        """Return a writable view of the samples, with the fields `coordinates`, `altitude_m` and `angles_deg`."""
        self._store_pending(len(self))
        return self._stored[: self._count]

    def _store_pending(self, capacity: int) -> None:
        """Move the pending samples into the table. If they do not fit, first give it room for `capacity` samples."""
        total = len(self)
        if total > len(self._stored):
            size = capacity * _SAMPLE.itemsize
            larger = np.frombuffer(mmap.mmap(-1, size) if size > mmap.PAGESIZE else bytearray(size), _SAMPLE)
            larger[: self._count] = self._stored[: self._count]
            self._stored = larger
        numbers = np.reshape(self._pending, (-1, _NUMBERS_PER_SAMPLE))
        added = self._stored[self._count : total]
        added["coordinates"] = numbers[:, :3]
        added["altitude_m"] = numbers[:, 3]
        added["angles_deg"] = numbers[:, 4:]
        self._pending = array("d")
        self._count = total


@dataclass(eq=False, slots=True)
class RecordedTrack:
    """Holds the raw samples and properties of one recorded object, from its creation to its removal.

    A number that the file left empty is NaN, and a time before the first frame is -inf.
    """

    id: str
    line: int  # The object first appears on this line of the file.
    properties: dict[str, str] = field(default_factory=dict)
    samples: SampleTable = field(default_factory=SampleTable)
    angles_from_s: float = math.inf  # The file first gives an attitude at this time.
    removed_s: float = math.inf
    instrumented: bool = False  # True means that the file gives cockpit readings for this object.
    # Each value of a numeric property adds its time and itself to the array under the property's key.
    readings: dict[str, "array[float]"] = field(default_factory=dict)
    side_changes: dict[str, list[tuple[float, str]]] = field(default_factory=dict)  # The keys are properties.


@dataclass(eq=False)
class AcmiSection:
    """Holds one continuous recording (run) from an ACMI file. A file has several if one was appended to another."""

    properties: dict[str, str] = field(default_factory=dict)
    reference_deg: list[float | None] = field(default_factory=lambda: [None, None])  # These are longitude and latitude.
    tracks: dict[RecordedTrack, None] = field(default_factory=dict)  # The dict serves as an ordered set.
    # These are the ships, and the objects on land that were declared before they had a position.
    surface_tracks: list[RecordedTrack] = field(default_factory=list)
    # Each object on land adds the longitude, latitude and altitude at which it first appears.
    land_objects: "array[float]" = field(default_factory=lambda: array("d"))
    first_s: float = math.inf
    last_s: float = -math.inf
    frames: int = 0
    positions: int = 0
    has_types: bool = False  # True means that at least one object has a Type.
    number: int = 1

    def rewinds_at(self, time_s: float) -> bool:
        """Return whether a frame at this time goes far back, rather than being slightly out of order."""
        back_s = self.last_s - time_s
        length_s = self.last_s - self.first_s
        if self.frames < 2:
            return back_s > 60
        return back_s > max(5, 3 * length_s / self.frames) or back_s >= max(1, 0.75 * length_s)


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
