"""Names beside aircraft. A label covers no aircraft, no other label and no panel, or else it is left out."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
import pygame

from ...core.arrays import Ints
from ...core.units import range_text
from ...render.projection import Projection
from ...visibility.occlusion import Hider
from ...visibility.phrases import LOST
from ...world.motion.traffic import SIDE_COLOURS
from ..text import AMBER, MUTED, NAVY, WHITE, Colour, fit, line_height, width_of, write
from .viewports import AircraftPlaces

MOST_LABELS = 60  # the nearest; more could not be read
_MOST_KEPT_CLEAR = 400
_ROOMY_MAP = 70  # text sizes across; a narrower map leaves range to its rings
# Which side of the aircraft, and how many lines above or below it, nearest first.
_SLOTS = [(side, lines * way) for lines in range(1, 8) for way in (-1, 1) for side in (1, -1)]


def label_text(projection: Projection, index: int, hider: Hider | None, size_px: int = 12) -> str:
    lines = projection.sightlines
    name = fit(lines.scene.traffic.fleet.names[index], size_px, 12 * size_px)
    figures = f"{name} · {range_text(float(lines.range_m[index]))} · {projection.scale[index]:.1f}×"
    return f"{figures} · {LOST[hider]}" if hider else figures


def _map_text(projection: Projection, index: int, others: int, size_px: int, width_px: int) -> str:
    lines = projection.sightlines
    name = fit(lines.scene.traffic.fleet.names[index], size_px, 12 * size_px)
    text = f"{name} · +{others}" if others else name
    ranged = width_px >= _ROOMY_MAP * size_px and index != lines.camera.aboard
    return f"{text} · {range_text(float(lines.range_m[index]))}" if ranged else text


def _formations(
    places: list[tuple[int, float, float]], names: Sequence[str], selected: int | None, within_px: float
) -> dict[int, int]:
    """Of each formation whose symbols run together, the aircraft to name, and how many others it stands for."""
    others: dict[int, int] = {}
    named: dict[int, int] = {}  # in its lead's stead
    flights: dict[str, list[tuple[complex, int]]] = {}
    for index, x_px, y_px in sorted(places):
        flight = flights.setdefault(names[index].rstrip("0123456789"), [])
        at_px = complex(x_px, y_px)
        lead = next((lead for near_px, lead in reversed(flight) if abs(near_px - at_px) < within_px), index)
        flight.append((at_px, lead))
        others[lead] = others.get(lead, -1) + 1
        if index == selected:
            named[lead] = index
    return {named.get(lead, lead): count for lead, count in others.items()}


class Labeller:
    """Remembers each label's place, so that it does not hop about."""

    def __init__(self, on_map: bool = False) -> None:
        self._on_map = on_map
        self._slots: dict[int, list[tuple[int, int]]] = {}

    def draw(
        self,
        surface: pygame.Surface,
        projection: Projection,
        aircraft: AircraftPlaces,
        area: pygame.Rect,
        panels: list[pygame.Rect],
        selected: int | None,
        size_px: int,
        hiders: Callable[[Projection, Ints], list[Hider | None]],
        keep_clear: Sequence[pygame.Rect] = (),
    ) -> list[tuple[int, pygame.Rect]]:
        """Gives each labelled aircraft, and where its label went."""
        lines = projection.sightlines
        aircraft = aircraft[(lines.range_m[aircraft.which] * (aircraft.which != selected)).argsort()[:_MOST_KEPT_CLEAR]]
        places = list(zip(*(each.tolist() for each in (aircraft.which, aircraft.x_px, aircraft.y_px)), strict=True))
        clear_px = (aircraft.radius_px + 3 + size_px * (aircraft.which == selected)).tolist()
        taken = [pygame.Rect(x - r, y - r, 2 * r, 2 * r) for (_, x, y), r in zip(places, clear_px, strict=True)] + [
            *panels,
            *keep_clear,
        ]
        wanted = list(zip(places, clear_px, strict=True))
        if self._on_map:
            others = _formations(places, lines.scene.traffic.fleet.names, selected, 1.5 * size_px)
            wanted = [(place, gap_px) for place, gap_px in wanted if place[0] in others]
        placed = {}
        slots = {}
        tags = []
        wanted = wanted[:MOST_LABELS]
        causes = hiders(projection, np.array([place[0] for place, _ in wanted], np.intp))
        for ((index, x_px, y_px), gap_px), hider in zip(wanted, causes, strict=True):
            if pygame.Rect(x_px, y_px, 1, 1).collidelist(panels) >= 0:
                continue
            hidden = hider is not None
            colour = AMBER if index == selected else MUTED if hidden else WHITE
            if self._on_map:
                text = _map_text(projection, index, others[index], size_px, area.width)
            else:
                text = label_text(projection, index, hider, size_px)
            side = SIDE_COLOURS.get(lines.scene.traffic.fleet.sides[index])
            tag = _tag(text, size_px, colour, hidden and index != selected, side)
            rect = tag.get_rect().inflate(2, 2)
            for hand, rise in [*self._slots.get(index, ()), *_SLOTS]:
                near_px = x_px + hand * (gap_px + 5)
                rect.midleft = near_px if hand > 0 else near_px - rect.width, y_px + rise * (rect.height + 1)
                if rect.collidelist(taken) < 0 and area.contains(rect):
                    _lead(surface, (x_px, y_px), (near_px, rect.centery), gap_px, side or colour)
                    taken.append(rect)
                    placed[index] = rect.inflate(-2, -2)
                    slots[index] = [(hand, rise)] * (abs(rise) <= 2)  # one that was pushed far comes back when it can
                    tags.append((tag, placed[index]))
                    break
        surface.fblits(tags)
        self._slots = slots
        return list(placed.items())


def _lead(
    surface: pygame.Surface, from_px: tuple[float, float], to_px: tuple[float, float], gap_px: float, colour: Colour
) -> None:
    pygame.draw.aaline(surface, colour, pygame.Vector2(from_px).move_towards(to_px, gap_px), to_px)


@lru_cache(maxsize=160)
def _tag(text: str, size_px: int, colour: Colour, dimmed: bool, side: Colour | None) -> pygame.Surface:
    stripe_px = size_px // 2 if side else 0
    tag = pygame.Surface(
        (width_of(text, size_px) + size_px * 2 // 3 + stripe_px, line_height(size_px)), pygame.SRCALPHA
    )
    pygame.draw.rect(tag, (*NAVY, 175), tag.get_rect(), border_radius=size_px // 3)
    if side:
        pygame.draw.rect(tag, side, (0, 0, stripe_px, tag.height), border_radius=size_px // 6)
    write(tag, text, tag.get_rect().move(stripe_px // 2, 0).center, size_px, colour, anchor="center")
    tag.set_alpha(170 if dimmed else 255)
    return tag
