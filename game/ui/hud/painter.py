"""This module lays out one window's frame and then draws it: the pictures first, and the interface over them."""

import math
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
import pygame

from ...core.arrays import Ints
from ...core.errors import InputError
from ...core.memory import trim_heap
from ...core.units import range_unit
from ...models.built_in import NONE
from ...models.model import DEFAULT_SPAN_M, Model
from ...models.sims import full_name
from ...optics.screen import Screen
from ...optics.sightlines import Sightlines
from ...render.projection import Projection
from ...render.renderer import RenderTarget
from ...visibility.verdict import Cause
from ..chart import ChartSeries, ModelChart
from ..keys.commands import Command
from ..text import NAVY, text_size_px
from ..view import MAX_PANES, Pane, View
from ..widgets import Button
from . import bars
from .captions import draw_caption
from .frame_state import FrameState, Overlay
from .hit_map import HitMap, HudClick
from .inspector import draw_inspector, sight_rows
from .labels import Labeller
from .map import MapPainter, MapPlan, MapPlanner
from .marks import (
    HeadUpDisplay,
    HeadUpSymbols,
    draw_brackets,
    draw_crosshair,
    draw_head_up_display,
    draw_loupe,
    draw_pointer,
    head_up_symbols,
    lay_out_head_up_display,
    loupe_source,
)
from .placement import Placement, picture_top_px, place_around_panes, place_over_single_view, place_without_panels
from .viewports import Viewport, subtract_rects

_MAX_ZOOM = 64


class _Loupe(NamedTuple):
    source: pygame.Rect  # This is the part of the pane's picture that is magnified.
    rect: pygame.Rect  # This is where the loupe lies in the window.


class _PaneMarks(NamedTuple):
    """Holds the positions of the marks over one pane's picture."""

    loupe: _Loupe | None
    head_up_display: HeadUpDisplay | None
    panels: list[pygame.Rect]  # The pane's labels must avoid these rectangles.


@dataclass
class FramePlan:
    """Says what one frame shows and where each part goes. `Painter.lay_out` makes it, and `Painter.paint` draws it."""

    state: FrameState
    overlay: Overlay
    placement: Placement
    hit_map: HitMap  # Layout fills in its viewports, panels and map. Painting adds the buttons and labels.
    focused: Projection  # This is the projection of the pane that has the focus.
    side_by_side: bool
    full_map: bool  # The map fills the window, in place of any picture.
    show_marks: bool
    show_panels: bool
    show_hints: bool
    pane_marks: list[_PaneMarks] = field(default_factory=list)  # Each pane has an entry if marks are shown.
    map: MapPlan | None = None

    def hiding_causes(self, projection: Projection, indices: Ints) -> list[Cause | None]:
        """Return what hides each of the given aircraft (such as the cockpit or cloud), or None, for their labels.

        The selected aircraft gets the same cause as in the inspector. It gets None while its visibility cannot be
        judged, as when a recording lacks the data.
        """
        causes = list[Cause | None](self.hit_map.find_occluders(projection, indices))
        for number, (index, cause) in enumerate(zip(indices.tolist(), causes, strict=True)):
            if cause and index == self.state.selected and projection is self.focused:
                causes[number] = None if self.state.not_judged else self.overlay.agreed_cause(index, False, cause)
        return causes


