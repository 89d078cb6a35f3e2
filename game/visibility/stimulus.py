"""Draws a specimen at many ranges for one viewer, and shows the pictures to the eye."""

import math
from collections.abc import Hashable, Iterator
from dataclasses import replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.jobs import Job
from ..eye import BETWEEN_PEOPLE_DB, Stimulus, aspect_margin, detect, sub_pixel_offsets_px
from ..optics.haze import row_length_m
from ..render.aircraft.air import AerialPerspective
from ..render.aircraft.draw import FACES_FROM_PX
from ..render.draw_list import DrawList
from ..render.pixels import decode, encode
from ..render.scenery.backdrop import FINE_BLOCK_PX
from ..render.scenery.sky import PLAIN_SKY
from ..world.haze_table import LAST_HAZE_ROW
from ..world.motion.traffic import attitude
from .backgrounds import LOOKING_DOWN, PLACES, scenery_behind
from .target import Target
from .viewer import Viewer, background_light, coarsening, lens, widths_px, with_change

PEOPLE = 10 ** (np.array([-1, 0, 1]) * BETWEEN_PEOPLE_DB / 20)  # a dull, the usual and a keen eye
REVERSED = np.array([[-1], [-1], [1]])  # times an aircraft's axes, it turns it about its own vertical

# A lattice over one pixel with no row or column used twice. The first four, and eight, are evenly spread too.
_ORDER = np.array([0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15])
_LATTICE_PX = (np.stack([_ORDER, _ORDER * 7 % 16], axis=1) + 0.5) / 16 - 0.5
# fewer for a wider aircraft
_POSITIONS = np.array([8, 4, 1])
_POSITIONS_TO_PX = np.array([8, 28])
_SLICE_MS = 2.5
_MOST_SCENERY_PX = 4_000_000  # kept for one specimen, since every model is judged over the same
_sceneries: WeakKeyDictionary[Target, dict[Hashable, tuple[Ints, Floats]]] = WeakKeyDictionary()


class Picture(NamedTuple):
    """What the eye was shown, as (rows, columns) of packed pixels."""

    pixels: Ints
    without: Ints
    pixel_arcmin: float  # at the eye


class _Frame(NamedTuple):
    """The part of a screen that holds an aircraft."""

    coarser: int
    side_px: int


