"""This module is the command `fairness`, which shows the displays that each model favours and what cheating gains."""

import argparse
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial

from ...arguments.numbers import parse_percentage
from ...arguments.options import (
    add_haze,
    add_models,
    choice_type,
    distinct_models,
    option_type,
    parse_display_id,
    whole_number_type,
)
from ...arguments.output_options import add_export, export, export_format
from ...arguments.target_options import add_target
from ...core.errors import InputError
from ...documents.html import as_html
from ...documents.output import FailedChecks, as_json, finish_with_progress, print_message
from ...documents.text import as_text
from ...models.catalogue import all_models
from ...optics.displays import DISPLAYS
from ...optics.screen import parse_fov
from ...visibility.target import BACKGROUNDS, distinct_backgrounds
from .data import fairness_csv, fairness_data
from .document import fairness_document
from .measurement import FairnessRun
from .plan import DEFAULT_DISPLAYS, FairnessPlan
from .result import FairnessResult
from .summary import failed_checks
from .workers import MAX_WORKERS, available_cores

_WRITERS: dict[str, Callable[[Sequence[FairnessResult]], str]] = {
    "text": lambda results: as_text(fairness_document(results)),
    "csv": fairness_csv,
    "json": lambda results: as_json(fairness_data(results)),
    "html": lambda results: as_html(fairness_document(results)),
}


def _parse_displays(text: str) -> list[str]:
    """Return a list of the one display id that the text names, or of every id for "all"."""
    return list(DISPLAYS) if text.strip().lower() == "all" else [parse_display_id(text)]


def configure(parser: argparse.ArgumentParser) -> None:
    add_models(parser, "all")
    about = f"repeat for more, or give all (default: {', '.join(DEFAULT_DISPLAYS)}). Ready-made: {', '.join(DISPLAYS)}"
    parser.add_argument("--display", type=option_type(_parse_displays), action="extend", metavar="D", help=about)
    about = (
        "horizontal, of the whole picture; repeat for more (default: 60 and 90 on each monitor, or on the middle one "
        "of a row). A headset keeps its own"
    )
    parser.add_argument("--fov", type=option_type(parse_fov), action="append", metavar="DEG", help=about)
    about = "repeat for more (default: the sky, with farmland shown but not counted); land is farmland"
    parser.add_argument(
        "--background", type=choice_type(BACKGROUNDS), action="append", metavar="|".join(BACKGROUNDS), help=about
    )
    add_target(parser, "side", "20nm")
    add_haze(parser)
    add_export(parser, *_WRITERS)
    about = "processes to use (default: one for each core)"
    parser.add_argument("--jobs", type=whole_number_type(1, MAX_WORKERS), metavar="N", help=about)
    group = parser.add_argument_group("checks", "The exit code is 3 if any model is outside one of these.")
    for option, about in {
        "--within": "every range is this near to a real pilot's",
        "--spread-within": "no display sees farther than another by more than this",
        "--gain-within": "half resolution, zoom and lies each gain no more than this",
    }.items():
        group.add_argument(option, type=option_type(parse_percentage), metavar="10%", help=about)


def run(args: argparse.Namespace) -> str | FailedChecks | None:
    models = distinct_models(args.model or all_models(print_message))
    displays = list(dict.fromkeys(args.display or DEFAULT_DISPLAYS))
    fovs_deg = list(dict.fromkeys(args.fov or ()))
    backgrounds = distinct_backgrounds(args.background or ())
    plan = FairnessPlan(models, args.aircraft, args.aspect, args.visibility, args.haze, displays, fovs_deg, backgrounds)
    measuring = FairnessRun(plan)
    limits = {"worst": args.within, "spread": args.spread_within, "gain": args.gain_within}
    faults: list[InputError] = []

    def on_fault(error: InputError) -> None:
        # A model whose formulas fail is skipped only if the user did not name it, and if leaving it out cannot make a
        # check pass.
        if args.model or any(limit is not None for limit in limits.values()):
            raise error
        faults.append(error)

    export_format(args, _WRITERS)  # An unsuitable file extension is refused before the work.
    with closing(measuring.job(args.jobs or available_cores(), on_fault)) as job:
        results = finish_with_progress(job, "Measuring", lambda: measuring.share_done)
    for error in faults:
        print_message(f"{error} It is left out.")
    output = export(args, {name: partial(write, results) for name, write in _WRITERS.items()})
    reasons = list(failed_checks(results, limits))
    return FailedChecks(output, reasons) if reasons else output
