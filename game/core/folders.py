"""This module locates Tally's built-in data and the user's folder, and resolves an id or a path to a file."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from .errors import InputError, quoted, suggest_names

FileKind = Literal["level", "airframe", "model"]

_PACKAGE = Path(__file__).resolve().parents[1]
# The data folders are inside the package when it is installed, and beside it in a checkout.
_DATA = _PACKAGE if (_PACKAGE / "levels").is_dir() else _PACKAGE.parent
_BUILT_IN: dict[FileKind, Path] = {"level": _DATA / "levels", "airframe": _DATA / "sprites"}
FONTS_FOLDER = _PACKAGE / "fonts"


def user_folder() -> Path:
    """Return the per-user folder for settings, results and the user's own files. It may not exist yet."""
    if chosen := os.environ.get("TALLYSIM_HOME"):
        return Path(os.path.expanduser(chosen))  # noqa: PTH111 (never raises, unlike Path's)
    if sys.platform == "win32":
        base = Path(os.environ.get("APPDATA") or Path.home())
    elif sys.platform == "darwin":
        base = Path.home() / "Library" / "Application Support"
    else:
        base = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share")
    return base / "tallysim"


def _toml_files_by_id(folder: Path) -> dict[str, Path]:
    return {path.stem.lower(): path for path in sorted(folder.glob("[!.]*.[tT][oO][mM][lL]"))}


def files_by_id(kind: FileKind) -> dict[str, Path]:
    """Return every file of a kind by id, with built-in files first. A user's file never overrides a built-in id."""
    built_in = _toml_files_by_id(_BUILT_IN[kind]) if kind in _BUILT_IN else {}
    return built_in | {
        name: path for name, path in _toml_files_by_id(user_folder() / f"{kind}s").items() if name not in built_in
    }


def parse_user_path(text: str) -> Path:
    """Return the path that a user typed. A leading ~ is the home folder, and a backslash is a slash on every system.

    Backslashes are converted because a level written on Windows may be shared with users of other systems.
    """
    return Path(os.path.expanduser(text.strip().replace("\\", "/")))  # noqa: PTH111 (never raises, unlike Path's)


def locate_file(kind: FileKind, name: str, base_folder: Path = Path(), other_ids: Iterable[str] = ()) -> Path:
    """Return the file for `name`, which is an id in any letter case or a path relative to `base_folder`.

    A path is returned even if the file is missing. An unknown id raises InputError, whose suggestions include
    `other_ids`.
    """
    name = name.strip()
    known = files_by_id(kind)
    if name.lower() in known:
        return known[name.lower()]
    path = base_folder / parse_user_path(name)
    if path.suffix.lower() == ".toml" or path.parent != base_folder or os.path.isfile(path):  # noqa: PTH113
        return path
    hint = suggest_names(name, [*other_ids, *known])
    raise InputError(f"there is no {kind} {quoted(name)}. {hint} Or give the path of a .toml file.")
