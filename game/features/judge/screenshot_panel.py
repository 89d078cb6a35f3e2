"""This module draws one screenshot on the judge's page: its name, the picture, the loupe and the answer card.

The card says how well the player and a real pilot see the aircraft.
"""

import math

import pygame

from ...core.arrays import clamp
from ...core.errors import printable
from ...core.formatting import upper_first
from ...optics.screen import Screen
from ...ui.hud.marks import draw_crosshair, draw_loupe
from ...ui.layout import Box, ColumnSpec, Flow, TableLayout, draw_card, draw_label
from ...ui.page import CARD
from ...ui.text import AMBER, GREEN, MUTED, NAVY, RED, WHITE, Colour, line_height, text_width
from ...ui.widgets import Point
from .analysis import ScreenshotAnalysis
from .image_viewer import ImageViewer
from .phrases import aspect_text, margin_text, outline_text, verdict_sentences
from .selection import NothingThereError, Selection

_MARGIN_LINES = 2
_VERDICT_EM = 90  # The card has enough lines for a verdict of this length, beside the close-up.
_WIDE_CARD_EM = 32  # In a wider card, the close-up has the full height. An em is the size of the text.
_UNMEASURED_SIZE_PX = 16  # The close-up assumes an aircraft of this size until it has been measured.
_CLOSE_UP_BORDER_PX = 3  # The close-up shows at least this much of the picture around the aircraft.
_NOTHING_FOUND = "Nothing stands out there. Drag a box round the aircraft, or add the same view without the aircraft."


