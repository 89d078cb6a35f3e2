"""This module draws small aircraft by splatting: each patch adds a box of at most a pixel to its aircraft's tile."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.arrays import Floats, Ints, clip
from ...core.colour import LUMINANCE, luminance
from .batch import Batch, Fragments, chunks
from .patch_cache import PatchCache, nearest_views
from .patches import AXIS_PAIRS, LAYOUT_ROWS, MAX_WIDTHS_PX, MEASUREMENT_ROWS, PATCH_COUNTS, TIERS
from .shading import light_terms

_PATCH_COUNTS = np.array(PATCH_COUNTS)
_MAX_WIDTHS_PX = np.array(MAX_WIDTHS_PX)
_TIER_OF_LOD = np.array([number for number, tier in enumerate(TIERS) for _ in tier.lods])
_LOD_EDGES = np.arange(len(PATCH_COUNTS) + 1)
_MIN_COVER = 1e-5  # A cell with less coverage than this makes no fragment.
# Aircraft are sorted into horizontal bands of this height, which affects only speed. The last band takes all below it.
_BAND_PX = 16
_BAND_BITS = 8
# This is the weight with which a hole among full pixels receives excess coverage. An edge pixel's weight is under 1.
# We chose it by eye. Any value preserves the total coverage, unless it fills a pixel.
_HOLE_WEIGHT = 3
_PATCHES_AT_ONCE = 1 << 15  # More patches would overflow the processor's cache, and fewer would need more calls.
# A small aircraft has a single hue. As its width grows from _HUE_FROM_PX to _HUE_FULL_PX, its patches fade to their own
# hues. The fade starts where a level of detail does.
_FIRST_HUED_LOD = PATCH_COUNTS.index(256)
_HUE_FROM_PX = MAX_WIDTHS_PX[_FIRST_HUED_LOD - 1]
_HUE_FULL_PX = 22
# These give the change in green that keeps luminance constant when red or blue is added.
_GREEN_FOR_RED, _GREEN_FOR_BLUE = (-LUMINANCE[::2] / LUMINANCE[1]).tolist()

# Two amounts are held as the real and imaginary parts of one number. A scatter-add costs the same for an element of any
# width, so this halves its time.
_Pairs = NDArray[np.complex64]


class _Poses(NamedTuple):
    """Holds the cached measurements, lighting and projection of each aircraft to splat.

    The last axis of every array is the aircraft, sorted from the coarsest level of detail to the finest.
    """

    entry: Ints
    lod: Ints
    tree: Ints  # This is the number of the patch tree in the cache.
    slots: Ints  # This (4, aircraft) array holds the cache slots of the four nearest measured directions.
    weights: Floats  # This (4, aircraft) array holds the slots' weights, in px² per m².
    light: Floats  # The shape is (SHADING_TERMS, aircraft).
    to_tile: Floats  # This (2, 4, aircraft) matrix maps (1, x, y, z) in body metres to x and y on the tile.
    corner_px: Ints  # This (2, aircraft) int32 array holds the top left corner of each tile.
    hue_share: Floats  # Patches share one hue at 0 or less, and have fully their own hues at 1 or more.


def splat(batch: Batch, entries: Ints, cache: PatchCache, draft: bool) -> tuple[list[Fragments], Ints]:
    """Rasterise the aircraft at the batch indices `entries` from their patches.

    Return the fragments, and the indices that draft mode skipped because their patches have not been measured yet.
    """
    lod = _MAX_WIDTHS_PX.searchsorted(batch.width_px.take(entries))
    # Each level of detail is sorted from the top of the screen down, so that neighbours share the processor's cache.
    band = clip(batch.centre_px[1].take(entries) / _BAND_PX, 0, (1 << _BAND_BITS) - 1).astype(np.intp)
    # There are under 256 levels, so the key fits 16 bits, for which numpy's stable sort is a radix sort.
    order = (lod << _BAND_BITS | band).astype(np.uint16).argsort(kind="stable")
    poses, skipped = _compute_poses(batch, entries.take(order), lod.take(order), cache, draft)
    parts = chunks(_PATCH_COUNTS.take(poses.lod).cumsum(), _PATCHES_AT_ONCE)
    if len(parts) == 1:
        return [_fragments(batch, poses, cache)], skipped
    return [_fragments(batch, _Poses._make([each[..., part] for each in poses]), cache) for part in parts], skipped


def _compute_poses(batch: Batch, entries: Ints, lod: Ints, cache: PatchCache, draft: bool) -> tuple[_Poses, Ints]:
    """Look up each aircraft's patch measurements in the cache, and compute its projection.

    Also return the batch indices that draft mode skipped because their measurements are missing.
    """
    tree = cache.shape_ids(batch.airframes).take(batch.shape.take(entries)) * len(TIERS) + _TIER_OF_LOD.take(lod)
    body_axes = batch.axes.take(entries, axis=2).astype(np.float32)
    eye_axes = batch.environment.camera.axes.astype(np.float32)
    right, ahead, up = in_body = (eye_axes[:, :, None, None] * body_axes).sum(axis=1)  # Each is (3, aircraft).
    light = light_terms(batch.environment.scenery.sun, body_axes)
    centre_m = batch.centre_m.take(entries, axis=1)
    across, above = (centre_m[::2] / centre_m[1]).astype(np.float32)  # These are tangents of angles off the view axis.
    from_eye = ahead + across * right + above * up
    mirror = np.copysign(np.float32(1), -from_eye[0])  # A view from the left is the mirror image of one from the right.
    in_body[:, 0] *= mirror
    light[1] *= mirror
    views, weights = nearest_views(tree, from_eye)
    slots, ready = cache.look_up(views, draft)

    px_per_m = batch.px_per_body_m.take(entries).astype(np.float32)
    centre_px = batch.centre_px.take(entries, axis=1)
    # Perspective stretches an aircraft that is off the view axis.
    weights *= px_per_m * px_per_m * np.sqrt(1 + across * across + above * above)
    corner_px = np.floor(centre_px - _MAX_WIDTHS_PX.take(lod) / 2)
    to_tile = np.empty((2, 4, len(entries)), np.float32)
    to_tile[:, 0] = centre_px - corner_px
    np.multiply([right - across * ahead, above * ahead - up], px_per_m, out=to_tile[:, 1:])
    hue_share = (batch.width_px.take(entries).astype(np.float32) - _HUE_FROM_PX) / (_HUE_FULL_PX - _HUE_FROM_PX)
    poses = _Poses(entries, lod, tree, slots, weights, light, to_tile, corner_px.astype(np.int32), hue_share)
    if ready is None:
        return poses, entries[:0]
    return _Poses._make([each.compress(ready, axis=-1) for each in poses]), entries[~ready]


class _Boxes(NamedTuple):
    """Holds the screen-aligned box that stands in for each patch. The last axis of every array is the patch."""

    amounts: _Pairs  # These are the area, and luminance times area, in px².
    middle_px: Floats  # This is the x and y of the centre on the tile.
    sides_px2: Floats  # These are the squares of the width and the height.
    # These are the red and the blue, each times area. Only aircraft that are wide enough for several hues are included,
    # and they come last in the other arrays.
    hues: _Pairs


def _boxes(poses: _Poses, cache: PatchCache) -> _Boxes:
    """Interpolate, light and project the patches of every aircraft."""
    count = len(poses.lod)
    # One matrix product interpolates the four cached measurements and lights them. Another projects the patches.
    weights = poses.weights * cache.unit_m2.take(poses.lod * cache.capacity + poses.slots)
    to_amounts = np.zeros((2, 4, MEASUREMENT_ROWS, count), np.float32)
    to_amounts[0, :, 0] = weights
    np.multiply(weights[:, None], poses.light, out=to_amounts[1, :, 1:])
    to_box = np.zeros((4, LAYOUT_ROWS, count), np.float32)
    to_box[:2, :4] = poses.to_tile
    stretch = poses.to_tile[:, 1:]
    np.multiply(stretch.take(AXIS_PAIRS[0], axis=1), stretch.take(AXIS_PAIRS[1], axis=1), out=to_box[2:, 4:])
    blend = to_amounts.reshape(2, -1, count).transpose(2, 0, 1).copy()
    project = to_box.transpose(2, 0, 1).copy()
    slots = poses.slots.T.copy()

    # The aircraft at each level of detail form one run, and so do their patches.
    starts = poses.lod.searchsorted(_LOD_EDGES)
    patch_starts = [0, *((starts[1:] - starts[:-1]) * _PATCH_COUNTS).cumsum().tolist()]
    table = np.empty((6, patch_starts[-1]), np.float32)
    first_hued = patch_starts[_FIRST_HUED_LOD]
    hues = np.empty(patch_starts[-1] - first_hued, np.complex64)
    for lod, (first, end) in enumerate(pairwise(starts.tolist())):
        if end > first:
            low, high = patch_starts[lod : lod + 2]
            out = table[:, low:high].reshape(6, end - first, -1).transpose(1, 0, 2)
            trees = poses.tree[first:end]
            np.matmul(blend[first:end], cache.measurements(lod, slots[first:end]), out=out[:, :2])
            np.matmul(project[first:end], cache.moments[lod].take(trees, axis=0), out=out[:, 2:])
            if lod >= _FIRST_HUED_LOD:
                hues[low - first_hued : high - first_hued] = cache.hues[lod].take(trees, axis=0).ravel()
    amounts = np.empty(patch_starts[-1], np.complex64)
    amounts.real = table[0]
    amounts.imag = table[1]
    if len(hues):
        hues *= table[1, first_hued:].astype(np.complex64)
    return _Boxes(amounts, table[2:4], table[4:], hues)


class _Tiles(NamedTuple):
    """Locates each aircraft's square tile of pixel-sized cells. The tiles are stored row by row in one flat buffer."""

    side: Ints
    first_cell: Ints
    end_cell: Ints


