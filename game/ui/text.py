"""This module measures, wraps and draws text, and defines the colours that the whole interface shares."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache

import pygame

from ..core.memory import ByteLimitedCache
from .fonts import BUNDLED_FONT, add_direction_marks, font_path, split_into_runs

Colour = tuple[int, int, int]

WHITE: Colour = (240, 244, 248)
MUTED: Colour = (176, 190, 206)
AMBER: Colour = (255, 200, 87)
GREEN: Colour = (120, 236, 150)
RED: Colour = (255, 138, 124)
NAVY: Colour = (14, 22, 36)
SLATE: Colour = (52, 68, 92)

# This holds the rendered text, panels and buttons of every window.
PICTURE_CACHE = ByteLimitedCache(2_000_000)

# The bundled font has all of these characters, so most strings need no search for a fallback font.
_PLAIN = re.compile("[ -~\xa1-\xff…–—−’“”]*")
_DEFAULT_PT = 12
_MIN_PT = 9
_px_per_pt = ContextVar("px_per_pt", default=1.0)  # The default is for pictures that are drawn with no window.


@contextmanager
def using_display_scale(px_per_pt: float) -> Iterator[None]:
    """Set the display's pixels per point, which `text_size_px` uses, while one window is being drawn."""
    token = _px_per_pt.set(px_per_pt)
    try:
        yield
    finally:
        _px_per_pt.reset(token)


def text_size_px(area_px: tuple[int, int]) -> int:
    """Return the size of body text for a window of the given size.

    It is usually 12 points. It grows in a large window, and shrinks as far as 9 in a window under 640×480 points.
    """
    width_px, height_px = area_px
    scale = _px_per_pt.get()
    usual_px = max(_DEFAULT_PT * min(scale, width_px / 640, height_px / 480), _MIN_PT * scale, _DEFAULT_PT)
    return round(max(usual_px, min(width_px / 100, height_px / 56)))


@lru_cache(maxsize=4096)
def text_width(string: str, size_px: int, bold: bool = False) -> int:
    """Return the width in pixels of one line of text."""
    if _PLAIN.fullmatch(string):
        return _font(size_px, bold).size(string)[0]
    return sum(_font(size_px, bold, *run[1:]).size(run.text)[0] for run in split_into_runs(string))


def line_height(size_px: int) -> int:
    return round(size_px * 1.36)


def draw_text(
    surface: pygame.Surface,
    string: str,
    at_px: tuple[float, float],
    size_px: int,
    colour: Colour = WHITE,
    bold: bool = False,
    anchor: str = "topleft",
) -> pygame.Rect:
    """Draw one line of text, and return the rectangle that it occupies.

    `anchor` is the name of the pygame.Rect attribute, such as "midleft", that is placed at `at_px`.
    """
    image = _render_line(string, size_px, colour, bold)
    rect = pygame.Rect(0, 0, image.width, line_height(size_px))
    setattr(rect, anchor, at_px)
    surface.blit(image, image.get_rect(center=rect.center))
    return rect


@lru_cache(maxsize=256)
def truncate_text(string: str, size_px: int, width_px: int, bold: bool = False) -> str:
    """Return the string, cut short with an ellipsis if it is wider than `width_px`."""
    if text_width(string, size_px, bold) <= width_px:
        return string
    length = _longest_prefix(string, lambda prefix: text_width(prefix + "…", size_px, bold) <= width_px)
    return string[:length].rstrip() + "…"


@lru_cache(maxsize=128)
def wrap_text(string: str, size_px: int, width_px: int, bold: bool = False, max_lines: int = 1000) -> tuple[str, ...]:
    """Break text into lines no wider than `width_px`, at spaces where possible.

    If the text needs more than `max_lines` lines, the last line ends in an ellipsis.
    """
    lines: list[str] = []
    rest = paragraph = " ".join(string.split())
    while rest:
        if len(lines) == max_lines - 1:
            lines.append(truncate_text(rest[:400], size_px, width_px, bold))
            break
        end = max(_longest_prefix(rest[:400], lambda prefix: text_width(prefix, size_px, bold) <= width_px), 1)
        if end < len(rest) and " " in rest[: end + 1]:
            end = rest.rindex(" ", 0, end + 1)
        lines.append(rest[:end])
        rest = rest[end:].lstrip()
    return add_direction_marks(lines, paragraph)


@lru_cache(maxsize=32)
def _font(
    size_px: int, bold: bool, face: str = BUNDLED_FONT, script: str = "", right_to_left: bool = False
) -> pygame.Font:
    pygame.font.init()
    font = pygame.Font(font_path(face, bold), size_px)
    if script:
        font.set_script(script)
    if right_to_left:
        font.set_direction(pygame.DIRECTION_RTL)
    return font


@PICTURE_CACHE
def _render_line(string: str, size_px: int, colour: Colour, bold: bool) -> pygame.Surface:
    """Return a picture of one line of text, using installed fonts for any characters that the bundled font lacks."""
    if not text_width(string, size_px, bold):
        return pygame.Surface((0, size_px))
    bundled = _font(size_px, bold)
    if _PLAIN.fullmatch(string):
        return bundled.render(string, True, colour)
    runs = split_into_runs(string)
    if len(runs) == 1 and runs[0].face == BUNDLED_FONT and not runs[0].right_to_left:
        return bundled.render(runs[0].text, True, colour)
    # Other scripts reach higher and lower than the bundled font, so leave space. All runs share its baseline.
    line = pygame.Surface((text_width(string, size_px, bold), bundled.get_height() + 2 * size_px), pygame.SRCALPHA)
    left_px = 0
    for run in runs:
        font = _font(size_px, bold, *run[1:])
        if font.size(run.text)[0]:
            top_px = size_px + bundled.get_ascent() - font.get_ascent()
            left_px += line.blit(font.render(run.text, True, colour), (left_px, top_px)).width
    return line


def _longest_prefix(string: str, fits: Callable[[str], bool]) -> int:
    """Return the length of the longest prefix of `string` for which `fits` is true, by binary search."""
    return bisect_left(range(1, len(string) + 1), True, key=lambda length: not fits(string[:length]))
