"""This module draws the gauges, warnings and canopy marks for a player who is flying an aircraft.

They describe only the player's own aircraft, and can be read while the player looks away from the nose.
"""

import math
from typing import NamedTuple

import numpy as np
import pygame

from ...core.arrays import Floats, clamp
from ...core.units import altitude_text, speed_text
from ...world.motion.flight_model import FlightState
from ...world.motion.piloted import PilotedAircraft
from ...world.motion.vectors import cross
from ..keys.bindings import Binding, Hint, localise_key_names
from ..layout import Anchor
from ..text import AMBER, GREEN, MUTED, NAVY, RED, WHITE, Colour, draw_text, line_height, text_width
from ..widgets import draw_meter, draw_panel
from .frame_state import FrameState, Overlay
from .hit_map import HitMap
from .viewports import Viewport

STICK_KEYS = (
    Binding("{W} {A} {S} {D}", "push, roll left, pull, roll right"),
    Binding("{Q} {E}", "less, more throttle"),
)
_SKY = (74, 134, 200)
_EARTH = (128, 96, 58)
# Canopy marks are pale with a dark edge, so that one or the other stands out from land, sky and cloud.
_CANOPY_MARK_COLOUR: Colour = (196, 255, 210)
_SLOW_FRACTION = 0.8  # Below this fraction of the corner speed the aircraft turns much worse, so its gauge is red.
_LOW_ALTITUDE_M = 600.0
_FULL_SCALE_ALTITUDE_M = 6000.0
# These are the gauges' widths, as fractions of their row's. Each leaves space for the name beside the longest figure.
_DIAL_WIDTHS = 0.18, 0.12, 0.145, 0.135
_WARNING_FLOOR_M = 10.0
_WARNING_S = 3.0
# Chevrons run from the nose up the middle of the canopy, along the path that the nose takes when the pilot pulls.
# The columns are (right, forward, up) directions: each chevron's left end, tip and right end.
_CHEVRONS = np.array(
    [
        (right, math.cos(up_rad), math.sin(up_rad))
        for point_rad in np.radians(np.arange(40, 150, 15))
        for right, up_rad in ((-0.018, point_rad + 0.018), (0, point_rad), (0.018, point_rad + 0.018))
    ]
).T
# The sight is a small corner on each side of the nose. It is drawn where there is no head-up display.
_SIGHT = [(-0.03, 1, 0), (-0.015, 1, 0), (-0.015, 1, -0.008), (0.03, 1, 0), (0.015, 1, 0), (0.015, 1, -0.008)]
_CHEVRONS_AND_SIGHT = np.concatenate([_CHEVRONS, np.transpose(_SIGHT)], axis=1)


class Gauges(NamedTuple):
    """Holds the readings that the flight gauges show in one frame."""

    state: FlightState
    corner_mps: float  # This is the corner speed, at which the aircraft turns fastest.
    max_g: float
    throttle: float
    auto_throttle: bool = False  # The throttle is under automatic control.


class Banner(NamedTuple):
    """Holds a message that is shown in large letters at the top of the picture, such as a ground warning."""

    text: str
    colour: Colour
    progress: float | None = None  # If this is given, a progress bar under the text is filled to this fraction.
    detail: str = ""  # If there is no progress bar, this is shown under the text in smaller letters.


def read_gauges(aircraft: PilotedAircraft, throttle: float, automatic: bool = False) -> Gauges:
    """Return the gauge readings of an aircraft. `automatic` says that its throttle is under automatic control."""
    state = aircraft.state
    model = aircraft.model
    return Gauges(state, model.corner_mps(state.position_m[2]), model.max_g, throttle, automatic)


def ground_warning(aircraft: PilotedAircraft) -> Banner | None:
    """Return a warning if the aircraft is diving too steeply for its height, or else None.

    The warning comes while there is still time to roll upright and pull out.
    """
    state = aircraft.state
    if -state.forward[2] <= max(aircraft.model.max_dive_sine(state, _WARNING_FLOOR_M, _WARNING_S), 0):
        return None
    return Banner("Ground! Pull up" if state.up[2] > 0 else "Ground! Roll upright", RED)


def stick_hints() -> tuple[Hint, ...]:
    """Return the hints for the keys that roll the aircraft and pull its nose up."""
    return Hint(localise_key_names("{A}{D}"), "roll"), Hint(localise_key_names("{S}"), "pull")


