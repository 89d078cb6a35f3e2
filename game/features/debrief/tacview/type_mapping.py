"""This module maps each recorded aircraft to an airframe, and gives it an id, a name and a side."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ....core import folders
from ....core.errors import InputError, one_line
from ....core.jobs import Job
from ....world.airframes.airframe import MAX_SIZE_M, MIN_LENGTH_M, Airframe, load_airframe
from ....world.motion.traffic import Fleet
from .aircraft_types import HELICOPTER, known_type, match_type_name, normalise_name, type_tags
from .given_sizes import UNNAMED_TYPE, GivenSize, stored_sizes, type_key
from .shapes import ScaledShape, load_shape, nearest_aeroplane, shape_ids, size_error
from .sides import assign_sides
from .tracks import RecordedTrack

MAX_SHAPES = 1000  # This bounds the memory of a file that gives every aircraft its own size. The table needs fewer.
_PLACEHOLDER_BY_TAG = {"heavy": "kc135", "light": "c172"}  # The keys are tags of the Type property.
_DEFAULT_PLACEHOLDER = "f16"
_TILTROTOR = "V-22"  # This is the only rotorcraft that is drawn as an aeroplane.
_SIZE_TOLERANCE = 0.01  # Sizes count as equal if their `size_error` is below this.


class _Choice(NamedTuple):
    """Holds the shape that draws an aircraft, and how far it can be trusted."""

    shape: ScaledShape
    stand_in: bool = True  # This flag and the next are as in `Fleet`.
    size_known: bool = True
    by_size_alone: bool = False  # The type is unknown, and the shape is only the nearest to the size in the file.


@dataclass(frozen=True)
class _ShapeChooser:
    """Chooses the airframe and the size with which each aircraft of a recording is drawn."""

    airframes: dict[str, Airframe]  # These are the built-in airframes and the user's, by id.
    flown_airframes: dict[str, Airframe]  # These are the airframes of the level in which Tally made the recording.
    claimed_types: dict[str, Airframe]  # The keys are the normalised type names that the user's airframes list.
    given_sizes: dict[str, GivenSize]

    def choose(self, track: RecordedTrack) -> _Choice:
        """Return the airframe and size with which to draw a recorded aircraft.

        The user's airframes and sizes come first, then the recording's sizes, and then the built-in table of types.
        """
        properties = track.properties
        name = properties.get("name", "")
        span_m = _parse_size_m(properties.get("width"))
        length_m = _parse_size_m(properties.get("length"))
        flown_id = properties.get("tallyairframe", "")
        if flown := self.flown_airframes.get(flown_id) or self.airframes.get(flown_id):
            if size_error(flown, span_m, length_m) < _SIZE_TOLERANCE:
                return _Choice(ScaledShape.of(flown), stand_in=False)
            return _Choice(ScaledShape.of(flown, span_m, length_m))
        known = known_type(name)
        if self.claimed_types and (claimed := match_type_name(name, self.claimed_types, anywhere=not known)):
            return _Choice(ScaledShape.of(self.claimed_types[claimed]), stand_in=False)
        if given := self.given_sizes.get(type_key(one_line(name))):
            return _Choice(given.scaled_shape())
        if is_helicopter(track) and known != known_type(_TILTROTOR):
            # The table comes first here, because a file's Length may include the rotor.
            length_m = known.length_m if known and known.airframe == HELICOPTER else length_m
            return _Choice(ScaledShape.of(load_shape(HELICOPTER), length_m=length_m), size_known=bool(length_m))
        if known:
            airframe = self.airframes[known.airframe]
            if not known.span_m:
                return _Choice(ScaledShape.of(airframe), stand_in=False)
            size_m = (span_m, length_m) if span_m and length_m else (known.span_m, known.length_m)
            return _Choice(ScaledShape.of(airframe, *size_m))
        if span_m or length_m:  # A length alone says too little: a U-2 is as long as an F-15, and has twice its span.
            airframe = nearest_aeroplane(self.airframes.values(), span_m, length_m)
            return _Choice(ScaledShape.of(airframe, span_m, length_m), size_known=bool(span_m), by_size_alone=True)
        return self.placeholder(track)

    def placeholder(self, track: RecordedTrack) -> _Choice:
        """Return a shape that shows where an aircraft of unknown size is."""
        tags = type_tags(track.properties.get("type", ""))
        shape_id = next((each for tag, each in _PLACEHOLDER_BY_TAG.items() if tag in tags), _DEFAULT_PLACEHOLDER)
        return _Choice(ScaledShape.of(self.airframes[shape_id]), size_known=False)


def is_helicopter(track: RecordedTrack) -> bool:
    known = known_type(track.properties.get("name", ""))
    return "rotorcraft" in type_tags(track.properties.get("type", "")) or bool(known and known.airframe == HELICOPTER)


def build_fleet(
    tracks: Sequence[RecordedTrack],
    file_properties: Mapping[str, str],
    extra_airframes: Sequence[Airframe],
    notes: list[str],
) -> Job[tuple[Fleet, set[int]]]:
    """Return the fleet for the recorded tracks, and the rows whose shapes are guesses. Append any messages to `notes`.

    `file_properties` are the recording's global properties. `extra_airframes` are available in addition to the built-in
    airframes and those in the user's folder.
    """
    chooser = yield from _load_chooser(extra_airframes, notes)
    choices = []
    built: dict[ScaledShape, Airframe] = {}
    over_limit = 0
    for track in tracks:
        choice = chooser.choose(track)
        if choice.shape not in built and len(built) >= MAX_SHAPES:
            choice = chooser.placeholder(track)
            over_limit += 1
        if choice.shape not in built:
            built[choice.shape] = choice.shape.build()
            built[choice.shape].parked_mesh  # noqa: B018 (This builds the mesh within the job's time slices.)
        choices.append(choice)
        yield
    if over_limit:
        notes.append(f"It has over {MAX_SHAPES:,} sizes of aircraft, the limit, so {over_limit:,} get no ranges.")

    sides, enemy_sides = assign_sides(tracks, file_properties)
    fleet = replace(
        Fleet.from_airframes([built[choice.shape] for choice in choices], _display_names(tracks), sides),
        ids=_disambiguate([track.id for track in tracks], "{}-{}", number_first=False),
        type_names=tuple(one_line(track.properties.get("name", "")) or UNNAMED_TYPE for track in tracks),
        stand_in=np.array([choice.stand_in for choice in choices]),
        size_known=np.array([choice.size_known for choice in choices]),
        enemy_sides=enemy_sides,
    )
    return fleet, {row for row, choice in enumerate(choices) if choice.by_size_alone or not choice.size_known}


def _load_chooser(extra_airframes: Sequence[Airframe], notes: list[str]) -> Job[_ShapeChooser]:
    """Load every airframe and the sizes that the user has given. A faulty file is left out, with a note."""
    airframes: dict[str, Airframe] = {}
    for name in folders.files_by_id("airframe"):
        try:
            airframes[name] = load_airframe(name)
        except InputError as error:
            notes.append(f"An airframe of yours was left out. {error}")
        yield
    flown_airframes = {airframe.id: airframe for airframe in extra_airframes}
    airframes |= {name: airframe for name, airframe in flown_airframes.items() if name not in airframes}
    built_in_ids = shape_ids()
    claimed_types = {
        normalise_name(name): each
        for each in airframes.values()
        if each.id not in built_in_ids or each.id == HELICOPTER
        for name in each.types
    }
    try:
        given_sizes = stored_sizes()
    except InputError as error:
        notes.append(f"The sizes that you gave were left out. {error}")
        given_sizes = {}
    return _ShapeChooser(airframes, flown_airframes, claimed_types, given_sizes)


def _parse_size_m(text: str | None) -> float:
    """Parse a length in metres. Return 0 if it is missing, invalid or implausible for an aircraft."""
    try:
        size_m = float((text or "0").replace(",", "."))
    except ValueError:
        return 0
    return size_m if MIN_LENGTH_M <= size_m <= MAX_SIZE_M else 0


def _display_names(tracks: Sequence[RecordedTrack]) -> tuple[str, ...]:
    """Return a unique name for each track, from its callsign, pilot, type name or id, in that order of preference."""
    choices = [[one_line(track.properties.get(key, "")) for key in ("callsign", "pilot", "name")] for track in tracks]
    names = [next(filter(None, each), track.id) for each, track in zip(choices, tracks, strict=True)]
    return _disambiguate(names, "{} {}", number_first=True)


def _disambiguate(names: list[str], numbered: str, number_first: bool) -> tuple[str, ...]:
    """Make names unique by numbering the duplicates with the format string `numbered`, which takes a name and a number.

    The first use of a repeated name gets a number only if `number_first` is True.
    """
    counts = Counter(names)
    taken = set(names)
    last_number = Counter[str]()
    unique = []
    for name in names:
        last_number[name] += 1
        if counts[name] > 1 and (number_first or last_number[name] > 1):
            while numbered.format(name, last_number[name]) in taken:
                last_number[name] += 1
            name = numbered.format(name, last_number[name])
            taken.add(name)
        unique.append(name)
    return tuple(unique)
