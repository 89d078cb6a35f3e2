"""This module gives each part of the HUD a rectangle, so that no two overlap at any window size."""

from dataclasses import dataclass

import pygame

from ...core.arrays import clamp
from ...render.projection import Projection
from ..notice_board import render_notice_board
from ..view import View
from . import bars
from .captions import caption_height
from .frame_state import FrameState, Overlay
from .inspector import inspector_size
from .viewports import GAP_PX, grid

# These are multiples of the text size.
_MIN_NOTICE_WIDTH = 24
_MIN_CHART_HEIGHT = 10
_USEFUL_INSET_SIDE = 16

_MAX_STRIP_FRACTION = 0.3  # If a mode's strip takes more of the window's height, the card gives way to the picture.


@dataclass
class Placement:
    """Holds the rectangle of each part of the HUD in one frame. A part that is not shown has None or an empty one."""

    cells: list[pygame.Rect]  # Each pane has one cell.
    notices_image: pygame.Surface
    notices: pygame.Rect
    hint_bar: pygame.Rect
    strip: pygame.Rect  # This full-width band above the hint bar is reserved for the mode's overlay.
    loupes: list[pygame.Rect]  # These give the top left corner and the greatest width of each cell's loupe.
    chart: pygame.Rect | None = None
    inset: pygame.Rect | None = None  # This is the small map.
    caption_px: int = 0  # This is the height of the caption at the top of each cell.
    card_image: pygame.Surface | None = None
    card: pygame.Rect | None = None
    inspector: pygame.Rect | None = None

    @property
    def panels(self) -> list[pygame.Rect]:
        """Return the rectangles that hide the picture, apart from the loupes."""
        rects = self.hint_bar, self.strip, self.notices, self.chart, self.inset, self.card, self.inspector
        return [rect for rect in rects if rect]