class Painter:
    """Lays out and draws the frames of one window, and keeps the caches that last from frame to frame."""

    def __init__(self, view: View) -> None:
        self._view = view
        self.hit_map = HitMap()  # This is the hit map of the frame that was painted last.
        self._render_target = RenderTarget(keep_sprites=True)
        self._labellers = [Labeller() for _ in range(MAX_PANES)]
        self._map_planner = MapPlanner(view.map)
        self._map_painter = MapPainter()
        self._showed_full_map = False
        self._painted_size_px = (0, 0)
        self._cached_chart = lru_cache(maxsize=1)(ModelChart)

    def lay_out(self, window_px: tuple[int, int], state: FrameState, overlay: Overlay, hints: bool = True) -> FramePlan:
        """Decide where each part of a frame goes, and fit the view's map to the aircraft if it needs that.

        Pass `hints=False` when a menu is about to be drawn on top, so that the picture behind it is uncluttered.
        """
        view = self._view
        hit_map = HitMap(text_size_px(window_px))
        panes = view.panes
        if overlay.bare:
            panes = [Pane(overlay.model or view.focused_pane.model, None, view.focused_pane.fov_deg)]
            state = replace(state, selected=None, show_labels=False)
        if (selected := state.selected) is not None:
            state = replace(
                state,
                not_judged=overlay.not_judged(selected),
                direction=overlay.direction_text(state),
                has_range=overlay.has_range(selected),
            )
        projections = [
            _project(state.sightlines, view.screen(pane, window_px, state.monitor), pane.model, hit_map.formula_errors)
            for pane in panes
        ]
        focused = projections[0 if overlay.bare else view.focus]
        full_map = view.map.mode == "full" and not overlay.bare
        side_by_side = view.comparing and not full_map and not overlay.bare
        show_marks = view.show_hud and (hints or side_by_side)  # A pane keeps its caption while its menu is open.
        show_panels = show_marks and view.show_panels

        window = pygame.Rect((0, 0), window_px)
        if overlay.bare or not show_panels:
            pane_count = len(projections) if side_by_side else 1
            placement = place_without_panels(window, state, overlay, pane_count, hit_map.text_size_px, show_panels)
        elif side_by_side:
            placement = place_around_panes(window, state, overlay, view, hit_map.text_size_px)
        else:
            placement = place_over_single_view(window, state, overlay, view, focused, hit_map.text_size_px)
        plan = FramePlan(
            state, overlay, placement, hit_map, focused, side_by_side, full_map, show_marks, show_panels, hints
        )

        if side_by_side:
            hit_map.viewports = self._pane_viewports(projections, placement, state.selected)
        else:
            above_bars = window.move_to(height=max(placement.strip.top, 1))
            cell = above_bars if overlay.centres_picture else window
            crop = above_bars.move(
                0, picture_top_px(window.height - above_bars.height, overlay, focused, state.selected)
            )
            hit_map.viewports = [Viewport(focused, cell, above_bars, crop)]
        if show_marks:
            hit_map.panels += placement.panels
            if not full_map:
                symbols = head_up_symbols(state.sightlines) if overlay.show_head_up_display else None
                for viewport, loupe_area in zip(hit_map.viewports, placement.loupes, strict=True):
                    plan.pane_marks.append(self._lay_out_marks(plan, viewport, loupe_area, symbols))
        if map_rect := window if full_map else placement.inset:
            trails = overlay.map_trails(state)
            plan.map = self._map_planner.lay_out(map_rect, hit_map, focused.sightlines, state.selected, trails)
            hit_map.map = plan.map.viewport
        return plan

    def paint(self, surface: pygame.Surface, plan: FramePlan) -> HitMap:
        """Draw a frame that `lay_out` has just planned, and return the record of where everything was drawn."""
        state = plan.state
        placement = plan.placement
        hit_map = self.hit_map = plan.hit_map
        if plan.full_map != self._showed_full_map:  # The full map and the view never need their large pictures at once.
            self._showed_full_map = plan.full_map
            self._map_painter.free_terrain()
            self._render_target.free_buffers()
        if surface.size != self._painted_size_px:  # The pictures of the old size leave large gaps in the heap.
            self._painted_size_px = surface.size
            trim_heap()
        if plan.side_by_side:
            self._paint_panes(surface, plan)
        else:
            self._paint_single_view(surface, plan)
        if placement.chart:
            try:
                self._paint_chart(surface, placement.chart, state, hit_map)
            except InputError as error:
                surface.fill(NAVY, placement.chart)
                hit_map.formula_errors.append(error)
        if plan.map is None:
            self._map_painter.free_terrain()
        elif not plan.full_map:
            self._map_painter.draw(surface, plan.map, plan.focused, state, hit_map, self._view.show_hud)
        if self._view.show_hud:
            plan.overlay.draw(surface, state, hit_map, placement.strip)
        if plan.show_panels and plan.show_hints:
            hit_map.buttons += bars.draw_hints(surface, state, plan.overlay, self._view, hit_map.text_size_px)
        if plan.show_marks and plan.show_hints:
            surface.blit(placement.notices_image, placement.notices)
        return hit_map

    def _pane_viewports(
        self, projections: list[Projection], placement: Placement, selected: int | None
    ) -> list[Viewport]:
        widest_px = max(projection.screen.width_px for projection in projections)
        viewports = []
        for projection, cell in zip(projections, placement.cells, strict=True):
            zoom = min(widest_px / projection.screen.width_px, _MAX_ZOOM) if self._view.equal_size else 1.0
            viewports.append(Viewport.in_cell(projection, cell, placement.caption_px, selected, zoom))
        return viewports

    def _lay_out_marks(
        self, plan: FramePlan, viewport: Viewport, loupe_area: pygame.Rect, symbols: HeadUpSymbols | None
    ) -> _PaneMarks:
        """Place one pane's loupe and head-up display, and add the rectangles that they cover to the hit map."""
        state = plan.state
        panels = plan.hit_map.panels
        loupe = None
        if self._view.show_loupe and loupe_area.width > 0:
            factor = self._view.loupe_factor
            source = loupe_source(viewport, state.selected, loupe_area.width, factor)
            loupe = _Loupe(source, loupe_area.move_to(size=(source.width * factor, source.height * factor)))
            panels.append(loupe.rect)
        display = None
        if symbols:
            display = lay_out_head_up_display(symbols, viewport, panels, plan.hit_map.text_size_px)
            panels += [box for _, box in display.readouts]
        return _PaneMarks(loupe, display, panels.copy())

    def _paint_single_view(self, surface: pygame.Surface, plan: FramePlan) -> None:
        """Draw the one picture or the full map, with the model's card and the inspector over it."""
        state = plan.state
        placement = plan.placement
        hit_map = plan.hit_map
        projection = plan.focused
        selected = state.selected
        verdict = None
        if plan.show_marks and selected is not None and not state.not_judged:
            judged = projection
            if screen := plan.overlay.judged_screen:
                judged = _project(state.sightlines, screen, projection.model, hit_map.formula_errors)
            verdict = state.predictions.verdict(judged, selected, state.quality)
            hit_map.seen_aircraft = selected if verdict and verdict.current and verdict.value.you.sees else None
        if plan.map and plan.full_map:
            self._map_painter.draw(surface, plan.map, projection, state, hit_map, self._view.show_hud)
        else:
            self._paint_viewports(surface, plan, canvas=None if hit_map.viewports[0].crop.top else surface)
        if placement.card and placement.card_image:
            surface.blit(placement.card_image, placement.card)
            bars.draw_altitude_and_heading(surface, placement.card, state, projection, hit_map.text_size_px)
            hit_map.buttons.append(Button(placement.card, HudClick(Command.MODEL_MENU)))
        if placement.inspector and selected is not None:
            facing = _turned_to_selection(projection, selected, hit_map.formula_errors)
            (occluder,) = hit_map.find_occluders(facing, np.array([selected]))
            turned = facing is not projection
            sight = sight_rows(state, verdict, occluder, turned, partial(plan.overlay.agreed_cause, selected))
            draw_inspector(surface, placement.inspector, facing, state, selected, sight, turned, hit_map.text_size_px)
            hit_map.buttons.append(Button(placement.inspector, HudClick(Command.FIGURES)))

    def _paint_panes(self, surface: pygame.Surface, plan: FramePlan) -> None:
        """Draw the panes side by side, with their captions and the header above them."""
        state = plan.state
        hit_map = plan.hit_map
        covered = [viewport.rect for viewport in hit_map.viewports]
        if plan.show_panels:  # The captions are opaque.
            covered += [viewport.cell.move_to(height=plan.placement.caption_px) for viewport in hit_map.viewports]
        for rect in _gaps(surface.size, tuple(map(tuple, covered))):
            surface.fill(NAVY, rect)
        self._paint_viewports(surface, plan)
        if plan.show_panels:
            for number, viewport in enumerate(hit_map.viewports):
                facing = _turned_to_selection(viewport.projection, state.selected, hit_map.formula_errors)
                focused = number == self._view.focus
                hit_map.buttons += draw_caption(surface, viewport, facing, number, focused, state, hit_map.text_size_px)
            bars.draw_header(surface, state, self._view, plan.focused, hit_map.text_size_px)

    def _paint_viewports(self, surface: pygame.Surface, plan: FramePlan, canvas: pygame.Surface | None = None) -> None:
        """Render each viewport's picture and draw its marks. The renderer may draw straight onto `canvas`."""
        hit_map = plan.hit_map
        factor = self._view.loupe_factor
        parts = [(viewport.projection.draw_list, viewport.crop) for viewport in hit_map.viewports]
        pictures = plan.state.renderer.draw(parts, plan.state.quality, self._render_target, canvas)
        for number, (viewport, picture) in enumerate(zip(hit_map.viewports, pictures, strict=True)):
            if picture.get_parent() is not surface:
                surface.blit(picture if viewport.zoom == 1 else _enlarge(picture, viewport), viewport.rect)
            if not plan.show_marks:
                continue
            # The picture may share its pixels with the window, so it is magnified before any mark is drawn.
            loupe = plan.pane_marks[number].loupe
            magnified = pygame.transform.scale_by(picture.subsurface(loupe.source), factor) if loupe else None
            surface.set_clip(viewport.rect)
            self._paint_marks(surface, plan, number)
            surface.set_clip(None)
            if loupe and magnified:
                draw_loupe(surface, magnified, loupe.rect, factor, hit_map.text_size_px)
                hit_map.buttons.append(Button(loupe.rect, HudClick(Command.LOUPE_POWER)))

    def _paint_marks(self, surface: pygame.Surface, plan: FramePlan, number: int) -> None:
        """Draw the head-up display, the selection's mark, the labels and the crosshair over pane `number`."""
        state = plan.state
        hit_map = plan.hit_map
        viewport = hit_map.viewports[number]
        marks = plan.pane_marks[number]
        if marks.head_up_display:
            draw_head_up_display(surface, marks.head_up_display, hit_map.text_size_px)
        if (selected := state.selected) is not None:
            if spot := viewport.spot_of(selected):
                draw_brackets(surface, spot, hit_map.text_size_px)
            else:
                label = plan.overlay.pointer_label(state)
                draw_pointer(surface, viewport, selected, label, marks.panels, hit_map.text_size_px)
        if state.show_labels:
            hit_map.labels += self._labellers[number].draw(
                surface,
                viewport.projection,
                viewport.aircraft_positions(),
                viewport.rect,
                marks.panels,
                selected,
                hit_map.small_text_size_px,
                plan.hiding_causes,
            )
        if self._view.mouse_captured and viewport is hit_map.focused_viewport(self._view.focus):
            draw_crosshair(surface, viewport.centre_px, hit_map.text_size_px)

    def _paint_chart(self, surface: pygame.Surface, rect: pygame.Rect, state: FrameState, hit_map: HitMap) -> None:
        """Draw the chart of the panes' models against range, and mark the selected aircraft's range on it."""
        fleet = state.sightlines.scene.traffic.fleet
        selected = state.selected
        span_m = DEFAULT_SPAN_M if selected is None else float(fleet.span_m[selected])
        series = _chart_series(hit_map.viewports)
        chart = self._cached_chart(
            rect.size, series, self._view.chart_measure, span_m, hit_map.small_text_size_px, unit=range_unit()
        )
        surface.blit(chart.surface, rect)
        hit_map.buttons.append(Button(rect, HudClick(Command.CHART_MEASURE)))
        if selected is not None:
            range_m = float(hit_map.viewports[0].projection.sightlines.range_m[selected])
            chart.mark(surface, rect.topleft, range_m, fleet.names[selected])


