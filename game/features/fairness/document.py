"""The fairness findings as one page of heat maps, which needs no other file, no script and no network."""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from html import escape

from ...documents.html import definitions, document
from ...documents.text import WIDTH, aligned, defined, glued, wrapped
from ...models.model import Model
from ...models.sims import origin_text
from ...optics.settings import monitor_text
from ...visibility.phrases import CAVEAT, imitations, percent, reach_text
from ...visibility.ranking import TOLERANCE, is_match
from . import summary as words
from .plan import PlayerSetup, Viewpoint
from .result import TRICKS, FairnessResult

_DEEPEST = 3.0  # times as far, or as near, at which a colour is at its strongest
_STYLE = """
.map { overflow-x: auto; margin-bottom: 12px }
.map table { border-collapse: separate; border-spacing: 2px }
.map thead { display: table-header-group }
.map tr { display: table-row }
.map th, .map td { padding: 5px 4px; font-size: 14px; text-align: center; white-space: nowrap; width: auto }
.map thead tr th { width: auto; text-align: center; font-size: 12px; letter-spacing: 0; text-transform: none }
.map thead [colspan] { font-size: 14px; color: var(--white); border-bottom: 1px solid var(--slate) }
.map thead small { font-size: 12px }
.map table tr > .name { position: sticky; left: 0; width: 190px; padding-left: 0; text-align: left; white-space: normal;
  min-width: 150px; background: var(--navy) }
.map td, .key span { border-radius: 4px; background: rgb(var(--hue, 255 255 255) / var(--heat, .05)) }
.glance td { width: 13% }
.pairs td { width: 6.5% }
.pairs td:nth-of-type(odd) { border-left: 6px solid var(--navy); border-radius: 10px 4px 4px 10px / 4px }
.under { --hue: 50 125 235 }
.over { --hue: 215 105 15 }
.even { --hue: 70 170 110; --heat: .16 }
.under::before, .over::before, .even::before { margin-right: 4px; font-size: 10px; color: inherit }
.under::before { content: "▼" }
.over::before { content: "▲" }
.even::before { content: "✓" }
.glance .over::before { content: "!"; font-size: 14px; font-weight: 700 }
.key { display: flex; flex-wrap: wrap; gap: 4px; font-size: 14px; color: var(--white) }
.key span { padding: 4px 10px }
"""


def fairness_html(outcomes: Sequence[FairnessResult]) -> str:
    plan = outcomes[0].plan
    ranked = words.in_rank(outcomes)
    paragraphs = "".join(f'<p class="verdict">{escape(glued(each))}</p>' for each in words.verdict(outcomes))
    header = f"""<p class="brand">Tally · who does each model favour?</p>
<h1>{escape(words.headline(outcomes))}</h1>
{paragraphs}
{definitions(words.conditions(outcomes))}
<p class="caveat">{escape(CAVEAT)}</p>"""
    headings = "".join(f'<th scope="col">{heading}</th>' for heading in words.SUMMARY_HEADINGS)
    summary = _map(
        "glance", f'<tr><th class="name">Model</th>{headings}</tr>', ((each, _summary(each)) for each in ranked)
    )
    shares = "".join(_by_display(words.view_title(plan, view), ranked, view, _shares) for view in plan.views)
    gains = "".join(
        _by_display(name, ranked, plan.views[0], partial(_gains, trick)) for trick, name in words.TRICK_NAMES.items()
    )
    key = {1 / 3: "a third as far", 0.7: "70%", 1: f"within {TOLERANCE:.0%}", 1.5: "150%", 3: "three times as far"}
    main = f"""<h2>At a glance</h2>
<p>Nearest to a real eye first. Smaller is better in every column, and a tick is {TOLERANCE:.0%} or less.</p>
{summary}
{definitions(words.summary_key(plan))}
<h2>Who sees how far</h2>
<p>{words.SHARES_KEY} A model that favours nobody has the same pair all the way across.</p>
<p class="key">{"".join(f"<span {_heat(share)}>{text}</span>" for share, text in key.items())}</p>
{shares}
<h2>{words.tricks_title(plan)}</h2>
<p>{words.GAINS_KEY}</p>
{gains}
{_lies(ranked)}
<h2>The displays</h2>
{definitions(words.display_key(plan))}"""
    return document("Tally · fairness", header, main, _STYLE)


def _map(kind: str, head: str, rows: Iterable[tuple[FairnessResult, str]]) -> str:
    body = "".join(f"<tr>{_name(outcome.model)}{cells}</tr>\n" for outcome, cells in rows)
    return f'<div class="map {kind}" tabindex="0"><table><thead>{head}</thead><tbody>\n{body}</tbody></table></div>'


def _name(model: Model) -> str:
    source = f"<small>{escape(origin_text(model))}</small>" if origin_text(model) else ""
    return f'<th class="name" scope="row" title="{escape(model.summary)}">{escape(model.id)}{source}</th>'


