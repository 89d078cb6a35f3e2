"""This module adds the options `--out` and `--format`, and writes a command's output as they ask."""

import argparse
from collections.abc import Callable, Collection, Mapping
from pathlib import Path

from ..core.errors import InputError, quoted
from ..core.folders import parse_user_path
from ..core.saving import check_output, save_output
from ..documents.output import escape_controls, print_message
from .options import add_choice, option_type


def output_path(text: str) -> Path:
    """Return the path of an output option. It is checked now, so that a bad path is found before any work."""
    check_output(path := parse_user_path(text))
    return path


def add_export(parser: argparse.ArgumentParser, *formats: str) -> None:
    """Add `--format` and `--out`, which `export` reads."""
    add_choice(parser, "--format", *formats, about="(default: by the ending of --out, or else text)", default=False)
    about = "write it here, in place of standard output"
    parser.add_argument("--out", type=option_type(output_path), metavar="FILE", help=about)


def export_format(args: argparse.Namespace, formats: Collection[str]) -> str:
    """Return the format that the options ask for, or raise InputError if the ending of `--out` would mislead."""
    ending = args.out.suffix[1:].lower() if args.out else ""
    chosen = args.format or {"htm": "html"}.get(ending, ending)
    # No program could open plain text that was saved under one of these endings.
    unopenable = chosen not in formats and chosen in ("html", "pdf", "png", "docx", "xlsx")
    if unopenable or ending in ("toml", "acmi"):  # Tally would take such a file for a model or a recording.
        endings = ", ".join(f".{each}" for each in formats).replace("text", "txt")
        raise InputError(f"--out: this command cannot write .{ending} files. Use {endings}.")
    return chosen if chosen in formats else "text"


def export(args: argparse.Namespace, writers: Mapping[str, Callable[[], str]]) -> str | None:
    """Return the output in the chosen format, or save it to `--out` and return None.

    `writers` maps each format to a function that produces the output.
    """
    output = writers[export_format(args, writers)]()
    if args.out is None:
        return output
    save_output(args.out, escape_controls(output).encode(errors="replace"))
    print_message(f"Saved {args.out}.")
    return None


def add_picture_out(parser: argparse.ArgumentParser) -> None:
    """Add a required `--out` that names a PNG file."""

    def parse(text: str) -> Path:
        if not text.lower().endswith(".png"):
            raise InputError(f"{quoted(text)} is not a PNG's name. End it with .png.")
        return output_path(text)

    parser.add_argument(
        "--out", type=option_type(parse), required=True, metavar="FILE.png", help="the picture to write"
    )
