"""The end of a fight: who won, how well the player kept sight, and what to do next."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby

import numpy as np
import pygame

from ...core.arrays import Bools, Floats
from ...core.formatting import clock_text
from ...core.units import range_text
from ...optics.screen import Screen
from ...shell.clock import STEP_S
from ...ui.keys.commands import PageKey
from ...ui.page import CARD, Action, Page
from ...ui.text import AMBER, GREEN, MUTED, NAVY, RED, SLATE, WHITE, Colour, fit, line_height, write
from ...ui.widgets import dim, panel, paragraph
from ...visibility.phrases import LOST
from .duel import BANDIT, PLAYER, Duel, FightOutcome
from .merges import Merge
from .padlock import Loss

_YOURS: Colour = (130, 184, 255)
_UNSEEN: Colour = (112, 124, 144)


@dataclass(frozen=True)
class Story:
    title: str
    won: bool | None  # None for a draw
    why: str
    sight: str
    small_print: str
    tracks_m: Floats  # (2, moments, 2): yours, then his, east and north
    seen: Bools  # at each of those moments


class FightEnd(Page):
    window_title = "The fight"

    def __init__(self, story: Story, choices: dict[str, Action], escape: Action) -> None:
        self.story = story
        self.choices = choices
        self._escape = escape
        self._at = 0

    def keys(self) -> dict[PageKey, Action]:
        steps = {PageKey.UP: -2, PageKey.DOWN: 2, PageKey.LEFT: -1, PageKey.RIGHT: 1, PageKey.TAB: 1}
        moves: dict[PageKey, Action] = {key: partial(self._highlight, self._at + step) for key, step in steps.items()}
        return moves | {PageKey.ENTER: list(self.choices.values())[self._at], PageKey.ESCAPE: self._escape}

    def _highlight(self, number: int) -> None:
        self._at = number % len(self.choices)

    def paint(self, surface: pygame.Surface, screen: Screen) -> None:
        dim(surface)
        story = self.story
        text_px = self.text_px
        rows = (len(self.choices) + 1) // 2
        row_px = text_px * 5 // 2
        box = pygame.Rect(0, 0, min(44 * text_px, surface.width), 19 * text_px + rows * row_px)
        box.center = surface.get_rect().center
        box.top = max(min(box.top, self.floor_px - box.height - text_px // 2), 0)
        panel(surface, box, text_px // 2, 255)
        inner = box.inflate(-3 * text_px, -2 * text_px)
        plot = pygame.Rect(0, 0, 16 * text_px, 16 * text_px).move_to(topright=inner.topright)
        _draw_tracks(surface, plot, story, text_px)

        words = pygame.Rect(inner.topleft, (max(plot.left - inner.left - text_px, 1), 3 * line_height(text_px)))
        colour = AMBER if story.won is None else GREEN if story.won else RED
        words.top = write(surface, story.title, words.topleft, 2 * text_px, colour, True).bottom
        words.top = paragraph(surface, story.why, words, text_px, WHITE) + text_px
        _draw_sight(surface, words.move_to(height=text_px * 2 // 3), story.seen)
        words.top += text_px
        paragraph(surface, story.sight, words.move_to(height=4 * line_height(text_px)), text_px, WHITE)
        small_px = text_px * 7 // 8 + 1
        words.top = plot.bottom - 2 * line_height(small_px)
        paragraph(surface, story.small_print, words.move_to(height=2 * line_height(small_px)), small_px, MUTED)

        for number, label in enumerate(self.choices):
            row, column = divmod(number, 2)
            width_px = max((inner.width - text_px // 2) // 2, 1)
            button = pygame.Rect(inner.left, inner.bottom - (rows - row) * row_px + text_px // 2, width_px, 2 * text_px)
            button.right = inner.right if column else button.right
            lit = number == self._at
            pygame.draw.rect(surface, AMBER if lit else CARD, button, border_radius=text_px // 3)
            label = fit(label, text_px, button.width, lit)
            write(surface, label, button.center, text_px, NAVY if lit else WHITE, lit, "center")
            self.add_button(button, PageKey.ENTER, partial(self._highlight, number))


def _draw_sight(surface: pygame.Surface, bar: pygame.Rect, seen: Bools) -> None:
    surface.fill(SLATE, bar)
    for column in np.flatnonzero(seen[np.arange(bar.width) * len(seen) // bar.width]).tolist():
        surface.fill(AMBER, (bar.left + column, bar.top, 1, bar.height))


def _draw_tracks(surface: pygame.Surface, plot: pygame.Rect, story: Story, text_px: int) -> None:
    """From above, with north up and a dot where each ended."""
    pygame.draw.rect(surface, CARD, plot, border_radius=text_px // 3)
    room = pygame.Rect(plot.topleft, (plot.width, plot.height - 2 * text_px)).inflate(-2 * text_px, -3 * text_px // 2)
    low_m = story.tracks_m.min(axis=(0, 1))
    high_m = story.tracks_m.max(axis=(0, 1))
    px_per_m = (room.size / np.maximum(high_m - low_m, 1)).min()
    yours, his = ((story.tracks_m - (low_m + high_m) / 2) * px_per_m * (1, -1) + room.center).tolist()
    pygame.draw.aalines(surface, _YOURS, False, yours)
    first = 0
    for seen, run in groupby(story.seen[1:].tolist()):
        last = first + len(list(run))
        pygame.draw.aalines(surface, AMBER if seen else _UNSEEN, False, his[first : last + 1])
        first = last
    for track, colour in ((yours, _YOURS), (his, AMBER)):
        pygame.draw.aacircle(surface, colour, track[-1], text_px / 4)
    key = ("You", _YOURS, "midleft"), ("Him, seen", AMBER, "center"), ("Lost", _UNSEEN, "midright")
    foot = pygame.Rect(room.left, plot.bottom - 2 * text_px, room.width, 2 * text_px)
    for name, colour, anchor in key:
        write(surface, name, getattr(foot, anchor), text_px * 7 // 8 + 1, colour, anchor=anchor)


_MOMENTS = 600
_LEAST_LOSS_S = 1.0  # a blink behind the canopy's frame is not losing him


def describe(merge: Merge, duel: Duel) -> str:
    yours, his = (duel.motion.fleet.airframe(side).name for side in (PLAYER, BANDIT))
    return f"{yours} against {merge.skill} {his}"


def title_of(outcome: FightOutcome) -> str:
    return {PLAYER: "You won", BANDIT: "You lost", None: "A draw"}[outcome.winner]


def story_of(duel: Duel, outcome: FightOutcome, merge: Merge, losses: Sequence[Loss | None], model_name: str) -> Story:
    """`losses` has one for each step."""
    steps = np.linspace(0, len(losses), _MOMENTS).round().astype(int)
    return Story(
        title=title_of(outcome),
        won=None if outcome.winner is None else outcome.winner == PLAYER,
        why=_why(duel, outcome),
        sight=sight_text(losses),
        small_print=f"{describe(merge, duel)}. {model_name}, seed {merge.seed}.",
        tracks_m=np.array(
            [[flyer.at(step * STEP_S).position_m[:2] for step in steps.tolist()] for flyer in duel.aircraft]
        ),
        seen=np.array([loss is None for loss in losses])[np.maximum(steps - 1, 0)],
    )


def _why(duel: Duel, outcome: FightOutcome) -> str:
    when = f"after {clock_text(duel.time_s)}"
    if outcome.cause == "guns" and outcome.winner is not None:
        who = "You held his" if outcome.winner == PLAYER else "He held your"
        return f"{who} rear quarter inside {range_text(duel.gun_range_m[outcome.winner])} for three seconds, {when}."
    if outcome.cause == "ground":
        return f"{ {PLAYER: 'He', BANDIT: 'You', None: 'You both'}[outcome.winner] } hit the ground {when}."
    if outcome.cause == "parting":
        return f"You were too far apart to fight on, {when}."
    return f"The fuel ran low {when}, with neither of you behind the other."


def sight_text(losses: Sequence[Loss | None]) -> str:
    """He cannot be lost before he is found."""
    if all(losses):
        return f"You never had sight of him{_mostly(losses)}"
    words = f"You had sight for {losses.count(None) / len(losses):.0%} of the time."
    since_tally = losses[losses.index(None) :]
    longest_s = STEP_S * max((len(list(run)) for lost, run in groupby(since_tally, bool) if lost), default=0)
    if longest_s < _LEAST_LOSS_S:
        return words
    return f"{words} He was gone for up to {longest_s:.0f} s{_mostly(since_tally)}"


def _mostly(losses: Sequence[Loss | None]) -> str:
    ((cause, _),) = Counter(filter(None, losses)).most_common(1)
    why = "you were looking elsewhere" if cause == "elsewhere" else f"he was {LOST[cause]}"
    return f", mostly because {why}."
