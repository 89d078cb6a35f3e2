"""This module defines the page on which the player chooses the models and starts a round of the drill or the hunt."""

import math
from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic

import pygame

from ...models.built_in import NONE
from ...models.catalogue import disambiguate
from ...models.model import Model
from ...models.sims import full_name, is_imitation, origin_text
from ...optics.screen import Monitor, Screen
from ...optics.settings import monitor_text, size_and_distance_text
from ...ui.keys.bindings import page_key_name
from ...ui.keys.commands import PageKey
from ...ui.layout import Box, ColumnSpec, Flow, RowStyle, TableLayout, draw_card, draw_label, paragraph_height_px
from ...ui.menu import Menu, MenuListing
from ...ui.page import CARD, Action, Page
from ...ui.text import AMBER, MUTED, NAVY, RED, SLATE, line_height, text_width
from .answers import AnswerWriter, source_of
from .history import History
from .icons import draw_badge
from .round import SEED_COUNT, ResultT, Round

_MAX_NOTE_LINES = 6
_ABOUT_MODELS = "how distant aircraft are drawn"


@dataclass(frozen=True)
class SetupOptions:
    """Holds the choices that a set-up page starts with."""

    ticked: Sequence[Model]
    offered: Sequence[Model]  # The page lists these, followed by any ticked model that is not among them.
    seed: int | None = None  # None gives each round a random seed.
    in_game: bool = True  # This is False if the training was started from the command line.
    my_screen: Callable[[], MenuListing] | None = None  # This returns the menu in which to describe the screen.


def assumed_screen_text(monitor: Monitor, first_keys: str = "") -> str:
    """Return a warning that the monitor is only assumed, or "" if it is not. `first_keys` lead to the set-up page."""
    if not monitor.assumed:
        return ""
    keys = first_keys + page_key_name(PageKey.MY_SCREEN)
    return f"This assumes a screen of {size_and_distance_text(monitor)}. Press {keys} to set yours."


def _name_beside_summary(model: Model) -> str:
    """Return the model's name with its sim, unless it is an imitation, whose summary names the sim."""
    return model.name if is_imitation(model) else full_name(model)


