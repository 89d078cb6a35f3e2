"""This module defines the pages that give the radio call and the controls: the briefing and the pause."""

import pygame

from ....optics.screen import Screen
from ....ui.keys.bindings import Binding, localise_key_names
from ....ui.keys.commands import PageKey
from ....ui.layout import ColumnSpec, Flow, TableLayout, draw_label
from ....ui.page import Action
from ....ui.text import AMBER, MUTED, NAVY, line_height
from ....ui.widgets import chip_width_px, draw_chip
from ..icons import draw_dial
from .encounter_page import EncounterPage
from .round import HuntEncounter, HuntRound
from .stages import MAX_WRONG_TALLIES, WRONG_TALLY_PENALTY, HuntStage

_CALL_S = 2.5


def search_keys(stage: HuntStage) -> tuple[Binding, ...]:
    """Return the controls of a search in this stage."""
    return (
        Binding("Drag, arrows", "scan the sky"),
        Binding("{Z}", "zoom while held"),
        Binding("Click, Enter", "Tally! At the pointer, or at the crosshair"),
        Binding("Space", "look at the call" if stage.behind else "look ahead"),
    )


class _BriefingCardPage(EncounterPage):
    """Base class for the pages that hide the sky, and show the radio call that says where to look, and the controls."""

    fills_window = True

    def __init__(self, played: HuntRound, encounter: HuntEncounter, pause: Action) -> None:
        super().__init__(pause)
        self._round = played
        self._approach = encounter.approach
        self._number = encounter.number

    def _paint_call(self, surface: pygame.Surface, prefix: str, with_keys: bool) -> None:
        text_px = self.text_px
        keys = search_keys(self._round.stage)
        large_px = round(1.7 * text_px)
        row_px = line_height(text_px) + text_px // 3
        keys_px = (len(keys) + 2) * row_px if with_keys else 0
        free_px = self.content_bottom_px - line_height(text_px) - line_height(large_px) - keys_px
        radius_px = max(min((free_px - 3 * text_px) * 2 // 7, 7 * text_px), 1)
        surface.fill(NAVY)
        flow = Flow(surface, self.column(surface), text_px, centred=True)
        flow.skip((free_px - 3 * radius_px) // 2)
        flow.line(f"{prefix}{self._round.stage.name} · encounter {self._number} of {self._round.length}", MUTED)
        flow.line(self._approach.call, AMBER, size_px=large_px, bold=True, shorten=True)
        draw_dial(surface, flow.take(3 * radius_px).center, radius_px, self._approach.sector_deg)
        if not with_keys:
            return
        table = TableLayout((ColumnSpec(flow.rest.width // 2 - 5 * text_px, text_px * 2 // 3), ColumnSpec()), row_px)
        rows = table.rows(flow.take(table.height_px(len(keys))), len(keys))
        for binding, (_, (key_cell, description_cell)) in zip(keys, rows, strict=True):
            name = localise_key_names(binding.keys)
            draw_chip(surface, name, key_cell.cut_right(chip_width_px(name, text_px)).topleft, text_px)
            draw_label(surface, binding.description, description_cell, text_px, anchor="topleft")
        rule = f"Farther scores more. A wrong tally costs {WRONG_TALLY_PENALTY} points, "
        rule += f"and you have {MAX_WRONG_TALLIES} tries."
        draw_label(surface, rule, flow.take(2 * row_px), text_px, MUTED, anchor="center", shorten=True)


class BriefingPage(_BriefingCardPage):
    """Tells the player where to look, before a search. A round's first briefing waits for a key, and the rest time out.

    The sky is then shown all at once, because a bandit that appeared alone would catch the eye.
    """

    def __init__(self, played: HuntRound, encounter: HuntEncounter, begin: Action, pause: Action, back: Action) -> None:
        super().__init__(played, encounter, pause)
        self._begin = begin
        self._back = back
        self._first = not played.answers
        self._remaining_s = _CALL_S

    def keys(self) -> dict[PageKey, Action]:
        return (
            {PageKey.ESCAPE: self._back, PageKey.ENTER: self._begin} if self._first else {PageKey.ESCAPE: self._pause}
        )

    def update(self, elapsed_s: float) -> bool:
        self._remaining_s -= min(elapsed_s, 0.1)
        if self._remaining_s <= 0 and not self._first:
            self._begin()
        return False

    def paint(self, surface: pygame.Surface, screen: Screen) -> None:
        self._paint_call(surface, "", self._first)
        self.add_button(surface.get_rect(), PageKey.ENTER)
        self.draw_footer(
            surface, {PageKey.ESCAPE: "Back", PageKey.ENTER: "Begin"} if self._first else {PageKey.ESCAPE: "Pause"}
        )


class PausePage(_BriefingCardPage):
    """Repeats the briefing and the controls during a pause, and hides the sky so that the player cannot study it."""

    def __init__(self, played: HuntRound, encounter: HuntEncounter, end: Action) -> None:
        super().__init__(played, encounter, self._unpause)
        self._end = end

    def _unpause(self) -> None:
        self.stack.pop()

    def keys(self) -> dict[PageKey, Action]:
        return {PageKey.ENTER: self._unpause, PageKey.ESCAPE: self._unpause, PageKey.BACKSPACE: self._end}

    def paint(self, surface: pygame.Surface, screen: Screen) -> None:
        self._paint_call(surface, "Paused · ", True)
        self.draw_footer(surface, {PageKey.ENTER: "Carry on", PageKey.BACKSPACE: "End the sortie"})
