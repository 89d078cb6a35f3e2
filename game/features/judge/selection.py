"""This module describes how the player points out an aircraft in a screenshot: by a click, or by a box round it."""

from typing import NamedTuple

import pygame

from ...core.errors import InputError
from ...visibility.viewer import MAX_AIRCRAFT_PX
from .regions import padded

REACH_PX = 4  # A click 3 px from an aircraft's middle can be this far from its only pixel.


class NothingThereError(InputError):
    """Reports that no aircraft was found where the player pointed. When two settings are compared, that is a result."""


class Selection(NamedTuple):
    """Holds the pixel of a screenshot that the player clicked, or the box that they drew round the aircraft."""

    left_px: int
    top_px: int
    size_px: tuple[int, int] | None = None  # This is the box's width and height, or None for a click.

    def __str__(self) -> str:
        return ",".join(map(str, (self.left_px, self.top_px, *(self.size_px or ()))))

    @property
    def is_box(self) -> bool:
        return self.size_px is not None

    @property
    def rect(self) -> pygame.Rect:
        """Return the box, or the one pixel that was clicked."""
        return pygame.Rect((self.left_px, self.top_px), self.size_px or (1, 1))

    @property
    def reach(self) -> pygame.Rect:
        """Return the rectangle in which some part of the aircraft must lie."""
        return self.rect if self.is_box else padded(self.rect, REACH_PX)

    @property
    def reach_text(self) -> str:
        return "in that box" if self.is_box else f"within {REACH_PX} pixels of it"

    def check_inside(self, whole: pygame.Rect) -> None:
        """Raise InputError if the selection is outside a picture that fills this rectangle, or is far too large."""
        if not whole.colliderect(self.rect):
            raise InputError(
                f"{self} is outside the picture, which is {whole.width}×{whole.height}. "
                "Count pixels across and then down, from 0,0 at its top left."
            )
        if max(self.rect.clip(whole).size) > 2 * MAX_AIRCRAFT_PX:
            raise InputError(f"the box is over {2 * MAX_AIRCRAFT_PX} pixels across. Draw it closer round the aircraft.")

    def too_large_error(self, advice: str = "Choose a distant aircraft.") -> InputError:
        return InputError(
            f"what is at {self} is over {MAX_AIRCRAFT_PX} pixels across, which is too large to judge. {advice}"
        )
