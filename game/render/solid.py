"""Draws large aircraft face by face. Coverage is exact along each scan line, with several lines to a pixel."""

import numpy as np

from ..arrays import Floats, Ints
from ..vision.sightings import Sightings
from .pixels import decode, encode, ramp
from .scanline import SUBPIXELS, Changes, scan
from .shapes import AMBIENT, light_of, mesh_of, shapes_of

_LINES_WANTED = 200  # down an aircraft, so that a wing seen edge-on is crossed by several
_MOST_LINES_PER_PX = 32
_ONE = 1 << 13  # light and cover are whole numbers, so that running sums cancel exactly
_MOST_OPACITY = 50  # keeps those sums in 32 bits; a contrast gain this high has long since reached black


def draw_solid(pixels: Ints, origin_px: tuple[int, int], sightings: Sightings, which: Ints) -> None:
    """Some aircraft that share one depth test, into the part of the screen that starts at `origin_px`."""
    shapes = shapes_of(sightings.lines, which, sightings.model.coarse_beyond_m).tolist()
    parts = [_faces(sightings, index, shape) for index, shape in zip(which.tolist(), shapes, strict=True)]
    corners, paint = (np.concatenate(each, axis=-1) for each in zip(*parts, strict=True))
    aliased, (left_px, top_px) = sightings.model.aliased, origin_px
    per_px = 1 if aliased else _lines_per_px(corners)
    corners[1] *= per_px
    line, x, face = scan(corners, range(top_px * per_px, (top_px + len(pixels)) * per_px), sightings.screen.width_px)
    if len(x):
        x = (x + SUBPIXELS // 2 - 1) & -SUBPIXELS if aliased else x  # so only each pixel's centre counts
        x = np.minimum(np.maximum(x - left_px * SUBPIXELS, 0), pixels.shape[1] * SUBPIXELS)
        _fill(pixels, Changes(line // per_px - top_px, x, face), (paint * _ONE + 0.5).astype(np.int32), per_px)


def _faces(sightings: Sightings, index: int, shape: int) -> tuple[Floats, Floats]:
    """Corners for `scan`, and (4, faces) of red, green, blue and cover, all times the aircraft's opacity."""
    lines, screen = sightings.lines, sightings.screen
    scene = lines.scene
    mesh, body_axes = mesh_of(scene.traffic.fleet.airframes, shape), scene.traffic.axes[index]
    from_eye = screen.projection
    from_body = from_eye @ lines.camera.axes @ body_axes.T * sightings.scale[index]
    corners = from_body @ mesh.faces_m.T.reshape(3, -1) + from_eye @ sightings.centre_m[:, index, None]

    paint = np.ones((4, len(mesh.paint)))
    paint[:3] = scene.haze_table.paint(mesh.paint).T * (AMBIENT + mesh.normals @ (body_axes @ light_of(scene)))
    opacity = min(lines.transmission[index] * sightings.treatment.contrast[index], _MOST_OPACITY)
    return corners.reshape(3, 4, -1), paint * opacity


def _lines_per_px(corners: Floats) -> int:
    if corners[2].min() <= 0:
        return 1
    height_px = float(np.ptp(corners[1] / corners[2]))
    return min(int(_LINES_WANTED / max(height_px, 1) + 1.3), _MOST_LINES_PER_PX)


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
        _blend(flat, ramp(start[sheer], length[sheer]), light[:, sheer].repeat(length[sheer], axis=1))
        length[sheer] = 0
    # A mask made of runs is copied a run at a time, which is several times faster than an index.
    stretches = np.empty(2 * len(run) - 1, np.intp)
    stretches[::2], stretches[1::2] = length, start[1:] - start[:-1] - length[:-1]
    opaque = (np.arange(len(stretches)) & 1 == 0).repeat(stretches)
    flat[start[0] : start[0] + len(opaque)][opaque] = encode(light[:3]).repeat(length)


def _blend(flat: Ints, where: Ints, light: Floats) -> None:
    flat[where] = encode(decode(flat.take(where)) * (1 - light[3]) + light[:3])
