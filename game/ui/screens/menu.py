"""A stack of lists, worked by the keys or the mouse."""

from collections.abc import Callable
from dataclasses import dataclass

import pygame

from ...app.input.bindings import named
from ...optics.screen import Screen
from ..overlay import Overlay
from ..text import AMBER, MUTED, NAVY, WHITE, fit, line_height, width_of, wrap, write
from ..text_size import text_size_px
from ..widgets import dim, panel

_NOTE_LINES = 3


@dataclass(frozen=True)
class Item:
    label: str
    choose: Callable[[], "PageMaker | None"] | None = None  # gives a page to open; otherwise the menu closes
    note: str = ""  # shown while it is highlighted
    value: str = ""
    adjust: Callable[[int], None] | None = None  # by a step down or up


@dataclass(frozen=True)
class Page:
    title: str
    items: list[Item]
    first: int = 0  # the item highlighted when it opens


PageMaker = Callable[[], Page]


class Menu(Overlay):
    def __init__(self, maker: PageMaker) -> None:
        self._behind: list[tuple[PageMaker, int]] = []
        self._rows: list[tuple[int, pygame.Rect]] = []
        self._box = self._back = pygame.Rect(0, 0, 0, 0)
        self._less_before_px = 0
        self._show(maker)

    def _show(self, maker: PageMaker, at: int | None = None) -> None:
        self._maker, self.page = maker, maker()
        self._at = min(self.page.first if at is None else at, len(self.page.items) - 1)
        self._top, self._rows = 0, []

    def handle(self, event: pygame.Event) -> None:
        count = len(self.page.items)
        if event.type == pygame.KEYDOWN:
            if event.key in (pygame.K_UP, pygame.K_DOWN, pygame.K_TAB):
                self._at = (self._at + (-1 if event.key == pygame.K_UP else 1)) % count
            elif event.key in (pygame.K_LEFT, pygame.K_RIGHT):
                self._adjust(-1 if event.key == pygame.K_LEFT else 1)
            elif event.key in (pygame.K_RETURN, pygame.K_KP_ENTER, pygame.K_SPACE):
                self._choose()
            elif event.key in (pygame.K_ESCAPE, pygame.K_BACKSPACE):
                self._go_back()
        elif event.type == pygame.MOUSEWHEEL:  # scrolling, so it goes the way that the desktop is set
            self._at = min(max(self._at - event.y, 0), count - 1)
        elif event.type == pygame.MOUSEMOTION:
            self._point(event.pos)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self._click(event.pos)

    def _point(self, at_px: tuple[int, int]) -> bool:
        under = [number for number, rect in self._rows if rect.collidepoint(at_px)]
        self._at = under[0] if under else self._at
        return bool(under)

    def _click(self, at_px: tuple[int, int]) -> None:
        if self._point(at_px):
            self._adjust(-1 if at_px[0] < self._less_before_px else 1)
            self._choose()
        elif self._back.collidepoint(at_px):
            self._go_back()
        elif not self._box.collidepoint(at_px):
            self.closed = True

    def _adjust(self, step: int) -> None:
        if adjust := self.page.items[self._at].adjust:
            adjust(step)
            self.page = self._maker()

    def _choose(self) -> None:
        if choose := self.page.items[self._at].choose:
            if maker := choose():
                self._behind.append((self._maker, self._at))
                self._show(maker)
            else:
                self.closed = True

    def _go_back(self) -> None:
        if self._behind:
            self._show(*self._behind.pop())
        else:
            self.closed = True

    def draw(self, surface: pygame.Surface, screen: Screen) -> None:
        dim(surface)
        size_px, items = text_size_px(surface.size) * 8 // 7, self.page.items
        small_px, row_px = size_px * 7 // 8 + 1, size_px * 2
        head_px, foot_px = 3 * size_px, _NOTE_LINES * line_height(small_px) + size_px
        shown = min(max((surface.height - head_px - foot_px - 2 * size_px) // row_px, 1), len(items))
        self._top = min(max(self._top, self._at - shown + 1), self._at, len(items) - shown)
        self._box = pygame.Rect(0, 0, min(29 * size_px, surface.width), head_px + shown * row_px + foot_px)
        self._box.center = surface.get_rect().center
        panel(surface, self._box, size_px // 2, 255)
        inner = self._box.inflate(-2 * size_px, 0)
        middle_px = inner.top + head_px // 2
        write(surface, self.page.title, (inner.left, middle_px), size_px * 4 // 3, AMBER, True, "midleft")
        place = f"{self._at + 1} of {len(items)} · " if shown < len(items) else ""
        leave = f"{place}Esc {'back' if self._behind else 'close'}"
        self._back = write(surface, leave, (inner.right, middle_px), small_px, MUTED, anchor="midright").inflate(16, 16)

        self._rows, self._less_before_px = [], inner.right - 4 * size_px
        for number in range(self._top, self._top + shown):
            rect = pygame.Rect(inner.left, inner.top + head_px + (number - self._top) * row_px, inner.width, row_px)
            self._rows.append((number, rect.inflate(size_px, 0)))
            _draw_item(surface, rect, items[number], number == self._at, size_px)
        for number, line in enumerate(wrap(named(items[self._at].note), small_px, inner.width, most=_NOTE_LINES)):
            top_px = inner.bottom - foot_px + size_px // 2 + number * line_height(small_px)
            write(surface, line, (inner.left, top_px), small_px, MUTED)


def _draw_item(surface: pygame.Surface, rect: pygame.Rect, item: Item, lit: bool, size_px: int) -> None:
    if lit:
        pygame.draw.rect(surface, AMBER, rect.inflate(size_px, -2), border_radius=size_px // 3)
    ink, value = NAVY if lit else WHITE, fit(item.value, size_px, rect.width // 2)
    room_px = rect.width - width_of(value, size_px) - size_px
    write(surface, fit(item.label, size_px, room_px, lit), rect.midleft, size_px, ink, lit, "midleft")
    if item.adjust:
        for text, from_right_px in (("◀", 8 * size_px), (value, 4 * size_px), ("▶", 0)):
            write(
                surface,
                text,
                (rect.right - size_px // 2 - from_right_px * 7 // 8, rect.centery),
                size_px,
                ink,
                anchor="center",
            )
    else:
        write(surface, value, rect.midright, size_px, NAVY if lit else MUTED, anchor="midright")
