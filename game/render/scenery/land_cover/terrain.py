"""This module lays out the world from a seed: which atlas tile lies where, how it is flipped, and where the coast runs.

For farmland, `countryside.py` paints the tiles, and `_lay_out_farmland` chooses among them by climate and then adds
rivers and lakes. For the other surfaces, `corner_tiles.py` paints and chooses them.
"""

from functools import cache, cached_property

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ....core.arrays import Ints
from ....core.jobs import Job
from ....core.memory import mapped_zeros
from ....world.level import DEFAULT_SURFACE, Surface
from ....world.noise import fractal_noise, upsample_2x
from ..rays import TEXEL_BIAS
from ..texture import Texture
from . import corner_tiles, desert, forest, snow
from .countryside import (
    FARM_ROWS,
    LAKE_RADII,
    RIVER_ROW,
    SECTION_TEXELS,
    SIZE,
    STRAIGHT_RIVERS,
    TILE_BITS,
    TILE_TEXELS,
    TILES_PER_SIDE,
    TOWN_ROW,
    lake_quarter,
    paint_atlas,
)
from .palette import FARMLAND_PALETTE, blank_texture

__all__ = ["GRAIN_M", "ORIGIN_TEXEL", "SIZE", "TEXEL_M", "Terrain", "grain_texture"]

TEXEL_M = 16.0
GRAIN_M = 0.1
# This is the texel at the world's origin. If it were on a boundary of every mip level, a camera at the origin would
# look straight along a seam.
ORIGIN_TEXEL = 85.3
# The world is 1,024 by 512 tiles, or 4,194 by 2,097 km, which is more than the widest map shows.
_COLUMN_BITS = 10
_ROWS = 512
_COLUMNS = 1 << _COLUMN_BITS
_SHORE_TEXELS = _ROWS * TILE_TEXELS  # The coastline repeats after this length.
_MAX_SHORE_OFFSET = 140  # The coastline stays within this many texels of its mean line.
_CLIMATES = 16  # There are this many steps from lush to dry.
_RIVER_LANE = 16  # Each river stays in a strip that is this many tiles wide.
_WILD_LANDS = {"forest": forest.FOREST, "desert": desert.DESERT, "snow": snow.SNOW}


