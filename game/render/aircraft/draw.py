"""This module draws a batch of aircraft, choosing a rasteriser for each by its width on the screen."""

from functools import partial

import numpy as np

from ...core.arrays import Bools, Floats, Ints, clip
from ...models.model import MAX_DOT_PX
from ..draw_list import DrawList
from .batch import Batch, Fragments
from .composite import Layer, composite_glint, composite_layer, draw_behind_trails
from .faces import project_faces
from .glints import Glints, find_glints
from .patch_cache import PatchCache
from .patches import MAX_WIDTHS_PX
from .spans import SPANS_FROM_PX, rasterise_spans
from .splat import splat
from .sprites import AircraftSprites
from .supersampling import supersample

# Between these widths, an aircraft is drawn from both faces and patches and cross-faded, to hide the switch.
FACES_FROM_PX = 45
PATCHES_TO_PX = MAX_WIDTHS_PX[-1]


def crop_padding_px(draw_list: DrawList) -> int:
    """Return the greatest distance over which scenery can affect an aircraft's pixel. Crops are padded by this much.

    Error diffusion, which applies only to patches, moves error from any of an aircraft's pixels to its centre pixel.
    Any of those pixels may lie under a dot, whose darkness depends on the scenery under the whole dot, and a soft dot
    is twice its nominal size across. A dot also depends on its aircraft's ink, but that needs no padding because it
    is counted outside the canvas too.
    """
    diffusion_px = PATCHES_TO_PX // 2 + 2
    return diffusion_px + (2 * MAX_DOT_PX if draw_list.dot_opacity.any() else 0)


def draw_aircraft(
    canvas: Ints, batch: Batch, cache: PatchCache, draft: bool = False, sprites: AircraftSprites | None = None
) -> None:
    """Draw every aircraft of the batch onto the canvas. Only a draft picture is drawn from the `sprites`.

    Aircraft large enough for the span rasteriser are drawn from far to near (the painter's algorithm). All the smaller
    aircraft that lie between two of them in depth are composited together as one layer.
    """
    if sprites and not draft:
        sprites.look_ahead(batch, cache)
    patch_share = _patch_share(batch)
    uses_spans = batch.width_px > SPANS_FROM_PX
    needs_fragments = ~uses_spans
    glints = find_glints(batch)
    small = Layer(~uses_spans, [], [], glints and glints.where(~uses_spans))
    if sprites and draft and (drawn := sprites.draw(batch, cache, canvas.shape[1])):
        needs_fragments[drawn.entries] = False
        patch_share[drawn.entries] = 0
        small.fragments.extend(drawn.fragments)
        small.opaque.extend(drawn.opaque)
    small.fragments[:0] = _rasterise(batch, needs_fragments.nonzero()[0], patch_share, cache, draft)

    # A moving picture need not match other crops to the byte, so aircraft outside it need not split it into layers.
    depth_layer = _depth_layers(batch, uses_spans, whole_screen=not (sprites and draft))
    if depth_layer is None:
        composite_layer(canvas, batch, small, patch_share)
        return
    small_layers = set(depth_layer[small.members].tolist())
    for number in sorted(set(depth_layer.tolist())):
        in_layer = depth_layer == number
        if number in small_layers:
            layer = small if len(small_layers) == 1 else small.where(small.members & in_layer)
            composite_layer(canvas, batch, layer, patch_share)
        for entry in (uses_spans & in_layer).nonzero()[0].tolist():
            glint = glints and glints.where(np.arange(len(batch)) == entry)
            draw_behind_trails(canvas, batch, entry, partial(_draw_by_spans, canvas, batch, entry, cache, glint))


def _draw_by_spans(canvas: Ints, batch: Batch, entry: int, cache: PatchCache, glint: Glints | None) -> None:
    meshes = cache.meshes(batch.airframes, batch.shape[entry : entry + 1])
    rasterise_spans(canvas, batch, entry, project_faces(batch, np.array([entry]), meshes))
    if glint:
        composite_glint(canvas, batch, glint)


def _patch_share(batch: Batch) -> Floats:
    """Return the weight, from 0 to 1, with which each aircraft of the batch is drawn from patches instead of faces."""
    share = clip((PATCHES_TO_PX - batch.width_px) / (PATCHES_TO_PX - FACES_FROM_PX), 0, 1).astype(np.float32)
    return share * ~batch.aliased if batch.any_aliased else share


def _rasterise(batch: Batch, entries: Ints, patch_share: Floats, cache: PatchCache, draft: bool) -> list[Fragments]:
    """Rasterise the aircraft at the batch indices `entries` by splatting, by supersampling, or by a mix of both.

    `patch_share` gives the weight of splatting for each aircraft of the batch.
    """
    parts = list[Fragments]()
    face_share = 1 - patch_share
    if len(small := entries[patch_share.take(entries) > 0]):
        parts, unmeasured = splat(batch, small, cache, draft)
        face_share[unmeasured] = 1
    if len(large := entries[face_share.take(entries) > 0]):
        by_faces = list(supersample(batch, large, cache))
        if face_share.take(large).min() < 1:
            for group, share in ((parts, patch_share), (by_faces, face_share)):
                for part in group:
                    np.multiply(part.light, share.take(part.owner), out=part.light)
        parts += by_faces
    return parts


def _depth_layers(batch: Batch, uses_spans: Bools, whole_screen: bool) -> Ints | None:
    """Return, for each aircraft of the batch, the number of span-rasterised aircraft behind it: its depth layer.

    Return None if no aircraft is span-rasterised. With `whole_screen`, those outside the rectangle being drawn count
    too, so that every crop of a screen has the same layers.
    """
    if not (whole_screen or uses_spans.any()):
        return None
    layers = None
    for number, (draw_list, *_) in enumerate(batch.crops):
        in_crop = batch.crop == number
        ranges_m = _span_ranges_m(draw_list, batch) if whole_screen else batch.range_m[uses_spans & in_crop]
        if len(ranges_m):
            ranges_m.sort()
            layers = np.zeros(len(batch), np.intp) if layers is None else layers
            layers[in_crop] = len(ranges_m) - ranges_m.searchsorted(batch.range_m[in_crop], "right")
    return layers


def _span_ranges_m(draw_list: DrawList, batch: Batch) -> Floats:
    """Return the ranges of the aircraft anywhere on the screen that are wide enough for the span rasteriser."""
    placement = draw_list.placement
    wide = (placement.radius_px > SPANS_FROM_PX / 2) & (batch.air.visible_share > 0)
    if wide.any():
        wide &= draw_list.screen.in_frustum(placement, (0, 0, *draw_list.screen.size_px), MAX_DOT_PX)
    return placement.range_m[wide]
