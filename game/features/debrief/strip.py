"""One viewer's sight of one aircraft over time. The observer is asked wherever the answer is most in doubt."""

from bisect import bisect
from collections.abc import Iterable
from itertools import takewhile
from typing import Literal, NamedTuple

import numpy as np

from ...core.jobs import Job
from ...optics.haze import HazeMode
from ...render.projection import Projection
from ...render.renderer import Quality, Renderer
from ...visibility.verdict import Cause, Visibility, seeing
from ...visibility.viewer import Viewer
from ...world.world import World
from .estimate import MarginEstimate, guessed_margins
from .geometry import Pair, PairGeometry, facing

State = Literal["aspect readable", "a speck"] | Cause  # a cause is that of its being lost
SEEN: tuple[State, ...] = ("aspect readable", "a speck")

MOST_LOOKS = 60  # and then whatever it takes to pin down the first sighting
_ONSET_LOOKS = 8  # and these more, for when its delay began
_LEAST_DOUBT = 0.04
_BEFORE_SIGHTING = 3  # the weight of a doubt that could bring the first sighting forward
_ASPECT = 0.5  # and of one about the aspect
_HOPELESS = 0.5  # a first guess under which no clutter or glare is blamed, until the observer blames one near it
_MASKS = ("sun", "cloud", "background cloud", "ground clutter")
_THROUGH_CLOUD = 0.02


class Stretch(NamedTuple):
    start_s: float
    end_s: float
    state: State


class FirstSight(NamedTuple):
    time_s: float
    range_m: float


def _totals_s(stretches: Iterable[Stretch]) -> list[tuple[State, float]]:
    totals_s = dict[State, float]()
    for start_s, end_s, state in stretches:
        totals_s[state] = totals_s.get(state, 0) + end_s - start_s
    return sorted(totals_s.items(), key=lambda each: -each[1])


