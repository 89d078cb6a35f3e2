"""The last screen: each model's measured range, beside the one predicted and the real eye's."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import numpy as np
import pygame

from ....core.errors import InputError
from ....core.jobs import finish, step
from ....core.units import fine_range_text, range_unit
from ....optics.screen import Screen
from ....optics.settings import sensitivity_text
from ....ui.keys.bindings import page_key_name
from ....ui.keys.commands import PageKey
from ....ui.page import Action, Page
from ....ui.plotting import LegendEntry, Plot, PlotAxis, SeriesStyle, draw_legend, draw_line, draw_marker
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
    truncate_text,
    wrap_text,
)
from ....ui.widgets import paragraph
from ....visibility.ranges import Ranges, measure_curve
from ....visibility.viewer import real_pilot
from ..answers import Source, source_of
from ..charts import Pager, RangeChartRow, draw_chart_card, draw_ranges, margins_px
from .results import Result, findings, gather, ranked, streaks
from .round import Round
from .sensitivity import DRILL_EYE, comparison, fitted_sensitivity, pooled_sensitivity, usual_player
from .staircase import COVERAGE
from .state import DrillPage, DrillState
from .trial import specimen_for

_RIGHT = SeriesStyle(WHITE)
_WRONG = SeriesStyle(RED, "cross")


class Row(NamedTuple):
    name: str
    detail: str
    best: bool
    result: Result
    predicted_m: float | None

    @property
    def reading(self) -> RangeChartRow:
        result = self.result
        estimate = self.result.estimate
        ranges_m = (estimate.low_m, estimate.threshold_m, estimate.high_m) if estimate.has_range else None
        return RangeChartRow(
            self.name, self.detail, self.best, result.figure, result.interval, ranges_m, self.predicted_m
        )


def drill_legend(real_m: float) -> tuple[str, str, str]:
    real = f"Predicted for a real eye: {fine_range_text(real_m)}"
    return f"You, with {COVERAGE:.0%} interval", "Predicted for this screen", real


def draw_path(surface: pygame.Surface, area: pygame.Rect, result: Result, text_px: int) -> None:
    """Each trial's range in turn, closing in on the player's limit."""
    unit, unit_m = range_unit()
    ranges = np.array([answer.range_m for answer in result.answers]) / unit_m
    count = len(ranges)
    steps = Plot.grid_height_px(area.height, text_px) // (2 * text_px)
    trials = PlotAxis.linear("Trial", 0, count + 1, min(area.width // (6 * text_px), count + 1))
    plot = Plot(area, trials, PlotAxis.linear(f"Range, {unit}", 0, 1.15 * float(ranges.max()), max(steps, 3)), text_px)
    room, _ = plot.draw_axes(surface)
    entries = LegendEntry("Right", _RIGHT), LegendEntry("Wrong", _WRONG)
    draw_legend(surface, entries, (room.left + text_px, room.centery), text_px)
    if result.estimate.verdict == "measured" and (limit := result.estimate.threshold_m / unit_m) < plot.y.high:
        pygame.draw.rect(surface, AMBER, (plot.grid.left, round(float(plot.y_px(limit))), plot.grid.width, 1))
    points_px = plot.points_px(np.arange(1.0, count + 1), ranges)
    if count > 1:
        draw_line(surface, SLATE, points_px, text_px)
    for answer, at_px in zip(result.answers, points_px.tolist(), strict=True):
        draw_marker(surface, _RIGHT if answer.right else _WRONG, at_px, text_px * (0.7 if answer.right else 1))


_MOST_LINES = 7  # of findings and faults, under the charts
_EYE_LINES = 2  # kept free for each note that is still being worked out, so that nothing jumps
_SCOPE = "The models do not change, and My screen resets it."


class SummaryPage(DrillPage):
    def __init__(self, drill: DrillState, played: Round, fault: str | None, next_round: Callable[[], Page]) -> None:
        super().__init__(drill)
        self._round = played
        self._fault = fault
        self._next_round = next_round
        self._results = ranked(gather(played.answers))
        self._models = {source_of(model): model for model in played.models}
        real = finish(measure_curve(specimen_for(played.task), real_pilot(DRILL_EYE), search=False))
        self.real_m = self._of_task(real.ranges())
        self._findings = " ".join(findings(self._results, self.real_m))
        self._predicted_m: dict[Source, float] = {}
        self._sure_m: float | None = None  # a real eye's range as the report has it
        self._telling = [each for each in self._results if each.counts and played.task == "detect" and played.finished]
        self.sensitivity: float | None = None  # the player's, if this round tells it
        self._in_use = played.screen.monitor.sensitivity
        self._work: Iterator[None] | None = self._predict()
        self._pager = Pager()

    def _of_task(self, ranges: Ranges) -> float:
        return ranges.detect_m if self._round.task == "detect" else ranges.aspect_m

    def _predict(self) -> Iterator[None]:
        specimen = specimen_for(self._round.task)
        yield from self._fit()
        self._sure_m = self._of_task((yield from measure_curve(specimen, real_pilot(), search=False)).ranges())
        for model in self._round.models:
            try:
                seen = yield from measure_curve(specimen, usual_player(model, self._round.screen), search=False)
                self._predicted_m[source_of(model)] = self._of_task(seen.ranges())
            except InputError as error:
                self._fault = self._fault or f"No prediction: {error}"

    def _fit(self) -> Iterator[None]:
        fits = []
        for result in self._telling:
            with suppress(InputError):  # its prediction fails too, and says why
                fits.append(fitted_sensitivity(result, self._models[result.first.source]))
            yield
        self.sensitivity = pooled_sensitivity([each for each in fits if each])

    def _offer(self) -> dict[PageKey, Action]:
        adopt = self._drill.adopt
        if adopt is None or self.sensitivity is None or self.sensitivity == self._in_use:
            return {}
        return {PageKey.USE_RESULT: partial(adopt, self.sensitivity)}

    def _eye_notes(self) -> list[tuple[str, Colour]]:
        sure = "less" if self._sure_m is None else fine_range_text(self._sure_m)
        assumed = (
            "Both predictions are for the usual eye making a forced choice. "
            f"Being sure takes more contrast, so the report gives a real eye {sure} for this view."
        )
        if self.sensitivity is None:
            return [(assumed, MUTED), *[("", MUTED)] * bool(self._telling)]
        words = comparison(self.sensitivity)
        if self._offer():
            words += f" Press {page_key_name(PageKey.USE_RESULT)} to use it for “you” in the game and the report,"
            return [(assumed, MUTED), (f"{words} in place of {sensitivity_text(self._in_use)}. {_SCOPE}", AMBER)]
        used = f" The game and the report now use it for “you”. {_SCOPE}" * (self.sensitivity == self._in_use)
        return [(assumed, MUTED), (words + used, GREEN)]

    def work(self) -> bool:
        read = super().work()
        if self._work is None:
            return read
        if step(self._work):
            self._work = None
        return True

    def keys(self) -> dict[PageKey, Action]:
        return {
            **self._offer(),
            PageKey.UP: partial(self.scroll, -1),
            PageKey.DOWN: partial(self.scroll, 1),
            PageKey.ENTER: lambda: self.stack.replace(self._next_round()),
            PageKey.ESCAPE: self.stack.pop,
        }

    def scroll(self, notches: int) -> None:
        self._pager.turn(notches)

    def rows(self) -> list[Row]:
        rows = []
        past = self._drill.past
        played = self._round
        for number, result in enumerate(self._results, 1):
            former_m = past.best_m(played.task, self._models[result.first.source], played.screen, but_round=played.id)
            name = f"{number}. " * (len(self._results) > 1) + result.first.model_name
            if best := past.ready and result.counts and result.estimate.threshold_m > (former_m or 0):
                detail = f"New best, was {fine_range_text(former_m)}" if former_m else "Your best so far"
            else:
                detail = (
                    f"Best {fine_range_text(former_m)}"
                    if former_m
                    else f"{result.right} of {len(result.answers)} right"
                )
            rows.append(Row(name, detail, best, result, self._predicted_m.get(result.first.source)))
        return rows

    def paint(self, surface: pygame.Surface, screen: Screen) -> None:
        text_px = self.text_px
        line_px = line_height(self.text_px)
        count = len(self._results)
        surface.fill(NAVY)
        self._in_use = screen.monitor.sensitivity
        labels = {PageKey.ESCAPE: "Change the drill", PageKey.ENTER: "Play again"}
        footer = self.draw_footer(surface, labels | dict.fromkeys(self._offer(), "Use mine"))
        area = self.column(surface)
        blocks = [(self._findings, WHITE), *((each, RED) for each in (self._fault, self._drill.warning) if each)]
        lines = [min(len(wrap_text(words, text_px, area.width)), _MOST_LINES // len(blocks)) for words, _ in blocks]
        notes = self._eye_notes()
        blocks += notes
        lines += [
            min(max(len(wrap_text(words, text_px, area.width)), _EYE_LINES), _EYE_LINES + 1) for words, _ in notes
        ]
        frame_px = margins_px(text_px) + text_px
        room_px = (
            self.content_bottom_px - line_height(2 * text_px) - (1 + sum(lines)) * line_px - frame_px - 4 * text_px
        )
        most = min(max(room_px // (2 * line_px + text_px // 6), 1), count)
        row_px = max(min(room_px // most, (4 if count == 1 else 5) * text_px), 1)
        spare_px = max(room_px - most * row_px, 0)
        path_px = min(spare_px, 22 * text_px) if count == 1 and spare_px > 10 * text_px else 0

        area.top = text_px + (spare_px - path_px) * 2 // 5
        top_px = self._head(surface, area) + text_px * 3 // 4
        card = pygame.Rect(area.left, top_px, area.width, most * row_px + frame_px)
        page = self._pager.paginate(count, most)
        readings = [row.reading for row in self.rows()]
        names = drill_legend(self.real_m)
        draw_ranges(surface, draw_chart_card(surface, card, text_px), readings, page, self.real_m, names, text_px)
        if path_px:
            card = pygame.Rect(area.left, card.bottom + text_px * 3 // 4, area.width, path_px - text_px * 3 // 4)
            draw_path(surface, draw_chart_card(surface, card, text_px), self._results[0], text_px)
        top_px = card.bottom + text_px * 3 // 4
        for (words, colour), height in zip(blocks, lines, strict=True):
            block = pygame.Rect(area.left, top_px, area.width, height * line_px)
            top_px = paragraph(surface, words, block, text_px, colour) + text_px // 3 * bool(words)
        self._pager.paint(self, surface, footer)

    def _head(self, surface: pygame.Surface, area: pygame.Rect) -> int:
        text_px = self.text_px
        played = self._round
        heading = truncate_text(self._heading(), 2 * text_px, area.width, True)
        below_px = draw_text(surface, heading, area.topleft, 2 * text_px, bold=True).bottomleft
        right = sum(answer.right for answer in played.answers)
        facts = f"{right} of {len(played.answers)} right · longest streak {max(streaks(played.answers))}"
        facts = truncate_text(f"{facts} · {played.screen} · seed {played.seed}", text_px, area.width)
        return draw_text(surface, facts, below_px, text_px, MUTED).bottom

    def _heading(self) -> str:
        first = self._results[0]
        verb = "spot it" if self._round.task == "detect" else "read its aspect"
        if first.estimate.verdict == "guessing":
            return "No joy: only guesses"
        if len(self._results) > 1:
            return f"How far you {verb}"
        if first.estimate.verdict in ("short", "few"):
            return "Too few trials to tell"
        return f"You {verb} at {first.figure}"
