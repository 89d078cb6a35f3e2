"""This module opens a debrief: from the menu, a file dragged onto the window, a fight or the command line."""

import argparse
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from ...arguments.recordings import (
    bundled_recordings,
    modified_time_s,
    short_name,
    user_recordings,
)
from ...core.errors import one_line
from ...core.jobs import Job
from ...shell.desktop import Desktop
from ...shell.menus.file_browser import RECORDINGS, FileBrowser
from ...shell.window import Window
from ...ui.loading import LoadingPage
from ...ui.menu import MenuItem, MenuListing
from .mode import DebriefMode
from .reading import read_and_print_notes
from .tacview.reader import RecordingLoader
from .tacview.recording import Recording

_MakeMode = Callable[[Desktop, Recording], DebriefMode]
_MAX_LISTED = 200
# A larger file is read after the window opens, so that the window can show the progress.
_MAX_BYTES_BEFORE_WINDOW = 1_000_000


def open_recording(
    desktop: Desktop, window: Window, path: Path, own: str | None = None, keep_model: bool = False
) -> None:
    """Load a recording behind a progress page, and debrief it. Cancelling, or a bad file, leaves the game as it was."""
    _load(desktop, window, path.name, RecordingLoader(path), own, partial(DebriefMode, keep_model=keep_model))


def debrief_fight(desktop: Desktop, text: str, title: str) -> None:
    """Debrief a fight from the text of its recording, so that the saved file would give the same debrief."""
    loader = RecordingLoader(text.encode(), title, desktop.game.world.level)
    _load(desktop, desktop.focused_window, title, loader, None, partial(DebriefMode, keep_model=True, unsaved=text))


def _load(
    desktop: Desktop, window: Window, name: str, loader: RecordingLoader, own: str | None, mode: _MakeMode
) -> None:
    def job() -> Job[Callable[[], None]]:
        recording = yield from loader.job
        yield from recording.encounters(recording.choose_player(own))
        return lambda: desktop.game.modes.switch(mode(desktop, recording))

    if isinstance(window.pages.top, LoadingPage):
        window.pages.pop()
    desktop.open_page(window, LoadingPage(name, job(), lambda: loader.progress))


def recordings_listing(desktop: Desktop, window: Window) -> MenuListing:
    """Return a menu of the built-in recordings, the file browser and the user's own recordings, newest first."""

    def item(path: Path, note: str, value: str) -> MenuItem:
        return MenuItem(one_line(short_name(path)), partial(open_recording, desktop, window, path), note, value)

    items = [item(path, "A short fight, recorded by Tally.", "example") for path in bundled_recordings()]
    browser = partial(FileBrowser, RECORDINGS, partial(open_recording, desktop, window), desktop.game.notices.say)
    note = "Look in any folder for a Tacview recording. You can also drop one on the window."
    items.append(MenuItem("Browse for a file", note=note, opens=partial(browser, keeps_open=True)))
    for path in user_recordings()[:_MAX_LISTED]:
        items.append(
            item(path, one_line(str(path)), time.strftime("%d %b %H:%M", time.localtime(modified_time_s(path))))
        )
    return MenuListing("Debrief a recording", items)


def debrief_at_launch(path: Path, args: argparse.Namespace) -> Callable[[Desktop, Window], None]:
    """Return the function with which `play` starts a debrief. A small file, or any under `--frames`, is read now."""
    keep_model = args.model is not None
    if not args.frames and path.is_file() and path.stat().st_size > _MAX_BYTES_BEFORE_WINDOW:
        return partial(open_recording, path=path, own=args.own, keep_model=keep_model)
    recording = read_and_print_notes(path, args.own)
    return lambda desktop, _: desktop.game.modes.switch(DebriefMode(desktop, recording, keep_model))
