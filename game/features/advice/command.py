"""This module is the command `report`, which ranks the models for a screen, or advises on one simulator's settings."""

import argparse
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from ...arguments.checks import SUN_ELEVATION_LIMITS_DEG
from ...arguments.numbers import parse_off_axis, parse_sun_and_sight_line
from ...arguments.options import (
    add_choice,
    add_haze,
    add_models,
    add_screen,
    distinct_models,
    option_type,
    setup_from_options,
)
from ...arguments.output_options import add_export, export, export_format
from ...arguments.target_options import add_target
from ...core.errors import InputError
from ...core.jobs import finish
from ...core.saving import save_output
from ...documents.html import as_html
from ...documents.output import as_json, print_message, show_progress
from ...documents.text import as_text
from ...models.catalogue import BUILT_IN, all_models
from ...models.model import Model
from ...models.sims import SIMS, Sim, find_sim, remember_sim
from ...optics.displays import life_size_fov_deg, row_fov_deg
from ...optics.screen import Screen
from ...render.pixels import png_bytes
from ...visibility.backgrounds import Sunlight
from ...visibility.phrases import BACKGROUND_PHRASES
from ...visibility.ranking import ModelResult, ViewingConditions, ranked
from ...visibility.target import BACKGROUNDS, BackgroundKind, distinct_backgrounds
from ...world.airframes.airframe import load_airframe
from .api import screen_for_target
from .report_data import report_csv, report_data
from .report_document import report_document
from .report_summary import verdict_models
from .sim_advice import Advice, clamp_fov_deg
from .sim_document import advice_data, advice_document
from .sim_picture import advice_picture

_WRITERS: dict[str, Callable[[ViewingConditions, Sequence[ModelResult]], str]] = {
    "text": lambda case, results: as_text(report_document(case, results)),
    "csv": report_csv,
    "json": lambda case, results: as_json(report_data(case, results)),
    "html": lambda case, results: as_html(report_document(case, results)),
}


def configure(parser: argparse.ArgumentParser) -> None:
    add_target(parser, "side", "20nm")
    parser.set_defaults(aircraft=None)  # The default depends on --sim.
    add_haze(parser)
    add_choice(parser, "--background", *BACKGROUNDS, about="what lies behind the aircraft; land is farmland")
    about = "right of the screen's centre, up to half the field of view (default: 0)"
    parser.add_argument("--off-axis", type=option_type(parse_off_axis), default=0.0, metavar="DEG", help=about)
    low_deg, high_deg = SUN_ELEVATION_LIMITS_DEG
    about = (
        f"the sun's elevation from {low_deg} to {high_deg} or an hour such as dusk, and its degrees from the "
        "line of sight, which are 90 unless given (default: a standard daylight with no glare)"
    )
    parser.add_argument("--sun", type=option_type(parse_sun_and_sight_line), metavar="ELEVATION[,DEGREES]", help=about)
    add_models(parser, "all")
    about = f"say what to set in one of {', '.join(SIMS)}, for its usual aircraft; --out may then be a .png"
    parser.add_argument("--sim", type=option_type(find_sim), metavar="SIM", help=about)
    add_export(parser, *_WRITERS)
    add_screen(parser)


def run(args: argparse.Namespace) -> str | None:
    prints_text = not args.out and args.format in (None, "text")  # The text report has its own note about headsets.
    screen = screen_for_target(setup_from_options(args, note_headset=not prints_text), args.off_axis)
    sunlight = Sunlight(*args.sun) if args.sun else None
    airframe = args.aircraft or load_airframe((args.sim or SIMS["none"]).airframe_id)
    case = ViewingConditions(
        airframe, args.aspect, args.visibility, args.haze, screen, args.background, args.off_axis, sunlight
    )
    if args.sim:
        return _advise(args, case)
    export_format(args, _WRITERS)  # An unsuitable file extension is refused before the work.
    models = distinct_models(args.model or all_models(print_message))
    results = ranked(_measure_models(case, models, skip_faulty=not args.model))
    return export(args, {name: partial(_write_report, name, case, results) for name in _WRITERS})


def _measure_models(case: ViewingConditions, models: Sequence[Model], skip_faulty: bool) -> list[ModelResult]:
    """Measure each model. If `skip_faulty` is true, a model whose formulas fail is reported and left out."""
    results = []
    for number, model in enumerate(models, 1):
        try:
            with show_progress(f"Measuring model {number} of {len(models)}"):
                results.append(case.evaluate(model))
        except InputError as error:
            if not skip_faulty:
                raise
            print_message(f"{error} It is left out.")
    return results


def _write_report(output_format: str, case: ViewingConditions, results: Sequence[ModelResult]) -> str:
    """Return the report in one format, after measuring against the other backgrounds if that format shows them."""
    if output_format != "csv":  # The CSV has no verdict.
        for other in case.other_backgrounds:
            with show_progress(f"Measuring {BACKGROUND_PHRASES[other.background]}"):
                other.measure(verdict_models(results))
    with show_progress("Drawing the pictures" if output_format == "html" else "Writing the report"):
        return _WRITERS[output_format](case, results)


def _advise(args: argparse.Namespace, case: ViewingConditions) -> str | None:
    """Return the advice for the simulator that `--sim` names, or save it to `--out` and return None."""
    if args.model:
        raise InputError("--sim picks its own models. Leave out --model, or leave out --sim to rank them.")
    as_picture = args.out and args.out.suffix.lower() == ".png" and not args.format
    # An unsuitable file extension is refused here, before the work.
    output_format = "png" if as_picture else export_format(args, _WRITERS)
    if args.remember:
        remember_sim(args.sim, print_message)
    if not args.fov:
        case = replace(case, screen=replace(case.screen, fov_deg=_default_fov_deg(args.sim, case.screen)))
    farmland: BackgroundKind = "farmland" if case.background == "farmland" else "land"
    advice = Advice(args.sim, case, distinct_backgrounds(["sky", farmland, case.background]))
    if output_format != "csv":  # The CSV lists the models' ranges, and gives no advice.
        with show_progress("Working out the advice"):
            finish(advice.compute())
    if as_picture:
        save_output(args.out, png_bytes(advice_picture(advice)))
        print_message(f"Saved {args.out}.")
        return None

    def ranking() -> list[ModelResult]:
        return ranked(case.evaluate(model) for model in advice.models if model.id in BUILT_IN)

    writers = {
        "text": lambda: as_text(advice_document(advice)),
        "csv": lambda: report_csv(case, ranking()),
        "json": lambda: as_json(report_data(case, ranking()) | {"advice": advice_data(advice)}),
        "html": lambda: as_html(advice_document(advice)),
    }
    return export(args, writers)


def _default_fov_deg(sim: Sim, screen: Screen) -> float:
    """Return life size for a headset, or else the sim's nearest view to the default on the middle monitor."""
    if px_per_deg := screen.monitor.px_per_deg:
        return life_size_fov_deg(screen.width_px, px_per_deg)
    return clamp_fov_deg(sim, row_fov_deg(Screen.fov_deg, screen))
