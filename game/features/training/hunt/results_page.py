"""This module defines the hunt's results page, with the stars, each model's ranges and which model served better."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pygame

from ....core.units import range_unit
from ....optics.screen import Screen
from ....optics.settings import assumption_text
from ....ui.keys.commands import PageKey
from ....ui.layout import Box, draw_label
from ....ui.page import Action
from ....ui.plotting import LegendEntry, Plot, PlotAxis, SeriesStyle, draw_legend, draw_marker
from ....ui.text import GREEN, MUTED, RED, WHITE
from ..icons import draw_stars
from ..range_chart import MEASURED, PREDICTED, RangeChartRow
from ..results_page import ResultNote, ResultsPage, ResultsSpacing
from ..setup_page import SetupPage
from .approach import START_M
from .prediction import BoundedRange, PredictedRange
from .results import HuntResult, comparison_text
from .round import HuntRound

_MISSED = SeriesStyle(RED, "down")
_REAL = SeriesStyle(GREEN, "plus")
_BOUND_SHAPES = {"over": "up", "under": "down"}
_MAX_NOTE_LINES = 3  # This limit applies to each note.
_ASSUMPTIONS = (
    "Each figure is the range by which half were found. Predictions are for looking right at it, with no zoom."
)


class HuntResultsPage(ResultsPage[HuntResult]):
    """Shows the results of a round of the hunt, and offers the same stage again or the next."""

    def __init__(
        self,
        setup: SetupPage[HuntResult],
        played: HuntRound,
        predictions: Mapping[int, PredictedRange],
        start_next_stage: Action,
    ) -> None:
        """`predictions` is keyed by the encounter's number, and may still be filling while the page is open."""
        results = sorted(
            HuntResult.from_answers(played.answers), key=lambda each: (-(each.median_m or 0), -each.points)
        )
        super().__init__(setup, played, results)
        self._round = played
        self._predictions = predictions
        self._start_next_stage = start_next_stage
        self._comparison = comparison_text(results) if played.blind else ""
        self._top_result = max(results, key=lambda each: each.points)

    def play_again(self) -> None:
        self._setup.start_round()

    def keys(self) -> dict[PageKey, Action]:
        return super().keys() | {PageKey.TAB: self._start_next_stage}

    def chart_rows(self) -> list[RangeChartRow]:
        history = self._setup.history
        may_be_best = history.ready and not history.is_replay(self._round.id)
        return [self._chart_row(result, may_be_best) for result in self.results]

    def _chart_row(self, result: HuntResult, may_be_best: bool) -> RangeChartRow:
        previous = self._previous_best(result)
        best = may_be_best and result.finished and result.points > (previous.points if previous else 0)
        detail = f"{result.points} points"
        if best:
            detail += " · new best" if previous else " · your best"
        elif previous:
            detail += f" · best {previous.points}"
        found_m = result.found_m
        found = f"found {len(found_m)} of {len(result.answers)}"
        ranges_m = (found_m[-1], result.median_m, found_m[0]) if result.median_m else None
        predicted_m, bound = self._median_prediction([result], real=False) or (None, "")
        name = result.first.model_name
        return RangeChartRow(name, detail, best, result.range_label, found, ranges_m, predicted_m, bound)

    def _median_prediction(self, results: Sequence[HuntResult], real: bool) -> BoundedRange | None:
        """Return the median predicted range of a real pilot if `real`, or else the player. None means not ready."""
        predictions = [self._predictions.get(each.trial) for result in results for each in result.answers]
        ranges = sorted((each.real if real else each.you for each in predictions if each), reverse=True)
        return ranges[(len(ranges) - 1) // 2] if len(ranges) == len(predictions) else None

    def _notes(self, screen: Screen) -> list[ResultNote]:
        setup = self._setup
        notes = [
            (f"{self._comparison} {self._stars_text()}".strip(), WHITE),
            (setup.model_error, RED),
            (setup.save_warning, RED),
            (f"{_ASSUMPTIONS} {assumption_text(screen.monitor, setup.in_game)}", MUTED),
        ]
        return [ResultNote(text, colour, _MAX_NOTE_LINES) for text, colour in notes if text]

    def _stars_text(self) -> str:
        """Return a sentence on why the round earns no star or best, or on what the next star needs, or else ""."""
        played = self._round
        if not played.finished:
            return "An unfinished sortie is kept, but earns no star."
        if not all(result.finished for result in self.results):
            return "The screen changed on the way, so this is kept as two parts, and earns no star."
        if self._setup.history.is_replay(played.id):
            return "You had played this seed before, so it is not kept as a best."
        if not played.blind and (stars := self.results[0].stars) < len(played.stage.star_points):
            ordinal = ("first", "second", "third")[stars]
            return f"The {ordinal} star takes {played.stage.star_points[stars]} points."
        return ""

    def _spacing(self) -> ResultsSpacing:
        text_px = self.text_px
        return ResultsSpacing(text_px * 15 // 4, 7 * text_px // 2, above_notes_px=text_px * 2 // 3, between_notes_px=0)

    def _share_spare_height(self, spare_px: int, gap_px: int) -> tuple[int, int]:
        chart_px = min(spare_px - gap_px, 22 * self.text_px)
        return 0, chart_px if chart_px > 9 * self.text_px else 0

    def _footer_labels(self) -> dict[PageKey, str]:
        return {PageKey.ESCAPE: "Stages", PageKey.ENTER: "Again", PageKey.TAB: "Next stage"}

    def _draw_heading(self, surface: pygame.Surface, row: Box) -> None:
        heading = f"{self._round.stage.name}: {self._top_result.points} points"
        if len(self.results) > 1:
            heading += " at best"
        draw_label(surface, heading, row, 2 * self.text_px, bold=True)
        draw_stars(surface, self._top_result.stars, row, round(2.4 * self.text_px))

    def _totals_text(self) -> str:
        answers = self._round.answers
        right = sum(each.right for each in answers)
        asked = sum(each.answer is not None for each in answers)
        wrong = sum(each.wrong_clicks for each in answers)
        return f"Aspect right {right} of {asked} · wrong tallies {wrong} · {self._top_result.first.screen}"

    def _real_range_and_legend(self) -> tuple[float, tuple[str, str, str]]:
        real = self._median_prediction(self.results, real=True)
        legend = "You, nearest to farthest", "Predicted for you", f"For a real pilot: {real or '…'}"
        return real.range_m if real else 0, legend

    def _draw_trial_chart(self, surface: pygame.Surface, area: Box) -> None:
        """Draw each encounter's ranges.

        A range that is only a bound is a triangle that points toward the true range.
        """
        text_px = self.text_px
        answers = self._round.answers
        unit, unit_m = range_unit()
        marks = []
        for each in answers:
            if prediction := self._predictions.get(each.trial):
                for offset, bounded, style in ((-0.2, prediction.you, PREDICTED), (0.2, prediction.real, _REAL)):
                    shape = _BOUND_SHAPES.get(bounded.bound, style.shape)
                    marks.append((each.trial + offset, bounded.range_m, replace(style, shape=shape)))
            marks.append((each.trial, each.ended_m, MEASURED if each.range_m else _MISSED))
        numbers, ranges_m = np.array([mark[:2] for mark in marks]).T
        steps = max(Plot.grid_height_px(area.height, text_px) // (3 * text_px // 2), 2)
        x_axis = PlotAxis.linear("Encounter", 0.5, len(answers) + 0.5, min(area.width // (3 * text_px), len(answers)))
        y_axis = PlotAxis.linear(f"Range, {unit}", 0, 1.1 * max(START_M, ranges_m.max()) / unit_m, steps)
        plot = Plot(area, x_axis, y_axis, text_px)
        room, _ = plot.draw_axes(surface)
        styles = {"Found": MEASURED, "Missed": _MISSED, "Predicted": PREDICTED, "Real": _REAL}
        if any(style.shape == "up" for *_, style in marks):
            styles["Or farther"] = SeriesStyle(MUTED, "up")
        entries = [LegendEntry(label, style) for label, style in styles.items()]
        draw_legend(surface, entries, (room.left + text_px, room.centery), text_px)
        for (*_, style), at_px in zip(marks, plot.points_px(numbers, ranges_m / unit_m).tolist(), strict=True):
            draw_marker(surface, style, at_px, 1.2 * text_px)
