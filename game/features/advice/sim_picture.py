"""Paints the advice, for the game's page and for a saved picture."""

from functools import lru_cache

import pygame

from ...render.pixels import new_surface
from ...ui.close_up import CLOSE_ARCMIN, enlarged
from ...ui.page import CARD
from ...ui.text import AMBER, GREEN, MUTED, NAVY, WHITE, Colour, fit, line_height, width_of, wrap, write
from ...ui.widgets import meter, paragraph
from ...visibility.phrases import BEHIND, percent
from ...visibility.ranking import FULL_BAR, is_match
from . import sim_text
from .sim_advice import Advice, AdviceRow

_SHORT: Colour = (127, 178, 240)
_TIPS = 5  # at most; their room is kept while they are worked out
_NOTE_LINES = 4
_NO_ROOM = "The table and its pictures do not fit in this window. Make it larger, or press F11."


def advice_picture(advice: Advice) -> pygame.Surface:
    surface = new_surface((1200, 560 + 130 * len(sim_text.viewers(advice))))
    surface.fill(NAVY)
    area = surface.get_rect().inflate(-64, -56)
    draw_advice(surface, area, advice, 20, [*sim_text.small_print(advice), "Made by Tally."])
    return surface


def draw_advice(surface: pygame.Surface, area: pygame.Rect, advice: Advice, text_px: int, notes: list[str]) -> None:
    step_px = line_height(text_px)
    small_px = max(text_px * 5 // 6, min(text_px, 11))
    lead_px = text_px * 6 // 5
    top_px = write(
        surface, fit(sim_text.title(advice), text_px, area.width, True), area.topleft, text_px, AMBER, True
    ).bottom
    ready = all(("sky", model) in advice.rows for model in advice.models)
    lead = wrap(sim_text.headline(advice) if ready else "Working it out…", lead_px, area.width, True, 2)
    for number, line in enumerate(lead):
        write(surface, line, (area.left, top_px + text_px // 4 + number * line_height(lead_px)), lead_px, WHITE, True)
    top_px += 2 * line_height(lead_px) + text_px // 2

    small = wrap(" ".join(notes), small_px, area.width, most=_NOTE_LINES)
    small_top_px = area.bottom - len(small) * line_height(small_px)
    for number, line in enumerate(small):
        write(surface, line, (area.left, small_top_px + number * line_height(small_px)), small_px, MUTED)

    room_px = area.bottom - _NOTE_LINES * line_height(small_px) - (_TIPS + 1) * step_px - top_px
    table = pygame.Rect(
        area.left, top_px, area.width, min(room_px, step_px + 8 * text_px * len(sim_text.viewers(advice)))
    )
    _draw_table(surface, table, advice, text_px, small_px)
    left_px = area.left + width_of("Identify at 100.5°", text_px, True)
    for number, (heading, tip) in enumerate(sim_text.tips(advice).items()):
        y_px = table.bottom + step_px // 2 + number * step_px
        write(surface, heading, (area.left, y_px), text_px, AMBER, True)
        write(surface, fit(tip, text_px, area.right - left_px), (left_px, y_px), text_px)


def _draw_table(surface: pygame.Surface, table: pygame.Rect, advice: Advice, text_px: int, small_px: int) -> None:
    viewers = sim_text.viewers(advice)
    head_px = line_height(small_px) + 2
    row_px = (table.height - head_px) // len(viewers)
    name_px = table.width * 24 // 100
    column_px = (table.width - name_px) // len(advice.backgrounds)
    if row_px < 2 * line_height(text_px) + text_px // 2 or column_px < 8 * small_px:
        paragraph(surface, _NO_ROOM, table, text_px, MUTED)
        return
    for row, (model, (name, about)) in enumerate(viewers.items()):
        band = pygame.Rect(table.left, table.top + head_px + row * row_px, table.width, row_px - 3)
        pygame.draw.rect(surface, CARD, band, border_radius=text_px // 3)
        lines = [(line, text_px, WHITE) for line in wrap(name, text_px, name_px - text_px, most=2)]
        lines += [(about, small_px, MUTED)] * bool(about)
        y_px = band.centery - sum(size_px * 6 // 5 for _, size_px, _ in lines) // 2 - 1
        for line, size_px, colour in lines:
            write(surface, line, (band.left + text_px // 2, y_px), size_px, colour)
            y_px += size_px * 6 // 5
        for column, background in enumerate(advice.backgrounds):
            cell = band.move_to(left=table.left + name_px + column * column_px, width=column_px - text_px // 2)
            if not row:
                write(surface, BEHIND[background].capitalize(), (cell.left, table.top), small_px, MUTED)
            if found := advice.rows.get((background, model)):
                side_px = min(cell.height, cell.width // 3)
                surface.blit(_thumbnail(found, side_px), (cell.left, cell.centery - side_px // 2))
                figures = cell.move_to(left=cell.left + side_px + text_px // 2, width=cell.width - side_px - text_px)
                _draw_figures(surface, figures, sim_text.cell(advice, background, model), text_px)
            else:
                write(surface, "…", cell.midleft, text_px, MUTED, anchor="midleft")


def _draw_figures(
    surface: pygame.Surface, area: pygame.Rect, figures: list[tuple[str, str, float | None]], text_px: int
) -> None:
    bar_px = max(text_px // 5, 2)
    each_px = min(line_height(text_px) + bar_px + text_px // 3, area.height // 2)
    for number, (task, reach, share) in enumerate(figures):
        y_px = area.centery + (number - 1) * each_px
        write(surface, task, (area.left, y_px), text_px, MUTED)
        bottom_px = write(surface, reach, (area.left + width_of("Identify  ", text_px), y_px), text_px).bottom
        if share is not None:
            colour = GREEN if is_match(share) else _SHORT if share < 1 else AMBER
            write(surface, percent(share), (area.right, y_px), text_px, colour, True, "topright")
            meter(surface, bar := pygame.Rect(area.left, bottom_px, area.width, bar_px), share / FULL_BAR, colour)
            surface.fill(WHITE, (bar.centerx, bar.top, max(bar_px // 2, 1), bar_px + 2))


@lru_cache(maxsize=16)
def _thumbnail(row: AdviceRow, side_px: int) -> pygame.Surface:
    picture = enlarged(row.picture, CLOSE_ARCMIN).surface
    return pygame.transform.smoothscale(
        pygame.transform.scale_by(picture, 1 + side_px // picture.width), (side_px, side_px)
    )
