"""This module models the inside of each kind of cockpit. The shapes are our own, and are sized for a person.

A part that can cover another is added after it, so that the faces can be drawn in order (the painter's algorithm).
"""

import math
from functools import lru_cache

import numpy as np

from ...core.arrays import Bools
from ...world.airframes.loft import Mesh
from ...world.airframes.seat import Canopy
from .mesh_builder import Material, MeshBuilder, Point, Polyline, mirrored, symmetric

_FRAME = Material((66, 71, 79))
_SHIELD = Material((50, 53, 58))
_LIP = Material((27, 28, 32))
_PANEL = Material((62, 67, 75))
_BEZEL = Material((98, 104, 112))
_DIAL_FACE = Material((17, 18, 21))
_JET_GREY = Material((96, 103, 112))
_PISTON_GREEN = Material((92, 106, 86))
_TRIM = Material((158, 152, 141))
_LEATHER = Material((84, 60, 44))
_CUSHION = Material((72, 76, 64))
_SCREEN = Material((10, 30, 24), glows=True)
_TRACE = Material((66, 186, 108), glows=True)
_NEEDLE = Material((205, 208, 200), glows=True)
_AMBER = Material((214, 150, 52), glows=True)

_PANEL_M = 0.68  # The instrument panel is this far ahead of the eye.
_FLOOR_M = -0.85  # The floor and the sill are given as heights relative to the eye.
_SILL_M = -0.31
_OVERLAP_M = 0.012  # Sheets overlap by this much at a corner, so that no pixel of sky shows between them.
_LAYER_M = 0.002  # Each layer on the panel is this much nearer than the layer under it.

# This quadrilateral, below the eye, lies inside every cockpit, and nothing outside can be seen through it. It is used
# to cull the airframe's hidden faces. Its corners run clockwise from above.
LID_M = np.array([(-0.2, 0.95, -0.215), (0.2, 0.95, -0.215), (0.36, -0.48, -0.335), (-0.36, -0.48, -0.335)])


@lru_cache(maxsize=8)
def build_interior(canopy: Canopy, jet: bool, open_aft: bool, shift_m: float) -> tuple[Mesh, Bools]:
    """Return a cockpit's mesh relative to the eye, and whether each face glows.

    The centreline is `shift_m` to the right of the eye.
    """
    builder = MeshBuilder(shift_m)
    if canopy == "cabin":
        _add_cabin(builder, open_aft, -shift_m)
        return builder.build()
    walls = _JET_GREY if jet else _PISTON_GREEN
    if canopy == "frameless":
        _add_bow(builder, foot_m=-0.5, top_m=-0.62, height_m=0.52)
    elif canopy == "bubble":
        _add_bow(builder, foot_m=0.6, top_m=0.5, height_m=0.64)
    else:
        _add_hood(builder, _FRAME if jet else walls, rails=canopy == "framed")
    brow = _add_glareshield(builder, half_width_m=0.4, droop_m=0.17)
    if jet:
        _add_screens(builder)
    else:
        _add_six_dials(builder, 0)
        for side in (-1, 1):
            for right_m, up_m in ((0.175, -0.255), (0.175, -0.33), (0.25, -0.31), (0.13, -0.41), (0.21, -0.41)):
                _add_dial(builder, side * right_m, up_m, 0.029)
    _add_tub(builder, walls)
    _add_lip(builder, brow)
    if jet:
        _add_head_up_display(builder)
    else:
        _add_gunsight(builder)
    builder.add_bar([(0, 0.38, _FLOOR_M), (0, 0.44, -0.52)], 0.026, _BEZEL)  # This is the control stick.
    builder.add_bar([(0, 0.44, -0.52), (0, 0.45, -0.46), (0, 0.475, -0.41)], 0.05, _LIP)
    if canopy in ("blown", "framed"):  # These have armour behind the head.
        builder.add_prism([(0.11, -0.3), (0.11, -0.01), (0.09, 0.04), (0.045, 0.065)], -0.435, -0.42, walls)
    _add_seat(builder, _CUSHION if jet else _LEATHER)
    return builder.build()


