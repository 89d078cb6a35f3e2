"""What is drawn around aircraft: the selection's brackets, the crosshair and the loupe. None touches the aircraft."""

import math

import numpy as np
import pygame

from ...core.units import altitude_text, speed_text
from ...optics.camera import heading_and_pitch_deg
from ...world.motion.traffic import attitude
from ..text import AMBER, NAVY, WHITE, Colour, line_height, width_of, write
from ..widgets import panel
from .viewports import AircraftPlaces, Viewport

Point = tuple[float, float] | pygame.Vector2


def _stroke(surface: pygame.Surface, points: list[Point], colour: Colour, size_px: int) -> None:
    """With a shadow, so that it shows against cloud too."""
    width_px = max(size_px // 7, 1)
    pygame.draw.lines(surface, NAVY, False, [(x + 1, y + 1) for x, y in points], width_px)
    pygame.draw.lines(surface, colour, False, points, width_px)


def draw_brackets(surface: pygame.Surface, aircraft: AircraftPlaces, selected: int, size_px: int) -> bool:
    """False if the aircraft is not among them."""
    place = aircraft[aircraft.which == selected]
    if not len(place.which):
        return False
    x_px = round(place.x_px[0])
    y_px = round(place.y_px[0])
    reach_px = round(place.radius_px[0] + size_px * 0.8)
    arm_px = size_px // 2
    for across, down in ((-1, -1), (1, -1), (1, 1), (-1, 1)):
        x = x_px + across * reach_px
        y = y_px + down * reach_px
        _stroke(surface, [(x - across * arm_px, y), (x, y), (x, y - down * arm_px)], AMBER, size_px)
    return True


def draw_pointer(surface: pygame.Surface, viewport: Viewport, selected: int, size_px: int) -> None:
    """An arrow toward an aircraft that is out of the picture."""
    right_m, _, up_m = viewport.projection.centre_m[:, selected].tolist()
    way = pygame.Vector2(right_m or 1e-3, -up_m).normalize()
    tip = viewport.middle_px + way * min(viewport.rect.size) * 0.3
    _stroke(surface, [tip - way.rotate(40) * size_px, tip, tip - way.rotate(-40) * size_px], AMBER, size_px * 3 // 2)


def draw_crosshair(surface: pygame.Surface, centre_px: tuple[int, int], size_px: int) -> None:
    for way in map(pygame.Vector2, ((1, 0), (0, 1), (-1, 0), (0, -1))):
        _stroke(surface, [centre_px + way * size_px, centre_px + way * size_px * 1.6], WHITE, size_px)


def magnify(
    picture: pygame.Surface, viewport: Viewport, selected: int | None, side_px: int, factor: int
) -> pygame.Surface:
    """The pixels around the selected aircraft, or else the middle of the picture, each as a square."""
    source = pygame.Rect(0, 0, max(side_px // factor, 1), max(side_px // factor, 1))
    source.center = (pygame.Vector2(viewport.middle_px) - viewport.rect.topleft) / viewport.zoom
    projection = viewport.projection
    if selected is not None and projection.within(viewport.box)[selected]:
        source.center = (
            round(projection.x_px[selected]) - viewport.crop.left,
            round(projection.y_px[selected]) - viewport.crop.top,
        )
    return pygame.transform.scale_by(
        picture.subsurface(source.clamp(picture.get_rect()).clip(picture.get_rect())), factor
    )


def draw_loupe(surface: pygame.Surface, loupe: pygame.Surface, rect: pygame.Rect, factor: int, size_px: int) -> None:
    surface.blit(loupe, rect)
    pygame.draw.rect(surface, NAVY, rect.inflate(4, 4), 2)
    label = f"Loupe {factor}×" if rect.width > 9 * size_px else f"{factor}×"
    tab = pygame.Rect(rect.topleft, (width_of(label, size_px) + size_px // 2, line_height(size_px)))
    panel(surface, tab)
    write(surface, label, tab.center, size_px, anchor="center")


_PHOSPHOR: Colour = (96, 255, 140)
_STROKE: Colour = (24, 176, 72)  # darker, to show against haze
# Points as right and up from the nose, in tangents. The rungs stay level with the earth.
_FIGURES = [(-0.13, -0.06), (0.13, -0.06), (0.0, 0.135)]
_NOSE = [(-0.024, 0), (-0.01, 0), (0.01, 0), (0.024, 0), (0, 0.01), (0, 0.02)]  # the two ends of each stroke
_HORIZON = [(0.05, 0), (0.12, 0)]
_RUNG = [(0.02, 0.0875), (0.055, 0.0875), (0.055, 0.0875), (0.055, 0.0795)]  # at 5°, with a tick toward the horizon
_LADDER = [
    (side * x, way * y) for side in (-1, 1) for way, each in ((1, _HORIZON + _RUNG), (-1, _RUNG)) for x, y in each
]
_WITH_AIRCRAFT, _WITH_EARTH = (np.insert(np.array(each).T, 1, 1, axis=0) for each in (_FIGURES + _NOSE, _LADDER))


def draw_cockpit_hud(
    surface: pygame.Surface, viewport: Viewport, aboard: int, panels: list[pygame.Rect], size_px: int
) -> list[pygame.Rect]:
    """Gives where its figures are."""
    lines = viewport.projection.sightlines
    traffic = lines.scene.traffic
    eye = lines.camera.axes
    body = traffic.axes[aboard]
    if eye[1] @ body[1] < 0.35:  # looking away from the glass
        return []
    heading_deg, _ = heading_and_pitch_deg(body[1])
    directions = np.concatenate([body.T @ _WITH_AIRCRAFT, attitude(math.radians(heading_deg)).T @ _WITH_EARTH], axis=1)
    across, down, depth = viewport.projection.screen.projection_matrix @ eye @ directions
    speed, altitude, heading, *ends = np.transpose(viewport.to_window(across / depth, down / depth)).round().tolist()
    for start, end in zip(ends[::2], ends[1::2], strict=True):
        pygame.draw.line(surface, _STROKE, start, end, max(size_px // 7, 2))

    figures = (
        (speed_text(traffic.speed_mps(aboard)), speed, "midright"),
        (altitude_text(traffic.altitude_m(aboard)), altitude, "midleft"),
        (f"{round(heading_deg) % 360:03d}°", heading, "midbottom"),
    )
    boxes = []
    for text, at_px, anchor in figures:
        box = pygame.Rect(0, 0, width_of(text, size_px, True), line_height(size_px)).move_to(**{anchor: at_px})
        box.inflate_ip(size_px // 2, 2)
        for cover in panels:
            if cover.colliderect(box) and cover.bottom - box.top < 3 * size_px:  # it ducks under a panel's edge
                box.top = cover.bottom + 2
        panel(surface, box, size_px // 4, 150)
        write(surface, text, box.center, size_px, _PHOSPHOR, True, "center")
        boxes.append(box)
    return boxes
