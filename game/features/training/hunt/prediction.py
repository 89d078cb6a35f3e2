"""This module predicts the range at which an encounter's bandit can be seen on the player's screen."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ....core.arrays import Floats
from ....core.jobs import Job
from ....core.units import NM_M, fine_range_text
from ....eye import Detection, detecting
from ....models.model import Model
from ....optics.camera import Camera
from ....optics.screen import Screen
from ....optics.sightlines import Sightlines
from ....render.projection import Projection
from ....render.renderer import Quality, Renderer
from ....visibility.cutout import Cutout
from ....visibility.threshold_search import Margins
from ....visibility.viewer import Viewer, player
from .approach import LEAD, Approach
from .stages import END_M

_FARTHEST_M = 12 * NM_M
_RANGE_RATIO = 1.35  # This is the ratio of each range that is judged to the next.
_CLEAR_MARGIN = 1.5  # Once the margin reaches this, the bandit is assumed to stay visible at all nearer ranges.


class BoundedRange(NamedTuple):
    """Holds a range, which may be only an upper or a lower bound."""

    range_m: float
    bound: str = ""  # This is "over" or "under" if the true range lies outside those that the encounter has room for.

    def __str__(self) -> str:
        return f"{self.bound} {fine_range_text(self.range_m)}".strip()

    def at_most(self, limit_m: float) -> "BoundedRange":
        """Return this range, or "over" the limit if it is beyond that."""
        return BoundedRange(limit_m, "over") if self.range_m > limit_m else self


def predict_range(approach: Approach, model: Model, screen: Screen, renderer: Renderer) -> Job[BoundedRange]:
    """Predict how far away a player sees the lead bandit, looking straight at him with no zoom.

    Raise InputError if the model has no usable value at some range.
    """
    farthest_m = min(approach.farthest_m, _FARTHEST_M)
    ranges_m = ranges_to_judge_m(farthest_m, END_M)
    margins: list[float] = []
    for range_m in ranges_m.tolist():
        sightlines = without_others(approach.looking_at(approach.stage.time_at_s(range_m)), LEAD)
        view = Projection(sightlines, screen, model)
        detection = yield from detect_in_view(player(model, screen), view, LEAD, renderer, Quality())
        margins.append(float(detection.margin[0]))
        if margins[-1] >= _CLEAR_MARGIN:
            break
    seen_m = threshold_range_m(ranges_m, margins)
    if seen_m > farthest_m:
        return BoundedRange(farthest_m, "over")
    return BoundedRange(END_M, "under") if seen_m < END_M else BoundedRange(seen_m)


def detect_in_view(
    viewer: Viewer, view: Projection, bandit: int, renderer: Renderer, quality: Quality
) -> Job[Detection]:
    """Show a bandit that is on the screen to the observer. This skips the aspect and the cause, which are slow."""
    drawn = view.draw_list
    cutout = Cutout(viewer.adapted_to(drawn, bandit), drawn, bandit, renderer, quality)
    stimulus, _ = yield from cutout.detection_stimulus()
    yield
    return (yield from detecting(stimulus, viewer.eye))


def ranges_to_judge_m(far_m: float, near_m: float) -> Floats:
    """Return ranges in geometric progression from `far_m` to `near_m`, close enough together to interpolate."""
    return np.geomspace(far_m, near_m, 1 + math.ceil(math.log(far_m / near_m, _RANGE_RATIO)))


def threshold_range_m(ranges_m: Floats, margins: Sequence[float]) -> float:
    """Return the range at which the margin reaches 1, given margins for the first few of some falling ranges.

    The result is 0 if no margin reaches 1, and beyond all the ranges if every margin does.
    """
    rising_m = ranges_m[: len(margins)][::-1]
    return Margins(rising_m, np.array(margins[::-1])[:, None], np.ones(len(margins), bool)).threshold_ranges_m().item()


def without_others(sightlines: Sightlines, bandit: int) -> Sightlines:
    """Return the same view with only one bandit in it, and no cockpit or wingman."""
    camera = Camera(sightlines.camera.position_m, sightlines.camera.axes)
    return Sightlines(sightlines.scene.with_only(bandit), camera, sightlines.haze_mode)
