"""This module defines the base classes of the pages that come before and after a search in the hunt."""

from collections.abc import Mapping

import pygame

from ....core.formatting import upper_first
from ....ui.keys.bindings import control_of
from ....ui.keys.commands import Command, PageKey
from ....ui.layout import Box, draw_label
from ....ui.page import Action, Page
from ....ui.text import AMBER, MUTED
from ..answers import Pointing
from .coaching import RoundReview
from .round import HuntEncounter, HuntRound
from .stages import MAX_WRONG_TALLIES, WRONG_TALLY_PENALTY, points_text

TITLE = "The hunt"  # This replaces the window's usual title, which names the model and so would spoil a blind round.
_POINTING_TEXT: dict[Pointing, str] = {"hot": "hot", "cold": "cold", "left": "crossing left", "right": "crossing right"}
# Answers are ignored for this long, so that a double click or a key meant for the search is not taken as one.
_DEBOUNCE_S = 0.3


class EncounterPage(Page):
    """Base class for the pages of an encounter. It calls `pause` when the player presses the pause or help key."""

    window_title = TITLE

    def __init__(self, pause: Action) -> None:
        self._pause = pause

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.KEYDOWN and control_of(event) in (Command.PAUSE, Command.HELP):
            self._pause()
        else:
            super().handle(event)


class AfterSearchPage(EncounterPage):
    """Base class for the pages that follow a search. They ignore answers for a moment after they open."""

    def __init__(self, encounter: HuntEncounter, pause: Action) -> None:
        super().__init__(pause)
        self._encounter = encounter
        self._open_s = 0.0

    def update(self, elapsed_s: float) -> bool:
        self._open_s += elapsed_s
        return False

    def _debounced(self, keys: dict[PageKey, Action]) -> dict[PageKey, Action]:
        return {PageKey.ESCAPE: self._pause} | (keys if self._open_s >= _DEBOUNCE_S else {})

    def notice_area(self, surface: pygame.Surface) -> pygame.Rect:
        return surface.get_rect(height=surface.height // 4)


class ScorePage(AfterSearchPage):
    """Base class for the pages that show an encounter's points, and lead on to the next encounter."""

    def __init__(
        self, played: HuntRound, encounter: HuntEncounter, review: RoundReview, on_continue: Action, pause: Action
    ) -> None:
        super().__init__(encounter, pause)
        self._round = played
        self._review = review
        self._on_continue = on_continue

    def keys(self) -> dict[PageKey, Action]:
        return self._debounced(dict.fromkeys((PageKey.ENTER, PageKey.SPACE), self._on_continue))

    def _draw_score_footer(self, surface: pygame.Surface, more_labels: Mapping[PageKey, str]) -> None:
        played = self._round
        labels = {PageKey.ESCAPE: "Pause", PageKey.ENTER: "Results" if played.finished else "Next", **more_labels}
        progress = f"{self._encounter.number} of {played.length} · {points_text(played.points)}"
        draw_label(surface, progress, self.draw_footer(surface, labels), self.text_px, MUTED, anchor="center")

    def _draw_points(self, surface: pygame.Surface, row: Box) -> None:
        """Draw the encounter's points at the right of a row, and their explanation at the left."""
        points = f"{self._encounter.points:+}".replace("-", "−")
        total = draw_label(surface, points, row, self.text_px, AMBER, bold=True, anchor="midright")
        row.cut_right(total.width, gap_px=self.text_px)
        draw_label(surface, self._points_explanation(), row, self.text_px, shorten=True)

    def _points_explanation(self) -> str:
        """Return a line that explains the encounter's points."""
        encounter = self._encounter
        truth = _POINTING_TEXT[self._encounter.approach.pointing]
        parts = [f"Tally +{encounter.tally_points}"] if encounter.found_m else []
        if encounter.answer == encounter.approach.pointing:
            parts.append(f"{truth}, as you said, +{encounter.aspect_points}")
        elif encounter.answer:
            parts.append(f"he was {truth}, not {_POINTING_TEXT[encounter.answer]}")
        elif not encounter.search_over:
            parts.append("time ran out")
        if wrong := encounter.wrong_clicks:
            words = "wrong tallies lost him," if wrong >= MAX_WRONG_TALLIES else "wrong"
            parts.append(f"{wrong} {words} −{wrong * WRONG_TALLY_PENALTY}")
        return upper_first(" · ".join(parts))
