"""This module estimates how well a real pilot would see the aircraft in a screenshot, and gives the verdict.

A picture leaves the light, the paint and the finest clutter open, so the result has bounds. They come from two sources:
Tally's own airframe in each light that fits the picture, and the pictured aircraft itself, shrunk to its true size.
"""

import math
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from ...core.arrays import clamp
from ...core.colour import luminance
from ...core.jobs import Job
from ...eye import detecting
from ...models.catalogue import BUILT_IN
from ...models.model import ModelInputs
from ...optics.screen import ARCMIN_PER_RAD, Screen
from ...render.renderer import Renderer
from ...render.scenery.sky import PLAIN_SKY
from ...visibility.ranges import RANGES_M, margins_at
from ...visibility.stimulus_renderer import StimulusRenderer
from ...visibility.target import GROUNDS, POSES, Aspect, BackgroundKind, Target
from ...visibility.threshold_search import MIN_MARGIN
from ...visibility.viewer import Viewer, real_pilot
from ...world.airframes.airframe import Airframe
from ...world.weather import Weather
from .measurement import Bounds, Measurement
from .sky_light import Light, fitting_lights

# "close" is about as visible as in life, and "unseen" is too faint for both the player and a real pilot.
Realism = Literal["harder", "easier", "close", "unseen"]
DEFAULT_AIRFRAME_ID = "f16"
NAMED_BACKGROUNDS: tuple[BackgroundKind, ...] = ("sky", "cloud", *GROUNDS)  # The player is asked to choose among these.

# A wide field of view can shrink an aircraft by the first factor, and zoom can enlarge it by the second, without making
# it look like another type.
_MAX_SHRINKING = 2.5
_MAX_ZOOM = 2
_EDGE_ERROR_PX = 2  # An aircraft's length in a picture may be wrong by a pixel at each end.
_MIN_RANGE_SPANS = 10  # An aircraft nearer than this many wingspans fills the eye's window, and its margin levels off.
_STRIDE = 40  # The search for an equal margin moves by this many steps of RANGES_M, which nearly double the range.
# Bisection stops at this many steps of RANGES_M, over which the margin is close to a power law of range.
_INTERPOLATION_STEPS = 5
_LAST_LIGHT_LUMINANCE = 0.016  # Below this, a calm sea looks like the sky, but is really far darker.
CLOSE_RATIO = 2  # Margins are close if their bounds overlap, and allow no greater ratio than this.
_STANDARD_FITS = Bounds(0.72, 1.35)  # The standard light's margin is kept within these multiples of the likeliest.
# The true margin lies between these multiples of an estimate. They were measured on Tally's own screenshots.
_SHARED_ERROR = Bounds(0.85, 1.17)
_SKY_BY_LIGHT = Bounds(0.83, 1.2)
_SKY_BY_SHAPE = Bounds(0.78, 1.3)
_TWILIGHT_SKY_BY_SHAPE = Bounds(0.62, 1.25)
_LAST_LIGHT_BY_SHAPE = Bounds(0.45, 1.25)
_SCENERY_BY_SHAPE = Bounds(0.5, 2.7)
_SCENERY_BY_KIND = Bounds(0.12, 5)


class Subject(NamedTuple):
    """Describes the aircraft in a screenshot, and the range and visibility in which a real pilot would see it."""

    airframe: Airframe
    aspect: Aspect
    range_m: float
    visibility_m: float  # This is along the line of sight.
    is_assumed: bool = False  # This is True if the user has not named the airframe for this picture.

    @property
    def true_length_rad(self) -> float:
        """Return the angle that the aircraft's longer side subtends."""
        length_m = self.airframe.length_m
        span_m = self.airframe.span_m
        return {"front": span_m, "side": length_m, "top": max(length_m, span_m)}[self.aspect] / self.range_m

    def true_length_px(self, screen: Screen) -> float:
        """Return the aircraft's longer side in pixels, if it were drawn at true size in the middle of the screen."""
        return self.true_length_rad * screen.focal_px


class RealPilotComparison(NamedTuple):
    """Holds a real pilot's margins, and how the player's detection margin compares with them."""

    margin: float
    bounds: Bounds
    aspect_margin: float | None  # This is None unless the player's aspect margin was measured.
    equal_range_m: float | None  # A real pilot has the player's margin at this range. None means at no range.
    subject: Subject
    background: BackgroundKind
    realism: Realism | None  # This is None if the bounds leave it open.


def resolve_background(given: BackgroundKind | None, seen: Measurement | None) -> BackgroundKind | None:
    """Return the background that the player named, or else the sky if the picture shows a plain one, or else None."""
    return given or ("sky" if seen and seen.on_plain_sky else None)


