"""This module defines the page that scores an encounter in which the player found every bandit."""

import pygame

from ....core.units import fine_range_text
from ....optics.screen import Screen
from ....optics.sightlines import Sightlines
from ....render.pixels import as_surface
from ....ui.keys.commands import PageKey
from ....ui.layout import Box, ColumnSpec, TableLayout, draw_card, draw_label
from ....ui.page import CARD, Action, bar_px
from ....ui.text import AMBER, GREEN, MUTED, NAVY, WHITE, line_height, text_width
from ....ui.widgets import draw_panel
from ....visibility.target import Target, portrait_of
from ..range_chart import PREDICTED
from .approach import LEAD
from .coaching import RoundReview
from .encounter_page import ScorePage
from .round import HuntEncounter, HuntRound
from .searching_pilot import PILOT_LABEL


class TallyPage(ScorePage):
    """Shows an encounter's points, and the player's range beside the searching pilot's and the farthest possible.

    In a blind round, a close-up covers the bandit and the range predicted for the player is withheld, because either
    would identify the model.
    """

    def __init__(
        self,
        played: HuntRound,
        encounter: HuntEncounter,
        review: RoundReview,
        pose: Sightlines,
        on_continue: Action,
        pause: Action,
    ) -> None:
        """Draw the close-up of the bandit as `pose` sees him."""
        super().__init__(played, encounter, review, on_continue, pause)
        self._pose = pose
        self._portrait = pygame.Surface((0, 0))

    def paint(self, surface: pygame.Surface, screen: Screen) -> None:
        text_px = self.text_px
        self._draw_banner(surface)
        self.add_button(surface.get_rect(), PageKey.ENTER)
        panel, area = self._panel_and_content(surface.get_rect())
        surface.fill(NAVY, panel)
        self._draw_score_footer(surface, {})
        tile = surface.blit(self._portrait, area)
        if self._round.blind:
            cover = Box(surface.get_rect()).place(*tile.size)
            draw_card(surface, cover.inflate(text_px, text_px), NAVY, text_px // 2)
            surface.blit(self._portrait, cover)
        area.cut_left(tile.width, gap_px=text_px)
        self._draw_points(surface, area.cut_top(line_height(text_px), gap_px=text_px // 2))
        self._draw_range_bars(surface, area)

    def prepare(self, screen: Screen) -> None:
        """Render the close-up of the bandit, if the size that it needs has changed."""
        _, content = self._panel_and_content(pygame.Rect((0, 0), screen.size_px))
        side_px = max(content.height, 1)
        if self._portrait.width != side_px:
            scene = self._pose.scene
            airframe = scene.traffic.fleet.airframe(LEAD)
            target = Target(airframe, scene.traffic.axes[LEAD], eye_axes=self._pose.camera.axes, source=scene)
            self._portrait = as_surface(portrait_of(target, side_px))

    def _panel_and_content(self, window: pygame.Rect) -> tuple[Box, Box]:
        """Return the panel above the footer, and the part of that panel which holds the close-up and the text."""
        text_px = self.text_px
        page = Box(window)
        page.cut_bottom(bar_px(text_px))
        panel = page.cut_bottom(4 * line_height(text_px) + 2 * text_px)
        return panel, Box(self.column(window).clip(panel)).inflate(0, -text_px)

    def _draw_banner(self, surface: pygame.Surface) -> None:
        text = f"Tally at {fine_range_text(self._encounter.ended_m)}"
        large_px = round(1.7 * self.text_px)
        below_margin = Box(surface.get_rect(top=self.text_px))
        panel = below_margin.place(text_width(text, large_px, True) + 2 * large_px, 2 * large_px, "midtop")
        draw_panel(surface, panel, self.text_px // 2, 225)
        draw_label(surface, text, panel, large_px, GREEN, bold=True, anchor="center")

    def _draw_range_bars(self, surface: pygame.Surface, area: pygame.Rect) -> None:
        text_px = self.text_px
        encounter = self._encounter
        you = "You, zoomed" if encounter.zoomed else "You"
        rows = [(you, encounter.ended_m, fine_range_text(encounter.ended_m), AMBER)]
        if pilot := encounter.pilot:
            outcome = fine_range_text(pilot.range_m) if pilot.range_m else "misses"
            rows.append((PILOT_LABEL, pilot.range_m or 0, f"{outcome}, +{pilot.points}", GREEN))
        visible = None if self._round.blind else self._review.visible_from.get(encounter.number)
        waiting = "at the end" if self._round.blind else "…"
        visible_m = visible.range_m if visible else 0
        rows.append(("Visible without zoom from", visible_m, str(visible or waiting), PREDICTED.colour))
        name_px = max(text_width(name, text_px) for name, *_ in rows)
        table = TableLayout((ColumnSpec(name_px, text_px), ColumnSpec(), ColumnSpec(8 * text_px)), line_height(text_px))
        farthest_m = encounter.approach.stage.start_m
        for (name, range_m, label, colour), (_, cells) in zip(rows, table.rows(area, len(rows)), strict=True):
            name_cell, bar_cell, label_cell = cells
            draw_label(surface, name, name_cell, text_px, MUTED)
            track = bar_cell.place(max(bar_cell.width, 1), text_px // 2, "midleft")
            draw_card(surface, track, CARD, text_px // 4)
            if range_m:
                draw_card(surface, track.cut_left(round(track.width * range_m / farthest_m)), colour, text_px // 4)
            label_colour = colour if range_m else WHITE
            draw_label(surface, label, label_cell, text_px, label_colour, bold=bool(range_m), anchor="midright")
