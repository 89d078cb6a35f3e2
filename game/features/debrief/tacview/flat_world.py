"""This module maps the real Earth onto Tally's flat world, whose ground is at height 0.

`MapProjection` flattens the ellipsoid, and `GroundSurface` estimates the terrain's elevation so that it can be
subtracted. Both keep the ranges and angles between aircraft as true as possible.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ....core.arrays import Bools, Floats, Ints, true_runs

_EQUATORIAL_RADIUS_M = 6_378_137.0  # This is the equatorial radius of WGS 84.
_AXIS_RATIO_SQUARED = 1 - 0.00669437999014  # This is 1 - e², where e is the eccentricity of WGS 84.
_MAX_FITTED_ALTITUDE_M = 30_000.0


def geocentric_directions(longitude_deg: Floats, latitude_deg: Floats) -> Floats:
    """Return unit vectors from the Earth's centre, with shape (3, points).

    They use geocentric latitude, so treating them as points on a sphere keeps the ellipsoid's angles.
    """
    longitude = np.radians(longitude_deg)
    latitude = np.radians(latitude_deg)
    flat = np.cos(latitude)
    up = np.sin(latitude) * _AXIS_RATIO_SQUARED
    return np.asarray(np.array([flat * np.cos(longitude), flat * np.sin(longitude), up]) / np.hypot(flat, up))


def _earth_radius_m(directions: Floats) -> Floats:
    """Return the distance from the Earth's centre to the ellipsoid along each unit vector."""
    return np.asarray(_EQUATORIAL_RADIUS_M / np.sqrt(1 + directions[2] ** 2 * (1 / _AXIS_RATIO_SQUARED - 1)))


def _east_and_north(direction: Floats) -> Floats:
    longitude = np.arctan2(direction[1], direction[0])
    east = np.array([-np.sin(longitude), np.cos(longitude), 0])
    return np.array([east, np.cross(direction, east)])


@dataclass(frozen=True, eq=False)
class MapProjection:
    """Maps the Earth to a plane by an oblique Mercator projection.

    The scale is constant along one great circle, and north is up at the origin.
    """

    frame: Floats  # The rows are unit vectors: the origin, the direction along the circle, and the circle's pole.
    radius_m: float
    scale_error: float = 0.0  # This is the worst relative error of a range among the points that were fitted.

    @classmethod
    def centred_on(cls, longitude_deg: float, latitude_deg: float) -> Self:
        """Return the projection that runs east through a given origin. Tally's own recordings are stored in it."""
        origin = geocentric_directions(np.array(longitude_deg), np.array(latitude_deg))
        return cls(np.array([origin, *_east_and_north(origin)]), float(_earth_radius_m(origin)))

    @classmethod
    def fit(cls, directions: Floats, altitudes_m: Floats) -> Self:
        """Fit the great circle along the principal axis of the points, with a scale that balances their errors."""
        pole, _, origin = np.linalg.eigh(directions @ directions.T)[1].T
        origin = origin if (origin @ directions).sum() > 0 else -origin
        across = (pole @ directions).clip(-0.99, 0.99)
        true_m = (_earth_radius_m(directions) + altitudes_m.clip(0, _MAX_FITTED_ALTITUDE_M)) * np.sqrt(1 - across**2)
        radius_m = float(true_m.max() + true_m.min()) / 2
        return cls(np.array([origin, np.cross(pole, origin), pole]), radius_m, radius_m / float(true_m.min()) - 1)

    @property
    def _rotation(self) -> complex:
        """Return the complex rotation from along + i·across to east + i·north."""
        x, y, z = self.frame[:, 2]  # This is the Earth's axis in the projection's frame.
        return complex(np.exp(1j * np.arctan2(y, z))) if abs(x) < 1 else 1

    def project_m(self, directions: Floats) -> Floats:
        """Project unit vectors from the Earth's centre to metres east and north, with shape (2, points)."""
        out, along, across = self.frame @ directions
        position = (np.arctan2(along, out) + 1j * np.arctanh(across.clip(-0.99, 0.99))) * (
            self.radius_m * self._rotation
        )
        return np.array([position.real, position.imag])

    def north_rad(self, directions: Floats) -> Floats:
        """Return the map bearing of true north (the grid convergence) at each unit vector from the Earth's centre."""
        out, along, across = self.frame @ directions
        x, y, z = self.frame[:, 2]
        return np.asarray(np.arctan2(y * out - x * along, z - across * directions[2]) - np.angle(self._rotation))

    def unproject_deg(self, east_m: Floats, north_m: Floats) -> tuple[Floats, Floats]:
        """Convert map positions back to longitude and latitude in degrees."""
        position = (east_m + 1j * north_m) / (self.radius_m * self._rotation)
        x, y, z = self.frame.T @ np.array([np.cos(position.real), np.sin(position.real), np.sinh(position.imag)])
        return np.degrees(np.arctan2(y, x)), np.degrees(np.arctan2(z, np.hypot(x, y) * _AXIS_RATIO_SQUARED))


