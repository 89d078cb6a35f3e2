"""This module estimates the real ground's height, surface and relief at any place in a recording.

The file's own evidence comes first, and the maps of `earth.py` fill in the rest.
"""

from typing import NamedTuple

import numpy as np

from ....core.arrays import Bools, Floats, Ints
from .earth import HEIGHT_STEP_M, SEA, EarthMap
from .flat_world import MapProjection

UNKNOWN_SURFACE = -1
FINE_CELL_M = 500.0
# An aircraft that flies below the map's ground is in a valley, whose floor is put this far below it. This is 200 ft,
# a usual height for low flying.
LOW_FLYING_M = 60.0
# A measured height is spread over cells of each size, and the finer cells take precedence. The first is about as
# large as a cell of the map.
_HEIGHT_CELLS_M = (8000.0, 2000.0, FINE_CELL_M)
_MAX_RELIEF_M = 2000.0  # No hill is taken to stand higher than this above the ground around it.
_SURFACE_CELL_M = 2000.0
_UNMAPPED_CELL_M = 32_000.0  # With no map, evidence is trusted over cells of this size.
_MAX_ISLET_HEIGHT_M = 100.0  # Lower land that is far from any on the map is an islet or a rig, with the sea behind it.
_COAST_CELLS = 2  # Land that the map lacks takes the commonest kind of land within this many of the map's cells.
_ROW_KEYS = 2**24  # A cell's key is its column times this, plus its row.


class SparseGrid:
    """Holds the mean or the least of the values that fall in each cell of an unbounded grid."""

    def __init__(self, points: Floats, cell_m: float, keep_least: bool = False) -> None:
        """Gather points, whose shape is (3, points): metres east, metres north and a value."""
        self._cell_m = cell_m
        keys, cells = np.unique(cell_keys(points[:2], cell_m), return_inverse=True)
        if keep_least:
            values = np.full(len(keys), np.inf)
            np.minimum.at(values, cells, points[2])
        else:
            values = np.bincount(cells, points[2]) / np.bincount(cells)
        # The extra cell is the one that a search finds beyond the last key.
        self._keys = np.append(keys, np.iinfo(np.int64).max)
        self._values = np.append(values, 0.0)

    def interpolate(self, position_m: Floats) -> tuple[Floats, Floats]:
        """Return the bilinear interpolation of the filled cells round each position, and a weight from 0 to 1.

        The weight is 1 inside a filled cell, and falls to 0 half a cell outside it.
        """
        if len(self._keys) == 1:
            return np.zeros(position_m.shape[1]), np.zeros(position_m.shape[1])
        values, weights = self._corners(position_m)
        total = weights.sum(axis=0)
        return (values * weights).sum(axis=0) / np.maximum(total, 1e-12), np.minimum(4 * total, 1)

    def least_near(self, position_m: Floats) -> Floats:
        """Return the least value in the four cells nearest to each position, or infinity if they are all empty."""
        values, weights = self._corners(position_m)
        return np.asarray(np.where(weights > 0, values, np.inf).min(axis=0))

    def _corners(self, position_m: Floats) -> tuple[Floats, Floats]:
        """Return the values and bilinear weights of the four nearest cells, shaped (4, positions), with 0 if empty."""
        corner_m = position_m - self._cell_m / 2
        keys = cell_keys(corner_m, self._cell_m) + np.array([[0], [1], [_ROW_KEYS], [_ROW_KEYS + 1]])
        found = self._keys.searchsorted(keys)
        east, north = corner_m / self._cell_m % 1
        weights = np.array([(1 - east) * (1 - north), (1 - east) * north, east * (1 - north), east * north])
        return self._values[found], weights * (self._keys[found] == keys)


def cell_keys(position_m: Floats, cell_m: float) -> Ints:
    """Return a number that identifies the cell of each position, where `position_m` has shape (2, positions)."""
    column, row = np.floor(position_m / cell_m).astype(np.int64)
    return np.asarray(column * _ROW_KEYS + row)


class TerrainEvidence(NamedTuple):
    """Holds what a file shows of the ground. Each array has shape (3, points): east, north and altitude in metres."""

    heights_m: Floats  # These points lie on the ground.
    land_m: Floats  # Something stood on land here.
    sea_m: Floats  # A ship was here, on water of this height.


