"""Opens a recording for a command."""

from pathlib import Path

from ...core.errors import prefix_errors
from ...documents.output import finish_in_view, tell
from .tacview.reader import RecordingLoader
from .tacview.recording import Recording


def read_in_view(path: Path) -> Recording:
    reading = RecordingLoader(path)
    return finish_in_view(reading.job, "Reading the recording", lambda: reading.progress)


def read_and_tell(path: Path) -> Recording:
    recording = read_in_view(path)
    for note in recording.notes:
        tell(note)
    return recording


def own_row(recording: Recording, name_or_id: str | None) -> int:
    with prefix_errors("--from"):
        return recording.player_row if name_or_id is None else recording.find(name_or_id)
