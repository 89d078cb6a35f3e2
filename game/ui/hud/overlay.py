"""This module defines how a mode of play adds to the HUD or hides parts of it."""

import pygame

from ...models.model import Model
from ..keys.bindings import Binding, Hint
from .frame_state import FrameState
from .hit_map import HitMap


class Overlay:
    """Describes a mode's changes to the HUD, which apply in every window. This base class changes nothing."""

    # A bare overlay leaves only one view and the head-up display: no card, panes, map, labels or marks on aircraft.
    bare = False
    model: Model | None = None  # A bare overlay may name a model to draw in place of the window's own.
    head_up = True  # Cockpits show their head-up display.
    title = ""  # This replaces the model's name in the window's title, and is the heading of `keys` in the help.
    # These come first in the help. With a bare overlay, the help lists only these and the keys of the window.
    keys: tuple[Binding, ...] = ()

    def hints(self) -> tuple[Hint, ...]:
        """Return the hints that come first in the bar of hints. With a bare overlay, they replace the usual hints."""
        return ()

    def strip_px(self, window_px: tuple[int, int], size_px: int) -> int:
        """Return the height of the strip to reserve for this overlay above the hints, given the text size `size_px`."""
        return 0

    def draw(self, surface: pygame.Surface, state: FrameState, hit_map: HitMap, strip: pygame.Rect) -> None:
        """Draw the overlay on top of the pictures and panels, but under the notices.

        An override must paint all of `strip`, the rectangle reserved for it. That has no area while panels are hidden.
        """