class Terrain:
    """Holds the land generated from one seed and surface, and looks up its colour at any point.

    Coordinates are (2, ...) int32 texels east and north. The world's origin is at ORIGIN_TEXEL + TEXEL_BIAS.
    Run `paint` to its end before any other use.
    """

    def __init__(self, seed: int, surface: Surface = DEFAULT_SURFACE) -> None:
        self.seed = seed
        self.texture = blank_texture((SIZE, SIZE))
        self._painting = self._paint(surface)

    def paint(self) -> Job[None]:
        """Generate whatever part of the land is still missing. Several jobs may share this work, or abandon it."""
        for _ in self._painting:  # Unlike `yield from`, a loop leaves the generator open if this job is closed.
            yield

    def _paint(self, surface: Surface) -> Job[None]:
        rng = np.random.default_rng([self.seed, 2])
        if land := _WILD_LANDS.get(surface):
            self.palette = land.palette()
            self._section_colours = yield from corner_tiles.paint_texture(self.texture, land, rng)
            tiles = corner_tiles.choose_tiles(rng, (_ROWS, _COLUMNS), TEXEL_BIAS // TILE_TEXELS)
            yield
            keys = _tile_key(*np.divmod(np.arange(TILES_PER_SIDE**2), TILES_PER_SIDE), 0, 0).take(tiles)
        else:
            self.palette = FARMLAND_PALETTE
            self._section_colours = paint_atlas(self.texture.levels[0], rng)
            yield
            self.palette.build_mipmaps(self.texture)
            yield
            keys = _lay_out_farmland(rng)
        # A key must also cancel the bits of a world coordinate that would otherwise select a tile of the atlas.
        keys ^= _tile_key(0, np.arange(_COLUMNS) % TILES_PER_SIDE, 0, 0)
        keys ^= _tile_key(np.arange(_ROWS)[:, None] % TILES_PER_SIDE, 0, 0, 0)
        self._tile_keys = mapped_zeros(keys.shape, np.int32)
        self._tile_keys[:] = keys

    def colours_at(self, coords: Ints, level: Ints | int) -> Ints:
        """Return the palette index at each coordinate, from a mip level. This overwrites `coords`."""
        return self.texture.sample(self._to_atlas_coords(coords, level), level)

    def section_colours_at(self, coords: Ints) -> Ints:
        """Return the one palette index of the square of about 1 km at each coordinate. This overwrites `coords`."""
        column, row = (self._to_atlas_coords(coords, 0) & SIZE - 1) // SECTION_TEXELS
        return np.asarray(self._section_colours.take(row * (SIZE // SECTION_TEXELS) + column))

    def seaward(self, coords: Ints, level: Ints | int, coast_m: float) -> Ints:
        """Return how many texels west of the coastline each coordinate is. The result is negative on land.

        Coordinates are snapped to the texels of the mip level, so that a distant beach does not flicker.
        """
        snap_mask = -1 << level
        snapped = coords & snap_mask
        east, north = snapped
        north &= _SHORE_TEXELS - 1
        # The last texel of a coarse texel is at `east - snap_mask - 1`.
        seaward = np.subtract(snap_mask, east, out=east)
        seaward += self._shore_offsets.take(north, mode="wrap")
        seaward += int(coast_m / TEXEL_M + ORIGIN_TEXEL) + TEXEL_BIAS + 1
        return np.asarray(seaward)

    def _to_atlas_coords(self, coords: Ints, level: Ints | int) -> Ints:
        """Convert world coordinates to atlas coordinates in place. A texel wider than a tile uses its first tile."""
        snap_mask = -1 << level if np.asarray(level).max() > TILE_BITS else -1
        column = coords[0] & (snap_mask & (_COLUMNS - 1) * TILE_TEXELS)
        tile = coords[1] & (snap_mask & (_ROWS - 1) * TILE_TEXELS)
        tile <<= _COLUMN_BITS
        tile |= column
        tile >>= TILE_BITS
        keys = self._tile_keys.take(tile, mode="wrap")
        coords[0] ^= keys
        keys >>= 16
        coords[1] ^= keys
        return coords

    @cached_property
    def _shore_offsets(self) -> Ints:
        """Return how many texels east of its mean line the coast lies in each row, from power-law noise."""
        rng = np.random.default_rng([self.seed, 3])
        frequencies = np.arange(_SHORE_TEXELS // 2 + 1, dtype=np.float32)
        amplitudes = (frequencies * (SIZE / _SHORE_TEXELS) + 1.5) ** -1.45
        line = np.fft.irfft(amplitudes * rng.standard_normal(2 * len(frequencies), np.float32).view(np.complex64))
        return np.asarray(_MAX_SHORE_OFFSET * np.tanh(line * (0.45 / line.std())), np.int32)


def _tile_key(row: Ints | int, column: Ints | int, flip_x: Ints | int, flip_y: Ints | int) -> Ints:
    """Return the XOR key that maps a coordinate inside a tile to the atlas tile at `row` and `column`.

    The low 16 bits apply to east and the high 16 to north. Setting all the bits below a tile's size flips that axis.
    """
    east = column * TILE_TEXELS + flip_x * (TILE_TEXELS - 1)
    north = row * TILE_TEXELS + flip_y * (TILE_TEXELS - 1)
    return np.asarray(north << 16 | east, np.int32)


def _lay_out_farmland(rng: np.random.Generator) -> Ints:
    """Choose an atlas tile and its flips for each tile of the world, and return them packed as by `_tile_key`.

    Regions differ in climate, and each climate picks from 256 such choices.
    """
    shape = (_CLIMATES, 256)
    dryness = np.linspace(0, 1, _CLIMATES)[:, None]
    row = np.where(rng.random(shape) < 0.1, TOWN_ROW, rng.integers(0, FARM_ROWS, shape))
    farm = row < FARM_ROWS
    column_by_dryness = rng.normal(dryness * TILES_PER_SIDE, 1.3, shape).clip(0, TILES_PER_SIDE - 1).astype(int)
    choices = _tile_key(
        row, np.where(farm, column_by_dryness, rng.integers(0, TILES_PER_SIDE, shape)), *rng.integers(0, 2, (2, *shape))
    )
    # At random, a farm tile also has its halves swapped along either axis.
    choices ^= farm * (rng.integers(0, 1 << 31, shape, np.int32) & 0x10001 * TILE_TEXELS // 2)
    regions = _dryness_map(rng)
    climate = upsample_2x(upsample_2x(regions)) // (256 // _CLIMATES)
    keys = np.empty((_ROWS, _COLUMNS), np.int32)
    for strip, climates in zip(np.split(keys, 8), np.split(climate, 8), strict=True):  # Strips save memory.
        picks = np.frombuffer(rng.bytes(strip.size), np.uint8).reshape(strip.shape)
        choices.take(climates.astype(np.uint16) << 8 | picks, out=strip, mode="wrap")
    _place_rivers(keys, rng)
    _place_lakes(keys, rng, regions)
    return keys


def _dryness_map(rng: np.random.Generator) -> Ints:
    """Return the dryness of each region of 4×4 tiles, from 0 to 255.

    The map is shifted so that the world's origin has average dryness, which gives every seed similar clutter.
    """
    dryness = fractal_noise(rng, _COLUMNS // 4, 18, 0.5)[: _ROWS // 4]
    origin_region = TEXEL_BIAS // TILE_TEXELS // 4
    deviation = sliding_window_view(dryness[origin_region - 1 : origin_region + 2] ** 2, (3, 3)).sum(axis=(0, 2, 3))
    return (128 + 58 * np.roll(dryness, origin_region - 1 - deviation.argmin(), 1)).clip(0, 255).astype(np.uint8)


def _place_lakes(keys: Ints, rng: np.random.Generator, regions: Ints) -> None:
    """Put lakes of 2×2 tiles into `keys`, the world's grid of tiles, away from rivers. Lush regions get the most."""
    chance = (255 - upsample_2x(regions)) // 4
    rows, columns = (
        2 * np.argwhere(rng.integers(0, 256, chance.shape, np.uint8) < chance).astype(np.int32).T[:, :, None, None]
    )
    south = np.array([[1], [0]], np.int32)
    west = np.array([1, 0], np.int32)
    tile_indices = (rows + 1 - south) * _COLUMNS + columns + 1 - west
    tile_indices = tile_indices[(keys.take(tile_indices) >> 16 + TILE_BITS != RIVER_ROW).all(axis=(1, 2))]
    # Opposite radii differ, so that no lake is symmetric.
    radii = rng.integers(1, len(LAKE_RADII), (2, len(tile_indices), 2))
    radii[..., 0] = rng.integers(0, len(LAKE_RADII), (2, len(tile_indices)))
    north, east = radii.cumsum(axis=2, dtype=np.int32) % len(LAKE_RADII)
    keys.put(tile_indices, _tile_key(*lake_quarter(north[:, :, None], east[:, None]), west, south))


def _place_rivers(keys: Ints, rng: np.random.Generator) -> None:
    """Put rivers into `keys`, the world's grid of tiles.

    Each runs north in its own band of columns, and in each row goes straight or moves one column over by two bends.
    """
    shape = (_ROWS + 1, _COLUMNS // _RIVER_LANE)
    widest = _RIVER_LANE - 1
    walk = rng.choice([-1, 0, 0, 1], shape).cumsum(axis=0) + rng.integers(0, 2 * widest, shape[1])
    columns = np.abs(walk % (2 * widest) - widest) + _RIVER_LANE * np.arange(shape[1])
    rows = np.arange(_ROWS)[:, None]
    step = np.diff(columns, axis=0)
    first, second = rng.integers(0, STRAIGHT_RIVERS, (2, *step.shape)).astype(np.int32)
    keys[rows, columns[1:]] = _tile_key(RIVER_ROW, STRAIGHT_RIVERS + second, step > 0, 1)
    bend = step != 0
    flip_x = np.where(bend, step < 0, second & 1)
    keys[rows, columns[:-1]] = _tile_key(RIVER_ROW, STRAIGHT_RIVERS * bend + first, flip_x, ~bend & second >> 1)


@cache
def grain_texture() -> Texture:
    """Return a noise texture of bits, which switch between two neighbouring shades to add detail close to the ground.

    Each mip level has fewer set bits than the one before, and the last has none.
    """
    rng = np.random.default_rng(0)
    texture = Texture((128, 128), 5, np.uint8)
    for level, share in zip(texture.levels, (0.4, 0.3, 0.2, 0.1, 0), strict=True):
        level[:] = rng.random(level.shape) < share
    return texture
