"""This module splits a line of text into runs that each have one font and one direction.

Characters that the bundled font lacks are drawn in an installed font (font fallback). Right-to-left scripts are ordered
by a simplified form of the Unicode bidirectional algorithm.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import pygame
import pygame.freetype

from ..core.errors import printable
from ..core.folders import FONTS_FOLDER

BUNDLED_FONT = ""  # This stands for the bundled font wherever an installed font's name is expected.

# These fonts are tried first, because they match the bundled font and shape text well. pygame names a font by its
# family on Linux, by its entry in the registry on Windows, and by its file on macOS.
_PREFERRED = (
    *("notosansarabic", "notosanshebrew", "notosansdevanagari", "notosansthai", "notosanscjkjp"),
    *("segoeui", "nirmalaui", "leelawadeeui", "microsoftyahei", "yugothicregular", "malgungothic"),
    *("arial", "tahoma", "kohinoor", "hiraginosansgb", "applesdgothicneo", "arialunicode"),
    *("dejavusans", "freesans", "freeserif", "droidsansfallback"),
)
_PLACEHOLDERS = ("lastresort", "adobeblank")  # These fonts report that they have every character, but draw none.

# A script's ISO 15924 code is the first four letters of its characters' Unicode names, with these exceptions.
_SCRIPTS = {
    **{"CJK": "Hani", "GUJARATI": "Gujr", "GURMUKHI": "Guru", "KANNADA": "Knda", "KHMER": "Khmr", "LAO": "Laoo"},
    **{"MALAYALAM": "Mlym", "MYANMAR": "Mymr", "NKO": "Nkoo", "ORIYA": "Orya", "SYRIAC": "Syrc", "TAMIL": "Taml"},
    "TIBETAN": "Tibt",
}
# This gives a one-character code to each Unicode bidirectional class: R is a right-to-left letter, L a left-to-right
# letter and 9 a digit.
_BIDI_CODES = {"R": "R", "AL": "R", "L": "L", "EN": "9", "AN": "9", "CS": ".", "ES": ".", "ET": "%", "WS": " "}
_LEFT_MARK, _RIGHT_MARK = _MARKS = "\N{LEFT-TO-RIGHT MARK}", "\N{RIGHT-TO-LEFT MARK}"  # These are never drawn.
# The patterns below match strings of those codes. Unlike in Unicode's algorithm, a right-to-left span ends at the "·"
# between the parts of a label, so that the figures after a name never become part of the name's span.
# A passage runs from a sentence that starts in a right-to-left script to the last sentence that contains any of it.
_PASSAGE = re.compile(r"(?:^|(?<=[·!:] ))[^LR·!]*+(?=R)[^·]*R[^·!]*?(?:!(?=$| ·)|(?=!| ?·|$))")
# A right-to-left name within other text includes its brackets, its numbers and any ellipsis.
_NAME = r"R(?:[^L·()]*(?:R|\([^L·()]*R[^L·()]*\)))*(?:(?:[ .]?9++)+(?=!?$| ·))?…?"
_RIGHT_TO_LEFT = re.compile(f"{_PASSAGE.pattern}|{_NAME}")
# This matches the numbers and left-to-right words inside a right-to-left span.
_LEFT_TO_RIGHT = re.compile(r"9+(?:\.9+)*%?|L(?:[^R·()]*(?:[L9]|\([^R()]*\)))*")

_font_by_character: dict[str, str | None] = {}  # This caches the font that was found for each character.


class TextRun(NamedTuple):
    """Holds a piece of text that is drawn in one font, one script and one direction."""

    text: str
    face: str = BUNDLED_FONT
    script: str = ""  # This is an ISO 15924 code. It is empty for the bundled font.
    right_to_left: bool = False  # The text runs from right to left.


def font_path(face: str, bold: bool = False) -> str:
    """Return the path of a font's file, or "" if no such font is installed."""
    if face == BUNDLED_FONT:
        return f"{FONTS_FOLDER}/Inter-{'SemiBold' if bold else 'Regular'}.otf"
    return pygame.font.match_font(face, bold) or ""


def fonts_for_characters(text: str) -> list[str | None]:
    """Return the name of the font to use for each character of `text`, or None where no font has the character."""
    if unresolved := set(text).difference(_font_by_character):
        _font_by_character.update(dict.fromkeys(unresolved))
        for face in _candidate_fonts():
            supported = _supported_characters(face, "".join(unresolved))
            _font_by_character.update(dict.fromkeys(supported, face))
            if not (unresolved := unresolved - supported):
                break
    return [_font_by_character[character] for character in text]


def missing_characters(text: str) -> str:
    """Return the characters of `text` that no font can draw, without repeats."""
    characters = "".join(dict.fromkeys(printable(text)))
    return "".join(
        character for character, face in zip(characters, fonts_for_characters(characters), strict=True) if face is None
    )


