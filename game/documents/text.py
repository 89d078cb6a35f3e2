"""This module writes a document as plain text for a terminal. It draws no pictures, and does not need pygame."""

import re
import textwrap
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from ..core.errors import printable
from ..core.units import height_unit, range_unit
from .model import (
    Cell,
    Content,
    DataColumn,
    DataTable,
    Definitions,
    Document,
    DocumentSection,
    Group,
    Heading,
    HeatCell,
    Lines,
    Paragraph,
    Row,
    RowName,
    ShareBar,
    select,
    select_phrase,
)

_PAGE_WIDTH = 100  # This is in characters.
_NO_BREAK_SPACE = "\N{NO-BREAK SPACE}"


def as_text(document: Document) -> str:
    """Return the document as text. Unprintable characters become spaces, so a name cannot control the terminal."""
    blocks = _lay_out([*document.header, *document.body])
    return "\n".join("".join(printable(line) + "\n" for line in lines) for lines in blocks)


def bind_units(text: str) -> str:
    """Return the text with a no-break space between each range or height and its unit."""
    return re.sub(rf"(?<=\d) (?=({range_unit()[0]}|{height_unit()[0]})\b)", _NO_BREAK_SPACE, text)


def difference_text(difference: float, sign: str = "", limit: float = 9.99) -> str:
    """Return a relative difference as a whole percentage, capped at `limit`. With a `sign` of "+", gains show a plus.

    >>> difference_text(0.124), difference_text(0.124, "+"), difference_text(-0.004, "+")
    ('12%', '+12%', '0%')
    >>> difference_text(-0.2, "+"), difference_text(31, "+"), difference_text(7, "+", limit=3)
    ('-20%', '>+999%', '>+300%')
    """
    percent = round(100 * min(difference, limit))
    prefix = ">" if difference > limit else ""
    return f"{prefix}{percent:{sign}}%" if percent else "0%"


def _lay_out(blocks: Iterable[Content]) -> Iterator[list[str]]:
    """Yield the lines of each block that text shows. Figures, galleries and legends yield nothing."""
    for block in select(blocks, "text"):
        match block:
            case DocumentSection():
                yield from _lay_out(block.blocks)
            case Group():
                if joined := [line for lines in _lay_out(block.blocks) for line in lines]:
                    yield joined
            case Heading():
                yield _wrap(block.text)
            case Paragraph():
                if parts := select(block.parts, "text"):
                    yield [line for part in parts for line in _wrap(part)]
            case Lines():
                yield list(block.lines)
            case Definitions():
                yield _definition_lines(block.meanings)
            case DataTable():
                yield _table_lines(block)


def _wrap(text: str) -> list[str]:
    return [line.replace(_NO_BREAK_SPACE, " ") for line in textwrap.wrap(bind_units(text), _PAGE_WIDTH)]


def _definition_lines(meanings: Mapping[str, str]) -> list[str]:
    """Return each term with its meaning beside it, wrapped with a hanging indent."""
    indent = max(map(len, meanings), default=0) + 2
    return [
        line
        for term, meaning in meanings.items()
        for line in textwrap.wrap(
            meaning, _PAGE_WIDTH, initial_indent=term.ljust(indent), subsequent_indent=" " * indent
        )
    ]


def _table_lines(table: DataTable[Row]) -> list[str]:
    columns: list[DataColumn[Row]] = select(table.columns, "text")
    if table.layout == "ranking":
        return _ranking_lines(_grid(columns, table.rows)[0])
    if table.layout == "grouped heat map":
        return _split_table_lines(columns, table.rows)
    return _aligned_lines(*_grid(columns, table.rows))


def _grid(columns: Sequence[DataColumn[Row]], rows: Sequence[Row]) -> tuple[list[list[str]], list[int]]:
    """Return a table's strings, row by row with the headings first, and the indices of those that align left."""
    has_notes = any(select_phrase(column.note, "text") for column in columns)
    grid: list[list[str]] = [[] for _ in range(len(rows) + (2 if has_notes else 1))]
    left = []
    for column in columns:
        if column.align_left:
            left.append(len(grid[0]))
        cells = [column.cell(row) for row in rows]
        headings = [select_phrase(column.heading, "text")]
        if cells and isinstance(cells[0], ShareBar):
            headings += ["", *(spread.label for spread in select(cells[0].spreads, "text"))]
        notes = [[select_phrase(column.note, "text"), *[""] * (len(headings) - 1)]] if has_notes else []
        for grid_row, strings in zip(grid, [headings, *notes, *map(_cell_strings, cells)], strict=True):
            grid_row.extend(strings)
    return grid, left


def _cell_strings(cell: Cell) -> list[str]:
    """Return a string for each column of text that the cell takes. Only a share bar takes more than one."""
    match cell:
        case str():
            return [cell]
        case RowName():
            return [select_phrase(cell.name, "text")]
        case ShareBar():
            return [cell.label, cell.share_text, *(spread.text for spread in select(cell.spreads, "text"))]
        case HeatCell():
            return [cell.text]
        case list():
            return ["/".join(part.text.removesuffix("%").rjust(3) for part in cell)]


def _ranking_lines(grid: Sequence[Sequence[str]]) -> list[str]:
    """Align rows of a rank, a name and figures. A name that would push the figures off the page gets its own line."""
    without_names = _aligned_lines([[rank, "", *figures] for rank, _, *figures in grid], left=())
    room = _PAGE_WIDTH - max(map(len, without_names))
    fitted = [
        [rank.rjust(2), name, *figures] if len(name) < room else ["", "", *figures] for rank, name, *figures in grid
    ]
    lines = []
    for (rank, name, *_), line in zip(grid, _aligned_lines(fitted, left=(1,)), strict=True):
        if len(name) >= room:
            lines += _wrap(f"{rank:>2}  {name}")
        lines.append(line)
    return lines


def _split_table_lines(columns: Sequence[DataColumn[Row]], rows: Sequence[Row]) -> list[str]:
    """Divide the columns among as many tables as the page's width requires, and repeat the first column in each."""
    names, first, *others = columns
    tables = [[names, first]]
    for column in others:
        if max(map(len, _aligned_lines(*_grid([*tables[-1], column], rows)))) > _PAGE_WIDTH:
            tables.append([names])
        tables[-1].append(column)
    return [line for table in tables for line in ("", *_aligned_lines(*_grid(table, rows)))][1:]


def _aligned_lines(rows: Sequence[Sequence[str]], left: Collection[int]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(
            cell.ljust(widths[index]) if index in left else cell.rjust(widths[index]) for index, cell in enumerate(row)
        ).rstrip()
        for row in rows
    ]
