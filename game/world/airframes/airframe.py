"""This module reads an aircraft type's shape and paint from its file.

docs/reference/airframes.md describes the format.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Annotated, Self

import numpy as np
from msgspec import Meta

from ...core import folders, toml_files
from ...core.arrays import Bools, Floats
from ...core.colour import to_linear
from ...core.errors import InputError, one_line, prefix_errors, quoted, suggest_names
from ...core.toml_files import TomlDocument, TomlTable
from . import loft
from .loft import Mesh
from .performance import Performance
from .seat import Canopy, PilotSeat, find_pilot_seat

MIN_LENGTH_M = 0.5
MAX_SIZE_M = 150
MAX_PARTS = 24  # This limit applies separately to bodies, surfaces and gear legs.
MAX_SECTIONS = 24
MAX_COLOURS = 64
MAX_TYPES = 64
_DECIMALS = 3  # Lengths are rounded to the millimetre, so that "nearly zero" needs no special handling.
_MAX_EYE_OUTSIDE_M = 1.5  # The pilot's eye may be at most this far outside the bounding box of the parts.
_DEFAULT_PAINT = "#858b91"
_GEAR_PAINT = to_linear((190, 192, 194))
_TYRE_PAINT = to_linear((34, 34, 36))

Coordinate = Annotated[float, Meta(ge=-MAX_SIZE_M, le=MAX_SIZE_M)]
Size = Annotated[float, Meta(ge=0, le=MAX_SIZE_M)]
Palette = dict[str, Floats]


class Section(TomlTable, frozen=True, kw_only=True):
    """Holds one cross-section of a body in an airframe file."""

    aft_m: Coordinate
    width_m: Size
    bottom_m: Coordinate
    top_m: Coordinate
    rake_m: Coordinate = 0
    colour: str | None = None


class BodyTable(TomlTable, frozen=True, kw_only=True):
    """Holds one [[body]] entry of an airframe file: a tubular part, such as a fuselage or an engine."""

    sections: Annotated[list[Section], Meta(min_length=2, max_length=MAX_SECTIONS)]
    shape: loft.Shape = "round"
    out_m: Size = 0
    colour: str | None = None
    end_colour: str | None = None


class Station(TomlTable, frozen=True, kw_only=True):
    """Holds one chord line of a wing, tailplane or fin in an airframe file."""

    out_m: Size = 0
    up_m: Coordinate = 0
    front_m: Coordinate
    back_m: Coordinate
    colour: str | None = None


class SurfaceTable(TomlTable, frozen=True, kw_only=True):
    """Holds one [[surface]] entry of an airframe file: a wing, tailplane or fin."""

    stations: Annotated[list[Station], Meta(min_length=2, max_length=MAX_SECTIONS)]
    thickness_percent: Annotated[float, Meta(ge=1, le=100)] = 5
    colour: str | None = None


class GearTable(TomlTable, frozen=True, kw_only=True):
    """Holds one [[gear]] entry of an airframe file: a landing gear leg and its wheel."""

    aft_m: Coordinate
    out_m: Size = 0
    top_m: Coordinate = 0
    wheel_m: Annotated[float, Meta(ge=0.01, le=5)] = 0.6


class EyeTable(TomlTable, frozen=True, kw_only=True):
    """Holds the position of the pilot's eye, as an airframe file gives it."""

    aft_m: Coordinate
    out_m: Coordinate = 0
    up_m: Coordinate


class AirframeFile(TomlDocument, frozen=True, kw_only=True):
    """Holds an airframe file as it was parsed, before its geometry is checked."""

    name: Annotated[str, Meta(max_length=40)] = ""
    types: Annotated[tuple[Annotated[str, Meta(max_length=80)], ...], Meta(max_length=MAX_TYPES)] = ()
    stand_m: Size | None = None
    canopy: Canopy | None = None
    eye: EyeTable | None = None
    performance: Performance = Performance()
    colours: Annotated[dict[str, object], Meta(max_length=MAX_COLOURS)] = {}  # noqa: RUF012 (msgspec copies it)
    body: Annotated[list[BodyTable], Meta(min_length=1, max_length=MAX_PARTS)]
    surface: Annotated[tuple[SurfaceTable, ...], Meta(max_length=MAX_PARTS)] = ()
    gear: Annotated[tuple[GearTable, ...], Meta(max_length=MAX_PARTS)] = ()


