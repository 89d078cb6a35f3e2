"""This module holds when one viewer could see one aircraft during a flight, and why not at other times."""

from bisect import bisect
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from ...core.jobs import Job
from ...optics.haze import HazeMode
from ...render.projection import Projection
from ...render.renderer import Quality, Renderer
from ...visibility.verdict import Visibility, measure_visibility
from ...visibility.viewer import Viewer
from ...world.world import World
from .estimate import JudgementPool
from .geometry import PairGeometry, sightlines_toward_other
from .judging import MAX_JUDGEMENTS, SEEN, SampleJudge, State
from .pairs import Pair
from .unknowns import UNKNOWN, Unknown, is_any_of

_State = TypeVar("_State", covariant=True)


class StateInterval(NamedTuple, Generic[_State]):
    """Holds an interval of time throughout which the aircraft is seen equally well, or is unseen for the same cause."""

    start_s: float
    end_s: float
    state: _State


def state_at(intervals: Sequence[StateInterval[_State]], time_s: float) -> _State:
    return intervals[max(bisect(intervals, time_s, key=lambda each: each.start_s) - 1, 0)].state


class FirstSight(NamedTuple):
    """Holds the first moment at which an aircraft is known to be seen."""

    time_s: float
    range_m: float
    # If the true first sighting may lie in an earlier, unknown stretch, this is the cause of that stretch.
    after_unknown: Unknown | None = None


def totals_s(stretches: Iterable[StateInterval[State]]) -> list[tuple[State, float]]:
    """Return the total time in each state, longest first."""
    totals = dict[State, float]()
    for start_s, end_s, state in stretches:
        totals[state] = totals.get(state, 0) + end_s - start_s
    return sorted(totals.items(), key=lambda each: -each[1])


class _Results(NamedTuple):
    """Holds the results that a timeline keeps after its `SampleJudge` has been freed."""

    intervals: list[StateInterval[State]]
    first_sighting: FirstSight | None
    sighting_if_clear: FirstSight | None
    delay_s: tuple[State, float] | None


