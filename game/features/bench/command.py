"""This module is the `bench` command, which reports the median, 99th-percentile and worst frame times."""

import argparse
from typing import get_args

from ...arguments.files import as_level
from ...arguments.options import add_choice, monitor_from_options, whole_number_type
from ...arguments.view_options import add_view, warn_of_unused_model
from ...core.errors import InputError
from ...documents.output import as_json
from ...models.built_in import SERFOSS
from ...optics.screen import DEFAULT_SIZE_PX
from ...shell.desktop import Features
from ...shell.game import Game
from ...ui.view import PANE_LAYOUTS, initial_view
from ...world.level import MAX_AIRCRAFT, CameraStart
from .scenes import BenchCase, bench_level
from .timing import run_bench

_DEFAULT_AIRCRAFT = 48
_RECORDED_AIRCRAFT = 100
LAYOUTS = {name.lower().replace(" ", "-"): name for name in PANE_LAYOUTS}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("level", nargs="?", metavar="LEVEL", help="an id or a .toml file (default: a made-up scene)")
    about = f"in the made-up scene (default: {_DEFAULT_AIRCRAFT}, or {_RECORDED_AIRCRAFT} in a recording)"
    parser.add_argument("--aircraft", type=whole_number_type(1, MAX_AIRCRAFT), metavar="N", help=about)
    add_choice(parser, "--case", *get_args(BenchCase), about="of the made-up scene (default: usual)", default=False)
    add_choice(parser, "--against", *get_args(BenchCase), about="a case to time as well, for a ratio", default=False)
    add_choice(parser, "--layout", *LAYOUTS, about="one of the ready layouts of panes", default=False)
    parser.add_argument("--fly", action="store_true", help="fly the free camera forward in a weave while it turns")
    parser.add_argument(
        "--frames", type=whole_number_type(1, 10**6), default=300, metavar="N", help="to time (default: 300)"
    )
    parser.add_argument("--window", action="store_true", help="use a real window, and time the copy to the display too")
    add_choice(parser, "--format", "text", "json", about="of the output")
    add_view(parser)


def run(args: argparse.Namespace, features: Features) -> str:
    if args.level and (args.aircraft or args.case):
        raise InputError("--aircraft and --case are for the made-up scene. Leave them out, or leave out the level.")
    if args.layout and args.compare:
        raise InputError("--layout and --compare both set the panes. Give one.")
    if args.case in ("fight", "tracers", "smoke", "hunt") and (args.aircraft or args.layout or args.compare):
        raise InputError(f"the {args.case} case has one view and its own aircraft. Leave out --aircraft and the panes.")
    warn_of_unused_model(args)
    case: BenchCase | None = None if args.level else args.case or "usual"
    figures, aircraft = _time_case(args, features, case, args.aircraft)
    if args.against:
        other_ms = _time_case(args, features, args.against, aircraft if case == "recording" else None)[0]["median_ms"]
        figures |= {"against_ms": other_ms, "ratio": round(figures["median_ms"] / other_ms, 3)}
    if args.format == "json":
        return as_json(figures)
    size_px = args.size or DEFAULT_SIZE_PX
    ratio = f"; {figures['ratio']:.2f} times the median of {args.against}" if args.against else ""
    return (
        f"{size_px[0]}×{size_px[1]}, {figures['in_view']:,} of {aircraft:,} aircraft in view: "
        f"median {figures['median_ms']:.2f} ms ({1000 / figures['median_ms']:.0f} frames a second), "
        f"99th percentile {figures['p99_ms']:.2f} ms, worst {figures['worst_ms']:.2f} ms{ratio}\n"
    )


def _time_case(
    args: argparse.Namespace, features: Features, case: BenchCase | None, aircraft: int | None
) -> tuple[dict[str, float], int]:
    """Time a synthetic case, or the named level if `case` is None. Return the figures and the number of aircraft."""
    level = None if case else as_level(args.level)
    size_px = args.size or DEFAULT_SIZE_PX
    start = level.start if level else CameraStart(view="map" if case == "map" else "free")
    view = initial_view(args.model or SERFOSS, start, args.fov, args.compare)
    if args.layout:
        view.show_layout(LAYOUTS[args.layout])
    if level is None:
        fov_deg = min(view.fov_deg(pane) for pane in view.panes)
        default_count = _RECORDED_AIRCRAFT if case == "recording" else _DEFAULT_AIRCRAFT
        level = bench_level(aircraft or default_count, case or "usual", size_px, fov_deg)
    game = Game(level, monitor_from_options(args))
    game.set_labels(case == "labels")
    game.aim_panes(view)
    if case:
        game.set_following(False)
    figures = run_bench(game, features, view, size_px, case, args.frames, args.window, args.fly)
    return figures, len(game.world.fleet) - (game.camera_control.aboard is not None)
