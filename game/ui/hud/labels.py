"""This module draws labels beside aircraft. A label that would cover an aircraft, a label or a panel is left out."""

from collections.abc import Callable, Sequence

import numpy as np
import pygame

from ...core.arrays import Ints
from ...core.units import range_text
from ...render.projection import Projection
from ...visibility.phrases import CAUSE_PHRASES
from ...visibility.verdict import Cause
from ..text import AMBER, MUTED, NAVY, PICTURE_CACHE, WHITE, Colour, draw_text, line_height, text_width, truncate_text
from .viewports import AircraftPositions

_MAX_LABELS = 60  # Only the nearest aircraft get labels, because more could not be read.
_MAX_AVOIDED_AIRCRAFT = 400  # Labels keep clear of this many of the nearest aircraft.
# On a map narrower than this multiple of the text size, labels omit the range, which the rings also show.
_WIDE_MAP = 70
# These are the possible positions (slots) of a label, nearest first. Each is a side of the aircraft (1 is right) and a
# number of lines below it (negative is above).
_SLOTS = [(side, count * sign) for count in range(1, 8) for sign in (-1, 1) for side in (1, -1)]


def label_text(projection: Projection, index: int, cause: Cause | None, size_px: int = 12) -> str:
    """Return the text of an aircraft's label in a picture: its name, range and scale, and whatever hides it."""
    sightlines = projection.sightlines
    name = truncate_text(sightlines.scene.traffic.fleet.names[index], size_px, 12 * size_px)
    figures = f"{name} · {range_text(float(sightlines.range_m[index]))} · {projection.scale[index]:.1f}×"
    return f"{figures} · {CAUSE_PHRASES[cause]}" if cause else figures


class Labeller:
    """Places and draws the labels of one picture or map, and remembers their positions so that they do not jump."""

    def __init__(self, on_map: bool = False) -> None:
        self._on_map = on_map
        self._slots: dict[int, list[tuple[int, int]]] = {}

    def draw(
        self,
        surface: pygame.Surface,
        projection: Projection,
        aircraft: AircraftPositions,
        area: pygame.Rect,
        panels: list[pygame.Rect],
        selected: int | None,
        size_px: int,
        find_causes: Callable[[Projection, Ints], Sequence[Cause | None]],
        keep_clear: Sequence[pygame.Rect] = (),
    ) -> list[tuple[int, pygame.Rect]]:
        """Draw labels for `aircraft` inside `area`, and return the index and rectangle of each label that was drawn.

        Placement is greedy: the selected aircraft and then the nearest each take their first free slot. Labels avoid
        `panels` and `keep_clear`, and an aircraft behind a panel gets none. `find_causes` says what hides each one.
        """
        sightlines = projection.sightlines
        aircraft = aircraft[
            (sightlines.range_m[aircraft.indices] * (aircraft.indices != selected)).argsort()[:_MAX_AVOIDED_AIRCRAFT]
        ]
        positions = list(
            zip(*(each.tolist() for each in (aircraft.indices, aircraft.x_px, aircraft.y_px)), strict=True)
        )
        clearances_px = (aircraft.radius_px + 3 + size_px * (aircraft.indices == selected)).tolist()
        occupied = [
            pygame.Rect(x - r, y - r, 2 * r, 2 * r) for (_, x, y), r in zip(positions, clearances_px, strict=True)
        ]
        occupied += [*panels, *keep_clear]
        candidates = list(zip(positions, clearances_px, strict=True))
        if self._on_map:
            others = _group_formations(positions, sightlines.scene.traffic.fleet.names, selected, 1.5 * size_px)
            candidates = [(position, gap_px) for position, gap_px in candidates if position[0] in others]
        placed = {}
        slots = {}
        images = []
        candidates = candidates[:_MAX_LABELS]
        causes = find_causes(projection, np.array([position[0] for position, _ in candidates], np.intp))
        for ((index, x_px, y_px), gap_px), cause in zip(candidates, causes, strict=True):
            if pygame.Rect(x_px, y_px, 1, 1).collidelist(panels) >= 0:
                continue
            hidden = cause is not None
            colour = AMBER if index == selected else MUTED if hidden else WHITE
            if self._on_map:
                text = _map_label_text(projection, index, others[index], size_px, area.width)
            else:
                text = label_text(projection, index, cause, size_px)
            side_colour = sightlines.scene.traffic.fleet.colour(index)
            image = _render_label(text, size_px, colour, hidden and index != selected, side_colour)
            rect = image.get_rect().inflate(2, 2)
            for side, line_offset in [*self._slots.get(index, ()), *_SLOTS]:
                near_px = x_px + side * (gap_px + 5)
                rect.midleft = near_px if side > 0 else near_px - rect.width, y_px + line_offset * (rect.height + 1)
                if rect.collidelist(occupied) < 0 and area.contains(rect):
                    _draw_leader_line(surface, (x_px, y_px), (near_px, rect.centery), gap_px, side_colour or colour)
                    occupied.append(rect)
                    placed[index] = rect.inflate(-2, -2)
                    # A distant slot is not remembered, so that the label moves closer as soon as it can.
                    slots[index] = [(side, line_offset)] if abs(line_offset) <= 2 else []
                    images.append((image, placed[index]))
                    break
        surface.fblits(images)
        self._slots = slots
        return list(placed.items())


