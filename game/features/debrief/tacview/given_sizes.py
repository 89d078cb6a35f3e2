"""This module stores the sizes that the player has given to aircraft types, and applies a size to a fleet."""

import json
import os
import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import numpy as np
from msgspec import Meta

from ....core import toml_files
from ....core.errors import InputError, parse_choice, prefix_errors
from ....core.folders import user_folder
from ....core.saving import save
from ....core.toml_files import TomlDocument, TomlTable
from ....world.airframes.airframe import MAX_SIZE_M, MIN_LENGTH_M
from ....world.motion.traffic import Fleet
from .aircraft_types import normalise_name
from .shapes import ScaledShape, load_shape, shape_ids

UNNAMED_TYPE = "Unknown type"  # This is the type name of an aircraft that has no Name.
_HEADER = """\
# These are the sizes that you gave to aircraft types in recordings. You may edit or delete an entry.
# Tally writes this file afresh, without comments, whenever you give another size.
format = 1
"""

_Dimension = Annotated[float, Meta(ge=MIN_LENGTH_M, le=MAX_SIZE_M)]


class GivenSize(TomlTable, frozen=True, kw_only=True):
    """Holds the size and shape that the player has given to one aircraft type."""

    name: str  # This is the type's Name, as a recording spells it.
    span_m: _Dimension
    length_m: _Dimension
    shape: str  # This is one of `shapes.shape_ids`.

    def scaled_shape(self) -> ScaledShape:
        return ScaledShape.of(load_shape(self.shape), self.span_m, self.length_m)


class GivenSizesFile(TomlDocument, frozen=True, kw_only=True):
    """Holds the file of given sizes, as it was parsed."""

    size: tuple[GivenSize, ...] = ()


def given_sizes_path() -> Path:
    return user_folder() / "aircraft-sizes.toml"


def is_given_sizes(path: Path) -> bool:
    """Return whether a file is meant to hold given sizes, judging by its name or its tables even if it is faulty."""
    if path.name.lower() == given_sizes_path().name:
        return True
    try:
        return re.search(rb"(?im)^[ \t]*\[\[ *size *\]\]", toml_files.read_bytes(path)) is not None
    except InputError:
        return False


def type_key(type_name: str) -> str:
    """Return a lookup key for an aircraft type's name, ignoring letter case, spaces and punctuation."""
    return normalise_name(type_name) or type_name


def read_given_sizes(path: Path) -> dict[str, GivenSize]:
    """Return the sizes in a file by `type_key`, or raise InputError."""
    sizes = {}
    for number, size in enumerate(toml_files.load(path, GivenSizesFile).size, 1):
        with prefix_errors(path), prefix_errors(f"size[{number}].shape"):
            shape = parse_choice(size.shape, shape_ids())
        sizes[type_key(size.name)] = GivenSize(name=size.name, span_m=size.span_m, length_m=size.length_m, shape=shape)
    return sizes


def stored_sizes() -> dict[str, GivenSize]:
    """Return the sizes in the user's folder by `type_key`. Raise InputError if their file is faulty."""
    path = given_sizes_path()
    return read_given_sizes(path) if os.path.exists(path) else {}  # noqa: PTH110 (never raises)


def remember_sizes(sizes: Iterable[GivenSize], warn: Callable[[str], None]) -> None:
    """Add sizes to the user's file. If that is faulty or cannot be written, warn and change nothing.

    A size for aircraft with no Name is not stored, since those of the next recording may be anything.
    """
    if not (added := {type_key(size.name): size for size in sizes if size.name != UNNAMED_TYPE}):
        return
    try:
        entries = [
            f"\n[[size]]\nname = {json.dumps(size.name, ensure_ascii=False)}\nspan_m = {size.span_m:g}\n"
            f'length_m = {size.length_m:g}\nshape = "{size.shape}"\n'
            for size in (stored_sizes() | added).values()
        ]
        save(given_sizes_path(), "".join([_HEADER, *entries]).encode())
    except InputError as error:
        warn(f"The size is used, but was not remembered. {error}")


def rows_of_type(fleet: Fleet, type_name: str) -> list[int]:
    """Return the rows of a fleet's aircraft that have this type, however its name is spelt."""
    spellings = {name for name in set(fleet.type_names) if type_key(name) == type_key(type_name)}
    return [row for row, name in enumerate(fleet.type_names) if name in spellings]


def with_given_size(fleet: Fleet, size: GivenSize) -> Fleet:
    """Return a copy of a fleet in which every aircraft of one type has the given size and shape.

    Each keeps its height on its wheels (`stand_m`), because a replay's heights count from that, and no aircraft may
    move.
    """
    changed = np.isin(np.arange(len(fleet)), rows_of_type(fleet, size.name))
    airframe = size.scaled_shape().build()
    resized = Fleet.from_airframes([airframe if changed[row] else fleet.airframe(row) for row in range(len(fleet))])
    return replace(
        fleet,
        airframes=resized.airframes,
        airframe_index=resized.airframe_index,
        span_m=resized.span_m,
        radius_m=resized.radius_m,
        stand_in=fleet.stand_in | changed,
        size_known=fleet.size_known | changed,
    )
