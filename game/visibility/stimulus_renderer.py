"""This module draws a target at many ranges for one viewer, and measures its margins from the pictures."""

import math
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.jobs import Job, finish
from ..eye import Stimulus, detect, sub_pixel_offsets_px
from ..optics.haze import row_length_m
from ..render.aircraft.air import AerialPerspective
from ..render.aircraft.draw import FACES_FROM_PX
from ..render.draw_list import DrawList
from ..render.pixels import decode, encode
from ..render.scenery.backdrop import FINE_BLOCK_PX
from ..render.scenery.sky import PLAIN_SKY
from ..render.trails.draw import UniformAir, rasterise_trails
from ..world.haze_table import LAST_HAZE_ROW
from ..world.motion.traffic import attitude
from .backgrounds import PLACES, background_scenery, looking_down_at, scenery_behind
from .stimulus import BackgroundPictures, Picture, build_stimulus, debanded_light, measure_aspect
from .target import Target
from .viewer import SENSITIVITY_FACTORS, Viewer, aircraft_widths_px, downsampling_for, screen_with_focal_length

REVERSE_HEADING = np.array([[-1], [-1], [1]])  # Multiplying an aircraft's axes by this turns it 180° in yaw.

# These sub-pixel offsets are spread evenly over a pixel, and no two share an x or a y. The first 4, and the first 8,
# are evenly spread too.
_ORDER = np.array([0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15])
_LATTICE_PX = (np.stack([_ORDER, _ORDER * 7 % 16], axis=1) + 0.5) / 16 - 0.5
# Detection is averaged over 8 sub-pixel positions for an aircraft up to the first of these widths, over 4 up to the
# second, and uses 1 position for a wider aircraft.
_POSITION_COUNTS = np.array([8, 4, 1])
_POSITION_WIDTHS_PX = np.array([8, 28])
_SLICE_MS = 2.5
# Every model is judged over the same scenery, so this many pixels of it, at 16 bytes each, are cached for each target.
_MAX_CACHED_PX = 1_500_000
_scenery_cache: WeakKeyDictionary[Target, dict[Hashable, BackgroundPictures]] = WeakKeyDictionary()


class _Tile(NamedTuple):
    """Describes the small square picture that holds one aircraft: its side, and how much its pixels are enlarged."""

    downsampling: int
    side_px: int


