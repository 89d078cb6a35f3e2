"""tallysim fairness"""

import argparse
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from functools import cache, partial
from typing import TypeVar

from ...arguments.options import (
    add_export,
    add_haze,
    add_models,
    as_json,
    checked,
    display_id,
    distinct,
    export,
    one_of,
    whole_number,
)
from ...arguments.target_options import add_specimen
from ...core.errors import InputError, quoted
from ...documents.html import as_html
from ...documents.output import Failed, finish_in_view, tell
from ...documents.text import as_text
from ...models.catalogue import all_models
from ...optics.displays import DISPLAYS
from ...optics.screen import parse_fov
from ...visibility.target import BACKGROUNDS
from .data import fairness_csv, fairness_data
from .document import fairness_document
from .measurement import MOST_WORKERS, Measuring, cores
from .plan import USUAL_DISPLAYS, Plan
from .result import FairnessResult
from .summary import failures

Item = TypeVar("Item")

_WRITERS: dict[str, Callable[[Sequence[FairnessResult]], str]] = {
    "text": lambda outcomes: as_text(fairness_document(outcomes)),
    "csv": fairness_csv,
    "json": lambda outcomes: as_json(fairness_data(outcomes)),
    "html": lambda outcomes: as_html(fairness_document(outcomes)),
}


def _limit(text: str) -> float:
    """With no sign, 0.1 could be a tenth or a thousandth.

    >>> _limit("10%"), _limit(" 7.5 % ")
    (0.1, 0.075)
    """
    if not (found := re.fullmatch(r"\s*([0-9]{1,6}(?:\.[0-9]{0,20})?|\.[0-9]{1,20})\s*%\s*", text)):
        raise InputError(f"{quoted(text)} will not do. Give a percentage with its sign, such as 10%.")
    return float(f"{found[1]}e-2")


def _displays(text: str) -> list[str]:
    return list(DISPLAYS) if text.strip().lower() == "all" else [display_id(text)]


def configure(parser: argparse.ArgumentParser) -> None:
    add_models(parser, "all")
    about = f"repeat for more, or give all (default: {', '.join(USUAL_DISPLAYS)}). Ready-made: {', '.join(DISPLAYS)}"
    parser.add_argument("--display", type=checked(_displays), action="extend", metavar="D", help=about)
    about = (
        "horizontal, of the whole picture; repeat for more (default: 60 and 90 on each monitor, or on the middle one "
        "of a row). A headset keeps its own"
    )
    parser.add_argument("--fov", type=checked(parse_fov), action="append", metavar="DEG", help=about)
    about = "repeat for more (default: the sky, with land shown but not counted)"
    parser.add_argument(
        "--background", type=one_of(BACKGROUNDS), action="append", metavar="|".join(BACKGROUNDS), help=about
    )
    add_specimen(parser, "side", "20nm")
    add_haze(parser)
    add_export(parser, *_WRITERS)
    about = "processes to use (default: one for each core)"
    parser.add_argument("--jobs", type=whole_number(1, MOST_WORKERS), metavar="N", help=about)
    group = parser.add_argument_group("checks", "The exit code is 3 if any model is outside one of these.")
    for option, about in {
        "--within": "every range is this near to a real pilot's",
        "--spread-within": "no display sees farther than another by more than this",
        "--gain-within": "half resolution, zoom and lies each gain no more than this",
    }.items():
        group.add_argument(option, type=checked(_limit), metavar="10%", help=about)


def run(args: argparse.Namespace) -> str | Failed | None:
    models = distinct(args.model or all_models(tell))
    choices = _once(args.display or USUAL_DISPLAYS), _once(args.fov or ()), _once(args.background or ())
    measuring = Measuring(Plan(models, args.aircraft, args.aspect, args.visibility, args.haze, *choices))
    limits = {"worst": args.within, "spread": args.spread_within, "gain": args.gain_within}
    faults: list[InputError] = []

    def on_fault(error: InputError) -> None:
        if args.model or any(limit is not None for limit in limits.values()):  # a check must not pass by omission
            raise error
        faults.append(error)

    @cache
    def outcomes() -> list[FairnessResult]:
        """Not before `export` has had its chance to refuse the file's name."""
        with closing(measuring.job(args.jobs or cores(), on_fault)) as job:
            found = finish_in_view(job, "Measuring", lambda: measuring.share_done)
        for error in faults:
            tell(f"{error} It is left out.")
        return found

    output = export(args, {form: partial(lambda write: write(outcomes()), write) for form, write in _WRITERS.items()})
    reasons = list(failures(outcomes(), limits))
    return Failed(output, reasons) if reasons else output


def _once(items: Iterable[Item]) -> list[Item]:
    return list(dict.fromkeys(items))
