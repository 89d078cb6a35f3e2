"""This module draws a contact sheet, with a row for each model and a column for each range.

Each cell shows the aircraft's rendered pixels, enlarged. The footer gives the command that makes the same sheet.
"""

import os
import re
import shlex
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pygame

from ... import __version__
from ...core.arrays import Ints
from ...core.errors import InputError
from ...core.folders import FileKind, files_by_id
from ...core.units import current_unit_system, exact_length_text, range_text, range_unit
from ...models.model import Model
from ...optics.screen import Screen
from ...optics.settings import monitor_options, monitor_text
from ...render.pixels import new_surface, pixels_of
from ...ui.plotting import GRID
from ...ui.text import AMBER, MUTED, NAVY, WHITE, draw_text, line_height, text_width, truncate_text, wrap_text
from ...visibility.phrases import ASPECT_PHRASES
from ...visibility.target import POSES, SKY_PIXEL, Aspect, Target
from ...world.airframes.airframe import Airframe
from ...world.level import UNLIMITED_VISIBILITY_M
from ...world.weather import Weather, visibility_text

# These are in nautical miles and in kilometres.
_DEFAULT_RANGES = {"aviation": (0.5, 1, 2, 3, 5, 8, 12), "metric": (1, 2, 4, 6, 10, 15, 20)}
MAX_MODELS = 32
MAX_RANGES = 12

_CELL_WIDTH_PX = 176
_CELL_HEIGHTS_PX = {"side": 92, "front": 104, "top": 140}
_MAX_CELL_PX = (360, 240)  # A cell grows up to this size for an aircraft that would not fit unenlarged.
_CELL_PADDING_PX = 8  # A cell has this much spare width and height, so that no aircraft touches its edge.
_ENLARGEMENTS = (12, 8, 6, 4, 3, 2, 1)
_MARGIN_PX = 32
_GAP_PX = 10
_NAMES_WIDTH_PX = 216
_MIN_WIDTH_PX = 760
_TITLE_PX = 28
_HEADING_PX = 17
_TEXT_PX = 13
_LINE_PX = line_height(_TEXT_PX)


