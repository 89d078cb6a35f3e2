"""This module defines the drill's results page, which sets each measured range beside the predicted ranges."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

import numpy as np
import pygame

from ....core.errors import InputError
from ....core.jobs import BackgroundJob, finish
from ....core.units import fine_range_text, range_unit
from ....models.sims import full_name
from ....optics.screen import Screen
from ....optics.settings import sensitivity_text
from ....ui.keys.bindings import page_key_name
from ....ui.keys.commands import PageKey
from ....ui.layout import Box, draw_label
from ....ui.page import Action, Page
from ....ui.plotting import LegendEntry, Plot, PlotAxis, SeriesStyle, draw_legend, draw_line, draw_marker
from ....ui.text import AMBER, GREEN, MUTED, RED, SLATE, WHITE, Colour
from ....visibility.ranges import Ranges, measure_curve
from ....visibility.viewer import real_pilot
from ..answers import ModelSource, source_of
from ..range_chart import RangeChartRow
from ..results_page import ResultNote, ResultsPage
from ..round import streaks
from ..setup_page import SetupPage
from .results import DrillResult, findings, ranked
from .round import DrillRound, DrillSettings, target_for
from .sensitivity import DRILL_EYE, fitted_sensitivity, pooled_sensitivity, sensitivity_sentence, usual_player
from .staircase import COVERAGE

_RIGHT = SeriesStyle(WHITE)
_WRONG = SeriesStyle(RED, "cross")
_MAX_FINDING_LINES = 7  # The findings and any errors share this many lines.
_EYE_NOTE_LINES = 2  # Each note about the eye reserves this many, so that nothing moves when its text is ready.
_SCOPE = "The models do not change, and My screen resets it."


class DrillResultsPage(ResultsPage[DrillResult]):
    """Shows the results of a round of the drill, and offers to save the sensitivity that they imply."""

    def __init__(
        self,
        setup: SetupPage[DrillResult],
        settings: DrillSettings,
        played: DrillRound,
        model_error: str | None,
        new_trial_page: Callable[[], Page],
    ) -> None:
        super().__init__(setup, played, ranked(DrillResult.from_answers(played.answers)))
        self.sensitivity: float | None = None  # This becomes the player's sensitivity, if the round measures it.
        self.charts_trials = len(self.results) == 1
        self._settings = settings
        self._round = played
        self._model_error = model_error
        self._new_trial_page = new_trial_page
        real = finish(measure_curve(target_for(played.task), real_pilot(DRILL_EYE), search=False))
        self._real_m = self._task_range_m(real.ranges())
        self._findings = " ".join(findings(self.results, self._real_m))
        self._predicted_m: dict[ModelSource, float] = {}
        self._report_real_m: float | None = None  # This is a real pilot's range when it must be sure, as in the report.
        measures_sensitivity = played.task == "detect" and played.finished
        self._results_to_fit = [each for each in self.results if measures_sensitivity and each.score_key]
        self._sensitivity_in_use = played.screen.monitor.sensitivity
        self._job = BackgroundJob(self._predict())

    def play_again(self) -> None:
        self.stack.replace(self._new_trial_page())

    def keys(self) -> dict[PageKey, Action]:
        return super().keys() | self._sensitivity_keys()

    def work(self) -> bool:
        read_history = super().work()
        return self._job.work() or read_history

    def prepare(self, screen: Screen) -> None:
        self._sensitivity_in_use = screen.monitor.sensitivity
        super().prepare(screen)

    def chart_rows(self) -> list[RangeChartRow]:
        return [self._chart_row(number, result) for number, result in enumerate(self.results, 1)]

    def _chart_row(self, number: int, result: DrillResult) -> RangeChartRow:
        estimate = result.estimate
        previous = self._previous_best(result)
        previous_m = previous.estimate.threshold_m if previous else 0
        best = self._setup.history.ready and result.score_key is not None and estimate.threshold_m > previous_m
        if best:
            detail = f"New best, was {fine_range_text(previous_m)}" if previous else "Your best so far"
        elif previous:
            detail = f"Best {fine_range_text(previous_m)}"
        else:
            detail = f"{result.right_count} of {len(result.answers)} right"
        name = full_name(self._models[result.first.source])
        if len(self.results) > 1:
            name = f"{number}. {name}"
        ranges_m = (estimate.low_m, estimate.threshold_m, estimate.high_m) if estimate.has_range else None
        predicted_m = self._predicted_m.get(result.first.source)
        return RangeChartRow(name, detail, best, result.range_label, result.interval_label, ranges_m, predicted_m)

    def _task_range_m(self, ranges: Ranges) -> float:
        return ranges.detect_m if self._round.task == "detect" else ranges.aspect_m

    def _predict(self) -> Iterator[None]:
        """Fit the sensitivity and predict each model's range, as a background job."""
        target = target_for(self._round.task)
        yield from self._fit_sensitivity()
        real = yield from measure_curve(target, real_pilot(), search=False)
        self._report_real_m = self._task_range_m(real.ranges())
        for model in self._round.models:
            try:
                curve = yield from measure_curve(target, usual_player(model, self._round.screen), search=False)
                self._predicted_m[source_of(model)] = self._task_range_m(curve.ranges())
            except InputError as error:
                self._model_error = self._model_error or f"No prediction: {error}"

    def _fit_sensitivity(self) -> Iterator[None]:
        fits = []
        for result in self._results_to_fit:
            with suppress(InputError):  # The model's prediction fails too, and that reports the error.
                fits.append(fitted_sensitivity(result, self._models[result.first.source]))
            yield
        self.sensitivity = pooled_sensitivity([each for each in fits if each])

    def _sensitivity_keys(self) -> dict[PageKey, Action]:
        """Return the key that saves the measured sensitivity, or nothing if there is no new sensitivity to save."""
        use_sensitivity = self._settings.use_sensitivity
        if use_sensitivity is None or self.sensitivity is None or self.sensitivity == self._sensitivity_in_use:
            return {}
        return {PageKey.USE_RESULT: partial(use_sensitivity, self.sensitivity)}

    def _notes(self, screen: Screen) -> list[ResultNote]:
        errors = [each for each in (self._model_error, self._setup.save_warning) if each]
        max_lines = _MAX_FINDING_LINES // (1 + len(errors))
        return [
            ResultNote(self._findings, WHITE, max_lines),
            *(ResultNote(error, RED, max_lines) for error in errors),
            *(ResultNote(text, colour, _EYE_NOTE_LINES + 1, _EYE_NOTE_LINES) for text, colour in self._eye_notes()),
        ]

    def _eye_notes(self) -> list[tuple[str, Colour]]:
        report_range = "less" if self._report_real_m is None else fine_range_text(self._report_real_m)
        assumption = (
            "Both predictions are for the usual eye making a forced choice. "
            f"Being sure takes more contrast, so the report gives a real pilot {report_range} for this view."
        )
        screen_note = self._assumed_screen_text(self._round.screen.monitor)
        notes = [(assumption, MUTED), (screen_note, AMBER)] if screen_note else [(assumption, MUTED)]
        if self.sensitivity is None:
            return [*notes, ("", MUTED)] if self._results_to_fit else notes
        text = sensitivity_sentence(self.sensitivity)
        if self._sensitivity_keys():
            text += f" Press {page_key_name(PageKey.USE_RESULT)} to use it for “you” in the game and the report,"
            text += f" in place of {sensitivity_text(self._sensitivity_in_use)}. {_SCOPE}"
            return [*notes, (text, AMBER)]
        if self.sensitivity == self._sensitivity_in_use:
            text += f" The game and the report now use it for “you”. {_SCOPE}"
        return [*notes, (text, GREEN)]

    def _footer_labels(self) -> dict[PageKey, str]:
        labels = {PageKey.ESCAPE: "Change the drill", PageKey.ENTER: "Play again"}
        return labels | dict.fromkeys(self._sensitivity_keys(), "Use mine")

    def _draw_heading(self, surface: pygame.Surface, row: Box) -> None:
        draw_label(surface, self._heading(), row, 2 * self.text_px, bold=True, shorten=True)

    def _heading(self) -> str:
        first = self.results[0]
        verb = "spot it" if self._round.task == "detect" else "read its aspect"
        if first.estimate.verdict == "guessing":
            return "No joy: only guesses"
        if len(self.results) > 1:
            return f"How far you {verb}"
        if first.estimate.verdict in ("short", "few"):
            return "Too few trials to tell"
        return f"You {verb} at {first.range_label}"

    def _totals_text(self) -> str:
        answers = self._round.answers
        right = sum(answer.right for answer in answers)
        return f"{right} of {len(answers)} right · longest streak {max(streaks(answers))} · {self._round.screen}"

    def _real_range_and_legend(self) -> tuple[float, tuple[str, str, str]]:
        real = f"Predicted for a real pilot: {fine_range_text(self._real_m)}"
        return self._real_m, (f"You, with {COVERAGE:.0%} interval", "Predicted for this screen", real)

    def _draw_trial_chart(self, surface: pygame.Surface, area: Box) -> None:
        text_px = self.text_px
        result = self.results[0]
        unit, unit_m = range_unit()
        ranges = np.array([answer.range_m for answer in result.answers]) / unit_m
        count = len(ranges)
        steps = Plot.grid_height_px(area.height, text_px) // (2 * text_px)
        trials = PlotAxis.linear("Trial", 0, count + 1, min(area.width // (6 * text_px), count + 1))
        plot = Plot(
            area, trials, PlotAxis.linear(f"Range, {unit}", 0, 1.15 * float(ranges.max()), max(steps, 3)), text_px
        )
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
