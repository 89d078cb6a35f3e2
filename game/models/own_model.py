"""A user's model, read from its file. docs/own-files.md describes the format."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Annotated

import numpy as np
from msgspec import Meta

from ..core.errors import InputError, one_line
from ..core.toml_files import Document, Table, load_with_doubts, naming, read_bytes
from ..core.units import FOOT_M, NM_M, Distance
from ..optics.screen import NARROWEST_FOV_DEG, WIDEST_FOV_DEG, Screen
from .expression import Expression, Value, check_own_name, parse
from .model import Curve, Dot, Inputs, Model, one

MOST_NAMES = 32  # in a legend

_VARIABLES: dict[str, Callable[[Inputs], Value]] = {
    "range_ft": lambda inputs: inputs.range_m / FOOT_M,
    "range_m": lambda inputs: inputs.range_m,
    "range_nm": lambda inputs: inputs.range_m / NM_M,
    "depth_m": lambda inputs: inputs.depth_m,
    "fov_deg": lambda inputs: float(inputs.screen.fov_deg),
    "width_px": lambda inputs: float(inputs.screen.width_px),
    "height_px": lambda inputs: float(inputs.screen.height_px),
    "span_m": lambda inputs: inputs.span_m,
    "serfoss": lambda inputs: inputs.serfoss,
}

# Round numbers in each unit, since those are where a formula divides by zero.
_PROBE_RANGES_M = np.sort(
    np.concatenate(
        [[1, 10, 100], np.arange(1, 401) * NM_M / 4, np.arange(1, 201) * 500 * FOOT_M, np.arange(1, 201) * 500]
    )
)
_PROBE_SCREENS = [
    Screen(*size_px, fov_deg)
    for size_px in ((1366, 768), (640, 480), (1920, 1080), (3840, 2160))
    for fov_deg in (60, NARROWEST_FOV_DEG, 20, 90, WIDEST_FOV_DEG)
]

Formula = str | float
Legend = dict[str, Expression]


class DotTable(Table, frozen=True):
    size_px: Formula = 1
    opacity: Formula = 1
    soft: bool = False


class ModelFile(Document, frozen=True):
    name: Annotated[str, Meta(max_length=40)] = ""
    about: Annotated[str, Meta(max_length=200)] = ""
    scale: Formula | None = None
    contrast: Formula | None = None
    dot: DotTable | None = None
    where: Annotated[dict[str, object], Meta(max_length=MOST_NAMES)] = {}  # noqa: RUF012 (msgspec copies it)
    coarse_beyond: Distance | None = None
    aliased: bool = False


@dataclass(frozen=True)
class _OwnModel(Model):
    doubts: tuple[str, ...] = ()


def doubts_about(model: Model) -> tuple[str, ...]:
    """The numbers in its file that have two readings."""
    return model.doubts if isinstance(model, _OwnModel) else ()


def load_model(path: Path) -> Model:
    """An unchanged file gives the same object."""
    with naming(path):
        contents = read_bytes(path)
    return _load(path.parent.resolve() / path.name, contents)


@lru_cache(maxsize=64)
def _load(path: Path, _contents: bytes) -> Model:
    """The contents are only part of the cache's key, so that an edited file is read again."""
    file, doubts = load_with_doubts(path, ModelFile)
    with naming(path):
        model = _build(file, path, doubts)
    for screen in _PROBE_SCREENS:  # so that a fault shows now, and not in flight
        model.apply(Inputs.ahead(_PROBE_RANGES_M, screen))
    return model


def _build(file: ModelFile, path: Path, doubts: tuple[str, ...]) -> Model:
    if file == ModelFile(name=file.name, about=file.about, where=file.where):
        raise InputError('the key "scale" is missing. Add it, like scale = "serfoss".')
    if file.aliased and file.dot:
        raise InputError("aliased: an aliased model draws no dot. Remove one of the two.")
    legend = _read_legend(file.where)

    def curve(key: str, formula: Formula | None) -> Curve:
        with naming(key):
            return one if formula is None else _as_curve(parse(str(formula), _VARIABLES, legend), legend)

    dot = None
    if table := file.dot:
        dot = Dot(curve("dot.size_px", table.size_px), curve("dot.opacity", table.opacity), table.soft)
    return _OwnModel(
        id=path.stem.lower(),
        name=one_line(file.name) or path.stem,
        summary=one_line(file.about) or f"Your own model, from {path.name}.",
        scale=curve("scale", file.scale),
        contrast=curve("contrast", file.contrast),
        dot=dot,
        coarse_beyond_m=np.inf if file.coarse_beyond is None else float(file.coarse_beyond),
        aliased=file.aliased,
        path=path,
        doubts=doubts,
    )


def _read_legend(where: dict[str, object]) -> Legend:
    """Each name's meaning, ordered so that each comes after the names that it uses."""
    with naming("where"):
        for name in where:
            check_own_name(name, _VARIABLES)
    legend = {}
    for name, formula in where.items():
        with naming(f"where.{name}"):
            if type(formula) not in (str, int, float):
                raise InputError('expected a formula in quotes, like "range_ft / 1000".')
            legend[name] = parse(str(formula), _VARIABLES, where)
    try:
        order = TopologicalSorter({name: sorted(legend.keys() & each.names) for name, each in legend.items()})
        return {name: legend[name] for name in order.static_order()}
    except CycleError as error:
        circle = " needs ".join(reversed(error.args[1]))
        raise InputError(f"where: {circle}, which goes round in a circle. Define one without the others.") from None


def _as_curve(expression: Expression, legend: Legend) -> Curve:
    needed = set(expression.names)
    for name in reversed(legend):
        if name in needed:
            needed |= legend[name].names
    variables = {name: read for name, read in _VARIABLES.items() if name in needed}
    meanings = {name: meaning for name, meaning in legend.items() if name in needed}

    def curve(inputs: Inputs) -> Value:
        values = {name: read(inputs) for name, read in variables.items()}
        for name, meaning in meanings.items():
            values[name] = meaning(values)
        result = expression(values)
        if inputs.guarded:
            return result
        # Unguarded, Serfoss goes negative far out, where a fair formula such as serfoss^0.8 has no published value.
        return np.where(np.isfinite(result), result, curve(replace(inputs, guarded=True)))

    return curve
