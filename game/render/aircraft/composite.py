"""Lays small aircraft and their dots over the scenery: in linear light, nearest first, with no ink lost to rounding."""

import numpy as np

from ...core.arrays import Floats, Ints
from ...core.colour import LINEAR_OF_BYTE, LUMINANCE, luminance, to_srgb
from ..pixels import decode, pack
from .air import Air
from .batch import Batch
from .dots import dot_fragments, dot_opacities
from .splat import Fragments, splat

_MOST_REPAID = 0.03  # of a pixel's light; an aircraft that lost more to rounding has ink to spare
_ONE = 1 << 20  # cover is summed in whole numbers, so that one pixel's sum cannot disturb the next


def draw_small(canvas: Ints, batch: Batch, air: Air) -> None:
    flat, width_px = canvas.reshape(-1), canvas.shape[1]
    whole_shapes, tint = splat(batch)
    shapes, pixel = _on_canvas(whole_shapes, batch, width_px)
    owner, cover, drawn = shapes.owner, shapes.cover, len(pixel)
    if batch.dotted:
        dots, dot_pixel = _on_canvas(dot_fragments(batch), batch, width_px)
        owner, pixel = np.append(owner, dots.owner), np.append(pixel, dot_pixel)
        cover = np.append(cover, np.zeros_like(dots.cover))  # a dot hides nothing
    if not len(pixel):
        return

    light = decode(flat.take(pixel))
    scenery = luminance(light[:, drawn:])
    front, showing = _layer(pixel, cover, batch.lines.range_m.take(batch.which), owner, flat.size)
    kept, presence = (each.take(batch.which).astype(np.float32) for each in (air.kept, air.presence))
    whole_light, whole_cover = (
        np.bincount(whole_shapes.owner, each, len(batch)) for each in (whole_shapes.light, whole_shapes.cover)
    )
    veil = air.veil(tint * whole_light / np.maximum(whole_cover, 1e-9), batch.which)
    change = (tint * kept).take(shapes.owner, axis=1)
    change *= shapes.light
    change += (veil.take(shapes.owner, axis=1) - light[:, :drawn]) * shapes.cover
    change *= (presence * batch.gain).astype(np.float32).take(shapes.owner) * showing[:drawn]
    light[:, :drawn] += change  # right for the front fragment of each pixel, and the others are not read again
    in_front = front == np.arange(len(front))
    (behind,) = (~in_front[:drawn]).nonzero()
    for channel, amount in zip(light, change.take(behind, axis=1), strict=True):
        np.add.at(channel, front.take(behind), amount)
    if batch.dotted:
        black = air.veil(np.zeros((3, len(batch))), batch.which)  # as each dot's haze shows it
        owners = whole_shapes.owner
        hazed = whole_shapes._replace(
            light=whole_shapes.light * kept.take(owners) + whole_shapes.cover * luminance(veil).take(owners)
        )
        now = luminance(light.take(front[drawn:], axis=1))
        lost = dot_opacities(batch, hazed, dots, scenery, now, luminance(black), presence) * showing[drawn:]
        left, mixed = np.ones(len(pixel), np.float32), np.zeros((4, len(pixel)), np.float32)
        np.multiply.at(left, front[drawn:], (1 - lost).astype(np.float32))
        for total, amount in zip(mixed, (lost, *(lost * black.take(dots.owner, axis=1))), strict=True):
            np.add.at(total, front[drawn:], amount.astype(np.float32))
        light *= left
        light += mixed[1:] * ((1 - left) / np.maximum(mixed[0], 1e-9))

    (shown,) = in_front.nonzero()
    del change  # with thousands of aircraft, the memory that a frame borrows costs time
    light = light.take(shown, axis=1)
    light.clip(0, 1, out=light)
    srgb = to_srgb(light)
    flat[pixel.take(shown)] = pack(srgb)
    light -= LINEAR_OF_BYTE.take(srgb)
    _repay(canvas, batch, np.bincount(owner.take(shown), luminance(light), len(batch)).astype(np.float32))


def _on_canvas(fragments: Fragments, batch: Batch, width_px: int) -> tuple[Fragments, Ints]:
    pixel, inside = batch.on_canvas(*fragments[:3], width_px)
    if inside.all():
        return fragments, pixel
    return Fragments._make(each[inside] for each in fragments), pixel[inside]


def _layer(pixel: Ints, cover: Floats, range_m: Floats, owner: Ints, canvas_px: int) -> tuple[Ints, Floats]:
    """For each fragment, the nearest one in its pixel, and the share of it that nearer ones leave room for."""
    front = np.arange(len(pixel))
    showing = np.ones(len(pixel), np.float32)
    claims = np.empty(canvas_px, np.int32)
    claims[pixel] = front
    last = claims.take(pixel)
    contested = last != front
    contested[last[contested]] = True
    (shared,) = contested.nonzero()
    if not len(shared):
        return front, showing

    # Positive floats sort as their bits do, and sorting values is several times faster than argsort.
    number = np.arange(len(range_m))
    rank = np.empty_like(number)
    rank[np.sort(range_m.astype(np.float32).view(np.int32).astype(np.int64) << 32 | number) & 0xFFFFFFFF] = number
    # A dot, having no cover, goes in front of its own shape.
    key = (pixel[shared] * len(rank) + rank[owner[shared]]) * 2 + (cover[shared] > 0)
    shared = shared[key.argsort()]
    place = pixel[shared]
    first = np.maximum.accumulate(np.append(False, place[1:] != place[:-1]) * np.arange(len(shared)))
    own = (cover[shared] * _ONE).astype(np.int64)
    nearer = own.cumsum() - own
    room = np.maximum(_ONE - nearer + nearer[first], 0)
    # Aircraft in one pixel lie side by side until it is full. A dot lies over the whole pixel.
    showing[shared] = np.where(nearer > nearer[first], np.minimum(room / np.where(own, own, _ONE), 1), 1)
    front[shared] = shared[first]
    return front, showing


def _repay(canvas: Ints, batch: Batch, owed: Floats) -> None:
    """Puts the luminance that rounding lost into each aircraft's middle pixel: green first, then the finer red."""
    x_px, y_px = np.floor(batch.centre_px).astype(np.intp)
    pixel, inside = batch.on_canvas(np.arange(len(batch)), x_px, y_px, canvas.shape[1])
    inside &= owed != 0
    flat, pixel, owed = canvas.reshape(-1), pixel[inside], owed[inside]
    light = decode(flat.take(pixel))
    most = light[1] * _MOST_REPAID
    owed = np.minimum(np.maximum(owed, -most), most)
    for channel in (1, 0):
        repaid = LINEAR_OF_BYTE.take(to_srgb(light[channel] + owed / LUMINANCE[channel]))
        owed = owed - (repaid - light[channel]) * LUMINANCE[channel]
        light[channel] = repaid
    flat[pixel] = pack(to_srgb(light))
