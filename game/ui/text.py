"""Lettering, and the colours that the interface shares."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache

import pygame

from .fonts import OURS, keeping_direction, path_of, runs_of

Colour = tuple[int, int, int]

WHITE: Colour = (240, 244, 248)
MUTED: Colour = (176, 190, 206)
AMBER: Colour = (255, 200, 87)
GREEN: Colour = (120, 236, 150)
RED: Colour = (255, 138, 124)
NAVY: Colour = (14, 22, 36)
SLATE: Colour = (52, 68, 92)

_PLAIN = re.compile("[ -~\xa1-\xff…–—−’“”]*")  # our font has these, so most lines need no looking into


@lru_cache(maxsize=32)
def _font(size_px: int, bold: bool, face: str = OURS, script: str = "", backwards: bool = False) -> pygame.Font:
    pygame.font.init()
    font = pygame.Font(path_of(face, bold), size_px)
    if script:
        font.set_script(script)
    if backwards:
        font.set_direction(pygame.DIRECTION_RTL)
    return font


@lru_cache(maxsize=4096)
def width_of(string: str, size_px: int, bold: bool = False) -> int:
    if _PLAIN.fullmatch(string):
        return _font(size_px, bold).size(string)[0]
    return sum(_font(size_px, bold, *run[1:]).size(run.text)[0] for run in runs_of(string))


def line_height(size_px: int) -> int:
    return round(size_px * 1.36)


@lru_cache(maxsize=250)
def _lettering(string: str, size_px: int, colour: Colour, bold: bool) -> pygame.Surface:
    if not width_of(string, size_px, bold):
        return pygame.Surface((0, size_px))
    ours = _font(size_px, bold)
    if _PLAIN.fullmatch(string):
        return ours.render(string, True, colour)
    runs = runs_of(string)
    if len(runs) == 1 and runs[0].face == OURS and not runs[0].backwards:
        return ours.render(runs[0].text, True, colour)
    # Other scripts reach higher and lower than ours. All stand on its baseline.
    line = pygame.Surface((width_of(string, size_px, bold), ours.get_height() + 2 * size_px), pygame.SRCALPHA)
    left_px = 0
    for run in runs:
        font = _font(size_px, bold, *run[1:])
        if font.size(run.text)[0]:
            top_px = size_px + ours.get_ascent() - font.get_ascent()
            left_px += line.blit(font.render(run.text, True, colour), (left_px, top_px)).width
    return line


def write(
    surface: pygame.Surface,
    string: str,
    at_px: tuple[float, float],
    size_px: int,
    colour: Colour = WHITE,
    bold: bool = False,
    anchor: str = "topleft",
) -> pygame.Rect:
    """One line. `anchor` names the point of its rectangle that goes at `at_px`, as pygame.Rect does."""
    lettering = _lettering(string, size_px, colour, bold)
    rect = pygame.Rect(0, 0, lettering.width, line_height(size_px))
    setattr(rect, anchor, at_px)
    surface.blit(lettering, lettering.get_rect(center=rect.center))
    return rect


def _longest(string: str, fits: Callable[[str], bool]) -> int:
    low = 0
    high = len(string)
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if fits(string[:middle]) else (low, middle - 1)
    return low


@lru_cache(maxsize=256)
def fit(string: str, size_px: int, width_px: int, bold: bool = False) -> str:
    """The string, cut short with an ellipsis if it is too wide."""
    if width_of(string, size_px, bold) <= width_px:
        return string
    return string[: _longest(string, lambda start: width_of(start + "…", size_px, bold) <= width_px)].rstrip() + "…"


@lru_cache(maxsize=128)
def wrap(string: str, size_px: int, width_px: int, bold: bool = False, most: int = 1000) -> tuple[str, ...]:
    """Lines that fit, broken at spaces where there are any. The last ends in an ellipsis if `most` are too few."""
    lines: list[str] = []
    rest = paragraph = " ".join(string.split())
    while rest:
        if len(lines) == most - 1:
            lines.append(fit(rest[:400], size_px, width_px, bold))
            break
        end = max(_longest(rest[:400], lambda start: width_of(start, size_px, bold) <= width_px), 1)
        if end < len(rest) and " " in rest[: end + 1]:
            end = rest.rindex(" ", 0, end + 1)
        lines.append(rest[:end])
        rest = rest[end:].lstrip()
    return keeping_direction(lines, paragraph)


_USUAL_PT = 12
_LEAST_PT = 9
_px_per_pt = ContextVar("px_per_pt", default=1.0)  # a picture with no window has no desktop to follow


@contextmanager
def at_scale(px_per_pt: float) -> Iterator[None]:
    """For all that one window draws."""
    token = _px_per_pt.set(px_per_pt)
    try:
        yield
    finally:
        _px_per_pt.reset(token)


def text_size_px(area_px: tuple[int, int]) -> int:
    """Body text: 12 points, more in a large window, and down to 9 in one that has under 640×480 points."""
    width_px, height_px = area_px
    scale = _px_per_pt.get()
    usual_px = max(_USUAL_PT * min(scale, width_px / 640, height_px / 480), _LEAST_PT * scale, _USUAL_PT)
    return round(max(usual_px, min(width_px / 100, height_px / 56)))
