"""This module builds the document of the ranking report, which says which model is best for one screen."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import pygame

from ...documents.model import (
    ByFormat,
    Card,
    Content,
    DataColumn,
    DataTable,
    Definitions,
    Document,
    DocumentSection,
    Figure,
    Gallery,
    Group,
    Heading,
    Paragraph,
    RowName,
    ShareBar,
    SpreadNote,
    Thumbnail,
)
from ...models.model import Model
from ...models.sims import full_name, origin_notes
from ...ui.chart import ChartSeries, ModelChart
from ...ui.close_up import make_close_up
from ...visibility.backgrounds import PLACES
from ...visibility.phrases import BACKGROUND_PHRASES, CAVEAT, percent_text, threshold_range_text
from ...visibility.ranges import VisibilityCurve
from ...visibility.ranking import MATCH_TOLERANCE, ModelResult, ViewingConditions
from ..explore.sheet import MAX_MODELS, make_sheet
from .report_columns import COST_COLUMNS, RANGE_COLUMNS, CostColumn
from .report_summary import conditions, flaws, headline, spread_texts, verdict, verdict_models

_RANKING_KEY = (
    "Each percentage is of the real pilot's range. Models are ranked by the worse of detection and aspect, "
    f"and a match has both within {MATCH_TOLERANCE:.0%}. Search does not count towards either."
)
_NO_FLAWS = "No model here grows while receding, fades while closing or has a gap in detection."

# The chart is shown at half this size, so that it stays sharp on dense screens.
_CHART_PX = (2080, 1080)
_CHART_TEXT_PX = 26


class _Row(NamedTuple):
    """Holds one row of the report's tables."""

    curve: VisibilityCurve
    result: ModelResult | None = None  # This is None for the real pilot.
    rank: str = ""


def report_document(case: ViewingConditions, results: Sequence[ModelResult]) -> Document:
    """Return the ranking report. `results` has one entry for each model, with the best first."""
    caveat = Paragraph(CAVEAT, style="caveat")
    models = [result.model for result in results]
    return Document(
        title=f"Tally report · {case.screen}",
        header=[
            ByFormat(html=Paragraph("Tally · which model is right for this screen?", style="brand")),
            Heading(headline(case, results), 1),
            *(Paragraph(each, style="verdict", bind_units=True) for each in verdict(case, results)),
            Definitions(conditions(case)),
            ByFormat(html=caveat),
        ],
        body=[
            ByFormat(html=_verdict_pictures(case, verdict_models(results))),
            DocumentSection("Ranking and costs", *_ranking_blocks(case, results)),
            ByFormat(text=caveat, html=_model_pictures(case, models)),
        ],
    )


def _ranking_blocks(case: ViewingConditions, results: Sequence[ModelResult]) -> list[Content]:
    """Return the table that ranks the models, with the keys that explain its columns.

    HTML has room for one wide table. Text gives the variation with scenery, the side effects and the flaws separately.
    """
    model_rows = [_Row(result.curve, result, str(rank)) for rank, result in enumerate(results, 1)]
    rows = [_Row(case.real_curve), *model_rows]
    rank = DataColumn[_Row]("", lambda row: row.rank)
    no_rank = DataColumn[_Row]("", lambda row: "")
    name = DataColumn("Model", _name_cell, align_left=True)
    ranges = [DataColumn(each.heading, partial(_range_cell, index)) for index, each in enumerate(RANGE_COLUMNS)]
    costs = [DataColumn(each.heading, partial(_cost_cell, each)) for each in COST_COLUMNS]

    range_key = {each.heading: each.explain(case) for each in RANGE_COLUMNS}
    range_key["People"] = "Eyes differ, and two people in three lie in this span."
    places_table = None
    if case.background != "sky":
        range_key["Places"] = f"Each range is the median of {PLACES} places, and half of them lie in this span."
        places_table = DataTable([no_rank, name, *_places_columns()], rows, "ranking")

    all_flaws = [f"{result.model.id}: {flaw}" for result in results for flaw in flaws(result)]
    no_flaws = [] if all_flaws else [_NO_FLAWS]
    return [
        ByFormat(html=Paragraph(_RANKING_KEY, "The line across each bar is the real pilot.", *no_flaws)),
        DataTable(
            [rank, name, *ranges, *(ByFormat(html=each) for each in costs)], rows, "ranking", highlight_first_row=True
        ),
        ByFormat(text=places_table),
        ByFormat(text=Paragraph(_RANKING_KEY, *origin_notes([result.model for result in results]))),
        Definitions(range_key),
        ByFormat(text=DataTable([no_rank, name, *costs], model_rows, "ranking")),
        Definitions({each.heading: each.explain(case) for each in COST_COLUMNS}),
        ByFormat(text=Paragraph(*all_flaws, *no_flaws)),
    ]


