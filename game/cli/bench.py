"""tallysim bench"""

import argparse
from typing import get_args

from ..app.bench import Case, run_bench
from ..models.built_in import NONE
from ..optics.screen import DEFAULT_SIZE_PX, Screen
from ..world.level import MOST_AIRCRAFT
from .flight_options import add_view, view_from
from .options import add_choice, as_json, monitor_from, whole_number


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--aircraft", type=whole_number(1, MOST_AIRCRAFT), default=48, metavar="N", help="(default: 48)"
    )
    add_choice(parser, "--case", *get_args(Case), about="the usual view, or one of the costliest")
    parser.add_argument(
        "--frames", type=whole_number(1, 10**6), default=300, metavar="N", help="to time (default: 300)"
    )
    parser.add_argument("--window", action="store_true", help="use a real window, and time the copy to the display too")
    add_choice(parser, "--format", "text", "json", about="of the output")
    add_view(parser, NONE)  # true size, as any other renderer would draw the scene


def run(args: argparse.Namespace) -> str:
    view, size_px = view_from(args, Screen.fov_deg), args.size or DEFAULT_SIZE_PX
    figures = run_bench(view, size_px, monitor_from(args), args.aircraft, args.case, args.frames, args.window)
    if args.format == "json":
        return as_json(figures)
    return (
        f"{size_px[0]}×{size_px[1]}, {figures['in_view']:,} of {args.aircraft:,} aircraft in view: "
        f"median {figures['median_ms']:.2f} ms ({1000 / figures['median_ms']:.0f} frames a second), "
        f"99th percentile {figures['p99_ms']:.2f} ms\n"
    )
