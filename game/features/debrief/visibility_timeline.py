"""This module works out when one viewer could see one aircraft during a flight, and why not at other times.

Running the observer is slow, so it is run only at the samples where the estimated answer is most uncertain.
"""

from bisect import bisect
from collections.abc import Iterable
from itertools import takewhile
from typing import Literal, NamedTuple

import numpy as np

from ...core.jobs import Job
from ...optics.haze import HazeMode
from ...render.projection import Projection
from ...render.renderer import Quality, Renderer
from ...visibility.verdict import Cause, Visibility, measure_visibility
from ...visibility.viewer import Viewer
from ...world.world import World
from .estimate import MarginEstimate, prior_margins
from .geometry import Pair, PairGeometry, sightlines_toward_other

# A state says how well the aircraft is seen, or else why it is not seen.
State = Literal["aspect readable", "a speck"] | Cause
SEEN: tuple[State, ...] = ("aspect readable", "a speck")

MAX_JUDGEMENTS = 60  # After this many runs of the observer, it runs only to pin down the first sighting.
# This many more runs may be used to find when sun, cloud or clutter began to delay the first sighting.
_ONSET_JUDGEMENTS = 8
# The observer is not run on a sample whose `MarginEstimate.acquisition`, or usefulness, is below this.
_MIN_ACQUISITION = 0.04
# These multiply the usefulness of judging a sample before the first sighting, and of judging one for its aspect.
_BEFORE_SIGHTING_WEIGHT = 3
_ASPECT_WEIGHT = 0.5
# An unjudged aircraft with a lower estimated margin in clear air is put down to size or haze, not clutter or glare. The
# limit is lowered if the observer blames clutter or glare for missing so faint an aircraft.
_MIN_MASKABLE_MARGIN = 0.5
_MASKING_CAUSES = ("sun", "cloud", "background cloud", "ground clutter")
_MIN_CLOUD_TRANSMISSION = 0.02  # Cloud that transmits less than this hides the aircraft.


class StateInterval(NamedTuple):
    """Holds an interval of time throughout which the aircraft is seen equally well, or is unseen for the same cause."""

    start_s: float
    end_s: float
    state: State


class FirstSight(NamedTuple):
    time_s: float
    range_m: float


def _totals_s(stretches: Iterable[StateInterval]) -> list[tuple[State, float]]:
    """Return the total time in each state, longest first."""
    totals_s = dict[State, float]()
    for start_s, end_s, state in stretches:
        totals_s[state] = totals_s.get(state, 0) + end_s - start_s
    return sorted(totals_s.items(), key=lambda each: -each[1])


