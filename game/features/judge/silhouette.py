"""This module finds an aircraft's pixels in a single screenshot, by comparing them with inpainted scenery."""

from contextlib import suppress
from functools import partial

import numpy as np
import pygame

from ...core.arrays import Bools, Floats
from ...core.errors import InputError
from ...core.jobs import Job
from ...visibility.viewer import MAX_AIRCRAFT_PX
from .inpainting import inpaint
from .pieces import AircraftMask, Difference, select_aircraft
from .regions import bounding_box, box_mask, colour_distance, crop, dilate, padded, rect_of, unpack_colours
from .saliency import salient_boxes
from .screenshot import Screenshot
from .selection import Selection

_SPECK_SIDES_PX = (10, 20)  # Squares of these sides are tried too, since a rough box may take in scenery.
_SQUARE_SIDES_PX = (24, 48, 110, 240)  # These squares are searched if nothing else is found.
_MAX_RECENTRED_PX = 48  # An aircraft up to this size is searched for again, from its pixel of greatest contrast.
_MAX_BOX_PASSES = 5
_RIM_PX = 2  # The palette of the scenery is taken from a rim of this width round the box.
_EVEN_RIM_BYTES = 4.0  # A rim is even if half of it is within this distance of its median colour.
_MAX_PALETTE_COLOURS = 160
# A colour counts as scenery if it fills these shares of the rim. A label or a wingman that crosses the rim fills less.
_ROUGH_PALETTE_QUANTILE = 0.015
_SMOOTH_PALETTE_QUANTILE = 0.1
# The remaining constants were tuned on Tally's own screenshots.
_ERROR_QUANTILE = 0.55  # Most of a box is scenery, so this quantile of its change is the error of the inpainting.
_ERROR_RATIO = 4.0  # A pixel differs from the scenery if its change is this many times that error.
_MIN_CHANGE_BYTES = 1.2
_SMOOTH_ERROR_BYTES = 0.8  # Scenery with a greater error is rough.
# A pixel's novelty is its distance from the colours of the rim. It must be at least these shares of the pixel's change,
# in rough scenery and in smooth.
_MIN_NOVELTY_SHARE = 0.4
_MIN_SMOOTH_NOVELTY_SHARE = 0.1
_NOVELTY_RATIO = 2.0  # A pixel also counts if its novelty is this many times that of the scenery round the box.
_MAX_FILL = 0.2  # An aircraft's inside covers less than this share of the square of its length. A field covers more.
_MIN_NEW_COLOUR_BYTES = 4.0
# An aircraft's edge is this many times as steep as the scenery beside it, whose slope counts as at least the floor.
_MIN_EDGE_RATIO = 3.0
_MIN_SLOPE_BYTES = 0.5
# A silhouette's score is the sum of its slopes to the first power here, divided by its area to the second.
_SLOPE_POWER = 1.5
_AREA_POWER = 0.3
_BOX_FRACTION = 0.06  # The box is fitted to the pixels with this fraction of the greatest change.


def find_silhouette(shot: Screenshot, selection: Selection) -> Job[AircraftMask | None]:
    """Return the selected aircraft's pixels, or None if nothing stands out. Raise InputError if it is too large.

    A small aircraft is looked for again from its boldest pixel, so that the exact place of a click does not matter.
    """
    found = yield from _find_at(shot, selection)
    if not found or selection.is_box or max(found.outline.size) > _MAX_RECENTRED_PX:
        return found
    colours = unpack_colours(crop(shot.pixels, found.window))
    boldness = colour_distance(colours, np.median(colours, axis=(1, 2), keepdims=True)) * found.mask
    row, column = divmod(int(boldness.argmax()), found.window.width)
    with suppress(InputError):  # That pixel may touch something that is too large.
        again = yield from _find_at(shot, Selection(found.window.left + column, found.window.top + row))
        max_size_px = _MAX_RECENTRED_PX + max(found.outline.size)
        if again and again.outline.colliderect(selection.reach) and max(again.outline.size) <= max_size_px:
            return again
    return found


