"""This module reads and appends to the results file, which has one line of JSON for each answer."""

import codecs
import os
import tempfile
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, structs

from ...core.errors import InputError
from ...core.folders import user_folder
from ...core.formatting import count_text
from ...models.model import Model
from ...optics.screen import Monitor, Screen

DRILL_FORMAT = 2  # The drill's answers are stored with this format number, so that release 0.2.0 can still read them.
HUNT_FORMAT = 4  # The hunt's answers have a higher number, so release 0.2.0 skips them as coming from a newer Tally.
_HUNT_FORMATS = 3, HUNT_FORMAT  # Format 3 is the same without the searching pilot's two fields.
_BATCH_BYTES = 64 * 1024
# `AnswerWriter.check` tests for this much free disk space, which is enough for a round with a dozen models.
_ROUND_BYTES = 256 * 1024

# This identifies a model by its id and its file's path, because two files may share a name.
ModelSource = tuple[str, str | None]
# This also identifies the model's version by its fingerprint, which is a hash of its formulas. A user may edit a file,
# and a release may change a built-in model.
ModelKey = tuple[ModelSource, str | None]

# Format 1 stored no fingerprint. Only release 0.1.0 wrote it, and its models had these fingerprints.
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


class _LineHeader(msgspec.Struct, frozen=True, kw_only=True):
    """Holds the two fields of a JSON record in the results file that say how to decode the rest of the record."""

    format: Annotated[int, Meta(ge=1)]
    task: object = None


# `gc=False` hides answers from the garbage collector, because scanning a long history would stall a frame.
class StoredAnswer(msgspec.Struct, frozen=True, kw_only=True, gc=False):
    """Holds the fields that every answer has. Each record in the file repeats them all, so none depends on another."""

    format: int
    round: str
    trial: _Count  # This is the trial's number in the round, from 1.
    at: Annotated[datetime, Meta(tz=True)]
    version: str  # This is the version of Tally.
    seed: int
    model: str
    model_name: str
    model_file: str | None
    # The fingerprint is None for a user's model in format 1.
    model_fingerprint: Annotated[str, Meta(max_length=64)] | None = None
    planned: _Count  # This is the number of trials planned for each model.
    aircraft: str
    visibility_m: _Amount
    size_px: tuple[_Count, _Count]
    desktop_px: tuple[_Count, _Count] | None
    fov_deg: _Amount
    diagonal_m: _Amount
    distance_m: _Amount
    sky_cd_m2: _Amount

    @property
    def source(self) -> ModelSource:
        return self.model, self.model_file

    @property
    def model_key(self) -> ModelKey:
        return self.source, self.model_fingerprint

    @property
    def screen(self) -> Screen:
        return _cached_screen(
            self.size_px, self.fov_deg, (self.diagonal_m, self.distance_m, self.sky_cd_m2), self.desktop_px
        )


class DrillAnswer(StoredAnswer, frozen=True, kw_only=True, gc=False):
    """Holds the answer to one trial of the drill."""

    task: Task
    range_m: _Amount
    heading_deg: float
    offset_px: tuple[float, float]
    target: Direction
    answer: Direction
    took_s: float

    @property
    def exercise(self) -> str:
        """Return the name of the exercise, which in the drill is the task."""
        return self.task

    @property
    def right(self) -> bool:
        return self.answer == self.target


class HuntAnswer(StoredAnswer, frozen=True, kw_only=True, gc=False):
    """Holds the outcome of one encounter in the hunt."""

    task: Literal["hunt"]
    stage: str
    models: _Count  # This is the number of models in the round.
    # This numbers a set of like encounters, one for each model, so that the models can be compared on them.
    match: _Count
    bearing_deg: float  # This is the initial bearing, to the right of the nose.
    elevation_deg: float
    range_m: _Amount | None  # This is the range at which the last bandit was found, or None for a miss.
    ended_m: _Amount  # This is the range when the search ended, which is all that is known of a miss.
    found: Annotated[int, Meta(ge=0)]  # This is the number of bandits found.
    zoomed: bool
    wrong_clicks: Annotated[int, Meta(ge=0)]
    target: Pointing
    answer: Pointing | None
    answer_m: _Amount | None
    points: Annotated[int, Meta(ge=-1_000_000, le=1_000_000)]
    # A simulated pilot who searches the same encounter finds the bandits by this range half of the time. It is None if
    # most of those searches fail, or if `pilot_points` is None.
    pilot_m: _Amount | None = None
    # This is that pilot's mean score. It is None in format 3.
    pilot_points: Annotated[int, Meta(ge=0, le=1_000_000)] | None = None

    @property
    def exercise(self) -> str:
        """Return the name of the exercise, which in the hunt is the stage's id."""
        return self.stage

    @property
    def right(self) -> bool:
        return self.answer == self.target


