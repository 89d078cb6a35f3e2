"""This module is the command `table`, which prints each model's scale, contrast and dot at a list of ranges."""

import argparse

from ...arguments.options import add_choice, add_models, add_screen, option_type, screen_from_options
from ...core.units import Distance, current_unit_system
from ...documents.output import as_csv, as_json, print_message
from ...documents.text import as_text
from ...models.catalogue import all_models, disambiguate
from ...world.level import UNLIMITED_VISIBILITY_M, VisibilityDistance
from .table import DEFAULT_RANGES_M, METRIC_RANGES_M, TableEntry, scale_table, table_document


def configure(parser: argparse.ArgumentParser) -> None:
    add_models(parser, "all")
    parser.add_argument(
        "--range",
        type=option_type(Distance.parse),
        action="append",
        metavar="3nm",
        help="a column's range; repeat for more",
    )
    about = "for the models that read it (default: unlimited)"
    parser.add_argument(
        "--visibility",
        type=option_type(VisibilityDistance.parse),
        default=UNLIMITED_VISIBILITY_M,
        metavar="20nm",
        help=about,
    )
    add_choice(parser, "--format", "text", "csv", "json", about="of the output")
    add_screen(parser)


def run(args: argparse.Namespace) -> str:
    default_ranges_m = (
        METRIC_RANGES_M if (args.format, current_unit_system()) == ("text", "metric") else DEFAULT_RANGES_M
    )
    screen = screen_from_options(args)
    ranges_m = args.range or default_ranges_m
    models = disambiguate(args.model or all_models(print_message))
    entries = scale_table(models, ranges_m, screen, args.visibility)
    if args.format == "text":
        return as_text(table_document(entries, models, ranges_m, screen, args.visibility))
    return as_json(entries) if args.format == "json" else as_csv(list(TableEntry.__annotations__), entries)
