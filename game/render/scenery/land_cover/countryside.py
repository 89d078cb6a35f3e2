"""This module paints a seeded texture atlas of countryside tiles: farmland, woods, towns, rivers and lakes.

Each tile is 4 km square, and any two can lie side by side, flipped or not. A row of the atlas holds one kind of tile.
In the rows of farmland, the tiles run from lush and wooded to dry and open.
"""

import numpy as np
import pygame

from ....core.arrays import Floats, Ints
from ....world.noise import STRIP_ROWS, fractal_noise, upsample_2x, upsample_2x_in_strips
from .palette import SHADES, palette_index

SIZE = 2048  # The atlas has this many texels on each side.
TILE_BITS = 8
TILE_TEXELS = 1 << TILE_BITS
TILES_PER_SIDE = SIZE // TILE_TEXELS
SECTION_TEXELS = 64  # A section is a square of about 1 km a side, which is divided into fields.
FARM_ROWS = 4
TOWN_ROW, RIVER_ROW, LAKE_ROW = range(FARM_ROWS, FARM_ROWS + 3)  # Lakes take the last two rows.
LAKE_TEXELS = 2 * TILE_TEXELS  # A lake is centred in a square of this side.
# These are the possible distances from a lake's centre to its shore, in tiles. A quarter of a lake has one radius to
# the east and one to the north.
LAKE_RADII = 0.08, 0.2, 0.42, 0.7
# This many river tiles come first and run from south to north. The rest bend to the east.
STRAIGHT_RIVERS = TILES_PER_SIDE // 2

_CELL_TEXELS = 4  # Every boundary of a field lies on a grid with this spacing in texels.
_LAKE_BED_POINTS = TILE_TEXELS // 4  # A lake's depth is computed at this many points along a tile's side.
_TREETOP_TEXELS = STRIP_ROWS  # The repeating pattern of treetops has this many texels on each side.
# This holds a lake's palette index at each depth.
_LAKE_BY_DEPTH = np.append(
    [palette_index("marsh")] * 2, np.geomspace(18, 1, 30).round() + palette_index("lake", 2)
).astype(np.uint8)
_CROPS = ("crop", "pasture", "pasture", "meadow", "pasture", "meadow", "barley", "plough", "stubble", "wheat", "rape")


