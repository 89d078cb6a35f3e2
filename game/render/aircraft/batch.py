"""The small aircraft of every pane as one batch, so that six panes cost little more than one."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...core.arrays import Floats, Ints
from ...optics.sightlines import Sightlines
from ..pixels import Box
from ..projection import Projection
from .shapes import shapes_of

# The widest aircraft that each level of detail draws, with patches of about a pixel. The last level is the finest
# with each patch quartered, for aircraft that still wear a dot.
WIDEST_PX = np.array([1, 3, 4, 6, 8, 12, 17, 24, 48])


class Target(NamedTuple):
    """A part of one screen, and the row of the canvas at which it starts."""

    projection: Projection
    box: Box
    first_row: int = 0


class Batch:
    """One entry for each aircraft on each target, from the smallest level of detail to the largest."""

    def __init__(self, chosen: Sequence[tuple[Target, Ints]]) -> None:
        self.lines: Sightlines = chosen[0][0].projection.lines
        table = np.concatenate([_figures(target.projection).take(which, axis=1) for target, which in chosen], axis=1)
        level = WIDEST_PX.searchsorted(2 * table[0]).astype(np.uint8)
        order = level.argsort(kind="stable")
        table = table.take(order, axis=1)
        self.level: Ints = level.take(order)
        self.which: Ints = np.concatenate([which for _, which in chosen]).take(order)
        self.centre_m: Floats = table[1:4]
        self.centre_px: Floats = table[4:6]
        self.px_per_m, self.gain, self.dot_px, self.dot_opacity = table[6:]

        target = np.arange(len(chosen)).repeat([len(which) for _, which in chosen]).take(order)
        models = [each.projection.model for each, _ in chosen]
        self.dotted = any(model.dot for model in models)
        self.soft = np.array([bool(model.dot and model.dot.soft) for model in models]).take(target)
        coarse_beyond_m = np.array([model.coarse_beyond_m for model in models]).take(target)
        self.shape = shapes_of(self.lines, self.which, coarse_beyond_m)
        # Each entry's left, top, width, height and first row; or just one column, if all share it.
        boxes = np.array([(*each.box, each.first_row) for each, _ in chosen], np.int32).T
        self._boxes = boxes if len(chosen) == 1 else boxes.take(target, axis=1)

    def __len__(self) -> int:
        return len(self.which)

    def on_canvas(self, owner: Ints, x_px: Ints, y_px: Ints, canvas_width_px: int) -> tuple[Ints, np.ndarray]:
        """Places on each owner's screen as indices into the flattened canvas, and which lie in its target."""
        left, top, width, height, first_row = (
            self._boxes.take(owner, axis=1) if self._boxes.shape[1] > 1 else self._boxes
        )
        column, row = x_px - left, y_px - top
        inside = (column >= 0) & (column < width) & (row >= 0) & (row < height)
        return ((row + first_row) * canvas_width_px + column).astype(np.intp), inside


def _figures(seen: Projection) -> Floats:
    treatment = seen.treatment
    place = *seen.centre_m, seen.x_px, seen.y_px, seen.px_per_m * seen.scale
    return np.array([seen.radius_px, *place, treatment.contrast, treatment.dot_px, treatment.dot_opacity])
