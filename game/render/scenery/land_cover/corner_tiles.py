"""This module builds natural land from corner tiles, which are Wang tiles that are matched by their corners.

Each corner of the world's grid of tiles has a zone from 0 to 2, such as dunes, plain or rock. The atlas holds a tile
for every way in which the four corners can differ by at most one zone. Near a tile's edge its noise depends only on
that edge's two corners, so lakes, rivers and ridges continue into the next tile with no seam.
"""

from collections.abc import Callable
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from ....core.arrays import Floats, Ints, smoothstep
from ....core.jobs import Job
from ....world.noise import fractal_noise, upsample_2x
from ..texture import Texture
from .countryside import SECTION_TEXELS, TILE_TEXELS, TILES_PER_SIDE
from .palette import FIRST_WATER, GroundPalette

_ZONES = 3
_KNOTS = 64  # Noise is a cubic B-spline with this many knots along a tile's side.
_KNOT_NUMBERS = np.arange(-1, _KNOTS + 2)  # The spline also needs the knots just outside the tile.
_FADE_KNOTS = 11  # A tile's own noise takes over from the shared noise across this many knots.
_SPECKLE_TEXELS = 2 * TILE_TEXELS

Corners = tuple[int, ...]  # These are the zones of the south-west, south-east, north-west and north-east corners.


class NoiseBand(NamedTuple):
    """Describes one field of fractal noise, which has a mean of 0 and a standard deviation of about 1."""

    waves: float  # The largest features fit this many times across a tile.
    roughness: float  # At 0 the field is smooth, and at 1 every scale has the same contrast.
    # The noise has this strength at the edges of tiles. Edges repeat, so a landmark such as a lake should avoid them.
    edge_strength: float = 1.0


class TileFields(NamedTuple):
    """Holds the fields that one tile is painted from. Each has a value for each texel, indexed [north, east]."""

    zone: Floats  # This varies smoothly between the zones of the corners.
    noise: list[Floats]  # There is one field for each of the land's noise bands.
    mottle: Floats  # This noise has features of a few texels, and does not continue into the next tile.
    speckle: Floats  # This noise is independent at each texel.


class WildLand(NamedTuple):
    """Describes a surface that is made of corner tiles."""

    palette: Callable[[], GroundPalette]
    bands: tuple[NoiseBand, ...]
    paint_tile: Callable[[TileFields, np.random.Generator], Ints]  # This returns a palette index for each texel.


def paint_texture(texture: Texture, land: WildLand, rng: np.random.Generator) -> Job[Ints]:
    """Paint the atlas of tiles and its mip levels.

    Return one palette index for each section (a square of about 1 km), which untextured ground uses.
    """
    spline = _spline_matrix()
    knots = []
    for band in land.bands:
        yield
        knots.append(_noise_knots(rng, band))
    yield
    zones = np.tensordot(np.array(_atlas_corners(), np.float32), _corner_weights(), 1)
    mottle = fractal_noise(rng, _SPECKLE_TEXELS, 50, 0.3)
    speckle = rng.standard_normal(mottle.shape, np.float32)
    tiles = texture.levels[0].reshape(TILES_PER_SIDE, TILE_TEXELS, TILES_PER_SIDE, TILE_TEXELS).swapaxes(1, 2)
    for number, zone in enumerate(zones):
        yield
        crop = tuple(slice(start, start + TILE_TEXELS) for start in rng.integers(0, _SPECKLE_TEXELS - TILE_TEXELS, 2))
        noise = [spline @ each[number] @ spline.T for each in knots]
        fields = TileFields(spline @ zone @ spline.T, noise, mottle[crop].copy(), speckle[crop].copy())
        tiles[divmod(number, TILES_PER_SIDE)] = land.paint_tile(fields, rng)
    yield from land.palette().build_linear_mipmaps(texture)
    means = texture.levels[SECTION_TEXELS.bit_length() - 1]
    dry = means < FIRST_WATER
    return np.where(dry, means, np.bincount(means[dry]).argmax()).astype(np.uint8)