def contradicts_assumed_airframe(subject: Subject, seen: Measurement, screen: Screen) -> bool:
    """Return whether the pictured aircraft is too small or too large to be the assumed airframe at the given range.

    It is too large if no built-in spotting model would enlarge it so much. A dot may have any size, and so may an
    aircraft that is known to be head-on, whose wings can be too thin to show.
    """
    if not subject.is_assumed:
        return False
    true_px = subject.true_length_px(screen)
    if subject.aspect != "front" and max(seen.outline.size) + _EDGE_ERROR_PX < true_px / _MAX_SHRINKING:
        return True
    inputs = ModelInputs.on_axis(np.array([subject.range_m]), screen, subject.airframe.span_m)
    max_scale = max(_MAX_ZOOM, *(float(model.apply(inputs).scale[0]) for model in BUILT_IN.values()))
    return seen.shows_shape and seen.length_px - _EDGE_ERROR_PX > max_scale * true_px


def compare_with_real_pilot(
    subject: Subject, background: BackgroundKind, seen: Measurement, renderer: Renderer, shown: bool = True
) -> Job[RealPilotComparison]:
    """Estimate a real pilot's margins for a subject against a background, and compare the player's with them.

    The margin is that of `report`, in the standard light, unless the picture rules that out. If `shown` is False, the
    player's picture shows no aircraft, and `seen` was measured in another picture of the same scene.
    """
    airframe, aspect, range_m, visibility_m, _ = subject
    target = Target(airframe, POSES[aspect], Weather(visibility_m), background=background, renderer=renderer)
    standard = yield from _margin_at(StimulusRenderer(target, real_pilot(), np.array([range_m])), 0)
    likeliest, bounds = yield from _estimate(subject, target, seen, standard)
    margin = (
        standard if bounds.contains(standard) and _STANDARD_FITS.scaled(likeliest).contains(standard) else likeliest
    )
    # The picture's light and clutter are taken to change the margins by the same factor at every range.
    factor = margin / standard if min(margin, standard) > 0 else 1
    if not shown:
        return RealPilotComparison(
            margin, bounds, None, None, subject, background, "harder" if margin >= 1 else "unseen"
        )
    aspect_margin = None
    if seen.aspect_margin is not None:
        yield
        aspect_margin = min(factor * float(margins_at(target, real_pilot(), "aspect", np.array([range_m]))[0]), margin)
    equal_range_m = yield from _range_with_margin_m(target, seen.margin / factor, range_m)
    # Bounds that come from the pictured shape share the errors of the player's margin, so those cancel in the ratio.
    yours = _SHARED_ERROR.scaled(seen.margin) if seen.shows_shape else seen.bounds
    realism = None if seen.is_doubtful else _realism(seen.margin, yours, margin, bounds)
    return RealPilotComparison(margin, bounds, aspect_margin, equal_range_m, subject, background, realism)


def _realism(your_margin: float, yours: Bounds, real_margin: float, real: Bounds) -> Realism | None:
    """Return the verdict for two margins and their bounds, or None if the bounds leave it open.

    The two errors are independent, so their logarithms add in quadrature.
    """
    if max(yours.high, real.high) < 1:
        return "unseen"
    you, you_low, you_high, pilot, pilot_low, pilot_high = np.log(
        np.maximum([your_margin, *yours, real_margin, *real], MIN_MARGIN)
    )
    lowest = you - pilot - math.hypot(you - you_low, pilot_high - pilot)
    highest = you - pilot + math.hypot(you_high - you, pilot - pilot_low)
    if highest < 0:
        return "harder"
    if lowest > 0:
        return "easier"
    return "close" if max(highest, -lowest) <= math.log(CLOSE_RATIO) else None


def _estimate(subject: Subject, target: Target, seen: Measurement, standard: float) -> Job[tuple[float, Bounds]]:
    """Return a real pilot's likeliest margin and its bounds. `standard` is the margin in default daylight."""
    lights = yield from fitting_lights(np.median(seen.stimulus.without, axis=(1, 2, 3)), subject.visibility_m)
    if target.background == "sky":
        return (yield from _estimate_on_sky(subject, target, seen, lights))
    if not seen.shows_shape:
        return standard, _SCENERY_BY_KIND.scaled(standard)
    # Dark scenery may be in daylight or in twilight.
    by_day = yield from _true_size_margin(seen, subject, real_pilot())
    by_colour = yield from _true_size_margin(seen, subject, _renderer_in(lights[0], target, subject.range_m).viewer)
    return math.sqrt(by_day * by_colour), _enclosing_bounds(_SCENERY_BY_SHAPE, by_day, by_colour)


