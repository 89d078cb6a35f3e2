"""What the observer is shown, and where in it the aircraft is."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..core.arrays import Bools, Floats, Ints

REAL_PIXEL_ARCMIN = 0.5  # ModelFest's 120 px/deg: pictures this fine stand for the real scene
SURROUND_DEG = 0.5  # our choice: clutter further from the aircraft is ignored
_SIZE_STEP_DEG = 0.125  # patches come in few sizes, so that they share filters and can be judged together


def surround_px(pixel_arcmin: float) -> int:
    """The pixels of background to supply on every side of the aircraft. A plain background needs none.

    >>> surround_px(0.5), surround_px(1.4)
    (60, 22)
    """
    return math.ceil(SURROUND_DEG * 60 / pixel_arcmin)


@dataclass(frozen=True, eq=False)
class Stimulus:
    """A batch of pairs of pictures in linear RGB light. The aircraft may be anywhere in each."""

    with_aircraft: Floats  # (3, count, rows, columns)
    without: Floats  # the same shape, or (3, 1, rows, columns) if shared, or (3, 1, 1, 1) if plain
    pixel_arcmin: float  # the side of a pixel, at the eye
    unit_cd_m2: float  # the luminance of (1, 1, 1)

    def __post_init__(self) -> None:
        shape, behind = self.with_aircraft.shape, self.without.shape
        if len(shape) != 4 or shape[0] != 3 or 0 in shape[2:]:
            raise ValueError(f"pictures must be (3, count, rows, columns), not {shape}")
        if behind not in (shape, (3, 1, *shape[2:]), (3, 1, 1, 1), (3, shape[1], 1, 1)):
            raise ValueError(f"a background of {behind} does not fit pictures of {shape}")
        if self.with_aircraft.dtype.kind != "f" or self.without.dtype.kind != "f":
            raise ValueError("pictures must be linear light in floats, not bytes")
        if not (0 < self.pixel_arcmin < math.inf and 0 < self.unit_cd_m2 < math.inf):
            raise ValueError("pixel_arcmin and unit_cd_m2 must be above 0 and finite")

    @property
    def pixel_deg(self) -> float:
        return self.pixel_arcmin / 60


class Patches(NamedTuple):
    """Crops of one size, each of which holds all that an aircraft changes."""

    which: Ints  # (count,) of the batch
    change: Floats  # (count, 3, views, rows, columns): the light with the aircraft, less that without
    corners_px: Ints  # (count, 2): the top and left of each crop
    bounds_px: Ints  # (count, 2, 2): the first and one past the last row, then column, that changed


def patches(views: Floats, without: Floats, pixel_deg: float) -> Iterator[Patches]:
    """From (3, count, views, rows, columns) and a background that broadcasts to it. Unchanged pictures are left out."""
    changed = (views != without).any(axis=(0, 2))
    rows, columns = changed.any(axis=2), changed.any(axis=1)
    bounds_px = np.stack([_bounds(rows), _bounds(columns)], axis=1)
    step_px, whole_px = math.ceil(_SIZE_STEP_DEG / pixel_deg), np.array(changed.shape[1:])
    sizes_px = np.minimum(-((bounds_px[..., 0] - bounds_px[..., 1]) // step_px) * step_px, whole_px)
    corners_px = np.minimum(np.maximum((bounds_px.sum(axis=2) - sizes_px) // 2, 0), whole_px - sizes_px)
    # Those far apart are kept apart, or all the background between them would be filtered.
    kinds = np.hstack([sizes_px, corners_px // math.ceil(2 * SURROUND_DEG / pixel_deg)]).tolist()
    by_kind = defaultdict(list)
    for index in rows.any(axis=1).nonzero()[0].tolist():
        by_kind[tuple(kinds[index])].append(index)
    without = np.broadcast_to(without, views.shape)
    for (height, width, _, _), which in by_kind.items():
        change = np.empty((len(which), 3, views.shape[2], height, width), np.float32)
        for out, index, (top, left) in zip(change, which, corners_px[which].tolist(), strict=True):
            crop = np.s_[:, index, :, top : top + height, left : left + width]
            np.subtract(views[crop], without[crop], out=out)
        yield Patches(np.array(which), change, corners_px[which], bounds_px[which])


def _bounds(marked: Bools) -> Ints:
    return np.stack([marked.argmax(axis=1), marked.shape[1] - marked[:, ::-1].argmax(axis=1)], axis=1)


def centroid_and_spread_px(ink: Floats) -> tuple[Floats, Floats]:
    """The mean and standard deviation, down then across, of (count, rows, columns) that is nowhere negative."""
    centroid, spread = np.empty((2, len(ink), 2))
    for axis, profile in enumerate((ink.sum(axis=2), ink.sum(axis=1))):
        places = np.arange(profile.shape[1]) + 0.5
        shares = profile / np.maximum(profile.sum(axis=1, keepdims=True, dtype=float), np.finfo(float).tiny)
        centroid[:, axis] = shares @ places
        spread[:, axis] = np.sqrt((shares * (places - centroid[:, axis, None]) ** 2).sum(axis=1) + 1 / 12)
    return centroid, spread
