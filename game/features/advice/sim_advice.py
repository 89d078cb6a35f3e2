"""What a player of one sim sees on their own screen, and what each change that they can make would gain."""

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
from ...visibility.ranges import Ranges, sight
from ...visibility.ranking import TOLERANCE, Case
from ...visibility.stimulus import Picture
from ...visibility.target import Background
from ...visibility.viewer import player, real_pilot

FOVS_DEG = (10, 15, 20, 25, 30, 40, 50, 60, 75, 90, 110, 130, 150)
_WIDEST_DEG = 110  # on one monitor; a wider view is too stretched to fly in
_CLOSER = 0.75  # of the distance
_NEAREST_M = 0.3  # many eyes cannot focus nearer for long
_HEIGHTS_PX = (720, 1080, 1440, 2160)
_HEADSET_RESAMPLINGS = (0.75, 1.5)
_AS_GOOD = 0.97  # of the best range, where no view keeps up with a real pilot
_Key = TypeVar("_Key")


@dataclass(frozen=True, eq=False)
class AdviceRow:
    """One viewer against one background."""

    ranges: Ranges
    picture: Picture  # from where a real pilot can just tell which way it points


class Change(NamedTuple):
    screen: Screen
    ranges: Ranges  # against the sky, under `Advice.best`


@dataclass
class Advice:
    """`work` fills it in, from the top down."""

    sim: Sim
    case: Case
    rows: dict[tuple[Background, Model | None], AdviceRow] = field(default_factory=dict)  # None is the real pilot
    by_fov: dict[float, Ranges] = field(default_factory=dict)
    closer: Change | None = None
    resolutions: list[Change] = field(default_factory=list)
    done: bool = False

    @property
    def question(self) -> tuple[Sim, Case, float]:
        """All that the answer depends on. Two monitors are equal whoever's eye is at them."""
        return self.sim, self.case, self.case.screen.monitor.sensitivity

    @property
    def models(self) -> list[Model]:
        return [*self.sim.aids.values(), NONE]

    @property
    def backgrounds(self) -> list[Background]:
        return list(dict.fromkeys(("sky", "land", self.case.background)))

    def shares(self, model: Model, background: Background = "sky") -> tuple[float, float]:
        return self.rows[background, model].ranges.shares_of(self.rows[background, None].ranges)

    @property
    def best(self) -> Model:
        """The sim's own aid, unless it has a switch and true size is nearer to a real eye against the sky."""
        if not self.sim.formula_is_published:
            return self.models[0]
        return min(self.models, key=lambda model: max(max(share, 1 / share) for share in self.shares(model)))

    @property
    def search_fov_deg(self) -> float:
        return self._widest_deg(attrgetter("search_m"))

    @property
    def identify_fov_deg(self) -> float:
        return self._widest_deg(attrgetter("aspect_m"))

    def _widest_deg(self, task_m: Callable[[Ranges], float]) -> float:
        """The widest view in which you do as well as a real pilot, or failing that about as well as in any."""
        best_m = max(map(task_m, self.by_fov.values()))
        real_m = (1 - TOLERANCE) * task_m(self.rows["sky", None].ranges)
        wanted_m = real_m if best_m >= real_m else _AS_GOOD * best_m
        return max(fov_deg for fov_deg, each in self.by_fov.items() if task_m(each) >= wanted_m)

    def work(self) -> Job[None]:
        screen = self.case.screen
        yield from self._fill_rows(["sky"])
        sky = replace(self.case, background="sky", off_axis_deg=0).specimen

        def ranges(other: Screen) -> Job[Ranges]:
            return (yield from sight(sky, player(self.best, other))).ranges()

        self.by_fov = yield from _gathered((each, ranges(replace(screen, fov_deg=each))) for each in self._fovs_deg())
        sky = replace(self.case, background="sky").specimen
        closer_m = max(round(screen.monitor.distance_m * _CLOSER * 20) / 20, _NEAREST_M)
        if closer_m < screen.monitor.distance_m and not screen.monitor.px_per_deg:
            closer = replace(screen, monitor=replace(screen.monitor, distance_m=closer_m))
            self.closer = Change(closer, (yield from ranges(closer)))
        others = ((other := scale_resolution(screen, factor), ranges(other)) for factor in _resamplings(screen))
        self.resolutions = [Change(*each) for each in (yield from _gathered(others)).items()]
        yield from self._fill_rows(self.backgrounds[1:])
        self.done = True

    def _fovs_deg(self) -> list[float]:
        """A headset can zoom in, but cannot show more than its own view."""
        screen = self.case.screen
        widest_deg = screen.fov_deg if screen.monitor.px_per_deg else row_fov_deg(_WIDEST_DEG, screen)
        return sorted({screen.fov_deg, *(each for each in FOVS_DEG if each <= widest_deg)})

    def _fill_rows(self, backgrounds: list[Background]) -> Job[None]:
        for background in backgrounds:
            specimen = replace(self.case, background=background).specimen
            real = yield from sight(specimen, real_pilot())
            shown_at = real.ranges().aspect_m, int(real.aspect.reach_m().argsort()[len(real.aspect.by_place.T) // 2])
            for model in (None, *self.models):
                seen = (yield from sight(specimen, player(model, self.case.screen))) if model else real
                self.rows[background, model] = AdviceRow(seen.ranges(), seen.picture(*shown_at))
                yield


def _resamplings(screen: Screen) -> list[float]:
    """To the next common resolution down, and the next up."""
    if screen.monitor.px_per_deg:
        return list(_HEADSET_RESAMPLINGS)
    factors = [height_px / screen.height_px for height_px in _HEIGHTS_PX]
    return [each for each in factors if each < 0.85][-1:] + [each for each in factors if each > 1.15][:1]


def _gathered(jobs: Iterable[tuple[_Key, Job[Ranges]]]) -> Job[dict[_Key, Ranges]]:
    found = {}
    for key, job in jobs:
        found[key] = yield from job
    return found
