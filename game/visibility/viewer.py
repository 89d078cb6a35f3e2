"""Who looks, and at what: a player at a screen, or a real pilot, whose screen is too fine to matter."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.colour import SRGB_TO_LINEAR, luminance
from ..eye import REAL_PIXEL_ARCMIN, TYPICAL_EYE, Eye, Stimulus, positions_per_side, search_rate_per_s, surround_px
from ..models.built_in import NONE
from ..models.model import Model
from ..optics.screen import ARCMIN_PER_RAD, Screen
from ..render.aircraft.air import AerialPerspective
from ..render.draw_list import DrawList
from ..render.pixels import decode
from ..render.scenery.sky import PLAIN_SKY

DAYLIGHT_CD_M2 = 3000.0  # of the plain sky, in the standard light
WIDEST_PX = 250  # a wider aircraft is drawn with coarser pixels: for a real pilot, one over 2° wide
# The renderer draws a small aircraft from patches about a pixel wide, which move its aspect margin by up to a quarter.
# A player sees just that. A real pilot does not, so their aspect is judged from a picture this many times finer.
FINER = 4
_MOST_PER_SIDE = 6
_MOST_SURROUND_PX = 64  # bounds the work where pixels are finer than an eye can use
_GRID_MATTERS_TO_PX = 40  # of an aircraft's width
_DARKEST = 1e-3  # of white; a level's own palette may have a black sky
_ROUNDING = 2 / 12  # its variance in bytes². The sky is rounded twice: to a row of its table, and to a byte


@dataclass(frozen=True)
class Viewer:
    model: Model
    screen: Screen
    eye: Eye
    pixel_arcmin: float  # at the eye
    sky_cd_m2: float
    real: bool = False

    def stimulus(self, with_aircraft: Floats, without: Floats, coarser: float = 1.0) -> Stimulus:
        unit_cd_m2 = self.sky_cd_m2 / float(luminance(PLAIN_SKY))
        return Stimulus(with_aircraft, without, self.pixel_arcmin * coarser, unit_cd_m2)

    def looking(self, drawn: DrawList, index: int) -> "Viewer":
        """At one aircraft. A real eye gets the luminance of the real sky there, and of the sun's veil."""
        if not (self.real and drawn.environment.sunlit):
            return self
        air = AerialPerspective.from_sky(drawn.select(np.array([index])))
        real_cd_m2 = np.sum(drawn.environment.sky_and_veil_cd_m2(air.directions)).item()
        drawn_share = max(luminance(air.airlight).item(), _DARKEST)
        return replace(self, sky_cd_m2=real_cd_m2 * float(luminance(PLAIN_SKY)) / drawn_share)

    def per_side(self, width_px: float) -> int:
        """Of the grid of sub-pixel positions over which an aircraft's aspect is judged."""
        return 1 if width_px > _GRID_MATTERS_TO_PX else min(positions_per_side(self.pixel_arcmin), _MOST_PER_SIDE)

    def finer(self) -> "Viewer":
        return replace(self, screen=lens(self.screen.focal_px * FINER), pixel_arcmin=self.pixel_arcmin / FINER)

    def surround_px(self, coarser: int) -> int:
        return min(surround_px(self.pixel_arcmin * coarser), _MOST_SURROUND_PX)

    def search_rate_per_s(self, lobe_deg: Floats) -> Floats:
        """When told roughly where to look."""
        if self.real:
            return search_rate_per_s(lobe_deg, alerted=True)
        focal_px = self.screen.focal_px
        across, down = (math.sin(math.atan(side_px / 2 / focal_px)) for side_px in self.screen.size_px)
        return search_rate_per_s(
            lobe_deg,
            alerted=True,
            magnification=self.pixel_arcmin * focal_px / ARCMIN_PER_RAD,
            shown_deg2=4 * math.asin(across * down) * math.degrees(1) ** 2,
        )


