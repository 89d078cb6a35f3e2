"""The pages that follow a search, with the sky behind them: the question of aspect, and the reveal."""

from collections.abc import Callable
from functools import partial

import pygame

from ....core.units import fine_range_text, range_text
from ....optics.screen import Screen
from ....optics.sightlines import Sightlines
from ....render.pixels import as_surface
from ....ui.keys.commands import PageKey
from ....ui.page import CARD, Action, bar_px
from ....ui.text import (
    AMBER,
    GREEN,
    MUTED,
    NAVY,
    RED,
    SLATE,
    WHITE,
    Colour,
    draw_text,
    line_height,
    text_width,
    truncate_text,
)
from ....ui.widgets import draw_panel
from ....visibility.target import Target, portrait_of
from ..answers import Direction, Pointing
from ..badges import badge
from ..charts import PREDICTED
from .approach import LEAD, START_M, range_at_m
from .prediction import PredictedRange, Reach
from .sortie import MOST_WRONG, WRONG_POINTS, HuntEncounter, Sortie
from .state import EncounterPage, points_text

_ANSWERS: dict[Pointing, tuple[PageKey, Direction, str, str]] = {
    "left": (PageKey.LEFT, "left", "Left", "crossing"),
    "hot": (PageKey.DOWN, "down", "Hot", "nose on"),
    "cold": (PageKey.UP, "up", "Cold", "tail on"),
    "right": (PageKey.RIGHT, "right", "Right", "crossing"),
}
_SAID: dict[Pointing, str] = {"hot": "hot", "cold": "cold", "left": "crossing left", "right": "crossing right"}
_DEAF_S = 0.3  # so that a double click, or a key meant for the search, answers nothing
_TURN_S = 1.2


