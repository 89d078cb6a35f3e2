"""This module loads a Tacview file for the command line, and prints its progress and any warnings."""

from pathlib import Path

from ...core.errors import prefix_errors
from ...documents.output import finish_with_progress, print_message
from .tacview.reader import RecordingLoader
from .tacview.recording import Recording


def read_with_progress(path: Path) -> Recording:
    """Read a recording, showing a percentage on a terminal meanwhile."""
    loader = RecordingLoader(path)
    return finish_with_progress(loader.job, "Reading the recording", lambda: loader.progress)


def read_and_print_notes(path: Path) -> Recording:
    """Read a recording with a progress line, and then print the reader's notes about the file."""
    recording = read_with_progress(path)
    for note in recording.notes:
        print_message(note)
    return recording


def find_own_row(recording: Recording, name_or_id: str | None) -> int:
    """Return the fleet row of the aircraft that `--from` names, or else of the one that the player likeliest flew."""
    with prefix_errors("--from"):
        return recording.player_row if name_or_id is None else recording.find(name_or_id)
