"""This module gathers the aircraft of all panes into one batch, so that six panes cost little more than one."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, Protocol, Self

import numpy as np

from ...core.arrays import Bools, Floats, Ints, concatenate_last_axis
from ...models.model import MAX_DOT_PX
from ...optics.screen import Box
from ..draw_list import DrawList
from .air import AerialPerspective
from .patches import MAX_WIDTHS_PX

MAX_DOTTED_WIDTH_PX = MAX_WIDTHS_PX[-1]  # A wider aircraft gets no dot.


class TrailCover(Protocol):
    """Reports the trails that lie in front of an aircraft in one crop. `TrailLayers` implements and documents it."""

    @property
    def nearest_m(self) -> float: ...

    def in_front_of(self, range_m: Floats, x_px: Ints, y_px: Ints) -> Floats: ...


class Crop(NamedTuple):
    """Describes a rectangle of one screen to render.

    Several crops share one canvas, one above another. This crop starts at the canvas row `first_row`.
    """

    draw_list: DrawList
    box: Box
    first_row: int = 0
    trails: TrailCover | None = None  # This is None if no trail was drawn in the crop.


class CanvasBounds(NamedTuple):
    """Holds a clipping rectangle on the screen for each aircraft, and the canvas row at which that rectangle starts."""

    left_px: Ints
    top_px: Ints
    width_px: Ints
    height_px: Ints
    first_row: Ints


class Fragments(NamedTuple):
    """Holds rasteriser output, with one fragment for each pixel that each aircraft touches."""

    owner: Ints  # This is the aircraft's index in the batch.
    x_px: Ints  # The coordinates are int32, and refer to the owner's screen.
    y_px: Ints
    light: Floats  # This (4, fragments) float32 array is premultiplied RGBA: hazed linear colour, then coverage.

    @property
    def cover(self) -> Floats:
        """Return the share of its pixel that each fragment covers."""
        return np.asarray(self.light[3])

    def take(self, which: Ints) -> "Fragments":
        return Fragments._make([each.take(which, axis=-1) for each in self])

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """Concatenate the fragments of any number of parts."""
        if len(parts) == 1:
            return parts[0]
        none = np.zeros(0, np.intp), np.zeros(0, np.int32), np.zeros(0, np.int32), np.zeros((4, 0), np.float32)
        return cls(*(np.concatenate(each, axis=-1) for each in zip(none, *parts, strict=True)))


class OpaquePixels(NamedTuple):
    """Holds pixels that an aircraft covers fully and that need no blending. They lie within the aircraft's crop."""

    owner: Ints  # This is the aircraft's index in the batch.
    pixel: Ints  # This is an index into the flattened canvas.
    colour: Ints

    def take(self, which: Ints) -> "OpaquePixels":
        return OpaquePixels._make(each.take(which) for each in self)


