"""This module defines a document: the content of a report, independent of the format that it is written in.

Every string here is plain text, and may come from a user's file. The writers do all escaping and wrapping. A picture is
held as a function that draws it, and only the HTML writer calls that function.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Generic, Literal, NamedTuple, TypeAlias, TypeVar

if TYPE_CHECKING:
    import pygame

Format = Literal["text", "html"]
Theme = Literal["plain", "heat maps", "poster", "timelines"]
Item = TypeVar("Item")
Item_co = TypeVar("Item_co", covariant=True)
Row = TypeVar("Row")


@dataclass(frozen=True)
class ByFormat(Generic[Item_co]):
    """Marks a block, column or phrase that differs between the formats. A format that is given None leaves it out."""

    text: Item_co | None = None
    html: Item_co | None = None


Phrase: TypeAlias = str | ByFormat[str]


def select(items: Iterable[Item | ByFormat[Item]], format_: Format) -> list[Item]:
    """Return the items that a format shows, with each `ByFormat` replaced by its choice for that format."""
    chosen = (getattr(item, format_) if isinstance(item, ByFormat) else item for item in items)
    return [item for item in chosen if item is not None]


def select_phrase(phrase: Phrase, format_: Format) -> str:
    """Return the phrase as a format shows it, or "" if that format leaves it out."""
    return phrase if isinstance(phrase, str) else getattr(phrase, format_) or ""


# The next classes are the cells of tables.


@dataclass(frozen=True)
class RowName:
    """Holds the cell that names a row of a table. Plain text output shows only `name`."""

    name: Phrase
    identifier: str = ""  # This follows the name, in a monospaced font.
    note: str = ""
    warnings: Sequence[str] = ()
    tooltip: str = ""


class SpreadNote(NamedTuple):
    """Holds an interval round a figure, such as "1.5–3.0", and a label that says what varies, such as "People"."""

    label: str
    text: str


@dataclass(frozen=True)
class ShareBar:
    """Holds a table cell that shows a range, and that range as a fraction (`share`) of a real pilot's.

    HTML draws the fraction as a bar. Plain text gives a column each to the label, the share and every spread. With no
    `share_text`, this is the real pilot's own range, and it has no bar.
    """

    label: str
    share: float | None = None
    share_text: str = ""
    spreads: Sequence[SpreadNote | ByFormat[SpreadNote]] = ()


@dataclass(frozen=True)
class HeatCell:
    """Holds a cell of a heat map, which HTML colours by how far the ratio `share` is from 1.

    A share of None leaves the cell uncoloured.
    """

    text: str
    share: float | None = None
    tooltip: str = ""


# A list of heat cells fills a column that has subheadings. Plain text joins their percentages as "100/ 95".
Cell: TypeAlias = str | RowName | ShareBar | HeatCell | list[HeatCell]


@dataclass(frozen=True)
class DataColumn(Generic[Row]):
    """Defines a column of a table: its heading, and a function that returns its cell for a row."""

    heading: Phrase
    cell: Callable[[Row], Cell]
    align_left: bool = False  # This affects only plain text output, whose columns are otherwise aligned on the right.
    note: Phrase = ""  # This goes under the heading.
    subheadings: Sequence[str] = ()  # In a grouped heat map, HTML divides the column into these parts.


# The next classes are the contents of galleries and legends.


@dataclass(frozen=True)
class Thumbnail:
    """Holds a small picture on a card. `description` is its alternative text."""

    surface: "pygame.Surface"
    description: str
    caption: str = ""
    note: str = ""  # This goes under the caption.


@dataclass(frozen=True)
class Card:
    """Holds one titled box of a gallery. A string among its contents is shown as small print."""

    title: str
    contents: Sequence[Thumbnail | ShareBar | str]
    subtitle: str = ""


class Swatch(NamedTuple):
    """Holds a colour of a legend, as red, green and blue from 0 to 255, and its meaning."""

    colour: tuple[int, int, int]
    meaning: str


# The next classes are blocks, which follow one another down the page. Text puts a blank line between blocks.


class Block:
    """Marks a part of a document that takes the full width of the page. Every such part is a subclass."""


Content: TypeAlias = Block | ByFormat[Block]


@dataclass(frozen=True)
class Heading(Block):
    """Holds a heading that both formats show. Level 1 is the document's headline."""

    text: str
    level: Literal[1, 2, 3]


class Paragraph(Block):
    """Holds a paragraph. Plain text output starts each part on a new line, and HTML joins the parts with spaces.

    `style` affects only HTML: "brand" is the line above the headline, "verdict" is prominent, and "caveat" has a rule
    beside it. Text never breaks a line between a range and its unit, and `bind_units` asks the same of HTML.
    """

    def __init__(
        self, *parts: Phrase, style: Literal["brand", "verdict", "caveat"] | None = None, bind_units: bool = False
    ) -> None:
        self.parts = parts
        self.style = style
        self.bind_units = bind_units


class Lines(Block):
    """Holds lines that are shown as they are, without wrapping."""

    def __init__(self, *lines: str) -> None:
        self.lines = lines


@dataclass(frozen=True)
class Definitions(Block):
    """Holds terms and their meanings. HTML puts each pair in a box, or on a line if `boxed` is False."""

    meanings: Mapping[str, str]
    boxed: bool = True


@dataclass(frozen=True)
class DataTable(Block, Generic[Row]):
    """Holds a table, as column definitions and one object of any type for each row.

    In a "ranking", the first two columns are a rank and a name, and text gives a very long name a line of its own.
    In a "heat map", the first column is a name. A "grouped heat map" also has subheadings in all but that column, and
    text splits it into as many tables as the page's width requires. Both heat maps need the theme "heat maps".
    """

    columns: Sequence[DataColumn[Row] | ByFormat[DataColumn[Row]]]
    rows: Sequence[Row]
    layout: Literal["plain", "ranking", "heat map", "grouped heat map"] = "plain"
    highlight_first_row: bool = False


@dataclass(frozen=True)
class Figure(Block):
    """Holds a picture as wide as the page, which only HTML draws. `description` is its alternative text."""

    draw: Callable[[], "pygame.Surface"]
    description: str
    # On a narrow screen, a "sheet" (a grid of small pictures) shrinks less than a "chart" before it scrolls sideways.
    style: Literal["chart", "sheet"] = "chart"


@dataclass(frozen=True)
class Gallery(Block):
    """Holds a grid of cards with pictures on them, which only HTML draws."""

    draw_cards: Callable[[], Iterable[Card]]


@dataclass(frozen=True)
class Legend(Block):
    """Holds the key to the colours of pictures or heat maps, which only HTML shows."""

    entries: Sequence[Swatch | HeatCell]


class Group(Block):
    """Holds blocks that belong together, so that plain text output puts no blank line between them."""

    def __init__(self, *blocks: Content) -> None:
        self.blocks = blocks


class DocumentSection(Block):
    """Holds a run of blocks. HTML puts the title above them, if there is one, and plain text omits the title."""

    def __init__(self, title: str | None, *blocks: Content) -> None:
        self.title = title
        self.blocks = blocks


@dataclass(frozen=True)
class Document:
    """Holds a whole report, ready to be written by `as_text` or `as_html`."""

    body: Sequence[Content]
    header: Sequence[Content] = ()  # This holds the headline and the summary, and comes before the body.
    title: str = "Tally"  # A browser shows this on its tab.
    theme: Theme = "plain"  # This selects the CSS.
