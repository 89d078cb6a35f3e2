"""The inside of each kind of cockpit. It is the size of a person, whatever the airframe, and the shapes are ours.

Whatever can stand in front of something else is built after it, so that the faces can be painted in order.
"""

import math
from functools import lru_cache

import numpy as np

from ...core.arrays import Bools
from ...world.airframes.mesh import Mesh
from ...world.airframes.seat import Canopy
from .workshop import Finish, Line, Point, Workshop, across, mirrored

_FRAME = Finish((66, 71, 79))
_SHIELD = Finish((50, 53, 58))
_LIP = Finish((27, 28, 32))
_PANEL = Finish((62, 67, 75))
_BEZEL = Finish((98, 104, 112))
_FACE = Finish((17, 18, 21))
_JET_GREY = Finish((96, 103, 112))
_PISTON_GREEN = Finish((92, 106, 86))
_TRIM = Finish((158, 152, 141))
_LEATHER = Finish((84, 60, 44))
_CUSHION = Finish((72, 76, 64))
_SCREEN = Finish((10, 30, 24), glows=True)
_TRACE = Finish((66, 186, 108), glows=True)
_NEEDLE = Finish((205, 208, 200), glows=True)
_AMBER = Finish((214, 150, 52), glows=True)

# ahead of the eye, and above it
_PANEL_M = 0.68
_FLOOR_M = -0.85
_SILL_M = -0.31
_LAP_M = 0.012  # by which sheets run past one another at a corner, so that no pixel of sky shows between them
_LAYER_M = 0.002  # from one thing on the panel to the next that lies over it

# A flat lid that fits inside every cockpit, clockwise from above. Nothing outside can be seen through it.
LID_M = np.array([(-0.2, 0.95, -0.215), (0.2, 0.95, -0.215), (0.36, -0.48, -0.335), (-0.36, -0.48, -0.335)])


@lru_cache(maxsize=8)
def interior(canopy: Canopy, jet: bool, open_aft: bool, shift_m: float) -> tuple[Mesh, Bools]:
    """About the eye at rest, and which faces glow. The centreline is `shift_m` to its right."""
    shop = Workshop(shift_m)
    if canopy == "cabin":
        _cabin(shop, open_aft, -shift_m)
        return shop.finished()
    walls = _JET_GREY if jet else _PISTON_GREEN
    if canopy == "frameless":
        _add_bow(shop, foot_m=-0.5, top_m=-0.62, height_m=0.52)
    elif canopy == "bubble":
        _add_bow(shop, foot_m=0.6, top_m=0.5, height_m=0.64)
    else:
        _hood(shop, _FRAME if jet else walls, rails=canopy == "framed")
    brow = _glareshield(shop, half_width_m=0.4, droop_m=0.17)
    if jet:
        _screens(shop)
    else:
        _six_dials(shop, 0)
        for side in (-1, 1):
            for right_m, up_m in ((0.175, -0.255), (0.175, -0.33), (0.25, -0.31), (0.13, -0.41), (0.21, -0.41)):
                _dial(shop, side * right_m, up_m, 0.029)
    _tub(shop, walls)
    _lip(shop, brow)
    if jet:
        _head_up_display(shop)
    else:
        _gunsight(shop)
    shop.bar([(0, 0.38, _FLOOR_M), (0, 0.44, -0.52)], 0.026, _BEZEL)  # the stick
    shop.bar([(0, 0.44, -0.52), (0, 0.45, -0.46), (0, 0.475, -0.41)], 0.05, _LIP)
    if canopy in ("blown", "framed"):  # the head's armour
        shop.block([(0.11, -0.3), (0.11, -0.01), (0.09, 0.04), (0.045, 0.065)], -0.435, -0.42, walls)
    _seat(shop, _CUSHION if jet else _LEATHER)
    return shop.finished()