def choose_tiles(rng: np.random.Generator, shape: tuple[int, int], origin: int) -> Ints:
    """Return the number in the atlas of each tile of a world that wraps round and is twice as wide as it is high.

    The tile in row and column `origin` lies in the middle one of the three zones (kinds of land), which gives every
    seed similar land at the start.
    """
    rows, columns = shape
    regions = fractal_noise(rng, rows // 2, rows / 14, 0.8)
    regions = np.hstack([regions, fractal_noise(rng, rows // 2, rows / 14, 0.8)])
    # Even in the heart of a region some corners are in the middle zone, or the same few tiles would fill the region.
    height = upsample_2x((128 + 40 * regions).clip(98, 158).astype(np.uint8)) + rng.integers(-32, 33, shape, np.int16)
    height[origin : origin + 2, origin : origin + 2] = 128
    low = height < 112
    high = height > 144
    # No tile may have both a low corner and a high one, so a high corner next to a low one joins the middle zone.
    near_low = low | np.roll(low, 1, 0) | np.roll(low, -1, 0)
    near_low = near_low | np.roll(near_low, 1, 1) | np.roll(near_low, -1, 1)
    zone = np.uint8(1) - low + (high & ~near_low)
    pairs = zone * np.uint8(_ZONES) + np.roll(zone, -1, 1)
    codes = pairs * np.uint8(_ZONES**2) + np.roll(pairs, -1, 0)
    variants = np.zeros((_ZONES**4, 6), np.uint8)  # Six is a multiple of each number of variants, which is 2 or 3.
    for corners in set(_atlas_corners()):
        numbers = [number for number, each in enumerate(_atlas_corners()) if each == corners]
        variants[np.ravel_multi_index(corners, (_ZONES,) * 4)] = np.resize(numbers, 6)
    return np.asarray(variants[codes, rng.integers(0, 6, (rows, columns), np.uint8)])


def hillshade(height: Floats) -> Floats:
    """Return the rise in height for each texel towards the north-east. A slope that faces south-west is positive."""
    rise = np.empty_like(height)
    np.subtract(height[1:, 1:], height[:-1, :-1], out=rise[:-1, :-1])
    rise[-1, :-1] = rise[-2, :-1]
    rise[:, -1] = rise[:, -2]
    return rise


def texels_from_zero(field: Floats) -> Floats:
    """Return roughly how far each texel is from the winding line on which a smooth field is 0."""
    north, east = np.gradient(field)
    return np.asarray(np.abs(field) / np.sqrt(north * north + east * east + 1e-6))


def wave_phase(east_waves: int, north_waves: int) -> Floats:
    """Return the phase, in cycles, of parallel waves that fit these whole numbers of times across a tile."""
    along = np.arange(TILE_TEXELS, dtype=np.float32) / TILE_TEXELS
    return np.asarray(east_waves * along + north_waves * along[:, None])


@cache
def _atlas_corners() -> list[Corners]:
    """Return the zone (kind of land, from 0 to 2) at the four corners of each of the atlas's 64 tiles.

    The tiles are sorted by zone, because coarse mip levels mix neighbours.
    """
    allowed = [corners for corners in product(range(_ZONES), repeat=4) if max(corners) - min(corners) <= 1]
    return sorted([*allowed, *allowed, (0,) * 4, (1,) * 4], key=sum)


def _corner_weights() -> Floats:
    """Return the (4, side, side) weight of each corner of a tile at each control point of the tile's noise spline.

    The control points that two tiles share ignore the far corners.
    """
    far = smoothstep(((_KNOT_NUMBERS - 1) / (_KNOTS - 2)).astype(np.float32))
    return np.array([np.outer(north, east) for north in (1 - far, far) for east in (1 - far, far)])


def _noise_knots(rng: np.random.Generator, band: NoiseBand) -> Floats:
    """Return the (tiles, side, side) B-spline control points of one noise field, which is seamless between tiles.

    Each tile's own noise is blended into shared noise at its edges. Every blend keeps the noise's variance.
    """
    wrapped = np.ix_(_KNOT_NUMBERS % _KNOTS, _KNOT_NUMBERS % _KNOTS)
    by_zone = np.array([fractal_noise(rng, _KNOTS, band.waves, band.roughness)[wrapped] for _ in range(_ZONES)])
    in_zone = np.array(_atlas_corners())[:, None] == np.arange(_ZONES)[:, None]
    weights = np.tensordot(in_zone.astype(np.float32), _corner_weights(), 1)
    shared = (weights * by_zone).sum(axis=1) / np.sqrt((weights * weights).sum(axis=1))
    sheet = fractal_noise(rng, _KNOTS * TILES_PER_SIDE, band.waves * TILES_PER_SIDE, band.roughness)
    spans = (np.arange(TILES_PER_SIDE)[:, None] * _KNOTS + _KNOT_NUMBERS) % len(sheet)
    own = sheet[spans[:, None, :, None], spans[:, None]].reshape(shared.shape)
    inward = smoothstep(((np.minimum(_KNOT_NUMBERS, _KNOTS - _KNOT_NUMBERS) - 1) / _FADE_KNOTS).astype(np.float32))
    angle = np.outer(inward, inward) * np.float32(np.pi / 2)
    return np.asarray(np.cos(angle) * band.edge_strength * shared + np.sin(angle) * own)


def _spline_matrix() -> Floats:
    """Return the (texels, control points) matrix that evaluates a uniform cubic B-spline at each texel's centre."""
    distance = np.abs((np.arange(TILE_TEXELS)[:, None] + 0.5) * (_KNOTS / TILE_TEXELS) - _KNOT_NUMBERS)
    return np.asarray((np.maximum(2 - distance, 0) ** 3 - 4 * np.maximum(1 - distance, 0) ** 3) / 6, np.float32)
