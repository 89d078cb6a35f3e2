"""This module defines the page on which the player answers the drill's trials."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

import pygame

from ....core.arrays import Ints
from ....core.errors import InputError
from ....core.units import fine_range_text
from ....optics.screen import Screen
from ....optics.settings import monitor_text
from ....ui.keys.commands import PageKey
from ....ui.layout import Box, Flow, draw_card, draw_label, paragraph_height_px
from ....ui.page import CARD, Action, Page, bar_px
from ....ui.text import AMBER, MUTED, NAVY, RED, WHITE
from ....ui.widgets import draw_meter
from ..answers import Direction, Task
from ..round import streaks
from ..setup_page import SetupPage
from .results import DrillResult
from .results_page import DrillResultsPage
from .round import DrillRound, DrillSettings, Trial, practice_trials
from .trial_layout import SKY, TrialLayout

TrialPhase = Literal["briefing", "shutter", "question", "reveal"]

_DURATIONS_S: dict[TrialPhase, float] = {"shutter": 0.3, "reveal": 1.0}  # These durations do not depend on the answer.
_ARROWS: dict[PageKey, Direction] = {
    PageKey.UP: "up",
    PageKey.RIGHT: "right",
    PageKey.DOWN: "down",
    PageKey.LEFT: "left",
}
_HIGHLIGHTED_STREAK = 5
_QUESTIONS: dict[Task, str] = {
    "detect": "Which box holds the aircraft?",
    "aspect": "Which way is the middle one pointing?",
}
_PRACTICE_TIPS = (  # These are indexed by the number of practice trials that remain after the current one.
    "When you cannot tell, guess.",
    "Take your time: speed is not scored.",
    "Each right answer sends it farther.",
    "Press that arrow key, or click.",
)
_BRIEFING = (
    "The aircraft moves out while you are right and back in when you are wrong, so expect to miss one in four. "
    "Sit as you do when you fly, and do not lean in."
)


@dataclass(frozen=True, eq=False)
class _RenderedTrial:
    trial: Trial
    picture: Ints


class TrialPage(Page):
    """Plays the practice and then the round.

    Each trial has three phases: a shutter hides the sky, the question shows the aircraft, and the reveal shows the
    answer.
    """

    fills_window = True

    def __init__(self, setup: SetupPage[DrillResult], settings: DrillSettings, practice: bool = False) -> None:
        self.window_title = setup.window_title
        self.round: DrillRound | None = None  # The round is created in the first frame, when the screen is known.
        self._setup = setup
        self._settings = settings
        self._practising = practice
        self._remaining_practice: list[Trial] = []
        self._practice_count = 0
        self._rendered: _RenderedTrial | None = None
        # This holds the card that shows the right answer, and the answer that the player gave.
        self._reveal: tuple[pygame.Surface, Direction] | None = None
        self._screen_changed = False  # This is True while the screen differs from the one that the round began on.
        self._enter_phase("shutter")
        setup.writer.check()

    def work(self) -> bool:
        return self._setup.history.work()

    @property
    def _hides_pixels(self) -> bool:
        """Return True if the answer card must omit the trial's pixels, whose dot or size would identify the model."""
        return self.round is not None and self.round.blind and not self._practising

    def _enter_phase(self, phase: TrialPhase) -> None:
        self.phase = phase
        self._shown = False
        self._phase_s = 0.0

    def keys(self) -> dict[PageKey, Action]:
        keys: dict[PageKey, Action] = {PageKey.ESCAPE: self._end}
        if self._screen_changed:
            return keys | {PageKey.ENTER: partial(self._end, restart=True)}
        if not self._shown:
            return keys  # A key pressed early must not answer a trial that the player has not seen.
        if self.phase == "question":
            keys |= {key: partial(self._answer, direction) for key, direction in _ARROWS.items()}
        elif self.phase in ("reveal", "briefing"):
            keys |= dict.fromkeys((*_ARROWS, PageKey.ENTER, PageKey.SPACE), self._advance)
        if self._practising:
            keys[PageKey.ENTER] = self._skip_practice
        return keys

    def _skip_practice(self) -> None:
        self._remaining_practice = []
        self._practising = False
        self._enter_phase("shutter")

    def _end(self, restart: bool = False, model_error: str | None = None) -> None:
        """End the round, and show its results or restart. `model_error` says why a user's model could not be drawn."""
        if self.round is None or not self.round.answers:
            self._setup.model_error = model_error
            self.stack.pop()
            return
        next_page = partial(TrialPage, self._setup, self._settings)
        if restart:
            self.stack.replace(next_page())
        else:
            self.stack.replace(DrillResultsPage(self._setup, self._settings, self.round, model_error, next_page))
        self._setup.finish_round(self.round)

    def notice_area(self, surface: pygame.Surface) -> pygame.Rect:
        """Return the corner beside the lowest answer, so that a notice hides no answer."""
        lowest = TrialLayout(self._settings.task, surface.size).answers["down"]
        return super().notice_area(surface).move_to(width=lowest.left).inflate(-2 * self.text_px, 0)

    def update(self, elapsed_s: float) -> bool:
        if self._screen_changed:
            return False
        # A phase is timed from its first frame, so that the wait for an answer does not shorten the next phase.
        if self._shown:
            self._phase_s += elapsed_s
        if self.phase not in _DURATIONS_S:
            return False
        if self._phase_s >= _DURATIONS_S[self.phase]:
            self._advance()
        return True

    def _advance(self) -> None:
        if self.phase == "shutter":
            self._enter_phase("question")
        elif self.round and self.round.finished:
            self._end()
        elif self.phase == "reveal" and self._practising and not self._remaining_practice:
            self._enter_phase("briefing")
        else:
            self._practising = bool(self._remaining_practice)
            self._enter_phase("shutter")

    def _answer(self, given: Direction) -> None:
        assert self.round and self._rendered
        trial = self._rendered.trial
        picture = self._rendered.picture
        if self._remaining_practice:
            self._remaining_practice.pop(0)
            self._practice_count += 1
        else:
            self._setup.writer.add(self.round.answer(given, self._phase_s))
        card = self._layout.reveal_card(trial, None if self._hides_pixels else picture, given == trial.target)
        self._reveal = card, given
        self._enter_phase("reveal")

    def _prepare_trial(self, screen: Screen) -> None:
        """Create the round and render the trial. Until the first real answer, a change of screen restarts the round."""
        if self.round is None or (self.round.screen != screen and not self.round.answers):
            self._layout = TrialLayout(self._settings.task, screen.size_px)
            task = self._settings.task
            trials = self._settings.trials_per_model
            models = self._setup.model_list.ticked
            self.round = DrillRound(task, models, screen, self._layout.side_px, trials, self._setup.seed)
            self._rendered = None
            if self._practising:
                self._remaining_practice = practice_trials(task, screen, self._layout.side_px)[self._practice_count :]
            self._enter_phase("briefing" if self._practising and not self._remaining_practice else "shutter")
        changed = self.round.screen != screen and not self.round.finished
        if self._screen_changed and not changed:
            self._enter_phase("shutter")
        self._screen_changed = changed
        trial = self._remaining_practice[0] if self._remaining_practice else self.round.trial
        if self.phase == "shutter" and (self._rendered is None or self._rendered.trial is not trial):
            self._rendered = _RenderedTrial(trial, trial.picture(self.round.screen, self._layout.side_px))

    def prepare(self, screen: Screen) -> None:
        try:
            self._prepare_trial(screen)
        except InputError as error:
            self._end(model_error=str(error))
        self._shown = True

    def paint(self, surface: pygame.Surface, screen: Screen) -> None:
        played = self.round
        assert played
        if self._screen_changed:
            text = (
                "One estimate never mixes two screens. Put it back as it was to carry on, or start afresh. "
                f"Your answers so far are kept. They are for {played.screen} on {monitor_text(played.screen.monitor)}."
            )
            self._paint_message(surface, "The screen has changed", text)
            self.draw_footer(surface, {PageKey.ESCAPE: "End the round", PageKey.ENTER: "Start afresh"})
        elif self.phase == "briefing":
            self._paint_message(surface, "Now it counts", _BRIEFING)
            self.add_button(surface.get_rect(), PageKey.ENTER)
            self.draw_footer(surface, {PageKey.ESCAPE: "Back", PageKey.ENTER: "Begin"})
        else:
            self._paint_trial(surface)
            self._paint_header(surface, played)
            self._paint_instructions(surface)

    def _paint_trial(self, surface: pygame.Surface) -> None:
        assert self._rendered
        layout = self._layout
        layout.draw_empty(surface)
        if self.phase == "shutter":
            layout.draw_shutters(surface)
        elif self.phase == "question" or not self._hides_pixels:
            layout.draw_question(surface, self._rendered.trial, self._rendered.picture)
        if self.phase == "reveal" and self._reveal:
            card, given = self._reveal
            layout.draw_reveal(surface, card, self._rendered.trial.target, given)
            self.add_button(surface.get_rect(), PageKey.SPACE)
        else:
            layout.draw_keys(surface)
        for key, direction in _ARROWS.items():
            self.add_button(layout.answers[direction].inflate(self.text_px, self.text_px), key)
            self.add_button(layout.key_rect(direction), key)

    def _paint_header(self, surface: pygame.Surface, played: DrillRound) -> None:
        text_px = self.text_px
        history = self._setup.history
        if self._practising:
            done = self._practice_count
            length = self._practice_count + len(self._remaining_practice)
            name = "Practice"
            labels = [(_QUESTIONS[played.task], WHITE)]
        else:
            done = len(played.answers)
            length = played.length
            name = f"{len(played.models)} models, blind" if played.blind else played.models[0].name
            runs = streaks(played.answers) or [0]
            labels = [
                (f"Longest {max(history.longest_streaks.get(played.task, 0), *runs)}", MUTED),
                (f"Streak {runs[-1]}", AMBER if runs[-1] >= _HIGHLIGHTED_STREAK else WHITE),
            ]
            if not played.blind and (best := history.best(played.task, played.models[0], played.screen)):
                labels.insert(0, (f"Best {fine_range_text(best.estimate.threshold_m)}", MUTED))

        bar = Box(surface.get_rect(height=bar_px(text_px)))
        surface.fill(NAVY, bar)
        draw_meter(surface, bar.cut_bottom(text_px // 3), done / length, AMBER)
        row = Box(self.column(bar))
        for text, colour in labels:
            label = draw_label(surface, text, row, text_px, colour, bold=True, anchor="midright")
            row.cut_right(label.width, gap_px=3 * text_px // 2)
        number = done if self.phase == "reveal" else done + 1
        row.cut_left(draw_label(surface, f"{number} of {length}", row, text_px, AMBER, bold=True).width, text_px)
        draw_label(surface, name, row, text_px, shorten=True)

    def _paint_instructions(self, surface: pygame.Surface) -> None:
        if self._practising:
            room = self.draw_footer(surface, {PageKey.ESCAPE: "Back", PageKey.ENTER: "Skip"})
            text = _PRACTICE_TIPS[len(self._remaining_practice) - (0 if self.phase == "reveal" else 1)]
            colour = AMBER
        else:
            room = self.draw_footer(surface, {PageKey.ESCAPE: "End"})
            text = _QUESTIONS[self._settings.task]
            colour = WHITE
        if self._setup.save_warning:
            text = "Your answers are not being saved."
            colour = RED
        window = Box(surface.get_rect())
        cell = window.place(min(room.width, 2 * (window.centerx - room.left)), room.height, "midbottom")
        draw_label(surface, text, cell, self.text_px, colour, anchor="center", shorten=True)

    def _paint_message(self, surface: pygame.Surface, heading: str, text: str) -> None:
        text_px = self.text_px
        surface.fill(SKY)
        width_px = max(min(30 * text_px, surface.width - 6 * text_px), 1)
        body = Box(surface.get_rect()).place(width_px, paragraph_height_px(text, text_px, width_px, max_lines=1000))
        draw_card(surface, body.inflate(4 * text_px, 6 * text_px).move(0, -5 * text_px // 4), CARD, text_px * 2 // 3)
        above = body.move_to(bottom=body.top - text_px // 2)
        draw_label(surface, heading, above, round(1.6 * text_px), AMBER, bold=True, anchor="midbottom")
        Flow(surface, body, text_px, centred=True).paragraph(text)
