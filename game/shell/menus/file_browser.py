"""This module is the page on which the player picks a file, such as a recording or a screenshot."""

import os
import re
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec
import numpy as np
import pygame

from ...arguments.recordings import saved_fights_folder
from ...core import places
from ...core.arrays import clamp
from ...core.errors import InputError, one_line
from ...core.folders import parse_user_path
from ...core.jobs import BackgroundJob, Job
from ...core.places import FolderEntry, list_folder
from ...core.state_file import StateFile
from ...core.stepping import cycle_choice
from ...optics.screen import Screen
from ...ui.keys.commands import PageKey
from ...ui.layout import Box, ColumnSpec, Flow, RowStyle, TableLayout, draw_card, draw_label
from ...ui.page import CARD, Action, Page
from ...ui.text import AMBER, MUTED, NAVY, RED, SLATE, WHITE, Colour, text_width

_DRIVES_LABEL = "All drives"
_MAX_TYPED_CHARS = 400
_PATH_LIKE = re.compile(r"[/\\]|^(~|\.\.|[a-z]:)$", re.IGNORECASE)
_REPEAT_DELAY_S = 0.35
_REPEAT_INTERVAL_S = 0.05


class FilePurpose(NamedTuple):
    """Describes a kind of file that the browser can look for."""

    plural: Literal["recordings", "screenshots"]  # This is also the field under which its folder is remembered.
    title: str
    suffixes: tuple[str, ...]
    find_places: Callable[[], list[places.Place]]


RECORDINGS = FilePurpose(
    "recordings", "Open a recording", (".acmi", ".zip"), lambda: places.recording_places(saved_fights_folder())
)
SCREENSHOTS = FilePurpose(
    "screenshots", "Open a screenshot", (".png", ".jpg", ".jpeg", ".bmp", ".tga", ".webp"), places.screenshot_places
)


