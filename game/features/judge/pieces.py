"""This module decides which of the pixels that differ from the scenery belong to the selected aircraft.

The others may be a wingman, a HUD symbol, a label or a JPEG's ringing. The method is connected-component analysis.
"""

from typing import NamedTuple

import numpy as np
import pygame

from ...core.arrays import Bools, Floats, Ints
from .regions import (
    bounding_box,
    box_mask,
    colour_distance,
    components,
    connected_region,
    dilate,
    luma,
    rect_of,
    slices_of,
)
from .selection import Selection

# A JPEG's ringing stays under this fraction of the greatest change, so a fainter pixel cannot join two pieces.
_RINGING_FRACTION = 0.2
# A click never selects a piece that has less than these shares of another piece's greatest change, or of its ink.
_MIN_RIVAL_CONTRAST = 0.5
_MIN_RIVAL_SHARE = 0.25
_MIN_AIRCRAFT_AREA_PX = 12  # A smaller piece may be a tip that has broken off an aircraft.
_ALIKE_FRACTION = 0.3  # A pixel has the aircraft's colour if it differs by less than this fraction of its change.
_MAX_GAP_PX = 2  # A wing or a fin that is too thin to show can leave a gap of this width.
# A piece is a HUD symbol if its hue is this far from both the aircraft's and the scenery's.
_SYMBOL_CHROMA_BYTES = 35.0


class AircraftMask(NamedTuple):
    """Holds the pixels of a screenshot that an aircraft changes."""

    window: pygame.Rect  # The mask covers this part of the screenshot.
    mask: Bools
    outline: pygame.Rect  # This is the aircraft's bounding box in the screenshot, without a JPEG's ringing.

    def mask_in(self, box: pygame.Rect) -> Bools:
        """Return the mask for another rectangle of the screenshot."""
        shared = self.window.clip(box)
        mask = box_mask(shared, box)
        mask[mask] = self.mask[box_mask(shared, self.window)]
        return mask


class Difference(NamedTuple):
    """Holds how a window of a screenshot differs from the scenery, which may be known or estimated."""

    window: pygame.Rect
    colours: Floats
    behind: Floats  # These are the scenery's colours.
    change: Floats  # This is the colour distance between the two. It is 0 wherever scenery or noise explains it.


def select_aircraft(difference: Difference, selection: Selection, lossy: bool) -> AircraftMask | None:
    """Return the changed pixels that belong to the selected aircraft, or None if none is within reach."""
    window, colours, _, change = difference
    reach = box_mask(selection.reach, window)
    if selection.is_box:
        change = change * reach
    if not (peak := change[reach].max(initial=0)):
        return None
    solid = change > (_RINGING_FRACTION * peak if lossy else 0)
    own = _selected_piece(components(solid, reach), change, selection.rect.move(-window.left, -window.top))
    others = np.zeros_like(own)
    boxed = np.zeros_like(own)
    if selection.is_box:  # The box says that pieces of the aircraft's own colour belong to it, across any gap.
        own_colour = np.median(colours[:, own], axis=1)[:, None, None]
        alike = colour_distance(colours, own_colour) < _ALIKE_FRACTION * change
        boxed = alike & (change >= _MIN_RIVAL_CONTRAST * change[own].max())
    while nearby := components(solid & ~own & ~others, dilate(own, _MAX_GAP_PX + 1) | boxed):
        for piece in nearby:
            if _is_separate(piece, own, difference, lossy):
                others |= piece
            else:
                own = own | piece
    outline = bounding_box(own).move(window.topleft)
    if lossy:
        row, column = np.argwhere(own)[0].tolist()
        own = connected_region((row, column), own | (change > 0) & ~dilate(solid & ~own, 2))
    return AircraftMask(window, own, outline)


def _selected_piece(pieces: list[Bools], change: Floats, selected: pygame.Rect) -> Bools:
    """Return the high-contrast component nearest to a rectangle's middle, ignoring any that frames another one."""
    pieces = [each for each in pieces if not _is_frame(each, change)] or pieces
    peak = max(change[each].max() for each in pieces)
    pieces = [each for each in pieces if change[each].max() >= _MIN_RIVAL_CONTRAST * peak]
    inks = [change[each].sum() for each in pieces]
    bold = [each for each, ink in zip(pieces, inks, strict=True) if ink >= _MIN_RIVAL_SHARE * max(inks)]
    middle: Ints = np.array(selected.center[::-1])
    return min(bold, key=lambda piece: ((np.argwhere(piece) - middle) ** 2).sum(axis=1).min())


def _is_frame(piece: Bools, change: Floats) -> bool:
    """Return whether a piece has a hollow middle in which something else shows, as a HUD's target box does."""
    box = bounding_box(piece)
    middle = slices_of(box.scale_by(0.5).clip(rect_of(piece)))
    return not piece[middle].any() and bool(change[middle].any())


def _is_separate(piece: Bools, own: Bools, difference: Difference, lossy: bool) -> bool:
    """Return whether a piece that does not touch the aircraft is another object, judging by its size and its hue."""
    # In a JPEG, the line between an aircraft's lit and shaded parts is as faint as ringing.
    may_touch = lossy and (piece & dilate(own, 2)).any() and not _is_frame(piece, difference.change * own)
    # A piece under half the size may be a wing.
    if not may_touch and piece.sum() >= max(_MIN_AIRCRAFT_AREA_PX, own.sum() // 2):
        return True
    chroma = _mean_chroma(difference.colours, piece)
    known = (_mean_chroma(difference.colours, own), _mean_chroma(difference.behind, piece), 0)
    return all(np.linalg.norm(chroma - each) > _SYMBOL_CHROMA_BYTES for each in known)


def _mean_chroma(colours: Floats, region: Bools) -> Floats:
    mean = colours[:, region].mean(axis=1)
    return np.asarray(mean - luma(mean))