class Strip:
    """It can be read at any time, and is final once `done`. Raises InputError if the model fails at some range."""

    def __init__(self, world: World, pair: Pair, track: PairGeometry, viewer: Viewer, haze_mode: HazeMode) -> None:
        self.viewer = viewer
        self.track = track
        self.done = False
        self._world = world
        self._pair = pair
        self._haze_mode: HazeMode = "smooth" if viewer.real else haze_mode
        self._transmission = track.real_transmission if viewer.real else track.transmission
        self._in_clear_air = guessed_margins(track, viewer, float(world.fleet.span_m[pair.other]))
        self._estimate = MarginEstimate(track, self._in_clear_air, self._transmission)
        self._clouded = track.cloud_clear < _THROUGH_CLOUD
        self.in_the_open = (self._transmission > 0) & ~self._clouded & (track.covered == 0)
        self._unjudged = self.in_the_open.copy()
        self._margins = np.zeros((2, len(self.in_the_open)))  # of those that have been judged
        # For each moment, the cause at the likest that was judged lost, and how unlike that one is.
        self._causes = np.full(len(self.in_the_open), "too small", object)
        self._cause_unlikeness = np.full(len(self.in_the_open), np.inf)
        self._hopeless = _HOPELESS
        self.looks = 0
        self._stretches: list[Stretch] | None = None

    @property
    def share_done(self) -> float:
        return 1.0 if self.done else min(self.looks / MOST_LOOKS, 0.99)

    def projection(self, time_s: float) -> Projection:
        """What the observer is shown."""
        lines = facing(self._world, self._pair, time_s, self._haze_mode)
        return Projection(lines, self.viewer.screen, self.viewer.model)

    @property
    def quality(self) -> Quality:
        return Quality(coarseness=-1 if self.viewer.real else 0, draft=True)

    def judging(self, moment: int, renderer: Renderer) -> Job[Visibility]:
        shown = self.projection(float(self.track.time_s[moment]))
        return seeing(self.viewer, shown, self._pair.other, renderer, self.quality)

    def filling(self, renderer: Renderer) -> Job[None]:
        """It may be dropped at any point, and another will carry on to the same end."""
        while (moment := self._next_moment()) is not None:
            found = yield from self.judging(moment, renderer)
            self._unjudged[moment] = False
            self._margins[:, moment] = (found.margin, found.aspect_margin)
            self._estimate.learn(moment, found.margin, found.aspect_margin)
            if found.lost_to:
                unlikeness = self._estimate.unlikeness(moment)
                liker = unlikeness <= self._cause_unlikeness
                self._causes[liker] = found.lost_to
                self._cause_unlikeness[liker] = unlikeness[liker]
            if found.lost_to in _MASKS:
                self._hopeless = min(self._hopeless, _HOPELESS * self._in_clear_air[moment])
            self.looks = self.looks + 1
            self._stretches = None
            yield
        self.done = True

    @property
    def sighting(self) -> FirstSight | None:
        """The first. Once the strip is done, the observer has judged this moment and the one before it."""
        first = self._first_seen()
        return None if first is None else FirstSight(float(self.track.time_s[first]), float(self.track.range_m[first]))

    @property
    def stretches(self) -> list[Stretch]:
        if self._stretches is None:
            states = self.states()
            time_s = self.track.time_s
            firsts = np.append(0, np.flatnonzero(states[1:] != states[:-1]) + 1)
            edges_s = [*time_s[firsts].tolist(), float(time_s[-1])]
            self._stretches = list(map(Stretch, edges_s, edges_s[1:], states[firsts]))
        return self._stretches

    def state_at(self, time_s: float) -> State:
        return self.stretches[max(bisect(self.stretches, time_s, key=lambda each: each.start_s) - 1, 0)].state

    def losses_s(self) -> list[tuple[State, float]]:
        """How long it is lost to each cause between its first sighting and its last, longest first."""
        seen = [number for number, each in enumerate(self.stretches) if each.state in SEEN]
        return _totals_s(each for each in self.stretches[seen[0] : seen[-1]] if each.state not in SEEN) if seen else []

    def delay_s(self) -> tuple[State, float] | None:
        """What hid it longest before its first sighting, while it was near enough to see."""
        before = takewhile(lambda each: each.state not in SEEN, self.stretches)
        return next(iter(_totals_s(each for each in before if each.state != "too small")), None)

    def states(self) -> np.ndarray[tuple[int], np.dtype[np.object_]]:
        """A State for each moment."""
        margin, aspect_margin = self._best_margins()
        states = self._causes.copy()
        # A cause is copied from a similar moment, but each moment's own sight line says where the cloud is.
        by_cloud = (states == "cloud") | (states == "background cloud")
        states[by_cloud] = np.where(self.track.cloud_clear < 1, "cloud", "background cloud")[by_cloud]
        by_air = (states == "haze") | (states == "too small") | (self._in_clear_air < self._hopeless)
        by_air &= self._unjudged | ~self.in_the_open
        states[by_air] = np.where(margin >= self._transmission, "haze", "too small")[by_air]
        states[margin >= 1] = np.where(aspect_margin >= 1, *SEEN)[margin >= 1]
        # What hides it is blamed only if it would otherwise be seen.
        states[(margin >= 1) & (self.track.covered > 0)] = "cockpit"
        for hidden, cause in ((self._transmission == 0, "haze"), (self._clouded, "cloud")):
            states[hidden] = np.where(self._in_clear_air >= 1, cause, "too small")[hidden]
        return states

    def _best_margins(self) -> np.ndarray[tuple[int, ...], np.dtype[np.float64]]:
        return np.where(self.in_the_open & ~self._unjudged, self._margins, np.exp(self._estimate.logs))

    def _first_seen(self) -> int | None:
        seen = self.in_the_open & (self._best_margins()[0] >= 1)
        return int(seen.argmax()) if seen.any() else None

    def _next_moment(self) -> int | None:
        first = self._first_seen()
        if self.looks < MOST_LOOKS:
            to_see, to_read = self._estimate.doubts()
            to_see[:first] *= _BEFORE_SIGHTING
            doubt = np.maximum(to_see, _ASPECT * to_read) * self._unjudged
            if doubt.max() > _LEAST_DOUBT:
                return int(doubt.argmax())
        wanted = [] if first is None else [first, max(first - 1, 0)]
        if self.looks < MOST_LOOKS + _ONSET_LOOKS:
            (onsets,) = np.diff(np.isin(self.states()[:first], _MASKS), prepend=False).nonzero()
            wanted += [each for each in onsets.tolist() if self._unjudged[max(each - 1, 0) : each + 2].all()]
        return next((each for each in wanted if self._unjudged[each]), None)
