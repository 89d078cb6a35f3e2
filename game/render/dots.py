"""The pixels that a model's dots cover, and how dark each must be for the ink to come out right."""

import numpy as np

from ..arrays import Floats, Ints
from ..vision.sightings import Sightings
from .splat import Fragments

_FAINTEST = 1e-6  # of size times opacity; a smaller dot cannot show, and dividing by its width could overflow


def dot_fragments(sightings: Sightings, which: Ints, soft: bool) -> Fragments:
    """A dot of side `size` covers size² pixels in all, hard or soft."""
    (owner,) = (sightings.treatment.dot_px[which] * sightings.treatment.dot_opacity[which] > _FAINTEST).nonzero()
    size_px = sightings.treatment.dot_px[which[owner]][:, None]
    centre_px = np.array([sightings.x_px[which[owner]], sightings.y_px[which[owner]]])[:, :, None]
    width_px = 2 * size_px if soft else size_px
    start_px = centre_px - width_px / 2 if soft else np.floor(centre_px - width_px / 2 + 0.5)
    corner_px = np.floor(start_px)
    before = ((corner_px + np.arange(int(width_px.max(initial=0)) + 3) - start_px) / width_px).clip(0, 1)
    columns, rows = np.diff(before * before * (3 - 2 * before) if soft else before) * size_px
    cover = rows[:, :, None] * columns[:, None]
    dot, row, column = cover.nonzero()
    left_px, top_px = corner_px[..., 0].astype(np.intp)
    shares = cover[dot, row, column].astype(np.float32)
    return Fragments(owner[dot], left_px[dot] + column, top_px[dot] + row, shares, np.zeros_like(shares))


def darkening(
    sightings: Sightings, which: Ints, shapes: Fragments, dots: Fragments, behind: Floats, left: Floats
) -> Floats:
    """The share of its light that each dot pixel loses.

    A dot supplies only the ink that the shape lacks. `behind` is the luminance of the scenery at each dot pixel,
    and `left` is the share of that which remains once the shapes are drawn.
    """
    count, transmission = len(which), sightings.lines.transmission[which]
    gain, opacity = sightings.treatment.contrast[which], sightings.treatment.dot_opacity[which]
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
