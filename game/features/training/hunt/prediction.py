"""This module predicts the range at which an encounter's bandit can be seen, with its own background and light."""

import math
from typing import NamedTuple

import numpy as np

from ....core.jobs import Job
from ....core.units import NM_M, fine_range_text
from ....models.model import Model
from ....optics.camera import Camera
from ....optics.screen import Screen
from ....optics.sightlines import Sightlines
from ....render.projection import Projection
from ....render.renderer import Quality, Renderer
from ....visibility.threshold_search import Margins
from ....visibility.verdict import judge_aircraft
from .approach import CLOSURE_MPS, END_M, LEAD, START_M, Approach

_FARTHEST_M = 12 * NM_M
_RANGE_RATIO = 1.35  # This is the ratio of each range that is judged to the next.
_CLEAR_MARGIN = 1.5  # Once the margin reaches this, the bandit is assumed to stay visible at all nearer ranges.


class BoundedRange(NamedTuple):
    """Holds a range, which may be only an upper or a lower bound."""

    range_m: float
    bound: str = ""  # This is "over" or "under" if the true range lies outside those that the encounter has room for.

    def __str__(self) -> str:
        return f"{self.bound} {fine_range_text(self.range_m)}".strip()


class PredictedRange(NamedTuple):
    """Holds the ranges for the player and for a real pilot, each looking straight at the lead bandit with no zoom."""

    you: BoundedRange
    real: BoundedRange


def predict_ranges(approach: Approach, model: Model, screen: Screen, renderer: Renderer) -> Job[PredictedRange]:
    """Predict both ranges, as a background job. Raise InputError if the model has no usable value at some range."""
    farthest_m = min(approach.farthest_m, _FARTHEST_M)
    ranges_m = np.geomspace(farthest_m, END_M, 1 + math.ceil(math.log(farthest_m / END_M, _RANGE_RATIO)))
    margins: list[tuple[float, float]] = []
    for range_m in ranges_m.tolist():
        sightlines = approach.looking_at((START_M - range_m) / CLOSURE_MPS)
        verdict = yield from judge_aircraft(
            Projection(_lead_only(sightlines), screen, model), LEAD, renderer, Quality()
        )
        margins.append((verdict.you.margin, verdict.real.margin))
        if min(margins[-1]) >= _CLEAR_MARGIN:
            break
    rising_m = ranges_m[: len(margins)][::-1]
    drawn = np.ones(len(margins), bool)
    thresholds_m = Margins(rising_m, np.array(margins[::-1]), drawn).threshold_ranges_m().tolist()
    you, real = (
        BoundedRange(farthest_m, "over")
        if each > farthest_m
        else BoundedRange(END_M, "under")
        if each < END_M
        else BoundedRange(each)
        for each in thresholds_m
    )
    return PredictedRange(you, real)


def _lead_only(sightlines: Sightlines) -> Sightlines:
    """Return the same view with only the lead bandit in it, and no cockpit or wingman."""
    return Sightlines(sightlines.scene.with_only(LEAD), Camera(sightlines.camera.position_m, sightlines.camera.axes))
