"""The part of the game's picture that holds one aircraft, drawn in the ways that the eye needs."""

import math
from dataclasses import replace

import numpy as np
import pygame

from ..core.arrays import Floats, Ints
from ..core.jobs import Job
from ..eye import sub_pixel_offsets_px
from ..models.model import MAX_DOT_PX
from ..render.aircraft.draw import PATCHES_TO_PX
from ..render.draw_list import DrawList
from ..render.pixels import pixels_of
from ..render.renderer import Quality, Renderer, RenderTarget
from .stimulus import REVERSED, moved
from .viewer import FINER, WIDEST_PX, Viewer, background_light, coarsening, widths_px, with_change

_BACKDROP = 4  # times as wide as the aircraft, from which another is its background and not its companion


class Cutout:
    def __init__(self, viewer: Viewer, drawn: DrawList, index: int, renderer: Renderer, quality: Quality) -> None:
        screen = drawn.screen
        width_px = float(widths_px(drawn)[index])
        self.width_px = width_px if viewer.real else min(width_px, max(screen.size_px))
        self.per_side, self.coarser = viewer.per_side(self.width_px), coarsening(self.width_px)
        if (coarser := self.coarser) > 1:
            across_px, down_px = (side if viewer.real else math.ceil(side / coarser) for side in screen.size_px)
            fov_deg = 2 * math.degrees(math.atan(across_px / 2 * coarser / screen.focal_px))
            screen = replace(screen, width_px=across_px, height_px=down_px, fov_deg=fov_deg)
            drawn = replace(drawn, screen=screen, dot_px=drawn.dot_px / coarser)
        half_px = max(min(self.width_px / coarser, WIDEST_PX) / 2, drawn.dot_px[index]) + 2
        half_px = math.ceil(half_px) + viewer.surround_px(coarser)
        left_px = int(drawn.placement.x_px[index]) - half_px
        top_px = int(drawn.placement.y_px[index]) - half_px
        self._box = pygame.Rect(left_px, top_px, 2 * half_px + 1, 2 * half_px + 1).clip((0, 0), screen.size_px)
        (near,) = (
            screen.in_frustum(drawn.placement, (*self._box.topleft, *self._box.size), MAX_DOT_PX) & (drawn.clear > 0)
        ).nonzero()
        self.others: Ints = near[near != index]
        self._viewer = viewer
        self._drawn = drawn
        self._index = index
        self._renderer = renderer
        self._quality = quality
        self._easel = RenderTarget()

    def without_and_with(self) -> Job[tuple[Ints, Floats, Floats]]:
        """Its pixels without the aircraft, the light of its background, and that plus what the aircraft changes.

        Companions may cover it, but are left out of the background: a wingman draws the eye, and is not clutter.
        """
        drawn = self._drawn
        widths = widths_px(self._drawn)
        lists = [drawn.without(self._index), drawn]
        if len(companions := self.others[widths[self.others] < _BACKDROP * widths[self._index]]):
            lists.append(lists[0].without(companions))
        tiles = (yield from self._pictures(self._box, *lists))[:, None]
        # Fitted to just the surround of what shows, which is all that a screenshot of this picture could tell.
        changed = tiles[0, 0] != tiles[1, 0]
        surround_px = self._viewer.surround_px(self.coarser)
        rows, columns = (
            slice(max(marked.argmax() - surround_px, 0), len(marked) - marked[::-1].argmax() + surround_px)
            for marked in (changed.any(axis=1), changed.any(axis=0))
        )
        without = background_light(tiles[2 if len(companions) else 0], (rows, columns))
        return tiles[0], without, with_change(without, tiles[0], tiles[1])

    def both_ways(self, before: Ints, without: Floats) -> Job[list[Floats]]:
        """The light with the aircraft as posed, and reversed. `before` and `without` are its background's."""
        drawn = self._drawn
        viewer = self._viewer
        box = self._box
        only = (np.arange(len(drawn.scale)) == self._index)[:, None]
        both = drawn, replace(drawn, axes=np.where(only[..., None], drawn.axes * REVERSED, drawn.axes))
        if viewer.real and self.width_px <= PATCHES_TO_PX:
            inner = box.inflate((-2 * viewer.surround_px(1),) * 2)
            middle_px = np.array(drawn.screen.size_px) // 2
            corner_px = (inner.topleft - middle_px) * FINER + middle_px
            fine_box = pygame.Rect(corner_px.tolist(), (inner.width * FINER, inner.height * FINER))
            fine = [replace(each, screen=viewer.finer().screen) for each in (drawn.without(self._index), *both)]
            tiles = yield from self._pictures(fine_box, *fine)
            light = without.repeat(2, axis=1)
            left, top = inner.move(-box.left, -box.top).topleft
            light[..., top : top + inner.height, left : left + inner.width] += _mean_change(tiles[:1], tiles[1:])
        else:
            offsets_px = sub_pixel_offsets_px(self.per_side)
            views = (moved(each, only * offset_px) for each in both for offset_px in offsets_px)
            light = with_change(without, before, (yield from self._pictures(box, *views)))
        yield
        return np.split(light, 2, axis=1)

    def _pictures(self, box: pygame.Rect, *lists: DrawList) -> Job[Ints]:
        tiles = []
        for each in lists:
            yield
            tiles.append(pixels_of(self._renderer.draw([(each, box)], self._quality, self._easel)[0]) & 0xFFFFFF)
        yield
        return np.array(tiles)


def _mean_change(before: Ints, after: Ints) -> Floats:
    """Of light, over each square of FINER by FINER pixels."""
    count, rows, columns = after.shape
    change = with_change(np.zeros(1), before, after)
    return np.asarray(change.reshape(3, count, rows // FINER, FINER, columns // FINER, FINER).mean(axis=(3, 5)))