def _name_cell(row: _Row) -> RowName:
    if row.result is None:
        return RowName(ByFormat(text="real pilot", html="Real pilot"))
    model = row.result.model
    return RowName(ByFormat(text=model.id, html=model.name), model.id, model.summary, flaws(row.result))


def _range_cell(index: int, row: _Row) -> ShareBar:
    """Return a row's cell under `RANGE_COLUMNS[index]`."""
    people = spread_texts(row.curve.ranges(), row.curve.between_people())[index]
    spreads: list[SpreadNote | ByFormat[SpreadNote]] = [SpreadNote("People", people)]
    if row.curve.target.background != "sky":
        spreads.append(ByFormat(html=SpreadNote("Places", _places_text(index, row))))
    if row.result is None:
        return ShareBar(_range_text(index, row), spreads=spreads)
    share = RANGE_COLUMNS[index].share(row.result)
    return ShareBar(_range_text(index, row), share, percent_text(share), spreads)


def _cost_cell(column: CostColumn, row: _Row) -> str:
    return column.text(row.result) if row.result else ""


def _places_columns() -> Iterator[DataColumn[_Row]]:
    """Yield two columns for each of the three ranges: the range, and how it varies between samples of scenery."""
    for index, column in enumerate(RANGE_COLUMNS):
        yield DataColumn(column.heading, partial(_range_text, index))
        yield DataColumn("Places", partial(_places_text, index))


def _range_text(index: int, row: _Row) -> str:
    return threshold_range_text(row.curve.ranges()[index])


def _places_text(index: int, row: _Row) -> str:
    return spread_texts(row.curve.ranges(), row.curve.between_places())[index]


def _verdict_pictures(case: ViewingConditions, models: Sequence[Model]) -> DocumentSection:
    """Return the section that shows the judged pictures for each background that the verdict mentions."""
    return DocumentSection(
        "The pictures behind the verdict",
        Paragraph(
            "The middle of what the observer was shown, at the ranges where it could only just detect the aircraft, "
            "and only just tell which way it points. Each pixel is enlarged to a square block, so it is plainer here "
            "than in flight. A real pilot is shown pixels too fine for an eye to see."
        ),
        *(
            Group(
                Heading(BACKGROUND_PHRASES[each.background].capitalize(), 3),
                Gallery(partial(_draw_cards, each, models)),
            )
            for each in (case, *case.other_backgrounds)
        ),
    )


def _model_pictures(case: ViewingConditions, models: Sequence[Model]) -> Group:
    """Return the sections that compare the models in pictures: the judged pictures, a chart of scale and a sheet."""
    return Group(
        DocumentSection(
            "Each model at its own ranges",
            Paragraph(f"The pictures judged {BACKGROUND_PHRASES[case.background]}, in order of rank."),
            Gallery(partial(_draw_cards, case, models)),
        ),
        DocumentSection(
            "How much each model enlarges",
            Paragraph("Scale against range. A model that works by dots or contrast alone stays at 1."),
            Figure(partial(_draw_chart, case, models[:MAX_MODELS]), "A chart of each model's scale against range"),
        ),
        DocumentSection(
            "The pixels",
            Paragraph(
                "The aircraft as the game draws it at the centre of this screen, against the sky (any haze is in "
                "rows), with models down and ranges across."
            ),
            Figure(
                partial(_draw_sheet, case, models[:MAX_MODELS]),
                "The aircraft under each model at several ranges, enlarged pixel by pixel",
                "sheet",
            ),
        ),
    )


def _draw_cards(case: ViewingConditions, models: Sequence[Model]) -> Iterator[Card]:
    """Yield a card for the real pilot and one for each model, with the pictures at its detection and aspect ranges."""
    for name, curve in zip(["A real pilot", *map(full_name, models)], case.measure(models), strict=True):
        thumbnails = []
        for column, (range_m, picture) in zip(RANGE_COLUMNS[:2], curve.pictures_at_ranges(), strict=True):
            surface, factor = make_close_up(picture)
            caption = f"{column.heading} at {threshold_range_text(range_m)}"
            note = f"enlarged {factor}× · {picture.pixel_arcmin:.2g}′ pixels"
            thumbnails.append(
                Thumbnail(surface, f"{name}, {BACKGROUND_PHRASES[case.background]}: {caption}", caption, note)
            )
        yield Card(name, thumbnails)


def _draw_chart(case: ViewingConditions, models: Sequence[Model]) -> pygame.Surface:
    series = tuple(ChartSeries(model, case.screen, full_name(model)) for model in models)
    return ModelChart(_CHART_PX, series, "scale", case.airframe.span_m, _CHART_TEXT_PX).surface


def _draw_sheet(case: ViewingConditions, models: Sequence[Model]) -> pygame.Surface:
    visibility_m = None if case.haze_mode == "off" else case.visibility_m
    return make_sheet(models, case.airframe, case.aspect, case.screen, visibility_m=visibility_m)
