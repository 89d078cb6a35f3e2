"""This module separates the selected aircraft in a screenshot from the scenery behind it, for the observer.

`pairs.py` finds the aircraft's pixels if there is a picture without it, and `silhouette.py` does so otherwise.
"""

from typing import NamedTuple

import numpy as np
import pygame

from ...core.arrays import Bools, Ints
from ...core.jobs import Job
from .inpainting import inpaint_pixels
from .pairs import subtract_silhouette
from .pieces import AircraftMask
from .regions import bounding_box, box_mask, colour_distance, crop, dilate, padded, rect_of, slices_of, unpack_colours
from .screenshot import Screenshot
from .selection import NothingThereError, Selection
from .silhouette import find_silhouette
from .surround import is_plain_sky, remove_ringing, remove_symbols, with_thin_parts

_MIN_LOOKALIKE_REACH_PX = 10
_LOOKALIKE_FRACTION = 0.4  # A mark is like the aircraft if its colour is within this fraction of the greatest change.
_WIDER_PX = 40  # Symbols and a plain sky are recognised in a picture that reaches this far beyond the surround.


class Segmentation(NamedTuple):
    """Holds an aircraft that was found in a screenshot. The pictures are packed pixels of it and its surround."""

    silhouette: AircraftMask
    box: pygame.Rect  # The pictures show this part of the screenshot.
    pixels: Ints
    without: Ints
    scenery: Ints  # This also leaves out symbols and nearby aircraft, which attract attention and are not clutter.
    peak_bytes: float  # This is the greatest change that the aircraft makes to a pixel.
    on_plain_sky: bool
    may_be_part: bool  # This is True if marks close by may be more of the same aircraft, such as its engines.


def segment_aircraft(
    shot: Screenshot, selection: Selection, surround_px: int, without: Screenshot | None = None
) -> Job[Segmentation]:
    """Segment the selected aircraft. `without` is the same view with no aircraft, if there is one.

    Raises InputError if there is no aircraft there that can be measured.
    """
    whole = rect_of(shot.pixels)
    selection.check_inside(whole)
    found = yield from (subtract_silhouette(shot, without, selection) if without else find_silhouette(shot, selection))
    if not found:
        cause = f"no aircraft stands out {selection.reach_text}. If one is there, add the same view without it."
        if without:
            cause = f"the two pictures are alike {selection.reach_text}."
        raise NothingThereError(f"there is nothing at {selection}: {cause}")
    if shot.lossy and not without:
        found = _add_thin_parts(shot, found, selection, surround_px)
    wide = padded(found.outline, surround_px + _WIDER_PX).clip(whole)
    shown = crop(shot.pixels, wide)
    own = found.mask_in(wide)
    if without:
        behind = scenery = crop(without.pixels, wide)
    else:
        behind = yield from inpaint_pixels(shown, own)
        # A blurred edge would mask the aircraft less than the real edge behind it does.
        scenery = yield from inpaint_pixels(shown, own, sharp=True)
    yield
    peak_bytes = float(colour_distance(unpack_colours(shown[own]), unpack_colours(behind[own])).max())
    cleaned = remove_symbols(scenery, peak_bytes, shot.lossy)
    if not without:  # A symbol next to the aircraft would otherwise be inpainted behind it.
        behind = np.where(own & (cleaned != scenery), cleaned, behind)
    may_be_part = not selection.is_box and _has_lookalike(shown, cleaned, own)
    scenery = cleaned
    box = padded(found.outline, surround_px).clip(whole)
    part = slices_of(box.move(-wide.left, -wide.top))
    near = scenery[part]
    if shot.lossy and not without:
        near[:] = remove_ringing(near, own[part])
    return Segmentation(
        found,
        box,
        np.where(own, shown, behind)[part],
        behind[part],
        near,
        peak_bytes,
        is_plain_sky(scenery, shot.pixels),
        may_be_part,
    )


def _add_thin_parts(shot: Screenshot, found: AircraftMask, selection: Selection, surround_px: int) -> AircraftMask:
    """Extend an aircraft's mask over thin wings that were mistaken for JPEG ringing, and would count as clutter."""
    window = padded(found.outline, surround_px + _WIDER_PX).clip(rect_of(shot.pixels))
    whole = with_thin_parts(crop(shot.pixels, window), found.mask_in(window))
    if whole is None:
        return found
    if selection.is_box:
        whole &= box_mask(selection.rect, window)
    return AircraftMask(window, dilate(whole, 1), bounding_box(whole).move(window.topleft))


def _has_lookalike(shown: Ints, scenery: Ints, own: Bools) -> bool:
    """Return whether some pixel near the aircraft, but outside its mask `own`, may be a part that was missed.

    Such a pixel of `shown` differs from the estimated `scenery`, and is close to the aircraft's boldest colour.
    """
    colours = unpack_colours(shown)
    change = colour_distance(colours, unpack_colours(scenery))
    boldest = colours[:, own][:, change[own].argmax(), None, None]
    limit_bytes = _LOOKALIKE_FRACTION * change[own].max()
    near = dilate(own, max(max(bounding_box(own).size) // 2, _MIN_LOOKALIKE_REACH_PX)) & ~dilate(own, 1)
    return bool((near & (change > limit_bytes) & (colour_distance(colours, boldest) < limit_bytes)).any())
