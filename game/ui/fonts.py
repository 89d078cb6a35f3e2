"""Which font has a letter: ours, or else one that is installed."""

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

OURS = ""  # in place of an installed font's name

# Tried before the rest, as they suit ours and shape well. pygame knows a font by its family on Linux, by its entry in
# the registry on Windows, and by its file on macOS.
_PREFERRED = (
    *("notosansarabic", "notosanshebrew", "notosansdevanagari", "notosansthai", "notosanscjkjp"),
    *("segoeui", "nirmalaui", "leelawadeeui", "microsoftyahei", "yugothicregular", "malgungothic"),
    *("arial", "tahoma", "kohinoor", "hiraginosansgb", "applesdgothicneo", "arialunicode"),
    *("dejavusans", "freesans", "freeserif", "droidsansfallback"),
)
_PLACEHOLDERS = ("lastresort", "adobeblank")  # these claim every letter, and draw none

_faces: dict[str, str | None] = {}  # by letter


def path_of(face: str, bold: bool = False) -> str:
    if face == OURS:
        return f"{FONTS_FOLDER}/Inter-{'SemiBold' if bold else 'Regular'}.otf"
    return pygame.font.match_font(face, bold) or ""


def _candidates() -> Iterator[str]:
    yield OURS  # first, so that the system is asked only for a letter that ours lacks
    installed = set(pygame.font.get_fonts()).difference(_PLACEHOLDERS)
    yield from (face for face in _PREFERRED if face in installed)
    yield from sorted(installed.difference(_PREFERRED), key=lambda face: ("sans" not in face, face))


def _held_by(face: str, letters: str) -> set[str]:
    pygame.freetype.init()
    try:
        font = pygame.freetype.Font(path_of(face), 12)
        metrics = font.get_metrics(letters) if font.scalable else []  # pygame.Font does not report a missing letter
    except (OSError, pygame.error):  # one broken font must not hide the rest
        return set()
    return {letter for letter, found in zip(letters, metrics, strict=False) if found}


def faces_for(text: str) -> list[str | None]:
    """The font for each letter, or None where there is none."""
    if wanted := set(text).difference(_faces):
        _faces.update(dict.fromkeys(wanted))
        for face in _candidates():
            held = _held_by(face, "".join(wanted))
            _faces.update(dict.fromkeys(held, face))
            if not (wanted := wanted - held):
                break
    return [_faces[letter] for letter in text]


def uncovered(text: str) -> str:
    """The letters that no installed font has, once each."""
    letters = "".join(dict.fromkeys(printable(text)))
    return "".join(letter for letter, face in zip(letters, faces_for(letters), strict=True) if face is None)


# A script's ISO 15924 code is the start of its letters' names in Unicode, but for these.
_SCRIPTS = {
    **{"CJK": "Hani", "GUJARATI": "Gujr", "GURMUKHI": "Guru", "KANNADA": "Knda", "KHMER": "Khmr", "LAO": "Laoo"},
    **{"MALAYALAM": "Mlym", "MYANMAR": "Mymr", "NKO": "Nkoo", "ORIYA": "Orya", "SYRIAC": "Syrc", "TAMIL": "Taml"},
    "TIBETAN": "Tibt",
}
_KINDS = {"R": "R", "AL": "R", "L": "L", "EN": "9", "AN": "9", "CS": ".", "ES": ".", "ET": "%", "WS": " "}
_LEFT_MARK, _RIGHT_MARK = _MARKS = "\N{LEFT-TO-RIGHT MARK}", "\N{RIGHT-TO-LEFT MARK}"  # letters that are not drawn
# These match kinds of letter. Unlike Unicode's own rule, a right-to-left stretch ends at the dot between a label's
# parts, so that a name never draws in the figures after it.
# A passage runs from a sentence that starts in such a script to the last sentence that holds any of it.
_PASSAGE = re.compile(r"(?:^|(?<=[·!:] ))[^LR·!]*+(?=R)[^·]*R[^·!]*?(?:!(?=$| ·)|(?=!| ?·|$))")
# A name within other text keeps its brackets, its numbers and an ellipsis.
_NAME = r"R(?:[^L·()]*(?:R|\([^L·()]*R[^L·()]*\)))*(?:(?:[ .]?9++)+(?=!?$| ·))?…?"
_BACKWARDS = re.compile(f"{_PASSAGE.pattern}|{_NAME}")
_FORWARDS = re.compile(r"9+(?:\.9+)*%?|L(?:[^R·()]*(?:[L9]|\([^R()]*\)))*")  # within such a stretch


