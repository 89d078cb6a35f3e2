"""This module is the command `sheet`, which saves a picture of one aircraft for each model at each range."""

import argparse

from ...arguments.options import add_models, add_screen, option_type, screen_from_options
from ...arguments.output_options import add_picture_out
from ...arguments.target_options import add_target
from ...core.saving import save_output
from ...documents.output import print_message, show_progress
from ...models.catalogue import all_models, disambiguate
from ...render.pixels import png_bytes
from ...visibility.target import Range
from .sheet import MAX_MODELS, MAX_RANGES, make_sheet


def configure(parser: argparse.ArgumentParser) -> None:
    add_picture_out(parser)
    add_target(parser, "side", None)
    add_models(parser, f"all, up to {MAX_MODELS}")
    about = (
        f"{' to '.join(Range.limits)}; repeat for up to {MAX_RANGES} (default: seven, from 0.5 to 12 nm or 1 to 20 km)"
    )
    parser.add_argument("--range", type=option_type(Range.parse), action="append", metavar="3nm", help=about)
    add_screen(parser)


def run(args: argparse.Namespace) -> None:
    models = disambiguate(args.model or all_models(print_message))
    screen = screen_from_options(args)
    with show_progress("Drawing the sheet"):
        sheet = make_sheet(models, args.aircraft, args.aspect, screen, args.range, args.visibility)
        save_output(args.out, png_bytes(sheet))
    print_message(f"Saved {args.out} ({sheet.width}×{sheet.height}).")