def _map_label_text(projection: Projection, index: int, others: int, size_px: int, width_px: int) -> str:
    """Return the text of a label on a map of `width_px`. `others` counts the further aircraft that share the label."""
    sightlines = projection.sightlines
    name = truncate_text(sightlines.scene.traffic.fleet.names[index], size_px, 12 * size_px)
    text = f"{name} · +{others}" if others else name
    show_range = width_px >= _WIDE_MAP * size_px and index != sightlines.camera.aboard
    return f"{text} · {range_text(float(sightlines.range_m[index]))}" if show_range else text


def _group_formations(
    positions: list[tuple[int, float, float]], names: Sequence[str], selected: int | None, within_px: float
) -> dict[int, int]:
    """Group the aircraft of each flight that lie within `within_px` of one another, so that they can share a label.

    `positions` holds (index, x, y). The result maps the aircraft to label, which is the selected one or else the
    group's first, to the number of other aircraft in its group.
    """
    others: dict[int, int] = {}
    labelled_instead: dict[int, int] = {}  # This maps a group's first aircraft to the selected aircraft in that group.
    flights: dict[str, list[tuple[complex, int]]] = {}
    for index, x_px, y_px in sorted(positions):
        flight = flights.setdefault(names[index].rstrip("0123456789"), [])
        at_px = complex(x_px, y_px)
        lead = next((lead for near_px, lead in reversed(flight) if abs(near_px - at_px) < within_px), index)
        flight.append((at_px, lead))
        others[lead] = others.get(lead, -1) + 1
        if index == selected:
            labelled_instead[lead] = index
    return {labelled_instead.get(lead, lead): count for lead, count in others.items()}


def _draw_leader_line(
    surface: pygame.Surface, from_px: tuple[float, float], to_px: tuple[float, float], gap_px: float, colour: Colour
) -> None:
    """Draw the line from an aircraft to its label, starting `gap_px` away from the aircraft's centre."""
    pygame.draw.aaline(surface, colour, pygame.Vector2(from_px).move_towards(to_px, gap_px), to_px)


@PICTURE_CACHE
def _render_label(text: str, size_px: int, colour: Colour, dimmed: bool, side_colour: Colour | None) -> pygame.Surface:
    """Return a picture of a label. If `side_colour` is given, the label has a stripe of that colour at its left."""
    stripe_px = size_px // 2 if side_colour else 0
    image = pygame.Surface(
        (text_width(text, size_px) + size_px * 2 // 3 + stripe_px, line_height(size_px)), pygame.SRCALPHA
    )
    pygame.draw.rect(image, (*NAVY, 175), image.get_rect(), border_radius=size_px // 3)
    if side_colour:
        pygame.draw.rect(image, side_colour, (0, 0, stripe_px, image.height), border_radius=size_px // 6)
    draw_text(image, text, image.get_rect().move(stripe_px // 2, 0).center, size_px, colour, anchor="center")
    image.set_alpha(170 if dimmed else 255)
    return image
