"""Where each part of the interface goes, so that none overlaps another at any window size."""

from dataclasses import dataclass, field

import pygame

from ...app.game import Game
from ...app.windows.view import View
from . import bars
from .inspector import inspector_size
from .tiling import GAP_PX, grid

_NARROWEST_NOTICE = 24  # text sizes


@dataclass
class Layout:
    """A part that is not on show has no rectangle."""

    cells: list[pygame.Rect]
    notices_board: pygame.Surface
    notices: pygame.Rect
    chart: pygame.Rect | None = None
    inset: pygame.Rect | None = None
    card: pygame.Rect = field(default_factory=lambda: pygame.Rect(0, 0, 0, 0))  # the most room that it may take
    inspector: pygame.Rect | None = None
    floor_px: int = 0  # the lowest that the loupe may reach


def floating(whole: pygame.Rect, game: Game, view: View, size_px: int) -> Layout:
    """One picture fills the window, and panels float in its corners."""
    gap_px = size_px * 2 // 3
    free = pygame.Rect(0, 0, whole.width, whole.height - bars.bar_height(size_px)).inflate(-2 * gap_px, -2 * gap_px)
    inspector = pygame.Rect((0, 0), inspector_size(size_px)).move_to(topright=free.topright)
    card = free.move_to(width=free.width - inspector.width - gap_px)
    chart_px = min(33 * size_px, free.width // 2) if view.chart else 0
    inset_px = min(19 * size_px, free.bottom - inspector.bottom - gap_px) if view.map.mode == "inset" else 0

    between = pygame.Rect(free.left + chart_px, free.top, free.width - chart_px - inset_px, free.height)
    lane = between.inflate(-2 * gap_px, 0) if between.width >= _NARROWEST_NOTICE * size_px else free
    board = bars.notices(game, lane.width, size_px)
    notices = board.get_rect(midbottom=lane.midbottom)
    if notices and lane is free:  # there is no room between the corners, so they make way
        free = free.move_to(height=notices.top - gap_px - free.top)
        inset_px = min(inset_px, free.bottom - inspector.bottom - gap_px)
    chart = pygame.Rect(0, 0, chart_px, min(21 * size_px, free.height * 3 // 7)).move_to(bottomleft=free.bottomleft)
    inset = pygame.Rect(0, 0, inset_px, inset_px).move_to(bottomright=free.bottomright)
    return Layout(
        cells=[whole],
        notices_board=board,
        notices=notices,
        chart=chart if min(chart.size) > 0 else None,
        inset=inset if inset_px > 0 else None,
        card=card,
        inspector=None if game.selected is None else inspector,
        floor_px=(chart.top if view.chart else notices.top) - gap_px,
    )


def tiled(whole: pygame.Rect, game: Game, view: View, size_px: int) -> Layout:
    """Panes between two bars. The chart and the map get a column of their own, so that they cover no pane."""
    if not view.hud:
        return Layout(grid(whole, len(view.panes)), pygame.Surface((0, 0)), pygame.Rect(0, 0, 0, 0))
    area = whole.inflate(-2 * GAP_PX, -2 * (bars.bar_height(size_px) + GAP_PX))
    beside = []
    if count := view.chart + (view.map.mode == "inset"):
        column = area.move_to(width=min(32 * size_px, area.width * 2 // 5)).move_to(right=area.right)
        area.width -= column.width + 2 * GAP_PX
        beside = grid(column, count, columns=1)
    board = bars.notices(game, area.width - size_px, size_px)
    notices = board.get_rect(midbottom=area.move(0, -size_px // 2).midbottom)
    chart, inset = beside[0] if view.chart else None, beside[-1] if view.map.mode == "inset" else None
    return Layout(grid(area, len(view.panes)), board, notices, chart, inset)
