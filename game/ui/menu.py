"""This module provides the page on which every menu is shown."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple, cast

import pygame

from ..core.arrays import clamp
from ..optics.screen import Screen
from .keys.bindings import localise_key_names
from .keys.commands import PageKey
from .layout import Box, ColumnSpec, Flow, RowStyle, TableLayout, draw_label
from .page import Action, Page
from .text import AMBER, MUTED, NAVY, SLATE, WHITE, draw_text, line_height, text_size_px, text_width, truncate_text
from .widgets import dim_surface, draw_panel

_NOTE_LINES = 3
# These widths are multiples of the text size.
_GROUPED_WIDTH = 42
_MIN_GROUPED_WIDTH = 34
_DISABLED_FADE = 0.75  # An arrow whose value can go no further fades this far into its row's background.


@dataclass(frozen=True)
class MenuItem:
    """Describes one row of a menu, which may run an action, adjust a value or open another page."""

    label: str
    choose: Action | None = None  # This runs when the row is chosen, after the menus have closed.
    note: str = ""  # This is shown under the list while the row is highlighted.
    value: str = ""
    adjust: Callable[[int], object] | None = None  # This is called with -1 to lower the value or 1 to raise it.
    available_steps: tuple[int, ...] = (-1, 1)  # These are the steps that can still change the value.
    opens: "Callable[[], MenuListing | Page] | None" = None  # This returns a submenu, or any other page.
    keeps_open: bool = False  # True keeps the menus open when the row is chosen.


@dataclass(frozen=True)
class MenuListing:
    """Holds the title and rows of a menu."""

    title: str
    items: list[MenuItem]
    initial_index: int = 0  # This is the index of the row that is highlighted when the menu opens.
    # True puts the menu in a corner of an undimmed picture, for settings that are judged by eye.
    in_corner: bool = False
    # Each key is the index of the first item of a group, and its value is the group's heading.
    headings: dict[int, str] = field(default_factory=dict)

    @classmethod
    def of_groups(cls, title: str, groups: dict[str, list[MenuItem]]) -> "MenuListing":
        """Return a menu whose items stand under headings, in two columns. A group with no items is left out."""
        items: list[MenuItem] = []
        headings = {}
        for heading, group in groups.items():
            if group:
                headings[len(items)] = heading
                items += group
        return cls(title, items, headings=headings)

    def grouped_columns(self) -> list[list[int | str]]:
        """Return the rows of two columns, each with half of the groups. A row is a heading or an item's index."""
        columns: list[list[int | str]] = [[], []]
        second_column_start = list(self.headings)[len(self.headings) // 2]
        for index in range(len(self.items)):
            rows = columns[index >= second_column_start]
            if index in self.headings:
                rows.append(self.headings[index])
            rows.append(index)
        return columns


class _Sizes(NamedTuple):
    """Holds the measurements of a menu in one window."""

    text_px: int
    small_px: int  # This is the size of the note's text.
    header_px: int
    row_px: int
    row_count: int  # This many rows are shown at once.
    note_lines: int
    height_px: int
    grouped: bool  # The items are shown under their headings, in two columns.


class Menu(Page):
    """Shows a scrolling list of rows in a box, for the keyboard or the mouse.

    A menu with headings is shown in two columns, if the window has room for them.
    """

    def __init__(self, make_listing: Callable[[], MenuListing], listing: MenuListing | None = None) -> None:
        """Open `listing`, or else the menu that `make_listing` returns. That rebuilds it when a value may change."""
        self._make_listing = make_listing
        self.listing = listing or make_listing()
        self._index = self.listing.initial_index
        self._first_shown = 0
        self._in_columns = bool(self.listing.headings)  # This becomes False if the window has no room for two.

    @property
    def highlighted(self) -> MenuItem:
        return self.listing.items[self._index]

    def keys(self) -> dict[PageKey, Action]:
        return {
            PageKey.UP: partial(self._step, -1),
            PageKey.DOWN: partial(self._step, 1),
            PageKey.TAB: partial(self._step, 1),
            PageKey.LEFT: partial(self._adjust, -1),
            PageKey.RIGHT: partial(self._adjust, 1),
            PageKey.ENTER: self._choose,
            PageKey.SPACE: self._choose,
            PageKey.ESCAPE: self.stack.pop,
            PageKey.BACKSPACE: self.stack.pop,
        }

    def scroll(self, notches: int) -> None:
        self._highlight(self._index + notches)

    def resume(self) -> None:
        self._first_shown = 0
        self._rebuild_listing()

    def _highlight(self, number: int) -> None:
        self._index = clamp(number, 0, len(self.listing.items) - 1)

    def _step(self, step: int) -> None:
        self._index = (self._index + step) % len(self.listing.items)

    def _change_column(self, step: int) -> None:
        """Highlight the nearest item in the left column if `step` is -1, or in the right column if it is 1."""
        columns = self.listing.grouped_columns()
        row = next(rows.index(self._index) for rows in columns if self._index in rows)
        items = [(abs(number - row), each) for number, each in enumerate(columns[step > 0]) if isinstance(each, int)]
        self._index = min(items)[1]

    def _adjust(self, step: int) -> None:
        if self._in_columns:
            self._change_column(step)
        elif (shown := self.highlighted).adjust:
            self._rebuild_listing()  # A change in another window may have removed the row.
            if self.highlighted.label == shown.label and (adjust := self.highlighted.adjust):
                adjust(step)
                self._rebuild_listing()

    def _rebuild_listing(self) -> None:
        self.listing = self._make_listing()
        self._highlight(self._index)

    def _dismiss(self) -> None:
        """Close every menu, returning to the page or the flight that they were opened from."""
        while isinstance(self.stack.top, Menu):
            self.stack.pop()

    def _choose(self) -> None:
        item = self.highlighted
        if item.opens:
            opened = item.opens()
            if isinstance(opened, MenuListing):
                opened = Menu(cast(Callable[[], MenuListing], item.opens), opened)
            self.stack.push(opened)
        elif item.choose:
            if not item.keeps_open:
                self.stack.close()
            item.choose()
            if self.stack.top is self:
                self.resume()

    def prepare(self, screen: Screen) -> None:
        """Scroll by the least amount that shows the highlighted row."""
        sizes = self._measure(screen.size_px)
        self._in_columns = sizes.grouped
        row_count = len(self.listing.items) if sizes.grouped else sizes.row_count
        self._first_shown = min(
            max(self._first_shown, self._index - row_count + 1), self._index, len(self.listing.items) - row_count
        )

    def paint(self, surface: pygame.Surface, screen: Screen) -> None:
        listing = self.listing
        sizes = self._measure(screen.size_px)
        text_px = sizes.text_px
        window = Box(surface.get_rect())
        if listing.in_corner:
            box = window.place(min(25 * text_px, window.width), sizes.height_px, "bottomleft")
            box.move_ip(text_px // 2, -(text_px // 2))
        else:
            dim_surface(surface)
            box = window.place(min((_GROUPED_WIDTH if sizes.grouped else 29) * text_px, window.width), sizes.height_px)
        if self.content_bottom_px < window.height:  # A notice is showing.
            box.bottom = min(box.bottom, self.content_bottom_px - text_px // 2)
        draw_panel(surface, box, text_px // 2, 255)
        pygame.draw.rect(surface, SLATE, box, 1, text_px // 2)  # The outline shows the box against a dark cockpit.
        self.add_button(window, self._dismiss)
        self.add_button(box, PageKey.OTHER)  # Only a click outside the box closes the menu.

        inner = box.inflate(-2 * text_px, 0)
        self._paint_header(surface, inner.cut_top(sizes.header_px), sizes)
        area = inner.cut_top(sizes.row_count * sizes.row_px, gap_px=text_px // 2)
        if sizes.grouped:
            for column, rows in zip(area.columns(2, gap_px=2 * text_px), listing.grouped_columns(), strict=True):
                self._paint_rows(surface, column, rows, sizes)
        else:
            self._paint_rows(surface, area, range(self._first_shown, self._first_shown + sizes.row_count), sizes)
        Flow(surface, inner, sizes.small_px).paragraph(
            localise_key_names(self.highlighted.note), MUTED, max_lines=sizes.note_lines
        )

    def _measure(self, window_px: tuple[int, int]) -> _Sizes:
        text_px = text_size_px(window_px) * 8 // 7
        small_px = text_px * 7 // 8 + 1
        header_px = 3 * text_px
        row_px = 2 * text_px
        note_lines = 1 if self.listing.in_corner else _NOTE_LINES
        fixed_px = header_px + note_lines * line_height(small_px) + text_px
        max_rows = max((self.content_bottom_px - fixed_px - 2 * text_px) // row_px, 1)
        grouped_rows = max(map(len, self.listing.grouped_columns())) if self.listing.headings else 0
        grouped = 0 < grouped_rows <= max_rows and window_px[0] >= _MIN_GROUPED_WIDTH * text_px
        row_count = grouped_rows if grouped else min(max_rows, len(self.listing.items))
        height_px = fixed_px + row_count * row_px
        return _Sizes(text_px, small_px, header_px, row_px, row_count, note_lines, height_px, grouped)

    def _paint_header(self, surface: pygame.Surface, header: Box, sizes: _Sizes) -> None:
        count = len(self.listing.items)
        position = f"{self._index + 1} of {count} · " if sizes.row_count < count and not sizes.grouped else ""
        hint = f"{position}Esc {'back' if len(self.stack) > 1 else 'close'}"
        draw_label(surface, self.listing.title, header, sizes.text_px * 4 // 3, AMBER, bold=True)
        back = draw_label(surface, hint, header, sizes.small_px, MUTED, anchor="midright")
        self.add_button(back.inflate(16, 16), PageKey.ESCAPE)

    def _paint_rows(self, surface: pygame.Surface, area: Box, shown: Sequence[int | str], sizes: _Sizes) -> None:
        """Draw one column of rows. Each entry of `shown` is a heading, or the index of an item."""
        text_px = sizes.text_px
        style = RowStyle(text_px // 3, highlight=AMBER, outset_px=(text_px, -2))
        highlighted_row = shown.index(self._index) if self._index in shown else None
        rows = TableLayout((), sizes.row_px).draw_rows(surface, area, len(shown), style, highlighted_row)
        for number, (row, _) in zip(shown, rows, strict=True):
            if isinstance(number, str):
                _draw_heading(surface, row, number, sizes.small_px)
                continue
            item = self.listing.items[number]
            _draw_item(surface, row, item, number == self._index, text_px)
            button = row.inflate(text_px, 0)
            highlight = partial(self._highlight, number)
            self.add_button(button, PageKey.RIGHT if item.adjust else PageKey.ENTER, highlight)
            if item.adjust:  # A click to the left of the value lowers it.
                self.add_button(button.move_to(width=row.right - 5 * text_px - button.left), PageKey.LEFT, highlight)


def _draw_heading(surface: pygame.Surface, row: Box, heading: str, text_px: int) -> None:
    """Draw a group's heading, with a rule under it."""
    draw_label(surface, heading, row.move(0, -4), text_px, AMBER, bold=True, anchor="bottomleft")
    surface.fill(SLATE, (row.left, row.bottom - 2, row.width, 1))


def _draw_item(surface: pygame.Surface, row: Box, item: MenuItem, highlighted: bool, text_px: int) -> None:
    """Draw a row's label and value, with an arrow on each side of a value that can be adjusted."""
    colour = NAVY if highlighted else WHITE
    value = truncate_text(
        item.value, text_px, max(row.width // 2, row.width - text_width(item.label, text_px, True) - text_px)
    )
    label_cell, value_cell = row.split([ColumnSpec(None, text_px), ColumnSpec(text_width(value, text_px))])
    draw_label(surface, item.label, label_cell, text_px, colour, bold=highlighted, shorten=True)
    if not item.adjust:
        draw_label(surface, value, value_cell, text_px, NAVY if highlighted else MUTED, anchor="midright")
        return
    faded = pygame.Color(colour).lerp(AMBER if highlighted else NAVY, _DISABLED_FADE)
    for step, text in ((-1, "◀"), (0, value), (1, "▶")):
        centre_px = row.right - text_px // 2 - (1 - step) * text_px * 35 // 8, row.centery
        disabled = step != 0 and step not in item.available_steps
        draw_text(
            surface, text, centre_px, text_px, (faded.r, faded.g, faded.b) if disabled else colour, anchor="center"
        )