_MAX_AIRFIELD_ELEVATION_M = 4500.0
_MAX_USUAL_AIRFIELD_ELEVATION_M = 2700.0
_MIN_LAND_ELEVATION_M = -450.0
_MAX_DECK_HEIGHT_M = 30.0
_MIN_FLYING_CLEARANCE_M = 10.0  # The ground is kept this far below any aircraft in flight.
_TAXI_MPS = 22.0  # This is above a carrier's top speed, and below any aeroplane's stall speed.
_LIFT_OFF_M = 1.0  # A helicopter is at least this high when it exceeds the taxi speed.
_MAX_CUT_OFF_ROLL_MPS = 40.0  # A ground roll that the start or end of the file cuts off may be this fast.
_MAX_ROLL_MPS = 110.0
_MAX_ROLL_M = 4000.0
_RUNWAY_SLOPE = 0.02
# The estimated ground is no steeper than this along each axis. Flattening it then changes a range by at most half this
# fraction.
_SURFACE_SLOPE = 0.003
_HILL_SLOPES = 0.005, 0.01, 0.02, 0.04, 0.08  # These are tried in turn to reach an airfield that needs more slope.
_CELLS = 192
_MAX_SITES = 500


@dataclass(frozen=True, eq=False)
class CoarsePath:
    """Holds an aircraft's path at about one sample a second, for finding where it was on the ground."""

    time_s: Floats
    position_m: Floats  # The shape is (2, samples): east and north.
    wheel_altitude_m: Floats  # This is the altitude of the wheels.
    end_s: float
    is_helicopter: bool

    def clearance_with_landings_m(
        self, ground_periods: Ints, time_s: Floats, position_m: Floats, wheel_altitude_m: Floats, clearance_m: Floats
    ) -> Floats:
        """Return `clearance_m`, the heights above the ground, reduced to 0 while the aircraft is on the ground.

        `ground_periods` holds the first and last sample of each such period. Before and after a period, the height is
        limited so that it changes gradually.
        """
        for end in self.boundaries_around(ground_periods, time_s):
            away_m = np.hypot(*(position_m - self.position_m[:, end]))
            clearance_m = np.minimum(
                clearance_m, np.maximum(wheel_altitude_m - self.wheel_altitude_m[end], 0) + _RUNWAY_SLOPE * away_m
            )
        return np.where(self.is_on_ground(ground_periods, time_s), 0, clearance_m)

    def is_on_ground(self, ground_periods: Ints, time_s: Floats) -> Bools:
        """Return whether each time falls within one of the ground periods."""
        return np.asarray(self.time_s[ground_periods.ravel()].searchsorted(time_s, "right") % 2 == 1)

    def boundaries_around(self, ground_periods: Ints, time_s: Floats) -> list[Ints]:
        """Return two arrays: the indices of the take-off or landing before each time, and of the one after it.

        Return [] if the aircraft is never on the ground.
        """
        ends = ground_periods.ravel()
        after = self.time_s[ends].searchsorted(time_s, "right")
        return [ends[np.maximum(after - 1, 0)], ends[np.minimum(after, len(ends) - 1)]] if len(ends) else []