@dataclass(frozen=True, eq=False)
class Airframe:
    """Holds an aircraft type's size, meshes, cockpit and performance.

    The meshes have their origin at mid-length on the fuselage axis.
    """

    id: str
    name: str
    path: Path
    length_m: float
    span_m: float
    height_m: float  # This is measured from the ground, with the aircraft on its wheels.
    stand_m: float  # This is the origin's height above the ground, with the aircraft level on its wheels.
    types: tuple[str, ...]  # These are the names that simulators give this type, as its file spells them.
    seat: PilotSeat
    performance: Performance
    _parts: list[loft.Part] = field(repr=False)
    _gear: list[loft.Part] = field(repr=False)
    _origin_aft_m: float = field(repr=False)

    @cached_property
    def mesh(self) -> Mesh:
        """Return the mesh with the landing gear up."""
        return loft.build_mesh(self._parts, self._origin_aft_m)

    @cached_property
    def parked_mesh(self) -> Mesh:
        """Return the mesh with the landing gear down."""
        return loft.build_mesh(self._parts + self._gear, self._origin_aft_m)

    @cached_property
    def unglazed_mesh(self) -> Mesh:
        """Return the mesh without the canopy, as its own pilot sees it."""
        surfaces = [part for part in self._parts if isinstance(part, loft.Wing)]
        parts: list[loft.Part] = [*self.seat.bodies, *surfaces]
        return loft.build_mesh(parts or self._parts, self._origin_aft_m)

    @cached_property
    def coarse_mesh(self) -> Mesh:
        """Return the low-detail mesh that a 1990s simulator would draw at long range."""
        return loft.build_mesh(loft.coarsen(self._parts), self._origin_aft_m)

    def resized(self, span_m: float, length_m: float) -> Self:
        """Return a copy scaled to stand in for another type. Its height scales by the smaller of the two factors."""
        across = span_m / self.span_m
        along = length_m / self.length_m
        stretch = across, along, min(across, along)
        bodies = [body.stretched(*stretch) for body in self.seat.bodies]
        return replace(
            self,
            length_m=length_m,
            span_m=span_m,
            height_m=self.height_m * stretch[2],
            stand_m=self.stand_m * stretch[2],
            seat=replace(self.seat, eye_m=self.seat.eye_m * stretch, bodies=bodies),
            _parts=[part.stretched(*stretch) for part in self._parts],
            _gear=[part.stretched(*stretch) for part in self._gear],
            _origin_aft_m=self._origin_aft_m * along,
        )


def load_airframe(name: str, beside: Path = Path()) -> Airframe:
    """Load an airframe by its id, or by a path relative to `beside`. An unchanged file gives the same object."""
    path = folders.locate_file("airframe", name, beside)
    with prefix_errors(path):
        contents = toml_files.read_bytes(path)
    return _load(path.resolve(), contents)


@lru_cache(maxsize=64)
def _load(path: Path, _contents: bytes) -> Airframe:
    """Build an airframe from its file. `_contents` is only a cache key, so that an edited file is read again."""
    file = toml_files.load(path, AirframeFile)
    with prefix_errors(path):
        palette = _parse_palette(file.colours)
        bodies = [_build_body(body, f"body[{i}]", palette) for i, body in enumerate(file.body, 1)]
        surfaces = [_build_surface(surface, f"surface[{i}]", palette) for i, surface in enumerate(file.surface, 1)]
        parts: list[loft.Part] = [*bodies, *surfaces]

        corners_m = np.concatenate([part.rings_m().reshape(-1, 3) for part in parts])
        _, tail_m, lowest_m = corners_m.min(axis=0).tolist()
        _, nose_m, highest_m = corners_m.max(axis=0).tolist()
        stand_m = _stand_m(file, lowest_m)
        length_m = nose_m - tail_m
        span_m = 2 * float(np.abs(corners_m[:, 0]).max())
        height_m = highest_m + stand_m
        if length_m < MIN_LENGTH_M or max(length_m, span_m, height_m) > MAX_SIZE_M:
            raise InputError(
                f"is {length_m:g} m long, {span_m:g} m wide and {height_m:g} m high. An airframe is at least "
                f"{MIN_LENGTH_M} m long and at most {MAX_SIZE_M} m each way. Check that its numbers are in metres."
            )
        if file.eye:
            _check_eye(file.eye, corners_m)
        gear = [part for i, leg in enumerate(file.gear, 1) for part in _build_gear(leg, f"gear[{i}]", stand_m)]
    name = one_line(file.name) or path.stem
    origin_aft_m = -(nose_m + tail_m) / 2
    types = tuple(each.strip() for each in file.types if each.strip())
    eye_m = (file.eye.aft_m, file.eye.out_m, file.eye.up_m) if file.eye else None
    seat = find_pilot_seat(bodies, palette.get("glass"), origin_aft_m, file.canopy, eye_m)
    sizes_m = length_m, span_m, height_m, stand_m
    return Airframe(path.stem.lower(), name, path, *sizes_m, types, seat, file.performance, parts, gear, origin_aft_m)


