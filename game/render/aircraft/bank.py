"""What has been worked out about the shapes in use, in arrays that one batch can index.

Patches are measured from directions on a grid and blended, so ink changes smoothly as an aircraft turns. Each
direction is measured when first wanted, and kept in a slot until the slot is needed for another.
"""

from collections.abc import Sequence

import numpy as np

from ...core.arrays import Bools, Floats, Ints
from ...world.airframes.airframe import Airframe
from ...world.haze_table import HazeTable
from ...world.level import MOST_AIRFRAMES
from ..draw_list import FORMS, mesh_of
from .faces import Solid
from .patches import COUNTS, LAYOUT_ROWS, SEEN_ROWS, TIERS, Patchwork

# Closest together near edge-on, where the presented area changes fastest. The left side mirrors the right.
_BEARINGS_RAD = np.radians([0, 2, 5, 9, 15, 24, 37, 53, 71, 90, 109, 127, 143, 156, 165, 171, 175, 178, 180])
_ELEVATIONS_RAD = np.radians([-90, -69, -50, -33, -21, -13, -8, -4, -2, 0, 2, 4, 8, 13, 21, 33, 50, 69, 90])
_DIRECTIONS = len(_BEARINGS_RAD) * len(_ELEVATIONS_RAD)
_CELL_CORNERS = np.array([0, 1, len(_BEARINGS_RAD), len(_BEARINGS_RAD) + 1])[:, None]
_MOST_SHAPES = 2 * MOST_AIRFRAMES * FORMS  # a level's, and those of its last edit
_MOST_CUTS = _MOST_SHAPES * len(TIERS)  # a cut is a shape in one tier
_USUAL_SLOTS = (2400, 600)  # for each tier, of 3 kB and 8 kB: the first holds every direction of six shapes
_BYTES_FROM = 64  # patches; over this many, the errors of rounding to a byte cancel
_WORTH_MEASURING = 8  # aircraft that can be drawn by their faces in the time of one measurement

# A table in place of an arc tangent: from a slope, along / (|along| + |beside|), to a place on each grid.
_SLOPE_STEPS = 4096
_SLOPE_MIDDLES = np.array([[_SLOPE_STEPS + 0.5], [3 * _SLOPE_STEPS + 1.5]], np.float32)
_SLOPES = np.linspace(-1, 1, 2 * _SLOPE_STEPS + 1)
_ANGLES_RAD = np.arctan2(_SLOPES, 1 - np.abs(_SLOPES))
_GRID_PLACES = np.concatenate(
    [
        np.interp(angles_rad, grid_rad, np.arange(len(grid_rad))).clip(0, len(grid_rad) - 1.001)
        for angles_rad, grid_rad in ((np.pi / 2 + _ANGLES_RAD, _BEARINGS_RAD), (-_ANGLES_RAD, _ELEVATIONS_RAD))
    ]
).astype(np.float32)


def views_for(cut: Ints, from_eye: Floats) -> tuple[Ints, Floats]:
    """(4, aircraft) views, and their weights, for (3, aircraft) sight lines in body axes.

    A view is a cut from one direction of the grid.
    """
    squares = from_eye * from_eye
    beside = np.sqrt(np.array([squares[0], squares[0] + squares[1]]))
    slopes = from_eye[1:] / (np.abs(from_eye[1:]) + beside + 1e-20)
    place = _GRID_PLACES.take((slopes * _SLOPE_STEPS + _SLOPE_MIDDLES).astype(np.intp))
    column, row = below = np.floor(place)
    views = (row * len(_BEARINGS_RAD) + column).astype(np.intp) + cut * _DIRECTIONS + _CELL_CORNERS
    shares = np.array([below + 1 - place, place - below])
    return views, (shares[:, None, 1] * shares[:, 0]).reshape(4, -1)