class TextRun(NamedTuple):
    text: str
    face: str = OURS
    script: str = ""  # empty for our font
    backwards: bool = False


def _kind(letter: str) -> str:
    if letter in "·…":
        return letter
    bracket = {"Ps": "(", "Pe": ")"}.get(unicodedata.category(letter))
    return bracket or _KINDS.get(unicodedata.bidirectional(letter), "?")


def _kinds(line: str) -> str:
    """A sign for each letter. An accent is of its letter's kind, and "!" ends a sentence."""
    kinds: list[str] = []
    for place, letter in enumerate(line):
        if kinds and unicodedata.category(letter).startswith("M"):
            kinds.append(kinds[-1])
        elif letter in ".!?:" and not line[place + 1 : place + 2].strip():
            kinds.append(":" if letter == ":" else "!")
        else:
            kinds.append(_kind(letter))
    return "".join(kinds)


def keeping_direction(lines: list[str], paragraph: str) -> tuple[str, ...]:
    """A paragraph's lines, marked where one would read another way by itself."""
    kinds = _kinds(paragraph[: sum(map(len, lines)) + len(lines) + 400])
    if "R" not in kinds:
        return tuple(lines)
    inside = {place for passage in _PASSAGE.finditer(kinds) for place in range(*passage.span())}
    marked = []
    end = 0
    for line in lines:
        start = paragraph.find(line[:1], end)
        end = start + len(line)
        opens_backwards = bool(_PASSAGE.match(kinds[start:end]))
        before = "" if opens_backwards == (start in inside) else _LEFT_MARK if opens_backwards else _RIGHT_MARK
        marked.append(before + line + _RIGHT_MARK * (end in inside and kinds[end - 1] != "R"))
    return tuple(marked)


def _script(letter: str) -> str:
    word = re.split("[ -]", unicodedata.name(letter, "Zyyy"))[0]
    return _SCRIPTS.get(word, word[:4].title().ljust(4, "z"))


@lru_cache(maxsize=256)
def runs_of(line: str) -> tuple[TextRun, ...]:
    """From left to right."""
    line = "".join(letter if letter in _MARKS else printable(letter) for letter in line)
    fonts: list[tuple[str, str]] = []
    for letter, face in zip(line, faces_for(line), strict=True):
        if fonts and unicodedata.category(letter).startswith("M") and (fonts[-1][0] or not face):
            fonts.append(fonts[-1])  # a mark is shaped with the letter that bears it
        else:
            fonts.append((face, _script(letter)) if face else (OURS, ""))
    pattern = _kinds(line)

    def cut(start: int, end: int, backwards: bool) -> list[TextRun]:
        forwards = {place for each in _FORWARDS.finditer(pattern, start, end) for place in range(*each.span())}
        drawn = (place for place in range(start, end) if line[place] not in _MARKS)

        def style(place: int) -> tuple[str, str, bool]:
            return *fonts[place], backwards and place not in forwards

        pieces = []  # a number stays in order, though its signs may come from another font
        for turned, places in groupby(drawn, lambda place: style(place)[2]):
            runs = [TextRun("".join(line[place] for place in run), *key) for key, run in groupby(places, style)]
            pieces.append(runs[::-1] if turned else runs)
        return [run for piece in (pieces[::-1] if backwards else pieces) for run in piece]

    runs = []
    done = 0
    for stretch in _BACKWARDS.finditer(pattern):
        runs += cut(done, stretch.start(), False) + cut(*stretch.span(), True)
        done = stretch.end()
    return (*runs, *cut(done, len(line), False))
