"""This module loads a Tacview recording, as a job that runs for a few milliseconds at a time."""

import math
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from msgspec import structs

from ....core.errors import InputError, one_line, prefix_errors, quoted
from ....core.formatting import join_phrases
from ....core.jobs import Job, finish
from ....world.level import Level, LevelFile, is_open_sea, resolve_level
from ....world.motion.traffic import Fleet
from .aircraft_types import known_type
from .flat_world import MapProjection
from .ground import GroundModel
from .head import HeadTrack
from .parser import AcmiParser
from .periods import Period, Periods
from .presence import EPSILON_S, find_gaps, find_hidden_periods, trim_lifetime
from .recording import Recording
from .replay import Replay
from .sides import keep_longest_held_sides
from .source import read_chunks
from .sun import parse_j2000_s
from .survey import AircraftEvidence, find_surface_objects_m, is_jump_jet, load_earth, survey_terrain
from .tracks import AcmiSection, Readings, RecordedTrack
from .trajectories import TrackSamples, clean_samples, fit_projection, has_repeated_flights, store_trajectory
from .type_mapping import build_fleet, is_helicopter
from .writer import decode_embedded_level

MAX_DURATION_S = 1000 * 3600
_PARSING_FRACTION = 0.8  # Parsing counts as this fraction of the progress.
_STORED_FRACTION = 0.95  # This is the progress when all the paths have been stored.
_MAX_CANDIDATES = 8  # Only this many aircraft are searched for encounters when guessing who made the recording.
_MAX_SCALE_ERROR = 0.005  # The user is told if the map projection's error of scale exceeds this.
_DAYLIGHT_NOTE = "It {}, so plain daylight with no glare or glint is assumed, unless you choose an hour."


class _CleanTrack(NamedTuple):
    """Holds an aircraft's track with its cleaned samples, and the periods in which it is hidden or has no data."""

    track: RecordedTrack
    samples: TrackSamples
    hidden: list[Period]
    gaps: list[Period]


def read_recording(source: Path | bytes) -> Recording:
    """Load a whole recording at once, from a path or from a file's contents."""
    return finish(RecordingLoader(source).job)


