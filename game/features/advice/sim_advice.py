"""This module works out what a simulator's player sees on their screen, and what each change of setting would gain."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import NamedTuple, TypeVar

from ...core.jobs import Job
from ...models.built_in import NONE
from ...models.model import Model
from ...models.sims import Sim
from ...optics.displays import row_fov_deg, scale_resolution
from ...optics.screen import Screen
from ...visibility.ranges import Ranges, measure_curve
from ...visibility.ranking import MATCH_TOLERANCE, ViewingConditions
from ...visibility.stimulus import Picture
from ...visibility.target import BackgroundKind, distinct_backgrounds
from ...visibility.viewer import player, real_pilot

FOVS_DEG = (10, 15, 20, 25, 30, 40, 50, 60, 75, 90, 110, 130, 150)
_MAX_FOV_DEG = 110  # On one monitor, a wider view is too stretched to fly in.
_CLOSER_SHARE = 0.75  # The advice tries sitting at this share of the present distance.
_MIN_DISTANCE_M = 0.3  # Many eyes cannot focus nearer than this for long.
_COMMON_HEIGHTS_PX = (720, 1080, 1440, 2160)
_HEADSET_RESOLUTION_FACTORS = (0.75, 1.5)
# If no field of view matches a real pilot, one that gives this share of the longest range is good enough.
_NEAR_BEST_SHARE = 0.97
_Key = TypeVar("_Key")


@dataclass(frozen=True, eq=False)
class AdviceRow:
    """Holds the ranges and a picture for one viewer against one background."""

    ranges: Ranges
    picture: Picture  # This is taken at the range where a real pilot can just tell which way the aircraft points.


class ScreenChange(NamedTuple):
    """Holds a changed screen, and the ranges that it gives against the sky under `Advice.best`."""

    screen: Screen
    ranges: Ranges


@dataclass
class Advice:
    """Holds the advice for one simulator and screen. It starts empty, and `compute` fills it in step by step."""

    sim: Sim
    case: ViewingConditions
    # A model of None stands for the real pilot.
    rows: dict[tuple[BackgroundKind, Model | None], AdviceRow] = field(default_factory=dict)
    ranges_by_fov: dict[float, Ranges] = field(default_factory=dict)
    closer: ScreenChange | None = None
    resolutions: list[ScreenChange] = field(default_factory=list)
    done: bool = False

    @property
    def inputs(self) -> tuple[Sim, ViewingConditions, float]:
        """Return everything that the advice depends on, to tell whether it must be computed again.

        The eye's sensitivity is listed separately, because monitors compare equal whatever their sensitivity.
        """
        return self.sim, self.case, self.case.screen.monitor.sensitivity

    @property
    def models(self) -> list[Model]:
        """Return the models of the simulator's spotting aids, followed by true size."""
        return [*self.sim.aids.values(), NONE]

    @property
    def backgrounds(self) -> list[BackgroundKind]:
        """Return the sky, farmland and the requested background, without repeats."""
        asked = self.case.background
        return distinct_backgrounds(["sky", "farmland" if asked == "farmland" else "land", asked])

    def shares(self, model: Model, background: BackgroundKind = "sky") -> tuple[float, float]:
        """Return the detection and aspect ranges under a model, as shares of a real pilot's."""
        return self.rows[background, model].ranges.shares_of(self.rows[background, None].ranges)

    @property
    def best(self) -> Model:
        """Return the model to recommend.

        This is the simulator's own aid, unless the aid can be switched off and true size is nearer to a real eye
        against the sky.
        """
        if not self.sim.formula_is_published:
            return self.models[0]
        return min(self.models, key=lambda model: max(max(share, 1 / share) for share in self.shares(model)))

    @property
    def search_fov_deg(self) -> float:
        return self._widest_fov_deg(attrgetter("search_m"))

    @property
    def identify_fov_deg(self) -> float:
        return self._widest_fov_deg(attrgetter("aspect_m"))

    def _widest_fov_deg(self, task_m: Callable[[Ranges], float]) -> float:
        """Return the widest field of view that matches a real pilot at a task, or else is nearly the best.

        `task_m` picks that task's range.
        """
        best_m = max(map(task_m, self.ranges_by_fov.values()))
        real_m = (1 - MATCH_TOLERANCE) * task_m(self.rows["sky", None].ranges)
        wanted_m = real_m if best_m >= real_m else _NEAR_BEST_SHARE * best_m
        return max(fov_deg for fov_deg, each in self.ranges_by_fov.items() if task_m(each) >= wanted_m)

    def compute(self) -> Job[None]:
        """Compute the advice as a background job, starting with the parts that are shown first."""
        screen = self.case.screen
        yield from self._fill_rows(["sky"])
        sky_target = replace(self.case, background="sky", off_axis_deg=0).target

        def ranges(other: Screen) -> Job[Ranges]:
            return (yield from measure_curve(sky_target, player(self.best, other))).ranges()

        self.ranges_by_fov = yield from _run_all(
            (each, ranges(replace(screen, fov_deg=each))) for each in self._candidate_fovs_deg()
        )
        sky_target = replace(self.case, background="sky").target
        closer_m = max(round(screen.monitor.distance_m * _CLOSER_SHARE * 20) / 20, _MIN_DISTANCE_M)
        if closer_m < screen.monitor.distance_m and not screen.monitor.px_per_deg:
            closer = replace(screen, monitor=replace(screen.monitor, distance_m=closer_m))
            self.closer = ScreenChange(closer, (yield from ranges(closer)))
        others = ((other := scale_resolution(screen, factor), ranges(other)) for factor in _resolution_factors(screen))
        self.resolutions = [ScreenChange(*each) for each in (yield from _run_all(others)).items()]
        yield from self._fill_rows(self.backgrounds[1:])
        self.done = True

    def _candidate_fovs_deg(self) -> list[float]:
        """Return the fields of view to try. A headset can zoom in, but cannot show more than its own view."""
        screen = self.case.screen
        widest_deg = screen.fov_deg if screen.monitor.px_per_deg else row_fov_deg(_MAX_FOV_DEG, screen)
        return sorted({screen.fov_deg, *(each for each in FOVS_DEG if each <= widest_deg)})

    def _fill_rows(self, backgrounds: list[BackgroundKind]) -> Job[None]:
        """Measure the real pilot and each model against these backgrounds, and add the results to `rows`."""
        for background in backgrounds:
            target = replace(self.case, background=background).target
            real = yield from measure_curve(target, real_pilot())
            median_place = int(real.aspect.threshold_ranges_m().argsort()[len(real.aspect.by_place.T) // 2])
            range_m = real.ranges().aspect_m
            for model in (None, *self.models):
                curve = (yield from measure_curve(target, player(model, self.case.screen))) if model else real
                self.rows[background, model] = AdviceRow(curve.ranges(), curve.picture(range_m, median_place))
                yield


def _resolution_factors(screen: Screen) -> list[float]:
    """Return the factors that give the next common resolution down and the next one up, where those exist."""
    if screen.monitor.px_per_deg:
        return list(_HEADSET_RESOLUTION_FACTORS)
    factors = [height_px / screen.height_px for height_px in _COMMON_HEIGHTS_PX]
    return [each for each in factors if each < 0.85][-1:] + [each for each in factors if each > 1.15][:1]


def _run_all(jobs: Iterable[tuple[_Key, Job[Ranges]]]) -> Job[dict[_Key, Ranges]]:
    """Run the jobs one after another, and return their results by key."""
    results = {}
    for key, job in jobs:
        results[key] = yield from job
    return results
