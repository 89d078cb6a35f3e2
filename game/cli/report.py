"""tallysim report"""

import argparse
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from ..core.errors import InputError
from ..models.catalogue import all_models, told_apart
from ..models.model import Model
from ..reports.ranking.data import report_csv, report_data
from ..reports.ranking.page import report_html
from ..reports.ranking.terminal import report_text
from ..study.ranking import Case, Standing, ranked
from ..study.specimen import BACKGROUNDS
from .options import add_choice, add_export, add_models, add_screen, as_json, export, screen_from, tell
from .specimen_options import add_specimen

_WRITERS: dict[str, Callable[[Case, Sequence[Standing]], str]] = {
    "text": report_text,
    "csv": report_csv,
    "json": lambda case, standings: as_json(report_data(case, standings)),
    "html": report_html,
}


def configure(parser: argparse.ArgumentParser) -> None:
    add_specimen(parser, "side", "20nm")
    add_choice(parser, "--haze", "rows", "smooth", "off", about="as the game draws it; the real eye's is always smooth")
    add_choice(parser, "--background", *BACKGROUNDS, about="what lies behind the aircraft")
    add_models(parser, "all")
    add_export(parser, *_WRITERS)
    add_screen(parser)


def run(args: argparse.Namespace) -> str | None:
    case = Case(args.aircraft, args.aspect, args.visibility, args.haze, screen_from(args), args.background)
    models = list({(model.id, model.path): model for model in told_apart(args.model or all_models(tell))}.values())
    standings = _judge(case, models, skip_faulty=not args.model)
    return export(args, {name: partial(write, case, ranked(standings)) for name, write in _WRITERS.items()})


def _judge(case: Case, models: Sequence[Model], skip_faulty: bool) -> list[Standing]:
    standings = []
    for number, model in enumerate(models, 1):
        try:
            with _progress(f"Measuring model {number} of {len(models)}"):
                standings.append(case.judge(model))
        except InputError as error:
            if not skip_faulty:
                raise
            tell(f"{error} It is left out.")
    return standings


@contextmanager
def _progress(line: str) -> Iterator[None]:
    """Shows a line on a terminal while the block runs, then wipes it."""
    if not sys.stderr.isatty():
        yield
        return
    print(line, end="\r", file=sys.stderr, flush=True)
    try:
        yield
    finally:
        print(" " * len(line), end="\r", file=sys.stderr, flush=True)
