"""The report for a terminal."""

import textwrap
from collections.abc import Sequence

from ...study.ranking import Case, Standing
from ..records import aligned
from . import words

_WIDTH = 100


def report_text(case: Case, standings: Sequence[Standing]) -> str:
    rows = [
        ["", "Model", "Detect", "", "Aspect", "", *words.COST_HEADINGS],
        ["", "real eye", words.reach_text(case.real.detect_m), "", words.reach_text(case.real.aspect_m), *[""] * 5],
    ]
    for rank, each in enumerate(standings, 1):
        figures = zip(map(words.reach_text, each.ranges[:2]), map(words.percent, each.shares), strict=True)
        rows.append([str(rank), each.model.id, *(cell for pair in figures for cell in pair), *words.cost_cells(each)])
    flaws = [f"{each.model.id}: {flaw}" for each in standings for flaw in words.flaws(each)]
    sections = [
        _wrapped(words.headline(standings), " ".join(words.verdict(case, standings))),
        aligned(list(words.conditions(case).items()), left=(0, 1)),
        aligned(rows, left=(1,)),
        _wrapped(*flaws or [words.NO_FLAWS]),
        _wrapped(words.RANKING_KEY),
        aligned(list(words.cost_key(case).items()), left=(0, 1)),
        _wrapped(words.CAVEAT),
    ]
    return "\n".join(sections)


def _wrapped(*paragraphs: str) -> str:
    return "".join(textwrap.fill(each, _WIDTH) + "\n" for each in paragraphs)
