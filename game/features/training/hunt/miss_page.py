"""This module defines the page that follows a miss. It lies over the replay, and says what the search left out."""

import numpy as np
import pygame

from ....core.arrays import true_runs
from ....core.units import fine_range_text, range_text
from ....optics.screen import Screen
from ....ui.keys.commands import PageKey
from ....ui.layout import Box, Flow, draw_label
from ....ui.page import Action, bar_px
from ....ui.text import AMBER, GREEN, MUTED, NAVY, RED, SLATE, WHITE, line_height, wrap_text
from .coaching import RoundReview, seconds_text
from .encounter_page import ScorePage
from .round import HuntEncounter, HuntRound
from .scan import ScanReplay
from .scan_map import ScanMap
from .searching_pilot import PILOT_LABEL

_SEEK_S = 3.0  # An arrow key moves the replay by this much.
_MIN_LESSON_LINES = 3


class MissPage(ScorePage):
    """Shows the lesson of a miss, a map of the scan and the replay's timeline, in a panel over the replay."""

    def __init__(
        self,
        played: HuntRound,
        encounter: HuntEncounter,
        review: RoundReview,
        replay: ScanReplay,
        on_continue: Action,
        pause: Action,
    ) -> None:
        super().__init__(played, encounter, review, on_continue, pause)
        self.replay = replay
        self.uncovered = pygame.Rect()  # This is the part of the window in which the replay shows.
        missed = replay.missed
        self._map = ScanMap(replay.scan, missed, encounter.approach.sector_deg)
        # The panel takes the half of the picture in which the bandit spent less time.
        low_s = missed.seconds(missed.in_view & (missed.down > 0.5))
        self._panel_on_top = low_s > missed.seconds(missed.in_view) / 2

    def keys(self) -> dict[PageKey, Action]:
        replay = self.replay
        controls: dict[PageKey, Action] = {
            PageKey.TAB: replay.toggle_view,
            PageKey.LEFT: lambda: replay.seek(replay.time_s - _SEEK_S),
            PageKey.RIGHT: lambda: replay.seek(replay.time_s + _SEEK_S),
        }
        return super().keys() | self._debounced(controls)

    def notice_area(self, surface: pygame.Surface) -> pygame.Rect:
        return surface.get_rect(height=surface.height * 3 // 4) if self._panel_on_top else super().notice_area(surface)

    def prepare(self, screen: Screen) -> None:
        """Divide the window between the panel, which is as tall as the lesson needs, and the replay."""
        text_px = self.text_px
        window = Box((0, 0), screen.size_px)
        width_px = self.column(window).width
        self._map_px = min(width_px * 3 // 10, 16 * text_px)
        lesson_px = width_px - self._map_px - text_px
        lines = sum(len(wrap_text(text, text_px, lesson_px)) for text in self._lesson_paragraphs())
        window.cut_bottom(bar_px(text_px))
        cut = window.cut_top if self._panel_on_top else window.cut_bottom
        self._panel = cut((max(lines, _MIN_LESSON_LINES) + 3) * line_height(text_px) + 3 * text_px // 2)
        self.uncovered = window

    def paint(self, surface: pygame.Surface, screen: Screen) -> None:
        text_px = self.text_px
        line_px = line_height(text_px)
        replay = self.replay
        surface.fill(NAVY, self._panel)
        self._draw_score_footer(surface, {PageKey.TAB: "Your view" if replay.follows_bandit else "Look at him"})

        area = Box(self.column(surface).clip(self._panel)).inflate(0, -text_px)
        self._draw_timeline(surface, area.cut_bottom(line_px, gap_px=text_px // 2))
        map_area = area.cut_left(self._map_px, gap_px=text_px)
        self._map.draw(surface, map_area, replay.scan.at(replay.time_s), replay.time_s, text_px)
        title = area.cut_top(line_px)
        title.cut_left(draw_label(surface, "No joy", title, text_px, RED, bold=True).width, gap_px=text_px)
        self._draw_points(surface, title)
        draw_label(surface, self._pilot_text(), area.cut_bottom(line_px), text_px, GREEN, shorten=True)
        flow = Flow(surface, area, text_px)
        for text, colour in zip(self._lesson_paragraphs(), (WHITE, AMBER), strict=False):
            flow.paragraph(text, colour)

    def _lesson_paragraphs(self) -> list[str]:
        """Return what happened and then any advice, or a placeholder while the lesson is not ready."""
        if lesson := self._review.lessons.get(self._encounter.number):
            return [text for text in (lesson.finding, lesson.advice) if text]
        return [self._review.error or "Going over your scan…"]

    def _pilot_text(self) -> str:
        pilot = self._encounter.pilot
        if pilot is None:
            return ""
        outcome = f"tally at {fine_range_text(pilot.range_m)}" if pilot.range_m else "usually misses too"
        return f"{PILOT_LABEL}: {outcome}, +{pilot.points}"

    def _draw_timeline(self, surface: pygame.Surface, row: Box) -> None:
        """Draw a bar for the whole search, which is white where the bandit was in view. A click on it seeks."""
        text_px = self.text_px
        replay = self.replay
        missed = replay.missed
        view = "On him" if replay.follows_bandit else "Your view"
        self.draw_stepper(surface, row.cut_left(14 * text_px), f"{view}, {replay.pace:g}× speed")
        range_m = self._encounter.approach.stage.range_at_m(replay.time_s)
        now = f"{replay.time_s:.0f} s · {range_text(range_m)}"
        draw_label(surface, now, row.cut_right(7 * text_px), text_px, anchor="midright")
        in_view = f"In view: {seconds_text(missed.seconds(missed.in_view)) if missed.in_view.any() else 'never'}"
        row.cut_left(draw_label(surface, in_view, row, text_px, MUTED).width, gap_px=text_px // 2)
        if row.width < 1 or not missed.ended_s:
            return
        track = row.place(row.width, text_px // 2, "midleft")
        px_per_s = track.width / missed.ended_s
        surface.fill(SLATE, track)
        edges_s = np.append(missed.times_s, missed.ended_s)[true_runs(missed.in_view)]
        for from_s, to_s in edges_s.tolist():
            width_px = max(round((to_s - from_s) * px_per_s), 1)
            surface.fill(WHITE, track.move(round(from_s * px_per_s), 0).move_to(width=width_px))
        pygame.draw.aacircle(surface, AMBER, (track.left + replay.time_s * px_per_s, track.centery), text_px * 2 // 5)
        self.add_slider(row.inflate(0, text_px), lambda at_px: replay.seek((at_px[0] - track.left) / px_per_s))
