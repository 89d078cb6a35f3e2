"""Past results as records for export, and as a table to read."""

from collections.abc import Sequence
from typing import TypedDict

from ..errors import one_line
from ..vision.settings import monitor_text
from .estimate import COVERAGE
from .records import aligned
from .results import Result, personal_bests


class Entry(TypedDict):
    task: str
    model: str
    trials: int
    threshold_m: float
    low_m: float
    high_m: float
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


def entries(results: Sequence[Result]) -> list[Entry]:
    bests = personal_bests(results).values()
    return [_entry(result, result in bests) for result in results]


def _entry(result: Result, best: bool) -> Entry:
    first, estimate = result.first, result.estimate
    return Entry(
        task=first.task,
        model=first.model,
        trials=len(result.answers),
        threshold_m=round(estimate.threshold_m, 1),
        low_m=round(estimate.low_m, 1),
        high_m=round(estimate.high_m, 1),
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
    )


def history_text(results: Sequence[Result]) -> str:
    bests = personal_bests(results).values()
    rows = [["Started", "Task", "Model", "Trials", "Range", f"{COVERAGE:.0%} interval", "Screen", "Monitor", "Note"]]
    for result in results:
        first = result.first
        notes = {
            "best": result in bests,
            "unfinished": not result.finished,
            "too short": result.estimate.verdict == "short",
        }
        rows.append(
            [
                f"{first.at:%Y-%m-%d %H:%M}",
                first.task,
                one_line(first.model),
                f"{len(result.answers)}/{first.planned}",
                result.figure,
                result.interval,
                str(first.screen),
                monitor_text(first.screen.monitor),
                ", ".join(note for note, true in notes.items() if true),
            ]
        )
    return aligned(rows, left=(0, 1, 2, 6, 7, 8))