class _Footprints(NamedTuple):
    """Locates the 2×2 pixels over which each patch is splatted, as indices into the accumulation buffer."""

    upper_left: Ints
    lower_left: Ints
    # This (2, patches) array holds the share of each box in the left column, and its share in the upper row. It is
    # complex only because numpy multiplies two arrays of one type faster.
    in_first: _Pairs


class _CoveredCells(NamedTuple):
    """Lists the pixels that some part of a small aircraft covers, in their order in the buffer that sums coverage."""

    cell: Ints
    tile: Ints
    side: Ints  # This is the side of the cell's tile.
    x_px: Ints  # The coordinates are int32, and refer to the screen.
    y_px: Ints
    counts: Ints  # This is the number of covered cells in each tile.


def _fragments(batch: Batch, poses: _Poses, cache: PatchCache) -> Fragments:
    """Splat the patches onto their tiles, and return a coloured fragment for each covered cell."""
    side = _MAX_WIDTHS_PX.take(poses.lod) + 1
    cells = side * side
    end_cell = cells.cumsum()
    tiles = _Tiles(side, end_cell - cells, end_cell)
    patches = _PATCH_COUNTS.take(poses.lod)
    boxes = _boxes(poses, cache)
    footprints = _footprints(boxes, tiles, patches)
    sums = _scatter_add(boxes.amounts, footprints, end_cell[-1])
    areas = sums.real.copy()
    covered = _covered_cells(areas, tiles, poses.corner_px)
    amounts = sums.take(covered.cell)
    raw_cover = amounts.real.copy()

    # The aircraft whose patches have their own hues come last, and `hued` selects their fragments.
    first_hued = poses.lod.searchsorted(_FIRST_HUED_LOD)
    hued = slice(covered.tile.searchsorted(first_hued), None)
    redistribution = _redistribution_factors(raw_cover, covered, areas, hued)
    light = np.empty((4, len(raw_cover)), np.float32)
    np.multiply(raw_cover, redistribution, out=light[3])
    paint_factor = _fill_colours(light, amounts.imag * redistribution, covered, batch, poses, cache)
    if len(boxes.hues):
        last = _Footprints._make([each[..., -len(boxes.hues) :] for each in footprints])
        hues = _scatter_add(boxes.hues, last, end_cell[-1]).take(covered.cell[hued])
        # Only the difference from each aircraft's mean hue is added, so its mean colour does not change.
        tile = covered.tile[hued]
        hues -= _mean_hues(boxes, patches[first_hued:]).take(tile - first_hued) * amounts.imag[hued]
        red = hues.real * redistribution[hued]
        blue = hues.imag * redistribution[hued]
        change = np.array([red, _GREEN_FOR_RED * red + _GREEN_FOR_BLUE * blue, blue])
        change *= (paint_factor * np.minimum(poses.hue_share, 1)).take(tile, axis=1, mode="wrap")
        light[:3, hued] += change
    return Fragments(poses.entry.take(covered.tile), covered.x_px, covered.y_px, light)


