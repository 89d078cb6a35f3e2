"""This module stores the textures of sprites, and maps many of them onto the screen at once.

Sampling is nearest-neighbour. The result is smooth, because a texture is filtered and has several texels to a pixel.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from ...core.arrays import Floats, Ints
from .batch import chunks

# These are the outward normals of an octagon, which fits an aircraft more closely than a rectangle does.
_NORMALS = np.array([(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)])
_FIXED_POINT_ONE = 1 << 16
_SAMPLES_AT_ONCE = 1 << 15  # This many samples fit in the processor's cache.
_MAX_UNUSED_FRAMES = 300


class SpriteTexture:
    """Holds an image, indexed [v, u], in which 0 is transparent. The texels along its border must be 0."""

    def __init__(self, image: Ints) -> None:
        self.texels = image.ravel()
        self.width = image.shape[1]
        filled = image != 0
        (rows,) = filled.any(axis=1).nonzero()
        rows = rows if len(rows) else np.zeros(1, np.intp)
        ends = filled.argmax(axis=1)[rows], self.width - filled[:, ::-1].argmax(axis=1)[rows]
        outline = np.hstack([(u, v) for u in ends for v in (rows, rows + 1)])
        # Inside the octagon that holds every filled texel, each row of this (8, 3) array times (u, v, 1) is positive.
        self.half_planes = np.column_stack([-_NORMALS, (_NORMALS @ outline).max(axis=1)])


Key = TypeVar("Key", bound=Hashable)


class TextureCache(Generic[Key]):
    """Holds textures up to a total size, which it exceeds by one texture at most. It evicts the least recently used."""

    def __init__(self, max_bytes: int) -> None:
        self.textures: dict[Key, SpriteTexture] = {}
        self.size_bytes = 0
        self._max_bytes = max_bytes
        self.frame = 0
        self._last_used: dict[Key, int] = {}

    def start_frame(self) -> None:
        """Count a frame, and evict unused textures if they are old or the cache is over a third full."""
        self._evict_down_to(self._max_bytes // 3)
        self.frame += 1
        for key in [key for key, frame in self._last_used.items() if frame < self.frame - _MAX_UNUSED_FRAMES]:
            self._evict(key)

    def mark_used(self, keys: Iterable[Key]) -> None:
        self._last_used.update(dict.fromkeys(keys, self.frame))

    def make_room(self) -> bool:
        """Evict textures until another may be added. Return False if that would evict one which this frame uses."""
        return self._evict_down_to(self._max_bytes)

    def _evict_down_to(self, size_bytes: int) -> bool:
        while self.size_bytes > size_bytes:
            oldest = min(self._last_used, key=self._last_used.__getitem__)
            if self._last_used[oldest] == self.frame:
                return False
            self._evict(oldest)
        return True

    def _evict(self, key: Key) -> None:
        self.size_bytes -= self.textures.pop(key).texels.nbytes
        del self._last_used[key]

    def add(self, key: Key, texture: SpriteTexture) -> None:
        self.textures[key] = texture
        self.size_bytes += texture.texels.nbytes
        self.mark_used([key])


class TextureSamples(NamedTuple):
    """Holds the texels under horizontal runs of pixels.

    The first two arrays have an element for each pixel, and the others have one for each run.
    """

    texel: Ints
    run: Ints
    owner: Ints  # This is the index of the run's texture in the list that was sampled.
    x_offset: Ints  # A sample's x is its own index plus this.
    y: Ints


def sample_textures(
    textures: Sequence[SpriteTexture], to_texels: Floats, low: Ints, high: Ints
) -> Iterator[TextureSamples]:
    """Sample each texture at the pixels that it covers within a rectangle, and yield the samples in order, in chunks.

    `to_texels` holds (textures, 3, 3) homographies from a pixel's whole (x, y, 1) to (u·w, v·w, w). They are exact at
    the ends of each run, and linear between. `low` and `high` hold the rectangles' (textures, 2) corners.
    """
    owner, x, y, length = _runs(np.array([each.half_planes for each in textures]) @ to_texels, low, high)
    if not len(owner):
        return
    by_x, by_y, constant = to_texels.T.take(owner, axis=2)
    steps = (length - 1).astype(np.float64)
    first = by_x * x.astype(np.float64) + by_y * y.astype(np.float64) + constant
    last = first + by_x * steps
    first = first[:2] * (_FIXED_POINT_ONE / first[2])
    slope = (last[:2] * (_FIXED_POINT_ONE / last[2]) - first) / np.maximum(steps, 1)
    # One int64 holds both u and v in 16.16 fixed point, so one product and sum find both.
    start, step = (u + (v << 32) for u, v in (first.astype(np.int64), slope.astype(np.int64)))
    ends = length.cumsum()
    starts = ends - length
    start -= step * starts  # This may overflow, but the places that are computed from it are still correct.
    for chunk in chunks(ends, _SAMPLES_AT_ONCE):
        first_sample = starts.item(chunk.start)
        run = np.arange(chunk.stop - chunk.start).repeat(length[chunk])
        places = np.arange(first_sample, first_sample + len(run))
        places *= step[chunk].take(run, mode="wrap")
        places += start[chunk].take(run, mode="wrap")
        owners = owner[chunk]
        texel = _look_up(textures, owners, ends[chunk] - first_sample, places)
        yield TextureSamples(texel, run, owners, x[chunk] - starts[chunk] + first_sample, y[chunk])


def _runs(half_planes: Floats, low: Ints, high: Ints) -> tuple[Ints, Ints, Ints, Ints]:
    """Scan-convert convex regions into horizontal runs of pixels. Return each run's region, x, y and length.

    A region is the part of a rectangle, from `low` to `high`, that lies inside its (regions, 8, 3) half-planes.
    """
    rows = np.maximum(high[:, 1] - low[:, 1], 0)
    owner = np.arange(len(rows)).repeat(rows)
    y = (low[:, 1] + rows - rows.cumsum()).take(owner) + np.arange(len(owner))
    by_x, by_y, constant = half_planes.T
    by_x = np.where(np.abs(by_x) < 1e-9, 1e-9, by_x)
    # Each edge has a change in x per row, an x in row 0, and +∞ for a left edge or −∞ for a right edge.
    x, start_x, side = np.array([by_y / -by_x, constant / -by_x, by_x * np.inf]).repeat(rows, axis=2)
    x *= y.astype(np.float64)
    x += start_x
    left = np.maximum(np.ceil(np.minimum(x, side).max(axis=0)), low[:, 0].take(owner))
    length = np.minimum(np.ceil(np.maximum(x, side).min(axis=0)), high[:, 0].take(owner)) - left
    (kept,) = (length > 0).nonzero()
    return owner.take(kept), left.take(kept).astype(np.intp), y.take(kept), length.take(kept).astype(np.intp)


def _look_up(textures: Sequence[SpriteTexture], owners: Ints, ends: Ints, places: Ints) -> Ints:
    """Return the nearest texel at each of `places`, which each pack a fixed-point u and v. This overwrites `places`.

    The places come in runs. `owners` gives the index of each run's texture, and `ends` the index of its end.
    """
    places >>= 16
    places &= 0xFFFF_0000_FFFF
    texels = np.empty(len(places), textures[0].texels.dtype)
    (last_runs,) = np.concatenate((owners[1:] != owners[:-1], [True])).nonzero()
    # Neighbours that share a texture are looked up together.
    by_owner = zip(
        map(textures.__getitem__, owners.take(last_runs).tolist()), ends.take(last_runs).tolist(), strict=True
    )
    first = 0
    for texture, same in groupby(by_owner, itemgetter(0)):
        *_, (_, end) = same
        index = places[first:end]
        index *= (1 << 32) + texture.width  # The upper half of this product is u + v × width.
        index >>= 32
        texture.texels.take(index, out=texels[first:end], mode="clip")
        first = end
    return texels
