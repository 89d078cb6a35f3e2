"""Sets of pixels, and the scenery that is likely to lie behind one. Colours here are (3, ...) sRGB bytes as floats."""

import math

import numpy as np
import pygame

from ...core.arrays import Bools, Floats, Ints
from ...core.jobs import Job

_WEIGHTS = np.array([0.3, 0.55, 0.15], np.float32)  # near those of brightness, but blind to no colour
_FILLING_LINES = 12
_WHOLE_PX = 12  # a smaller piece may be a tip that has broken off
_ENDLESS_PX = 1e9
_ALIKE = 1.0  # bytes; ends that differ by less are as good as equal


def colours_of(pixels: Ints) -> Floats:
    return np.array([pixels >> shift & 0xFF for shift in (16, 8, 0)], np.float32)


def apart(first: Floats, second: Floats) -> Floats:
    """How far apart two colours are, in bytes."""
    return np.asarray(np.sqrt(np.tensordot(_WEIGHTS, (first - second) ** 2, 1)))


def grown(region: Bools, by_px: int) -> Bools:
    for _ in range(2):
        before = region.T
        region = region.T.copy()
        for shift_px in range(1, by_px + 1):
            region[shift_px:] |= before[:-shift_px]
            region[:-shift_px] |= before[shift_px:]
    return region


def joined_to(seed: tuple[int, int], marked: Bools) -> Bools:
    """The marked pixels that a path from this row and column reaches, over gaps of up to two pixels."""
    return np.asarray(marked & _bools(_mask(grown(marked, 1)).connected_component(seed)))


def less_neighbours(region: Bools, place: tuple[int, int]) -> Bools:
    """Without the pieces that are whole aircraft by their size, except the one nearest to a row and column."""
    mask = _mask(region)
    least_px = max(_WHOLE_PX, mask.connected_component().count() // 2)  # of the largest; less may be a wing
    pieces = [_bools(each) for each in mask.connected_components(least_px)]
    pieces.sort(key=lambda piece: ((np.argwhere(piece) - place) ** 2).sum(axis=1).min())
    return np.asarray(region & ~np.any(pieces[1:], axis=0))


def _mask(region: Bools) -> pygame.Mask:
    surface = pygame.surfarray.make_surface(region.astype(np.uint8))
    surface.set_colorkey(0)
    return pygame.mask.from_surface(surface)


def _bools(mask: pygame.Mask) -> Bools:
    return np.asarray(pygame.surfarray.array_red(mask.to_surface()) > 0)


def nearest(marked: Bools, place: tuple[int, int], reach_px: int) -> tuple[int, int] | None:
    """The row and column of the marked pixel nearest to a place, if any is within reach both down and across."""
    corner = np.maximum(np.array(place) - reach_px, 0)
    found = np.argwhere(marked[corner[0] : place[0] + reach_px + 1, corner[1] : place[1] + reach_px + 1]) + corner
    if not len(found):
        return None
    row, column = found[((found - place) ** 2).sum(axis=1).argmin()].tolist()
    return row, column


def bounds(region: Bools) -> pygame.Rect:
    rows, columns = (np.flatnonzero(region.any(axis=axis)).tolist() for axis in (1, 0))
    return pygame.Rect(columns[0], rows[0], columns[-1] + 1 - columns[0], rows[-1] + 1 - rows[0])


def filled(colours: Floats, hole: Bools) -> Job[Floats]:
    """With the hole bridged by straight lines. Short ones with like ends count most, so a horizon runs on through."""
    places = np.array(hole.nonzero())
    total = np.zeros((3, places.shape[1]))
    weights = np.zeros(places.shape[1])
    for line in range(_FILLING_LINES):
        yield
        angle = math.pi * line / _FILLING_LINES
        way = np.array([[math.sin(angle)], [math.cos(angle)]])
        (first, first_px), (last, last_px) = (_way_out(colours, hole, places, each) for each in (way, -way))
        weight = 1 / ((first_px + last_px) ** 2 * (apart(first, last) + _ALIKE) ** 4)
        weight[np.minimum(first_px, last_px) == _ENDLESS_PX] *= 1e-20  # in a corner, neither end may be known
        total += weight * (first * last_px + last * first_px) / (first_px + last_px)
        weights += weight
    result = colours.copy()
    result[:, hole] = total / weights
    return result


def _way_out(colours: Floats, hole: Bools, places: Ints, way: Floats) -> tuple[Floats, Floats]:
    """The first colour beyond the hole, and how far off. A line that leaves the picture first counts for nothing."""
    last = np.array(hole.shape)[:, None] - 1
    ends = places.copy()
    lengths_px = np.full(places.shape[1], _ENDLESS_PX)
    going = np.arange(places.shape[1])
    length_px = 0
    while len(going):
        length_px += 1 + length_px // 8
        reached = places[:, going] + np.rint(way * length_px).astype(np.intp)
        inside = ((reached >= 0) & (reached <= last)).all(axis=0)
        going = going[inside]
        reached = reached[:, inside]
        out = ~hole[reached[0], reached[1]]
        ends[:, going[out]] = reached[:, out]
        lengths_px[going[out]] = length_px
        going = going[~out]
    return colours[:, ends[0], ends[1]], lengths_px