class LastFolders(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Holds the folder that the browser last showed for each purpose, or "" if there is none."""

    format: Literal[1] = 1
    recordings: str = ""
    screenshots: str = ""


LAST_FOLDERS_FILE = StateFile("folders.json", LastFolders, "The file browser starts in its usual folder.")


class FileBrowser(Page):
    """Shows one folder at a time, beside a list of useful places. Typing filters the folder, or gives a path."""

    fills_window = True
    takes_text = True

    def __init__(
        self,
        purpose: FilePurpose,
        on_pick: Callable[[Path], None],
        warn: Callable[[str], None],
        keeps_open: bool = False,
    ) -> None:
        """Open the browser at the folder that it last showed for this purpose.

        It closes just before it calls `on_pick`, unless `keeps_open` is True. It comes back if that raises InputError.
        """
        self._purpose = purpose
        self._on_pick = on_pick
        self._warn = warn
        self._keeps_open = keeps_open
        self._drives = places.drives()
        self._places: dict[str, Path | None] = dict(purpose.find_places())
        if self._drives:
            self._places[_DRIVES_LABEL] = None
        self._row_count = 1  # This many rows fit in the window.
        self._held_key: pygame.Event | None = None
        self._until_repeat_s = 0.0
        last = getattr(LAST_FOLDERS_FILE.load(warn), purpose.plural)
        self._show_folder(Path(last) if os.path.isdir(last) else next(iter(self._places.values()), Path.cwd()))  # noqa: PTH112

    def _show_folder(self, folder: Path | None, highlighted: Path | None = None) -> None:
        """Start to list a folder, or the drives if `folder` is None. `highlighted` is the entry to start on."""
        self.folder = folder
        self._typed = ""
        self._error = ""
        self._entries: list[FolderEntry] = []
        self._filter()
        self._job = BackgroundJob(self._read_folder(highlighted))

    def _read_folder(self, highlighted: Path | None) -> Job[None]:
        if self.folder is None:
            self._entries = [FolderEntry(str(drive), str(drive), True) for drive in self._drives]
        else:
            try:
                self._entries = yield from list_folder(self.folder, self._purpose.suffixes)
            except InputError as error:
                self._error = str(error)
        self._filter()
        with suppress(ValueError):
            self._highlight([entry.path for entry in self.shown].index(str(highlighted)))

    def _typed_path(self) -> Path | None:
        """Return the path that the player has typed, or None if the text is a filter."""
        text = self._typed.strip().strip('"')  # Windows puts quotes round a path that it copies.
        if not _PATH_LIKE.search(text):
            return None
        path = parse_user_path(f"{text}/" if text.endswith(":") else text)
        return Path(os.path.normpath((self.folder or Path.cwd()) / path))

    def _filter(self) -> None:
        """Show the entries whose names hold every typed word, and highlight the newest file among them."""
        self.shown = [] if self._typed_path() else self._entries
        for word in self._typed.casefold().split():
            self.shown = [entry for entry in self.shown if word in entry.label.casefold()]
        self._first_shown = 0
        self._highlight(next((index for index, entry in enumerate(self.shown) if not entry.is_folder), 0))

    def _highlight(self, index: int) -> None:
        self._index = max(min(index, len(self.shown) - 1), 0)

    def _set_typed(self, text: str) -> None:
        self._typed = text[:_MAX_TYPED_CHARS]
        self._filter()

    def work(self) -> bool:
        return self._job.work()

    def keys(self) -> dict[PageKey, Action]:
        return {
            PageKey.UP: partial(self._highlight, self._index - 1),
            PageKey.DOWN: partial(self._highlight, self._index + 1),
            PageKey.LEFT: self._show_parent,
            PageKey.RIGHT: self._enter_folder,
            PageKey.TAB: self._show_next_place,
            PageKey.ENTER: self._open,
            PageKey.BACKSPACE: partial(self._set_typed, self._typed[:-1]) if self._typed else self._show_parent,
            PageKey.ESCAPE: partial(self._set_typed, "") if self._typed else self._cancel,
        }

    def handle(self, event: pygame.Event) -> None:
        """Handle the keys that only a long list or a text field needs, and pass the other events on."""
        if event.type != pygame.KEYDOWN:
            super().handle(event)
            return
        repeats = event.key in (pygame.K_UP, pygame.K_DOWN) or (event.key == pygame.K_BACKSPACE and self._typed[1:])
        self._held_key = event if repeats else None
        self._until_repeat_s = _REPEAT_DELAY_S
        jumps = {
            pygame.K_PAGEUP: -self._row_count,
            pygame.K_PAGEDOWN: self._row_count,
            pygame.K_HOME: -len(self.shown),
            pygame.K_END: len(self.shown),
        }
        if event.key in jumps:
            self._highlight(self._index + jumps[event.key])
        elif event.key == pygame.K_v and event.mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI):
            with suppress(pygame.error, UnicodeError):
                self.type_text(pygame.scrap.get_text().strip().partition("\n")[0].strip())
        else:
            super().handle(event)

    def update(self, elapsed_s: float) -> bool:
        """Repeat an arrow key or Backspace while it is held."""
        if not (self._held_key and pygame.key.get_pressed()[self._held_key.key]):
            return False
        self._until_repeat_s -= elapsed_s
        if self._until_repeat_s > 0:
            return False
        self.handle(self._held_key)
        self._until_repeat_s = _REPEAT_INTERVAL_S
        return True

    def type_text(self, text: str) -> None:
        self._set_typed(self._typed + text)

    def scroll(self, notches: int) -> None:
        self._scroll_to(self._first_shown + 3 * notches)

    def _scroll_to(self, first: int) -> None:
        """Put an entry at the top of the list, as far as that is possible, and keep the highlight in view."""
        self._first_shown = max(min(first, len(self.shown) - self._row_count), 0)
        self._highlight(clamp(self._index, self._first_shown, self._first_shown + self._row_count - 1))

    def _show_parent(self) -> None:
        if self.folder and self.folder.parent != self.folder:
            self._show_folder(self.folder.parent, self.folder)
        elif self.folder and self._drives:
            self._show_folder(None, self.folder)

    def _show_next_place(self) -> None:
        if folders := list(dict.fromkeys(self._places.values())):
            self._show_folder(cycle_choice(self.folder, folders))

    def _enter_folder(self) -> None:
        if self.shown and self.shown[self._index].is_folder:
            self._open()

    def _open(self) -> None:
        """Open the typed path or else the highlighted entry, by showing a folder or by picking a file."""
        if not (path := self._typed_path() or (Path(self.shown[self._index].path) if self.shown else None)):
            return
        if os.path.isdir(path):  # noqa: PTH112 (never raises)
            self._show_folder(path)
            return
        if not os.path.isfile(path):  # noqa: PTH113 (never raises)
            raise InputError(f"There is no file or folder {one_line(str(path))}.")
        self._remember(path.parent)
        if not self._keeps_open:
            self.stack.pop()
        try:
            self._on_pick(path)
        except InputError:
            if not self._keeps_open:
                self.stack.push(self)
            raise

    def _cancel(self) -> None:
        if self.folder and not self._error:
            self._remember(self.folder)
        self.stack.pop()

    def _remember(self, folder: Path) -> None:
        LAST_FOLDERS_FILE.update({self._purpose.plural: str(folder)}, self._warn)

    def _areas(self, window: pygame.Rect) -> tuple[Box, Box, Box, Box, Box]:
        """Return the areas of the title, the places, the folder's path, the typed text and the list."""
        text_px = self.text_px
        rest = self.content_column(window).inflate(0, -text_px)
        title = rest.cut_top(3 * text_px)
        sidebar = rest.cut_left(10 * text_px, gap_px=text_px)
        path_bar = rest.cut_top(2 * text_px, gap_px=text_px // 2)
        return title, sidebar, path_bar, rest.cut_top(2 * text_px, gap_px=text_px // 2), rest

    def prepare(self, screen: Screen) -> None:
        """Scroll by the least amount that shows the highlighted row."""
        self._row_count = max(self._areas(pygame.Rect((0, 0), screen.size_px))[-1].height // (2 * self.text_px), 1)
        self._scroll_to(clamp(self._first_shown, self._index - self._row_count + 1, self._index))

    def paint(self, surface: pygame.Surface, screen: Screen) -> None:
        text_px = self.text_px
        surface.fill(NAVY)
        labels = {
            PageKey.ESCAPE: "Clear" if self._typed else "Cancel",
            PageKey.ENTER: "Open",
            PageKey.TAB: "Next place",
        }
        self.draw_footer(surface, labels)
        title, sidebar, path_bar, field, listing = self._areas(surface.get_rect())
        draw_label(surface, self._purpose.title, title, text_px * 3 // 2, AMBER, bold=True)
        if len(self.shown) > self._row_count:
            draw_label(surface, f"{self._index + 1:,} of {len(self.shown):,}", title, text_px, MUTED, anchor="midright")

        cells = sidebar.rows(min(len(self._places), sidebar.height // (2 * text_px)), height_px=2 * text_px)
        for (label, folder), cell in zip(self._places.items(), cells, strict=False):
            here = folder == self.folder
            inner = draw_card(surface, cell, SLATE if here else NAVY, text_px // 3, (text_px, 0))
            draw_label(surface, label, inner, text_px, AMBER if here else WHITE, bold=here, shorten=True)
            self.add_button(cell, partial(self._show_folder, folder))

        up_button = path_bar.cut_left(4 * text_px, gap_px=text_px // 2)
        draw_label(surface, "◀ Up", draw_card(surface, up_button, SLATE, text_px // 3), text_px, anchor="center")
        self.add_button(up_button, PageKey.LEFT)
        folder_text = one_line(str(self.folder or _DRIVES_LABEL))
        draw_label(surface, _keep_end(folder_text, text_px, path_bar.width), path_bar, text_px)

        inner = draw_card(surface, field, CARD, text_px // 3, (text_px, 0), (SLATE, 1))
        if self._typed:
            draw_label(surface, _keep_end(f"{one_line(self._typed)}|", text_px, inner.width), inner, text_px, AMBER)
        else:
            draw_label(surface, "Type to filter, or type or paste a path", inner, text_px, MUTED, shorten=True)

        if self.shown:
            self._paint_entries(surface, listing)
        else:
            message, colour = self._empty_message()
            Flow(surface, listing.inflate(-text_px, -text_px), text_px).paragraph(message, colour)

    def _empty_message(self) -> tuple[str, Colour]:
        """Return the text and its colour that take the place of an empty list."""
        if self._typed_path():
            return "Press Enter to open this path.", MUTED
        if self._job.running:
            return "Reading the folder.", MUTED
        if self._error:
            return self._error, RED
        return "No name here has those words." if self._typed else f"There are no {self._purpose.plural} here.", MUTED

    def _paint_entries(self, surface: pygame.Surface, area: Box) -> None:
        text_px = self.text_px
        if len(self.shown) > self._row_count:
            self._paint_scroll_bar(surface, area.cut_right(text_px).cut_top(2 * text_px * self._row_count))
        entries = self.shown[self._first_shown : self._first_shown + self._row_count]
        small_px = text_px * 7 // 8
        columns = [
            ColumnSpec(text_px // 2),
            ColumnSpec(None, text_px // 2),
            ColumnSpec(text_width("999 MB", small_px), text_px // 2),
            ColumnSpec(text_width("2000-00-00 00:00", small_px), text_px // 2),
        ]
        style = RowStyle(text_px // 3, highlight=AMBER, outset_px=(0, -2))
        table = TableLayout(columns, 2 * text_px)
        rows = table.draw_rows(surface, area, len(entries), style, self._index - self._first_shown)
        for index, (entry, (row, (_, name, size, date))) in enumerate(
            zip(entries, rows, strict=True), self._first_shown
        ):
            highlighted = index == self._index
            colour = NAVY if highlighted else WHITE
            faint = NAVY if highlighted else MUTED
            if entry.is_folder:
                _draw_folder_icon(surface, name.cut_left(text_px, gap_px=text_px // 2), faint)
            else:
                draw_label(surface, _size_text(entry.size_bytes), size, small_px, faint, anchor="midright")
                draw_label(surface, _date_text(entry.modified_s), date, small_px, faint, anchor="midright")
            draw_label(surface, entry.label, name, text_px, colour, shorten=True)
            self.add_button(row, PageKey.ENTER, partial(self._highlight, index))

    def _paint_scroll_bar(self, surface: pygame.Surface, track: Box) -> None:
        """Draw a scroll bar. A click on it scrolls to that part of the list."""
        last_first = len(self.shown) - self._row_count
        thumb = track.place(track.width // 2, max(track.height * self._row_count // len(self.shown), track.width))
        thumb.top = track.top + (track.height - thumb.height) * self._first_shown // last_first
        draw_card(surface, thumb, MUTED, thumb.width // 2)
        ends_px = track.top + track.width, track.bottom - track.width  # A click beyond these scrolls to an end.
        self.add_slider(track, lambda at_px: self._scroll_to(round(np.interp(at_px[1], ends_px, (0, last_first)))))


def _draw_folder_icon(surface: pygame.Surface, cell: Box, colour: Colour) -> None:
    icon = cell.place(cell.width, cell.width * 5 // 6)
    surface.fill(colour, icon.cut_top(max(cell.width // 6, 1)).cut_left(cell.width // 2))
    surface.fill(colour, icon)


def _keep_end(text: str, size_px: int, width_px: int) -> str:
    """Return the text, with an ellipsis in place of as much of its beginning as does not fit."""
    while len(text) > 2 and text_width(text, size_px) > width_px:
        text = f"…{text[2 + len(text) // 50 :]}"
    return text


def _size_text(size_bytes: int) -> str:
    if size_bytes < 1e6:
        return f"{max(size_bytes // 1000, 1) if size_bytes else 0} kB"
    return f"{size_bytes // 10**6} MB" if size_bytes < 1e9 else f"{size_bytes / 1e9:.1f} GB"


def _date_text(time_s: float) -> str:
    """Return a file's local date and time, or "" if the system cannot express it."""
    with suppress(OverflowError, OSError, ValueError):
        return time.strftime("%Y-%m-%d %H:%M", time.localtime(time_s))
    return ""
