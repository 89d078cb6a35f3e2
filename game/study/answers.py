"""The results file: one line of JSON for each answer, only ever appended to."""

import codecs
import os
import tempfile
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta

from ..errors import InputError
from ..folders import home
from ..vision.model import Model
from ..vision.screen import Monitor, Screen
from .trial import Direction, Task

FORMAT = 1
_ROUND_BYTES = 256 * 1024  # room for a round of a dozen models

ModelKey = tuple[str, str | None]  # its id, and a user's file: two files may share a name

_Count = Annotated[int, Meta(ge=1, le=1_000_000)]
_Amount = Annotated[float, Meta(ge=1e-3, le=1e7)]


class _Line(msgspec.Struct, frozen=True, kw_only=True):
    format: Annotated[int, Meta(ge=1)]


class Answer(_Line, frozen=True, kw_only=True):
    """Each holds all of its settings, so that no line depends on another."""

    round: str
    trial: _Count  # its place in the round
    at: Annotated[datetime, Meta(tz=True)]
    version: str  # of Tally
    seed: int
    task: Task
    model: str
    model_name: str
    model_file: str | None
    planned: _Count  # trials for each model
    aircraft: str
    visibility_m: _Amount
    range_m: _Amount
    heading_deg: float
    offset_px: tuple[float, float]
    target: Direction
    answer: Direction
    took_s: float
    size_px: tuple[_Count, _Count]
    desktop_px: tuple[_Count, _Count] | None
    fov_deg: _Amount
    diagonal_m: _Amount
    distance_m: _Amount
    sky_cd_m2: _Amount

    @property
    def right(self) -> bool:
        return self.answer == self.target

    @property
    def model_key(self) -> ModelKey:
        return self.model, self.model_file

    @property
    def screen(self) -> Screen:
        monitor = Monitor(self.diagonal_m, self.distance_m, self.sky_cd_m2)
        return Screen(*self.size_px, self.fov_deg, monitor, self.desktop_px)


def storable(text: str) -> str:
    """A file's name may hold bytes that are not Unicode, which JSON cannot."""
    return text.encode(errors="replace").decode()


def key_of(model: Model) -> ModelKey:
    return storable(model.id), storable(str(model.path.resolve())) if model.path else None


def answers_path() -> Path:
    return home() / "drill.jsonl"


def read_answers(tell: Callable[[str], None]) -> list[Answer]:
    """Every line that can be read; `tell` hears of the rest. Raises InputError if the file cannot be opened."""
    path = answers_path()
    try:
        lines = path.read_bytes().splitlines() if _exists(path) else []
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}. Check its permissions.") from None
    answers: dict[tuple[str, int], Answer] = {}  # a write that failed and was tried again may have left two
    damaged = newer = 0
    for line in filter(None, (line.removeprefix(codecs.BOM_UTF8).strip() for line in lines)):
        try:
            if msgspec.json.decode(line, type=_Line).format > FORMAT:
                newer += 1
            else:
                answer = msgspec.json.decode(line, type=Answer)
                answers.setdefault((answer.round, answer.trial), answer)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            damaged += 1
    if damaged:
        tell(f"{path.name}: skipped {_lines(damaged)} that could not be read. The rest are unharmed.")
    if newer:
        tell(f"{path.name}: left alone {_lines(newer)} from a newer Tally. Update Tally to see those results.")
    return list(answers.values())


def _lines(count: int) -> str:
    return f"{count:,} line{'s' * (count != 1)}"


def _exists(path: Path) -> bool:
    if path.exists() and not path.is_file():
        raise InputError(f"{path}: is not a plain file. Move it away.")
    return path.exists()


class Recorder:
    """Puts each answer on the disk at once. One that cannot be written waits, and goes with the next."""

    def __init__(self) -> None:
        self._waiting = b""
        self.problem: str | None = None  # why the last write failed

    def check(self) -> None:
        """Sets `problem` if a round could not be saved."""
        self._write(spare_bytes=_ROUND_BYTES)

    def add(self, answer: Answer) -> None:
        self._waiting += msgspec.json.encode(answer) + b"\n"
        self._write()

    def _write(self, spare_bytes: int = 0) -> None:
        path = answers_path()
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            _exists(path)
            _append(path, self._waiting)
            self._waiting = b""
            if spare_bytes:
                with tempfile.TemporaryFile(dir=path.parent) as probe:
                    probe.write(bytes(spare_bytes))
            self.problem = None
        except InputError as error:
            self.problem = str(error)
        except OSError as error:
            self.problem = f"{error.strerror}: {path.parent}. Mend that, or set TALLYSIM_HOME to another folder."


def _append(path: Path, lines: bytes) -> None:
    """In one write, so that two games cannot interleave, and on a fresh line if the last was torn."""
    with path.open("a+b") as file:
        if not lines:
            return
        file.seek(max(file.seek(0, os.SEEK_END) - 1, 0))
        file.write(lines if file.read(1) in (b"", b"\n") else b"\n" + lines)
        file.flush()
        os.fsync(file.fileno())
