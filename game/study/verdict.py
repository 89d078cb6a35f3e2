"""Whether an aircraft can be seen where it is now, against whatever lies behind it."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pygame

from ..eye.observer import aspect_margin, element_arcmin, real_margin
from ..optics.camera import Camera
from ..optics.haze import HazeMode
from ..render.aircraft.air import Air
from ..render.pixels import decode, encode
from ..render.projection import Projection
from ..render.renderer import Quality
from ..world.haze_table import KOSCHMIEDER
from .photometry import Job, read, silhouette
from .specimen import Specimen

_SAMPLE_PX = 8  # the side of the square of scenery that counts as the background


class Verdict(NamedTuple):
    real_sees: bool
    real_reads: bool
    you_see: bool
    you_read: bool


def judge(specimen: Specimen, projection: Projection, index: int, slice_ms: float) -> Job[Verdict]:
    """If each eye turned to the aircraft, of which the specimen is a copy."""
    lines, model, screen = projection.lines, projection.model, projection.screen
    camera, airlight = (
        Camera(lines.camera.position_m, specimen.eye_axes),
        int(encode(Air.outdoors(projection.draw_list).airlight[:, index])),
    )
    specimen, in_real_air = (
        replace(specimen, background=_background(specimen, projection, camera, mode), airlight=airlight)
        for mode in (lines.haze_mode, "smooth")
    )
    range_m = projection.inputs.range_m[index, None]
    yield
    kept = math.exp(-KOSCHMIEDER * range_m[0] * specimen.layer_share / specimen.weather.visibility_m)
    area_m2, contrast = silhouette(in_real_air, kept=kept)
    margin = real_margin(area_m2, contrast * lines.cloud_clear[index], range_m, math.inf, in_real_air.brightness)
    real_sees, real_reads = bool(margin[0] >= 1), bool(aspect_margin(area_m2 / range_m**2)[0] >= 1)
    yield
    seen = specimen.sight(model, screen, range_m)
    seen.draw_list = replace(seen.draw_list, clear=lines.cloud_clear[index, None], haze_row=lines.haze_row[index, None])
    drawn_m2 = silhouette(specimen, bool(range_m[0] > model.coarse_beyond_m)).area_m2 * seen.scale**2
    you_read = bool(aspect_margin(drawn_m2 / range_m**2, element_arcmin(screen))[0] >= 1)
    readings = yield from read(specimen, seen, np.array([0]), slice_ms)
    you_see = bool(readings.margin[0] >= 1)
    return Verdict(real_sees, real_sees and real_reads, you_see, you_see and you_read)


def _background(specimen: Specimen, projection: Projection, camera: Camera, haze_mode: HazeMode) -> int:
    """The mean pixel of the scenery in the middle of a camera's view."""
    screen, drawn = projection.screen, projection.draw_list.rows(np.zeros(0, np.intp))
    drawn = replace(drawn, vista=replace(drawn.vista, camera=camera, haze_mode=haze_mode), cockpit_axes=None)
    box = (screen.width_px - _SAMPLE_PX) // 2, (screen.height_px - _SAMPLE_PX) // 2, _SAMPLE_PX, _SAMPLE_PX
    pixels = pygame.surfarray.array2d(
        specimen.renderer.draw([(drawn, pygame.Rect(box).clip((0, 0), screen.size_px))], Quality())[0]
    ).astype(np.uint32)
    return int(encode(np.maximum(decode(pixels.ravel()).mean(axis=1), 1e-3)))  # never black, to divide by
