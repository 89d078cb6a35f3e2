"""Which pixels near a click are the aircraft, and what lies behind them."""

import math
from typing import NamedTuple

import numpy as np
import pygame

from ...core.arrays import Bools, Floats, Ints
from ...core.errors import InputError
from ...core.jobs import Job
from ...render.pixels import pack
from ...visibility.target import Background
from ...visibility.viewer import WIDEST_PX
from .regions import apart, bounds, colours_of, filled, grown, joined_to, less_neighbours, nearest

REACH_PX = 4  # a click 3 px from an aircraft's middle can be this far from its one pixel

# Each search samples at steps of so many pixels, and finds what is up to about so many steps long.
_SEARCHES = ((1, 4), (1, 8), (1, 16), (2, 16), (3, 20), (6, 20), (12, 20), (24, 20), (48, 20))
_MOST_BOXES = 2
_LINES = 12  # through each pixel
# These were set on Tally's own shots, between misses and false alarms. The least are in bytes.
_ROUGH_SHARE = 0.95  # of the scenery round the click is less odd than its "roughness"
# times the roughness, for a pixel to be taken for an aircraft's
_SURE = 4.0
_LEAST_SURE = 1.5
# the same, for one that touches such a pixel
_LIKELY = 2.0
_LEAST_LIKELY = 0.7
# in a coarse search: the least share of the oddest sample, and the least find
_FRINGE = 0.06
_FEWEST_SAMPLES = 6
# a near aircraft is bold in places, and a wide, faint patch is scenery
_LEAST_COARSE = 18.0
_BOLD_SHARE = 0.9
_RIVALS = 1.3  # in rough scenery, how much odder than all near it a doubtful find must be
_GRAIN = 4.0  # times the upper quartile of the difference between two pictures, past which it is no noise
_MOST_GRAIN = 24.0  # bytes
_PLAIN = 3.0  # bytes; scenery that is guessed so well cannot cut an aircraft in two
_MOTTLED = 0.5  # bytes by which cloud changes in four pixels


class NothingThereError(InputError):
    """Which is an answer in itself where two settings are compared."""


class Found(NamedTuple):
    """The pixels are those of the aircraft and its surround."""

    outline: pygame.Rect  # of the aircraft, in the picture
    pixels: Ints
    without: Ints
    scenery: Ints  # without its companions too, which draw the eye and are not clutter
    background: Background  # what it looks like


class _Candidate(NamedTuple):
    strength: float
    box: pygame.Rect  # in the picture
    likely: float


def find(pixels: Ints, at_px: tuple[int, int], surround_px: int, without: Ints | None = None) -> Job[Found]:
    """Raises InputError if there is no aircraft there that can be measured."""
    whole = pygame.Rect(0, 0, *pixels.shape[::-1])
    if not whole.collidepoint(at_px):
        raise InputError(
            f"{at_px[0]},{at_px[1]} is outside the picture, which is {whole.width}×{whole.height}. "
            "Count pixels across and then down, from 0,0 at its top left."
        )
    window, region = yield from (_standing_out(pixels, at_px) if without is None else _changed(pixels, without, at_px))
    outline = bounds(region).move(window.topleft)
    box = outline.inflate(2 * surround_px, 2 * surround_px).clip(whole)
    shown = _part(pixels, box)
    own = np.zeros((box.height, box.width), bool)
    own[_slices(outline.move(-box.left, -box.top))] = region[_slices(bounds(region))]
    yield
    behind = (yield from _painted_out(shown, own)) if without is None else _part(without, box)
    yield
    shown = np.where(own, shown, behind)
    kind = _kind_of(behind)
    scenery = (yield from _alone(shown, behind, max(outline.size))) if kind in ("sky", "sea") else behind
    return Found(outline, shown, behind, scenery, kind)


def oddest_near(pixels: Ints, at_px: tuple[int, int], reach_px: int, without: Ints | None) -> tuple[int, int]:
    """The speck that a rough click is likely to mean."""
    span = _SEARCHES[1][1]
    colours, inside = _samples(pixels, at_px, 1, reach_px + span)
    if without is not None:
        colours -= _samples(without, at_px, 1, reach_px + span)[0]
    offsets_px = np.arange(-reach_px, reach_px + 1)
    nearness = 1 / (1 + (offsets_px[:, None] ** 2 + offsets_px**2) / reach_px**2)
    odd = np.maximum(_oddness(colours, span), _LEAST_SURE) * nearness * inside[span:-span, span:-span]
    row, column = divmod(int(odd.argmax()), len(odd))
    return at_px[0] + column - reach_px, at_px[1] + row - reach_px


def _slices(box: pygame.Rect) -> tuple[slice, slice]:
    return slice(box.top, box.bottom), slice(box.left, box.right)