class RecordingLoader:
    """Loads a recording in the background. Step `job` until it returns the recording, or discard it to cancel.

    `progress` runs from 0 to 1.
    """

    def __init__(self, source: Path | bytes, title: str = "", recorded_level: Level | None = None) -> None:
        """Prepare to load a recording from a path or from a file's contents.

        If the recording was made in Tally, pass the level that was flown as `recorded_level`, to use its airframes and
        palette.
        """
        self.progress = 0.0
        self._source = source
        self._title = title
        self._recorded_level = recorded_level
        self._path = source if isinstance(source, Path) else Path("recording.acmi")
        self._notes: list[str] = []
        self.job: Job[Recording] = self._load()

    def _load(self) -> Job[Recording]:
        with prefix_errors(self._path):
            recording = yield from self._read()
        self.progress = 1.0
        return recording

    def _read(self) -> Job[Recording]:
        section = yield from self._parse()
        tracks = [track for track in section.tracks if _is_aircraft_track(track, section)]
        start_s, duration_s = _start_and_duration_s(section, tracks)
        aircraft = yield from _clean_tracks(tracks, section, start_s, duration_s)
        tracks = [each.track for each in aircraft]
        embedded_level = decode_embedded_level(section.properties)
        fleet, guessed_rows = yield from build_fleet(
            tracks, section.properties, self._recorded_level.airframes if self._recorded_level else (), self._notes
        )
        level = self._build_level(embedded_level or LevelFile(), section, fleet)
        counts = [len(each.samples) for each in aircraft]
        gaps = [each.gaps for each in aircraft]
        derived = sum(not len(each.samples.angles_deg) for each in aircraft)
        if embedded_level:
            projection = MapProjection.centred_on(*(degrees or 0 for degrees in section.reference_deg))
            earth = None
        else:
            projection = yield from fit_projection([each.samples for each in aircraft])
            earth = load_earth([each.samples for each in aircraft])
        motion = _allocate_replay(fleet, aircraft, duration_s, floor_m=0 if embedded_level else -math.inf)
        evidence = yield from self._store_paths(aircraft, motion, projection, start_s)
        terrain = None
        date_s = None
        if not embedded_level:
            objects_m = yield from find_surface_objects_m(section, projection, start_s, duration_s)
            terrain = yield from survey_terrain(motion, projection, earth, evidence, *objects_m)
            for row, each in enumerate(evidence):  # An aeroplane that is reported once cannot wait in the air.
                if counts[row] == 1 and not each.ground_periods and not each.can_hover:
                    gaps[row].append((motion.from_s[row] + EPSILON_S, math.inf))
            motion.gaps = Periods(gaps)
            date_s = parse_j2000_s(section.properties.get("referencetime", "")) if earth else None
        level_surface = "sea" if is_open_sea(level.scenery) else level.scenery.surface
        ground = GroundModel(motion, terrain, evidence, level_surface)

        recording = Recording(level, motion, ground, projection, None if date_s is None else date_s + start_s)
        recording.guessed_rows = guessed_rows
        recording.pilots = tuple(one_line(track.properties.get("pilot", "")) for track in tracks)
        recording.data_source = one_line(section.properties.get("datasource", ""))[:200]
        recording.data_recorder = one_line(section.properties.get("datarecorder", ""))[:200]
        is_dcs = "DCS" in (recording.data_source[:3], recording.data_recorder[:3])
        for row, track in enumerate(tracks):
            if head := HeadTrack.take(track, start_s, is_dcs):
                recording.heads[row] = head
                yield
        likeliest_rows = _likeliest_players(section, tracks, counts)
        recording.player_row = yield from _break_tie(recording, likeliest_rows)
        if len(likeliest_rows) > 1:
            recording.tie_note = (
                f"The file does not say which of {len(likeliest_rows):,} aircraft you flew, so Tally takes "
                f"{fleet.names[recording.player_row]}. Choose with --from, or in the window under Enter, Cockpit."
            )
            self._notes.append(recording.tie_note)
        if date_s is not None:
            self._notes.append(_night_note(recording))
        elif not embedded_level:
            self._notes.append(_DAYLIGHT_NOTE.format("has no date" if earth else "is set in no real place"))
        self._notes += _approximation_notes(fleet, projection, derived)
        recording.notes = tuple(filter(None, self._notes))
        return recording

    def _store_paths(
        self, aircraft: list[_CleanTrack], motion: Replay, projection: MapProjection, start_s: float
    ) -> Job[list[AircraftEvidence]]:
        """Store each aircraft's path in `motion`, and return its evidence about the ground. This empties `aircraft`."""
        total = sum(len(each.samples) for each in aircraft)
        evidence = []
        while aircraft:
            track, samples, *_ = aircraft.pop()
            row = len(aircraft)
            periods = yield from store_trajectory(samples, row, is_helicopter(track), motion, projection)
            can_hover = is_helicopter(track) or is_jump_jet(track.properties.get("name", ""))
            above_ground_m = Readings.take(track, "agl", start_s)
            evidence.append(AircraftEvidence(samples.has_altitude, can_hover, periods, above_ground_m))
            self.progress += (_STORED_FRACTION - _PARSING_FRACTION) * len(samples) / total
        return evidence[::-1]

    def _parse(self) -> Job[AcmiSection]:
        """Parse the file, and return the longest of the recordings (runs) that it holds one after another.

        Where time goes back, the file is first read as one run in an unusual order. It is parsed again, as several
        runs, if an aircraft then has two flights at once.
        """
        entry_names: list[str] = []
        section = yield from self._feed(parser := AcmiParser(), entry_names)
        if parser.rewound and (yield from has_repeated_flights(section)):
            section.tracks.clear()  # This frees the samples before they are read again.
            section = yield from self._feed(parser := AcmiParser(split_at_rewinds=True), entry_names)
        if len(entry_names) > 1:
            first, *others = map(quoted, entry_names)
            self._notes.append(
                f"The zip holds {len(entry_names)} recordings, and this is {first}. "
                f"Unpack it to open {_join_first_few(others)}."
            )
        if parser.truncated:
            self._notes.append("The file ends in the middle of a line, as if cut short. Tally plays what is there.")
        if parser.section_count > 1:
            self._notes.append(
                f"Time restarts: the file has {parser.section_count} runs. This is the longest, run {section.number}."
            )
        return section

    def _feed(self, parser: AcmiParser, entry_names: list[str]) -> Job[AcmiSection]:
        """Pass the whole file to a parser and return its result. `entry_names` is set as by `read_chunks`."""
        for chunk, fraction_read in read_chunks(self._source, entry_names):
            parser.feed(chunk)
            self.progress = max(self.progress, _PARSING_FRACTION * fraction_read)
            yield
        return parser.close()

    def _build_level(self, file: LevelFile, section: AcmiSection, fleet: Fleet) -> Level:
        """Build the level that gives the recording its title, weather and scenery."""
        if file.weather.palette:  # A recording does not include the palette's files.
            file = structs.replace(file, weather=structs.replace(file.weather, palette=None))
            if not self._recorded_level:
                self._notes.append("It was flown with a level's own palette. Tally shows it in the usual colours.")
        level = resolve_level(file, Path(self._path.name))
        file_stem = self._path.name.partition(".")[0]
        return replace(
            level,
            path=self._path,
            title=one_line(self._title or section.properties.get("title", ""))[:200] or file_stem,
            names=fleet.names,
            haze_table=(self._recorded_level or level).haze_table,
        )


