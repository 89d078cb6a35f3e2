"""The board on which problems and messages are shown, over the flight or over a page."""

import re
from functools import lru_cache
from typing import NamedTuple

import pygame

from .keys.bindings import named
from .text import RED, WHITE, Colour, line_height, width_of, wrap, write
from .widgets import panel

USUAL_LINES = 4  # the most for each message


class Messages(NamedTuple):
    problems: tuple[str, ...] = ()  # oldest first
    passing: str = ""


def notice_board(messages: Messages, widest_px: int, size_px: int, most_lines: int = USUAL_LINES) -> pygame.Surface:
    """Empty if there is nothing to say."""
    problems = [(f"Problem: {_brief(problem)}", RED) for problem in messages.problems[-2:]]
    return _board((*problems, (named(messages.passing), WHITE)), min(widest_px, 70 * size_px), size_px, most_lines)


def _brief(problem: str) -> str:
    """With no list of choices after a good guess, since a window has less room than a terminal."""
    return re.sub(r'(?<="\?) Choose from: .*?\.(?= |$)', "", problem)


@lru_cache(maxsize=4)
def _board(messages: tuple[tuple[str, Colour], ...], widest_px: int, size_px: int, most_lines: int) -> pygame.Surface:
    room_px = max(widest_px - 2 * size_px, 1)
    step_px = line_height(size_px)
    rows = [(line, colour) for text, colour in messages for line in wrap(text, size_px, room_px, most=most_lines)]
    if not rows:
        return pygame.Surface((0, 0))
    width_px = max(width_of(line, size_px) for line, _ in rows) + 2 * size_px
    board = pygame.Surface((width_px, len(rows) * step_px + size_px), pygame.SRCALPHA)
    panel(board, board.get_rect(), size_px // 2, 255)
    for number, (line, colour) in enumerate(rows):
        write(board, line, (size_px, size_px // 2 + number * step_px), size_px, colour)
    return board
