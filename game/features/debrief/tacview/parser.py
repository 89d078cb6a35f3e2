"""This module parses ACMI 2.x text into the properties and reported positions of each aircraft."""

import math
import re
from array import array
from contextlib import suppress

from ....core.errors import InputError, quoted
from ....world.level import MAX_AIRCRAFT
from .aircraft_types import is_aircraft, is_non_aircraft_name, is_weapon_name, type_tags
from .source import SAVE_AGAIN, SAVE_SHORTER
from .tracks import AcmiSection, RecordedTrack

MAX_LINE_CHARS = 1_000_000
MAX_POSITIONS = 15_000_000
MAX_OBJECTS = 1_000_000  # This limits the objects that exist at one time, including shells and flares.
_MAX_ALTITUDE_M = 2e6
_MAX_VALUE_CHARS = 200
_MAX_REMEMBERED_REMOVALS = 1000
_ID = re.compile(r"0*([0-9a-f]{1,16})")
# A comma that does not start a property is part of a value, such as a decimal comma.
_PROPERTY_SEPARATOR = re.compile(r"(?<!\\),(?=[ \t]*+[^\W\d][\w.]{0,60}+[ \t]*+=)")
_KEPT_PROPERTIES = {
    "name",
    "type",
    "callsign",
    "pilot",
    "color",
    "coalition",
    "length",
    "width",
    "importance",
    "tallyairframe",
}
_INSTRUMENTS = {"ias", "aoa", "throttle", "pilotheadyaw"}  # Simulators export these for the player's aircraft.
_SIDE_PROPERTIES = {"color", "coalition"}
_READINGS = {"agl", "visible", "disabled", "pilotheadyaw", "pilotheadpitch", "pilotheadroll", "tallyviewbelow"}
FIELD_OF_VIEW_KEYS = "view width", "view height"  # The two parts of TallyFieldOfView are stored under these keys.
_KEPT_GLOBALS = {
    "referencetime",
    "title",
    "author",
    "datasource",
    "datarecorder",
    "tallyformat",
    "tallylevel",
    "tallyplayer",
}
# Each property maps to its axis (0 is longitude and 1 is latitude) and its greatest magnitude in degrees.
_REFERENCES = {"referencelongitude": (0, 360), "referencelatitude": (1, 90)}
_UNCHANGED = math.nan


_IGNORED = RecordedTrack("", 0)  # This sentinel marks an object that is not an aircraft.


