"""The report as one page that needs no other file, no script and no network."""

from collections.abc import Sequence
from html import escape

from ...documents.html import definitions, document, figure, image, share_bar
from ...documents.text import WIDTH, aligned, defined, glued, wrapped
from ...models.model import Model
from ...models.sims import full_name
from ...ui.chart import Chart, Series
from ...ui.close_up import enlarged
from ...visibility.phrases import BEHIND, CAVEAT, imitations, percent, reach_text
from ...visibility.ranges import VisibilityCurve
from ...visibility.ranking import Case, Standing
from ..explore.sheet import MOST_MODELS, make_sheet
from . import report_summary
from .report_summary import headline, spoken_of, verdict

# shown at half size, to stay sharp on dense screens
_CHART_PX = (2080, 1080)
_CHART_TEXT_PX = 26


def report_html(case: Case, standings: Sequence[Standing]) -> str:
    shown = [each.model for each in standings[:MOST_MODELS]]
    series = tuple(Series(model, case.screen, full_name(model)) for model in shown)
    chart = Chart(_CHART_PX, series, "scale", case.airframe.span_m, _CHART_TEXT_PX).surface
    visibility_m = None if case.haze_mode == "off" else case.visibility_m
    sheet = make_sheet(shown, case.airframe, case.aspect, case.screen, visibility_m=visibility_m)
    real = zip(report_summary.TASKS, map(reach_text, case.real), _spreads(case.real_sight), strict=True)
    real_cells = "".join(f'<td class="range" data-label="{task}">{reach}{spread}</td>' for task, reach, spread in real)
    headings = "".join(
        f"<th>{heading}</th>" for heading in ("Model", *report_summary.TASKS, *report_summary.COST_HEADINGS)
    )
    paragraphs = "".join(f'<p class="verdict">{escape(glued(each))}</p>' for each in verdict(case, standings))
    behind_the_verdict = "".join(
        f"<h3>{BEHIND[each.background].capitalize()}</h3>{_gallery(each, spoken_of(standings))}"
        for each in (case, *case.others)
    )
    no_flaws = "" if any(map(report_summary.flaws, standings)) else report_summary.NO_FLAWS
    header = f"""<p class="brand">Tally · which model is right for this screen?</p>
<h1>{escape(headline(case, standings))}</h1>
{paragraphs}
{definitions(report_summary.conditions(case))}
<p class="caveat">{escape(CAVEAT)}</p>"""
    main = f"""<h2>The pictures behind the verdict</h2>
<p>The middle of what the observer was shown, at the ranges where it could only just detect the aircraft, and only
just tell which way it points. Each pixel is enlarged to a square block, so it is plainer here than in flight.
A real pilot is shown pixels too fine for an eye to see.</p>
{behind_the_verdict}
<h2>Ranking and costs</h2>
<p>{escape(report_summary.RANKING_KEY)} The line across each bar is the real eye. {no_flaws}</p>
<table>
<thead><tr><td></td>{headings}</tr></thead>
<tbody>
<tr class="real"><td></td><th scope="row">Real eye</th>{real_cells}\
<td colspan="{len(report_summary.COST_HEADINGS)}"></td></tr>
{"".join(_row(rank, each) for rank, each in enumerate(standings, 1))}</tbody>
</table>
{definitions(report_summary.range_key(case))}
{definitions(report_summary.cost_key(case))}
<h2>Each model at its own ranges</h2>
<p>The pictures judged {BEHIND[case.background]}, in order of rank.</p>
{_gallery(case, [each.model for each in standings])}
<h2>How much each model enlarges</h2>
<p>Scale against range. A model that works by dots or contrast alone stays at 1.</p>
{figure(chart, "chart", "A chart of each model's scale against range")}
<h2>The pixels</h2>
<p>The aircraft as the game draws it at the centre of this screen, against the sky (any haze is in rows), with models
down and ranges across.</p>
{figure(sheet, "sheet", "The aircraft under each model at several ranges, enlarged pixel by pixel")}"""
    return document(f"Tally report · {case.screen}", header, main)


def _row(rank: int, standing: Standing) -> str:
    model = standing.model
    flaws = "".join(f'<small class="flaw">{glued(flaw)}</small>' for flaw in report_summary.flaws(standing))
    shares = (*standing.shares, standing.search_share)
    bars = "".join(map(_bar, report_summary.TASKS, standing.ranges, shares, _spreads(standing.sight)))
    costs = zip(report_summary.COST_HEADINGS, report_summary.cost_cells(standing), strict=True)
    cost_cells = "".join(f'<td class="cost" data-label="{heading}">{cell}</td>' for heading, cell in costs)
    return (
        f'<tr><td class="rank">{rank}</td><th scope="row">{escape(model.name)} <code>{escape(model.id)}</code>'
        f"<small>{escape(model.summary)}</small>{flaws}</th>{bars}{cost_cells}</tr>\n"
    )


