"""This module holds a loaded recording: its aircraft, their encounters, and the world in which to replay it."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np
from msgspec import structs

from ...core.errors import InputError, one_line, quoted, suggest
from ...core.jobs import Job, finish
from ...core.units import Altitude, Length
from ..level import LOWEST_SUN_DEG, Level, Start, Sun
from ..world import World
from .encounters import Encounter, find_encounters
from .paths.chart import geocentric_directions
from .paths.laying import Trajectories
from .sun import sun_deg

LEAD_IN_S = 10.0  # Playback starts this long before an encounter.
SUN_STEP_S = 120.0  # The sun moves half a degree in this time. Each new position repaints the sky.
NIGHT_SUN_DEG = 30.0  # Tally has no night, so it shows the sun at this elevation instead.


class Recording:
    """Holds a loaded Tacview recording, and builds the world that replays it. Times count from its first frame."""

    def __init__(self, level: Level, paths: Trajectories, from_2000_s: float | None, own_weather: bool) -> None:
        """Take the start as `from_2000_s`, in seconds since the J2000 epoch. If that is None, use the level's sun."""
        self.title, self.own_weather = level.title, own_weather
        self.motion, self.fleet, self.duration_s = paths.motion, paths.motion.fleet, paths.motion.duration_s
        self.cockpit = 0  # This is the row of the aircraft that most likely made the recording.
        self.notes: tuple[str, ...] = ()
        self.pilots: tuple[str, ...] = ()  # These are the pilots' names by row. `fleet.names` prefers callsigns.
        self._level, self._paths, self._from_2000_s = level, paths, from_2000_s
        self._encounters: dict[int, tuple[Encounter, ...]] = {}

    def find(self, name_or_id: str) -> int:
        """Return the row of the aircraft with this name, id or pilot, ignoring case, or raise InputError.

        Part of a name or of a type name is enough if only one aircraft matches it.
        """
        fleet, wanted = self.fleet, one_line(name_or_id).casefold()
        names = [name.casefold() for name in fleet.names]
        pilots, as_id = [name.casefold() for name in self.pilots], wanted.removeprefix("0x").lstrip("0")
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
        raise InputError(f"no aircraft has the name or id {quoted(name_or_id)}. {suggest(wanted, fleet.names[:30])}")

    def life_s(self, row: int) -> tuple[float, float]:
        """Return the first and last times at which an aircraft is present."""
        from_s = float(self.motion.from_s[row])
        return from_s, max(min(float(self.motion.until_s[row]) - 1e-4, self.duration_s), from_s)

    def encounters(self, row: int) -> Job[tuple[Encounter, ...]]:
        """Find an aircraft's encounters with others, in time order. The result is cached."""
        if row not in self._encounters:
            self._encounters[row] = yield from find_encounters(self.motion, row)
        return self._encounters[row]

    def start_s(self, row: int) -> float:
        """Return the time to start playback: shortly before the aircraft's first encounter, or else when it appears."""
        encounters = finish(self.encounters(row))
        return max(encounters[0].start_s - LEAD_IN_S if encounters else 0, self.life_s(row)[0])

    def world(self, row: int | None = None) -> World:
        """Build a world that starts in this aircraft's cockpit, with the sun as it was at the aircraft's position."""
        row = self.cockpit if row is None else row
        traffic = self.motion.at(self.start_s(row))
        east_m, north_m, up_m = traffic.position_m[row].tolist()
        heading_deg = float(traffic.heading_deg[row])
        start = Start((Length(east_m), Length(north_m)), Altitude(up_m), heading_deg, view="cockpit")
        sun_at, scenery, airfields = self._sun_function(row), self._level.scenery, self._paths.airfields
        if sun_at:
            scenery = structs.replace(scenery, sun=sun_at(self.start_s(row)))
        if airfields:
            scenery = structs.replace(scenery, airfield=airfields.get(row) or next(iter(airfields.values())))
        return World(replace(self._level, start=start, scenery=scenery, selected=row), self.motion, sun_at)

    def true_sun_deg(self, row: int, time_s: float) -> tuple[float, float]:
        """Return the sun's map bearing and elevation as seen from an aircraft. It may be below the horizon."""
        projection = self._paths.projection
        longitude, latitude = projection.unproject_deg(*self.motion.path_m(row, np.array([time_s])).T[:2])
        bearing_deg, elevation_deg = sun_deg((self._from_2000_s or 0) + time_s, longitude[0], latitude[0])
        return (
            bearing_deg + math.degrees(projection.north_rad(geocentric_directions(longitude, latitude))[0])
        ) % 360, elevation_deg

    def _sun_function(self, row: int) -> Callable[[float], Sun] | None:
        """Return a function from time to the sun as seen from an aircraft, or None if the recording has no date."""
        if self._from_2000_s is None:
            return None

        @cache
        def sun_at_step(step: int) -> Sun:
            bearing_deg, elevation_deg = self.true_sun_deg(row, min(step * SUN_STEP_S, self.duration_s))
            return Sun(bearing_deg, elevation_deg if elevation_deg >= LOWEST_SUN_DEG else NIGHT_SUN_DEG)

        return lambda time_s: sun_at_step(round(min(max(time_s, 0), self.duration_s) / SUN_STEP_S))
