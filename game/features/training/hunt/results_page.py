"""This module defines the hunt's results page, with the stars, each model's ranges and which model served better."""

from dataclasses import replace

import numpy as np
import pygame

from ....core.units import fine_range_text, range_unit
from ....models.sims import full_name
from ....optics.screen import Screen
from ....ui.keys.commands import PageKey
from ....ui.layout import Box, draw_label
from ....ui.page import Action
from ....ui.plotting import LegendEntry, Plot, PlotAxis, SeriesStyle, draw_legend, draw_marker
from ....ui.text import AMBER, GREEN, MUTED, RED, WHITE
from ..icons import draw_stars
from ..range_chart import MEASURED, PREDICTED, RangeChartRow
from ..results_page import ResultNote, ResultsPage
from ..setup_page import SetupPage
from .coaching import RoundReview, summarise_misses
from .prediction import BoundedRange
from .results import HuntResult, comparison_text, pilot_median_m
from .round import HuntRound
from .searching_pilot import PILOT_LABEL
from .stages import END_M, points_text

_MISSED = SeriesStyle(RED, "down")
_PILOT = SeriesStyle(GREEN, "plus")
_BOUND_SHAPES = {"over": "up", "under": "down"}
_MARK_SPACING = 0.025  # An encounter's three markers are at most this share of the chart's width apart.
_MAX_NOTE_LINES = 3  # This limit applies to each note.
_ASSUMPTIONS = (
    "Each figure is the range by which half were found. The searching pilot is a simulation of real eyes, not a "
    "person. “Visible from” is for looking right at him on your screen, with no zoom."
)


class HuntResultsPage(ResultsPage[HuntResult]):
    """Shows the results of a round of the hunt, and offers the same stage again or the next."""

    def __init__(
        self, setup: SetupPage[HuntResult], played: HuntRound, review: RoundReview, start_next_stage: Action
    ) -> None:
        """Show the round's results at once. Each of `review`'s predictions and lessons appears when it is ready."""
        results = sorted(
            HuntResult.from_answers(played.answers), key=lambda each: (-(each.median_m or 0), -each.points)
        )
        super().__init__(setup, played, results)
        self._round = played
        self._review = review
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
        predicted_m, bound = self._median_visible_from(result) or (None, "")
        name = full_name(self._models[result.first.source])
        return RangeChartRow(name, detail, best, result.range_label, found, ranges_m, predicted_m, bound)

    def _median_visible_from(self, result: HuntResult) -> BoundedRange | None:
        """Return the median range from which the player could see the bandits, or None if it is not ready."""
        ranges = sorted(filter(None, (self._review.visible_from.get(each.trial) for each in result.answers)))
        return ranges[len(ranges) // 2] if len(ranges) == len(result.answers) else None

    def _notes(self, screen: Screen) -> list[ResultNote]:
        setup = self._setup
        notes = [
            (" ".join(filter(None, (self._comparison, self._floor_text(), self._stars_text()))), WHITE),
            (self._pilot_text(), GREEN),
            (summarise_misses([lesson.kind for lesson in self._review.lessons.values()]), AMBER),
            (setup.model_error or self._review.error, RED),
            (setup.save_warning, RED),
            (f"{_ASSUMPTIONS} {self._assumed_screen_text(screen.monitor)}", MUTED),
        ]
        return [ResultNote(text, colour, _MAX_NOTE_LINES) for text, colour in notes if text]

    def _pilot_text(self) -> str:
        """Return a sentence that compares the points in the heading with the searching pilot's."""
        result = self._top_result
        if result.pilot_points is None:
            return ""
        average = points_text(result.pilot_points)
        lead = result.points - result.pilot_points
        standing = f"{abs(lead)} {'ahead' if lead > 0 else 'behind'}" if lead else "level"
        return f"A simulated pilot, searching the same encounters, averages {average}. You are {standing}."

    def _floor_text(self) -> str:
        """Return a sentence on why the heading says 0 when the running score ended below it, or else ""."""
        total = sum(each.points for each in self._top_result.answers)
        return f"Your {points_text(total)} count as 0." if total < 0 else ""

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
        aspects = f"Aspect right {right} of {asked}" if asked else "No aspect asked"
        return f"{aspects} · wrong tallies {wrong} · {self._top_result.first.screen}"

    def _real_range_and_legend(self) -> tuple[float, tuple[str, str, str]]:
        pilot_m = pilot_median_m(self._round.answers)
        pilot = f"{PILOT_LABEL}: {fine_range_text(pilot_m) if pilot_m else 'most missed'}"
        return pilot_m or 0, ("You, nearest to farthest", "Visible from", pilot)

    def _draw_trial_chart(self, surface: pygame.Surface, area: Box) -> None:
        """Draw each encounter's ranges.

        A range that is only a bound is a triangle that points toward the true range.
        """
        text_px = self.text_px
        answers = self._round.answers
        unit, unit_m = range_unit()
        marks = []
        beside = min(_MARK_SPACING * len(answers), 0.2)
        for each in answers:
            if visible := self._review.visible_from.get(each.trial):
                shape = _BOUND_SHAPES.get(visible.bound, PREDICTED.shape)
                marks.append((each.trial - beside, visible.range_m, replace(PREDICTED, shape=shape)))
            if each.pilot_points is not None:
                style = _PILOT if each.pilot_m else replace(_PILOT, shape="down")
                marks.append((each.trial + beside, each.pilot_m or END_M, style))
            marks.append((each.trial, each.ended_m, MEASURED if each.range_m else _MISSED))
        numbers, ranges_m = np.array([mark[:2] for mark in marks]).T
        steps = max(Plot.grid_height_px(area.height, text_px) // (3 * text_px // 2), 2)
        x_axis = PlotAxis.linear("Encounter", 0.5, len(answers) + 0.5, min(area.width // (3 * text_px), len(answers)))
        y_axis = PlotAxis.linear(f"Range, {unit}", 0, 1.1 * self._round.stage.start_m / unit_m, steps)
        plot = Plot(area, x_axis, y_axis, text_px)
        room, _ = plot.draw_axes(surface)
        styles = {"Found": MEASURED, "Missed": _MISSED, "Visible from": PREDICTED, PILOT_LABEL: _PILOT}
        if any(style.shape == "up" for *_, style in marks):
            styles["Or farther"] = SeriesStyle(MUTED, "up")
        entries = [LegendEntry(label, style) for label, style in styles.items()]
        draw_legend(surface, entries, (room.left + text_px, room.centery), text_px)
        for (*_, style), at_px in zip(marks, plot.points_px(numbers, ranges_m / unit_m).tolist(), strict=True):
            draw_marker(surface, style, at_px, 1.2 * text_px)
