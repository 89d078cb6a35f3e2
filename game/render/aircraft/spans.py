"""This module is the span rasteriser, which draws very large aircraft as horizontal runs of one colour.

Such an aircraft has too many pixels to sample one by one. Coverage is exact along each scan line.
"""

import numpy as np

from ...core.arrays import Floats, Ints, concatenated_ranges, radix_argsort
from ..pixels import decode, encode
from .batch import Batch, chunks
from .faces import MAX_BRIGHTNESS, ProjectedFaces
from .scanline import SUBPIXELS, FaceChanges, scan_visible_faces

# An aircraft wider than this is drawn by spans, since it may extend far off the screen or behind the eye.
SPANS_FROM_PX = 200
# The scan lines per pixel double below each of these heights, so that several still cross a wing seen edge-on.
_DOUBLE_LINES_BELOW_PX = (320, 100, 28)
# Light is held in fixed point, so that running sums cancel exactly. A pixel's sum is at most
# MAX_BRIGHTNESS × _FIXED_POINT_ONE × SUBPIXELS × 8 lines, which is under 2²³, so int32 holds it.
_FIXED_POINT_ONE = 1 << 13
# Coverage this close to 1 is opaque, since the background would add less than one byte step.
OPAQUE_TOLERANCE = 1 / 512
_BLENDED_AT_ONCE_PX = 1 << 14  # This many pixels fit in the processor's cache.


def rasterise_spans(canvas: Ints, batch: Batch, entry: int, faces: ProjectedFaces) -> None:
    """Draw the aircraft at the batch index `entry` straight onto the canvas, given its projected faces."""
    draw_list = batch.crops[batch.crop[entry]].draw_list
    bounds = batch.bounds(entry)
    top_px = int(bounds.top_px)
    rows = int(bounds.height_px)
    first_row = int(bounds.first_row)
    _, down, depth = faces.vertices
    height_px = (y_px := down / depth).max() - y_px.min() if depth.min() > 0 else np.inf
    lines_per_px = (
        1 if draw_list.aliased else 2 ** sum(int(height_px < limit_px) for limit_px in _DOUBLE_LINES_BELOW_PX)
    )
    # The whole width of the screen is scanned, so that the lines are cut at the same points whichever part is drawn.
    corners = (faces.vertices * [[SUBPIXELS], [lines_per_px], [1]]).take(faces.corners, axis=1)
    lines = range(top_px * lines_per_px, (top_px + rows) * lines_per_px)
    line, x, face = scan_visible_faces(corners, lines, draw_list.screen.width_px * SUBPIXELS)
    if not len(line):
        return
    if draw_list.aliased:  # Only the centre of each pixel counts.
        x = (x + SUBPIXELS // 2 - 1) & -SUBPIXELS
    in_box = FaceChanges(
        (line - lines.start) // lines_per_px,
        np.minimum(np.maximum(x - int(bounds.left_px) * SUBPIXELS, 0), int(bounds.width_px) * SUBPIXELS),
        face,
    )
    fill_spans(canvas[first_row : first_row + rows], in_box, faces.colours, batch.strength[entry] / lines_per_px)


def fill_spans(pixels: Ints, changes: FaceChanges, colours: Floats, line_cover: float) -> None:
    """Fill the spans that a scanline pass found, using (3, faces) linear colours.

    `changes.line` must be a row of `pixels`. `line_cover` is the share of a row that one scan line covers.
    """
    # The rows are red, green, blue and coverage. Column 0 stands for no face.
    light = np.zeros((4, 1 + colours.shape[1]), np.int32)
    light[:3, 1:] = colours.clip(0, MAX_BRIGHTNESS) * _FIXED_POINT_ONE + 0.5
    light[3, 1:] = _FIXED_POINT_ONE
    _accumulate_rows(pixels, changes, light, np.float32(line_cover / (_FIXED_POINT_ONE * SUBPIXELS)))


def _accumulate_rows(pixels: Ints, changes: FaceChanges, light: Ints, unit: np.float32) -> None:
    """Draw the spans by taking a prefix sum of the changes in light along each row.

    A pixel that contains changes gets a mixed colour, and the run of pixels after it has a single colour. Each scan
    line ends with no face, so the sum returns to zero at the end of every row.
    """
    steps = light.take(changes.face, axis=1)
    steps[:, 1:] -= steps[:, :-1].copy()
    pixel = changes.line * pixels.shape[1] + changes.x // SUBPIXELS
    order = radix_argsort(pixel)
    pixel = pixel.take(order)
    steps = steps.take(order, axis=1)
    # Find the last change in each pixel. A change at the very end of the canvas belongs to no pixel.
    (last,) = (np.concatenate((pixel[1:] != pixel[:-1], [True])) & (pixel < pixels.size)).nonzero()
    # A step applies only to the part of its own pixel that lies to its right. This sum may overflow, but the
    # differences taken from it are still correct.
    fraction = (changes.x & SUBPIXELS - 1).astype(np.int32).take(order)
    overcount = (steps * fraction).cumsum(axis=1, dtype=np.int32).take(last, axis=1)
    overcount[:, 1:] -= overcount[:, :-1].copy()
    flat = pixels.reshape(-1)
    pixel = pixel.take(last)
    after = steps.cumsum(axis=1, dtype=np.int32).take(last, axis=1) * SUBPIXELS
    _blend(flat, pixel, (after - overcount).astype(np.float32) * unit)

    length_px = np.concatenate((pixel[1:], [flat.size])) - pixel - 1
    (run,) = ((length_px > 0) & (after[3] != 0)).nonzero()
    _draw_runs(flat, pixel.take(run) + 1, length_px.take(run), after.take(run, axis=1).astype(np.float32) * unit)


def _draw_runs(flat: Ints, start: Ints, length_px: Ints, light: Floats) -> None:
    """Draw runs of pixels with (4, runs) premultiplied RGBA, copying the opaque runs and blending the others."""
    opaque = np.abs(light[3] - 1) < OPAQUE_TOLERANCE
    (translucent,) = (~opaque).nonzero()
    for part in chunks(length_px.take(translucent).cumsum(), _BLENDED_AT_ONCE_PX):
        chunk = translucent[part]
        lengths_px = length_px.take(chunk)
        _blend(
            flat,
            concatenated_ranges(start.take(chunk), lengths_px),
            light.take(chunk, axis=1).repeat(lengths_px, axis=1),
        )
    if len(translucent) < len(opaque):
        (run,) = opaque.nonzero()
        start = start.take(run)
        length_px = length_px.take(run)
        colour = encode(light[:3].take(run, axis=1))
        # A mask made of runs is copied a run at a time, which is several times faster than an index.
        stretches = np.empty(2 * len(start) - 1, np.intp)
        stretches[::2] = length_px
        stretches[1::2] = start[1:] - start[:-1] - length_px[:-1]
        mask = (np.arange(len(stretches)) & 1 == 0).repeat(stretches)
        flat[start[0] : start[0] + len(mask)][mask] = colour.repeat(length_px)


def _blend(flat: Ints, pixel: Ints, light: Floats) -> None:
    flat[pixel] = encode(decode(flat.take(pixel)) * (1 - light[3]) + light[:3])