def _parse_palette(colours: dict[str, object]) -> Palette:
    """Parse the [colours] table into linear colours by name, with defaults for "paint" and "underside"."""
    palette: Palette = {}
    for typed, code in colours.items():
        name = typed.strip().lower()
        with prefix_errors(f"colours.{quoted(name)[1:-1]}"):
            if name in palette:
                raise InputError("is given twice, in different letter case. Keep one.")
            palette[name] = _parse_hex_colour(code)
    palette.setdefault("paint", _parse_hex_colour(_DEFAULT_PAINT))
    palette.setdefault("underside", palette["paint"])
    return palette


def _parse_hex_colour(code: object) -> Floats:
    """Convert a hex code, such as "#858b91", to linear RGB."""
    digits = re.fullmatch(r"#?([0-9a-fA-F]{6})", code.strip()) if isinstance(code, str) else None
    if digits is None:
        raise InputError(f'{quoted(code)} is not a colour. Write six hex digits in quotes, like "{_DEFAULT_PAINT}".')
    red, green, blue = bytes.fromhex(digits[1])
    return to_linear((red, green, blue))


def _look_up_colour(typed: str, key: str, palette: Palette) -> Floats:
    """Return the linear colour for a palette name or a hex code. `key` locates the value in error messages."""
    name = typed.strip().lower()
    if name in palette:
        return palette[name]
    with prefix_errors(key):
        if name.startswith("#"):
            return _parse_hex_colour(name)
        raise InputError(
            f"there is no colour {quoted(typed)}. {suggest_names(name, palette)} Or add it under [colours]."
        )


def _segment_colours(
    colour: str | None, rows: Sequence[Section | Station], key: str, row_key: str, palette: Palette
) -> Floats:
    """Return the upper and lower colour of a part between each cross-section or chord (`rows`) and the next.

    The result has shape (rows - 1, 2, 3).
    """
    default = [palette["paint"], palette["underside"]]
    if colour is not None:
        default = [_look_up_colour(colour, f"{key}.colour", palette)] * 2
    if rows[-1].colour is not None:
        raise InputError(
            f"{key}.{row_key}[{len(rows)}].colour: a colour runs from its row to the next, and this is the last. "
            "Move it up a row."
        )
    return np.array(
        [
            default
            if row.colour is None
            else [_look_up_colour(row.colour, f"{key}.{row_key}[{i}].colour", palette)] * 2
            for i, row in enumerate(rows[:-1], 1)
        ]
    )


def _check_rows(faulty: Bools, key: str, problem: str, first: int = 1) -> None:
    """Raise an InputError that names the first faulty row of the file's table `key`, if there is one.

    `first` is the row number of `faulty[0]`.
    """
    if faulty.any():
        raise InputError(f"{key}[{faulty.argmax() + first}]: {problem}")


def _check_not_pinched(pinched: Bools, key: str, what: str) -> None:
    """Raise an InputError if a part has zero size anywhere between its ends. The ends may be edges or points.

    `pinched` is True for each cross-section or chord that has zero size. `key` and `what` are for the error message.
    """
    if len(pinched) == 2 and pinched.all():
        raise InputError(f"{key}: both have no {what}. Give one some, or add a row between them.")
    _check_rows(pinched[1:-1], key, f"has no {what}. Give it some: only the first and the last may have none.", first=2)


