"""This module defines pages, such as menus, the help and the drill, which lie over the flight and take its input."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

import pygame

from ..optics.screen import Screen
from .keys.bindings import page_key_name, page_key_of
from .keys.commands import PageKey
from .layout import Box, draw_label
from .notice_board import DEFAULT_MAX_LINES, Messages, render_notice_board
from .text import AMBER, NAVY, SLATE, WHITE, Colour, line_height, text_size_px, text_width
from .widgets import Button, Point, action_at, chip_width_px, draw_chip

Action = Callable[[], None]
CARD: Colour = (24, 35, 54)  # This is the background of cards and of the footer.


def page_text_px(size_px: tuple[int, int]) -> int:
    """Return the size of a page's text in a window of this size. It is larger than the HUD's, as it has more room."""
    return max(text_size_px(size_px), round(min(size_px[0] / 50, size_px[1] / 44)))


def bar_px(text_px: int) -> int:
    """Return the height of a page's header or footer."""
    return 3 * text_px


class _MouseActions(NamedTuple):
    """Holds a button's actions for a click and for the pointer moving over it, or a slider's action for a click."""

    click: Action | None = None
    hover: Action | None = None
    click_at: Callable[[Point], None] | None = None


class Page(ABC):
    """Draws one page and handles its input. A subclass needs only `keys` and `paint`.

    A page opens other pages through `stack`. Its buttons and background work are used only while it is on top.
    """

    # If this is True, the page fills the window and has a footer, and no flight is drawn behind it.
    fills_window = False
    window_title = ""  # If this is set, the window's title shows it in place of the model's name.
    takes_text = False  # If this is True, what the player types goes to `type_text`.
    stack: "PageStack"
    text_px = 12  # This is the size of body text. It is set from the window's size before each `prepare`.
    content_bottom_px = 0  # Content may reach down to this row, which is above the footer and any notice.
    _buttons: tuple[Button[_MouseActions], ...] = ()

    @abstractmethod
    def keys(self) -> Mapping[PageKey, Action]:
        """Return the action of each key that the page accepts in its present state."""

    def prepare(self, screen: Screen) -> None:
        """Adapt the page's state to the window, just before each `paint`. The page may close itself here."""
        return

    @abstractmethod
    def paint(self, surface: pygame.Surface, screen: Screen) -> None:
        """Draw the page and add its buttons, changing nothing else. Keep no array view of the window's surface."""

    def update(self, elapsed_s: float) -> bool:
        """Advance any timer, once in each frame. Return True to ask for a redraw. Input always causes a redraw."""
        return False

    def work(self) -> bool:
        """Do one slice of the background work that the page is waiting for. Return False if there is none."""
        return False

    def scroll(self, notches: int) -> None:
        """Respond to the mouse wheel. Down is positive, with the desktop's natural scrolling already applied."""
        return

    def type_text(self, text: str) -> None:
        """Respond to typed characters, as the player's keyboard layout or input method composed them."""
        return

    def resume(self) -> None:
        """Respond to being on top again, after the page above has closed."""
        return

    def notice_area(self, surface: pygame.Surface) -> pygame.Rect:
        """Return the area for notices. They are centred on its bottom edge."""
        footer_px = bar_px(self.text_px) + self.text_px // 2 if self.fills_window else 0
        return surface.get_rect(height=surface.height - footer_px)

    def handle(self, event: pygame.Event) -> None:
        """Pass a key, wheel or mouse event to the page's actions. Mouse positions are in the surface's pixels."""
        if event.type == pygame.KEYDOWN:
            self.press(page_key_of(event))
        elif event.type == pygame.TEXTINPUT:
            self.type_text(event.text)
        elif event.type == pygame.MOUSEWHEEL and event.y:
            self.scroll(-event.y)
        elif event.type == pygame.MOUSEMOTION:
            if (actions := action_at(self._buttons, event.pos)) and actions.hover:
                actions.hover()
        elif event.type == pygame.MOUSEBUTTONDOWN:
            if event.button == pygame.BUTTON_LEFT and (actions := action_at(self._buttons, event.pos)):
                if actions.hover:
                    actions.hover()
                if actions.click:
                    actions.click()
                if actions.click_at:
                    actions.click_at(event.pos)
            else:
                self.press(PageKey.OTHER)

    def press(self, key: PageKey) -> None:
        """Run the action of a key, if the page accepts that key now."""
        if action := self.keys().get(key):
            action()

    def draw(self, surface: pygame.Surface, screen: Screen, messages: Messages) -> None:
        """Leave room for any notice, prepare and paint the page, and put the notice over it."""
        self.text_px = page_text_px(surface.size)
        self._buttons = ()
        area = self.notice_area(surface)
        # A narrow area gets more lines, so that it holds as many words as a wide one.
        max_lines = DEFAULT_MAX_LINES * surface.width // max(area.width, 1)
        board = render_notice_board(messages, area.width, text_size_px(surface.size), max_lines)
        notice = board.get_rect(midbottom=area.midbottom)
        footer_px = bar_px(self.text_px) if self.fills_window else 0
        self.content_bottom_px = notice.top if notice else surface.height - footer_px
        self.prepare(screen)
        if self.stack.top is self:
            self.paint(surface, screen)
            surface.blit(board, notice)

    def add_button(self, rect: pygame.Rect, click: Action | PageKey, hover: Action | None = None) -> None:
        """Make a rectangle clickable until the next paint. It lies over any button that was added before it."""
        action = partial(self.press, click) if isinstance(click, PageKey) else click
        self._buttons += (Button(rect, _MouseActions(action, hover)),)

    def add_slider(self, rect: pygame.Rect, click_at: Callable[[Point], None]) -> None:
        """Add a button whose action receives the click's position, in the surface's pixels."""
        self._buttons += (Button(rect, _MouseActions(click_at=click_at)),)

    def column(self, window: pygame.Surface | pygame.Rect) -> Box:
        """Return a centred area of the window's full height, at a width that is comfortable to read."""
        width_px = max(min(window.width - 2 * self.text_px, 60 * self.text_px), 1)
        return Box((window.width - width_px) // 2, 0, width_px, window.height)

    def content_column(self, window: pygame.Surface | pygame.Rect) -> Box:
        """Return the part of `column` that is above the footer and any notice."""
        return self.column(window).cut_top(self.content_bottom_px)

    def draw_footer(self, surface: pygame.Surface, labels: Mapping[PageKey, str]) -> Box:
        """Draw a footer with a button for each key, Escape on the left. Return the free area between the buttons."""
        text_px = self.text_px
        surface.fill(CARD, Box(surface.get_rect()).cut_bottom(bar_px(text_px)))
        free_area = self.column(surface).cut_bottom(bar_px(text_px))
        for key, label in labels.items():
            name = page_key_name(key)
            primary = key is PageKey.ENTER
            width_px = chip_width_px(name, text_px) + text_px // 2 + text_width(label, text_px, primary)
            cut = free_area.cut_left if key is PageKey.ESCAPE else free_area.cut_right
            button = cut(width_px, gap_px=3 * text_px // 2)
            self._draw_key_cap(surface, name, button, primary)
            draw_label(surface, label, button, text_px, bold=primary, anchor="midright")
            self.add_button(button.inflate(text_px, 0), key)
        return free_area

    def draw_stepper(self, surface: pygame.Surface, area: pygame.Rect, label: str) -> None:
        """Draw buttons for the left and right keys, followed by a label, at the left of an area."""
        text_px = self.text_px
        gap_px = text_px // 3
        rest = Box(area)
        for arrow, key in (("◀", PageKey.LEFT), ("▶", PageKey.RIGHT)):
            key_cap = self._draw_key_cap(surface, arrow, rest.cut_left(chip_width_px(arrow, text_px), gap_px))
            self.add_button(key_cap.inflate(gap_px, text_px), key)
        draw_label(surface, label, rest, text_px, shorten=True)

    def _draw_key_cap(self, surface: pygame.Surface, name: str, cell: Box, primary: bool = False) -> pygame.Rect:
        """Draw a key cap at the middle of a cell's left edge, and return its rectangle. A primary key is amber."""
        line = cell.place(cell.width, line_height(self.text_px), "midleft")
        fill, colour = (AMBER, NAVY) if primary else (SLATE, WHITE)
        return draw_chip(surface, name, line.topleft, self.text_px, fill, colour)


class PageStack:
    """Holds a window's open pages. Only the top one is shown. With none, the window shows the flight."""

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
        """Put a page in the place of the top one, so that going back skips the old page."""
        self._pages.pop()
        self.push(page)

    def pop(self) -> None:
        """Close the top page, and resume the page under it."""
        self._pages.pop()
        if self.top:
            self.top.resume()

    def close(self) -> None:
        """Close every page."""
        self._pages.clear()

    def update(self, elapsed_s: float) -> bool:
        """Update the top page. Return True if it asks for a redraw, or if another page is now on top."""
        page = self.top
        return page is not None and (page.update(elapsed_s) or page is not self.top)

    def work(self) -> bool:
        """Do one slice of the top page's background work. Return False if there is none."""
        return self.top is not None and self.top.work()

    def draw(self, surface: pygame.Surface, screen: Screen, messages: Messages) -> None:
        """Draw the top page. If it closes itself as it prepares, draw the page that takes its place."""
        drawn = None
        while self.top not in (None, drawn) and (drawn := self.top):
            drawn.draw(surface, screen, messages)
