"""This module writes a document as one HTML page that needs no other file, no script and no network.

All markup is made by `_element`, which escapes every string that is not already `_Markup`.
"""

import base64
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from html import escape

import pygame

from .. import __version__
from ..render.pixels import png_bytes
from ..visibility.ranking import FULL_BAR, MATCH_TOLERANCE, is_match
from .model import (
    Card,
    Cell,
    Content,
    DataColumn,
    DataTable,
    Definitions,
    Document,
    DocumentSection,
    Figure,
    Gallery,
    Group,
    Heading,
    HeatCell,
    Legend,
    Lines,
    Paragraph,
    Row,
    RowName,
    ShareBar,
    Swatch,
    Thumbnail,
    select,
    select_phrase,
)
from .stylesheets import stylesheet
from .text import bind_units

# A heat map's colour is strongest where a cell's ratio is this or more, or its reciprocal or less.
_STRONGEST_HEAT_RATIO = 3.0
_ENDS_LINE = {"tr", "section"}  # A line break follows these elements, to keep the page's source readable.


class _Markup(str):
    """Marks a string as finished HTML, which must not be escaped again."""


def as_html(document: Document) -> str:
    """Return the document as a whole HTML page. This draws its pictures, and embeds them as PNG data."""
    header = "\n".join(_blocks(document.header))
    body = "\n".join(_blocks(document.body))
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
{_element("title", document.title)}
<style>{stylesheet(document.theme)}</style>
</head>
<body>
<header>
{header}
</header>
<main>
{body}
</main>
<footer>Made by Tally {__version__}.</footer>
</body>
</html>
"""


def _element(tag: str, *children: str, **attributes: str | None) -> _Markup:
    """Return an HTML element. Empty attributes are left out, and `class_` and `data_x` become "class" and "data-x"."""
    written = "".join(
        f' {name.rstrip("_").replace("_", "-")}="{escape(value)}"' for name, value in attributes.items() if value
    )
    if tag == "img":
        return _Markup(f"<img{written}>")
    content = "".join(child if isinstance(child, _Markup) else escape(child) for child in children)
    return _Markup(f"<{tag}{written}>{content}</{tag}>" + ("\n" if tag in _ENDS_LINE else ""))


def _small_print(text: str, class_: str | None = None) -> str:
    """Return a line of small print, or nothing if the text is empty."""
    return _element("small", text, class_=class_) if text else ""


def _blocks(blocks: Iterable[Content]) -> Iterator[_Markup]:
    """Yield the elements for the blocks that HTML shows."""
    for block in select(blocks, "html"):
        match block:
            case DocumentSection():
                if block.title is not None:
                    yield _element("h2", block.title)
                yield from _blocks(block.blocks)
            case Group():
                yield from _blocks(block.blocks)
            case Heading():
                yield _element(f"h{block.level}", block.text)
            case Paragraph():
                if text := " ".join(select(block.parts, "html")):
                    yield _element("p", bind_units(text) if block.bind_units else text, class_=block.style)
            case Lines():
                yield _element("pre", "\n".join(block.lines))
            case Definitions():
                yield _definitions(block)
            case DataTable():
                yield _heat_map(block) if block.layout in ("heat map", "grouped heat map") else _table(block)
            case Figure():
                yield _element("figure", _image(block.draw(), block.description), class_=block.style, tabindex="0")
            case Gallery():
                yield _element("div", *map(_card, block.draw_cards()), class_="gallery")
            case Legend():
                yield _element("p", *map(_legend_entry, block.entries), class_="key")


def _definitions(block: Definitions) -> _Markup:
    items: list[str] = []
    for term, meaning in block.meanings.items():
        if block.boxed:
            items.append(_element("div", _element("dt", term), _element("dd", *_bind_options(meaning))))
        else:
            items += [_element("dt", term), _element("dd", bind_units(meaning))]
    return _element("dl", *items)


def _bind_options(text: str) -> list[str]:
    """Return the text in pieces, with each command-line option marked so that no line breaks after its dashes."""
    pieces = re.split(r"(--[a-z]+)", text)
    pieces[1::2] = [_element("span", option, style="white-space: nowrap") for option in pieces[1::2]]
    return pieces


def _table(table: DataTable[Row]) -> _Markup:
    """Return a plain table or a ranking. A narrow screen stacks the cells, and labels each from its `data-label`."""
    columns: list[DataColumn[Row]] = select(table.columns, "html")
    headings = [select_phrase(column.heading, "html") for column in columns]
    heading_cells = [
        _element("th", heading, _small_print(select_phrase(column.note, "html"))) if heading else _element("td")
        for column, heading in zip(columns, headings, strict=True)
    ]
    rows = []
    for number, row in enumerate(table.rows):
        cells = []
        for index, (column, heading) in enumerate(zip(columns, headings, strict=True)):
            cell = column.cell(row)
            if not cell or not isinstance(cell, str):
                cells += _cells(cell, heading)
            elif table.layout == "ranking" and index == 0:
                cells.append(_element("td", cell, class_="rank"))
            else:
                cells.append(_element("td", cell, class_="cost", data_label=heading))
        rows.append(_element("tr", *cells, class_="real" if table.highlight_first_row and number == 0 else None))
    return _element("table", _element("thead", _element("tr", *heading_cells)), _element("tbody", *rows))


def _heat_map(table: DataTable[Row]) -> _Markup:
    """Return a heat map. It scrolls sideways on a narrow screen, while its column of names stays in place."""
    columns: list[DataColumn[Row]] = select(table.columns, "html")
    grouped = table.layout == "grouped heat map"
    rows = [
        _element("tr", *(cell for column in columns for cell in _cells(column.cell(row), name_class="name")))
        for row in table.rows
    ]
    content = _element("table", _element("thead", *_heat_map_headings(columns, grouped)), _element("tbody", *rows))
    return _element("div", content, class_="map pairs" if grouped else "map glance", tabindex="0")


def _heat_map_headings(columns: Sequence[DataColumn[Row]], grouped: bool) -> Iterator[_Markup]:
    """Yield the row of headings, and then the row of subheadings if the heat map is grouped."""
    names, *others = columns
    cells = [_element("th", select_phrase(names.heading, "html"), class_="name", rowspan="2" if grouped else None)]
    for column in others:
        attributes = {"colspan": str(len(column.subheadings))} if grouped else {"scope": "col"}
        note = _small_print(select_phrase(column.note, "html"))
        cells.append(_element("th", select_phrase(column.heading, "html"), note, **attributes))
    yield _element("tr", *cells)
    if grouped:
        yield _element("tr", *(_element("th", each, scope="col") for column in others for each in column.subheadings))


def _cells(cell: Cell, heading: str = "", name_class: str | None = None) -> list[_Markup]:
    """Return the `td` or `th` elements of a cell. Only a list of heat cells has more than one."""
    match cell:
        case str():
            return [_element("td", cell)]
        case RowName():
            identifier = [" ", _element("code", cell.identifier)] if cell.identifier else []
            warnings = (_small_print(bind_units(warning), "flaw") for warning in cell.warnings)
            content = select_phrase(cell.name, "html"), *identifier, _small_print(cell.note), *warnings
            return [_element("th", *content, class_=name_class, scope="row", title=cell.tooltip)]
        case ShareBar():
            figure = _share_bar(cell) if cell.share_text else cell.label
            spreads = (_small_print(f"{label} {text}") for label, text in select(cell.spreads, "html"))
            return [_element("td", figure, *spreads, class_="range", data_label=heading)]
        case HeatCell():
            return [_heat_element("td", cell)]
        case list():
            return [_heat_element("td", part) for part in cell]


def _share_bar(bar: ShareBar) -> _Markup:
    share = bar.share or 0
    kind = "match" if is_match(share) else "short" if share < 1 - MATCH_TOLERANCE else "long"
    figures = _element("div", f"{bar.label} ", _element("b", bar.share_text), class_="figures")
    filled = _element("i", style=f"width:{min(share / FULL_BAR, 1):.1%}")
    return _element("div", figures, _element("div", filled, class_="bar"), class_=kind)


def _heat_element(tag: str, cell: HeatCell) -> _Markup:
    """Return a heat map's cell as an element, coloured by how far its ratio `share` is from 1.

    Its CSS class also adds a sign, so colour is not the only cue.
    """
    if cell.share is None:
        return _element(tag, cell.text, title=cell.tooltip)
    if is_match(cell.share):
        return _element(tag, cell.text, class_="even", title=cell.tooltip)
    opacity = 0.15 + 0.7 * min(abs(math.log(cell.share, _STRONGEST_HEAT_RATIO)), 1)
    kind = "under" if cell.share < 1 else "over"
    return _element(tag, cell.text, class_=kind, style=f"--heat:{opacity:.2f}", title=cell.tooltip)


def _legend_entry(entry: Swatch | HeatCell) -> _Markup:
    if isinstance(entry, HeatCell):
        return _heat_element("span", entry)
    return _element("span", _element("i", style=f"background:rgb{entry.colour}"), entry.meaning)


def _card(card: Card) -> _Markup:
    title = _element("h4", card.title, _small_print(card.subtitle))
    return _element("section", title, *map(_card_item, card.contents))


def _card_item(item: Thumbnail | ShareBar | str) -> str:
    match item:
        case Thumbnail():
            caption = _element("figcaption", item.caption, _small_print(item.note)) if item.caption else ""
            return _element("figure", _image(item.surface, item.description), caption)
        case ShareBar():
            return _share_bar(item) if item.share_text else _element("div", item.label, class_="figures")
        case str():
            return _small_print(item)


def _image(surface: pygame.Surface, description: str) -> _Markup:
    return _element(
        "img", alt=description, src="data:image/png;base64," + base64.b64encode(png_bytes(surface)).decode()
    )