def _tub(shop: Workshop, walls: Finish) -> None:
    def along(right_m: float, up_m: float) -> Line:
        return [(right_m, -0.48 - _LAP_M, up_m), (right_m, _PANEL_M + _LAP_M, up_m)]

    bulkhead = across([(0, -0.48, -0.27), (0.2, -0.48, -0.275), (0.42, -0.48, _SILL_M - 0.012)])
    shop.sheet(bulkhead, [(0.5 * right_m, -0.95, up_m - 0.02) for right_m, _, up_m in bulkhead], _SHIELD)
    shop.sheet(bulkhead, _dropped(bulkhead), walls)
    shop.sheet(along(-0.23, _FLOOR_M), along(0.23, _FLOOR_M), _LIP)
    shop.sheets(along(0.23, -0.57), along(0.23, _FLOOR_M), walls)
    shop.sheets(along(0.37, -0.55), along(0.23, -0.57), _SHIELD)  # the consoles
    shop.sheets(along(0.37, _SILL_M - 0.045), along(0.37, -0.55), walls)
    shop.sheets(along(0.35, _SILL_M - 0.012), along(0.37, _SILL_M - 0.045), _LIP)
    shop.sheets(along(0.42, _SILL_M - 0.012), along(0.385, _SILL_M), _FRAME)
    shop.sheets(along(0.385, _SILL_M), along(0.35, _SILL_M - 0.012), walls)


def _dropped(line: Line) -> Line:
    return [(right_m, forward_m, _FLOOR_M - _LAP_M) for right_m, forward_m, _ in line]


def _glareshield(shop: Workshop, half_width_m: float, droop_m: float) -> Line:
    """With the panel under it. Its top is 11° below the nose. Gives its near edge."""

    def brow(forward_m: float, top_m: float, width: float = 1.0) -> Line:
        shares = 0, 0.22, 0.42, 0.6, 0.75, 0.88, 1
        return across([(each * width * half_width_m, forward_m, top_m - droop_m * each**2.8) for each in shares])

    near = brow(0.63, -0.148)
    middle = brow(_PANEL_M, -0.15)
    shop.sheet(middle, brow(0.95, -0.185, 1.05), _SHIELD)
    shop.sheet(_dropped(middle), middle, _PANEL)
    shop.sheet(near, middle, _SHIELD)
    return near


def _lip(shop: Workshop, brow: Line) -> None:
    rim, foot = (
        [(right_m, forward_m - 0.01, up_m - down_m) for right_m, forward_m, up_m in brow] for down_m in (0.003, 0.015)
    )
    shop.sheet(foot, rim, _LIP)
    shop.sheet(rim, brow, _FRAME)


def _seat(shop: Workshop, padding: Finish) -> None:
    shop.block([(0.088, -0.3), (0.088, -0.035), (0.075, -0.005), (0.045, 0.008)], -0.42, -0.34, _FRAME)
    shop.block([(0.052, -0.16), (0.068, -0.14), (0.068, -0.045), (0.052, -0.022)], -0.34, -0.305, padding)
    shop.block([(0.21, _FLOOR_M), (0.21, -0.3), (0.16, -0.22)], -0.34, -0.26, padding)


def _on_panel(right_m: float, up_m: float, layer: int) -> Point:
    return right_m, _PANEL_M - layer * _LAYER_M, up_m


def _dial(shop: Workshop, right_m: float, up_m: float, radius_m: float) -> None:
    shop.disc(_on_panel(right_m, up_m, 1), radius_m, _BEZEL)
    shop.disc(_on_panel(right_m, up_m, 2), 0.88 * radius_m, _FACE)
    reading_deg = 1900 * right_m + 2300 * up_m  # any will do, so long as neighbours differ
    sin, cos = (0.3 * radius_m * each(math.radians(reading_deg)) for each in (math.sin, math.cos))
    shop.plate(_on_panel(right_m + sin, up_m + cos, 3), 0.0024, 0.9 * radius_m, _NEEDLE, reading_deg)


def _six_dials(shop: Workshop, middle_m: float) -> None:
    for column in (-1, 0, 1):
        for up_m in (-0.228, -0.31):
            _dial(shop, middle_m + 0.084 * column, up_m, 0.037)


