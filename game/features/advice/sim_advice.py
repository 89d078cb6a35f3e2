"""This module works out what a simulator's player sees on their screen, and what each change of setting would gain."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import NamedTuple

from ...core.arrays import clamp
from ...core.jobs import Job
from ...models.model import Model
from ...models.sims import Sim
from ...optics.displays import row_fov_deg, scale_resolution
from ...optics.screen import Screen
from ...visibility.ranges import Ranges, measure_curve
from ...visibility.ranking import MATCH_TOLERANCE, ViewingConditions
from ...visibility.stimulus import Picture
from ...visibility.target import BackgroundKind, Target
from ...visibility.viewer import player, real_pilot
from .sim_settings import (
    BMS_FROM_ZERO,
    BMS_OFF,
    DCS_2_PIXELS,
    DCS_OFF,
    SIM_SETTINGS,
    SimSettings,
    SpottingOption,
)

FOVS_DEG = (10, 15, 20, 25, 30, 40, 50, 60, 75, 90, 110, 130, 150)
MIN_MATCHING_SHARE = 1 - MATCH_TOLERANCE  # A range under this share of a real pilot's is too short.
_MAX_FOV_DEG = 110  # On one monitor, a wider view is too stretched to fly in.
_CLOSER_SHARE = 0.75  # The advice tries sitting at this share of the present distance.
_MIN_DISTANCE_M = 0.3  # Many eyes cannot focus nearer than this for long.
_COMMON_HEIGHTS_PX = (720, 1080, 1440, 2160)
_HEADSET_RESOLUTION_FACTORS = (0.75, 1.5)
# If no field of view matches a real pilot, one that gives this share of the longest range is good enough.
_NEAR_BEST_SHARE = 0.97

RangesByModel = list[Ranges]  # This holds the ranges under each of an option's `bounding_models`, in the same order.


@dataclass(frozen=True, eq=False)
class AdviceRow:
    """Holds the ranges and a picture for one viewer against one background."""

    ranges: Ranges
    picture: Picture  # This is taken at the range where a real pilot can just tell which way the aircraft points.


class ScreenChange(NamedTuple):
    """Holds the player's screen at another distance or resolution, and its ranges with the recommended setting."""

    screen: Screen
    ranges: RangesByModel


def clamp_fov_deg(sim: Sim, fov_deg: float) -> float:
    """Return the nearest field of view that the simulator can set, as far as its limits are known."""
    low_deg, high_deg = SIM_SETTINGS[sim.id].fov_limits_deg or (fov_deg, fov_deg)
    return clamp(fov_deg, low_deg, high_deg)


