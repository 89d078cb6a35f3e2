"""The aircraft of every pane as one batch, so that six panes cost little more than one."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from ...core.arrays import Bools, Floats, Ints
from ...models.model import LARGEST_DOT_PX
from ...optics.screen import Box
from ..draw_list import DrawList
from .air import Air

WIDEST_DOTTED_PX = 48  # a wider aircraft wears no dot


class Crop(NamedTuple):
    """A part of one screen, and the row of the canvas at which it starts."""

    drawn: DrawList
    box: Box
    first_row: int = 0

    @property
    def dotted(self) -> bool:
        return bool(self.drawn.dot_opacity.any())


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

    def __init__(self, crops: Sequence[Crop], air: Air, own_boxes: Ints | None = None) -> None:
        """`own_boxes` gives each aircraft of a single crop a part of the canvas to itself, as `boxes` does."""
        self.crops, self.air = crops, air
        first = crops[0].drawn
        self.vista, self.airframes = first.vista, first.airframes
        dotted = [each.dotted for each in crops]
        self.dotted = any(dotted)
        chosen = [
            ((air.presence > 0) & drawn.screen.touches(drawn.placement, box, LARGEST_DOT_PX if dots else 1)).nonzero()[
                0
            ]
            for (drawn, box, _), dots in zip(crops, dotted, strict=True)
        ]
        self.aircraft: Ints = np.concatenate(chosen)  # each entry's row in its draw list
        self.crop: Ints = np.arange(len(crops)).repeat([len(each) for each in chosen])
        figures = [_figures(each.drawn).take(which, axis=1) for each, which in zip(crops, chosen, strict=True)]
        table = np.concatenate(figures, axis=1)
        self.centre_m: Floats = table[:3]  # right, ahead and up from the eye
        self.centre_px: Floats = table[3:5]
        self.range_m, self.width_px, self.scale, px_per_m, gain, dot_px, self.dot_opacity, shape = table[5:]
        self.px_per_body_m: Floats = px_per_m * self.scale
        self.dot_px: Floats = dot_px * (self.width_px <= WIDEST_DOTTED_PX)
        self.shape: Ints = shape.astype(np.intp)
        self.axes: Floats = first.axes.T.take(self.aircraft, axis=2)  # (world, body, entries)
        self.presence: Floats = air.presence.take(self.aircraft)
        self.strength: Floats = (self.presence * gain).astype(np.float32)  # times its difference from the background
        shared = np.array([(*each.box, each.first_row) for each in crops], np.int32).T
        # (5, entries): the left, top, width and height on its screen, and the canvas row, of where each may draw.
        self.boxes: Ints = shared.take(self.crop, axis=1) if own_boxes is None else own_boxes[:, self.aircraft]
        self._only_box = shared if len(crops) == 1 and own_boxes is None else None

    def __len__(self) -> int:
        return len(self.aircraft)

    def on_canvas(self, owner: Ints, x_px: Ints, y_px: Ints, canvas_width_px: int) -> tuple[Ints, Bools]:
        """Places on each owner's screen as int32 indices into the flattened canvas, and which lie in its crop."""
        left, top, width, height, first_row = (
            self.boxes.take(owner, axis=1) if self._only_box is None else self._only_box
        )
        column, row = x_px - left, y_px - top
        # Read as unsigned, a negative number is too large, so one comparison tests both ends.
        inside = (column.view(np.uint32) < width.view(np.uint32)) & (row.view(np.uint32) < height.view(np.uint32))
        return (row + first_row) * canvas_width_px + column, inside


def _figures(drawn: DrawList) -> Floats:
    """One table, since taking its columns at once is much faster than taking from each array."""
    at = drawn.placement
    sizes = at.range_m, 2 * at.radius_px, drawn.scale, at.px_per_m
    return np.array([*at.centre_m, at.x_px, at.y_px, *sizes, drawn.gain, drawn.dot_px, drawn.dot_opacity, drawn.shape])
