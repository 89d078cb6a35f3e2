"""The area that small aircraft cover in each pixel, all in one batch, from their patches."""

from functools import cache
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..vision.sightings import Sightings
from ..world.colour import LUMINANCE
from .patches import COUNTS, PAIRS, PatchBank, patch_bank
from .shapes import AMBIENT, light_of, shapes_of

# The widest aircraft that each level of detail draws, with patches of about a pixel. The last is a stretch of the
# finest level, for aircraft that still wear a dot.
WIDEST_PX = np.array([1, 3, 6, 12, 24, 48])
_FAINTEST = 1e-5
_BATCH = 1 << 17  # array elements at a time, to stay in the processor's cache


class Fragments(NamedTuple):
    """One entry for each pixel that an aircraft touches."""

    owner: Ints  # into the aircraft asked for
    x_px: Ints
    y_px: Ints
    cover: Floats  # the share of the pixel
    light: Floats  # luminance times cover


class Splats(NamedTuple):
    fragments: Fragments
    tint: Floats  # (3, aircraft): its mean colour at a luminance of 1


class _Poses(NamedTuple):
    """One row for each aircraft."""

    shape: Ints
    slots: Ints
    weights: Floats  # (aircraft, 1, 4), in px² for each m²
    shading: Floats  # (aircraft, 1, 4): ambient, then the light in body axes
    to_px: Floats  # (aircraft, 2, 3): from body metres
    to_spread: Floats  # (aircraft, 2, 6): from a covariance to the squared sides of the box that has it
    centre_px: Floats  # (aircraft, 2)


def splat(sightings: Sightings, which: Ints, tier: Ints) -> Splats:
    """For aircraft in order of `tier`, their index into WIDEST_PX."""
    scene = sightings.lines.scene
    bank = patch_bank(scene.traffic.fleet.airframes, scene.haze_table)
    poses = _pose(sightings, which, bank)
    starts = tier.searchsorted(np.arange(len(WIDEST_PX) + 1)).tolist()
    parts = []
    for number, widest_px in enumerate(WIDEST_PX.tolist()):
        level = min(number, len(COUNTS) - 1)
        at_once = _BATCH // ((widest_px + 2) * max(COUNTS[level], 8))
        for first in range(starts[number], starts[number + 1], at_once):
            batch = slice(first, min(first + at_once, starts[number + 1]))
            parts.append(_cover(_Poses._make(each[batch] for each in poses), bank, level, widest_px, first))
    paint = (poses.weights @ bank.paint.take(poses.slots, axis=0))[:, 0].T
    luminance = paint[0] * LUMINANCE[0] + paint[1] * LUMINANCE[1] + paint[2] * LUMINANCE[2]
    return Splats(Fragments(*map(np.concatenate, zip(*parts, strict=True))), paint / np.maximum(luminance, 1e-30))


def _pose(sightings: Sightings, which: Ints, bank: PatchBank) -> _Poses:
    lines = sightings.lines
    directions = np.concatenate([lines.camera.axes, light_of(lines.scene)[None]])
    # The eye's three axes and the light, each as (3, aircraft) in body axes.
    in_body = np.einsum("kw,nbw->kbn", directions, lines.scene.traffic.axes.take(which, axis=0), order="C")
    right_m, ahead_m, up_m = sightings.centre_m.take(which, axis=1)
    x, y = right_m / ahead_m, up_m / ahead_m
    right, ahead, up, light = in_body
    to_eye = -(ahead + x * right + y * up)
    in_body[:, 0] *= np.copysign(1, to_eye[0])  # seen from the left, it is its own mirror image
    to_eye[0] = np.abs(to_eye[0])

    shape = shapes_of(sightings, which)
    slots, weights = bank.look_up(shape, to_eye)
    px_per_m = sightings.px_per_m[which] * sightings.scale[which]
    to_px = (np.array([right - x * ahead, y * ahead - up]) * px_per_m).astype(np.float32)
    stretch = np.sqrt(1 + x * x + y * y)  # away from the axis, perspective draws things longer
    shading = np.full((len(which), 1, 4), AMBIENT, np.float32)
    shading[:, 0, 1:] = light.T
    return _Poses(
        shape=shape,
        slots=slots,
        weights=(weights * (px_per_m * px_per_m * stretch)[:, None]).astype(np.float32, order="C")[:, None],
        shading=shading,
        to_px=to_px.transpose(2, 0, 1).copy(),
        to_spread=(12 * to_px[:, PAIRS[0]] * to_px[:, PAIRS[1]]).transpose(2, 0, 1).copy(),
        centre_px=np.array([sightings.x_px[which], sightings.y_px[which]]).T,
    )


@cache
def _edges_px(side: int) -> Floats:
    """Of the pixels in a tile. The outer ones are far away, so that no area can be lost."""
    return np.array([-1e6, *range(1, side), 1e6], np.float32).reshape(-1, 1, 1, 1)


def _cover(poses: _Poses, bank: PatchBank, level: int, widest_px: int, first: int) -> Fragments:
    """Each patch becomes a box of its own width and height, which shares its area among the pixels under it."""
    count, side = len(poses.shape), widest_px + 1
    seen = (poses.weights @ bank.seen[level].take(poses.slots, axis=0)).reshape(count, 5, -1)
    seen[:, 1:2] = poses.shading @ seen[:, 1:]
    layout = bank.layout[level].take(poses.shape, axis=0)
    corner_px = np.floor(poses.centre_px - widest_px / 2)
    middle_px = poses.to_px @ layout[:, :3] + (poses.centre_px - corner_px).astype(np.float32)[:, :, None]
    before = _edges_px(side) - middle_px  # (edge, aircraft, x or y, patch)
    before *= 1 / np.sqrt(np.abs(poses.to_spread @ layout[:, 3:]) + 1e-6)
    before.clip(-0.5, 0.5, out=before)
    columns, rows = (before[1:] - before[:-1]).transpose(2, 1, 0, 3)
    tiles = (seen[:, :2, None] * rows[:, None]).reshape(count, 2 * side, -1) @ columns.transpose(0, 2, 1)

    tiles = tiles.reshape(count, 2, -1)
    if level > 1 and tiles[:, 0].max() > 1:
        _level_off(tiles)
    (touched,) = (tiles[:, 0] > _FAINTEST).ravel().nonzero()
    owner = touched // (side * side)
    cell = touched - owner * (side * side)
    row = cell // side
    left_px, top_px = corner_px.astype(np.intp).T
    touched += owner * (side * side)
    return Fragments(
        owner + first,
        left_px[owner] + cell - row * side,
        top_px[owner] + row,
        tiles.take(touched),
        tiles.take(touched + side * side),
    )


def _level_off(tiles: Floats) -> None:
    """Boxes overlap here and there. Cover past a whole pixel goes to the part-covered ones, which lack it."""
    cover = tiles[:, 0]
    capped = np.minimum(cover, 1)
    room = capped * capped * (1 - capped)
    excess = (cover - capped).sum(axis=1) / (room.sum(axis=1) + 1e-9)
    tiles *= ((capped + room * np.minimum(excess, 1)[:, None]) / (cover + 1e-30))[:, None]
