"""A small JSON file in the user's folder, which the game keeps for itself from one launch to the next."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

import msgspec

from .errors import InputError
from .folders import home
from .saving import save, save_numbered

Kept = TypeVar("Kept", bound=msgspec.Struct)


class _DamagedError(InputError):
    pass


@dataclass(frozen=True)
class Remembered(Generic[Kept]):
    name: str
    schema: type[Kept]  # with a default for every field
    otherwise: str  # what happens if it cannot be read
    newest_format: int = 1

    @property
    def path(self) -> Path:
        return home() / self.name

    def recall(self, say: Callable[[str], None]) -> Kept:
        try:
            return self._read()
        except InputError as error:
            say(f"{error} {self.otherwise}")
            return self.schema()

    def remember(self, changes: Mapping[str, Any], say: Callable[[str], None]) -> None:
        """Only what changed, since another game may have written the rest meanwhile."""
        path = self.path
        try:
            try:
                last = self._read()
            except _DamagedError:
                last = self.schema()
                copy = save_numbered(path.with_stem(f"{path.stem}-damaged"), path.read_bytes())
                say(f"The damaged {path.name} is kept as {copy}.")
            else:
                if not changes:
                    return
            fields = msgspec.to_builtins(msgspec.structs.replace(last, **changes))
            save(path, json.dumps(fields, indent=1).encode() + b"\n")
        except InputError as error:
            if changes:
                say(f"Your choices were not remembered. {error}")

    def _read(self) -> Kept:
        path = self.path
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
            raise _DamagedError(f"{path}: is damaged ({str(error)[:80]}).") from None
        raise InputError(f"{path}: is from a newer Tally, and is left as it is.")
