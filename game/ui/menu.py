"""A page that lists things to choose from."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import cast

import pygame

from ..optics.screen import Screen
from .keys.bindings import named
from .keys.commands import PageKey
from .page import Action, Page
from .text import AMBER, MUTED, NAVY, WHITE, fit, line_height, text_size_px, width_of, wrap, write
from .widgets import dim, panel

_NOTE_LINES = 3
_SPENT = 0.75  # how far an arrow that can go no further fades into its row


@dataclass(frozen=True)
class Item:
    label: str
    choose: Action | None = None  # done once the menu has closed
    note: str = ""  # shown while it is highlighted
    value: str = ""
    adjust: Callable[[int], object] | None = None  # by a step down or up
    ways: tuple[int, ...] = (-1, 1)  # the steps that are left to it
    opens: "Callable[[], Listing | Page] | None" = None  # a further menu, or any other page
    stays: bool = False  # the menus stay open when it is chosen


@dataclass(frozen=True)
class Listing:
    title: str
    items: list[Item]
    first: int = 0  # the item highlighted when it opens
    aside: bool = False  # in a corner of an undimmed picture, for settings that are judged by eye


class Menu(Page):
    def __init__(self, make_listing: Callable[[], Listing]) -> None:
        """The listing is made afresh whenever its values may have changed."""
        self._make_listing = make_listing
        self.listing = make_listing()
        self._at = self.listing.first
        self._top = 0

    @property
    def highlighted(self) -> Item:
        return self.listing.items[self._at]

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
        self._highlight(self._at + notches)

    def resume(self) -> None:
        super().resume()
        self._top = 0
        self._list_again()

    def _highlight(self, number: int) -> None:
        self._at = min(max(number, 0), len(self.listing.items) - 1)

    def _step(self, step: int) -> None:
        self._at = (self._at + step) % len(self.listing.items)

    def _adjust(self, step: int) -> None:
        if (shown := self.highlighted).adjust:
            self._list_again()  # another window may have taken the row away
            if self.highlighted.label == shown.label and (adjust := self.highlighted.adjust):
                adjust(step)
                self._list_again()

    def _list_again(self) -> None:
        self.listing = self._make_listing()
        self._highlight(self._at)

    def _dismiss(self) -> None:
        """Every menu, down to the page or the flight that they were opened from."""
        while isinstance(self.stack.top, Menu):
            self.stack.pop()

    def _choose(self) -> None:
        item = self.highlighted
        if item.opens:
            opened = item.opens()
            self.stack.push(opened if isinstance(opened, Page) else Menu(cast(Callable[[], Listing], item.opens)))
        elif item.choose:
            if not item.stays:
                self.stack.close()
            item.choose()
            if self.stack.top is self:
                self.resume()

    def paint(self, surface: pygame.Surface, screen: Screen) -> None:
        if not (aside := self.listing.aside):
            dim(surface)
        size_px = text_size_px(surface.size) * 8 // 7
        items = self.listing.items
        small_px = size_px * 7 // 8 + 1
        row_px = size_px * 2
        head_px = 3 * size_px
        foot_px = (note_lines := 1 if aside else _NOTE_LINES) * line_height(small_px) + size_px
        shown = min(max((self.floor_px - head_px - foot_px - 2 * size_px) // row_px, 1), len(items))
        self._top = min(max(self._top, self._at - shown + 1), self._at, len(items) - shown)
        box = pygame.Rect(0, 0, min((25 if aside else 29) * size_px, surface.width), head_px + shown * row_px + foot_px)
        box.center = surface.get_rect().center
        if aside:
            box.bottomleft = size_px // 2, surface.height - size_px // 2
        if self.floor_px < surface.height:  # a notice is on show
            box.bottom = min(box.bottom, self.floor_px - size_px // 2)
        panel(surface, box, size_px // 2, 255)
        inner = box.inflate(-2 * size_px, 0)
        middle_px = inner.top + head_px // 2
        write(surface, self.listing.title, (inner.left, middle_px), size_px * 4 // 3, AMBER, True, "midleft")
        place = f"{self._at + 1} of {len(items)} · " if shown < len(items) else ""
        leave = f"{place}Esc {'back' if len(self.stack) > 1 else 'close'}"
        back = write(surface, leave, (inner.right, middle_px), small_px, MUTED, anchor="midright")
        self.add_button(surface.get_rect(), self._dismiss)
        self.add_button(box, PageKey.OTHER)  # only a click outside it closes it
        self.add_button(back.inflate(16, 16), PageKey.ESCAPE)

        for number in range(self._top, self._top + shown):
            rect = pygame.Rect(inner.left, inner.top + head_px + (number - self._top) * row_px, inner.width, row_px)
            row = rect.inflate(size_px, 0)
            highlight = partial(self._highlight, number)
            self.add_button(row, PageKey.RIGHT if items[number].adjust else PageKey.ENTER, highlight)
            if items[number].adjust:  # left of the value is less
                self.add_button(row.move_to(width=inner.right - 5 * size_px - row.left), PageKey.LEFT, highlight)
            _draw_item(surface, rect, items[number], number == self._at, size_px)
        for number, line in enumerate(wrap(named(self.highlighted.note), small_px, inner.width, most=note_lines)):
            top_px = inner.bottom - foot_px + size_px // 2 + number * line_height(small_px)
            write(surface, line, (inner.left, top_px), small_px, MUTED)


def _draw_item(surface: pygame.Surface, rect: pygame.Rect, item: Item, lit: bool, size_px: int) -> None:
    if lit:
        pygame.draw.rect(surface, AMBER, rect.inflate(size_px, -2), border_radius=size_px // 3)
    ink = NAVY if lit else WHITE
    value = fit(item.value, size_px, max(rect.width // 2, rect.width - width_of(item.label, size_px, True) - size_px))
    room_px = rect.width - width_of(value, size_px) - size_px
    write(surface, fit(item.label, size_px, room_px, lit), rect.midleft, size_px, ink, lit, "midleft")
    if item.adjust:
        faded = pygame.Color(ink).lerp(AMBER if lit else NAVY, _SPENT)
        for step, text in ((-1, "◀"), (0, value), (1, "▶")):
            from_right_px = (1 - step) * 5 * size_px
            write(
                surface,
                text,
                (rect.right - size_px // 2 - from_right_px * 7 // 8, rect.centery),
                size_px,
                (faded.r, faded.g, faded.b) if step and step not in item.ways else ink,
                anchor="center",
            )
    else:
        write(surface, value, rect.midright, size_px, NAVY if lit else MUTED, anchor="midright")
