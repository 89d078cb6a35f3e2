"""This module redraws the part of the game's picture that holds one aircraft, as stimuli for the observer."""

import math
from dataclasses import replace

import numpy as np
import pygame

from ..core.arrays import Ints, clamp
from ..core.jobs import Job
from ..eye import Stimulus, sub_pixel_offsets_px
from ..models.model import MAX_DOT_PX
from ..render.aircraft.draw import PATCHES_TO_PX
from ..render.draw_list import DrawList
from ..render.pixels import pixels_of
from ..render.renderer import Quality, Renderer, RenderTarget
from .stimulus import BackgroundPictures, add_pixel_change, build_stimulus, debanded_light
from .stimulus_renderer import REVERSE_HEADING, offset_on_screen
from .viewer import MAX_AIRCRAFT_PX, SUPERSAMPLING, Viewer, aircraft_widths_px, downsampling_for

# Another aircraft that is at least this many times as wide is part of the background. A smaller one is a companion.
_BACKGROUND_WIDTH_RATIO = 4


class Cutout:
    """Draws the rectangle of a viewer's screen that holds one aircraft and its surround."""

    def __init__(self, viewer: Viewer, drawn: DrawList, index: int, renderer: Renderer, quality: Quality) -> None:
        screen = drawn.screen
        width_px = float(aircraft_widths_px(drawn)[index])
        self.width_px = width_px if viewer.real else min(width_px, max(screen.size_px))
        self.per_side = viewer.positions_per_side(self.width_px)
        self._downsampling = downsampling = downsampling_for(self.width_px)
        if downsampling > 1:
            across_px, down_px = (side if viewer.real else math.ceil(side / downsampling) for side in screen.size_px)
            fov_deg = 2 * math.degrees(math.atan(across_px / 2 * downsampling / screen.focal_px))
            screen = replace(screen, width_px=across_px, height_px=down_px, fov_deg=fov_deg)
            drawn = replace(drawn, screen=screen, dot_px=drawn.dot_px / downsampling)
        half_px = max(min(self.width_px / downsampling, MAX_AIRCRAFT_PX) / 2, drawn.dot_px[index]) + 2
        half_px = math.ceil(half_px) + viewer.surround_px(downsampling)
        # A greatly enlarged aircraft is lifted clear of the ground, which can put its centre off the screen.
        left_px = int(clamp(drawn.placement.x_px[index], 0, screen.width_px - 1)) - half_px
        top_px = int(clamp(drawn.placement.y_px[index], 0, screen.height_px - 1)) - half_px
        self._box = pygame.Rect(left_px, top_px, 2 * half_px + 1, 2 * half_px + 1).clip((0, 0), screen.size_px)
        (near,) = (
            screen.in_frustum(drawn.placement, (*self._box.topleft, *self._box.size), MAX_DOT_PX) & (drawn.clear > 0)
        ).nonzero()
        self.others: Ints = near[near != index]  # These are the other aircraft that may appear in the rectangle.
        self._viewer = viewer
        self._drawn = drawn
        self._index = index
        self._renderer = renderer
        self._quality = quality
        self._render_target = RenderTarget()

    def detection_stimulus(self) -> Job[tuple[Stimulus, BackgroundPictures]]:
        """Return the stimulus for detecting the aircraft with its shadow and trails, and its background.

        Companions may cover the aircraft, but are left out of the background's light, because a wingman attracts
        attention and is not clutter.
        """
        drawn = self._drawn
        widths = aircraft_widths_px(drawn)
        draw_lists = [drawn.without(self._index), drawn]
        if len(companions := self.others[widths[self.others] < _BACKGROUND_WIDTH_RATIO * widths[self._index]]):
            draw_lists.append(draw_lists[0].without(companions))
        tiles = (yield from self._render(self._box, *draw_lists))[:, None]
        # Only the surround of the changed pixels is fitted, because a screenshot of this picture could tell no more.
        changed = tiles[0, 0] != tiles[1, 0]
        surround_px = self._viewer.surround_px(self._downsampling)
        rows, columns = (
            slice(max(marked.argmax() - surround_px, 0), len(marked) - marked[::-1].argmax() + surround_px)
            for marked in (changed.any(axis=1), changed.any(axis=0))
        )
        background = BackgroundPictures(tiles[0], debanded_light(tiles[2 if len(companions) else 0], (rows, columns)))
        return build_stimulus(self._viewer, background, tiles[1], self._downsampling), background

    def aspect_stimulus(self, background: BackgroundPictures) -> Job[Stimulus]:
        """Return the stimulus for `measure_aspect`, over the background that `detection_stimulus` gave.

        The aircraft's own trails may cover it, but are no part of the stimulus: only the airframe shows its aspect.
        """
        drawn = self._drawn
        if any(self._index in each.owner for each in drawn.trails):
            with_trails = yield from self._render(self._box, drawn.without_airframes(self._index))
            background = background._replace(pixels=with_trails)
        is_target = (np.arange(len(drawn.scale)) == self._index)[:, None]
        both = drawn, replace(drawn, axes=np.where(is_target[..., None], drawn.axes * REVERSE_HEADING, drawn.axes))
        if self._viewer.real and self.width_px <= PATCHES_TO_PX:
            stimulus = yield from self._supersampled_stimulus(background, both)
        else:
            offsets_px = sub_pixel_offsets_px(self.per_side)
            views = (offset_on_screen(each, is_target * offset_px) for each in both for offset_px in offsets_px)
            tiles = yield from self._render(self._box, *views)
            stimulus = build_stimulus(self._viewer, background, tiles, self._downsampling)
        yield
        return stimulus

    def _supersampled_stimulus(self, background: BackgroundPictures, both: tuple[DrawList, DrawList]) -> Job[Stimulus]:
        """Draw the posed and the reversed aircraft with finer pixels, and box-filter them onto the background."""
        viewer = self._viewer
        inner = self._box.inflate((-2 * viewer.surround_px(1),) * 2)
        middle_px = np.array(self._drawn.screen.size_px) // 2
        corner_px = (inner.topleft - middle_px) * SUPERSAMPLING + middle_px
        fine_box = pygame.Rect(corner_px.tolist(), (inner.width * SUPERSAMPLING, inner.height * SUPERSAMPLING))
        screen = viewer.supersampled().screen
        fine = [replace(each, screen=screen) for each in (self._drawn.without_airframes(self._index), *both)]
        tiles = yield from self._render(fine_box, *fine)
        change = add_pixel_change(np.zeros(1), tiles[:1], tiles[1:])
        change = change.reshape(3, 2, inner.height, SUPERSAMPLING, inner.width, SUPERSAMPLING).mean(axis=(3, 5))
        stimulus = build_stimulus(viewer, background, background.pixels.repeat(2, axis=0))
        left, top = inner.move(-self._box.left, -self._box.top).topleft
        stimulus.with_aircraft[..., top : top + inner.height, left : left + inner.width] += change
        return stimulus

    def _render(self, box: pygame.Rect, *draw_lists: DrawList) -> Job[Ints]:
        """Return the packed pixels of one box of the screen for each draw list, shaped (count, rows, columns)."""
        tiles = []
        for each in draw_lists:
            yield
            tiles.append(
                pixels_of(self._renderer.draw([(each, box)], self._quality, self._render_target)[0]) & 0xFFFFFF
            )
        yield
        return np.array(tiles)