def paint_atlas(atlas: Ints, rng: np.random.Generator) -> Ints:
    """Paint every tile into `atlas`, an array of palette indices that is indexed [north, east].

    Return one palette index for each section (a square of about 1 km), which untextured ground uses.
    """
    dryness = np.zeros((TILES_PER_SIDE, TILES_PER_SIDE), np.float32)
    dryness[:FARM_ROWS] = np.linspace(-1, 1, TILES_PER_SIDE)
    fields = _paint_fields(atlas, rng, dryness)
    section_colours = atlas[SECTION_TEXELS // 2 :: SECTION_TEXELS, SECTION_TEXELS // 2 :: SECTION_TEXELS].copy()
    _paint_woods(atlas, rng, dryness, fields)
    tiles = atlas.reshape(TILES_PER_SIDE, TILE_TEXELS, TILES_PER_SIDE, TILE_TEXELS).swapaxes(1, 2)
    # Roads run along the edges of tiles, so they join the roads of neighbouring tiles at the corners.
    for edges in (tiles[:RIVER_ROW, :, 0], tiles[:RIVER_ROW, :, :, 0]):
        edges[rng.random(edges.shape[:2]) < 0.3] = palette_index("road")
    for number in range(TILES_PER_SIDE):
        _paint_town(tiles[TOWN_ROW, number], rng)
        _paint_river(tiles[RIVER_ROW, number], rng, number < STRAIGHT_RIVERS)
    beds = fractal_noise(rng, len(LAKE_RADII) * _LAKE_BED_POINTS, 9, -0.2).reshape(
        len(LAKE_RADII), _LAKE_BED_POINTS, len(LAKE_RADII), _LAKE_BED_POINTS
    )
    for north, east in np.ndindex(len(LAKE_RADII), len(LAKE_RADII)):
        _paint_lake_quarter(tiles[lake_quarter(north, east)], beds[north, :, east], LAKE_RADII[north], LAKE_RADII[east])
    return section_colours


def lake_quarter(north: Ints | int, east: Ints | int) -> tuple[Ints | int, Ints | int]:
    """Return the atlas row and column of the quarter lake whose radii have these indices in LAKE_RADII."""
    number = north * len(LAKE_RADII) + east
    return LAKE_ROW + number // TILES_PER_SIDE, number % TILES_PER_SIDE


def _expand_tiles(by_tile: Floats, side: int) -> Floats:
    """Expand one value for each tile to a square array with `side` values on each side."""
    return by_tile.repeat(side // TILES_PER_SIDE, 0).repeat(side // TILES_PER_SIDE, 1)


def _paint_fields(atlas: Ints, rng: np.random.Generator, dryness: Floats) -> Ints:
    """Paint fields and hedges into the atlas, and return the number of the field in each grid cell.

    Each square of about 1 km is split by binary space partitioning, up to three levels deep, in alternating directions.
    """
    side = SECTION_TEXELS // _CELL_TEXELS
    sections = SIZE // SECTION_TEXELS
    down, across = np.indices((side, side), np.uint8)[:, None, :, None, :]

    def per_section(high: int, low: int = 0) -> Ints:
        return rng.integers(low, high, (sections, 1, sections, 1), np.uint8)

    turned = per_section(2) == 1
    first = np.where(turned, down, across)
    second = np.where(turned, across, down)
    cut = per_section(12, 5)
    half = first >= cut
    quarter = second >= np.where(half, per_section(12, 4), per_section(17, 5))
    eighth = (first >= np.where(half, cut // 2 + 8, cut // 2)) & (per_section(16) >> (half * 2 + quarter) & 1 == 1)
    field_ids = np.arange(sections**2).reshape(sections, 1, sections, 1) * 8 + half * 4 + quarter * 2 + eighth
    field_ids = field_ids.reshape(SIZE // _CELL_TEXELS, -1).astype(np.uint16)

    dryness = (1.7 * _expand_tiles(dryness, sections) + 0.8 * fractal_noise(rng, sections, 6, 0.2)).repeat(8)
    dryness += rng.normal(4.2, 2.7, len(dryness))
    crops = np.array([palette_index(name, 0) for name in _CROPS])[dryness.clip(0, len(_CROPS) - 0.6).astype(np.intp)]
    colours = (crops + rng.integers(1, SHADES - 2, len(crops))).astype(np.uint8)
    atlas.reshape(-1, _CELL_TEXELS, SIZE)[:] = colours[field_ids].repeat(_CELL_TEXELS, 1)[:, None]
    furrowed = rng.integers(0, 4, len(crops), np.uint8)[field_ids]
    atlas[::2] += (furrowed == 0).repeat(_CELL_TEXELS, 1).repeat(_CELL_TEXELS // 2, 0)
    atlas[:, ::2] += (furrowed == 1).repeat(_CELL_TEXELS // 2, 1).repeat(_CELL_TEXELS, 0)
    hedged = (rng.random(len(crops)) < 0.6)[field_ids]
    for axis, lines in enumerate((atlas[::_CELL_TEXELS], atlas[:, ::_CELL_TEXELS])):
        on_boundary = hedged & (field_ids != np.roll(field_ids, 1, axis))
        np.copyto(lines, palette_index("hedge"), where=on_boundary.repeat(_CELL_TEXELS, 1 - axis))
    return np.asarray(field_ids)


def _paint_woods(atlas: Ints, rng: np.random.Generator, dryness: Floats, fields: Ints) -> None:
    """Paint woods over the fields.

    Some fields are cleared of trees. That gives woods straight edges everywhere, which hides the edges of tiles.
    """
    crowns = np.tile(rng.integers(0, SHADES - 1, (_TREETOP_TEXELS, _TREETOP_TEXELS), np.uint8), SIZE // _TREETOP_TEXELS)
    trees = crowns + palette_index("wood", 0)
    ragged_edge = crowns // 2 + 158
    side = len(fields) // 2
    growth = 131 + 33 * fractal_noise(rng, side, 14, 0.4) - 17 * _expand_tiles(dryness, side)
    thickness = upsample_2x(growth.clip(40, 255).astype(np.uint8))
    thickness -= rng.choice(np.array([0, 0, 0, 0, 0, 40], np.uint8), int(fields.max()) + 1).take(fields)
    for rows, strip in upsample_2x_in_strips(upsample_2x(thickness)):
        np.copyto(atlas[rows], trees, where=strip > ragged_edge)


def _paint_town(tile: Ints, rng: np.random.Generator) -> None:
    """Paint a town around a crossroads."""
    north, east = rng.integers(1, TILE_TEXELS // SECTION_TEXELS, 2) * SECTION_TEXELS
    tile[north] = tile[:, east] = palette_index("road")
    materials = ("town", 2), ("town", 6), ("roof", 4), ("road", 5), ("hedge", 4)
    buildings = np.array([palette_index(*each) for each in materials])
    radius = int(rng.integers(16, 60))
    steps = np.arange(-radius, radius) / radius
    built = np.hypot(steps, steps[:, None]) + 2 * np.abs(steps * steps[:, None]) < rng.random((2 * radius,) * 2) + 0.1
    town = tile[north - radius : north + radius, east - radius : east + radius]
    town[built] = rng.choice(buildings, int(built.sum()))


def _paint_lake_quarter(tile: Ints, bays: Floats, north_radius: float, east_radius: float) -> None:
    """Paint a quarter of a lake, centred on the tile's first corner.

    `bays` is noise that roughens the shore. It fades out at the tile's edges, so quarters with the same radius join up.
    """
    east = np.linspace(0, 1, _LAKE_BED_POINTS, dtype=np.float32)
    north = east[:, None]
    bed = 1 - np.hypot(east / east_radius, north / north_radius) + 0.4 * np.tanh(9 * east) * np.tanh(9 * north) * bays
    bed = (np.minimum(bed, 2 - 2 * np.maximum(east, north)) * 80 + 64).clip(0, 255).astype(np.uint8)
    depth = upsample_2x(upsample_2x(np.pad(bed, (0, 1), "edge")))[:TILE_TEXELS, :TILE_TEXELS]
    wet = depth > 64
    tile[wet] = _LAKE_BY_DEPTH.take(depth[wet] - 65, mode="clip")


def _paint_river(tile: Ints, rng: np.random.Generator, straight: bool) -> None:
    """Paint a river that crosses the middles of two edges at right angles, so that it joins the next tile's river."""
    along = np.linspace(0, 1, 65)
    meander = np.sin(np.pi * along) ** 2 * (rng.normal(0, 0.07, 4) @ np.cos(np.pi * np.outer(range(1, 8, 2), along)))
    meander = meander.clip(-0.3, 0.3)
    course = 0.5 + meander + 1j * along if straight else 1 - (0.5 + meander) * np.exp(-0.5j * np.pi * along)
    pixels = tile.copy()
    surface = pygame.image.frombuffer(pixels.data, (TILE_TEXELS, TILE_TEXELS), "P")
    for colour, width in ((palette_index("hedge"), 11), (palette_index("shallows", 2), 6)):
        pygame.draw.lines(surface, colour, False, (course * TILE_TEXELS).view(float).reshape(-1, 2).tolist(), width)
    tile[:] = pixels
