"""This module blends fragments onto the scenery in linear light, and uses error diffusion to preserve ink."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...core.arrays import Bools, Floats, Ints, clip, radix_argsort
from ...core.colour import LUMINANCE, SRGB_TO_LINEAR, luminance, to_srgb
from ..pixels import decode, encode, pack
from .batch import Batch, Fragments, OpaquePixels
from .dots import composite_dots, dot_fragments
from .glints import Glints, glint_fragments
from .scanline import starts_a_run

# Error diffusion changes a pixel's light by at most this fraction. An aircraft whose rounding error is larger has so
# much ink that the error does not matter.
_MAX_CORRECTION = 0.03
# Coverage is summed in fixed point, so that rounding in one pixel's sum cannot affect the next pixel.
_FIXED_POINT_ONE = 1 << 20
_FULL_COVERAGE = 1.001  # Below this total coverage, all the aircraft in a pixel fit side by side.
_PIXELS_AT_ONCE = 1 << 14  # This many pixels fit in the processor's cache.
_MIN_TRAIL_OPACITY = 0.002  # A fainter trail cannot change a byte.


class Layer(NamedTuple):
    """Holds everything that is composited in one pass, for some of a batch's aircraft."""

    members: Bools  # This mask over the batch says which aircraft belong to the layer.
    fragments: list[Fragments]  # Compositing may empty this list, to save memory.
    opaque: list[OpaquePixels]  # These are in order from far to near.
    glints: Glints | None

    def where(self, members: Bools) -> "Layer":
        """Return the part of the layer that belongs to the aircraft which a mask over the batch chooses."""
        return Layer(
            members,
            [part.take(members.take(part.owner).nonzero()[0]) for part in self.fragments],
            [part.take(members.take(part.owner).nonzero()[0]) for part in self.opaque],
            self.glints and self.glints.where(members),
        )


def composite_layer(canvas: Ints, batch: Batch, layer: Layer, diffusion_share: Floats) -> None:
    """Blend a layer's aircraft onto the canvas, with their dots and glints.

    For each aircraft of the batch, `diffusion_share` is the share of its rounding error that error diffusion corrects.
    """
    flat = canvas.reshape(-1)
    width_px = canvas.shape[1]
    parts = layer.fragments
    # A dot is added as a fragment with no coverage, in order to find its pixel and the aircraft in front of it.
    if batch.has_dots:
        shapes = Fragments.joined(parts)
        dots = dot_fragments(batch, layer.members.nonzero()[0])
        dots = dots.take(batch.canvas_indices(dots.owner, dots.x_px, dots.y_px, width_px)[1].nonzero()[0])
        parts = [shapes, dots._replace(light=np.zeros_like(dots.light))]
    if layer.glints:
        parts.insert(0, glint_fragments(canvas, batch, layer.glints))
    owner, pixel, light = _clip_to_canvas(parts, batch, width_px)
    unoccluded = _write_opaque(flat, batch, layer.opaque, owner, pixel)
    if not len(pixel):
        return

    scenery = flat.take(pixel)
    accumulator, others = _choose_accumulators(flat, pixel)
    if len(others):
        _occlude(unoccluded, accumulator, others, light[3], owner, batch.range_m)
    light *= batch.strength.take(owner) * unoccluded
    if batch.nearest_trail_m < np.inf:  # The canvas already holds the trails, so only the aircraft's part needs them.
        overlay = batch.trails_in_front(owner, pixel, width_px)
        light[:3] = light[:3] * (1 - overlay[3]) + overlay[:3] * light[3]
        unoccluded *= 1 - overlay[3]
    if len(others):
        shared = accumulator.take(others)
        for channel in light:
            np.add.at(channel, shared, channel.take(others))
    if batch.has_dots:  # A dot darkens the finished pixel, so its pixel is blended with the scenery now.
        dot_range = slice(len(pixel) - len(dots.owner), None)
        dotted = accumulator[dot_range]
        behind = decode(scenery[dot_range])
        light[:3, dotted] += behind * (1 - light[3, dotted])
        light[3, dotted] = 1
        composite_dots(light[:3], dotted, batch, shapes, dots, luminance(behind), unoccluded[dot_range])

    diffuses = bool(diffusion_share.any())
    rounding_error = light[3]  # A chunk's coverage is not needed after it is blended, so that row is reused.
    for first in range(0, len(pixel), _PIXELS_AT_ONCE):
        chunk = slice(first, first + _PIXELS_AT_ONCE)
        exact = decode(scenery[chunk])
        exact *= 1 - light[3, chunk]
        exact += light[:3, chunk]
        srgb = to_srgb(exact)
        flat[pixel[chunk]] = pack(srgb)
        if diffuses:
            exact.clip(0, 1, out=exact)
            exact -= SRGB_TO_LINEAR.take(srgb, mode="wrap")
            rounding_error[chunk] = luminance(exact)
    if diffuses:
        rounding_error[others] = 0
        error = np.zeros(len(batch), np.float32)
        np.add.at(error, owner, rounding_error)
        _diffuse_error(canvas, batch, error * diffusion_share)


