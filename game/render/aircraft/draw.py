"""Draws every aircraft in view, each by the path that suits its size."""

import math
from collections.abc import Sequence

import numpy as np

from ...core.arrays import Bools, Floats, Ints
from ...models.model import LARGEST_DOT_PX
from ..pixels import Box
from ..projection import Projection
from .air import Air
from .batch import WIDEST_PX, Batch, Target
from .composite import draw_small
from .patches import patch_bank
from .shapes import shapes_of
from .solid import draw_solid


def reach_px(projection: Projection) -> int:
    """How far away the scenery under an aircraft can change one of its pixels. A crop needs this margin."""
    return 2 * LARGEST_DOT_PX if projection.model.dot else int(WIDEST_PX[-2]) // 2 + 2


def draw_aircraft(pixels: Ints, origin_px: tuple[int, int], projection: Projection, airlight: Floats) -> None:
    """Over whatever `pixels` holds: the part of the screen that starts at `origin_px`."""
    target = Target(projection, (*origin_px, pixels.shape[1], pixels.shape[0]))
    draw_on_targets(pixels, [target], Air.of(projection.lines, airlight=airlight))


def draw_on_targets(canvas: Ints, targets: Sequence[Target], air: Air) -> None:
    """Several screens' views of the same sight lines. Small aircraft go first, then large ones from the back."""
    sorted_out = [(target, *_sort_out(target)) for target in targets]
    if chosen := [(target, small) for target, small, _ in sorted_out if len(small)]:
        draw_small(canvas, Batch(chosen), air)
    for (projection, (left_px, top_px, _, height_px), first_row), _, large in sorted_out:
        if len(large):
            draw_solid(canvas[first_row : first_row + height_px], (left_px, top_px), projection, large, air)


def _sort_out(target: Target) -> tuple[Ints, Ints]:
    """The aircraft to draw from patches, and those to draw from faces, farthest first."""
    projection = target.projection
    lines, treatment, model = projection.lines, projection.treatment, projection.model
    in_crop = lines.showing & _touching(projection, target.box)
    large = projection.radius_px > (-1 if model.aliased else WIDEST_PX[-2] / 2)
    if model.dot and not model.aliased:
        large &= (treatment.dot_px * treatment.dot_opacity == 0) | (projection.radius_px > WIDEST_PX[-1] / 2)
    (by_faces,) = (in_crop & large).nonzero()
    if len(by_faces):
        large |= _in_front_of(projection, large & lines.showing & projection.in_front, ~large & in_crop)
        (by_faces,) = (in_crop & large).nonzero()
        by_faces = by_faces[(-lines.range_m[by_faces]).argsort(kind="stable")]
    return (in_crop & ~large).nonzero()[0], by_faces


def prepare_ahead(projection: Projection) -> bool:
    """Does a millisecond of the work that a later frame would otherwise meet. False once none is left."""
    lines = projection.lines
    fleet, bank = lines.scene.traffic.fleet, patch_bank(lines.scene.haze_table)
    # One that stands still shows a new side only as fast as the camera flies round it.
    (shapes,) = np.bincount(
        shapes_of(lines, np.flatnonzero(lines.scene.traffic.velocity_mps.any(axis=1)), projection.model.coarse_beyond_m)
    ).nonzero()
    return len(shapes) > 0 and bank.measure_ahead(bank.enrol(fleet.airframes, shapes))


def _touching(projection: Projection, box: Box) -> Bools:
    """Whose bounding sphere reaches inside the four planes through the eye and the edges of the crop."""
    screen, margin_px = projection.screen, LARGEST_DOT_PX if projection.model.dot else 1
    left = (box[0] - margin_px - screen.width_px / 2) / screen.focal_px
    top = (screen.height_px / 2 - box[1] + margin_px) / screen.focal_px
    width, height = ((side_px + 2 * margin_px) / screen.focal_px for side_px in box[2:])
    planes = (1, -left, 0), (-1, left + width, 0), (0, top, -1), (0, height - top, 1), (0, 1, 0)
    inward = np.array([(x / (size := math.hypot(x, y, z)), y / size, z / size) for x, y, z in planes])
    return np.asarray((inward @ projection.centre_m).min(axis=0) > -projection.radius_m)


def _in_front_of(projection: Projection, large: Bools, small: Bools) -> Bools:
    """Small aircraft that overlap a farther large one. Large ones are drawn last, so these must join them."""
    x_px, y_px, radius_px, range_m = projection.x_px, projection.y_px, projection.radius_px, projection.lines.range_m
    found = np.zeros(len(small), bool)
    (nearer,) = (small & (range_m < range_m[large].max(initial=0))).nonzero()
    for index in large.nonzero()[0] if len(nearer) else ():
        apart_px = np.hypot(x_px[nearer] - x_px[index], y_px[nearer] - y_px[index])
        found[nearer] |= (range_m[nearer] < range_m[index]) & (apart_px < radius_px[nearer] + radius_px[index])
    return found
