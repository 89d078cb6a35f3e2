"""Lettering, and the colours that the interface shares."""

from collections.abc import Callable
from functools import lru_cache

import pygame

from ..errors import printable
from ..folders import FONTS

Colour = tuple[int, int, int]

WHITE: Colour = (240, 244, 248)
MUTED: Colour = (176, 190, 206)
AMBER: Colour = (255, 200, 87)
GREEN: Colour = (120, 236, 150)
RED: Colour = (255, 138, 124)
NAVY: Colour = (14, 22, 36)
SLATE: Colour = (52, 68, 92)

# For scripts that our font lacks: the first of these that the machine has and that can write the text.
_SYSTEM_FONTS = (
    *("notosanscjksc", "notosanscjkjp", "microsoftyahei", "yugothic", "malgungothic", "pingfangsc", "hiraginosans"),
    *("segoeui", "nirmalaui", "leelawadeeui", "arialunicodems", "notosansarabic", "notosanshebrew"),
    *("notosansdevanagari", "notosansthai", "dejavusans", "freesans"),
)


@lru_cache(maxsize=20)
def _open(path: str, size_px: int) -> pygame.Font:
    pygame.font.init()
    return pygame.Font(path, size_px)


@lru_cache(maxsize=64)
def _system_font_for(letter: str) -> str | None:
    pygame.font.init()
    for path in filter(None, map(pygame.font.match_font, _SYSTEM_FONTS)):
        # Font.metrics does not report a missing letter, so compare it with one that no font has.
        shapes = {
            pygame.image.tobytes(_open(path, 12).render(each, True, WHITE), "RGBA") for each in (letter, "\uffff")
        }
        if len(shapes) == 2:
            return path
    return None


def _font(string: str, size_px: int, bold: bool) -> pygame.Font:
    foreign = next((char for char in string if "\u0530" <= char < "\u1e00" or char >= "\u2e80"), None)
    ours = f"{FONTS}/Inter-{'SemiBold' if bold else 'Regular'}.otf"
    return _open((foreign and _system_font_for(foreign)) or ours, size_px)


@lru_cache(maxsize=4096)
def width_of(string: str, size_px: int, bold: bool = False) -> int:
    return _font(string, size_px, bold).size(printable(string))[0]


def line_height(size_px: int) -> int:
    return round(size_px * 1.36)


@lru_cache(maxsize=250)
def _lettering(string: str, size_px: int, colour: Colour, bold: bool) -> pygame.Surface:
    if not width_of(string, size_px, bold):
        return pygame.Surface((0, size_px))
    return _font(string, size_px, bold).render(printable(string), True, colour)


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
    low, high = 0, len(string)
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
    rest = " ".join(string.split())
    while rest:
        if len(lines) == most - 1:
            return (*lines, fit(rest[:400], size_px, width_px, bold))
        end = max(_longest(rest[:400], lambda start: width_of(start, size_px, bold) <= width_px), 1)
        if end < len(rest) and " " in rest[: end + 1]:
            end = rest.rindex(" ", 0, end + 1)
        lines.append(rest[:end])
        rest = rest[end:].lstrip()
    return tuple(lines)


def text_size_px(area_px: tuple[int, int]) -> int:
    """Body text for a window of this size: legible at 640×480, and in proportion at 4K."""
    return max(12, round(min(area_px[0] / 100, area_px[1] / 56)))
