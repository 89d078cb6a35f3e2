"""This module projects every aircraft's samples onto Tally's flat world, and stores them for replay."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ....core.arrays import Floats, Ints
from ....core.jobs import Job
from ....core.units import Length
from ...level import Airfield
from .chart import MapProjection
from .flying import MIN_MOVING_MPS, angles_from_path_rad, estimate_velocities_mps, quaternions
from .ground import CoarsePath, GroundSurface, find_ground_periods
from .replay import Replay
from .samples import TrackSamples, windows

_COARSE_PATH_SAMPLES = 16_384
_PROJECTION_SAMPLES = 100_000
_WINDOW_OVERLAP = 256  # A window is extended by this many samples, so that derivatives are right at its ends.
_MIN_RUNWAY_M = 300


@dataclass(frozen=True, eq=False)
class Trajectories:
    """Holds a recording's motion in the flat world, the map projection used, and the airfields that were found."""

    motion: Replay
    projection: MapProjection
    highest_airfield_m: float | None
    airfields: dict[int, Airfield]  # The key is the row of the aircraft that used the airfield.


def build_trajectories(
    all_samples: list[TrackSamples],
    is_helicopter: list[bool],
    motion: Replay,
    stored_projection: MapProjection | None,
    report_progress: Callable[[int], None],
) -> Job[Trajectories]:
    """Project all samples onto the flat world, subtract the ground's elevation, and store them in `motion`.

    This empties `all_samples`, and calls `report_progress` with the size of each batch stored. `stored_projection` is
    given for a recording that Tally wrote, whose heights are kept as they are.
    """
    fleet = motion.fleet
    directions, altitudes_m = [], []
    for samples in all_samples:
        indices = samples.subsample(min(_PROJECTION_SAMPLES // len(all_samples), 500), 1)
        directions.append(samples.directions(indices))
        altitudes_m.append(samples.altitude_m[indices])
        yield
    all_directions = np.hstack(directions)
    projection = stored_projection or MapProjection.fit(all_directions, np.hstack(altitudes_m).astype(float))
    ground = GroundSurface(projection.project_m(all_directions))

    def coarse_path(row: int) -> CoarsePath:
        """Subsample one aircraft's path. It is not cached, since all the paths could be as large as the samples."""
        samples = all_samples[row]
        indices = samples.subsample(_COARSE_PATH_SAMPLES, 1)
        wheel_altitude_m = samples.altitude_m[indices] - fleet.stand_m[row]
        return CoarsePath(
            samples.time_s[indices],
            projection.project_m(samples.directions(indices)),
            wheel_altitude_m,
            samples.end_s,
            is_helicopter[row],
        )

    ground_periods: list[Ints] = [np.zeros((0, 2), np.intp)] * len(all_samples)
    for row in range(0 if stored_projection else len(all_samples)):
        path = coarse_path(row)
        ground_periods[row] = find_ground_periods(path)
        ground.add_path(path, ground_periods[row])
        yield
    airfields = {}
    for row in (row for row, each in enumerate(ground_periods) if len(each)):
        path = coarse_path(row)
        ground_periods[row] = ground.confirm_periods(path, ground_periods[row])
        if airfield := _find_airfield(path, ground_periods[row]):
            airfields[row] = airfield
        yield
    ground.fit()

    for row in reversed(range(len(all_samples))):
        needs_path = len(ground_periods[row]) or all_samples[row].angles_from_s > all_samples[row].time_s[0]
        optional_path = coarse_path(row) if needs_path else None
        samples = all_samples.pop()
        for window in windows(len(samples)):
            _store_window(samples, window, row, motion, projection, ground, optional_path, ground_periods[row])
            report_progress(window.stop - window.start)
            yield
    return Trajectories(motion, projection, ground.highest_airfield_m, airfields)


def _store_window(
    samples: TrackSamples,
    window: slice,
    row: int,
    motion: Replay,
    projection: MapProjection,
    ground: GroundSurface,
    path: CoarsePath | None,
    ground_periods: Ints,
) -> None:
    """Compute the position, velocity and attitude of one window of an aircraft's samples, and store them."""
    padded = slice(max(window.start - _WINDOW_OVERLAP, 0), window.stop + _WINDOW_OVERLAP)
    time_s, directions = samples.time_s[padded].copy(), samples.directions(padded)
    flat_m, wheel_altitude_m = projection.project_m(directions), samples.altitude_m[padded] - motion.fleet.stand_m[row]
    clearance_m = ground.clearance_m(flat_m, wheel_altitude_m)
    if path and len(ground_periods):
        clearance_m = path.clearance_with_landings_m(ground_periods, time_s, flat_m, wheel_altitude_m, clearance_m)
    position_m = np.vstack([flat_m, clearance_m])
    velocity_mps = estimate_velocities_mps(time_s, position_m)
    angles_rad = np.zeros_like(position_m)
    if len(samples.angles_deg):
        angles_rad[:] = np.radians(samples.angles_deg[padded].T)
        angles_rad[2] += projection.north_rad(directions)
    if path and time_s[0] < samples.angles_from_s:
        derived_rad = angles_from_path_rad(time_s, velocity_mps, _resting_headings_rad(path, time_s))
        derived_rad[:2, clearance_m == 0] = 0
        angles_rad = np.where(time_s < samples.angles_from_s, derived_rad, angles_rad)
    kept = slice(window.start - padded.start, window.stop - padded.start)
    quaternion = quaternions(angles_rad[:, kept])
    position_m = np.vstack([position_m, wheel_altitude_m - clearance_m])
    motion.store(row, window.start, time_s[kept], position_m[:, kept], velocity_mps[:, kept], quaternion)


def _resting_headings_rad(path: CoarsePath, time_s: Floats) -> Floats:
    """Return, for each time, the heading on which the aircraft last moved, or else on which it will first move."""
    east_m, north_m = np.diff(path.position_m)
    (moved,) = (np.hypot(east_m, north_m) > MIN_MOVING_MPS * np.diff(path.time_s)).nonzero()
    if not len(moved):
        return np.zeros(len(time_s))
    latest = moved[np.maximum(path.time_s[moved].searchsorted(time_s) - 1, 0)]
    return np.asarray(np.arctan2(east_m[latest], north_m[latest]))


def _find_airfield(path: CoarsePath, ground_periods: Ints) -> Airfield | None:
    """Return an airfield aligned with the aircraft's first take-off or landing roll, or None if it has none."""
    for first, last in ground_periods[:4].tolist():
        steps_m = np.hypot(*np.diff(path.position_m[:, first : last + 1]))
        (fast,) = (steps_m > 30 * np.diff(path.time_s[first : last + 1])).nonzero()
        if len(fast):
            fast = fast[path.time_s[first + fast] < path.time_s[first + fast[0]] + 60]
            start_m, end_m = path.position_m[:, first + fast[0]], path.position_m[:, first + fast[-1] + 1]
            if math.dist(start_m, end_m) > _MIN_RUNWAY_M:
                east_m, north_m = (start_m + end_m) / 2
                return Airfield((Length(east_m), Length(north_m)), math.degrees(math.atan2(*(end_m - start_m))))
    return None
