"""This module finds an aircraft's pixels by comparing a screenshot with another picture of the same view."""

import numpy as np
import pygame

from ...core.arrays import Ints
from ...core.errors import InputError
from ...core.jobs import Job
from ...visibility.viewer import MAX_AIRCRAFT_PX
from .alignment import check_same_view, other_view_error
from .inpainting import inpaint
from .pieces import AircraftMask, Difference, select_aircraft
from .regions import box_mask, colour_distance, components, crop, dilate, padded, rect_of, unpack_colours
from .screenshot import Screenshot
from .selection import REACH_PX, Selection
from .silhouette import find_silhouette

_NOISE_RATIO = 4.0  # A difference between two pictures is not noise if it exceeds this multiple of the upper quartile.
_MAX_NOISE_BYTES = 24.0
_MIN_LOSSY_ASPECT_PX = 16  # On a smaller aircraft, the errors of two JPEGs double the aspect margin.
_MIN_TURN_ROOM_PX = 8  # The reversed aircraft may reach this far beyond the first, or half its length if that is more.
_MIN_REVERSED_INK_SHARE = 0.2  # The reversed aircraft has at least this share of the first one's ink.
# An object in the empty picture is the aircraft if it has this share of the aircraft's ink, and if it stands out from
# the scenery by this many times as much as the scenery next to it does.
_MIN_LEFTOVER_INK_SHARE = 0.3
_MIN_LEFTOVER_RATIO = 6.0
_MIN_LEFTOVER_BYTES = 5.0
# A smaller share is enough in scenery whose colours spread by less than this many bytes.
_PLAIN_SPREAD_BYTES = 2.0
_MIN_PLAIN_LEFTOVER_INK_SHARE = 0.05


def subtract_silhouette(shot: Screenshot, without: Screenshot, selection: Selection) -> Job[AircraftMask | None]:
    """Return the selected aircraft's pixels, which are those that differ from the same view without it.

    Return None if the pictures are alike there. Raise InputError if the view has moved, or if both hold the aircraft.
    """
    window = padded(selection.reach, MAX_AIRCRAFT_PX + 3).clip(rect_of(shot.pixels))
    difference, noise_bytes = _difference(shot, without, window)
    yield
    found = select_aircraft(difference, selection, lossy=shot.lossy or without.lossy or noise_bytes > 0)
    is_compact = found and max(found.outline.size) <= MAX_AIRCRAFT_PX
    yield from check_same_view(shot, without, found.outline if found and is_compact else selection.reach)
    if noise_bytes > _MAX_NOISE_BYTES:
        raise other_view_error(without)
    if found and not is_compact:
        raise selection.too_large_error("Both pictures must show the same view, one with a distant aircraft.")
    if (yield from _still_shows_aircraft(shot, without, selection, found)):
        alike = "" if found else f"there is nothing at {selection} that differs, so "
        raise InputError(
            f"{alike}the aircraft is still in {without.name}. Remove it from the scene, and take that again."
        )
    return found


def reversed_pixels(
    shot: Screenshot, turned: Screenshot, found: AircraftMask, box: pygame.Rect, behind: Ints
) -> Job[Ints]:
    """Cut the aircraft out of a box of `turned`, paste it over the scenery `behind`, and return those packed pixels.

    `turned` is the same view as `shot`, with the aircraft turned by 180°. Raise InputError if the view has moved, or if
    the aircraft is not in the same place.
    """
    if (shot.lossy or turned.lossy) and max(found.outline.size) < _MIN_LOSSY_ASPECT_PX:
        raise InputError("a JPEG changes so small an aircraft more than turning it does. Take both pictures as PNGs.")
    room = padded(found.outline, max(max(found.outline.size) // 2, _MIN_TURN_ROOM_PX))
    yield from check_same_view(shot, turned, room)
    difference, noise_bytes = _difference(shot, turned, box)
    if noise_bytes > _MAX_NOISE_BYTES:
        raise other_view_error(turned)
    own = found.mask_in(box)
    changed = (difference.change > 0) & box_mask(room, box)
    either = np.any([own, *components(changed, dilate(own, REACH_PX))], axis=0)
    posed_ink, reversed_ink = (
        colour_distance(each, unpack_colours(behind))[either].sum() for each in (difference.colours, difference.behind)
    )
    if reversed_ink < _MIN_REVERSED_INK_SHARE * posed_ink:
        raise InputError(f"there is no aircraft in the same place in {turned.name}. Turn it round without moving it.")
    return np.where(either, crop(turned.pixels, box), behind)


def _difference(shot: Screenshot, other: Screenshot, window: pygame.Rect) -> tuple[Difference, float]:
    """Return how a window differs between two screenshots, and the level of noise that was ignored, in bytes."""
    colours, behind = (unpack_colours(crop(each.pixels, window)) for each in (shot, other))
    change = colour_distance(colours, behind)
    noise_bytes = _NOISE_RATIO * float(np.quantile(change[::3, ::3], 0.75))
    return Difference(window, colours, behind, change * (change > noise_bytes)), noise_bytes


def _still_shows_aircraft(
    shot: Screenshot, without: Screenshot, selection: Selection, found: AircraftMask | None
) -> Job[bool]:
    """Return whether the picture that should be empty shows the aircraft, in the same place or a little way off.

    `found` marks what differs between the pictures. A wingman or a rock that is alike in both does not count, unless it
    is the very thing that was selected.
    """
    if found and (yield from _has_object_within(shot, without, found)):
        return True
    try:
        leftover = yield from find_silhouette(without, Selection(*selection.rect.center))
    except InputError:  # An object that is too large is scenery.
        return False
    if not leftover or (found and not (leftover.mask & found.mask_in(leftover.window)).any()):
        return False
    return (yield from _has_object_within(shot, without, leftover))


def _has_object_within(shot: Screenshot, without: Screenshot, found: AircraftMask) -> Job[bool]:
    """Return whether the picture taken without the aircraft has a high-contrast object inside the silhouette."""
    window = padded(found.outline, 16).clip(rect_of(shot.pixels))
    own = found.mask_in(window)
    colours, empty = (unpack_colours(crop(each.pixels, window)) for each in (shot, without))
    hole = box_mask(padded(found.outline, 3), window)
    if hole.all():
        return False
    scenery = yield from inpaint(empty, hole)
    change = colour_distance(colours, empty) * own
    own &= change >= change.max() / 3  # A JPEG's ringing also covers scenery.
    leftover = colour_distance(empty, scenery)
    outside = empty[:, ~hole]
    spread_bytes = np.quantile(colour_distance(outside, np.median(outside, axis=1, keepdims=True)), 0.8)
    min_share = _MIN_LEFTOVER_INK_SHARE if spread_bytes > _PLAIN_SPREAD_BYTES else _MIN_PLAIN_LEFTOVER_INK_SHARE
    return bool(
        leftover[own].sum() > min_share * colour_distance(colours, scenery)[own].sum()
        and leftover[own].max() > max(_MIN_LEFTOVER_RATIO * spread_bytes, _MIN_LEFTOVER_BYTES)
    )
