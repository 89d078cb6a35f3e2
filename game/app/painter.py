"""Puts one window's frame together: the panes' pictures first, then everything over them."""

import math
from functools import lru_cache

import pygame

from ..render.chart import Chart, Series
from ..render.map import MapRenderer, MapSheet, Ring
from ..render.picture import Renderer
from ..render.text import GREEN, NAVY, RED, text_size_px
from ..vision.formulas import NONE
from ..vision.model import USUAL_SPAN_M
from ..vision.sightings import Sightings, Sightlines
from ..world.units import range_text
from . import hud
from .captions import caption_height, draw_caption
from .cockpit_hud import draw_cockpit_hud
from .frame import Frame
from .game import Game
from .inspector import draw_inspector, inspector_size
from .labels import Labeller
from .marks import draw_brackets, draw_crosshair, draw_loupe, draw_pointer, magnify
from .panes import MOST_PANES
from .tiling import GAP_PX, Spots, Tile, grid
from .view import View
from .widgets import Button

_chart = lru_cache(maxsize=2)(Chart)


class Painter:
    """Holds what one window keeps from frame to frame."""

    def __init__(self, game: Game, view: View) -> None:
        self.game, self.view = game, view
        self.frame = Frame()
        self._renderers = [Renderer() for _ in range(MOST_PANES)]
        self._labellers = [Labeller() for _ in range(MOST_PANES + 1)]  # the last is the map's
        self._map = MapRenderer()

    def paint(self, surface: pygame.Surface, lines: Sightlines, hints: bool = True) -> Frame:
        game, view = self.game, self.view
        frame = self.frame = Frame(text_size_px(surface.size))
        every = [Sightings(lines, view.screen(pane, surface.size, game.monitor), pane.model) for pane in view.panes]
        if view.comparing and view.map.mode != "full":
            self._paint_panes(surface, every)
        else:
            self._paint_single(surface, every[view.focus])
        if view.hud and hints:
            frame.buttons += hud.draw_hints(surface, game, view, frame.size_px)
        return frame

    def _paint_single(self, surface: pygame.Surface, sightings: Sightings) -> None:
        """Panels float over the picture or the full map."""
        game, view, frame = self.game, self.view, self.frame
        size_px, whole = frame.size_px, surface.get_rect()
        tile = Tile(sightings, whole, whole, pygame.Rect((0, 0), sightings.screen.size_px))
        frame.tiles.append(tile)
        on_map, gap_px = view.map.mode == "full", size_px * 2 // 3
        free = pygame.Rect(0, 0, whole.width, whole.height - hud.bar_height(size_px)).inflate(-2 * gap_px, -2 * gap_px)
        inspector = pygame.Rect((0, free.top), inspector_size(size_px))
        inspector.right = free.right
        card = hud.card(game, sightings, free.width - inspector.width - gap_px, size_px)
        notices = hud.notices(game, free.width, size_px)
        notices_rect = notices.get_rect(midbottom=free.midbottom)
        chart = pygame.Rect(0, 0, min(33 * size_px, free.width // 2), min(21 * size_px, free.height * 3 // 7))
        inset = pygame.Rect(0, 0, *[max(min(19 * size_px, free.height - inspector.height - gap_px), 1)] * 2)
        chart.bottomleft, inset.bottomright = free.bottomleft, free.bottomright
        corners = [chart] * view.chart + [inset] * (view.map.mode == "inset")
        if notices_rect.collidelist(corners) >= 0:
            notices_rect.bottom = min(rect.top for rect in corners) - gap_px
        card_rect = card.get_rect(topleft=free.topleft)
        if view.hud:
            if game.selected is not None:
                self._keep_off_selected(inspector, tile, card_rect.bottom + gap_px)
            frame.panels += [card_rect, notices_rect, *corners, *[inspector] * (game.selected is not None)]
            frame.panels.append(pygame.Rect(0, free.bottom + gap_px, whole.width, whole.height))

        if on_map:
            self._paint_map(surface, whole, sightings)
        else:
            loupe_px = min(15 * size_px, (chart.top if view.chart else free.bottom) - card_rect.bottom - 2 * gap_px)
            loupe = pygame.Rect(free.left + 2, card_rect.bottom + gap_px, loupe_px, loupe_px)
            self._paint_tile(surface, tile, 0, self._renderers[0], loupe)
        if not view.hud:
            return
        surface.blit(card, card_rect)
        frame.buttons.append(Button(card_rect, "model menu"))
        if view.chart:
            self._paint_chart(surface, chart)
        if view.map.mode == "inset":
            self._paint_map(surface, inset, sightings)
        if game.selected is not None:
            verdict = game.outlook.verdict(sightings, game.selected)
            draw_inspector(surface, inspector, sightings, game.selected, verdict, size_px)
        surface.blit(notices, notices_rect)

    def _keep_off_selected(self, inspector: pygame.Rect, tile: Tile, top_px: int) -> None:
        sightings, selected = tile.sightings, self.game.selected
        if selected is not None and self.view.map.mode != "full" and sightings.on_screen[selected]:
            around = inspector.inflate(2 * self.frame.size_px, 2 * self.frame.size_px)
            if around.collidepoint(sightings.x_px[selected], sightings.y_px[selected]):
                inspector.topright = around.left - self.frame.size_px, top_px

    def _paint_panes(self, surface: pygame.Surface, every: list[Sightings]) -> None:
        """Nothing floats here: the chart and the map get a column of their own."""
        game, view, frame = self.game, self.view, self.frame
        size_px, area = frame.size_px, surface.get_rect()
        pygame.draw.rect(surface, NAVY, area)
        side = [
            name for name, shown in (("chart", view.chart), ("map", view.map.mode == "inset")) if shown and view.hud
        ]
        if view.hud:
            area = area.inflate(-2 * GAP_PX, -2 * (hud.bar_height(size_px) + GAP_PX))
        column = pygame.Rect(0, area.top, min(32 * size_px, area.width * 2 // 5) if side else 0, area.height)
        column.right, area.width = area.right, area.width - column.width - 2 * GAP_PX * bool(side)

        cells = grid(area, len(every))
        caption_px = caption_height(cells[0].width, size_px) if view.hud else 0
        widest_px = max(sightings.screen.width_px for sightings in every)
        sharing: dict[object, Renderer] = {}  # panes that differ only in model have the same scenery
        for number, (sightings, cell) in enumerate(zip(every, cells, strict=True)):
            zoom = min(widest_px / sightings.screen.width_px, 64) if view.equal_size else 1.0
            tile = Tile.fitted(sightings, cell, caption_px, game.selected, zoom)
            frame.tiles.append(tile)
            loupe_px = min(cell.width // 2 - 3 * size_px, cell.height - caption_px - size_px, 22 * size_px)
            loupe = pygame.Rect(cell.left + size_px // 2, cell.top + caption_px + size_px // 2, loupe_px, loupe_px)
            renderer = sharing.setdefault((sightings.screen, tile.box), self._renderers[number])
            self._paint_tile(surface, tile, number, renderer, loupe)
            if view.hud:
                prediction = None if game.selected is None else game.outlook.ask(sightings, game.selected)
                focused = number == view.focus
                frame.buttons += draw_caption(surface, tile, number, focused, game.selected, prediction, size_px)
        if not view.hud:
            return
        hud.draw_header(surface, game, view, every[view.focus], size_px)
        for name, rect in zip(side, grid(column, len(side), columns=1) if side else (), strict=True):
            frame.panels.append(rect)
            if name == "chart":
                self._paint_chart(surface, rect)
            else:
                self._paint_map(surface, rect, every[view.focus])
        notices = hud.notices(game, area.width - size_px, size_px)
        surface.blit(notices, notices.get_rect(midbottom=(area.centerx, area.bottom - size_px // 2)))

    def _paint_tile(
        self, surface: pygame.Surface, tile: Tile, number: int, renderer: Renderer, loupe_room: pygame.Rect
    ) -> None:
        game, view, frame = self.game, self.view, self.frame
        picture = renderer.draw(tile.sightings, tile.box, game.look)
        surface.blit(picture if tile.zoom == 1 else _resampled(picture, tile), tile.rect)
        if not view.hud:
            return
        surface.set_clip(tile.rect)
        if view.loupe:
            loupe = magnify(picture, tile, game.selected, loupe_room.width, view.loupe_factor)
            loupe_room.size = loupe.size
            frame.panels.append(loupe_room)
            frame.buttons.append(Button(loupe_room, "loupe power"))
        if game.pilot.aboard is not None:
            frame.panels += draw_cockpit_hud(surface, tile, game.pilot.aboard, frame.size_px)
        if game.selected is not None or game.labels:
            spots = tile.spots()
            if game.selected is not None and not draw_brackets(surface, spots, game.selected, frame.size_px):
                draw_pointer(surface, tile, game.selected, frame.size_px)
            if game.labels:
                self._paint_labels(surface, self._labellers[number], tile.sightings, spots, tile.rect, frame.panels)
        if view.aiming and number == (view.focus if view.comparing else 0):
            draw_crosshair(surface, tile.rect.center, frame.size_px)
        surface.set_clip(None)
        if view.loupe:
            draw_loupe(surface, loupe, loupe_room, view.loupe_factor, frame.size_px)

    def _paint_labels(
        self,
        surface: pygame.Surface,
        labeller: Labeller,
        sightings: Sightings,
        spots: Spots,
        area: pygame.Rect,
        panels: list[pygame.Rect],
    ) -> None:
        size_px = self.frame.small_px
        self.frame.labels += labeller.draw(surface, sightings, spots, area, panels, self.game.selected, size_px).items()

    def _paint_map(self, surface: pygame.Surface, rect: pygame.Rect, sightings: Sightings) -> None:
        game, settings, frame = self.game, self.view.map, self.frame
        east_m, north_m = (sightings.lines.camera.position_m[:2] + settings.shift_m).tolist()
        m_per_px = 2 * settings.reach_m / min(rect.size)
        # By whole blocks of terrain, so that it slides without shimmer and is seldom drawn again.
        east_m, north_m = (round(each / (2 * m_per_px)) * 2 * m_per_px for each in (east_m, north_m))
        sheet = frame.map = MapSheet(rect, (east_m, north_m), m_per_px)
        rings = []
        if game.selected is not None and (prediction := game.outlook.ask(sightings, game.selected)):
            for who, ranges, colour, dash in (("pilot", prediction.real, GREEN, 7), ("you", prediction.player, RED, 1)):
                words = f"{who} {'sees' if who == 'pilot' else 'see'} to {range_text(ranges.detect_m)}"
                rings.append(Ring(ranges.detect_m, words if settings.mode == "full" else who, colour, dash))
        surface.set_clip(rect)
        panels = [panel for panel in frame.panels if panel != rect]
        size_px = frame.small_px
        panels += self._map.draw(surface, sheet, sightings, game.world.level.flights, rings, panels, size_px)
        if self.view.hud:
            spots = frame.map_spots(sheet)
            if game.selected is not None:
                draw_brackets(surface, spots, game.selected, size_px)
            if game.labels and settings.mode == "full":
                self._paint_labels(surface, self._labellers[-1], sightings, spots, rect, panels)
        if settings.mode == "inset":
            pygame.draw.rect(surface, NAVY, rect, 2)
        surface.set_clip(None)

    def _paint_chart(self, surface: pygame.Surface, rect: pygame.Rect) -> None:
        game, frame = self.game, self.frame
        lines = frame.tiles[0].sightings.lines
        span_m = USUAL_SPAN_M if game.selected is None else float(game.world.fleet.span_m[game.selected])
        size_px = (max(rect.width, 1), max(rect.height, 1))
        chart = _chart(size_px, _series(frame.tiles), self.view.measure, span_m, frame.small_px)
        surface.blit(chart.surface, rect)
        frame.buttons.append(Button(rect, "chart measure"))
        if game.selected is not None:
            chart.mark(
                surface, rect.topleft, float(lines.range_m[game.selected]), game.world.fleet.names[game.selected]
            )


def _series(tiles: list[Tile]) -> tuple[Series, ...]:
    """A curve for each pane, named by whatever sets it apart. A single view has true size for company."""
    shown = list(dict.fromkeys((tile.sightings.model, tile.sightings.screen) for tile in tiles))
    if len(shown) == 1 and shown[0][0] != NONE:
        shown.insert(0, (NONE, shown[0][1]))
    words = [(model.name, *str(screen).split(" · ")) for model, screen in shown]
    telling = [len(set(column)) > 1 for column in zip(*words, strict=True)]
    return tuple(
        Series(model, screen, " ".join(word for word, tells in zip(row, telling, strict=True) if tells) or model.name)
        for (model, screen), row in zip(shown, words, strict=True)
    )


def _resampled(picture: pygame.Surface, tile: Tile) -> pygame.Surface:
    """Each pixel as an even square, whether or not the zoom is a whole number."""
    squares = pygame.transform.scale_by(picture, math.ceil(tile.zoom))
    return squares if squares.size == tile.rect.size else pygame.transform.smoothscale(squares, tile.rect.size)
