"""The hunt's small drawings."""

import pygame

from ....ui.plotting import SeriesStyle, draw_marker
from ....ui.text import AMBER, MUTED, SLATE, WHITE, Colour, draw_text

_STARS = 3
_DIAL: Colour = (33, 45, 64)
_UNEARNED: Colour = (84, 100, 124)


def draw_stars(surface: pygame.Surface, earned: int, midright_px: tuple[int, int], size_px: int) -> int:
    """Gives their left edge."""
    left_px = midright_px[0] - _STARS * size_px
    for number in range(_STARS):
        at_px = left_px + (number + 0.5) * size_px, midright_px[1]
        draw_marker(surface, SeriesStyle(AMBER if number < earned else _UNEARNED, "star"), at_px, 1.1 * size_px)
    return left_px


def draw_dial(
    surface: pygame.Surface,
    centre_px: tuple[int, int],
    radius_px: int,
    sector_deg: tuple[float, float],
    gaze_deg: tuple[float, float] | None = None,
) -> None:
    """A clock face seen from above, with the nose at twelve. Angles are from it: a left edge, then a right one."""
    centre = pygame.Vector2(centre_px)

    def out(angle_deg: float, share: float = 1.0) -> pygame.Vector2:
        return centre + pygame.Vector2(0, -share * radius_px).rotate(angle_deg)

    def wedge(left_deg: float, right_deg: float) -> list[pygame.Vector2]:
        return [centre, *(out(left_deg + (right_deg - left_deg) * step / 12) for step in range(13))]

    pygame.draw.aacircle(surface, _DIAL, centre, radius_px)
    pygame.draw.polygon(surface, AMBER, wedge(*sector_deg))
    pygame.draw.aalines(surface, AMBER, True, wedge(*sector_deg))
    pygame.draw.aacircle(surface, SLATE, centre, radius_px + 1, max(radius_px // 30, 1))
    if gaze_deg:
        pygame.draw.aalines(surface, WHITE, True, wedge(*gaze_deg))
        return
    for hour in range(1, 13):
        lit = sector_deg[0] <= (hour * 30 + 180) % 360 - 180 <= sector_deg[1]
        x_px, y_px = out(hour * 30, 1.18)
        draw_text(surface, str(hour), (x_px, y_px), max(radius_px // 6, 11), WHITE if lit else MUTED, lit, "center")
    pygame.draw.polygon(surface, WHITE, [out(0, 0.2), out(140, 0.18), out(180, 0.06), out(220, 0.18)])
