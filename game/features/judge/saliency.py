"""This module searches near a click, at several scales, for objects that are unlike a ring of pixels round them.

It gives rough boxes, by hysteresis thresholding. `silhouette.py` then finds the aircraft's own pixels in one of them.
"""

import math
from typing import NamedTuple

import numpy as np
import pygame

from ...core.arrays import Bools, Floats, Ints
from ...core.jobs import Job
from .regions import bounding_box, colour_distance, connected_region, dilate, nearest_marked, unpack_colours
from .selection import REACH_PX

# Each search is (step_px, span). It samples every `step_px` pixels, and finds objects up to about `span` steps long.
_SEARCHES = ((1, 4), (1, 8), (1, 16), (2, 16), (3, 20), (6, 20), (12, 20), (24, 20), (48, 20))
_LINES = 12  # Saliency is tested along this many lines through each pixel.
# The remaining constants were tuned on Tally's own screenshots, to balance misses against false alarms.
_ROUGHNESS_QUANTILE = 0.95  # The scenery's roughness is this quantile of its saliency round the click.
# A pixel is part of an aircraft above the high threshold, which is a multiple of the roughness with a floor in bytes.
_HIGH_THRESHOLD_RATIO = 4.0
_MIN_HIGH_BYTES = 1.5
# A pixel that is connected to such a pixel needs to pass only the low threshold.
_LOW_THRESHOLD_RATIO = 2.0
_MIN_LOW_BYTES = 0.7
# A coarse search ignores samples below this fraction of the most salient one, and regions of fewer samples than this.
_FRINGE_FRACTION = 0.06
_MIN_SAMPLES = 6
# A near aircraft has high contrast in places, but a wide, faint region is scenery. So this quantile must reach a floor.
_COARSE_QUANTILE = 0.9
_MIN_COARSE_BYTES = 12.0
_RIVAL_RATIO = 1.3  # In rough scenery, a doubtful region must be this many times as salient as everything near it.


class _Candidate(NamedTuple):
    """Holds the region that the search at one scale found."""

    strength: float
    box: pygame.Rect  # This is in the screenshot's pixels.


def salient_boxes(pixels: Ints, at_px: tuple[int, int]) -> Job[list[pygame.Rect]]:
    """Return rough boxes round the objects at a click's (x, y), with the most salient first.

    A search at a fine scale finds only a large aircraft's tips, so every scale that fits in the picture is tried.
    """
    candidates: list[_Candidate] = []
    for step_px, span in _SEARCHES:
        yield
        if span * step_px >= max(pixels.shape):
            break
        # The grid is fixed to the picture, so that nearby clicks meet the same samples.
        middle_px = (step_px * round(at_px[0] / step_px), step_px * round(at_px[1] / step_px))
        colours, inside = _sample_grid(pixels, middle_px, step_px, 2 * span + 10)
        inside = inside[span:-span, span:-span]
        for saliency in _saliency_maps(colours, span):
            if candidate := _hysteresis_region(saliency * inside, inside, step_px, span):
                candidates.append(candidate._replace(box=candidate.box.move(middle_px)))
                break
    boxes = []
    for candidate in sorted(candidates, key=lambda each: -each.strength):
        finer = candidates[: candidates.index(candidate)]  # These may include a thin nose that this scale missed.
        boxes.append(candidate.box.unionall([each.box for each in finer if each.strength > candidate.strength / 2]))
    return boxes


def most_salient_near(pixels: Ints, at_px: tuple[int, int], reach_px: int, without: Ints | None) -> tuple[int, int]:
    """Return the (x, y) of the speck that a rough click probably means: the most salient one, weighted by nearness."""
    span = _SEARCHES[1][1]
    colours, inside = _sample_grid(pixels, at_px, 1, reach_px + span)
    if without is not None:
        colours -= _sample_grid(without, at_px, 1, reach_px + span)[0]
    offsets_px = np.arange(-reach_px, reach_px + 1)
    nearness = 1 / (1 + (offsets_px[:, None] ** 2 + offsets_px**2) / reach_px**2)
    saliency = np.maximum(_saliency_maps(colours, span)[0], _MIN_HIGH_BYTES) * nearness * inside[span:-span, span:-span]
    row, column = divmod(int(saliency.argmax()), len(saliency))
    return at_px[0] + column - reach_px, at_px[1] + row - reach_px


