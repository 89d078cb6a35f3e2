"""The results file: one line of JSON for each answer, only ever appended to."""

import codecs
import os
import tempfile
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, structs

from ... import __version__
from ...core.errors import InputError
from ...core.folders import user_folder
from ...models.model import Model
from ...optics.screen import Monitor, Screen

FORMAT = 2  # of the drill's lines, which release 0.2.0 can therefore still read
HUNT_FORMAT = 3  # it leaves these alone, as lines from a newer Tally
_BATCH_BYTES = 64 * 1024
_ROUND_BYTES = 256 * 1024  # room for a round of a dozen models

Source = tuple[str, str | None]  # a model's id, and a user's file: two files may share a name
ModelKey = tuple[Source, str | None]  # with its fingerprint: a file gets edited, and a release may change a built-in

# Format 1 stored no fingerprint. Only release 0.1.0 wrote it, and these were its models'.
FORMAT_1_FINGERPRINTS = {
    "none": "963ab0902a",
    "serfoss": "1450db74c7",
    "chihirobelmo": "4619140e73",
    "sanpat1": "984a51893f",
    "sanpat1-clamped": "2d4d129fe9",
    "sanpat2": "5dc95bfa1a",
    "matched": "6544681e92",
    "freefalcon": "9e3012a825",
    "dot": "4a949b53b3",
    "lod-dot": "e64cc6ac48",
    "fading-dot": "16c1ad8a44",
    "contrast": "301c89682c",
    "contact": "daf7af3c24",
    "aliased": "d0845ec97e",
}

_Count = Annotated[int, Meta(ge=1, le=1_000_000)]
_Amount = Annotated[float, Meta(ge=1e-3, le=1e7)]


Task = Literal["detect", "aspect"]
Direction = Literal["up", "right", "down", "left"]
Pointing = Literal["hot", "cold", "left", "right"]
SEEDS = 2**32


class _Line(msgspec.Struct, frozen=True, kw_only=True):
    format: Annotated[int, Meta(ge=1)]
    task: object = None


class Setting(msgspec.Struct, frozen=True, kw_only=True, gc=False):  # or a long history would stall a frame
    """Each line holds all of this, so that none depends on another."""

    format: int
    round: str
    trial: _Count  # its place in the round
    at: Annotated[datetime, Meta(tz=True)]
    version: str  # of Tally
    seed: int
    model: str
    model_name: str
    model_file: str | None
    model_fingerprint: Annotated[str, Meta(max_length=64)] | None = None  # unknown for an own model in format 1
    planned: _Count  # trials for each model
    aircraft: str
    visibility_m: _Amount
    size_px: tuple[_Count, _Count]
    desktop_px: tuple[_Count, _Count] | None
    fov_deg: _Amount
    diagonal_m: _Amount
    distance_m: _Amount
    sky_cd_m2: _Amount

    @property
    def source(self) -> Source:
        return self.model, self.model_file

    @property
    def model_key(self) -> ModelKey:
        return self.source, self.model_fingerprint

    @property
    def screen(self) -> Screen:
        return _screen(self.size_px, self.fov_deg, (self.diagonal_m, self.distance_m, self.sky_cd_m2), self.desktop_px)


class Answer(Setting, frozen=True, kw_only=True, gc=False):
    """To one trial of the drill."""

    task: Task
    range_m: _Amount
    heading_deg: float
    offset_px: tuple[float, float]
    target: Direction
    answer: Direction
    took_s: float

    @property
    def right(self) -> bool:
        return self.answer == self.target


class Sighting(Setting, frozen=True, kw_only=True, gc=False):
    """One encounter of the hunt."""

    task: Literal["hunt"]
    stage: str
    models: _Count  # in the sortie
    match: _Count  # each model meets one encounter with this number, and they are alike
    bearing_deg: float  # at first, right of the nose
    elevation_deg: float
    range_m: _Amount | None  # at which every bandit had been found
    ended_m: _Amount  # the range when the search ended, which is all that is known of a miss
    found: Annotated[int, Meta(ge=0)]  # bandits
    zoomed: bool
    wrong_clicks: Annotated[int, Meta(ge=0)]
    target: Pointing
    answer: Pointing | None
    answer_m: _Amount | None
    points: Annotated[int, Meta(ge=-1_000_000, le=1_000_000)]

    @property
    def right(self) -> bool:
        return self.answer == self.target


