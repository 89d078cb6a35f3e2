"""This module finds recordings: those that come with Tally, the user's saved fights, and those in Tacview's folder."""

import os
from contextlib import suppress
from pathlib import Path

from ..core.folders import files_by_id, parse_user_path, user_folder
from ..core.places import tacview_folders
from ..core.saving import save_timestamped
from ..world.level import DEFAULT_LEVEL

HEAD_BYTES = 512  # This much of the start of a file is enough to recognise a recording.

_SIGNATURE = b"filetype"


def is_recording(path: Path) -> bool:
    """Return whether a file seems to be a Tacview recording, by its suffix or else by its first bytes."""
    if path.suffix.lower() in (".acmi", ".zip", ".7z"):
        return True
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            head = file.read(HEAD_BYTES)
    except OSError:
        return False
    return is_acmi_text(head) or head.startswith(b"PK\x03\x04")


def is_acmi_text(head: bytes) -> bool:
    """Return whether a file's first bytes are those of an unzipped Tacview recording."""
    return head.removeprefix(b"\xef\xbb\xbf").lstrip().lower().startswith(_SIGNATURE)


def saved_fights_folder() -> Path:
    """Return the folder in which Tally saves fights."""
    return user_folder() / "recordings"


def save_fight(text: str) -> Path:
    """Save a fight's recording under a new name with the date and time, and return its path."""
    return save_timestamped(saved_fights_folder(), "fight-%Y%m%d-%H%M%S.acmi", text.encode())


def bundled_recordings() -> list[Path]:
    """Return the recordings that come with Tally."""
    return _recordings_in(files_by_id("level")[DEFAULT_LEVEL].parent)


def user_recordings() -> list[Path]:
    """Return the user's saved fights and the recordings in Tacview's own folder, newest first."""
    folders = saved_fights_folder(), *tacview_folders()
    found = {path.resolve(): path for folder in folders for path in _recordings_in(folder)}
    return sorted(found.values(), key=modified_time_s, reverse=True)


def modified_time_s(path: Path) -> float:
    """Return when a file was last modified, in seconds since the epoch, or 0 if that cannot be read."""
    with suppress(OSError):
        return path.stat().st_mtime
    return 0


def short_name(path: Path) -> str:
    """Return a recording's file name without its suffixes.

    >>> short_name(Path("Tacview-20250101-DCS.zip.acmi"))
    'Tacview-20250101-DCS'
    """
    stem = Path(path.stem)
    return stem.stem if stem.suffix.lower() in (".zip", ".txt") else stem.name


def find_recording(name: str) -> Path | None:
    """Return the recording at this path, or the one with this short name that the menu lists, or else None."""
    if is_recording(path := parse_user_path(name)):
        return path
    if os.path.isfile(path):  # noqa: PTH113 (never raises)
        return None
    listed = (*bundled_recordings(), *user_recordings())
    return next((each for each in listed if short_name(each).lower() == name.strip().lower()), None)


def _recordings_in(folder: Path) -> list[Path]:
    with suppress(OSError):
        return sorted(path for path in folder.glob("[!.]*.[aA][cC][mM][iI]") if path.is_file())
    return []
