"""This module says how haze changes colours, in 16 steps of distance that are called haze rows.

The table is either built in, or read from a Flight Simulator .pal and .haz pair, which has 16 rows of 256 colours.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.colour import LUMINANCE, nearest_palette_index, to_linear
from ..core.errors import InputError, prefix_errors
from ..core.folders import parse_user_path
from ..core.toml_files import read_bytes

HAZE_ROWS = 16
LAST_HAZE_ROW = HAZE_ROWS - 1
KOSCHMIEDER = 2.996  # At a distance equal to the visibility, contrast has fallen to 5%, which is e^-2.996.
_BUILT_IN_HAZE = to_linear((180, 199, 218))


@dataclass(frozen=True, eq=False)
class HazeTable:
    """Fades colours towards the haze colour by Koschmieder's law, in 16 rows. Fractional rows give smooth haze."""

    files: tuple[Path, ...] = ()

    @property
    def haze_colour(self) -> Floats:
        return _BUILT_IN_HAZE

    def transmittance(self, rows: Floats) -> Floats:
        """Return the fraction of an object's contrast that remains at each haze row."""
        return np.asarray(np.exp(rows * (-KOSCHMIEDER / HAZE_ROWS)) * np.minimum(LAST_HAZE_ROW - rows, 1))

    def quantise(self, colours: Floats) -> Floats:
        """Return the nearest linear colours that this table can show. The built-in table can show any colour."""
        return colours

    def hazed_colours(self, colours: Floats, rows: Floats) -> Floats:
        """Return each linear colour as seen through each haze row, with shape (rows, colours, 3)."""
        return np.asarray(self.haze_colour + self.transmittance(rows)[:, None, None] * (colours - self.haze_colour))

    def blend_residual(self, colours: Floats, rows: Floats) -> Floats:
        """Return how far each hazed colour differs from a linear blend towards the haze colour.

        `rows` gives one haze row for each colour. The result has shape (colours, 3), and is 0 for the built-in table.
        """
        return np.zeros(colours.shape)


@dataclass(frozen=True, eq=False, kw_only=True)
class _PaletteHazeTable(HazeTable):
    """Looks hazed colours up in a palette and a table that were read from a .pal and .haz pair."""

    palette: Floats  # The shape is (256, 3), in linear RGB.
    entries: Ints  # The shape is (16, 256), and each entry is an index into the palette.

    @cached_property
    def haze_colour(self) -> Floats:
        return np.asarray(self.palette[self.entries[LAST_HAZE_ROW]].mean(axis=0))

    @cached_property
    def _transmittance_by_row(self) -> Floats:
        # Contrast is the spread of luminance in a row, relative to row 0. It never rises, and is 0 in the last row.
        spread = (self.palette @ LUMINANCE)[self.entries].std(axis=1)
        spread[LAST_HAZE_ROW] = 0
        return np.asarray(np.minimum.accumulate(spread / spread[0]))

    def transmittance(self, rows: Floats) -> Floats:
        return np.asarray(np.interp(rows, np.arange(HAZE_ROWS), self._transmittance_by_row))

    def quantise(self, colours: Floats) -> Floats:
        return np.asarray(self.palette.take(self.entries[0, nearest_palette_index(colours, self.palette)], axis=0))

    def hazed_colours(self, colours: Floats, rows: Floats) -> Floats:
        return self._look_up(nearest_palette_index(colours, self.palette), rows[:, None])

    def blend_residual(self, colours: Floats, rows: Floats) -> Floats:
        index = nearest_palette_index(colours, self.palette)
        clear = self.palette[self.entries[0, index]]
        blend = self.haze_colour + self.transmittance(rows)[:, None] * (clear - self.haze_colour)
        return np.asarray(self._look_up(index, rows) - blend)

    def _look_up(self, index: Ints, rows: Floats) -> Floats:
        """Return the hazed colours of palette indices, interpolated linearly between whole rows."""
        below = np.minimum(rows.astype(np.intp), LAST_HAZE_ROW - 1)
        nearer, farther = (self.palette[self.entries[row, index]] for row in (below, below + 1))
        return np.asarray(nearer + (rows - below)[..., None] * (farther - nearer))


BUILT_IN_TABLE = HazeTable()


def load_haze_table(name: str, beside: Path = Path()) -> HazeTable:
    """Load a .pal and .haz pair, given the name of either file. Unchanged files give the same object.

    These files come from DOS, so letter case in the path is ignored.
    """
    pal, haz = haze_files(name, beside)
    colours = _read_exactly(pal, 768, "256 red, green and blue bytes")
    return _build_table(pal, haz, colours, _read_exactly(haz, 4096, "16 rows of 256 palette indices"))


@lru_cache(maxsize=8)
def _build_table(pal: Path, haz: Path, pal_bytes: bytes, haz_bytes: bytes) -> HazeTable:
    """Build a table from the files' bytes. It is cached, because the renderer's caches depend on its identity."""
    palette = to_linear(np.frombuffer(pal_bytes, np.uint8).reshape(256, 3))
    entries = np.frombuffer(haz_bytes, np.uint8).reshape(HAZE_ROWS, 256)
    if np.ptp((palette @ LUMINANCE)[entries[0]]) == 0:
        raise InputError(f"{haz}: row 0 makes every colour the same. It should leave colours alone; check both files.")
    return _PaletteHazeTable(files=(pal, haz), palette=palette, entries=entries)


def haze_files(name: str, beside: Path) -> tuple[Path, Path]:
    """Return the paths of the .pal and .haz files, given the name of either. The files need not exist."""
    path = beside
    for part in parse_user_path(name).parts:
        path = _match_ignoring_case(path / part)
    if path.suffix.lower() not in (".pal", ".haz"):
        raise InputError(f"{path}: is not a palette. Name a .pal file that has a .haz file beside it.")
    return _match_ignoring_case(path.with_suffix(".pal")), _match_ignoring_case(path.with_suffix(".haz"))


def _match_ignoring_case(path: Path) -> Path:
    """Return the existing path whose last part matches in any letter case, or else `path` unchanged."""
    try:
        matches = sorted(each for each in path.parent.iterdir() if each.name.lower() == path.name.lower())
    except (OSError, ValueError):
        return path  # The later attempt to read the file reports the error.
    if len(matches) > 1 and path not in matches:
        raise InputError(f"{path}: could be {' or '.join(each.name for each in matches)}. Keep only one.")
    return matches[0] if len(matches) == 1 else path


def _read_exactly(path: Path, size_bytes: int, contents: str) -> bytes:
    with prefix_errors(path):
        data = read_bytes(path)
        if len(data) != size_bytes:
            raise InputError(f"has {len(data):,} bytes. It must have {size_bytes:,}: {contents}, with no header.")
    return data
