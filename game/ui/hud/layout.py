"""Where each part of the interface goes, so that none overlaps another at any window size."""

from dataclasses import dataclass

import pygame

from ...render.projection import Projection
from ..notice_board import notice_board
from ..view import View
from . import bars
from .captions import caption_height
from .frame_state import FrameState
from .inspector import inspector_size
from .viewports import GAP_PX, grid

# text sizes
_NARROWEST_NOTICE = 24
_LOWEST_CHART = 10


@dataclass
class HudLayout:
    """A part that is not on show has no rectangle."""

    cells: list[pygame.Rect]
    notices_board: pygame.Surface
    notices: pygame.Rect
    hint_bar: pygame.Rect
    strip: pygame.Rect  # the overlay's
    loupes: list[pygame.Rect]  # for each cell: the corner, and the most width that its loupe may take
    chart: pygame.Rect | None = None
    inset: pygame.Rect | None = None
    caption_px: int = 0  # the height of the strip at the top of each cell
    card_face: pygame.Surface | None = None
    card: pygame.Rect | None = None
    inspector: pygame.Rect | None = None

    @property
    def panels(self) -> list[pygame.Rect]:
        """Those that hide the picture, but for the loupes."""
        every = self.hint_bar, self.strip, self.notices, self.chart, self.inset, self.card, self.inspector
        return [each for each in every if each]