def _mean_hues(boxes: _Boxes, patches: Ints) -> _Pairs:
    """Return the mean hue of each aircraft whose patches have their own hues, as (red + i·blue) / luminance.

    `patches` gives the number of patches of each of those aircraft.
    """
    starts = patches.cumsum() - patches
    lit = np.add.reduceat(boxes.amounts.imag[-len(boxes.hues) :], starts)
    return np.asarray(np.add.reduceat(boxes.hues, starts) / (lit + 1e-20))


def _footprints(boxes: _Boxes, tiles: _Tiles, patches: Ints) -> _Footprints:
    """Find the 2×2 pixels that each patch's screen-aligned box overlaps, and the box's share in each.

    `patches` gives the number of patches of each aircraft. This overwrites the boxes' sides.
    """
    # The tiles that are processed together hold under 2²⁴ cells, so float32 counts them exactly.
    side, first_cell = np.array([tiles.side, tiles.first_cell], np.float32).repeat(patches, axis=1)
    size_px = np.sqrt(boxes.sides_px2.clip(1e-6, 1, out=boxes.sides_px2), out=boxes.sides_px2)
    start_px = -0.5 * size_px
    start_px += boxes.middle_px
    # A box's centre is on its tile, so the box starts less than a cell before the tile. Truncation maps that to the
    # first cell, whereas flooring would leave the tile. The minimum keeps the second cell on the tile too.
    column, row = first_px = np.minimum(np.trunc(start_px), side - 2)
    in_first = np.subtract(first_px, start_px, out=start_px)
    in_first += 1
    in_first /= size_px
    upper_left = np.add(first_cell, column + row * side, out=first_cell)
    return _Footprints(
        upper_left.astype(np.intp),
        (upper_left + side).astype(np.intp),
        in_first.clip(0, 1, out=in_first).astype(np.complex64),
    )


