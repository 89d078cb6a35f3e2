"""What the drill's screens share: keys and clicks as named actions, and a footer of buttons."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Literal

import pygame

from ....app.input.keyboard import letter_of, name_of
from ....optics.screen import Screen
from ...text import AMBER, NAVY, SLATE, WHITE, Colour, fit, line_height, width_of, wrap, write
from ...text_size import text_size_px
from ...widgets import Button, chip, chip_width

CARD: Colour = (24, 35, 54)
SCROLLS = {"up": -1, "down": 1, "scroll up": -1, "scroll down": 1}
_KEY_NAMES = {"enter": "Enter", "back": "Esc", "space": "Space"}
_KEYS = {
    pygame.K_UP: "up",
    pygame.K_RIGHT: "right",
    pygame.K_DOWN: "down",
    pygame.K_LEFT: "left",
    pygame.K_RETURN: "enter",
    pygame.K_KP_ENTER: "enter",
    pygame.K_ESCAPE: "back",
    pygame.K_SPACE: "space",
    pygame.K_p: "practice",
}


def lettering_px(size_px: tuple[int, int]) -> int:
    """Larger than the flight's, since here it competes with nothing."""
    return max(text_size_px(size_px), round(min(size_px[0] / 50, size_px[1] / 44)))


def bar_px(text_px: int) -> int:
    """The height of a header or a footer."""
    return 3 * text_px


def paragraph(
    surface: pygame.Surface, words: str, area: pygame.Rect, text_px: int, colour: Colour, centred: bool = False
) -> int:
    """As many lines as the area holds, with an ellipsis if there are more. Returns where it ends."""
    lines, most = wrap(words, text_px, area.width), max(area.height // line_height(text_px), 1)
    if len(lines) > most:
        lines = (*lines[: most - 1], fit(" ".join(lines[most - 1 :]), text_px, area.width))
    for row, line in enumerate(lines):
        at_px = area.centerx if centred else area.left, area.top + row * line_height(text_px)
        write(surface, line, at_px, text_px, colour, anchor="midtop" if centred else "topleft")
    return area.top + len(lines) * line_height(text_px)


class Page(ABC):
    exit: Literal["back", "on", "again"] | None = None  # set when the page has ended
    text_px = 12
    _buttons: Sequence[Button] = ()

    @abstractmethod
    def act(self, action: str) -> None: ...

    @abstractmethod
    def paint(self, surface: pygame.Surface, screen: Screen) -> None: ...

    def update(self, elapsed_s: float) -> bool:
        """True while it changes with no input."""
        return False

    def action_of(self, event: pygame.Event) -> str | None:
        if event.type == pygame.KEYDOWN:
            return _KEYS.get(letter_of(event))
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            return next((each.action for each in reversed(self._buttons) if each.rect.collidepoint(event.pos)), None)
        if event.type == pygame.MOUSEWHEEL and event.y:
            return "scroll up" if event.y > 0 else "scroll down"
        return None

    def draw(self, surface: pygame.Surface, screen: Screen) -> None:
        self.text_px, self._buttons = lettering_px(surface.size), ()
        self.paint(surface, screen)

    def offer(self, rect: pygame.Rect, action: str) -> None:
        """Makes a part of this frame clickable, over any offered before it."""
        self._buttons = (*self._buttons, Button(rect, action))

    def column(self, surface: pygame.Surface) -> pygame.Rect:
        """The full height of the window, at a width that is easy to read across."""
        width_px = max(min(surface.width - 2 * self.text_px, 60 * self.text_px), 1)
        return pygame.Rect((surface.width - width_px) // 2, 0, width_px, surface.height)

    def footer(self, surface: pygame.Surface, labels: dict[str, str]) -> pygame.Rect:
        """A button for each action: "back" on the left and the rest on the right. Returns the room between."""
        text_px, column = self.text_px, self.column(surface)
        room = pygame.Rect(column.left, surface.height - bar_px(text_px), column.width, bar_px(text_px))
        surface.fill(CARD, (0, room.top, surface.width, room.height))
        for action, label in labels.items():
            key, main = name_of(pygame.K_p) if action == "practice" else _KEY_NAMES[action], action == "enter"
            width_px = chip_width(key, text_px) + text_px // 2 + width_of(label, text_px, main)
            button = pygame.Rect(
                room.left if action == "back" else room.right - width_px, room.top, width_px, room.height
            )
            at_px = button.left, room.centery - line_height(text_px) // 2
            chip(surface, key, at_px, text_px, *((AMBER, NAVY) if main else (SLATE, WHITE)))
            write(surface, label, button.midright, text_px, bold=main, anchor="midright")
            self.offer(button.inflate(text_px, 0), action)
            room.width -= width_px + 3 * text_px // 2
            room.left += (width_px + 3 * text_px // 2) * (action == "back")
        return room
