"""Draws small aircraft from their patches. Each patch is a box of at most a pixel, on its aircraft's own tile."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats, Ints, clip
from ...core.colour import LUMINANCE, luminance
from .bank import Bank, views_for
from .batch import Batch, Fragments
from .patches import COUNTS, LAYOUT_ROWS, PAIRS, SEEN_ROWS, WIDEST_PX
from .shading import light_terms

_COUNTS, _WIDEST_PX = np.array(COUNTS), np.array(WIDEST_PX)
_FAINTEST = 1e-5  # of cover
_PATCHES_AT_ONCE = 1 << 14  # to stay in the processor's cache
# A smaller aircraft is all one hue. Over these widths, from the start of a level, its patches take their own.
_HUED_LEVEL = COUNTS.index(256)
_HUE_FROM_PX, _HUE_FULL_PX = WIDEST_PX[_HUED_LEVEL - 1], 22
# From extra red and extra blue to red, green and blue of the same luminance.
_GREEN_FOR_RED, _GREEN_FOR_BLUE = (-LUMINANCE[::2] / LUMINANCE[1]).tolist()


class _Poses(NamedTuple):
    """The last axis is the aircraft, from the smallest level of detail to the largest."""

    entry: Ints
    level: Ints
    shape: Ints
    slots: Ints  # (4, aircraft)
    weights: Floats  # (4, aircraft): of the slots, in px² for each m²
    light: Floats  # (TERMS, aircraft)
    to_tile: Floats  # (2, 4, aircraft): from 1 and a point in body metres to x and y on the tile
    corner_px: Ints  # (2, aircraft) int32: of the tile
    hue_share: Floats  # how far its patches take their own hues


def splat(batch: Batch, entries: Ints, bank: Bank, hurried: bool) -> tuple[list[Fragments], Ints]:
    """The fragments, and the entries that were left out in a hurry because the bank has yet to measure them."""
    level = _WIDEST_PX.searchsorted(batch.width_px.take(entries)).astype(np.uint8)
    order = level.argsort(kind="stable")
    poses, left_out = _pose(batch, entries.take(order), level.take(order), bank, hurried)
    patches = _COUNTS.take(poses.level).cumsum()
    if not len(patches):
        return [], left_out
    if patches[-1] <= _PATCHES_AT_ONCE:
        return [_fragments(batch, poses, bank)], left_out
    cuts = [*patches.searchsorted(range(0, patches[-1], _PATCHES_AT_ONCE), "right").tolist(), len(patches)]
    parts = (_Poses._make(each[..., first:end] for each in poses) for first, end in pairwise(cuts))
    return [_fragments(batch, part, bank) for part in parts], left_out


def _pose(batch: Batch, entries: Ints, level: Ints, bank: Bank, hurried: bool) -> tuple[_Poses, Ints]:
    shape = bank.numbers(batch.airframes).take(batch.shape.take(entries))
    body_axes = batch.axes.take(entries, axis=2).astype(np.float32)
    eye_axes = batch.vista.camera.axes.astype(np.float32)
    right, ahead, up = in_body = (eye_axes[:, :, None, None] * body_axes).sum(axis=1)  # each (3, aircraft)
    light = light_terms(batch.vista.scenery.sun, body_axes)
    centre_m = batch.centre_m.take(entries, axis=1)
    across, above = (centre_m[::2] / centre_m[1]).astype(np.float32)  # tangents from the axis
    from_eye = ahead + across * right + above * up
    mirror = np.copysign(np.float32(1), -from_eye[0])  # seen from the left, it is its own mirror image
    in_body[:, 0] *= mirror
    light[1] *= mirror
    views, weights = views_for(shape, from_eye)
    slots, ready = bank.look_up(views, hurried)

    px_per_m, centre_px = batch.px_per_body_m.take(entries).astype(np.float32), batch.centre_px.take(entries, axis=1)
    weights *= px_per_m * px_per_m * np.sqrt(1 + across * across + above * above)  # perspective stretches off the axis
    corner_px = np.floor(centre_px - _WIDEST_PX.take(level) / 2)
    to_tile = np.empty((2, 4, len(entries)), np.float32)
    to_tile[:, 0] = centre_px - corner_px
    np.multiply([right - across * ahead, above * ahead - up], px_per_m, out=to_tile[:, 1:])
    hue_share = (batch.width_px.take(entries) - _HUE_FROM_PX) / (_HUE_FULL_PX - _HUE_FROM_PX)
    poses = _Poses(entries, level, shape, slots, weights, light, to_tile, corner_px.astype(np.int32), hue_share)
    if ready is None:
        return poses, entries[:0]
    return _Poses._make(each[..., ready] for each in poses), entries[~ready]


class _Boxes(NamedTuple):
    """One entry for each patch."""

    amounts: Floats  # (2, patches): area, and luminance times area, in px²
    middle_px: Floats  # (2, patches), on the tile
    sides_px2: Floats  # (2, patches): squared
    hues: Floats  # (2, patches of the last aircraft): the red and blue by which they differ from their aircraft


def _boxes(poses: _Poses, bank: Bank, patches: int) -> _Boxes:
    count = len(poses.level)
    # One product blends the four slots and lights them, and another projects the layout.
    weights = poses.weights * bank.unit_m2.take(poses.level.astype(np.intp) * bank.capacity + poses.slots)
    to_amounts = np.zeros((2, 4, SEEN_ROWS, count), np.float32)
    to_amounts[0, :, 0] = weights
    np.multiply(weights[:, None], poses.light, out=to_amounts[1, :, 1:])
    to_box = np.zeros((4, LAYOUT_ROWS, count), np.float32)
    to_box[:2, :4] = poses.to_tile
    stretch = poses.to_tile[:, 1:]
    np.multiply(stretch.take(PAIRS[0], axis=1), stretch.take(PAIRS[1], axis=1), out=to_box[2:, 4:])
    blend, project = (each.reshape(len(each), -1, count).transpose(2, 0, 1).copy() for each in (to_amounts, to_box))
    slots = poses.slots.T

    table, hues, filled = np.empty((6, patches), np.float32), [np.zeros((2, 0), np.float32)], 0
    starts = poses.level.searchsorted(np.arange(len(COUNTS) + 1)).tolist()
    for level, (first, end) in enumerate(pairwise(starts)):
        if many := end - first:
            some, size = slice(first, end), many * COUNTS[level]
            out = table[:, filled : filled + size].reshape(6, many, -1).transpose(1, 0, 2)
            seen = bank.seen[level].take(slots[some], axis=0).astype(np.float32)
            np.matmul(blend[some], seen.reshape(many, 4 * SEEN_ROWS, -1), out=out[:, :2])
            np.matmul(project[some], bank.boxes[level].take(poses.shape[some], axis=0), out=out[:, 2:])
            if level >= _HUED_LEVEL:
                hues.append(_hues(bank.hues[level].take(poses.shape[some], axis=0), out[:, 1:2], poses.hue_share[some]))
            filled += size
    return _Boxes(table[:2], table[2:4], table[4:], np.concatenate(hues, axis=1))


def _hues(hue: Floats, light: Floats, share: Floats) -> Floats:
    """From (aircraft, 2, patches) hues and their light. Over each aircraft the result sums to 0, so its mean stays."""
    hue -= (hue * light).sum(axis=2, keepdims=True) / (light.sum(axis=2, keepdims=True) + 1e-20)
    hue *= light * np.minimum(share, 1).astype(np.float32)[:, None, None]
    return hue.transpose(1, 0, 2).reshape(2, -1)


def _spread(pairs: Floats, cell: Ints, below: Ints, shares: Floats, cells: int) -> np.ndarray:
    """Shares out (2, patches) amounts among the two by two cells under each patch, as the parts of complex numbers.

    Scattering costs the same for each number however wide it is, so a pair as one takes half the time.
    """
    amount, tiles = np.empty(pairs.shape[1], np.complex64), np.zeros(cells, np.complex64)
    amount.real, amount.imag = pairs
    in_first_column, in_first_row = shares.astype(np.complex64)
    left = amount * in_first_column
    for part, column in ((left, tiles), (amount - left, tiles[1:])):
        upper = part * in_first_row
        np.add.at(column, cell, upper)
        np.add.at(column, below, part - upper)
    return tiles


def _fragments(batch: Batch, poses: _Poses, bank: Bank) -> Fragments:
    patches, side = _COUNTS.take(poses.level), _WIDEST_PX.take(poses.level) + 1
    cells = side * side
    ends = cells.cumsum()
    starts = ends - cells
    # The tiles of one part hold under 2²⁴ cells, so float32 counts them exactly.
    stride, start = np.array([side, starts], np.float32).repeat(patches, axis=1)
    boxes = _boxes(poses, bank, len(stride))
    size_px = np.sqrt(clip(boxes.sides_px2, 1e-6, 1))
    low_px = boxes.middle_px - 0.5 * size_px
    column, row = place = np.minimum(np.trunc(low_px), stride - 2)
    shares = clip((place + 1 - low_px) / size_px, 0, 1)  # in that cell and not the next, across and down
    start += column + row * stride
    cell, below = start.astype(np.intp), (start + stride).astype(np.intp)
    tiles = _spread(boxes.amounts, cell, below, shares, ends[-1])

    (touched,) = (tiles.real > _FAINTEST).nonzero()
    last = touched.searchsorted(ends)
    counts = np.diff(last, prepend=0)
    sums = tiles.take(touched)
    cover, light = sums.real.copy(), sums.imag.copy()
    tile = np.arange(len(side)).repeat(counts)
    levelling = _levelling(cover, tile)
    cover *= levelling
    light *= levelling

    aircraft = batch.aircraft.take(poses.entry)
    paint = (bank.paint.take(poses.slots, axis=1) * poses.weights).sum(axis=1)
    tint = paint / (luminance(paint) + 1e-30)  # its mean colour at a luminance of 1
    mean_colour = tint
    if batch.air.table.files:  # only a file's rows depend on the colour
        mean_colour = tint * np.bincount(tile, light, len(side)) / (np.bincount(tile, cover, len(side)) + 1e-30)
    kept = batch.air.kept.take(aircraft)
    own, veil = np.array([tint * kept, batch.air.veil(mean_colour, aircraft)]).repeat(counts, axis=2)
    colour = np.empty((4, len(touched)), np.float32)
    np.add(own * light, veil * cover, out=colour[:3])
    colour[3] = cover
    if hued := boxes.hues.shape[1]:
        first = int(counts[: poses.level.searchsorted(_HUED_LEVEL)].sum())
        extra = _spread(boxes.hues, cell[-hued:], below[-hued:], shares[:, -hued:], ends[-1]).take(touched[first:])
        extra *= (kept.take(tile) * levelling)[first:]
        colour[:3, first:] += extra.real, _GREEN_FOR_RED * extra.real + _GREEN_FOR_BLUE * extra.imag, extra.imag

    side, start, left_px, top_px = np.array([side, starts, *poses.corner_px], np.int32).repeat(counts, axis=1)
    place = touched.astype(np.int32) - start
    row = place // side
    return Fragments(poses.entry.take(tile), left_px + place - row * side, top_px + row, colour)


def _levelling(cover: Floats, tile: Ints) -> Floats | float:
    """Boxes overlap here and there. This factor moves cover past a whole pixel to the part-covered ones."""
    if cover.max(initial=0) <= 1:
        return 1.0
    capped = clip(cover, 0, 1)
    room = capped * capped * (1 - capped)
    excess = np.bincount(tile, cover - capped) / (np.bincount(tile, room) + 1e-9)
    return np.asarray((capped + room * clip(excess, 0, 1).astype(np.float32).take(tile)) / cover)
