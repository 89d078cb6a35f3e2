"""This module lays out and draws the top-down map: terrain, tracks, rings, the view cone and aircraft. North is up."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pygame
from msgspec import structs

from ...core.arrays import Floats, true_runs
from ...core.units import range_text, range_unit
from ...optics.sightlines import Sightlines
from ...render.pixels import pixels_of
from ...render.projection import Projection
from ...render.renderer import Renderer
from ...render.scenery.ground import MAP_BLOCK_PX
from ...world.level import Sun
from ...world.motion.traffic import SIDE_COLOURS
from ...world.weather import visibility_text
from ..text import AMBER, GREEN, MUTED, NAVY, RED, WHITE, Colour, draw_text, line_height, text_width
from ..view import MapSettings
from ..widgets import draw_panel, draw_polyline
from .frame_state import FrameState, MapTrail
from .hit_map import HitMap
from .labels import Labeller
from .marks import draw_brackets
from .placement import free_rects
from .viewports import MapViewport, Spot

_ARROW_HEADINGS = 32  # An aircraft's arrow is drawn in advance at this many headings.
_UNIT_CIRCLE = np.exp(2j * np.pi * np.arange(121) / 120)  # Points on rings are complex numbers, x + iy.
_RANGE_RING_COLOUR = (112, 130, 142)
_TRACK_COLOUR = (120, 176, 214)
_TRAIL_SHADES = 4  # A trail fades in this many steps.
_VISIBILITY_COLOUR = (226, 200, 240)
_DIM_GREEN = (128, 180, 146)
_DIM_RED = (204, 146, 142)


class MapPlan(NamedTuple):
    """Says where the map and its legend go in one frame, and which ground the map shows."""

    viewport: MapViewport
    full: bool  # The map fills the window. Otherwise it is the inset.
    legend: pygame.Rect | None  # The legend names the detection rings. Without it, those rings are not drawn.
    keep_clear: list[pygame.Rect]  # Text on the map must avoid these rectangles.
    trails: Sequence[MapTrail]


@dataclass(frozen=True)
class _Ring:
    """Describes a labelled circle around the camera on the map."""

    radius_m: float
    label: str
    colour: Colour
    dash: int = 0  # Each dash covers this many of the circle's 120 sides. Zero gives a solid line.


class MapPlanner:
    """Lays out the map before each frame is drawn, and fits its zoom and pan to the aircraft when that is needed."""

    def __init__(self, settings: MapSettings) -> None:
        self._settings = settings
        self._settings_after_fit = replace(settings)  # The settings differ from these once the player moves the map.
        self._previous_panels: list[pygame.Rect] = []

    def lay_out(
        self,
        rect: pygame.Rect,
        hit_map: HitMap,
        sightlines: Sightlines,
        selected: int | None,
        trails: Sequence[MapTrail] = (),
    ) -> MapPlan:
        """Return the plan of a map that fills `rect`, around the panels that `hit_map` lists."""
        settings = self._settings
        full = settings.mode == "full"
        panels = [each for each in hit_map.panels if each != rect]
        legend = None if selected is None else _place_legend(rect, panels, full, hit_map.small_text_size_px)
        if legend:
            panels.append(legend)
        self._fit_if_needed(rect, panels, sightlines, trails, hit_map.small_text_size_px)
        m_per_px = 2 * settings.half_extent_m / min(rect.size)
        # The centre snaps to whole blocks of terrain, so the terrain slides without shimmer and is seldom redrawn.
        block_m = MAP_BLOCK_PX * m_per_px
        centre_m = sightlines.camera.position_m[:2] + settings.pan_m
        east_m, north_m = ((centre_m / block_m).round() * block_m).tolist()
        return MapPlan(MapViewport(rect, (east_m, north_m), m_per_px), full, legend, panels, trails)

    def _fit_if_needed(
        self,
        rect: pygame.Rect,
        panels: list[pygame.Rect],
        sightlines: Sightlines,
        trails: Sequence[MapTrail],
        size_px: int,
    ) -> None:
        """Zoom and pan a newly opened map to show the paths marked `prominent`, or all the aircraft if there are none.

        Fit it again if a new panel hides an aircraft or the camera, unless the player has panned or zoomed since.
        """
        settings = self._settings
        padded = [each.inflate(size_px, size_px) for each in panels]
        new_panels = [each for each in padded if each not in self._previous_panels]
        self._previous_panels = padded
        if settings.fitted and not (new_panels and settings == self._settings_after_fit):
            return
        flown_m = [each.points_m - sightlines.camera.position_m[:2] for each in trails if each.prominent]
        offsets_m = np.vstack([*(flown_m or [sightlines.offset_m[sightlines.others, :2]]), (0, 0)])
        offsets_m = offsets_m[~np.isnan(offsets_m[:, 0])]
        viewport = MapViewport(rect, settings.pan_m, 2 * settings.half_extent_m / min(rect.size))
        points_px = viewport.to_px(*offsets_m.T).T.tolist()
        if not settings.fitted or any(each.collidepoint(point) for point in points_px for each in new_panels):
            settings.fit(offsets_m, rect, free_rects(rect, padded, 8 * size_px))
            self._settings_after_fit = replace(settings)


class MapPainter:
    """Draws one window's map, and caches the picture of its terrain between frames."""

    def __init__(self) -> None:
        self._labeller = Labeller(on_map=True)
        self._terrain: pygame.Surface | None = None
        self._terrain_key: Hashable = None

    def draw(
        self,
        surface: pygame.Surface,
        plan: MapPlan,
        projection: Projection,
        state: FrameState,
        hit_map: HitMap,
        show_marks: bool,
    ) -> None:
        """Draw the map. If `show_marks` is True, add the selection's brackets and any labels, which go in `hit_map`."""
        viewport = plan.viewport
        sightlines = projection.sightlines
        size_px = hit_map.small_text_size_px
        surface.set_clip(viewport.rect)
        surface.blit(self._terrain_image(viewport, sightlines, state.renderer), viewport.rect)
        for track_m in state.motion.tracks_m:
            _draw_track(surface, viewport, viewport.to_px(*track_m.T).T)
        eye_px = complex(*viewport.to_px(*sightlines.camera.position_m[:2]))
        visibility_m = sightlines.scene.weather.visibility_m
        visibility_ring = _Ring(visibility_m, f"visibility {visibility_text(visibility_m)}", _VISIBILITY_COLOUR, 3)
        detection_rings = _detection_rings(state, projection, plan.full) if plan.legend else []
        labelled_rings = [visibility_ring, *_range_rings(viewport)]
        for ring in (*detection_rings, *labelled_rings):
            _draw_ring(surface, viewport, eye_px, ring)
        for trail in reversed(plan.trails):
            _draw_trail(
                surface, viewport, trail, sightlines.scene.traffic.fleet.colour(trail.aircraft) or WHITE, size_px
            )
        _draw_view_cone(surface, viewport, eye_px, projection, size_px)
        occupied = [*plan.keep_clear, *_draw_aircraft(surface, viewport, sightlines, size_px)]
        first_ring_label = len(occupied)
        for ring in labelled_rings:
            _label_ring(surface, viewport, eye_px, ring, occupied, size_px)
        if plan.legend and detection_rings:
            _draw_legend(surface, plan.legend, detection_rings, size_px)
        if show_marks:
            aircraft = hit_map.positions_on_map(viewport)
            selection = aircraft[aircraft.indices == state.selected]
            for spot in zip(selection.x_px, selection.y_px, selection.radius_px, strict=True):
                draw_brackets(surface, Spot(*spot), size_px)
            if state.show_labels and plan.full:
                eye = pygame.Rect(0, 0, size_px, size_px)
                eye.center = np.clip([eye_px.real, eye_px.imag], -1e6, 1e6).tolist()
                hit_map.labels += self._labeller.draw(
                    surface,
                    projection,
                    aircraft,
                    viewport.rect,
                    hit_map.panels,
                    state.selected,
                    size_px,
                    hit_map.find_occluders,
                    [*plan.keep_clear, *occupied[first_ring_label:], eye],
                )
        if not plan.full:
            pygame.draw.rect(surface, NAVY, viewport.rect, 2)
        surface.set_clip(None)

    def free_terrain(self) -> None:
        """Discard the cached picture of the terrain, which can be as large as the window."""
        self._terrain = None
        self._terrain_key = None

    def _terrain_image(self, viewport: MapViewport, sightlines: Sightlines, renderer: Renderer) -> pygame.Surface:
        """Return the picture of the terrain, and render it again only if the ground that it shows has changed."""
        ground = structs.replace(sightlines.scene.scenery, sun=Sun())  # The map does not depend on the sun.
        key = viewport.rect.size, viewport.centre_m, viewport.m_per_px, ground, sightlines.scene.haze_table
        if self._terrain is None or key != self._terrain_key:
            self._terrain = None  # The old picture is freed first, because it can be as large as the window.
            blocks = renderer.draw_plan(
                sightlines.environment, viewport.centre_m, viewport.m_per_px, viewport.rect.size
            )
            pixels = pixels_of(blocks)
            # Dim the terrain to 3/8 of its brightness, plus a dark blue, so that the symbols stand out.
            pixels[:] = (pixels >> 2 & 0x3F3F3F) + (pixels >> 3 & 0x1F1F1F) + 0x0A121C
            del pixels
            self._terrain = pygame.transform.scale_by(blocks, MAP_BLOCK_PX)
            self._terrain_key = key
        return self._terrain


