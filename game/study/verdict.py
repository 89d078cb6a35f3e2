"""Whether an aircraft can be seen where it is now, against whatever lies behind it."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pygame

from ..render.backdrop import Backdrop, Blocks, Look
from ..render.pixels import decode, encode
from ..vision.camera import Camera
from ..vision.observer import aspect_margin, element_arcmin
from ..vision.sightings import Sightings, Sightlines
from .photometry import Job, read, silhouette
from .prediction import real_detection
from .specimen import Specimen

_SAMPLE_PX = 8  # the side of the square of scenery that counts as the background


class Verdict(NamedTuple):
    real_sees: bool
    real_reads: bool
    you_see: bool
    you_read: bool


def judge(specimen: Specimen, sightings: Sightings, index: int, slice_ms: float) -> Job[Verdict]:
    """If each eye turned to the aircraft, of which the specimen is a copy."""
    lines, model, screen = sightings.lines, sightings.model, sightings.screen
    specimen = replace(specimen, background=_background(sightings, Camera(lines.camera.position_m, specimen.eye_axes)))
    range_m = sightings.inputs.range_m[index, None]
    yield
    real_sees = bool(real_detection(specimen, range_m)[0] * lines.cloud_clear[index] >= 1)
    real_reads = bool(aspect_margin(silhouette(specimen).area_m2 / range_m**2)[0] >= 1)
    yield
    seen = specimen.sight(model, screen, range_m)
    seen.lines.transmission = lines.transmission[index, None]
    drawn_m2 = silhouette(specimen, bool(range_m[0] > model.coarse_beyond_m)).area_m2 * seen.scale**2
    you_read = bool(aspect_margin(drawn_m2 / range_m**2, element_arcmin(screen))[0] >= 1)
    readings = yield from read(specimen, seen, np.array([0]), slice_ms)
    you_see = bool(readings.margin[0] >= 1)
    return Verdict(real_sees, real_sees and real_reads, you_see, you_see and you_read)


def _background(sightings: Sightings, camera: Camera) -> int:
    """The mean pixel of the scenery in the middle of a camera's view."""
    screen, lines = sightings.screen, Sightlines(sightings.lines.scene, camera, sightings.lines.haze_mode)
    box = (screen.width_px - _SAMPLE_PX) // 2, (screen.height_px - _SAMPLE_PX) // 2, _SAMPLE_PX, _SAMPLE_PX
    pixels = np.empty((_SAMPLE_PX, _SAMPLE_PX), np.uint32)
    Backdrop().draw(pixels, box, lines, Blocks.covering(pygame.Rect(box), screen, Look()), textured=True)
    return int(encode(np.maximum(decode(pixels.ravel()).mean(axis=1), 1e-3)))  # never black, to divide by
