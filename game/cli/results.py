"""tallysim results"""

import argparse
from pathlib import Path

from ..core.errors import InputError
from ..reports.history import Entry, entries, history_text
from ..reports.records import as_csv
from ..training.answers import answers_path, read_answers
from ..training.results import gather
from .options import add_export, as_json, export, tell
from .progress import progress


def configure(parser: argparse.ArgumentParser) -> None:
    add_export(parser, "text", "csv", "json")


def run(args: argparse.Namespace) -> str | None:
    if args.out and _is_the_history(args.out):
        raise InputError(f"{args.out}: is where the drill keeps your answers. Give --out another name.")
    with progress("Reading your answers"):
        results = gather(read_answers(tell))
    if not results:
        tell("There are no results yet. Play a round with the drill command.")
    writers = {
        "text": lambda: history_text(results),
        "csv": lambda: as_csv(list(Entry.__annotations__), entries(results)),
        "json": lambda: as_json(entries(results)),
    }
    return export(args, {form: progress("Fitting your results")(write) for form, write in writers.items()})


def _is_the_history(path: Path) -> bool:
    try:
        return path.samefile(answers_path())
    except OSError:
        return False
