"""This module finds the pilot's eye position and canopy type, from an airframe's shape if its file omits them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ...core.arrays import Bools, Floats
from .loft import Body

Canopy = Literal["frameless", "bubble", "blown", "framed", "cabin"]

_HEADROOM_M = 0.17  # The eye is this far below the top of the glass.
_SEAT_DEPTH_M = 0.75  # The eye is this far ahead of the back of the glass, where there is room.
_SIDE_BY_SIDE_M = 1.0  # A canopy at least this wide has two seats side by side.
_MAX_LEFT_OFFSET_M = 0.55
_UNGLAZED_EYE_HEIGHT_M = 0.3  # On a fuselage that has no glass, the eye is this far above the top.
_UNGLAZED_AFT_FRACTION = 0.3  # On a fuselage that has no glass, the eye is this fraction of the length behind the nose.
_REAR_VIEW_CHECK_M = 1.5  # A fuselage that reaches eye height this far behind the eye blocks the view aft.


@dataclass(frozen=True, eq=False)
class PilotSeat:
    """Holds the pilot's eye position and canopy type, and the parts of the aircraft that the pilot can see."""

    canopy: Canopy
    eye_m: Floats  # This is in the meshes' body axes. The canopy is drawn round this point.
    open_aft: bool  # True means that the fuselage does not block the view behind the head.
    bodies: list[Body]  # These exclude the glass, and any body that the pilot's eye is inside.


def find_pilot_seat(
    bodies: Sequence[Body],
    glass: Floats | None,
    origin_aft_m: float,
    canopy: Canopy | None = None,
    eye_m: tuple[float, float, float] | None = None,
) -> PilotSeat:
    """Return the pilot's seat, estimating `canopy` and `eye_m` from the bodies if they are None.

    `glass` is the colour that marks windows. `eye_m` is aft, out and up, as in the airframe file.
    """
    central = [body for body in bodies if not body.paired] or list(bodies)
    glazing, is_window = _find_glazing(central, glass)
    nose_m = min(each.sections_m[0, 0] for each in central)
    tail_m = max(each.sections_m[-1, 0] for each in central)
    visible = [body for body in bodies if body is not glazing]
    if glazing is None:
        aft_m = nose_m + _UNGLAZED_AFT_FRACTION * (tail_m - nose_m)
        width_m = 0.0
        up_m = max(_top_m(central, aft_m), 0) + _UNGLAZED_EYE_HEIGHT_M
    else:
        sections_m = glazing.sections_m[np.append(is_window, False) | np.append(False, is_window)]
        highest_m = sections_m[sections_m[:, 3] > sections_m[:, 3].max() - _HEADROOM_M / 3]
        front_m, back_m = sections_m[[0, -1], 0]
        aft_m = min(highest_m[:2, 0].mean(), max(back_m - _SEAT_DEPTH_M, (front_m + back_m) / 2))
        width_m = highest_m[0, 1]
        up_m = highest_m[0, 3] - _HEADROOM_M * max(width_m / _SIDE_BY_SIDE_M, 1)  # A flight deck has more headroom.
        if np.ptp(glazing.sections_m[:, 0]) > (tail_m - nose_m) / 2:  # The windows are in the fuselage itself.
            visible += _cut_out_windows(glazing, is_window)
    if eye_m is not None:
        aft_m, _, up_m = eye_m
    open_aft = bool(
        _top_m([body for body in visible if not body.paired], aft_m + _REAR_VIEW_CHECK_M) < up_m - _HEADROOM_M / 2
    )
    canopy = canopy or ("cabin" if width_m >= _SIDE_BY_SIDE_M else "bubble" if open_aft else "framed")
    out_m = eye_m[1] if eye_m else -min(width_m / 4, _MAX_LEFT_OFFSET_M) * (canopy == "cabin")
    visible = [body for body in visible if not _contains_point(body, aft_m, out_m, up_m)]
    return PilotSeat(canopy, np.array([out_m, origin_aft_m - aft_m, up_m]), open_aft, visible)


def _find_glazing(bodies: Sequence[Body], glass: Floats | None) -> tuple[Body | None, Bools]:
    """Return the highest body with glass, or else the highest dome or None, and a mask of its window segments."""
    found = [(body, (body.paint[:, 0] == glass).all(axis=1)) for body in bodies if glass is not None]
    found = [(body, is_window) for body, is_window in found if is_window.any()]
    found = found or [(body, np.ones(len(body.paint), bool)) for body in bodies[1:] if body.shape == "dome"]
    return max(found, key=lambda each: each[0].sections_m[:, 3].max()) if found else (None, np.zeros(0, bool))


def _cut_out_windows(body: Body, is_window: Bools) -> list[Body]:
    """Return the pieces of a body that lie ahead of its windows and behind them."""
    first, last = is_window.nonzero()[0][[0, -1]].tolist()
    return [
        replace(body, sections_m=body.sections_m[start : end + 1], paint=body.paint[start:end])
        for start, end in ((0, first), (last + 1, len(is_window)))
        if end > start
    ]


def _contains_point(body: Body, aft_m: float, out_m: float, up_m: float) -> bool:
    """Return whether a point is within the bounding rectangle of the body's cross-section, or of its mirror image."""
    along_m, across_m = body.outline_m()
    right_m, left_m, bottom_m, top_m = (np.interp(aft_m, along_m, each, 0, 0) for each in across_m.T)
    return bool(left_m < abs(out_m) - body.out_m < right_m and bottom_m < up_m < top_m)


def _top_m(bodies: Sequence[Body], aft_m: float) -> float:
    """Return the height of the highest body at a distance aft, or -inf if no body reaches there."""
    tops_m = (np.interp(aft_m, body.sections_m[:, 0], body.sections_m[:, 3], -np.inf, -np.inf) for body in bodies)
    return max(map(float, tops_m), default=-np.inf)
