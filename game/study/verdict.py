"""Whether an aircraft can be seen where it is now, from the pictures with and without it."""

import math
from dataclasses import replace
from functools import partial
from typing import Literal, NamedTuple

import numpy as np
import pygame

from ..core.arrays import Floats, Ints
from ..eye import aspect_margin, detect, sub_pixel_offsets_px
from ..optics.camera import Camera, heading_and_pitch_deg
from ..optics.haze import HazeMode
from ..optics.sightlines import Sightlines
from ..render.aircraft.draw import PATCHES_TO_PX
from ..render.draw_list import DrawList
from ..render.pixels import pixels_of
from ..render.projection import Projection
from ..render.renderer import Easel, Quality, Renderer
from ..world.clouds import clear_share
from .hiding import Hider, hidden_by
from .jobs import Job
from .stage import REVERSED, moved
from .viewer import FINER, WIDEST_PX, Viewer, background_light, coarsening, player, real_pilot, widths_px, with_change

Cause = Literal["too small", "haze", "cloud", "ground clutter", "cockpit", "aircraft"]

_HURRIED_ARCMIN = 60  # one slice of work on a wider aircraft could cost a frame
_PLAIN = 2  # a margin that leaves no doubt
_NEAR_THE_HORIZON = 0.02  # the sine of the highest elevation at which the ground can mask
_PAST_ANY_CLOUD = 1e4  # times the range


class Seeing(NamedTuple):
    """A margin is contrast over threshold, so 1 is just enough."""

    margin: float
    aspect_margin: float
    lost_to: Cause | None  # None if it is seen

    @property
    def sees(self) -> bool:
        return self.margin >= 1

    @property
    def reads(self) -> bool:
        return self.aspect_margin >= 1


class Verdict(NamedTuple):
    real: Seeing
    you: Seeing
    hidden_by: Hider | None  # on the player's screen


def judge(projection: Projection, index: int, renderer: Renderer, quality: Quality) -> Job[Verdict]:
    """For one of `projection.lines.others`. Off the screen, it is judged as if the view turned to it.

    In a hurried picture, an aircraft that is plain even when shrunk to 1° is given those lower margins.
    """
    lines, you, pilot = projection.lines, player(projection.model, projection.screen), real_pilot()
    shown = projection if projection.on_screen[index] else _turned(lines, index, you, lines.haze_mode)
    finest = Quality(coarseness=-1, hurried=quality.hurried)  # scenery in single pixels
    yours = yield from _seeing(you, shown, index, renderer, quality)
    real = yield from _seeing(pilot, _turned(lines, index, pilot, "smooth"), index, renderer, finest)
    return Verdict(real, yours, None if yours.sees else hidden_by(projection, np.array([index]))[0])


def _turned(lines: Sightlines, index: int, viewer: Viewer, haze_mode: HazeMode) -> Projection:
    axes = Camera.looking(lines.camera.position_m, *heading_and_pitch_deg(lines.offset_m[index])).axes
    return Projection(Sightlines(lines.scene, replace(lines.camera, axes=axes), haze_mode), viewer.screen, viewer.model)


def _seeing(viewer: Viewer, projection: Projection, index: int, renderer: Renderer, quality: Quality) -> Job[Seeing]:
    look = partial(_look, viewer, projection, index, renderer, replace(quality, hurried=False))
    if quality.hurried and widths_px(projection.draw_list)[index] * viewer.pixel_arcmin > _HURRIED_ARCMIN:
        seeing = yield from look(_HURRIED_ARCMIN)
        if seeing.aspect_margin >= _PLAIN or seeing.margin == 0:
            return seeing
    return (yield from look(math.inf))


