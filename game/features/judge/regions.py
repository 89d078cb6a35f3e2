"""This module has the image operations that segmentation uses: morphology on masks, and inpainting.

Colours here are sRGB bytes held as floats, shaped (3, ...). A mask is a boolean array, shaped (rows, columns).
"""

import math

import numpy as np
import pygame

from ...core.arrays import Bools, Floats, Ints
from ...core.jobs import Job

_CHANNEL_WEIGHTS = np.array(
    [0.3, 0.55, 0.15], np.float32
)  # These are near the luminance weights, but ignore no channel.
_INPAINT_DIRECTIONS = 12
_MIN_AIRCRAFT_AREA_PX = 12  # A smaller component may be a tip that has broken off an aircraft.
_ENDLESS_PX = 1e9  # This is the length of a line that never leaves the hole.
_SIMILAR_BYTES = 1.0  # Two ends of a line that differ by fewer bytes than this count as equal.


def unpack_colours(pixels: Ints) -> Floats:
    return np.array([pixels >> shift & 0xFF for shift in (16, 8, 0)], np.float32)


def colour_distance(first: Floats, second: Floats) -> Floats:
    """Return the weighted Euclidean distance between colours, in bytes."""
    return np.asarray(np.sqrt(np.tensordot(_CHANNEL_WEIGHTS, (first - second) ** 2, 1)))


def dilate(region: Bools, by_px: int) -> Bools:
    """Return the mask dilated by a square that reaches `by_px` in each direction."""
    for _ in range(2):
        before = region.T
        region = region.T.copy()
        for shift_px in range(1, by_px + 1):
            region[shift_px:] |= before[:-shift_px]
            region[:-shift_px] |= before[shift_px:]
    return region


def connected_region(seed: tuple[int, int], marked: Bools) -> Bools:
    """Return the marked pixels that are connected to the seed's (row, column), across gaps of up to two pixels."""
    return np.asarray(marked & _from_pygame_mask(_to_pygame_mask(dilate(marked, 1)).connected_component(seed)))


def remove_other_aircraft(region: Bools, place: tuple[int, int]) -> Bools:
    """Remove the components that are large enough to be whole aircraft, except the one nearest to a (row, column)."""
    mask = _to_pygame_mask(region)
    # A component under half the size of the largest may be a wing.
    min_area_px = max(_MIN_AIRCRAFT_AREA_PX, mask.connected_component().count() // 2)
    pieces = [_from_pygame_mask(each) for each in mask.connected_components(min_area_px)]
    pieces.sort(key=lambda piece: ((np.argwhere(piece) - place) ** 2).sum(axis=1).min())
    return np.asarray(region & ~np.any(pieces[1:], axis=0))


def _to_pygame_mask(region: Bools) -> pygame.Mask:
    surface = pygame.surfarray.make_surface(region.astype(np.uint8))
    surface.set_colorkey(0)
    return pygame.mask.from_surface(surface)


def _from_pygame_mask(mask: pygame.Mask) -> Bools:
    return np.asarray(pygame.surfarray.array_red(mask.to_surface()) > 0)


def nearest_marked(marked: Bools, place: tuple[int, int], reach_px: int) -> tuple[int, int] | None:
    """Return the (row, column) of the marked pixel nearest to a place, or None if none is within reach on both axes."""
    corner = np.maximum(np.array(place) - reach_px, 0)
    found = np.argwhere(marked[corner[0] : place[0] + reach_px + 1, corner[1] : place[1] + reach_px + 1]) + corner
    if not len(found):
        return None
    row, column = found[((found - place) ** 2).sum(axis=1).argmin()].tolist()
    return row, column


def bounding_box(region: Bools) -> pygame.Rect:
    rows, columns = (np.flatnonzero(region.any(axis=axis)).tolist() for axis in (1, 0))
    return pygame.Rect(columns[0], rows[0], columns[-1] + 1 - columns[0], rows[-1] + 1 - rows[0])


def inpaint(colours: Floats, hole: Bools, sharp: bool = False) -> Job[Floats]:
    """Return the colours with a hole inpainted, by interpolating across it along lines in several directions.

    Short lines with similar ends have the most weight, so that a horizon continues through the hole. Interpolation
    blurs a ragged edge. If `sharp` is True, each pixel copies the line end with the most weight, which keeps it a step.
    A pixel that already has the colour of one of its line ends is then left alone, since it may be the edge's corner.
    """
    places = np.array(hole.nonzero())
    total = np.zeros((3, places.shape[1]))
    weights = np.zeros(places.shape[1])
    original = colours[:, hole]
    is_scenery = np.zeros(places.shape[1], bool)
    for line in range(_INPAINT_DIRECTIONS):
        yield
        angle = math.pi * line / _INPAINT_DIRECTIONS
        direction = np.array([[math.sin(angle)], [math.cos(angle)]])
        (first, first_px), (last, last_px) = (
            _march_out(colours, hole, places, each) for each in (direction, -direction)
        )
        weight = 1 / ((first_px + last_px) ** 2 * (colour_distance(first, last) + _SIMILAR_BYTES) ** 4)
        weight[np.minimum(first_px, last_px) == _ENDLESS_PX] *= 1e-20  # In a corner, both ends may be unknown.
        if sharp:
            weight *= np.maximum(first_px, last_px) / (first_px + last_px)
            best = weight > weights
            total[:, best] = (weight * np.where(first_px <= last_px, first, last))[:, best]
            weights[best] = weight[best]
            is_scenery |= np.minimum(colour_distance(original, first), colour_distance(original, last)) < _SIMILAR_BYTES
        else:
            total += weight * (first * last_px + last * first_px) / (first_px + last_px)
            weights += weight
    result = colours.copy()
    result[:, hole] = np.where(is_scenery, original, total / weights)
    return result


def _march_out(colours: Floats, hole: Bools, places: Ints, direction: Floats) -> tuple[Floats, Floats]:
    """Return the first colour outside the hole in one direction from each place, and its distance.

    The distance is _ENDLESS_PX if the line leaves the picture first.
    """
    last = np.array(hole.shape)[:, None] - 1
    ends = places.copy()
    lengths_px = np.full(places.shape[1], _ENDLESS_PX)
    active = np.arange(places.shape[1])
    length_px = 0
    while len(active):
        length_px += 1 + length_px // 8
        reached = places[:, active] + np.rint(direction * length_px).astype(np.intp)
        inside = ((reached >= 0) & (reached <= last)).all(axis=0)
        active = active[inside]
        reached = reached[:, inside]
        out = ~hole[reached[0], reached[1]]
        ends[:, active[out]] = reached[:, out]
        lengths_px[active[out]] = length_px
        active = active[~out]
    return colours[:, ends[0], ends[1]], lengths_px
