"""What an activity adds to the HUD, or takes from it."""

from typing import TYPE_CHECKING

import pygame

from ...models.model import Model
from ..keys.bindings import Binding, Hint

if TYPE_CHECKING:
    from .frame_state import FrameState
    from .hit_map import HitMap


class Overlay:
    """This one changes nothing. Every window shows the same."""

    bare = False  # one view and the head-up display, with no card, panes, map, labels or mark on any aircraft
    model: Model | None = None  # for a bare one: drawn in place of the window's own
    head_up = True  # a cockpit has its head-up display
    title = ""  # of the window, in place of the model's name, and of its keys in the help
    keys: tuple[Binding, ...] = ()  # they lead the help, and are all of a bare one's but the window's

    def hints(self) -> tuple[Hint, ...]:
        """They lead the bar of hints, and are all of a bare one's."""
        return ()

    def strip_px(self, window_px: tuple[int, int], size_px: int) -> int:
        """The height that it takes from the picture, above the hints, given the size of the text."""
        return 0

    def draw(self, surface: pygame.Surface, moment: "FrameState", frame: "HitMap", strip: pygame.Rect) -> None:
        """Over all but the notices. It must fill its strip, which is empty while the panels are hidden."""
