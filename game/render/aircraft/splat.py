"""The area that small aircraft cover in each pixel, all in one batch, from their patches."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats, Ints, clip
from ...core.colour import luminance
from .batch import WIDEST_PX, Batch
from .patches import COUNTS, PAIRS, PatchBank, patch_bank
from .shapes import AMBIENT, light_of

_COUNTS = np.array([*COUNTS, 4 * COUNTS[-1]])
_QUARTERS = np.array([[-1, -1, 1, 1], [-1, 1, -1, 1]])[:, None, :, None] / 4
_FAINTEST = 1e-5
_PATCHES_AT_ONCE = 1 << 14  # to stay in the processor's cache


class Fragments(NamedTuple):
    """One entry for each pixel that an aircraft touches."""

    owner: Ints  # into the batch
    x_px: Ints
    y_px: Ints
    cover: Floats  # the share of the pixel
    light: Floats  # luminance times cover


class Splats(NamedTuple):
    fragments: Fragments
    tint: Floats  # (3, aircraft): its mean colour at a luminance of 1


class _Poses(NamedTuple):
    """One row for each aircraft. Each is drawn on a square tile of its own, just large enough."""

    level: Ints
    shape: Ints
    slots: Ints
    weights: Floats  # (aircraft, 4), in px² for each m²
    light: Floats  # (aircraft, 3), in body axes
    to_px: Floats  # (aircraft, 2, 4): from 1 and a point in body metres to its place on the tile
    corner_px: Ints  # (aircraft, 2): of the tile


def splat(batch: Batch) -> Splats:
    bank = patch_bank(batch.lines.scene.haze_table)
    poses = _pose(batch, bank)
    patches = _COUNTS.take(batch.level).cumsum()
    if patches[-1] <= _PATCHES_AT_ONCE:
        fragments = _cover(poses, bank, 0)
    else:
        cuts = [*patches.searchsorted(range(0, patches[-1], _PATCHES_AT_ONCE), "right").tolist(), len(batch)]
        parts = [_cover(_Poses._make(each[a:b] for each in poses), bank, a) for a, b in pairwise(cuts) if a < b]
        fragments = Fragments(*map(np.concatenate, zip(*parts, strict=True)))
    paint = (bank.paint.take(poses.slots.T, axis=1) * poses.weights.T).sum(axis=1)
    return Splats(fragments, paint / (luminance(paint) + 1e-30))


def _pose(batch: Batch, bank: PatchBank) -> _Poses:
    count, lines, level, centre_px = len(batch), batch.lines, batch.level, batch.centre_px
    shape = bank.enrol(lines.scene.traffic.fleet.airframes, batch.shape)
    directions = np.concatenate([lines.camera.axes, light_of(lines.scene)[None]]).astype(np.float32)
    body_axes = lines.scene.traffic.axes.T.take(batch.which, axis=2).astype(np.float32)  # (world, body, aircraft)
    # The eye's three axes and the light, each as (3, aircraft) in body axes.
    in_body = (directions[:, :, None, None] * body_axes).sum(axis=1)
    right, ahead, up, light = in_body
    x, y = (batch.centre_m[::2] / batch.centre_m[1]).astype(np.float32)
    from_eye = ahead + x * right + y * up
    in_body[:, 0] *= np.copysign(1, -from_eye[0])  # seen from the left, it is its own mirror image
    slots, weights = bank.look_up(shape, from_eye)

    px_per_m = batch.px_per_m.astype(np.float32)
    weights *= px_per_m * px_per_m * np.sqrt(1 + x * x + y * y)  # off the axis, perspective draws things longer
    corner_px = np.floor(centre_px - WIDEST_PX.take(level) / 2)
    to_px = np.empty((2, 4, count), np.float32)
    to_px[:, 0] = centre_px - corner_px
    np.multiply([right - x * ahead, y * ahead - up], px_per_m, out=to_px[:, 1:])
    return _Poses(level, shape, slots.T, weights.T, light.T, to_px.transpose(2, 0, 1), corner_px.T.astype(np.int32))


def _boxes(poses: _Poses, bank: PatchBank, patches: int) -> Floats:
    """(6, patches): area and light, then the middle and the squared sides of a box with the patch's spread."""
    boxes, filled = np.empty((6, patches), np.float32), 0
    # From what is seen of a patch to its area and its light, and from its layout to its box.
    to_light, to_box = (np.zeros((len(poses.level), *shape), np.float32) for shape in ((2, 5), (4, 10)))
    to_light[:, 0, 0], to_light[:, 1, 1], to_light[:, 1, 2:] = 1, AMBIENT, poses.light
    to_box[:, :2, :4] = poses.to_px
    stretch = poses.to_px.T[1:]
    to_box[:, 2:, 4:] = (stretch.take(PAIRS[0], axis=0) * stretch.take(PAIRS[1], axis=0)).T
    starts = poses.level.searchsorted(np.arange(len(_COUNTS) + 1)).tolist()
    for level, (first, last) in enumerate(pairwise(starts)):
        if count := last - first:
            stored, rows = min(level, len(COUNTS) - 1), slice(first, last)
            room = boxes[:, filled : filled + count * _COUNTS[level]].reshape(6, count, -1, COUNTS[stored])
            out = room[:, :, 0].transpose(1, 0, 2)
            seen = bank.seen(stored, poses.slots[rows], poses.weights[rows])
            np.matmul(to_light[rows], seen, out=out[:, :2])
            np.matmul(to_box[rows], bank.layout[stored].take(poses.shape[rows], axis=0), out=out[:, 2:])
            if level > stored:
                room[:] = room[:, :, :1].copy()
                room[2:4] += np.sqrt(np.abs(room[4:])) * _QUARTERS
                room[[0, 1, 4, 5]] /= 4
            filled += room[0].size
    return boxes