def find_ground_periods(path: CoarsePath) -> Ints:
    """Return the first and last sample of each period that seems to be on the ground, with shape (periods, 2)."""
    last = len(path.time_s) - 1
    run_m = np.hypot(*np.diff(path.position_m))
    rise_m = np.abs(np.diff(path.wheel_altitude_m))
    step_s = np.diff(path.time_s)
    low = path.wheel_altitude_m < _MAX_AIRFIELD_ELEVATION_M
    level = (rise_m <= _RUNWAY_SLOPE * run_m + 0.3) & (run_m < _MAX_ROLL_MPS * step_s) & low[1:]
    speed_mps = run_m / step_s
    slow = level & (speed_mps < _TAXI_MPS)
    if last:  # A file may start or end in the middle of a take-off or landing roll.
        slow[[0, -1]] |= level[[0, -1]] & (speed_mps[[0, -1]] < min(_MAX_CUT_OFF_ROLL_MPS, speed_mps.max() / 4))
    if path.is_helicopter:
        on_deck = (path.wheel_altitude_m[1:] < _MAX_DECK_HEIGHT_M) & (rise_m < 0.05 * step_s)
        level = slow = slow & ((np.hypot(run_m, rise_m) < 0.2 * step_s) | on_deck)
    min_duration_s = 8 if path.is_helicopter else 3
    if not last:
        return np.zeros((int(low[0] and path.end_s - path.time_s[0] >= 1), 2), np.intp)
    if not slow.any():
        return np.zeros((0, 2), np.intp)
    seeds = true_runs(slow)
    levels = true_runs(level)
    around = levels[levels[:, 0].searchsorted(seeds[:, 0], "right") - 1]
    # A stationary object is not reported, so a period that reaches the last sample lasts until the object's end.
    until_s = np.where(around[:, 1] == last, path.end_s, path.time_s[around[:, 1]])
    lasting = (until_s - path.time_s[around[:, 0]] >= min_duration_s) | (around[:, 1] - around[:, 0] == last)
    # An instant stop from flying speed means that the simulator was paused or lost its connection.
    before = np.maximum(seeds[:, :1] - [1, 2], 0)
    frozen = ((speed_mps[before] > _MAX_ROLL_MPS) & (path.time_s[seeds[:, :1]] - path.time_s[before] < 4)).any(axis=1)
    real = lasting & ~(frozen & (path.wheel_altitude_m[seeds[:, 0]] > _MAX_DECK_HEIGHT_M))
    if path.is_helicopter:
        real &= ~_is_hover(path.wheel_altitude_m, speed_mps, seeds)
    seeds = seeds[real]
    around = around[real]

    # Extend each period along its take-off or landing roll, which ends where the path climbs.
    flown_m = np.append(0, run_m.cumsum())
    first = np.maximum(around[:, 0], flown_m.searchsorted(flown_m[seeds[:, 0]] - _MAX_ROLL_M))
    final = np.minimum(around[:, 1], flown_m.searchsorted(flown_m[seeds[:, 1]] + _MAX_ROLL_M, "right") - 1)
    depth = np.bincount(first, minlength=last + 1) - np.bincount(final, minlength=last + 1)
    return true_runs(depth.cumsum()[:-1] > 0)


def _is_hover(wheel_altitude_m: Floats, speed_mps: Floats, stops: Ints) -> Bools:
    """Return whether each of a helicopter's stops is a hover rather than a landing.

    A stop is a hover if the helicopter flew in or away at speed without being higher than the stop.
    """
    (flying,) = (speed_mps > _TAXI_MPS).nonzero()
    # The appended infinity serves for stops before the first fast sample and after the last.
    flown_m = np.append(wheel_altitude_m[flying], np.inf)
    after = flying.searchsorted(stops[:, 0])
    lowest_m = np.minimum(flown_m[after - 1], flown_m[after])
    stop_m = wheel_altitude_m[stops[:, 0]]
    return np.asarray((after > 0) & (stop_m > _MAX_DECK_HEIGHT_M) & (lowest_m < stop_m + _LIFT_OFF_M))


