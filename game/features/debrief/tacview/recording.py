"""This module holds a loaded recording, finds the encounters between its aircraft, and places its sun."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cache

import numpy as np
from msgspec import structs

from ....core.arrays import Floats, lowest_local_minima, true_runs
from ....core.errors import InputError, one_line, quoted, suggest_names
from ....core.jobs import Job, finish
from ....core.units import NM_M, Altitude, Length
from ....world.level import MIN_SUN_ELEVATION_DEG, CameraStart, Level, Sun
from ....world.world import World
from .flat_world import geocentric_directions
from .replay import Replay
from .trajectories import Trajectories

ENCOUNTER_RANGE_M = 10 * NM_M  # Two aircraft have an encounter when they come within this range.
# An encounter ends only beyond this range, so that a range that wavers about ENCOUNTER_RANGE_M counts as one.
_ENCOUNTER_END_M = 12 * NM_M
_SEARCH_STEP_S = 2.0
_MAX_SEARCH_STEPS = 5000
_MAX_ENCOUNTERS_PER_PAIR = 50


@dataclass(frozen=True)
class CloseEncounter:
    """Describes a period in which another aircraft was near, with the time and range of the closest approach."""

    other: int  # This is the other aircraft's row in the fleet.
    start_s: float
    nearest_s: float
    end_s: float
    nearest_m: float
    hostile: bool


def find_encounters(motion: Replay, row: int) -> Job[tuple[CloseEncounter, ...]]:
    """Return an aircraft's encounters with other sides in time order, or if there are none, those with its own side.

    Time that the aircraft spends on the ground is ignored, unless it never flies.
    """
    sides = motion.fleet.sides
    until_s = np.minimum(motion.until_s - 1e-4, motion.duration_s)
    from_s = np.maximum(motion.from_s, motion.from_s[row])
    to_s = np.minimum(until_s, until_s[row])
    others = [other for other in (from_s <= to_s).nonzero()[0].tolist() if other != row]
    if not others:
        return ()
    times_s = np.linspace(
        from_s[row], to_s[row], min(int((to_s[row] - from_s[row]) / _SEARCH_STEP_S) + 2, _MAX_SEARCH_STEPS)
    )
    own_m = motion.path_m(row, times_s)
    flying = own_m[:, 2] > motion.fleet.stand_m[row]
    eligible = flying if flying.any() else ~flying
    found: list[CloseEncounter] = []
    for hostile in True, False:
        for other in (other for other in others if (sides[other] != sides[row] or not sides[row]) == hostile):
            part = slice(times_s.searchsorted(from_s[other]), times_s.searchsorted(to_s[other], "right"))
            other_m = motion.path_m(other, times_s[part])
            valid = eligible[part] & ((other_m[:, 2] > motion.fleet.stand_m[other]) | ~flying[part])
            range_m = np.where(valid, np.linalg.norm(other_m - own_m[part], axis=1), np.inf)
            for first, stop in true_runs(range_m < _ENCOUNTER_END_M)[:_MAX_ENCOUNTERS_PER_PAIR].tolist():
                if range_m[first:stop].min() < ENCOUNTER_RANGE_M:
                    found.append(
                        _refine_encounter(motion, row, other, times_s[part][first:stop], range_m[first:stop], hostile)
                    )
                    yield
            yield
        if found:
            break
    return tuple(sorted(found, key=lambda encounter: (encounter.start_s, encounter.nearest_m)))


def _refine_encounter(
    motion: Replay, row: int, other: int, times_s: Floats, range_m: Floats, hostile: bool
) -> CloseEncounter:
    """Build an encounter from coarse samples of range, refining the closest approach with two finer searches."""
    near_s = times_s[range_m < ENCOUNTER_RANGE_M]
    # The closest approach may fall between two samples that are both farther than another pass, so try several minima.
    fine_s = times_s[lowest_local_minima(range_m, 12)]
    half_width_s = float(times_s[1] - times_s[0]) if len(times_s) > 1 else _SEARCH_STEP_S
    for _ in range(2):
        fine_s = (fine_s[:, None] + np.linspace(-half_width_s, half_width_s, 61)).ravel().clip(0, motion.duration_s)
        fine_m = motion.ranges_m(row, other, fine_s)
        fine_s = fine_s[[fine_m.argmin()]]
        half_width_s = half_width_s / 30
    nearest_s = float(fine_s[0])
    start_s = min(float(near_s[0]), nearest_s)
    end_s = max(float(near_s[-1]), nearest_s)
    return CloseEncounter(other, start_s, nearest_s, end_s, float(fine_m.min()), hostile)


_J2000 = datetime(2000, 1, 1, 12, tzinfo=UTC)
DAY_S = 86_400


def parse_j2000_s(text: str) -> float | None:
    """Parse an ISO 8601 time into seconds since noon UTC on 1 January 2000, or return None if it is invalid.

    A time with no zone is taken as UTC.
    """
    padded = re.sub(r"(?<=[-T: ])([0-9])(?![0-9])", r"0\1", text[:60].strip().upper())
    try:
        moment = datetime.fromisoformat(padded)
    except ValueError:
        return None
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - _J2000).total_seconds()


def sun_position_deg(j2000_s: float, longitude_deg: float, latitude_deg: float) -> tuple[float, float]:
    """Return the sun's true bearing and its elevation, by the Astronomical Almanac's low-precision formulas.

    `j2000_s` counts from noon UTC on 1 January 2000. Refraction is ignored.
    """
    days = j2000_s / DAY_S
    anomaly = math.radians(357.528 + 0.9856003 * days)
    ecliptic = math.radians(280.460 + 0.9856474 * days + 1.915 * math.sin(anomaly) + 0.020 * math.sin(2 * anomaly))
    obliquity = math.radians(23.439 - 4e-7 * days)
    x = math.cos(ecliptic)
    y = math.sin(ecliptic) * math.cos(obliquity)
    z = math.sin(ecliptic) * math.sin(obliquity)
    sidereal = math.radians(280.46061837 + 360.98564736629 * days + longitude_deg)
    latitude = math.radians(latitude_deg)
    out = x * math.cos(sidereal) + y * math.sin(sidereal)
    east = y * math.cos(sidereal) - x * math.sin(sidereal)
    north = z * math.cos(latitude) - out * math.sin(latitude)
    up = z * math.sin(latitude) + out * math.cos(latitude)
    return math.degrees(math.atan2(east, north)) % 360, math.degrees(math.atan2(up, math.hypot(east, north)))


LEAD_IN_S = 10.0  # Playback starts this long before an encounter.
SUN_STEP_S = 120.0  # The sun moves half a degree in this time. Each new position repaints the sky.
NIGHT_SUN_DEG = 30.0  # Tally has no night, so it shows the sun at this elevation instead.


class Recording:
    """Holds a loaded Tacview recording, and builds the world that replays it. Times count from its first frame."""

    def __init__(self, level: Level, paths: Trajectories, start_j2000_s: float | None, has_weather: bool) -> None:
        """Store a loaded recording, which starts `start_j2000_s` seconds after the J2000 epoch.

        If that is None, the date is unknown and the level's sun is used. `has_weather` says whether the file gave the
        weather.
        """
        self.title = level.title
        self.has_weather = has_weather
        self.motion = paths.motion
        self.fleet = paths.motion.fleet
        self.duration_s = paths.motion.duration_s
        self.player_row = 0  # This is the row of the aircraft that most likely made the recording.
        self.notes: tuple[str, ...] = ()
        self.pilots: tuple[str, ...] = ()  # These are the pilots' names by row. `fleet.names` prefers callsigns.
        self._level = level
        self._paths = paths
        self._start_j2000_s = start_j2000_s
        self._encounters: dict[int, tuple[CloseEncounter, ...]] = {}

    def find(self, name_or_id: str) -> int:
        """Return the row of the aircraft with this name, id or pilot, ignoring case, or raise InputError.

        Part of a name or of a type name is enough if only one aircraft matches it.
        """
        fleet = self.fleet
        wanted = one_line(name_or_id).casefold()
        names = [name.casefold() for name in fleet.names]
        pilots = [name.casefold() for name in self.pilots]
        as_id = wanted.removeprefix("0x").lstrip("0")
        for key, choices in (wanted, names), (as_id, list(fleet.ids)), (wanted, pilots):
            if key and key in choices:
                return choices.index(key)
        rows = [row for row, name in enumerate(names) if wanted in name]
        rows = rows or [row for row, name in enumerate(fleet.type_names) if wanted in name.casefold()]
        if wanted and len(rows) == 1:
            return rows[0]
        if wanted and rows:
            examples = ", ".join(f"{fleet.names[row]} ({fleet.ids[row]})" for row in rows[:30])
            raise InputError(
                f"{quoted(name_or_id)} could be {len(rows)} aircraft. Give a whole name or an id: {examples}."
            )
        raise InputError(
            f"no aircraft has the name or id {quoted(name_or_id)}. {suggest_names(wanted, fleet.names[:30])}"
        )

    def lifetime_s(self, row: int) -> tuple[float, float]:
        """Return the first and last times at which an aircraft is present."""
        from_s = float(self.motion.from_s[row])
        return from_s, max(min(float(self.motion.until_s[row]) - 1e-4, self.duration_s), from_s)

    def encounters(self, row: int) -> Job[tuple[CloseEncounter, ...]]:
        """Find an aircraft's encounters with others, in time order. The result is cached."""
        if row not in self._encounters:
            self._encounters[row] = yield from find_encounters(self.motion, row)
        return self._encounters[row]

    def start_s(self, row: int) -> float:
        """Return the time to start playback: shortly before the aircraft's first encounter, or else when it appears."""
        encounters = finish(self.encounters(row))
        return max(encounters[0].start_s - LEAD_IN_S if encounters else 0, self.lifetime_s(row)[0])

    def world(self, row: int | None = None) -> World:
        """Build a world that starts in this aircraft's cockpit, with the sun as it was at the aircraft's position."""
        row = self.player_row if row is None else row
        traffic = self.motion.at(self.start_s(row))
        east_m, north_m, up_m = traffic.position_m[row].tolist()
        heading_deg = float(traffic.heading_deg[row])
        start = CameraStart((Length(east_m), Length(north_m)), Altitude(up_m), heading_deg, view="cockpit")
        sun_at = self._sun_function(row)
        scenery = self._level.scenery
        airfields = self._paths.airfields
        if sun_at:
            scenery = structs.replace(scenery, sun=sun_at(self.start_s(row)))
        if airfields:
            scenery = structs.replace(scenery, airfield=airfields.get(row) or next(iter(airfields.values())))
        return World(replace(self._level, start=start, scenery=scenery, selected=row), self.motion, sun_at)

    def true_sun_deg(self, row: int, time_s: float) -> tuple[float, float]:
        """Return the sun's map bearing and elevation as seen from an aircraft. It may be below the horizon."""
        projection = self._paths.projection
        longitude, latitude = projection.unproject_deg(*self.motion.path_m(row, np.array([time_s])).T[:2])
        bearing_deg, elevation_deg = sun_position_deg((self._start_j2000_s or 0) + time_s, longitude[0], latitude[0])
        return (
            bearing_deg + math.degrees(projection.north_rad(geocentric_directions(longitude, latitude))[0])
        ) % 360, elevation_deg

    def _sun_function(self, row: int) -> Callable[[float], Sun] | None:
        """Return a function from time to the sun as seen from an aircraft, or None if the recording has no date."""
        if self._start_j2000_s is None:
            return None

        @cache
        def sun_at_step(step: int) -> Sun:
            bearing_deg, elevation_deg = self.true_sun_deg(row, min(step * SUN_STEP_S, self.duration_s))
            return Sun(bearing_deg, elevation_deg if elevation_deg >= MIN_SUN_ELEVATION_DEG else NIGHT_SUN_DEG)

        return lambda time_s: sun_at_step(round(min(max(time_s, 0), self.duration_s) / SUN_STEP_S))
