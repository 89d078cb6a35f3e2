"""The first screen: the task, the models, and anything that the player should know before starting."""

from collections.abc import Sequence
from functools import partial

import pygame

from ....core.units import fine_range_text
from ....models.model import Model
from ....optics.screen import Screen
from ....optics.settings import monitor_text
from ....ui.keys.commands import PageKey
from ....ui.page import CARD, Action
from ....ui.text import AMBER, MUTED, NAVY, SLATE, WHITE, draw_text, line_height, truncate_text
from ....ui.widgets import paragraph
from ..answers import Task
from ..badges import badge
from ..lobby import ModelList
from .field import SKY, pose
from .round import TRIAL_S, USUAL_TRIALS
from .round_page import RoundPage
from .state import Adopt, DrillPage, DrillState

_ABOUT: dict[Task, str] = {
    "detect": "Which of four patches holds the aircraft?",
    "aspect": "Which of four ways is the aircraft pointing?",
}


def drill_page(
    task: Task,
    models: Sequence[Model],
    choices: Sequence[Model],
    trials: int | None = None,
    seed: int | None = None,
    adopt: Adopt | None = None,
    leave: Action | None = None,
    in_game: bool = True,
) -> "TitlePage":
    """The way into the drill. `models` start ticked among `choices`, and `trials` is for each model.

    Unless there is a way to `leave`, it goes back to the flight.
    """
    return TitlePage(DrillState(task, models, choices, trials or USUAL_TRIALS, seed, adopt, in_game), leave)


class TitlePage(DrillPage):
    def __init__(self, drill: DrillState, leave: Action | None) -> None:
        super().__init__(drill)
        self._leave = leave
        self.resume()

    def resume(self) -> None:
        self._list = ModelList(self._drill)
        self._practice: bool | None = None  # until the player says

    @property
    def practice(self) -> bool:
        return self._drill.new_to_task if self._practice is None else self._practice

    def keys(self) -> dict[PageKey, Action]:
        return {
            PageKey.UP: partial(self.scroll, -1),
            PageKey.DOWN: partial(self.scroll, 1),
            PageKey.LEFT: partial(self._choose_task, "detect"),
            PageKey.RIGHT: partial(self._choose_task, "aspect"),
            PageKey.SPACE: self._list.tick,
            PageKey.PRACTICE: self._toggle_practice,
            PageKey.ENTER: self._start,
            PageKey.ESCAPE: self._leave or self.stack.pop,
        }

    def scroll(self, notches: int) -> None:
        self._list.step(notches)

    def _choose_task(self, task: Task) -> None:
        self._drill.task = task

    def _toggle_practice(self) -> None:
        self._practice = not self.practice

    def _start(self) -> None:
        if self._drill.ticked:
            self._drill.fault = None
            self.stack.push(RoundPage(self._drill, self.practice))

    def paint(self, surface: pygame.Surface, screen: Screen) -> None:
        text_px = self.text_px
        drill = self._drill
        surface.fill(NAVY)
        practice = f"Practice first: {'yes' if self.practice else 'no'}"
        self.draw_footer(
            surface,
            {PageKey.ESCAPE: "Leave", PageKey.ENTER: "Start", PageKey.PRACTICE: practice, PageKey.SPACE: "Tick"},
        )
        area = self.column(surface)
        area.top = text_px
        heading = draw_text(surface, "Spotting drill", area.topleft, 2 * text_px, bold=True)
        room_px = area.width - heading.width - text_px
        setup = truncate_text(f"{screen} · {monitor_text(screen.monitor)}", text_px, room_px)
        draw_text(surface, setup, (area.right, heading.centery + text_px // 4), text_px, MUTED, anchor="midright")

        card = pygame.Rect(area.left, heading.bottom + text_px // 2, (area.width - text_px) // 2, 0)
        card.height = text_px * (6 if surface.height < 40 * text_px else 8)
        self._task_card(surface, "detect", card)
        self._task_card(surface, "aspect", card.move(area.width - card.width, 0))

        top_px = card.bottom + text_px
        room = pygame.Rect(
            area.left, top_px, area.width, drill.paint_foot(self, surface, screen, self._plan()) - top_px
        )

        def best(model: Model) -> str:
            return fine_range_text(best_m) if (best_m := drill.best_m(model, screen)) else ""

        self._list.paint(self, surface, room, best)

    def _plan(self) -> str:
        count = len(self._drill.ticked)
        if not count:
            return "Tick a model, or several to compare them blind."
        trials = count * self._drill.trials
        minutes = max(round(trials * TRIAL_S / 60), 1)
        length = f"{trials:,} trial{'s' * (trials > 1)}, about {minutes} minute{'s' * (minutes > 1)}."
        if count == 1:
            return f"{length} Tick more models to compare them blind."
        return f"{length} The {count} models are mixed blind, and named at the end."

    def _task_card(self, surface: pygame.Surface, task: Task, card: pygame.Rect) -> None:
        text_px = self.text_px
        chosen = task == self._drill.task
        arrow = "left" if task == "detect" else "right"
        pygame.draw.rect(surface, SLATE if chosen else CARD, card, border_radius=text_px // 2)
        if chosen:
            pygame.draw.rect(surface, AMBER, card, max(text_px // 7, 2), border_radius=text_px // 2)
        inside = card.inflate(-3 * text_px // 2, -3 * text_px // 2)
        tile = pygame.Rect(inside.topleft, (inside.height, inside.height))
        pygame.draw.rect(surface, SKY, tile, border_radius=text_px // 3)
        picture = pose(task, "right" if task == "detect" else "up", tile.width - text_px // 2)
        surface.blit(picture, picture.get_rect(center=tile.center))
        words = pygame.Rect(tile.right + text_px, 0, inside.width - tile.width - text_px, 2 * line_height(text_px))
        name_px = round(1.3 * text_px)
        top_px = card.centery - (line_height(name_px) + words.height) // 2
        name = draw_text(
            surface, task.capitalize(), (words.left, top_px), name_px, AMBER if chosen else WHITE, bold=True
        )
        side_px = line_height(text_px)
        badge(surface, arrow, (inside.right - side_px // 2, name.centery), side_px, NAVY if chosen else SLATE, WHITE)
        words.top = name.bottom
        paragraph(surface, _ABOUT[task], words, text_px, WHITE if chosen else MUTED)
        self.add_button(card, partial(self._choose_task, task))
