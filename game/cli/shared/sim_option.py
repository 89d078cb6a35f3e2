"""`report --sim`: the advice for one simulator, in place of the ranking."""

import argparse
from collections.abc import Collection
from dataclasses import replace

from ...core.errors import InputError
from ...core.jobs import finish
from ...core.saving import save_output
from ...models.sims import SIMS, find_sim
from ...optics.displays import across_the_row_deg, life_size_fov_deg
from ...optics.screen import Screen
from ...optics.settings import remember_settings
from ...render.pixels import png
from ...reports.advice import advice_data, advice_html, advice_text
from ...reports.ranking.data import report_csv, report_data
from ...study.advice import Advice
from ...study.ranking import Case, Standing, ranked
from ...ui.screens.advice.board import advice_picture
from .options import as_json, checked, export, export_format
from .output import tell
from .progress import progress


def add_sim(parser: argparse.ArgumentParser) -> None:
    about = f"say what to set in one of {', '.join(SIMS)}; --out may then be a .png"
    parser.add_argument("--sim", type=checked(find_sim), metavar="SIM", help=about)


def _usual_fov_deg(screen: Screen) -> float:
    if px_per_deg := screen.monitor.px_per_deg:
        return life_size_fov_deg(screen.width_px, px_per_deg)
    return across_the_row_deg(Screen.fov_deg, screen)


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
        save_output(args.out, png(advice_picture(advice)))
        tell(f"Saved {args.out}.")
        return None

    def standings() -> list[Standing]:
        return ranked(map(case.judge, advice.models))

    writers = {
        "text": lambda: advice_text(advice),
        "csv": lambda: report_csv(case, standings()),
        "json": lambda: as_json(report_data(case, standings()) | {"advice": advice_data(advice)}),
        "html": lambda: advice_html(advice),
    }
    return export(args, writers)