def player(model: Model, screen: Screen, eye: Eye = TYPICAL_EYE) -> Viewer:
    """`eye` is the usual person's, and the monitor carries how this player differs."""
    monitor = screen.monitor
    return Viewer(model, screen, Eye(eye.look * monitor.sensitivity), screen.pixel_arcmin, monitor.sky_cd_m2)


def real_pilot(eye: Eye = TYPICAL_EYE) -> Viewer:
    return Viewer(NONE, lens(ARCMIN_PER_RAD / REAL_PIXEL_ARCMIN), eye, REAL_PIXEL_ARCMIN, DAYLIGHT_CD_M2, real=True)


def lens(focal_px: float, half_width_px: int = 512) -> Screen:
    """A screen of any focal length, with room for the widest aircraft and its surround."""
    return Screen(2 * half_width_px, 1024, 2 * math.degrees(math.atan(half_width_px / focal_px)))


def widths_px(drawn: DrawList) -> Floats:
    """Of a circle that holds each aircraft as drawn, or most of one that is all but touching the eye."""
    at = drawn.placement
    stretch = np.maximum(at.range_m * at.px_per_m / drawn.screen.focal_px, 1)  # even at range 0
    return np.asarray(2 * np.minimum(at.radius_px, 2 * at.radius_m * at.px_per_m * stretch))


def coarsening(width_px: float) -> int:
    """How many times larger the pixels must be for an aircraft of this width."""
    return int(2 ** math.ceil(math.log2(max(width_px / WIDEST_PX, 1))))


def with_change(without: Floats, before: Ints, after: Ints) -> Floats:
    """The light of a background, plus whatever drawing an aircraft did to its (count, rows, columns) pixels."""
    light = np.empty((3, *after.shape), np.float32)
    light[:] = without
    (changed,) = (after != before).ravel().nonzero()
    was = np.broadcast_to(before, after.shape).flat[changed]
    light.reshape(3, -1)[:, changed] += decode(after.take(changed)) - decode(was)
    return light


def background_light(
    pixels: Ints, fitted: tuple[slice, slice] = (slice(None), slice(None)), step_bytes: float = 1
) -> Floats:
    """(3, count, rows, columns) from (count, rows, columns), without the bands that 8 bits make in a smooth sky.

    The eye would count those as clutter. So a picture's departure from a smooth surface, in its `fitted` rows and
    columns, loses the power that rounding adds and no more: a faint texture keeps its own. A lossy file rounds by
    more than a byte.
    """
    light = decode(pixels.ravel()).reshape(3, *pixels.shape)
    (down, fit_down), (across, fit_across) = (
        _parabolas(side, *some.indices(side)[:2]) for side, some in zip(pixels.shape[1:], fitted, strict=True)
    )
    part = light[:, :, fitted[0], fitted[1]]
    rough = light - down @ (fit_down @ part @ fit_across.T) @ across.T
    mean = part.mean(axis=(2, 3), keepdims=True)
    step = step_bytes * np.interp(mean, SRGB_TO_LINEAR[1:], np.diff(SRGB_TO_LINEAR)).astype(np.float32)
    rounding = _ROUNDING * step**2
    power = np.square(rough[:, :, fitted[0], fitted[1]]).mean(axis=(2, 3), keepdims=True)
    kept = np.sqrt(1 - rounding / np.maximum(power, rounding))
    return np.asarray(light - np.minimum(np.maximum(rough * (1 - kept), -step), step))


@lru_cache(maxsize=64)
def _parabolas(side_px: int, first: int, stop: int) -> tuple[Floats, Floats]:
    """(side, 3) powers of the place along a side, and the (3, stop - first) that fits them to a part of it."""
    powers = np.vander((np.arange(side_px) - (first + stop - 1) / 2) / (stop - first), 3)
    return powers.astype(np.float32), np.linalg.pinv(powers[first:stop]).astype(np.float32)
