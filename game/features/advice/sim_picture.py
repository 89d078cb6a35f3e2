"""This module draws the advice on a simulator's settings, for the game's page and for a saved picture."""

from functools import lru_cache

import pygame

from ...render.pixels import new_surface
from ...ui.close_up import CLOSE_ARCMIN, make_close_up
from ...ui.layout import Box, ColumnSpec, Flow, TableLayout, draw_card, draw_label, paragraph_height_px
from ...ui.page import CARD
from ...ui.text import AMBER, GREEN, MUTED, NAVY, WHITE, Colour, line_height, text_width, wrap_text
from ...ui.widgets import draw_meter
from ...visibility.phrases import BACKGROUND_PHRASES, percent_text
from ...visibility.ranking import FULL_BAR, is_match
from . import sim_text
from .sim_advice import Advice, AdviceRow

_TOO_NEAR: Colour = (127, 178, 240)  # This marks a range that is shorter than a real pilot's.
_MAX_TIPS = 5  # Room for this many is reserved, so that the page does not jump as the tips are computed.
_NOTE_LINES = 4
_NO_ROOM = "The table and its pictures do not fit in this window. Make it larger, or press F11."


def advice_picture(advice: Advice) -> pygame.Surface:
    """Return the advice as a picture to save. It is wider if there is a third background."""
    surface = new_surface((300 + 450 * len(advice.backgrounds), 560 + 130 * len(sim_text.viewer_labels(advice))))
    surface.fill(NAVY)
    area = surface.get_rect().inflate(-64, -56)
    draw_advice(surface, area, advice, 20, [*sim_text.footnotes(advice), "Made by Tally."])
    return surface