def _spreads(sight: VisibilityCurve) -> list[str]:
    """Under each of the three ranges."""
    spreads = {"People": sight.between_people()}
    if sight.specimen.background != "sky":
        spreads["Places"] = sight.between_places()
    lines = [
        [f"<small>{between} {span}</small>" for span in report_summary.spread_texts(sight.ranges(), spread)]
        for between, spread in spreads.items()
    ]
    return ["".join(each) for each in zip(*lines, strict=True)]


def _bar(label: str, range_m: float, share: float | None, spreads: str) -> str:
    return f'<td class="range" data-label="{label}">{share_bar(reach_text(range_m), share)}{spreads}</td>'


def _gallery(case: Case, models: Sequence[Model]) -> str:
    pairs = map(_pair, ["A real pilot", *map(full_name, models)], case.measure(models))
    return f'<div class="gallery">{"".join(pairs)}</div>'


def _pair(name: str, sight: VisibilityCurve) -> str:
    figures = []
    for task, (range_m, picture) in zip(report_summary.TASKS[:2], sight.pictures_at_ranges(), strict=True):
        surface, factor = enlarged(picture)
        caption = f"{task} at {reach_text(range_m)}"
        description = escape(f"{name}, {BEHIND[sight.specimen.background]}: {caption}")
        figures.append(
            f"<figure>{image(surface, description)}<figcaption>{caption}"
            f"<small>enlarged {factor}× · {picture.pixel_arcmin:.2g}′ pixels</small></figcaption></figure>"
        )
    return f"<section><h4>{escape(name)}</h4>{''.join(figures)}</section>\n"


def report_text(case: Case, standings: Sequence[Standing]) -> str:
    flaws = [f"{each.model.id}: {flaw}" for each in standings for flaw in report_summary.flaws(each)]
    sections = [
        *map(wrapped, [headline(case, standings), *verdict(case, standings)]),
        defined(report_summary.conditions(case)),
        _ranking(case, standings),
        *([] if case.background == "sky" else [_places(case, standings)]),
        wrapped(report_summary.RANKING_KEY, *imitations([each.model for each in standings])),
        defined(report_summary.range_key(case)),
        _table(
            [
                ["", "Model", *report_summary.COST_HEADINGS],
                *(["", each.model.id, *report_summary.cost_cells(each)] for each in standings),
            ]
        ),
        defined(report_summary.cost_key(case)),
        wrapped(*flaws or [report_summary.NO_FLAWS]),
        wrapped(CAVEAT),
    ]
    return "\n".join(sections)


def _ranking(case: Case, standings: Sequence[Standing]) -> str:
    def cells(sight: VisibilityCurve, shares: Sequence[str]) -> list[str]:
        ranges = sight.ranges()
        columns = map(reach_text, ranges), shares, report_summary.spread_texts(ranges, sight.between_people())
        return [cell for task in zip(*columns, strict=True) for cell in task]

    rows = [
        ["", "Model", *(cell for task in report_summary.TASKS for cell in (task, "", "People"))],
        ["", "real eye", *cells(case.real_sight, ["", "", ""])],
    ]
    for rank, each in enumerate(standings, 1):
        shares = [percent(share) for share in (*each.shares, each.search_share)]
        rows.append([str(rank), each.model.id, *cells(each.sight, shares)])
    return _table(rows)


def _places(case: Case, standings: Sequence[Standing]) -> str:
    rows = [["", "Model", *(cell for task in report_summary.TASKS for cell in (task, "Places"))]]
    for name, sight in [("real eye", case.real_sight), *((each.model.id, each.sight) for each in standings)]:
        ranges = sight.ranges()
        columns = map(reach_text, ranges), report_summary.spread_texts(ranges, sight.between_places())
        rows.append(["", name, *(cell for task in zip(*columns, strict=True) for cell in task)])
    return _table(rows)


def _table(rows: Sequence[Sequence[str]]) -> str:
    """Each row is a rank, a name and figures. A name that would push them off the page gets a line of its own."""
    room = WIDTH - max(map(len, aligned([[rank, "", *rest] for rank, _, *rest in rows], left=()).splitlines()))
    fitted = [[rank.rjust(2), name, *rest] if len(name) < room else ["", "", *rest] for rank, name, *rest in rows]
    return "".join(
        line if len(name) < room else wrapped(f"{rank:>2}  {name}") + line
        for (rank, name, *_), line in zip(rows, aligned(fitted, left=(1,)).splitlines(keepends=True), strict=True)
    )
