"""This module turns the parser's raw tracks into the smooth trajectories that a `Replay` stores.

It sorts and fills each aircraft's samples, projects them onto the flat world, and derives velocity and any missing
attitude from the path. `store_trajectory` is the main step.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ....core.arrays import Floats, Ints
from ....core.errors import InputError
from ....core.jobs import Job
from ....world.motion.traffic import GRAVITY_MPS2
from .flat_world import MapProjection, geocentric_directions
from .landings import CoarsePath, GroundPeriod, find_ground_periods
from .periods import Periods
from .replay import Replay
from .tracks import AcmiSection, RecordedTrack, SampleTable

_WINDOW_SAMPLES = 4096  # A job processes this many samples between yields.
_TIME_DECIMALS = 4
_MAX_FIRST_CLIMB_M = 50.0
_MIN_REPEATED_TIMES = 2  # Two parts of one flight may share the one frame at which they meet.
# Simulators round their times to 0.01 s, so differences between adjacent samples would give a noisy speed.
_VELOCITY_STEP_S = 0.35
_ACCELERATION_STEP_S = 1.2
_FLYING_MPS = 25.0  # Derived bank and pitch fade to zero between this speed and half of it.
_MIN_MOVING_MPS = 0.5  # Below this speed, the direction of movement does not give a heading.
_COARSE_PATH_SAMPLES = 16_384
_PROJECTION_SAMPLES = 100_000
_WINDOW_OVERLAP = 256  # A window is extended by this many samples, so that derivatives are right at its ends.


@dataclass(frozen=True, eq=False)
class TrackSamples:
    """Holds one aircraft's recorded samples, in time order and with no missing values."""

    time_s: Floats
    degrees: Floats  # The shape is (samples, 2): longitude and latitude.
    altitude_m: Floats
    angles_deg: Floats  # The shape is (samples, 3): roll, pitch and yaw. It is empty if none was recorded.
    angles_from_s: float  # The recorded attitude starts at this time.
    end_s: float  # The aircraft is removed, or the recording ends, at this time.
    has_altitude: bool  # False means that the file never gives one, so that `altitude_m` is 0 throughout.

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


def windows(count: int, size: int = _WINDOW_SAMPLES) -> Iterator[slice]:
    """Yield the slices that split `count` items into consecutive windows of at most `size`."""
    return (slice(start, min(start + size, count)) for start in range(0, count, size))


def clean_samples(track: RecordedTrack, section: AcmiSection, start_s: float, end_s: float) -> Job[TrackSamples]:
    """Sort a track's samples by time, fill in empty fields, and drop duplicate times and the samples before a position.

    This empties the track and reuses its arrays in place, so that a large file is never in memory twice.
    """
    raw = track.samples.rows()
    track.samples = SampleTable()
    coordinates = raw["coordinates"]
    altitudes_m = raw["altitude_m"][:, None]
    angles_deg = raw["angles_deg"][: len(raw) if track.angles_from_s < math.inf else 0]
    tables: list[Floats] = [coordinates, altitudes_m, *([angles_deg] if len(angles_deg) else [])]
    time_s = coordinates[:, 0]
    for part in windows(len(time_s), 16 * _WINDOW_SAMPLES):
        time_s[part] = np.maximum(time_s[part] - start_s, 0).round(_TIME_DECIMALS)
        yield
    if (time_s[1:] < time_s[:-1]).any():
        order = time_s.argsort(kind="stable")
        for column in (column for table in tables for column in table.T):
            yield
            column[:] = column[order]

    has_altitude = not np.isnan(altitudes_m).all()
    placed_from_s = time_s[_first_placed_sample(coordinates, altitudes_m[:, 0])]

    # Fill each empty field from the sample before, and keep only the last of several samples at one time.
    latest = [np.zeros((1, table.shape[1]), table.dtype) for table in tables]
    count = 0
    for part in windows(len(time_s)):
        kept = np.append(time_s[part.start + 1 : part.stop + 1], np.inf)[: part.stop - part.start] != time_s[part]
        kept &= time_s[part] >= placed_from_s
        filled = [_forward_fill(table[part], before) for table, before in zip(tables, latest, strict=True)]
        latest = [table[-1:].copy() for table in filled]
        kept_count = int(kept.sum())
        filled[0][:, 1:] += [degrees or 0 for degrees in section.reference_deg]
        if np.abs(filled[0][:, 2]).max() > 90.000001:
            raise InputError(f"line {track.line}: object {track.id} goes past a pole. Check ReferenceLatitude.")
        for table, rows in zip(tables, filled, strict=True):
            table[count : count + kept_count] = rows[kept]
        count += kept_count
        yield
    angles_from_s = round(track.angles_from_s - start_s, _TIME_DECIMALS)
    end_s = max(min(track.removed_s - start_s, end_s), float(time_s[0]))
    degrees = coordinates[:count, 1:]
    return TrackSamples(
        time_s[:count], degrees, altitudes_m[:count, 0], angles_deg[:count], angles_from_s, end_s, has_altitude
    )


