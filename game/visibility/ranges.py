"""This module finds a target's detection, aspect and search ranges, for a real pilot or for the player."""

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
from .stimulus import Picture
from .stimulus_renderer import StimulusRenderer
from .target import Target
from .threshold_search import Margins, Task, ThresholdSearch
from .viewer import SENSITIVITY_FACTORS, Viewer, player, real_pilot

RANGES_M = np.geomspace(5, UNLIMITED_VISIBILITY_M, 776)  # Only these ranges are searched. They are 1.5% apart.


class Ranges(NamedTuple):
    """Holds how far away a viewer can detect an aircraft, read its aspect, and find it by searching."""

    detect_m: float
    aspect_m: float
    search_m: float  # Half of all alerted searches have found the aircraft by this range, as it closes at 360 kt.

    def shares_of(self, other: "Ranges") -> tuple[float, float]:
        """Return the detection and aspect ranges as fractions of another's. They are finite even if the other is 0."""
        detect, aspect = (max(mine, 1) / max(theirs, 1) for mine, theirs in zip(self[:2], other[:2], strict=True))
        return detect, aspect

    def by_name(self) -> dict[str, float]:
        """Return the ranges with the keys and the rounding that JSON and CSV use."""
        return {key: round(range_m, 1) for key, range_m in self._asdict().items()}


class Spread(NamedTuple):
    """Holds a low and a high value for each of the three ranges, to show how they vary between people or scenery."""

    low: Ranges
    high: Ranges


@dataclass(frozen=True, eq=False)
class VisibilityCurve:
    """Holds one viewer's margins for a target as a function of range, and gives the ranges and pictures that follow."""

    target: Target
    viewer: Viewer
    detection: Margins
    aspect: Margins
    search_ranges_m: Floats  # These are shaped (people, places). They are NaN if the search range was not asked for.

    def ranges(self) -> Ranges:
        """Return a typical person's ranges. Over scenery, each is the median over the samples of scenery."""
        return self._ranges(1, 0.5)

    def between_people(self) -> Spread:
        """Return the ranges at 3.5 dB less and more sensitivity. Two people in three lie between them."""
        return Spread(self._ranges(0, 0.5), self._ranges(2, 0.5))

    def between_places(self) -> Spread:
        """Return the lower and upper quartiles of the ranges over the samples of scenery. The sky has only one."""
        return Spread(self._ranges(1, 0.25), self._ranges(1, 0.75))

    def picture(self, range_m: float, place: int | None = None) -> Picture:
        """Return a picture of the target and its surround at one range, over the sample of scenery `place`.

        The default sample is the one with the median detection range.
        """
        renderer = StimulusRenderer(self.target, self.viewer, np.array([max(range_m, RANGES_M[0])]))
        return finish(renderer.picture(0, self._median_place() if place is None else place))

    def pictures_at_ranges(self) -> list[tuple[float, Picture]]:
        """Return the detection range and the aspect range, each with a picture over the median scenery for it."""
        pictures = []
        for by_place_m in self._by_place_m(1)[:2]:
            place = _median_index(by_place_m)
            range_m = float(by_place_m[place])
            pictures.append((range_m, self.picture(range_m, place)))
        return pictures

    def picture_at_margin(self, margin: float) -> tuple[float, Picture]:
        """Return the range at which the target has this detection margin over median scenery, and its picture there."""
        place = self._median_place()
        renderer = StimulusRenderer(self.target, self.viewer, RANGES_M)
        far = min(int(RANGES_M.searchsorted(self.detection.lost_intervals_m()[-1][0] * 3)), len(RANGES_M) - 1)
        near = 0
        while far - near > 1:  # The target is drawn again, because margins far from 1 were only inferred.
            middle = max((near + far) // 2, far - 64)
            if finish(renderer.detection(np.array([middle])))[0, place, 0] >= margin:
                near = middle
            else:
                far = middle
        return float(RANGES_M[near]), finish(renderer.picture(near, place))

    def _median_place(self) -> int:
        return _median_index(self.detection.threshold_ranges_m())

    def _ranges(self, person: Literal[0, 1, 2], quantile: float) -> Ranges:
        return Ranges(*np.quantile(self._by_place_m(person), quantile, axis=1).tolist())

    def _by_place_m(self, person: Literal[0, 1, 2]) -> Floats:
        """Return the detection, aspect and search ranges over each sample of scenery, shaped (3, places).

        `person` is an index into SENSITIVITY_FACTORS. The aspect and search ranges never exceed the detection range.
        """
        detect_m, aspect_m = (
            each.threshold_ranges_m(1 / SENSITIVITY_FACTORS[person]) for each in (self.detection, self.aspect)
        )
        return np.array([detect_m, np.minimum(aspect_m, detect_m), np.minimum(self.search_ranges_m[person], detect_m)])


def _median_index(by_place_m: Floats) -> int:
    """Return the index of the median value."""
    return int(by_place_m.argsort(kind="stable")[len(by_place_m) // 2])


def measure_curve(target: Target, viewer: Viewer, search: bool = True) -> Job[VisibilityCurve]:
    """Measure a viewer's margins for a target at all ranges. `search` also finds the search range.

    Raise InputError if the model has no usable value at some range.
    """
    ranges_m = RANGES_M
    # The game's haze may hide an easily seen target all at once, so both sides of that range are sampled.
    if (hidden_m := target.haze_cutoff_m) < RANGES_M[-1] and not viewer.real:
        ranges_m = np.append(RANGES_M[: RANGES_M.searchsorted(hidden_m - 0.02)], [hidden_m - 0.01, hidden_m + 0.01])
    renderer = StimulusRenderer(target, viewer, ranges_m)
    yield
    threshold_search = ThresholdSearch(renderer, "detect")
    detection = yield from threshold_search.margins()
    search_ranges_m = (
        (yield from threshold_search.search_ranges_m())
        if search
        else np.full((len(SENSITIVITY_FACTORS), renderer.places), math.nan)
    )
    if (aspect_viewer := _viewer_for_task(target, viewer, "aspect")) is not viewer:
        renderer = StimulusRenderer(target, aspect_viewer, ranges_m)
    return VisibilityCurve(
        target, viewer, detection, (yield from ThresholdSearch(renderer, "aspect").margins()), search_ranges_m
    )


def _viewer_for_task(target: Target, viewer: Viewer, task: Task) -> Viewer:
    """Return the viewer with finer pixels if the task is a real pilot's aspect against the sky, or else unchanged.

    Scenery is too slow to supersample, and its samples differ by far more than supersampling would change.
    """
    return viewer.supersampled() if viewer.real and task == "aspect" and target.background == "sky" else viewer


def real_ranges(target: Target, eye: Eye = TYPICAL_EYE) -> Ranges:
    return finish(measure_curve(target, real_pilot(eye))).ranges()


def player_ranges(target: Target, model: Model, screen: Screen, eye: Eye = TYPICAL_EYE) -> Ranges:
    return finish(measure_curve(target, player(model, screen, eye))).ranges()


def margins_at(target: Target, viewer: Viewer, task: Task, ranges_m: Floats) -> Floats:
    """Return the margin for a task, drawn at exactly these ranges. Over scenery, each is the median of its samples."""
    renderer = StimulusRenderer(target, _viewer_for_task(target, viewer, task), ranges_m)
    results = finish((renderer.detection if task == "detect" else renderer.aspect)(np.arange(len(ranges_m))))
    return np.asarray(np.median(results[..., 0], axis=1))
