"""Past results as records for export, and as a table to read."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypedDict

from ..core.errors import InputError, one_line
from ..models.catalogue import BUILT_IN
from ..models.namesakes import file_tags
from ..models.own_model import load_model
from ..optics.settings import monitor_text
from ..training.answers import Source
from ..training.estimate import COVERAGE
from ..training.results import Result, personal_bests
from .records import aligned


class Entry(TypedDict):
    task: str
    model: str
    trials: int
    threshold_m: float | None
    low_m: float | None
    high_m: float | None
    verdict: str
    best: bool
    right: int
    planned: int
    finished: bool
    started: str
    round: str
    seed: int
    aircraft: str
    visibility_m: float
    width_px: int
    height_px: int
    fov_deg: float
    diagonal_m: float
    distance_m: float
    sky_cd_m2: float
    pixel_arcmin: float
    fingerprint: str | None
    current: bool | None


def entries(results: Sequence[Result]) -> list[Entry]:
    bests = set(personal_bests(results).values())
    sources = {result.first.source for result in results}
    tags, today = file_tags(sources, BUILT_IN), {source: _fingerprint_today(source) for source in sources}
    return [_entry(each, each in bests, tags.get(each.first.source), today[each.first.source]) for each in results]


def _fingerprint_today(source: Source) -> str | None:
    """None if the model is gone, or broken."""
    model_id, file = source
    try:
        model = load_model(Path(file)) if file else BUILT_IN.get(model_id)
    except (InputError, OSError, ValueError):
        return None
    return model.fingerprint if model else None


def _entry(result: Result, best: bool, tag: str | None, today: str | None) -> Entry:
    first, estimate = result.first, result.estimate
    threshold_m, low_m, high_m = (
        round(range_m, 1) if estimate.has_figure else None
        for range_m in (estimate.threshold_m, estimate.low_m, estimate.high_m)
    )
    return Entry(
        task=first.task,
        model=tag or first.model,
        trials=len(result.answers),
        threshold_m=threshold_m,
        low_m=low_m,
        high_m=high_m,
        verdict=estimate.verdict,
        best=best,
        right=result.right,
        planned=first.planned,
        finished=result.finished,
        started=first.at.isoformat(),
        round=first.round,
        seed=first.seed,
        aircraft=first.aircraft,
        visibility_m=first.visibility_m,
        width_px=first.size_px[0],
        height_px=first.size_px[1],
        fov_deg=first.fov_deg,
        diagonal_m=round(first.diagonal_m, 4),
        distance_m=round(first.distance_m, 4),
        sky_cd_m2=first.sky_cd_m2,
        pixel_arcmin=round(first.screen.pixel_arcmin, 3),
        fingerprint=first.model_fingerprint,
        current=first.model_fingerprint == today if first.model_fingerprint and today else None,
    )


def history_text(results: Sequence[Result]) -> str:
    interval = f"{COVERAGE:.0%} interval"
    rows = [["Started", "Task", "Model", "Formula", "Trials", "Range", interval, "Screen", "Monitor", "Note"]]
    for result, entry in zip(results, entries(results), strict=True):
        first = result.first
        notes = {
            "best": entry["best"],
            "earlier formula": entry["current"] is False,
            "unfinished": not result.finished,
            "too short": result.estimate.verdict == "short",
        }
        rows.append(
            [
                f"{first.at:%Y-%m-%d %H:%M}",
                first.task,
                one_line(entry["model"]),
                one_line(first.model_fingerprint or "unknown"),
                f"{len(result.answers)}/{first.planned}",
                result.figure,
                result.interval,
                str(first.screen),
                monitor_text(first.screen.monitor),
                ", ".join(note for note, true in notes.items() if true),
            ]
        )
    return aligned(rows, left=(0, 1, 2, 3, 7, 8, 9))