def _estimate_on_sky(
    subject: Subject, target: Target, seen: Measurement, lights: list[Light]
) -> Job[tuple[float, Bounds]]:
    """Return a real pilot's likeliest margin and its bounds, over the lightings that match the pictured sky."""
    trials = []
    for light in lights:
        renderer = _renderer_in(light, target, subject.range_m)
        trials.append(((yield from _margin_at(renderer, 0)), light, renderer.viewer))
    trials.sort(key=lambda trial: trial[0])
    margins = [margin for margin, _, _ in trials]
    median, light, pilot = trials[len(trials) // 2]
    pictured = yield from _true_size_margin(seen, subject, pilot)
    factors = _SKY_BY_SHAPE if light.sun.elevation > 0 else _TWILIGHT_SKY_BY_SHAPE
    if np.median(luminance(seen.stimulus.without)) < _LAST_LIGHT_LUMINANCE:
        factors = _LAST_LIGHT_BY_SHAPE
    if not seen.on_plain_sky:  # The player has named the sky, but its clouds or the horizon are clutter.
        factors = _SCENERY_BY_SHAPE
    if seen.shows_shape:
        # If no light explains the pictured contrast, the sim's paint or haze may be wrong, or the stated visibility.
        likeliest = clamp(pictured, margins[0], margins[-1])
        # A spotting aid may also have changed the contrast, so the bounds reach half way to the median light.
        return likeliest, _enclosing_bounds(factors, pictured, likeliest, math.sqrt(likeliest * median))
    # A speck fills its pixels more fully than an aircraft fills its outline, so `pictured` is seldom too low.
    by_light = _enclosing_bounds(_SKY_BY_LIGHT if seen.on_plain_sky else _SCENERY_BY_KIND, *margins[1:-1])
    return median, by_light._replace(low=min(by_light.low, factors.low * pictured))


def _enclosing_bounds(factors: Bounds, *margins: float) -> Bounds:
    """Return bounds from the lowest margin times `factors.low` to the highest margin times `factors.high`."""
    return Bounds(factors.low * min(margins), factors.high * max(margins))


def _renderer_in(light: Light, target: Target, range_m: float) -> StimulusRenderer:
    """Return a renderer that shows the target to a real pilot at one range, against a plain sky in this lighting."""
    eye_axes = light.eye_axes
    lit = replace(target, axes=target.axes @ eye_axes, eye_axes=eye_axes, sun=light.sun, background="sky")
    return StimulusRenderer(lit, real_pilot(), np.array([range_m]))


def _true_size_margin(seen: Measurement, subject: Subject, pilot: Viewer) -> Job[float]:
    """Return a real pilot's margin for the picture itself, scaled so that the aircraft in it has its true size."""
    pixel_arcmin = subject.true_length_rad * ARCMIN_PER_RAD / seen.length_px
    scaled = replace(seen.stimulus, pixel_arcmin=pixel_arcmin, unit_cd_m2=pilot.sky_cd_m2 / float(luminance(PLAIN_SKY)))
    return float((yield from detecting(scaled, pilot.eye)).margin[0])


def _margin_at(renderer: StimulusRenderer, index: int) -> Job[float]:
    """Return the detection margin at one of a renderer's ranges, as the median over its samples of the scenery."""
    yield
    return float(np.median((yield from renderer.detection(np.array([index])))[0, :, 0]))


def _range_with_margin_m(target: Target, margin: float, start_m: float) -> Job[float | None]:
    """Return the range at which a real pilot has this margin, or None if there is none.

    The search steps away from `start_m` until it brackets the margin, and then bisects.
    """
    if not margin:
        return None
    ranges_m = RANGES_M[_MIN_RANGE_SPANS * target.airframe.span_m <= RANGES_M]
    renderer = StimulusRenderer(target, real_pilot(), ranges_m)
    last = len(ranges_m) - 1
    ends: dict[bool, tuple[int, float]] = {}  # The key is True for the end at which the pilot's margin is the larger.
    index = min(int(ranges_m.searchsorted(start_m)), last)
    while len(ends) < 2 or ends[False][0] - ends[True][0] > _INTERPOLATION_STEPS:
        log_ratio = math.log(max((yield from _margin_at(renderer, index)), MIN_MARGIN * margin) / margin)
        ends[log_ratio > 0] = index, log_ratio
        if len(ends) == 2:
            index = (ends[True][0] + ends[False][0]) // 2
        elif index == (last if log_ratio > 0 else 0):
            return None
        else:
            index = clamp(index + (_STRIDE if log_ratio > 0 else -_STRIDE), 0, last)
    near, near_log_ratio = ends[True]
    far, far_log_ratio = ends[False]
    along = near_log_ratio / (near_log_ratio - far_log_ratio)
    return float(ranges_m[near] * (ranges_m[far] / ranges_m[near]) ** along)
