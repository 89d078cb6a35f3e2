"""tallysim results"""

import argparse

from ..reports.history import entries, history_csv, history_text
from ..training.answers import read_answers
from ..training.drill.results import gather
from ..training.hunt.scores import gather_scores
from .shared.options import add_export, as_json, export
from .shared.output import tell
from .shared.progress import progress


def configure(parser: argparse.ArgumentParser) -> None:
    add_export(parser, "text", "csv", "json")


def run(args: argparse.Namespace) -> str | None:
    with progress("Reading your answers"):
        lines = read_answers(tell)
        results, scores = gather(lines), gather_scores(lines)
    if not (results or scores):
        tell("There are no results yet. Play a round with the hunt or drill command.")
    writers = {
        "text": lambda: history_text(results, scores),
        "csv": lambda: history_csv(results, scores),
        "json": lambda: as_json(entries(results, scores)),
    }
    return export(args, {form: progress("Fitting your results")(write) for form, write in writers.items()})
