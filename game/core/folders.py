"""Where Tally's own data and the user's files live, and how an id or a path becomes a file."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from .errors import InputError, quoted, suggest

Kind = Literal["level", "airframe", "model"]

_PACKAGE = Path(__file__).resolve().parents[1]
# Data lies inside the package when installed and beside it in a checkout.
_DATA = _PACKAGE if (_PACKAGE / "levels").is_dir() else _PACKAGE.parent
_BUILT_IN: dict[Kind, Path] = {"level": _DATA / "levels", "airframe": _DATA / "sprites"}
FONTS = _PACKAGE / "fonts"


def home() -> Path:
    """The per-user folder for settings, results and the user's own files. It may not exist yet."""
    if chosen := os.environ.get("TALLYSIM_HOME"):
        return Path(os.path.expanduser(chosen))  # noqa: PTH111 (never raises, unlike Path's)
    if sys.platform == "win32":
        base = Path(os.environ.get("APPDATA") or Path.home())
    elif sys.platform == "darwin":
        base = Path.home() / "Library" / "Application Support"
    else:
        base = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share")
    return base / "tallysim"


def _files_in(folder: Path) -> dict[str, Path]:
    return {path.stem.lower(): path for path in sorted(folder.glob("[!.]*.[tT][oO][mM][lL]"))}


def catalogue(kind: Kind) -> dict[str, Path]:
    """Every file of a kind by id, ours first. A built-in id always means the built-in file."""
    ours = _files_in(_BUILT_IN[kind]) if kind in _BUILT_IN else {}
    return ours | {name: path for name, path in _files_in(home() / f"{kind}s").items() if name not in ours}


def typed_path(text: str) -> Path:
    """Return the path that a user typed. A leading ~ is the home folder, and a backslash is a slash on every system.

    Windows users type backslashes, and their levels get passed around.
    """
    return Path(os.path.expanduser(text.strip().replace("\\", "/")))  # noqa: PTH111 (never raises, unlike Path's)


def locate(kind: Kind, name: str, beside: Path = Path(), other_ids: Iterable[str] = ()) -> Path:
    """The file that `name` means: an id in any letter case, or a path from the folder `beside`."""
    name = name.strip()
    known = catalogue(kind)
    if name.lower() in known:
        return known[name.lower()]
    path = beside / typed_path(name)
    if path.suffix.lower() == ".toml" or path.parent != beside or os.path.isfile(path):  # noqa: PTH113
        return path
    fix = suggest(name, [*other_ids, *known])
    raise InputError(f"there is no {kind} {quoted(name)}. {fix} Or give the path of a .toml file.")
