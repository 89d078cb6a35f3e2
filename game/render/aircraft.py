"""Draws every aircraft in view, each by the path that suits its size."""

import math

import numpy as np

from ..arrays import Bools, Ints
from ..vision.model import LARGEST_DOT_PX
from ..vision.sightings import Sightings, Sightlines
from .composite import draw_small
from .patches import patch_bank
from .shapes import shapes_of
from .solid import draw_solid
from .splat import WIDEST_PX

_ALIASED_AT_ONCE = 256


def reach_px(sightings: Sightings) -> int:
    """How far away the scenery under an aircraft can change one of its pixels. A crop needs this margin."""
    return 2 * LARGEST_DOT_PX if sightings.model.dot else int(WIDEST_PX[-2]) // 2 + 2


def draw_aircraft(pixels: Ints, origin_px: tuple[int, int], sightings: Sightings) -> None:
    """Over whatever `pixels` holds: the part of the screen that starts at `origin_px`."""
    lines, treatment = sightings.lines, sightings.treatment
    showing = lines.others & (lines.transmission > 0)
    in_crop = showing & _touching(sightings, origin_px, pixels.shape)
    if sightings.model.aliased:
        which = _far_to_near(lines, in_crop)
        for first in range(0, len(which), _ALIASED_AT_ONCE):
            draw_solid(pixels, origin_px, sightings, which[first : first + _ALIASED_AT_ONCE])
        return

    large = sightings.radius_px > WIDEST_PX[-2] / 2
    if sightings.model.dot:
        large &= (treatment.dot_px * treatment.dot_opacity == 0) | (sightings.radius_px > WIDEST_PX[-1] / 2)
    if (large & in_crop).any():
        large |= _in_front_of(sightings, large & showing & sightings.in_front, ~large & in_crop)
    (small,) = (in_crop & ~large).nonzero()
    if len(small):
        draw_small(pixels, origin_px, sightings, small)
    for one in _far_to_near(lines, in_crop & large)[:, None]:
        draw_solid(pixels, origin_px, sightings, one)


def prepare_ahead(sightings: Sightings) -> bool:
    """Does a millisecond of the work that a later frame would otherwise meet. False once none is left."""
    scene = sightings.lines.scene
    (shapes,) = np.bincount(shapes_of(sightings, np.arange(len(scene.traffic.fleet)))).nonzero()
    return patch_bank(scene.traffic.fleet.airframes, scene.haze_table).measure_ahead(shapes)


def _far_to_near(lines: Sightlines, chosen: Bools) -> Ints:
    (which,) = chosen.nonzero()
    return which[(-lines.range_m[which]).argsort(kind="stable")]


def _touching(sightings: Sightings, origin_px: tuple[int, int], shape_px: tuple[int, ...]) -> Bools:
    """Whose bounding sphere reaches inside the four planes through the eye and the edges of the crop."""
    screen, margin_px = sightings.screen, reach_px(sightings)
    left = (origin_px[0] - margin_px - screen.width_px / 2) / screen.focal_px
    top = (screen.height_px / 2 - origin_px[1] + margin_px) / screen.focal_px
    height, width = ((side_px + 2 * margin_px) / screen.focal_px for side_px in shape_px)
    planes = (1, -left, 0), (-1, left + width, 0), (0, top, -1), (0, height - top, 1), (0, 1, 0)
    inward = np.array([(x / (size := math.hypot(x, y, z)), y / size, z / size) for x, y, z in planes])
    return np.asarray((inward @ sightings.centre_m).min(axis=0) > -sightings.radius_m)


def _in_front_of(sightings: Sightings, large: Bools, small: Bools) -> Bools:
    """Small aircraft that overlap a farther large one. Large ones are drawn last, so these must join them."""
    x_px, y_px, radius_px, range_m = sightings.x_px, sightings.y_px, sightings.radius_px, sightings.lines.range_m
    found = np.zeros(len(small), bool)
    (nearer,) = (small & (range_m < range_m[large].max(initial=0))).nonzero()
    for index in large.nonzero()[0] if len(nearer) else ():
        apart_px = np.hypot(x_px[nearer] - x_px[index], y_px[nearer] - y_px[index])
        found[nearer] |= (range_m[nearer] < range_m[index]) & (apart_px < radius_px[nearer] + radius_px[index])
    return found
