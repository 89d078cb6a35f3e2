"""This module exports a model as a function in another language, or as a TOML file to edit.

See docs/reference/export.md.
"""

from collections.abc import Callable
from pathlib import Path

from ...core.errors import prefix_errors
from ...core.toml_files import read_bytes
from ...models import built_in
from ...models.model import Model
from .languages import LANGUAGES
from .lowering import LoweredModel
from .printer import function_source, header_comment
from .specification import overflow_warning

FILE_EXTENSIONS = {name: language.extension for name, language in LANGUAGES.items()} | {"toml": ".toml"}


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
