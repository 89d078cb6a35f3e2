"""The pixels that a model's dots cover, and how dark each must be for the ink to come out right."""

import numpy as np

from ..arrays import Floats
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


def darkening(batch: Batch, shapes: Fragments, dots: Fragments, behind: Floats, left: Floats) -> Floats:
    """The share of its light that each dot pixel loses.

    A dot supplies only the ink that the shape lacks. `behind` is the luminance of the scenery at each dot pixel,
    and `left` is the share of that which remains once the shapes are drawn.
    """
    count, transmission = len(batch), batch.transmission
    gain, opacity = batch.gain, batch.dot_opacity
    dot_px = np.bincount(dots.owner, dots.cover, count)
    scenery = np.bincount(dots.owner, dots.cover * behind, count) / np.maximum(dot_px, 1e-9)
    strength = (gain * transmission)[shapes.owner]
    # Patches may overfill a pixel, but it cannot go darker than black.
    darker = np.minimum((shapes.cover - shapes.light / np.maximum(scenery, 1e-4)[shapes.owner]) * strength, 1)
    # A shape that matches its background has no ink, but must still lose its dot as it grows.
    least_px = np.bincount(shapes.owner, shapes.cover, count) * transmission / 5
    ink_px = np.maximum(np.abs(np.bincount(shapes.owner, darker, count)), least_px)
    lacking_px = np.maximum(opacity * dot_px * transmission - ink_px, 0)
    room_px = np.bincount(dots.owner, dots.cover * left, count)
    return np.asarray(np.minimum(lacking_px / np.maximum(room_px, 1e-9), 1)[dots.owner] * dots.cover)