def _look(
    viewer: Viewer, projection: Projection, index: int, renderer: Renderer, quality: Quality, widest_arcmin: float
) -> Job[Seeing]:
    drawn, screen, easel = projection.draw_list, projection.screen, Easel()
    width_px = float(widths_px(drawn)[index])
    if not viewer.real:
        width_px = min(width_px, max(screen.size_px))
    if (coarser := coarsening(width_px)) > 1:
        across_px, down_px = (side_px if viewer.real else math.ceil(side_px / coarser) for side_px in screen.size_px)
        fov_deg = 2 * math.degrees(math.atan(across_px / 2 * coarser / screen.focal_px))
        screen = replace(screen, width_px=across_px, height_px=down_px, fov_deg=fov_deg)
        drawn = replace(drawn, screen=screen, dot_px=drawn.dot_px / coarser)
    half_px = max(min(width_px / coarser, WIDEST_PX) / 2, drawn.dot_px[index]) + 2
    half_px = math.ceil(half_px) + viewer.surround_px(coarser)
    x_px, y_px = int(drawn.placement.x_px[index]), int(drawn.placement.y_px[index])
    crop = pygame.Rect(x_px - half_px, y_px - half_px, 2 * half_px + 1, 2 * half_px + 1).clip((0, 0), screen.size_px)

    pictures = partial(_pictures, renderer, quality, easel)
    before, after = (yield from pictures(crop, drawn.without(index), drawn))[:, None]
    without = background_light(before)
    shrunk = min(widest_arcmin / (width_px * viewer.pixel_arcmin), 1)
    yield
    stimulus = viewer.stimulus(with_change(without, before, after), without, coarser * shrunk)
    yield
    seen = detect(stimulus, viewer.eye)
    margin, aspect = float(seen.margin[0]), 0.0
    if margin > 0:
        per_side, only = viewer.per_side(width_px), (np.arange(len(drawn.scale)) == index)[:, None]
        both = drawn, replace(drawn, axes=np.where(only[..., None], drawn.axes * REVERSED, drawn.axes))
        if viewer.real and width_px <= PATCHES_TO_PX:
            inner = crop.inflate(-2 * viewer.surround_px(1), -2 * viewer.surround_px(1))
            fine = [replace(each, screen=viewer.finer().screen) for each in (drawn.without(index), *both)]
            corner_px = (np.array(inner.topleft) - np.array(screen.size_px) // 2) * FINER + np.array(
                screen.size_px
            ) // 2
            tiles = yield from pictures(
                pygame.Rect(corner_px.tolist(), (inner.width * FINER, inner.height * FINER)), *fine
            )
            light = without.repeat(2, axis=1)
            top, left = inner.top - crop.top, inner.left - crop.left
            light[..., top : top + inner.height, left : left + inner.width] += _mean_change(tiles[:1], tiles[1:])
        else:
            views = (moved(each, only * offset_px) for each in both for offset_px in sub_pixel_offsets_px(per_side))
            light = with_change(without, before, (yield from pictures(crop, *views)))
        yield
        posed, backward = np.split(light, 2, axis=1)
        aspect = float(aspect_margin(replace(stimulus, with_aircraft=posed), backward, per_side, viewer.eye)[0])
    yield
    cause = None if margin >= 1 else _cause(projection, index, margin, float(seen.uncluttered_margin[0]))
    return Seeing(margin, min(aspect, margin), cause)


def _pictures(renderer: Renderer, quality: Quality, easel: Easel, crop: pygame.Rect, *lists: DrawList) -> Job[Ints]:
    tiles = []
    for each in lists:
        yield
        tiles.append(pixels_of(renderer.draw([(each, crop)], quality, easel)[0]) & 0xFFFFFF)
    yield
    return np.array(tiles)


def _mean_change(before: Ints, after: Ints) -> Floats:
    """Of light, over each square of FINER by FINER pixels."""
    count, rows, columns = after.shape
    change = with_change(np.zeros(1), before, after)
    return np.asarray(change.reshape(3, count, rows // FINER, FINER, columns // FINER, FINER).mean(axis=(3, 5)))


def _cause(projection: Projection, index: int, margin: float, uncluttered: float) -> Cause:
    """Whatever covers it, or else the first thing without which it would be seen."""
    if hider := hidden_by(projection, np.array([index]), wholly=False)[0]:
        return hider
    lines = projection.lines
    scene, eye_m, offset_m = lines.scene, lines.camera.position_m, lines.offset_m[index]
    if uncluttered >= 1:
        if clear_share(scene.weather, scene.scenery.seed, eye_m, eye_m + _PAST_ANY_CLOUD * offset_m[None])[0] < 0.5:
            return "cloud"
        if offset_m[2] < _NEAR_THE_HORIZON * lines.range_m[index]:
            return "ground clutter"
    if margin >= lines.cloud_clear[index]:
        return "cloud"
    return "haze" if margin >= lines.transmission[index] else "too small"
