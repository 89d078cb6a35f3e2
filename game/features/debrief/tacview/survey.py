"""This module gathers what a recording shows of the ground, and decides which aircraft really stood on it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ....core.arrays import Floats
from ....core.jobs import Job
from .aircraft_types import type_tags
from .earth import SEA, EarthMap, is_no_place
from .flat_world import MapProjection, geocentric_directions
from .landings import MAX_DECK_HEIGHT_M, GroundPeriod
from .replay import Replay
from .terrain import FINE_CELL_M, SparseGrid, TerrainEstimate, TerrainEvidence, cell_keys
from .tracks import AcmiSection, Readings
from .trajectories import TrackSamples, clean_samples

_MAX_PATH_POINTS = 20_000
_GROUND_LIMITS_M = (-450.0, 8850.0)  # No land is lower or higher.
_MAX_STALE_CLIMB_M = 30.0  # An AGL value that is not renewed holds only until the altitude has changed by this much.
# A place where an aircraft stopped may be this far above the map's ground. An aeroplane cannot stop in the air, so only
# a paused simulator is ruled out for it. The limit for one that can hover is higher if it came down or climbed away.
_MAX_ABOVE_MAP_M = 1500.0
_MAX_LANDING_ABOVE_MAP_M = 500.0
_MAX_HOVER_ABOVE_MAP_M = 50.0
_MAX_ABOVE_NEIGHBOUR_M = 100.0  # A stop is in the air if an aircraft within about 500 m was lower by more than this.
_JUMP_JETS = re.compile(r"av-?8|harrier|f-?35b|yak-?(38|141)|v-?22|osprey", re.IGNORECASE)


class AircraftEvidence(NamedTuple):
    """Holds what one aircraft's track says about the ground, besides its path."""

    has_altitude: bool
    can_hover: bool
    ground_periods: list[GroundPeriod]
    above_ground_m: Readings  # These are the values of the AGL property.

    def measured_ground_m(self, motion: Replay, row: int, times_s: Floats) -> Floats:
        """Return the ground's height under the aircraft according to its AGL, or NaN where that says nothing."""
        readings = self.above_ground_m
        if not len(readings.time_s) or not self.has_altitude:
            return np.full(len(times_s), np.nan)
        altitude_m = motion.path_m(row, times_s)[:, 2]
        read_at_m = Readings(readings.time_s, motion.path_m(row, readings.time_s)[:, 2]).held_at(times_s)
        ground_m = read_at_m - readings.held_at(times_s)
        valid = (np.abs(altitude_m - read_at_m) < _MAX_STALE_CLIMB_M) & (ground_m <= read_at_m)
        return np.where(valid & (ground_m == ground_m.clip(*_GROUND_LIMITS_M)), ground_m, np.nan)


def is_jump_jet(type_name: str) -> bool:
    """Return whether a type's name is that of an aeroplane that can hover."""
    return _JUMP_JETS.search(type_name) is not None


def path_times_s(motion: Replay, row: int) -> Floats:
    """Return times about a second apart that span an aircraft's life. In a very long life they are farther apart."""
    from_s, to_s = motion.lifetime_s(row)
    return np.linspace(from_s, to_s, min(int(to_s - from_s) + 2, _MAX_PATH_POINTS))


def load_earth(all_samples: Sequence[TrackSamples]) -> EarthMap | None:
    """Return the maps of the latitudes that the aircraft reach, or None if the file is set in no real place."""
    if is_no_place(*np.array([samples.degrees[0] for samples in all_samples]).T):
        return None
    latitudes_deg = [samples.degrees[:, 1] for samples in all_samples]
    return EarthMap(min(each.min() for each in latitudes_deg), max(each.max() for each in latitudes_deg))


def find_surface_objects_m(
    section: AcmiSection, projection: MapProjection, start_s: float, duration_s: float
) -> Job[tuple[Floats, Floats]]:
    """Return the places of the objects on land, and those of the ships. Both have shape (3, points)."""
    land = np.reshape(section.land_objects, (-1, 3)).T
    degrees = np.nan_to_num(land[:2]) + [[each or 0] for each in section.reference_deg]
    land_m = [np.vstack([projection.project_m(geocentric_directions(*degrees)), land[2]])]
    ships_m: list[Floats] = [np.zeros((3, 0))]
    for track in section.surface_tracks:
        if track.samples:
            samples = yield from clean_samples(track, section, start_s, duration_s)
            points_m = _thin(np.vstack([projection.project_m(samples.directions(slice(None))), samples.altitude_m]))
            if "ground" in type_tags(track.properties["type"]):
                land_m.append(points_m)
            else:  # A ship's altitude is that of its middle, so it gives the water's height only on a high lake.
                points_m[2] *= points_m[2] > MAX_DECK_HEIGHT_M
                ships_m.append(points_m)
    all_land_m = np.hstack(land_m)
    altitude_m = all_land_m[2]
    has_altitude = (altitude_m != 0) & (altitude_m == altitude_m.clip(*_GROUND_LIMITS_M))  # Writers put 0 for none.
    return all_land_m[:, has_altitude], np.hstack(ships_m)