def _add_tub(builder: MeshBuilder, walls: Material) -> None:
    """Add the floor, the side walls and the rear bulkhead."""

    def along(right_m: float, up_m: float) -> Polyline:
        return [(right_m, -0.48 - _OVERLAP_M, up_m), (right_m, _PANEL_M + _OVERLAP_M, up_m)]

    bulkhead = symmetric([(0, -0.48, -0.27), (0.2, -0.48, -0.275), (0.42, -0.48, _SILL_M - 0.012)])
    builder.add_sheet(bulkhead, [(0.5 * right_m, -0.95, up_m - 0.02) for right_m, _, up_m in bulkhead], _SHIELD)
    builder.add_sheet(bulkhead, _projected_to_floor(bulkhead), walls)
    builder.add_sheet(along(-0.23, _FLOOR_M), along(0.23, _FLOOR_M), _LIP)
    builder.add_sheet_pair(along(0.23, -0.57), along(0.23, _FLOOR_M), walls)
    builder.add_sheet_pair(along(0.37, -0.55), along(0.23, -0.57), _SHIELD)  # These are the side consoles.
    builder.add_sheet_pair(along(0.37, _SILL_M - 0.045), along(0.37, -0.55), walls)
    builder.add_sheet_pair(along(0.35, _SILL_M - 0.012), along(0.37, _SILL_M - 0.045), _LIP)
    builder.add_sheet_pair(along(0.42, _SILL_M - 0.012), along(0.385, _SILL_M), _FRAME)
    builder.add_sheet_pair(along(0.385, _SILL_M), along(0.35, _SILL_M - 0.012), walls)


def _projected_to_floor(line: Polyline) -> Polyline:
    return [(right_m, forward_m, _FLOOR_M - _OVERLAP_M) for right_m, forward_m, _ in line]


def _add_glareshield(builder: MeshBuilder, half_width_m: float, droop_m: float) -> Polyline:
    """Add the glareshield and the panel under it, and return its near edge. Its top is 11° below the nose."""

    def brow(forward_m: float, top_m: float, width: float = 1.0) -> Polyline:
        shares = 0, 0.22, 0.42, 0.6, 0.75, 0.88, 1
        return symmetric([(each * width * half_width_m, forward_m, top_m - droop_m * each**2.8) for each in shares])

    near = brow(0.63, -0.148)
    middle = brow(_PANEL_M, -0.15)
    builder.add_sheet(middle, brow(0.95, -0.185, 1.05), _SHIELD)
    builder.add_sheet(_projected_to_floor(middle), middle, _PANEL)
    builder.add_sheet(near, middle, _SHIELD)
    return near


def _add_lip(builder: MeshBuilder, brow: Polyline) -> None:
    """Add the padded rim along the glareshield's near edge."""
    rim, foot = (
        [(right_m, forward_m - 0.01, up_m - down_m) for right_m, forward_m, up_m in brow] for down_m in (0.003, 0.015)
    )
    builder.add_sheet(foot, rim, _LIP)
    builder.add_sheet(rim, brow, _FRAME)


def _add_seat(builder: MeshBuilder, padding: Material) -> None:
    builder.add_prism([(0.088, -0.3), (0.088, -0.035), (0.075, -0.005), (0.045, 0.008)], -0.42, -0.34, _FRAME)
    builder.add_prism([(0.052, -0.16), (0.068, -0.14), (0.068, -0.045), (0.052, -0.022)], -0.34, -0.305, padding)
    builder.add_prism([(0.21, _FLOOR_M), (0.21, -0.3), (0.16, -0.22)], -0.34, -0.26, padding)


def _on_panel(right_m: float, up_m: float, layer: int) -> Point:
    return right_m, _PANEL_M - layer * _LAYER_M, up_m


def _add_dial(builder: MeshBuilder, right_m: float, up_m: float, radius_m: float) -> None:
    builder.add_disc(_on_panel(right_m, up_m, 1), radius_m, _BEZEL)
    builder.add_disc(_on_panel(right_m, up_m, 2), 0.88 * radius_m, _DIAL_FACE)
    reading_deg = 1900 * right_m + 2300 * up_m  # The readings are arbitrary, but neighbours differ.
    sin, cos = (0.3 * radius_m * each(math.radians(reading_deg)) for each in (math.sin, math.cos))
    builder.add_plate(_on_panel(right_m + sin, up_m + cos, 3), 0.0024, 0.9 * radius_m, _NEEDLE, reading_deg)


def _add_six_dials(builder: MeshBuilder, middle_m: float) -> None:
    for column in (-1, 0, 1):
        for up_m in (-0.228, -0.31):
            _add_dial(builder, middle_m + 0.084 * column, up_m, 0.037)


