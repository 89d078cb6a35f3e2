"""Past results as records for export, and as a table to read."""

import argparse
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from ...arguments.output_options import add_export, export
from ...core.errors import InputError, one_line
from ...documents.output import as_csv, as_json, print_message, show_progress
from ...documents.text import align_columns
from ...models.catalogue import BUILT_IN, disambiguating_suffixes
from ...models.model_file import load_model_file
from ...optics.settings import monitor_text
from .answers import Answer, Setting, Sighting, Source, read_answers
from .drill.results import Result, gather, personal_bests
from .drill.staircase import COVERAGE
from .hunt.scores import Score, best_scores, gather_scores, replays, standings

DRILL_KEYS = (
    *("task", "model", "trials", "threshold_m", "low_m", "high_m", "verdict", "best", "right", "planned", "finished"),
    *("started", "round", "seed", "aircraft", "visibility_m", "width_px", "height_px", "fov_deg", "diagonal_m"),
    *("distance_m", "sky_cd_m2", "pixel_arcmin", "fingerprint", "current"),
)
_HUNT_KEYS = "stage", "points", "stars", "found", "wrong_clicks", "standing", "replayed"
_STANDINGS = {"better": "served better", "tied": "cannot be told apart", "worse": "served worse"}
_ENCOUNTER_KEYS = "match", "range_m", "ended_m", "zoomed", "wrong_clicks", "target", "answer", "answer_m", "points"


class _Names:
    """How each model of a history is called, and what its formula is today."""

    def __init__(self, settings: Iterable[Setting]) -> None:
        sources = {each.source for each in settings}
        self._tags = disambiguating_suffixes(sources, BUILT_IN)
        self._today = {source: _fingerprint_today(source) for source in sources}

    def entry(self, first: Answer | Sighting, **outcome: Any) -> dict[str, Any]:
        """With all of DRILL_KEYS, in their order, and then any others."""
        today = self._today[first.source]
        setting = {
            "task": first.task,
            "model": self._tags.get(first.source) or first.model,
            "planned": first.planned,
            "started": first.at.isoformat(),
            "round": first.round,
            "seed": first.seed,
            "aircraft": first.aircraft,
            "visibility_m": first.visibility_m,
            "width_px": first.size_px[0],
            "height_px": first.size_px[1],
            "fov_deg": first.fov_deg,
            "diagonal_m": round(first.diagonal_m, 4),
            "distance_m": round(first.distance_m, 4),
            "sky_cd_m2": first.sky_cd_m2,
            "pixel_arcmin": round(first.screen.pixel_arcmin, 3),
            "fingerprint": first.model_fingerprint,
            "current": first.model_fingerprint == today if first.model_fingerprint and today else None,
        }
        return dict.fromkeys(DRILL_KEYS) | setting | outcome


def _fingerprint_today(source: Source) -> str | None:
    """None if the model is gone, or broken."""
    model_id, file = source
    try:
        model = load_model_file(Path(file)) if file else BUILT_IN.get(model_id)
    except (InputError, OSError, ValueError):
        return None
    return model.fingerprint if model else None


def entries(results: Sequence[Result], scores: Sequence[Score] = ()) -> list[dict[str, Any]]:
    """The drill's, and then the hunt's."""
    names = _Names([*(each.first for each in results), *(each.first for each in scores)])
    bests = set(personal_bests(results).values())
    return [*(_drill_entry(each, each in bests, names) for each in results), *_hunt_entries(scores, names)]


def _drill_entry(result: Result, best: bool, names: _Names) -> dict[str, Any]:
    estimate = result.estimate
    ranges_m = {"threshold_m": estimate.threshold_m, "low_m": estimate.low_m, "high_m": estimate.high_m}
    return names.entry(
        result.first,
        **{key: round(range_m, 1) for key, range_m in ranges_m.items() if estimate.has_figure},
        trials=len(result.answers),
        verdict=estimate.verdict,
        best=best,
        right=result.right,
        finished=result.finished,
    )


