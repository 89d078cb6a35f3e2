"""What a pilot needs while he looks away from the nose. All of it is about his own aircraft."""

import math
from typing import NamedTuple

import numpy as np
import pygame

from ...core.units import altitude_text, speed_text
from ...world.motion.flight_model import FlightState
from ...world.motion.piloted import PilotedAircraft
from ...world.motion.vectors import clamp, cross
from ..keys.bindings import Binding, Hint, named
from ..text import AMBER, GREEN, MUTED, NAVY, RED, WHITE, Colour, fit, line_height, width_of, write
from ..widgets import meter, panel
from .frame_state import FrameState
from .hit_map import HitMap
from .overlay import Overlay
from .viewports import Viewport

STICK_KEYS = (
    Binding("{W} {A} {S} {D}", "push, roll left, pull, roll right"),
    Binding("{Q} {E}", "less, more throttle"),
)
_SKY = (74, 134, 200)
_EARTH = (128, 96, 58)
_CANOPY_INK: Colour = (24, 176, 72)
_SLOW = 0.8  # of the corner speed; below it the turn is much the worse
_LOW_M = 600.0
_HIGH_M = 6000.0
_DIAL_WIDTHS = 0.18, 0.12, 0.145, 0.135  # of the strip, with room for each name beside its longest figure
# Up the middle of the canopy from the nose, where a pull would take it: each chevron's left end, point and right end.
_CHEVRONS = np.array(
    [
        (right, math.cos(up_rad), math.sin(up_rad))
        for point_rad in np.radians(np.arange(40, 150, 15))
        for right, up_rad in ((-0.018, point_rad + 0.018), (0, point_rad), (0.018, point_rad + 0.018))
    ]
).T
_CORNERS = [(-0.03, 1, 0), (-0.015, 1, 0), (-0.015, 1, -0.008), (0.03, 1, 0), (0.015, 1, 0), (0.015, 1, -0.008)]
_WITH_SIGHT = np.concatenate([_CHEVRONS, np.transpose(_CORNERS)], axis=1)  # either side of the nose


class Gauges(NamedTuple):
    state: FlightState
    corner_mps: float
    most_g: float
    throttle: float
    automatic: bool = False  # the throttle


class Call(NamedTuple):
    """Large words at the top of the picture."""

    words: str
    colour: Colour
    share: float | None = None  # of a bar under them


def stick_hints() -> tuple[Hint, ...]:
    return Hint(named("{A}{D}"), "roll"), Hint(named("{S}"), "pull")