def _add_head_up_display(builder: MeshBuilder) -> None:
    """Add the brackets of the head-up display's glass, and its keypad."""
    builder.add_bar_pair([(0.08, 0.64, -0.15), (0.08, 0.64, -0.082), (0.068, 0.64, -0.066)], 0.0045, _SHIELD)
    builder.add_prism([(0.085, -0.29), (0.085, -0.15), (0.07, -0.134)], 0.6, 0.72, _SHIELD)
    builder.add_plate((0, 0.598, -0.163), 0.12, 0.024, _SCREEN)
    for right_m, width_m in ((-0.036, 0.026), (-0.002, 0.018), (0.034, 0.03)):
        builder.add_plate((right_m, 0.596, -0.163), width_m, 0.005, _TRACE)
    for row in range(3):
        for column in range(4):
            builder.add_plate((0.034 * (column - 1.5), 0.598, -0.2 - 0.03 * row), 0.022, 0.02, _BEZEL)


def _add_screens(builder: MeshBuilder) -> None:
    for side in (-1, 1):
        builder.add_plate(_on_panel(0.19 * side, -0.305, 1), 0.16, 0.16, _LIP)
        builder.add_plate(_on_panel(0.19 * side, -0.305, 2), 0.126, 0.126, _SCREEN)
        builder.add_plate(_on_panel(0.19 * side, -0.305, 3), 0.0012, 0.11, _TRACE)
        for up_m in (-0.27, -0.305, -0.34):
            builder.add_plate(_on_panel(0.19 * side, up_m, 3), 0.1, 0.0016, _TRACE)
        builder.add_plate(_on_panel(0.135 * side, -0.207, 1), 0.03, 0.012, _AMBER if side < 0 else _DIAL_FACE)
        for right_m, up_m in ((0.045, -0.385), (0.14, -0.44), (0.22, -0.44)):
            _add_dial(builder, right_m * side, up_m, 0.033)


def _add_gunsight(builder: MeshBuilder) -> None:
    builder.add_prism([(0.036, -0.165), (0.036, -0.122), (0.024, -0.112)], 0.56, 0.68, _SHIELD)
    builder.add_prism([(0.026, -0.158), (0.032, -0.15), (0.032, -0.134), (0.026, -0.126)], 0.54, 0.56, _LEATHER)
    builder.add_bar_pair([(0.034, 0.63, -0.125), (0.034, 0.6, -0.07)], 0.004, _LIP)


def _add_bow(builder: MeshBuilder, foot_m: float, top_m: float, height_m: float) -> None:
    """Add an arch from sill to sill. Its feet are `foot_m` ahead of the eye, and its top is `top_m` ahead."""
    angles = np.linspace(0, math.pi / 2, 13).tolist()
    half = [
        (0.4 * math.sin(a), foot_m + (top_m - foot_m) * math.cos(a), _SILL_M - 0.03 + height_m * math.cos(a))
        for a in angles
    ]
    builder.add_bar(symmetric(half), 0.026, _FRAME)


def _add_hood(builder: MeshBuilder, frame: Material, rails: bool) -> None:
    """Add two windscreen pillars, a hoop behind them and another behind the seat. `rails` join the hoops overhead."""

    def hoop(forward_m: float) -> Polyline:
        half = (0, 0.235), (0.13, 0.225), (0.25, 0.175), (0.33, 0.07), (0.365, -0.08), (0.385, _SILL_M - 0.03)
        return symmetric([(right_m, forward_m, up_m) for right_m, up_m in half])

    builder.add_bar_pair([(0.29, 0.74, -0.27), (0.11, 0.43, 0.222)], 0.018, frame)
    if rails:
        builder.add_bar_pair([(0.25, 0.42, 0.175), (0.25, -0.46, 0.175)], 0.016, frame)
    builder.add_bar(hoop(0.42), 0.026, frame)
    builder.add_bar(hoop(-0.46), 0.02, frame)