class TerrainEstimate:
    """Gives the ground's height, surface and relief at map positions, which always have shape (2, places)."""

    def __init__(
        self, projection: MapProjection, earth: EarthMap | None, evidence: TerrainEvidence, flown: SparseGrid
    ) -> None:
        """Combine the evidence with the maps. `earth` is None if the file is set in no real place.

        `flown` holds the lowest altitude that any aircraft's wheels had in each cell.
        """
        self._projection = projection
        self._earth = earth
        self._flown = flown
        cells_m = _HEIGHT_CELLS_M if earth else (_UNMAPPED_CELL_M, *_HEIGHT_CELLS_M)
        self._heights = [SparseGrid(evidence.heights_m, cell_m) for cell_m in cells_m]
        self._land = SparseGrid(evidence.land_m, _SURFACE_CELL_M)
        self._sea = SparseGrid(evidence.sea_m, _SURFACE_CELL_M if earth else _UNMAPPED_CELL_M)
        self._highest_measured_m = float(evidence.heights_m[2].max(initial=0))
        self._unmapped_m = float(np.median(evidence.heights_m[2])) if evidence.heights_m.size else 0.0

    def surfaces(self, position_m: Floats) -> Ints:
        """Return each place's index into `MAP_SURFACES`, or UNKNOWN_SURFACE."""
        land_m, land = self._land.interpolate(position_m)
        _, sea = self._sea.interpolate(position_m)
        surfaces = np.full(len(land), UNKNOWN_SURFACE)
        if self._earth:
            degrees = np.array(self._projection.unproject_deg(*position_m))
            surfaces[:] = self._earth.surfaces_around(degrees[0], degrees[1], 0)[0]
            if (ashore := (surfaces == SEA) & (land == 1)).any():
                around = self._earth.surfaces_around(degrees[0, ashore], degrees[1, ashore], _COAST_CELLS)
                counts = (around == np.arange(1, 5)[:, None, None]).sum(axis=1)
                far_from_land = np.where(land_m[ashore] < _MAX_ISLET_HEIGHT_M, SEA, UNKNOWN_SURFACE)
                surfaces[ashore] = np.where(counts.any(axis=0), counts.argmax(axis=0) + 1, far_from_land)
        surfaces[(sea == 1) & (land < 1)] = SEA
        return surfaces

    def is_height_known(self, position_m: Floats) -> Bools:
        """Return whether the map or the file says anything about the ground's height at each place."""
        if self._earth:
            return np.ones(position_m.shape[1], bool)
        return np.asarray(self._heights[0].interpolate(position_m)[1] + self._sea.interpolate(position_m)[1] > 0)

    def height_m(self, position_m: Floats) -> Floats:
        """Return the ground's height above sea level at each place."""
        height_m, measured = self._uncapped_height_m(position_m)
        return self._keep_below_aircraft(position_m, height_m, measured)

    def may_be_underground(self, points_m: Floats, relief_share: Floats, chosen_height_m: float | None) -> Bools:
        """Return whether each point could be inside a hill. The shape is (3, points): east, north and altitude.

        The other arguments are as for `_hilltop_m`.
        """
        highest_m = np.full(points_m.shape[1], max(self._highest_measured_m, chosen_height_m or 0))
        if self._earth:
            highest_m = np.maximum(highest_m, self._earth.height_m(*self._projection.unproject_deg(*points_m[:2])))
        low = points_m[2] < highest_m + _MAX_RELIEF_M
        if low.any():
            low[low] = points_m[2, low] < self._hilltop_m(points_m[:2, low], relief_share[low], chosen_height_m)
        return np.asarray(low)

    def _hilltop_m(self, position_m: Floats, relief_share: Floats, chosen_height_m: float | None) -> Floats:
        """Return how high the ground could be at each place, given the hills that are too small for the map to show.

        They are taken to rise above the ground by half the spread of the nine nearest cells, times `relief_share`.
        `chosen_height_m`, if given, replaces the ground's own height.
        """
        height_m, measured = self._uncapped_height_m(position_m)
        if chosen_height_m is not None:
            height_m[:] = chosen_height_m
        if self._earth:
            around_m = self._earth.heights_around_m(*self._projection.unproject_deg(*position_m), 1)
            relief_m = np.maximum(np.ptp(around_m, axis=0) - HEIGHT_STEP_M, 0) / 2  # One step may be only rounding.
            unmeasured = 1 - self._heights[-1].interpolate(position_m)[1]
            height_m += relief_m * relief_share * unmeasured * (self.surfaces(position_m) != SEA)
        return self._keep_below_aircraft(position_m, height_m, measured)

    def _uncapped_height_m(self, position_m: Floats) -> tuple[Floats, Floats]:
        """Return the ground's height at each place, before it is lowered to lie under the aircraft that flew there.

        It blends the map with the recording's measurements. Also return the share that is from the measurements.
        """
        height_m = np.full(position_m.shape[1], self._unmapped_m)
        if self._earth:
            degrees = self._projection.unproject_deg(*position_m)
            height_m = self._earth.height_m(*degrees)
        measured = np.zeros_like(height_m)
        for grid in self._heights:
            level_m, weight = grid.interpolate(position_m)
            height_m += weight * (level_m - height_m)
            measured += weight * (1 - measured)
        not_land = 1 - np.maximum(self._land.interpolate(position_m)[1], weight)
        if self._earth:
            # Water is level, so the slope of the shore must not reach out over it.
            water = self._earth.surfaces_around(*degrees, 0)[0] == SEA
            offshore = water * not_land
            height_m += offshore * (self._earth.heights_around_m(*degrees, 0)[0] - height_m)
        water_m, sailed = self._sea.interpolate(position_m)
        return height_m + sailed * not_land * (water_m - height_m), measured

    def _keep_below_aircraft(self, position_m: Floats, height_m: Floats, measured: Floats) -> Floats:
        """Lower the heights that would put the ground above, or implausibly close below, an aircraft that was there."""
        lowest_m = self._flown.least_near(position_m)
        valley_m = np.maximum(lowest_m - LOW_FLYING_M * (1 - measured), np.minimum(lowest_m, 0))
        return np.asarray(np.minimum(height_m, valley_m))
