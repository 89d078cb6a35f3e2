"""This module projects trails onto all panes at once, and cuts them into pieces short enough to have one colour."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...core.arrays import Bools, Floats, Ints, clip, concatenate_last_axis, smoothstep
from ...optics.camera import Camera
from ...optics.screen import DEFAULT_SIZE_PX, NEAR_PLANE_M, Box, Screen
from ...world.trails import Trails

# Between these widths, a trail is drawn by both `thin.py` and `wide.py` and cross-faded, to hide the switch.
WIDE_FROM_PX = 6.0
THIN_TO_PX = 8.0
REACH_WIDTHS = 1.5  # A trail changes no pixel that is more than this many widths, plus 2 px, from its centre line.
WIDTH_ROW = 4  # This is the row of `Pieces.strokes_px` that holds the widths.

_MAX_THIN_PIECE_PX = 6.0
_MAX_WIDE_PIECE_WIDTHS = 0.5  # A wide piece is drawn as a round blob. Blobs this close together merge with no ripple.
# A trail fades out between these distances from the camera plane, in widths, so that flying through it is smooth.
_NEAR_WIDTHS = 0.25, 0.75
_MAX_STRETCH = 4.0  # Perspective widens a line by this much at the edge of the widest field of view.
# All trails are shortened alike until they cost no more time and memory than this many pixels of thin ones.
# A screen wider than the default gets more, in proportion to its width.
_MAX_DRAFT_PX = 80_000
_MAX_STILL_PX = 600_000
_PIECE_COST_PX = 14
_CUT_LENGTHS_M = np.geomspace(100, 1e5, 61)
_CUT_FROM_SHARE = 0.7  # In a moving picture, trails begin to be shortened when they use this share of the budget.
_CUT_FADE_SHARE = 0.6  # A shortened trail fades out over this share of its length.

# These are the rows of a table of points. The first three are metres right, ahead and up from the eye.
_RIGHT, _AHEAD, _UP, _WIDTH, _OPACITY, _FROM_HEAD, _TOTAL_LENGTH, _MATERIAL = range(8)
_BOTH_ENDS = np.array([[0], [1]])


class Pieces(NamedTuple):
    """Holds short, straight pieces of trail, sorted by pane. The last axis of each array has one entry per piece."""

    # The five rows are the middle's x and y on the screen, the x and y from one end to the other, and the width.
    strokes_px: Floats
    offset_m: Floats  # This (3, pieces) array gives metres east, north and up from the eye.
    opacity: Floats  # This is along the line of sight.
    area_px: Floats  # This is the piece's area on the screen times its opacity.
    range_m: Floats
    width_m: Floats
    material: Ints  # This is the index of the `Trails` that the piece comes from.
    pane: Ints  # This is the index of the screen and box for which the piece was cut.


class _Panes(NamedTuple):
    """Holds the screens and boxes of some panes. The last axis of each array counts the panes, or has one entry."""

    focal_px: Floats
    middle_px: Floats  # These three have x and y on their first axis.
    box_middle_px: Floats
    box_radius_px: Floats  # This is half the size of the box.

    def take(self, pane: Ints) -> "_Panes":
        return self if len(self.focal_px) == 1 else _Panes._make([each.take(pane, axis=-1) for each in self])

    def touches(self, middle_px: Floats, step_px: Floats, width_px: Floats) -> Bools:
        """Return whether each line may change a pixel in its box. `step_px` leads from one end to the other."""
        gap_px = np.abs(middle_px - self.box_middle_px) - np.abs(step_px) / 2 - self.box_radius_px
        return np.asarray(np.maximum(*gap_px) < REACH_WIDTHS * width_px + 2)


class _Segments(NamedTuple):
    """Holds the straight parts of trail that are to be cut into pieces."""

    ends: Floats  # This table of points has the shape (8, 2, segments), since each segment has two ends.
    ends_px: Floats  # The shape is (2, 2, segments): x and y, at each end.
    log_ratio: Floats  # This is the logarithm of the ratio of the ends' depths.
    counts: Ints  # Each segment is cut into this many pieces.
    max_length_m: Floats  # The trail fades out by this distance from its head, which may be infinite.
    pane: Ints


def cut_into_pieces(
    trails: tuple[Trails, ...], camera: Camera, boxes: Sequence[tuple[Screen, Box]], draft: bool
) -> Pieces | None:
    """Return the pieces that may touch each box of a screen, or None if there are none.

    The cuts depend only on the whole screen, so that every box gets the same pixels.
    """
    panes, planes = _panes_and_planes(tuple(boxes))
    ends, pane = _clip_to_frustums(_point_table(trails, camera), planes)
    if not len(pane):
        return None
    own = panes.take(pane)
    px_per_m = own.focal_px / ends[_AHEAD]
    ends_px = ends[_RIGHT : _UP + 1 : 2] * px_per_m
    ends_px[1] *= -1
    ends_px += own.middle_px[:, None]
    widths_px = ends[_WIDTH] * px_per_m
    step_px = ends_px[:, 1] - ends_px[:, 0]
    length_px = _lengths(step_px)
    # Each piece of a segment is deeper than the last by the same ratio. That keeps its length in step with its width.
    log_ratio = np.log(px_per_m[0] / px_per_m[1])
    log_ratio[np.abs(log_ratio) < 1e-6] = 1e-6
    rates_px = length_px * np.abs(log_ratio / np.expm1([-log_ratio, log_ratio]))
    longest_px = np.maximum(_MAX_WIDE_PIECE_WIDTHS * widths_px, _MAX_THIN_PIECE_PX / 2)
    longest_px[widths_px < WIDE_FROM_PX / 2] = _MAX_THIN_PIECE_PX
    counts = (np.maximum(*rates_px / longest_px) + 3 * np.abs(log_ratio)).astype(np.intp) + 1

    width_px = (widths_px[0] + widths_px[1]) / 2
    costs_px = _PIECE_COST_PX * counts + length_px * (1.5 * width_px + 1) * (width_px < THIN_TO_PX)
    from_head_m = ends[_FROM_HEAD, 0]
    max_length_m = np.empty(len(pane), np.float32)
    for (screen, _), part in zip(boxes, pane_slices(pane, len(boxes)), strict=True):
        max_length_m[part] = _affordable_length_m(from_head_m[part], costs_px[part], screen, draft)
    wanted = own.touches(ends_px[:, 0] + step_px / 2, step_px, np.maximum(*widths_px) * _MAX_STRETCH)
    (chosen,) = (wanted & (from_head_m < max_length_m)).nonzero()
    if not len(chosen):
        return None
    columns = ends, ends_px, log_ratio, counts, max_length_m, pane
    return _subdivide(_Segments._make([each.take(chosen, axis=-1) for each in columns]), camera, panes)


def pane_slices(pane: Ints, count: int) -> list[slice]:
    """Return the slice that each of `count` panes takes in a sorted array of pane numbers."""
    starts = pane.searchsorted(np.arange(count)).tolist() if count > 1 else [0]
    return [slice(*ends) for ends in pairwise([*starts, len(pane)])]


@lru_cache(maxsize=4)
def _panes_and_planes(boxes: tuple[tuple[Screen, Box], ...]) -> tuple[_Panes, Floats]:
    """Return the panes, and the five planes that bound the space from which a trail can change each one's screen.

    The planes have the shape (5, panes, 4). Each gives a positive product with (right, ahead, up, width) inside.
    """
    table = np.array([(screen.focal_px, *screen.size_px, *box) for screen, box in boxes], np.float32).T
    planes = []
    for screen, _ in boxes:
        across, down = ((side_px / 2 + 2) / screen.focal_px for side_px in screen.size_px)
        reach = REACH_WIDTHS * math.hypot(1, across, down)
        sides = (-1, across, 0, reach), (1, across, 0, reach), (0, down, -1, reach), (0, down, 1, reach)
        planes.append([(0, 1, 0, -_NEAR_WIDTHS[0]), *sides])
    return _Panes(table[0], table[1:3] / 2, table[3:5] + table[5:] / 2, table[5:] / 2), np.array(planes).swapaxes(0, 1)


def _lengths(vectors: Floats) -> Floats:
    """Return the lengths of vectors whose parts lie along the first axis. This is faster than np.linalg.norm."""
    return np.asarray(np.sqrt(np.add.reduce(vectors * vectors)))


def _point_table(trails: tuple[Trails, ...], camera: Camera) -> Floats:
    """Return an (8, points) array of the points of all the trails, one trail after another.

    Its rows hold the position in camera axes, the width, the opacity, the distance from the trail's head, the trail's
    length and its material.
    """
    tables = []
    for material, each in enumerate(trails):
        table = np.zeros((8, *each.points_m.shape[:2]))
        flat = table.reshape(8, -1)
        np.matmul(camera.axes, each.points_m.reshape(-1, 3).T - camera.position_m[:, None], out=flat[:3])
        table[_WIDTH] = each.width_m
        table[_OPACITY] = each.opacity
        flat[_FROM_HEAD, 1:] = np.fmax(_lengths(flat[:3, 1:] - flat[:3, :-1]), 0)  # A gap has no length.
        table[_FROM_HEAD, :, 0] = 0
        table[_FROM_HEAD] = table[_FROM_HEAD].cumsum(axis=1)
        table[_TOTAL_LENGTH] = table[_FROM_HEAD, :, -1:]
        table[_MATERIAL] = material
        tables.append(flat)
    return concatenate_last_axis(tables)


def _clip_to_frustums(points: Floats, planes: Floats) -> tuple[Floats, Ints]:
    """Clip the segments between consecutive points to each pane's planes, by the Liang–Barsky algorithm.

    Return the float32 (8, 2, segments) table of the ends of the clipped segments, and the pane of each.
    """
    count = points.shape[1]
    heights_m = (planes.reshape(-1, 4) @ points[:4]).reshape(5, -1, count)
    heights_m[0] -= NEAR_PLANE_M
    inside = heights_m > 0
    # The distance from the head falls between one trail and the next, and is level over a gap.
    joined = points[_FROM_HEAD, 1:] > points[_FROM_HEAD, :-1]
    joined &= points[_OPACITY, 1:] + points[_OPACITY, :-1] > 0
    (near,) = ((inside[..., 1:] | inside[..., :-1]).all(axis=0) & joined).ravel().nonzero()
    pane = near // (count - 1)
    # These (2, segments) indices of each segment's ends count through the points once for each pane.
    pairs = near + pane + _BOTH_ENDS
    ends = points.take(pairs - pane * count, axis=1)
    (crossing,) = (~inside.all(axis=0).take(pairs).all(axis=0)).nonzero()
    if len(crossing):
        heights_m = heights_m.reshape(5, -1).take(pairs.take(crossing, axis=1), axis=1)
        change_m = np.maximum(np.abs(heights_m[:, :1] - heights_m[:, 1:]), 1e-30)
        outside = (np.minimum(heights_m, 0) / -change_m).max(axis=0)  # This share is cut from each end.
        uncut = ends.take(crossing, axis=2)
        ends[..., crossing] = uncut + outside * (uncut[:, ::-1] - uncut)
        if len(missing := crossing[outside[0] + outside[1] >= 1 - 1e-6]):
            ends = np.delete(ends, missing, axis=2)
            pane = np.delete(pane, missing)
    return ends.astype(np.float32), pane


def _affordable_length_m(from_head_m: Floats, costs_px: Floats, screen: Screen, draft: bool) -> float:
    """Return the length to which trails must be shortened to limit the pixels drawn, or infinity if all fit whole."""
    budget_px = (_MAX_DRAFT_PX if draft else _MAX_STILL_PX) * max(screen.width_px / DEFAULT_SIZE_PX[0], 1)
    used_share = costs_px.sum() / budget_px
    if used_share < (_CUT_FROM_SHARE if draft else 1):
        return np.inf
    if used_share < 1:  # The fade moves in from beyond the ends of the trails, so that it does not appear at once.
        progress = (used_share - _CUT_FROM_SHARE) / (1 - _CUT_FROM_SHARE)
        return float(max(from_head_m.max(), _CUT_LENGTHS_M[0]) / (progress + 1e-9))
    totals_px = np.bincount(_CUT_LENGTHS_M[:-1].searchsorted(from_head_m), costs_px, len(_CUT_LENGTHS_M)).cumsum()
    return float(np.interp(budget_px, totals_px, _CUT_LENGTHS_M))


def _subdivide(segments: _Segments, camera: Camera, panes: _Panes) -> Pieces | None:
    """Cut each segment into its count of pieces. Return those that can be seen in their box, or None if none can."""
    ends, ends_px, log_ratio, counts, max_length_m, pane = segments
    start = ends[:, 0]
    step = ends[:, 1] - start
    # This is the normal of the plane through the eye and the segment. It is written out because np.cross is slow.
    # Its parts are in the order right, up, ahead.
    normal = np.array([start[a] * step[b] - start[b] * step[a] for a, b in ((1, 2), (0, 1), (2, 0))])
    normal_m2 = _lengths(normal)
    length_m = _lengths(step[:3]) + 1e-9
    # Perspective widens a line that passes far from the middle of the screen. The normal of a line through the eye,
    # such as the pilot's own contrail, is only rounding error, which the second term outweighs.
    stretch = clip(normal_m2 / (_lengths(normal[:2]) + 1e-4 * length_m * ends[_AHEAD].max(axis=0)), 1, _MAX_STRETCH)
    figures = log_ratio / counts.astype(np.float32), np.expm1(log_ratio), length_m, normal_m2 / length_m, stretch
    segment = np.arange(len(counts)).repeat(counts)
    start = start.take(segment, axis=1)
    step = step.take(segment, axis=1)
    start_px = ends_px[:, 0].take(segment, axis=1)
    step_px = (ends_px[:, 1] - ends_px[:, 0]).take(segment, axis=1)
    log_step, growth, length_m, miss_m, stretch = np.array(figures).take(segment, axis=1)
    pane = pane.take(segment)
    own = panes.take(pane)

    # Each piece runs between two fractions of its segment. Perspective makes those differ on the screen.
    number = (np.arange(len(segment)) - (counts.cumsum() - counts).take(segment) + _BOTH_ENDS).astype(np.float32)
    exponents = number * log_step
    first, last = fractions = np.expm1(exponents) / growth
    first_on_screen, last_on_screen = fractions * (growth + 1) / np.exp(exponents)
    middle = start + (first + last) / 2 * step
    middle_px = start_px + (first_on_screen + last_on_screen) / 2 * step_px
    step_px *= last_on_screen - first_on_screen

    width_m = np.maximum(middle[_WIDTH], 1e-6)
    range_m = np.maximum(_lengths(middle[:3]), NEAR_PLANE_M)
    px_per_m = own.focal_px / np.maximum(middle[_AHEAD], NEAR_PLANE_M)
    width_px = width_m * px_per_m * stretch
    # A trail that is seen end-on still covers its own cross-section, so its angle to the sight line has a minimum.
    min_sine = np.minimum(width_m / np.minimum(range_m, middle[_TOTAL_LENGTH]), 1)
    length_px = np.maximum(_lengths(step_px), length_m * (last - first) * px_per_m * min_sine)
    # A slanting sight line passes through more of the trail (the Beer–Lambert law).
    opacity = 1 - np.exp(np.log(clip(1 - middle[_OPACITY], 1e-30, 1)) / np.maximum(miss_m / range_m, min_sine))
    if (widths_ahead := middle[_AHEAD] / width_m).min() < _NEAR_WIDTHS[1]:
        opacity *= smoothstep((widths_ahead - _NEAR_WIDTHS[0]) / (_NEAR_WIDTHS[1] - _NEAR_WIDTHS[0]))
    if max_length_m.min() < np.inf:
        opacity *= smoothstep((1 - middle[_FROM_HEAD] / max_length_m.take(segment)) / _CUT_FADE_SHARE)
    area_px = width_px * length_px * opacity
    offset_m = camera.axes.T @ middle[:3]

    above_ground = offset_m[2] >= -camera.position_m[2]
    (shown,) = (own.touches(middle_px, step_px, width_px) & (area_px > 0) & above_ground).nonzero()
    if not len(shown):
        return None
    strokes_px = np.concatenate([middle_px, step_px, width_px[None]])
    columns = strokes_px, offset_m, opacity, area_px, range_m, width_m, middle[_MATERIAL].astype(np.intp), pane
    return Pieces._make(columns if len(shown) == len(pane) else [each.take(shown, axis=-1) for each in columns])
