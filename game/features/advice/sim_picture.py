"""This module draws the advice on a simulator's settings, for the game's page and for a saved picture."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import pygame

from ...render.pixels import new_surface
from ...ui.close_up import CLOSE_ARCMIN, make_close_up
from ...ui.layout import Box, ColumnSpec, Flow, TableLayout, draw_card, draw_label, paragraph_height_px
from ...ui.page import CARD
from ...ui.text import AMBER, GREEN, MUTED, NAVY, WHITE, Colour, line_height, text_width, wrap_text
from ...ui.widgets import draw_meter
from ...visibility.phrases import BACKGROUND_PHRASES
from ...visibility.ranking import FULL_BAR, is_match
from . import sim_text
from .sim_advice import Advice, AdviceRow
from .sim_steps import Recommendation, recommendation

_SHORT_RANGE: Colour = (127, 178, 240)  # This marks a range that is shorter than a real pilot's.
_UNCERTAIN: Colour = (104, 118, 140)  # This marks the part of a bar that only some of the bounding models reach.
_MAX_TIPS = 3  # Room for this many is reserved, so that the page does not jump as the tips are computed.
_MAX_LINES = 6  # No step or note needs more lines than this in a window of a usable size.
_MIN_TEXT_PX = 10
_NO_ROOM = "The table and its pictures do not fit in this window. Make it larger, or press F11."


def advice_picture(advice: Advice) -> pygame.Surface:
    """Return the advice as a picture to save. It is wider if there is a third background."""
    text_px = 20
    margin_px = 32
    width_px = 300 + 450 * len(advice.backgrounds)
    recommended = recommendation(advice)
    steps_px = _recommendation_height_px(recommended, text_px, width_px - 2 * margin_px)
    figures_px = 240 + 120 * len(sim_text.viewer_labels(advice))
    surface = new_surface((width_px, 2 * margin_px + line_height(text_px) + steps_px + text_px + figures_px))
    surface.fill(NAVY)
    area = Box(surface.get_rect()).inflate(-2 * margin_px, -2 * margin_px)
    draw_title(surface, area, advice, text_px)
    draw_recommendation(surface, area.cut_top(steps_px, gap_px=text_px), recommended, text_px)
    notes = [*sim_text.assumptions(advice), *sim_text.table_notes(advice), "Made by Tally."]
    draw_small_print(surface, area, notes, text_px)
    draw_figures(surface, area, advice, text_px)
    return surface


def draw_title(surface: pygame.Surface, area: Box, advice: Advice, text_px: int) -> None:
    """Cut a line from the top of the area, and draw the advice's title in it."""
    line = area.cut_top(line_height(text_px))
    draw_label(surface, sim_text.title(advice), line, text_px, AMBER, bold=True, shorten=True)


