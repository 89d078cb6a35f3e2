"""This module finds which pixels near a click in a screenshot are the aircraft, and estimates the scenery behind it.

Given a second picture without the aircraft, it compares the two. Otherwise it searches at several scales for salient
pixels, which are those that differ from a ring round them, and applies hysteresis thresholding.
"""

import math
from typing import NamedTuple

import numpy as np
import pygame

from ...core.arrays import Bools, Floats, Ints
from ...core.errors import InputError
from ...core.jobs import Job
from ...render.pixels import pack
from ...visibility.target import BackgroundKind
from ...visibility.viewer import MAX_AIRCRAFT_PX
from .regions import (
    bounding_box,
    colour_distance,
    connected_region,
    dilate,
    inpaint,
    nearest_marked,
    remove_other_aircraft,
    unpack_colours,
)

REACH_PX = 4  # A click 3 px from an aircraft's middle can be this far from its only pixel.

# Each search is (step_px, span). It samples every `step_px` pixels, and finds objects up to about `span` steps long.
_SEARCHES = ((1, 4), (1, 8), (1, 16), (2, 16), (3, 20), (6, 20), (12, 20), (24, 20), (48, 20))
_MAX_BOX_PASSES = 2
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
_MIN_COARSE_BYTES = 18.0
_RIVAL_RATIO = 1.3  # In rough scenery, a doubtful region must be this many times as salient as everything near it.
_NOISE_RATIO = 4.0  # A difference between two pictures is not noise if it exceeds this multiple of the upper quartile.
_MAX_NOISE_BYTES = 24.0
_PLAIN_BYTES = 3.0  # Scenery that is inpainted to within this many bytes cannot cut an aircraft in two.
_MOTTLED_BYTES = 0.5  # Cloud changes by at least this many bytes in four pixels.


class NothingThereError(InputError):
    """Says that no aircraft was found at the click. When two settings are compared, that is a result in itself."""


class Segmentation(NamedTuple):
    """Holds an aircraft that was found in a screenshot. The pictures are packed pixels of it and its surround."""

    outline: pygame.Rect  # This is the aircraft's bounding box in the screenshot.
    pixels: Ints
    without: Ints
    scenery: Ints  # This leaves out nearby aircraft too, which attract attention and are not clutter.
    background: BackgroundKind  # This is guessed from the background's colour.


class _Candidate(NamedTuple):
    """Holds the region that the search at one scale found."""

    strength: float
    box: pygame.Rect  # This is in the screenshot's pixels.
    low_threshold: float


def segment_aircraft(
    pixels: Ints, at_px: tuple[int, int], surround_px: int, without: Ints | None = None
) -> Job[Segmentation]:
    """Segment the aircraft near the point (x, y). `without` is the same view with no aircraft, if there is one.

    Raises InputError if there is no aircraft there that can be measured.
    """
    whole = pygame.Rect(0, 0, *pixels.shape[::-1])
    if not whole.collidepoint(at_px):
        raise InputError(
            f"{at_px[0]},{at_px[1]} is outside the picture, which is {whole.width}×{whole.height}. "
            "Count pixels across and then down, from 0,0 at its top left."
        )
    window, region = yield from (
        _segment_by_saliency(pixels, at_px) if without is None else _segment_by_difference(pixels, without, at_px)
    )
    outline = bounding_box(region).move(window.topleft)
    box = outline.inflate(2 * surround_px, 2 * surround_px).clip(whole)
    shown = _crop(pixels, box)
    own = np.zeros((box.height, box.width), bool)
    own[_slices(outline.move(-box.left, -box.top))] = region[_slices(bounding_box(region))]
    yield
    behind = (yield from _inpaint_pixels(shown, own)) if without is None else _crop(without, box)
    yield
    shown = np.where(own, shown, behind)
    kind = _classify_background(behind)
    # A blurred edge would mask the aircraft less than the real edge behind it does.
    scenery = (yield from _inpaint_pixels(shown, own, sharp=True)) if without is None else behind
    if kind in ("sky", "sea"):
        scenery = yield from _remove_companions(shown, scenery, max(outline.size))
    return Segmentation(outline, shown, behind, scenery, kind)


