"""This module reads a model from its TOML file, whether built in or a user's.

docs/reference/model-files.md gives the format.
"""

import warnings
from functools import lru_cache
from pathlib import Path
from typing import Annotated

import numpy as np
from msgspec import Meta
from msgspec.structs import astuple

from ..core.errors import InputError, ParseWarning, one_line, prefix_errors, printable
from ..core.toml_files import TomlDocument, TomlTable, load_with_warnings, read_bytes
from ..core.units import FOOT_M, NM_M, Distance
from ..optics.screen import MAX_FOV_DEG, MIN_FOV_DEG, Screen
from .formula import Formula, parse_definitions
from .model import ONE, Dot, Model, ModelInputs

MAX_DEFINITIONS = 32  # This limits the size of the `where` table.

# A user's model is tested at round ranges in each unit, because those are where a formula tends to divide by zero.
_PROBE_RANGES_M = np.sort(
    np.concatenate(
        [[1, 10, 100], np.arange(1, 401) * NM_M / 4, np.arange(1, 201) * 500 * FOOT_M, np.arange(1, 201) * 500]
    )
)
_PROBE_SCREENS = [
    Screen(*size_px, fov_deg)
    for size_px in ((1366, 768), (640, 480), (1920, 1080), (3840, 2160))
    for fov_deg in (60, MIN_FOV_DEG, 20, 90, MAX_FOV_DEG)
]

FormulaText = str | float


class DotTable(TomlTable, frozen=True):
    """Defines the schema of the [dot] table in a model's file."""

    size_px: FormulaText = 1
    opacity: FormulaText = 1
    soft: bool = False


class ModelFile(TomlDocument, frozen=True):
    """Defines the schema of a model's TOML file."""

    name: Annotated[str, Meta(max_length=40)] = ""
    about: Annotated[str, Meta(max_length=200)] = ""
    scale: FormulaText | None = None
    contrast: FormulaText | None = None
    dot: DotTable | None = None
    where: Annotated[dict[str, object], Meta(max_length=MAX_DEFINITIONS)] = {}  # noqa: RUF012 (msgspec copies it)
    coarse_beyond: Distance | None = None
    aliased: bool = False


def load_model_file(path: Path) -> Model:
    """Load a user's model and test its formulas on sample inputs. An unchanged file returns the same cached object."""
    with prefix_errors(path):
        contents = read_bytes(path)
    return _load_cached(path.parent.resolve() / path.name, contents)


@lru_cache(maxsize=64)
def _load_cached(path: Path, _contents: bytes) -> Model:
    """Read and test a model. `_contents` is only part of the cache's key, so that an edited file is read again."""
    model = read_model(path, user_file=True)
    for screen in _PROBE_SCREENS:  # This reports a bad formula on loading, and not in flight.
        model.apply(ModelInputs.on_axis(_PROBE_RANGES_M, screen))
    return model


def read_model(path: Path, user_file: bool) -> Model:
    """Read a model's file, without caching it or evaluating its formulas.

    If `user_file` is true, the model records its path, and its formulas are parsed at once so that an error names the
    key. Otherwise they are parsed on first use.
    """
    file, parse_warnings = load_with_warnings(path, ModelFile)
    with prefix_errors(path):
        return _build_model(file, path, parse_warnings, user_file)


def _build_model(file: ModelFile, path: Path, parse_warnings: tuple[str, ...], user_file: bool) -> Model:
    if file == ModelFile(name=file.name, about=file.about, where=file.where):
        raise InputError('the key "scale" is missing. Add it, like scale = "serfoss".')
    if file.aliased and file.dot:
        raise InputError("aliased: an aliased model draws no dot. Remove one of the two.")
    formulas = file.scale, file.contrast, *(astuple(file.dot) if file.dot else ()), *file.where.values()
    for name, text in file.where.items():
        # TOML puts a key that is added at the end of a file into the last table, which is often [where].
        misplaced = name in ModelFile.__struct_fields__ and not any(name in str(each).lower() for each in formulas)
        misplaced_message = f"where.{name}: has no effect under [where]. Move it above that line."
        if type(text) not in (str, int, float):
            type_message = f'where.{printable(name)}: expected a formula in quotes, like "range_ft / 1000".'
            raise InputError(misplaced_message if misplaced else type_message)
        if misplaced:  # The key is still a valid name to define, so this is only a warning.
            warnings.warn(f"{path}: {misplaced_message}", ParseWarning, stacklevel=1)
            parse_warnings += (f"{path.name}: {misplaced_message}",)
    where = tuple((name, str(text)) for name, text in file.where.items())
    if user_file:
        parse_definitions(where)

    def read_formula(key: str, text: FormulaText | None) -> Formula:
        formula = ONE if text is None else Formula(str(text), where)
        if user_file:
            with prefix_errors(key):
                _ = formula.tree
        return formula

    dot = None
    if table := file.dot:
        dot = Dot(read_formula("dot.size_px", table.size_px), read_formula("dot.opacity", table.opacity), table.soft)
    return Model(
        id=path.stem.lower(),
        name=one_line(file.name) or path.stem,
        summary=one_line(file.about) or f"Your own model, from {path.name}.",
        scale=read_formula("scale", file.scale),
        contrast=read_formula("contrast", file.contrast),
        dot=dot,
        coarse_beyond_m=np.inf if file.coarse_beyond is None else float(file.coarse_beyond),
        aliased=file.aliased,
        path=path if user_file else None,
        parse_warnings=parse_warnings,
    )