def add_direction_marks(lines: list[str], paragraph: str) -> tuple[str, ...]:
    """Return a paragraph's wrapped lines, with Unicode direction marks added so that each keeps its direction.

    A line is drawn by itself, so without a mark it could be ordered differently than it is within the paragraph.
    """
    codes = _bidi_codes(paragraph[: sum(map(len, lines)) + len(lines) + 400])
    if "R" not in codes:
        return tuple(lines)
    inside = {index for passage in _PASSAGE.finditer(codes) for index in range(*passage.span())}
    marked = []
    end = 0
    for line in lines:
        start = paragraph.find(line[:1], end)
        end = start + len(line)
        starts_right_to_left = bool(_PASSAGE.match(codes[start:end]))
        before = (
            "" if starts_right_to_left == (start in inside) else _LEFT_MARK if starts_right_to_left else _RIGHT_MARK
        )
        after = _RIGHT_MARK if end in inside and codes[end - 1] != "R" else ""
        marked.append(before + line + after)
    return tuple(marked)


@lru_cache(maxsize=256)
def split_into_runs(line: str) -> tuple[TextRun, ...]:
    """Split a line into runs that each have one font and direction, in the order to draw them from left to right."""
    line = "".join(character if character in _MARKS else printable(character) for character in line)
    fonts: list[tuple[str, str]] = []
    for character, face in zip(line, fonts_for_characters(line), strict=True):
        if fonts and unicodedata.category(character).startswith("M") and (fonts[-1][0] or not face):
            fonts.append(fonts[-1])  # A combining mark must be shaped together with its base character.
        else:
            fonts.append((face, _script_code(character)) if face else (BUNDLED_FONT, ""))
    codes = _bidi_codes(line)

    def split_span(start: int, end: int, right_to_left: bool) -> list[TextRun]:
        """Return the runs of `line[start:end]`, which is a span with one base direction."""
        left_to_right = {index for each in _LEFT_TO_RIGHT.finditer(codes, start, end) for index in range(*each.span())}
        drawn = (index for index in range(start, end) if line[index] not in _MARKS)

        def style(index: int) -> tuple[str, str, bool]:
            return *fonts[index], right_to_left and index not in left_to_right

        pieces = []  # A number keeps its order, even if its signs come from a different font.
        for is_reversed, indices in groupby(drawn, lambda index: style(index)[2]):
            runs = [TextRun("".join(line[index] for index in run), *key) for key, run in groupby(indices, style)]
            pieces.append(runs[::-1] if is_reversed else runs)
        return [run for piece in (pieces[::-1] if right_to_left else pieces) for run in piece]

    runs = []
    done = 0
    for span in _RIGHT_TO_LEFT.finditer(codes):
        runs += split_span(done, span.start(), False) + split_span(*span.span(), True)
        done = span.end()
    return (*runs, *split_span(done, len(line), False))


def _candidate_fonts() -> Iterator[str]:
    """Yield the names of the fonts to search for a character, in order of preference."""
    yield BUNDLED_FONT  # This is first, so that installed fonts are listed only when it lacks a character.
    installed = set(pygame.font.get_fonts()).difference(_PLACEHOLDERS)
    yield from (face for face in _PREFERRED if face in installed)
    yield from sorted(installed.difference(_PREFERRED), key=lambda face: ("sans" not in face, face))


def _supported_characters(face: str, characters: str) -> set[str]:
    """Return those of `characters` for which a font has a glyph."""
    pygame.freetype.init()
    try:
        # Use freetype here, because pygame.Font does not report a missing glyph.
        font = pygame.freetype.Font(font_path(face), 12)
        metrics = font.get_metrics(characters) if font.scalable else []
    except (OSError, pygame.error):  # One broken font must not stop the search.
        return set()
    return {character for character, found in zip(characters, metrics, strict=False) if found}


def _bidi_code(character: str) -> str:
    if character in "·…":
        return character
    bracket = {"Ps": "(", "Pe": ")"}.get(unicodedata.category(character))
    return bracket or _BIDI_CODES.get(unicodedata.bidirectional(character), "?")


def _bidi_codes(line: str) -> str:
    """Return a string with one direction code for each character of `line`.

    A combining mark takes the code of its base character, and punctuation that ends a sentence has the code "!".
    """
    codes: list[str] = []
    for index, character in enumerate(line):
        if codes and unicodedata.category(character).startswith("M"):
            codes.append(codes[-1])
        elif character in ".!?:" and not line[index + 1 : index + 2].strip():
            codes.append(":" if character == ":" else "!")
        else:
            codes.append(_bidi_code(character))
    return "".join(codes)


def _script_code(character: str) -> str:
    """Return the ISO 15924 code of a character's script, which is derived from the character's Unicode name."""
    word = re.split("[ -]", unicodedata.name(character, "Zyyy"))[0]
    return _SCRIPTS.get(word, word[:4].title().ljust(4, "z"))