def _part(pixels: Ints, box: pygame.Rect) -> Ints:
    return pixels[_slices(box)] & 0xFFFFFF


def _window(pixels: Ints, at_px: tuple[int, int], half_px: int) -> tuple[pygame.Rect, tuple[int, int]]:
    """Round the click, and the click's row and column in it."""
    window = pygame.Rect(at_px, (1, 1)).inflate(2 * half_px, 2 * half_px).clip(0, 0, *pixels.shape[::-1])
    return window, (at_px[1] - window.top, at_px[0] - window.left)


def _too_large(at_px: tuple[int, int]) -> str:
    return f"what is at {at_px[0]},{at_px[1]} is over {WIDEST_PX} pixels across, which is too large to judge."


def _changed(pixels: Ints, without: Ints, at_px: tuple[int, int]) -> Job[tuple[pygame.Rect, Bools]]:
    window, click = _window(pixels, at_px, WIDEST_PX + REACH_PX + 3)
    change = apart(*(colours_of(_part(each, window)) for each in (pixels, without)))
    yield
    grain = _GRAIN * float(np.quantile(change[::3, ::3], 0.75))
    other_view = "The two pictures must show the same view, one with a distant aircraft and one without."
    if grain > _MOST_GRAIN:
        raise InputError(f"what differs round {at_px[0]},{at_px[1]} is too large to be an aircraft. {other_view}")
    if not (seed := nearest(change > grain, click, REACH_PX)):
        raise NothingThereError(
            f"there is nothing at {at_px[0]},{at_px[1]}: the two pictures are alike within {REACH_PX} pixels of it."
        )
    region = joined_to(seed, change > grain)
    if max(bounds(region).size) > WIDEST_PX:
        raise InputError(f"{_too_large(at_px)} {other_view}")
    return window, grown(region, 1) if grain else less_neighbours(region, click)


def _standing_out(pixels: Ints, at_px: tuple[int, int]) -> Job[tuple[pygame.Rect, Bools]]:
    """A small search finds only the tips of a large aircraft, so all are made and the strongest find is taken."""
    candidates = []
    for step_px, span in _SEARCHES:
        yield
        if span * step_px < max(pixels.shape) and (candidate := _search(pixels, at_px, step_px, span)):
            candidates.append(candidate)
    for candidate in sorted(candidates, key=lambda each: -each.strength):
        finer = candidates[: candidates.index(candidate)]  # which may have seen a thin nose that this one missed
        alike = [each.box for each in finer if each.strength > candidate.strength / 2]
        if traced := (yield from _traced(pixels, at_px, candidate.box.unionall(alike), candidate.likely)):
            return traced
    raise NothingThereError(
        f"there is nothing at {at_px[0]},{at_px[1]}: no aircraft stands out within {REACH_PX} pixels of it. "
        "If one is there, add a picture of the same view without it."
    )