def clear(whole: pygame.Rect, moment: FrameState, count: int, size_px: int, bars_shown: bool) -> HudLayout:
    """Pictures with no panel but the notices, and perhaps the bars at the foot."""
    hint_bar, strip = _feet(whole, moment, size_px) if bars_shown else [pygame.Rect(0, whole.bottom, 0, 0)] * 2
    board = notice_board(moment.messages, whole.width - 2 * size_px, size_px)
    notices = board.get_rect(midbottom=(whole.centerx, strip.top - size_px * 2 // 3))
    return HudLayout(grid(whole, count), board, notices, hint_bar, strip, [pygame.Rect(0, 0, 0, 0)] * count)


def floating(whole: pygame.Rect, moment: FrameState, view: View, projection: Projection, size_px: int) -> HudLayout:
    """One picture fills the window, and panels float in its corners."""
    gap_px = size_px * 2 // 3
    hint_bar, strip = _feet(whole, moment, size_px)
    free = pygame.Rect(0, 0, whole.width, strip.top).inflate(-2 * gap_px, -2 * gap_px)
    inspector = pygame.Rect((0, 0), inspector_size(moment, free.height, size_px)).move_to(topright=free.topright)
    card_face = bars.card(moment, projection, free.width - inspector.width - gap_px, size_px)
    card = card_face.get_rect(topleft=free.topleft)
    chart_px = min(33 * size_px, free.width // 2) if view.chart else 0
    inset_px = min(19 * size_px, free.bottom - inspector.bottom - gap_px) if view.map.mode == "inset" else 0

    between = pygame.Rect(free.left + chart_px, free.top, free.width - chart_px - inset_px, free.height)
    lane = between.inflate(-2 * gap_px, 0) if between.width >= _NARROWEST_NOTICE * size_px else free
    board = notice_board(moment.messages, lane.width, size_px)
    notices = board.get_rect(midbottom=lane.midbottom)
    if notices and lane is free:  # there is no room between the corners, so they make way
        free = free.move_to(height=notices.top - gap_px - free.top)
        inset_px = min(inset_px, free.bottom - inspector.bottom - gap_px)
    chart = pygame.Rect(0, 0, chart_px, min(21 * size_px, free.height * 3 // 7)).move_to(bottomleft=free.bottomleft)
    inset = pygame.Rect(0, 0, inset_px, inset_px).move_to(bottomright=free.bottomright)
    loupe = pygame.Rect(card.left + 2, card.bottom + gap_px, 0, 0)
    loupe.width = min(15 * size_px, (chart.top if view.chart else notices.top) - gap_px - loupe.top)
    layout = HudLayout(
        cells=[whole],
        notices_board=board,
        notices=notices,
        hint_bar=hint_bar,
        strip=strip,
        loupes=[loupe],
        chart=chart if min(chart.size) > 0 else None,
        inset=inset if inset_px > 0 else None,
    )
    selected = moment.selected
    if selected is not None and view.map.mode != "full" and _hides(inspector, projection, selected, size_px):
        # To the far side, under the loupe or beside it, and never into the middle of the view.
        loupe_px = (loupe.width + gap_px) * view.loupe
        inspector.topleft = card.left, loupe.top + loupe_px
        if inspector.collidelist(layout.panels) >= 0:
            inspector.topleft = card.left + loupe_px, loupe.top
        if inspector.collidelist(layout.panels) >= 0 or inspector.right > whole.centerx:
            # they give way
            inspector.topleft = card.topleft
            card.size = (0, 0)
            loupe.size = (0, 0)
            if layout.chart and chart.colliderect(inspector):
                lower = chart.clip(whole.move_to(top=inspector.bottom + gap_px))
                layout.chart = lower if lower.height >= _LOWEST_CHART * size_px else None
    layout.card_face = card_face
    layout.card = card or None
    layout.inspector = None if selected is None else inspector
    return layout


def free_rooms(area: pygame.Rect, panels: list[pygame.Rect], least_px: int) -> list[pygame.Rect]:
    """The largest rectangles that no panel covers, but for slivers. They overlap one another."""
    rooms = [area]
    for panel in panels:
        sides = (
            area.move_to(right=panel.left),
            area.move_to(left=panel.right),
            area.move_to(bottom=panel.top),
            area.move_to(top=panel.bottom),
        )
        parts = (room.clip(side) for room in rooms for side in (sides if room.colliderect(panel) else [area]))
        rooms = [part for part in parts if min(part.size) >= least_px]
    return rooms


def _hides(panel: pygame.Rect, projection: Projection, index: int, size_px: int) -> bool:
    near = panel.inflate(2 * size_px, 2 * size_px)
    return bool(projection.on_screen[index]) and near.collidepoint(projection.x_px[index], projection.y_px[index])


def _feet(whole: pygame.Rect, moment: FrameState, size_px: int) -> tuple[pygame.Rect, pygame.Rect]:
    """The bar of hints, and the overlay's strip above it."""
    hint_bar = whole.move_to(top=whole.height - bars.bar_height(size_px))
    return hint_bar, whole.move_to(height=moment.overlay.strip_px(whole.size, size_px)).move_to(bottom=hint_bar.top)


def tiled(whole: pygame.Rect, moment: FrameState, view: View, size_px: int) -> HudLayout:
    """Panes between two bars. The chart and the map get a column of their own, so that they cover no pane."""
    hint_bar, strip = _feet(whole, moment, size_px)
    area = whole.inflate(-2 * GAP_PX, -2 * (bars.bar_height(size_px) + GAP_PX))
    area.height -= strip.height
    area = area.clip(area.move_to(top=bars.header_height(whole.width, size_px, moment.monitor) + GAP_PX))
    beside = []
    if count := view.chart + (view.map.mode == "inset"):
        column = area.move_to(width=min(32 * size_px, area.width * 2 // 5)).move_to(right=area.right)
        area.width -= column.width + 2 * GAP_PX
        beside = grid(column, count, columns=1)
    board = notice_board(moment.messages, area.width - size_px, size_px)
    notices = board.get_rect(midbottom=area.move(0, -size_px // 2).midbottom)
    chart = beside[0] if view.chart else None
    inset = beside[-1] if view.map.mode == "inset" else None
    cells = grid(area, len(view.panes))
    caption_px = caption_height(cells[0].width, size_px)
    loupe_px = min(cells[0].width // 2 - 3 * size_px, cells[0].height - caption_px - size_px, 22 * size_px)
    loupes = [cell.move(size_px // 2, caption_px + size_px // 2).move_to(size=(loupe_px, loupe_px)) for cell in cells]
    return HudLayout(cells, board, notices, hint_bar, strip, loupes, chart, inset, caption_px)