class FlyingOverlay(Overlay):
    gauges: Gauges | None = None
    call: Call | None = None

    def status(self, moment: FrameState, frame: HitMap) -> list[tuple[str, Colour]]:
        """Up to two lines, at the end of the strip."""
        return []

    def strip_px(self, window_px: tuple[int, int], size_px: int) -> int:
        return size_px * 7 // 2

    def draw(self, surface: pygame.Surface, moment: FrameState, frame: HitMap, strip: pygame.Rect) -> None:
        size_px = frame.size_px
        surface.fill(NAVY, strip)
        if self.gauges is None or moment.aboard is None:
            return
        if len(frame.viewports) == 1 and not (frame.map and frame.map.rect.size == surface.size):
            _draw_canopy_marks(surface, frame.viewports[0], moment.aboard, size_px, not self.head_up)
        if self.call:
            _draw_call(surface, self.call, size_px)
        if strip:
            row = strip.move_to(width=min(strip.width - size_px, 64 * size_px), centerx=strip.centerx)
            rest = _draw_gauges(surface, row.inflate(0, -size_px // 2), self.gauges, size_px)
            lines = self.status(moment, frame)
            for number, (words, colour) in enumerate(lines):
                at_px = rest.right, rest.centery + (number - (len(lines) - 1) / 2) * line_height(size_px)
                write(
                    surface, fit(words, size_px, rest.width, not number), at_px, size_px, colour, not number, "midright"
                )


def _draw_gauges(surface: pygame.Surface, row: pygame.Rect, gauges: Gauges, size_px: int) -> pygame.Rect:
    """Gives the room that is left."""
    state, corner_mps, most_g, throttle, automatic = gauges
    _draw_horizon(surface, row.move_to(width=row.height), state)
    pace = state.speed_mps / corner_mps
    altitude_m = state.position_m[2]
    dials = (
        ("Speed", speed_text(state.speed_mps), pace / 1.6, RED if pace < _SLOW else GREEN, 1 / 1.6),
        ("Load", f"{round(state.g, 1) + 0:.1f} g", state.g / most_g, AMBER, None),
        ("Auto" if automatic else "Throttle", f"{throttle:.0%}", throttle, MUTED, None),
        ("Alt", altitude_text(altitude_m), altitude_m / _HIGH_M, RED if altitude_m < _LOW_M else MUTED, None),
    )
    left_px = row.left + row.height + size_px
    for (name, figure, share, colour, mark), wide in zip(dials, _DIAL_WIDTHS, strict=True):
        cell = pygame.Rect(left_px, row.top, row.width * wide, row.height)
        top_px = cell.top + size_px // 4
        shown = write(surface, figure, (cell.right, top_px), size_px, WHITE, True, "topright")
        if width_of(name, size_px) + size_px // 4 < cell.width - shown.width:
            write(surface, name, (cell.left, top_px), size_px, MUTED)
        bar = pygame.Rect(cell.left, shown.bottom + size_px // 4, cell.width, size_px // 2)
        meter(surface, bar, share, colour)
        if mark:
            surface.fill(WHITE, (bar.left + bar.width * mark - 1, bar.top - 2, 2, bar.height + 4))
        left_px = cell.right + size_px
    return pygame.Rect(left_px, row.top, max(row.right - left_px, 0), row.height)


def _draw_horizon(surface: pygame.Surface, box: pygame.Rect, state: FlightState) -> None:
    """Sky and earth as they lie about the nose, with all 90° of a climb or a dive across the dial."""
    middle = pygame.Vector2(box.center)
    reach = box.height / 2
    down = pygame.Vector2(0, 1).rotate_rad(math.atan2(cross(state.forward, state.up)[2], state.up[2]))
    along = down.rotate(90) * 2 * reach
    level = middle + down * reach * math.asin(clamp(state.forward[2], -1, 1)) / (math.pi / 2)
    surface.set_clip(box)
    surface.fill(_SKY)
    pygame.draw.polygon(
        surface, _EARTH, [level - along, level + along, *(level + 4 * reach * down + along * way for way in (1, -1))]
    )
    wings = [(-0.7, 0), (-0.25, 0), (0, 0.2), (0.25, 0), (0.7, 0)]
    pygame.draw.lines(surface, AMBER, False, [middle + pygame.Vector2(each) * reach for each in wings], 2)
    surface.set_clip(None)


def _draw_call(surface: pygame.Surface, call: Call, size_px: int) -> None:
    large_px = size_px * 5 // 3
    width_px = max(width_of(call.words, large_px, True), 11 * size_px * (call.share is not None)) + 2 * size_px
    box = pygame.Rect(0, size_px, width_px, line_height(large_px) + size_px // 2 + size_px * (call.share is not None))
    box.centerx = surface.width // 2
    panel(surface, box, size_px // 2)
    words = write(surface, call.words, (box.centerx, box.top + size_px // 4), large_px, call.colour, True, "midtop")
    if call.share is not None:
        bar = pygame.Rect(box.left + size_px, words.bottom + size_px // 6, box.width - 2 * size_px, size_px // 2)
        meter(surface, bar, call.share, call.colour)


def _draw_canopy_marks(surface: pygame.Surface, viewport: Viewport, aboard: int, size_px: int, sight: bool) -> None:
    """With only sky in view, nothing else says which way the head is turned."""
    lines = viewport.projection.sightlines
    body_to_eye = lines.camera.axes @ lines.scene.traffic.axes[aboard].T
    across, down, depth = (
        viewport.projection.screen.projection_matrix @ body_to_eye @ (_WITH_SIGHT if sight else _CHEVRONS)
    )
    ahead = np.maximum(depth, 1e-3)
    chevrons = np.transpose(viewport.to_window(across / ahead, down / ahead)).reshape(-1, 3, 2).tolist()
    for chevron, in_front in zip(chevrons, (depth[1::3] > 0.2).tolist(), strict=True):
        if in_front and viewport.rect.collidepoint(chevron[1]):
            pygame.draw.lines(surface, _CANOPY_INK, False, chevron, max(size_px // 6, 2))
    right, forward, up = body_to_eye[:, 1].tolist()
    if forward < 0.7 and (way := pygame.Vector2(right, -up)).length() > 0.05:
        way.normalize_ip()
        room = viewport.rect.inflate(-7 * size_px, -7 * size_px)
        at_px = room.center + way * min(room.width / max(abs(way.x), 1e-6), room.height / max(abs(way.y), 1e-6)) / 2
        tag = pygame.Rect(0, 0, 3 * size_px, line_height(size_px)).move_to(center=at_px)
        panel(surface, tag, size_px // 4, 150)
        write(surface, "nose", tag.center, size_px, GREEN, anchor="center")
        base = at_px + way * 1.8 * size_px
        side = way.rotate(90) * size_px / 2
        pygame.draw.polygon(surface, _CANOPY_INK, [base - side, base + side, base + way * 0.8 * size_px])


_WARNING_FLOOR_M = 10.0
_WARNING_S = 3.0


def gauges_of(flyer: PilotedAircraft, throttle: float, automatic: bool = False) -> Gauges:
    state = flyer.state
    model = flyer.model
    return Gauges(state, model.corner_mps(state.position_m[2]), model.max_g, throttle, automatic)


def ground_warning(flyer: PilotedAircraft) -> Call | None:
    """While there is still time to roll upright and pull out."""
    state = flyer.state
    if -state.forward[2] <= max(flyer.model.max_dive_sine(state, _WARNING_FLOOR_M, _WARNING_S), 0):
        return None
    return Call("Ground! Pull up" if state.up[2] > 0 else "Ground! Roll upright", RED)
