"""This module draws the hunt's marks and status bar over the view."""

import math
from collections.abc import Callable

import numpy as np
import pygame

from ....optics.camera import heading_and_pitch_deg
from ....ui.hud.frame_state import FrameState, Overlay
from ....ui.hud.gauges import draw_edge_pointer
from ....ui.hud.hit_map import HitMap
from ....ui.hud.marks import draw_brackets, draw_crosshair
from ....ui.hud.viewports import Viewport
from ....ui.keys.bindings import Hint, key_hint, localise_key_names
from ....ui.keys.commands import Command
from ....ui.layout import Box, draw_label
from ....ui.page import CARD
from ....ui.text import AMBER, MUTED, NAVY, RED, SLATE, WHITE, draw_text, text_width
from ....ui.widgets import draw_meter, draw_panel
from ..icons import draw_badge, draw_dial
from .approach import LEAD, OWN
from .briefing_pages import search_keys
from .encounter_page import TITLE
from .miss_page import MissPage
from .round import HuntRound
from .search import HuntSearch
from .stages import MAX_WRONG_TALLIES, RUN_S, WRONG_TALLY_PENALTY, points_text

_LAST_SECONDS_S = 5  # The clock turns red when this much time is left.


class HuntOverlay(Overlay):
    """Draws the crosshair, brackets on the bandits found so far, and a bar with the call, time and points."""

    bare = True
    show_head_up_display = False  # The head-up display's figures could cover a bandit.
    title = TITLE

    def __init__(self, played: HuntRound, search: HuntSearch, hides_sky: Callable[[HitMap], bool]) -> None:
        """Set up the display for one encounter's search.

        `hides_sky` says whether to blank a window, so that the player cannot search while paused or in a second window.
        It takes the window's `HitMap` (its record of what can be clicked), which identifies that window.
        """
        self._round = played
        self._search = search
        self._encounter = search.encounter
        self._hides_sky = hides_sky
        self.model = search.encounter.model
        self.keys = search_keys(played.stage)
        self.searching = True
        self.miss_page: MissPage | None = None  # While this is set, only the missed bandit is marked.

    def hints(self) -> tuple[Hint, ...]:
        looks = Hint("Drag, arrows", "scan"), Hint(localise_key_names("{Z}"), "zoom")
        recentre = key_hint(Command.RECENTRE, "look at the call" if self._round.stage.behind else "look ahead")
        return (Hint("Click, Enter", "tally"), *looks, recentre)

    def strip_height_px(self, window_px: tuple[int, int], size_px: int) -> int:
        return 3 * size_px

    def draw(self, surface: pygame.Surface, state: FrameState, hit_map: HitMap, strip: pygame.Rect) -> None:
        size_px = hit_map.text_size_px
        (viewport,) = hit_map.viewports
        if self._hides_sky(hit_map):
            surface.fill(NAVY)
            draw_text(
                surface, "The hunt is in another window, or paused.", viewport.centre_px, size_px, anchor="center"
            )
            return
        if self.miss_page:
            _mark_missed_bandit(surface, viewport, self.miss_page, size_px)
        else:
            for spot in filter(None, map(viewport.spot_of, self._encounter.found_m)):
                draw_brackets(surface, spot, size_px)
        if not self.searching:
            surface.fill(NAVY, (0, strip.top, surface.width, surface.height - strip.top))
            return
        draw_crosshair(surface, viewport.centre_px, size_px)
        if wrong_at_px := self._search.wrong_at_px:
            tag = pygame.Rect(0, 0, 7 * size_px, 2 * size_px).move_to(center=wrong_at_px).clamp(viewport.rect)
            draw_panel(surface, tag, size_px // 2)
            draw_label(surface, f"No joy −{WRONG_TALLY_PENALTY}", tag, size_px, RED, bold=True, anchor="center")
        self._draw_strip(surface, state, hit_map, strip)

    def _draw_strip(self, surface: pygame.Surface, state: FrameState, hit_map: HitMap, strip: pygame.Rect) -> None:
        """Draw the status bar, which reveals nothing about the bandit except the radio call on where to look."""
        if not strip.height:
            return
        size_px = hit_map.text_size_px
        encounter = self._encounter
        sightlines = state.sightlines
        surface.fill(CARD, strip)
        row = Box(strip)
        left_s = max(round(RUN_S - self._round.stage.time_at_s(float(sightlines.range_m[LEAD])), 3), 0)
        time_colour = RED if left_s <= _LAST_SECONDS_S else WHITE
        draw_meter(surface, row.cut_top(max(size_px // 5, 2)), left_s / RUN_S, time_colour)
        row.cut_left(size_px // 2)
        row.cut_right(size_px)

        gaze = sightlines.scene.traffic.axes[OWN] @ sightlines.camera.axes[1]
        gaze_deg, _ = heading_and_pitch_deg(np.asarray(gaze))
        half_deg = hit_map.viewports[0].projection.screen.fov_deg / 2
        view_deg = gaze_deg - half_deg, gaze_deg + half_deg
        radius_px = row.height // 2 - 2
        dial = row.cut_left(2 * radius_px, gap_px=size_px * 2 // 3)
        draw_dial(surface, dial.center, radius_px, encounter.approach.sector_deg, view_deg)

        points = draw_label(surface, points_text(self._round.points), row, size_px, bold=True, anchor="midright")
        row.cut_right(points.width, gap_px=size_px)
        progress = f"{encounter.number} of {self._round.length}"
        row.cut_right(draw_label(surface, progress, row, size_px, MUTED, anchor="midright").width, gap_px=size_px)
        for number in reversed(range(MAX_WRONG_TALLIES)):
            centre_px = row.cut_right(size_px * 5 // 4).cut_right(size_px // 2).midleft
            draw_badge(surface, "cross", centre_px, size_px, RED if number < encounter.wrong_clicks else SLATE, CARD)
        clock = row.cut_right(text_width(f"{RUN_S:.0f} s", size_px, True) + size_px, gap_px=size_px // 2)
        draw_label(surface, f"{math.ceil(left_s)} s", clock, size_px, time_colour, bold=True, anchor="center")
        call = "Tally one. Find the other" if encounter.found_m else encounter.approach.call
        large_px = round(1.15 * size_px)
        call_px = large_px if text_width(call, large_px, True) <= row.width else size_px
        draw_label(surface, call, row, call_px, AMBER, bold=True, shorten=True)


def _mark_missed_bandit(surface: pygame.Surface, viewport: Viewport, page: MissPage, size_px: int) -> None:
    """Draw brackets on the missed bandit, or an arrow to him if he is out of the picture or behind the page's panel."""
    bandit = page.replay.missed.bandit
    uncovered = page.uncovered.clip(viewport.rect)
    spot = viewport.spot_of(bandit)
    if spot and uncovered.collidepoint(spot.x_px, spot.y_px):
        draw_brackets(surface, spot, size_px)
    elif uncovered:
        offset_m = viewport.projection.centre_m[:, bandit]
        toward = offset_m / np.linalg.norm(offset_m)
        label = "Behind this panel" if spot else f"{math.degrees(math.acos(toward[1])):.0f}° away"
        draw_edge_pointer(surface, uncovered, toward, label, AMBER, size_px, inset_px=6 * size_px)
