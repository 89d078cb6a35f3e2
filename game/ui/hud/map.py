"""The top-down map: terrain, tracks, rings, the view cone and aircraft. North is up."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pygame
from msgspec import structs

from ...core.arrays import Floats, Ints
from ...core.units import range_unit
from ...optics.sightlines import Sightlines
from ...render.pixels import pixels_of
from ...render.projection import Projection
from ...render.renderer import Renderer
from ...render.scenery.ground import MAP_BLOCK_PX
from ...world.level import Sun
from ...world.motion.traffic import SIDE_COLOURS, Traffic
from ...world.weather import visibility_text
from ..text import AMBER, MUTED, NAVY, WHITE, Colour, line_height, width_of, write
from ..widgets import panel
from .frame_state import FrameState

_HEADINGS = 32
_TURN = np.exp(2j * np.pi * np.arange(121) / 120)
_RING = (112, 130, 142)
_TRACK = (120, 176, 214)
_LIMIT = (226, 200, 240)


@dataclass(frozen=True)
class Ring:
    radius_m: float
    label: str
    colour: Colour
    dash: int = 0  # of the circle's 120 sides; 0 is a solid line


@dataclass(frozen=True)
class MapSheet:
    """Which ground a rectangle of the window shows."""

    rect: pygame.Rect
    centre_m: tuple[float, float]
    m_per_px: float

    def to_px(self, east_m: Floats | float, north_m: Floats | float) -> Floats:
        x_px = self.rect.centerx + (east_m - self.centre_m[0]) / self.m_per_px
        return np.array([x_px, self.rect.centery - (north_m - self.centre_m[1]) / self.m_per_px])

    def place(self, traffic: Traffic) -> tuple[Ints, Floats, Floats]:
        """The aircraft that are on the sheet, and where."""
        x_px, y_px = self.to_px(traffic.position_m[:, 0], traffic.position_m[:, 1])
        rect = self.rect
        inside = (x_px >= rect.left) & (x_px < rect.right) & (y_px >= rect.top) & (y_px < rect.bottom)
        (which,) = (inside & traffic.present).nonzero()
        return which, x_px[which], y_px[which]


class MapPainter:
    def __init__(self) -> None:
        self._terrain: pygame.Surface | None = None
        self._terrain_of: Hashable = None

    def draw(
        self,
        surface: pygame.Surface,
        sheet: MapSheet,
        projection: Projection,
        moment: FrameState,
        rings: Sequence[Ring],
        keep_clear: Sequence[pygame.Rect],
        size_px: int,
    ) -> list[pygame.Rect]:
        """Gives where it wrote. The caller clips the surface to the sheet."""
        lines = projection.sightlines
        surface.blit(self._terrain_for(sheet, lines, moment.renderer), sheet.rect)
        eye_px = complex(*sheet.to_px(*lines.camera.position_m[:2]))
        for track_m in moment.motion.tracks_m:
            _draw_track(surface, sheet, sheet.to_px(*track_m.T).T)
        visibility_m = lines.scene.weather.visibility_m
        limit = Ring(visibility_m, f"visibility {visibility_text(visibility_m)}", _LIMIT, 3)
        every_ring = [*rings, limit, *_range_rings(sheet)]
        for ring in every_ring:
            _circle(surface, sheet, eye_px, ring)
        _draw_cone(surface, sheet, eye_px, projection, size_px)
        taken = [*keep_clear, *_draw_aircraft(surface, sheet, lines, size_px)]
        first = len(taken)
        for ring in every_ring[len(rings) :]:  # the caller's are named in the key
            _name_ring(surface, sheet, eye_px, ring, taken, size_px)
        return taken[first:]

    def _terrain_for(self, sheet: MapSheet, lines: Sightlines, renderer: Renderer) -> pygame.Surface:
        ground = structs.replace(lines.scene.scenery, sun=Sun())  # the map is not lit
        subject = sheet.rect.size, sheet.centre_m, sheet.m_per_px, ground, lines.scene.haze_table
        if self._terrain is None or subject != self._terrain_of:
            blocks = renderer.draw_plan(lines.environment, sheet.centre_m, sheet.m_per_px, sheet.rect.size)
            pixels = pixels_of(blocks)
            pixels[:] = (pixels >> 2 & 0x3F3F3F) + (pixels >> 3 & 0x1F1F1F) + 0x0A121C  # dimmed, under the symbols
            del pixels
            self._terrain = pygame.transform.scale_by(blocks, MAP_BLOCK_PX)
            self._terrain_of = subject
        return self._terrain


def key_size(widest: str, size_px: int) -> tuple[int, int]:
    return width_of(widest, size_px) + 3 * size_px, 2 * line_height(size_px) + size_px // 2


def draw_key(surface: pygame.Surface, rect: pygame.Rect, rings: Sequence[Ring], size_px: int) -> None:
    """Names two rings, which may well lie off the sheet."""
    panel(surface, rect, size_px // 3, 225)
    for row, ring in enumerate(rings):
        at_px = rect.left + size_px * 5 // 2, rect.top + size_px // 4 + row * line_height(size_px)
        y_px = write(surface, ring.label, at_px, size_px, ring.colour).centery
        dashes = 1 if ring.dash > 1 else 3
        dash_px = size_px * 5 // 3 // (2 * dashes - 1)
        for dash in range(dashes):
            pygame.draw.rect(surface, ring.colour, (rect.left + size_px // 2 + 2 * dash * dash_px, y_px, dash_px, 2))


def _range_rings(sheet: MapSheet) -> list[Ring]:
    unit = range_unit()
    least = min(sheet.rect.size) * sheet.m_per_px / unit.size / (7 if sheet.rect.height > 400 else 5)
    step = next(digit * 10**power for power in range(-3, 7) for digit in (1, 2, 5) if digit * 10**power >= least)
    return [Ring(number * step * unit.size, f"{number * step:g} {unit.name}", _RING) for number in range(1, 7)]


def _draw_track(surface: pygame.Surface, sheet: MapSheet, points_px: Floats) -> None:
    bounds = pygame.FRect(points_px.min(axis=0).tolist(), (np.ptp(points_px, axis=0) + 1).tolist())
    if bounds.colliderect(sheet.rect):
        *body_px, last_px = points_px.tolist()
        pygame.draw.aalines(surface, _TRACK, False, [*body_px[:: 3 if max(bounds.size) < 201 else 1], last_px])


def _circle(surface: pygame.Surface, sheet: MapSheet, centre_px: complex, ring: Ring) -> None:
    radius_px = ring.radius_m / sheet.m_per_px
    if abs(abs(centre_px - complex(*sheet.rect.center)) - radius_px) > math.hypot(*sheet.rect.size) / 2:
        return
    points = (centre_px + radius_px * _TURN).view(float).reshape(-1, 2).tolist()
    if not ring.dash:
        pygame.draw.aalines(surface, ring.colour, False, points[:: 3 if radius_px < 100 else 1])
    for first in range(0, len(points) - 1, ring.dash + 1) if ring.dash else ():
        pygame.draw.lines(surface, ring.colour, False, points[first : first + ring.dash + 1], 2)


def _name_ring(
    surface: pygame.Surface, sheet: MapSheet, centre_px: complex, ring: Ring, taken: list[pygame.Rect], size_px: int
) -> None:
    """At the first free place on the ring, going round from the south."""
    rect = pygame.Rect(0, 0, width_of(ring.label, size_px) + size_px // 2, line_height(size_px))
    for place in (centre_px + 1j * _TURN[::5] * min(ring.radius_m / sheet.m_per_px, 1e6)).tolist():
        rect.center = place.real, place.imag
        if sheet.rect.contains(rect) and rect.collidelist(taken) < 0:
            pygame.draw.rect(surface, NAVY, rect, border_radius=size_px // 3)
            write(
                surface,
                ring.label,
                rect.center,
                size_px,
                MUTED if ring.colour == _RING else ring.colour,
                anchor="center",
            )
            taken.append(rect)
            return


def _draw_cone(surface: pygame.Surface, sheet: MapSheet, eye_px: complex, projection: Projection, size_px: int) -> None:
    eye = pygame.Vector2(eye_px.real, eye_px.imag)
    heading_deg = projection.sightlines.camera.heading_deg
    half_deg = projection.screen.fov_deg / 2
    reach_px = min(projection.sightlines.scene.weather.visibility_m / sheet.m_per_px, 2 * max(sheet.rect.size))
    for side in (-1, 1):
        pygame.draw.aaline(
            surface, AMBER, eye, eye + pygame.Vector2(0, -reach_px).rotate(heading_deg + side * half_deg)
        )
    pygame.draw.aacircle(surface, NAVY, eye, size_px // 2)
    pygame.draw.aacircle(surface, AMBER, eye, size_px // 3)


def _draw_aircraft(surface: pygame.Surface, sheet: MapSheet, lines: Sightlines, size_px: int) -> list[pygame.Rect]:
    traffic = lines.scene.traffic
    arrows = _arrows(size_px, "")
    shown, x_px, y_px = sheet.place(traffic)
    turns = (traffic.heading_deg[shown] * _HEADINGS / 360 + 0.5).astype(int) % _HEADINGS
    corners_px = (np.array([x_px, y_px]).T - arrows[0].width / 2).round().tolist()
    each = zip(shown.tolist(), turns.tolist(), corners_px, strict=True)
    surface.fblits([(_arrows(size_px, traffic.fleet.sides[index])[turn], corner) for index, turn, corner in each])
    return [pygame.Rect(corner, arrows[0].size) for corner in corners_px[:200]]


@lru_cache(maxsize=16)
def _arrows(size_px: int, side: str) -> list[pygame.Surface]:
    arrows = [pygame.Surface((64, 64), pygame.SRCALPHA) for _ in range(_HEADINGS)]
    outline = [pygame.Vector2(point) for point in ((0, -28), (17, 22), (0, 11), (-17, 22))]
    for turn, arrow in enumerate(arrows):
        points = [point.rotate(360 * turn / _HEADINGS) + pygame.Vector2(32, 32) for point in outline]
        pygame.draw.polygon(arrow, NAVY, points, 8)
        pygame.draw.polygon(arrow, SIDE_COLOURS.get(side, WHITE), points)
    return [pygame.transform.smoothscale(arrow, (size_px + 3, size_px + 3)) for arrow in arrows]
