"""This module is the command `judge`, which measures an aircraft in one or two screenshots from any simulator."""

import argparse

from ...arguments.numbers import parse_pixel
from ...arguments.options import add_choice, add_screen, option_type, setup_from_options
from ...arguments.target_options import add_target
from ...core.errors import InputError
from ...core.folders import parse_user_path
from ...documents.output import as_json, show_progress
from ...documents.text import as_text
from ...visibility.target import BACKGROUNDS, Range
from .api import judge_each
from .document import judged_data, judged_document
from .screenshot import load_screenshot


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("picture", type=parse_user_path, metavar="PICTURE", help="a PNG or a JPEG from any simulator")
    parser.add_argument(
        "other", type=parse_user_path, nargs="?", metavar="OTHER", help="one of another setting, to compare"
    )
    about = "the aircraft, in pixels from the top left and within 3; repeat it if it is elsewhere in OTHER"
    parser.add_argument(
        "--at", type=option_type(parse_pixel), action="append", required=True, metavar="X,Y", help=about
    )
    about = "the same view without the aircraft; repeat it for OTHER (default: estimate the background)"
    parser.add_argument("--without", type=parse_user_path, action="append", metavar="PICTURE", help=about)
    parser.add_argument("--range", type=option_type(Range.parse), metavar="4nm", help="to compare with a real pilot")
    add_target(parser, "side", "20nm")
    about = "what the real pilot sees it against; land is farmland (default: guessed from the picture)"
    add_choice(parser, "--background", *BACKGROUNDS, about=about, default=False)
    add_choice(parser, "--format", "text", "json", about="of the output")
    add_screen(parser, "of the whole screen, if the picture is a crop (default: the picture's)")


def run(args: argparse.Namespace) -> str:
    shots = [load_screenshot(path) for path in (args.picture, args.other) if path]
    empty_shots = [load_screenshot(path) if path else None for path in args.without or [None]]
    for option, given in (("--at", args.at), ("--without", empty_shots)):
        if len(given) > len(shots):
            raise InputError(f"{option}: is given more often than there are pictures. Give it once for each.")
    if len(args.at) < len(shots) and shots[0].surface.size != shots[1].surface.size:
        raise InputError(
            f"the pictures differ in size: {shots[0].size_text} and {shots[1].size_text}. Give --at once for each."
        )
    # If `--at` or `--without` was given once, it applies to both pictures.
    pictures = list(zip(shots, args.at * 2, empty_shots * 2, strict=False))
    setup = setup_from_options(args)
    range_m = None if args.range is None else float(args.range)
    with show_progress("Judging"):
        results = judge_each(pictures, setup, range_m, args.aircraft, args.aspect, args.visibility, args.background)
    if args.format == "json":
        return as_json(judged_data(results))
    return as_text(judged_document(results, args.background is None))
