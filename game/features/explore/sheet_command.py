"""This module is the command `sheet`, which saves a picture of one aircraft for each model at each range."""

import argparse

from ...arguments.options import add_models, add_screen, checked, screen_from
from ...arguments.output_options import add_picture_out
from ...arguments.target_options import add_target
from ...core.saving import save_output
from ...documents.output import progress, tell
from ...models.catalogue import all_models, disambiguate
from ...render.pixels import png_bytes
from ...visibility.target import Range
from .sheet import MOST_MODELS, MOST_RANGES, make_sheet


def configure(parser: argparse.ArgumentParser) -> None:
    add_picture_out(parser)
    add_target(parser, "side", None)
    add_models(parser, f"all, up to {MOST_MODELS}")
    about = (
        f"{' to '.join(Range.limits)}; repeat for up to {MOST_RANGES} (default: seven, from 0.5 to 12 nm or 1 to 20 km)"
    )
    parser.add_argument("--range", type=checked(Range.parse), action="append", metavar="3nm", help=about)
    add_screen(parser)


def run(args: argparse.Namespace) -> None:
    models = disambiguate(args.model or all_models(tell))
    screen = screen_from(args)
    with progress("Drawing the sheet"):
        sheet = make_sheet(models, args.aircraft, args.aspect, screen, args.range, args.visibility)
        save_output(args.out, png_bytes(sheet))
    tell(f"Saved {args.out} ({sheet.width}×{sheet.height}).")