AnyAnswer = DrillAnswer | HuntAnswer


@lru_cache(maxsize=64)
def _cached_screen(
    size_px: tuple[int, int], fov_deg: float, monitor: tuple[float, float, float], desktop_px: tuple[int, int] | None
) -> Screen:
    return Screen(*size_px, fov_deg, Monitor(*monitor), desktop_px)


def valid_unicode(text: str) -> str:
    """Replace any bytes that are not Unicode. A file's name may hold them, but JSON cannot."""
    return text.encode(errors="replace").decode()


def source_of(model: Model) -> ModelSource:
    """Return the model's id and the full path of its file. The path is None for a built-in model."""
    return valid_unicode((model.original or model).id), valid_unicode(str(model.path.resolve())) if model.path else None


def answers_path() -> Path:
    return user_folder() / "drill.jsonl"


def read_answers(warn: Callable[[str], None], path: Path | None = None) -> list[AnyAnswer]:
    """Return every readable answer in the results file, and pass `warn` a message about any that were skipped.

    `path` is the player's own file unless it is given. Raise InputError if the file cannot be opened.
    """
    return [answer for batch in read_in_batches(path or answers_path(), warn) for answer in batch]


def read_in_batches(path: Path, warn: Callable[[str], None]) -> Iterator[list[AnyAnswer]]:
    """Yield the answers of `read_answers` in small batches, so that the caller can draw frames between them."""
    # This maps each round's id to the trial numbers read so far, to skip duplicates. A write that failed and was
    # retried may have stored a trial twice.
    seen: dict[str, set[int]] = {}
    damaged = 0
    newer = 0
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
        warn(f"{path.name}: skipped {count_text(damaged, 'line')} that could not be read. The rest are unharmed.")
    if newer:
        newer_lines = count_text(newer, "line")
        warn(f"{path.name}: left alone {newer_lines} from a newer Tally. Update Tally to see those results.")


def _batches_of_lines(path: Path) -> Iterator[list[bytes]]:
    try:
        if _exists(path):
            with path.open("rb") as file:
                while batch := file.read(_BATCH_BYTES) + file.readline():
                    yield batch.splitlines()
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}. Check its permissions.") from None


def _decode(line: bytes) -> AnyAnswer | None:
    """Decode one line of the results file to an answer, or return None if a newer release wrote it.

    A drill's answer in an older format is converted to the current one.
    """
    header = msgspec.json.decode(line, type=_LineHeader)
    if header.format in _HUNT_FORMATS and header.task == "hunt":
        return msgspec.json.decode(line, type=HuntAnswer)
    if header.format > DRILL_FORMAT:
        return None
    answer = msgspec.json.decode(line, type=DrillAnswer)
    if answer.format == 1:
        fingerprint = None if answer.model_file else FORMAT_1_FINGERPRINTS.get(answer.model)
        return structs.replace(answer, format=DRILL_FORMAT, model_fingerprint=fingerprint)
    return answer


def _exists(path: Path) -> bool:
    """Return whether the file exists. Raise InputError if something other than a plain file has its name."""
    if path.exists() and not path.is_file():
        raise InputError(f"{path}: is not a plain file. Move it away.")
    return path.exists()


class AnswerWriter:
    """Writes each answer to disk at once. An answer that cannot be written is kept, and written with the next."""

    def __init__(self) -> None:
        self._unwritten = b""
        self.problem: str | None = None  # This says why the last write failed.

    def check(self) -> None:
        """Test whether a whole round could be saved, and set `problem` if not."""
        self._write(spare_bytes=_ROUND_BYTES)

    def add(self, answer: AnyAnswer) -> None:
        self._unwritten += msgspec.json.encode(answer) + b"\n"
        self._write()

    def _write(self, spare_bytes: int = 0) -> None:
        path = answers_path()
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            _exists(path)
            _append(path, self._unwritten)
            self._unwritten = b""
            if spare_bytes:
                with tempfile.TemporaryFile(dir=path.parent) as probe:
                    probe.write(bytes(spare_bytes))
            self.problem = None
        except InputError as error:
            self.problem = str(error)
        except OSError as error:
            self.problem = f"{error.strerror}: {path.parent}. Fix that, or set TALLYSIM_HOME to another folder."


def _append(path: Path, lines: bytes) -> None:
    """Append JSON lines to the file in a single write, so that those of two running games cannot interleave.

    A newline is written first if the file's last line is incomplete.
    """
    with path.open("a+b") as file:
        if not lines:
            return
        file.seek(max(file.seek(0, os.SEEK_END) - 1, 0))
        file.write(lines if file.read(1) in (b"", b"\n") else b"\n" + lines)
        file.flush()
        os.fsync(file.fileno())