def most_salient_near(pixels: Ints, at_px: tuple[int, int], reach_px: int, without: Ints | None) -> tuple[int, int]:
    """Return the (x, y) of the speck that a rough click probably means: the most salient one, weighted by nearness."""
    span = _SEARCHES[1][1]
    colours, inside = _samples(pixels, at_px, 1, reach_px + span)
    if without is not None:
        colours -= _samples(without, at_px, 1, reach_px + span)[0]
    offsets_px = np.arange(-reach_px, reach_px + 1)
    nearness = 1 / (1 + (offsets_px[:, None] ** 2 + offsets_px**2) / reach_px**2)
    saliency = np.maximum(_saliency(colours, span), _MIN_HIGH_BYTES) * nearness * inside[span:-span, span:-span]
    row, column = divmod(int(saliency.argmax()), len(saliency))
    return at_px[0] + column - reach_px, at_px[1] + row - reach_px


def _slices(box: pygame.Rect) -> tuple[slice, slice]:
    return slice(box.top, box.bottom), slice(box.left, box.right)


def _crop(pixels: Ints, box: pygame.Rect) -> Ints:
    return pixels[_slices(box)] & 0xFFFFFF


def _window(pixels: Ints, at_px: tuple[int, int], half_px: int) -> tuple[pygame.Rect, tuple[int, int]]:
    """Return a square round the click, clipped to the picture, and the click's (row, column) in that square."""
    window = pygame.Rect(at_px, (1, 1)).inflate(2 * half_px, 2 * half_px).clip(0, 0, *pixels.shape[::-1])
    return window, (at_px[1] - window.top, at_px[0] - window.left)


def _too_large_text(at_px: tuple[int, int]) -> str:
    return f"what is at {at_px[0]},{at_px[1]} is over {MAX_AIRCRAFT_PX} pixels across, which is too large to judge."


def _segment_by_difference(pixels: Ints, without: Ints, at_px: tuple[int, int]) -> Job[tuple[pygame.Rect, Bools]]:
    """Return a window of the picture, and the mask in it of the pixels near the click that differ from `without`."""
    window, click = _window(pixels, at_px, MAX_AIRCRAFT_PX + REACH_PX + 3)
    change = colour_distance(*(unpack_colours(_crop(each, window)) for each in (pixels, without)))
    yield
    noise = _NOISE_RATIO * float(np.quantile(change[::3, ::3], 0.75))
    other_view = "The two pictures must show the same view, one with a distant aircraft and one without."
    if noise > _MAX_NOISE_BYTES:
        raise InputError(f"what differs round {at_px[0]},{at_px[1]} is too large to be an aircraft. {other_view}")
    if not (seed := nearest_marked(change > noise, click, REACH_PX)):
        raise NothingThereError(
            f"there is nothing at {at_px[0]},{at_px[1]}: the two pictures are alike within {REACH_PX} pixels of it."
        )
    region = connected_region(seed, change > noise)
    if max(bounding_box(region).size) > MAX_AIRCRAFT_PX:
        raise InputError(f"{_too_large_text(at_px)} {other_view}")
    return window, dilate(region, 1) if noise else remove_other_aircraft(region, click)


def _segment_by_saliency(pixels: Ints, at_px: tuple[int, int]) -> Job[tuple[pygame.Rect, Bools]]:
    """Return a rectangle round the click and the aircraft's mask in it, when no empty picture is there to compare.

    A search at a fine scale finds only a large aircraft's tips. So every scale that fits is tried, and the most salient
    region that survives `_refine` is used. Raise NothingThereError if there is none.
    """
    candidates = []
    for step_px, span in _SEARCHES:
        yield
        if span * step_px < max(pixels.shape) and (candidate := _search(pixels, at_px, step_px, span)):
            candidates.append(candidate)
    for candidate in sorted(candidates, key=lambda each: -each.strength):
        finer = candidates[: candidates.index(candidate)]  # These may include a thin nose that this scale missed.
        alike = [each.box for each in finer if each.strength > candidate.strength / 2]
        if refined := (yield from _refine(pixels, at_px, candidate.box.unionall(alike), candidate.low_threshold)):
            return refined
    raise NothingThereError(
        f"there is nothing at {at_px[0]},{at_px[1]}: no aircraft stands out within {REACH_PX} pixels of it. "
        "If one is there, add a picture of the same view without it."
    )