def _legend_prefixes(full: bool) -> tuple[str, str]:
    """Return the legend's words for a real pilot's ring and for the player's. The inset map uses short forms."""
    return ("on sky, a pilot sees it to", "on sky, you see it to") if full else ("pilot:", "you:")


def _place_legend(rect: pygame.Rect, panels: list[pygame.Rect], full: bool, size_px: int) -> pygame.Rect | None:
    """Return the legend's rectangle, as near the map's top left as the panels allow, or None if the map is too small.

    Its size does not depend on the figures in it, so that new figures do not cause the map to be fitted again.
    """
    width_px = text_width(f"{_legend_prefixes(full)[0]} 8,880 ft …", size_px) + 3 * size_px
    legend = pygame.Rect(rect.topleft, (width_px, 2 * line_height(size_px) + size_px // 2))
    padded = legend.inflate(size_px, size_px)
    candidates = [each for each in free_rects(rect, panels, padded.height) if each.width >= padded.width]
    padded.topleft = min((each.topleft for each in candidates), default=rect.topleft)
    legend.center = padded.center
    return legend if rect.contains(legend) else None


def _draw_legend(surface: pygame.Surface, rect: pygame.Rect, rings: Sequence[_Ring], size_px: int) -> None:
    """Draw the legend of the two detection rings. They need a legend because they often lie outside the map."""
    draw_panel(surface, rect, size_px // 3, 225)
    for row, ring in enumerate(rings):
        at_px = rect.left + size_px * 5 // 2, rect.top + size_px // 4 + row * line_height(size_px)
        y_px = draw_text(surface, ring.label, at_px, size_px, ring.colour).centery
        dashes = 1 if ring.dash > 1 else 3
        dash_px = size_px * 5 // 3 // (2 * dashes - 1)
        for dash in range(dashes):
            pygame.draw.rect(surface, ring.colour, (rect.left + size_px // 2 + 2 * dash * dash_px, y_px, dash_px, 2))


def _detection_rings(state: FrameState, projection: Projection, full: bool) -> list[_Ring]:
    """Return rings at the ranges where a real pilot and the player could detect the selected aircraft against sky.

    The list is empty until those ranges have been computed. Out-of-date rings are dimmed.
    """
    selected = state.selected
    if selected is None or state.not_judged or not (prediction := state.predictions.ranges(projection, selected)):
        return []
    real_m = prediction.value.real.detect_m
    player_m = prediction.value.player.detect_m
    pilot, you = _legend_prefixes(full)
    suffix = "" if prediction.current else " …"
    return [
        _Ring(real_m, f"{pilot} {range_text(real_m)}{suffix}", GREEN if prediction.current else _DIM_GREEN, 7),
        _Ring(player_m, f"{you} {range_text(player_m)}{suffix}", RED if prediction.current else _DIM_RED, 1),
    ]


def _range_rings(viewport: MapViewport) -> list[_Ring]:
    """Return six evenly spaced rings, at a round spacing that suits the map's scale."""
    unit = range_unit()
    min_step = min(viewport.rect.size) * viewport.m_per_px / unit.size / (7 if viewport.rect.height > 400 else 5)
    step = next(digit * 10**power for power in range(-3, 7) for digit in (1, 2, 5) if digit * 10**power >= min_step)
    return [
        _Ring(number * step * unit.size, f"{number * step:g} {unit.name}", _RANGE_RING_COLOUR) for number in range(1, 7)
    ]


def _draw_track(surface: pygame.Surface, viewport: MapViewport, points_px: Floats) -> None:
    bounds = pygame.FRect(points_px.min(axis=0).tolist(), (np.ptp(points_px, axis=0) + 1).tolist())
    if bounds.colliderect(viewport.rect):
        *body_px, last_px = points_px.tolist()
        draw_polyline(surface, _TRACK_COLOUR, [*body_px[:: 3 if max(bounds.size) < 201 else 1], last_px])


def _draw_trail(surface: pygame.Surface, viewport: MapViewport, trail: MapTrail, colour: Colour, size_px: int) -> None:
    """Draw an aircraft's recent path, which fades with age."""
    points_px = viewport.to_px(*trail.points_m.T).T.clip(-1e5, 1e5)
    width_px = max(size_px // 5, 2) if trail.prominent else 1
    step = math.ceil(len(points_px) / _TRAIL_SHADES)
    for shade in reversed(range(_TRAIL_SHADES)):
        part_px = points_px[shade * step :][: step + 1]
        faded = pygame.Color(colour).lerp(NAVY, 0.6 * shade / _TRAIL_SHADES)
        for first, stop in true_runs(~np.isnan(part_px[:, 0])).tolist():
            if stop - first > 1:
                pygame.draw.lines(surface, faded, False, part_px[first:stop].tolist(), width_px)


def _draw_ring(surface: pygame.Surface, viewport: MapViewport, centre_px: complex, ring: _Ring) -> None:
    radius_px = ring.radius_m / viewport.m_per_px
    if abs(abs(centre_px - complex(*viewport.rect.center)) - radius_px) > math.hypot(*viewport.rect.size) / 2:
        return
    points = (centre_px + radius_px * _UNIT_CIRCLE).view(float).reshape(-1, 2).tolist()
    if not ring.dash:
        draw_polyline(surface, ring.colour, points[:: 3 if radius_px < 100 else 1])
    else:
        for first in range(0, len(points) - 1, ring.dash + 1):
            pygame.draw.lines(surface, ring.colour, False, points[first : first + ring.dash + 1], 2)


def _label_ring(
    surface: pygame.Surface,
    viewport: MapViewport,
    centre_px: complex,
    ring: _Ring,
    occupied: list[pygame.Rect],
    size_px: int,
) -> None:
    """Draw a ring's label at the first free place on it, starting from the south, and append it to `occupied`."""
    rect = pygame.Rect(0, 0, text_width(ring.label, size_px) + size_px // 2, line_height(size_px))
    for point in (centre_px + 1j * _UNIT_CIRCLE[::5] * min(ring.radius_m / viewport.m_per_px, 1e6)).tolist():
        rect.center = point.real, point.imag
        if viewport.rect.contains(rect) and rect.collidelist(occupied) < 0:
            pygame.draw.rect(surface, NAVY, rect, border_radius=size_px // 3)
            colour = MUTED if ring.colour == _RANGE_RING_COLOUR else ring.colour
            draw_text(surface, ring.label, rect.center, size_px, colour, anchor="center")
            occupied.append(rect)
            return


def _draw_view_cone(
    surface: pygame.Surface, viewport: MapViewport, eye_px: complex, projection: Projection, size_px: int
) -> None:
    """Draw the camera's position and the two edges of its field of view."""
    eye = pygame.Vector2(eye_px.real, eye_px.imag)
    heading_deg = projection.sightlines.camera.heading_deg
    half_deg = projection.screen.fov_deg / 2
    length_px = min(projection.sightlines.scene.weather.visibility_m / viewport.m_per_px, 2 * max(viewport.rect.size))
    for side in (-1, 1):
        pygame.draw.aaline(
            surface, AMBER, eye, eye + pygame.Vector2(0, -length_px).rotate(heading_deg + side * half_deg)
        )
    pygame.draw.aacircle(surface, NAVY, eye, size_px // 2)
    pygame.draw.aacircle(surface, AMBER, eye, size_px // 3)


def _draw_aircraft(
    surface: pygame.Surface, viewport: MapViewport, sightlines: Sightlines, size_px: int
) -> list[pygame.Rect]:
    """Draw an arrow for each aircraft on the map, and return the rectangles of the first 200 arrows."""
    traffic = sightlines.scene.traffic
    arrows = _arrow_images(size_px, "")
    shown, x_px, y_px = viewport.locate(traffic)
    headings = (traffic.heading_deg[shown] * _ARROW_HEADINGS / 360 + 0.5).astype(int) % _ARROW_HEADINGS
    corners_px = (np.array([x_px, y_px]).T - arrows[0].width / 2).round().tolist()
    symbols = zip(shown.tolist(), headings.tolist(), corners_px, strict=True)
    surface.fblits(
        [(_arrow_images(size_px, traffic.fleet.sides[index])[heading], corner) for index, heading, corner in symbols]
    )
    return [pygame.Rect(corner, arrows[0].size) for corner in corners_px[:200]]


@lru_cache(maxsize=16)
def _arrow_images(size_px: int, side: str) -> list[pygame.Surface]:
    """Return an aircraft's symbol in its side's colour at each of a set of headings, clockwise from north."""
    arrows = [pygame.Surface((64, 64), pygame.SRCALPHA) for _ in range(_ARROW_HEADINGS)]
    outline = [pygame.Vector2(point) for point in ((0, -28), (17, 22), (0, 11), (-17, 22))]
    for heading, arrow in enumerate(arrows):
        points = [point.rotate(360 * heading / _ARROW_HEADINGS) + pygame.Vector2(32, 32) for point in outline]
        pygame.draw.polygon(arrow, NAVY, points, 8)
        pygame.draw.polygon(arrow, SIDE_COLOURS.get(side, WHITE), points)
    return [pygame.transform.smoothscale(arrow, (size_px + 3, size_px + 3)) for arrow in arrows]