Line = Answer | Sighting


def setting_now(model: Model, screen: Screen) -> dict[str, Any]:
    """The fields of a `Setting` that say when it was played, and on what."""
    model_id, model_file = source_of(model)
    return {
        "at": datetime.now().astimezone().replace(microsecond=0),
        "version": __version__,
        "model": model_id,
        "model_name": storable(model.name),
        "model_file": model_file,
        "model_fingerprint": model.fingerprint,
        "size_px": screen.size_px,
        "desktop_px": screen.desktop_px,
        "fov_deg": screen.fov_deg,
        "diagonal_m": screen.monitor.diagonal_m,
        "distance_m": screen.monitor.distance_m,
        "sky_cd_m2": screen.monitor.sky_cd_m2,
    }


@lru_cache(maxsize=64)
def _screen(
    size_px: tuple[int, int], fov_deg: float, monitor: tuple[float, float, float], desktop_px: tuple[int, int] | None
) -> Screen:
    return Screen(*size_px, fov_deg, Monitor(*monitor), desktop_px)


def storable(text: str) -> str:
    """A file's name may hold bytes that are not Unicode, which JSON cannot."""
    return text.encode(errors="replace").decode()


def source_of(model: Model) -> Source:
    return storable((model.untagged or model).id), storable(str(model.path.resolve())) if model.path else None


def answers_path() -> Path:
    return user_folder() / "drill.jsonl"


def read_answers(tell: Callable[[str], None]) -> list[Line]:
    """Every line that can be read; `tell` hears of the rest. Raises InputError if the file cannot be opened."""
    return [answer for batch in read_in_batches(tell) for answer in batch]


def read_in_batches(tell: Callable[[str], None]) -> Iterator[list[Line]]:
    """As `read_answers`, a little at a time."""
    path = answers_path()
    seen: dict[str, set[int]] = {}  # a write that failed and was tried again may have left a trial twice
    damaged = newer = 0
    for lines in _batches_of_lines(path):
        batch = []
        for line in filter(None, (line.removeprefix(codecs.BOM_UTF8).strip() for line in lines)):
            try:
                answer = _decode(line)
            except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
                damaged += 1
                continue
            if answer is None:
                newer += 1
            elif answer.trial not in (trials := seen.setdefault(answer.round, set())):
                trials.add(answer.trial)
                batch.append(answer)
        yield batch
    if damaged:
        tell(f"{path.name}: skipped {_lines(damaged)} that could not be read. The rest are unharmed.")
    if newer:
        tell(f"{path.name}: left alone {_lines(newer)} from a newer Tally. Update Tally to see those results.")


def _batches_of_lines(path: Path) -> Iterator[list[bytes]]:
    try:
        if _exists(path):
            with path.open("rb") as file:
                while batch := file.read(_BATCH_BYTES) + file.readline():
                    yield batch.splitlines()
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}. Check its permissions.") from None


def _decode(line: bytes) -> Line | None:
    """In today's format, or None if it is in a newer one or for a task that is yet to come."""
    kind = msgspec.json.decode(line, type=_Line)
    if (kind.format, kind.task) == (HUNT_FORMAT, "hunt"):
        return msgspec.json.decode(line, type=Sighting)
    if kind.format > FORMAT:
        return None
    answer = msgspec.json.decode(line, type=Answer)
    if answer.format == 1:
        fingerprint = None if answer.model_file else FORMAT_1_FINGERPRINTS.get(answer.model)
        return structs.replace(answer, format=FORMAT, model_fingerprint=fingerprint)
    return answer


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

    def add(self, answer: Line) -> None:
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
