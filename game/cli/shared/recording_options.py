"""Opens a recording for a command."""

from pathlib import Path

from ...world.recordings.reader import Reading
from ...world.recordings.recording import Recording
from .output import tell
from .progress import finish_in_view


def read_in_view(path: Path) -> Recording:
    reading = Reading(path)
    return finish_in_view(reading.job, "Reading the recording", lambda: reading.share)


def read_and_tell(path: Path) -> Recording:
    recording = read_in_view(path)
    for note in recording.notes:
        tell(note)
    return recording