class VisibilityTimeline:
    """Holds whether one viewer sees another aircraft at each sampled time of a flight, and if not, why not.

    It can be read at any time, and is final once `done` is True. The constructor raises InputError if the viewer's
    model fails at some range.
    """

    def __init__(self, world: World, pair: Pair, track: PairGeometry, viewer: Viewer, haze_mode: HazeMode) -> None:
        self.viewer = viewer
        self.geometry = track
        self.done = False
        self._world = world
        self._pair = pair
        self._haze_mode: HazeMode = "smooth" if viewer.real else haze_mode
        self._transmission = track.real_transmission if viewer.real else track.transmission
        self._clear_air_margins = prior_margins(track, viewer, float(world.fleet.span_m[pair.other]))
        self._estimate = MarginEstimate(track, self._clear_air_margins, self._transmission)
        self._clouded = track.cloud_transmission < _MIN_CLOUD_TRANSMISSION
        self.unobstructed = (self._transmission > 0) & ~self._clouded & (track.covered == 0)
        self._unjudged = self.unobstructed.copy()
        self._margins = np.zeros((2, len(self.unobstructed)))  # These are the judged detection and aspect margins.
        # Each sample copies its cause from the most similar sample in which the observer missed the aircraft.
        # `_cause_distances` says how unlike that sample it is.
        self._causes = np.full(len(self.unobstructed), "too small", object)
        self._cause_distances = np.full(len(self.unobstructed), np.inf)
        self._min_maskable_margin = _MIN_MASKABLE_MARGIN
        self.judged_count = 0  # The observer has judged this many samples.
        self._intervals: list[StateInterval] | None = None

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

    def judge_sample(self, sample: int, renderer: Renderer) -> Job[Visibility]:
        """Run the observer on the sample with this index."""
        projection = self.projection(float(self.geometry.time_s[sample]))
        return measure_visibility(self.viewer, projection, self._pair.other, renderer, self.quality)

    def fill(self, renderer: Renderer) -> Job[None]:
        """Run the observer on samples until the timeline is done.

        If the job is abandoned, a new one gets the same result.
        """
        while (sample := self._next_sample()) is not None:
            visibility = yield from self.judge_sample(sample, renderer)
            self._unjudged[sample] = False
            self._margins[:, sample] = (visibility.margin, visibility.aspect_margin)
            self._estimate.update(sample, visibility.margin, visibility.aspect_margin)
            if visibility.lost_to:
                squared_distances = self._estimate.squared_distances(sample)
                nearer = squared_distances <= self._cause_distances
                self._causes[nearer] = visibility.lost_to
                self._cause_distances[nearer] = squared_distances[nearer]
            if visibility.lost_to in _MASKING_CAUSES:
                self._min_maskable_margin = min(
                    self._min_maskable_margin, _MIN_MASKABLE_MARGIN * self._clear_air_margins[sample]
                )
            self.judged_count += 1
            self._intervals = None
            yield
        self.done = True

    @property
    def first_sighting(self) -> FirstSight | None:
        """Return the time and range at which the aircraft is first seen, or None if it never is.

        Once `done` is True, this is not an estimate: the observer has judged that sample and the one before it.
        """
        first = self._first_seen()
        return (
            None
            if first is None
            else FirstSight(float(self.geometry.time_s[first]), float(self.geometry.range_m[first]))
        )

    @property
    def intervals(self) -> list[StateInterval]:
        if self._intervals is None:
            states = self.states()
            time_s = self.geometry.time_s
            firsts = np.append(0, np.flatnonzero(states[1:] != states[:-1]) + 1)
            edges_s = [*time_s[firsts].tolist(), float(time_s[-1])]
            self._intervals = list(map(StateInterval, edges_s, edges_s[1:], states[firsts]))
        return self._intervals

    def state_at(self, time_s: float) -> State:
        return self.intervals[max(bisect(self.intervals, time_s, key=lambda each: each.start_s) - 1, 0)].state

    def losses_s(self) -> list[tuple[State, float]]:
        """Return how long each cause hid the aircraft between the first sighting and the last, longest first."""
        seen = [number for number, each in enumerate(self.intervals) if each.state in SEEN]
        return _totals_s(each for each in self.intervals[seen[0] : seen[-1]] if each.state not in SEEN) if seen else []

    def delay_s(self) -> tuple[State, float] | None:
        """Return the cause that longest hid the aircraft before its first sighting, and for how long.

        Only time when it was near enough to see counts. None means that there was no such time.
        """
        before = takewhile(lambda each: each.state not in SEEN, self.intervals)
        return next(iter(_totals_s(each for each in before if each.state != "too small")), None)

    def states(self) -> np.ndarray[tuple[int], np.dtype[np.object_]]:
        """Return, for each sample, how well the aircraft is seen or why it is not."""
        margin, aspect_margin = self._best_margins()
        states = self._causes.copy()
        # A cause is copied from a similar sample, but each sample's own sight line says where the cloud is.
        by_cloud = (states == "cloud") | (states == "background cloud")
        states[by_cloud] = np.where(self.geometry.cloud_transmission < 1, "cloud", "background cloud")[by_cloud]
        by_air = (states == "haze") | (states == "too small") | (self._clear_air_margins < self._min_maskable_margin)
        by_air &= self._unjudged | ~self.unobstructed
        states[by_air] = np.where(margin >= self._transmission, "haze", "too small")[by_air]
        states[margin >= 1] = np.where(aspect_margin >= 1, *SEEN)[margin >= 1]
        # An obstruction is given as the cause only if the aircraft would otherwise be seen.
        states[(margin >= 1) & (self.geometry.covered > 0)] = "cockpit"
        for hidden, cause in ((self._transmission == 0, "haze"), (self._clouded, "cloud")):
            states[hidden] = np.where(self._clear_air_margins >= 1, cause, "too small")[hidden]
        return states

    def _best_margins(self) -> np.ndarray[tuple[int, ...], np.dtype[np.float64]]:
        """Return the (2, samples) detection and aspect margins: judged where possible, and otherwise estimated."""
        return np.where(self.unobstructed & ~self._unjudged, self._margins, np.exp(self._estimate.log_margins))

    def _first_seen(self) -> int | None:
        seen = self.unobstructed & (self._best_margins()[0] >= 1)
        return int(seen.argmax()) if seen.any() else None

    def _next_sample(self) -> int | None:
        """Return the index of the sample to run the observer on next, or None if the timeline is done."""
        first = self._first_seen()
        if self.judged_count < MAX_JUDGEMENTS:
            for_detection, for_aspect = self._estimate.acquisition()
            for_detection[:first] *= _BEFORE_SIGHTING_WEIGHT
            priority = np.maximum(for_detection, _ASPECT_WEIGHT * for_aspect) * self._unjudged
            if priority.max() > _MIN_ACQUISITION:
                return int(priority.argmax())
        wanted = [] if first is None else [first, max(first - 1, 0)]
        if self.judged_count < MAX_JUDGEMENTS + _ONSET_JUDGEMENTS:
            (onsets,) = np.diff(np.isin(self.states()[:first], _MASKING_CAUSES), prepend=False).nonzero()
            wanted += [each for each in onsets.tolist() if self._unjudged[max(each - 1, 0) : each + 2].all()]
        return next((each for each in wanted if self._unjudged[each]), None)
