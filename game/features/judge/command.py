"""tallysim judge"""

import argparse
import re

from ...arguments.options import add_choice, add_screen, as_json, checked, setup_from
from ...arguments.target_options import add_specimen
from ...core.errors import InputError, quoted
from ...core.folders import parse_user_path
from ...documents.output import progress
from ...documents.text import as_text
from ...visibility.target import BACKGROUNDS, Range
from .api import judge_each
from .document import judged_data, judged_document
from .screenshot import load_screenshot

_COORDINATE = r"\s*(-?[0-9]{1,9}(?:\.[0-9]*)?)\s*"


def _place(text: str) -> tuple[int, int]:
    """Fractions, as `shot --json` gives them, name the pixel that holds them."""
    if not (found := re.fullmatch(rf"\s*\(?{_COORDINATE}[,;x×\s]{_COORDINATE}\)?\s*", text, re.IGNORECASE)):
        raise InputError(f"{quoted(text)} is not a place. Give pixels across and down from the top left, like 960,540.")
    return int(float(found[1]) // 1), int(float(found[2]) // 1)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("picture", type=parse_user_path, metavar="PICTURE", help="a PNG or a JPEG from any simulator")
    parser.add_argument(
        "other", type=parse_user_path, nargs="?", metavar="OTHER", help="one of another setting, to compare"
    )
    about = "the aircraft, in pixels from the top left and within 3; repeat it if it is elsewhere in OTHER"
    parser.add_argument("--at", type=checked(_place), action="append", required=True, metavar="X,Y", help=about)
    about = "the same view without the aircraft; repeat it for OTHER (default: estimate the background)"
    parser.add_argument("--without", type=parse_user_path, action="append", metavar="PICTURE", help=about)
    parser.add_argument("--range", type=checked(Range.parse), metavar="4nm", help="to compare with a real pilot")
    add_specimen(parser, "side", "20nm")
    about = "what the real pilot sees it against (default: guessed from the picture)"
    add_choice(parser, "--background", *BACKGROUNDS, about=about, default=False)
    add_choice(parser, "--format", "text", "json", about="of the output")
    add_screen(parser, "of the whole screen, if the picture is a crop (default: the picture's)")


def run(args: argparse.Namespace) -> str:
    shots = [load_screenshot(path) for path in (args.picture, args.other) if path]
    withouts = [load_screenshot(path) if path else None for path in args.without or [None]]
    for option, given in (("--at", args.at), ("--without", withouts)):
        if len(given) > len(shots):
            raise InputError(f"{option}: is given more often than there are pictures. Give it once for each.")
    if len(args.at) < len(shots) and shots[0].surface.size != shots[1].surface.size:
        raise InputError(
            f"the pictures differ in size: {shots[0].size_text} and {shots[1].size_text}. Give --at once for each."
        )
    each = list(zip(shots, args.at * 2, withouts * 2, strict=False))
    setup = setup_from(args)
    with progress("Judging"):
        every = judge_each(each, setup, args.range, args.aircraft, args.aspect, args.visibility, args.background)
    return (
        as_json(judged_data(every))
        if args.format == "json"
        else as_text(judged_document(every, args.background is None))
    )