class ModelList:
    """Shows a list of models with tick boxes and a cursor, and remembers which models are ticked."""

    def __init__(self, ticked: Sequence[Model], offered: Sequence[Model]) -> None:
        by_source = {source_of(model): model for model in (*offered, *ticked)}
        sources = list(by_source)
        self._models = list(disambiguate(by_source.values()))
        self._ticked_rows = {sources.index(source_of(model)) for model in ticked}
        self.reset_cursor()

    @property
    def ticked(self) -> list[Model]:
        return [self._models[row] for row in sorted(self._ticked_rows)]

    @property
    def at_cursor(self) -> Model:
        return self._models[self._cursor]

    def reset_cursor(self) -> None:
        """Put the cursor on the first ticked model."""
        self._cursor = min(self._ticked_rows, default=0)

    def scroll(self, notches: int) -> None:
        """Move the cursor down one row if `notches` is positive, and otherwise up one row."""
        self._move_to(self._cursor + (1 if notches > 0 else -1))

    def toggle(self, row: int | None = None) -> None:
        """Tick or untick a row, and move the cursor to it. None means the row at the cursor."""
        if row is not None:
            self._cursor = row
        self._ticked_rows ^= {self._cursor}

    def paint(
        self,
        page: Page,
        surface: pygame.Surface,
        area: Box,
        best_heading: str,
        best_label: Callable[[Model], str],
        show_cursor: bool,
    ) -> None:
        """Draw the part of the list that holds the cursor, with each model's personal best on the right."""
        text_px = page.text_px
        header = area.cut_top(line_height(text_px), gap_px=text_px // 4)
        per_page = max(area.height // round(1.55 * text_px), 1)
        first = self._cursor // per_page * per_page
        self._paint_header(page, surface, header, best_heading, first, per_page)

        tick_px = round(1.15 * text_px)
        columns = ColumnSpec(0, text_px // 2), ColumnSpec(tick_px, text_px * 2 // 3), ColumnSpec(None, text_px // 2)
        widest_px = max((text_width(_name_beside_summary(model), text_px, True) for model in self._models), default=0)
        name_px = min(widest_px, max(area.width // 3, 14 * text_px))
        row_px = max(min(area.height // max(min(len(self._models), per_page), 1), round(2.3 * text_px)), 1)
        shown = self._models[first : first + per_page]
        highlighted = self._cursor - first if show_cursor else None
        rows = TableLayout(columns, row_px).draw_rows(surface, area, len(shown), RowStyle(text_px // 3), highlighted)
        for row, (model, (box, (_, tick_cell, rest))) in enumerate(zip(shown, rows, strict=True), first):
            tick = tick_cell.place(tick_px, tick_px)
            if row in self._ticked_rows:
                draw_badge(surface, "tick", tick.center, tick_px, AMBER, NAVY)
            else:
                pygame.draw.rect(surface, MUTED, tick, 1, border_radius=text_px // 4)
            if best := best_label(model):
                label = draw_label(surface, best, rest, text_px, AMBER, bold=True, anchor="midright")
                rest.cut_right(label.width, gap_px=text_px)
            if rest.width - name_px > 25 * text_px:  # In less room, too little of the summary would show to be useful.
                name_cell = rest.cut_left(name_px, gap_px=text_px)
                draw_label(surface, _name_beside_summary(model), name_cell, text_px, bold=True, shorten=True)
                draw_label(surface, model.summary, rest, text_px, MUTED, shorten=True)
            else:
                name = draw_label(surface, model.name, rest, text_px, bold=True, shorten=True)
                rest.cut_left(name.width, gap_px=text_px * 2 // 3)
                origin = "true size" if model == NONE else origin_text(model)
                if origin not in ("", model.name) and rest.width > 0:
                    draw_label(surface, origin, rest, text_px, MUTED, shorten=True)
            page.add_button(box, partial(self.toggle, row))

    def _paint_header(
        self, page: Page, surface: pygame.Surface, header: Box, best_heading: str, first: int, per_page: int
    ) -> None:
        text_px = page.text_px
        count = len(self._models)
        header.cut_right(text_px // 2)
        header.cut_left(draw_label(surface, "Models", header, text_px, bold=True).width, gap_px=text_px)
        header.cut_right(draw_label(surface, best_heading, header, text_px, MUTED, anchor="midright").width, text_px)
        if count > per_page:
            short = f"page {first // per_page + 1} of {math.ceil(count / per_page)}"
            long = f"{short}, click for the next"
            text = long if text_width(long, text_px) < header.width else short
            next_row = first + per_page if first + per_page < count else 0
            page.add_button(draw_label(surface, text, header, text_px, MUTED), partial(self._move_to, next_row))
        elif text_width(_ABOUT_MODELS, text_px) < header.width:
            draw_label(surface, _ABOUT_MODELS, header, text_px, MUTED)

    def _move_to(self, row: int) -> None:
        self._cursor = row % len(self._models)


class SetupPage(Page, Generic[ResultT]):
    """Lets the player tick models and start a round, and holds everything that lasts from one round to the next.

    A subclass draws its own choice of exercise, and starts its own kind of round.
    """

    fills_window = True
    heading: str
    single_model_advice: str  # This advice is shown after the round's length when only one model is ticked.

    def __init__(self, options: SetupOptions, result_type: type[ResultT]) -> None:
        self.seed = options.seed  # This is the random seed of the next round.
        self.in_game = options.in_game
        self._my_screen = options.my_screen
        self.model_list = ModelList(options.ticked, options.offered)
        self.model_error: str | None = None  # This says why a user's model failed in the last round.
        self.history = History(result_type)
        self.writer = AnswerWriter()
        self.writer.check()
        self.reset()

    def reset(self) -> None:
        """Put the cursor and the keyboard focus back where they are when the page first opens."""
        self.model_list.reset_cursor()
        self._list_has_focus = True

    @abstractmethod
    def start_round(self) -> None:
        """Start a round with the ticked models."""

    @abstractmethod
    def leave(self) -> None:
        """Leave the training."""

    def finish_round(self, played: Round[Any]) -> None:
        """Add a round that has ended to the history, and advance a fixed seed so that the next round differs."""
        self.history.add_round(played.answers)
        if self.seed is not None:
            self.seed = (self.seed + 1) % SEED_COUNT

    @property
    def save_warning(self) -> str | None:
        """Return a message for the player if the answers cannot be saved."""
        return self.writer.problem and f"Your answers are not being saved. {self.writer.problem}"

    def work(self) -> bool:
        return self.history.work()

    def keys(self) -> dict[PageKey, Action]:
        keys: dict[PageKey, Action] = {
            PageKey.UP: partial(self.scroll, -1),
            PageKey.DOWN: partial(self.scroll, 1),
            PageKey.SPACE: self.model_list.toggle,
            PageKey.ESCAPE: self.leave,
        }
        if my_screen := self._my_screen:
            keys[PageKey.MY_SCREEN] = lambda: self.stack.push(Menu(my_screen))
        if self.model_list.ticked:
            keys[PageKey.ENTER] = self.start_round
        return keys

    def scroll(self, notches: int) -> None:
        self.model_list.scroll(notches)

    def paint(self, surface: pygame.Surface, screen: Screen) -> None:
        text_px = self.text_px
        surface.fill(NAVY)
        self.draw_footer(surface, {PageKey.ESCAPE: "Leave", **self._footer_labels()})
        area = Box(self.column(surface))
        area.height = self.content_bottom_px - text_px // 2
        area.cut_top(text_px)

        title = area.cut_top(line_height(2 * text_px), gap_px=text_px // 2)
        title.cut_left(draw_label(surface, self.heading, title, 2 * text_px, bold=True).width, gap_px=text_px)
        subtitle = title.move(0, text_px // 4)
        draw_label(surface, self._subtitle(screen), subtitle, text_px, MUTED, anchor="midright", shorten=True)

        errors = [each for each in (self.save_warning, self.model_error) if each]
        note = " ".join([*errors, *self.history.warnings, assumed_screen_text(screen.monitor)]).strip()
        note_box = area.cut_bottom(paragraph_height_px(note, text_px, area.width, _MAX_NOTE_LINES))
        plan_box = area.cut_bottom(line_height(text_px), gap_px=text_px // 2)
        self._paint_exercises(surface, area, screen)
        Flow(surface, note_box, text_px).paragraph(note, RED if errors else MUTED)
        if screen.monitor.assumed:
            self.add_button(note_box, PageKey.MY_SCREEN)
        draw_label(surface, self._plan_text(), plan_box, text_px, AMBER, shorten=True)

        best_heading = "Your best here" if self.history.ready else "Reading your bests"
        best_label = partial(self._best_label, screen=screen)
        self.model_list.paint(self, surface, area, best_heading, best_label, self._list_has_focus)

    @abstractmethod
    def _footer_labels(self) -> Mapping[PageKey, str]:
        """Return the footer's label for each key but Escape."""

    @abstractmethod
    def _paint_exercises(self, surface: pygame.Surface, area: Box, screen: Screen) -> None:
        """Cut a part from the area, and draw the choice of task or stage in it. The models get the remainder."""

    @abstractmethod
    def _best_label(self, model: Model, screen: Screen) -> str:
        """Return the player's best result with a model in the chosen task or stage, or "" if there is none."""

    @abstractmethod
    def _length_text(self, model_count: int) -> str:
        """Return a sentence on how long a round with this many models takes."""

    def _subtitle(self, screen: Screen) -> str:
        return f"{screen} · {monitor_text(screen.monitor)}"

    def _plan_text(self) -> str:
        count = len(self.model_list.ticked)
        if not count:
            return "Tick a model, or several to compare them blind."
        if count == 1:
            return f"{self._length_text(count)} {self.single_model_advice}"
        return f"{self._length_text(count)} The {count} models are mixed blind, and named at the end."

    def _draw_exercise_card(
        self, surface: pygame.Surface, card: Box, chosen: bool, outlined: bool, pad_vertically: bool
    ) -> Box:
        """Draw the background of a task or a stage, and return the box for its content."""
        text_px = self.text_px
        padding_px = (3 * text_px + 1) // 2
        outline = (AMBER, max(text_px // 7, 2)) if outlined else None
        fill = SLATE if chosen else CARD
        return draw_card(surface, card, fill, text_px // 2, (padding_px, padding_px if pad_vertically else 0), outline)