class StimulusRenderer:
    """Draws one target for one viewer at any of a fixed list of ranges, and measures its margins there.

    The methods take indices into `ranges_m`. Over scenery, the target is drawn over several samples of it, called
    places. The plain sky has one place. The constructor raises InputError if the viewer's model fails at some range.
    """

    def __init__(self, target: Target, viewer: Viewer, ranges_m: Floats) -> None:
        self.ranges_m = ranges_m
        self._target = target
        self._against_sky = target.background == "sky"
        self.places = 1 if self._against_sky else PLACES
        if viewer.real:
            target = replace(target, haze_mode="smooth", off_axis_deg=0)
        if not self._against_sky:
            target = looking_down_at(target)
        off_axis_rad = math.radians(target.off_axis_deg)
        target = replace(target, eye_axes=attitude(-off_axis_rad) @ target.eye_axes)
        self._right_px = viewer.screen.focal_px * math.tan(off_axis_rad)
        offsets_px = np.tile([self._right_px, 0], (len(ranges_m), 1))
        self.drawn = target.project(viewer.model, viewer.screen, ranges_m, offsets_px).draw_list
        if target.haze_mode == "rows":
            self.drawn = replace(self.drawn, haze_row=_smoothed_haze_rows(target, ranges_m))
        self.viewer = viewer.adapted_to(self.drawn, 0)
        self._sky = PLAIN_SKY
        if self.drawn.environment.sunlit:
            self._sky = decode(encode(AerialPerspective.from_sky(self.drawn.select(np.array([0]))).airlight))[:, 0]
        self.width_px = aircraft_widths_px(self.drawn)
        self.dot_px = self.drawn.dot_px * (self.drawn.dot_opacity > 0)

    def detection(self, indices: Ints) -> Job[Floats]:
        """Return the detection margin and three search rates at each of these ranges, shaped (indices, places, 4).

        A search rate is the chance per second of finding the target. The three are for a less sensitive, a typical and
        a more sensitive person.
        """
        results = np.zeros((len(self.ranges_m), self.places, 1 + len(SENSITIVITY_FACTORS)))
        # Each place gets one sub-pixel position. So does a trail, which has far more ink than the aircraft, and the
        # same ink at any position.
        with_surround = not self._against_sky or bool(self._target.trails)
        if with_surround:
            counts = np.full_like(indices, self.places)
        else:
            counts = _POSITION_COUNTS[_POSITION_WIDTHS_PX.searchsorted(self.width_px[indices])]
        for batch, count, tile in self._batches(indices, counts, with_surround):
            copies = self._offset_copies(batch, _LATTICE_PX[:count], tile)
            stimulus = yield from self._draw_stimulus(copies, batch[0], tile)
            detection = detect(stimulus, self.viewer.eye)
            rates = self.viewer.search_rate_per_s(detection.lobes_deg(1 / SENSITIVITY_FACTORS))
            by_picture = np.vstack([detection.margin, rates]).T
            results[batch] = by_picture.reshape(len(batch), self.places, -1, len(by_picture.T)).mean(axis=2)
        return results[indices]

    def aspect(self, indices: Ints) -> Job[Floats]:
        """Return the aspect margin, shaped (indices, places, 1). A trail may hide the airframe, but adds no margin."""
        results = np.zeros((len(self.ranges_m), self.places, 1))
        sides = np.array([self.viewer.positions_per_side(width_px) for width_px in self.width_px[indices].tolist()])
        for batch, count, tile in self._batches(indices, 2 * sides**2, not self._against_sky):
            per_side = math.isqrt(count // 2)
            copies = self._offset_copies(batch, np.tile(sub_pixel_offsets_px(per_side), (self.places, 1)), tile)
            if self._target.trails:
                copies = self._draw_trails((), copies, tile)
            both = copies.select(np.tile(np.arange(len(copies.scale)), 2))
            both = replace(both, axes=np.concatenate([copies.axes, copies.axes * REVERSE_HEADING]))
            stimulus = yield from self._draw_stimulus(both, batch[0], tile, sets=2)
            margins = finish(measure_aspect(stimulus, per_side, self.viewer.eye))
            results[batch] = margins.reshape(len(batch), self.places, 1)
        return results[indices]

    def picture(self, index: int, place: int = 0) -> Job[Picture]:
        """Return the picture of the target and its surround at the range `index`, over the scenery sample `place`."""
        tile = self._tile_for(index, with_surround=True)
        copy = self._offset_copies(np.array([index]), _LATTICE_PX[place, None], tile)
        without = (yield from self._background(copy, index, tile)).pixels[place]
        tiles = np.broadcast_to(without, (1, tile.side_px, tile.side_px)).copy()
        without = tiles[0].copy()
        if self._target.trails:
            copy = self._draw_trails(tiles, copy, tile)
        yield from self._draw(tiles, copy, tile)
        return Picture(tiles[0], without, self.viewer.pixel_arcmin * tile.downsampling)

    def _tile_for(self, index: int, with_surround: bool) -> _Tile:
        """Return a tile that holds the aircraft at the range `index`, and if asked, the background round it."""
        # Scenery is slow to judge.
        downsampling = downsampling_for(self.width_px[index] * (1 if self._against_sky else 2))
        side_px = max(self.width_px[index] / downsampling, 2 * self.dot_px[index]) + 4
        if with_surround:
            side_px += 2 * self.viewer.surround_px(downsampling)
        return _Tile(downsampling, 16 * math.ceil(side_px / 16))

    def _batches(self, indices: Ints, counts: Ints, with_surround: bool) -> Iterator[tuple[Ints, int, _Tile]]:
        """Group the ranges that can be drawn together, and yield each group's indices, picture count and tile.

        `counts` is the number of pictures for each index. Scenery differs with range, and so does a trail, so with
        either each group has only one range.
        """
        batches: dict[tuple[int, _Tile, int], list[int]] = {}
        for index, count in zip(indices.tolist(), counts.tolist(), strict=True):
            drawn_alone = not self._against_sky or self._target.trails or self.width_px[index] > FACES_FROM_PX
            key = count, self._tile_for(index, with_surround), index if drawn_alone else 0
            batches.setdefault(key, []).append(index)
        for (count, tile, _), batch in batches.items():
            yield np.array(batch), count, tile

    def _offset_copies(self, batch: Ints, offsets_px: Floats, tile: _Tile) -> DrawList:
        """Return a draw list with a copy of the target for each range in `batch` and each sub-pixel offset.

        The offsets are from the nearest pixel corner. The list's screen has the tile's pixel size, and room for the
        tile.
        """
        right_px = self._right_px / tile.downsampling
        screen = screen_with_focal_length(self.viewer.screen.focal_px / tile.downsampling, 512 + abs(round(right_px)))
        copies = replace(self.drawn.select(batch.repeat(len(offsets_px))), screen=screen)
        return offset_on_screen(
            copies, np.tile(offsets_px + np.array([round(right_px) - right_px, 0]), (len(batch), 1))
        )

    def _corner_px(self, copies: DrawList, tile: _Tile) -> tuple[int, int]:
        left_px, top_px, _, _ = copies.screen.middle_box(tile.side_px)
        return left_px + round(self._right_px / tile.downsampling), top_px

    def _background(self, copies: DrawList, index: int, tile: _Tile) -> Job[BackgroundPictures]:
        """Return the background of the square picture at the range `index`, for each sample of scenery."""
        if self._against_sky:
            return BackgroundPictures.uniform(self._sky)
        viewer = self.viewer
        range_m = float(self.ranges_m[index])
        box = (*self._corner_px(copies, tile), tile.side_px, tile.side_px)
        # Scenery is shaded in blocks of the same number of pixels on every screen, so that screens differ only by the
        # size of their pixels.
        block_px = 1 if viewer.real else FINE_BLOCK_PX
        cache = _scenery_cache.setdefault(self._target, {})
        key = (copies.screen, range_m, box, block_px)
        yield from self._target.renderer.paint_terrain(background_scenery(self._target, copies))
        if key not in cache:
            if sum(each.pixels.size for each in cache.values()) > _MAX_CACHED_PX:
                cache.clear()
            pixels = scenery_behind(self._target, copies, range_m, box, block_px)
            cache[key] = BackgroundPictures(pixels, debanded_light(pixels))
        return cache[key]

    def _draw_stimulus(self, copies: DrawList, index: int, tile: _Tile, sets: int = 1) -> Job[Stimulus]:
        """Draw each copy of the target on its background, and return the pictures as the observer's input.

        The copies form `sets` equal groups, such as posed and reversed. Each group covers every sample of scenery.
        """
        count = len(copies.scale)
        background = yield from self._background(copies, index, tile)
        if not self._against_sky and count > PLACES:
            place = np.tile(np.arange(PLACES).repeat(count // sets // PLACES), sets)
            background = BackgroundPictures(background.pixels[place], background.light[:, place])
        tiles = np.broadcast_to(background.pixels, (count, tile.side_px, tile.side_px)).copy()
        if self._target.trails and sets == 1:
            copies = self._draw_trails(tiles, copies, tile)
        yield from self._draw(tiles, copies, tile)
        return build_stimulus(self.viewer, background, tiles, tile.downsampling)

    def _airlight(self, copies: DrawList) -> Floats:
        return self._sky if self._against_sky else AerialPerspective.from_sky(copies).airlight[:, 0]

    def _draw_trails(self, tiles: Iterable[Ints], copies: DrawList, tile: _Tile) -> DrawList:
        """Draw the target's trails on each tile, and return the copies, faded by any trail in front of their centre.

        All the copies must be at one range.
        """
        place_m = copies.environment.camera.position_m + copies.offset_m[0]
        trailing = replace(copies, trails=tuple(each.moved(place_m) for each in self._target.trails))
        air = UniformAir(float(copies.haze_row[0]), self._airlight(copies))
        box = (*self._corner_px(copies, tile), tile.side_px, tile.side_px)
        (layers,) = rasterise_trails([(trailing.screen, box)], trailing, uniform_air=air)
        if layers is None:
            return copies
        for pixels in tiles:
            layers.draw(pixels)
        middle_px = np.array([tile.side_px // 2])
        return replace(
            copies, clear=copies.clear * (1 - layers.in_front_of(copies.placement.range_m[0], middle_px, middle_px)[3])
        )

    def _draw(self, tiles: Ints, copies: DrawList, tile: _Tile) -> Job[None]:
        """Draw each copy of the aircraft on its own tile, a few at a time."""
        airlight = self._airlight(copies)
        corners_px = np.tile(self._corner_px(copies, tile), (len(tiles), 1))
        width_px = float(aircraft_widths_px(copies).max())
        # The time to draw one aircraft is estimated and not measured, so that no result depends on timing.
        each_ms = 0.5 if width_px > FACES_FROM_PX or copies.aliased else 0.01 + 1.2e-4 * width_px**2
        batch_size = math.ceil(_SLICE_MS / each_ms) if self._against_sky else len(tiles)
        for first in range(0, len(tiles), batch_size):
            yield
            batch = slice(first, first + batch_size)
            drawn = copies.select(np.arange(len(tiles))[batch]) if batch_size < len(tiles) else copies
            self._target.renderer.draw_on_tiles(tiles[batch], corners_px[batch], drawn, airlight)
        yield


def offset_on_screen(drawn: DrawList, offsets_px: Floats) -> DrawList:
    """Return the draw list with each aircraft moved right and down the screen by its row of `offsets_px`."""
    right, ahead, up = drawn.environment.camera.axes
    m_per_px = drawn.offset_m @ ahead / drawn.screen.focal_px
    return replace(drawn, offset_m=drawn.offset_m + offsets_px @ np.array([right, -up]) * m_per_px[:, None])


def _smoothed_haze_rows(target: Target, ranges_m: Floats) -> Floats:
    """Return a fractional haze row for each range, which smooths the steps of the game's haze.

    The smooth line passes through the middle of each step. Without it, threshold ranges would cluster at the steps.
    """
    lengths = ranges_m / row_length_m(target.weather)
    share = target.layer_share
    rows = np.minimum(lengths - 0.5, LAST_HAZE_ROW) * share - (1 - share) / 2
    return np.where(ranges_m < target.haze_cutoff_m, rows.clip(0, LAST_HAZE_ROW - 1), LAST_HAZE_ROW)