def draw_small_print(surface: pygame.Surface, area: Box, notes: Sequence[str], text_px: int) -> None:
    """Cut a strip from the bottom of the area, and draw the notes in it as one paragraph."""
    text = " ".join(notes)
    small_px = _small_px(text_px)
    strip = area.cut_bottom(paragraph_height_px(text, small_px, area.width, _MAX_LINES), gap_px=text_px // 2)
    Flow(surface, strip, small_px).paragraph(text, MUTED, max_lines=_MAX_LINES)


def draw_recommendation(surface: pygame.Surface, area: Box, recommended: Recommendation, text_px: int) -> None:
    """Draw the headline, the steps and any lines for a config file, in smaller text if they would not fit."""
    while text_px > _MIN_TEXT_PX and _recommendation_height_px(recommended, text_px, area.width) > area.height:
        text_px -= 1
    flow = Flow(surface, area, text_px)
    flow.skip(text_px // 2)
    flow.paragraph(recommended.headline, size_px=_headline_px(text_px), bold=True, max_lines=2, gap_px=text_px * 2 // 3)
    _draw_steps(surface, flow, recommended.steps, text_px, gap_px=text_px // 2)
    if recommended.config_lines:
        card = flow.take(len(recommended.config_lines) * line_height(text_px) + text_px)
        card.cut_left(_heading_width_px(text_px))
        lines = Flow(surface, draw_card(surface, card, CARD, text_px // 3, (2 * text_px, text_px)), text_px)
        for line in recommended.config_lines:
            lines.line(line, GREEN, shorten=True)


def _recommendation_height_px(recommended: Recommendation, text_px: int, width_px: int) -> int:
    headline_px = _headline_px(text_px)
    height_px = len(wrap_text(recommended.headline, headline_px, width_px, True, 2)) * line_height(headline_px)
    height_px += text_px // 2 + text_px * 2 // 3
    for text in recommended.steps.values():
        height_px += _step_height_px(text, text_px, width_px) + text_px // 2
    if recommended.config_lines:
        height_px += len(recommended.config_lines) * line_height(text_px) + text_px
    return height_px


def draw_figures(surface: pygame.Surface, area: Box, advice: Advice, text_px: int) -> None:
    """Draw the table of ranges, and under it what another distance or resolution would gain."""
    line_px = line_height(text_px)
    flow = Flow(surface, area, text_px)
    table_px = min(
        area.height - _MAX_TIPS * line_px - line_px // 2, line_px + 8 * text_px * len(sim_text.viewer_labels(advice))
    )
    _draw_table(surface, flow.take(table_px, gap_px=line_px // 2), advice, text_px, _small_px(text_px))
    _draw_steps(surface, flow, sim_text.screen_tips(advice), text_px, gap_px=0)


def _small_px(text_px: int) -> int:
    return max(text_px * 5 // 6, min(text_px, 11))


def _headline_px(text_px: int) -> int:
    return text_px * 3 // 2


def _heading_width_px(text_px: int) -> int:
    return text_width("Search at 100.5°  ", text_px, True)


def _step_height_px(text: str, text_px: int, width_px: int) -> int:
    return paragraph_height_px(text, text_px, width_px - _heading_width_px(text_px), _MAX_LINES)


def _draw_steps(surface: pygame.Surface, flow: Flow, steps: Mapping[str, str], text_px: int, gap_px: int) -> None:
    """Draw each heading with its wrapped text beside it."""
    for heading, text in steps.items():
        row = flow.take(_step_height_px(text, text_px, flow.rest.width), gap_px)
        Flow(surface, row.cut_left(_heading_width_px(text_px)), text_px).line(heading, AMBER, bold=True)
        Flow(surface, row, text_px).paragraph(text)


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
    for (option, (name, detail)), (row, (name_cell, *cells)) in zip(viewers.items(), rows, strict=True):
        draw_card(surface, row, CARD, text_px // 3)
        _draw_name(surface, name_cell.inflate(-text_px, 0), name, detail, text_px, small_px)
        for background, cell in zip(advice.backgrounds, cells, strict=True):
            if (background, advice.models[-1]) in advice.rows:  # This row is the last to be computed.
                result = advice.rows[background, option.model if option else None]
                side_px = min(cell.height, cell.width // 4)
                surface.blit(_thumbnail(result, side_px), cell.place(side_px, side_px, "midleft"))
                cell.cut_left(side_px)
                _draw_ranges(
                    surface, cell.inflate(-text_px, 0), sim_text.task_ranges(advice, background, option), text_px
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


def _draw_ranges(surface: pygame.Surface, area: Box, ranges: list[sim_text.TaskRange], text_px: int) -> None:
    """Draw a row for each task. Its bar is solid up to the smallest share, and faint from there to the largest."""
    bar_px = max(text_px // 5, 2)
    row_px = min(line_height(text_px) + bar_px + text_px // 3, area.height // 2)
    if text_width("Aspect  10.0–10.0 nm  100–100%", text_px, True) > area.width:
        text_px = _small_px(text_px)
    columns = ColumnSpec(text_width("Aspect  ", text_px)), ColumnSpec()
    rows = area.place(area.width, 2 * row_px, "midleft").rows(len(ranges), height_px=row_px)
    for (task, range_text, shares), row in zip(ranges, rows, strict=True):
        task_cell, range_cell = row.cut_top(line_height(text_px)).split(columns)
        draw_label(surface, task, task_cell, text_px, MUTED)
        if shares:
            colours = {GREEN if is_match(share) else _SHORT_RANGE if share < 1 else AMBER for share in shares}
            colour = colours.pop() if len(colours) == 1 else WHITE
            text = sim_text.shares_text(shares)
            range_cell.width -= draw_label(
                surface, text, range_cell, text_px, colour, bold=True, anchor="midright"
            ).width
            bar = row.cut_top(bar_px)
            draw_meter(surface, bar, max(shares) / FULL_BAR, _UNCERTAIN)
            surface.fill(colour, bar.move_to(width=round(bar.width * min(min(shares) / FULL_BAR, 1))))
            surface.fill(WHITE, (bar.centerx, bar.top, max(bar_px // 2, 1), bar_px + 2))
        draw_label(surface, range_text, range_cell, text_px, shorten=True)


@lru_cache(maxsize=16)
def _thumbnail(row: AdviceRow, side_px: int) -> pygame.Surface:
    """Return a close-up of the aircraft. Whole-number scaling comes first, so that its pixels stay sharp."""
    picture = make_close_up(row.picture, CLOSE_ARCMIN).surface
    return pygame.transform.smoothscale(
        pygame.transform.scale_by(picture, 1 + side_px // picture.width), (side_px, side_px)
    )