def _cover(poses: _Poses, bank: PatchBank, first: int) -> Fragments:
    """Each box, at most a pixel wide, shares its area among the two by two pixels under it."""
    patches, side = _COUNTS.take(poses.level), WIDEST_PX.take(poses.level) + 1
    cells = side * side
    start = cells.cumsum() - cells
    stride = side.astype(np.float32).repeat(patches)
    boxes = _boxes(poses, bank, len(stride))
    size = np.sqrt(clip(boxes[4:], 1e-6, 1))
    low = boxes[2:4] - 0.5 * size
    cell = np.minimum(np.trunc(low), stride - 2)
    shares = np.empty((2, *size.shape), np.float32)  # in that cell and the next, across and down
    shares[0] = clip((cell + 1 - low) / size, 0, 1)
    np.subtract(1, shares[0], out=shares[1])
    index = np.empty((2, len(stride)), np.intp)
    index[0] = cell[0] + cell[1] * stride + start.astype(np.float32).repeat(patches)
    np.add(index[0], side.repeat(patches), out=index[1])

    tiles = np.zeros((2, start[-1] + cells[-1]), np.float32)
    for tile, amounts in zip(tiles, boxes[:2, None, None] * (shares[:, None, 0] * shares[:, 1]), strict=True):
        np.add.at(tile, index.ravel(), amounts[0].ravel())
        np.add.at(tile[1:], index.ravel(), amounts[1].ravel())
    (touched,) = (tiles[0] > _FAINTEST).nonzero()
    ends = touched.searchsorted(start + cells)
    ends[1:] -= ends[:-1].copy()
    owner = np.arange(len(side)).repeat(ends)
    row, column = np.divmod((touched - start.repeat(ends)).astype(np.int32), side.astype(np.int32).repeat(ends))
    cover, light = _levelled(tiles.take(touched, axis=1), owner)
    left_px, top_px = poses.corner_px.T.repeat(ends, axis=1)
    return Fragments(owner + first, left_px + column, top_px + row, cover, light)


def _levelled(fragments: Floats, owner: Ints) -> Floats:
    """Boxes overlap here and there. Cover past a whole pixel goes to the part-covered ones, which lack it."""
    cover = fragments[0]
    if cover.max(initial=0) > 1:
        capped = clip(cover, 0, 1)
        room = capped * capped * (1 - capped)
        excess = np.bincount(owner, cover - capped) / (np.bincount(owner, room) + 1e-9)
        fragments *= (capped + room * clip(excess, 0, 1).astype(np.float32).take(owner)) / cover
    return fragments