def _build_body(table: BodyTable, key: str, palette: Palette) -> loft.Body:
    rows = [(row.aft_m, row.width_m, row.bottom_m, row.top_m, row.rake_m) for row in table.sections]
    sections_m = np.array(rows, float).round(_DECIMALS)
    aft_m, width_m, bottom_m, top_m, rake_m = sections_m.T
    sections = f"{key}.sections"
    _check_rows(top_m < bottom_m, sections, "top_m is below bottom_m. Swap them: both are heights above the axis.")
    _check_rows(
        np.diff(aft_m) <= 0, sections, "aft_m is not behind the section before. List them nose to tail.", first=2
    )
    _check_rows((top_m == bottom_m) & (rake_m != 0), sections, "has rake_m but no height. Remove rake_m.")
    _check_not_pinched((width_m == 0) | (top_m == bottom_m), sections, "width or height")
    paint = _segment_colours(table.colour, table.sections, key, "sections", palette)
    end_paint = paint[[0, -1], 0]
    if table.end_colour is not None:
        end_paint[:] = _look_up_colour(table.end_colour, f"{key}.end_colour", palette)
    body = loft.Body(sections_m, paint, end_paint, table.shape, round(table.out_m, _DECIMALS))
    if rake_m.any():
        crossed = np.diff(body.rings_m()[..., 1], axis=0).max(axis=1).round(_DECIMALS) >= 0
        _check_rows(crossed, sections, "cuts through the section before. Use less rake_m, or move them apart.", first=2)
    return body


def _build_surface(table: SurfaceTable, key: str, palette: Palette) -> loft.Wing:
    rows = [(row.out_m, row.up_m, row.front_m, row.back_m) for row in table.stations]
    paint = _segment_colours(table.colour, table.stations, key, "stations", palette)
    surface = loft.Wing(np.array(rows, float).round(_DECIMALS), paint, table.thickness_percent / 100)
    along_m, edges_m = surface.outline_m()
    front_m, back_m = edges_m.T
    stations = f"{key}.stations"
    _check_rows(
        back_m < front_m, stations, "back_m is ahead of front_m. Swap them: both are distances aft of the nose."
    )
    not_advancing = np.diff(along_m).round(_DECIMALS) <= 0
    _check_rows(not_advancing, stations, "is no nearer the tip than the station before. Check out_m and up_m.", first=2)
    _check_not_pinched(back_m == front_m, stations, "chord (back_m equals front_m)")
    return surface


def _stand_m(file: AirframeFile, lowest_m: float) -> float:
    """Return the origin's height above the ground: the file's value, or else one derived from the largest wheel."""
    if file.stand_m is None:
        return max((leg.wheel_m for leg in file.gear), default=0) - lowest_m
    if round(file.stand_m + lowest_m, _DECIMALS) < 0:
        raise InputError(f"stand_m: {file.stand_m:g} puts the lowest part underground. Use at least {-lowest_m:.3f}.")
    return file.stand_m


def _check_eye(eye: EyeTable, corners_m: Floats) -> None:
    position_m = np.array([abs(eye.out_m), -eye.aft_m, eye.up_m])
    beyond_m = np.maximum(position_m - corners_m.max(axis=0), corners_m.min(axis=0) - position_m)
    if beyond_m.max() > _MAX_EYE_OUTSIDE_M:
        key = ("out_m", "aft_m", "up_m")[beyond_m.argmax()]
        raise InputError(f"eye.{key}: is {beyond_m.max():.1f} m clear of the airframe. Measure it as the parts are.")


def _build_gear(table: GearTable, key: str, stand_m: float) -> list[loft.Part]:
    """Build the two parts of a landing gear: the leg and its wheel."""
    radius_m = table.wheel_m / 2
    axle_m = radius_m - stand_m
    if round(table.top_m - axle_m, _DECIMALS) <= 0:
        raise InputError(f"{key}.top_m: {table.top_m:g} is not above the axle, at {axle_m:g}. Raise it or stand_m.")
    out_m = round(table.out_m, _DECIMALS)
    strut_m = radius_m / 4
    leg_m = [(out_m, up_m, table.aft_m - strut_m, table.aft_m + strut_m) for up_m in (axle_m, table.top_m)]
    # Seen from the side, the wheel is an octagon.
    wheel_m = [
        (table.aft_m + aft * radius_m, 0.75 * radius_m, axle_m - up * radius_m, axle_m + up * radius_m, 0)
        for aft, up in ((-1, 0.41), (-0.41, 1), (0.41, 1), (1, 0.41))
    ]
    return [
        loft.Wing(np.array(leg_m), np.tile(_GEAR_PAINT, (1, 2, 1)), thickness=1),
        loft.Body(np.array(wheel_m), np.tile(_TYRE_PAINT, (3, 2, 1)), np.tile(_TYRE_PAINT, (2, 1)), "box", out_m),
    ]