def _first_placed_sample(coordinates: Floats, altitudes_m: Floats) -> int:
    """Return the index of the first sample by which the file has said where an object is, before any field is filled.

    An empty altitude is sea level, unless the first one given is so high that the object cannot have come from there.
    """
    first = int((~np.isnan(coordinates[:, 1:]).all(axis=1)).argmax())
    first_altitude = int((~np.isnan(altitudes_m)).argmax())
    return max(first, first_altitude) if altitudes_m[first_altitude] > _MAX_FIRST_CLIMB_M else first


def _forward_fill(rows: Floats, before: Floats) -> Floats:
    """Replace each NaN with the last value above it in its column. `before` is the row that precedes `rows`."""
    rows = np.concatenate([before, rows])
    source = np.maximum.accumulate(np.arange(len(rows))[:, None] * ~np.isnan(rows))
    return np.asarray(rows[source[1:], np.arange(rows.shape[1])])


def has_repeated_flights(section: AcmiSection) -> Job[bool]:
    """Return whether any object in a section flies twice at once, as when several runs are in one file."""
    tracks_by_id: dict[str, list[RecordedTrack]] = {}
    for track in section.tracks:
        if track.samples:
            tracks_by_id.setdefault(track.id, []).append(track)
    for tracks in tracks_by_id.values():
        coordinates = np.concatenate([track.samples.rows()["coordinates"] for track in tracks])
        coordinates[:, 0] = np.maximum(coordinates[:, 0], section.first_s)
        if _flies_twice(_forward_fill(coordinates, np.zeros((1, 3)))):
            return True
        yield
    return False


def _flies_twice(samples: Floats) -> bool:
    """Return whether samples of time, longitude and latitude, in the file's order, hold two flights at one time.

    Two flights either repeat the same times, or make a zigzag when they are sorted together by time.
    """
    steps_s = np.diff(samples[:, 0], prepend=-np.inf)
    if (steps_s >= 0).all():
        return False
    times_s = samples[steps_s != 0, 0]
    if len(times_s) - len(np.unique(times_s)) >= _MIN_REPEATED_TIMES + (steps_s < 0).sum() - 1:
        return True
    in_order = samples[samples[:, 0].argsort(kind="stable")]
    sorted_deg, unsorted_deg = (np.hypot(*np.diff(each[:, 1:].T)).sum() for each in (in_order, samples))
    return bool(sorted_deg > 1.01 * unsorted_deg)


def estimate_velocities_mps(time_s: Floats, position_m: Floats) -> Floats:
    """Return the velocity at each sample, with shape (3, samples).

    It is limited so that a spline through the samples cannot overshoot a stop, or lift off while on the ground.
    """
    velocity_mps = _time_derivative(time_s, position_m, _VELOCITY_STEP_S)
    if len(time_s) > 1:
        chords_mps = np.concatenate([[np.inf], _lengths(np.diff(position_m)) / np.diff(time_s), [np.inf]])
        max_mps = 3 * np.minimum(chords_mps[1:], chords_mps[:-1])
        velocity_mps *= np.minimum(max_mps / np.maximum(_lengths(velocity_mps), 1e-9), 1)
    velocity_mps[2, position_m[2] == 0] = 0
    return velocity_mps


def angles_from_path_rad(time_s: Floats, velocity_mps: Floats, resting_rad: Floats) -> Floats:
    """Return bank, pitch and heading, with shape (3, samples), for coordinated flight along the path.

    The nose points along the velocity, and the wings are perpendicular to the lift. `resting_rad` gives the heading to
    use while the aircraft is stationary.
    """
    east, north, up = velocity_mps
    horizontal_mps = np.hypot(east, north)
    speed_mps = _lengths(velocity_mps)
    heading = np.where(horizontal_mps > _MIN_MOVING_MPS, np.arctan2(east, north), resting_rad)
    pitch = np.arctan2(up, horizontal_mps)
    lift_east, lift_north, lift_up = _time_derivative(time_s, velocity_mps, _ACCELERATION_STEP_S) / GRAVITY_MPS2
    right = lift_east * np.cos(heading) - lift_north * np.sin(heading)
    ahead = lift_east * np.sin(heading) + lift_north * np.cos(heading)
    upward = (lift_up + 1) * np.cos(pitch) - ahead * np.sin(pitch)
    # A gentle push-over is kept upright, rather than taken for a half roll and a pull.
    bank = np.arctan2(right, np.where(upward > -0.7, np.maximum(upward, 0.3), upward))
    flying = (2 * speed_mps / _FLYING_MPS - 1).clip(0, 1)
    return np.array([bank * flying, pitch * flying, heading])


def quaternions(angles_rad: Floats) -> Floats:
    """Convert rows of bank, pitch and heading to quaternions (w, x, y, z), with shape (4, samples)."""
    sin_b, sin_p, sin_h = np.sin(angles_rad / 2)
    cos_b, cos_p, cos_h = np.cos(angles_rad / 2)
    w = cos_h * cos_p
    x = cos_h * sin_p
    y = -sin_h * sin_p
    z = -sin_h * cos_p
    return np.array([w * cos_b - y * sin_b, x * cos_b - z * sin_b, y * cos_b + w * sin_b, z * cos_b + x * sin_b])