class AcmiParser:
    """Parses ACMI text incrementally. Call `feed` with each chunk of text, and then `close`."""

    def __init__(self, split_at_rewinds: bool = False) -> None:
        """Prepare to parse a file, which may hold several recordings (runs) one after another.

        If `split_at_rewinds` is True, each frame that goes far back in time starts a new run. Otherwise only a new
        header or a new ReferenceTime does, since the format allows frames in any order.
        """
        self.rewound = False  # True means that a frame went far back in time without starting a new run.
        self._split_at_rewinds = split_at_rewinds
        self.section_count = 0
        self.truncated = False
        self._section = self._largest_section = AcmiSection()
        self._live: dict[str, RecordedTrack] = {}
        self._removed: dict[str, tuple[RecordedTrack, float]] = {}
        # These are the previous section's properties by object id, since an appended section need not repeat them.
        self._previous_properties: dict[str, dict[str, str]] = {}
        self._globals: dict[str, str] = {}
        self._reference_deg: list[float | None] = [None, None]
        # The reference longitude and latitude have changed by this much since this section first gave them.
        self._shift_deg = [0.0, 0.0]
        self._time_s = -math.inf
        self._line_number = 0
        self._partial_line = ""
        self._continued: list[str] = []
        self._continued_chars = 0

    def feed(self, chunk: str) -> None:
        """Parse the complete lines of a chunk, and keep any unfinished line for the next call."""
        *lines, self._partial_line = (self._partial_line + chunk).split("\n")
        try:
            for line in lines:
                self._line_number += 1
                if line or self._continued:
                    self._parse_line(line)
            if len(self._partial_line) + self._continued_chars > MAX_LINE_CHARS:
                self._line_number += 1 - len(self._continued)
                raise InputError(f"is over the limit of {MAX_LINE_CHARS:,} characters. {SAVE_AGAIN}")
            if self._section.positions > MAX_POSITIONS:
                raise InputError(f"the aircraft have over {MAX_POSITIONS:,} positions, the limit. {SAVE_SHORTER}")
        except InputError as error:
            raise InputError(f"line {self._line_number}: {error}") from None

    def close(self) -> AcmiSection:
        """Finish parsing, and return the section of the file that has the most positions."""
        last = self._partial_line.strip("\0\x1a \t")
        self.truncated = bool(last or self._continued)
        if last and self._looks_complete(last):
            with suppress(InputError):
                self._parse_line(last)
        self._end_section()
        return self._largest_section

    def _looks_complete(self, line: str) -> bool:
        """Return whether a last line with no line ending is safe to use, having lost no significant digits."""
        if line[0] == "#":
            with suppress(InputError):
                return _parse_number(line[1:], "time", 1e11) > self._section.last_s
        head, _, rest = line.partition(",")
        track = self._live.get(head.lower())
        if track is None or not track.samples or not rest.startswith("T=") or _PROPERTY_SEPARATOR.search(rest):
            return track is not None or line[0] == "-" or "=" in rest.partition(",")[2]
        fields = rest.split("|")
        if len(fields) not in (3, 6) or "." in fields[-1] or not fields[-1]:
            return True
        if len(fields) == 6:
            return False
        altitudes_m = track.samples.rows()["altitude_m"][-1000:].tolist()
        before_m = next((each for each in reversed(altitudes_m) if not math.isnan(each)), 0)
        return len(fields[2]) >= len(str(int(before_m)))

    def _parse_line(self, line: str) -> None:
        if line.endswith("\\") and (self._continued or not line.startswith("//")):
            self._continued.append(line[:-1])
            self._continued_chars += len(line)
            return
        if self._continued:
            line = "\n".join([*self._continued, line])
            self._continued = []
            self._continued_chars = 0
        head, _, rest = line.partition(",")
        track = self._live.get(head)
        if track is None:
            self._parse_other_line(line.strip(), head.strip(), rest)
        elif track is _IGNORED:
            if "Type=" in rest:
                self._update_track(self._create_track(head), rest)
        elif rest.startswith("T=") and "," not in rest:
            self._add_position(track, rest[2:])
        else:
            self._update_track(track, rest)

    def _parse_other_line(self, line: str, head: str, rest: str) -> None:
        """Parse a comment, frame time, removal, header, global property, or an object that the fast path missed."""
        if not line or line.startswith("//"):
            return
        if line[0] == "#":
            self._start_frame(_parse_number(line[1:], "time", 1e11))
        elif line[0] == "-":
            self._remove_track(_parse_id(head[1:]))
        elif "=" in head:
            self._parse_header(line)
        elif (object_id := _parse_id(head)) == "0":
            for key, value in _parse_properties(rest):
                self._set_global(key, value)
        else:
            track = self._live.get(object_id)
            if track is None and object_id in self._removed and self._removed[object_id][1] > self._time_s:
                track = self._removed[object_id][0]  # This frame is out of order, and dates from before the removal.
            if track is not _IGNORED or "Type=" in rest:
                self._update_track(self._create_track(object_id) if track is None or track is _IGNORED else track, rest)

    def _parse_header(self, line: str) -> None:
        key, _, value = (part.strip() for part in line.lstrip("\ufeff").lower().partition("="))
        if key == "filetype":
            if value != "text/acmi/tacview":
                raise InputError(f"the file type {quoted(value)} is not text/acmi/tacview. {SAVE_AGAIN}")
            if self._section.positions:
                self._globals = {}
                self._reference_deg = [None, None]
                self._start_run()
        elif key != "fileversion":
            raise InputError(f"{quoted(line)} has no id in front. Mend or delete the line.")
        elif not re.fullmatch(r"2([.,][0-9]+)*", value):
            raise InputError(f"this is version {quoted(value)} of the format, and Tally reads version 2. {SAVE_AGAIN}")

    def _set_global(self, key: str, value: str) -> None:
        if key in _REFERENCES:
            axis, limit = _REFERENCES[key]
            self._reference_deg[axis] = now_deg = _parse_number(value or "0", f"reference {key[9:]}", limit)
            if (first_deg := self._section.reference_deg[axis]) is None:
                self._section.reference_deg[axis] = first_deg = now_deg
            self._shift_deg[axis] = now_deg - first_deg
        elif key == "playbackkey":
            raise InputError(
                "this multiplayer recording is protected (PlaybackKey), and its positions are scrambled. "
                "Ask the server's owner for an unprotected copy."
            )
        elif key == "event":
            kind, *details = value.lower().split("|")
            if kind.strip() == "destroyed" and details and (found := _ID.fullmatch(details[0].strip())):
                track = self._live.get(found[1]) or self._removed.get(found[1], (_IGNORED,))[0]
                if track is not _IGNORED:
                    track.removed_s = min(track.removed_s, self._time_s)
        elif key in _KEPT_GLOBALS:
            self._globals[key] = value
            self._section.properties.setdefault(key, value)

    def _start_frame(self, time_s: float) -> None:
        if time_s < self._time_s and self._section.rewinds_at(time_s):
            has_new_date = self._globals.get("referencetime") != self._section.properties.get("referencetime")
            if self._split_at_rewinds or has_new_date:
                self._start_run()
            else:
                self.rewound = True
        section = self._section
        self._time_s = time_s
        section.frames += 1
        if time_s > section.last_s:
            section.last_s = time_s
        if time_s < section.first_s:
            section.first_s = time_s

    def _start_run(self) -> None:
        self._end_section()
        self._previous_properties = {
            track.id: track.properties for track in self._section.tracks
        } or self._previous_properties
        self._live = {}
        self._section = AcmiSection(has_types=self._section.has_types, number=self.section_count + 1)
        self._removed = {}
        self._shift_deg = [0.0, 0.0]
        self._time_s = -math.inf

    def _end_section(self) -> None:
        section = self._section
        section.properties = self._globals | section.properties if section.number > 1 else section.properties
        pairs = zip(section.reference_deg, self._reference_deg, strict=True)
        section.reference_deg = [inherited if own is None else own for own, inherited in pairs]
        self.section_count += section.positions > 0
        if section.positions > self._largest_section.positions:
            self._largest_section = section

    def _create_track(self, object_id: str) -> RecordedTrack:
        if len(self._live) >= MAX_OBJECTS:
            raise InputError(f"there are over {MAX_OBJECTS:,} objects at once, the limit. {SAVE_SHORTER}")
        track = self._live[object_id] = RecordedTrack(
            object_id, self._line_number, dict(self._previous_properties.pop(object_id, ()))
        )
        self._section.tracks[track] = None
        return track

    def _remove_track(self, object_id: str) -> None:
        if (track := self._live.pop(object_id, None)) is None:
            return
        if track is not _IGNORED:
            track.removed_s = min(track.removed_s, self._time_s)
        if len(self._removed) >= _MAX_REMEMBERED_REMOVALS:
            self._removed.clear()
        self._removed[object_id] = track, self._time_s

    def _update_track(self, track: RecordedTrack, text: str) -> None:
        """Apply a line's properties and position to a track, and ignore the track if it is not an aircraft."""
        position = None
        properties = track.properties
        was_aircraft = "type" in properties
        described = False
        for key, value in _parse_properties(text):
            if key == "t":
                position = value.replace(",", ".")
            elif key in _KEPT_PROPERTIES:
                value = value[:_MAX_VALUE_CHARS]
                if value and value != properties.get(key):
                    properties[key] = value
                    described = True
                    if key in _SIDE_PROPERTIES:
                        track.side_changes.setdefault(key, []).append((self._time_s, value))
            elif key in _READINGS:
                self._add_reading(track, key, value)
            elif key == "tallyfieldofview":
                for part_key, part in zip(FIELD_OF_VIEW_KEYS, value.split("|"), strict=False):
                    self._add_reading(track, part_key, part)
            if key in _INSTRUMENTS:
                track.instrumented = True
        if described:
            self._section.has_types |= "type" in properties
            if not _may_be_aircraft(properties) and track in self._section.tracks:
                self._drop_from_aircraft(track, was_aircraft, position)
                return
        if len(self._section.tracks) > MAX_AIRCRAFT:
            raise InputError(f"there are over {MAX_AIRCRAFT:,} aircraft, the limit. {SAVE_SHORTER}")
        if position is not None:
            self._add_position(track, position)

    def _add_reading(self, track: RecordedTrack, key: str, text: str) -> None:
        """Store the value of a numeric property. None of them is essential, so an invalid value is skipped."""
        try:
            value = float(text.replace(",", "."))
        except ValueError:
            return
        if abs(value) < 1e9:
            readings = track.readings.setdefault(key, array("d"))
            if key == "agl" and readings and readings[-2] // 1 == self._time_s // 1:
                del readings[-2:]  # One height a second is enough, and some writers give one with every position.
            readings.fromlist([self._time_s, value])

    def _drop_from_aircraft(self, track: RecordedTrack, was_aircraft: bool, position: str | None) -> None:
        """Handle an object that turns out not to be an aircraft. `position` is the value of T= on the same line.

        A wreck keeps its samples. A ship is followed, and the place of an object on land is noted.
        """
        section = self._section
        self._live[track.id] = _IGNORED
        if was_aircraft and track.samples and not is_aircraft(track.properties["type"]):
            track.removed_s = min(track.removed_s, self._time_s)
            return
        del section.tracks[track]
        tags = type_tags(track.properties.get("type", ""))
        on_surface = bool(tags & {"ground", "sea", "watercraft"}) and not tags & {"air", "parachutist", "weapon"}
        if on_surface and position is not None:
            with suppress(InputError):
                self._add_position(track, position)
        section.positions -= len(track.samples)
        if on_surface and not ("ground" in tags and track.samples):
            self._live[track.id] = track
            section.surface_tracks.append(track)
        elif on_surface:
            first = track.samples.rows()[0]
            section.land_objects.extend([*first["coordinates"][1:], first["altitude_m"]])

    def _add_position(self, track: RecordedTrack, text: str) -> None:
        """Parse the value of a T= property, and append it to the track as a sample."""
        fields = text.split("|")
        count = len(fields)
        if count == 9 or count == 6:
            del fields[6:]
            if track.angles_from_s > self._time_s:
                track.angles_from_s = self._time_s
        elif count == 5 or count == 3:
            fields[3:] = "", "", ""
        else:
            raise InputError(f"the position {quoted(text)} needs 3, 5, 6 or 9 fields. Mend or delete the line.")
        try:
            numbers = [float(each) if each else _UNCHANGED for each in fields]
        except ValueError:
            numbers = [_parse_number(each, "position", math.inf) if each.strip() else _UNCHANGED for each in fields]
        longitude, latitude, altitude_m, roll, pitch, yaw = numbers
        reference = self._reference_deg[1]
        off_the_globe = abs(latitude) > 180 if reference is None else abs(latitude + reference) > 90.000001
        if off_the_globe or abs(longitude) > 720 or abs(altitude_m) > _MAX_ALTITUDE_M:
            raise InputError(f"the position {quoted(text)} is not on the Earth. Mend or delete the line.")
        if abs(roll) > 1e6 or abs(pitch) > 1e6 or abs(yaw) > 1e6:
            raise InputError(f"the attitude in {quoted(text)} is not in degrees. Mend or delete the line.")
        east_deg, north_deg = self._shift_deg
        track.samples.append([self._time_s, longitude + east_deg, latitude + north_deg, altitude_m, roll, pitch, yaw])
        self._section.positions += 1