class _OverTheSky(EncounterPage):
    def __init__(self, encounter: HuntEncounter, pause: Action) -> None:
        super().__init__(pause)
        self._encounter = encounter
        self._open_s = 0.0

    def update(self, elapsed_s: float) -> bool:
        self._open_s += elapsed_s
        return False

    def _once_awake(self, keys: dict[PageKey, Action]) -> dict[PageKey, Action]:
        return {PageKey.ESCAPE: self._pause} | (keys if self._open_s >= _DEAF_S else {})

    def notice_area(self, surface: pygame.Surface) -> pygame.Rect:
        return surface.get_rect(height=surface.height // 4)

    def _banner(self, surface: pygame.Surface, words: str, colour: Colour) -> None:
        large_px = round(1.7 * self.text_px)
        rect = pygame.Rect(0, self.text_px, text_width(words, large_px, True) + 2 * large_px, 2 * large_px)
        rect.centerx = surface.width // 2
        draw_panel(surface, rect, self.text_px // 2, 225)
        draw_text(surface, words, rect.center, large_px, colour, True, "center")


class TurnPage(_OverTheSky):
    """It stands for the seconds in which both aircraft turn."""

    fills_window = True

    def __init__(self, encounter: HuntEncounter, turned: Action, pause: Action) -> None:
        super().__init__(encounter, pause)
        self._turned = turned

    def keys(self) -> dict[PageKey, Action]:
        return {PageKey.ESCAPE: self._pause}

    def update(self, elapsed_s: float) -> bool:
        super().update(elapsed_s)
        if self._open_s >= _TURN_S:
            self._turned()
        return False

    def paint(self, surface: pygame.Surface, screen: Screen) -> None:
        text_px = self.text_px
        x_px, y_px = surface.get_rect().center
        surface.fill(NAVY)
        tally = f"Tally at {fine_range_text(self._encounter.ended_m)}!"
        draw_text(surface, tally, (x_px, y_px), 2 * text_px, GREEN, True, "midbottom")
        draw_text(surface, "You turn toward him, and he reacts.", (x_px, y_px + text_px // 2), text_px, anchor="midtop")
        self.draw_footer(surface, {PageKey.ESCAPE: "Pause"})


class AspectPage(_OverTheSky):
    """The range goes on falling, and the answer is worth less as it does."""

    def __init__(self, encounter: HuntEncounter, answer: Callable[[Pointing], None], pause: Action) -> None:
        super().__init__(encounter, pause)
        self._answer = answer

    def keys(self) -> dict[PageKey, Action]:
        return self._once_awake({key: partial(self._answer, way) for way, (key, *_) in _ANSWERS.items()})

    def paint(self, surface: pygame.Surface, screen: Screen) -> None:
        text_px = self.text_px
        column = self.column(surface)
        foot = pygame.Rect(0, surface.height - 8 * text_px, surface.width, 8 * text_px)
        surface.fill(NAVY, foot)
        question = "Which way is he pointing now? Sooner scores more, and a wrong answer nothing."
        at_px = foot.centerx, foot.top + 3 * text_px // 2
        draw_text(surface, truncate_text(question, text_px, column.width), at_px, text_px, anchor="center")
        step_px = min(column.width // len(_ANSWERS), 13 * text_px)
        for number, (key, arrow, name, gloss) in enumerate(_ANSWERS.values()):
            cell = pygame.Rect(foot.centerx + (number - 2) * step_px, foot.top + 3 * text_px, step_px, 4 * text_px)
            button = cell.inflate(-text_px // 2, 0)
            pygame.draw.rect(surface, SLATE, button, border_radius=text_px // 2)
            badge(surface, arrow, (button.left + 2 * text_px, button.centery), 2 * text_px, AMBER, NAVY)
            at_px = button.left + 15 * text_px // 4, button.centery
            draw_text(surface, name, at_px, text_px, bold=True, anchor="bottomleft")
            draw_text(surface, gloss, at_px, text_px, MUTED)
            self.add_button(cell, key)


class RevealPage(_OverTheSky):
    """In a blind sortie, a picture covers the bandit and the player's prediction waits: either would name the model."""

    def __init__(
        self,
        sortie: Sortie,
        encounter: HuntEncounter,
        pose: Sightlines,
        foresight: Callable[[], PredictedRange | None],
        time_s: Callable[[], float],
        carry_on: Action,
        pause: Action,
    ) -> None:
        """`pose` is that of the portrait."""
        super().__init__(encounter, pause)
        self._pose = pose
        self._sortie = sortie
        self._foresight = foresight
        self._time_s = time_s
        self._carry_on = carry_on
        self._portrait = pygame.Surface((0, 0))

    def keys(self) -> dict[PageKey, Action]:
        return self._once_awake(dict.fromkeys((PageKey.ENTER, PageKey.SPACE), self._carry_on))

    def paint(self, surface: pygame.Surface, screen: Screen) -> None:
        text_px = self.text_px
        encounter = self._encounter
        sortie = self._sortie
        if encounter.all_found:
            self._banner(surface, f"Tally at {fine_range_text(encounter.ended_m)}", GREEN)
        else:
            self._banner(surface, f"No joy. Here he was at {range_text(range_at_m(self._time_s()))}", RED)
        self.add_button(surface.get_rect(), PageKey.ENTER)
        foot = pygame.Rect(0, 0, surface.width, 4 * line_height(text_px) + 2 * text_px)
        foot.bottom = surface.height - bar_px(text_px)
        surface.fill(NAVY, foot)
        room = self.draw_footer(
            surface, {PageKey.ESCAPE: "Pause", PageKey.ENTER: "Results" if sortie.finished else "Next"}
        )
        tally = f"{encounter.number} of {sortie.length} · {points_text(sortie.score)}"
        draw_text(surface, tally, (surface.width // 2, room.centery), text_px, MUTED, anchor="center")
        area: pygame.Rect = self.column(surface).clip(foot).inflate(0, -text_px)
        tile = surface.blit(self._picture(max(area.height, 1)), area)
        if sortie.blind and encounter.all_found:
            cover = tile.move_to(center=surface.get_rect().center)
            pygame.draw.rect(surface, NAVY, cover.inflate(text_px, text_px), border_radius=text_px // 2)
            surface.blit(self._portrait, cover)
        area = pygame.Rect(tile.right + text_px, area.top, area.width - tile.width - text_px, area.height)
        total = draw_text(
            surface, f"{encounter.points:+}".replace("-", "−"), area.topright, text_px, AMBER, True, "topright"
        )
        draw_text(
            surface, truncate_text(self._account(), text_px, total.left - area.left - text_px), area.topleft, text_px
        )
        self._bars(surface, area.move_to(top=total.bottom + text_px // 2))

    def _picture(self, side_px: int) -> pygame.Surface:
        if self._portrait.width != side_px:
            lines = self._pose
            scene = self._pose.scene
            specimen = Target(
                scene.traffic.fleet.airframe(LEAD), scene.traffic.axes[LEAD], eye_axes=lines.camera.axes, source=scene
            )
            self._portrait = as_surface(portrait_of(specimen, side_px))
        return self._portrait

    def _account(self) -> str:
        encounter = self._encounter
        truth = _SAID[self._encounter.approach.pointing]
        parts = [f"Tally +{encounter.tally_points}"] if encounter.found_m else []
        if encounter.answer == encounter.approach.pointing:
            parts.append(f"{truth}, as you said, +{encounter.aspect_points}")
        elif encounter.answer:
            parts.append(f"he was {truth}, not {_SAID[encounter.answer]}")
        elif not encounter.over:
            parts.append("time ran out")
        if wrong := encounter.wrong_clicks:
            parts.append(f"{wrong} wrong −{wrong * WRONG_POINTS}" + ", which lost him" * (wrong >= MOST_WRONG))
        words = " · ".join(parts)
        return words[0].upper() + words[1:]

    def _bars(self, surface: pygame.Surface, area: pygame.Rect) -> None:
        text_px = self.text_px
        encounter = self._encounter
        seen = self._foresight()
        found = encounter.all_found
        blind = self._sortie.blind

        def row(name: str, reach: Reach | None, otherwise: str, colour: Colour) -> tuple[str, float, str, Colour]:
            return name, reach.range_m if reach else 0, str(reach or otherwise), colour

        you = "You, zoomed" if found and encounter.zoomed else "You"
        predicted = seen.you if seen and not blind else None
        rows = [
            row(you, Reach(encounter.ended_m) if found else None, "missed", AMBER),
            row("Predicted for you", predicted, "at the end" if blind else "…", PREDICTED.colour),
            row("For a real pilot", seen.real if seen else None, "…", GREEN),
        ]
        left_px = area.left + max(text_width(name, text_px) for name, *_ in rows) + text_px
        full_px = area.right - left_px - 7 * text_px
        farthest_m = max(START_M, *(each[1] for each in rows))
        for number, (name, range_m, figure, colour) in enumerate(rows):
            y_px = draw_text(
                surface, name, (area.left, area.top + number * line_height(text_px)), text_px, MUTED
            ).centery
            track = pygame.Rect(left_px, y_px - text_px // 4, max(full_px, 1), text_px // 2)
            pygame.draw.rect(surface, CARD, track, border_radius=text_px // 4)
            if range_m:
                bar = track.move_to(width=round(track.width * range_m / farthest_m))
                pygame.draw.rect(surface, colour, bar, border_radius=text_px // 4)
            draw_text(
                surface, figure, (area.right, y_px), text_px, colour if range_m else WHITE, bool(range_m), "midright"
            )
