"""The first screen: the task, the models, and anything that the player should know before starting."""

import math

import pygame

from ....optics.screen import Screen
from ....optics.settings import monitor_text
from ....training.results import figure_text
from ....training.round import TRIAL_S
from ....training.trial import TASKS, Task
from ...text import AMBER, MUTED, NAVY, RED, SLATE, WHITE, fit, line_height, width_of, wrap, write
from .art import SKY, badge, pose
from .page import CARD, SCROLLS, Page, paragraph
from .run import DrillRun

_ABOUT: dict[Task, str] = {
    "detect": "Which of four patches holds the aircraft?",
    "aspect": "Which of four ways is the aircraft pointing?",
}
_MOST_NOTE_LINES = 6


class Title(Page):
    def __init__(self, run: DrillRun, fault: str | None = None) -> None:
        self._run, self._fault = run, fault
        self._keys = list(run.choices)
        self._cursor = next((row for row, key in enumerate(self._keys) if key in run.ticked), 0)
        self._practice: bool | None = None  # until the player says

    @property
    def practice(self) -> bool:
        return self._run.new_to_task if self._practice is None else self._practice

    def act(self, action: str) -> None:
        run = self._run
        verb, _, row = action.partition(":")
        if row:
            self._cursor = int(row)
        if verb in SCROLLS and self._keys:
            self._cursor = (self._cursor + SCROLLS[verb]) % len(self._keys)
        elif verb == "space" and self._keys:
            run.ticked ^= {self._keys[self._cursor]}
        elif verb in ("left", "right"):
            run.task = TASKS[verb == "right"]
        elif verb == "practice":
            self._practice = not self.practice
        elif verb == "enter" and run.ticked:
            self.exit = "on"
        elif verb == "back":
            self.exit = "back"

    def paint(self, surface: pygame.Surface, screen: Screen) -> None:
        text_px, line_px, run = self.text_px, line_height(self.text_px), self._run
        surface.fill(NAVY)
        practice = f"Practice first: {'yes' if self.practice else 'no'}"
        footer = self.footer(surface, {"back": "Leave", "enter": "Start", "practice": practice, "space": "Tick"})
        area = self.column(surface)
        area.top = text_px
        heading = write(surface, "Spotting drill", area.topleft, 2 * text_px, bold=True)
        room_px = area.width - heading.width - text_px
        setup = fit(f"{screen} · {monitor_text(screen.monitor)}", text_px, room_px)
        write(surface, setup, (area.right, heading.centery + text_px // 4), text_px, MUTED, anchor="midright")

        card = pygame.Rect(area.left, heading.bottom + text_px // 2, (area.width - text_px) // 2, 0)
        card.height = text_px * (6 if surface.height < 40 * text_px else 8)
        self._task_card(surface, "detect", card)
        self._task_card(surface, "aspect", card.move(area.width - card.width, 0))

        trouble = [each for each in (run.warning, self._fault) if each]
        note = " ".join([*trouble, *run.past.notes])
        note_px = min(len(wrap(note, text_px, area.width)), _MOST_NOTE_LINES) * line_px
        top_px = footer.top - text_px // 2 - note_px
        paragraph(
            surface, note, pygame.Rect(area.left, top_px, area.width, note_px), text_px, RED if trouble else MUTED
        )
        plan = write(
            surface, fit(self._plan(), text_px, area.width), (area.left, top_px), text_px, AMBER, anchor="bottomleft"
        )
        top_px = card.bottom + text_px
        self._models(surface, screen, pygame.Rect(area.left, top_px, area.width, plan.top - text_px // 2 - top_px))

    def _plan(self) -> str:
        count = len(self._run.ticked)
        if not count:
            return "Tick a model, or several to compare them blind."
        trials = count * self._run.trials
        minutes = max(round(trials * TRIAL_S / 60), 1)
        length = f"{trials:,} trial{'s' * (trials > 1)}, about {minutes} minute{'s' * (minutes > 1)}."
        if count == 1:
            return f"{length} Tick more models to compare them blind."
        return f"{length} The {count} models are mixed blind, and named at the end."

    def _task_card(self, surface: pygame.Surface, task: Task, card: pygame.Rect) -> None:
        text_px, chosen = self.text_px, task == self._run.task
        key = "left" if task == "detect" else "right"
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
        name = write(surface, task.capitalize(), (words.left, top_px), name_px, AMBER if chosen else WHITE, bold=True)
        side_px = line_height(text_px)
        badge(surface, key, (inside.right - side_px // 2, name.centery), side_px, NAVY if chosen else SLATE, WHITE)
        words.top = name.bottom
        paragraph(surface, _ABOUT[task], words, text_px, WHITE if chosen else MUTED)
        self.offer(card, key)

    def _models(self, surface: pygame.Surface, screen: Screen, area: pygame.Rect) -> None:
        """A page of the list: the one that holds the cursor."""
        text_px, run, count = self.text_px, self._run, len(self._keys)
        room_px = area.height - line_height(text_px) - text_px // 4
        most = max(room_px // round(1.55 * text_px), 1)
        row_px = max(min(room_px // max(min(count, most), 1), round(2.3 * text_px)), 1)
        first = self._cursor // most * most
        heading = write(surface, "Models", area.topleft, text_px, bold=True)
        words = "Your best here" if run.past.ready else "Reading your bests"
        best = write(surface, words, (area.right - text_px // 2, area.top), text_px, MUTED, anchor="topright")
        if count > most:
            pages = f"page {first // most + 1} of {math.ceil(count / most)}, click for the next"
            pager = write(surface, pages, (heading.right + text_px, area.top), text_px, MUTED)
            self.offer(pager, f"go:{first + most if first + most < count else 0}")
        widest_px = max((width_of(model.name, text_px, True) for model in run.choices.values()), default=0)
        name_px = min(widest_px, area.width // 3)
        for row, key in enumerate(self._keys[first : first + most], first):
            rect = pygame.Rect(area.left, area.bottom - room_px + (row - first) * row_px, area.width, row_px)
            model, ticked = run.choices[key], key in run.ticked
            if row == self._cursor:
                pygame.draw.rect(surface, SLATE, rect, border_radius=text_px // 3)
            box = pygame.Rect(0, 0, round(1.15 * text_px), round(1.15 * text_px))
            box.midleft = rect.left + text_px // 2, rect.centery
            if ticked:
                badge(surface, "tick", box.center, box.width, AMBER, NAVY)
            else:
                pygame.draw.rect(surface, MUTED, box, 1, border_radius=text_px // 4)
            left_px = box.right + text_px * 2 // 3
            name = fit(model.name, text_px, name_px, True)
            write(surface, name, (left_px, rect.centery), text_px, bold=True, anchor="midleft")
            left_px, right_px = left_px + name_px + text_px, best.right
            if best_m := run.best_m(model, screen):
                at_px = right_px, rect.centery
                right_px = write(surface, figure_text(best_m), at_px, text_px, AMBER, True, "midright").left - text_px
            summary = fit(model.summary, text_px, right_px - left_px)
            write(surface, summary, (left_px, rect.centery), text_px, MUTED, anchor="midleft")
            self.offer(rect, f"space:{row}")