def _lengths(vectors: Floats) -> Floats:
    return np.asarray(np.sqrt(np.einsum("ij,ij->j", vectors, vectors)))


def _time_derivative(time_s: Floats, values: Floats, min_step_s: float) -> Floats:
    """Return the time derivative at each sample, by three-point finite differences.

    It is the slope of a parabola through the sample and one on each side that is at least `min_step_s` away.
    """
    before = np.maximum(time_s.searchsorted(time_s - min_step_s, "right") - 1, 0)
    after = np.minimum(time_s.searchsorted(time_s + min_step_s), len(time_s) - 1)
    back_s = time_s - time_s[before]
    forward_s = time_s[after] - time_s
    behind = (values - values.take(before, axis=1)) / np.maximum(back_s, 1e-9)
    ahead = (values.take(after, axis=1) - values) / np.maximum(forward_s, 1e-9)
    weight = np.where(back_s * forward_s > 0, back_s / np.maximum(back_s + forward_s, 1e-9), forward_s > 0)
    rates = behind + (ahead - behind) * weight
    # The first and last samples take their slopes from their neighbours' parabolas.
    rates[:, [0, -1]] += rates[:, [0, -1]] - rates[:, [after[0], before[-1]]]
    return np.asarray(rates)


def fit_projection(all_samples: list[TrackSamples]) -> Job[MapProjection]:
    """Return the map projection that best keeps the ranges between these aircraft."""
    directions = []
    altitudes_m = []
    for samples in all_samples:
        indices = samples.subsample(min(_PROJECTION_SAMPLES // len(all_samples), 500), 1)
        directions.append(samples.directions(indices))
        altitudes_m.append(samples.altitude_m[indices])
        yield
    return MapProjection.fit(np.hstack(directions), np.hstack(altitudes_m).astype(float))


def store_trajectory(
    samples: TrackSamples, row: int, is_helicopter: bool, motion: Replay, projection: MapProjection
) -> Job[list[GroundPeriod]]:
    """Project an aircraft's samples, store them in `motion`, and return when the aircraft seems to be on the ground."""
    indices = samples.subsample(_COARSE_PATH_SAMPLES, 1)
    path = CoarsePath(
        samples.time_s[indices],
        projection.project_m(samples.directions(indices)),
        samples.altitude_m[indices] - motion.stand_m[row],
        samples.end_s,
        is_helicopter,
    )
    ground_periods = find_ground_periods(path)
    for window in windows(len(samples)):
        yield
        _store_window(samples, window, row, motion, projection, path, ground_periods)
    return ground_periods


def _store_window(
    samples: TrackSamples,
    window: slice,
    row: int,
    motion: Replay,
    projection: MapProjection,
    path: CoarsePath,
    ground_periods: list[GroundPeriod],
) -> None:
    """Compute the position, velocity and attitude for the slice `window` of an aircraft's samples, and store them."""
    padded = slice(max(window.start - _WINDOW_OVERLAP, 0), window.stop + _WINDOW_OVERLAP)
    time_s = samples.time_s[padded].copy()
    directions = samples.directions(padded)
    wheel_altitude_m = np.maximum(samples.altitude_m[padded] - motion.stand_m[row], motion.floor_m)
    position_m = np.vstack([projection.project_m(directions), wheel_altitude_m])
    velocity_mps = estimate_velocities_mps(time_s, position_m)
    angles_rad = np.zeros_like(position_m)
    if len(samples.angles_deg):
        angles_rad[:] = np.radians(samples.angles_deg[padded].T)
        angles_rad[2] += projection.north_rad(directions)
    if time_s[0] < samples.angles_from_s:
        derived_rad = angles_from_path_rad(time_s, velocity_mps, _resting_headings_rad(path, time_s))
        derived_rad[:2, Periods([[each[:2] for each in ground_periods]]).contain(0, time_s)] = 0
        angles_rad = np.where(time_s < samples.angles_from_s, derived_rad, angles_rad)
    kept = slice(window.start - padded.start, window.stop - padded.start)
    quaternion = quaternions(angles_rad[:, kept])
    motion.store(row, window.start, time_s[kept], position_m[:, kept], velocity_mps[:, kept], quaternion)


def _resting_headings_rad(path: CoarsePath, time_s: Floats) -> Floats:
    """Return, for each time, the heading on which the aircraft last moved, or else on which it will first move."""
    east_m, north_m = np.diff(path.position_m)
    (moved,) = (np.hypot(east_m, north_m) > _MIN_MOVING_MPS * np.diff(path.time_s)).nonzero()
    if not len(moved):
        return np.zeros(len(time_s))
    latest = moved[np.maximum(path.time_s[moved].searchsorted(time_s) - 1, 0)]
    return np.asarray(np.arctan2(east_m[latest], north_m[latest]))
