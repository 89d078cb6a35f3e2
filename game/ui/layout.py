"""This module lays out pages: it divides rectangles, and draws cards, labels, flowing text and tables in them.

A painting function starts with one `Box` and divides it until each part of the page has its own:

    page = Box(column)
    buttons = page.cut_bottom(2 * text_px, gap_px=text_px).columns(3, gap_px=text_px)
    text = Flow(surface, draw_card(surface, page, CARD, text_px // 2, padding_px=(text_px, text_px)), text_px)
    text.line("A title", AMBER, bold=True)
    text.paragraph("As much of this as fits on the card.")

Cutting changes a box in place, so cut a copy of any box that is still in use, such as a button's.

Nothing here is kept between frames. All sizes are whole pixels, and divisions round down. In a window that is too
small, parts overlap or get a negative size, and nothing raises an error.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import pygame

from .text import SLATE, WHITE, Colour, draw_text, line_height, truncate_text, wrap_text

# An anchor is a point of a rectangle, named as in pygame.Rect.
Anchor = Literal[
    "topleft", "midtop", "topright", "midleft", "center", "midright", "bottomleft", "midbottom", "bottomright"
]


class ColumnSpec(NamedTuple):
    """Defines one column of a table, or of a `Box.split`."""

    width_px: int | None = None  # Columns with None share the remaining width equally.
    gap_px: int = 0  # This gap follows the column.


class Box(pygame.Rect):
    """Extends pygame.Rect with ways to divide it. The `cut_` methods shrink the box, and the others do not."""

    def cut_top(self, height_px: int, gap_px: int = 0) -> "Box":
        """Remove a strip and a gap from the top, and return the strip."""
        strip = Box(self.left, self.top, self.width, height_px)
        self.top += height_px + gap_px
        self.height -= height_px + gap_px
        return strip

    def cut_bottom(self, height_px: int, gap_px: int = 0) -> "Box":
        """Remove a strip and a gap from the bottom, and return the strip."""
        strip = Box(self.left, self.bottom - height_px, self.width, height_px)
        self.height -= height_px + gap_px
        return strip

    def cut_left(self, width_px: int, gap_px: int = 0) -> "Box":
        """Remove a strip and a gap from the left, and return the strip."""
        strip = Box(self.left, self.top, width_px, self.height)
        self.left += width_px + gap_px
        self.width -= width_px + gap_px
        return strip

    def cut_right(self, width_px: int, gap_px: int = 0) -> "Box":
        """Remove a strip and a gap from the right, and return the strip."""
        strip = Box(self.right - width_px, self.top, width_px, self.height)
        self.width -= width_px + gap_px
        return strip

    def place(self, width_px: int, height_px: int, anchor: Anchor = "center") -> "Box":
        """Return a box of the given size, aligned with this box at the anchor."""
        box = Box(0, 0, width_px, height_px)
        setattr(box, anchor, getattr(self, anchor))
        return box

    def halves(self) -> tuple["Box", "Box"]:
        """Return the upper and the lower half."""
        lower = self.copy()
        return lower.cut_top(self.centery - self.top), lower

    def split(self, columns: Sequence[ColumnSpec]) -> list["Box"]:
        """Return a box for each column definition, from left to right."""
        spare_px = self.width - sum((column.width_px or 0) + column.gap_px for column in columns)
        share_px = spare_px // max(sum(column.width_px is None for column in columns), 1)
        rest = self.copy()
        return [rest.cut_left(share_px if width_px is None else width_px, gap_px) for width_px, gap_px in columns]

    def columns(self, count: int, gap_px: int = 0, justify: bool = False) -> list["Box"]:
        """Return columns of equal width, from left to right.

        Pixels left over by rounding stay at the right edge. With `justify`, they widen the last gap instead.
        """
        columns = self.split([ColumnSpec(None, gap_px if number < count - 1 else 0) for number in range(count)])
        if justify and columns:
            columns[-1].right = self.right
        return columns

    def rows(self, count: int, gap_px: int = 0, height_px: int | None = None) -> list["Box"]:
        """Return rows of equal height, from the top down. They share this box's height unless `height_px` is given."""
        if height_px is None:
            height_px = (self.height + gap_px) // max(count, 1) - gap_px
        rest = self.copy()
        return [rest.cut_top(height_px, gap_px) for _ in range(count)]

    def grid(self, columns: int, rows: int, gap_px: int = 0, justify: bool = False) -> list["Box"]:
        """Return equal cells in reading order. `justify` is as for `columns`."""
        return [cell for row in self.rows(rows, gap_px) for cell in row.columns(columns, gap_px, justify)]


def draw_card(
    surface: pygame.Surface,
    rect: pygame.Rect,
    fill: Colour,
    radius_px: int,
    padding_px: tuple[int, int] = (0, 0),
    outline: tuple[Colour, int] | None = None,
) -> Box:
    """Draw a rounded rectangle, and return the box for its content.

    `padding_px` is how much narrower and shorter that box is, counting both sides. `outline` is a colour and a
    thickness in pixels.
    """
    pygame.draw.rect(surface, fill, rect, border_radius=radius_px)
    if outline:
        pygame.draw.rect(surface, outline[0], rect, outline[1], radius_px)
    return Box(rect).inflate(-padding_px[0], -padding_px[1])