class Batch:
    """Holds the rasterisers' inputs as parallel arrays.

    An index into those arrays is called an *entry*. There is one for each aircraft in each crop (rectangle of a screen)
    that the aircraft touches.

    All the crops must show the same environment and the same aircraft, seen through the same air.
    """

    def __init__(self, crops: Sequence[Crop], air: AerialPerspective, own_bounds: CanvasBounds | None = None) -> None:
        """Collect the aircraft that touch each crop.

        With a single crop, `own_bounds` can give each aircraft its own part of the canvas.
        """
        self.crops = crops
        self.air = air
        first = crops[0].draw_list
        self.environment = first.environment
        self.airframes = first.airframes
        has_dots = [bool(each.draw_list.dot_opacity.any()) for each in crops]
        self.has_dots = any(has_dots)
        self.nearest_trail_m = min((each.trails.nearest_m for each in crops if each.trails), default=np.inf)
        self.any_aliased = any(each.draw_list.aliased for each in crops)
        present = air.visible_share > 0
        chosen = [
            (present & draw_list.screen.in_frustum(draw_list.placement, box, MAX_DOT_PX if dots else 1)).nonzero()[0]
            for (draw_list, box, *_), dots in zip(crops, has_dots, strict=True)
        ]
        self.aircraft: Ints = concatenate_last_axis(chosen)  # This is each entry's row in its draw list.
        self.crop: Ints = np.arange(len(crops)).repeat([len(each) for each in chosen])
        self.centre_m, self.centre_px, values = _gather(crops, chosen)
        self.range_m = values.range_m
        self.width_px = values.width_px
        self.scale = values.scale
        self.px_per_body_m: Floats = values.px_per_m * values.scale
        self._dot_px = values.dot_px
        self.dot_opacity = values.dot_opacity
        self.shape: Ints = values.shape.astype(np.intp)
        self.axes: Floats = first.axes.T.take(self.aircraft, axis=2)  # The shape is (world, body, entries).
        self.visible_share: Floats = air.visible_share.take(self.aircraft)
        # The strength multiplies an aircraft's difference from the background.
        self.strength: Floats = (self.visible_share * values.gain).astype(np.float32)
        if own_bounds is None:
            self._bounds = np.array([(*each.box, each.first_row) for each in crops], np.int32).T
            self._bounds_of_entry = self.crop
        else:
            self._bounds = np.array(own_bounds, np.int32)
            self._bounds_of_entry = self.aircraft
        self._only_bounds = CanvasBounds(*self._bounds) if self._bounds.shape[1] == 1 else None

    def __len__(self) -> int:
        return len(self.aircraft)

    @cached_property
    def dot_px(self) -> Floats:
        """Return the side of each aircraft's dot, which is 0 for an aircraft that is too wide to have one."""
        return self._dot_px * (self.width_px <= MAX_DOTTED_WIDTH_PX)

    @cached_property
    def aliased(self) -> Bools:
        return self._by_entry([each.draw_list.aliased for each in self.crops])

    @cached_property
    def soft_dots(self) -> Bools:
        return self._by_entry([each.draw_list.soft_dots for each in self.crops])

    def _by_entry(self, by_crop: list[bool]) -> Bools:
        return np.array(by_crop).take(self.crop)

    @cached_property
    def projections(self) -> Floats:
        """Return the (crops, 3, 3) projection matrices of the crops' screens."""
        return np.array([each.draw_list.screen.projection_matrix for each in self.crops])

    @cached_property
    def _entry_bounds(self) -> Ints:
        return self._bounds.take(self._bounds_of_entry, axis=1)

    def bounds(self, entries: Ints | int) -> CanvasBounds:
        """Return the clipping rectangles of the aircraft at the batch indices `entries`, as int32."""
        return CanvasBounds(*self._entry_bounds.take(entries, axis=1))

    def trails_in_front(self, owner: Ints, pixel: Ints, canvas_width_px: int) -> Floats:
        """Return the (4, count) premultiplied RGBA of the trails in front of some aircraft, at some pixels.

        For each sample, `owner` is the aircraft's index in the batch, and `pixel` is an index into the flat canvas.
        """
        overlay = np.zeros((4, len(owner)), np.float32)
        farther = self.range_m > self.nearest_trail_m
        for number, crop in enumerate(self.crops):
            if crop.trails and len(which := (farther & (self.crop == number)).take(owner).nonzero()[0]):
                at = pixel.take(which).astype(np.int32)
                row = at // canvas_width_px
                range_m = self.range_m.take(owner.take(which))
                overlay[:, which] = crop.trails.in_front_of(range_m, at - row * canvas_width_px, row - crop.first_row)
        return overlay

    def canvas_indices(self, owner: Ints, x_px: Ints, y_px: Ints, canvas_width_px: int) -> tuple[Ints, Bools]:
        """Convert pixel coordinates on a screen to int32 indices into the flattened canvas.

        `owner` is the batch index of each pixel's aircraft. Also return a mask of the pixels that lie inside that
        aircraft's clipping rectangle.
        """
        bounds = self._only_bounds or self.bounds(owner)
        column = x_px - bounds.left_px
        row = y_px - bounds.top_px
        # Read as unsigned, a negative number is too large, so one comparison tests both ends.
        inside = column.view(np.uint32) < bounds.width_px.view(np.uint32)
        inside &= row.view(np.uint32) < bounds.height_px.view(np.uint32)
        return (row + bounds.first_row) * canvas_width_px + column, inside


def chunks(ends: Ints, size: int) -> list[slice]:
    """Split some items into slices with a total length of about `size`, given the running sum of their lengths."""
    if not len(ends):
        return []
    if ends[-1] <= size:
        return [slice(0, len(ends))]
    cuts = [0, *ends.searchsorted(range(size, ends[-1], size), "right").tolist(), len(ends)]
    return [slice(first, end) for first, end in pairwise(cuts) if end > first]


class _EntryValues(NamedTuple):
    range_m: Floats
    width_px: Floats
    scale: Floats
    px_per_m: Floats
    gain: Floats
    dot_px: Floats
    dot_opacity: Floats
    shape: Floats | Ints


def _gather(crops: Sequence[Crop], chosen: Sequence[Ints]) -> tuple[Floats, Floats, _EntryValues]:
    """Concatenate the data of the aircraft whose indices are `chosen` for each crop (rectangle of a screen).

    Return their (3, count) centres in metres right, ahead and up from the eye, their (2, count) centres in pixels, and
    their other values. All go through one table, since one `take` on it is much faster than one on each array.
    """
    tables = []
    for (draw_list, *_), which in zip(crops, chosen, strict=True):
        placement = draw_list.placement
        values = _EntryValues(
            range_m=placement.range_m,
            width_px=2 * placement.radius_px,
            scale=draw_list.scale,
            px_per_m=placement.px_per_m,
            gain=draw_list.gain,
            dot_px=draw_list.dot_px,
            dot_opacity=draw_list.dot_opacity,
            shape=draw_list.shape,
        )
        tables.append(np.array([*placement.centre_m, placement.x_px, placement.y_px, *values]).take(which, axis=1))
    table = concatenate_last_axis(tables)
    return table[:3], table[3:5], _EntryValues(*table[5:])