def survey_terrain(
    motion: Replay,
    projection: MapProjection,
    earth: EarthMap | None,
    aircraft: Sequence[AircraftEvidence],
    land_objects_m: Floats,
    ships_m: Floats,
) -> Job[TerrainEstimate]:
    """Return the terrain that the file and the maps give, and remove the false periods from each `ground_periods`.

    `land_objects_m` and `ships_m` have shape (3, points): east, north and altitude.
    """
    flown: list[Floats] = [np.zeros((3, 0))]
    heights = [land_objects_m]
    for row, each in enumerate(aircraft):
        if each.has_altitude:
            times_s = path_times_s(motion, row)
            times_s = times_s[motion.is_present(row, times_s)]
            wheels_m = _wheels_m(motion, row, times_s)
            measured_m = np.vstack([wheels_m[:2], each.measured_ground_m(motion, row, times_s)])
            heights.append(_thin(measured_m[:, ~np.isnan(measured_m[2])]))
            if earth:  # A path that is far above the map's ground says nothing about it.
                map_m = earth.height_m(*projection.unproject_deg(*wheels_m[:2]))
                wheels_m = wheels_m[:, wheels_m[2] < map_m + _MAX_ABOVE_MAP_M]
            flown.append(_thin(wheels_m))
        yield
    lowest = SparseGrid(np.hstack(flown), FINE_CELL_M, keep_least=True)
    ships = SparseGrid(ships_m, FINE_CELL_M)
    land = [land_objects_m]
    for row, each in enumerate(aircraft):
        confirmed = []
        for period in each.ground_periods if each.has_altitude else ():
            to_s = min(period.to_s, motion.until_s[row], motion.duration_s)
            points_m = _wheels_m(motion, row, np.linspace(period.from_s, to_s, int(min(to_s - period.from_s, 500)) + 1))
            start_m = points_m[:, :1]
            above_map_m = 0.0
            over_water = False
            if earth:
                degrees = projection.unproject_deg(*start_m[:2])
                above_map_m = start_m[2, 0] - earth.height_m(*degrees)[0]
                over_water = earth.surfaces_around(*degrees, 0)[0, 0] == SEA
            above_neighbour_m = start_m[2, 0] - lowest.least_near(start_m[:2])[0]
            if _is_plausible(period, each.can_hover, over_water, above_map_m, above_neighbour_m):
                confirmed.append(period)
                ship_m, near_ship = ships.interpolate(start_m[:2])
                on_ship = near_ship[0] > 0 and start_m[2, 0] - ship_m[0] < MAX_DECK_HEIGHT_M
                if not on_ship and (period.airfield or not over_water or start_m[2, 0] > MAX_DECK_HEIGHT_M):
                    land.append(_thin(points_m))
            yield
        each.ground_periods[:] = confirmed
    evidence = TerrainEvidence(np.hstack(heights + land[1:]), np.hstack(land), ships_m)
    return TerrainEstimate(projection, earth, evidence, lowest)


def _is_plausible(
    period: GroundPeriod, can_hover: bool, over_water: bool, above_map_m: float, above_neighbour_m: float
) -> bool:
    """Return whether an aircraft was on the ground in a period, and not hovering or frozen in a paused simulator."""
    if period.airfield and not can_hover:
        return True
    if over_water:
        limit_m = _MAX_HOVER_ABOVE_MAP_M
    elif can_hover:
        limit_m = _MAX_LANDING_ABOVE_MAP_M if period.was_higher else _MAX_HOVER_ABOVE_MAP_M
    else:
        limit_m = _MAX_ABOVE_MAP_M
    return above_map_m <= limit_m and above_neighbour_m <= _MAX_ABOVE_NEIGHBOUR_M


def _wheels_m(motion: Replay, row: int, times_s: Floats) -> Floats:
    """Return the east, north and altitude of an aircraft's wheels, with shape (3, times)."""
    return np.asarray((motion.path_m(row, times_s) - (0, 0, motion.stand_m[row])).T)


def _thin(points_m: Floats) -> Floats:
    """Keep only the lowest of (3, points) positions in each square of side FINE_CELL_M."""
    points_m = points_m[:, points_m[2].argsort()]
    return points_m[:, np.unique(cell_keys(points_m[:2], FINE_CELL_M), return_index=True)[1]]
