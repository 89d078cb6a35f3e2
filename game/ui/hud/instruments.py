"""The map and the chart, fed from the frame."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
import pygame

from ...core.units import range_text, range_unit
from ...models.built_in import NONE
from ...models.model import DEFAULT_SPAN_M
from ...models.sims import full_name
from ...optics.sightlines import Sightlines
from ...render.projection import Projection
from ...render.scenery.ground import MAP_BLOCK_PX
from ..chart import Chart, Series
from ..keys.commands import Command
from ..text import GREEN, NAVY, RED
from ..view import View
from ..widgets import Button
from .frame_state import FrameState
from .hit_map import HitMap, HudClick
from .labels import Labeller
from .layout import free_rooms
from .map import MapPainter, MapSheet, Ring, draw_key, key_size
from .marks import draw_brackets
from .viewports import Viewport

_DIM_GREEN = (128, 180, 146)
_DIM_RED = (204, 146, 142)


class Instruments:
    def __init__(self, view: View) -> None:
        self._view = view
        self._map = MapPainter()
        self._labeller = Labeller(on_map=True)
        self._panels: list[pygame.Rect] = []  # that lay over the map when it was last drawn
        self._as_fitted = replace(view.map)
        self._chart = lru_cache(maxsize=1)(Chart)

    def _fit_map(self, rect: pygame.Rect, panels: list[pygame.Rect], lines: Sightlines, size_px: int) -> None:
        """As it opens, and again if a new panel hides an aircraft or the camera before the player has moved it."""
        settings = self._view.map
        clear = [panel.inflate(size_px, size_px) for panel in panels]
        new = [panel for panel in clear if panel not in self._panels]
        self._panels = clear
        if settings.fitted and not (new and settings == self._as_fitted):
            return
        offsets_m = np.vstack([lines.offset_m[lines.others, :2], (0, 0)])
        places_px = MapSheet(rect, settings.shift_m, 2 * settings.reach_m / min(rect.size)).to_px(*offsets_m.T)
        if not settings.fitted or any(panel.collidepoint(place) for place in places_px.T.tolist() for panel in new):
            settings.fit(offsets_m, rect, free_rooms(rect, clear, 8 * size_px))
            self._as_fitted = replace(settings)

    def _ring_names(self) -> tuple[str, str]:
        full = self._view.map.mode == "full"
        return ("on sky, a pilot sees it to", "on sky, you see it to") if full else ("pilot:", "you:")

    def _place_key(self, rect: pygame.Rect, panels: list[pygame.Rect], size_px: int) -> pygame.Rect:
        """As near the top left as the panels allow. Its size is fixed, so that new figures do not move the map."""
        key = pygame.Rect(rect.topleft, key_size(f"{self._ring_names()[0]} 8,880 ft …", size_px))
        room = key.inflate(size_px, size_px)
        rooms = [each for each in free_rooms(rect, panels, room.height) if each.width >= room.width]
        room.topleft = min((each.topleft for each in rooms), default=rect.topleft)
        return key.move_to(center=room.center)

    def draw_map(
        self, surface: pygame.Surface, rect: pygame.Rect, moment: FrameState, frame: HitMap, projection: Projection
    ) -> None:
        settings = self._view.map
        taken = [panel for panel in frame.panels if panel != rect]
        key = self._place_key(rect, taken, frame.small_px)
        ringed = moment.selected is not None and rect.contains(key)  # or their key would hide a small map
        taken += [key] * ringed
        self._fit_map(rect, taken, projection.sightlines, frame.small_px)
        m_per_px = 2 * settings.reach_m / min(rect.size)
        # By whole blocks of terrain, so that it slides without shimmer and is seldom drawn again.
        block_m = MAP_BLOCK_PX * m_per_px
        east_m, north_m = (
            ((projection.sightlines.camera.position_m[:2] + settings.shift_m) / block_m).round() * block_m
        ).tolist()
        sheet = frame.map = MapSheet(rect, (east_m, north_m), m_per_px)
        surface.set_clip(rect)
        rings = self._rings(moment, projection) if ringed else []
        taken += self._map.draw(surface, sheet, projection, moment, rings, taken, frame.small_px)
        if rings:
            draw_key(surface, key, rings, frame.small_px)
        if self._view.hud:
            aircraft = frame.places_on_map(sheet)
            if moment.selected is not None:
                draw_brackets(surface, aircraft, moment.selected, frame.small_px)
            if moment.labels and settings.mode == "full":
                eye = pygame.Rect(0, 0, frame.small_px, frame.small_px)
                eye.center = sheet.to_px(*projection.sightlines.camera.position_m[:2]).clip(-1e6, 1e6).tolist()
                frame.labels += self._labeller.draw(
                    surface,
                    projection,
                    aircraft,
                    rect,
                    frame.panels,
                    moment.selected,
                    frame.small_px,
                    frame.hiders,
                    [*taken, eye],
                )
        if settings.mode == "inset":
            pygame.draw.rect(surface, NAVY, rect, 2)
        surface.set_clip(None)

    def drop_map(self) -> None:
        """Frees its terrain, which is as large as the window."""
        self._map = MapPainter()

    def _rings(self, moment: FrameState, projection: Projection) -> list[Ring]:
        """How far away the selected aircraft could be detected against the sky."""
        selected = moment.selected
        if selected is None or not (prediction := moment.predictions.ranges(projection, selected)):
            return []
        real_m = prediction.value.real.detect_m
        player_m = prediction.value.player.detect_m
        pilot, you = self._ring_names()
        mark = " …" * (not prediction.current)
        return [
            Ring(real_m, f"{pilot} {range_text(real_m)}{mark}", GREEN if prediction.current else _DIM_GREEN, 7),
            Ring(player_m, f"{you} {range_text(player_m)}{mark}", RED if prediction.current else _DIM_RED, 1),
        ]

    def draw_chart(self, surface: pygame.Surface, rect: pygame.Rect, moment: FrameState, frame: HitMap) -> None:
        fleet = moment.sightlines.scene.traffic.fleet
        selected = moment.selected
        span_m = DEFAULT_SPAN_M if selected is None else float(fleet.span_m[selected])
        chart = self._chart(
            rect.size, _series(frame.viewports), self._view.measure, span_m, frame.small_px, unit=range_unit()
        )
        surface.blit(chart.surface, rect)
        frame.buttons.append(Button(rect, HudClick(Command.CHART_MEASURE)))
        if selected is not None:
            chart.mark(
                surface,
                rect.topleft,
                float(frame.viewports[0].projection.sightlines.range_m[selected]),
                fleet.names[selected],
            )


def _series(viewports: list[Viewport]) -> tuple[Series, ...]:
    """A curve for each pane, named by whatever sets it apart. A single view has true size for company."""
    shown = list(dict.fromkeys((viewport.projection.model, viewport.projection.screen) for viewport in viewports))
    if len(shown) == 1 and shown[0][0] != NONE:
        shown.insert(0, (NONE, shown[0][1]))
    words = [(full_name(model), screen.size_text, screen.fov_text) for model, screen in shown]
    telling = [len(set(column)) > 1 for column in zip(*words, strict=True)]
    return tuple(
        Series(model, screen, " · ".join(word for word, tells in zip(row, telling, strict=True) if tells) or row[0])
        for (model, screen), row in zip(shown, words, strict=True)
    )
