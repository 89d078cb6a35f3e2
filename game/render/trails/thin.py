"""This module draws narrow pieces of trail in linear light, with the exact coverage of each pixel."""

from collections.abc import Sequence

import numpy as np

from ...core.arrays import Floats, Ints, clip
from ...optics.screen import Box
from ..pixels import decode, encode
from .layer import blend_over, rgba_nearer_than, saturate
from .pieces import WIDTH_ROW, pane_slices

# The cross-section is a parabola. With a base of this many widths, its peak is the trail's opacity.
_BASE_WIDTHS = 1.5
# A piece this near to the diagonal is drawn both by columns and by rows, so a curve has no notch where it switches.
_DIAGONAL_BAND = 0.16
# One step of an sRGB byte is about this times the root of the light. It is set low, so dither alone changes no byte.
_STEP_PER_ROOT_LIGHT = 0.0075
# These steps for x and y give Roberts' R2 sequence, whose values are evenly spread along any line. They are in units of
# 2⁻³², so that a uint32 keeps just the fraction.
_R2_ONE = 2**32
_R2_STEPS = round(0.7548777 * _R2_ONE), round(0.5698403 * _R2_ONE)


def thin_layers(strokes_px: Floats, light: Floats, pane: Ints, boxes: Sequence[Box]) -> list["ThinLayer | None"]:
    """Rasterise the pieces of all panes, and return a layer for each pane's box, or None where no piece touches it.

    `strokes_px` and `pane` are as in `Pieces`. `light` is each piece's (5, pieces) total over its pixels of RGB ×
    coverage, coverage, and coverage / range.
    """
    if not len(pane):
        return [None] * len(boxes)
    ends, pixel, share = _fragments(strokes_px, pane, boxes)
    counts = ends[1:] - ends[:-1]
    layers = list[ThinLayer | None]()
    for box, part in zip(boxes, pane_slices(pane, len(boxes)), strict=True):
        own = slice(ends[part.start], ends[part.stop])
        touched = own.stop > own.start
        layers.append(ThinLayer(pixel[own], share[own], counts[part], light[:, part], box) if touched else None)
    return layers


