"""What lies over the sky during a sortie."""

from collections.abc import Callable

import numpy as np
import pygame

from ....optics.camera import heading_and_pitch_deg
from ....ui.hud.frame_state import FrameState, Overlay
from ....ui.hud.hit_map import HitMap
from ....ui.hud.marks import draw_brackets, draw_crosshair
from ....ui.keys.bindings import Hint, key_hint, localise_key_names
from ....ui.keys.commands import Command
from ....ui.page import CARD
from ....ui.text import AMBER, MUTED, NAVY, RED, SLATE, WHITE, draw_text, truncate_text
from ....ui.widgets import draw_panel
from ..badges import badge
from .approach import OWN
from .cards import KEYS
from .icons import draw_dial
from .sortie import MOST_WRONG, WRONG_POINTS, HuntEncounter, Sortie
from .state import TITLE, points_text


class HuntOverlay(Overlay):
    bare = True
    show_head_up_display = False  # its figures would sit on a bandit
    title = TITLE
    keys = KEYS

    def __init__(self, sortie: Sortie, encounter: HuntEncounter, hides: Callable[[HitMap], bool]) -> None:
        """`hides` says whether a frame must not show the sky."""
        self._sortie = sortie
        self._encounter = encounter
        self._hides = hides
        self.model = encounter.model
        self.searching = True
        self.revealed = False
        self.wrong_at_px: tuple[int, int] | None = None  # of a wrong tally, for a moment

    def hints(self) -> tuple[Hint, ...]:
        looks = Hint("Drag, arrows", "scan"), Hint(localise_key_names("{Z}"), "zoom")
        return (Hint("Click, Enter", "tally"), *looks, key_hint(Command.RECENTRE, "look ahead"))

    def strip_height_px(self, window_px: tuple[int, int], size_px: int) -> int:
        return 3 * size_px

    def draw(self, surface: pygame.Surface, moment: FrameState, frame: HitMap, strip: pygame.Rect) -> None:
        size_px = frame.text_size_px
        (viewport,) = frame.viewports
        if self._hides(frame):
            surface.fill(NAVY)
            draw_text(
                surface, "The hunt is in another window, or paused.", viewport.centre_px, size_px, anchor="center"
            )
            return
        places = viewport.aircraft_positions()
        for bandit in self._encounter.approach.bandits if self.revealed else self._encounter.found_m:
            draw_brackets(surface, places, bandit, size_px)
        if not self.searching:
            surface.fill(NAVY, (0, strip.top, surface.width, surface.height - strip.top))
            return
        draw_crosshair(surface, viewport.centre_px, size_px)
        if self.wrong_at_px:
            tag = pygame.Rect(0, 0, 7 * size_px, 2 * size_px).move_to(center=self.wrong_at_px).clamp(viewport.rect)
            draw_panel(surface, tag, size_px // 2)
            draw_text(surface, f"No joy −{WRONG_POINTS}", tag.center, size_px, RED, True, "center")
        self._draw_strip(surface, moment, frame, strip)

    def _draw_strip(self, surface: pygame.Surface, moment: FrameState, frame: HitMap, strip: pygame.Rect) -> None:
        """It tells nothing of the bandit but the call."""
        if not strip.height:
            return
        size_px = frame.text_size_px
        sortie = self._sortie
        encounter = self._encounter
        lines = moment.sightlines
        surface.fill(CARD, strip)
        gaze_deg, _ = heading_and_pitch_deg(np.asarray(lines.scene.traffic.axes[OWN] @ lines.camera.axes[1]))
        half_deg = frame.viewports[0].projection.screen.fov_deg / 2
        radius_px = strip.height // 2 - 3
        centre_px = size_px // 2 + radius_px, strip.centery
        draw_dial(
            surface, centre_px, radius_px, encounter.approach.sector_deg, (gaze_deg - half_deg, gaze_deg + half_deg)
        )
        at_px = strip.right - size_px, strip.centery
        right_px = draw_text(surface, points_text(sortie.score), at_px, size_px, WHITE, True, "midright").left - size_px
        count = f"{encounter.number} of {sortie.length}"
        right_px = (
            draw_text(surface, count, (right_px, strip.centery), size_px, MUTED, anchor="midright").left - size_px
        )
        for number in reversed(range(MOST_WRONG)):
            spent = number < encounter.wrong_clicks
            badge(surface, "cross", (right_px - size_px // 2, strip.centery), size_px, RED if spent else SLATE, CARD)
            right_px -= size_px * 5 // 4
        left_px = centre_px[0] + radius_px + size_px * 2 // 3
        large_px = round(1.15 * size_px)
        call = "Tally one. Find the other" if encounter.found_m else encounter.approach.call
        call = truncate_text(call, large_px, right_px - left_px, True)
        draw_text(surface, call, (left_px, strip.centery), large_px, AMBER, True, "midleft")
