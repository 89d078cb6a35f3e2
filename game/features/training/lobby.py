"""What the drill and the hunt share between rounds: the models to tick, the past, and the means to add to it."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import pygame

from ...models.catalogue import disambiguate
from ...models.model import Model
from ...optics.screen import Screen
from ...optics.settings import assumption_text
from ...ui.page import Page
from ...ui.text import AMBER, MUTED, NAVY, RED, SLATE, draw_text, line_height, text_width, truncate_text, wrap_text
from ...ui.widgets import paragraph
from .answers import SEEDS, Line, Recorder, source_of
from .badges import badge
from .past import PastRounds

_MOST_NOTE_LINES = 6


class Lobby:
    def __init__(self, models: Sequence[Model], choices: Sequence[Model], seed: int | None, in_game: bool) -> None:
        """`models` start ticked among `choices`. It is `in_game` if leaving leads to the menu."""
        self._seed = seed
        self.in_game = in_game
        offered = {source_of(model): model for model in (*choices, *models)}
        self.choices = dict(zip(offered, disambiguate(offered.values()), strict=True))
        self.ticked = {source_of(model) for model in models}
        self.fault: str | None = None  # of a model that ended a round before its first answer
        self.past = PastRounds()
        self.recorder = Recorder()
        self.recorder.check()

    @property
    def models(self) -> list[Model]:
        return [model for key, model in self.choices.items() if key in self.ticked]

    @property
    def warning(self) -> str | None:
        return self.recorder.problem and f"Your answers are not being saved. {self.recorder.problem}"

    def keep(self, lines: Sequence[Line]) -> None:
        """Adds a round to the past, once it is over."""
        self.past.add(lines)
        if self._seed is not None:
            self._seed = (self._seed + 1) % SEEDS  # or the next round would have the same answers

    def paint_foot(self, page: Page, surface: pygame.Surface, screen: Screen, plan: str) -> int:
        """The plan, and under it any trouble. Gives the lowest that the rest of a title page may reach."""
        text_px = page.text_px
        area = page.column(surface)
        trouble = [each for each in (self.warning, self.fault) if each]
        note = " ".join([*trouble, *self.past.notes, assumption_text(screen.monitor, self.in_game)]).strip()
        area.height = min(len(wrap_text(note, text_px, area.width)), _MOST_NOTE_LINES) * line_height(text_px)
        area.bottom = page.content_bottom_px - text_px // 2
        paragraph(surface, note, area, text_px, RED if trouble else MUTED)
        line = draw_text(
            surface, truncate_text(plan, text_px, area.width), area.topleft, text_px, AMBER, anchor="bottomleft"
        )
        return line.top - text_px // 2


class ModelList:
    def __init__(self, lobby: Lobby) -> None:
        self._lobby = lobby
        self._sources = list(lobby.choices)
        self._cursor = next((row for row, key in enumerate(self._sources) if key in lobby.ticked), 0)

    @property
    def at_cursor(self) -> Model:
        return self._lobby.choices[self._sources[self._cursor]]

    def step(self, notches: int) -> None:
        self._move_to(self._cursor + (1 if notches > 0 else -1))

    def _move_to(self, row: int) -> None:
        self._cursor = row % len(self._sources)

    def tick(self, row: int | None = None) -> None:
        """By default, the one at the cursor."""
        self._cursor = self._cursor if row is None else row
        self._lobby.ticked ^= {self._sources[self._cursor]}

    def paint(
        self, page: Page, surface: pygame.Surface, area: pygame.Rect, best_of: Callable[[Model], str], lit: bool = True
    ) -> None:
        """A page of the list: the one that holds the cursor, which shows while it is `lit`."""
        text_px = page.text_px
        lobby = self._lobby
        count = len(self._sources)
        room_px = area.height - line_height(text_px) - text_px // 4
        most = max(room_px // round(1.55 * text_px), 1)
        row_px = max(min(room_px // max(min(count, most), 1), round(2.3 * text_px)), 1)
        first = self._cursor // most * most
        heading = draw_text(surface, "Models", area.topleft, text_px, bold=True)
        words = "Your best here" if lobby.past.ready else "Reading your bests"
        best = draw_text(surface, words, (area.right - text_px // 2, area.top), text_px, MUTED, anchor="topright")
        if count > most:
            pages = f"page {first // most + 1} of {math.ceil(count / most)}, click for the next"
            pages = (
                pages if text_width(pages, text_px) < best.left - heading.right - 2 * text_px else pages.split(",")[0]
            )
            pager = draw_text(surface, pages, (heading.right + text_px, area.top), text_px, MUTED)
            page.add_button(pager, partial(self._move_to, first + most if first + most < count else 0))
        widest_px = max((text_width(model.name, text_px, True) for model in lobby.choices.values()), default=0)
        name_px = min(widest_px, max(area.width // 3, 14 * text_px))
        for row, key in enumerate(self._sources[first : first + most], first):
            rect = pygame.Rect(area.left, area.bottom - room_px + (row - first) * row_px, area.width, row_px)
            model = lobby.choices[key]
            ticked = key in lobby.ticked
            if row == self._cursor and lit:
                pygame.draw.rect(surface, SLATE, rect, border_radius=text_px // 3)
            box = pygame.Rect(0, 0, round(1.15 * text_px), round(1.15 * text_px))
            box.midleft = rect.left + text_px // 2, rect.centery
            if ticked:
                badge(surface, "tick", box.center, box.width, AMBER, NAVY)
            else:
                pygame.draw.rect(surface, MUTED, box, 1, border_radius=text_px // 4)
            left_px = box.right + text_px * 2 // 3
            name = truncate_text(model.name, text_px, name_px, True)
            draw_text(surface, name, (left_px, rect.centery), text_px, bold=True, anchor="midleft")
            left_px = left_px + name_px + text_px
            right_px = best.right
            if figure := best_of(model):
                at_px = right_px, rect.centery
                right_px = draw_text(surface, figure, at_px, text_px, AMBER, True, "midright").left - text_px
            if right_px - left_px > 24 * text_px:  # or too little of it would show to mean anything
                summary = truncate_text(model.summary, text_px, right_px - left_px)
                draw_text(surface, summary, (left_px, rect.centery), text_px, MUTED, anchor="midleft")
            page.add_button(rect, partial(self.tick, row))
