"""This module caches patch measurements and meshes, in arrays that a whole batch of aircraft can index at once.

Patches are measured from a grid of directions and interpolated bilinearly, so ink changes smoothly as an aircraft
turns. A *view* is one `PatchTree` measured from one of those directions. Each view is measured on first use and stored
in a *slot*. When the slots are full, the least recently used view is evicted.
"""

from collections.abc import Sequence

import numpy as np

from ...core.arrays import Bools, Floats, Ints
from ...core.memory import mapped_zeros
from ...world.airframes.airframe import Airframe
from ...world.haze_table import HazeTable
from ...world.level import MAX_AIRFRAMES
from ..draw_list import FORMS, mesh_of
from .faces import IndexedMesh
from .patches import LAYOUT_ROWS, MEASUREMENT_ROWS, PATCH_COUNTS, TIERS, PatchTree

# These are the directions from which patches are measured. They are densest near edge-on, where the presented area
# changes fastest. The left side mirrors the right.
_BEARINGS_RAD = np.radians([0, 2, 5, 9, 15, 24, 37, 53, 71, 90, 109, 127, 143, 156, 165, 171, 175, 178, 180])
_ELEVATIONS_RAD = np.radians([-90, -69, -50, -33, -21, -13, -8, -4, -2, 0, 2, 4, 8, 13, 21, 33, 50, 69, 90])
_DIRECTIONS = len(_BEARINGS_RAD) * len(_ELEVATIONS_RAD)
_CELL_CORNERS = np.array([0, 1, len(_BEARINGS_RAD), len(_BEARINGS_RAD) + 1])[:, None]
# These are the numbers of cache slots for the coarse and the fine levels of detail, at 3 kB and 8 kB a slot. The first
# number is enough for every direction of six shapes.
_DEFAULT_SLOTS = (2400, 600)
# From this many patches, measurements are stored as bytes, because the rounding errors average out.
_MIN_PATCHES_FOR_BYTES = 64
# This many aircraft can be rasterised face by face in the time that one measurement takes.
_AIRCRAFT_PER_MEASUREMENT = 8

# This lookup table replaces an arc tangent. It maps a slope, along / (|along| + |beside|), to a fractional index into
# the grid of bearings (first half) or of elevations (second half).
_SLOPE_STEPS = 4096
_SLOPE_MIDDLES = np.array([[_SLOPE_STEPS + 0.5], [3 * _SLOPE_STEPS + 1.5]], np.float32)
_SLOPES = np.linspace(-1, 1, 2 * _SLOPE_STEPS + 1)
_ANGLES_RAD = np.arctan2(_SLOPES, 1 - np.abs(_SLOPES))
_GRID_INDICES = np.concatenate(
    [
        np.interp(angles_rad, grid_rad, np.arange(len(grid_rad))).clip(0, len(grid_rad) - 1.001)
        for angles_rad, grid_rad in ((np.pi / 2 + _ANGLES_RAD, _BEARINGS_RAD), (-_ANGLES_RAD, _ELEVATIONS_RAD))
    ]
).astype(np.float32)


def nearest_views(tree: Ints, from_eye: Floats) -> tuple[Ints, Floats]:
    """Return the IDs and bilinear weights of the four measured directions (views) nearest to each sightline.

    Both have shape (4, aircraft). `tree` is each aircraft's patch tree number. `from_eye` holds (3, aircraft)
    sightlines in body axes. A view's ID identifies both the tree and the direction.
    """
    squares = from_eye * from_eye
    beside = np.sqrt(np.array([squares[0], squares[0] + squares[1]]))
    slopes = from_eye[1:] / (np.abs(from_eye[1:]) + beside + 1e-20)
    place = _GRID_INDICES.take((slopes * _SLOPE_STEPS + _SLOPE_MIDDLES).astype(np.intp))
    column, row = below = np.floor(place)
    views = (row * len(_BEARINGS_RAD) + column).astype(np.intp) + tree * _DIRECTIONS + _CELL_CORNERS
    shares = np.array([below + 1 - place, place - below])
    return views, (shares[:, None, 1] * shares[:, 0]).reshape(4, -1)


