"""This module is the command `export`, which writes a model as a function for an engine, or as a file to edit."""

import argparse
import os
from collections.abc import Callable
from pathlib import Path

from ...arguments.options import add_choice, option_type, parse_model
from ...core.errors import InputError, prefix_errors
from ...core.folders import parse_user_path, user_folder
from ...core.saving import save_output
from ...core.toml_files import read_bytes
from ...documents.output import print_message
from ...models import built_in
from ...models.catalogue import BUILT_IN
from ...models.model import Model
from ...models.sims import built_in_ids_text
from .languages import LANGUAGES
from .lowering import LoweredModel
from .printer import function_source, header_comment
from .specification import overflow_warning

FILE_EXTENSIONS = {name: language.extension for name, language in LANGUAGES.items()} | {"toml": ".toml"}


def configure(parser: argparse.ArgumentParser) -> None:
    about = f"an id or a .toml file. Built in: {built_in_ids_text()}"
    parser.add_argument("--model", type=option_type(parse_model), required=True, metavar="M", help=about)
    about = "a language, or toml for a copy to edit (default: by the ending of --out)"
    add_choice(parser, "--to", *FILE_EXTENSIONS, about=about, default=False)
    parser.add_argument(
        "--out", type=parse_user_path, metavar="FILE", help="write it here, in place of standard output"
    )


def run(args: argparse.Namespace) -> str | None:
    ending = args.out.suffix.lower() if args.out else None
    language = args.to or next((name for name in FILE_EXTENSIONS if FILE_EXTENSIONS[name] == ending), None)
    if language is None:
        raise InputError(f"--to is missing. Choose from: {', '.join(FILE_EXTENSIONS)}.")
    if args.out is None:
        return export_model(args.model, language, print_message)
    _check_output_name(args.out, args.model, language)
    # An exported TOML file may become the only copy of a model, so a later export must not overwrite it.
    save_output(args.out, export_model(args.model, language, print_message).encode(), replaceable=language != "toml")
    print_message(f"Saved {args.out}.")
    return None


def export_model(model: Model, to: str, warn: Callable[[str], None]) -> str:
    """Return the model as source text in the format `to`, which is a key of FILE_EXTENSIONS.

    `warn` is called with a message if the model would overflow a shader's 32-bit floats.
    """
    if to == "toml":  # Return the original file, so that its comments are kept.
        with prefix_errors(path := model_file_path(model)):
            return read_bytes(path).decode("utf-8-sig").replace("\r\n", "\n")
    language = LANGUAGES[to]
    warning = overflow_warning(model) if language.is_shader else None
    if warning:
        warn(warning)
    with prefix_errors(model.id):
        return header_comment(model, language, warning) + function_source(LoweredModel(model, language), language)


def model_file_path(model: Model) -> Path:
    """Return the path of the TOML file that defines a model, whether it is built in or a user's."""
    return model.path or Path(built_in.__file__).with_name(f"{model.id}.toml")


def _check_output_name(out: Path, model: Model, language: str) -> None:
    """Raise InputError if `--out` is the model's own file, or has a name that would be misread or hidden."""
    if os.path.exists(out) and out.samefile(model_file_path(model)):  # noqa: PTH110 (never raises, unlike Path's)
        raise InputError(f"--out: {out} is the model's own file. Give another name.")
    if out.suffix.lower() == ".toml" and language != "toml":
        raise InputError(f"--out: {out} is a name for a model, not for code. End it with {FILE_EXTENSIONS[language]}.")
    if (
        language == "toml"
        and out.stem.lower() in BUILT_IN
        and out.absolute().parent == (user_folder() / "models").absolute()
    ):
        raise InputError(f"--out: the built-in model would hide a copy of that name. Try my-{out.name}.")
