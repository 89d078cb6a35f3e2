"""These tests compare the layout kit with rectangles worked out by hand."""

import pygame
import pytest

from game.ui.layout import Box, ColumnSpec, Flow, RowStyle, TableLayout, draw_card, draw_label, paragraph_height_px
from game.ui.text import AMBER, RED, SLATE, text_width

BLACK = (0, 0, 0)
LONG_TEXT = "many words " * 40


def colour_at(surface, x_px, y_px):
    return tuple(surface.get_at((x_px, y_px)))[:3]


def painted(surface):
    """Return the rectangle round all pixels that are not black."""
    surface.set_colorkey(BLACK)
    return surface.get_bounding_rect()


@pytest.mark.parametrize(
    ("side", "strip", "rest"),
    [
        ("top", (10, 20, 100, 7), (10, 30, 100, 40)),
        ("bottom", (10, 63, 100, 7), (10, 20, 100, 40)),
        ("left", (10, 20, 7, 50), (20, 20, 90, 50)),
        ("right", (103, 20, 7, 50), (10, 20, 90, 50)),
    ],
)
def test_a_cut_returns_the_strip_and_removes_it_with_its_gap(side, strip, rest):
    box = Box(10, 20, 100, 50)
    assert getattr(box, f"cut_{side}")(7, gap_px=3) == strip
    assert box == rest


def test_a_placed_box_is_aligned_at_its_anchor():
    box = Box(10, 20, 100, 50)
    assert box.place(20, 10) == (50, 40, 20, 10)
    assert box.place(20, 10, "bottomright") == (90, 60, 20, 10)
    assert box.place(200, 10, "midtop") == (-40, 20, 200, 10)


def test_equal_cells_leave_spare_pixels_at_the_end_unless_justified():
    box = Box(0, 0, 102, 45)
    assert box.columns(3, 5) == [(0, 0, 30, 45), (35, 0, 30, 45), (70, 0, 30, 45)]
    assert [column.left for column in box.columns(3, 5, justify=True)] == [0, 35, 72]
    assert box.rows(2, 4) == [(0, 0, 102, 20), (0, 24, 102, 20)]
    assert box.rows(2, 4, height_px=50) == [(0, 0, 102, 50), (0, 54, 102, 50)]
    assert box.grid(2, 2, 4) == [(0, 0, 49, 20), (53, 0, 49, 20), (0, 24, 49, 20), (53, 24, 49, 20)]
    assert box.halves() == ((0, 0, 102, 22), (0, 22, 102, 23))
    assert box.rows(0) == box.columns(0, justify=True) == []
    assert box == (0, 0, 102, 45)


def test_columns_with_no_width_share_the_remainder():
    cells = Box(0, 0, 100, 9).split(
        [ColumnSpec(20, 4), ColumnSpec(), ColumnSpec(None, 6), ColumnSpec(0), ColumnSpec(10)]
    )
    assert [(cell.left, cell.width) for cell in cells] == [(0, 20), (24, 30), (54, 30), (90, 0), (90, 10)]


def test_a_card_has_round_corners_an_outline_and_padding():
    surface = pygame.Surface((100, 100))
    assert draw_card(surface, pygame.Rect(10, 10, 60, 40), SLATE, 8, (20, 10), (AMBER, 2)) == (20, 15, 40, 30)
    assert [colour_at(surface, 40, y_px) for y_px in (9, 10, 11, 12)] == [BLACK, AMBER, AMBER, SLATE]
    assert colour_at(surface, 10, 10) == BLACK


def test_a_label_is_aligned_in_its_cell_and_shortened_only_on_request():
    surface = pygame.Surface((300, 100))
    cell = pygame.Rect(100, 20, 80, 40)
    assert draw_label(surface, "Hi", cell, 12, anchor="bottomright").bottomright == (180, 60)
    assert 60 < draw_label(surface, LONG_TEXT, cell, 12, shorten=True).width <= 80
    assert cell.contains(painted(surface))
    assert draw_label(surface, LONG_TEXT, cell, 12).width == text_width(LONG_TEXT, 12)


def test_a_flow_puts_each_piece_under_the_last():
    """Lines of 12 px and 25 px text are 16 px and 34 px high."""
    area = pygame.Rect(10, 5, 200, 300)
    flow = Flow(pygame.Surface((300, 400)), area, 12)
    assert flow.line("Title", size_px=25, gap_px=6).topleft == (10, 5)
    assert flow.take(20, gap_px=5) == (10, 45, 200, 20)
    flow.paragraph(LONG_TEXT, max_lines=3, gap_px=2)
    flow.paragraph("")
    assert flow.rest == (10, 120, 200, 185)
    assert area == (10, 5, 200, 300)
    assert paragraph_height_px(LONG_TEXT, 12, 200, 3) == 48
    assert paragraph_height_px("Short", 12, 200, 3) == 16


def test_a_paragraph_stays_in_the_unused_area():
    surface = pygame.Surface((300, 300))
    flow = Flow(surface, pygame.Rect(50, 50, 100, 40), 12, centred=True)
    flow.paragraph(LONG_TEXT)
    assert flow.rest.top == 82
    assert pygame.Rect(50, 50, 100, 34).contains(painted(surface))
    assert flow.line("Hi").midtop == (100, 82)


def test_a_table_stripes_its_rows_and_highlights_one():
    surface = pygame.Surface((120, 100))
    table = TableLayout([ColumnSpec(30, 5), ColumnSpec()], row_px=18, gap_px=2)
    style = RowStyle(0, (RED, None), AMBER, outset_px=(10, 0))
    rows = table.draw_rows(surface, pygame.Rect(10, 10, 100, 0), 4, style, highlighted=3)
    assert rows[1] == ((10, 30, 100, 18), [(10, 30, 30, 18), (45, 30, 65, 18)])
    assert [colour_at(surface, 5, y_px) for y_px in (10, 28, 30, 50, 70)] == [RED, BLACK, BLACK, RED, AMBER]
    assert painted(surface) == (5, 10, 110, 78)
    assert (table.height_px(4), table.height_px(0)) == (78, 0)


def test_a_page_can_be_laid_out_in_one_pixel():
    surface = pygame.Surface((1, 1))
    flow = Flow(surface, draw_card(surface, surface.get_rect(), SLATE, 6, (24, 24), (AMBER, 2)), 12)
    flow.line("Title", shorten=True)
    flow.paragraph(LONG_TEXT)
    for cell in flow.rest.grid(3, 2, 6):
        (row,) = TableLayout([ColumnSpec(), ColumnSpec(40)], cell.height).draw_rows(surface, cell, 1, RowStyle(4), 0)
        draw_label(surface, "Cell", row.cells[0], 12, shorten=True)
    assert flow.rest.size == (-23, -55)
