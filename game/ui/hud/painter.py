"""Puts one window's frame together: the pictures first, then everything over them."""

import math
from dataclasses import replace

import numpy as np
import pygame

from ...core.errors import InputError
from ...models.built_in import NONE
from ...models.model import Model
from ...optics.screen import Screen
from ...optics.sightlines import Sightlines
from ...render.projection import Projection
from ...render.renderer import RenderTarget
from ..keys.commands import Command
from ..text import NAVY, text_size_px
from ..view import MOST_PANES, Pane, View
from ..widgets import Button
from . import bars
from .captions import draw_caption
from .frame_state import FrameState
from .hit_map import HitMap, HudClick
from .inspector import draw_inspector
from .instruments import Instruments
from .labels import Labeller
from .layout import HudLayout, clear, floating, tiled
from .marks import draw_brackets, draw_cockpit_hud, draw_crosshair, draw_loupe, draw_pointer, magnify
from .viewports import Viewport, uncovered

_MOST_ZOOM = 64


class Painter:
    """Holds what one window keeps from frame to frame."""

    def __init__(self, view: View) -> None:
        self._view = view
        self.frame = HitMap()
        self._marks = self._panels = True  # whether this frame has them
        self._easel = RenderTarget()
        self._labellers = [Labeller() for _ in range(MOST_PANES)]
        self._instruments = Instruments(view)

    def paint(self, surface: pygame.Surface, moment: FrameState, hints: bool = True) -> HitMap:
        """`hints` is False when a menu is about to go on top, and wants a quiet picture behind it."""
        view = self._view
        overlay = moment.overlay
        panes = self._view.panes
        focus = self._view.focus
        frame = self.frame = HitMap(text_size_px(surface.size))
        if overlay.bare:
            panes = [Pane(overlay.model or view.pane.model, None, view.pane.fov_deg)]
            focus = 0
            moment = replace(moment, selected=None, labels=False)
        screens = (view.screen(pane, surface.size, moment.monitor) for pane in panes)
        every = [
            self._project(moment.sightlines, screen, pane.model) for screen, pane in zip(screens, panes, strict=True)
        ]
        in_panes = view.comparing and view.map.mode != "full" and not overlay.bare
        self._marks = view.hud and (hints or in_panes)  # a pane is still named while its menu is open
        self._panels = self._marks and view.panels
        whole = surface.get_rect()
        size_px = frame.size_px
        if overlay.bare or not self._panels:
            layout = clear(whole, moment, len(every) if in_panes else 1, size_px, self._panels)
        elif in_panes:
            layout = tiled(whole, moment, view, size_px)
        else:
            layout = floating(whole, moment, view, every[focus], size_px)
        if self._marks:
            frame.panels += layout.panels
        if in_panes:
            self._paint_panes(surface, moment, every, layout)
        else:
            self._paint_single(surface, moment, every[focus], layout)
        if layout.chart:
            try:
                self._instruments.draw_chart(surface, layout.chart, moment, frame)
            except InputError as error:
                surface.fill(NAVY, layout.chart)
                frame.faults.append(error)
        if layout.inset:
            self._instruments.draw_map(surface, layout.inset, moment, frame, every[focus])
        if frame.map is None:
            self._instruments.drop_map()
        if view.hud:
            overlay.draw(surface, moment, frame, layout.strip)
        if self._panels and hints:
            frame.buttons += bars.draw_hints(surface, moment, view, frame.size_px)
        if self._marks and hints:
            surface.blit(layout.notices_board, layout.notices)
        return frame

    def _project(self, lines: Sightlines, screen: Screen, model: Model) -> Projection:
        try:
            projection = Projection(lines, screen, model)
            if model.path:
                _ = projection.published_scale  # it would otherwise fail later, in the inspector
        except InputError as error:
            self.frame.faults.append(error)
            return Projection(lines, screen, NONE)
        return projection

    def _facing(self, projection: Projection, selected: int | None) -> Projection:
        """Turned to an aircraft that is off the screen, as its verdict is. Its scale out there is never drawn."""
        lines = projection.sightlines
        if selected is None or projection.on_screen[selected] or not lines.others[selected]:
            return projection
        return self._project(lines.looking_at(selected, lines.haze_mode), projection.screen, projection.model)

    def _paint_single(
        self, surface: pygame.Surface, moment: FrameState, projection: Projection, layout: HudLayout
    ) -> None:
        frame = self.frame
        (whole,) = layout.cells
        shown = whole.move_to(height=max(layout.strip.top, 1))  # none under the bars
        frame.viewports.append(Viewport(projection, whole, shown, shown))
        selected = moment.selected
        verdict = None
        if self._marks and selected is not None:
            verdict = moment.predictions.verdict(projection, selected, moment.quality)
            frame.seen = selected if verdict and verdict.current and verdict.value.you.sees else None
        if self._view.map.mode == "full" and not moment.overlay.bare:
            self._instruments.draw_map(surface, whole, moment, frame, projection)
        else:
            self._paint_viewports(surface, moment, layout.loupes, surface)
        if layout.card and layout.card_face:
            surface.blit(layout.card_face, layout.card)
            bars.draw_bearings(surface, layout.card, moment, projection, frame.size_px)
            frame.buttons.append(Button(layout.card, HudClick(Command.MODEL_MENU)))
        if layout.inspector and selected is not None:
            facing = self._facing(projection, selected)
            (hider,) = frame.hiders(facing, np.array([selected]))
            turned = facing is not projection
            draw_inspector(surface, layout.inspector, facing, moment, selected, verdict, hider, turned, frame.size_px)

    def _paint_panes(
        self, surface: pygame.Surface, moment: FrameState, every: list[Projection], layout: HudLayout
    ) -> None:
        view = self._view
        frame = self.frame
        widest_px = max(projection.screen.width_px for projection in every)
        for projection, cell in zip(every, layout.cells, strict=True):
            zoom = min(widest_px / projection.screen.width_px, _MOST_ZOOM) if view.equal_size else 1.0
            frame.viewports.append(Viewport.fitted(projection, cell, layout.caption_px, moment.selected, zoom))
        for rect in uncovered(surface.get_rect(), [viewport.rect for viewport in frame.viewports]):
            surface.fill(NAVY, rect)
        self._paint_viewports(surface, moment, layout.loupes)
        if self._panels:
            for number, viewport in enumerate(frame.viewports):
                facing = self._facing(viewport.projection, moment.selected)
                focused = number == view.focus
                frame.buttons += draw_caption(surface, viewport, facing, number, focused, moment, frame.size_px)
            bars.draw_header(surface, moment, view, every[view.focus], frame.size_px)

    def _paint_viewports(
        self,
        surface: pygame.Surface,
        moment: FrameState,
        loupe_rooms: list[pygame.Rect],
        canvas: pygame.Surface | None = None,
    ) -> None:
        view = self._view
        frame = self.frame
        parts = [(viewport.projection.draw_list, viewport.crop) for viewport in frame.viewports]
        pictures = moment.renderer.draw(parts, moment.quality, self._easel, canvas)
        for number, (viewport, picture, room) in enumerate(zip(frame.viewports, pictures, loupe_rooms, strict=True)):
            if picture.get_parent() is not surface:
                surface.blit(picture if viewport.zoom == 1 else _resampled(picture, viewport), viewport.rect)
            if not self._marks:
                continue
            loupe = (
                magnify(picture, viewport, moment.selected, room.width, view.loupe_factor)
                if view.loupe and room.width > 0
                else None
            )
            if loupe:
                room.size = loupe.size
                frame.panels.append(room)
                frame.buttons.append(Button(room, HudClick(Command.LOUPE_POWER)))
            surface.set_clip(viewport.rect)
            self._mark_viewport(surface, moment, viewport, number)
            surface.set_clip(None)
            if loupe:
                draw_loupe(surface, loupe, room, view.loupe_factor, frame.size_px)

    def _mark_viewport(self, surface: pygame.Surface, moment: FrameState, viewport: Viewport, number: int) -> None:
        frame = self.frame
        if moment.aboard is not None and moment.overlay.head_up:
            frame.panels += draw_cockpit_hud(surface, viewport, moment.aboard, frame.panels, frame.size_px)
        if moment.selected is not None or moment.labels:
            aircraft = viewport.places()
            if moment.selected is not None and not draw_brackets(surface, aircraft, moment.selected, frame.size_px):
                draw_pointer(surface, viewport, moment.selected, frame.size_px)
            if moment.labels:
                frame.labels += self._labellers[number].draw(
                    surface,
                    viewport.projection,
                    aircraft,
                    viewport.rect,
                    frame.panels,
                    moment.selected,
                    frame.small_px,
                    frame.hiders,
                )
        if self._view.aiming and number == min(self._view.focus, len(frame.viewports) - 1):
            draw_crosshair(surface, viewport.middle_px, frame.size_px)


def _resampled(picture: pygame.Surface, viewport: Viewport) -> pygame.Surface:
    """Each pixel as an even square, whether or not the zoom is a whole number."""
    squares = pygame.transform.scale_by(picture, math.ceil(viewport.zoom))
    return squares if squares.size == viewport.rect.size else pygame.transform.smoothscale(squares, viewport.rect.size)
