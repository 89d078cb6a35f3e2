"""Where an airframe's pilot sits, and under what canopy. What its file leaves out is worked out from its shape."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ...core.arrays import Bools, Floats
from .loft import Body

Canopy = Literal["frameless", "bubble", "blown", "framed", "cabin"]

_HEADROOM_M = 0.17  # from the eye to the top of the glass
_SEAT_M = 0.75  # from the eye to the back of the glass, where there is room
_SIDE_BY_SIDE_M = 1.0  # glass this wide has two seats under it
_FARTHEST_LEFT_M = 0.55
_SHOULDERS_M = 0.3  # how far the eye is above a fuselage that has no glass
_BARE_AFT = 0.3  # and how far along it
_BEHIND_M = 1.5  # a spine that is as high as the eye here blocks the view aft


@dataclass(frozen=True, eq=False)
class Seat:
    canopy: Canopy
    eye_m: Floats  # in the meshes' axes. The canopy is round it
    open_aft: bool  # no fuselage stands behind the head
    bodies: list[Body]  # those seen from outside: not the glass, nor a fuselage that the pilot looks out of


def find_seat(
    bodies: Sequence[Body],
    glass: Floats | None,
    origin_aft_m: float,
    canopy: Canopy | None = None,
    eye_m: tuple[float, float, float] | None = None,
) -> Seat:
    """`glass` is the paint of windows. `eye_m` is aft, out and up, as on the drawing."""
    central = [body for body in bodies if not body.paired] or list(bodies)
    glazing, panes = _glazing(central, glass)
    nose_m, tail_m = min(each.sections_m[0, 0] for each in central), max(each.sections_m[-1, 0] for each in central)
    seen = [body for body in bodies if body is not glazing]
    if glazing is None:
        aft_m, width_m = nose_m + _BARE_AFT * (tail_m - nose_m), 0.0
        up_m = max(_top_m(central, aft_m), 0) + _SHOULDERS_M
    else:
        sections_m = glazing.sections_m[np.append(panes, False) | np.append(False, panes)]
        highest_m = sections_m[sections_m[:, 3] > sections_m[:, 3].max() - _HEADROOM_M / 3]
        front_m, back_m = sections_m[[0, -1], 0]
        aft_m, width_m = min(highest_m[:2, 0].mean(), max(back_m - _SEAT_M, (front_m + back_m) / 2)), highest_m[0, 1]
        up_m = highest_m[0, 3] - _HEADROOM_M * max(width_m / _SIDE_BY_SIDE_M, 1)  # a flight deck is roomier
        if np.ptp(glazing.sections_m[:, 0]) > (tail_m - nose_m) / 2:  # the windows are in the fuselage itself
            seen += _either_side(glazing, panes)
    if eye_m is not None:
        aft_m, _, up_m = eye_m
    open_aft = bool(_top_m([body for body in seen if not body.paired], aft_m + _BEHIND_M) < up_m - _HEADROOM_M / 2)
    canopy = canopy or ("cabin" if width_m >= _SIDE_BY_SIDE_M else "bubble" if open_aft else "framed")
    out_m = eye_m[1] if eye_m else -min(width_m / 4, _FARTHEST_LEFT_M) * (canopy == "cabin")
    seen = [body for body in seen if not _holds(body, aft_m, out_m, up_m)]
    return Seat(canopy, np.array([out_m, origin_aft_m - aft_m, up_m]), open_aft, seen)


def _glazing(bodies: Sequence[Body], glass: Floats | None) -> tuple[Body | None, Bools]:
    """The highest body with glass, or else the highest dome, and which of its stretches are windows."""
    found = [(body, (body.paint[:, 0] == glass).all(axis=1)) for body in bodies if glass is not None]
    found = [(body, panes) for body, panes in found if panes.any()]
    found = found or [(body, np.ones(len(body.paint), bool)) for body in bodies[1:] if body.shape == "dome"]
    return max(found, key=lambda each: each[0].sections_m[:, 3].max()) if found else (None, np.zeros(0, bool))


def _either_side(body: Body, panes: Bools) -> list[Body]:
    """What lies ahead of its windows, and behind them."""
    first, last = panes.nonzero()[0][[0, -1]].tolist()
    return [
        replace(body, sections_m=body.sections_m[start : end + 1], paint=body.paint[start:end])
        for start, end in ((0, first), (last + 1, len(panes)))
        if end > start
    ]


def _holds(body: Body, aft_m: float, out_m: float, up_m: float) -> bool:
    along_m, across_m = body.outline_m()
    right_m, left_m, bottom_m, top_m = (np.interp(aft_m, along_m, each, 0, 0) for each in across_m.T)
    return bool(left_m < abs(out_m) - body.out_m < right_m and bottom_m < up_m < top_m)


def _top_m(bodies: Sequence[Body], aft_m: float) -> float:
    tops_m = (np.interp(aft_m, body.sections_m[:, 0], body.sections_m[:, 3], -np.inf, -np.inf) for body in bodies)
    return max(map(float, tops_m), default=-np.inf)
