"""The first screen: the stages with their stars, and the models."""

from collections.abc import Callable
from functools import partial

import pygame

from ....core.stepping import cycle_choice
from ....models.model import Model
from ....optics.screen import Screen
from ....optics.settings import monitor_text
from ....ui.keys.commands import PageKey
from ....ui.page import CARD, Action
from ....ui.text import AMBER, MUTED, NAVY, SLATE, WHITE, draw_text, line_height, truncate_text
from ..lobby import ModelList
from .approach import ENCOUNTERS
from .icons import draw_stars
from .sortie import ENCOUNTER_S
from .stages import STAGES, HuntStage
from .state import TITLE, HuntPage, HuntState


class StagesPage(HuntPage):
    fills_window = True

    def __init__(self, hunt: HuntState, screen: Callable[[], Screen], start: Action, leave: Action) -> None:
        """`screen` gives the one that a sortie would be played on."""
        self._hunt = hunt
        self._screen = screen
        self._start = start
        self._leave = leave
        self._list = ModelList(hunt)
        self._on_models = False

    def work(self) -> bool:
        return self._hunt.past.work()

    def keys(self) -> dict[PageKey, Action]:
        return {
            PageKey.UP: partial(self.scroll, -1),
            PageKey.DOWN: partial(self.scroll, 1),
            PageKey.LEFT: partial(self._turn_to, False),
            PageKey.RIGHT: partial(self._turn_to, True),
            PageKey.TAB: partial(self._turn_to, not self._on_models),
            PageKey.SPACE: self._list.tick if self._on_models else partial(self._turn_to, True),
            PageKey.ESCAPE: self._leave,
        } | ({PageKey.ENTER: self._start} if self._hunt.ticked else {})

    def _turn_to(self, models: bool) -> None:
        self._on_models = models

    def scroll(self, notches: int) -> None:
        if self._on_models:
            self._list.step(notches)
        else:
            self._hunt.stage = cycle_choice(self._hunt.stage, list(STAGES.values()), 1 if notches > 0 else -1)

    def _choose(self, stage: HuntStage) -> None:
        self._hunt.stage = stage
        self._on_models = False

    def paint(self, surface: pygame.Surface, screen: Screen) -> None:
        text_px = self.text_px
        hunt = self._hunt
        screen = self._screen()
        surface.fill(NAVY)
        more = {PageKey.SPACE: "Tick", PageKey.TAB: "Stages"} if self._on_models else {PageKey.TAB: "Choose the models"}
        self.draw_footer(surface, {PageKey.ESCAPE: "Leave", PageKey.ENTER: "Take off", **more})
        area = self.column(surface)
        heading = draw_text(surface, TITLE, (area.left, text_px), 2 * text_px, bold=True)
        about = self._list.at_cursor.summary if self._on_models else f"{screen} · {monitor_text(screen.monitor)}"
        setup = truncate_text(about, text_px, area.width - heading.width - text_px)
        draw_text(surface, setup, (area.right, heading.centery + text_px // 4), text_px, MUTED, anchor="midright")
        top_px = heading.bottom + text_px // 2
        height_px = hunt.paint_foot(self, surface, screen, self._plan()) - top_px
        stages = pygame.Rect(area.left, top_px, area.width * 11 // 20, height_px)
        self._stages(surface, stages, screen)

        def best(model: Model) -> str:
            return str(score.points) if (score := hunt.best(hunt.stage, model, screen)) else ""

        models = pygame.Rect(stages.right + text_px, top_px, area.width - stages.width - text_px, height_px)
        self._list.paint(self, surface, models, best, self._on_models)

    def _plan(self) -> str:
        count = len(self._hunt.ticked)
        if not count:
            return "Tick a model, or several to compare them blind."
        length = f"{count * ENCOUNTERS} encounters, about {count * ENCOUNTERS * ENCOUNTER_S / 60:.0f} minutes."
        if count == 1:
            return f"{length} Find each bandit as far out as you can."
        return f"{length} The {count} models are mixed blind, and named at the end."

    def _stages(self, surface: pygame.Surface, area: pygame.Rect, screen: Screen) -> None:
        """Each with the best under any ticked model."""
        text_px = self.text_px
        hunt = self._hunt
        gap_px = max(self.text_px // 4, 1)
        row_px = min((area.height + gap_px) // len(STAGES), 5 * text_px)
        roomy = row_px - gap_px >= 2 * line_height(text_px)
        for number, stage in enumerate(STAGES.values()):
            card = pygame.Rect(area.left, area.top + number * row_px, area.width, max(row_px - gap_px, 1))
            chosen = stage is hunt.stage
            pygame.draw.rect(surface, SLATE if chosen else CARD, card, border_radius=text_px // 2)
            if chosen and not self._on_models:
                pygame.draw.rect(surface, AMBER, card, max(text_px // 7, 2), border_radius=text_px // 2)
            inside = card.inflate(-3 * text_px // 2, 0)
            y_px = card.centery - roomy * (line_height(text_px) // 2)
            scores = filter(None, (hunt.best(stage, model, screen) for model in hunt.models))
            best = max(scores, key=lambda score: score.points, default=None)
            right_px = draw_stars(surface, best.stars if best else 0, (inside.right, y_px), round(1.2 * text_px))
            if best:
                draw_text(surface, str(best.points), (right_px - text_px // 2, y_px), text_px, AMBER, True, "midright")
            name = f"{number + 1}. {stage.name}"
            draw_text(surface, name, (inside.left, y_px), text_px, AMBER if chosen else WHITE, True, "midleft")
            if roomy:
                about = truncate_text(stage.about + " No call." * (not stage.called), text_px, inside.width)
                draw_text(surface, about, inside.midleft, text_px, WHITE if chosen else MUTED)
            self.add_button(card, partial(self._choose, stage))