def _search(pixels: Ints, at_px: tuple[int, int], step_px: int, span: int) -> _Candidate | None:
    half = span + 10
    reach = math.ceil(REACH_PX / step_px)
    samples, inside = _samples(pixels, at_px, step_px, half + span)
    inside = inside[span:-span, span:-span]
    odd = _oddness(samples, span) * inside
    around = inside.copy()
    core = slice(half - span // 2 - reach, half + span // 2 + reach + 1)
    around[core, core] = False
    if not around.any():
        return None
    rough = float(np.quantile(odd[around], _ROUGH_SHARE))
    sure = max(_SURE * rough, _LEAST_SURE)
    likely = max(_LIKELY * rough, _LEAST_LIKELY)
    if not (seed := nearest(odd > sure, (half, half), reach)):
        return None
    region = joined_to(seed, odd > max(likely, _FRINGE * odd[core, core].max() * (step_px > 1)))
    if step_px > 1 and (region.sum() < _FEWEST_SAMPLES or np.quantile(odd[region], _BOLD_SHARE) < _LEAST_COARSE):
        return None
    rival = odd[~grown(region, 3)].max(initial=0)
    if rough > _LEAST_SURE and odd[region].max() < min(_RIVALS * rival, 2 * sure):
        return None
    box = pygame.Rect([step_px * each for each in bounds(region).move(-half, -half)]).move(at_px)
    return _Candidate(
        float((odd[region] - likely).sum()) * step_px**2, box.move(-(step_px // 2), -(step_px // 2)), likely
    )


def _traced(
    pixels: Ints, at_px: tuple[int, int], box: pygame.Rect, likely: float
) -> Job[tuple[pygame.Rect, Bools] | None]:
    """Pixel by pixel: whatever differs from the scenery that is likely there."""
    too_large = InputError(f"{_too_large(at_px)} Choose a distant aircraft.")
    if max(box.size) > 1.2 * WIDEST_PX:  # a coarse search overshoots
        raise too_large
    window, click = _window(pixels, at_px, 3 * max(box.size) // 2 + 16)
    colours = colours_of(_part(pixels, window))
    box = box.move(-window.left, -window.top)
    least = max(likely / 4, _LEAST_LIKELY)

    def differing(change: Floats) -> Bools | None:
        return joined_to(seed, change > likely) if (seed := nearest(change > likely, click, REACH_PX)) else None

    # A whole box first, or parts that the search missed would pass for scenery. Thin ones may reach beyond it.
    for _ in range(_MOST_BOXES):
        hole = np.zeros(colours.shape[1:], bool)
        margin_px = 2 + max(box.size) // 12
        room = box.inflate(2 * margin_px, 2 * margin_px).clip((0, 0), window.size)
        hole[_slices(room)] = True
        change = apart(colours, (yield from filled(colours, hole)))
        # Most of the box is scenery, so this is how well it is guessed.
        likely = min(likely, max(_SURE * float(np.quantile(change[hole], 0.6)), least))
        if (region := differing(change)) is None:
            return None
        if room.inflate(-2, -2).contains(box := bounds(region & (change >= _FRINGE * change[region].max()))):
            break
    if region is None or (region := differing(apart(colours, (yield from filled(colours, grown(region, 2)))))) is None:
        return None
    if max(bounds(region).size) > WIDEST_PX:
        raise too_large
    return window, less_neighbours(region, click) if likely <= _PLAIN else region


def _samples(pixels: Ints, at_px: tuple[int, int], step_px: int, half: int) -> tuple[Floats, Bools]:
    """The colours on a square grid centred on the click, and which of its points are in the picture."""
    columns, rows = (middle_px + np.arange(-half, half + 1) * step_px for middle_px in at_px)
    height_px, width_px = pixels.shape
    inside = ((rows >= 0) & (rows < height_px))[:, None] & (columns >= 0) & (columns < width_px)
    return colours_of(pixels[rows.clip(0, height_px - 1)[:, None], columns.clip(0, width_px - 1)]), inside


def _oddness(colours: Floats, span: int) -> Floats:
    """How unlike a ring round it each pixel is, but for a border `span` wide.

    A pixel of sky, of a horizon or of a road matches both ends of some line. One in the corner of a field matches a
    quarter of the ring. One of a small thing does neither.
    """
    rows, columns = (side - 2 * span for side in colours.shape[1:])

    def moved(down: int, right: int) -> Floats:
        return colours[:, span + down :, span + right :][:, :rows, :columns]

    angles = np.arange(2 * _LINES) * math.pi / _LINES
    ring = np.rint(span * np.stack([np.sin(angles), np.cos(angles)], axis=1)).astype(int).tolist()
    unlike = np.array([apart(moved(0, 0), moved(*place)) for place in ring])
    along_a_line = np.maximum(unlike[:_LINES], unlike[_LINES:]).min(axis=0)
    return np.asarray(np.minimum(along_a_line, np.partition(unlike, _LINES // 2, axis=0)[_LINES // 2]))


def _painted_out(pixels: Ints, region: Bools) -> Job[Ints]:
    """Its faint fringe is kept out of the estimate."""
    return np.where(region, pack(np.rint((yield from filled(colours_of(pixels), grown(region, 1))))), pixels)


def _kind_of(scenery: Ints) -> Background:
    """A guess from its colour, which the player can overrule."""
    colours = colours_of(scenery)
    red, green, blue = np.median(colours, axis=(1, 2)).tolist()
    mottled = np.abs(np.diff(colours[1, :, ::4])).sum() > _MOTTLED * colours[1, :, 4::4].size
    if green > 193 or (blue > 220 and blue - green >= 28):
        return "cloud" if blue - red < 43 and mottled else "sky"
    if red > 190 and red - blue > 40 and not mottled:  # at sunset
        return "sky"
    if blue - green < 28:
        return "land"
    return "sky" if blue > 170 and blue - red > 85 else "sea"


def _alone(shown: Ints, behind: Ints, length_px: int) -> Job[Ints]:
    """With the other aircraft painted out: the specks that are nearly as bold as this one, in plain scenery."""
    span = min(max(2 * length_px, 8), 40)
    colours = colours_of(behind)
    if length_px > span:  # any that it could find would be too small to mask this one
        return behind
    odd = _oddness(np.pad(colours, ((0, 0), (span, span), (span, span)), "edge"), span)
    sure = max(_SURE * float(np.quantile(odd, 0.8)), _LEAST_SURE)
    bold = odd > max(2 * sure, apart(colours_of(shown), colours).max() / 3)
    others = grown(grown(bold, span // 2) & (odd > sure), 1)
    return (yield from _painted_out(behind, others)) if others.any() and not others.all() else behind
