"""The last screen: each model's measured range, beside the one predicted and the real eye's."""

import math
import time
from collections.abc import Iterator

import pygame

from ...errors import InputError
from ...render.plotting import GRID, Axis, Style, draw_marker
from ...render.text import AMBER, GREEN, MUTED, NAVY, RED, WHITE, fit, line_height, width_of, wrap, write
from ...study.answers import ModelKey, key_of
from ...study.estimate import COVERAGE, FARTHEST_M
from ...study.findings import findings, ranked
from ...study.prediction import Ranges, player_sight, real_ranges
from ...study.results import Result, figure_text, gather, streaks
from ...study.round import Round
from ...study.trial import specimen_for
from ...vision.screen import Screen
from ...world.units import NM_M
from .page import CARD, Page, paragraph
from .session import Session

_MEASURED, _PREDICTED = Style(AMBER), Style((96, 190, 255), "diamond", hollow=True)
_WORK_S = 0.02  # of predicting, between frames
_MOST_FINDING_LINES = 6
_TURNS = {"up": -1, "scroll up": -1, "down": 1, "scroll down": 1}


class Summary(Page):
    def __init__(self, session: Session, played: Round, fault: str | None = None) -> None:
        self._session, self._round, self._fault = session, played, fault
        self.results = ranked(gather(played.answers))
        self._former_m = {each: session.best_m(each.first.model_key, played.screen) for each in self.results}
        self._findings = findings(self.results)
        self.real_m = self._of_task(real_ranges(specimen_for(played.task), forced_choice=True))
        self.predicted_m: dict[ModelKey, float] = {}
        self._work: Iterator[None] | None = self._predict()
        self._page, self._pages = 0, 1

    def _of_task(self, ranges: Ranges) -> float:
        return ranges.detect_m if self._round.task == "detect" else ranges.aspect_m

    def _predict(self) -> Iterator[None]:
        specimen = specimen_for(self._round.task)
        for model in self._round.models:
            try:
                sight = yield from player_sight(specimen, model, self._round.screen, forced_choice=True)
                self.predicted_m[key_of(model)] = self._of_task(sight.ranges())
            except InputError as error:
                self._fault = self._fault or f"No prediction: {error}"

    def update(self, elapsed_s: float) -> bool:
        if self._work is None:
            return False
        until_s = time.perf_counter() + _WORK_S
        if all(time.perf_counter() < until_s for _ in self._work):
            self._work = None
        return True

    def act(self, action: str) -> None:
        if action in _TURNS:
            self._page = (self._page + _TURNS[action]) % self._pages
        elif action in ("enter", "back"):
            self.exit = "again" if action == "enter" else "back"

    def _is_best(self, result: Result) -> bool:
        return result.counts and result.estimate.threshold_m > (self._former_m[result] or 0)

    def paint(self, surface: pygame.Surface, screen: Screen) -> None:
        text_px, line_px, played = self.text_px, line_height(self.text_px), self._round
        surface.fill(NAVY)
        footer = self.footer(surface, {"back": "Change the drill", "enter": "Play again"})
        area = self.column(surface)
        blocks = [(" ".join(self._findings or [self._against_real()]), WHITE)]
        blocks += [(trouble, RED) for trouble in (self._fault, self._session.warning) if trouble]
        most_lines = _MOST_FINDING_LINES // len(blocks)
        heights_px = [min(len(wrap(words, text_px, area.width)), most_lines) * line_px for words, _ in blocks]
        # All but the rows: heading, legend, ticks, findings and the gaps between them.
        fixed_px = line_height(2 * text_px) + 3 * line_px + sum(heights_px) + 5 * text_px
        room_px = footer.top - fixed_px
        most = max(room_px // (2 * line_px + text_px // 6), 1)
        self._pages = math.ceil(len(self.results) / most)
        self._page %= self._pages
        rows = min(most, len(self.results))
        row_px = max(min(room_px // rows, (9 if rows == 1 else 6) * text_px), 1)

        top_px = text_px + max(room_px - rows * row_px, 0) * 2 // 5
        heading = fit(self._heading(), 2 * text_px, area.width, True)
        top_px = write(surface, heading, (area.left, top_px), 2 * text_px, bold=True).bottom
        right = sum(answer.right for answer in played.answers)
        facts = f"{right} of {len(played.answers)} right · longest streak {max(streaks(played.answers))}"
        facts = fit(f"{facts} · {played.screen} · seed {played.seed}", text_px, area.width)
        top_px = write(surface, facts, (area.left, top_px), text_px, MUTED).bottom + text_px * 3 // 4

        card = pygame.Rect(area.left, top_px, area.width, rows * row_px + 2 * line_px + 2 * text_px)
        pygame.draw.rect(surface, CARD, card, border_radius=text_px // 2)
        inside = card.inflate(-2 * text_px, -text_px)
        self._legend(surface, inside)
        chart = pygame.Rect(inside.left, inside.top + line_px + text_px * 3 // 4, inside.width, rows * row_px)
        self._chart(surface, chart, row_px, range(self._page * most, min((self._page + 1) * most, len(self.results))))
        top_px = card.bottom + text_px * 3 // 4
        for (words, colour), height_px in zip(blocks, heights_px, strict=True):
            top_px = paragraph(surface, words, pygame.Rect(area.left, top_px, area.width, height_px), text_px, colour)
        if self._pages > 1:
            pages = fit(f"Page {self._page + 1} of {self._pages}: up, down or click", text_px, footer.width)
            write(surface, pages, footer.center, text_px, MUTED, anchor="center")
            self.offer(footer, "down")

    def _heading(self) -> str:
        first, verb = self.results[0], "spot it" if self._round.task == "detect" else "read its aspect"
        if first.estimate.verdict == "guessing":
            return "No joy: only guesses"
        if len(self.results) > 1:
            return f"How far you {verb}"
        if first.estimate.verdict == "short":
            return "Too few trials to tell"
        return f"You {verb} at {first.figure}"

    def _against_real(self) -> str:
        share = self.results[0].estimate.threshold_m / self.real_m
        return f"That is {share:.0%} of the range predicted for a real eye in real air."

    def _legend(self, surface: pygame.Surface, area: pygame.Rect) -> None:
        text_px, left_px, y_px = self.text_px, area.left, area.top + line_height(self.text_px) // 2
        entries = (
            (_MEASURED, f"You, with {COVERAGE:.0%} interval"),
            (_PREDICTED, "Predicting…" if self._work else "Predicted for this screen"),
            (None, f"Real eye, predicted: {figure_text(self.real_m)}"),
        )
        for style, words in entries:
            if style:
                draw_marker(surface, style, (left_px + text_px // 2, y_px), 1.2 * text_px)
            else:
                pygame.draw.rect(surface, GREEN, (left_px + text_px // 2, y_px - text_px // 2, 2, text_px))
            at_px = left_px + 4 * text_px // 3, y_px
            left_px = write(surface, words, at_px, text_px, MUTED, anchor="midleft").right + 3 * text_px // 2

    def _axis(self, width_px: int) -> Axis:
        """A wide interval may run off the end, so that it cannot crush the rest."""
        shown = [each.estimate for each in self.results if each.estimate.verdict != "guessing"]
        reaches_m = [min(each.high_m, 2 * each.threshold_m, FARTHEST_M) for each in shown]
        farthest_m = max(self.real_m, *reaches_m, *self.predicted_m.values(), 0)
        return Axis.linear("nm", 0, 1.08 * farthest_m / NM_M, width_px // (4 * self.text_px))

    def _chart(self, surface: pygame.Surface, area: pygame.Rect, row_px: int, rows: range) -> None:
        text_px = self.text_px
        labels = [(self._name(row), self._detail(each)) for row, each in enumerate(self.results)]
        left_px = max(max(width_of(name, text_px, True), width_of(detail, text_px)) for name, detail in labels)
        left_px = min(left_px, area.width // 3)
        right_px = max(
            max(width_of(each.figure, text_px, True), width_of(each.interval, text_px)) for each in self.results
        )
        grid = pygame.Rect(area.left + left_px + text_px, area.top, 0, area.height)
        grid.width = max(area.right - right_px - text_px - grid.left, 1)
        axis = self._axis(grid.width)

        def x_px(range_m: float) -> int:
            return grid.left + round(min(float(axis.share(range_m / NM_M)), 1) * grid.width)

        for tick in axis.ticks:
            pygame.draw.rect(surface, GRID, (x_px(tick * NM_M), grid.top, 1, grid.height))
            words = f"{tick:g} nm" if tick == axis.ticks[-1] else f"{tick:g}"
            write(surface, words, (x_px(tick * NM_M), grid.bottom + text_px // 4), text_px, MUTED, anchor="midtop")
        pygame.draw.rect(surface, GREEN, (x_px(self.real_m) - 1, grid.top, 2, grid.height))
        for row in rows:
            result, (name, detail) = self.results[row], labels[row]
            estimate, y_px = result.estimate, area.top + (row - rows.start) * row_px + row_px // 2
            write(
                surface, fit(name, text_px, left_px, True), (area.left, y_px), text_px, bold=True, anchor="bottomleft"
            )
            write(
                surface,
                fit(detail, text_px, left_px),
                (area.left, y_px),
                text_px,
                GREEN if self._is_best(result) else MUTED,
            )
            guessed = estimate.verdict == "guessing"
            write(surface, result.figure, (area.right, y_px), text_px, RED if guessed else AMBER, True, "bottomright")
            write(surface, result.interval, (area.right, y_px), text_px, MUTED, anchor="topright")
            apart_px = min(row_px // 5, text_px * 2 // 3)
            if not guessed:
                bar = pygame.Rect(x_px(estimate.low_m), 0, x_px(estimate.high_m) - x_px(estimate.low_m), text_px // 3)
                bar.centery = y_px - apart_px
                pygame.draw.rect(surface, AMBER, bar, border_radius=text_px // 6)
                draw_marker(surface, _MEASURED, (x_px(estimate.threshold_m), bar.centery), 1.4 * text_px)
            if (predicted_m := self.predicted_m.get(result.first.model_key)) is not None:
                draw_marker(surface, _PREDICTED, (x_px(predicted_m), y_px + apart_px), 1.2 * text_px)

    def _name(self, row: int) -> str:
        name = self.results[row].first.model_name
        return f"{row + 1}. {name}" if len(self.results) > 1 else name

    def _detail(self, result: Result) -> str:
        if self._is_best(result):
            return "New personal best"
        former_m = self._former_m[result]
        return f"Best {figure_text(former_m)}" if former_m else f"{result.right} of {len(result.answers)} right"
