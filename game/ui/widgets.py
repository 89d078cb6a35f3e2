"""This module draws the small parts that pages and the HUD share: panels, lines, meters and key caps."""

from collections.abc import Sequence
from typing import Generic, NamedTuple, TypeVar

import pygame

from ..core.arrays import clamp
from .text import NAVY, PICTURE_CACHE, SLATE, WHITE, Colour, draw_text, line_height, text_width

ActionT = TypeVar("ActionT")
Point = tuple[int, int]  # This is (x, y) in pixels.


class Button(NamedTuple, Generic[ActionT]):
    """Holds a clickable rectangle, on a page or on the HUD, and the action for a click in it."""

    rect: pygame.Rect
    action: ActionT


def action_at(buttons: Sequence[Button[ActionT]], at_px: tuple[int, int]) -> ActionT | None:
    """Return the action of the button at a point, or None. Where buttons overlap, the last in the list wins."""
    return next((each.action for each in reversed(buttons) if each.rect.collidepoint(at_px)), None)


@PICTURE_CACHE
def _render_panel(size_px: tuple[int, int], radius_px: int, alpha: int) -> pygame.Surface:
    image = pygame.Surface(size_px, pygame.SRCALPHA)
    pygame.draw.rect(image, (*NAVY, alpha), image.get_rect(), border_radius=radius_px)
    return image


def draw_panel(surface: pygame.Surface, rect: pygame.Rect, radius_px: int = 0, alpha: int = 205) -> None:
    """Draw a dark, translucent background for text."""
    if rect.width > 0 and rect.height > 0:
        surface.blit(_render_panel(rect.size, radius_px, alpha), rect)


def dim_surface(surface: pygame.Surface) -> None:
    """Darken the whole surface to about half, so that a menu stands out from it."""
    surface.fill((120, 128, 142), special_flags=pygame.BLEND_RGB_MULT)


def draw_polyline(surface: pygame.Surface, colour: Colour, points_px: Sequence[Sequence[float]]) -> None:
    """Draw an open, antialiased line through two or more points."""
    if len(points_px) == 2:  # Given two points, pygame's `aalines` reads past its buffer, and may crash.
        pygame.draw.aaline(surface, colour, points_px[0], points_px[1])
    else:
        pygame.draw.aalines(surface, colour, False, points_px)


def draw_meter(surface: pygame.Surface, rect: pygame.Rect, fraction: float, colour: Colour) -> None:
    """Draw a bar that is filled from the left by a fraction from 0 to 1."""
    surface.fill(SLATE, rect)
    surface.fill(colour, rect.move_to(width=round(rect.width * clamp(fraction, 0, 1))))


def chip_width_px(label: str, size_px: int) -> int:
    """Return the width in pixels of a chip, which is a key cap or small button, with this label."""
    return max(text_width(label, size_px, True) + size_px * 2 // 3, line_height(size_px))


@PICTURE_CACHE
def _render_chip(label: str, size_px: int, fill: Colour, text_colour: Colour) -> pygame.Surface:
    image = pygame.Surface((chip_width_px(label, size_px), line_height(size_px) + 1), pygame.SRCALPHA)
    pygame.draw.rect(image, fill, image.get_rect(), border_radius=size_px // 3)
    draw_text(image, label, image.get_rect().center, size_px, text_colour, bold=True, anchor="center")
    return image


def draw_chip(
    surface: pygame.Surface,
    label: str,
    at_px: tuple[int, int],
    size_px: int,
    fill: Colour = SLATE,
    text_colour: Colour = WHITE,
) -> pygame.Rect:
    """Draw a key cap or small button with its top left corner at `at_px`, and return its rectangle."""
    image = _render_chip(label, size_px, fill, text_colour)
    surface.blit(image, at_px)
    return image.get_rect(topleft=at_px)