def _hysteresis_region(saliency: Floats, inside: Bools, step_px: int, span: int) -> _Candidate | None:
    """Return the salient region nearest to the map's middle, or None if nothing there looks like an aircraft.

    The region's box is in pixels from that middle. `inside` marks the samples that lie in the picture.
    """
    half = len(saliency) // 2
    reach = math.ceil(REACH_PX / step_px)
    around = inside.copy()
    core = slice(half - span // 2 - reach, half + span // 2 + reach + 1)
    around[core, core] = False
    if not around.any():
        return None
    roughness = float(np.quantile(saliency[around], _ROUGHNESS_QUANTILE))
    high_threshold = max(_HIGH_THRESHOLD_RATIO * roughness, _MIN_HIGH_BYTES)
    low_threshold = max(_LOW_THRESHOLD_RATIO * roughness, _MIN_LOW_BYTES)
    if not (seed := nearest_marked(saliency > high_threshold, (half, half), reach)):
        return None
    fringe = _FRINGE_FRACTION * saliency[core, core].max() if step_px > 1 else 0
    region = connected_region(seed, saliency > max(low_threshold, fringe))
    if step_px > 1 and (
        region.sum() < _MIN_SAMPLES or np.quantile(saliency[region], _COARSE_QUANTILE) < _MIN_COARSE_BYTES
    ):
        return None
    rival = saliency[~dilate(region, 3)].max(initial=0)
    if roughness > _MIN_HIGH_BYTES and saliency[region].max() < min(_RIVAL_RATIO * rival, 2 * high_threshold):
        return None
    box = pygame.Rect([step_px * each for each in bounding_box(region).move(-half, -half)])
    strength = float((saliency[region] - low_threshold).sum()) * step_px**2
    return _Candidate(strength, box.move(-(step_px // 2), -(step_px // 2)))


def _sample_grid(pixels: Ints, at_px: tuple[int, int], step_px: int, half: int) -> tuple[Floats, Bools]:
    """Return the colours on a square grid centred on (x, y), and which of its points are inside the picture."""
    columns, rows = (middle_px + np.arange(-half, half + 1) * step_px for middle_px in at_px)
    height_px, width_px = pixels.shape
    inside = ((rows >= 0) & (rows < height_px))[:, None] & (columns >= 0) & (columns < width_px)
    return unpack_colours(pixels[rows.clip(0, height_px - 1)[:, None], columns.clip(0, width_px - 1)]), inside


def _saliency_maps(colours: Floats, span: int) -> tuple[Floats, Floats]:
    """Return two maps of how much each pixel differs from a ring of radius `span`, without a border of that width.

    A pixel of sky, of a horizon or of a road matches both ends of some line through it. A pixel in the corner of a
    field matches a quarter of the ring. The first map is high where a pixel does neither. The second is high only where
    no colour of the ring matches. That finds a bold aircraft among ragged clouds, which fill the first map.
    """
    rows, columns = (side - 2 * span for side in colours.shape[1:])

    def shifted(down: int, right: int) -> Floats:
        return colours[:, span + down :, span + right :][:, :rows, :columns]

    angles = np.arange(2 * _LINES) * math.pi / _LINES
    ring = np.rint(span * np.stack([np.sin(angles), np.cos(angles)], axis=1)).astype(int).tolist()
    distances = np.array([colour_distance(shifted(0, 0), shifted(*place)) for place in ring])
    along_a_line = np.maximum(distances[:_LINES], distances[_LINES:]).min(axis=0)
    return np.minimum(along_a_line, np.partition(distances, _LINES // 2, axis=0)[_LINES // 2]), distances.min(axis=0)
