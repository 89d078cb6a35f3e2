"""The practice and the round: shutter, question and reveal, over and over."""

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
from ....ui.page import CARD, Action, bar_px
from ....ui.text import AMBER, MUTED, NAVY, RED, WHITE, draw_text, line_height, truncate_text, wrap_text
from ....ui.widgets import draw_meter, paragraph
from ..answers import Direction, Task
from .field import SKY, TrialField
from .results import streaks
from .round import Round, practice_trials
from .state import DrillPage, DrillState
from .summary import SummaryPage
from .trial import Trial

Phase = Literal["briefing", "shutter", "question", "reveal"]

_LASTS_S: dict[Phase, float] = {"shutter": 0.3, "reveal": 1.0}  # whatever the answer
_ARROWS: dict[PageKey, Direction] = {
    PageKey.UP: "up",
    PageKey.RIGHT: "right",
    PageKey.DOWN: "down",
    PageKey.LEFT: "left",
}
_HOT_STREAK = 5
_QUESTIONS: dict[Task, str] = {
    "detect": "Which patch holds the aircraft?",
    "aspect": "Which way is the middle one pointing?",
}
_LESSONS = (  # by the practice trials left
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
class _Asked:
    trial: Trial
    picture: Ints


class RoundPage(DrillPage):
    def __init__(self, drill: DrillState, practice: bool = False) -> None:
        super().__init__(drill)
        self.round: Round | None = None  # made at the first frame, when the screen is known
        self._wants_practice = practice
        self._practice: list[Trial] = []  # those left
        self._practised = 0
        self._asked: _Asked | None = None
        self._reveal: tuple[pygame.Surface, Direction] | None = None
        self._changed = False  # the window is no longer the one that the round began in
        self._enter("shutter")
        drill.recorder.check()

    @property
    def _blind(self) -> bool:
        """Then a reveal leaves out the trial's pixels: a dot, or a size beside its range, would name the model."""
        return self.round is not None and self.round.blind and not self._wants_practice

    def _enter(self, phase: Phase) -> None:
        self.phase = phase
        self._shown = False
        self._phase_s = 0.0

    def keys(self) -> dict[PageKey, Action]:
        keys: dict[PageKey, Action] = {PageKey.ESCAPE: self._end}
        if self._changed:
            return keys | {PageKey.ENTER: partial(self._end, afresh=True)}
        if not self._shown:
            return keys  # a key pressed ahead would answer a trial that nobody saw
        if self.phase == "question":
            keys |= {key: partial(self._answer, way) for key, way in _ARROWS.items()}
        elif self.phase in ("reveal", "briefing"):
            keys |= dict.fromkeys((*_ARROWS, PageKey.ENTER, PageKey.SPACE), self._advance)
        if self._wants_practice:
            keys[PageKey.ENTER] = self._skip_practice
        return keys

    def _skip_practice(self) -> None:
        self._practice = []
        self._wants_practice = False
        self._enter("shutter")

    def _end(self, afresh: bool = False, fault: str | None = None) -> None:
        """`fault` is that of a user's model that could not be drawn."""
        if self.round is None or not self.round.answers:
            self._drill.fault = fault
            self.stack.pop()
            return
        next_round = partial(RoundPage, self._drill)
        self.stack.replace(next_round() if afresh else SummaryPage(self._drill, self.round, fault, next_round))
        self._drill.keep(self.round.answers)

    def notice_area(self, surface: pygame.Surface) -> pygame.Rect:
        """In the corner beside the lowest answer, so that it hides none."""
        lowest = TrialField(self._drill.task, surface.size).answers["down"]
        return super().notice_area(surface).move_to(width=lowest.left).inflate(-2 * self.text_px, 0)

    def update(self, elapsed_s: float) -> bool:
        if self._changed:
            return False
        # Time runs from a phase's first frame, or the wait for an answer would be taken out of its reveal.
        self._phase_s += elapsed_s * self._shown
        if self.phase not in _LASTS_S:
            return False
        if self._phase_s >= _LASTS_S[self.phase]:
            self._advance()
        return True

    def _advance(self) -> None:
        if self.phase == "shutter":
            self._enter("question")
        elif self.round and self.round.finished:
            self._end()
        elif self.phase == "reveal" and self._wants_practice and not self._practice:
            self._enter("briefing")
        else:
            self._wants_practice = bool(self._practice)
            self._enter("shutter")

    def _answer(self, given: Direction) -> None:
        assert self.round and self._asked
        trial = self._asked.trial
        picture = self._asked.picture
        if self._practice:
            self._practice.pop(0)
            self._practised += 1
        else:
            self._drill.recorder.add(self.round.answer(given, self._phase_s))
        card = self._field.reveal_card(trial, None if self._blind else picture, given == trial.target)
        self._reveal = card, given
        self._enter("reveal")

    def _prepare(self, size_px: tuple[int, int], screen: Screen) -> None:
        """Until the first answer that counts, the round follows the window."""
        if self.round is None or (self.round.screen != screen and not self.round.answers):
            self._field = TrialField(self._drill.task, size_px)
            self.round = self._drill.new_round(screen, self._field.side_px)
            self._asked = None
            if self._wants_practice:
                self._practice = practice_trials(self.round.task, screen, self._field.side_px)[self._practised :]
            self._enter("briefing" if self._wants_practice and not self._practice else "shutter")
        changed = self.round.screen != screen and not self.round.finished
        if self._changed and not changed:
            self._enter("shutter")
        self._changed = changed
        trial = self._practice[0] if self._practice else self.round.trial
        if self.phase == "shutter" and (self._asked is None or self._asked.trial is not trial):
            self._asked = _Asked(trial, trial.picture(self.round.screen, self._field.side_px))

    def prepare(self, screen: Screen) -> None:
        try:
            self._prepare(screen.size_px, screen)
        except InputError as error:
            self._end(fault=str(error))
        self._shown = True

    def paint(self, surface: pygame.Surface, screen: Screen) -> None:
        played = self.round
        assert played
        if self._changed:
            words = (
                "One estimate never mixes two screens. Put it back as it was to carry on, or start afresh. "
                f"Your answers so far are kept. They are for {played.screen} on {monitor_text(played.screen.monitor)}."
            )
            self._announce(surface, "The screen has changed", words)
            self.draw_footer(surface, {PageKey.ESCAPE: "End the round", PageKey.ENTER: "Start afresh"})
        elif self.phase == "briefing":
            self._announce(surface, "Now it counts", _BRIEFING)
            self.add_button(surface.get_rect(), PageKey.ENTER)
            self.draw_footer(surface, {PageKey.ESCAPE: "Back", PageKey.ENTER: "Begin"})
        else:
            self._trial(surface)
            self._header(surface, played)
            self._instructions(surface)

    def _trial(self, surface: pygame.Surface) -> None:
        assert self._asked
        field = self._field
        field.draw_empty(surface)
        if self.phase == "shutter":
            field.draw_shutters(surface)
        elif self.phase == "question" or not self._blind:
            field.draw_question(surface, self._asked.trial, self._asked.picture)
        if self.phase == "reveal" and self._reveal:
            card, given = self._reveal
            field.draw_reveal(surface, card, self._asked.trial.target, given)
            self.add_button(surface.get_rect(), PageKey.SPACE)
        else:
            field.draw_keys(surface)
        for key, way in _ARROWS.items():
            self.add_button(field.answers[way].inflate(self.text_px, self.text_px), key)
            self.add_button(field.key(way), key)

    def _header(self, surface: pygame.Surface, played: Round) -> None:
        text_px = self.text_px
        column = self.column(surface)
        surface.fill(NAVY, (0, 0, surface.width, bar_px(text_px)))
        track = pygame.Rect(0, bar_px(text_px) - text_px // 3, surface.width, text_px // 3)
        y_px = track.top // 2
        right_px = column.right
        if self._wants_practice:
            done = self._practised
            length = self._practised + len(self._practice)
            name = "Practice"
            scores = [(_QUESTIONS[played.task], WHITE)]
        else:
            done = len(played.answers)
            length = played.length
            name = f"{len(played.models)} models, blind" if played.blind else played.models[0].name
            runs = streaks(played.answers) or [0]
            scores = [
                (f"Longest {max(self._drill.best_streak(), *runs)}", MUTED),
                (f"Streak {runs[-1]}", AMBER if runs[-1] >= _HOT_STREAK else WHITE),
            ]
            if not played.blind and (best_m := self._drill.best_m(played.models[0], played.screen)):
                scores.insert(0, (f"Best {fine_range_text(best_m)}", MUTED))
        draw_meter(surface, track, done / length, AMBER)
        for words, colour in scores:
            right_px = (
                draw_text(surface, words, (right_px, y_px), text_px, colour, True, "midright").left - 3 * text_px // 2
            )
        count = f"{done + (self.phase != 'reveal')} of {length}"
        left_px = draw_text(surface, count, (column.left, y_px), text_px, AMBER, True, "midleft").right + text_px
        draw_text(surface, truncate_text(name, text_px, right_px - left_px), (left_px, y_px), text_px, anchor="midleft")

    def _instructions(self, surface: pygame.Surface) -> None:
        if self._wants_practice:
            room = self.draw_footer(surface, {PageKey.ESCAPE: "Back", PageKey.ENTER: "Skip"})
            words = _LESSONS[len(self._practice) - (self.phase != "reveal")]
            colour = AMBER
        else:
            room = self.draw_footer(surface, {PageKey.ESCAPE: "End"})
            words = _QUESTIONS[self._drill.task]
            colour = WHITE
        if self._drill.warning:
            words = "Your answers are not being saved."
            colour = RED
        room.width = min(room.width, 2 * (surface.width // 2 - room.left))
        words = truncate_text(words, self.text_px, room.width)
        draw_text(surface, words, (surface.width // 2, room.centery), self.text_px, colour, anchor="center")

    def _announce(self, surface: pygame.Surface, heading: str, words: str) -> None:
        text_px = self.text_px
        surface.fill(SKY)
        body = pygame.Rect(0, 0, max(min(30 * text_px, surface.width - 6 * text_px), 1), 0)
        body.height = len(wrap_text(words, text_px, body.width)) * line_height(text_px)
        body.center = surface.width // 2, surface.height // 2
        card = body.inflate(4 * text_px, 6 * text_px).move(0, -5 * text_px // 4)
        pygame.draw.rect(surface, CARD, card, border_radius=text_px * 2 // 3)
        draw_text(
            surface, heading, (body.centerx, body.top - text_px // 2), round(1.6 * text_px), AMBER, True, "midbottom"
        )
        paragraph(surface, words, body, text_px, WHITE, centred=True)
