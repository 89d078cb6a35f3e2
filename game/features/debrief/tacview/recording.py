"""This module holds a loaded recording, with its aircraft, encounters and sun, and builds the world that shows it."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np
from msgspec import structs

from ....core.arrays import Bools, Floats, clamp
from ....core.errors import InputError, one_line, prefix_errors, quoted, suggest_names
from ....core.jobs import Job, finish
from ....core.units import Altitude, Length
from ....world.level import MIN_SUN_ELEVATION_DEG, CameraStart, Level, Sun
from ....world.motion.traffic import Fleet
from .encounters import CloseEncounter, find_encounters
from .flat_world import MapProjection, geocentric_directions
from .given_sizes import GivenSize, rows_of_type, with_given_size
from .ground import GroundModel
from .head import HeadTrack
from .recorded_world import GroundedMotion, RecordedWorld
from .replay import Replay
from .sun import sun_position_deg

LEAD_IN_S = 10.0  # Playback starts this long before an encounter.
SUN_STEP_S = 120.0  # The sun moves half a degree in this time. Each new position repaints the sky.
NIGHT_SUN_DEG = 30.0  # Tally has no night, so it shows the sun at this elevation instead.


class Recording:
    """Holds a loaded Tacview recording, and builds the world that replays it. Times count from its first frame."""

    def __init__(
        self, level: Level, motion: Replay, ground: GroundModel, projection: MapProjection, start_j2000_s: float | None
    ) -> None:
        """Store a loaded recording, which starts `start_j2000_s` seconds after the J2000 epoch.

        That is None if the date and the place do not give the sun. The level's sun is then used.
        """
        self.title = level.title
        self.has_weather = ground.terrain is None  # Only Tally's own recordings give their weather.
        self.motion = motion
        self.ground = ground
        self.duration_s = motion.duration_s
        self.player_row = 0  # This is the row of the aircraft that most likely made the recording.
        self.notes: tuple[str, ...] = ()
        self.tie_note = ""  # This is the one of `notes` which says that `player_row` is a guess, if there is one.
        self.guessed_rows: set[int] = set()  # These aircraft are of unknown types, so their shapes are guesses.
        self.pilots: tuple[str, ...] = ()  # These are the pilots' names by row. `fleet.names` prefers callsigns.
        self.data_source = ""  # This and the next are the file's DataSource and DataRecorder, which name the simulator.
        self.data_recorder = ""
        self.heads: dict[int, HeadTrack] = {}  # The keys are the rows of the aircraft whose pilot's head is recorded.
        self._level = level
        self._projection = projection
        self._start_j2000_s = start_j2000_s
        self._encounters: dict[int, tuple[CloseEncounter, ...]] = {}

    @property
    def fleet(self) -> Fleet:
        return self.motion.fleet

    def give_size(self, size: GivenSize) -> None:
        """Give every aircraft of one type a size and a shape. Build any world again afterwards."""
        self.motion.fleet = with_given_size(self.fleet, size)
        self.guessed_rows.difference_update(rows_of_type(self.fleet, size.name))

    def choose_player(self, name_or_id: str | None) -> int:
        """Return the row of the player's aircraft. A name or an id replaces the guess, or raises InputError."""
        if name_or_id is not None:
            with prefix_errors("--from"):
                self.player_row = self.find(name_or_id)
            self.notes = tuple(note for note in self.notes if note != self.tie_note)
        return self.player_row

    def knows_cockpit(self, row: int) -> bool:
        return row not in self.guessed_rows

    def has_altitude(self, row: int) -> bool:
        """Return False if the file never gives an aircraft's altitude. It is then shown at sea level."""
        return self.ground.aircraft[row].has_altitude

    def lacks_data(self, row: int, times_s: Floats) -> Bools:
        """Return whether, at each time, an aircraft exists but the file does not say where it is."""
        return np.asarray(self.motion.gaps.contain(row, times_s) & ~self.motion.hidden.contain(row, times_s))

    def is_night(self, row: int, times_s: Floats) -> Bools:
        """Return whether the true sun is below civil twilight at an aircraft's place at each time."""
        if self._start_j2000_s is None:
            return np.zeros(len(times_s), bool)
        return np.asarray(self._true_sun_deg(row, times_s)[1] < MIN_SUN_ELEVATION_DEG)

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

    def encounters(self, row: int) -> Job[tuple[CloseEncounter, ...]]:
        """Find an aircraft's encounters with others, in time order. The result is cached."""
        if row not in self._encounters:
            self._encounters[row] = yield from find_encounters(self.motion, self.ground.on_ground, row)
        return self._encounters[row]

    def start_s(self, row: int) -> float:
        """Return the time to start playback: shortly before the aircraft's first encounter, or else when it appears."""
        encounters = finish(self.encounters(row))
        return max(encounters[0].start_s - LEAD_IN_S if encounters else 0, self.motion.lifetime_s(row)[0])

    def world(self, row: int | None = None) -> RecordedWorld:
        """Build a world that starts in this aircraft's cockpit, with the sun and the ground of the aircraft's place."""
        row = self.player_row if row is None else row
        motion = GroundedMotion(self.motion, self.ground, row)
        traffic = motion.at(self.start_s(row))
        east_m, north_m, up_m = traffic.position_m[row].tolist()
        heading_deg = float(traffic.heading_deg[row])
        start = CameraStart((Length(east_m), Length(north_m)), Altitude(up_m), heading_deg, view="cockpit")
        sun_at = self._sun_function(row)
        scenery = self._level.scenery
        if sun_at:
            scenery = structs.replace(scenery, sun=sun_at(self.start_s(row)))
        if airfield := self.ground.airfield(row):
            scenery = structs.replace(scenery, airfield=airfield)
        world = RecordedWorld(replace(self._level, start=start, scenery=scenery, selected=row), motion, sun_at)
        world.knows_sun = self.has_weather or sun_at is not None
        return world

    def _true_sun_deg(self, row: int, times_s: Floats) -> tuple[Floats, Floats]:
        """Return the sun's map bearing and elevation as seen from an aircraft. It may be below the horizon."""
        longitude, latitude = self._projection.unproject_deg(*self.motion.path_m(row, times_s).T[:2])
        bearing_deg, elevation_deg = sun_position_deg((self._start_j2000_s or 0) + times_s, longitude, latitude)
        north_deg = np.degrees(self._projection.north_rad(geocentric_directions(longitude, latitude)))
        return (bearing_deg + north_deg) % 360, elevation_deg

    def _sun_function(self, row: int) -> Callable[[float], Sun] | None:
        """Return a function from time to the sun as seen from an aircraft, or None if that is unknown."""
        if self._start_j2000_s is None:
            return None

        @cache
        def sun_at_step(step: int) -> Sun:
            times_s = np.array([min(step * SUN_STEP_S, self.duration_s)])
            bearing_deg, elevation_deg = np.ravel(self._true_sun_deg(row, times_s)).tolist()
            return Sun(bearing_deg, elevation_deg if elevation_deg >= MIN_SUN_ELEVATION_DEG else NIGHT_SUN_DEG)

        return lambda time_s: sun_at_step(round(clamp(time_s, 0, self.duration_s) / SUN_STEP_S))
