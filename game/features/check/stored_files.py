"""This module checks the files that the game itself keeps in the user's folder, with the readers that the game uses."""

import os
from pathlib import Path
from typing import Any, NamedTuple

from ...core.errors import InputError, prefix_errors
from ...core.formatting import count_text, join_phrases
from ...core.state_file import StateFile
from ...core.toml_files import read_bytes

STORED_SUFFIXES = ".json", ".jsonl", ".sha256"


class StoredFile(NamedTuple):
    """Describes a stored file that was read without a fault."""

    description: str


def read_stored_file(path: Path) -> StoredFile:
    """Read a file whose suffix is one of `STORED_SUFFIXES`. Raise InputError if the game cannot use it all."""
    if not os.path.isfile(path):  # noqa: PTH113 (never raises)
        with prefix_errors(path):
            read_bytes(path)  # This reports the cause. The game's readers take a missing file for an empty one.
    if path.suffix.lower() == ".jsonl":
        return _read_results(path)
    if path.suffix.lower() == ".sha256":
        return StoredFile("a list of the files that Tally wrote, in which a damaged line does no harm")
    state_files = _state_files()
    for file, description in state_files.items():
        if file.name == path.name.lower():
            file.read(path)
            return StoredFile(description)
    names = join_phrases([file.name for file in state_files])
    raise InputError(f"{path}: is not named like a JSON file that Tally reads. Those are {names}.")


def _read_results(path: Path) -> StoredFile:
    from ..training.answers import read_answers

    faults: list[str] = []
    count = len(read_answers(faults.append, path))
    if faults:
        raise InputError("\n".join(faults))
    return StoredFile(f"your results in the hunt and the drill, with {count_text(count, 'answer')}")


def _state_files() -> dict[StateFile[Any], str]:
    """Return each JSON file that the game keeps, with a description. The imports are deferred, as they need pygame."""
    from ...shell.devices.roles import CONTROLLER_SETTINGS_FILE
    from ...shell.last_play import LAST_PLAY_FILE
    from ...shell.menus.file_browser import LAST_FOLDERS_FILE
    from ...shell.mixer import SOUND_SETTINGS_FILE
    from ..fight.logbook import LOGBOOK_FILE

    return {
        LAST_PLAY_FILE: "the model, view and window that you last played with",
        CONTROLLER_SETTINGS_FILE: "your controllers and head tracking",
        LOGBOOK_FILE: "your wins and your practice in the fight",
        SOUND_SETTINGS_FILE: "your choice of sound",
        LAST_FOLDERS_FILE: "the folders that you last opened",
    }
