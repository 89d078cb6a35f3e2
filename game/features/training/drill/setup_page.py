"""This module defines the drill's set-up page, which adds the choice of task and of practice."""

from functools import partial

import pygame

from ....core.units import fine_range_text
from ....models.model import Model
from ....optics.screen import Screen
from ....ui.keys.commands import PageKey
from ....ui.layout import Box, Flow, draw_card, draw_label
from ....ui.page import Action
from ....ui.text import AMBER, MUTED, NAVY, SLATE, WHITE, line_height
from ..answers import Task
from ..icons import draw_badge
from ..setup_page import SetupOptions, SetupPage
from .results import DrillResult
from .round import TASKS, TYPICAL_TRIAL_S, DrillSettings
from .trial_layout import SKY, example_picture
from .trial_page import TrialPage

_DESCRIPTIONS: dict[Task, str] = {
    "detect": "Which of four boxes holds the aircraft?",
    "aspect": "Which of four ways is the aircraft pointing?",
}


class DrillSetupPage(SetupPage[DrillResult]):
    """Lets the player choose the drill's task and models, and whether to practise first."""

    heading = "Spotting drill"
    window_title = "Drill"  # The model's name would spoil a blind round.
    single_model_advice = "Tick more models to compare them blind."

    def __init__(self, options: SetupOptions, settings: DrillSettings, on_leave: Action | None = None) -> None:
        """With no `on_leave`, leaving only closes the page."""
        super().__init__(options, DrillResult)
        self._settings = settings
        self._on_leave = on_leave

    def reset(self) -> None:
        super().reset()
        self._practice_choice: bool | None = None  # This is None until the player chooses.

    def resume(self) -> None:
        self.reset()

    @property
    def practice(self) -> bool:
        """Return True if the round starts with practice, which by default is only for a task never played before."""
        if self._practice_choice is not None:
            return self._practice_choice
        # A history that is still being read is a long one, so the player needs no practice.
        return self.history.ready and self._settings.task not in self.history.longest_streaks

    def start_round(self) -> None:
        self.model_error = None
        self.stack.push(TrialPage(self, self._settings, self.practice))

    def leave(self) -> None:
        (self._on_leave or self.stack.pop)()

    def keys(self) -> dict[PageKey, Action]:
        return super().keys() | {
            PageKey.LEFT: partial(self._choose_task, "detect"),
            PageKey.RIGHT: partial(self._choose_task, "aspect"),
            PageKey.PRACTICE: self._toggle_practice,
        }

    def _choose_task(self, task: Task) -> None:
        self._settings.task = task

    def _toggle_practice(self) -> None:
        self._practice_choice = not self.practice

    def _footer_labels(self) -> dict[PageKey, str]:
        practice = f"Practice first: {'yes' if self.practice else 'no'}"
        return {PageKey.ENTER: "Start", PageKey.PRACTICE: practice, PageKey.SPACE: "Tick"}

    def _best_label(self, model: Model, screen: Screen) -> str:
        best = self.history.best(self._settings.task, model, screen)
        return fine_range_text(best.estimate.threshold_m) if best else ""

    def _length_text(self, model_count: int) -> str:
        trials = model_count * self._settings.trials_per_model
        minutes = round(trials * TYPICAL_TRIAL_S / 60)
        trials_text = f"{trials:,} trials" if trials > 1 else "1 trial"
        minutes_text = f"{minutes} minutes" if minutes > 1 else "1 minute"
        return f"{trials_text}, about {minutes_text}."

    def _paint_exercises(self, surface: pygame.Surface, area: Box, screen: Screen) -> None:
        text_px = self.text_px
        row = area.cut_top(text_px * (6 if surface.height < 40 * text_px else 8), gap_px=text_px)
        for task, card in zip(TASKS, row.columns(len(TASKS), gap_px=text_px, justify=True), strict=True):
            self._paint_task(surface, task, card)

    def _paint_task(self, surface: pygame.Surface, task: Task, card: Box) -> None:
        text_px = self.text_px
        line_px = line_height(text_px)
        chosen = task == self._settings.task
        content = self._draw_exercise_card(surface, card, chosen, outlined=chosen, pad_vertically=True)
        tile = draw_card(surface, content.cut_left(content.height, gap_px=text_px), SKY, text_px // 3)
        picture = example_picture(task, "right" if task == "detect" else "up", tile.width - text_px // 2)
        surface.blit(picture, tile.place(*picture.size))

        name_px = round(1.3 * text_px)
        content.height = line_height(name_px) + 2 * line_px
        content.centery = card.centery
        title = content.cut_top(line_height(name_px))
        draw_label(surface, task.capitalize(), title, name_px, AMBER if chosen else WHITE, bold=True)
        arrow = "left" if task == "detect" else "right"
        draw_badge(surface, arrow, title.cut_right(line_px // 2).midleft, line_px, NAVY if chosen else SLATE, WHITE)
        Flow(surface, content, text_px).paragraph(_DESCRIPTIONS[task], WHITE if chosen else MUTED)
        self.add_button(card, partial(self._choose_task, task))
