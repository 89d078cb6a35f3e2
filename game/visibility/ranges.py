"""How far a specimen can be detected, read and found, by a real pilot and by the player."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from ..core.arrays import Floats
from ..core.jobs import Job, finish
from ..eye import TYPICAL_EYE, Eye
from ..models.model import Model
from ..optics.screen import Screen
from ..world.level import UNLIMITED_VISIBILITY_M
from .stimulus import PEOPLE, Picture, StimulusRenderer
from .target import Target
from .threshold_search import Margins, Task, ThresholdSearch
from .viewer import Viewer, player, real_pilot

RANGES_M = np.geomspace(5, UNLIMITED_VISIBILITY_M, 776)  # 1.5% apart; nothing is looked for beyond them


class Ranges(NamedTuple):
    detect_m: float
    aspect_m: float
    search_m: float  # where half of alerted searches have found it, closing at 360 kt

    def shares_of(self, other: "Ranges") -> tuple[float, float]:
        """Detection, then aspect. Finite even if the other range is 0."""
        detect, aspect = (max(mine, 1) / max(theirs, 1) for mine, theirs in zip(self[:2], other[:2], strict=True))
        return detect, aspect

    def by_name(self) -> dict[str, float]:
        """As JSON and CSV give them."""
        return {key: round(range_m, 1) for key, range_m in self._asdict().items()}


class Spread(NamedTuple):
    low: Ranges
    high: Ranges


@dataclass(frozen=True, eq=False)
class VisibilityCurve:
    """One viewer's sight of a specimen at every range."""

    specimen: Target
    viewer: Viewer
    detection: Margins
    aspect: Margins
    searches_m: Floats  # (PEOPLE, places); not numbers if no search was asked for

    def ranges(self) -> Ranges:
        """Over scenery, the median of the places."""
        return self._ranges(1, 0.5)

    def between_people(self) -> Spread:
        """At 3.5 dB less and more sensitivity. Two people in three lie between."""
        return Spread(self._ranges(0, 0.5), self._ranges(2, 0.5))

    def between_places(self) -> Spread:
        """Half of places lie between. The plain sky has no spread."""
        return Spread(self._ranges(1, 0.25), self._ranges(1, 0.75))

    def picture(self, range_m: float, place: int | None = None) -> Picture:
        """With its surround. By default, at the place whose detection range is the median."""
        stage = StimulusRenderer(self.specimen, self.viewer, np.array([max(range_m, RANGES_M[0])]))
        return finish(stage.picture(0, self._middling_place() if place is None else place))

    def pictures_at_ranges(self) -> list[tuple[float, Picture]]:
        """At the detection range, then the aspect range. Over scenery, each is at the place that gave that median."""
        found = []
        for by_place_m in self._by_place_m(1)[:2]:
            place = _middling(by_place_m)
            found.append((range_m := float(by_place_m[place]), self.picture(range_m, place)))
        return found

    def picture_at_margin(self, margin: float) -> tuple[float, Picture]:
        """The range at which the middling place gives this margin for detection, and the picture there."""
        place = self._middling_place()
        stage = StimulusRenderer(self.specimen, self.viewer, RANGES_M)
        far = min(int(RANGES_M.searchsorted(self.detection.lost_m()[-1][0] * 3)), len(RANGES_M) - 1)
        near = 0
        while far - near > 1:  # drawn afresh, since margins far from 1 were only inferred
            middle = max((near + far) // 2, far - 64)
            enough = finish(stage.detection(np.array([middle])))[0, place, 0] >= margin
            near, far = (middle, far) if enough else (near, middle)
        return float(RANGES_M[near]), finish(stage.picture(near, place))

    def _middling_place(self) -> int:
        return _middling(self.detection.reach_m())

    def _ranges(self, person: Literal[0, 1, 2], share: float) -> Ranges:
        return Ranges(*np.quantile(self._by_place_m(person), share, axis=1).tolist())

    def _by_place_m(self, person: Literal[0, 1, 2]) -> Floats:
        """(3, places): detection, and then aspect and search, which never exceed it."""
        detect_m, aspect_m = (each.reach_m(1 / PEOPLE[person]) for each in (self.detection, self.aspect))
        return np.array([detect_m, np.minimum(aspect_m, detect_m), np.minimum(self.searches_m[person], detect_m)])


def _middling(by_place_m: Floats) -> int:
    return int(by_place_m.argsort(kind="stable")[len(by_place_m) // 2])


def sight(specimen: Target, viewer: Viewer, search: bool = True) -> Job[VisibilityCurve]:
    """Raises InputError if the model has no usable value at some range."""
    ranges_m = RANGES_M
    if (hidden_m := specimen.hidden_m) < RANGES_M[-1] and not viewer.real:  # it may be plain to see right up to there
        ranges_m = np.append(RANGES_M[: RANGES_M.searchsorted(hidden_m - 0.02)], [hidden_m - 0.01, hidden_m + 0.01])
    stage = StimulusRenderer(specimen, viewer, ranges_m)
    yield
    survey = ThresholdSearch(stage, "detect")
    detection = yield from survey.margins()
    searches_m = (yield from survey.search_m()) if search else np.full((len(PEOPLE), stage.places), math.nan)
    if (reader := _for_task(specimen, viewer, "aspect")) is not viewer:
        stage = StimulusRenderer(specimen, reader, ranges_m)
    return VisibilityCurve(
        specimen, viewer, detection, (yield from ThresholdSearch(stage, "aspect").margins()), searches_m
    )


def _for_task(specimen: Target, viewer: Viewer, task: Task) -> Viewer:
    """Scenery is too slow to draw finer, and its places differ by far more."""
    return viewer.finer() if viewer.real and task == "aspect" and specimen.background == "sky" else viewer


def real_ranges(specimen: Target, eye: Eye = TYPICAL_EYE) -> Ranges:
    return finish(sight(specimen, real_pilot(eye))).ranges()


def player_ranges(specimen: Target, model: Model, screen: Screen, eye: Eye = TYPICAL_EYE) -> Ranges:
    return finish(sight(specimen, player(model, screen, eye))).ranges()


def margins_at(specimen: Target, viewer: Viewer, task: Task, ranges_m: Floats) -> Floats:
    """Drawn at just these ranges. Over scenery, the median of the places."""
    stage = StimulusRenderer(specimen, _for_task(specimen, viewer, task), ranges_m)
    figures = finish((stage.detection if task == "detect" else stage.aspect)(np.arange(len(ranges_m))))
    return np.asarray(np.median(figures[..., 0], axis=1))