def _hunt_entries(scores: Sequence[Score], names: _Names) -> list[dict[str, Any]]:
    sorties: dict[str, list[Score]] = {}
    for score in scores:
        sorties.setdefault(score.first.round, []).append(score)
    placed = {score: standing for sortie in sorties.values() for score, standing in standings(sortie).items()}
    bests = set(best_scores(scores).values())
    replayed = replays(scores)
    return [
        names.entry(
            score.first,
            trials=len(score.sightings),
            threshold_m=score.median_m,
            verdict=score.verdict,
            best=score in bests,
            right=sum(each.right for each in score.sightings),
            finished=score.finished,
            stage=score.first.stage,
            points=score.points,
            stars=score.stars,
            found=len(score.found_m),
            wrong_clicks=sum(each.wrong_clicks for each in score.sightings),
            standing=placed.get(score),
            replayed=score.first.round in replayed,
            encounters=[{key: getattr(each, key) for key in _ENCOUNTER_KEYS} for each in score.sightings],
        )
        for score in scores
    ]


def history_csv(results: Sequence[Result], scores: Sequence[Score]) -> str:
    """The hunt's columns come last, and only if there are hunts."""
    keys = (*DRILL_KEYS, *_HUNT_KEYS) if scores else DRILL_KEYS
    return as_csv(keys, (dict.fromkeys(keys) | entry for entry in entries(results, scores)))


def history_text(results: Sequence[Result], scores: Sequence[Score] = ()) -> str:
    """A table for the drill, and one for the hunt."""
    listed = entries(results, scores)
    tables = [_drill_text(results, listed[: len(results)])] if results or not scores else []
    return "\n".join(tables + ([_hunt_text(scores, listed[len(results) :])] if scores else []))


def _row(first: Setting, entry: dict[str, Any], what: str, figures: Sequence[str], notes: dict[str, bool]) -> list[str]:
    usual = {"best": entry["best"], "earlier formula": entry["current"] is False, "unfinished": not entry["finished"]}
    return [
        f"{first.at:%Y-%m-%d %H:%M}",
        *map(one_line, (what, entry["model"], first.model_fingerprint or "unknown")),
        *figures,
        str(first.screen),
        monitor_text(first.screen.monitor),
        ", ".join(note for note, true in (usual | notes).items() if true),
    ]


def _hunt_text(scores: Sequence[Score], listed: Sequence[dict[str, Any]]) -> str:
    rows = [["Started", "Hunt", "Model", "Formula", "Found", "Half by", "Points", "Stars", "Screen", "Monitor", "Note"]]
    for score, entry in zip(scores, listed, strict=True):
        figures = f"{len(score.found_m)}/{len(score.sightings)}", score.figure, str(score.points), str(score.stars)
        notes = {words: entry["standing"] == standing for standing, words in _STANDINGS.items()}
        notes["seed played before"] = entry["replayed"]
        rows.append(_row(score.first, entry, score.first.stage, figures, notes))
    return align_columns(rows, left=(0, 1, 2, 3, 8, 9, 10))


def _drill_text(results: Sequence[Result], listed: Sequence[dict[str, Any]]) -> str:
    interval = f"{COVERAGE:.0%} interval"
    rows = [["Started", "Task", "Model", "Formula", "Trials", "Range", interval, "Screen", "Monitor", "Note"]]
    for result, entry in zip(results, listed, strict=True):
        first = result.first
        notes = {"too short": result.estimate.verdict == "short"}
        figures = f"{len(result.answers)}/{first.planned}", result.figure, result.interval
        rows.append(_row(first, entry, first.task, figures, notes))
    return align_columns(rows, left=(0, 1, 2, 3, 7, 8, 9))


def configure(parser: argparse.ArgumentParser) -> None:
    add_export(parser, "text", "csv", "json")


def run(args: argparse.Namespace) -> str | None:
    with show_progress("Reading your answers"):
        lines = read_answers(print_message)
        results = gather(lines)
        scores = gather_scores(lines)
    if not (results or scores):
        print_message("There are no results yet. Play a round with the hunt or drill command.")
    writers = {
        "text": lambda: history_text(results, scores),
        "csv": lambda: history_csv(results, scores),
        "json": lambda: as_json(entries(results, scores)),
    }
    return export(args, {form: show_progress("Fitting your results")(write) for form, write in writers.items()})
