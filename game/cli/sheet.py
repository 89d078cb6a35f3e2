"""tallysim sheet"""

import argparse

from ..core.saving import save_output
from ..models.catalogue import all_models, told_apart
from ..render.pixels import png
from ..reports.sheet import MOST_MODELS, MOST_RANGES, make_sheet
from ..study.specimen import Range
from .shared.options import add_models, add_picture_out, add_screen, checked, screen_from
from .shared.output import tell
from .shared.progress import progress
from .shared.specimen_options import add_specimen


def configure(parser: argparse.ArgumentParser) -> None:
    add_picture_out(parser)
    add_specimen(parser, "side", None)
    add_models(parser, f"all, up to {MOST_MODELS}")
    about = (
        f"{' to '.join(Range.limits)}; repeat for up to {MOST_RANGES} (default: seven, from 0.5 to 12 nm or 1 to 20 km)"
    )
    parser.add_argument("--range", type=checked(Range.parse), action="append", metavar="3nm", help=about)
    add_screen(parser)


def run(args: argparse.Namespace) -> None:
    models, screen = told_apart(args.model or all_models(tell)), screen_from(args)
    with progress("Drawing the sheet"):
        sheet = make_sheet(models, args.aircraft, args.aspect, screen, args.range, args.visibility)
        save_output(args.out, png(sheet))
    tell(f"Saved {args.out} ({sheet.width}×{sheet.height}).")
