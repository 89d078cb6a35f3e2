"""This module draws the marks over a picture: the selection's brackets, crosshair, loupe and head-up display.

The brackets and the crosshair leave a gap, so that they never touch the aircraft that they mark.
"""

import math
from typing import NamedTuple

import numpy as np
import pygame

from ...core.units import altitude_text, speed_text
from ...optics.camera import heading_and_pitch_deg
from ...optics.sightlines import Sightlines
from ...world.motion.traffic import attitude
from ..text import AMBER, NAVY, WHITE, Colour, draw_text, line_height, text_width
from ..widgets import chip_width_px, draw_chip, draw_panel
from .placement import free_rects
from .viewports import Spot, Viewport

Point = tuple[float, float] | pygame.Vector2

_READOUT_COLOUR: Colour = (96, 255, 140)
_LINE_COLOUR: Colour = (24, 176, 72)  # This green is darker, so that it shows against haze.
# The head-up display's points are (right, up) from the nose, as tangents of angles. A pair of points makes a line.
_READOUT_ANCHORS = [(-0.13, -0.06), (0.13, -0.06), (0.0, 0.135)]  # These are for speed, altitude and heading.
_NOSE = [(-0.024, 0), (-0.01, 0), (0.01, 0), (0.024, 0), (0, 0.01), (0, 0.02)]
_HORIZON = [(0.05, 0), (0.12, 0)]
# A rung of the pitch ladder lies at 5°, and has a tick that points toward the horizon.
_RUNG = [(0.02, 0.0875), (0.055, 0.0875), (0.055, 0.0875), (0.055, 0.0795)]
_LADDER = [
    (side * x, sign * y) for side in (-1, 1) for sign, each in ((1, _HORIZON + _RUNG), (-1, _RUNG)) for x, y in each
]
# These are (3, n) directions as (right, forward, up). The ladder stays level with the earth when the aircraft banks.
_FIXED_TO_AIRCRAFT = np.insert(np.array(_READOUT_ANCHORS + _NOSE).T, 1, 1, axis=0)
_FIXED_TO_EARTH = np.insert(np.array(_LADDER).T, 1, 1, axis=0)


class HeadUpSymbols(NamedTuple):
    """Holds what a cockpit's head-up display shows in one frame, which is the same for every pane."""

    # Each point is a complex number, x + iy, in focal lengths from the middle of the screen. The first three are the
    # places of the texts.
    tangents: np.ndarray
    texts: tuple[str, str, str]  # These are the speed, altitude and heading.


class HeadUpDisplay(NamedTuple):
    """Holds the lines and the numbers of a cockpit's head-up display, in window coordinates."""

    line_ends_px: list[list[float]]  # Each consecutive pair of points makes one line.
    readouts: list[tuple[str, pygame.Rect]]  # These are the speed, altitude and heading, each with its box.


def draw_brackets(surface: pygame.Surface, spot: Spot, size_px: int) -> None:
    """Draw four corner brackets around an aircraft."""
    x_px = round(spot.x_px)
    y_px = round(spot.y_px)
    half_side_px = round(spot.radius_px + size_px * 0.8)
    arm_px = size_px // 2
    for across, down in ((-1, -1), (1, -1), (1, 1), (-1, 1)):
        x = x_px + across * half_side_px
        y = y_px + down * half_side_px
        _draw_shadowed_line(surface, [(x - across * arm_px, y), (x, y), (x, y - down * arm_px)], AMBER, size_px)


def draw_pointer(
    surface: pygame.Surface, viewport: Viewport, selected: int, label: str, panels: list[pygame.Rect], size_px: int
) -> None:
    """Draw an arrow toward a selected aircraft that is outside the picture, and any label, clear of the panels."""
    right_m, _, up_m = viewport.projection.centre_m[:, selected].tolist()
    direction = pygame.Vector2(right_m or 1e-3, -up_m).normalize()
    tip = viewport.centre_px + direction * min(viewport.rect.size) * 0.3
    if label:
        box = pygame.Rect(0, 0, chip_width_px(label, size_px), line_height(size_px))
        # The label lies above or below the whole arrow, on the side that is nearer the middle of the picture.
        box.center = tip.x, tip.y - math.copysign(2.2 * size_px, direction.y)
        places = [box.clamp(each) for each in free_rects(viewport.rect, panels, box.height) if each.width >= box.width]
        box = min(places, key=lambda each: math.dist(each.center, box.center), default=box.clamp(viewport.rect))
        draw_chip(surface, label, box.topleft, size_px, NAVY, AMBER)
    _draw_shadowed_line(
        surface,
        [tip - direction.rotate(40) * size_px, tip, tip - direction.rotate(-40) * size_px],
        AMBER,
        size_px * 3 // 2,
    )


def draw_crosshair(surface: pygame.Surface, centre_px: tuple[int, int], size_px: int) -> None:
    for direction in map(pygame.Vector2, ((1, 0), (0, 1), (-1, 0), (0, -1))):
        _draw_shadowed_line(
            surface, [centre_px + direction * size_px, centre_px + direction * size_px * 1.6], WHITE, size_px
        )


