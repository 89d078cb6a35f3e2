"""The pixels that a model's dots cover, and how dark each must be for the ink to come out right."""

import numpy as np

from ...core.arrays import Floats
from .batch import Batch
from .splat import Fragments

_FAINTEST = 1e-6  # of size times opacity; a smaller dot cannot show, and dividing by its width could overflow


def dot_fragments(batch: Batch) -> Fragments:
    """A dot of side `size` covers size² pixels in all, hard or soft."""
    (owner,) = (batch.dot_px * batch.dot_opacity > _FAINTEST).nonzero()
    size_px, soft, centre_px = batch.dot_px[owner, None], batch.soft[owner, None], batch.centre_px[:, owner, None]
    width_px = size_px * (1 + soft)
    start_px = np.where(soft, centre_px - width_px / 2, np.floor(centre_px - width_px / 2 + 0.5))
    corner_px = np.floor(start_px)
    before = ((corner_px + np.arange(int(width_px.max(initial=0)) + 3) - start_px) / width_px).clip(0, 1)
    columns, rows = np.diff(np.where(soft, before * before * (3 - 2 * before), before)) * size_px
    cover = rows[:, :, None] * columns[:, None]
    dot, row, column = cover.nonzero()
    left_px, top_px = corner_px[..., 0].astype(np.intp)
    shares = cover[dot, row, column].astype(np.float32)
    return Fragments(owner[dot], left_px[dot] + column, top_px[dot] + row, shares, np.zeros_like(shares))


def dot_opacities(
    batch: Batch, shapes: Fragments, dots: Fragments, behind: Floats, now: Floats, black: Floats, presence: Floats
) -> Floats:
    """How far each dot pixel goes toward hazed black. A dot supplies only the ink that the shape lacks.

    The luminance at each dot pixel was `behind` before the shapes were drawn, and is `now`. `black` is by aircraft.
    """
    count = len(batch)
    dot_px = np.bincount(dots.owner, dots.cover, count)
    scenery = np.bincount(dots.owner, dots.cover * behind, count) / np.maximum(dot_px, 1e-9)
    depth = np.maximum(scenery - black, 1e-4)  # what one whole pixel of the dot takes from the scenery
    under, strength = scenery[shapes.owner], (batch.gain * presence)[shapes.owner]
    # Patches may overfill a pixel, but it cannot go darker than black.
    darker = np.minimum((shapes.cover * under - shapes.light) * strength, under)
    # A shape that matches its background has no ink, but must still lose its dot as it grows.
    least_px = np.bincount(shapes.owner, shapes.cover, count) * presence / 5
    ink_px = np.maximum(np.abs(np.bincount(shapes.owner, darker, count)) / depth, least_px)
    lacking_px = np.maximum(batch.dot_opacity * dot_px * presence - ink_px, 0)
    left = ((now - black[dots.owner]) / np.maximum(behind - black[dots.owner], 1e-4)).clip(0, 1)
    room_px = np.bincount(dots.owner, dots.cover * left, count)
    return np.asarray(np.minimum(lacking_px / np.maximum(room_px, 1e-9), 1)[dots.owner] * dots.cover)