class Bank:
    def __init__(self, table: HazeTable, slots: Sequence[int] = _USUAL_SLOTS) -> None:
        self.table = table
        # Memory is touched only for the shapes and the slots that get used.
        self.moments: list[Floats] = [np.zeros((_MOST_CUTS, LAYOUT_ROWS, count), np.float32) for count in COUNTS]
        self.hues: list[Floats] = [np.zeros((_MOST_CUTS, 2, count), np.float32) for count in COUNTS]
        self._usual_slots, self._look_ups = tuple(slots), 0
        self._forget_shapes()

    def _forget_shapes(self) -> None:
        self._kinds: dict[Airframe, int] = {}
        self._patchworks: dict[int, Patchwork] = {}
        self._solids: dict[int, Solid] = {}
        self._numbering: tuple[tuple[Airframe, ...], Ints] = (), np.zeros(0, np.intp)
        self._owed: list[int] = []  # views
        self._allocate(self._usual_slots)

    def _allocate(self, by_tier: tuple[int, ...]) -> None:
        """Empty slots, of which each tier has a run to itself."""
        self._by_tier, slots = by_tier, sum(by_tier)
        self._first_slot = [sum(by_tier[:number]) for number, tier in enumerate(TIERS) for _ in tier.levels]
        self._seen: list[Ints] = [
            np.empty((count, SEEN_ROWS * COUNTS[level]), np.int8 if COUNTS[level] >= _BYTES_FROM else np.int16)
            for tier, count in zip(TIERS, by_tier, strict=True)
            for level in tier.levels
        ]
        self.unit_m2: Floats = np.empty((len(COUNTS), slots), np.float32)  # of `seen`
        self.paint: Floats = np.empty((3, slots), np.float32)  # the visible area times its paint
        self._slot_of_view = np.full(_MOST_CUTS * _DIRECTIONS, -1, np.intp)
        self._view_of_slot = np.full(slots, -1, np.intp)
        self._used_at = np.zeros(slots, np.int64)  # the last look-up that wanted each slot

    def _resize(self, by_tier: tuple[int, ...]) -> None:
        """Keeps what has been measured, or as much of the most recently wanted as fits."""
        first_slot, seen, unit_m2, paint = self._first_slot, self._seen, self.unit_m2, self.paint
        view_of_slot, used_at = self._view_of_slot, self._used_at
        self._allocate(by_tier)
        for tier, room in zip(TIERS, by_tier, strict=True):
            first, new_first = first_slot[tier.levels[0]], self._first_slot[tier.levels[0]]
            old = first + (view_of_slot[first : first + len(seen[tier.levels[0]])] >= 0).nonzero()[0]
            old = old.take(used_at.take(old).argsort(kind="stable")[-room:])
            new = np.arange(new_first, new_first + len(old))
            for level in tier.levels:
                # In any other mode, numpy would fill a copy first.
                seen[level].take(old - first, axis=0, out=self._seen[level][: len(old)], mode="clip")
            self.unit_m2[:, new], self.paint[:, new] = unit_m2[:, old], paint[:, old]
            self._view_of_slot[new], self._used_at[new] = view_of_slot[old], used_at[old]
            self._slot_of_view[view_of_slot[old]] = new

    def shrink(self) -> None:
        """Gives back the room that a crowd took."""
        if self._by_tier != self._usual_slots:
            self._resize(self._usual_slots)

    @property
    def capacity(self) -> int:
        return len(self._view_of_slot)

    def numbers(self, airframes: tuple[Airframe, ...]) -> Ints:
        """The bank's own number for each shape of a draw list."""
        if airframes != self._numbering[0]:
            if len(self._kinds.keys() | airframes) * FORMS > _MOST_SHAPES:
                self._forget_shapes()
            kinds = np.array([self._kinds.setdefault(airframe, len(self._kinds)) for airframe in airframes], np.intp)
            self._numbering = airframes, (kinds[:, None] * FORMS + np.arange(FORMS)).ravel()
        return self._numbering[1]

    def seen(self, level: int, slots: Ints) -> Floats:
        """(aircraft, 4 × SEEN_ROWS, patches) in each slot's `unit_m2`, from (aircraft, 4) slots."""
        stored = self._seen[level].take(slots - self._first_slot[level] if self._first_slot[level] else slots, axis=0)
        return stored.reshape(len(slots), 4 * SEEN_ROWS, -1).astype(np.float32)

    def solid(self, shape: int) -> Solid:
        if shape not in self._solids:
            self._solids[shape] = Solid(mesh_of(tuple(self._kinds), shape), self.table)
        return self._solids[shape]

    def look_up(self, views: Ints, hurried: bool) -> tuple[Ints, Bools | None]:
        """The slots of (4, aircraft) views, and which aircraft have all four, or None if all do.

        In a hurry it measures only what would cost more to do without.
        """
        self._look_ups += 1
        slots = self._slot_of_view.take(views)
        if slots.min() >= 0:
            self._used_at[slots] = self._look_ups
            return slots, None
        wanted, demand = np.unique(views, return_counts=True)
        needed = np.bincount(wanted // _DIRECTIONS % len(TIERS), minlength=len(TIERS))
        if (needed > self._by_tier).any():
            self._resize(tuple(np.maximum(5 * needed // 4, self._by_tier).tolist()))
        known = self._slot_of_view.take(wanted)
        self._used_at[known[known >= 0]] = self._look_ups
        self._owed = wanted[known < 0].take(demand[known < 0].argsort(kind="stable")).tolist()
        effort = 1 + np.count_nonzero(slots.min(axis=0) < 0) // _WORTH_MEASURING if hurried else np.inf
        while effort > 0 and self._owed:
            effort -= self.catch_up()
        slots = self._slot_of_view.take(views)
        return slots, slots.min(axis=0) >= 0 if self._owed else None

    def catch_up(self) -> int:
        """Does one piece of what a hurried look-up left, the most wanted first. Gives the work done, or 0."""
        if not self._owed:
            return 0
        work = self._work_on(self._owed[-1])
        if self._slot_of_view[self._owed[-1]] >= 0:
            self._owed.pop()
        return work

    def measure_ahead(self, shapes: Ints) -> bool:
        """Works on one view that these shapes may want when small. False if none is left, or not all would fit."""
        wanted = (shapes[:, None] * len(TIERS) * _DIRECTIONS + np.arange(_DIRECTIONS)).ravel()
        slots = self._slot_of_view.take(wanted)
        if len(wanted) > self._by_tier[0] or slots.min(initial=0) >= 0:
            return False
        self._used_at[slots[slots >= 0]] = self._look_ups = self._look_ups + 1
        self._work_on(int(wanted[slots.argmin()]))
        return True

    def _work_on(self, view: int) -> int:
        """Cuts up its shape, or if that is done, measures it. Gives the work, in the coarse tier's measurements."""
        cut, direction = divmod(view, _DIRECTIONS)
        shape, tier = cut // len(TIERS), TIERS[cut % len(TIERS)]
        work = COUNTS[tier.levels[-1]] // COUNTS[TIERS[0].levels[-1]]
        if cut in self._patchworks:
            self._measure(view, self._patchworks[cut], tier.levels, direction)
            return (1 + work) // 2
        self._patchworks[cut] = Patchwork(mesh_of(tuple(self._kinds), shape), self.table, tier)
        for level, layout in zip(tier.levels, self._patchworks[cut].layouts(), strict=True):
            self.moments[level][cut], self.hues[level][cut] = layout
        return 2 * work

    def _measure(self, view: int, patchwork: Patchwork, levels: range, direction: int) -> None:
        """Into the slot that has been unused the longest."""
        first = self._first_slot[levels[0]]
        slot = first + int(self._used_at[first : first + len(self._seen[levels[0]])].argmin())
        if self._view_of_slot[slot] >= 0:
            self._slot_of_view[self._view_of_slot[slot]] = -1
        self._slot_of_view[view], self._view_of_slot[slot], self._used_at[slot] = slot, view, self._look_ups

        row, column = divmod(direction, len(_BEARINGS_RAD))
        seen_m2, self.paint[:, slot] = patchwork.seen_from(_BEARINGS_RAD[column], _ELEVATIONS_RAD[row])
        for level in reversed(levels):
            seen_m2 = seen_m2.reshape(SEEN_ROWS, COUNTS[level], -1).sum(axis=2)
            # No term is larger than the area that it multiplies, so the largest area sets the unit.
            unit_m2 = max(float(seen_m2[0].max()), 1e-9) / np.iinfo(self._seen[level].dtype).max
            self._seen[level][slot - first], self.unit_m2[level, slot] = np.rint(seen_m2.ravel() / unit_m2), unit_m2