def _by_display(
    title: str, outcomes: Sequence[FairnessResult], view: Viewpoint, cells: Callable[[FairnessResult, PlayerSetup], str]
) -> str:
    """Models down, and across each display's detection and aspect."""
    seats = outcomes[0].plan.seats_in(view)
    displays = "".join(f'<th colspan="2">{seat.display}<small>{seat.screen}</small></th>' for seat in seats)
    tasks = '<th scope="col">Detect</th><th scope="col">Aspect</th>' * len(seats)
    head = f'<tr><th class="name" rowspan="2">Model</th>{displays}</tr><tr>{tasks}</tr>'
    rows = ((each, "".join(cells(each, seat) for seat in seats)) for each in outcomes)
    return f"<h3>{title}</h3>{_map('pairs', head, rows)}"


def _heat(share: float) -> str:
    """A cell's attributes. Its class also gives it a sign, so that colour is not the only cue."""
    if is_match(share):
        return 'class="even"'
    heat = 0.15 + 0.7 * min(abs(math.log(share, _DEEPEST)), 1)
    return f'class="{"under" if share < 1 else "over"}" style="--heat:{heat:.2f}"'


def _summary(outcome: FairnessResult) -> str:
    sizes = outcome.worst.size, outcome.spread.size, None, *(outcome.gain_by(trick).size for trick in TRICKS)
    return "".join(
        f"<td>{text}</td>" if size is None else f"<td {_heat(1 + max(size, 0))}>{escape(text)}</td>"
        for size, text in zip(sizes, words.summary_cells(outcome), strict=True)
    )


def _shares(outcome: FairnessResult, seat: PlayerSetup) -> str:
    return "".join(
        f'<td {_heat(share)} title="{reach_text(range_m)}">{percent(share)}</td>'
        for share, range_m in zip(outcome.shares(seat), outcome.ranges[seat], strict=False)
    )


def _gains(trick: str, outcome: FairnessResult, seat: PlayerSetup) -> str:
    return "".join(
        f"<td {_heat(1 + gain) if gain > TOLERANCE else ''}>{escape(words.size_text(gain, '+'))}</td>"
        for gain in getattr(outcome.tricks[seat], trick)
    )


def _lies(outcomes: Sequence[FairnessResult]) -> str:
    parts = []
    for outcome in outcomes:
        told = {seat.display: monitor_text(each.declared) for seat, each in outcome.tricks.items() if each.declared}
        parts += [f"<h3>What to declare under {escape(outcome.model.id)}</h3>{definitions(told)}"] * bool(told)
    return "".join(parts)


def fairness_text(outcomes: Sequence[FairnessResult]) -> str:
    plan = outcomes[0].plan
    ranked = words.in_rank(outcomes)
    summary = [["Model", *words.SUMMARY_HEADINGS], *([each.model.id, *words.summary_cells(each)] for each in ranked)]
    sections = [
        wrapped(words.headline(outcomes), *words.verdict(outcomes)),
        aligned(summary, left=(0, 3)),
        defined(words.summary_key(plan)),
        *map(wrapped, imitations([each.model for each in ranked])),
        wrapped(words.SHARES_KEY),
        *(
            _by_display_text(words.view_title(plan, view), ranked, plan.seats_in(view), _shares_text)
            for view in plan.views
        ),
        _by_display_text(
            f"{words.tricks_title(plan)}: percent gained by half resolution / zoom / a lie",
            ranked,
            plan.seats_in(plan.views[0]),
            _gains_text,
        ),
        defined(words.conditions(outcomes) | words.display_key(plan)),
        wrapped(CAVEAT),
    ]
    return "\n".join(sections)


def _shares_text(outcome: FairnessResult, seat: PlayerSetup) -> str:
    return "/".join(percent(share).removesuffix("%").rjust(3) for share in outcome.shares(seat))


def _gains_text(outcome: FairnessResult, seat: PlayerSetup) -> str:
    gains = (max(getattr(outcome.tricks[seat], trick)) for trick in TRICKS)
    return "/".join(words.size_text(gain).removesuffix("%").rjust(3) for gain in gains)


def _by_display_text(
    title: str,
    outcomes: Sequence[FairnessResult],
    seats: Sequence[PlayerSetup],
    cell: Callable[[FairnessResult, PlayerSetup], str],
) -> str:
    """Models down and displays across, in as many tables as fit the page."""

    def table(some: Sequence[PlayerSetup]) -> str:
        heads = [["", *(seat.display for seat in some)], ["", *(seat.screen.fov_text for seat in some)]]
        return aligned([*heads, *([each.model.id, *(cell(each, seat) for seat in some)] for each in outcomes)])

    groups = [[seats[0]]]
    for seat in seats[1:]:
        if max(map(len, table([*groups[-1], seat]).splitlines())) > WIDTH:
            groups.append([])
        groups[-1].append(seat)
    return wrapped(title) + "\n".join(map(table, groups))
