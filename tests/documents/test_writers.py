"""These tests check that one document comes out correctly as text and as HTML."""

import subprocess
import sys
from html.parser import HTMLParser
from operator import itemgetter

import pygame
from places import ROOT

from game.documents.html import as_html
from game.documents.model import (
    ByFormat,
    Card,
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
    RowName,
    ShareBar,
    SpreadNote,
    Swatch,
    Thumbnail,
)
from game.documents.text import as_text


def text_of(*blocks):
    return as_text(Document(blocks))


def html_of(*blocks):
    return as_html(Document(blocks)).split("<main>")[1].split("</main>")[0].replace("\n", "")


def test_text_separates_blocks_but_not_the_members_of_a_group():
    section = DocumentSection(
        "Title", Group(Heading("Head", 3), Paragraph("One.", "Two.")), Definitions({"a": "x", "bcd": "y"})
    )
    assert text_of(section, Paragraph(), Lines("  kept")) == "Head\nOne.\nTwo.\n\na    x\nbcd  y\n\n  kept\n"
    assert html_of(section).startswith("<h2>Title</h2><h3>Head</h3><p>One. Two.</p><dl><div><dt>a</dt><dd>x</dd>")


def test_blocks_phrases_and_columns_can_differ_by_format():
    table = DataTable([DataColumn("A", str), ByFormat(html=DataColumn("B", str))], [7])
    blocks = ByFormat(text=Paragraph("plain")), Paragraph("both", ByFormat(text="t", html="h")), table
    assert text_of(*blocks) == "plain\n\nboth\nt\n\nA\n7\n"
    assert html_of(*blocks).startswith("<p>both h</p><table><thead><tr><th>A</th><th>B</th></tr>")


def test_a_range_stays_on_a_line_with_its_unit():
    assert text_of(Paragraph("x" * 95 + " 3.5 nm")) == "x" * 95 + "\n3.5 nm\n"
    assert html_of(Paragraph("3.5 nm", bind_units=True)) == "<p>3.5\N{NO-BREAK SPACE}nm</p>"


def test_a_share_bar_is_columns_in_text_and_a_bar_in_html():
    bars = [
        ShareBar("4 nm", spreads=[SpreadNote("People", "3–5")]),
        ShareBar("2 nm", 0.5, "50%", [SpreadNote("People", "1–3")]),
    ]
    table = DataTable([DataColumn("See", lambda bar: bar)], bars)
    assert text_of(table) == " See       People\n4 nm          3–5\n2 nm  50%     1–3\n"
    assert html_of(table).count('class="bar"') == 1
    assert 'class="short"' in html_of(table)
    assert "width:25.0%" in html_of(table)


def test_a_long_name_in_a_ranking_gets_its_own_line():
    columns = [DataColumn(heading, itemgetter(index)) for index, heading in enumerate(("", "Model", "Far"))]
    table = DataTable(columns, [("1", "a", "9"), ("2", "n" * 95, "8")], "ranking")
    assert text_of(table).splitlines() == ["    Model  Far", " 1  a        9", " 2  " + "n" * 95, "             8"]


def test_a_wide_heat_map_is_split_in_text_and_coloured_in_html():
    cells = [HeatCell("33%", 1 / 3), HeatCell("100%", 1)]
    columns = [DataColumn(letter * 40, lambda row: cells, subheadings=("D", "A")) for letter in "abc"]
    table = DataTable([DataColumn("", RowName, align_left=True), *columns], ["dot"], "grouped heat map")
    pair = ["33/100"]
    expected = [["a" * 40, "b" * 40], ["dot", *pair, *pair], [], ["c" * 40], ["dot", *pair]]
    assert [line.split() for line in text_of(table).splitlines()] == expected
    assert html_of(table).count('<td class="under" style="--heat:0.85">33%</td><td class="even">100%</td>') == 3


def test_text_draws_no_pictures_and_does_not_import_pygame():
    script = """
import sys
from game.documents.model import Document, Figure, Gallery, Paragraph
from game.documents.text import as_text
print(as_text(Document([Figure(lambda: 1 / 0, ""), Paragraph("a"), Gallery(lambda: 1 / 0)])), "pygame" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True, cwd=ROOT) == "a\n False\n"


def test_every_string_is_escaped():
    name = '"><script>\x1b[2J'
    surface = pygame.Surface((1, 1))
    bar = ShareBar(name, 1, name, [SpreadNote(name, name)])
    heat = HeatCell(name, 2, name)
    cells = [RowName(name, name, name, [name], name), name, bar, heat, [heat]]
    columns = [DataColumn(name, itemgetter(index), note=name, subheadings=[name]) for index in range(len(cells))]
    body = [
        DocumentSection(name, Heading(name, 3), Paragraph(name), Lines(name), Legend([heat, Swatch((0, 0, 0), name)])),
        *(Definitions({name: f"{name} --size"}, boxed) for boxed in (True, False)),
        *(DataTable(columns, [cells], layout) for layout in ("plain", "ranking", "heat map", "grouped heat map")),
        Figure(lambda: surface, name),
        Gallery(lambda: [Card(name, [Thumbnail(surface, name, name, name), bar, ShareBar(name), name], name)]),
    ]
    document = Document(body, title=name)
    assert "\x1b" not in as_text(document)
    page = as_html(document)
    assert "<script" not in page
    assert "&amp;" not in page  # Nothing is escaped twice.
    descriptions = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: descriptions.extend(
        text for key, text in attributes if key == "alt"
    )
    parser.feed(page)
    assert descriptions == [name, name]
