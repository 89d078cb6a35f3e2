"""What the page asks for: a first picture, and what a second one is."""

from functools import partial

import pygame

from ...core.errors import printable
from ...optics.screen import Screen
from ...ui.keys.commands import PageKey
from ...ui.page import CARD, Action, Page
from ...ui.text import AMBER, MUTED, NAVY, SLATE, WHITE, fit, line_height, write
from ...ui.widgets import paragraph
from .screenshot import Screenshot

_STEPS = (
    "Take a screenshot of a distant aircraft in any simulator, with labels off. Note its range.",
    "Drop the file here. PNG is best, and JPEG works.",
    "Click the aircraft. Tally says how well you see it, and how well a real pilot would.",
    "Drop a second picture to compare two settings.",
)


def draw_invitation(surface: pygame.Surface, column: pygame.Rect, text_px: int) -> None:
    box = pygame.Rect(0, 0, min(column.width, 38 * text_px), 20 * text_px).move_to(center=column.center)
    pygame.draw.rect(surface, CARD, box, border_radius=text_px)
    pygame.draw.rect(surface, SLATE, box, max(text_px // 7, 2), text_px)
    at_px = box.centerx, box.top + 2 * text_px
    top_px = write(surface, "Drop a screenshot here", at_px, 2 * text_px, AMBER, True, "midtop").bottom + 2 * text_px
    for number, step in enumerate(_STEPS, 1):
        write(surface, str(number), (box.left + 2 * text_px, top_px), text_px, AMBER, True)
        room = pygame.Rect(box.left + 4 * text_px, top_px, box.width - 6 * text_px, 2 * line_height(text_px))
        top_px = paragraph(surface, step, room, text_px, WHITE) + text_px


class SecondPicture(Page):
    covers = True
    window_title = "Judge a screenshot"

    def __init__(self, first: Screenshot, second: Screenshot, pair: Action, compare: Action, replace: Action) -> None:
        self._name = second.name
        self._at = 0
        self.choices = [
            ("Another setting", "Compare the two side by side.", compare),
            ("The same view without the aircraft", "It gives the exact background. Use it over land or cloud.", pair),
            ("A new picture", "Start again with it.", replace),
        ]
        self._note = ""
        if first.surface.size != second.surface.size:
            del self.choices[1]
            self._note = f"It is {second.size_text} and the last is {first.size_text}, so it cannot be its background."

    def keys(self) -> dict[PageKey, Action]:
        return {
            PageKey.UP: partial(self._highlight, self._at - 1),
            PageKey.DOWN: partial(self._highlight, self._at + 1),
            PageKey.ENTER: self._choose,
            PageKey.ESCAPE: self.stack.pop,
        }

    def _highlight(self, number: int) -> None:
        self._at = number % len(self.choices)

    def _choose(self) -> None:
        self.stack.pop()
        self.choices[self._at][2]()

    def paint(self, surface: pygame.Surface, screen: Screen) -> None:
        text_px = self.text_px
        column = self.column(surface)
        surface.fill(NAVY)
        self.footer(surface, {PageKey.ESCAPE: "Cancel", PageKey.ENTER: "Choose"})
        card = pygame.Rect(0, 0, min(column.width, 38 * text_px), 4 * text_px)
        card.midtop = column.centerx, self.floor_px // 2 - 5 * text_px
        question = f"What is {fit(printable(self._name), text_px * 3 // 2, card.width - 8 * text_px, True)}?"
        write(surface, question, (card.left, card.top - text_px), text_px * 3 // 2, bold=True, anchor="bottomleft")
        for number, (label, note, _) in enumerate(self.choices):
            lit = number == self._at
            at_px = (card.left + text_px, card.centery)
            pygame.draw.rect(surface, SLATE if lit else CARD, card, border_radius=text_px // 2)
            write(surface, label, at_px, text_px, AMBER if lit else WHITE, True, "bottomleft")
            write(surface, note, at_px, text_px, MUTED)
            self.add_button(card, PageKey.ENTER, partial(self._highlight, number))
            card = card.move(0, card.height + text_px // 2)
        paragraph(surface, self._note, card, text_px, MUTED)