def _is_aircraft_track(track: RecordedTrack, section: AcmiSection) -> bool:
    """Return whether a track should count as an aircraft. The parser has already dropped obvious non-aircraft.

    If other objects have a Type, an object without one needs a pilot, a callsign or a known type name.
    """
    properties = track.properties
    rows = track.samples.rows()
    if np.isnan(rows["altitude_m"]).all() and np.isnan(rows["coordinates"][:, 1:]).all():
        return False  # The object was declared, but was never given a position.
    return not section.has_types or bool(
        properties.keys() & {"type", "pilot", "callsign"} or known_type(properties.get("name", ""))
    )


def _clean_tracks(
    tracks: list[RecordedTrack], section: AcmiSection, start_s: float, duration_s: float
) -> Job[list[_CleanTrack]]:
    """Sort and fill in each track's samples, and give it one side. Leave out any aircraft that is never shown."""
    aircraft = []
    for track in tracks:
        keep_longest_held_sides(track, start_s, start_s + duration_s)
        samples = yield from clean_samples(track, section, start_s, duration_s)
        visible = Readings.take(track, "visible", start_s)
        disabled = Readings.take(track, "disabled", start_s)
        # An aircraft that flies alone is in no fight, so being disabled must not end the replay.
        hidden = find_hidden_periods(visible, disabled) if len(tracks) > 1 else []
        track.removed_s = round(track.removed_s - start_s, 4)
        shown_from_s, _ = trim_lifetime(samples.time_s[0], track.removed_s, hidden)
        if shown_from_s < track.removed_s and shown_from_s <= duration_s:
            aircraft.append(_CleanTrack(track, samples, hidden, find_gaps(samples)))
    if not aircraft:
        raise InputError("holds no aircraft with a position. Check that it is the recording of a flight.")
    return aircraft