def draw_advice(surface: pygame.Surface, area: pygame.Rect, advice: Advice, text_px: int, notes: list[str]) -> None:
    """Draw the title, the headline, the table of ranges and the tips, with the notes as small print at the bottom."""
    line_px = line_height(text_px)
    small_px = max(text_px * 5 // 6, min(text_px, 11))
    headline_px = text_px * 6 // 5
    flow = Flow(surface, area, text_px)
    flow.line(sim_text.title(advice), AMBER, bold=True, shorten=True)
    headline = Flow(surface, flow.take(2 * line_height(headline_px) + text_px // 2), headline_px)
    headline.skip(text_px // 4)
    ready = all(("sky", model) in advice.rows for model in advice.models)
    headline.paragraph(sim_text.headline(advice) if ready else "Working it out…", bold=True, max_lines=2)

    small_print = " ".join(notes)
    footer = flow.rest.cut_bottom(_NOTE_LINES * line_height(small_px))
    footer = footer.cut_bottom(paragraph_height_px(small_print, small_px, footer.width, _NOTE_LINES))
    Flow(surface, footer, small_px).paragraph(small_print, MUTED, max_lines=_NOTE_LINES)

    table_px = min(
        flow.rest.height - (_MAX_TIPS + 1) * line_px, line_px + 8 * text_px * len(sim_text.viewer_labels(advice))
    )
    _draw_table(surface, flow.take(table_px, gap_px=line_px // 2), advice, text_px, small_px)
    _draw_tips(surface, flow.rest, sim_text.tips(advice), text_px)


def _draw_tips(surface: pygame.Surface, area: Box, tips: dict[str, str], text_px: int) -> None:
    table = TableLayout(
        [ColumnSpec(text_width("Identify at 100.5°", text_px, True)), ColumnSpec()], line_height(text_px)
    )
    for (heading, tip), (_, (heading_cell, tip_cell)) in zip(tips.items(), table.rows(area, len(tips)), strict=True):
        draw_label(surface, heading, heading_cell, text_px, AMBER, bold=True)
        draw_label(surface, tip, tip_cell, text_px, shorten=True)


def _draw_table(surface: pygame.Surface, area: Box, advice: Advice, text_px: int, small_px: int) -> None:
    """Draw a row for each viewer and a column for each background, or a message if they do not fit."""
    viewers = sim_text.viewer_labels(advice)
    body = area.copy()
    header = body.cut_top(line_height(small_px) + 2)
    row_px = body.height // len(viewers)
    name_px = area.width * 24 // 100
    column_px = (area.width - name_px) // len(advice.backgrounds)
    if row_px < 2 * line_height(text_px) + text_px // 2 or column_px < 8 * small_px:
        Flow(surface, area, text_px).paragraph(_NO_ROOM, MUTED)
        return
    columns = [ColumnSpec(name_px), *(ColumnSpec(column_px - text_px // 2, text_px // 2) for _ in advice.backgrounds)]
    for background, cell in zip(advice.backgrounds, header.split(columns)[1:], strict=True):
        draw_label(surface, BACKGROUND_PHRASES[background].capitalize(), cell, small_px, MUTED, anchor="topleft")
    rows = TableLayout(columns, row_px - 3, gap_px=3).rows(body, len(viewers))
    for (model, (name, detail)), (row, (name_cell, *cells)) in zip(viewers.items(), rows, strict=True):
        draw_card(surface, row, CARD, text_px // 3)
        _draw_name(surface, name_cell.inflate(-text_px, 0), name, detail, text_px, small_px)
        for background, cell in zip(advice.backgrounds, cells, strict=True):
            if result := advice.rows.get((background, model)):
                side_px = min(cell.height, cell.width // 3)
                surface.blit(_thumbnail(result, side_px), cell.place(side_px, side_px, "midleft"))
                cell.cut_left(side_px)
                _draw_ranges(
                    surface, cell.inflate(-text_px, 0), sim_text.task_ranges(advice, background, model), text_px
                )
            else:
                draw_label(surface, "…", cell, text_px, MUTED)


def _draw_name(surface: pygame.Surface, cell: Box, name: str, detail: str, text_px: int, small_px: int) -> None:
    """Draw a viewer's name and any detail in closely spaced lines, centred vertically in the cell."""
    lines = [(line, text_px, WHITE) for line in wrap_text(name, text_px, cell.width, max_lines=2)]
    if detail:
        lines.append((detail, small_px, MUTED))
    block = cell.place(cell.width, sum(size_px * 6 // 5 for _, size_px, _ in lines), "midleft").move(0, -1)
    for line, size_px, colour in lines:
        draw_label(surface, line, block.cut_top(size_px * 6 // 5), size_px, colour, anchor="topleft")


def _draw_ranges(surface: pygame.Surface, area: Box, ranges: list[tuple[str, str, float | None]], text_px: int) -> None:
    """Draw two rows, each from a task's name, its range as text, and that range over a real pilot's, if known."""
    bar_px = max(text_px // 5, 2)
    row_px = min(line_height(text_px) + bar_px + text_px // 3, area.height // 2)
    columns = ColumnSpec(text_width("Identify  ", text_px)), ColumnSpec()
    rows = area.place(area.width, 2 * row_px, "midleft").rows(len(ranges), height_px=row_px)
    for (task, range_text, ratio), row in zip(ranges, rows, strict=True):
        task_cell, range_cell = row.cut_top(line_height(text_px)).split(columns)
        draw_label(surface, task, task_cell, text_px, MUTED)
        draw_label(surface, range_text, range_cell, text_px)
        if ratio is not None:
            colour = GREEN if is_match(ratio) else _TOO_NEAR if ratio < 1 else AMBER
            draw_label(surface, percent_text(ratio), range_cell, text_px, colour, bold=True, anchor="midright")
            bar = row.cut_top(bar_px)
            draw_meter(surface, bar, ratio / FULL_BAR, colour)
            surface.fill(WHITE, (bar.centerx, bar.top, max(bar_px // 2, 1), bar_px + 2))


@lru_cache(maxsize=16)
def _thumbnail(row: AdviceRow, side_px: int) -> pygame.Surface:
    """Return a close-up of the aircraft. Whole-number scaling comes first, so that its pixels stay sharp."""
    picture = make_close_up(row.picture, CLOSE_ARCMIN).surface
    return pygame.transform.smoothscale(
        pygame.transform.scale_by(picture, 1 + side_px // picture.width), (side_px, side_px)
    )
