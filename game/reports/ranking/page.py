"""The report as one page that needs no other file, no script and no network."""

import base64
from collections.abc import Sequence
from html import escape

import pygame

from ... import __version__
from ...render.pixels import png
from ...study.ranking import TOLERANCE, Case, Standing, is_match
from ...ui.chart import Chart, Series
from ..sheet import MOST_MODELS, make_sheet
from . import words
from .style import STYLE

_CHART_PX, _CHART_TEXT_PX = (2080, 1080), 26  # shown at half size, to stay sharp on dense screens
_TASKS = ("Detect", "Aspect")
_FULL_BAR = 2.0  # the share that fills a bar, which puts the real eye in the middle


def report_html(case: Case, standings: Sequence[Standing]) -> str:
    shown = [each.model for each in standings[:MOST_MODELS]]
    series = tuple(Series(model, case.screen, model.name) for model in shown)
    chart = Chart(_CHART_PX, series, "scale", case.airframe.span_m, _CHART_TEXT_PX).surface
    visibility_m = None if case.haze_mode == "off" else case.visibility_m
    sheet = make_sheet(shown, case.airframe, case.aspect, case.screen, visibility_m=visibility_m)
    real = zip(_TASKS, map(words.reach_text, case.real[:2]), strict=True)
    real_cells = "".join(f'<td data-label="{task}">{reach}</td>' for task, reach in real)
    headings = "".join(f"<th>{heading}</th>" for heading in ("Model", *_TASKS, *words.COST_HEADINGS))
    no_flaws = "" if any(map(words.flaws, standings)) else words.NO_FLAWS
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Tally report · {case.screen}</title>
<style>{STYLE}</style>
</head>
<body>
<header>
<p class="brand">Tally · which model is right for this screen?</p>
<h1>{escape(words.headline(standings))}</h1>
<p class="verdict">{escape(" ".join(words.verdict(case, standings)))}</p>
{_definitions(words.conditions(case))}
<p class="caveat">{escape(words.CAVEAT)}</p>
</header>
<main>
<h2>Ranking and costs</h2>
<p>{escape(words.RANKING_KEY)} The line across each bar is the real eye. {no_flaws}</p>
<table>
<thead><tr><td></td>{headings}</tr></thead>
<tbody>
<tr class="real"><td></td><th scope="row">Real eye</th>{real_cells}<td colspan="4"></td></tr>
{"".join(_row(rank, each) for rank, each in enumerate(standings, 1))}</tbody>
</table>
{_definitions(words.cost_key(case))}
<h2>How much each model enlarges</h2>
<p>Scale against range. A model that works by dots or contrast alone stays at 1.</p>
{_picture(chart, "chart", "A chart of each model's scale against range")}
<h2>The pixels</h2>
<p>The aircraft as the game draws it on this screen (any haze is in rows), with models down and ranges across.</p>
{_picture(sheet, "sheet", "The aircraft under each model at several ranges, enlarged pixel by pixel")}
</main>
<footer>Made by Tally {__version__}.</footer>
</body>
</html>
"""


def _definitions(meanings: dict[str, str]) -> str:
    items = (f"<div><dt>{escape(term)}</dt><dd>{escape(meaning)}</dd></div>" for term, meaning in meanings.items())
    return f"<dl>{''.join(items)}</dl>"


def _row(rank: int, standing: Standing) -> str:
    model = standing.model
    flaws = "".join(f'<small class="flaw">{flaw}</small>' for flaw in words.flaws(standing))
    bars = "".join(map(_bar, _TASKS, standing.ranges, standing.shares))
    costs = zip(words.COST_HEADINGS, words.cost_cells(standing), strict=True)
    cost_cells = "".join(f'<td class="cost" data-label="{heading}">{cell}</td>' for heading, cell in costs)
    return (
        f'<tr><td class="rank">{rank}</td><th scope="row">{escape(model.name)} <code>{escape(model.id)}</code>'
        f"<small>{escape(model.summary)}</small>{flaws}</th>{bars}{cost_cells}</tr>\n"
    )


def _bar(label: str, range_m: float, share: float) -> str:
    kind = "match" if is_match(share) else "short" if share < 1 - TOLERANCE else "long"
    return (
        f'<td class="range {kind}" data-label="{label}"><div class="figures">{words.reach_text(range_m)} '
        f"<b>{words.percent(share)}</b></div>"
        f'<div class="bar"><i style="width:{min(share / _FULL_BAR, 1):.1%}"></i></div></td>'
    )


def _picture(surface: pygame.Surface, kind: str, description: str) -> str:
    data = base64.b64encode(png(surface)).decode()
    return f'<figure class="{kind}" tabindex="0"><img alt="{description}" src="data:image/png;base64,{data}"></figure>'