def _head_up_display(shop: Workshop) -> None:
    """The brackets of its glass, and its keypad."""
    shop.bars([(0.08, 0.64, -0.15), (0.08, 0.64, -0.082), (0.068, 0.64, -0.066)], 0.0045, _SHIELD)
    shop.block([(0.085, -0.29), (0.085, -0.15), (0.07, -0.134)], 0.6, 0.72, _SHIELD)
    shop.plate((0, 0.598, -0.163), 0.12, 0.024, _SCREEN)
    for right_m, width_m in ((-0.036, 0.026), (-0.002, 0.018), (0.034, 0.03)):
        shop.plate((right_m, 0.596, -0.163), width_m, 0.005, _TRACE)
    for row in range(3):
        for column in range(4):
            shop.plate((0.034 * (column - 1.5), 0.598, -0.2 - 0.03 * row), 0.022, 0.02, _BEZEL)


def _screens(shop: Workshop) -> None:
    for side in (-1, 1):
        shop.plate(_on_panel(0.19 * side, -0.305, 1), 0.16, 0.16, _LIP)
        shop.plate(_on_panel(0.19 * side, -0.305, 2), 0.126, 0.126, _SCREEN)
        shop.plate(_on_panel(0.19 * side, -0.305, 3), 0.0012, 0.11, _TRACE)
        for up_m in (-0.27, -0.305, -0.34):
            shop.plate(_on_panel(0.19 * side, up_m, 3), 0.1, 0.0016, _TRACE)
        shop.plate(_on_panel(0.135 * side, -0.207, 1), 0.03, 0.012, _AMBER if side < 0 else _FACE)
        for right_m, up_m in ((0.045, -0.385), (0.14, -0.44), (0.22, -0.44)):
            _dial(shop, right_m * side, up_m, 0.033)


def _gunsight(shop: Workshop) -> None:
    shop.block([(0.036, -0.165), (0.036, -0.122), (0.024, -0.112)], 0.56, 0.68, _SHIELD)
    shop.block([(0.026, -0.158), (0.032, -0.15), (0.032, -0.134), (0.026, -0.126)], 0.54, 0.56, _LEATHER)
    shop.bars([(0.034, 0.63, -0.125), (0.034, 0.6, -0.07)], 0.004, _LIP)


def _add_bow(shop: Workshop, foot_m: float, top_m: float, height_m: float) -> None:
    """Add an arch from sill to sill. Its feet are `foot_m` ahead of the eye, and its top is `top_m` ahead."""
    angles = np.linspace(0, math.pi / 2, 13).tolist()
    half = [
        (0.4 * math.sin(a), foot_m + (top_m - foot_m) * math.cos(a), _SILL_M - 0.03 + height_m * math.cos(a))
        for a in angles
    ]
    shop.bar(across(half), 0.026, _FRAME)


def _hood(shop: Workshop, frame: Finish, rails: bool) -> None:
    """Add two windscreen pillars, a hoop behind them and another behind the seat. `rails` join the hoops overhead."""

    def hoop(forward_m: float) -> Line:
        half = (0, 0.235), (0.13, 0.225), (0.25, 0.175), (0.33, 0.07), (0.365, -0.08), (0.385, _SILL_M - 0.03)
        return across([(right_m, forward_m, up_m) for right_m, up_m in half])

    shop.bars([(0.29, 0.74, -0.27), (0.11, 0.43, 0.222)], 0.018, frame)
    if rails:
        shop.bars([(0.25, 0.42, 0.175), (0.25, -0.46, 0.175)], 0.016, frame)
    shop.bar(hoop(0.42), 0.026, frame)
    shop.bar(hoop(-0.46), 0.02, frame)


