"""A line cut into runs of one font, script and direction, which is as much as SDL_ttf can shape at once."""

import re
import unicodedata
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from .typefaces import OURS, faces_for

# A script's ISO 15924 code is the start of its letters' names in Unicode, but for these.
_SCRIPTS = {
    **{"CJK": "Hani", "GUJARATI": "Gujr", "GURMUKHI": "Guru", "KANNADA": "Knda", "KHMER": "Khmr", "LAO": "Laoo"},
    **{"MALAYALAM": "Mlym", "MYANMAR": "Mymr", "NKO": "Nkoo", "ORIYA": "Orya", "SYRIAC": "Syrc", "TAMIL": "Taml"},
    "TIBETAN": "Tibt",
}
_KINDS = {"R": "R", "AL": "R", "L": "L", "EN": "9", "AN": "9", "CS": ".", "ES": ".", "ET": "%", "WS": " "}
# These match kinds of letter. Unlike Unicode's own rule, a right-to-left stretch ends at the dot between a label's
# parts, so that a name never draws in the figures after it. It keeps its brackets, a wingman's number and an ellipsis.
_BACKWARDS = re.compile(r"R(?:[^L·()]*(?:R|\([^L·()]*R[^L·()]*\)))*(?:[ .]?9+(?=$| ·))?…?")
_NUMBER = re.compile(r"9+(?:\.9+)*%?")


class Run(NamedTuple):
    text: str
    face: str = OURS
    script: str = ""  # empty for our font
    backwards: bool = False


def _kind(letter: str) -> str:
    if letter in "·…":
        return letter
    bracket = {"Ps": "(", "Pe": ")"}.get(unicodedata.category(letter))
    return bracket or _KINDS.get(unicodedata.bidirectional(letter), "?")


def _script(letter: str) -> str:
    word = re.split("[ -]", unicodedata.name(letter, "Zyyy"))[0]
    return _SCRIPTS.get(word, word[:4].title().ljust(4, "z"))


@lru_cache(maxsize=256)
def runs_of(line: str) -> tuple[Run, ...]:
    """From left to right."""
    kinds: list[str] = []
    fonts: list[tuple[str, str]] = []
    for letter, face in zip(line, faces_for(line), strict=True):
        if kinds and unicodedata.category(letter).startswith("M") and (fonts[-1][0] or not face):
            kinds.append(kinds[-1])  # a mark is shaped with the letter that bears it
            fonts.append(fonts[-1])
        else:
            kinds.append(_kind(letter))
            fonts.append((face, _script(letter)) if face else (OURS, ""))
    pattern = "".join(kinds)
    in_number = {place for number in _NUMBER.finditer(pattern) for place in range(*number.span())}

    def cut(start: int, end: int, backwards: bool) -> list[Run]:
        def style(place: int) -> tuple[str, str, bool]:
            return *fonts[place], backwards and place not in in_number

        pieces = []  # a number stays in order, though its signs may come from another font
        for turned, places in groupby(range(start, end), lambda place: style(place)[2]):
            runs = [Run("".join(line[place] for place in run), *key) for key, run in groupby(places, style)]
            pieces.append(runs[::-1] if turned else runs)
        return [run for piece in (pieces[::-1] if backwards else pieces) for run in piece]

    runs, done = [], 0
    for stretch in _BACKWARDS.finditer(pattern):
        runs += cut(done, stretch.start(), False) + cut(*stretch.span(), True)
        done = stretch.end()
    return (*runs, *cut(done, len(line), False))
