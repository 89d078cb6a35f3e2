"""What is drawn around aircraft: the selection's brackets, the crosshair and the loupe. None touches the aircraft."""

import pygame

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
    x_px, y_px, reach_px = round(place.x_px[0]), round(place.y_px[0]), round(place.radius_px[0] + size_px * 0.8)
    arm_px = size_px // 2
    for across, down in ((-1, -1), (1, -1), (1, 1), (-1, 1)):
        x, y = x_px + across * reach_px, y_px + down * reach_px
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
