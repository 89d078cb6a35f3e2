"""This module stores the game's state between launches, in small JSON files in the user's folder."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec

from .errors import InputError
from .folders import user_folder
from .saving import save, save_numbered

State = TypeVar("State", bound=msgspec.Struct)


class _DamagedFileError(InputError):
    """Reports a state file that is not valid JSON, or does not match its schema."""


@dataclass(frozen=True)
class StateFile(Generic[State]):
    """Reads and updates one JSON file in the user's folder. `load` and `update` pass problems to a `warn` callback."""

    name: str
    schema: type[State]  # Every field of the schema must have a default.
    fallback_message: str  # This sentence tells the user what happens if the file cannot be read.
    newest_format: int = 1

    @property
    def path(self) -> Path:
        return user_folder() / self.name

    def load(self, warn: Callable[[str], None]) -> State:
        """Return the stored state, or the defaults if the file is missing or unreadable."""
        try:
            return self.read(self.path)
        except InputError as error:
            warn(f"{error} {self.fallback_message}")
            return self.schema()

    def update(self, changes: Mapping[str, Any], warn: Callable[[str], None]) -> None:
        """Write only the changed fields, because another running game may have updated the others.

        A damaged file is copied to a new name before it is replaced.
        """
        path = self.path
        try:
            try:
                state = self.read(path)
            except _DamagedFileError:
                state = self.schema()
                copy = save_numbered(path.with_stem(f"{path.stem}-damaged"), path.read_bytes())
                warn(f"The damaged {path.name} is kept as {copy}.")
            else:
                if not changes:
                    return
            fields = msgspec.to_builtins(msgspec.structs.replace(state, **changes))
            save(path, json.dumps(fields, indent=1).encode() + b"\n")
        except InputError as error:
            if changes:
                warn(f"Your choices were not remembered. {error}")

    def read(self, path: Path) -> State:
        """Return the state in a file, or the defaults if there is no file. Raise InputError if it is unusable."""
        try:
            fields = json.loads(path.read_bytes())
            version = fields.get("format") if isinstance(fields, dict) else None
            if not (isinstance(version, int) and version > self.newest_format):
                return msgspec.convert(fields, self.schema)
        except (FileNotFoundError, NotADirectoryError):
            return self.schema()
        except OSError as error:
            raise InputError(f"{path}: cannot be read: {error.strerror}.") from None
        except (ValueError, RecursionError, msgspec.ValidationError) as error:
            raise _DamagedFileError(f"{path}: is damaged ({str(error)[:80]}).") from None
        raise InputError(f"{path}: is from a newer Tally, and is left as it is.")