class ThinLayer:
    """Holds the accumulated colour and coverage of narrow trails in the pixels that they touch in a box."""

    def __init__(self, pixel: Ints, share: Floats, counts: Ints, light: Floats, box: Box) -> None:
        """Add up fragments, each of which puts a share of its piece's light into a pixel of the flattened box.

        The fragments are sorted by piece, and `counts` says how many each piece has.
        """
        self._box = box
        # Each touched pixel gets an entry, in the order of its last fragment. Other pixels' entries are undefined.
        self._first_pixel = int(pixel.min())
        span = int(pixel.max()) - self._first_pixel + 1
        pixel = (pixel - self._first_pixel).astype(np.intp)
        number = np.arange(len(pixel), dtype=np.int32)
        self._entry_of_pixel = np.empty(span, np.int32)
        self._entry_of_pixel[pixel] = number
        touched = pixel.compress(self._entry_of_pixel.take(pixel, mode="wrap") == number)
        self._entry_of_pixel[touched] = number[: len(touched)]
        self._pixel = touched + self._first_pixel
        entry = self._entry_of_pixel.take(pixel, mode="wrap").astype(np.intp)
        self._sums = np.zeros((len(light), len(touched)), np.float32)
        for total, each in zip(self._sums, light, strict=True):
            np.add.at(total, entry, each.repeat(counts) * share)
        saturate(self._sums)

    def draw(self, pixels: Ints) -> None:
        """Blend the trails onto the box's pixels. Ordered dither keeps the ink of a trail fainter than one byte."""
        flat = pixels.reshape(-1)
        left, top, width, _ = self._box
        phase = self._pixel.astype(np.uint32)
        row = phase // width
        at = self._pixel if pixels.shape[1] == width else self._pixel + row * (pixels.shape[1] - width)
        light = decode(flat.take(at, mode="wrap"))
        blend_over(light, self._sums)
        per_x, per_y = _R2_STEPS  # The phase is x × per_x + y × per_y, where x is the pixel less y × width.
        phase *= per_x
        phase += row * ((per_y - width * per_x) % _R2_ONE)
        phase += (left * per_x + top * per_y + _R2_ONE // 2) % _R2_ONE
        dither = np.sqrt(np.abs(light))
        dither *= phase.view(np.int32).astype(np.float32) * (_STEP_PER_ROOT_LIGHT / _R2_ONE)
        light += dither
        flat[at] = encode(light)

    def nearer_than(self, range_m: Floats | float, x_px: Ints, y_px: Ints) -> Floats:
        """Return the (4, count) premultiplied RGBA of the trails nearer than a range, at pixels of the box."""
        pixel = y_px * self._box[2] + x_px
        entry = self._entry_of_pixel.take(pixel - self._first_pixel, mode="clip")
        return rgba_nearer_than(range_m, self._sums, entry, self._pixel.take(entry, mode="clip") == pixel)


def _fragments(strokes_px: Floats, pane: Ints, boxes: Sequence[Box]) -> tuple[Ints, Ints, Floats]:
    """Split pieces into fragments, which each cover one pixel of their pane's box.

    Return the (pieces + 1) boundaries between the pieces' fragments, each fragment's index in the flattened box, and
    the share of its piece that it holds. As in Wu's algorithm, a line is walked along its longer (major) axis, and each
    step is shared out along the other (minor) axis.
    """
    # A piece makes a line that is walked along x, or along y, or both. Its weights for the two add up to 1.
    across_px, down_px = np.abs(strokes_px[2:4]) + 1e-9
    weights = np.empty((len(pane), 2), np.float32)
    weights[:, 0] = clip((across_px / (across_px + down_px) - 0.5) / _DIAGONAL_BAND + 0.5, 0, 1)
    weights[:, 1] = 1 - weights[:, 0]
    (line,) = (weights.ravel() > 0).nonzero()
    piece = line >> 1
    axis = line & 1
    first_line = np.bincount(piece + 1).cumsum()  # This gives each piece's first line, and then the count of lines.
    by_axis = strokes_px[:4].reshape(2, -1)
    along_px, run_px = by_axis.take(piece + axis * len(pane), axis=1)
    beside_px, rise_px = by_axis.take(piece + (1 - axis) * len(pane), axis=1)
    # Each box has a row for each major axis: the major bounds, the minor bounds, and the strides along the two axes.
    by_box = [((x, x + w, y, y + h, 1, w), (y, y + h, x, x + w, w, 1)) for x, y, w, h in boxes]
    bounds = np.array(by_box, np.float32).reshape(-1, 6).T.take(2 * pane.take(piece) + axis, axis=1)
    length_px = np.maximum(np.abs(run_px), 1e-3)
    slope = rise_px / np.copysign(length_px, run_px)
    # A slanting line is thicker along the minor axis, and also moves along it during a step.
    slope2 = slope * slope
    radius_px = np.sqrt((_BASE_WIDTHS * strokes_px[WIDTH_ROW].take(piece)) ** 2 * (1 + slope2) + slope2 + 1e-6) / 2
    half_px = length_px / 2
    first = np.maximum(np.floor(along_px - half_px), bounds[0])
    counts = np.maximum(np.minimum(np.floor(along_px + half_px) + 1, bounds[1]) - first, 0).astype(np.intp)

    # Each line takes one step for each pixel along its major axis.
    line_ends = np.concatenate([[0], counts.cumsum()])
    first -= line_ends[:-1]
    by_line = first, along_px, beside_px, half_px, slope / 2, radius_px, weights.take(line) / (4 * length_px)
    by_step = np.concatenate([by_line, bounds]).take(np.arange(len(line)).repeat(counts), axis=1, mode="wrap")
    major, along_px, beside_px, half_px, half_slope, radius_px, density = by_step[:7]
    major_start, _, minor_start, minor_stop, major_stride, minor_stride = by_step[7:]
    major += np.arange(len(major), dtype=np.float32)
    from_middle_px = major - along_px
    enters_px = np.maximum(from_middle_px, -half_px)
    leaves_px = np.minimum(from_middle_px + 1, half_px)
    centre_px = beside_px + half_slope * (enters_px + leaves_px)
    first = np.maximum(np.floor(centre_px - radius_px), minor_start)
    depths = np.maximum(np.minimum(np.floor(centre_px + radius_px) + 1, minor_stop) - first, 0).astype(np.intp)

    # Each step makes one fragment for each pixel along the minor axis.
    step_ends = np.concatenate([[0], depths.cumsum()], dtype=np.int32)
    step = np.arange(len(depths)).repeat(depths)
    depth = np.arange(len(step), dtype=np.int32) - step_ends.take(step, mode="wrap")
    places = np.array([major - major_start, major_stride, first - minor_start, minor_stride]).astype(np.int32)
    pixel = (places[0] * places[1] + places[2] * places[3]).take(step, mode="wrap")
    pixel += depth * places[3].take(step, mode="wrap")
    by_step = np.array([first - centre_px, 1 / radius_px, (leaves_px - enters_px) * density])
    low, per_radius, share = by_step.take(step, axis=1, mode="wrap")
    low += depth.astype(np.float32)
    low *= per_radius
    # The pixel's edges are now in radii from the centre line. This integrates 3 × (1 − x²) between them.
    high = np.minimum(low + per_radius, 1)
    np.maximum(low, -1, out=low)
    share *= (high - low) * (3 - low * low - high * (high + low))
    return step_ends.take(line_ends.take(first_line)), pixel, share