class GroundSurface:
    """Estimates the ground's elevation under a recording, which is then subtracted because Tally's ground is at 0.

    Lowering two aircraft by different amounts would change the range between them. So all share one surface, which lies
    at the airfields' height, passes under every path, and slopes as gently as they allow. Any remainder at a steep
    runway or a deck is subtracted only from the aircraft that stands there, and fades out as it flies away.

    Call `add_path` for every path, then `confirm_periods` for each, then `fit`. After that, `clearance_m` is valid.
    """

    def __init__(self, positions_m: Floats) -> None:
        """Lay a grid over the area of `positions_m`, which has shape (2, points) and roughly covers the paths."""
        self._corner_m = positions_m.min(axis=1, keepdims=True)
        self._cell_m = np.maximum(np.ptp(positions_m, axis=1, keepdims=True) / (_CELLS - 1), 100)
        self._height_m = np.full((_CELLS + 1, _CELLS + 1), np.inf)
        self._airfields_m = np.full_like(self._height_m, -np.inf)
        self._lowest_sites: dict[tuple[float, float], tuple[float, float, float]] = {}
        self._sites_m: Floats = np.zeros((3, 0))
        self.highest_airfield_m: float | None = None

    def add_path(self, path: CoarsePath, ground_periods: Ints) -> None:
        """Keep the surface below this path, and record the sites where the aircraft seems to be on the ground."""
        (east, north), _ = self._cells(path.position_m)
        margin_m = np.where(
            path.is_on_ground(ground_periods, path.time_s), 0, path.wheel_altitude_m.clip(0, _MIN_FLYING_CLEARANCE_M)
        )
        for end in path.boundaries_around(ground_periods, path.time_s):
            margin_m = np.minimum(margin_m, _SURFACE_SLOPE * np.hypot(*(path.position_m - path.position_m[:, end])))
        np.minimum.at(
            self._height_m, (east, north), np.maximum(path.wheel_altitude_m - margin_m, _MIN_LAND_ELEVATION_M)
        )
        for site in np.vstack([path.position_m, path.wheel_altitude_m])[:, ground_periods[:, 0]].T.tolist():
            key = site[0] // 1000, site[1] // 1000
            if key not in self._lowest_sites or site[2] < self._lowest_sites[key][2]:
                self._lowest_sites[key] = tuple(site)

    def confirm_periods(self, path: CoarsePath, ground_periods: Ints) -> Ints:
        """Return the aircraft's plausible periods on the ground, and record their places as airfields.

        A period is rejected if it is far above a nearby place where an aircraft stood, because it is then a hover or a
        paused simulator.
        """
        if self._lowest_sites:
            self._sites_m = np.array(sorted(self._lowest_sites.values(), key=lambda site: site[2])[:_MAX_SITES]).T
            self._lowest_sites = {}
        first = ground_periods[:, :1]
        wheel_altitude_m = path.wheel_altitude_m[first]
        apart_m = np.hypot(*(path.position_m[:, first] - self._sites_m[:2, None]))
        slope = np.where((wheel_altitude_m > _MAX_USUAL_AIRFIELD_ELEVATION_M) | path.is_helicopter, 0.03, 0.3)
        ground_periods = ground_periods[
            (wheel_altitude_m <= self._sites_m[2] + _MAX_DECK_HEIGHT_M + slope * apart_m).all(axis=1)
        ]
        if len(ground_periods):
            (east, north), _ = self._cells(path.position_m[:, ground_periods.ravel()])
            np.maximum.at(self._airfields_m, (east, north), path.wheel_altitude_m[ground_periods.ravel()])
            field_m = max(float(path.wheel_altitude_m[ground_periods].max()), _MIN_LAND_ELEVATION_M)
            self.highest_airfield_m = (
                field_m if self.highest_airfield_m is None else max(self.highest_airfield_m, field_m)
            )
        return np.asarray(ground_periods)

    def fit(self) -> None:
        """Compute the surface from the paths and airfields that have been added."""
        ceiling_m = np.minimum(self._height_m, self.highest_airfield_m or 0)
        height_m = self._lower_envelope(ceiling_m, _SURFACE_SLOPE)
        for slope in _HILL_SLOPES:  # Each airfield still above the surface gets the gentlest hill that reaches it.
            if not (wanted := self._airfields_m > height_m + _MAX_DECK_HEIGHT_M).any():
                break
            max_height_m = self._lower_envelope(ceiling_m, slope)
            wanted &= self._airfields_m <= max_height_m + _MAX_DECK_HEIGHT_M
            hills_m = -self._lower_envelope(np.where(wanted, -self._airfields_m, np.inf), slope)
            height_m = np.maximum(height_m, np.minimum(hills_m, max_height_m))
        self._height_m = height_m

    def _lower_envelope(self, cells_m: Floats, slope: float) -> Floats:
        """Return the highest surface that stays below `cells_m` and is no steeper than `slope` along each axis."""
        height_m = cells_m.copy()
        for cell_m in self._cell_m[:, 0]:
            height_m[1:] = np.minimum(height_m[1:], height_m[:-1])  # Each corner takes the lower of its two cells.
            rise_m = np.arange(_CELLS + 1)[:, None] * cell_m * slope
            forward_m = np.minimum.accumulate(height_m - rise_m) + rise_m
            height_m = (np.minimum.accumulate((forward_m + rise_m)[::-1])[::-1] - rise_m).T
        return height_m

    def clearance_m(self, position_m: Floats, wheel_altitude_m: Floats) -> Floats:
        """Return the height of the wheels above the surface at each position, which is never negative."""
        (east, north), (x, y) = self._cells(position_m)
        grid_m = self._height_m
        south_m, north_m = (grid_m[east, row] * (1 - x) + grid_m[east + 1, row] * x for row in (north, north + 1))
        return np.asarray(np.maximum(wheel_altitude_m - south_m * (1 - y) - north_m * y, 0))

    def _cells(self, position_m: Floats) -> tuple[Ints, Floats]:
        """Return the grid cell of each position and the fractional offset within it, both with shape (2, points)."""
        exact = ((position_m - self._corner_m) / self._cell_m).clip(0, _CELLS - 1)
        whole = exact.astype(np.intp)
        return whole, exact - whole
