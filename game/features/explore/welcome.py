"""This module draws the strip that shows a player, in the first minute, what else Tally can do."""

import pygame

from ...ui.hud.bars import bar_height
from ...ui.hud.frame_state import FrameState, Overlay
from ...ui.hud.hit_map import HitMap, HudClick
from ...ui.keys.commands import Command
from ...ui.layout import Box, draw_label
from ...ui.page import CARD
from ...ui.text import AMBER, NAVY, line_height, text_width
from ...ui.widgets import Button, chip_width_px, draw_chip

WELCOME_S = 60.0  # The strip goes after this many seconds of flight. Time in a menu or a pause does not count.
# This is the first message that a new player reads, in place of the default level's description.
INTRODUCTION = (
    "Most sims help you to spot distant aircraft, and Tally calls each method a model. This one is Serfoss, from "
    "Falcon BMS, which enlarges them. Press 1 to see their true size, and 2 to come back."
)
# Each invitation has a command, the label of its button, and a phrase that is shown if the window is wide enough.
_INVITATIONS = (
    (Command.HUNT, "Hunt", "find the bandit"),
    (Command.FIGHT, "Fight", "keep sight, one against one"),
    (Command.ADVICE, "Find my settings", "what to set in your sim"),
)


class WelcomeOverlay(Overlay):
    """Shows a button for the hunt, the fight and the advice, just above the bar of key hints."""

    def strip_height_px(self, window_px: tuple[int, int], size_px: int) -> int:
        return bar_height(size_px) + size_px // 2

    def draw(self, surface: pygame.Surface, state: FrameState, hit_map: HitMap, strip: pygame.Rect) -> None:
        if not strip:
            return
        size_px = hit_map.text_size_px
        gap_px = size_px // 2
        surface.fill(CARD, strip)
        chips_px = [chip_width_px(label, size_px) for _, label, _ in _INVITATIONS]
        phrases_px = [gap_px + text_width(phrase, size_px) for _, _, phrase in _INVITATIONS]
        spacing_px = 3 * gap_px
        if sum(chips_px + phrases_px) + len(chips_px) * spacing_px > strip.width:
            phrases_px = [0] * len(phrases_px)
        width_px = sum(chips_px + phrases_px) + (len(chips_px) - 1) * spacing_px
        row = Box(strip).place(width_px, line_height(size_px) + 1)
        for (command, label, phrase), chip_px, phrase_px in zip(_INVITATIONS, chips_px, phrases_px, strict=True):
            cell = row.cut_left(chip_px + phrase_px, spacing_px)
            draw_chip(surface, label, cell.topleft, size_px, AMBER, NAVY)
            if phrase_px:
                draw_label(surface, phrase, cell, size_px, anchor="midright")
            hit_map.buttons.append(Button(cell.inflate(gap_px, size_px), HudClick(command)))