def _find_at(shot: Screenshot, selection: Selection) -> Job[AircraftMask | None]:
    """Fit a silhouette to each likely box round a selection, and return the one with the strongest edge."""
    boxes = [selection.rect] if selection.is_box else (yield from salient_boxes(shot.pixels, selection.rect.topleft))
    # A coarse search overestimates the size. What is far too large may be a cloud that lies behind the aircraft.
    likely = [box for box in boxes if selection.is_box or max(box.size) <= 1.2 * MAX_AIRCRAFT_PX]
    if likely and not selection.is_box:
        likely += [padded(selection.rect, side_px // 2) for side_px in _SPECK_SIDES_PX]
    fitted = []
    tried: list[pygame.Rect] = []
    for box in likely:
        try:
            fitted.append((yield from _fit_box(shot, selection, box, tried)))
        except InputError:
            if not any(fitted):
                raise
    if found := max(filter(None, fitted), key=partial(_edge_strength, shot), default=None):
        return found
    if not selection.is_box and (found := (yield from _search_squares(shot, selection))):
        return found
    if boxes and not likely:
        raise selection.too_large_error()
    return None


def _search_squares(shot: Screenshot, selection: Selection) -> Job[AircraftMask | None]:
    """Look in ever larger squares round a click for a sharp outline that is as slender as an aircraft's.

    This finds a large aircraft that is faint, or that lies among bolder scenery.
    """
    for side_px in _SQUARE_SIDES_PX:
        square = padded(selection.rect, side_px // 2)
        if not _has_new_colour(shot, selection, square):
            continue
        with suppress(InputError):  # Whatever is too large here is scenery.
            found = yield from _fit_box(shot, selection, square, [])
            if found and _looks_like_aircraft(shot, found):
                return found
    return None


def _has_new_colour(shot: Screenshot, selection: Selection, square: pygame.Rect) -> bool:
    """Return whether some pixel near a click has a colour that the border of a square lacks. This test is quick."""
    whole = rect_of(shot.pixels)
    inside = crop(shot.pixels, square.clip(whole))
    border = unpack_colours(np.concatenate([inside[0], inside[-1], inside[:, 0], inside[:, -1]]))
    near = unpack_colours(crop(shot.pixels, selection.reach.clip(whole)).ravel())
    return bool(colour_distance(near[:, :, None], border[:, None]).min(axis=1).max() > _MIN_NEW_COLOUR_BYTES)


def _looks_like_aircraft(shot: Screenshot, found: AircraftMask) -> bool:
    """Return whether a silhouette is slender, and has a much sharper edge than the scenery next to it."""
    inner = found.mask & ~dilate(~found.mask, 1)
    if max(found.outline.size) < _SQUARE_SIDES_PX[0] // 2 or inner.sum() > _MAX_FILL * max(found.outline.size) ** 2:
        return False
    slope = _slope_bytes(shot, found.window)
    beside = dilate(found.mask, 5) & ~dilate(found.mask, 2)
    edge_slope = np.quantile(slope[found.mask & ~inner], 0.4)
    return bool(
        beside.any() and edge_slope > _MIN_EDGE_RATIO * max(float(np.quantile(slope[beside], 0.6)), _MIN_SLOPE_BYTES)
    )


def _edge_strength(shot: Screenshot, found: AircraftMask) -> float:
    """Score a silhouette by the colour gradients that it covers, with a penalty for its area. Higher is better."""
    covered = dilate(found.mask, 1)
    return float((_slope_bytes(shot, found.window)[covered] ** _SLOPE_POWER).sum() / covered.sum() ** _AREA_POWER)


def _slope_bytes(shot: Screenshot, window: pygame.Rect) -> Floats:
    """Return how fast the colour changes at each pixel of a window, by central differences."""
    colours = np.pad(unpack_colours(crop(shot.pixels, window)), ((0, 0), (1, 1), (1, 1)), "edge")
    down = colour_distance(colours[:, 2:, 1:-1], colours[:, :-2, 1:-1])
    across = colour_distance(colours[:, 1:-1, 2:], colours[:, 1:-1, :-2])
    return np.hypot(down, across) / 2


def _fit_box(
    shot: Screenshot, selection: Selection, box: pygame.Rect, tried: list[pygame.Rect]
) -> Job[AircraftMask | None]:
    """Segment a rough box, fit the box to the result, and repeat until it settles.

    The result then depends on the aircraft and not on the first box, so a click elsewhere on it gives the same pixels.
    Each box is added to `tried`. The result is None if nothing shows, or if it would repeat that of an earlier call.
    """
    earlier = tried.copy()
    found = None
    for _ in range(_MAX_BOX_PASSES):
        if box in earlier:
            return None
        if box in tried:
            break
        tried.append(box)
        room = padded(box, 2 + max(box.size) // 12)
        window = padded(room, 6 + max(box.size) // 6).clip(rect_of(shot.pixels))
        if (hole := box_mask(room, window)).all():
            break
        difference = yield from _compare_with_scenery(
            window, unpack_colours(crop(shot.pixels, window)), hole, selection.is_box
        )
        if not (better := select_aircraft(difference, selection, shot.lossy)):
            break
        found = better
        if max(found.outline.size) > MAX_AIRCRAFT_PX:
            raise selection.too_large_error()
        change = difference.change * found.mask
        box = bounding_box(change >= _BOX_FRACTION * change.max()).move(window.topleft)
        scenery = difference
    if found and shot.lossy:  # Compression blurs the aircraft into the pixels next to it.
        return found._replace(mask=dilate(found.mask, 1))
    return found and (yield from _add_fringe(found, scenery, selection))


def _compare_with_scenery(window: pygame.Rect, colours: Floats, hole: Bools, is_boxed: bool) -> Job[Difference]:
    """Inpaint a box that holds the whole aircraft, and return the changes that the scenery cannot explain.

    Rough scenery cannot be predicted across a box. There a pixel must also have a colour that the scenery lacks.
    `is_boxed` says that the player drew the box, perhaps through something that touches the aircraft.
    """
    behind = yield from inpaint(colours, hole)
    change = colour_distance(colours, behind)
    error_bytes = float(np.quantile(change[hole], _ERROR_QUANTILE))
    differs = change > max(_ERROR_RATIO * error_bytes, _MIN_CHANGE_BYTES)
    rim = dilate(hole, _RIM_PX) & ~hole
    if error_bytes > _SMOOTH_ERROR_BYTES:
        spread = colour_distance(colours[:, rim], np.median(colours[:, rim], axis=1, keepdims=True))
        is_cut = is_boxed and np.median(spread) < _EVEN_RIM_BYTES
        novelty = yield from _novelty(colours, rim, _SMOOTH_PALETTE_QUANTILE if is_cut else _ROUGH_PALETTE_QUANTILE)
        usual_bytes = float(np.quantile(novelty[dilate(rim, _RIM_PX) & ~hole], 0.95))
        differs &= novelty > _MIN_NOVELTY_SHARE * change
        differs |= np.minimum(novelty, change) > max(_NOVELTY_RATIO * usual_bytes, error_bytes, _MIN_CHANGE_BYTES)
    else:  # An edge that bends within the box is inpainted wrongly, but brings no new colour.
        differs &= (yield from _novelty(colours, rim, _SMOOTH_PALETTE_QUANTILE)) > _MIN_SMOOTH_NOVELTY_SHARE * change
    return Difference(window, colours, behind, change * (differs & hole))


def _novelty(colours: Floats, rim: Bools, quantile: float) -> Job[Floats]:
    """Return each pixel's distance from the colours in a rim, as a low quantile of its distances from them."""
    outside = colours[:, rim]
    chosen = np.random.default_rng(0).permutation(outside.shape[1])[:_MAX_PALETTE_COLOURS]
    palette = outside[:, None, chosen]
    rank = int(quantile * len(chosen))
    novelty = np.empty(rim.shape, np.float32)
    for row, out in enumerate(novelty):
        if row % 16 == 0:
            yield
        out[:] = np.partition(colour_distance(colours[:, row, :, None], palette), rank, axis=1)[:, rank]
    return novelty


def _add_fringe(found: AircraftMask, scenery: Difference, selection: Selection) -> Job[AircraftMask]:
    """Add the faint pixels at a silhouette's edge, which show only when the scenery is inpainted from close by."""
    colours = scenery.colours
    hole = dilate(found.mask, 2)
    ring = dilate(hole, 2) & ~hole
    if not ring.any():
        return found
    change = colour_distance(colours, (yield from inpaint(colours, hole)))
    error_bytes = float(np.quantile(change[hole & ~dilate(found.mask, 1)], 0.9))
    mask = found.mask | dilate(found.mask, 1) & (change > max(2 * error_bytes, 0.7))
    if selection.is_box:
        mask &= box_mask(selection.rect, found.window)
    return found._replace(mask=mask)