class FlyingOverlay(Overlay):
    """Adds flight gauges, canopy marks and a banner to the HUD. A mode sets `gauges` and `banner` as it runs."""

    gauges: Gauges | None = None
    banner: Banner | None = None

    def draw_beside_gauges(self, surface: pygame.Surface, area: pygame.Rect, hit_map: HitMap) -> None:
        """Draw anything that the mode shows in the free area at the right of the gauges."""

    def strip_height_px(self, window_px: tuple[int, int], size_px: int) -> int:
        return size_px * 7 // 2

    def draw(self, surface: pygame.Surface, state: FrameState, hit_map: HitMap, strip: pygame.Rect) -> None:
        size_px = hit_map.text_size_px
        surface.fill(NAVY, strip)
        gauges = self.gauges
        map_fills_window = hit_map.map and hit_map.map.rect.size == surface.size
        if gauges and state.aboard is not None and len(hit_map.viewports) == 1 and not map_fills_window:
            _draw_canopy_marks(surface, hit_map.viewports[0], state.aboard, size_px, not self.show_head_up_display)
        if self.banner:
            _draw_banner(surface, self.banner, size_px)
        if gauges and strip:
            row = strip.move_to(width=min(strip.width - size_px, 64 * size_px), centerx=strip.centerx)
            free_area = _draw_gauges(surface, row.inflate(0, -size_px // 2), gauges, size_px)
            self.draw_beside_gauges(surface, free_area, hit_map)


def _draw_gauges(surface: pygame.Surface, row: pygame.Rect, gauges: Gauges, size_px: int) -> pygame.Rect:
    """Draw the attitude indicator and the four bar gauges from the left of `row`, and return the unused part of it."""
    state, corner_mps, max_g, throttle, automatic = gauges
    _draw_attitude_indicator(surface, row.move_to(width=row.height), state)
    speed_ratio = state.speed_mps / corner_mps
    altitude_m = state.position_m[2]
    speed_colour = RED if speed_ratio < _SLOW_FRACTION else GREEN
    altitude_colour = RED if altitude_m < _LOW_ALTITUDE_M else MUTED
    # Each dial has a name, a figure, the filled fraction of its bar, a colour, and the position of any mark on the bar.
    dials = (
        ("Speed", speed_text(state.speed_mps), speed_ratio / 1.6, speed_colour, 1 / 1.6),
        ("Load", f"{round(state.g, 1) + 0:.1f} g", state.g / max_g, AMBER, None),
        ("Auto" if automatic else "Throttle", f"{throttle:.0%}", throttle, MUTED, None),
        ("Alt", altitude_text(altitude_m), altitude_m / _FULL_SCALE_ALTITUDE_M, altitude_colour, None),
    )
    left_px = row.left + row.height + size_px
    for (name, figure, fraction, colour, mark), width_fraction in zip(dials, _DIAL_WIDTHS, strict=True):
        cell = pygame.Rect(left_px, row.top, row.width * width_fraction, row.height)
        top_px = cell.top + size_px // 4
        figure_rect = draw_text(surface, figure, (cell.right, top_px), size_px, WHITE, True, "topright")
        if text_width(name, size_px) + size_px // 4 < cell.width - figure_rect.width:
            draw_text(surface, name, (cell.left, top_px), size_px, MUTED)
        bar = pygame.Rect(cell.left, figure_rect.bottom + size_px // 4, cell.width, size_px // 2)
        draw_meter(surface, bar, fraction, colour)
        if mark:
            surface.fill(WHITE, (bar.left + bar.width * mark - 1, bar.top - 2, 2, bar.height + 4))
        left_px = cell.right + size_px
    return pygame.Rect(left_px, row.top, max(row.right - left_px, 0), row.height)


def _draw_attitude_indicator(surface: pygame.Surface, box: pygame.Rect, state: FlightState) -> None:
    """Draw the attitude indicator. Its horizon reaches the edge of the box in a vertical climb or dive."""
    middle = pygame.Vector2(box.center)
    half_side_px = box.height / 2
    down = pygame.Vector2(0, 1).rotate_rad(math.atan2(cross(state.forward, state.up)[2], state.up[2]))
    along = down.rotate(90) * 2 * half_side_px
    horizon = middle + down * half_side_px * math.asin(clamp(state.forward[2], -1, 1)) / (math.pi / 2)
    surface.set_clip(box)
    surface.fill(_SKY)
    pygame.draw.polygon(
        surface,
        _EARTH,
        [horizon - along, horizon + along, *(horizon + 4 * half_side_px * down + along * sign for sign in (1, -1))],
    )
    wings = [(-0.7, 0), (-0.25, 0), (0, 0.2), (0.25, 0), (0.7, 0)]
    pygame.draw.lines(surface, AMBER, False, [middle + pygame.Vector2(each) * half_side_px for each in wings], 2)
    surface.set_clip(None)


def _draw_banner(surface: pygame.Surface, banner: Banner, size_px: int) -> None:
    large_px = size_px * 5 // 3
    has_bar = banner.progress is not None
    below_px = (11 * size_px, size_px) if has_bar else (text_width(banner.detail, size_px), line_height(size_px))
    width_px = max(text_width(banner.text, large_px, True), below_px[0]) + 2 * size_px
    height_px = line_height(large_px) + size_px // 2 + (below_px[1] if below_px[0] else 0)
    box = pygame.Rect(0, 2 * size_px, width_px, height_px)
    box.centerx = surface.width // 2
    draw_panel(surface, box, size_px // 2)
    words = draw_text(
        surface, banner.text, (box.centerx, box.top + size_px // 4), large_px, banner.colour, True, "midtop"
    )
    if banner.progress is not None:
        bar = pygame.Rect(box.left + size_px, words.bottom + size_px // 6, box.width - 2 * size_px, size_px // 2)
        draw_meter(surface, bar, banner.progress, banner.colour)
    else:
        draw_text(surface, banner.detail, words.midbottom, size_px, anchor="midtop")


def _draw_canopy_marks(surface: pygame.Surface, viewport: Viewport, aboard: int, size_px: int, sight: bool) -> None:
    """Draw chevrons along the canopy, and an arrow to the nose when the pilot looks well away from it.

    With only sky in view, nothing else shows which way the head is turned. If `sight` is True, mark the nose too.
    """
    sightlines = viewport.projection.sightlines
    body_to_eye = sightlines.camera.axes @ sightlines.scene.traffic.axes[aboard].T
    across, down, depth = (
        viewport.projection.screen.projection_matrix @ body_to_eye @ (_CHEVRONS_AND_SIGHT if sight else _CHEVRONS)
    )
    ahead = np.maximum(depth, 1e-3)
    chevrons = np.transpose(viewport.to_window(across / ahead, down / ahead)).reshape(-1, 3, 2).tolist()
    for chevron, in_front in zip(chevrons, (depth[1::3] > 0.2).tolist(), strict=True):
        if in_front and viewport.rect.collidepoint(chevron[1]):
            width_px = max(size_px // 6, 2)
            pygame.draw.lines(surface, NAVY, False, chevron, width_px + 2 * max(size_px // 9, 1))
            pygame.draw.lines(surface, _CANOPY_MARK_COLOUR, False, chevron, width_px)
    if body_to_eye[1, 1] < 0.7:
        draw_edge_pointer(
            surface, viewport.rect, body_to_eye[:, 1], "nose", _CANOPY_MARK_COLOUR, size_px, 9 * size_px // 2
        )


def draw_tag(
    surface: pygame.Surface,
    text: str,
    at_px: tuple[float, float],
    size_px: int,
    colour: Colour,
    anchor: Anchor = "center",
) -> pygame.Rect:
    """Draw a few words over the picture, on a small dark panel. Return the panel's rectangle."""
    tag = pygame.Rect(0, 0, text_width(text, size_px) + size_px * 2 // 3, line_height(size_px))
    setattr(tag, anchor, at_px)
    draw_panel(surface, tag, size_px // 4)
    draw_text(surface, text, tag.center, size_px, colour, anchor="center")
    return tag


def draw_edge_pointer(
    surface: pygame.Surface, area: pygame.Rect, toward: Floats, text: str, colour: Colour, size_px: int, inset_px: int
) -> None:
    """Draw a labelled arrow near the edge of an area. `toward` is a unit vector: right, ahead and up from the eye."""
    direction = pygame.Vector2(toward.item(0), -toward.item(2))
    if direction.length() <= 0.05:  # Straight behind the head, no way to turn is shorter than another.
        return
    direction.normalize_ip()

    def distance_to_edge_px(rect: pygame.Rect) -> float:
        return min(rect.width / max(abs(direction.x), 1e-6), rect.height / max(abs(direction.y), 1e-6)) / 2

    bounds = area.inflate(-2 * inset_px, -2 * inset_px)
    at_px = bounds.center + direction * distance_to_edge_px(bounds)
    tag = draw_tag(surface, text, (at_px.x, at_px.y), size_px, colour)
    base = at_px + direction * distance_to_edge_px(tag.inflate(size_px, size_px))
    side = direction.rotate(90) * size_px / 2
    arrow = [base - side, base + side, base + direction * 0.8 * size_px]
    pygame.draw.polygon(surface, colour, arrow)
    pygame.draw.aalines(surface, NAVY, True, arrow)