class StimulusRenderer:
    """`which` always picks from the ranges that it was made with. Raises InputError if the model fails at one."""

    def __init__(self, specimen: Target, viewer: Viewer, ranges_m: Floats) -> None:
        self.ranges_m = ranges_m
        self._specimen = specimen
        self._plain = specimen.background == "sky"
        self.places = 1 if self._plain else PLACES
        if viewer.real:
            specimen = replace(specimen, haze_mode="smooth", off_axis_deg=0)
        if not self._plain:  # the pose tilts with the sight line, so that side-on stays side-on
            axes = specimen.axes @ specimen.eye_axes.T @ LOOKING_DOWN
            specimen = replace(specimen, axes=axes, eye_axes=LOOKING_DOWN, layer_share=1.0)
        off_axis_rad = math.radians(specimen.off_axis_deg)
        specimen = replace(specimen, eye_axes=attitude(-off_axis_rad) @ specimen.eye_axes)
        self._right_px = viewer.screen.focal_px * math.tan(off_axis_rad)
        offsets_px = np.tile([self._right_px, 0], (len(ranges_m), 1))
        self.drawn = specimen.project(viewer.model, viewer.screen, ranges_m, offsets_px).draw_list
        if specimen.haze_mode == "rows":
            self.drawn = replace(self.drawn, haze_row=_through_the_steps(specimen, ranges_m))
        self.viewer = viewer.looking(self.drawn, 0)
        self._sky = PLAIN_SKY
        if self.drawn.environment.sunlit:
            self._sky = decode(encode(AerialPerspective.from_sky(self.drawn.select(np.array([0]))).airlight))[:, 0]
        self.width_px = widths_px(self.drawn)
        self.dot_px = self.drawn.dot_px * (self.drawn.dot_opacity > 0)

    def detection(self, which: Ints) -> Job[Floats]:
        """(which, places, 1 + PEOPLE): the margin, and then each person's rate of search."""
        found = np.zeros((len(self.ranges_m), self.places, 1 + len(PEOPLE)))
        counts = _POSITIONS[_POSITIONS_TO_PX.searchsorted(self.width_px[which])] if self._plain else 0 * which + PLACES
        for some, count, frame in self._batches(which, counts):
            copies = self._copies(some, _LATTICE_PX[:count], frame)
            stimulus = yield from self._shown(copies, some[0], frame)
            seen = detect(stimulus, self.viewer.eye)
            rates = self.viewer.search_rate_per_s(np.array([seen.times(person).lobe_deg for person in PEOPLE]))
            figures = np.vstack([seen.margin, rates]).T
            found[some] = figures.reshape(len(some), self.places, -1, len(figures.T)).mean(axis=2)
        return found[which]

    def aspect(self, which: Ints) -> Job[Floats]:
        """(which, places, 1): the margin."""
        found = np.zeros((len(self.ranges_m), self.places, 1))
        sides = np.array([self.viewer.per_side(width_px) for width_px in self.width_px[which].tolist()])
        for some, count, frame in self._batches(which, 2 * sides**2):
            per_side = math.isqrt(count // 2)
            copies = self._copies(some, np.tile(sub_pixel_offsets_px(per_side), (self.places, 1)), frame)
            both = copies.select(np.tile(np.arange(half := len(copies.scale)), 2))
            both = replace(both, axes=np.concatenate([copies.axes, copies.axes * REVERSED]))
            shown = yield from self._shown(both, some[0], frame, sets=2)
            posed = replace(shown, with_aircraft=shown.with_aircraft[:, :half], without=shown.without[:, :half])
            margins = aspect_margin(posed, shown.with_aircraft[:, half:], per_side, self.viewer.eye)
            found[some] = margins.reshape(len(some), self.places, 1)
        return found[which]

    def picture(self, index: int, place: int = 0) -> Job[Picture]:
        frame = self._frame(index, surrounded=True)
        copy = self._copies(np.array([index]), _LATTICE_PX[place, None], frame)
        without = self._behind(copy, index, frame)[0][place]
        tiles = np.broadcast_to(without, (1, frame.side_px, frame.side_px)).copy()
        without = tiles[0].copy()
        yield from self._draw(tiles, copy, frame)
        return Picture(tiles[0], without, self.viewer.pixel_arcmin * frame.coarser)

    def _frame(self, index: int, surrounded: bool) -> _Frame:
        coarser = coarsening(self.width_px[index] * (1 if self._plain else 2))  # scenery is slow to judge
        side_px = max(self.width_px[index] / coarser, 2 * self.dot_px[index]) + 4
        if surrounded:
            side_px += 2 * self.viewer.surround_px(coarser)
        return _Frame(coarser, 16 * math.ceil(side_px / 16))

    def _batches(self, which: Ints, counts: Ints) -> Iterator[tuple[Ints, int, _Frame]]:
        """Those that can be drawn and judged together. Scenery differs with range, so over that each is alone."""
        batches: dict[tuple[int, _Frame, int], list[int]] = {}
        for index, count in zip(which.tolist(), counts.tolist(), strict=True):
            alone = not self._plain or self.width_px[index] > FACES_FROM_PX
            batches.setdefault((count, self._frame(index, not self._plain), index * alone), []).append(index)
        for (count, frame, _), some in batches.items():
            yield np.array(some), count, frame

    def _copies(self, some: Ints, offsets_px: Floats, frame: _Frame) -> DrawList:
        """Each aircraft at each offset from the nearest corner of a pixel, on a screen that has room for its frame."""
        right_px = self._right_px / frame.coarser
        screen = lens(self.viewer.screen.focal_px / frame.coarser, 512 + abs(round(right_px)))
        copies = replace(self.drawn.select(some.repeat(len(offsets_px))), screen=screen)
        return moved(copies, np.tile(offsets_px + np.array([round(right_px) - right_px, 0]), (len(some), 1)))

    def _corner_px(self, copies: DrawList, frame: _Frame) -> tuple[int, int]:
        left_px, top_px = ((side_px - frame.side_px) // 2 for side_px in copies.screen.size_px)
        return left_px + round(self._right_px / frame.coarser), top_px

    def _behind(self, copies: DrawList, index: int, frame: _Frame) -> tuple[Ints, Floats]:
        """The pixels at each place, and their light."""
        if self._plain:
            return np.full((1, 1, 1), encode(self._sky), np.uint32), self._sky.reshape(3, 1, 1, 1)
        viewer = self.viewer
        range_m = float(self.ranges_m[index])
        box = (*self._corner_px(copies, frame), frame.side_px, frame.side_px)
        block_px = 1 if viewer.real else FINE_BLOCK_PX  # on any screen, so that only the pitch of its pixels counts
        kept = _sceneries.setdefault(self._specimen, {})
        key = (copies.screen, range_m, box, block_px)
        if key not in kept:
            if sum(pixels.size for pixels, _ in kept.values()) > _MOST_SCENERY_PX:
                kept.clear()
            pixels = scenery_behind(self._specimen, copies, range_m, box, block_px)
            kept[key] = pixels, background_light(pixels)
        return kept[key]

    def _shown(self, copies: DrawList, index: int, frame: _Frame, sets: int = 1) -> Job[Stimulus]:
        """Each set of copies runs through the places once."""
        count = len(copies.scale)
        before, without = self._behind(copies, index, frame)
        if not self._plain and count > PLACES:
            place = np.tile(np.arange(PLACES).repeat(count // sets // PLACES), sets)
            before = before[place]
            without = without[:, place]
        tiles = np.broadcast_to(before, (count, frame.side_px, frame.side_px)).copy()
        yield from self._draw(tiles, copies, frame)
        return self.viewer.stimulus(with_change(without, before, tiles), without, frame.coarser)

    def _draw(self, tiles: Ints, copies: DrawList, frame: _Frame) -> Job[None]:
        airlight = self._sky if self._plain else AerialPerspective.from_sky(copies).airlight[:, 0]
        corners_px = np.tile(self._corner_px(copies, frame), (len(tiles), 1))
        width_px = float(widths_px(copies).max())
        # An estimate and not a clock, so that nothing depends on timing.
        each_ms = 0.5 if width_px > FACES_FROM_PX or copies.aliased else 0.01 + 1.2e-4 * width_px**2
        at_once = math.ceil(_SLICE_MS / each_ms) if self._plain else len(tiles)
        for first in range(0, len(tiles), at_once):
            yield
            some = slice(first, first + at_once)
            drawn = copies.select(np.arange(len(tiles))[some]) if at_once < len(tiles) else copies
            self._specimen.renderer.draw_on_tiles(tiles[some], corners_px[some], drawn, airlight)
        yield


def moved(drawn: DrawList, offsets_px: Floats) -> DrawList:
    """With each aircraft moved right and down its screen by its row of `offsets_px`."""
    right, ahead, up = drawn.environment.camera.axes
    m_per_px = drawn.offset_m @ ahead / drawn.screen.focal_px
    return replace(drawn, offset_m=drawn.offset_m + offsets_px @ np.array([right, -up]) * m_per_px[:, None])


def _through_the_steps(specimen: Target, ranges_m: Floats) -> Floats:
    """Haze rows on a line through the middle of each step, or ranges would stick at the steps' edges."""
    lengths = ranges_m / row_length_m(specimen.weather)
    share = specimen.layer_share
    rows = np.minimum(lengths - 0.5, LAST_HAZE_ROW) * share - (1 - share) / 2
    return np.where(ranges_m < specimen.hidden_m, rows.clip(0, LAST_HAZE_ROW - 1), LAST_HAZE_ROW)