@dataclass(frozen=True, eq=False)
class _Cell:
    """Holds the rendered pixels and the scale of one model at one range."""

    pixels: Ints  # This is a square from the middle of the screen.
    scale: float
    published: float
    span_px: float

    @classmethod
    def render(cls, target: Target, model: Model, screen: Screen, range_m: float) -> "_Cell":
        projection = target.project(model, screen, np.array([range_m], float))
        pixels = target.draw_on_sky(projection.draw_list, _MAX_CELL_PX[0] + 2)
        return cls(
            pixels, float(projection.scale[0]), float(projection.published_scale[0]), float(projection.span_px[0])
        )

    @property
    def extent_px(self) -> tuple[int, int]:
        """Return the width and height of a centred box that holds all of the aircraft."""
        rows, columns = (self.pixels != SKY_PIXEL).nonzero()
        width_px, height_px = (int(abs(2 * each + 1 - len(self.pixels)).max(initial=1)) + 1 for each in (columns, rows))
        return width_px, height_px

    @property
    def guarded(self) -> bool:
        """Return True if a guard clamped the model's scale by enough to show in the printed figure."""
        return _number_text(self.published) != _number_text(self.scale)

    def enlarged(self, factor: int, size_px: tuple[int, int]) -> Ints:
        """Return the middle of the pixels, enlarged by nearest-neighbour sampling to fill (width, height)."""
        columns, rows = ((np.arange(side_px) - side_px // 2) // factor + len(self.pixels) // 2 for side_px in size_px)
        return self.pixels[np.ix_(rows, columns)]


class _Column:
    """Holds the cells for one range. They share a size and an enlargement, so that they can be compared."""

    def __init__(self, range_m: float, cells: list[_Cell], min_width_px: int) -> None:
        self.range_m = range_m
        self.cells = cells
        self.extent_px = np.max([cell.extent_px for cell in cells], axis=0)
        self.width_px = int(np.clip(self.extent_px[0] + _CELL_PADDING_PX, min_width_px, _MAX_CELL_PX[0]))

    def factor(self, height_px: int) -> int:
        """Return the largest enlargement at which every aircraft in the column fits its cell."""
        room_px = (self.width_px - _CELL_PADDING_PX, height_px - _CELL_PADDING_PX)
        return next((factor for factor in _ENLARGEMENTS if (self.extent_px * factor <= room_px).all()), 1)

    def note(self, height_px: int) -> str:
        """Return the caption that says whether the column is enlarged or cropped."""
        if (self.extent_px > (self.width_px, height_px)).any():
            return "actual pixels, cropped"
        return f"enlarged {factor}×" if (factor := self.factor(height_px)) > 1 else "actual pixels"


def make_sheet(
    models: Sequence[Model],
    airframe: Airframe,
    aspect: Aspect,
    screen: Screen,
    ranges_m: Sequence[float] | None = None,
    visibility_m: float | None = None,
) -> pygame.Surface:
    """Draw the sheet, with no haze if `visibility_m` is None.

    Raise InputError for more than `MAX_MODELS` models or `MAX_RANGES` ranges.
    """
    if ranges_m is None:
        ranges_m = [each * range_unit().size for each in _DEFAULT_RANGES[current_unit_system()]]
    for count, limit, noun in ((len(models), MAX_MODELS, "model"), (len(ranges_m), MAX_RANGES, "range")):
        if not 1 <= count <= limit:
            raise InputError(f"a sheet holds 1 to {limit} {noun}s, and this has {count}. Choose them with --{noun}.")
    target = Target(airframe, POSES[aspect], haze_mode="off")
    if visibility_m is not None:
        target = Target(airframe, POSES[aspect], Weather(visibility_m), "rows")
    min_column_px = max(_CELL_WIDTH_PX, (_MIN_WIDTH_PX - _NAMES_WIDTH_PX) // len(ranges_m) - _GAP_PX)
    columns = [
        _Column(range_m, [_Cell.render(target, model, screen, range_m) for model in models], min_column_px)
        for range_m in ranges_m
    ]
    tallest_px = max(column.extent_px[1] for column in columns)
    cell_height_px = int(np.clip(tallest_px + _CELL_PADDING_PX, _CELL_HEIGHTS_PX[aspect], _MAX_CELL_PX[1]))
    width_px = max(_NAMES_WIDTH_PX + sum(column.width_px + _GAP_PX for column in columns), _MIN_WIDTH_PX)

    haze = "no haze" if visibility_m is None else f"visibility {visibility_text(visibility_m)}"
    settings = f"{screen} field of view · {haze} · monitor {monitor_text(screen.monitor)}"
    command = _command_phrases(models, airframe, aspect, screen, ranges_m, visibility_m)
    bands = [
        _draw_title(airframe.name, ASPECT_PHRASES[aspect], settings, width_px),
        _draw_headings(columns, cell_height_px, width_px),
        *(_draw_row(model, index, columns, cell_height_px, width_px) for index, model in enumerate(models)),
        _draw_footer(command, any(cell.guarded for column in columns for cell in column.cells), width_px),
    ]
    sheet = _new_band(width_px + 2 * _MARGIN_PX, sum(band.height for band in bands) + 2 * _MARGIN_PX)
    top_px = _MARGIN_PX
    for band in bands:
        top_px = sheet.blit(band, (_MARGIN_PX, top_px)).bottom
    return sheet


def _command_phrases(
    models: Sequence[Model],
    airframe: Airframe,
    aspect: Aspect,
    screen: Screen,
    ranges_m: Sequence[float],
    visibility_m: float | None,
) -> list[str]:
    """Return the command that makes this sheet, as shell-quoted phrases between which a line may break."""
    options = [
        ("--out", "sheet.png"),
        ("--aircraft", _id_or_path("airframe", airframe.id, airframe.path)),
        ("--aspect", aspect),
        ("--size", f"{screen.width_px}x{screen.height_px}"),
        ("--fov", repr(float(screen.fov_deg)).removesuffix(".0")),
        *((f"--{key}", value) for key, value in monitor_options(screen.monitor).items()),
    ]
    if visibility_m is not None:
        options.append(
            ("--visibility", "unlimited" if visibility_m == UNLIMITED_VISIBILITY_M else exact_length_text(visibility_m))
        )
    options += [("--range", exact_length_text(range_m)) for range_m in ranges_m]
    options += [("--model", _id_or_path("model", model.id, model.path)) for model in models]
    return ["tallysim sheet", *(f"{option} {_quote_for_any_shell(value)}" for option, value in options)]


def _quote_for_any_shell(word: str) -> str:
    """Quote a word so that Command Prompt, PowerShell and POSIX shells all pass it on unchanged.

    Double quotes do that for nearly every name. The few characters that some shell expands even there get the quoting
    of this system's shell.

    >>> print(_quote_for_any_shell("./my models/Bob's (2).toml"), _quote_for_any_shell("1920x1080"))
    "./my models/Bob's (2).toml" 1920x1080
    """
    if re.fullmatch(r"[\w./:+-]+", word):
        return word
    if sys.platform != "win32" and re.search(r'["$`!\\]', word):
        return shlex.quote(word)
    return f'"{word}"'


def _id_or_path(kind: FileKind, id_: str, path: Path | None) -> str:
    """Return the id of a model or airframe if the id finds its file, and otherwise the file's path.

    People post sheets, so the path is relative where possible, to leave out the user's name.
    """
    known = files_by_id(kind).get(id_)
    if path is None or (known and known.resolve() == path.resolve()):
        return id_
    path = path.resolve()
    # Unlike Path.home, expanduser never raises an error.
    for start, folder in ((".", Path.cwd()), ("~", Path(os.path.expanduser("~")))):  # noqa: PTH111
        if path.is_relative_to(folder):
            return f"{start}/{path.relative_to(folder).as_posix()}"
    return path.as_posix()


def _new_band(width_px: int, height_px: int) -> pygame.Surface:
    """Return a blank surface in the sheet's background colour."""
    band = new_surface((width_px, height_px))
    band.fill(NAVY)
    return band


def _column_positions(columns: list[_Column]) -> list[tuple[int, _Column]]:
    """Return each column with the x coordinate of its left edge, as (left, column)."""
    rights_px = _NAMES_WIDTH_PX + np.cumsum([column.width_px + _GAP_PX for column in columns])
    return [(int(right_px) - column.width_px, column) for right_px, column in zip(rights_px, columns, strict=True)]


def _number_text(value: float, decimals: int = 2) -> str:
    return f"{value:.{decimals}f}" if abs(value) < 1000 else f"{value:.3g}"


def _draw_title(name: str, view: str, settings: str, width_px: int) -> pygame.Surface:
    band = _new_band(width_px, line_height(_TITLE_PX) + line_height(_HEADING_PX) + 2 * _GAP_PX)
    brand = draw_text(
        band, f"Tally {__version__}", (width_px, _GAP_PX), _HEADING_PX, AMBER, bold=True, anchor="topright"
    )
    name_px = brand.left - text_width(f" {view}", _TITLE_PX, bold=True) - _MARGIN_PX
    title = draw_text(
        band, f"{truncate_text(name, _TITLE_PX, name_px, bold=True)} {view}", (0, 0), _TITLE_PX, bold=True
    )
    draw_text(band, truncate_text(settings, _HEADING_PX - 2, width_px), title.bottomleft, _HEADING_PX - 2, MUTED)
    return band


def _draw_headings(columns: list[_Column], cell_height_px: int, width_px: int) -> pygame.Surface:
    band = _new_band(width_px, line_height(_HEADING_PX) + _LINE_PX + _GAP_PX // 2)
    for left_px, column in _column_positions(columns):
        exact = exact_length_text(column.range_m, gap=" ")
        heading = exact if len(exact) <= 12 else range_text(column.range_m)
        above = draw_text(band, heading, (left_px + column.width_px // 2, 0), _HEADING_PX, bold=True, anchor="midtop")
        draw_text(band, column.note(cell_height_px), above.midbottom, _TEXT_PX, MUTED, anchor="midtop")
    return band


def _draw_row(model: Model, index: int, columns: list[_Column], cell_height_px: int, width_px: int) -> pygame.Surface:
    """Draw the band for one model: its name and summary, and its cell in each column."""
    figure_lines = 2 if any(column.cells[index].guarded for column in columns) else 1
    band = _new_band(width_px, cell_height_px + figure_lines * _LINE_PX + 2 * _GAP_PX + 2)
    band.fill(GRID, (0, 0, width_px, 1))
    top_px = _GAP_PX
    names_px = _NAMES_WIDTH_PX - _GAP_PX
    for line in wrap_text(model.name, _HEADING_PX, names_px, bold=True, max_lines=2):
        top_px = draw_text(band, line, (0, top_px), _HEADING_PX, bold=True).bottom
    summary_lines = (band.height - _GAP_PX // 2 - top_px) // _LINE_PX
    for line in wrap_text(model.summary, _TEXT_PX, names_px, max_lines=summary_lines):
        top_px = draw_text(band, line, (0, top_px), _TEXT_PX, MUTED).bottom

    for left_px, column in _column_positions(columns):
        cell = column.cells[index]
        box = pygame.Rect(left_px, _GAP_PX, column.width_px, cell_height_px)
        pixels_of(band)[box.top : box.bottom, box.left : box.right] = cell.enlarged(column.factor(box.height), box.size)
        figures = truncate_text(
            f"scale {_number_text(cell.scale)} · {_number_text(cell.span_px, 1)} px", _TEXT_PX, box.width
        )
        above = draw_text(band, figures, (box.centerx, box.bottom + 4), _TEXT_PX, anchor="midtop")
        if cell.guarded:
            published = f"published {_number_text(cell.published).replace('-', '−')}"
            draw_text(band, published, above.midbottom, _TEXT_PX, AMBER, anchor="midtop")
    return band


def _draw_footer(command: list[str], guarded: bool, width_px: int) -> pygame.Surface:
    """Draw the key and the command. `guarded` adds a note on scales that Tally has clamped."""
    key = "Each cell is the middle of the screen as Tally draws it, above the model's scale and the drawn wingspan."
    if guarded:
        key += " Published is the formula's literal value, where a guard changes it."
    lines = [""]
    for phrase in command:
        if text_width(joined := f"{lines[-1]} {phrase}".lstrip(), _TEXT_PX) <= width_px - 2 * _GAP_PX:
            lines[-1] = joined
        else:
            lines += wrap_text(phrase, _TEXT_PX, width_px - 2 * _GAP_PX)
    notes = wrap_text(f"{key} To make this sheet again:", _TEXT_PX, width_px)
    box = pygame.Rect(0, len(notes) * _LINE_PX + 2 * _GAP_PX, width_px, len(lines) * _LINE_PX + 2 * _GAP_PX)
    band = _new_band(width_px, box.bottom)
    band.fill(GRID, (0, 0, width_px, 1))
    pygame.draw.rect(band, GRID, box, border_radius=4)
    for index, note in enumerate(notes):
        draw_text(band, note, (0, _GAP_PX + index * _LINE_PX), _TEXT_PX, MUTED)
    for index, line in enumerate(lines):
        draw_text(band, line, (_GAP_PX, box.top + _GAP_PX + index * _LINE_PX), _TEXT_PX, WHITE)
    return band
