"""The ways into a debrief."""

import argparse
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from ...arguments.recordings import own_folder, saved_s, shipped, short_name, users
from ...core.errors import one_line
from ...core.jobs import Job
from ...shell.desktop import Desktop
from ...shell.window import Window
from ...ui.loading import Loading
from ...ui.menu import Item, Listing
from .mode import DebriefMode
from .reading import own_row, read_and_tell
from .tacview.reader import RecordingLoader
from .tacview.recording import Recording

_MOST_LISTED = 200


def begin_debrief(desktop: Desktop, recording: Recording, own: int, unsaved: str = "") -> None:
    desktop.aim(None)
    desktop.game.engage(debrief := DebriefMode(desktop, recording, unsaved))
    debrief.begin(own)


def open_recording(desktop: Desktop, window: Window, path: Path, own: str | None = None) -> None:
    """Whatever is running waits behind a page, and goes on if the player gives up or the file is bad."""
    _load(desktop, window, path.name, RecordingLoader(path), own)


def debrief_fight(desktop: Desktop, text: str, title: str) -> None:
    """From the text that would be saved, so that the saved file gives the same debrief."""
    _load(desktop, desktop.front, title, RecordingLoader(text.encode(), title, desktop.game.world.level), unsaved=text)


def _load(
    desktop: Desktop, window: Window, name: str, reading: RecordingLoader, own: str | None = None, unsaved: str = ""
) -> None:
    def job() -> Job[Callable[[], None]]:
        recording = yield from reading.job
        yield from recording.encounters(row := own_row(recording, own))
        return partial(begin_debrief, desktop, recording, row, unsaved)

    if isinstance(window.pages.top, Loading):
        window.pages.pop()
    desktop.open_page(window, Loading(name, job(), lambda: reading.progress))


def recordings_listing(desktop: Desktop, window: Window) -> Listing:
    def item(path: Path, note: str, value: str) -> Item:
        return Item(one_line(short_name(path)), partial(open_recording, desktop, window, path), note, value)

    items = [item(path, "A short fight, recorded by Tally.", "example") for path in shipped()]
    for path in users()[:_MOST_LISTED]:
        items.append(item(path, one_line(str(path)), time.strftime("%d %b %H:%M", time.localtime(saved_s(path)))))
    note = f"Drop a Tacview file on the window. Listed here: Documents/Tacview and {own_folder()}"
    return Listing("Debrief a recording", [*items, Item("Any other", None, note)])


_QUICK_BYTES = 1_000_000  # of a file that is read before the window opens


def debrief_to_begin(path: Path, args: argparse.Namespace) -> Callable[[Desktop, Window], None]:
    """A long one is read in the window, unless a script is counting frames."""
    if not args.frames and path.is_file() and path.stat().st_size > _QUICK_BYTES:
        return partial(open_recording, path=path, own=args.own)
    recording = read_and_tell(path)
    own = own_row(recording, args.own)
    return lambda desktop, _: begin_debrief(desktop, recording, own)
