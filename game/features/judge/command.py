"""This module is the command `judge`, which measures an aircraft in one or two screenshots from any simulator."""

import argparse
import re

from ...arguments.numbers import parse_pixel
from ...arguments.options import add_choice, add_screen, option_type, setup_from_options
from ...arguments.target_options import add_target
from ...core.errors import InputError, quoted
from ...core.folders import parse_user_path
from ...documents.output import as_json, show_progress
from ...documents.text import as_text
from ...visibility.target import BACKGROUNDS, Range
from ...world.airframes.airframe import load_airframe
from .document import judged_data, judged_document
from .judging import JudgeInputs, judge_screenshots
from .real_pilot import DEFAULT_AIRFRAME_ID, Subject
from .screenshot import load_screenshot
from .selection import Selection


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("picture", type=parse_user_path, metavar="PICTURE", help="a PNG or a JPEG from any simulator")
    parser.add_argument(
        "other", type=parse_user_path, nargs="?", metavar="OTHER", help="one of another setting, to compare"
    )
    where = parser.add_mutually_exclusive_group(required=True)
    about = "the aircraft, in pixels from the top left and within 3; repeat it if it is elsewhere in OTHER"
    where.add_argument("--at", type=option_type(_parse_click), action="append", metavar="X,Y", help=about)
    about = "a box round the aircraft, in place of --at, if that finds too much or too little"
    where.add_argument("--box", type=option_type(_parse_box), action="append", metavar="X,Y,W,H", help=about)
    about = "the same view without the aircraft; repeat it for OTHER (default: estimate the background)"
    parser.add_argument("--without", type=parse_user_path, action="append", metavar="PICTURE", help=about)
    about = "the same view with the aircraft turned 180° about its own vertical axis, to measure aspect; once for each"
    parser.add_argument("--reversed", type=parse_user_path, action="append", metavar="PICTURE", help=about)
    parser.add_argument("--range", type=option_type(Range.parse), metavar="4nm", help="to compare with a real pilot")
    add_target(parser, "side", "20nm")
    parser.set_defaults(aircraft=None)  # The picture is checked against the default, but not against a given aircraft.
    about = "what lies behind it, for the real pilot; land is farmland (needed unless it is plain sky)"
    add_choice(parser, "--background", *BACKGROUNDS, about=about, default=False)
    add_choice(parser, "--format", "text", "json", about="of the output")
    add_screen(parser, "of the whole screen, if the picture is a crop (default: the picture's)")


def run(args: argparse.Namespace) -> str:
    all_inputs = _load_inputs(args)
    setup = setup_from_options(args)
    subject = None
    if args.range is not None:
        airframe = args.aircraft or load_airframe(DEFAULT_AIRFRAME_ID)
        subject = Subject(airframe, args.aspect, float(args.range), args.visibility, is_assumed=not args.aircraft)
    with show_progress("Judging"):
        results = judge_screenshots(all_inputs, setup, subject, args.background)
    if args.format == "json":
        return as_json(judged_data(results))
    return as_text(judged_document(results))


def _load_inputs(args: argparse.Namespace) -> list[JudgeInputs]:
    """Load each picture with its selection and its other views. One `--at`, `--box` or `--without` serves both."""
    shots = [load_screenshot(path) for path in (args.picture, args.other) if path]
    empty_shots, reversed_shots = (
        [load_screenshot(path) if path else None for path in paths or [None]] for paths in (args.without, args.reversed)
    )
    selections = args.at or args.box
    where = "--at" if args.at else "--box"
    for option, given in ((where, selections), ("--without", empty_shots), ("--reversed", reversed_shots)):
        if len(given) > len(shots):
            raise InputError(f"{option}: is given more often than there are pictures. Give it once for each.")
    if args.reversed and len(reversed_shots) < len(shots):
        raise InputError("--reversed: each setting draws the aircraft differently. Give it once for each picture.")
    if len(selections) < len(shots) and shots[0].surface.size != shots[1].surface.size:
        raise InputError(
            f"the pictures differ in size: {shots[0].size_text} and {shots[1].size_text}. Give {where} once for each."
        )
    return list(map(JudgeInputs, shots, selections * 2, empty_shots * 2, reversed_shots * 2))


def _parse_click(text: str) -> Selection:
    return Selection(*parse_pixel(text))


def _parse_box(text: str) -> Selection:
    """Return the box in text such as "950,530,20,12". It may have the brackets and spaces of the JSON's `rect`."""
    parts = re.split(r"[,;x×\s]+", text.strip("[]() \t").lower())
    if len(parts) == 4 and all(re.fullmatch(r"-?[0-9]{1,5}", part) for part in parts):
        left_px, top_px, width_px, height_px = map(int, parts)
        if min(width_px, height_px) > 0:
            return Selection(left_px, top_px, (width_px, height_px))
    raise InputError(
        f"{quoted(text)} is not a box. Give its left, top, width and height in pixels, like 950,530,20,12."
    )
