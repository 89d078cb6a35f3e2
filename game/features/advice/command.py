"""tallysim report"""

import argparse
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial

from ...arguments.options import (
    add_choice,
    add_export,
    add_haze,
    add_models,
    add_screen,
    as_json,
    checked,
    distinct,
    export,
    export_format,
    setup_from,
)
from ...arguments.target_options import add_specimen
from ...core.errors import InputError, quoted
from ...core.jobs import finish
from ...core.saving import save_output
from ...documents.html import as_html
from ...documents.output import progress, tell
from ...documents.text import as_text
from ...models.catalogue import all_models
from ...models.model import Model
from ...models.sims import SIMS, find_sim
from ...optics.displays import life_size_fov_deg, row_fov_deg
from ...optics.screen import Screen
from ...optics.settings import remember_settings
from ...render.pixels import png_bytes
from ...visibility.backgrounds import Sunlight
from ...visibility.phrases import BEHIND
from ...visibility.ranking import Case, Standing, ranked
from ...visibility.target import BACKGROUNDS
from ...world.level import MIN_SUN_ELEVATION_DEG
from ...world.weather import expand_time_of_day
from .api import as_case
from .report_data import report_csv, report_data
from .report_document import report_document
from .report_summary import spoken_of
from .sim_advice import Advice
from .sim_document import advice_data, advice_document
from .sim_picture import advice_picture


def add_sim(parser: argparse.ArgumentParser) -> None:
    about = f"say what to set in one of {', '.join(SIMS)}; --out may then be a .png"
    parser.add_argument("--sim", type=checked(find_sim), metavar="SIM", help=about)


def _usual_fov_deg(screen: Screen) -> float:
    if px_per_deg := screen.monitor.px_per_deg:
        return life_size_fov_deg(screen.width_px, px_per_deg)
    return row_fov_deg(Screen.fov_deg, screen)


def advise(args: argparse.Namespace, case: Case, formats: Collection[str]) -> str | None:
    if args.model:
        raise InputError("--sim picks its own models. Leave out --model, or leave out --sim to rank them.")
    as_picture = args.out and args.out.suffix.lower() == ".png" and not args.format
    if not as_picture:
        export_format(args, formats)  # A wrong ending is refused before the work.
    if args.remember:
        remember_settings({"sim": args.sim.id}, tell, "Your sim")
    if not args.fov:
        case = replace(case, screen=replace(case.screen, fov_deg=_usual_fov_deg(case.screen)))
    advice = Advice(args.sim, case)
    with progress("Working out the advice"):
        finish(advice.work())
    if as_picture:
        save_output(args.out, png_bytes(advice_picture(advice)))
        tell(f"Saved {args.out}.")
        return None

    def standings() -> list[Standing]:
        return ranked(map(case.judge, advice.models))

    writers = {
        "text": lambda: as_text(advice_document(advice)),
        "csv": lambda: report_csv(case, standings()),
        "json": lambda: as_json(report_data(case, standings()) | {"advice": advice_data(advice)}),
        "html": lambda: as_html(advice_document(advice)),
    }
    return export(args, writers)


_WRITERS: dict[str, Callable[[Case, Sequence[Standing]], str]] = {
    "text": lambda case, standings: as_text(report_document(case, standings)),
    "csv": report_csv,
    "json": lambda case, standings: as_json(report_data(case, standings)),
    "html": lambda case, standings: as_html(report_document(case, standings)),
}


def _degrees(text: str) -> float:
    found = re.fullmatch(r"\s*([0-9]{1,3}(?:\.[0-9]{1,20})?)\s*(?:°|deg)?\s*", text, re.IGNORECASE)
    if not found:
        raise InputError(f"{quoted(text)} will not do. Give degrees from 0 to half the field of view, such as 25.")
    return float(found[1])


def _sunlight(text: str) -> Sunlight:
    """
    >>> _sunlight("-3"), _sunlight(" \N{MINUS SIGN}2.5°, 20 deg")
    (Sunlight(elevation_deg=-3.0, off_deg=90.0), Sunlight(elevation_deg=-2.5, off_deg=20.0))
    """
    angle = r"\s*([-+]?(?:[0-9]{1,3}(?:\.[0-9]{0,20})?|\.[0-9]{1,20}))\s*(?:°|deg)?\s*"
    typed = expand_time_of_day(text).replace("\N{MINUS SIGN}", "-")
    if not (found := re.fullmatch(f"{angle}(?:,{angle})?", typed, re.IGNORECASE)):
        raise InputError(
            f"{quoted(text)} will not do. Give the sun's elevation in degrees, such as -3, or an hour, such as dusk, "
            "or that and its angle from the line of sight, such as 30,5."
        )
    sunlight = Sunlight(*(float(each) + 0 for each in found.groups() if each))
    if not MIN_SUN_ELEVATION_DEG <= sunlight.elevation_deg <= 90:
        raise InputError(
            f"an elevation of {sunlight.elevation_deg:g}° is out of range. Give {MIN_SUN_ELEVATION_DEG} to 90."
        )
    if not 0 <= sunlight.off_deg <= 180:
        raise InputError(f"{sunlight.off_deg:g}° from the line of sight is out of range. Give 0 to 180.")
    return sunlight


def configure(parser: argparse.ArgumentParser) -> None:
    add_specimen(parser, "side", "20nm")
    add_haze(parser)
    add_choice(parser, "--background", *BACKGROUNDS, about="what lies behind the aircraft")
    about = "right of the screen's centre, up to half the field of view (default: 0)"
    parser.add_argument("--off-axis", type=checked(_degrees), default=0.0, metavar="DEG", help=about)
    about = (
        f"the sun's elevation from {MIN_SUN_ELEVATION_DEG} to 90 or an hour such as dusk, and its degrees from the "
        "line of sight, which are 90 unless given (default: a standard daylight with no glare)"
    )
    parser.add_argument("--sun", type=checked(_sunlight), metavar="ELEVATION[,DEGREES]", help=about)
    add_models(parser, "all")
    add_sim(parser)
    add_export(parser, *_WRITERS)
    add_screen(parser)


def run(args: argparse.Namespace) -> str | None:
    scene = args.aircraft, args.aspect, args.visibility, args.haze, args.background, args.off_axis, args.sun
    case = as_case(setup_from(args, noted=not args.out and args.format in (None, "text")), *scene)
    if args.sim:
        return advise(args, case, _WRITERS)
    export_format(args, _WRITERS)  # A wrong ending is refused before the work.
    models = distinct(args.model or all_models(tell))
    standings = ranked(_judge(case, models, skip_faulty=not args.model))
    return export(args, {form: partial(_written, form, case, standings) for form in _WRITERS})


def _judge(case: Case, models: Sequence[Model], skip_faulty: bool) -> list[Standing]:
    standings = []
    for number, model in enumerate(models, 1):
        try:
            with progress(f"Measuring model {number} of {len(models)}"):
                standings.append(case.judge(model))
        except InputError as error:
            if not skip_faulty:
                raise
            tell(f"{error} It is left out.")
    return standings


def _written(form: str, case: Case, standings: Sequence[Standing]) -> str:
    if form != "csv":  # which has no verdict
        for other in case.others:
            with progress(f"Measuring {BEHIND[other.background]}"):
                other.measure(spoken_of(standings))
    with progress("Drawing the pictures" if form == "html" else "Writing the report"):
        return _WRITERS[form](case, standings)
