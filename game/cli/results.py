"""tallysim results"""

import argparse
from pathlib import Path

from ..errors import InputError
from ..saving import save
from ..study.answers import answers_path, read_answers
from ..study.history import Entry, entries, history_text
from ..study.records import as_csv
from ..study.results import gather
from .options import add_choice, as_json, tell

_FORMATS = ("text", "csv", "json")


def configure(parser: argparse.ArgumentParser) -> None:
    add_choice(parser, "--format", *_FORMATS, about="of the output (default: as --out ends, or text)", default=False)
    parser.add_argument("--out", type=Path, metavar="FILE", help="write it here, not to standard output")


def run(args: argparse.Namespace) -> str | None:
    if args.out and _is_the_history(args.out):
        raise InputError(f"{args.out}: is where the drill keeps your answers. Give --out another name.")
    results = gather(read_answers(tell))
    if not results:
        tell("There are no results yet. Play a round with the drill command.")
    form = args.format or (args.out and args.out.suffix[1:].lower())
    if form == "json":
        output = as_json(entries(results))
    else:
        output = as_csv(list(Entry.__annotations__), entries(results)) if form == "csv" else history_text(results)
    if args.out is None:
        return output
    save(args.out, output.encode())
    return None


def _is_the_history(path: Path) -> bool:
    try:
        return path.samefile(answers_path())
    except OSError:
        return False
