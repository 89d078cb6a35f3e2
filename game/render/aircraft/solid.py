"""Draws large aircraft face by face. Coverage is exact along each scan line, with several lines to a pixel."""

import numpy as np
import pygame

from ...core.arrays import Floats, Ints
from ..pixels import decode, encode, ramp
from ..projection import Projection
from .air import Air
from .scanline import SUBPIXELS, Changes, scan
from .shapes import AMBIENT, light_of, mesh_of, shapes_of

_Part = tuple[Floats, Floats]

# A lower aircraft gets more lines to a pixel, so that a wing seen edge-on is still crossed by several.
_DOUBLE_LINES_BELOW_PX = (320, 100, 28, 16, 8)
_AT_ONCE, _BLENDED_AT_ONCE_PX = 64, 16_000  # these bound the memory
_ONE = 1 << 13  # light and cover are whole numbers, so that running sums cancel exactly
_MOST_OPACITY = 50  # keeps those sums in 32 bits; a contrast gain this high has long since reached black


def draw_solid(pixels: Ints, origin_px: tuple[int, int], projection: Projection, which: Ints, air: Air) -> None:
    """Aircraft from the farthest to the nearest, into the part of the screen that starts at `origin_px`."""
    shapes = shapes_of(projection.lines, which, projection.model.coarse_beyond_m).tolist()
    for first in range(0, len(which), _AT_ONCE):
        chosen = zip(which.tolist()[first : first + _AT_ONCE], shapes[first : first + _AT_ONCE], strict=True)
        parts = [_faces(projection, index, shape, air) for index, shape in chosen]
        for (_, per_px), group in sorted(_grouped(parts, projection.model.aliased).items()):
            corners, paint = (np.concatenate(each, axis=-1) for each in zip(*group, strict=True))
            corners[1] *= per_px
            top = origin_px[1] * per_px
            line, x, face = scan(corners, range(top, top + len(pixels) * per_px), projection.screen.width_px)
            if len(x):
                x = (x + SUBPIXELS // 2 - 1) & -SUBPIXELS if projection.model.aliased else x  # only centres count
                x = np.minimum(np.maximum(x - origin_px[0] * SUBPIXELS, 0), pixels.shape[1] * SUBPIXELS)
                _fill(pixels, Changes((line - top) // per_px, x, face), (paint * _ONE + 0.5).astype(np.int32), per_px)


def _grouped(parts: list[_Part], aliased: bool) -> dict[tuple[int, int], list[_Part]]:
    """By layer and by lines to a pixel. One layer's aircraft share no pixel, so one scan draws each as if alone."""
    groups: dict[tuple[int, int], list[_Part]] = {}
    boxes: list[pygame.FRect] = []
    layers: list[int] = []
    for corners, paint in parts:
        box = pygame.FRect(-1e9, -1e9, 2e9, 2e9)
        if corners[2].min() > 0:
            places_px = (corners[:2] / corners[2]).reshape(2, -1)
            box = pygame.FRect(places_px.min(axis=1).tolist(), np.ptp(places_px, axis=1).tolist())
        per_px = 1 if aliased else 2 ** sum(box.height < height_px for height_px in _DOUBLE_LINES_BELOW_PX)
        box.inflate_ip(2, 2)
        layers.append(1 + max((layers[behind] for behind in box.collidelistall(boxes)), default=0))
        boxes.append(box)
        groups.setdefault((layers[-1], per_px), []).append((corners, paint))
    return groups


def _faces(projection: Projection, index: int, shape: int, air: Air) -> _Part:
    """Corners for `scan`, and (4, faces) of red, green, blue and cover, all times the aircraft's opacity."""
    lines, screen = projection.lines, projection.screen
    scene = lines.scene
    mesh, body_axes = mesh_of(scene.traffic.fleet.airframes, shape), scene.traffic.axes[index]
    from_eye = screen.to_pixels
    from_body = from_eye @ lines.camera.axes @ body_axes.T * projection.scale[index]
    corners = from_body @ mesh.faces_m.T.reshape(3, -1) + from_eye @ projection.centre_m[:, index, None]

    paint = np.ones((4, len(mesh.paint)))
    shaded = scene.haze_table.paint(mesh.paint).T * (AMBIENT + mesh.normals @ (body_axes @ light_of(scene)))
    paint[:3] = air.kept[index] * shaded + air.veil(shaded, np.full(len(mesh.paint), index))
    opacity = min(air.presence[index] * projection.treatment.contrast[index], _MOST_OPACITY)
    return corners.reshape(3, 4, -1), paint * opacity


def _fill(pixels: Ints, changes: Changes, paint: Ints, lines_per_px: int) -> None:
    """Sums the changes along each row. A pixel that holds some is mixed; the run after it is all one colour."""
    place = changes.line * (pixels.shape[1] * SUBPIXELS) + changes.x
    after = np.append(paint, np.zeros((4, 1), np.int32), axis=1).take(changes.face, axis=1)
    step = after.copy()
    step[:, 1:] -= after[:, :-1]
    if lines_per_px > 1:
        order = place.argsort(kind="stable")
        place, step = place.take(order), step.take(order, axis=1)
        after = step.cumsum(axis=1, dtype=np.int32)
    pixel = place // SUBPIXELS
    (last,) = np.append(pixel[1:] != pixel[:-1], True).nonzero()  # change in each pixel
    # This sum may wrap round, but the differences taken from it come out right.
    too_early = (step * (place & SUBPIXELS - 1).astype(np.int32)).cumsum(axis=1, dtype=np.int32).take(last, axis=1)
    too_early[:, 1:] -= too_early[:, :-1].copy()
    pixel, after = pixel.take(last), after.take(last, axis=1) * SUBPIXELS
    pixel = pixel[: len(pixel) - int(pixel[-1] == pixels.size)]  # a change at the very end has no pixel
    if not len(pixel):
        return
    flat, scale = pixels.reshape(-1), np.float32(1 / (_ONE * SUBPIXELS * lines_per_px))
    _blend(flat, pixel, (after - too_early)[:, : len(pixel)].astype(np.float32) * scale)

    length = np.append(pixel[1:], flat.size) - pixel - 1
    (run,) = ((length > 0) & (after[3, : len(pixel)] != 0)).nonzero()
    start, length, after = pixel.take(run) + 1, length.take(run), after.take(run, axis=1)
    if not len(run):
        return
    light = after.astype(np.float32) * scale
    if (sheer := after[3] != _ONE * SUBPIXELS * lines_per_px).any():
        (which,) = sheer.nonzero()
        for some in np.array_split(which, length[which].sum() // _BLENDED_AT_ONCE_PX + 1):
            _blend(flat, ramp(start[some], length[some]), light[:, some].repeat(length[some], axis=1))
        length[sheer] = 0
    # A mask made of runs is copied a run at a time, which is several times faster than an index.
    stretches = np.empty(2 * len(run) - 1, np.intp)
    stretches[::2], stretches[1::2] = length, start[1:] - start[:-1] - length[:-1]
    opaque = (np.arange(len(stretches)) & 1 == 0).repeat(stretches)
    flat[start[0] : start[0] + len(opaque)][opaque] = encode(light[:3]).repeat(length)


def _blend(flat: Ints, where: Ints, light: Floats) -> None:
    flat[where] = encode(decode(flat.take(where)) * (1 - light[3]) + light[:3])
