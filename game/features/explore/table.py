"""This module tabulates each model's scale, contrast and dot at chosen ranges, for `table` and the Python API."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from operator import itemgetter
from typing import TypedDict

import numpy as np

from ...arguments import checks
from ...arguments.checks import IdOrPath
from ...arguments.files import load_model
from ...arguments.screens import ScreenSetup, as_setup
from ...core.units import NM_M, Distance, exact_length_text
from ...documents.model import Block, DataColumn, DataTable, Document, Lines, Paragraph
from ...models.model import Model, ModelInputs
from ...models.sims import origin_notes
from ...optics.screen import Screen
from ...optics.settings import assumption_text, monitor_text
from ...world.level import UNLIMITED_VISIBILITY_M

DEFAULT_RANGES_M = tuple(range_nm * NM_M for range_nm in (0.25, 0.5, 1, 2, 3, 5, 8, 12))
# Text in metric units uses these round numbers instead.
METRIC_RANGES_M = (500, 1000, 2000, 4000, 6000, 10_000, 15_000, 20_000)


class TableEntry(TypedDict):
    """Holds one model's outputs at one range. `published` is the formula's scale before any guard clamps it."""

    model: str
    range_m: float
    published: float
    scale: float
    contrast: float
    dot_px: float
    dot_opacity: float


def tabulate(
    model: Model | IdOrPath,
    ranges_m: Iterable[float],
    screen: ScreenSetup | str | None = None,
    *,
    visibility_m: float = math.inf,
) -> list[TableEntry]:
    """Return a dict of the model's outputs at each range, for an F-16 on the view axis.

    The keys are model, range_m, scale, contrast, dot_px, dot_opacity, and published, which is the scale with no guard.
    """
    given = checks.sequence("ranges_m", ranges_m, "a list or an array of ranges")
    ranges_m = [checks.quantity("ranges_m", each, Distance) for each in given]
    return scale_table([load_model(model)], ranges_m, as_setup(screen).projection, checks.visibility(visibility_m))


def scale_table(
    models: Sequence[Model], ranges_m: Sequence[float], screen: Screen, visibility_m: float = UNLIMITED_VISIBILITY_M
) -> list[TableEntry]:
    """Return an entry for each model at each range, for an aircraft on the view axis, ordered by model."""
    inputs = replace(ModelInputs.on_axis(np.array(ranges_m, float), screen), visibility_m=float(visibility_m))
    entries = []
    for model in models:
        published = model.unclamped_scale(inputs)
        outputs = model.apply(inputs)
        entries += [
            TableEntry(
                model=model.id,
                range_m=float(range_m),
                published=float(published[i]),
                scale=float(outputs.scale[i]),
                contrast=float(outputs.contrast[i]),
                dot_px=float(outputs.dot_px[i]),
                dot_opacity=float(outputs.dot_opacity[i]),
            )
            for i, range_m in enumerate(ranges_m)
        ]
    return entries


def table_document(
    entries: Sequence[TableEntry],
    models: Sequence[Model],
    ranges_m: Sequence[float],
    screen: Screen,
    visibility_m: float,
) -> Document:
    """Return a table of scales, with a row for each model and a column for each range.

    Contrast and dots follow in the same columns, for the models that have them.
    """
    by_model = [entries[first : first + len(ranges_m)] for first in range(0, len(entries), len(ranges_m))]
    rows = [[each[0]["model"], *map(_scale_cell, each)] for each in by_model]
    any_clamped = any("(" in cell for row in rows for cell in row[1:])
    blanks = [""] * len(ranges_m)
    for title, cell, applies in _EXTRA_ROWS:
        if extra := [[each[0]["model"], *map(cell, each)] for each in by_model if any(map(applies, each))]:
            rows += [["", *blanks], [title, *blanks], *extra]
    headings = ["model", *(exact_length_text(range_m, gap=" ") for range_m in ranges_m)]
    columns = [
        DataColumn[list[str]](heading, itemgetter(index), align_left=index == 0)
        for index, heading in enumerate(headings)
    ]

    title = f"Scale at {screen} ({monitor_text(screen.monitor)})"
    if visibility_m != UNLIMITED_VISIBILITY_M:
        title += f", visibility {exact_length_text(visibility_m, gap=' ')}"
    blocks: list[Block] = [Lines(title), DataTable(columns, rows)]
    if any_clamped:
        blocks.append(Lines("In brackets: the published value, where a guard changes it."))
    blocks += map(Paragraph, origin_notes(models))
    if screen.monitor.assumed:
        blocks.append(Lines(assumption_text(screen.monitor)))
    return Document(blocks)


def _has_dot(entry: TableEntry) -> bool:
    return entry["dot_px"] * entry["dot_opacity"] > 0


# Each group of extra rows has a title, a function that formats a cell, and a test of whether to list a model.
_EXTRA_ROWS: tuple[tuple[str, Callable[[TableEntry], str], Callable[[TableEntry], bool]], ...] = (
    ("Contrast", lambda entry: f"{entry['contrast']:.2f}", lambda entry: entry["contrast"] != 1),
    ("Dot side, px", lambda entry: f"{entry['dot_px']:.2f}", _has_dot),
    ("Dot opacity", lambda entry: f"{entry['dot_opacity']:.2f}", _has_dot),
)


def _scale_cell(entry: TableEntry) -> str:
    """Return the scale as text, with the published value in brackets before it if a guard clamped it."""
    published = f"{entry['published']:.2f}"
    applied = f"{entry['scale']:.2f}"
    return applied if published == applied else f"({published}) {applied}"
