"""This module draws the dots that some spotting models put on distant aircraft, to top up their ink."""

import numpy as np

from ...core.arrays import Floats, Ints, clip
from ...core.colour import luminance
from .batch import Batch, Fragments

# A dot whose size times opacity is smaller than this cannot show, and dividing by its width could overflow.
_MIN_DOT_STRENGTH = 1e-6
# An aircraft counts as having at least this much ink per unit of area. An aircraft that matches its background has no
# ink, but must still lose its dot as it grows.
_MIN_INK_PER_AREA = 0.2


def dot_fragments(batch: Batch, entries: Ints) -> Fragments:
    """Rasterise the dots of the aircraft at the batch indices `entries` into fragments with coverage but no colour.

    A dot of side `dot_px` covers `dot_px`² pixels in total, whether its edges are hard or soft.
    """
    owner = entries[(batch.dot_px * batch.dot_opacity).take(entries) > _MIN_DOT_STRENGTH]
    soft = batch.soft_dots.take(owner)
    size_px = batch.dot_px.take(owner)
    centre_px = batch.centre_px.take(owner, axis=1)
    width_px = size_px * (1 + soft)
    start_px = centre_px - width_px / 2
    start_px = np.where(soft, start_px, np.floor(start_px + 0.5))
    corner_px = np.floor(start_px)
    edges_px = np.arange(int(width_px.max(initial=0)) + 3)[:, None, None]
    # This is the share of the dot that lies before each pixel edge.
    before = clip((edges_px + (corner_px - start_px)) / width_px, 0, 1)
    before = np.where(soft, before * before * (3 - 2 * before), before)
    columns, rows = ((before[1:] - before[:-1]) * size_px).transpose(1, 2, 0)
    cover = rows[:, :, None] * columns[:, None]
    dot, row, column = cover.nonzero()
    x_px, y_px = (corner_px.take(dot, axis=1) + np.array([column, row])).astype(np.int32)
    light = np.zeros((4, len(dot)), np.float32)
    light[3] = cover[dot, row, column]
    return Fragments(owner.take(dot), x_px, y_px, light)


def composite_dots(
    light: Floats,
    accumulator: Ints,
    batch: Batch,
    shapes: Fragments,
    dots: Fragments,
    behind: Floats,
    unoccluded: Floats,
) -> None:
    """Darken the dots' pixels towards hazed black, in a (3, fragments) array that already includes the aircraft.

    For each dot fragment, `accumulator` is its column in `light`, `behind` is the luminance of the scenery, and
    `unoccluded` is the share that nearer aircraft do not hide.
    """
    black = batch.air.inscatter(np.zeros((3, len(batch))), batch.aircraft)
    current = luminance(light.take(accumulator, axis=1))
    opacity = (_opacities(batch, shapes, dots, behind, current, luminance(black)) * unoccluded).astype(np.float32)
    # Where dots share a pixel, their transparencies multiply, and the pixel moves towards the mean of their blacks.
    _, first, pixel = np.unique(accumulator, return_index=True, return_inverse=True)
    transparency = np.ones(len(first), np.float32)
    np.multiply.at(transparency, pixel, 1 - opacity)
    total, *blacks = (np.bincount(pixel, each) for each in (opacity, *(opacity * black.take(dots.owner, axis=1))))
    accumulator = accumulator.take(first)
    light[:, accumulator] = light.take(accumulator, axis=1) * transparency + np.array(blacks) * (
        (1 - transparency) / np.maximum(total, 1e-9)
    )


def _opacities(
    batch: Batch, shapes: Fragments, dots: Fragments, behind: Floats, current: Floats, black: Floats
) -> Floats:
    """Return each dot fragment's opacity, chosen so that the dot adds only the ink that its aircraft lacks.

    `shapes` holds the aircraft's own fragments. `behind` and `current` are each dot fragment's luminance without and
    with the aircraft. `black` is the luminance of black paint seen through the haze, for each aircraft of the batch.
    """

    def sum_by_entry(fragments: Fragments, values: Floats) -> Floats:
        return np.asarray(np.bincount(fragments.owner, values, len(batch)), np.float64)

    dot_px = sum_by_entry(dots, dots.cover)
    scenery = sum_by_entry(dots, dots.cover * behind) / np.maximum(dot_px, 1e-9)
    full_drop = np.maximum(scenery - black, 1e-4)  # A whole pixel of the dot removes this much luminance.
    under = scenery.take(shapes.owner)
    darker = (shapes.cover * under - luminance(shapes.light)) * batch.strength.take(shapes.owner)
    # The minimum is taken because no contrast gain can make a pixel darker than black.
    shape_px = np.abs(sum_by_entry(shapes, np.minimum(darker, under))) / full_drop
    ink_px = np.maximum(shape_px, sum_by_entry(shapes, shapes.cover) * batch.visible_share * _MIN_INK_PER_AREA)
    lacking_px = np.maximum(batch.dot_opacity * dot_px * batch.visible_share - ink_px, 0)
    floor = black.take(dots.owner)
    available_px = sum_by_entry(dots, dots.cover * clip((current - floor) / np.maximum(behind - floor, 1e-4), 0, 1))
    return np.asarray(np.minimum(lacking_px / np.maximum(available_px, 1e-9), 1).take(dots.owner) * dots.cover)