@dataclass
class Advice:
    """Holds the advice for one simulator and screen. It starts empty, and `compute` fills it in step by step."""

    sim: Sim
    case: ViewingConditions
    backgrounds: list[BackgroundKind]  # The first is the sky, against which the recommendations are made.
    # A model of None stands for the real pilot.
    rows: dict[tuple[BackgroundKind, Model | None], AdviceRow] = field(default_factory=dict)
    ranges_by_fov: dict[float, RangesByModel] = field(default_factory=dict)
    closer: ScreenChange | None = None
    resolutions: list[ScreenChange] = field(default_factory=list)
    done: bool = False

    @property
    def inputs(self) -> tuple[Sim, ViewingConditions, list[BackgroundKind], float]:
        """Return everything that the advice depends on, to tell whether it must be computed again.

        The eye's sensitivity is listed separately, because monitors compare equal whatever their sensitivity.
        """
        return self.sim, self.case, self.backgrounds, self.case.screen.monitor.sensitivity

    @property
    def settings(self) -> SimSettings:
        return SIM_SETTINGS[self.sim.id]

    @property
    def models(self) -> list[Model]:
        """Return every model that bounds one of the simulator's options, without repeats."""
        return list(dict.fromkeys(model for option in self.settings.options for model in option.bounding_models))

    @property
    def has_recommendation(self) -> bool:
        """Return True once the recommended option and fields of view have been computed."""
        return bool(self.ranges_by_fov)

    @property
    def advises_fov(self) -> bool:
        """Return whether Tally knows which fields of view the player can set. A headset's zoom is not known."""
        return bool(self.settings.fov_limits_deg) and not self.case.screen.monitor.px_per_deg

    def ranges(self, option: SpottingOption, background: BackgroundKind = "sky") -> RangesByModel:
        return [self.rows[background, model].ranges for model in option.bounding_models]

    def shares(self, option: SpottingOption, background: BackgroundKind = "sky") -> list[tuple[float, ...]]:
        """Return (detection, aspect) as fractions of a real pilot's ranges, each with a value per bounding model."""
        real = self.rows[background, None].ranges
        return list(zip(*(each.shares_of(real) for each in self.ranges(option, background)), strict=True))

    @property
    def best(self) -> SpottingOption:
        """Return the value of the simulator's spotting setting to recommend.

        For BMS, that is the value whose ranges are nearest to a real pilot's. For DCS, it is Off if the player then
        sees about as far as a real pilot, or else the largest dot. The choice holds under every bounding model.
        """
        if self.sim.id == "bms":
            # The default threshold is never sure to do better than 0.0, because it may be the same beyond a mile.
            return min((BMS_FROM_ZERO, BMS_OFF), key=self._worst_ratio)
        if self.sim.id == "dcs":
            # However faint the dot is, a larger one is seen at least as far as a smaller one.
            return DCS_OFF if min(self.shares(DCS_OFF)[0]) >= MIN_MATCHING_SHARE else DCS_2_PIXELS
        return self.settings.options[0]

    def _worst_ratio(self, option: SpottingOption) -> float:
        """Return the largest factor by which an option's ranges are longer or shorter than a real pilot's."""
        return max(max(share, 1 / share) for shares in self.shares(option) for share in shares)

    @property
    def search_fov_deg(self) -> float:
        return self._widest_fov_deg(attrgetter("search_m"))

    @property
    def aspect_fov_deg(self) -> float:
        return self._widest_fov_deg(attrgetter("aspect_m"))

    def _widest_fov_deg(self, task_m: Callable[[Ranges], float]) -> float:
        """Return the widest field of view whose range matches a real pilot's, or else is nearly the longest.

        `task_m` picks the search range or the aspect range. Its shortest value over the bounding models counts.
        """
        shortest_m = {each: min(map(task_m, self.ranges_by_fov[each])) for each in self._candidate_fovs_deg()}
        best_m = max(shortest_m.values())
        real_m = MIN_MATCHING_SHARE * task_m(self.rows["sky", None].ranges)
        wanted_m = real_m if best_m >= real_m else _NEAR_BEST_SHARE * best_m
        return max(fov_deg for fov_deg, range_m in shortest_m.items() if range_m >= wanted_m)

    def compute(self) -> Job[None]:
        """Compute the advice as a background job, starting with the parts that are shown first."""
        screen = self.case.screen
        yield from self._fill_rows("sky")
        centred = replace(self.case, background="sky", off_axis_deg=0).target
        ranges_by_fov = {}
        for fov_deg in sorted({screen.fov_deg, *self._candidate_fovs_deg()}):
            ranges_by_fov[fov_deg] = yield from self._measure_best(centred, replace(screen, fov_deg=fov_deg))
        self.ranges_by_fov = ranges_by_fov
        target = replace(self.case, background="sky").target
        closer_m = max(round(screen.monitor.distance_m * _CLOSER_SHARE * 20) / 20, _MIN_DISTANCE_M)
        if closer_m < screen.monitor.distance_m and not screen.monitor.px_per_deg:
            closer = replace(screen, monitor=replace(screen.monitor, distance_m=closer_m))
            self.closer = ScreenChange(closer, (yield from self._measure_best(target, closer)))
        for factor in _resolution_factors(screen):
            other = scale_resolution(screen, factor)
            self.resolutions.append(ScreenChange(other, (yield from self._measure_best(target, other))))
        for background in self.backgrounds[1:]:
            yield from self._fill_rows(background)
        self.done = True

    def _measure_best(self, target: Target, screen: Screen) -> Job[RangesByModel]:
        """Measure the ranges that the recommended option gives on a screen."""
        ranges = []
        for model in self.best.bounding_models:
            ranges.append((yield from measure_curve(target, player(model, screen))).ranges())
        return ranges

    def _candidate_fovs_deg(self) -> list[float]:
        """Return the fields of view that may be advised. If the limits are not known, that is only the present one."""
        screen = self.case.screen
        if not self.advises_fov:
            return [screen.fov_deg]
        widest_deg = row_fov_deg(_MAX_FOV_DEG, screen)
        fovs_deg = (screen.fov_deg, *(each for each in FOVS_DEG if each <= widest_deg))
        return sorted({clamp_fov_deg(self.sim, each) for each in fovs_deg})

    def _fill_rows(self, background: BackgroundKind) -> Job[None]:
        """Measure the real pilot and each model against a background, and add the results to `rows`."""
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