class VisibilityTimeline:
    """Holds whether one viewer sees another aircraft at each sampled time of a flight, and if not, why not.

    It can be read at any time, and is final once `done` is True. The constructor raises InputError if the viewer's
    model fails at some range.
    """

    def __init__(
        self,
        world: World,
        pair: Pair,
        geometry: PairGeometry,
        unknown: NDArray[np.object_],
        viewer: Viewer,
        haze_mode: HazeMode,
    ) -> None:
        """Start a timeline for the sampled times of `geometry`, without running the observer.

        For each sample, `unknown` holds the reason that its visibility cannot be judged, or else "".
        """
        self.viewer = viewer
        self.geometry = geometry
        self.done = False
        self.judged_count = 0  # The observer has judged this many samples.
        self._world = world
        self._pair = pair
        self._haze_mode: HazeMode = "smooth" if viewer.real else haze_mode
        self._new_judge = partial(SampleJudge, geometry, unknown, viewer, world.fleet, pair.other)
        # A judge is large, so it is kept only while the observer is being run.
        self._judge: SampleJudge | None = None
        self._results: _Results | None = None
        judge = self._new_judge(JudgementPool())
        self.unobstructed = judge.unobstructed
        self.needs_observer = judge.needs_observer  # This is False if geometry alone settles every sample.

    @property
    def readable(self) -> bool:
        """Return whether the states can be shown, which needs at least one judgement or a finished timeline."""
        return self.judged_count > 0 or self.done

    @property
    def share_done(self) -> float:
        return 1.0 if self.done else min(self.judged_count / MAX_JUDGEMENTS, 0.99)

    def projection(self, time_s: float) -> Projection:
        """Return the view that the observer is shown at this time."""
        sightlines = sightlines_toward_other(self._world, self._pair, time_s, self._haze_mode)
        return Projection(sightlines, self.viewer.screen, self.viewer.model)

    @property
    def quality(self) -> Quality:
        return Quality(coarseness=-1 if self.viewer.real else 0, draft=True)

    def judge_sample(self, sample: int, renderer: Renderer, with_aspect: bool = True) -> Job[Visibility]:
        """Run the observer on the sample with this index."""
        projection = self.projection(float(self.geometry.time_s[sample]))
        return measure_visibility(self.viewer, projection, self._pair.other, renderer, self.quality, with_aspect)

    def fill(
        self, renderer: Renderer, max_judgements: int = MAX_JUDGEMENTS, pool: JudgementPool | None = None
    ) -> Job[None]:
        """Run the observer on samples until the timeline is done. If the job is abandoned, a new one ends the same.

        `pool` holds this viewer's judgements of other aircraft, and receives those that are made now.
        """
        if self.done:
            return
        judge = self._judge = self._judge or self._new_judge(pool or JudgementPool())
        while choice := judge.next_judgement(max_judgements):
            sample, with_aspect = choice
            judge.record(sample, (yield from self.judge_sample(sample, renderer, with_aspect)), with_aspect)
            self.judged_count = judge.judged_count
            self._results = None
            yield
        self._results = _results_of(judge, self.geometry)
        self._judge = None
        self.done = True

    @property
    def first_sighting(self) -> FirstSight | None:
        """Return the time and range at which the aircraft is first known to be seen, or None if it never is.

        Once `done` is True, this is not an estimate: the observer has judged that sample and the one before it.
        """
        return self._current_results().first_sighting

    @property
    def sighting_if_clear(self) -> FirstSight | None:
        """Return an earlier first sighting that holds unless an unknown cockpit hid the aircraft, or else None."""
        return self._current_results().sighting_if_clear

    @property
    def intervals(self) -> list[StateInterval[State]]:
        return self._current_results().intervals

    @property
    def unknown_intervals(self) -> list[StateInterval[State]]:
        return [each for each in self.intervals if each.state in UNKNOWN and each.state != "absent"]

    def losses_s(self) -> list[tuple[State, float]]:
        """Return how long each cause hid the aircraft between the first sighting and the last, longest first."""
        seen = [number for number, each in enumerate(self.intervals) if each.state in SEEN]
        between = self.intervals[seen[0] : seen[-1]] if seen else []
        return totals_s(each for each in between if each.state not in (*SEEN, *UNKNOWN))

    def delay_s(self) -> tuple[State, float] | None:
        """Return the cause that longest hid the aircraft before its first sighting, and for how long.

        Only time when it was near enough to see counts. None means that there was no such time.
        """
        return self._current_results().delay_s

    def states(self) -> NDArray[np.object_]:
        """Return, for each sample, how well the aircraft is seen, or why it is not, or why that is unknown."""
        starts_s, _, states = zip(*self.intervals, strict=True)
        return np.array(states, object)[np.searchsorted(starts_s, self.geometry.time_s, "right") - 1]

    def _current_results(self) -> _Results:
        if self._results is None:
            self._results = _results_of(self._judge or self._new_judge(JudgementPool()), self.geometry)
        return self._results


def _results_of(judge: SampleJudge, geometry: PairGeometry) -> _Results:
    states = judge.states()
    time_s = geometry.time_s
    firsts = np.append(0, np.flatnonzero(states[1:] != states[:-1]) + 1)
    edges_s = [*time_s[firsts].tolist(), float(time_s[-1])]
    first = judge.first_seen()
    if_clear = judge.first_seen(if_clear=True)
    delaying = ~is_any_of(states, ("too small", *UNKNOWN)) & ((states != "cockpit") | judge.visible_but_for_cockpit)
    (samples,) = delaying[:-1][:first].nonzero()
    delays_s = totals_s(map(StateInterval, time_s[samples].tolist(), time_s[samples + 1].tolist(), states[samples]))
    return _Results(
        list(map(StateInterval, edges_s, edges_s[1:], states[firsts])),
        None if first is None else _sighting_at(first, states, geometry),
        None if if_clear is None or if_clear == first else _sighting_at(if_clear, states, geometry),
        next(iter(delays_s), None),
    )


def _sighting_at(sample: int, states: NDArray[np.object_], geometry: PairGeometry) -> FirstSight:
    """Return a `FirstSight` for this sample, which also says whether missing data may hide an earlier sighting."""
    # These two states are given only where the aircraft would otherwise be seen, so any earlier stretch counts.
    earlier = (each for each in ("terrain", "unknown cockpit") if (states[:sample] == each).any())
    before = next(earlier, states[sample - 1] if sample else "")
    after_unknown = next((each for each in UNKNOWN if each == before != "absent"), None)
    return FirstSight(float(geometry.time_s[sample]), float(geometry.range_m[sample]), after_unknown)
