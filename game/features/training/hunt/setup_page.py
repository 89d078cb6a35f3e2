"""This module defines the hunt's set-up page, which adds the choice of stage, and starts and leaves the hunt."""

from functools import partial

import pygame

from ....core.stepping import cycle_choice
from ....models.model import Model
from ....models.sims import stored_sim
from ....optics.screen import Screen
from ....shell.desktop import Desktop
from ....shell.menus.my_screen import ScreenMenus
from ....shell.window import Window
from ....ui.keys.commands import PageKey
from ....ui.layout import Box, draw_label
from ....ui.page import Action
from ....ui.text import AMBER, MUTED, WHITE, line_height
from ....world.level import DEFAULT_LEVEL, Level, load_level
from ..icons import draw_stars
from ..setup_page import SetupOptions, SetupPage
from .encounter_page import TITLE
from .mode import HuntMode
from .results import HuntResult
from .round import TYPICAL_ENCOUNTER_S
from .stages import ENCOUNTERS, STAGES, HuntStage


def hunt_page(desktop: Desktop, window: Window) -> "HuntSetupPage":
    """Return the set-up page for the main menu.

    The model of the player's sim is ticked. With no chosen sim, or with panes side by side, the window's models are.
    """
    view = window.view
    sim = None if view.comparing else stored_sim(desktop.game.notices.warn)
    ticked = [sim.model] if sim else [pane.model for pane in view.panes]
    options = SetupOptions(ticked, desktop.files.models(), my_screen=ScreenMenus(window).my_screen)
    return HuntSetupPage(desktop, window, options)


def _description(stage: HuntStage) -> str:
    return stage.description if stage.called else f"{stage.description} No call."


class HuntSetupPage(SetupPage[HuntResult]):
    """Lets the player choose the hunt's stage and models, and shows the stars earned in each stage."""

    heading = TITLE
    window_title = TITLE
    single_model_advice = "Find each bandit as far out as you can."

    def __init__(self, desktop: Desktop, window: Window, options: SetupOptions, stage: HuntStage | None = None) -> None:
        super().__init__(options, HuntResult)
        self._desktop = desktop
        self._window = window
        self._stage = stage or next(iter(STAGES.values()))
        self._previous_level: Level | None = None  # This was open before the first round replaced it.

    def reset(self) -> None:
        super().reset()
        self._list_has_focus = False

    def start_round(self) -> None:
        game = self._desktop.game
        if game.mode.shows_level:
            self._previous_level = game.world.level
        game.modes.switch(HuntMode(self._desktop, self._window, self, self._stage, self._start_next_stage))

    def leave(self) -> None:
        """Return to the level that was open before the hunt, or quit if it was started from the command line."""
        desktop = self._desktop
        if not self.in_game:
            desktop.close_all()
        elif isinstance(desktop.game.mode, HuntMode):
            level = self._previous_level or load_level(DEFAULT_LEVEL)
            desktop.explore(partial(desktop.files.reopen_level, level, self._window.view))
        else:
            self.stack.pop()

    def keys(self) -> dict[PageKey, Action]:
        keys = super().keys() | {
            PageKey.LEFT: partial(self._focus_list, False),
            PageKey.RIGHT: partial(self._focus_list, True),
            PageKey.TAB: partial(self._focus_list, not self._list_has_focus),
        }
        if not self._list_has_focus:
            keys[PageKey.SPACE] = partial(self._focus_list, True)
        return keys

    def scroll(self, notches: int) -> None:
        if self._list_has_focus:
            super().scroll(notches)
        else:
            self._stage = cycle_choice(self._stage, list(STAGES.values()), 1 if notches > 0 else -1)

    def paint(self, surface: pygame.Surface, screen: Screen) -> None:
        super().paint(surface, self._window.unzoomed_screen)

    def _start_next_stage(self) -> None:
        self._stage = cycle_choice(self._stage, list(STAGES.values()))
        self.start_round()

    def _focus_list(self, has_focus: bool) -> None:
        self._list_has_focus = has_focus

    def _choose_stage(self, stage: HuntStage) -> None:
        self._stage = stage
        self._list_has_focus = False

    def _footer_labels(self) -> dict[PageKey, str]:
        if self._list_has_focus:
            return {PageKey.ENTER: "Take off", PageKey.SPACE: "Tick", PageKey.TAB: "Stages"}
        return {PageKey.ENTER: "Take off", PageKey.TAB: "Choose the models"}

    def _subtitle(self, screen: Screen) -> str:
        return self.model_list.at_cursor.summary if self._list_has_focus else super()._subtitle(screen)

    def _best_label(self, model: Model, screen: Screen) -> str:
        best = self.history.best(self._stage.id, model, screen)
        return str(best.points) if best else ""

    def _length_text(self, model_count: int) -> str:
        encounters = model_count * ENCOUNTERS
        return f"{encounters} encounters, about {encounters * TYPICAL_ENCOUNTER_S / 60:.0f} minutes."

    def _paint_exercises(self, surface: pygame.Surface, area: Box, screen: Screen) -> None:
        """Draw a card for each stage. If they are too low for descriptions, the chosen stage's goes under them."""
        text_px = self.text_px
        column = area.cut_left(area.width * 2 // 5, gap_px=text_px)
        gap_px = max(text_px // 4, 1)
        two_lines = (column.height + gap_px) // len(STAGES) - gap_px >= 2 * (line_height(text_px) + gap_px // 2)
        if not two_lines:
            caption = column.cut_bottom(line_height(text_px), gap_px=gap_px)
            draw_label(surface, _description(self._stage), caption, text_px, WHITE, shorten=True)
        pitch_px = min((column.height + gap_px) // len(STAGES), 5 * text_px)
        card_px = max(pitch_px - gap_px, 1)
        cards = column.rows(len(STAGES), gap_px=pitch_px - card_px, height_px=card_px)
        for number, (stage, card) in enumerate(zip(STAGES.values(), cards, strict=True), 1):
            self._paint_stage(surface, card, number, stage, screen, two_lines)

    def _paint_stage(
        self, surface: pygame.Surface, card: Box, number: int, stage: HuntStage, screen: Screen, two_lines: bool
    ) -> None:
        """Draw a stage's card, with the best result of any ticked model, and its description on any second line."""
        text_px = self.text_px
        chosen = stage is self._stage
        outlined = chosen and not self._list_has_focus
        content = self._draw_exercise_card(surface, card, chosen, outlined, pad_vertically=False)
        title = content.move(0, -(line_height(text_px) // 2) if two_lines else 0)
        bests = filter(None, (self.history.best(stage.id, model, screen) for model in self.model_list.ticked))
        best = max(bests, key=lambda result: result.points, default=None)
        draw_stars(surface, best.stars if best else 0, title, round(1.2 * text_px))
        if best:
            title.cut_right(text_px // 2)
            draw_label(surface, str(best.points), title, text_px, AMBER, bold=True, anchor="midright")
        draw_label(surface, f"{number}. {stage.name}", title, text_px, AMBER if chosen else WHITE, bold=True)
        if two_lines:
            _, lower = content.halves()
            draw_label(
                surface, _description(stage), lower, text_px, WHITE if chosen else MUTED, anchor="topleft", shorten=True
            )
        self.add_button(card, partial(self._choose_stage, stage))
