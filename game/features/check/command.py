"""This module is the command `check`, which loads each named file and says what it holds or what is wrong with it."""

import argparse
import glob
import os
from collections.abc import Callable
from pathlib import Path

from ...arguments.files import is_settings, load_any_file, recording_path
from ...core.errors import InputError, quoted, suggest_names
from ...core.folders import FileKind, files_by_id, parse_user_path, user_folder
from ...core.formatting import clock_text, count_text
from ...core.units import altitude_text
from ...documents.output import print_output
from ...models.catalogue import BUILT_IN, find_model
from ...models.model import Model
from ...optics.screen import Monitor
from ...optics.settings import monitor_text, read_settings, sensitivity_text
from ...world.airframes.airframe import Airframe, load_airframe
from ...world.contrails import MIN_SPEED_MPS
from ...world.haze_table import HazeTable
from ...world.level import Level, load_level
from ..debrief.reading import read_with_progress
from ..debrief.tacview.given_sizes import GivenSize, is_given_sizes, read_given_sizes
from ..debrief.tacview.recording import Recording
from .stored_files import STORED_SUFFIXES, StoredFile, read_stored_file

_Loaded = Level | Airframe | Model | HazeTable | Monitor | Recording | StoredFile | dict[str, GivenSize]
_LOADERS: dict[FileKind, Callable[[str], Level | Airframe | Model]] = {
    "level": load_level,
    "airframe": load_airframe,
    "model": find_model,
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        nargs="+",
        metavar="FILE",
        help="a .toml, .acmi, .pal or .haz file, an id, or a file in your user folder",
    )


def run(args: argparse.Namespace) -> None:
    faults = []
    for name in (each for word in args.files for each in _matching_names(word)):
        try:
            for loaded in _load(name):
                print_output(f"{name}: OK, {_describe(loaded)}\n")
                for note in loaded.notes if isinstance(loaded, Recording) else ():
                    print_output(f"{name}: {note}\n")
                if letters := _missing_glyphs(_displayed_text(loaded)):
                    print_output(
                        f"{name}: no installed font has {quoted(letters)}. Install one, or they show as boxes.\n"
                    )
        except InputError as error:
            faults.append(error.command_line_message)
    if faults:
        raise InputError("\n".join(faults))


def _matching_names(word: str) -> list[str]:
    """Return the files that a word on the command line refers to, or else the word itself.

    A bare file name may be in the user's folder. The wildcards * and ? are expanded, since Windows shells leave them.
    """
    path = parse_user_path(word)
    if os.path.lexists(path):
        return [word]
    if path.suffix and path.name == word and os.path.isfile(user_folder() / word):  # noqa: PTH113 (never raises)
        return [str(user_folder() / word)]
    return sorted(glob.glob(str(path).replace("[", "[[]"))) or [word]  # noqa: PTH207 (takes absolute patterns)


def _load(name: str) -> list[_Loaded]:
    """Load the file at a path, or every file that has this id, since a level and a model may share an id."""
    ids = {kind: [*(BUILT_IN if kind == "model" else ()), *files_by_id(kind)] for kind in _LOADERS}
    if kinds := [kind for kind in ids if name.strip().lower() in ids[kind]]:
        return [_LOADERS[kind](name) for kind in kinds]
    if recording := recording_path(name):
        return [read_with_progress(recording)]
    path = parse_user_path(name)
    if not path.suffix and not os.path.exists(path):  # noqa: PTH110
        suggestion = suggest_names(name, [each for known in ids.values() for each in known])
        raise InputError(f"there is no file or id {quoted(name)}. {suggestion}")
    for kind in _LOADERS:
        if path.resolve().parent == (user_folder() / f"{kind}s").resolve() and _has_built_in_id(kind, path):
            raise InputError(f"{path}: has the id of a built-in {kind}, so that id does not reach it. Rename the file.")
    if path.suffix.lower() in STORED_SUFFIXES:
        return [read_stored_file(path)]
    if is_given_sizes(path):
        return [read_given_sizes(path)]
    if not is_settings(path):
        return [load_any_file(path)]
    monitor, faults = read_settings(path)
    if faults:
        raise InputError("\n".join(faults))
    return [monitor]


def _has_built_in_id(kind: FileKind, path: Path) -> bool:
    if kind == "model":
        return path.stem.lower() in BUILT_IN
    return files_by_id(kind).get(path.stem.lower(), path).resolve() != path.resolve()


def _missing_glyphs(text: str) -> str:
    """Return the characters of the text that no installed font can draw."""
    if text.isascii():
        return ""
    from ...ui.fonts import missing_characters  # This import is deferred, because it needs pygame.

    return missing_characters(text)


def _displayed_text(loaded: _Loaded) -> str:
    """Return all the names and descriptions in a file that the window may show, joined together."""
    match loaded:
        case Level():
            return "".join((loaded.title, loaded.about, *loaded.names))
        case Recording():
            return "".join((loaded.title, *loaded.fleet.names))
        case Airframe():
            return loaded.name
        case Model():
            return loaded.name + loaded.summary
        case _:
            return ""


def _contrails_text(level: Level) -> str:
    """Return a clause on how many of a level's aircraft leave contrails, or "" if it has no contrail altitude."""
    above_m = level.forecast.contrails_above
    if above_m is None:
        return ""
    count = sum(flight.count for flight in level.flights if flight.altitude > above_m and flight.speed > MIN_SPEED_MPS)
    return f", {count:,} of them with contrails above {altitude_text(above_m)}"


def _describe(loaded: _Loaded) -> str:
    match loaded:
        case Level():
            return f"the level {quoted(loaded.title)}, with {len(loaded.names):,} aircraft{_contrails_text(loaded)}"
        case Recording():
            length = clock_text(loaded.duration_s)
            return f"the recording {quoted(loaded.title)}, {length} long, with {len(loaded.fleet):,} aircraft"
        case Airframe():
            return f"the airframe {quoted(loaded.name)}, {loaded.length_m:.1f} m long and {loaded.span_m:.1f} m in span"
        case Model():
            return f"the model {quoted(loaded.name)}"
        case Monitor():
            eye = f", and {sensitivity_text(loaded.sensitivity)}" if loaded.sensitivity != 1 else ""
            return f"the settings for {monitor_text(loaded)}{eye}"
        case StoredFile():
            return loaded.description
        case dict():
            return f"the sizes that you gave to {count_text(len(loaded), 'aircraft type')}"
        case HazeTable():
            return f"the haze table in {' and '.join(path.name for path in loaded.files)}"
