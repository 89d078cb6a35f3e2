"""How far out the observer sees an encounter's bandit, against its own background and in its own light."""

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
_STEP = 1.35  # from one range that is judged to the next
_PLAIN = 1.5  # a margin from which it is taken to stay in sight


class Reach(NamedTuple):
    range_m: float
    beyond: str = ""  # "over" or "under", if it lies outside the ranges that the encounter has room for

    def __str__(self) -> str:
        return f"{self.beyond} {fine_range_text(self.range_m)}".strip()


class PredictedRange(NamedTuple):
    """For someone who looks right at the lead bandit, with no zoom."""

    you: Reach
    real: Reach


def foresee(approach: Approach, model: Model, screen: Screen, renderer: Renderer) -> Job[PredictedRange]:
    """Raises InputError if the model has no usable value at some range."""
    farthest_m = min(approach.farthest_m, _FARTHEST_M)
    ranges_m = np.geomspace(farthest_m, END_M, 1 + math.ceil(math.log(farthest_m / END_M, _STEP)))
    margins: list[tuple[float, float]] = []
    for range_m in ranges_m.tolist():
        lines = approach.looking_at((START_M - range_m) / CLOSURE_MPS)
        verdict = yield from judge_aircraft(Projection(_alone(lines), screen, model), LEAD, renderer, Quality())
        margins.append((verdict.you.margin, verdict.real.margin))
        if min(margins[-1]) >= _PLAIN:
            break
    rising_m = ranges_m[: len(margins)][::-1]
    drawn = np.ones(len(margins), bool)
    reaches_m = Margins(rising_m, np.array(margins[::-1]), drawn).threshold_ranges_m().tolist()
    you, real = (
        Reach(farthest_m, "over") if each > farthest_m else Reach(END_M, "under") if each < END_M else Reach(each)
        for each in reaches_m
    )
    return PredictedRange(you, real)


def _alone(lines: Sightlines) -> Sightlines:
    """With no cockpit or wingman in the picture."""
    return Sightlines(lines.scene.with_only(LEAD), Camera(lines.camera.position_m, lines.camera.axes))