def _add_cabin(builder: MeshBuilder, open_aft: bool, pilot_m: float) -> None:
    """Add a cabin with two seats side by side. The pilot is `pilot_m` to the right of the centreline."""
    sill_m = -0.28
    eaves_m = 0.13
    roof_m = 0.22
    back_m = -1.15

    def along(right_m: float, up_m: float, front_m: float) -> Polyline:
        return [(right_m, back_m - _OVERLAP_M, up_m), (right_m, front_m + _OVERLAP_M, up_m)]

    def back(right_m: float, up_m: float, layer: int = 0) -> Polyline:
        return [(each_m, back_m + layer * _LAYER_M, up_m) for each_m in (-right_m, right_m)]

    builder.add_sheet(along(-0.6, _FLOOR_M, 0.75), along(0.6, _FLOOR_M, 0.75), _LIP)
    builder.add_sheet(back(0.555, _FLOOR_M - _OVERLAP_M), back(0.555, sill_m if open_aft else eaves_m), _TRIM)
    builder.add_sheet(back(0.555, eaves_m), back(0.445, roof_m + _OVERLAP_M), _TRIM)
    if open_aft:
        builder.add_bar_pair([(0.54, back_m, sill_m - _OVERLAP_M), (0.54, back_m, eaves_m + _OVERLAP_M)], 0.05, _TRIM)
    else:  # The rear wall has a door.
        builder.add_sheet(back(0.25, _FLOOR_M, 1), back(0.25, eaves_m, 1), _LIP)
        builder.add_sheet(back(0.235, _FLOOR_M, 2), back(0.235, eaves_m - 0.015, 2), _BEZEL)
    brow = _add_glareshield(builder, half_width_m=0.58, droop_m=0.12)
    _add_six_dials(builder, pilot_m)
    radios_m = pilot_m + math.copysign(0.25, -pilot_m)
    for up_m in (-0.22, -0.27, -0.32):
        builder.add_plate(_on_panel(radios_m, up_m, 1), 0.16, 0.042, _DIAL_FACE)
        builder.add_plate(_on_panel(radios_m - 0.035, up_m + 0.004, 2), 0.05, 0.008, _AMBER)
    for right_m in (0.4, 0.48):
        _add_dial(builder, pilot_m + math.copysign(right_m, -pilot_m), -0.25, 0.032)

    builder.add_sheet_pair(along(0.58, sill_m, _PANEL_M), along(0.55, sill_m, _PANEL_M), _SHIELD)
    builder.add_sheet_pair(along(0.55, sill_m, _PANEL_M), along(0.55, -0.44, _PANEL_M), _TRIM)
    builder.add_sheet_pair(along(0.55, -0.44, _PANEL_M), along(0.55, _FLOOR_M - _OVERLAP_M, _PANEL_M), _LEATHER)
    builder.add_sheet_pair(along(0.55, eaves_m, 0.3), along(0.44, roof_m, 0.36), _TRIM)
    builder.add_sheet(along(-0.44, roof_m, 0.36), along(0.44, roof_m, 0.36), _TRIM)
    pillar = [(0.55, -0.42, sill_m - _OVERLAP_M), (0.55, -0.42, eaves_m + _OVERLAP_M)]
    builder.add_sheet_pair(pillar, [(right_m, forward_m - 0.08, up_m) for right_m, forward_m, up_m in pillar], _TRIM)
    builder.add_bar([(right_m, 0.37, roof_m - 0.012) for right_m in (-0.45, 0.45)], 0.03, _FRAME)
    builder.add_bar_pair([(0.57, 0.66, sill_m), (0.55, 0.3, eaves_m)], 0.036, _FRAME)
    builder.add_bar_pair([(0.55, 0.3, eaves_m - 0.012), (0.44, 0.37, roof_m - 0.012)], 0.036, _FRAME)
    _add_lip(builder, brow)
    for middle_m in (-0.27, 0.27):
        yoke = symmetric([(0, 0.52, -0.4), (0.08, 0.52, -0.405), (0.125, 0.52, -0.385), (0.13, 0.52, -0.31)])
        builder.add_bar([(middle_m, _PANEL_M, -0.4), (middle_m, 0.52, -0.4)], 0.026, _BEZEL)
        builder.add_bar([(middle_m + x, y, z) for x, y, z in yoke], 0.028, _LIP)
        edge = [(0.15, -0.4, -0.3), (0.15, -0.34, -0.3), (0.2, -0.32, -0.36), (0.2, -0.26, _FLOOR_M)]
        left, right = ([(middle_m + x, y, z) for x, y, z in each] for each in (mirrored(edge), edge))
        builder.add_sheet(left, right, _LEATHER)