def draw_picture(surface: pygame.Surface, analysis: ScreenshotAnalysis, box: pygame.Rect | None, text_px: int) -> None:
    """Draw a screenshot, with either the box that the player is drawing or a frame round the measured aircraft."""
    viewer = analysis.viewer
    viewer.draw(surface)
    if box:
        drawn = viewer.to_window(box).clip(viewer.rect)
        pygame.draw.rect(surface, NAVY, drawn.inflate(4, 4), 1)  # The dark edge shows against cloud and snow.
        pygame.draw.rect(surface, WHITE, drawn.inflate(2, 2), 1)
    elif analysis.measurement:
        outline = viewer.to_window(analysis.measurement.outline)
        if viewer.rect.collidepoint(outline.center):
            pygame.draw.rect(surface, AMBER, outline.inflate(text_px, text_px).clip(viewer.rect), 1, text_px // 4)


def draw_name(
    surface: pygame.Surface,
    area: Box,
    analysis: ScreenshotAnalysis,
    screen: Screen | None,
    colour: Colour,
    text_px: int,
) -> None:
    """Draw a screenshot's name, and whether it is a crop. `screen` showed it, and is None until that is known."""
    name = analysis.shot.name
    if analysis.empty_shot:
        name += f" less {analysis.empty_shot.name}"
    if analysis.reversed_shot:
        name += f", reversed in {analysis.reversed_shot.name}"
    note = ""
    if screen:
        note = (
            " · a whole screen"
            if screen.size_px == analysis.shot.surface.size
            else f" · a crop from {screen.size_text}"
        )
    area.cut_right(min(text_width(note, text_px), area.width // 2))
    drawn = draw_label(surface, printable(name), area, text_px, colour, bold=True, anchor="topleft", shorten=True)
    area.cut_left(drawn.width)
    draw_label(surface, note, area, text_px, MUTED, anchor="topleft")


def draw_pointer_loupe(surface: pygame.Surface, viewer: ImageViewer, pointer_px: Point, text_px: int) -> None:
    """Draw a magnifier to the right of the pointer, or to its left if there is no room, and above the answer."""
    side_px = 13 * text_px
    gap_px = 2 * text_px
    direction = 1 if pointer_px[0] + gap_px + side_px < surface.width else -1
    loupe = Box(pointer_px, (0, 0)).place(side_px, side_px).move(direction * (side_px // 2 + gap_px), 0)
    loupe.clamp_ip(surface.get_rect(height=max(viewer.rect.bottom, side_px)))
    factor = max(text_px // 6, round(3 * viewer.scale))
    draw_loupe(surface, viewer.magnified(viewer.to_picture(pointer_px), side_px, factor), loupe, factor, text_px)
    draw_crosshair(surface, loupe.center, text_px)


def answer_card_height_px(text_px: int, width_px: int) -> int:
    verdict_lines = clamp(math.ceil(_VERDICT_EM * text_px / max(width_px, 1)), 2, 4)
    return (_MARGIN_LINES + verdict_lines) * line_height(text_px) + text_px


def draw_answer_card(
    surface: pygame.Surface, card: Box, analysis: ScreenshotAnalysis, missing: str, text_px: int
) -> None:
    """Draw a close-up of the clicked aircraft beside either its margins and their meaning, or an error.

    `missing` is shown in place of a margin that cannot be worked out yet.
    """
    inner = draw_card(surface, card, CARD, text_px // 3, padding_px=(text_px, text_px))
    margins_px = _MARGIN_LINES * line_height(text_px)
    gap_px = text_px * 2 // 3
    wide = card.width > _WIDE_CARD_EM * text_px
    beside = inner.copy()
    if analysis.selection:
        side_px = inner.height if wide else margins_px - text_px // 4
        surface.blit(_close_up(analysis, analysis.selection, side_px), beside.cut_left(side_px, gap_px))
        beside.cut_right(text_px - gap_px)
    if analysis.error:
        Flow(surface, beside, text_px).paragraph(_error_text(analysis), RED)
        return

    _draw_margins(surface, beside.move_to(width=card.right - beside.left), analysis, missing, text_px)
    explanation = Flow(surface, beside if wide else inner, text_px)
    explanation.skip(margins_px)
    measurement = analysis.measurement
    if measurement and (real_pilot := analysis.real_pilot):
        explanation.paragraph(" ".join(verdict_sentences(measurement.margin, real_pilot)))
    elif measurement:
        explanation.paragraph(f"It is {outline_text(measurement)}.", MUTED)


def _close_up(analysis: ScreenshotAnalysis, selection: Selection, side_px: int) -> pygame.Surface:
    """Return a square that shows the whole measured aircraft, or the place of the click if there is no measurement."""
    if measurement := analysis.measurement:
        centre_px = measurement.outline.center
        size_px = max(measurement.outline.size)
    else:
        centre_px = selection.rect.center
        size_px = _UNMEASURED_SIZE_PX
    shown_px = size_px + 2 * _CLOSE_UP_BORDER_PX
    if shown_px > side_px:
        return pygame.transform.smoothscale(analysis.viewer.magnified(centre_px, shown_px, 1), (side_px, side_px))
    return analysis.viewer.magnified(centre_px, side_px, side_px // shown_px)


def _error_text(analysis: ScreenshotAnalysis) -> str:
    if isinstance(analysis.error, NothingThereError) and not analysis.empty_shot:
        return _NOTHING_FOUND
    message = printable(str(analysis.error))
    return upper_first(message)


def _draw_margins(surface: pygame.Surface, area: Box, analysis: ScreenshotAnalysis, missing: str, text_px: int) -> None:
    """Draw a row for the player and a row for a real pilot, each with a margin or the reason why there is none."""
    margins = {"You": analysis.measurement, "Real pilot": analysis.real_pilot}
    reason = "working it out…" if analysis.busy else missing
    names_px = max(text_width(name, text_px) for name in margins)
    table = TableLayout([ColumnSpec(names_px, text_px * 2 // 3), ColumnSpec()], line_height(text_px))
    for (name, result), row in zip(margins.items(), table.rows(area, _MARGIN_LINES), strict=True):
        name_cell, margin_cell = row.cells
        draw_label(surface, name, name_cell, text_px, WHITE)
        if result is None:
            draw_label(surface, reason, margin_cell, text_px, MUTED, shorten=True)
            continue
        texts = [(margin_text(result.margin, result.bounds), result.margin)]
        if result.aspect_margin is not None:
            texts.append((aspect_text(result.aspect_margin), result.aspect_margin))
        for text, margin in texts:
            colour = GREEN if margin >= 1 else RED
            drawn = draw_label(surface, text, margin_cell, text_px, colour, bold=True, shorten=True)
            margin_cell.cut_left(drawn.width, gap_px=text_px)