def loupe_source(viewport: Viewport, selected: int | None, side_px: int, factor: int) -> pygame.Rect:
    """Return the part of a viewport's picture that fills a loupe of `side_px` when it is magnified by `factor`.

    It is centred on the selected aircraft if that is in the picture, or else on the centre of the view.
    """
    source = pygame.Rect(0, 0, max(side_px // factor, 1), max(side_px // factor, 1))
    source.center = (pygame.Vector2(viewport.centre_px) - viewport.rect.topleft) / viewport.zoom
    projection = viewport.projection
    if selected is not None and viewport.spot_of(selected):
        source.center = (
            round(projection.x_px[selected]) - viewport.crop.left,
            round(projection.y_px[selected]) - viewport.crop.top,
        )
    picture = pygame.Rect((0, 0), viewport.crop.size)
    return source.clamp(picture).clip(picture)


def draw_loupe(surface: pygame.Surface, loupe: pygame.Surface, rect: pygame.Rect, factor: int, size_px: int) -> None:
    """Draw the already magnified picture `loupe` in `rect`, with a border and a label that gives its magnification."""
    surface.blit(loupe, rect)
    pygame.draw.rect(surface, NAVY, rect.inflate(4, 4), 2)
    label = f"Loupe {factor}×" if rect.width > 9 * size_px else f"{factor}×"
    tab = pygame.Rect(rect.topleft, (text_width(label, size_px) + size_px // 2, line_height(size_px)))
    draw_panel(surface, tab)
    draw_text(surface, label, tab.center, size_px, anchor="center")


def head_up_symbols(sightlines: Sightlines) -> HeadUpSymbols | None:
    """Return what the head-up display shows, or None outside a cockpit or if the pilot is looking away from it."""
    if (aboard := sightlines.camera.aboard) is None:
        return None
    traffic = sightlines.scene.traffic
    eye_axes = sightlines.camera.axes
    body_to_eye = eye_axes @ traffic.axes[aboard].T
    if body_to_eye[1, 1] < 0.35:
        return None
    heading_deg, _ = heading_and_pitch_deg(traffic.axes[aboard, 1])
    level_to_eye = eye_axes @ attitude(math.radians(heading_deg)).T
    directions = np.concatenate([body_to_eye @ _FIXED_TO_AIRCRAFT, level_to_eye @ _FIXED_TO_EARTH], axis=1)
    speed = speed_text(traffic.speed_mps(aboard))
    texts = speed, altitude_text(traffic.altitude_m(aboard)), f"{round(heading_deg) % 360:03d}°"
    return HeadUpSymbols((directions[0] - 1j * directions[2]) / directions[1], texts)


def lay_out_head_up_display(
    symbols: HeadUpSymbols, viewport: Viewport, panels: list[pygame.Rect], size_px: int
) -> HeadUpDisplay:
    """Project the head-up display into a viewport, and keep its numbers clear of the panels."""
    screen = viewport.projection.screen
    middle_px = complex(*viewport.to_window(screen.width_px / 2, screen.height_px / 2))
    projected_px = symbols.tangents * (screen.focal_px * viewport.zoom) + middle_px
    points_px = np.rint(projected_px.view(float)).reshape(-1, 2).tolist()

    readouts: list[tuple[str, pygame.Rect]] = []
    for text, at_px, anchor in zip(symbols.texts, points_px, ("midright", "midleft", "midbottom"), strict=False):
        box = pygame.Rect(0, 0, text_width(text, size_px, True), line_height(size_px)).move_to(**{anchor: at_px})
        box.inflate_ip(size_px // 2, 2)
        if not box.colliderect(viewport.rect):
            continue
        for cover in panels:
            # A number that is just behind a panel's bottom edge moves down to clear it.
            if cover.colliderect(box) and cover.bottom - box.top < 3 * size_px:
                box.top = cover.bottom + 2
        # A number that would still touch a panel, or another number, is left out.
        if box.inflate(2, 2).collidelist([*panels, *(other for _, other in readouts)]) < 0:
            readouts.append((text, box))
    return HeadUpDisplay(points_px[len(_READOUT_ANCHORS) :], readouts)


def draw_head_up_display(surface: pygame.Surface, display: HeadUpDisplay, size_px: int) -> None:
    shown = surface.get_clip().inflate(size_px, size_px)
    for start, end in zip(display.line_ends_px[::2], display.line_ends_px[1::2], strict=True):
        if shown.clipline(start, end):
            pygame.draw.line(surface, _LINE_COLOUR, start, end, max(size_px // 7, 2))
    for text, box in display.readouts:
        draw_panel(surface, box, size_px // 4, 150)
        draw_text(surface, text, box.center, size_px, _READOUT_COLOUR, True, "center")


def _draw_shadowed_line(surface: pygame.Surface, points: list[Point], colour: Colour, size_px: int) -> None:
    """Draw a polyline with a dark shadow, so that it also shows against cloud."""
    width_px = max(size_px // 7, 1)
    pygame.draw.lines(surface, NAVY, False, [(x + 1, y + 1) for x, y in points], width_px)
    pygame.draw.lines(surface, colour, False, points, width_px)
