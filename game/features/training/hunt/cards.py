"""The pages that hide the sky: the call before an encounter, and a pause."""

import pygame

from ....optics.screen import Screen
from ....ui.keys.bindings import Binding, localise_key_names
from ....ui.keys.commands import PageKey
from ....ui.page import Action
from ....ui.text import AMBER, MUTED, NAVY, WHITE, draw_text, line_height, truncate_text
from ....ui.widgets import chip_width_px, draw_chip
from .icons import draw_dial
from .sortie import MOST_WRONG, WRONG_POINTS, HuntEncounter, Sortie
from .state import EncounterPage

KEYS = (
    Binding("Drag, arrows", "scan the sky"),
    Binding("{Z}", "zoom while held"),
    Binding("Click, Enter", "Tally! At the pointer, or at the crosshair"),
    Binding("Space", "look ahead"),
)
_CALL_S = 2.5


class _Card(EncounterPage):
    fills_window = True

    def __init__(self, sortie: Sortie, encounter: HuntEncounter, pause: Action) -> None:
        super().__init__(pause)
        self._sortie = sortie
        self._approach = encounter.approach
        self._number = encounter.number

    def _paint_call(self, surface: pygame.Surface, lead: str, with_keys: bool) -> None:
        text_px = self.text_px
        sortie = self._sortie
        area = self.column(surface)
        surface.fill(NAVY)
        row_px = line_height(text_px) + text_px // 3
        large_px = round(1.7 * text_px)
        words_px = line_height(text_px) + line_height(large_px) + with_keys * (len(KEYS) + 2) * row_px
        radius_px = max(min((self.content_bottom_px - words_px - 3 * text_px) * 2 // 7, 7 * text_px), 1)
        top_px = (self.content_bottom_px - words_px - 3 * radius_px) // 2
        place = f"{lead}{sortie.stage.name} · encounter {self._number} of {sortie.length}"
        top_px = draw_text(surface, place, (area.centerx, top_px), text_px, MUTED, anchor="midtop").bottom
        call = truncate_text(self._approach.call, large_px, area.width, True)
        top_px = draw_text(surface, call, (area.centerx, top_px), large_px, AMBER, True, "midtop").bottom
        draw_dial(surface, (area.centerx, top_px + 3 * radius_px // 2), radius_px, self._approach.sector_deg)
        if not with_keys:
            return
        top_px = top_px + 3 * radius_px
        middle_px = area.centerx - 5 * text_px
        for row, binding in enumerate(KEYS):
            name = localise_key_names(binding.keys)
            y_px = top_px + row * row_px
            draw_chip(surface, name, (middle_px - chip_width_px(name, text_px), y_px), text_px)
            draw_text(surface, binding.description, (middle_px + text_px * 2 // 3, y_px), text_px, WHITE)
        rule = f"Farther scores more. A wrong tally costs {WRONG_POINTS}, and {MOST_WRONG} lose the bandit."
        at_px = area.centerx, top_px + (len(KEYS) + 1) * row_px
        draw_text(surface, truncate_text(rule, text_px, area.width), at_px, text_px, MUTED, anchor="center")


class CallPage(_Card):
    """The sky opens all at once, or the bandit would give itself away by appearing. The first call waits for a key."""

    def __init__(self, sortie: Sortie, encounter: HuntEncounter, begin: Action, pause: Action, back: Action) -> None:
        super().__init__(sortie, encounter, pause)
        self._begin = begin
        self._back = back
        self._first = not sortie.sightings
        self._left_s = _CALL_S

    def keys(self) -> dict[PageKey, Action]:
        return (
            {PageKey.ESCAPE: self._back, PageKey.ENTER: self._begin} if self._first else {PageKey.ESCAPE: self._pause}
        )

    def update(self, elapsed_s: float) -> bool:
        self._left_s -= min(elapsed_s, 0.1)
        if self._left_s <= 0 and not self._first:
            self._begin()
        return False

    def paint(self, surface: pygame.Surface, screen: Screen) -> None:
        self._paint_call(surface, "", self._first)
        self.add_button(surface.get_rect(), PageKey.ENTER)
        self.draw_footer(
            surface, {PageKey.ESCAPE: "Back", PageKey.ENTER: "Begin"} if self._first else {PageKey.ESCAPE: "Pause"}
        )


class PausePage(_Card):
    """It shows the call and the keys, and no sky to stare at."""

    def __init__(self, sortie: Sortie, encounter: HuntEncounter, end: Action) -> None:
        super().__init__(sortie, encounter, self._carry_on)
        self._end = end

    def _carry_on(self) -> None:
        self.stack.pop()

    def keys(self) -> dict[PageKey, Action]:
        return {PageKey.ENTER: self._carry_on, PageKey.ESCAPE: self._carry_on, PageKey.BACKSPACE: self._end}

    def paint(self, surface: pygame.Surface, screen: Screen) -> None:
        self._paint_call(surface, "Paused · ", True)
        self.draw_footer(surface, {PageKey.ENTER: "Carry on", PageKey.BACKSPACE: "End the sortie"})
