"""The aircraft of every pane as one batch, so that six panes cost little more than one."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from ...core.arrays import Bools, Floats, Ints, joined
from ...models.model import LARGEST_DOT_PX
from ...optics.screen import Box
from ..draw_list import DrawList
from .air import Air
from .patches import WIDEST_PX

WIDEST_DOTTED_PX = WIDEST_PX[-1]  # a wider aircraft wears no dot


class Crop(NamedTuple):
    """A part of one screen, and the row of the canvas at which it starts."""

    drawn: DrawList
    box: Box
    first_row: int = 0

    @property
    def dotted(self) -> bool:
        return bool(self.drawn.dot_opacity.any())


class Bounds(NamedTuple):
    """The part of its screen in which each of some aircraft may draw, and the row of the canvas where that starts."""

    left_px: Ints
    top_px: Ints
    width_px: Ints
    height_px: Ints
    first_row: Ints


class Fragments(NamedTuple):
    """One entry for each pixel that an aircraft touches."""

    owner: Ints  # into the batch
    x_px: Ints  # int32, on the owner's screen
    y_px: Ints
    light: Floats  # (4, fragments) float32: hazed red, green and blue times the cover, then the cover

    @property
    def cover(self) -> Floats:
        """The share of the pixel."""
        return np.asarray(self.light[3])

    def take(self, which: Ints) -> "Fragments":
        return Fragments._make(each.take(which, axis=-1) for each in self)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        if len(parts) == 1:
            return parts[0]
        none = np.zeros(0, np.intp), np.zeros(0, np.int32), np.zeros(0, np.int32), np.zeros((4, 0), np.float32)
        return cls(*(np.concatenate(each, axis=-1) for each in zip(none, *parts, strict=True)))


class Batch:
    """One entry for each aircraft that touches each crop. The crops share a vista, and aircraft in one air."""

    def __init__(self, crops: Sequence[Crop], air: Air, own_bounds: Bounds | None = None) -> None:
        """`own_bounds` gives each aircraft of a single crop a part of the canvas to itself."""
        self.crops, self.air = crops, air
        first = crops[0].drawn
        self.vista, self.airframes = first.vista, first.airframes
        dotted = [each.dotted for each in crops]
        self.dotted, self.any_aliased = any(dotted), any(each.drawn.aliased for each in crops)
        present = air.presence > 0
        chosen = [
            (present & drawn.screen.touches(drawn.placement, box, LARGEST_DOT_PX if dots else 1)).nonzero()[0]
            for (drawn, box, _), dots in zip(crops, dotted, strict=True)
        ]
        self.aircraft: Ints = joined(chosen)  # each entry's row in its draw list
        self.crop: Ints = np.arange(len(crops)).repeat([len(each) for each in chosen])
        self.centre_m, self.centre_px, figures = _gather(crops, chosen)
        self.range_m, self.width_px, self.scale = figures.range_m, figures.width_px, figures.scale
        self.px_per_body_m: Floats = figures.px_per_m * figures.scale
        self._dot_px, self.dot_opacity = figures.dot_px, figures.dot_opacity
        self.shape: Ints = figures.shape.astype(np.intp)
        self.axes: Floats = first.axes.T.take(self.aircraft, axis=2)  # (world, body, entries)
        self.presence: Floats = air.presence.take(self.aircraft)
        # Times its difference from the background.
        self.strength: Floats = (self.presence * figures.gain).astype(np.float32)
        if own_bounds is None:
            self._bounds = np.array([(*each.box, each.first_row) for each in crops], np.int32).T
            self._bounds_of_entry = self.crop
        else:
            self._bounds, self._bounds_of_entry = np.array(own_bounds, np.int32), self.aircraft
        self._only_bounds = Bounds(*self._bounds) if self._bounds.shape[1] == 1 else None

    def __len__(self) -> int:
        return len(self.aircraft)

    @cached_property
    def dot_px(self) -> Floats:
        return self._dot_px * (self.width_px <= WIDEST_DOTTED_PX)

    @cached_property
    def aliased(self) -> Bools:
        return self._by_entry([each.drawn.aliased for each in self.crops])

    @cached_property
    def soft_dots(self) -> Bools:
        return self._by_entry([each.drawn.soft_dots for each in self.crops])

    def _by_entry(self, by_crop: list[bool]) -> Bools:
        return np.array(by_crop).take(self.crop)

    @cached_property
    def _entry_bounds(self) -> Ints:
        return self._bounds.take(self._bounds_of_entry, axis=1)

    def bounds(self, entries: Ints | int) -> Bounds:
        """As int32."""
        return Bounds(*self._entry_bounds.take(entries, axis=1))

    def on_canvas(self, owner: Ints, x_px: Ints, y_px: Ints, canvas_width_px: int) -> tuple[Ints, Bools]:
        """Places on each owner's screen as int32 indices into the flattened canvas, and which lie in its crop."""
        bounds = self._only_bounds or self.bounds(owner)
        column, row = x_px - bounds.left_px, y_px - bounds.top_px
        # Read as unsigned, a negative number is too large, so one comparison tests both ends.
        inside = column.view(np.uint32) < bounds.width_px.view(np.uint32)
        inside &= row.view(np.uint32) < bounds.height_px.view(np.uint32)
        return (row + bounds.first_row) * canvas_width_px + column, inside


class _Figures(NamedTuple):
    range_m: Floats
    width_px: Floats
    scale: Floats
    px_per_m: Floats
    gain: Floats
    dot_px: Floats
    dot_opacity: Floats
    shape: Floats | Ints


def _gather(crops: Sequence[Crop], chosen: Sequence[Ints]) -> tuple[Floats, Floats, _Figures]:
    """For each crop's chosen aircraft: (3, entries) metres right, ahead and up, (2, entries) pixels, and the rest.

    They pass through one table, since taking its columns at once is much faster than taking from each array.
    """
    tables = []
    for (drawn, _, _), which in zip(crops, chosen, strict=True):
        at = drawn.placement
        figures = _Figures(
            range_m=at.range_m,
            width_px=2 * at.radius_px,
            scale=drawn.scale,
            px_per_m=at.px_per_m,
            gain=drawn.gain,
            dot_px=drawn.dot_px,
            dot_opacity=drawn.dot_opacity,
            shape=drawn.shape,
        )
        tables.append(np.array([*at.centre_m, at.x_px, at.y_px, *figures]).take(which, axis=1))
    table = joined(tables)
    return table[:3], table[3:5], _Figures(*table[5:])