def _cabin(shop: Workshop, open_aft: bool, pilot_m: float) -> None:
    sill_m = -0.28
    eaves_m = 0.13
    roof_m = 0.22
    back_m = -1.15

    def along(right_m: float, up_m: float, front_m: float) -> Line:
        return [(right_m, back_m - _LAP_M, up_m), (right_m, front_m + _LAP_M, up_m)]

    def back(right_m: float, up_m: float, layer: int = 0) -> Line:
        return [(each_m, back_m + layer * _LAYER_M, up_m) for each_m in (-right_m, right_m)]

    shop.sheet(along(-0.6, _FLOOR_M, 0.75), along(0.6, _FLOOR_M, 0.75), _LIP)
    shop.sheet(back(0.555, _FLOOR_M - _LAP_M), back(0.555, sill_m if open_aft else eaves_m), _TRIM)
    shop.sheet(back(0.555, eaves_m), back(0.445, roof_m + _LAP_M), _TRIM)
    if open_aft:
        shop.bars([(0.54, back_m, sill_m - _LAP_M), (0.54, back_m, eaves_m + _LAP_M)], 0.05, _TRIM)
    else:  # a door
        shop.sheet(back(0.25, _FLOOR_M, 1), back(0.25, eaves_m, 1), _LIP)
        shop.sheet(back(0.235, _FLOOR_M, 2), back(0.235, eaves_m - 0.015, 2), _BEZEL)
    brow = _glareshield(shop, half_width_m=0.58, droop_m=0.12)
    _six_dials(shop, pilot_m)
    radios_m = pilot_m + math.copysign(0.25, -pilot_m)
    for up_m in (-0.22, -0.27, -0.32):
        shop.plate(_on_panel(radios_m, up_m, 1), 0.16, 0.042, _FACE)
        shop.plate(_on_panel(radios_m - 0.035, up_m + 0.004, 2), 0.05, 0.008, _AMBER)
    for right_m in (0.4, 0.48):
        _dial(shop, pilot_m + math.copysign(right_m, -pilot_m), -0.25, 0.032)

    shop.sheets(along(0.58, sill_m, _PANEL_M), along(0.55, sill_m, _PANEL_M), _SHIELD)
    shop.sheets(along(0.55, sill_m, _PANEL_M), along(0.55, -0.44, _PANEL_M), _TRIM)
    shop.sheets(along(0.55, -0.44, _PANEL_M), along(0.55, _FLOOR_M - _LAP_M, _PANEL_M), _LEATHER)
    shop.sheets(along(0.55, eaves_m, 0.3), along(0.44, roof_m, 0.36), _TRIM)
    shop.sheet(along(-0.44, roof_m, 0.36), along(0.44, roof_m, 0.36), _TRIM)
    pillar = [(0.55, -0.42, sill_m - _LAP_M), (0.55, -0.42, eaves_m + _LAP_M)]
    shop.sheets(pillar, [(right_m, forward_m - 0.08, up_m) for right_m, forward_m, up_m in pillar], _TRIM)
    shop.bar([(right_m, 0.37, roof_m - 0.012) for right_m in (-0.45, 0.45)], 0.03, _FRAME)
    shop.bars([(0.57, 0.66, sill_m), (0.55, 0.3, eaves_m)], 0.036, _FRAME)
    shop.bars([(0.55, 0.3, eaves_m - 0.012), (0.44, 0.37, roof_m - 0.012)], 0.036, _FRAME)
    _lip(shop, brow)
    for middle_m in (-0.27, 0.27):
        yoke = across([(0, 0.52, -0.4), (0.08, 0.52, -0.405), (0.125, 0.52, -0.385), (0.13, 0.52, -0.31)])
        shop.bar([(middle_m, _PANEL_M, -0.4), (middle_m, 0.52, -0.4)], 0.026, _BEZEL)
        shop.bar([(middle_m + x, y, z) for x, y, z in yoke], 0.028, _LIP)
        edge = [(0.15, -0.4, -0.3), (0.15, -0.34, -0.3), (0.2, -0.32, -0.36), (0.2, -0.26, _FLOOR_M)]
        left, right = ([(middle_m + x, y, z) for x, y, z in each] for each in (mirrored(edge), edge))
        shop.sheet(left, right, _LEATHER)