def draw_label(
    surface: pygame.Surface,
    text: str,
    cell: pygame.Rect,
    size_px: int,
    colour: Colour = WHITE,
    *,
    bold: bool = False,
    anchor: Anchor = "midleft",
    shorten: bool = False,
) -> pygame.Rect:
    """Draw one line of text, aligned with the cell at the anchor, and return the line's rectangle.

    With `shorten`, text that is wider than the cell ends in an ellipsis.
    """
    if shorten:
        text = truncate_text(text, size_px, cell.width, bold)
    return draw_text(surface, text, getattr(cell, anchor), size_px, colour, bold, anchor)


def paragraph_height_px(text: str, size_px: int, width_px: int, max_lines: int) -> int:
    """Return the height that `Flow.paragraph` uses for this text, so that room can be reserved before it is drawn."""
    return len(wrap_text(text, size_px, width_px, False, max_lines)) * line_height(size_px)


class Flow:
    """Draws text down a column, each piece under the last. Each method's `gap_px` is the gap left below its piece."""

    def __init__(self, surface: pygame.Surface, area: pygame.Rect, text_px: int, centred: bool = False) -> None:
        self.rest = Box(area)  # This is the part of the area that is still unused.
        self._surface = surface
        self._text_px = text_px
        self._anchor: Anchor = "midtop" if centred else "topleft"

    def take(self, height_px: int, gap_px: int = 0) -> Box:
        """Reserve the next strip for something other than text, and return it."""
        return self.rest.cut_top(height_px, gap_px)

    def skip(self, gap_px: int) -> None:
        self.rest.cut_top(gap_px)

    def line(
        self,
        text: str,
        colour: Colour = WHITE,
        *,
        size_px: int | None = None,
        bold: bool = False,
        shorten: bool = False,
        gap_px: int = 0,
    ) -> pygame.Rect:
        """Draw one line and return its rectangle. With `shorten`, a line that is too wide ends in an ellipsis."""
        size_px = size_px or self._text_px
        row = self.take(line_height(size_px), gap_px)
        return draw_label(self._surface, text, row, size_px, colour, bold=bold, anchor=self._anchor, shorten=shorten)

    def paragraph(
        self,
        text: str,
        colour: Colour = WHITE,
        *,
        size_px: int | None = None,
        bold: bool = False,
        max_lines: int | None = None,
        gap_px: int = 0,
    ) -> None:
        """Draw wrapped text, which ends in an ellipsis if it needs more than `max_lines`.

        By default, the limit is the number of lines that fit in the unused area. It is never less than 1.
        """
        size_px = size_px or self._text_px
        if max_lines is None:
            max_lines = self.rest.height // line_height(size_px)
        for line in wrap_text(text, size_px, self.rest.width, bold, max(max_lines, 1)):
            self.line(line, colour, size_px=size_px, bold=bold)
        self.skip(gap_px)


class TableRow(NamedTuple):
    """Holds the box of a whole row, and a cell for each of the table's columns."""

    box: Box
    cells: list[Box]


class RowStyle(NamedTuple):
    """Describes the rounded backgrounds of a table's rows."""

    radius_px: int
    fills: tuple[Colour | None, ...] = (None,)  # Rows use these in turn, so two make stripes. None draws nothing.
    highlight: Colour = SLATE
    outset_px: tuple[int, int] = (0, 0)  # A background is this much wider and taller than its row.


@dataclass(frozen=True)
class TableLayout:
    """Lays out rows of equal height that share their column definitions. The caller draws what is in the cells."""

    columns: Sequence[ColumnSpec]
    row_px: int  # This height does not include the gap.
    gap_px: int = 0

    def height_px(self, count: int) -> int:
        """Return the height of `count` rows with the gaps between them."""
        return max(count * (self.row_px + self.gap_px) - self.gap_px, 0)

    def rows(self, area: pygame.Rect, count: int) -> list[TableRow]:
        """Return `count` rows from the top of the area down, whatever its height."""
        first = Box(area.left, area.top, area.width, self.row_px)
        cells = first.split(self.columns)
        offsets_px = (number * (self.row_px + self.gap_px) for number in range(count))
        return [TableRow(first.move(0, y_px), [cell.move(0, y_px) for cell in cells]) for y_px in offsets_px]

    def draw_rows(
        self, surface: pygame.Surface, area: pygame.Rect, count: int, style: RowStyle, highlighted: int | None = None
    ) -> list[TableRow]:
        """Draw the backgrounds of `count` rows, and return the rows. `highlighted` is the index of one, or None."""
        rows = self.rows(area, count)
        for number, row in enumerate(rows):
            if fill := style.highlight if number == highlighted else style.fills[number % len(style.fills)]:
                draw_card(surface, row.box.inflate(style.outset_px), fill, style.radius_px)
        return rows
