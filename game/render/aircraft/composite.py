"""Lays fragments over the scenery: in linear light, with no ink lost to rounding."""

import numpy as np

from ...core.arrays import Floats, Ints, sort_order
from ...core.colour import LINEAR_OF_BYTE, LUMINANCE, luminance, to_srgb
from ..pixels import decode, encode, pack
from .batch import Batch, Fragments
from .dots import dot_fragments, lay_dots

_MOST_REPAID = 0.03  # of a pixel's light; an aircraft that lost more to rounding has ink to spare
_ONE = 1 << 20  # cover is summed in whole numbers, so that one pixel's sum cannot disturb the next
_FULL = 1.001  # of cover; under this, every aircraft in a pixel has room
_AT_ONCE = 1 << 14  # pixels, to stay in the processor's cache


def lay_fragments(canvas: Ints, batch: Batch, shapes: Fragments, entries: Ints, repaid_share: Floats) -> None:
    """Uses up those of some entries, and adds their dots. Rounding is made good to each by its `repaid_share`."""
    flat, width_px = canvas.reshape(-1), canvas.shape[1]
    (owner, _, _, light), pixel = _on_canvas(shapes, batch, width_px)
    drawn = len(pixel)
    if batch.dotted:  # a dot joins as a fragment that covers nothing, to find its pixel and what is in front of it
        dots, dot_pixel = _on_canvas(dot_fragments(batch, entries), batch, width_px)
        owner, pixel = np.append(owner, dots.owner), np.append(pixel, dot_pixel)
        light = np.append(light, np.zeros_like(dots.light), axis=1)
    if not len(pixel):
        return

    # Of the fragments in a pixel, the last is the host. It gathers the others, and is written after them.
    claims, number = np.empty(flat.size, np.int32), np.arange(len(pixel), dtype=np.int32)
    claims[pixel] = number
    host = claims.take(pixel)
    (guests,) = (host != number).nonzero()
    hosts = host.take(guests)
    weight, showing = batch.strength.take(owner), np.ones(len(pixel), np.float32)
    if len(guests):
        _crowd_out(showing, host, guests, light[3], owner, batch.range_m)
        weight *= showing
    light *= weight
    if len(guests):
        for channel, extra in zip(light, light.take(guests, axis=1), strict=True):
            np.add.at(channel, hosts, extra)
    behind = flat.take(pixel)
    parts = [slice(first, first + _AT_ONCE) for first in range(0, len(pixel), _AT_ONCE)]
    for part in parts:
        scenery = decode(behind[part])
        scenery *= 1 - light[3, part]
        light[:3, part] += scenery
    if batch.dotted:
        lay_dots(light[:3], host[drawn:], batch, shapes, dots, luminance(decode(behind[drawn:])), showing[drawn:])

    lost = light[3]  # which has served its turn
    for part in parts:
        wanted = light[:3, part].clip(0, 1)
        srgb = to_srgb(wanted)
        flat[pixel[part]] = pack(srgb)
        wanted -= LINEAR_OF_BYTE.take(srgb, mode="wrap")
        lost[part] = luminance(wanted)
    lost[guests] = 0
    owed = np.zeros(len(batch), np.float32)
    np.add.at(owed, owner, lost)
    _repay(canvas, batch, owed * repaid_share)


def _on_canvas(fragments: Fragments, batch: Batch, width_px: int) -> tuple[Fragments, Ints]:
    pixel, inside = batch.on_canvas(fragments.owner, fragments.x_px, fragments.y_px, width_px)
    if inside.all():
        return fragments, pixel
    (kept,) = inside.nonzero()
    return fragments.take(kept), pixel.take(kept)


def _crowd_out(showing: Floats, host: Ints, guests: Ints, cover: Floats, owner: Ints, range_m: Floats) -> None:
    """Sets the share of each fragment that nearer ones leave room for.

    Aircraft in one pixel lie side by side until it is full, and a dot lies over the whole of it. So only pixels that
    overflow or hold a dot need sorting.
    """
    wanted = np.where(cover > 0, cover, np.float32(_FULL))
    hosts = host.take(guests)
    np.add.at(wanted, hosts, wanted.take(guests))
    overflows = np.zeros(len(host), bool)
    overflows[hosts] = wanted.take(hosts) > _FULL
    (crowded,) = overflows.take(host).nonzero()
    if not len(crowded):
        return
    rank = np.empty(len(range_m), np.int64)
    rank[range_m.argsort(kind="stable")] = np.arange(len(rank))
    own = (cover.take(crowded) * _ONE).astype(np.int64)
    place = host.take(crowded).astype(np.int64)
    # By pixel, then nearest first, with a dot in front of its own shape.
    order = sort_order((place * len(rank) + rank.take(owner.take(crowded))) * 2 + (own > 0))
    own, place = own.take(order), place.take(order)
    nearer = own.cumsum() - own
    # `nearer` never falls, so its running maximum over the first fragments of pixels is that of the latest one.
    nearer -= np.maximum.accumulate(nearer * np.append(True, place[1:] != place[:-1]))
    room = np.maximum(_ONE - nearer, 0)
    showing[crowded.take(order)] = np.where(nearer > 0, np.minimum(room / np.where(own, own, _ONE), 1), 1)


def _repay(canvas: Ints, batch: Batch, owed: Floats) -> None:
    """Puts the luminance that rounding lost into each aircraft's middle pixel: green first, then the finer red."""
    (entries,) = owed.nonzero()
    x_px, y_px = np.floor(batch.centre_px.take(entries, axis=1)).astype(np.int32)
    pixel, inside = batch.on_canvas(entries, x_px, y_px, canvas.shape[1])
    flat, pixel, owed = canvas.reshape(-1), pixel[inside], owed.take(entries[inside])
    light = decode(flat.take(pixel))
    most = light[1] * _MOST_REPAID
    owed = np.minimum(np.maximum(owed, -most), most)
    for channel in (1, 0):
        repaid = LINEAR_OF_BYTE.take(to_srgb(light[channel] + owed / LUMINANCE[channel]))
        owed = owed - (repaid - light[channel]) * LUMINANCE[channel]
        light[channel] = repaid
    flat[pixel] = encode(light)
