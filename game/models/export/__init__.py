"""This module exports a model as a function in another language, or as a TOML file to edit. See docs/export.md."""

from collections.abc import Callable
from pathlib import Path

from ...core.errors import naming
from ...core.toml_files import read_bytes
from .. import built_in
from ..model import Model
from .comment import header_comment
from .languages import LANGUAGES
from .narrowing import overflow_warning
from .printer import function_source
from .steps import LoweredModel

ENDINGS = {name: language.extension for name, language in LANGUAGES.items()} | {"toml": ".toml"}


def exported(model: Model, to: str, warn: Callable[[str], None]) -> str:
    """Return the model as source text in the format `to`, which is a key of FILE_EXTENSIONS.

    `warn` is called with a message if the model would overflow a shader's 32-bit floats.
    """
    if to == "toml":  # Return the original file, so that its comments are kept.
        with naming(path := file_of(model)):
            return read_bytes(path).decode("utf-8-sig").replace("\r\n", "\n")
    language = LANGUAGES[to]
    warning = overflow_warning(model) if language.shader else None
    if warning:
        warn(warning)
    with naming(model.id):
        return header_comment(model, language, warning) + function_source(LoweredModel(model, language), language)


def file_of(model: Model) -> Path:
    """Return the path of the TOML file that defines a model, whether it is built in or a user's."""
    return model.path or Path(built_in.__file__).with_name(f"{model.id}.toml")