class PatchCache:
    """Caches each shape's patch layouts and indexed mesh, and the patch areas that are visible from each direction.

    The measurement of one shape from one direction is called a view, and the least recently used view is evicted.
    `slots` gives the usual number of views to keep for each `Tier`, or group of levels of detail. The cache grows if
    one batch needs more.
    """

    def __init__(self, table: HazeTable, slots: Sequence[int] = _DEFAULT_SLOTS) -> None:
        self.table = table
        self._usual_slots = tuple(slots)
        self._look_ups = 0
        self._forget_shapes(MAX_AIRFRAMES)

    def _forget_shapes(self, airframe_count: int) -> None:
        """Empty the cache, and make room for this many airframes and for those of an edited level as well."""
        self._max_airframes = max(airframe_count, MAX_AIRFRAMES) + MAX_AIRFRAMES
        trees = self._max_airframes * FORMS * len(TIERS)  # Each shape has one patch tree for each tier.
        # The system commits memory only for the shapes and slots that are used.
        self.moments: list[Floats] = [mapped_zeros((trees, LAYOUT_ROWS, count), np.float32) for count in PATCH_COUNTS]
        self.hues = [mapped_zeros((trees, count), np.complex64) for count in PATCH_COUNTS]
        self._airframe_ids: dict[Airframe, int] = {}
        self._trees: dict[int, PatchTree] = {}
        self._meshes: dict[int, IndexedMesh] = {}
        self._last_shape_ids: tuple[tuple[Airframe, ...], Ints] = (), np.zeros(0, np.intp)
        self._pending: list[int] = []  # These views are waiting to be measured. The most requested is last.
        self._allocate(self._usual_slots)

    def _allocate(self, slots_by_tier: tuple[int, ...]) -> None:
        """Replace the storage with empty slots.

        Each tier (group of levels of detail) gets a contiguous range of the given size.
        """
        self._slots_by_tier = slots_by_tier
        slots = sum(slots_by_tier)
        self._first_slot = [sum(slots_by_tier[:number]) for number, tier in enumerate(TIERS) for _ in tier.lods]
        self._measurements: list[Ints] = [
            mapped_zeros(
                (count, MEASUREMENT_ROWS * PATCH_COUNTS[lod]),
                np.int8 if PATCH_COUNTS[lod] >= _MIN_PATCHES_FOR_BYTES else np.int16,
            )
            for tier, count in zip(TIERS, slots_by_tier, strict=True)
            for lod in tier.lods
        ]
        # This scales the stored integers to m².
        self.unit_m2: Floats = np.empty((len(PATCH_COUNTS), slots), np.float32)
        self.paint: Floats = np.empty((3, slots), np.float32)  # This is the sum of visible area times paint colour.
        self._slot_of_view = np.full(len(self.hues[0]) * _DIRECTIONS, -1, np.int32)
        self._view_of_slot = np.full(slots, -1, np.intp)
        self._last_used = np.zeros(slots, np.int64)  # This is the number of the last look-up that used each slot.

    def _resize(self, slots_by_tier: tuple[int, ...]) -> None:
        """Change the cache's capacity for each group of levels of detail, keeping the most recently used data."""
        first_slot = self._first_slot
        measurements = self._measurements
        unit_m2 = self.unit_m2
        paint = self.paint
        view_of_slot = self._view_of_slot
        last_used = self._last_used
        self._allocate(slots_by_tier)
        for tier, tier_slots in zip(TIERS, slots_by_tier, strict=True):
            first = first_slot[tier.lods[0]]
            new_first = self._first_slot[tier.lods[0]]
            old = first + (view_of_slot[first : first + len(measurements[tier.lods[0]])] >= 0).nonzero()[0]
            old = old.take(last_used.take(old).argsort(kind="stable")[-tier_slots:])
            new = np.arange(new_first, new_first + len(old))
            for lod in tier.lods:
                # In any mode other than "clip", numpy would fill a temporary copy first.
                measurements[lod].take(old - first, axis=0, out=self._measurements[lod][: len(old)], mode="clip")
            self.unit_m2[:, new] = unit_m2[:, old]
            self.paint[:, new] = paint[:, old]
            self._view_of_slot[new] = view_of_slot[old]
            self._last_used[new] = last_used[old]
            self._slot_of_view[view_of_slot[old]] = new

    def shrink(self) -> None:
        """Return to the usual number of slots, if a crowded scene made the cache grow."""
        if self._slots_by_tier != self._usual_slots:
            self._resize(self._usual_slots)

    def keep_only(self, airframes: tuple[Airframe, ...]) -> None:
        """Free everything that is cached for any other airframe, by copying the rest to new storage."""
        ids = [self._airframe_ids[each] for each in airframes if each in self._airframe_ids]
        trees_per_airframe = FORMS * len(TIERS)
        self._meshes = {shape: mesh for shape, mesh in self._meshes.items() if shape // FORMS in ids}
        kept = {number: tree for number, tree in self._trees.items() if number // trees_per_airframe in ids}
        if len(kept) == len(self._trees):
            return
        self._trees = kept
        self._pending = []
        for layouts in self.moments, self.hues:
            for lod, old in enumerate(layouts):
                rows = [number for number in kept if lod in TIERS[number % len(TIERS)].lods]
                layouts[lod] = mapped_zeros(old.shape, old.dtype)
                layouts[lod][rows] = old[rows]
        self._view_of_slot[~np.isin(self._view_of_slot // _DIRECTIONS, list(kept))] = -1
        self._resize(self._slots_by_tier)

    @property
    def capacity(self) -> int:
        """Return the total number of slots."""
        return len(self._view_of_slot)

    def shape_ids(self, airframes: tuple[Airframe, ...]) -> Ints:
        """Return an array that maps a draw list's mesh numbers (`DrawList.shape`) to this cache's IDs for those meshes.

        A mesh number depends on the order of the draw list's `airframes`, but an ID does not.
        """
        if airframes != self._last_shape_ids[0]:
            if len(self._airframe_ids.keys() | airframes) > self._max_airframes:
                self._forget_shapes(len(airframes))
            airframe_ids = np.array(
                [self._airframe_ids.setdefault(airframe, len(self._airframe_ids)) for airframe in airframes], np.intp
            )
            self._last_shape_ids = airframes, (airframe_ids[:, None] * FORMS + np.arange(FORMS)).ravel()
        return self._last_shape_ids[1]

    def measurements(self, lod: int, slots: Ints) -> Floats:
        """Return the cached visible areas of each aircraft's patches, from four directions, at one level of detail.

        `slots` holds the (aircraft, 4) places in the cache. The result has shape (aircraft, 4 × MEASUREMENT_ROWS,
        patches), and is in each slot's `unit_m2`.
        """
        stored = self._measurements[lod].take(slots - self._first_slot[lod] if self._first_slot[lod] else slots, axis=0)
        return stored.reshape(len(slots), 4 * MEASUREMENT_ROWS, -1).astype(np.float32)

    def meshes(self, airframes: tuple[Airframe, ...], shapes: Ints) -> list[IndexedMesh]:
        """Return the indexed mesh for each of `shapes`, which number the meshes of `airframes` as a `DrawList` does."""
        shape_ids = self.shape_ids(airframes).take(shapes).tolist()
        for shape in shape_ids:
            if shape not in self._meshes:
                self._meshes[shape] = IndexedMesh(mesh_of(tuple(self._airframe_ids), shape), self.table)
        return [self._meshes[shape] for shape in shape_ids]

    def look_up(self, views: Ints, draft: bool) -> tuple[Ints, Bools | None]:
        """Find the cache slots of (4, aircraft) views, each a shape seen from one direction. Measure new ones.

        In draft mode, measure only for about as long as it would take to rasterise the aircraft that lack a view, and
        queue the rest. Return the slots and a mask of the aircraft that have all four views, or None if all do.
        """
        self._look_ups += 1
        slots = self._slot_of_view.take(views).astype(np.intp)
        if slots.min() >= 0:
            self._last_used[slots] = self._look_ups
            return slots, None
        demand = np.bincount(views.ravel())
        (wanted,) = demand.nonzero()
        needed = np.bincount(wanted // _DIRECTIONS % len(TIERS), minlength=len(TIERS))
        if (needed > self._slots_by_tier).any():
            self._resize(tuple(np.maximum(5 * needed // 4, self._slots_by_tier).tolist()))
        known = self._slot_of_view.take(wanted)
        self._last_used[known[known >= 0]] = self._look_ups
        missing = wanted[known < 0]
        self._pending = missing.take(demand.take(missing).argsort(kind="stable")).tolist()
        budget = 1 + np.count_nonzero(slots.min(axis=0) < 0) // _AIRCRAFT_PER_MEASUREMENT if draft else np.inf
        while budget > 0 and self._pending:
            budget -= self.work_on_pending()
        slots = self._slot_of_view.take(views).astype(np.intp)
        return slots, slots.min(axis=0) >= 0 if self._pending else None

    def work_on_pending(self) -> int:
        """Do one step of the most requested measurement that draft mode put off.

        Return its cost, or 0 if none is waiting.
        """
        if not self._pending:
            return 0
        cost = self._work_on(self._pending[-1])
        if self._slot_of_view[self._pending[-1]] >= 0:
            self._pending.pop()
        return cost

    def prefetch(self, shapes: Ints) -> bool:
        """Do one step of measuring the coarse patches of some meshes, from a direction that is not yet cached.

        `shapes` holds IDs from `shape_ids`. Return False, having done nothing, if all their directions are cached or if
        they would not all fit.
        """
        wanted = (shapes[:, None] * len(TIERS) * _DIRECTIONS + np.arange(_DIRECTIONS)).ravel()
        slots = self._slot_of_view.take(wanted)
        if len(wanted) > self._slots_by_tier[0] or slots.min(initial=0) >= 0:
            return False
        self._last_used[slots[slots >= 0]] = self._look_ups = self._look_ups + 1
        self._work_on(int(wanted[slots.argmin()]))
        return True

    def _work_on(self, view: int) -> int:
        """Do the next step towards caching `view`, which identifies a patch tree and a direction.

        The step is to build the tree if that is missing, and otherwise to measure it. Return the cost, where one
        measurement in the coarse tier costs 1.
        """
        tree, direction = divmod(view, _DIRECTIONS)
        shape = tree // len(TIERS)
        tier = TIERS[tree % len(TIERS)]
        cost = PATCH_COUNTS[tier.lods[-1]] // PATCH_COUNTS[TIERS[0].lods[-1]]
        if tree in self._trees:
            self._measure(view, self._trees[tree], tier.lods, direction)
            return (1 + cost) // 2
        self._trees[tree] = PatchTree(mesh_of(tuple(self._airframe_ids), shape), self.table, tier)
        for lod, layout in zip(tier.lods, self._trees[tree].layouts(), strict=True):
            self.moments[lod][tree], self.hues[lod][tree] = layout
        return 2 * cost

    def _measure(self, view: int, patch_tree: PatchTree, lods: range, direction: int) -> None:
        """Measure the patch tree from one direction, and store the result under the ID `view`.

        It takes the least recently used slot for these levels of detail.
        """
        first = self._first_slot[lods[0]]
        slot = first + int(self._last_used[first : first + len(self._measurements[lods[0]])].argmin())
        if self._view_of_slot[slot] >= 0:
            self._slot_of_view[self._view_of_slot[slot]] = -1
        self._slot_of_view[view] = slot
        self._view_of_slot[slot] = view
        self._last_used[slot] = self._look_ups

        row, column = divmod(direction, len(_BEARINGS_RAD))
        visible_m2, self.paint[:, slot] = patch_tree.measure(_BEARINGS_RAD[column], _ELEVATIONS_RAD[row])
        for lod in reversed(lods):
            visible_m2 = visible_m2.reshape(MEASUREMENT_ROWS, PATCH_COUNTS[lod], -1).sum(axis=2)
            # No term is larger than the area that it multiplies, so the largest area sets the unit.
            unit_m2 = max(float(visible_m2[0].max()), 1e-9) / np.iinfo(self._measurements[lod].dtype).max
            self._measurements[lod][slot - first] = np.rint(visible_m2.ravel() / unit_m2)
            self.unit_m2[lod, slot] = unit_m2