def _may_be_aircraft(properties: dict[str, str]) -> bool:
    """Return False if an object's Type or Name shows that it is not an aircraft."""
    name = properties.get("name", "")
    if "type" not in properties:
        return not is_non_aircraft_name(name)
    return is_aircraft(properties["type"]) and ("tallyairframe" in properties or not is_weapon_name(name))


def _parse_properties(text: str) -> list[tuple[str, str]]:
    """Parse comma-separated Key=Value properties into pairs, with the keys in lower case."""
    found = []
    for part in _PROPERTY_SEPARATOR.split(text.strip(", \t")):
        key, equals, value = part.partition("=")
        if part and not equals:
            raise InputError(f"{quoted(part)} is not like Key=Value. Mend or delete the line.")
        found.append((key.strip().lower(), value.strip().replace("\\,", ",")))
    return found


def _parse_id(text: str) -> str:
    """Return a hexadecimal object id in lower case and without leading zeros."""
    if not (found := _ID.fullmatch(text.strip().lower()[:100])):
        raise InputError(f"{quoted(text)} is not a hexadecimal id, a frame or a comment. Mend or delete the line.")
    return found[1]


def _parse_number(text: str, what: str, limit: float) -> float:
    """Parse a number whose magnitude is at most `limit`. `what` names the field in error messages."""
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        raise InputError(f"{quoted(text)} in the {what} is not a number. Mend or delete the line.") from None
    if not abs(number) <= limit:
        raise InputError(f"the {what} {quoted(text)} is out of range. Mend or delete the line.")
    return number