def _search(pixels: Ints, at_px: tuple[int, int], step_px: int, span: int) -> _Candidate | None:
    """Return the salient region nearest to the click at one scale, or None if nothing there looks like an aircraft."""
    half = span + 10
    reach = math.ceil(REACH_PX / step_px)
    samples, inside = _samples(pixels, at_px, step_px, half + span)
    inside = inside[span:-span, span:-span]
    saliency = _saliency(samples, span) * inside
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
    region = connected_region(
        seed, saliency > max(low_threshold, _FRINGE_FRACTION * saliency[core, core].max() * (step_px > 1))
    )
    if step_px > 1 and (
        region.sum() < _MIN_SAMPLES or np.quantile(saliency[region], _COARSE_QUANTILE) < _MIN_COARSE_BYTES
    ):
        return None
    rival = saliency[~dilate(region, 3)].max(initial=0)
    if roughness > _MIN_HIGH_BYTES and saliency[region].max() < min(_RIVAL_RATIO * rival, 2 * high_threshold):
        return None
    box = pygame.Rect([step_px * each for each in bounding_box(region).move(-half, -half)]).move(at_px)
    return _Candidate(
        float((saliency[region] - low_threshold).sum()) * step_px**2,
        box.move(-(step_px // 2), -(step_px // 2)),
        low_threshold,
    )


def _refine(
    pixels: Ints, at_px: tuple[int, int], box: pygame.Rect, low_threshold: float
) -> Job[tuple[pygame.Rect, Bools] | None]:
    """Refine a candidate's box to the pixels that differ from the inpainted scenery.

    Return a window of the picture and the mask in it, or None if no pixel near the click differs.
    """
    too_large = InputError(f"{_too_large_text(at_px)} Choose a distant aircraft.")
    if max(box.size) > 1.2 * MAX_AIRCRAFT_PX:  # A coarse search overestimates the size.
        raise too_large
    window, click = _window(pixels, at_px, 3 * max(box.size) // 2 + 16)
    colours = unpack_colours(_crop(pixels, window))
    box = box.move(-window.left, -window.top)
    min_threshold = max(low_threshold / 4, _MIN_LOW_BYTES)

    def differing(change: Floats) -> Bools | None:
        return (
            connected_region(seed, change > low_threshold)
            if (seed := nearest_marked(change > low_threshold, click, REACH_PX))
            else None
        )

    # The whole box is inpainted first, or parts that the search missed would pass for scenery. Thin parts may reach
    # beyond the box, which then grows.
    for _ in range(_MAX_BOX_PASSES):
        hole = np.zeros(colours.shape[1:], bool)
        margin_px = 2 + max(box.size) // 12
        room = box.inflate(2 * margin_px, 2 * margin_px).clip((0, 0), window.size)
        hole[_slices(room)] = True
        change = colour_distance(colours, (yield from inpaint(colours, hole)))
        # Most of the box is scenery, so this quantile measures the error of the inpainting.
        low_threshold = min(
            low_threshold, max(_HIGH_THRESHOLD_RATIO * float(np.quantile(change[hole], 0.6)), min_threshold)
        )
        if (region := differing(change)) is None:
            return None
        if room.inflate(-2, -2).contains(
            box := bounding_box(region & (change >= _FRINGE_FRACTION * change[region].max()))
        ):
            break
    if (
        region is None
        or (region := differing(colour_distance(colours, (yield from inpaint(colours, dilate(region, 2)))))) is None
    ):
        return None
    if max(bounding_box(region).size) > MAX_AIRCRAFT_PX:
        raise too_large
    return window, remove_other_aircraft(region, click) if low_threshold <= _PLAIN_BYTES else region


def _samples(pixels: Ints, at_px: tuple[int, int], step_px: int, half: int) -> tuple[Floats, Bools]:
    """Return the colours on a square grid centred on the click, and which of its points are inside the picture."""
    columns, rows = (middle_px + np.arange(-half, half + 1) * step_px for middle_px in at_px)
    height_px, width_px = pixels.shape
    inside = ((rows >= 0) & (rows < height_px))[:, None] & (columns >= 0) & (columns < width_px)
    return unpack_colours(pixels[rows.clip(0, height_px - 1)[:, None], columns.clip(0, width_px - 1)]), inside


def _saliency(colours: Floats, span: int) -> Floats:
    """Return how much each pixel differs from a ring of radius `span` round it, leaving out a border of that width.

    A pixel of sky, of a horizon or of a road matches both ends of some line through it. A pixel in the corner of a
    field matches a quarter of the ring. A pixel of a small object does neither.
    """
    rows, columns = (side - 2 * span for side in colours.shape[1:])

    def shifted(down: int, right: int) -> Floats:
        return colours[:, span + down :, span + right :][:, :rows, :columns]

    angles = np.arange(2 * _LINES) * math.pi / _LINES
    ring = np.rint(span * np.stack([np.sin(angles), np.cos(angles)], axis=1)).astype(int).tolist()
    distances = np.array([colour_distance(shifted(0, 0), shifted(*place)) for place in ring])
    along_a_line = np.maximum(distances[:_LINES], distances[_LINES:]).min(axis=0)
    return np.asarray(np.minimum(along_a_line, np.partition(distances, _LINES // 2, axis=0)[_LINES // 2]))


def _inpaint_pixels(pixels: Ints, region: Bools, sharp: bool = False) -> Job[Ints]:
    """Return the packed pixels with a region inpainted. No colour is taken from the region's faint fringe."""
    colours = yield from inpaint(unpack_colours(pixels), dilate(region, 1), sharp)
    return np.where(region, pack(np.rint(colours)), pixels)


def _classify_background(scenery: Ints) -> BackgroundKind:
    """Guess the kind of background from its colour. The player can overrule the guess."""
    colours = unpack_colours(scenery)
    red, green, blue = np.median(colours, axis=(1, 2)).tolist()
    mottled = np.abs(np.diff(colours[1, :, ::4])).sum() > _MOTTLED_BYTES * colours[1, :, 4::4].size
    if green > 193 or (blue > 220 and blue - green >= 28):
        return "cloud" if blue - red < 43 and mottled else "sky"
    if red > 190 and red - blue > 40 and not mottled:  # This is the sky at sunset.
        return "sky"
    if blue - green < 28:
        return "land"
    return "sky" if blue > 170 and blue - red > 85 else "sea"


def _remove_companions(shown: Ints, behind: Ints, length_px: int) -> Job[Ints]:
    """Inpaint other aircraft out of plain scenery. They are the specks with nearly as much contrast as this one."""
    span = min(max(2 * length_px, 8), 40)
    colours = unpack_colours(behind)
    if length_px > span:  # Any speck that could be found would be too small to mask this aircraft.
        return behind
    saliency = _saliency(np.pad(colours, ((0, 0), (span, span), (span, span)), "edge"), span)
    high_threshold = max(_HIGH_THRESHOLD_RATIO * float(np.quantile(saliency, 0.8)), _MIN_HIGH_BYTES)
    bold = saliency > max(2 * high_threshold, colour_distance(unpack_colours(shown), colours).max() / 3)
    others = dilate(dilate(bold, span // 2) & (saliency > high_threshold), 1)
    return (yield from _inpaint_pixels(behind, others)) if others.any() and not others.all() else behind
