"""Puts one window's frame together: the pictures first, then everything over them."""

import math

import pygame

from ...app.game import Game
from ...app.windows.panes import MOST_PANES
from ...app.windows.view import View
from ...core.errors import InputError
from ...models.built_in import NONE
from ...models.model import Model
from ...optics.screen import Screen
from ...optics.sightlines import Sightlines
from ...render.projection import Projection
from ...render.renderer import Easel
from ..text import NAVY
from ..text_size import text_size_px
from ..widgets import Button
from . import bars
from .captions import caption_height, draw_caption
from .cockpit_hud import draw_cockpit_hud
from .frame import Frame
from .inspector import draw_inspector
from .instruments import Instruments
from .labels import Labeller
from .layout import Layout, floating, tiled
from .marks import draw_brackets, draw_crosshair, draw_loupe, draw_pointer, magnify
from .tiling import Tile, uncovered

_MOST_ZOOM = 64


class Painter:
    """Holds what one window keeps from frame to frame."""

    def __init__(self, game: Game, view: View) -> None:
        self._game, self._view = game, view
        self.frame = Frame()
        self._hud = True
        self._easel = Easel()
        self._labellers = [Labeller() for _ in range(MOST_PANES)]
        self._instruments = Instruments(game, view)

    def paint(self, surface: pygame.Surface, lines: Sightlines, hints: bool = True) -> Frame:
        """`hints` is False when a menu is about to go on top, and wants a quiet picture behind it."""
        game, view = self._game, self._view
        frame = self.frame = Frame(text_size_px(surface.size))
        every = [self._sight(lines, view.screen(pane, surface.size, game.monitor), pane.model) for pane in view.panes]
        in_panes = view.comparing and view.map.mode != "full"
        self._hud = view.hud and (hints or in_panes)  # a pane is still named while its menu is open
        layout = (tiled if in_panes else floating)(surface.get_rect(), game, view, frame.size_px)
        bar = surface.get_rect(top=surface.height - bars.bar_height(frame.size_px))
        if self._hud:
            frame.panels += filter(None, (bar, layout.notices, layout.chart, layout.inset))
        if in_panes:
            self._paint_panes(surface, every, layout)
        else:
            self._paint_single(
                surface, every[view.focus], layout, bars.bar_height(frame.size_px) * (self._hud and hints)
            )
        if self._hud and layout.chart:
            try:
                self._instruments.draw_chart(surface, layout.chart, frame)
            except InputError as error:
                surface.fill(NAVY, layout.chart)
                frame.faults.append(error)
        if self._hud and layout.inset:
            self._instruments.draw_map(surface, layout.inset, frame, every[view.focus])
        if frame.map is None:
            self._instruments.drop_map()
        if self._hud and hints:
            frame.buttons += bars.draw_hints(surface, game, view, frame.size_px)
            surface.blit(layout.notices_board, layout.notices)
        return frame

    def _sight(self, lines: Sightlines, screen: Screen, model: Model) -> Projection:
        try:
            projection = Projection(lines, screen, model)
            if model.path:
                _ = projection.published  # it would otherwise fail later, in the inspector
        except InputError as error:
            self.frame.faults.append(error)
            return Projection(lines, screen, NONE)
        return projection

    def _paint_single(self, surface: pygame.Surface, projection: Projection, layout: Layout, hidden_px: int) -> None:
        """The bottom `hidden_px` rows will lie under the hints, and are not drawn."""
        game, view, frame = self._game, self._view, self.frame
        size_px, (whole,) = frame.size_px, layout.cells
        shown = whole.move_to(height=max(whole.height - hidden_px, 1))
        frame.tiles.append(Tile(projection, whole, shown, shown))
        card = bars.card(game, projection, layout.card.width, size_px)
        card_rect = card.get_rect(topleft=layout.card.topleft)
        loupe = pygame.Rect(card_rect.left + 2, card_rect.bottom + size_px * 2 // 3, 0, 0)
        loupe.width = min(15 * size_px, layout.floor_px - loupe.top)
        inspector = layout.inspector
        if inspector and self._hides_selected(inspector, projection):
            inspector.topright = inspector.left - 2 * size_px, loupe.top
            if inspector.collidelist([*frame.panels, loupe.move_to(height=loupe.width * view.loupe)]) >= 0:
                inspector.topleft, card_rect.size, loupe.size = card_rect.topleft, (0, 0), (0, 0)  # they give way
        if self._hud:
            frame.panels += filter(None, (card_rect, inspector))

        if view.map.mode == "full":
            self._instruments.draw_map(surface, whole, frame, projection)
        else:
            self._paint_tiles(surface, [loupe], surface)
        if self._hud and card_rect:
            surface.blit(card, card_rect)
            bars.draw_bearings(surface, card_rect, game, projection, size_px)
            frame.buttons.append(Button(card_rect, "model menu"))
        if self._hud and inspector and game.selected is not None:
            verdict = game.predictions.verdict(projection, game.selected)
            draw_inspector(surface, inspector, projection, game.selected, verdict, size_px)

    def _hides_selected(self, panel: pygame.Rect, projection: Projection) -> bool:
        selected, margin_px = self._game.selected, 2 * self.frame.size_px
        if selected is None or self._view.map.mode == "full" or not projection.on_screen[selected]:
            return False
        return panel.inflate(margin_px, margin_px).collidepoint(projection.x_px[selected], projection.y_px[selected])

    def _paint_panes(self, surface: pygame.Surface, every: list[Projection], layout: Layout) -> None:
        game, view, frame = self._game, self._view, self.frame
        size_px, (width_px, height_px) = frame.size_px, layout.cells[0].size
        caption_px = caption_height(width_px, size_px) if self._hud else 0
        widest_px = max(projection.screen.width_px for projection in every)
        for projection, cell in zip(every, layout.cells, strict=True):
            zoom = min(widest_px / projection.screen.width_px, _MOST_ZOOM) if view.equal_size else 1.0
            frame.tiles.append(Tile.fitted(projection, cell, caption_px, game.selected, zoom))
        for rect in uncovered(surface.get_rect(), [tile.rect for tile in frame.tiles]):
            surface.fill(NAVY, rect)
        loupe_px = min(width_px // 2 - 3 * size_px, height_px - caption_px - size_px, 22 * size_px)
        corners = [cell.move(size_px // 2, caption_px + size_px // 2).topleft for cell in layout.cells]
        self._paint_tiles(surface, [pygame.Rect(corner, (loupe_px, loupe_px)) for corner in corners])
        if self._hud:
            for number, tile in enumerate(frame.tiles):
                prediction = None if game.selected is None else game.predictions.ask(tile.projection, game.selected)
                frame.buttons += draw_caption(
                    surface, tile, number, number == view.focus, game.selected, prediction, size_px
                )
            bars.draw_header(surface, game, view, every[view.focus], size_px)

    def _paint_tiles(
        self, surface: pygame.Surface, loupe_rooms: list[pygame.Rect], canvas: pygame.Surface | None = None
    ) -> None:
        game, view, frame = self._game, self._view, self.frame
        pictures = game.renderer.draw(
            [(tile.projection.draw_list, tile.crop) for tile in frame.tiles], game.quality, self._easel, canvas
        )
        for number, (tile, picture, room) in enumerate(zip(frame.tiles, pictures, loupe_rooms, strict=True)):
            if picture.get_parent() is not surface:
                surface.blit(picture if tile.zoom == 1 else _resampled(picture, tile), tile.rect)
            if not self._hud:
                continue
            loupe = (
                magnify(picture, tile, game.selected, room.width, view.loupe_factor)
                if view.loupe and room.width > 0
                else None
            )
            if loupe:
                room.size = loupe.size
                frame.panels.append(room)
                frame.buttons.append(Button(room, "loupe power"))
            surface.set_clip(tile.rect)
            self._mark_tile(surface, tile, number)
            surface.set_clip(None)
            if loupe:
                draw_loupe(surface, loupe, room, view.loupe_factor, frame.size_px)

    def _mark_tile(self, surface: pygame.Surface, tile: Tile, number: int) -> None:
        game, frame = self._game, self.frame
        if game.camera.aboard is not None:
            frame.panels += draw_cockpit_hud(surface, tile, game.camera.aboard, frame.size_px)
        if game.selected is not None or game.labels:
            spots = tile.spots()
            if game.selected is not None and not draw_brackets(surface, spots, game.selected, frame.size_px):
                draw_pointer(surface, tile, game.selected, frame.size_px)
            if game.labels:
                frame.labels += self._labellers[number].draw(
                    surface, tile.projection, spots, tile.rect, frame.panels, game.selected, frame.small_px
                )
        if self._view.aiming and number == self._view.focus:
            draw_crosshair(surface, tile.middle_px, frame.size_px)


def _resampled(picture: pygame.Surface, tile: Tile) -> pygame.Surface:
    """Each pixel as an even square, whether or not the zoom is a whole number."""
    squares = pygame.transform.scale_by(picture, math.ceil(tile.zoom))
    return squares if squares.size == tile.rect.size else pygame.transform.smoothscale(squares, tile.rect.size)