def _allocate_replay(fleet: Fleet, aircraft: list[_CleanTrack], duration_s: float, floor_m: float) -> Replay:
    """Return a replay that knows when each aircraft is present, and has room for all their samples."""
    spans_s = np.array([(*samples.time_s[[0, -1]], track.removed_s) for track, samples, *_ in aircraft])
    motion = Replay(fleet, np.array([len(each.samples) for each in aircraft]), spans_s, duration_s, floor_m)
    for row, each in enumerate(aircraft):
        motion.from_s[row], motion.until_s[row] = trim_lifetime(spans_s[row, 0], spans_s[row, 2], each.hidden)
    motion.hidden = Periods([each.hidden for each in aircraft])
    motion.gaps = Periods([each.gaps for each in aircraft])
    return motion


def _start_and_duration_s(section: AcmiSection, tracks: list[RecordedTrack]) -> tuple[float, float]:
    """Return the time of the first frame, and the duration of the recording."""
    if not section.frames:
        return 0.0, 0.0
    start_s = section.first_s
    # Some files have a header at #0, and then count seconds since an epoch.
    if section.last_s - start_s > MAX_DURATION_S:
        first_times_s = (float(track.samples.rows()["coordinates"][0, 0]) for track in tracks)
        start_s = min(filter(math.isfinite, first_times_s), default=start_s)
    if section.last_s - start_s > MAX_DURATION_S:
        raise InputError(
            f"lasts over {MAX_DURATION_S // 3600:,} hours, the limit. Check the frame #{section.last_s:.15g}."
        )
    return start_s, round(section.last_s - start_s, 4)


def _likeliest_players(section: AcmiSection, tracks: list[RecordedTrack], counts: list[int]) -> list[int]:
    """Return the rows of the aircraft that tie for the best evidence of having made the recording.

    `counts` gives each track's number of samples, and those with most come first.
    """
    author = section.properties.get("author", "").casefold()

    def evidence(row: int) -> tuple[bool, ...]:
        properties = tracks[row].properties
        return (
            tracks[row].id == section.properties.get("tallyplayer", "").lower(),
            author in (properties.get("pilot", "?").casefold(), properties.get("callsign", "?").casefold()),
            properties.get("importance", "").rstrip("0.,") == "1",
            tracks[row].instrumented,
            counts[row] > 1,
            "pilot" in properties,
        )

    all_evidence = [evidence(row) for row in range(len(tracks))]
    best = max(all_evidence)
    return sorted((row for row, each in enumerate(all_evidence) if each == best), key=lambda row: -counts[row])


def _break_tie(recording: Recording, rows: list[int]) -> Job[int]:
    """Return the first of these aircraft that came near an enemy, or else the first."""
    for row in rows[:_MAX_CANDIDATES]:
        if any(encounter.hostile for encounter in (yield from recording.encounters(row))):
            return row
    return rows[0]


def _night_note(recording: Recording) -> str:
    """Return a note for the user if any of the flight was at night, or else an empty string."""
    night = recording.is_night(
        recording.player_row, np.linspace(*recording.motion.lifetime_s(recording.player_row), 25)
    )
    if not night.any():
        return ""
    when = "at night" if night.all() else "partly at night"
    return f"It was flown {when}. The replay shows daylight, but night gives no ranges unless you choose another hour."


def _approximation_notes(fleet: Fleet, projection: MapProjection, derived: int) -> list[str]:
    """Return notes on the approximations made in loading. `derived` counts the aircraft with no recorded attitude."""
    notes = []
    if derived:
        notes.append(f"No attitude was recorded for {derived} aircraft, so it is worked out from the path.")
    if names := list(dict.fromkeys(fleet.type_names[row] for row in (fleet.stand_in & fleet.size_known).nonzero()[0])):
        notes.append(f"For {_join_first_few(names)}, a similar shape is stretched to the true size.")
    if projection.scale_error > _MAX_SCALE_ERROR:
        notes.append(f"It covers so much of the Earth that ranges may be out by {projection.scale_error:.1%}.")
    return notes


def _join_first_few(names: list[str]) -> str:
    """Join up to five names with commas and "and". Of a longer list, name four and count the rest."""
    return join_phrases(names if len(names) <= 5 else [*names[:4], f"{len(names) - 4} more"])
