"""The last screen: stars, each model's range beside those predicted, and which model served better."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pygame

from ....core.stepping import cycle_choice
from ....core.units import range_unit
from ....optics.screen import Screen
from ....optics.settings import assumption_text
from ....ui.keys.commands import PageKey
from ....ui.page import Action
from ....ui.plotting import LegendEntry, Plot, PlotAxis, SeriesStyle, draw_legend, draw_marker
from ....ui.text import GREEN, MUTED, NAVY, RED, WHITE, Colour, draw_text, line_height, truncate_text, wrap_text
from ....ui.widgets import paragraph
from ..answers import source_of
from ..charts import MEASURED, PREDICTED, Pager, RangeChartRow, draw_chart_card, draw_ranges, margins_px
from .approach import START_M
from .icons import draw_stars
from .prediction import PredictedRange, Reach
from .scores import Score, comparison_text, gather_scores
from .sortie import Sortie
from .stages import STAGES
from .state import HuntPage, HuntState

_MISSED = SeriesStyle(RED, "down")
_REAL = SeriesStyle(GREEN, "plus")
_BOUNDS = {"over": "up", "under": "down"}
_MOST_LINES = 3  # of each note
_ASSUMED = "Each figure is the range by which half were found. Predictions are for looking right at it, with no zoom."


class SummaryPage(HuntPage):
    fills_window = True

    def __init__(
        self, hunt: HuntState, sortie: Sortie, foresights: Mapping[int, PredictedRange], start: Action, stages: Action
    ) -> None:
        """`foresights` is by the encounter's number, and fills in while the page is up."""
        self._hunt = hunt
        self._sortie = sortie
        self._foresights = foresights
        self._start = start
        self._stages = stages
        self._scores = sorted(gather_scores(sortie.sightings), key=lambda each: (-(each.median_m or 0), -each.points))
        self._models = {source_of(model): model for model in sortie.models}
        self._comparison = comparison_text(self._scores) if sortie.blind else ""
        self._pager = Pager()

    def work(self) -> bool:
        return self._hunt.past.work()

    def keys(self) -> dict[PageKey, Action]:
        return {
            PageKey.UP: partial(self.scroll, -1),
            PageKey.DOWN: partial(self.scroll, 1),
            PageKey.ENTER: self._start,
            PageKey.TAB: self._next_stage,
            PageKey.ESCAPE: self._stages,
        }

    def scroll(self, notches: int) -> None:
        self._pager.turn(notches)

    def _next_stage(self) -> None:
        self._hunt.stage = cycle_choice(self._hunt.stage, list(STAGES.values()))
        self._start()

    def _middle(self, scores: Sequence[Score], real: bool) -> Reach | None:
        """Of the predictions for their encounters, taken as the player's is. None until all are in."""
        seen = [self._foresights.get(each.trial) for score in scores for each in score.sightings]
        reaches = sorted((each.real if real else each.you for each in seen if each), reverse=True)
        return reaches[(len(reaches) - 1) // 2] if len(reaches) == len(seen) else None

    def readings(self) -> list[RangeChartRow]:
        hunt = self._hunt
        sortie = self._sortie
        rows = []
        counts = hunt.past.ready and not hunt.replayed(sortie)
        for score in self._scores:
            former = hunt.best(sortie.stage, self._models[score.first.source], score.first.screen, sortie.id)
            best = counts and score.finished and score.points > (former.points if former else 0)
            record = ("new best" if former else "your best") if best else f"best {former.points}" if former else ""
            detail = " · ".join(filter(None, [f"{score.points} points", record]))
            found_m = score.found_m
            predicted = self._middle([score], real=False)
            ranges_m = (found_m[-1], score.median_m, found_m[0]) if score.median_m else None
            name = score.first.model_name
            found = f"found {len(found_m)} of {len(score.sightings)}"
            predicted_m, beyond = predicted or (None, "")
            rows.append(RangeChartRow(name, detail, best, score.figure, found, ranges_m, predicted_m, beyond))
        return rows

    def notes(self, screen: Screen) -> list[tuple[str, Colour]]:
        hunt = self._hunt
        sortie = self._sortie
        said = [self._comparison]
        if not sortie.finished:
            said.append("An unfinished sortie is kept, but earns no star.")
        elif not all(score.finished for score in self._scores):
            said.append("The screen changed on the way, so this is kept as two parts, and earns no star.")
        elif hunt.replayed(sortie):
            said.append("You had played this seed before, so it is not kept as a best.")
        elif not sortie.blind and (stars := self._scores[0].stars) < len(sortie.stage.star_points):
            star = ("first", "second", "third")[stars]
            said.append(f"The {star} star takes {sortie.stage.star_points[stars]} points.")
        assumed = f"{_ASSUMED} {assumption_text(screen.monitor, hunt.in_game)}"
        notes = [(" ".join(said).strip(), WHITE), (hunt.fault or "", RED), (hunt.warning or "", RED), (assumed, MUTED)]
        return [(words, colour) for words, colour in notes if words]

    def paint(self, surface: pygame.Surface, screen: Screen) -> None:
        text_px = self.text_px
        line_px = line_height(self.text_px)
        count = len(self._scores)
        notes = self.notes(screen)
        surface.fill(NAVY)
        footer = self.draw_footer(
            surface, {PageKey.ESCAPE: "Stages", PageKey.ENTER: "Again", PageKey.TAB: "Next stage"}
        )
        area = self.column(surface)
        top_px = self._head(surface, area) + text_px * 3 // 4
        lines = [min(len(wrap_text(words, text_px, area.width)), _MOST_LINES) for words, _ in notes]
        frame_px = margins_px(text_px) + text_px
        room_px = self.content_bottom_px - top_px - sum(lines) * line_px - frame_px - 2 * text_px
        most = min(max(room_px // (2 * line_px + text_px // 6), 1), count)
        row_px = max(min(room_px // most, 7 * text_px // 2), 1)
        card = pygame.Rect(area.left, top_px, area.width, most * row_px + frame_px)
        real = self._middle(self._scores, real=True)
        page = self._pager.paginate(count, most)
        names = "You, nearest to farthest", "Predicted for you", f"For a real pilot: {real or '…'}"
        real_m = real.range_m if real else 0
        draw_ranges(surface, draw_chart_card(surface, card, text_px), self.readings(), page, real_m, names, text_px)
        if (spare_px := room_px - most * row_px - text_px * 3 // 4) > 9 * text_px:
            card = pygame.Rect(area.left, card.bottom + text_px * 3 // 4, area.width, min(spare_px, 22 * text_px))
            self._draw_encounters(surface, draw_chart_card(surface, card, text_px))
        top_px = card.bottom + text_px * 2 // 3
        for (words, colour), height in zip(notes, lines, strict=True):
            top_px = paragraph(surface, words, area.move_to(top=top_px, height=height * line_px), text_px, colour)
        self._pager.paint(self, surface, footer)

    def _head(self, surface: pygame.Surface, area: pygame.Rect) -> int:
        text_px = self.text_px
        sortie = self._sortie
        best = max(self._scores, key=lambda each: each.points)
        words = f"{sortie.stage.name}: {best.points} points{' at best' * (len(self._scores) > 1)}"
        heading = draw_text(surface, words, (area.left, text_px), 2 * text_px, bold=True)
        draw_stars(surface, best.stars, (area.right, heading.centery), round(2.4 * text_px))
        right, wrong = (sum(getattr(each, key) for each in sortie.sightings) for key in ("right", "wrong_clicks"))
        asked = sum(each.answer is not None for each in sortie.sightings)
        facts = f"Aspect right {right} of {asked} · wrong tallies {wrong}"
        facts = truncate_text(f"{facts} · {best.first.screen} · seed {sortie.seed}", text_px, area.width)
        return draw_text(surface, facts, heading.bottomleft, text_px, MUTED).bottom

    def _draw_encounters(self, surface: pygame.Surface, area: pygame.Rect) -> None:
        """A miss points down from the range at which the search ended, as a bound points toward the truth."""
        text_px = self.text_px
        sightings = self._sortie.sightings
        unit, unit_m = range_unit()
        marks = []
        for each in sightings:
            if seen := self._foresights.get(each.trial):
                for aside, reach, style in ((-0.2, seen.you, PREDICTED), (0.2, seen.real, _REAL)):
                    shape = _BOUNDS.get(reach.beyond, style.shape)
                    marks.append((each.trial + aside, reach.range_m, replace(style, shape=shape)))
            marks.append((each.trial, each.ended_m, MEASURED if each.range_m else _MISSED))
        numbers, ranges_m = np.array([mark[:2] for mark in marks]).T
        steps = max(Plot.grid_height_px(area.height, text_px) // (3 * text_px // 2), 2)
        across = PlotAxis.linear(
            "Encounter", 0.5, len(sightings) + 0.5, min(area.width // (3 * text_px), len(sightings))
        )
        up = PlotAxis.linear(f"Range, {unit}", 0, 1.1 * max(START_M, ranges_m.max()) / unit_m, steps)
        plot = Plot(area, across, up, text_px)
        room, _ = plot.draw_axes(surface)
        styles = {"Found": MEASURED, "Missed": _MISSED, "Predicted": PREDICTED, "Real": _REAL}
        if any(style.shape == "up" for *_, style in marks):
            styles["Or farther"] = SeriesStyle(MUTED, "up")
        entries = [LegendEntry(label, style) for label, style in styles.items()]
        draw_legend(surface, entries, (room.left + text_px, room.centery), text_px)
        for (*_, style), at_px in zip(marks, plot.points_px(numbers, ranges_m / unit_m).tolist(), strict=True):
            draw_marker(surface, style, at_px, 1.2 * text_px)
