"""What a window shows in front of the flight, and gives its input to. Menus, the help and the drill are all pages."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

import pygame

from ..optics.screen import Screen
from .keys.bindings import page_key_name, page_key_of
from .keys.commands import PageKey
from .notice_board import USUAL_LINES, Messages, notice_board
from .text import AMBER, NAVY, SLATE, WHITE, Colour, fit, line_height, text_size_px, width_of, write
from .widgets import Button, action_at, chip, chip_width

Action = Callable[[], None]
CARD: Colour = (24, 35, 54)


def page_text_px(size_px: tuple[int, int]) -> int:
    """Larger than the flight's, since here it competes with nothing."""
    return max(text_size_px(size_px), round(min(size_px[0] / 50, size_px[1] / 44)))


def bar_px(text_px: int) -> int:
    """The height of a header or a footer."""
    return 3 * text_px


class _MouseActions(NamedTuple):
    click: Action
    hover: Action | None


class Page(ABC):
    """A page of your own needs `keys` and `paint`. It goes on and back through `stack`."""

    covers = False  # True if it fills the window, and so has a footer and needs no flight drawn behind it
    window_title = ""  # in place of the model's name
    stack: "PageStack"  # that it is on
    text_px = 12
    floor_px = 0  # the lowest that its content may reach, clear of the footer and of any notice
    _buttons: tuple[Button[_MouseActions], ...] = ()

    @abstractmethod
    def keys(self) -> Mapping[PageKey, Action]:
        """What each key that it takes does just now."""

    @abstractmethod
    def paint(self, surface: pygame.Surface, screen: Screen) -> None:
        """`screen` is the window as it is now. The surface is the window's own: take no array view of it."""

    def update(self, elapsed_s: float) -> bool:
        """Called on every pass of the loop. True asks for a redraw; an event always brings one."""
        return False

    def scroll(self, notches: int) -> None:
        """Down is positive. The desktop's natural scrolling is already in it."""
        return

    def resume(self) -> None:
        """Called when the player comes back to it."""
        self._buttons = ()

    def notice_lane(self, surface: pygame.Surface) -> pygame.Rect:
        """A notice stands on the middle of its bottom edge."""
        return surface.get_rect(height=surface.height - self.covers * (bar_px(self.text_px) + self.text_px // 2))

    def handle(self, event: pygame.Event) -> None:
        """Mouse positions are in the surface's pixels."""
        if event.type == pygame.KEYDOWN:
            self.press(page_key_of(event))
        elif event.type == pygame.MOUSEWHEEL and event.y:
            self.scroll(-event.y)
        elif event.type == pygame.MOUSEMOTION:
            if (under := action_at(self._buttons, event.pos)) and under.hover:
                under.hover()
        elif event.type == pygame.MOUSEBUTTONDOWN:
            if event.button == pygame.BUTTON_LEFT and (under := action_at(self._buttons, event.pos)):
                if under.hover:
                    under.hover()
                under.click()
            else:
                self.press(PageKey.OTHER)

    def press(self, key: PageKey) -> None:
        if action := self.keys().get(key):
            action()

    def draw(self, surface: pygame.Surface, screen: Screen, messages: Messages) -> None:
        self.text_px = page_text_px(surface.size)
        self._buttons = ()
        lane = self.notice_lane(surface)
        most_lines = USUAL_LINES * surface.width // max(lane.width, 1)  # as many words in a narrow lane as in a wide
        board = notice_board(messages, lane.width, text_size_px(surface.size), most_lines)
        notice = board.get_rect(midbottom=lane.midbottom)
        self.floor_px = notice.top if notice else surface.height - self.covers * bar_px(self.text_px)
        self.paint(surface, screen)
        surface.blit(board, notice)

    def add_button(self, rect: pygame.Rect, click: Action | PageKey, hover: Action | None = None) -> None:
        """Makes a part of this frame clickable, over any offered before it."""
        action = partial(self.press, click) if isinstance(click, PageKey) else click
        self._buttons += (Button(rect, _MouseActions(action, hover)),)

    def column(self, surface: pygame.Surface) -> pygame.Rect:
        """The full height of the window, at a width that is easy to read across."""
        width_px = max(min(surface.width - 2 * self.text_px, 60 * self.text_px), 1)
        return pygame.Rect((surface.width - width_px) // 2, 0, width_px, surface.height)

    def footer(self, surface: pygame.Surface, labels: Mapping[PageKey, str]) -> pygame.Rect:
        """A button for each key: Escape on the left and the rest on the right. Returns the room between."""
        text_px = self.text_px
        column = self.column(surface)
        room = pygame.Rect(column.left, surface.height - bar_px(text_px), column.width, bar_px(text_px))
        surface.fill(CARD, (0, room.top, surface.width, room.height))
        for key, label in labels.items():
            name = page_key_name(key)
            main = key is PageKey.ENTER
            on_left = key is PageKey.ESCAPE
            width_px = chip_width(name, text_px) + text_px // 2 + width_of(label, text_px, main)
            button = pygame.Rect(room.left if on_left else room.right - width_px, room.top, width_px, room.height)
            at_px = button.left, room.centery - line_height(text_px) // 2
            chip(surface, name, at_px, text_px, *((AMBER, NAVY) if main else (SLATE, WHITE)))
            write(surface, label, button.midright, text_px, bold=main, anchor="midright")
            self.add_button(button.inflate(text_px, 0), key)
            room.width -= width_px + 3 * text_px // 2
            room.left += (width_px + 3 * text_px // 2) * on_left
        return room

    def stepper(self, surface: pygame.Surface, room: pygame.Rect, label: str) -> None:
        """Buttons for the left and right keys, at the left of some room."""
        text_px = self.text_px
        left_px = room.left
        for arrow, key in (("◀", PageKey.LEFT), ("▶", PageKey.RIGHT)):
            button = chip(surface, arrow, (left_px, room.centery - line_height(text_px) // 2), text_px)
            self.add_button(button.inflate(text_px // 3, text_px), key)
            left_px = button.right + text_px // 3
        write(surface, fit(label, text_px, room.right - left_px), (left_px, room.centery), text_px, anchor="midleft")


class PageStack:
    """A window's pages. Only the top one is shown, and with none the flight has the window."""

    def __init__(self) -> None:
        self._pages: list[Page] = []

    def __len__(self) -> int:
        return len(self._pages)

    @property
    def top(self) -> Page | None:
        return self._pages[-1] if self._pages else None

    def push(self, page: Page) -> None:
        page.stack = self
        self._pages.append(page)

    def replace(self, page: Page) -> None:
        """Going back from the new page skips the one that it replaces."""
        self._pages.pop()
        self.push(page)

    def pop(self) -> None:
        self._pages.pop()
        if self.top:
            self.top.resume()

    def close(self) -> None:
        self._pages.clear()

    def update(self, elapsed_s: float) -> bool:
        """True asks for a redraw."""
        page = self.top
        return page is not None and (page.update(elapsed_s) or page is not self.top)

    def draw(self, surface: pygame.Surface, screen: Screen, messages: Messages) -> None:
        """A page may find as it paints that it has to end. The next one is then drawn in the same frame."""
        drawn = None
        while self.top not in (None, drawn) and (drawn := self.top):
            drawn.draw(surface, screen, messages)
