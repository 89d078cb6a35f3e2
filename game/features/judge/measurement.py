"""This module measures how visible an aircraft in a screenshot is, to the player and to a real pilot."""

import math
from typing import NamedTuple

import numpy as np
import pygame

from ...core.errors import InputError
from ...core.jobs import Job
from ...eye import detecting
from ...models.built_in import NONE
from ...optics.screen import Screen
from ...render.renderer import Renderer
from ...visibility.ranges import RANGES_M
from ...visibility.stimulus import BackgroundPictures, build_stimulus, debanded_light
from ...visibility.stimulus_renderer import StimulusRenderer
from ...visibility.target import POSES, Aspect, BackgroundKind, Target
from ...visibility.threshold_search import MIN_MARGIN
from ...visibility.viewer import player, real_pilot
from ...world.airframes.airframe import Airframe
from ...world.weather import Weather
from .screenshot import Screenshot
from .segmentation import segment_aircraft

_MIN_RANGE_SPANS = (
    10  # An aircraft nearer than this many wingspans fills the eye's window, so its margin stops growing.
)
_STRIDE = 40  # The search for an equal margin moves by this many steps of RANGES_M, which nearly double the range.
# Bisection stops at this many steps of RANGES_M, over which the margin is close to a power law of range.
_INTERPOLATION_STEPS = 5
# A JPEG rounds to luma and chroma, quantises their coefficients, and rounds to bytes again. In smooth sky at quality
# 85, the error equals that of rounding in steps of 1.1 to 2.7 bytes, depending on the sky and the channel.
_JPEG_STEP_BYTES = 2


class Measurement(NamedTuple):
    """Holds the player's detection margin for an aircraft in a screenshot, and where the aircraft was found."""

    margin: float
    outline: pygame.Rect
    background: BackgroundKind  # This is guessed from the colour. A guess of "land" may be any kind of land.


class Subject(NamedTuple):
    """Describes the aircraft and the conditions that a screenshot shows."""

    airframe: Airframe
    aspect: Aspect
    range_m: float
    visibility_m: float
    background: BackgroundKind

    def true_length_px(self, screen: Screen) -> float:
        """Return the aircraft's longer side in pixels, if it were drawn at true size in the middle of the screen."""
        length_m = self.airframe.length_m
        span_m = self.airframe.span_m
        shown_m = {"front": span_m, "side": length_m, "top": max(length_m, span_m)}[self.aspect]
        return shown_m * screen.focal_px / self.range_m


class RealPilotComparison(NamedTuple):
    """Holds a real pilot's detection margin, and the range at which it would equal the player's."""

    margin: float
    equal_range_m: float | None  # This is None if the margins are equal at no range.
    background: BackgroundKind  # Both figures are for Tally's own scenery of this kind.


def check_same_size(shot: Screenshot, without: Screenshot) -> None:
    """Raise InputError if the screenshots with and without the aircraft differ in size."""
    if without.surface.size != shot.surface.size:
        raise InputError(
            f"the pictures differ in size: {shot.name} is {shot.size_text} and {without.name} is {without.size_text}. "
            "Take both of the same view, and crop them alike."
        )


def measure_screenshot(
    shot: Screenshot, at_px: tuple[int, int], screen: Screen, without: Screenshot | None = None
) -> Job[Measurement]:
    """Find the aircraft near a point of a screenshot, and measure the player's detection margin for it.

    `screen` is the whole screen, even if the screenshot is a crop. `without` must have passed `check_same_size`.
    """
    viewer = player(NONE, screen)
    found = yield from segment_aircraft(shot.pixels, at_px, viewer.surround_px(1), without.pixels if without else None)
    yield
    light = debanded_light(found.scenery[None], step_bytes=_JPEG_STEP_BYTES if shot.lossy else 1)
    stimulus = build_stimulus(viewer, BackgroundPictures(found.without[None], light), found.pixels[None])
    detection = yield from detecting(stimulus, viewer.eye)
    return Measurement(float(detection.margin[0]), found.outline, found.background)


def compare_with_real_pilot(subject: Subject, your_margin: float, renderer: Renderer) -> Job[RealPilotComparison]:
    """Measure a real pilot's margin for the subject, and find the range at which it equals the player's.

    Over scenery, the margin is the median over Tally's own places.
    """
    airframe, aspect, range_m, visibility_m, background = subject
    target = Target(airframe, POSES[aspect], Weather(visibility_m), background=background, renderer=renderer)
    ranges_m = np.append(RANGES_M[_MIN_RANGE_SPANS * airframe.span_m <= RANGES_M], range_m)
    stimulus_renderer = StimulusRenderer(target, real_pilot(), ranges_m)
    last = len(ranges_m) - 2

    def margin_at(index: int) -> Job[float]:
        yield
        return float(np.median((yield from stimulus_renderer.detection(np.array([index])))[0, :, 0]))

    margin = yield from margin_at(last + 1)
    if not your_margin:
        return RealPilotComparison(margin, None, background)
    # The search steps away from the true range until it brackets the player's margin, and then bisects.
    ends: dict[bool, tuple[int, float]] = {}  # The key is True for the end at which the pilot's margin is the larger.
    index = min(int(ranges_m[:-1].searchsorted(range_m)), last)
    while len(ends) < 2 or ends[False][0] - ends[True][0] > _INTERPOLATION_STEPS:
        log_ratio = math.log(max((yield from margin_at(index)), MIN_MARGIN * your_margin) / your_margin)
        ends[log_ratio > 0] = index, log_ratio
        if len(ends) == 2:
            index = (ends[True][0] + ends[False][0]) // 2
        elif index == (last if log_ratio > 0 else 0):
            return RealPilotComparison(margin, None, background)
        else:
            index = min(max(index + (_STRIDE if log_ratio > 0 else -_STRIDE), 0), last)
    near, near_log_ratio = ends[True]
    far, far_log_ratio = ends[False]
    along = near_log_ratio / (near_log_ratio - far_log_ratio)
    return RealPilotComparison(margin, float(ranges_m[near] * (ranges_m[far] / ranges_m[near]) ** along), background)
