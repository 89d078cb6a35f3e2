"""Paragraphs, lists and columns for a terminal."""

import re
import textwrap
from collections.abc import Collection, Mapping, Sequence

from ..core.units import height_unit, range_unit

_GLUE = "\N{NO-BREAK SPACE}"
WIDTH = 100


def glued(text: str) -> str:
    """So that no line breaks between a range and its unit."""
    return re.sub(rf"(?<=\d) (?=({range_unit()[0]}|{height_unit()[0]})\b)", _GLUE, text)


def wrapped(*paragraphs: str) -> str:
    return "".join(textwrap.fill(glued(each), WIDTH).replace(_GLUE, " ") + "\n" for each in paragraphs)


def defined(meanings: Mapping[str, str]) -> str:
    indent = max(map(len, meanings)) + 2
    return "".join(
        textwrap.fill(meaning, WIDTH, initial_indent=term.ljust(indent), subsequent_indent=" " * indent) + "\n"
        for term, meaning in meanings.items()
    )


def aligned(rows: Sequence[Sequence[str]], left: Collection[int] = (0,)) -> str:
    """Columns of text. Those not named in `left` are figures, and line up on the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "".join(
        "  ".join(
            cell.ljust(widths[column]) if column in left else cell.rjust(widths[column])
            for column, cell in enumerate(row)
        ).rstrip()
        + "\n"
        for row in rows
    )