def composite_glint(canvas: Ints, batch: Batch, glint: Glints) -> None:
    """Add the glint of one aircraft that has been drawn already. Call this before drawing anything in front of it."""
    owner, pixel, light = _clip_to_canvas([glint_fragments(canvas, batch, glint)], batch, canvas.shape[1])
    flat = canvas.reshape(-1)
    flat[pixel] = encode(decode(flat.take(pixel)) + light[:3] * batch.strength.take(owner))


def draw_behind_trails(canvas: Ints, batch: Batch, entry: int, draw: Callable[[], None]) -> None:
    """Run a function that draws one aircraft straight onto the canvas, and keep any nearer trails in front of it.

    Where it would cover such a trail, the trail is removed, the aircraft is drawn again, and the trail is put back.
    """
    if batch.range_m[entry] <= batch.nearest_trail_m:
        draw()
        return
    flat = canvas.reshape(-1)
    before = flat.copy()
    draw()
    (pixel,) = (flat != before).nonzero()
    overlay = batch.trails_in_front(np.full(len(pixel), entry), pixel, canvas.shape[1])
    if len(covered := (overlay[3] > _MIN_TRAIL_OPACITY).nonzero()[0]):
        pixel = pixel.take(covered)
        *colour, opacity = overlay.take(covered, axis=1)
        flat[:] = before
        flat[pixel] = encode((decode(before.take(pixel)) - colour) / (1 - opacity))
        draw()
        flat[pixel] = encode(decode(flat.take(pixel)) * (1 - opacity) + colour)


def _write_opaque(flat: Ints, batch: Batch, opaque: list[OpaquePixels], owner: Ints, pixel: Ints) -> Floats:
    """Write the pixels that aircraft cover fully onto the flat canvas, from far to near, and depth-test the fragments.

    Each fragment has its aircraft's batch index in `owner`, and its canvas index in `pixel`. Return 1 for each fragment
    that still shows, and 0 for each that an opaque pixel hides.
    """
    if not opaque:
        return np.ones(len(pixel), np.float32)
    # Only the fragments' pixels of this buffer are ever read. It holds the aircraft that covers each, if any does.
    covering = np.empty(flat.size, np.min_scalar_type(len(batch)))
    covering[pixel] = len(batch)
    for part in opaque:
        flat[part.pixel] = part.colour
        covering[part.pixel] = part.owner.astype(covering.dtype)
    range_m = np.concatenate((batch.range_m, [np.inf]))
    return np.asarray(range_m.take(owner) <= range_m.take(covering.take(pixel)), np.float32)


def _choose_accumulators(flat: Ints, pixel: Ints) -> tuple[Ints, Ints]:
    """Choose one fragment in each pixel, the last, to accumulate the light of all the fragments in that pixel.

    Return the index of each fragment's accumulator, and the indices of the fragments that are not accumulators. An
    accumulator is written to the canvas after the other fragments of its pixel, so its value is the one that stays.
    This uses the fragments' pixels of the canvas as scratch space, since they are in the processor's cache already.
    """
    number = np.arange(len(pixel), dtype=flat.dtype)
    flat[pixel] = number
    accumulator = flat.take(pixel)
    return accumulator, (accumulator != number).nonzero()[0]


