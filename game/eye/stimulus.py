"""This module defines the pictures that the observer is shown, and finds the aircraft in them."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..core.arrays import Bools, Floats, Ints

REAL_PIXEL_ARCMIN = 0.5  # This is ModelFest's 120 px/deg. Pictures this fine are treated as the real scene.
SURROUND_DEG = 0.5  # Our choice: clutter further than this from the aircraft is ignored.
_SIZE_STEP_DEG = 0.125  # Crop sizes are rounded up to multiples of this, so that crops share filters and batches.


def surround_px(pixel_arcmin: float) -> int:
    """Return how many pixels of background to supply on every side of the aircraft. A plain background needs none.

    >>> surround_px(0.5), surround_px(1.4)
    (60, 22)
    """
    return math.ceil(SURROUND_DEG * 60 / pixel_arcmin)


@dataclass(frozen=True, eq=False)
class Stimulus:
    """Holds a batch of picture pairs, with and without an aircraft, in linear RGB. The aircraft may be anywhere."""

    with_aircraft: Floats  # The shape is (3, count, rows, columns).
    without: Floats  # This has the same shape, or (3, 1, rows, columns) if it is shared, or (3, 1, 1, 1) if plain.
    pixel_arcmin: float  # This is the angle that one pixel subtends at the eye.
    unit_cd_m2: float  # This is the luminance of white, (1, 1, 1).

    def __post_init__(self) -> None:
        shape = self.with_aircraft.shape
        background_shape = self.without.shape
        if len(shape) != 4 or shape[0] != 3 or 0 in shape[2:]:
            raise ValueError(f"pictures must be (3, count, rows, columns), not {shape}")
        if background_shape not in (shape, (3, 1, *shape[2:]), (3, 1, 1, 1), (3, shape[1], 1, 1)):
            raise ValueError(f"a background of {background_shape} does not fit pictures of {shape}")
        if self.with_aircraft.dtype.kind != "f" or self.without.dtype.kind != "f":
            raise ValueError("pictures must be linear light in floats, not bytes")
        if not (0 < self.pixel_arcmin < math.inf and 0 < self.unit_cd_m2 < math.inf):
            raise ValueError("pixel_arcmin and unit_cd_m2 must be above 0 and finite")

    @property
    def pixel_deg(self) -> float:
        return self.pixel_arcmin / 60


class Crops(NamedTuple):
    """Holds equal-sized crops from a batch of pictures. Each crop contains every pixel that its aircraft changes."""

    indices: Ints  # These are the crops' positions in the batch, shaped (count,).
    change: Floats  # This is the light with the aircraft minus that without, shaped (count, 3, views, rows, columns).
    corners_px: Ints  # These are the top and left of each crop, shaped (count, 2).
    bounds_px: Ints  # These are the (start, stop) of the changed rows and then the columns, shaped (count, 2, 2).


def crop_changes(views: Floats, without: Floats, pixel_deg: float) -> Iterator[Crops]:
    """Crop each picture to the pixels that differ from its background, and yield the crops grouped by size and place.

    `views` is shaped (3, count, views, rows, columns), and `without` must broadcast to it. Pictures with no difference
    are left out.
    """
    changed = (views != without).any(axis=(0, 2))
    rows = changed.any(axis=2)
    columns = changed.any(axis=1)
    bounds_px = np.stack([_true_extents(rows), _true_extents(columns)], axis=1)
    step_px = math.ceil(_SIZE_STEP_DEG / pixel_deg)
    picture_size_px = np.array(changed.shape[1:])
    sizes_px = np.minimum(-((bounds_px[..., 0] - bounds_px[..., 1]) // step_px) * step_px, picture_size_px)
    corners_px = np.minimum(np.maximum((bounds_px.sum(axis=2) - sizes_px) // 2, 0), picture_size_px - sizes_px)
    # Distant crops go in separate groups. Otherwise all the background between them would have to be filtered.
    group_keys = np.hstack([sizes_px, corners_px // math.ceil(2 * SURROUND_DEG / pixel_deg)]).tolist()
    groups = defaultdict(list)
    for index in rows.any(axis=1).nonzero()[0].tolist():
        groups[tuple(group_keys[index])].append(index)
    without = np.broadcast_to(without, views.shape)
    for (height, width, _, _), indices in groups.items():
        change = np.empty((len(indices), 3, views.shape[2], height, width), np.float32)
        for out, index, (top, left) in zip(change, indices, corners_px[indices].tolist(), strict=True):
            crop = np.s_[:, index, :, top : top + height, left : left + width]
            np.subtract(views[crop], without[crop], out=out)
        yield Crops(np.array(indices), change, corners_px[indices], bounds_px[indices])


def _true_extents(mask: Bools) -> Ints:
    """Return the index of the first True in each row, and one past the last, shaped (count, 2)."""
    return np.stack([mask.argmax(axis=1), mask.shape[1] - mask[:, ::-1].argmax(axis=1)], axis=1)


def centroid_and_spread_px(ink: Floats) -> tuple[Floats, Floats]:
    """Return the centroid and the standard deviation of each picture's ink, both as (count, 2), down and then across.

    `ink` is shaped (count, rows, columns), and must not be negative.
    """
    centroid, spread = np.empty((2, len(ink), 2))
    for axis, profile in enumerate((ink.sum(axis=2), ink.sum(axis=1))):
        positions = np.arange(profile.shape[1]) + 0.5
        weights = profile / np.maximum(profile.sum(axis=1, keepdims=True, dtype=float), np.finfo(float).tiny)
        centroid[:, axis] = weights @ positions
        spread[:, axis] = np.sqrt((weights * (positions - centroid[:, axis, None]) ** 2).sum(axis=1) + 1 / 12)
    return centroid, spread
