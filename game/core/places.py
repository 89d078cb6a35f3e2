"""This module finds and lists the folders in which simulators and Windows keep recordings and screenshots."""

import ctypes
import os
import stat
import string
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from .errors import InputError, one_line
from .jobs import Job

_ENTRIES_PER_SLICE = 100  # A folder is listed in slices, so that a very large one does not stall the game.
_SHELL_FOLDERS_KEY = r"Software\Microsoft\Windows\CurrentVersion\Explorer\User Shell Folders"
# Windows lets the user move these folders. Each has this value under the registry key above.
_SHELL_FOLDER_VALUES = {
    "Documents": "Personal",
    "Pictures": "My Pictures",
    "Downloads": "{374DE290-123F-4565-9164-39C4925E467B}",
    "Saved Games": "{4C5C32FF-BB9D-43B0-B5B4-2D72E54EAAA4}",
}
_BMS_KEY = r"SOFTWARE\Wow6432Node\Benchmark Sims"


class Place(NamedTuple):
    """Holds a folder and the label under which a file browser offers it."""

    label: str
    path: Path


class FolderEntry(NamedTuple):
    """Holds one file or subfolder of a listing."""

    label: str  # This is the name, with any unprintable characters replaced.
    path: str
    is_folder: bool
    modified_s: float = 0  # This is a Unix time.
    size_bytes: int = 0


def home_folder() -> Path:
    return Path(os.path.expanduser("~"))  # noqa: PTH111 (never raises, unlike Path's)


def _personal_folders(name: str) -> list[Path]:
    """Return where a folder such as Documents may be, likeliest first. Windows often moves it into OneDrive."""
    folders = [home_folder() / name, home_folder() / "OneDrive" / name]
    if sys.platform == "win32":
        import winreg

        with suppress(OSError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, _SHELL_FOLDERS_KEY) as key:
            folders.insert(0, Path(os.path.expandvars(str(winreg.QueryValueEx(key, _SHELL_FOLDER_VALUES[name])[0]))))
    return folders


def _bms_places(subfolder: str) -> list[Place]:
    """Return one of the User folders of each installed version of Falcon BMS."""
    places: list[Place] = []
    if sys.platform == "win32":
        import winreg

        with suppress(OSError), winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, _BMS_KEY) as versions:
            for index in range(winreg.QueryInfoKey(versions)[0]):
                version = winreg.EnumKey(versions, index)
                with suppress(OSError), winreg.OpenKey(versions, version) as key:
                    places.append(Place(version, Path(str(winreg.QueryValueEx(key, "baseDir")[0]), "User", subfolder)))
    return places


def tacview_folders() -> list[Path]:
    """Return the folders in which Tacview may keep its recordings. They need not exist."""
    return [documents / "Tacview" for documents in _personal_folders("Documents")]


def recording_places(saved_fights: Path) -> list[Place]:
    """Return the existing folders that are likely to hold recordings, likeliest first."""
    tacview = [Place("Tacview", folder) for folder in tacview_folders()]
    return _existing_places(
        [*tacview, *_bms_places("Acmi"), Place("Saved fights", saved_fights), *_general_places("Documents")]
    )


def screenshot_places() -> list[Place]:
    """Return the existing folders that are likely to hold screenshots, likeliest first."""
    dcs = [
        Place(version, games / version / subfolder)
        for games in _personal_folders("Saved Games")
        for version in ("DCS", "DCS.openbeta")
        for subfolder in ("ScreenShots", "Screenshots")
    ]
    system = [Place("Screenshots", pictures / "Screenshots") for pictures in _personal_folders("Pictures")]
    return _existing_places([*dcs, *_bms_places("Pictures"), *system, *_general_places("Pictures")])


def _general_places(personal_name: str) -> list[Place]:
    """Return the personal folder with this name, then Downloads and the home folder."""
    personal = [Place(name, folder) for name in (personal_name, "Downloads") for folder in _personal_folders(name)]
    return [*personal, Place("Home", home_folder())]


def _existing_places(places: Iterable[Place]) -> list[Place]:
    """Return the first place with each label whose folder exists."""
    found: dict[str, Place] = {}
    for place in places:
        if place.label not in found and os.path.isdir(place.path):  # noqa: PTH112 (never raises)
            found[place.label] = place
    return list(found.values())


def drives() -> list[Path]:
    """Return the root of each drive on Windows, without waking any of them. Other systems have none."""
    letter_bits = 0
    if sys.platform == "win32":
        letter_bits = ctypes.windll.kernel32.GetLogicalDrives()
    return [Path(f"{letter}:\\") for bit, letter in enumerate(string.ascii_uppercase) if letter_bits >> bit & 1]


def list_folder(folder: Path, suffixes: tuple[str, ...]) -> Job[list[FolderEntry]]:
    """Return the subfolders by name, and then the files that have one of the lower-case suffixes, newest first.

    Hidden entries and broken links are left out. Raise InputError if the folder cannot be read.
    """
    subfolders = []
    files = []
    try:
        with os.scandir(folder) as found:
            for count, each in enumerate(found, 1):
                with suppress(OSError):
                    if each.is_dir() and not _is_hidden(each):
                        subfolders.append(FolderEntry(one_line(each.name), each.path, True))
                    elif each.name.lower().endswith(suffixes) and each.is_file() and not _is_hidden(each):
                        status = each.stat()
                        files.append(
                            FolderEntry(one_line(each.name), each.path, False, status.st_mtime, status.st_size)
                        )
                if count % _ENTRIES_PER_SLICE == 0:
                    yield
    except OSError as error:
        raise InputError(f"This folder cannot be read: {error.strerror}.") from None
    subfolders.sort(key=lambda entry: entry.label.casefold())
    yield
    files.sort(key=lambda entry: (-entry.modified_s, entry.label))
    return subfolders + files


def _is_hidden(entry: os.DirEntry[str]) -> bool:
    attributes = getattr(entry.stat(follow_symlinks=False), "st_file_attributes", 0)  # Only Windows has these.
    return entry.name.startswith(".") or bool(attributes & stat.FILE_ATTRIBUTE_HIDDEN)
