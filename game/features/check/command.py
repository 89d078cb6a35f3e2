"""tallysim check"""

import argparse
import os
from collections.abc import Callable
from pathlib import Path

from ...arguments.files import is_settings, open_file, recording_path
from ...core.errors import InputError, quoted, suggest_names
from ...core.folders import FileKind, files_by_id, parse_user_path, user_folder
from ...core.formatting import clock_text
from ...documents.output import write_out
from ...models.catalogue import BUILT_IN, find_model
from ...models.model import Model
from ...optics.screen import Monitor
from ...optics.settings import monitor_text, read_settings, sensitivity_text
from ...world.airframes.airframe import Airframe, load_airframe
from ...world.haze_table import HazeTable
from ...world.level import Level, load_level
from ..debrief.reading import read_in_view
from ..debrief.tacview.recording import Recording

_Checked = Level | Airframe | Model | HazeTable | Monitor | Recording
_LOADERS: dict[FileKind, Callable[[str], Level | Airframe | Model]] = {
    "level": load_level,
    "airframe": load_airframe,
    "model": find_model,
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="a .toml, .acmi, .pal or .haz file, or an id")


def run(args: argparse.Namespace) -> None:
    faults = []
    for name in args.files:
        try:
            for thing in _open(name):
                write_out(f"{name}: OK, {_describe(thing)}\n")
                for note in thing.notes if isinstance(thing, Recording) else ():
                    write_out(f"{name}: {note}\n")
                if letters := _uncovered(_names(thing)):
                    write_out(f"{name}: no installed font has {quoted(letters)}. Install one, or they show as boxes.\n")
        except InputError as error:
            faults.append(str(error))
    if faults:
        raise InputError("\n".join(faults))


def _open(name: str) -> list[_Checked]:
    """The file at a path, or all that have an id: a level and a model may share one."""
    ids = {kind: [*(BUILT_IN if kind == "model" else ()), *files_by_id(kind)] for kind in _LOADERS}
    if kinds := [kind for kind in ids if name.strip().lower() in ids[kind]]:
        return [_LOADERS[kind](name) for kind in kinds]
    if recording := recording_path(name):
        return [read_in_view(recording)]
    path = parse_user_path(name)
    if not path.suffix and not os.path.exists(path):  # noqa: PTH110
        fix = suggest_names(name, [each for known in ids.values() for each in known])
        raise InputError(f"there is no file or id {quoted(name)}. {fix}")
    for kind in _LOADERS:
        if path.resolve().parent == (user_folder() / f"{kind}s").resolve() and _is_built_in(kind, path):
            raise InputError(f"{path}: has the id of a built-in {kind}, so that id does not reach it. Rename the file.")
    if not is_settings(path):
        return [open_file(path)]
    monitor, faults = read_settings(path)
    if faults:
        raise InputError("\n".join(faults))
    return [monitor]


def _is_built_in(kind: FileKind, path: Path) -> bool:
    if kind == "model":
        return path.stem.lower() in BUILT_IN
    return files_by_id(kind).get(path.stem.lower(), path).resolve() != path.resolve()


def _uncovered(text: str) -> str:
    if text.isascii():
        return ""
    from ...ui.fonts import uncovered  # only now, since it needs pygame

    return uncovered(text)


def _names(thing: _Checked) -> str:
    match thing:
        case Level():
            return "".join((thing.title, thing.about, *thing.names))
        case Recording():
            return "".join((thing.title, *thing.fleet.names))
        case Airframe():
            return thing.name
        case Model():
            return thing.name + thing.summary
        case _:
            return ""


def _describe(thing: _Checked) -> str:
    match thing:
        case Level():
            return f"the level {quoted(thing.title)}, with {len(thing.names):,} aircraft"
        case Recording():
            length = clock_text(thing.duration_s)
            return f"the recording {quoted(thing.title)}, {length} long, with {len(thing.fleet):,} aircraft"
        case Airframe():
            return f"the airframe {quoted(thing.name)}, {thing.length_m:.1f} m long and {thing.span_m:.1f} m in span"
        case Model():
            return f"the model {quoted(thing.name)}"
        case Monitor():
            eye = f", and {sensitivity_text(thing.sensitivity)}" if thing.sensitivity != 1 else ""
            return f"the settings for {monitor_text(thing)}{eye}"
        case HazeTable():
            return f"the haze table in {' and '.join(path.name for path in thing.files)}"
