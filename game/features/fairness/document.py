"""This module builds the document of the fairness report, which shows the displays that each model favours."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from ...documents.model import (
    ByFormat,
    Cell,
    DataColumn,
    DataTable,
    Definitions,
    Document,
    DocumentSection,
    Group,
    Heading,
    HeatCell,
    Legend,
    Paragraph,
    RowName,
)
from ...documents.text import difference_text
from ...models.sims import origin_notes, origin_text
from ...optics.settings import monitor_text
from ...visibility.phrases import CAVEAT, percent_text, threshold_range_text
from ...visibility.ranking import MATCH_TOLERANCE
from . import summary
from .plan import PlayerSetup, ViewCondition
from .result import TRICKS, FairnessResult

_TASK_HEADINGS = ("Detect", "Aspect")
_TRICK_NAMES = dict(zip(TRICKS, ("Half resolution", "Zoom", "Lie"), strict=True))
_HEAT_KEY = {
    1 / 3: "a third as far",
    0.7: "70%",
    1: f"within {MATCH_TOLERANCE:.0%}",
    1.5: "150%",
    3: "three times as far",
}


class _SummaryColumn(NamedTuple):
    """Defines a column of the summary table, which has one row for each model."""

    heading: str
    cell: Callable[[FairnessResult], Cell]
    explanation: str = ""  # This goes in the key under the table, with the judged backgrounds in place of {judged}.
    align_left: bool = False


def _size_cell(size: float, sign: str = "") -> HeatCell:
    """Return a heat-map cell for a relative difference in range, where 0.2 is 20%. `sign` is as in `difference_text`.

    The cell has the colour of a match if the difference is small or negative.
    """
    return HeatCell(difference_text(size, sign), 1 + max(size, 0))


def _trick_column(trick: str, method: str) -> _SummaryColumn:
    return _SummaryColumn(
        _TRICK_NAMES[trick],
        lambda result: _size_cell(result.gain_from(trick).size, "+"),
        f"The most that any display gains by {method}.",
    )


_SUMMARY_COLUMNS = (
    _SummaryColumn(
        "Worst",
        lambda result: _size_cell(result.worst.size),
        "The largest miss of a real pilot's range, long or short, in detection or aspect, {judged}.",
    ),
    _SummaryColumn(
        "Spread",
        lambda result: _size_cell(result.spread.size),
        "How much farther the favoured display sees than the least favoured, in the same view.",
    ),
    _SummaryColumn("Favours", lambda result: summary.favoured_display(result) or "nobody", align_left=True),
    _trick_column("half_resolution", "halving its pixels each way"),
    _trick_column("zoom", "zooming to a third of its field of view"),
    _trick_column("lie", "declaring another size, distance or brightness"),
)


def fairness_document(results: Sequence[FairnessResult]) -> Document:
    """Return the fairness report. The conditions and the caveat come first in HTML, and last in text."""
    ranked = summary.rank_results(results)
    conditions = summary.conditions(results)
    displays = summary.display_descriptions(results[0].plan)
    caveat = Paragraph(CAVEAT, style="caveat")
    return Document(
        title="Tally · fairness",
        theme="heat maps",
        header=[
            ByFormat(html=Paragraph("Tally · who does each model favour?", style="brand")),
            Group(
                Heading(summary.headline(results), 1),
                *(Paragraph(each, style="verdict", bind_units=True) for each in summary.verdict(results)),
            ),
            ByFormat(html=Group(Definitions(conditions), caveat)),
        ],
        body=[
            _summary_section(ranked),
            _shares_section(ranked),
            ByFormat(text=_combined_gains(ranked), html=_gains_section(ranked)),
            DocumentSection(
                "The displays", ByFormat(text=Definitions(conditions | displays), html=Definitions(displays))
            ),
            ByFormat(text=caveat),
        ],
    )


def _summary_section(results: Sequence[FairnessResult]) -> DocumentSection:
    judged = summary.judged_backgrounds_text(results[0].plan)
    columns = [DataColumn(each.heading, each.cell, each.align_left) for each in _SUMMARY_COLUMNS]
    key = f"Nearest to a real pilot first. Smaller is always better, and a tick is {MATCH_TOLERANCE:.0%} or less."
    return DocumentSection(
        "At a glance",
        ByFormat(html=Paragraph(key)),
        DataTable([DataColumn("Model", _name_cell, align_left=True), *columns], results, "heat map"),
        Definitions(
            {each.heading: each.explanation.format(judged=judged) for each in _SUMMARY_COLUMNS if each.explanation}
        ),
        ByFormat(text=Paragraph(*origin_notes([result.model for result in results]))),
    )


def _shares_section(results: Sequence[FairnessResult]) -> DocumentSection:
    """Return a table for each background and field of view, with each display's ranges as shares of a real pilot's."""
    plan = results[0].plan
    return DocumentSection(
        "Who sees how far",
        Paragraph(
            "Detection / aspect range, in percent of a real pilot's.",
            ByFormat(html="A model that favours nobody has the same pair all the way across."),
        ),
        Legend([HeatCell(text, share) for share, text in _HEAT_KEY.items()]),
        *(_table_by_display(summary.view_title(plan, view), results, view, _share_cells) for view in plan.views),
    )


def _gains_section(results: Sequence[FairnessResult]) -> DocumentSection:
    """Return a table of the range gained by each way of cheating, followed by the false monitors that gain most."""
    plan = results[0].plan
    return DocumentSection(
        summary.tricks_title(plan),
        Paragraph("How much farther a player sees than on their honest settings. Gains of over a tenth are marked."),
        *(
            _table_by_display(name, results, plan.views[0], partial(_gain_cells, trick))
            for trick, name in _TRICK_NAMES.items()
        ),
        *_best_lies(results),
    )


def _combined_gains(results: Sequence[FairnessResult]) -> Group:
    """Return a table of the range gained by half resolution, by zoom and by a false monitor, for the text report.

    Each cell is the larger of the gains in detection range and aspect range, for one model on one display.
    """

    def cells(setup: PlayerSetup, result: FairnessResult) -> list[HeatCell]:
        return [HeatCell(difference_text(max(getattr(result.tricks[setup], trick)))) for trick in TRICKS]

    plan = results[0].plan
    title = f"{summary.tricks_title(plan)}: percent gained by half resolution / zoom / a lie"
    return _table_by_display(title, results, plan.views[0], cells, list(_TRICK_NAMES.values()))


def _best_lies(results: Sequence[FairnessResult]) -> Iterator[Group]:
    """Yield the false monitor that gains most on each display, for each model under which declaring one gains range."""
    for result in results:
        lies = {setup.display: monitor_text(each.declared) for setup, each in result.tricks.items() if each.declared}
        if lies:
            yield Group(Heading(f"What to declare under {result.model.id}", 3), Definitions(lies))


def _table_by_display(
    title: str,
    results: Sequence[FairnessResult],
    view: ViewCondition,
    cells: Callable[[PlayerSetup, FairnessResult], list[HeatCell]],
    subheadings: Sequence[str] = _TASK_HEADINGS,
) -> Group:
    """Return a titled heat map, with a row for each model and a column for each display."""
    columns = [DataColumn(ByFormat(html="Model"), _name_cell, align_left=True)]
    for setup in results[0].plan.setups_in(view):
        note = ByFormat(text=setup.screen.fov_text, html=str(setup.screen))
        columns.append(DataColumn(setup.display, partial(cells, setup), note=note, subheadings=subheadings))
    return Group(Heading(title, 3), DataTable(columns, results, "grouped heat map"))


def _name_cell(result: FairnessResult) -> RowName:
    return RowName(result.model.id, note=origin_text(result.model), tooltip=result.model.summary)


def _share_cells(setup: PlayerSetup, result: FairnessResult) -> list[HeatCell]:
    return [
        HeatCell(percent_text(share), share, tooltip=threshold_range_text(range_m))
        for share, range_m in zip(result.shares(setup), result.ranges[setup], strict=False)
    ]


def _gain_cells(trick: str, setup: PlayerSetup, result: FairnessResult) -> list[HeatCell]:
    return [
        HeatCell(difference_text(gain, "+"), 1 + gain if gain > MATCH_TOLERANCE else None)
        for gain in getattr(result.tricks[setup], trick)
    ]
