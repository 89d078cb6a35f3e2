"""This module loads a Tacview file for the command line, and prints its progress and any warnings."""

from pathlib import Path

from ...documents.output import finish_with_progress, print_message
from .tacview.reader import RecordingLoader
from .tacview.recording import Recording


def read_with_progress(path: Path) -> Recording:
    """Read a recording, showing a percentage on a terminal meanwhile."""
    loader = RecordingLoader(path)
    return finish_with_progress(loader.job, "Reading the recording", lambda: loader.progress)


def read_and_print_notes(path: Path, own: str | None) -> Recording:
    """Read a recording with a progress line, and then print the reader's notes. `own` is the value of `--from`."""
    recording = read_with_progress(path)
    recording.choose_player(own)
    for note in recording.notes:
        print_message(note)
    return recording