def _project(sightlines: Sightlines, screen: Screen, model: Model, errors: list[InputError]) -> Projection:
    """Project the aircraft with `model`. If its formula fails, append the error to `errors` and use true size."""
    try:
        projection = Projection(sightlines, screen, model)
        if model.path:
            _ = projection.published_scale  # Evaluate this now, or a user's formula could fail in the inspector.
    except InputError as error:
        errors.append(error)
        return Projection(sightlines, screen, NONE)
    return projection


def _turned_to_selection(projection: Projection, selected: int | None, errors: list[InputError]) -> Projection:
    """Return a projection that faces the selected aircraft if it is off the screen, or else `projection` itself.

    The observer also judges such an aircraft as if the player faced it. Its scale off the screen is never drawn.
    """
    sightlines = projection.sightlines
    if selected is None or projection.on_screen[selected] or not sightlines.others[selected]:
        return projection
    return _project(sightlines.looking_at(selected, sightlines.haze_mode), projection.screen, projection.model, errors)


@lru_cache(maxsize=4)
def _gaps(window_px: tuple[int, int], covered: tuple[tuple[int, ...], ...]) -> list[pygame.Rect]:
    """Return the rectangles of a window that lie outside all the `covered` ones."""
    return subtract_rects(pygame.Rect((0, 0), window_px), [pygame.Rect(each) for each in covered])


def _enlarge(picture: pygame.Surface, viewport: Viewport) -> pygame.Surface:
    """Scale a picture up to its viewport so that its pixels become equal squares, even at a fractional zoom."""
    squares = pygame.transform.scale_by(picture, math.ceil(viewport.zoom))
    return squares if squares.size == viewport.rect.size else pygame.transform.smoothscale(squares, viewport.rect.size)


def _chart_series(viewports: list[Viewport]) -> tuple[ChartSeries, ...]:
    """Return a chart series for each distinct pane, named by the settings that differ.

    If there is only one, add a series for true size to compare it with.
    """
    curves = list(dict.fromkeys((viewport.projection.model, viewport.projection.screen) for viewport in viewports))
    if len(curves) == 1 and curves[0][0] != NONE:
        curves.insert(0, (NONE, curves[0][1]))
    settings = [(full_name(model), screen.size_text, screen.fov_text) for model, screen in curves]
    varies = [len(set(column)) > 1 for column in zip(*settings, strict=True)]
    return tuple(
        ChartSeries(
            model, screen, " · ".join(text for text, differs in zip(row, varies, strict=True) if differs) or row[0]
        )
        for (model, screen), row in zip(curves, settings, strict=True)
    )
