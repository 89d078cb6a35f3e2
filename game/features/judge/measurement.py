"""How visible an aircraft in a screenshot is: to the player, and to a real pilot in its place."""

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
from ...visibility.stimulus import StimulusRenderer
from ...visibility.target import POSES, Aspect, Background, Target
from ...visibility.threshold_search import FAINTEST
from ...visibility.viewer import background_light, player, real_pilot, with_change
from ...world.airframes.airframe import Airframe
from ...world.weather import Weather
from .screenshot import Screenshot
from .segmentation import find

_NEAREST_SPANS = 10  # any closer and it fills the eye's window, so its margin grows no more
_STRIDE = 40  # of RANGES_M: nearly a doubling
_JPEG_STEP_BYTES = 1.5  # ours: it rounds to luma and chroma, and then to bytes again
_CLOSE = 5  # of them, across which a margin is as good as a power of range


class Measurement(NamedTuple):
    """A margin is contrast over threshold, so 1 is just seen."""

    margin: float
    outline: pygame.Rect
    background: Background  # what it looks like


class Subject(NamedTuple):
    """What the screenshot is of."""

    airframe: Airframe
    aspect: Aspect
    range_m: float
    visibility_m: float
    background: Background

    def true_length_px(self, screen: Screen) -> float:
        """Its longer side at true size, in the middle of the screen."""
        length_m = self.airframe.length_m
        span_m = self.airframe.span_m
        shown_m = {"front": span_m, "side": length_m, "top": max(length_m, span_m)}[self.aspect]
        return shown_m * screen.focal_px / self.range_m


class RealSight(NamedTuple):
    margin: float
    equal_range_m: float | None  # at which it is the player's; None if that is at no range


def check_pair(shot: Screenshot, without: Screenshot) -> None:
    if without.surface.size != shot.surface.size:
        raise InputError(
            f"the pictures differ in size: {shot.name} is {shot.size_text} and {without.name} is {without.size_text}. "
            "Take both of the same view, and crop them alike."
        )


def sighting(
    shot: Screenshot, at_px: tuple[int, int], screen: Screen, without: Screenshot | None = None
) -> Job[Measurement]:
    """`screen` is the whole of the one that showed it. `without` must have passed `check_pair`."""
    viewer = player(NONE, screen)
    found = yield from find(shot.pixels, at_px, viewer.surround_px(1), without.pixels if without else None)
    yield
    behind = background_light(found.scenery[None], step_bytes=_JPEG_STEP_BYTES if shot.lossy else 1)
    light = with_change(behind, found.without[None], found.pixels[None])
    seen = yield from detecting(viewer.stimulus(light, behind), viewer.eye)
    return Measurement(float(seen.margin[0]), found.outline, found.background)


def real_sight(subject: Subject, your_margin: float, renderer: Renderer) -> Job[RealSight]:
    """Over scenery, in the middling one of Tally's own places."""
    airframe, aspect, range_m, visibility_m, background = subject
    specimen = Target(airframe, POSES[aspect], Weather(visibility_m), background=background, renderer=renderer)
    ranges_m = np.append(RANGES_M[_NEAREST_SPANS * airframe.span_m <= RANGES_M], range_m)
    stage = StimulusRenderer(specimen, real_pilot(), ranges_m)
    last = len(ranges_m) - 2

    def margin_at(index: int) -> Job[float]:
        yield
        return float(np.median((yield from stage.detection(np.array([index])))[0, :, 0]))

    margin = yield from margin_at(last + 1)
    if not your_margin:
        return RealSight(margin, None)
    # Strides out or in from the true range until the player's margin is passed, then halves the gap.
    ends: dict[bool, tuple[int, float]] = {}  # by whether the pilot sees it better
    index = min(int(ranges_m[:-1].searchsorted(range_m)), last)
    while len(ends) < 2 or ends[False][0] - ends[True][0] > _CLOSE:
        lead = math.log(max((yield from margin_at(index)), FAINTEST * your_margin) / your_margin)
        ends[lead > 0] = index, lead
        if len(ends) == 2:
            index = (ends[True][0] + ends[False][0]) // 2
        elif index == (last if lead > 0 else 0):
            return RealSight(margin, None)
        else:
            index = min(max(index + (_STRIDE if lead > 0 else -_STRIDE), 0), last)
    near, near_lead = ends[True]
    far, far_lead = ends[False]
    along = near_lead / (near_lead - far_lead)
    return RealSight(margin, float(ranges_m[near] * (ranges_m[far] / ranges_m[near]) ** along))