def place_without_panels(
    window: pygame.Rect, state: FrameState, overlay: Overlay, count: int, size_px: int, show_bars: bool
) -> Placement:
    """Place `count` pictures with only the notices over them and, if `show_bars` is True, the bars at the bottom."""
    hint_bar, strip = _bottom_bars(window, overlay, size_px) if show_bars else [pygame.Rect(0, window.bottom, 0, 0)] * 2
    notices_image = render_notice_board(state.messages, window.width - 2 * size_px, size_px)
    notices = notices_image.get_rect(midbottom=(window.centerx, strip.top - size_px * 2 // 3))
    return Placement(grid(window, count), notices_image, notices, hint_bar, strip, [pygame.Rect(0, 0, 0, 0)] * count)


def place_over_single_view(
    window: pygame.Rect, state: FrameState, overlay: Overlay, view: View, projection: Projection, size_px: int
) -> Placement:
    """Place the panels in the corners of one picture that fills the window."""
    gap_px = size_px * 2 // 3
    hint_bar, strip = _bottom_bars(window, overlay, size_px)
    free = pygame.Rect(0, 0, window.width, strip.top).inflate(-2 * gap_px, -2 * gap_px)
    inspector = pygame.Rect((0, 0), inspector_size(state, view.show_figures, free.height, size_px))
    inspector.topright = free.topright
    card_image = bars.card_image(state, projection, free.width - inspector.width - gap_px, size_px)
    card = card_image.get_rect(topleft=free.topleft)
    if strip.height > _MAX_STRIP_FRACTION * window.height:
        card.size = (0, 0)
    chart_px = min(33 * size_px, free.width // 2) if view.show_chart else 0
    inset_px = min(19 * size_px, free.bottom - inspector.bottom - gap_px) if view.map.mode == "inset" else 0

    between = pygame.Rect(free.left + chart_px, free.top, free.width - chart_px - inset_px, free.height)
    notice_area = between.inflate(-2 * gap_px, 0) if between.width >= _MIN_NOTICE_WIDTH * size_px else free
    notices_image = render_notice_board(state.messages, notice_area.width, size_px)
    notices = notices_image.get_rect(midbottom=notice_area.midbottom)
    if notices and notice_area is free:  # The notices do not fit between the bottom panels, so those panels move up.
        free = free.move_to(height=notices.top - gap_px - free.top)
        inset_px = min(inset_px, free.bottom - inspector.bottom - gap_px)
    chart = pygame.Rect(0, 0, chart_px, min(21 * size_px, free.height * 3 // 7)).move_to(bottomleft=free.bottomleft)
    inset = pygame.Rect(0, 0, inset_px, inset_px).move_to(bottomright=free.bottomright)
    loupe = pygame.Rect(card.left + 2, card.bottom + gap_px, 0, 0)
    loupe.width = min(15 * size_px, (chart.top if view.show_chart else notices.top) - gap_px - loupe.top)
    placement = Placement(
        cells=[window],
        notices_image=notices_image,
        notices=notices,
        hint_bar=hint_bar,
        strip=strip,
        loupes=[loupe],
        chart=chart if min(chart.size) > 0 else None,
        inset=inset if inset_px > 0 else None,
    )
    selected = state.selected
    on_screen = inspector.move(0, picture_top_px(window.height - strip.top, overlay, projection, selected))
    if selected is not None and view.map.mode != "full" and _covers_aircraft(on_screen, projection, selected, size_px):
        # Move the inspector to the left, under the loupe or beside it, but never into the middle of the view.
        loupe_px = loupe.width + gap_px if view.show_loupe else 0
        inspector.topleft = card.left, loupe.top + loupe_px
        if inspector.collidelist(placement.panels) >= 0:
            inspector.topleft = card.left + loupe_px, loupe.top
        if inspector.collidelist(placement.panels) >= 0 or inspector.right > window.centerx:
            # There is no free place, so the inspector replaces the card and the loupe, and the chart shrinks.
            inspector.topleft = card.topleft
            card.size = (0, 0)
            loupe.size = (0, 0)
            if placement.chart and chart.colliderect(inspector):
                lower = chart.clip(window.move_to(top=inspector.bottom + gap_px))
                placement.chart = lower if lower.height >= _MIN_CHART_HEIGHT * size_px else None
    if view.map.mode == "inset" and not view.show_chart and not view.show_loupe:
        # In a low window, the map has more room on the side away from the inspector than under it.
        top_px = card.bottom + gap_px if card and inspector.right == free.right else free.top
        bottom_px = notices.top - gap_px if notices else free.bottom
        side_px = min(_USEFUL_INSET_SIDE * size_px, free.width - inspector.width - gap_px, bottom_px - top_px)
        if side_px > max(inset_px, 0):
            left_px = free.left if inspector.right == free.right else free.right - side_px
            placement.inset = pygame.Rect(left_px, top_px, side_px, side_px)
    placement.card_image = card_image
    placement.card = card or None
    placement.inspector = None if selected is None else inspector
    return placement


def place_around_panes(window: pygame.Rect, state: FrameState, overlay: Overlay, view: View, size_px: int) -> Placement:
    """Place the panes between the header and the bottom bars, with a separate column for the chart and the map."""
    hint_bar, strip = _bottom_bars(window, overlay, size_px)
    area = window.inflate(-2 * GAP_PX, -2 * (bars.bar_height(size_px) + GAP_PX))
    area.height -= strip.height
    area = area.clip(area.move_to(top=bars.header_height(window.width, size_px, state.monitor) + GAP_PX))
    side_cells = []
    if count := view.show_chart + (view.map.mode == "inset"):
        column = area.move_to(width=min(32 * size_px, area.width * 2 // 5)).move_to(right=area.right)
        area.width -= column.width + 2 * GAP_PX
        side_cells = grid(column, count, columns=1)
    notices_image = render_notice_board(state.messages, area.width - size_px, size_px)
    notices = notices_image.get_rect(midbottom=area.move(0, -size_px // 2).midbottom)
    chart = side_cells[0] if view.show_chart else None
    inset = side_cells[-1] if view.map.mode == "inset" else None
    cells = grid(area, len(view.panes))
    caption_px = caption_height(cells[0].width, size_px)
    loupe_px = min(cells[0].width // 2 - 3 * size_px, cells[0].height - caption_px - size_px, 22 * size_px)
    loupes = [cell.move(size_px // 2, caption_px + size_px // 2).move_to(size=(loupe_px, loupe_px)) for cell in cells]
    return Placement(cells, notices_image, notices, hint_bar, strip, loupes, chart, inset, caption_px)


def free_rects(area: pygame.Rect, panels: list[pygame.Rect], min_side_px: int) -> list[pygame.Rect]:
    """Return the maximal rectangles of `area` that no panel covers, leaving out any narrower than `min_side_px`.

    The rectangles may overlap one another.
    """
    rects = [area]
    for panel in panels:
        sides = (
            area.move_to(right=panel.left),
            area.move_to(left=panel.right),
            area.move_to(bottom=panel.top),
            area.move_to(top=panel.bottom),
        )
        parts = (rect.clip(side) for rect in rects for side in (sides if rect.colliderect(panel) else [area]))
        rects = [part for part in parts if min(part.size) >= min_side_px]
    return rects


def picture_top_px(covered_px: int, overlay: Overlay, projection: Projection, selected: int | None) -> int:
    """Return how many pixels to shift the picture up, when bars cover `covered_px` rows at the window's bottom.

    An overlay can ask for this, to centre the view above the bars or to keep the selected aircraft clear of them.
    """
    if not overlay.centres_picture:
        return 0
    slide_px = 0.0
    if overlay.slides_picture and selected is not None:
        _, forward_m, up_m = projection.centre_m[:, selected].tolist()
        # The depth has a minimum, so that the picture moves smoothly even when the aircraft is behind the camera.
        depth_m = max(forward_m, projection.inputs.range_m[selected] / 3)
        below_px = -up_m / depth_m * projection.screen.focal_px
        free_px = (projection.screen.height_px - covered_px) / 3
        slide_px = below_px - clamp(below_px, -free_px, free_px)
    return clamp(round(covered_px / 2 + slide_px), 0, covered_px)


def _covers_aircraft(panel: pygame.Rect, projection: Projection, index: int, size_px: int) -> bool:
    """Return True if an aircraft is behind the panel, or within one text size of it."""
    padded = panel.inflate(2 * size_px, 2 * size_px)
    return bool(projection.on_screen[index]) and padded.collidepoint(projection.x_px[index], projection.y_px[index])


def _bottom_bars(window: pygame.Rect, overlay: Overlay, size_px: int) -> tuple[pygame.Rect, pygame.Rect]:
    """Return the rectangles of the bar of key hints, and of the band above it that the mode's overlay draws in."""
    hint_bar = window.move_to(top=window.height - bars.bar_height(size_px))
    return hint_bar, window.move_to(height=overlay.strip_height_px(window.size, size_px)).move_to(bottom=hint_bar.top)