def _clip_to_canvas(parts: list[Fragments], batch: Batch, width_px: int) -> tuple[Ints, Ints, Floats]:
    """Clip the fragments to their aircraft's rectangles, and concatenate them.

    Return the batch index of each fragment's aircraft, its index in the flat canvas, and the (4, fragments)
    premultiplied RGBA. The list is emptied one part at a time, to save memory.
    """
    count = sum(len(part.owner) for part in parts)
    owners = np.empty(count, np.int32)
    pixels = np.empty(count, np.intp)
    light = np.empty((4, count), np.float32)
    filled = 0
    while parts:
        part = parts.pop(0)
        pixel, inside = batch.canvas_indices(part.owner, part.x_px, part.y_px, width_px)
        if not inside.all():
            (kept,) = inside.nonzero()
            part = part.take(kept)
            pixel = pixel.take(kept)
        destination = slice(filled, filled := filled + len(pixel))
        owners[destination] = part.owner
        pixels[destination] = pixel
        light[:, destination] = part.light
    return owners[:filled], pixels[:filled], light[:, :filled]


def _occlude(unoccluded: Floats, accumulator: Ints, others: Ints, cover: Floats, owner: Ints, range_m: Floats) -> None:
    """Multiply `unoccluded` by the share of each fragment that is not hidden by nearer fragments in the same pixel.

    Aircraft in one pixel are assumed to lie side by side until the pixel is full, and a dot covers the whole pixel.
    Therefore only pixels that overflow or contain a dot need sorting by depth.
    """
    shared = accumulator.take(others).astype(np.intp)
    total_cover = cover + (cover <= 0) * np.float32(_FULL_COVERAGE)
    np.add.at(total_cover, shared, total_cover.take(others))
    (overflowing,) = (total_cover.take(shared) > _FULL_COVERAGE).nonzero()
    if not len(overflowing):
        return
    del total_cover
    is_crowded = np.zeros(len(accumulator), bool)
    is_crowded[shared.take(overflowing)] = True
    is_crowded[others.take(overflowing)] = True
    (crowded,) = is_crowded.nonzero()
    rank = np.empty(len(range_m), np.int64)
    rank[radix_argsort(range_m.astype(np.float32).view(np.int32))] = np.arange(len(rank))  # Floats sort as their bits.
    fixed_cover = (cover.take(crowded) * _FIXED_POINT_ONE).astype(np.int64)
    place = accumulator.take(crowded).astype(np.int64)
    # Sort by pixel and then from near to far, with a dot in front of its own aircraft.
    order = radix_argsort((place * len(rank) + rank.take(owner.take(crowded))) * 2 + (fixed_cover > 0))
    fixed_cover = fixed_cover.take(order)
    nearer = fixed_cover.cumsum() - fixed_cover
    # `nearer` never decreases, so this running maximum is its value at the first fragment of the current pixel.
    nearer -= np.maximum.accumulate(nearer * starts_a_run(place.take(order)))
    uncovered = (_FIXED_POINT_ONE - nearer) / np.where(fixed_cover, fixed_cover, _FIXED_POINT_ONE)
    unoccluded[crowded.take(order)] *= np.where(nearer, clip(uncovered, 0, 1), 1)


def _diffuse_error(canvas: Ints, batch: Batch, error: Floats) -> None:
    """Add each aircraft's luminance rounding error to its centre pixel, which is a form of error diffusion.

    Green is adjusted first. Red, which changes luminance in finer steps, takes the remainder.
    """
    if not len(entries := error.nonzero()[0]):
        return
    x_px, y_px = np.floor(batch.centre_px.take(entries, axis=1)).astype(np.int32)
    pixel, inside = batch.canvas_indices(entries, x_px, y_px, canvas.shape[1])
    flat = canvas.reshape(-1)
    pixel = pixel[inside]
    error = error.take(entries[inside])
    light = decode(flat.take(pixel))
    limit = light[1] * _MAX_CORRECTION
    error = np.minimum(np.maximum(error, -limit), limit)
    for channel in (1, 0):
        corrected = SRGB_TO_LINEAR.take(to_srgb(light[channel] + error / LUMINANCE[channel]))
        error = error - (corrected - light[channel]) * LUMINANCE[channel]
        light[channel] = corrected
    flat[pixel] = encode(light)