def _scatter_add(amounts: _Pairs, footprints: _Footprints, cells: int) -> _Pairs:
    """Share each patch's values among the 2×2 pixels under it, and return the sum in each of `cells` pixels."""
    sums = np.zeros(cells, np.complex64)
    in_first_column, in_first_row = footprints.in_first
    left = amounts * in_first_column
    right = amounts - left
    for lower, column in ((left, sums), (right, sums[1:])):
        upper = lower * in_first_row
        lower -= upper
        np.add.at(column, footprints.upper_left, upper)
        np.add.at(column, footprints.lower_left, lower)
    return sums


def _covered_cells(areas: Floats, tiles: _Tiles, corner_px: Ints) -> _CoveredCells:
    (cell,) = (areas > _MIN_COVER).nonzero()
    counts = cell.searchsorted(tiles.end_cell)
    counts[1:] -= counts[:-1].copy()
    by_tile = np.array([tiles.side, tiles.first_cell, *corner_px], np.int32)
    tile = np.arange(len(counts)).repeat(counts)
    side, first_cell, left_px, top_px = by_tile.take(tile, axis=1, mode="wrap")
    in_tile = cell.astype(np.int32) - first_cell
    row = in_tile // side
    return _CoveredCells(cell, tile, side, left_px + in_tile - row * side, top_px + row, counts)


def _fill_colours(
    light: Floats, lit: Floats, covered: _CoveredCells, batch: Batch, poses: _Poses, cache: PatchCache
) -> Floats:
    """Fill in the hazed RGB rows of (4, fragments) `light`, from its coverage row and `lit` (luminance × coverage).

    Each aircraft gets a single hue. Return the (3, aircraft) factors by which daylight and haze multiply the paint.
    """
    aircraft = batch.aircraft.take(poses.entry)
    cover = light[3]
    paint = (cache.paint.take(poses.slots, axis=1) * poses.weights).sum(axis=1)
    mean_colour = tint = paint / (luminance(paint) + 1e-30)  # The tint has a luminance of 1.
    if batch.air.table.files:  # Haze depends on the colour only when the haze table comes from a file.
        all_lit, all_cover = (np.bincount(covered.tile, each, len(aircraft)) for each in (lit, cover))
        mean_colour = tint * all_lit / (all_cover + 1e-30)
    paint_factor = batch.air.paint_factor(aircraft)
    reflected, inscatter = np.array([tint * paint_factor, batch.air.inscatter(mean_colour, aircraft)]).take(
        covered.tile, axis=2, mode="wrap"
    )
    reflected *= lit
    inscatter *= cover
    np.add(reflected, inscatter, out=light[:3])
    return paint_factor


def _redistribution_factors(cover: Floats, covered: _CoveredCells, areas: Floats, large: slice) -> Floats:
    """Return a factor for each fragment that moves coverage above 1 into its aircraft's partly covered pixels.

    This is needed because the splats overlap in some places and leave holes in others. Among the fragments that `large`
    selects, a hole between covered pixels fills long before an edge pixel gains anything. `areas` is the coverage of
    every pixel of the accumulation buffer.
    """
    if cover.max(initial=0) <= 1:
        return np.ones(len(cover), np.float32)
    capped = clip(cover, 0, 1)
    lacking = 1 - capped
    weight = capped * capped
    if len(cell := covered.cell[large]):
        side = covered.side[large].astype(np.intp)
        # A tile's border is almost empty, so reading past its edge does no harm.
        beside = clip(areas.take([cell - 1, cell + 1, cell - side, cell + side], mode="clip").min(axis=0), 0, 1)
        weight[large] += _HOLE_WEIGHT * beside * beside * beside
    counts = covered.counts[covered.counts > 0]
    starts = counts.cumsum() - counts
    excess = np.add.reduceat(cover - capped, starts)
    weight *= (excess / (np.add.reduceat(weight * lacking, starts) + 1e-9)).repeat(counts)
    return np.asarray((capped + lacking * clip(weight, 0, 1)) / cover)
